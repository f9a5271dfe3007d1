"""Carries out a segment's operations. This is the machine's hot path.

Each handler (see HANDLERS in records/ir.py) ends by calling the next, which LLVM makes a jump. The
fast path through a handler calls nothing else, so it saves no registers: that is why each slow path
is a function of its own. The clock and the lead (see core/prefetch.py) are passed along.

GBATEK: "ARM CPU Instruction Cycle Times", "ARM CPU Memory Alignments", "GBA GamePak Prefetch".
"""

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine import hooks
from gbakit.machine.core import prefetch, regions, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.cpu import control, routing
from gbakit.machine.native import compiled, entry, inline, lowest_bit, primitive, signed, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation
from gbakit.machine.state import State
from gbakit.machine.system import bus
from gbakit.machine.translator.decode import rotate

IN_RAM = ir.SEEN_EWRAM | ir.SEEN_IWRAM  # where a slow store may only have been the first


@primitive
def next_operation(op: Operation) -> Operation:  # type: ignore[empty-body]
    """The one after it in its segment."""


@primitive
def call_handler(address: int, m: State, op: Operation, clock: int, lead: int) -> None:
    """Call one of the `do_` functions by its address."""


@inline
def _count_slow(m: State) -> None:
    m.cache.segments[m.translator.previous & (ir.SLOTS - 1)].slow_runs += 1


@inline
def _note_region(m: State, op: Operation, address: int) -> None:
    op.seen |= m.bus.regions[(address >> 24) & 0xFF].seen_as


@inline
def _may_store(m: State, op: Operation, at: int, size: int) -> bool:
    """Whether the instrumentation lets a store to plain memory take the fast path."""
    if not hooks.follows_stores(m, at):
        return True
    op.seen |= ir.SEEN_FOLLOWED
    return hooks.may_store_quickly(m, op.pc, at, size)


@inline
def _go_on(m: State, op: Operation, clock: int, lead: int, cycles: int, address: int) -> None:
    """`prefetch.spend`, with what the operation knows already, and then the next operation."""
    if not op.longest_lead:
        perform(m, next_operation(op), clock + cycles, 0)
    elif regions.is_cartridge(address):
        cycles += prefetch.stall(prefetch.stalls(op.halfword_cycles), lead)
        perform(m, next_operation(op), clock + cycles, op.out_of_sequence)
    else:
        lead = prefetch.lead_after(lead, cycles, op.longest_lead)
        perform(m, next_operation(op), clock + cycles, lead)


@inline
def _offset(m: State, op: Operation) -> int:
    return op.constant + wide(registers(m)[op.rm]) * op.scale


@inline
def _near(m: State, op: Operation) -> int:
    return (wide(registers(m)[op.rn]) + op.constant) & WORD


@inline
def _address(m: State, op: Operation) -> int:
    r = registers(m)
    base, offset = wide(r[op.rn]), _offset(m, op)
    r[op.writeback] = base + offset
    return (base + (offset & op.indexed)) & WORD


@compiled
def _load_slowly(
    m: State, op: Operation, clock: int, lead: int, address: int, size: int, sign: bool
) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    _count_slow(m)
    value, skew = bus.read_slowly(m, address, size), 8 * (address & (size - 1))
    registers(m)[op.rd] = signed(value, 8 * size) >> skew if sign else rotate(value, skew)
    _go_on(m, op, m.clock, lead, regions.access_cycles(m, address, size) + 1, address)


@inline
def _load(
    m: State, op: Operation, clock: int, lead: int, address: int, size: int, sign: bool
) -> None:
    at = bus.plain(m, address, size, False)
    if at < 0:
        _load_slowly(m, op, clock, lead, address, size, sign)
    else:
        value, cycles = regions.load(m, at, size), regions.access_cycles(m, address, size)
        registers(m)[op.rd] = signed(value, 8 * size) if sign else value
        _note_region(m, op, address)
        _go_on(m, op, clock, lead, cycles + 1, address)


