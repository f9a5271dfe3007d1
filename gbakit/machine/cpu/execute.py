"""Carries out a segment's operations: its loads, stores, indirect jumps and exceptions."""

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import bus, clock, memory
from gbakit.machine.cpu import segments, status
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu.decode import rotate
from gbakit.machine.cpu.state import ALWAYS, LR, SLOT_SHIFT, SLOT_WORDS, WORD, Operation
from gbakit.machine.cpu.unicorn import registers
from gbakit.machine.native import Words, compiled, inline, lowest_bit, signed, wide
from gbakit.machine.state import State
from gbakit.machine.watch import calls, incidents
from gbakit.machine.watch import state as watch

PREFETCH_HALFWORDS = 8
MISSING_BIOS_FUNCTION = 0xE7F000F0  # what our BIOS runs, with the function's number in r12


@inline
def _spend(m: State, op: Operation, cycles: int, address: int) -> None:
    """Count cycles during which the CPU does not fetch. The prefetch buffer may fill meanwhile."""
    if op.prefetch and address >> 24 < hw.ROM:
        ahead = m.prefetched - op.pc
        ahead = ahead >> 1 if 0 <= ahead < 2 * PREFETCH_HALFWORDS else 0
        shift = lowest_bit(op.prefetch)
        fetched = max(1, min(cycles - 2 + op.prefetch >> shift, PREFETCH_HALFWORDS - ahead))
        m.prefetched = op.pc + 2 * (ahead + fetched - 1)
        m.clock += max(0, cycles - 1 - (fetched << shift))
    else:
        m.clock += cycles + op.refetch


@inline
def _address(r: Words, op: Operation) -> int:
    base, offset = wide(r[op.rn]), op.constant + wide(r[op.rm]) * op.scale
    r[op.writeback] = base + offset
    return base + (offset & op.indexed) & WORD


@inline
def _load(m: State, r: Words, op: Operation, size: int, extends: bool) -> None:
    address = _address(r, op)
    value = bus.read(m, address, size)
    skew = 8 * (address & size - 1)
    r[op.rd] = signed(value, 8 * size) >> skew if extends else rotate(value, skew)
    _spend(m, op, memory.access_cycles(m, address, size) + 1, address)


@inline
def _store(m: State, r: Words, op: Operation, size: int) -> None:
    value = wide(r[op.rd])
    address = _address(r, op)
    bus.write(m, address, size, value)
    _spend(m, op, memory.access_cycles(m, address, size), address)


@inline
def _transfer_many(m: State, r: Words, op: Operation, loads: bool) -> None:
    base = wide(r[op.rn])
    start = address = base + op.constant & WORD
    region = m.regions[start >> 24]
    cycles = wide(region.next32) - region.first32 + loads  # as in mGBA: see docs/accuracy.md
    control, listed = m.control, wide(op.registers)
    if loads:
        r[op.writeback] = base + op.scale
    if op.flags:
        status.set_control(m, cpu.SYSTEM)
    while listed:
        if loads:
            r[lowest_bit(listed)] = bus.read(m, address, 4)
        else:
            bus.write(m, address, 4, r[lowest_bit(listed)])
            if not op.flags:  # the base moves after the first store
                r[op.writeback] = base + op.scale
        listed &= listed - 1
        address = address + 4 & WORD
        cycles += region.next32
    if op.flags:
        status.set_control(m, control)
        if not loads:
            r[op.writeback] = base + op.scale
    _spend(m, op, cycles, start)


@inline
def _multiply(m: State, r: Words, op: Operation) -> None:
    """A multiplication takes a cycle for each byte of the multiplier that matters."""
    value = wide(r[op.rn])
    if op.scale and value >> 31:
        value ^= WORD
    _spend(m, op, op.constant + 1 + (value > 0xFF) + (value > 0xFFFF) + (value > 0xFFFFFF), 0)


@inline
def _exit_to(m: State, slot: int, target: int) -> None:
    m.code[slot * SLOT_WORDS + cpu.EXIT_WORD] = target << SLOT_SHIFT


@inline
def _jump(m: State, r: Words, op: Operation, slot: int) -> None:
    address = wide(r[op.rn]) + op.constant & WORD
    thumb = (address if op.flags & cpu.EXCHANGES else op.pc) & 1
    if op.flags & cpu.RESTORES:
        saved = status.saved(m)
        status.write(m, saved, WORD, False)
        thumb = saved >> 5 & 1
    if op.flags & cpu.LINKS:
        r[LR] = op.pc + 2
    if op.pc < hw.BIOS_SIZE:
        m.bios_word = m.words[(op.pc >> 2) + 2]
    target = address | 1 if thumb else address & ~3
    m.clock += memory.refill_cycles(m, target)
    m.prefetched = 0
    calls.jumped(m, op, target)
    _exit_to(m, slot, segments.decoded(m, target))


