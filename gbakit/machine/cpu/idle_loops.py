"""Skips the laps of a loop that only waits. The clock ends up where running them would leave it."""

from gbakit import hardware as hw
from gbakit.machine import hooks, polling, stops
from gbakit.machine.chips import lcd
from gbakit.machine.core import scheduler, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.native import U32, compiled, inline, lowest_bit, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Lap, Segment
from gbakit.machine.state import State
from gbakit.machine.translator import matching

PROBE_INTERVAL = 16 * hw.LINE_CYCLES
PATIENCE = 6  # laps that differ, before a probe gives up


@compiled
def _remember(m: State, kept: U32, which: int) -> bool:
    """Copy some registers; true if they were the same already."""
    r, same = registers(m), True
    while which:
        index = lowest_bit(which)
        same &= kept[index] == r[index]
        kept[index] = r[index]
        which &= which - 1
    return same


@inline
def _remember_all(m: State, lap: Lap) -> bool:
    """Copy the registers of every mode; true if they were the same already."""
    r, differences = registers(m), 0
    for index in range(15):
        differences |= wide(lap.registers[index]) ^ r[index]
    for index in range(15):
        lap.registers[index] = r[index]
    if m.idle.switched_mode:
        for bank in range(6):
            for index in range(8):
                differences |= wide(lap.banks[bank, index]) ^ m.cpu.banks[bank, index]
                lap.banks[bank, index] = m.cpu.banks[bank, index]
    m.idle.switched_mode = 0
    return not differences


@compiled
def _steady_until(m: State, time: int) -> int:
    """When what the last lap polled, first at this time, next changes."""
    if m.idle.polled.what & polling.CLOCK:
        return 0
    until = m.idle.polled.until if m.idle.polled.what & polling.LATER else stops.NEVER
    if not m.idle.polled.what & (polling.LINE | polling.HBLANK):
        return until
    half = lcd.half_line(m.lcd, time)
    half = half + 1 if m.idle.polled.what & polling.HBLANK else (half | 1) + 1
    return min(until, lcd.half_line_start(m.lcd, half))


@compiled
def _known_until(m: State, slot: int) -> int:
    """For a loop with one load, of the display's status: when it may first end.

    The lap just run shows that it goes round again during that half-line, in any frame.
    """
    known, settings = m.cache.known_waits[slot & 31], m.io[hw.DISPSTAT >> 1]
    same = _remember(m, known.registers, m.cache.segments[slot].inputs)
    if not same or known.slot != slot or known.settings != settings:
        known.slot, known.settings = slot, settings
        for word in range(8):
            known.loops[word] = 0
    half = lcd.half_line(m.lcd, m.idle.polled.at)
    word = (half >> 6) & 7
    known.loops[word] |= (
        1 << (half & 63) if m.idle.polled.what & polling.HBLANK else 3 << (half & 62)
    )
    unknown = ~known.loops[word] & (-1 << (half & 63))
    while not unknown:  # the last word's top bits are never set
        word += 1
        unknown = ~known.loops[word]
    return lcd.half_line_start(m.lcd, 64 * word + lowest_bit(unknown))


@inline
def _has_one_load(segment: Segment) -> bool:
    loads = 0
    for index in range(segment.count):
        kind = segment.operations[index].kind
        loads += 2 if kind >= ir.LOAD_MANY else kind > ir.LITERAL
    return loads == 1


@compiled
def _skip_plain_loop(m: State, slot: int) -> None:
    """A segment that decoding showed to be a wait. Its last lap runs, to set the registers."""
    lap = m.idle.wait
    if m.translator.previous == slot and lap.slot == slot and lap.lead == m.cpu.lead:
        period = m.clock - lap.clock
        if 0 < m.idle.polled.what < polling.CLOCK and _has_one_load(m.cache.segments[slot]):
            until = _known_until(m, slot) - (m.idle.polled.at - lap.clock)
        else:
            until = _steady_until(m, lap.clock) - period
        skipped = max(0, (min(until, m.run.horizon) - 1 - m.clock) // period) * period
        m.clock += skipped
        hooks.idled(m, skipped + period)
    lap.slot, lap.clock, lap.lead = slot, m.clock, m.cpu.lead
    m.idle.polled.what, m.idle.changed = 0, 1


@compiled
def _probe(m: State, slot: int) -> None:
    """Any other loop waits if a lap leaves the registers and memory as they were."""
    lap, now = m.idle.probe, status.current(m)
    m.idle.switched_mode |= lap.slot != slot or m.idle.changed != 0
    same = _remember_all(m, lap) and lap.status == now
    if lap.slot != slot:
        lap.slot, lap.patience = slot, PATIENCE
    elif same and not m.idle.changed and lap.lead == m.cpu.lead:
        period = m.clock - lap.clock
        until = min(_steady_until(m, lap.clock), m.run.horizon)
        skipped = max(0, (until - 1 - m.clock) // period) * period
        m.clock += skipped
        hooks.idled(m, skipped + period)
        lap.patience = PATIENCE
    else:
        lap.patience -= 2 if m.idle.changed else 1
    lap.clock, lap.status, lap.lead = m.clock, now, m.cpu.lead
    m.idle.polled.what = m.idle.changed = 0
    if lap.patience > 0:
        matching.set_fresh(m, m.cache.segments[slot], -1)  # so that its next lap comes here
    else:
        lap.slot, m.idle.changed = 0, 1


@inline
def skip(m: State, slot: int) -> None:
    """Called when the hook asks about a segment: move the clock over laps that change nothing."""
    if m.cache.segments[slot].inputs >= 0:
        _skip_plain_loop(m, slot)
    elif slot == m.idle.probe.slot or m.clock >= m.idle.probe_at:
        _probe(m, slot)
    else:
        return
    m.idle.probe_at = m.clock + PROBE_INTERVAL
    scheduler.set_deadline(m)
