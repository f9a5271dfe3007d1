"""The operations that steer the CPU, and the rare ones: jumps, exceptions, status and swaps.

GBATEK: "ARM CPU Exceptions".
"""

from gbakit import hardware as hw
from gbakit.hardware import LR, WORD
from gbakit.machine import hooks, stops
from gbakit.machine.bios import NOT_PROVIDED
from gbakit.machine.core import prefetch, regions, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.native import Words, compiled, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation
from gbakit.machine.records.machine_parts import BIOS_FUNCTION, FOR_HARDWARE
from gbakit.machine.state import State
from gbakit.machine.system import bus
from gbakit.machine.translator import segments
from gbakit.machine.translator.decode import rotate

LAST_BIOS_CALL = 0x2A
CONVINCING = 32  # jumps by which another target must lead to become the guess; doubles each time


@compiled
def _exit_elsewhere(m: State, slot: int, key: int) -> None:
    segment, target = m.cache.segments[slot], segments.decoded(m, key)
    m.cache.code[segments.word_index(slot, ir.EXIT_WORD)] = segments.start(target)
    if segment.lead and target != segment.rival:
        segment.lead -= 1
    else:
        segment.rival = target
        segment.lead += 1
        if segment.lead >= (CONVINCING << segment.guesses):
            segments.guess(m, slot, target)


@inline
def exit_to(m: State, key: int) -> None:
    """Have the running segment end by going to an address.

    Unicorn is slow to follow a computed address, so the slot first has a `beq` to the usual one.
    Z says whether that is right; the next hook puts it back.
    """
    if m.translator.is_away:
        m.translator.jumped_to = segments.decoded(m, key)
        return
    slot, r = m.translator.previous & (ir.SLOTS - 1), registers(m)
    segment = m.cache.segments[slot]
    m.translator.kept_flag = r[ir.NONZERO]
    if segment.guess:
        r[ir.NONZERO] = segment.guess_key ^ key
        if segment.guess_key == key:
            segment.lead -= segment.lead > 0
            return
    _exit_elsewhere(m, slot, key)


@inline
def key_of(address: int, thumb: int) -> int:
    """Where a jump leads, in ARM state (0) or Thumb state (1)."""
    return (address & (thumb * 2 - 4)) | thumb


@inline
def jump(m: State, op: Operation) -> int:
    """Go to an address that is in a register, and give its key."""
    r = registers(m)
    address = (wide(r[op.rn]) + op.constant) & WORD
    thumb = (address if op.flags & ir.EXCHANGES else op.pc) & 1
    if op.flags & ir.RESTORES:
        saved = status.saved(m)
        status.write(m, saved, WORD, False)
        thumb = (saved >> 5) & 1
    if op.flags & ir.LINKS:
        r[LR] = op.pc + 2
    if op.pc < hw.BIOS_SIZE:
        m.bus.bios_word = m.words[(op.pc >> 2) + 2]
    target = key_of(address, thumb)
    prefetch.refill(m, op.halfword_cycles, target)
    hooks.jumped(m, op, target)
    return target


@compiled
def _swap(m: State, r: Words, op: Operation) -> None:
    address, size = (wide(r[op.rn]) + op.constant) & WORD, wide(op.scale)
    value = bus.read_slowly(m, address, size)
    prefetch.spend(m, address, regions.access_cycles(m, address, size))
    bus.write_slowly(m, address, size, r[op.rm])
    r[op.rd] = rotate(value, 8 * (address & (size - 1)))
    prefetch.spend(m, address, regions.access_cycles(m, address, size) + 1)


@compiled
def _trap(m: State, op: Operation) -> None:
    following = (op.pc + regions.instruction_size(op.pc)) & WORD
    if op.kind == ir.SOFTWARE_INTERRUPT:
        mode, vector = hw.SUPERVISOR_MODE, status.SWI_VECTOR
    else:
        mode, vector = hw.UNDEFINED_MODE, status.UNDEFINED_VECTOR
        if op.pc < hw.BIOS_SIZE and (op.constant & WORD) == NOT_PROVIDED:
            # There is no such call, or a wild jump has led here: a console would crash.
            if registers(m)[12] > LAST_BIOS_CALL or op.pc & 1:
                m.cpu.asleep, m.run.leave = stops.CRASHED, FOR_HARDWARE
                return
            hooks.not_emulated(m, BIOS_FUNCTION, registers(m)[12])
        elif op.kind == ir.CRASH:
            hooks.crashed(m, op)
            m.cpu.asleep, m.run.leave = stops.CRASHED, FOR_HARDWARE
            return
        else:
            hooks.undefined_instruction(m, op)
    hooks.trapping(m, op, vector, following)
    status.enter_exception(m, mode, vector, following & ~1)
    exit_to(m, vector)


@compiled
def perform(m: State, op: Operation) -> None:
    """Do an operation that has no handler of its own."""
    r = registers(m)
    value, of_saved = wide(r[op.rn]), (op.flags & ir.SAVED_STATUS) != 0
    if op.kind == ir.MOVE:
        r[op.rd] = value
    elif op.kind == ir.READ_STATUS:
        r[op.rd] = status.saved(m) if of_saved else status.current(m)
    elif op.kind == ir.WRITE_STATUS:
        status.write(m, value + op.constant, op.scale & WORD, of_saved)
        m.idle.switched_mode = 1
    elif op.kind == ir.SWAP:
        _swap(m, r, op)
    else:
        _trap(m, op)
