"""The four timers, which are worked out from the clock rather than counted.

GBATEK: "GBA Timers". The delays are measured by mGBA's test suite and nba-emu/hw-test.
"""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import polling
from gbakit.machine.native import U16, Record, array, inline
from gbakit.machine.polling import Polled
from gbakit.machine.stops import NEVER

CASCADE, IRQ, RUNNING = 0x04, 0x40, 0x80
PRESCALER_SHIFTS = np.array([0, 6, 8, 10])
TOP = 0x10000
STORE_LATENCY = 1  # cycles until a store takes effect
FAR = 1 << 40  # ticks; most of a day at the least


class Timer(Record):
    counter: int  # as of Timers.updated_at
    next_counter: int  # between `count` and `commit`
    reload: int
    control: int


class Timers(Record):
    updated_at: int
    units: Any = array(Timer, 4)


@inline
def is_running(timers: Timers, number: int) -> bool:
    """Whether a timer is switched on."""
    return (timers.units[number].control & RUNNING) != 0


@inline
def _tick_time(timers: Timers, number: int, nth: int) -> int:
    """When a timer counts for the nth time since the last `commit`."""
    while nth < FAR and is_running(timers, number):
        control = timers.units[number].control
        if not control & CASCADE:
            shift = PRESCALER_SHIFTS[control & 3]
            return ((timers.updated_at >> shift) + nth) << shift
        number, nth = number - 1, _ticks_to_overflow(timers.units[number - 1], nth)
    return NEVER


@inline
def _ticks_to_overflow(timer: Timer, nth: int) -> int:
    return TOP - timer.counter + (nth - 1) * (TOP - timer.reload)


@inline
def overflow_time(timers: Timers, number: int, nth: int) -> int:
    """When a timer overflows for the nth time since the last `commit`."""
    return _tick_time(timers, number, _ticks_to_overflow(timers.units[number], nth))


@inline
def interrupts(timers: Timers, io: U16, number: int) -> bool:
    """Whether an overflow would change IF."""
    enabled = (timers.units[number].control & IRQ) != 0
    return enabled and not (io[hw.IF >> 1] >> (hw.IRQ_TIMER + number)) & 1


@inline
def count(timers: Timers, number: int, now: int, carried: int) -> int:
    """How often a timer has overflowed by now, given how often the one before it has."""
    timer = timers.units[number]
    shift = PRESCALER_SHIFTS[timer.control & 3]
    ticks = carried if timer.control & CASCADE else (now >> shift) - (timers.updated_at >> shift)
    timer.next_counter = timer.counter + (ticks if timer.control & RUNNING else 0)
    if timer.next_counter < TOP:
        return 0
    past, period = timer.next_counter - TOP, TOP - timer.reload
    laps = past // period
    timer.next_counter = timer.reload + past - laps * period
    return laps + 1


@inline
def commit(timers: Timers, now: int) -> None:
    """Take on the counters that `count` has worked out for all four."""
    for number in range(4):
        timers.units[number].counter = timers.units[number].next_counter
    timers.updated_at = now


@inline
def read(timers: Timers, polled: Polled, offset: int) -> int:
    """A counter, as of the last `commit`."""
    number = (offset >> 2) & 3
    polling.changes_at(polled, _tick_time(timers, number, 1))
    return max(0, timers.units[number].counter)


@inline
def write(timers: Timers, io: U16, offset: int, value: int) -> None:
    """A store to a reload value or a control register, at the time of the last `commit`."""
    timer = timers.units[(offset >> 2) & 3]
    io[offset >> 1] = value
    if offset & 2:
        if value & ~timer.control & RUNNING:
            # It takes a cycle to load the counter. A tick in that cycle goes to the old value.
            period = 1 << PRESCALER_SHIFTS[value & 3]
            ticks = not value & CASCADE and not (timers.updated_at + 1) & (period - 1)
            if not ticks or timer.counter != TOP - 1:
                timer.counter = timer.reload - ticks
        timer.control = value
    else:
        timer.reload = value
