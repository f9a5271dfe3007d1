"""The one clock: when each chip next needs attention, and what happens while the CPU waits.

A chip is not stepped. It works out its state from the clock when asked, and has an event only
where it would interrupt, start DMA or end the frame.
"""

from gbakit.machine.chips import display, dma, interrupts, timers
from gbakit.machine.native import compiled, inline
from gbakit.machine.state import NOT_EMULATED, State
from gbakit.machine.watch import incidents, trace, waiting


@compiled
def set_deadline(m: State) -> None:
    """Work out how long the CPU, DMA and sleep may go on without asking."""
    stops = m.news != 0 or m.frame >= m.stop_frame
    m.pause = 0 if stops else min(m.next_event, m.stop_clock)
    m.horizon = min(m.pause, interrupts.due(m))
    detained = m.stepping | m.tracing | m.owed | m.asleep | m.dma_pending
    m.deadline = 0 if detained else min(m.horizon, m.probe_at)


@compiled
def reschedule(m: State) -> None:
    """After a chip has changed the time of its next event."""
    m.next_event = min(m.display_at, m.timers_due)
    set_deadline(m)


@compiled
def announce(m: State, news: int) -> None:
    """Stop for the host at the first chance. That changes no result."""
    m.news |= news
    m.pause = m.horizon = m.deadline = 0


@compiled
def give_up(m: State, missing: int, detail: int) -> None:
    """The program needs something that is not emulated."""
    m.missing, m.missing_detail, m.missing_at = missing, detail, incidents.culprit(m)
    announce(m, NOT_EMULATED)


@compiled
def _fire_events(m: State) -> None:
    m.changed, m.wait.slot = 1, 0
    while m.display_at <= m.clock:
        display.fire(m)
    if m.timers_due <= m.clock:
        timers.update(m)
    reschedule(m)


@inline
def catch_up(m: State) -> None:
    """Let whatever is due happen."""
    if m.clock >= m.next_event:
        _fire_events(m)


@compiled
def serve(m: State) -> bool:
    """Run the chips until the CPU may go on. False if the run stops first."""
    while True:
        catch_up(m)
        if m.news or m.frame >= m.stop_frame or m.clock >= m.stop_clock:
            return False
        if m.tracing:
            trace.stalled(m)
        if m.dma_pending:
            dma.transfer(m)
        elif not m.asleep:
            return True
        else:
            wakes = interrupts.wakes(m)
            until = max(m.clock, min(wakes, m.next_event, m.stop_clock))
            slept, m.clock = until - m.clock, until
            waiting.rested(m, slept)
            if wakes <= until:
                m.asleep = 0
