"""The four timers, which are worked out from the clock rather than counted."""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.chips import clock, interrupts
from gbakit.machine.native import compiled, inline
from gbakit.machine.sound import registers as sound
from gbakit.machine.state import NEVER, POLLED_CLOCK, State

CASCADE, IRQ, RUNNING = 0x04, 0x40, 0x80
PRESCALER_SHIFTS = np.array([0, 6, 8, 10])
TOP = 0x10000
START_DELAY = 2  # cycles
FAR = 1 << 40  # ticks; most of a day at the least


@compiled
def overflow_time(m: State, number: int, nth: int) -> int:
    """When a timer overflows for the nth time since the timers were last updated."""
    while nth < FAR:
        timer = m.timers[number]
        if not timer.control & RUNNING:
            break
        ticks = TOP - timer.counter + (nth - 1) * (TOP - timer.reload)
        if not timer.control & CASCADE:
            shift = PRESCALER_SHIFTS[timer.control & 3]
            return (m.timers_at >> shift) + min(ticks, FAR) << shift
        number, nth = number - 1, ticks
    return NEVER


@inline
def _interrupts(m: State, number: int) -> bool:
    """Whether an overflow would change IF."""
    return m.timers[number].control & IRQ != 0 and not m.io[hw.IF >> 1] >> hw.IRQ_TIMER + number & 1


@compiled
def schedule(m: State) -> None:
    """Find the next overflow that matters."""
    m.timers_due = NEVER
    for number in range(4):
        nth = 1 if _interrupts(m, number) else sound.overflows_until_refill(m, number)
        if nth:
            m.timers_due = min(m.timers_due, overflow_time(m, number, nth))


@compiled
def update(m: State) -> None:
    """Bring the counters up to the clock, and do what their overflows do."""
    overflows = 0
    for number in range(4):
        timer = m.timers[number]
        shift = PRESCALER_SHIFTS[timer.control & 3]
        ticks = (m.clock >> shift) - (m.timers_at >> shift)
        if timer.control & CASCADE:
            ticks = overflows
        timer.next_counter = timer.counter + (ticks if timer.control & RUNNING else 0)
        overflows = 0
        if timer.next_counter >= TOP:
            laps, rest = divmod(timer.next_counter - TOP, TOP - timer.reload)
            overflows, timer.next_counter = laps + 1, timer.reload + rest
            if _interrupts(m, number):
                interrupts.request(m, hw.IRQ_TIMER + number, overflow_time(m, number, 1))
            sound.play(m, number, overflows)
    for number in range(4):
        m.timers[number].counter = m.timers[number].next_counter
    m.timers_at = m.clock
    if m.timers_due <= m.clock:
        schedule(m)


@compiled
def read(m: State, number: int) -> int:
    """A counter."""
    update(m)
    m.polled |= POLLED_CLOCK
    return max(0, m.timers[number].counter)


@compiled
def write(m: State, offset: int, value: int) -> None:
    """A store to a reload value or a control register."""
    update(m)
    timer = m.timers[offset >> 2 & 3]
    m.io[offset >> 1] = value
    if offset & 2:
        if value & ~timer.control & RUNNING:
            timer.counter = timer.reload - START_DELAY * (not value & (CASCADE | 3))
        timer.control = value
    else:
        timer.reload = value
    schedule(m)
    clock.reschedule(m)
