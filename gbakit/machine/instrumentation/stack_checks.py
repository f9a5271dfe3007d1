"""Notices a stack that outgrows its room: the program's into its variables, IRQ's into that one.

Only the last word of each stack is marked. What lies beyond is marked once a stack gets that far,
so a program with room to spare pays nothing. A frame that leaps over the word is seen at a return.
"""

from gbakit import hardware as hw
from gbakit.hardware import SP
from gbakit.machine import incidents, marks
from gbakit.machine.core import regions, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import reporting
from gbakit.machine.memory_map import ROM_AT
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import State

LONGEST_PUSH = 64
MARKED = 1024  # bytes beyond the end
SINKING = 32  # frames
OWN_FRAME = 128  # what the outermost code may have pushed before its first call


@inline
def _floor(m: State) -> int:
    return (
        m.notes.irq_floor
        if (m.cpu.control & hw.CPSR_MODE) == hw.IRQ_MODE
        else m.outline.stack_floor
    )


@inline
def interrupted(m: State) -> None:
    """An interrupt is entered. Its stack ends where the program's begins, if it is above that."""
    top = wide(m.call_stack.calls[1].sp)
    top = hw.USER_STACK if hw.USER_STACK - OWN_FRAME <= top <= hw.USER_STACK else top
    if (m.cpu.control & hw.CPSR_MODE) != hw.IRQ_MODE and m.call_stack.depth < MOST_CALLS:
        irq_sp = m.cpu.banks[status.BANKS[hw.IRQ_MODE & 15], status.SAVED_SP]
        m.notes.irq_floor = top if top < irq_sp else 0


@compiled
def _overflowed(m: State, floor: int) -> None:
    sp = wide(registers(m)[SP])
    if sp > floor - hw.IWRAM_SIZE:
        pc = reporting.culprit(m)
        reporting.report_at(m, incidents.STACK_OVERFLOW, pc, pc, floor, 0, m.notes.stack_armed)


@inline
def is_overflowing(m: State) -> bool:
    """Whether sp is past the end of its stack, or elsewhere below it."""
    return wide(registers(m)[SP]) < _floor(m)


@inline
def returning(m: State) -> None:
    """A routine returns."""
    if is_overflowing(m):
        _overflowed(m, _floor(m))


@compiled
def stored(m: State, address: int) -> None:
    """A store to a word with the mark STACK_END."""
    sp, floor = wide(registers(m)[SP]), _floor(m)
    if m.dma.active >= 0 or address < sp - LONGEST_PUSH:
        return
    if address < floor:
        if sp <= floor:
            _overflowed(m, floor)
    elif sp < floor - LONGEST_PUSH:
        _overflowed(m, floor)
    elif address < floor + 4 and sp <= floor + LONGEST_PUSH and m.notes.stack_armed != floor:
        m.notes.stack_armed = floor
        for beyond in range(floor - MARKED, floor):
            at = regions.locate(m, beyond)
            if 0 <= at < ROM_AT:
                m.marks[at] |= marks.STACK_END


@compiled
def frame_ended(m: State) -> None:
    """VBlank begins. A stack that is deeper each time will overflow, if only after minutes."""
    notes, sp = m.notes, wide(registers(m)[SP])
    if (m.cpu.control & hw.CPSR_MODE) != hw.IRQ_MODE and sp != notes.last_sp:
        notes.sinking_frames = notes.sinking_frames + 1 if sp < notes.last_sp else 0
        if notes.sinking_frames == SINKING:
            reporting.report(m, incidents.STACK_CREEPS, sp, 0, notes.last_sp - sp)
        notes.last_sp = sp
