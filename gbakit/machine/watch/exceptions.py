"""Watches BIOS calls and interrupts as they are entered."""

from gbakit import hardware as hw
from gbakit.machine.chips import interrupts, memory
from gbakit.machine.cpu.state import Operation
from gbakit.machine.cpu.unicorn import registers
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import IWRAM_AT, State
from gbakit.machine.watch import incidents, picture, stacks
from gbakit.machine.watch import state as watch
from gbakit.machine.watch.state import CUSTOM_HALT, DIV, DIV_ARM, HALT, VBLANK_INTR_WAIT

CPU_SET, CPU_FAST_SET, LAST_CALL = 0x0B, 0x0C, 0x2A
COUNT, COPIES_WORDS = 0x1FFFFF, 1 << 26  # in their r2
HANDLER_WORD = IWRAM_AT + hw.IRQ_HANDLER % hw.IWRAM_SIZE >> 2
MOST_REPEATS = 8


@compiled
def bios_called(m: State, op: Operation) -> None:
    """A `swi`, before it is entered. The host studies each one once."""
    r, notes, number = registers(m), m.notes, op.constant >> 16 & 0xFF
    incidents.report(m, watch.BIOS_CALLED, 0, 0, op.constant & 0xFFFFFF)
    if (number == DIV and not r[1]) or (number == DIV_ARM and not r[0]):
        incidents.report(m, watch.DIVISION_BY_ZERO, 0, 0, number)
    elif CPU_SET <= number <= CPU_FAST_SET:
        size = 4 if number == CPU_FAST_SET or r[2] & COPIES_WORDS else 2
        picture.row_stored(m, wide(r[1]), size * (r[2] & COUNT))
        if r[0] < hw.EWRAM << 24 and r[2] & COUNT:  # which the BIOS refuses to read
            incidents.report(m, watch.UNMAPPED_LOAD, r[0], size, 0)
    elif HALT <= number <= VBLANK_INTR_WAIT or number == CUSTOM_HALT:
        notes.sleep_site, notes.sleep_depth = op.pc, m.depth + 1
        notes.sleep_frames, notes.sleep_wants, notes.fired = 0, r[1], 0


@compiled
def interrupted(m: State) -> None:
    """An interrupt has been noted as a call, and is about to be entered."""
    notes, pending, handler = m.notes, interrupts.pending(m), wide(m.words[HANDLER_WORD])
    stacks.interrupted(m)
    if handler & 1 or memory.locate(m, handler) < hw.BIOS_SIZE:
        incidents.report_at(m, watch.BAD_HANDLER, handler, m.pc, handler, 0, pending)
    notes.repeats = notes.repeats + 1 if pending & notes.unserved else 0
    if notes.repeats == MOST_REPEATS:
        written = notes.acknowledged
        incidents.report_at(m, watch.UNACKNOWLEDGED, handler, m.pc, handler, written, pending)
    notes.unserved, notes.acknowledged = pending, -1
    notes.fired |= pending
    notes.interrupted_at = m.clock


@inline
def acknowledged(m: State, bits: int) -> None:
    """A store to IF."""
    m.notes.acknowledged = bits
    if bits & m.notes.unserved:
        m.notes.unserved = 0