@compiled
def _go_on_or_leave(m: State, op: Operation) -> None:
    if not m.run.leave or not routing.leaves(m):
        perform(m, next_operation(op), m.clock, m.cpu.lead)


@compiled
def _store_slowly(
    m: State, op: Operation, clock: int, lead: int, address: int, size: int, value: int
) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    _count_slow(m)
    op.seen |= m.bus.regions[(address >> 24) & 0xFF].seen_as & IN_RAM
    bus.write_slowly(m, address, size, value)
    prefetch.spend(m, address, regions.access_cycles(m, address, size))
    _go_on_or_leave(m, op)


@inline
def _store(
    m: State, op: Operation, clock: int, lead: int, value: int, address: int, size: int
) -> None:
    at = bus.plain(m, address, size, True)
    if at < 0 or not _may_store(m, op, at, size):
        _store_slowly(m, op, clock, lead, address, size, value)
    else:
        cycles = regions.access_cycles(m, address, size)
        bus.store_plain(m, at, size, value)
        _note_region(m, op, address)
        _go_on(m, op, clock, lead, cycles, address)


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
        at = bus.plain(m, address, size, True)
        if at < 0 or not hooks.may_store_quickly(m, pc, at, size):
            break
        bus.store_plain(m, at, size, value)
        address, count, clock = address + step, count - less, clock + lap
    if count != signed(wide(r[counter]), 32):
        r[op.rn], r[counter] = address - offset, count
        r[ir.NEGATIVE], r[ir.NONZERO], r[ir.CARRY], r[ir.OVERFLOW] = 0, 1, 1, 0
    return clock


@compiled
def _many_slowly(m: State, op: Operation, clock: int, lead: int, start: int) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    _count_slow(m)
    op.seen |= m.bus.regions[(start >> 24) & 0xFF].seen_as & IN_RAM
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
    _go_on_or_leave(m, op)


@inline
def _many(m: State, op: Operation, clock: int, lead: int, stores: bool) -> None:
    r = registers(m)
    base, listed = wide(r[op.rn]), wide(op.registers)
    address = (base + op.constant) & WORD
    at = bus.plain_words(m, address, op.rd, stores)
    crosses = (address & (regions.BURST_BYTES - 1)) + 4 * op.rd > regions.BURST_BYTES
    if at < 0 or op.flags or crosses or (stores and not _may_store(m, op, at, 4 * op.rd)):
        _many_slowly(m, op, clock, lead, address)
        return
    r[op.writeback] = base + op.scale
    _note_region(m, op, address)
    index, differences = at >> 2, 0
    while listed:
        if stores:
            value = wide(r[lowest_bit(listed)])
            differences |= m.words[index] ^ value
            m.words[index] = value
        else:
            r[lowest_bit(listed)] = m.words[index]
        listed, index = listed & (listed - 1), (index + 1) & 0xFFFFFF
    if stores:
        m.idle.changed |= differences
    cycles = regions.access_cycles(m, address, 4) + (op.rd - 1) * regions.next_cycles(m, address, 4)
    _go_on(m, op, clock, lead, cycles + (not stores), address)


@entry
def do_load32(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _address(m, op), 4, False)


@entry
def do_load16(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _address(m, op), 2, False)


@entry
def do_load8(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _address(m, op), 1, False)


@entry
def do_load_signed16(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _address(m, op), 2, True)


@entry
def do_load_signed8(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _address(m, op), 1, True)


@entry
def do_near_load32(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _near(m, op), 4, False)


@entry
def do_near_load16(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _near(m, op), 2, False)


@entry
def do_near_load8(m: State, op: Operation, clock: int, lead: int) -> None:
    _load(m, op, clock, lead, _near(m, op), 1, False)


@entry
def do_store32(m: State, op: Operation, clock: int, lead: int) -> None:
    _store(m, op, clock, lead, registers(m)[op.rd], _address(m, op), 4)


