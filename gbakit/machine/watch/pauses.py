"""Where a debugger stops the machine: steps, breakpoints and stores to watched bytes."""

from gbakit.machine.chips import clock
from gbakit.machine.native import compiled
from gbakit.machine.state import PAUSED, State
from gbakit.machine.watch import incidents


@compiled
def due(m: State) -> bool:
    """While stepping: whether to stop before the instruction at pc."""
    pauses = m.steps == 0
    if m.clock != m.paused_at:  # a run may start on a breakpoint
        for index in range(m.breakpoint_count):
            pauses |= m.breakpoints[index] == m.pc & ~1
    if pauses:
        m.paused_at = m.clock
        clock.announce(m, PAUSED)
    if m.news or m.clock >= m.stop_clock:
        return True
    m.steps -= 1
    return False


@compiled
def written(m: State, address: int) -> None:
    """A store reached a watched byte."""
    write = m.last_write
    write.clock, write.pc, write.address = m.clock, incidents.culprit(m), address
    write.channel = m.channel
    if m.pause_on_write:
        clock.announce(m, PAUSED)
