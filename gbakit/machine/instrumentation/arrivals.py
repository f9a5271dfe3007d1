"""Notes when the CPU first reaches an awaited instruction, and the call that ends a test."""

from gbakit.machine import stops
from gbakit.machine.core import outline_lookup, regions, scheduler
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.native import compiled, wide
from gbakit.machine.records.arrival_tables import MOST_AWAITED
from gbakit.machine.records.ir import Operation, Segment
from gbakit.machine.state import State


@compiled
def _note(m: State, address: int) -> None:
    rows, count = m.arrivals.rows, m.arrivals.count
    for index in range(count):
        if rows[index, 0] == address:
            return
    if count < MOST_AWAITED:
        depth = m.call_stack.depth
        site = wide(m.call_stack.calls[depth % MOST_CALLS].site) if depth else 0
        rows[count, 0], rows[count, 1], rows[count, 2] = address, m.lcd.frame, site
        m.arrivals.count += 1


@compiled
def arrive(m: State, segment: Segment) -> bool:
    """A segment is about to run. True if an awaited instruction is in it."""
    is_awaited, start = False, outline_lookup.unmirrored(segment.key)
    end = start + regions.instruction_size(segment.key) * segment.length
    for index in range(m.awaited.count):
        if start <= wide(m.awaited.addresses[index]) < end:
            _note(m, wide(m.awaited.addresses[index]))
            is_awaited = True
    return is_awaited


@compiled
def exits(m: State, op: Operation) -> bool:
    """Whether a `swi` is the one that ends the run, which then stops before the BIOS sees it."""
    if ((op.constant >> 16) & 0xFF) + 1 != m.awaited.exit_call:
        return False
    r = registers(m)
    for index in range(15):
        m.arrivals.exit_registers[index] = r[index]
    m.arrivals.exit_registers[15], m.arrivals.has_exited = op.pc & ~1, 1
    scheduler.request_stop(m, stops.RETURNED)
    return True
