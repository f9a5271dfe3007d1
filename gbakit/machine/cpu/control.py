"""The operations that steer the CPU, and the rare ones: jumps, exceptions, status and swaps."""

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.bios import NOT_PROVIDED
from gbakit.machine.chips import bus, clock, memory
from gbakit.machine.cpu import segments, status
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu.decode import rotate
from gbakit.machine.cpu.state import LR, WORD, Operation
from gbakit.machine.cpu.unicorn import registers
from gbakit.machine.native import Words, compiled, inline, signed, wide
from gbakit.machine.state import State
from gbakit.machine.watch import calls, exceptions, incidents
from gbakit.machine.watch import state as watch

CONVINCING = 32  # jumps by which another target must lead to become the guess; doubles each time


@compiled
def _exit_elsewhere(m: State, slot: int, key: int) -> None:
    segment, target = m.segments[slot], segments.decoded(m, key)
    m.code[segments.word_index(slot, cpu.EXIT_WORD)] = segments.start(target)
    if segment.lead and target != segment.rival:
        segment.lead -= 1
    else:
        segment.rival = target
        segment.lead += 1
        if segment.lead >= CONVINCING << segment.guesses:
            segments.guess(m, slot, target)


@inline
def exit_to(m: State, key: int) -> None:
    """Have the running segment end by going to an address.

    Unicorn is slow to follow a computed address, so the slot first has a `beq` to the usual one.
    Z says whether that is right; the next hook puts it back.
    """
    slot, r = m.previous & cpu.SLOTS - 1, registers(m)
    segment = m.segments[slot]
    m.kept_flag = r[cpu.NONZERO]
    if segment.guess:
        r[cpu.NONZERO] = segment.guess_key ^ key
        if segment.guess_key == key:
            segment.lead -= segment.lead > 0
            return
    _exit_elsewhere(m, slot, key)


@inline
def jump(m: State, op: Operation) -> None:
    """Go to an address that is in a register."""
    r = registers(m)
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
    exit_to(m, target)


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
def _trap(m: State, op: Operation) -> None:
    following = op.pc + memory.instruction_size(op.pc) & WORD
    if op.kind == cpu.SOFTWARE_INTERRUPT:
        mode, vector = status.SUPERVISOR, status.SWI_VECTOR
        exceptions.bios_called(m, op)
    else:
        mode, vector = status.UNDEFINED, status.UNDEFINED_VECTOR
        if op.pc < hw.BIOS_SIZE and op.constant & WORD == NOT_PROVIDED:
            # There is no such call, or a wild jump has led here: a console would crash.
            if registers(m)[12] > exceptions.LAST_CALL or op.pc & 1:
                m.asleep, m.leave = state.CRASHED, state.FOR_HARDWARE
                return
            clock.give_up(m, state.BIOS_FUNCTION, registers(m)[12])
        elif op.kind == cpu.CRASH:
            incidents.report(m, watch.NOTHING_TO_RUN, op.pc, 0, 0)
            m.asleep, m.leave = state.CRASHED, state.FOR_HARDWARE
            return
        else:
            incidents.report(m, watch.UNDEFINED_INSTRUCTION, op.pc, 0, op.constant & WORD)
    calls.enter(m, op.pc, vector, following, watch.BIOS_CALL, 0)
    status.enter_exception(m, mode, vector, following & ~1)
    exit_to(m, vector)


@compiled
def perform(m: State, op: Operation) -> None:
    """Do an operation that has no handler of its own."""
    r = registers(m)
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
        _trap(m, op)