@compiled
def _shifted(m: State, value: int, shift: int) -> int:
    """An offset shifted right. An amount of 0 means 32, or for a rotation, `rrx`."""
    kind, amount = shift & 3, shift >> 2
    if kind == 3:
        return rotate(value, amount) if amount else registers(m)[cpu.CARRY] << 31 | value >> 1
    return (value if kind == 1 else signed(value, 32)) >> (amount if amount else 32)


@compiled
def _swap(m: State, r: Words, op: Operation) -> None:
    address, size = wide(r[op.rn]) + op.constant & WORD, wide(op.scale)
    value = bus.read_slowly(m, address, size)
    bus.write_slowly(m, address, size, r[op.rm])
    r[op.rd] = rotate(value, 8 * (address & size - 1))
    m.clock += 2 * memory.access_cycles(m, address, size) + 1


@compiled
def _trap(m: State, op: Operation, slot: int) -> None:
    following = op.pc + memory.instruction_size(op.pc) & WORD
    if op.kind == cpu.SOFTWARE_INTERRUPT:
        mode, vector = status.SUPERVISOR, status.SWI_VECTOR
    else:
        mode, vector = status.UNDEFINED, status.UNDEFINED_VECTOR
        if op.pc < hw.BIOS_SIZE and op.constant & WORD == MISSING_BIOS_FUNCTION:
            clock.give_up(m, state.BIOS_FUNCTION, registers(m)[12])
        elif op.kind == cpu.CRASH:
            incidents.report(m, watch.NOTHING_TO_RUN, op.pc, 0, 0)
            m.asleep, m.leave = state.CRASHED, state.FOR_HARDWARE
            return
        else:
            incidents.report(m, watch.UNDEFINED_INSTRUCTION, op.pc, 0, op.constant & WORD)
    calls.enter(m, op.pc, vector, following, watch.BIOS_CALL)
    status.enter_exception(m, mode, vector, following & ~1)
    _exit_to(m, slot, segments.decoded(m, vector))


@compiled
def _perform_rare(m: State, r: Words, op: Operation, slot: int) -> None:
    value, of_saved = wide(r[op.rn]), op.flags & cpu.SAVED_STATUS != 0
    if op.kind == cpu.MOVE:
        r[op.rd] = value
    elif op.kind == cpu.SHIFT:
        r[op.rd] = _shifted(m, value, op.constant)
    elif op.kind == cpu.READ_STATUS:
        r[op.rd] = status.saved(m) if of_saved else status.current(m)
    elif op.kind == cpu.WRITE_STATUS:
        status.write(m, value + op.constant, op.scale & WORD, of_saved)
        m.changed = 1
    elif op.kind == cpu.SWAP:
        _swap(m, r, op)
    else:
        _trap(m, op, slot)


@inline
def perform(m: State, r: Words, op: Operation, slot: int) -> bool:
    """Do one operation. True if the segment may have to end here: see State.leave."""
    m.clock += op.before
    m.pc, kind = op.pc, op.kind
    if op.condition != ALWAYS and not status.passes(m, op.condition):
        if kind >= cpu.JUMP:
            _exit_to(m, slot, m.segments[slot].following)
    elif kind == cpu.LOAD32:
        _load(m, r, op, 4, False)
    elif kind == cpu.SET:
        r[op.rd] = op.constant
    elif kind == cpu.LOAD16:
        _load(m, r, op, 2, False)
    elif kind == cpu.LOAD8:
        _load(m, r, op, 1, False)
    elif kind == cpu.LOAD_SIGNED16:
        _load(m, r, op, 2, True)
    elif kind == cpu.LOAD_SIGNED8:
        _load(m, r, op, 1, True)
    elif kind == cpu.LOAD_MANY:
        _transfer_many(m, r, op, True)
    elif kind == cpu.MULTIPLY:
        _multiply(m, r, op)
    elif kind == cpu.JUMP:
        _jump(m, r, op, slot)
    else:
        if kind == cpu.STORE32:
            _store(m, r, op, 4)
        elif kind == cpu.STORE16:
            _store(m, r, op, 2)
        elif kind == cpu.STORE8:
            _store(m, r, op, 1)
        elif kind == cpu.STORE_MANY:
            _transfer_many(m, r, op, False)
        else:
            _perform_rare(m, r, op, slot)
        return m.leave != 0
    return False
