"""Works out how long the CPU may run before an event, an interrupt or the host needs attention.

`Scheduler.due` has the time of each event; system/events.py sets those times and handles them.
"""

from gbakit.machine.chips import irq
from gbakit.machine.native import compiled, inline
from gbakit.machine.records.machine_parts import EVENT_COUNT
from gbakit.machine.state import State
from gbakit.machine.stops import NEVER


@inline
def interrupt_due(m: State) -> int:
    """When the CPU is to be interrupted, as things stand."""
    return irq.due(m.irq, m.io, m.cpu.control, m.clock)


@inline
def next_interrupt(m: State) -> int:
    """The same, whether or not the event that brings it has been handled."""
    return irq.next_due(m.irq, m.io, m.cpu.control, m.clock)


@inline
def must_stop(m: State) -> bool:
    """Whether the run is over, for any reason but its last cycle."""
    return m.run.stop_reasons != 0 or m.lcd.frame >= m.run.stop_frame


@inline
def set_pause(m: State) -> None:
    """Work out how long DMA and sleep may go on without asking."""
    m.run.pause = 0 if must_stop(m) else min(m.scheduler.next_event, m.run.stop_clock)


@compiled
def set_deadline(m: State) -> None:
    """The same for the CPU too."""
    run = m.run
    set_pause(m)
    run.horizon = min(run.pause, interrupt_due(m))
    run.interrupt_at = next_interrupt(m)
    is_followed = m.debugger.stepping | m.trace.kinds | m.cpu.single_steps_left
    is_held = m.cpu.asleep | m.dma.pending | m.cpu.fetched
    run.deadline = 0 if is_followed | is_held else min(run.horizon, m.idle.probe_at)


@inline
def find_next_event(m: State) -> None:
    """After the time of an event has changed, while the CPU is not running."""
    soonest = NEVER
    for event in range(EVENT_COUNT):
        soonest = min(soonest, m.scheduler.due[event])
    m.scheduler.next_event = soonest


@inline
def reschedule(m: State) -> None:
    """The same, while it may be."""
    find_next_event(m)
    set_deadline(m)


@compiled
def request_stop(m: State, reason: int) -> None:
    """Stop for the host at the first chance. That changes no result."""
    m.run.stop_reasons |= reason
    m.run.pause = m.run.horizon = m.run.deadline = 0


@inline
def disturb_idle_loop(m: State) -> None:
    """Something has happened during this lap of a loop, so the next may not be like it."""
    m.idle.changed, m.idle.wait.slot = 1, 0
