"""The interrupt controller: IE, IF and IME."""

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import clock, timers
from gbakit.machine.cpu.state import NO_IRQ
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import NEVER, State
from gbakit.machine.watch import exceptions

DELAY = 7  # cycles from a request until the CPU sees it
END_STOP = 1 << hw.IRQ_SERIAL | 1 << hw.IRQ_KEYPAD | 1 << hw.IRQ_CARTRIDGE
TIMERS = 15 << hw.IRQ_TIMER


@inline
def pending(m: State) -> int:
    """The interrupts that are both requested and enabled."""
    return wide(m.io[hw.IE >> 1]) & m.io[hw.IF >> 1]


@inline
def due(m: State) -> int:
    """When the CPU is to be interrupted, as things stand."""
    return m.interrupt_at if pending(m) and m.io[hw.IME >> 1] and not m.control & NO_IRQ else NEVER


@inline
def wakes(m: State) -> int:
    """When the CPU's sleep ends, as things stand."""
    ends = pending(m) & (END_STOP if m.asleep == state.STOPPED else -1)
    return m.interrupt_at if ends and m.asleep != state.CRASHED else NEVER


@compiled
def request(m: State, number: int, time: int) -> None:
    """A chip asked for an interrupt at this time. The caller sets the deadline."""
    if not pending(m):
        m.interrupt_at = time + DELAY
    m.io[hw.IF >> 1] |= 1 << number


@compiled
def acknowledge(m: State, bits: int) -> None:
    """A store to IF."""
    exceptions.acknowledged(m, bits)
    if bits & TIMERS:
        timers.update(m)
    m.io[hw.IF >> 1] &= ~bits
    if bits & TIMERS:
        timers.schedule(m)
    clock.reschedule(m)


@compiled
def enable(m: State, offset: int, value: int) -> None:
    """A store to IE or IME."""
    if not pending(m):
        m.interrupt_at = m.clock
    m.io[offset >> 1] = value
    clock.set_deadline(m)
    if due(m) <= m.clock:
        m.leave |= state.FOR_HARDWARE
