"""The handlers of loads and stores; execute.py says how handlers work.

Each has a version for any address, and quicker ones for a single region. An operation has the one
for the region that it last reached. Which it has changes no result.

GBATEK: "ARM CPU Instruction Cycle Times", "ARM CPU Memory Alignments".
"""

from collections.abc import Callable

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine import hooks
from gbakit.machine.core import prefetch, regions, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.cpu.execute import (
    call_handler,
    go_on,
    go_on_or_leave,
    next_operation,
    offset_of,
)
from gbakit.machine.native import compiled, entry, inline, lowest_bit, signed, wide
from gbakit.machine.records import handlers, ir
from gbakit.machine.records.ir import Operation
from gbakit.machine.state import State
from gbakit.machine.system import bus
from gbakit.machine.translator.decode import rotate

IN_RAM = ir.SEEN_EWRAM | ir.SEEN_IWRAM  # where a slow store may only have been the first
# A segment whose accesses change their regions more often gets handlers for any address.
FREE_CHOICES, RUNS_A_CHOICE_SHIFT = 16, 4


@inline
def _count_slow(m: State) -> None:
    m.cache.segments[m.translator.previous & (ir.SLOTS - 1)].slow_runs += 1


@inline
def _seen_as(m: State, address: int) -> int:
    return wide(m.bus.regions[(address >> 24) & 0xFF].seen_as)


@inline
def _may_store(m: State, op: Operation, at: int, size: int) -> bool:
    """Whether the instrumentation lets a store to plain memory take the fast path."""
    if not hooks.follows_stores(m, at):
        return True
    op.seen |= ir.SEEN_FOLLOWED
    return hooks.may_store_quickly(m, op.pc, at, size)


@inline
def _address(m: State, op: Operation, is_near: bool) -> int:
    offset = wide(op.constant) if is_near else offset_of(m, op) & op.indexed
    return (wide(registers(m)[op.rn]) + offset) & WORD


@inline
def _reached(m: State, op: Operation, area: int, address: int) -> int:
    """After an access on the fast path: an address that takes the same cycles."""
    if area:
        return area << 24
    op.seen |= _seen_as(m, address)
    return address


@compiled
def _load_slowly(
    m: State, op: Operation, clock: int, lead: int, address: int, size: int, sign: bool
) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    _count_slow(m)
    if bus.is_register(address, size):
        value = bus.read_register(m, address, size)
    else:
        value = bus.read_slowly(m, address, size)
    skew = 8 * (address & (size - 1))
    registers(m)[op.rd] = signed(value, 8 * size) >> skew if sign else rotate(value, skew)
    go_on(m, op, m.clock, lead, regions.access_cycles(m, address, size) + 1, address)


@inline
def _load(
    m: State, op: Operation, clock: int, lead: int, area: int, address: int, size: int, sign: bool
) -> None:
    at = bus.plain(m, area, address, size, False)
    if at < 0:
        _load_slowly(m, op, clock, lead, address, size, sign)
    else:
        value, where = regions.load(m, at, size), _reached(m, op, area, address)
        cycles = regions.access_cycles(m, where, size) + 1
        registers(m)[op.rd] = signed(value, 8 * size) if sign else value
        go_on(m, op, clock, lead, cycles, where)


@compiled
def _store_slowly(
    m: State, op: Operation, clock: int, lead: int, address: int, size: int, value: int
) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    _count_slow(m)
    if bus.is_register(address, size):
        bus.write_register(m, address, size, value)
    else:
        op.seen |= _seen_as(m, address) & IN_RAM
        bus.write_slowly(m, address, size, value)
    prefetch.spend(m, address, regions.access_cycles(m, address, size))
    go_on_or_leave(m, op)


@inline
def _store(
    m: State, op: Operation, clock: int, lead: int, area: int, address: int, size: int, value: int
) -> None:
    at = bus.plain(m, area, address, size, True)
    if at < 0 or not _may_store(m, op, at, size):
        _store_slowly(m, op, clock, lead, address, size, value)
    else:
        where = _reached(m, op, area, address)
        cycles = regions.access_cycles(m, where, size)
        bus.store_plain(m, at, size, value)
        go_on(m, op, clock, lead, cycles, where)


@inline
def _fill(m: State, op: Operation, clock: int, size: int) -> int:
    """Run whole laps of a filling loop while the block hook would have let them; give the clock.

    The last lap is left, and so is any whose store needs the slow path.
    """
    segment, r = m.cache.segments[m.translator.previous & (ir.SLOTS - 1)], registers(m)
    counter, less = (op.registers >> 12) & 15, wide(op.registers & 0xFF)
    base, count, value = wide(r[op.rn]), signed(wide(r[counter]), 32), wide(r[op.rd])
    step, pc = wide(op.constant), wide(op.pc)
    offset = step & op.indexed
    first, end = (base + offset) & WORD, next_operation(op)
    if segment.fresh < m.translator.epoch or segment.branch_hook:
        return clock
    cycles = regions.access_cycles(m, first, size)
    lead = prefetch.lead_after(0, cycles, op.longest_lead)
    saved = prefetch.saved(lead, end.before, end.slack)
    lead += end.constant - saved
    stall = prefetch.stall(segment.stalls, lead) if lead else 0
    lap = cycles + end.before - saved + segment.refill + stall + op.before
    until = min(m.run.deadline, m.run.interrupt_at - segment.longest) + op.before - lap
    address = first
    while count > less and clock < until and (address >> 24) == (first >> 24):
        at = bus.plain(m, bus.ANYWHERE, address, size, True)
        if at < 0 or not hooks.may_store_quickly(m, pc, at, size):
            break
        bus.store_plain(m, at, size, value)
        address, count, clock = address + step, count - less, clock + lap
    if count != signed(wide(r[counter]), 32):
        r[op.rn], r[counter] = address - offset, count
        r[ir.NEGATIVE], r[ir.NONZERO], r[ir.CARRY], r[ir.OVERFLOW] = 0, 1, 1, 0
    return clock