@entry
def do_store16(m: State, op: Operation, clock: int, lead: int) -> None:
    _store(m, op, clock, lead, registers(m)[op.rd], _address(m, op), 2)


@entry
def do_store8(m: State, op: Operation, clock: int, lead: int) -> None:
    _store(m, op, clock, lead, registers(m)[op.rd], _address(m, op), 1)


@entry
def do_fill(m: State, op: Operation, clock: int, lead: int) -> None:
    """Only the first lap can have a lead, as the branch ends it."""
    if not lead:
        if op.kind == ir.STORE16:
            clock = _fill(m, op, clock, 2)
        else:
            clock = _fill(m, op, clock, 4 if op.kind == ir.STORE32 else 1)
    call_handler(m.cache.handlers[op.kind], m, op, clock, lead)


@entry
def do_near_store32(m: State, op: Operation, clock: int, lead: int) -> None:
    _store(m, op, clock, lead, registers(m)[op.rd], _near(m, op), 4)


@entry
def do_near_store16(m: State, op: Operation, clock: int, lead: int) -> None:
    _store(m, op, clock, lead, registers(m)[op.rd], _near(m, op), 2)


@entry
def do_near_store8(m: State, op: Operation, clock: int, lead: int) -> None:
    _store(m, op, clock, lead, registers(m)[op.rd], _near(m, op), 1)


@entry
def do_load_many(m: State, op: Operation, clock: int, lead: int) -> None:
    _many(m, op, clock, lead, False)


@entry
def do_store_many(m: State, op: Operation, clock: int, lead: int) -> None:
    _many(m, op, clock, lead, True)


@entry
def do_sum(m: State, op: Operation, clock: int, lead: int) -> None:
    registers(m)[op.rd] = registers(m)[op.rn] + _offset(m, op)
    perform(m, next_operation(op), clock, lead)


@compiled
def _fall_through(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead = clock, lead
    control.exit_to(m, (op.pc + regions.instruction_size(op.pc)) & WORD)


@entry
def do_set(m: State, op: Operation, clock: int, lead: int) -> None:
    registers(m)[op.rd] = op.constant
    perform(m, next_operation(op), clock, lead)


@entry
def do_literal(m: State, op: Operation, clock: int, lead: int) -> None:
    """A load of a constant from the cartridge, which takes `scale` cycles."""
    registers(m)[op.rd] = op.constant
    _go_on(m, op, clock, lead, op.scale, hw.ROM << 24)


@inline
def multiplier_cycles(value: int, is_signed: int) -> int:
    """A cycle for each byte of a multiplier that matters."""
    value ^= WORD * (is_signed & (value >> 31))
    return 1 + (value > 0xFF) + (value > 0xFFFF) + (value > 0xFFFFFF)


@entry
def do_multiply(m: State, op: Operation, clock: int, lead: int) -> None:
    """Unicorn multiplies; this counts the cycles."""
    cycles = op.constant + multiplier_cycles(registers(m)[op.rn], op.scale)
    _go_on(m, op, clock, lead, cycles, 0)


@entry
def do_jump(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    control.exit_to(m, control.jump(m, op))


@entry
def do_rare(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    control.perform(m, op)
    _go_on_or_leave(m, op)


@entry
def do_conditional(m: State, op: Operation, clock: int, lead: int) -> None:
    if status.passes(m, op.condition):
        call_handler(m.cache.handlers[op.kind], m, op, clock, lead)
        return
    if op.kind >= ir.JUMP:
        _fall_through(m, op, clock, lead)
    else:
        perform(m, next_operation(op), clock, lead)


@entry
def do_end(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead = clock, lead + op.constant


@inline
def perform(m: State, op: Operation, clock: int, lead: int) -> None:
    """Do a segment's operations from this one on, and leave the clock at the segment's end."""
    saved = prefetch.saved(lead, op.before, op.slack)
    call_handler(op.handler, m, op, clock + op.before - saved, lead - saved)
