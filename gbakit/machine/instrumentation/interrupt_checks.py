"""Notices handlers that leave the program no time, and interrupts and timers that never run."""

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.chips import timers
from gbakit.machine.core import status
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import reporting
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import State

RETURN_CYCLES = 40  # from a handler's end until the next interrupt, if that is already due
STARVED = hw.FRAME_CYCLES * 95 // 100
MOSTLY = hw.FRAME_CYCLES // 2  # for a handler that misses every other HBlank, or more
STARVED_FRAMES, STUCK_FRAMES = 8, 40
LOOK_STEPS, FIRST_LOOK = 32, 8
DISPLAY_AND_TIMERS, KEYPAD_ASKS = (1 << hw.IRQ_SERIAL) - 1, 0x4000
NEAR_CALLS = 8


@inline
def served(m: State, sources: int) -> None:
    """These interrupts are being taken."""
    m.usage.served |= sources
    m.usage.last_sources = sources


@inline
def acknowledged(m: State, sources: int) -> None:
    """A store to IF. Outside a handler, it shows that the program polls for these."""
    if not m.cpu.control & hw.CPSR_NO_IRQ:
        m.usage.served |= sources & m.io[hw.IF >> 1]


@inline
def handler_returned(m: State) -> None:
    """The program's interrupt handler is back in the BIOS."""
    cycles = m.clock - m.notes.interrupted_at
    if cycles <= hw.FRAME_CYCLES:  # a longer one is a frame's overrun
        m.usage.handler_cycles += cycles + RETURN_CYCLES
        m.usage.handler_length = cycles


@compiled
def _half_set_up(m: State) -> int:
    """The interrupts that are allowed or asked for, and have never been served."""
    wanted = (wide(m.io[hw.IE >> 1]) & DISPLAY_AND_TIMERS) | ((m.io[hw.DISPSTAT >> 1] >> 3) & 7)
    for number in range(4):
        wanted |= wide((m.timers.units[number].control & timers.IRQ) != 0) << (
            hw.IRQ_TIMER + number
        )
    if m.io[hw.KEYCNT >> 1] & 0x3FF:
        asks, is_allowed = m.io[hw.KEYCNT >> 1] & KEYPAD_ASKS, m.io[hw.IE >> 1] >> hw.IRQ_KEYPAD
        wanted |= wide((asks != 0) != ((is_allowed & 1) != 0)) << hw.IRQ_KEYPAD
    return wanted & ~m.usage.served


@compiled
def _look_at_settings(m: State, steps: int, busy: int) -> None:
    """`busy` is added to the keys: what is let pass while a program loads may count later."""
    usage, now = m.usage, _half_set_up(m)
    lasting, usage.unserved = now & usage.unserved, now
    if lasting:
        kind = incidents.INTERRUPT_UNSERVED
        reporting.report_at(m, kind, lasting | busy, m.cpu.pc, lasting, usage.served, 0)
    for number in range(4 if steps > FIRST_LOOK else 0):
        first = number
        while first and m.timers.units[first].control & timers.CASCADE:
            first -= 1
        needed = (2 << number) - (1 << first)
        is_used = (usage.timers_read >> number) & 1 or m.timers.units[number].control & timers.IRQ
        if is_used and needed & ~usage.timers_run:
            kind, stopped = incidents.TIMER_UNSTARTED, needed & ~usage.timers_run
            reporting.report_at(
                m, kind, number | busy, m.cpu.pc, number, stopped, usage.has_read_keys
            )


@compiled
def _is_in_handler(m: State) -> bool:
    found = False
    for depth in range(m.call_stack.depth, max(0, m.call_stack.depth - NEAR_CALLS), -1):
        found |= m.call_stack.calls[depth & (MOST_CALLS - 1)].site == incidents.HANDLER_CALL
    return found


@compiled
def frame_ended(m: State, is_step: bool, may_be_step: bool) -> None:
    """VBlank begins."""
    usage, cycles = m.usage, m.usage.handler_cycles
    skips_lines = usage.last_sources == 1 << hw.IRQ_HBLANK and usage.handler_length > hw.LINE_CYCLES
    least = MOSTLY if skips_lines and m.provenance.follows_ram else STARVED
    usage.starved_frames = usage.starved_frames + 1 if cycles >= least else 0
    usage.handler_cycles = max(0, min(cycles - hw.FRAME_CYCLES, hw.FRAME_CYCLES))
    if usage.starved_frames >= STARVED_FRAMES and _is_in_handler(m):
        source = usage.last_sources
        site, length = reporting.culprit(m), usage.handler_length
        reporting.report_at(m, incidents.STARVED, source, site, source, 0, length)
    if m.clock - m.notes.interrupted_at > STUCK_FRAMES * hw.FRAME_CYCLES and is_step:
        in_irq_mode = (status.current(m) & hw.CPSR_MODE) == hw.IRQ_MODE
        if in_irq_mode and _is_in_handler(m):
            reporting.report_at(m, incidents.HANDLER_STUCK, 0, reporting.culprit(m), 0, 0, 0)
    steps = usage.steps if is_step else m.lcd.frame
    if may_be_step and steps % LOOK_STEPS == FIRST_LOOK:
        _look_at_settings(m, steps, 0 if is_step else 1 << 16)