@entry
def do_fill(m: State, op: Operation, clock: int, lead: int) -> None:
    """Only the first lap can have a lead, as the branch ends it."""
    if not lead:
        if op.kind == ir.STORE16:
            clock = _fill(m, op, clock, 2)
        else:
            clock = _fill(m, op, clock, 4 if op.kind == ir.STORE32 else 1)
    call_handler(m.cache.handlers[op.kind], m, op, clock, lead)


@compiled
def _many_slowly(m: State, op: Operation, clock: int, lead: int, start: int) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    _count_slow(m)
    op.seen |= _seen_as(m, start) & IN_RAM
    r, mode, stores = registers(m), m.cpu.control, op.kind == ir.STORE_MANY
    address, listed, moved = start, wide(op.registers), wide(r[op.rn]) + op.scale
    base = wide(op.writeback)
    if not stores or op.flags & ir.USER_BANK:
        r[base], base = moved, ir.SINK
    if op.flags & ir.USER_BANK:
        status.set_control(m, hw.SYSTEM_MODE)
    while listed:
        if stores:
            bus.write_slowly(m, address, 4, r[lowest_bit(listed)])
            r[base] = moved  # after the first word
        else:
            r[lowest_bit(listed)] = bus.read_slowly(m, address, 4)
        follows = address != start and (address & (regions.BURST_BYTES - 4)) != 0
        cycles = (
            regions.next_cycles(m, address, 4) if follows else regions.access_cycles(m, address, 4)
        )
        listed = listed & (listed - 1)
        prefetch.spend(m, address, cycles + (not listed and not stores))
        address = (address + 4) & WORD
    status.set_control(m, mode)
    go_on_or_leave(m, op)


@inline
def _many(
    m: State, op: Operation, clock: int, lead: int, area: int, address: int, stores: bool
) -> None:
    r, listed, count = registers(m), wide(op.registers), wide(op.rd)
    at = bus.plain_words(m, area, address, count, stores)
    is_in_ram = area == hw.EWRAM or area == hw.IWRAM  # where a burst's end makes no difference
    crosses = (address & (regions.BURST_BYTES - 1)) + 4 * count > regions.BURST_BYTES
    is_odd = at < 0 or op.flags != 0 or (crosses and not is_in_ram)
    if is_odd or (stores and not _may_store(m, op, at, 4 * count)):
        _many_slowly(m, op, clock, lead, address)
        return
    r[op.writeback] = wide(r[op.rn]) + op.scale
    where, index, differences = _reached(m, op, area, address), (at >> 2) & 0xFFFFFF, 0
    while True:
        if stores:
            value = wide(r[lowest_bit(listed)])
            differences |= m.words[index] ^ value
            m.words[index] = value
        else:
            r[lowest_bit(listed)] = m.words[index]
        listed, index = listed & (listed - 1), index + 1
        if not listed:
            break
    if stores:
        m.idle.changed |= differences
    cycles = regions.access_cycles(m, where, 4) + (count - 1) * regions.next_cycles(m, where, 4)
    go_on(m, op, clock, lead, cycles + (not stores), where)


@entry
def do_choose_region(m: State, op: Operation, clock: int, lead: int) -> None:
    """The first handler of each access, and the next of one that leaves its region."""
    is_block = op.kind == ir.LOAD_MANY or op.kind == ir.STORE_MANY
    is_near = is_block or (op.rm == ir.ZERO and op.writeback == ir.SINK)
    region = _seen_as(m, _address(m, op, is_near))
    region &= IN_RAM if op.kind >= ir.STORE32 else IN_RAM | ir.SEEN_ROM
    op.seen |= region
    segment = m.cache.segments[m.translator.previous & (ir.SLOTS - 1)]
    segment.choices += 1
    region *= segment.choices <= FREE_CHOICES + (segment.runs >> RUNS_A_CHOICE_SHIFT)
    op.handler = m.cache.handlers[op.kind + handlers.NEAR * is_near + handlers.REGION * region]
    call_handler(op.handler, m, op, clock, lead)


@inline
def _access(
    m: State, op: Operation, clock: int, lead: int, kind: int, is_near: bool, area: int, size: int
) -> None:
    r, address = registers(m), _address(m, op, is_near)
    if area and (address >> 24) - (area == hw.ROM) * ((address >> 24) & 1) != area:
        do_choose_region(m, op, clock, lead)
        return
    if kind == ir.LOAD_MANY or kind == ir.STORE_MANY:
        _many(m, op, clock, lead, area, address, kind == ir.STORE_MANY)
        return
    value = wide(r[op.rd])
    if not is_near:
        r[op.writeback] = wide(r[op.rn]) + offset_of(m, op)
    if kind >= ir.STORE32:
        _store(m, op, clock, lead, area, address, size, value)
    else:
        _load(m, op, clock, lead, area, address, size, kind >= ir.LOAD_SIGNED16)


def _handler(access: handlers.Access) -> Callable[..., None]:
    (kind, is_near, area), size = access, ir.SIZES[access.kind]

    def handler(m: State, op: Operation, clock: int, lead: int) -> None:
        _access(m, op, clock, lead, kind, is_near, area, size)

    handler.__name__ = handler.__qualname__ = access.name
    return entry(handler)


globals().update({access.name: _handler(access) for access in set(handlers.accesses().values())})
