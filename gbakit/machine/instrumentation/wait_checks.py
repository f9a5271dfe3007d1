"""Notices waits that do not end, and work that does not fit between two waits."""

from gbakit import hardware as hw
from gbakit.hardware import FRAME_CYCLES, WORD
from gbakit.machine import incidents, stops
from gbakit.machine.incidents import LONG_WAIT, MOST_CALLS, SHORT_WAIT
from gbakit.machine.instrumentation import reporting
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Segment
from gbakit.machine.state import State
from gbakit.machine.translator import matching, segments

LONGEST_LOOP = 6  # segments
LOOP_CALLS = 2  # how deep the calls that a polling loop makes may go
LATE_STEPS = 6  # in close succession: fewer are a change of scene
LONGEST_STEP = 12 * FRAME_CYCLES  # a longer one is loading, unless three in a row are alike
CLOSE = 3 * FRAME_CYCLES


@compiled
def _finished_late(m: State, since: int) -> None:
    notes, cycles = m.notes, since - m.notes.rested_at
    weight = 1
    if cycles >= LONGEST_STEP:
        weight = LATE_STEPS // 2 if abs(cycles - notes.late_cycles) < (cycles >> 4) else 0
    follows = notes.rested_at - notes.late_at < CLOSE and weight > 0
    notes.late_steps = notes.late_steps + weight if follows else 0
    notes.late_at, notes.late_cycles, notes.rest_site = since, cycles, reporting.culprit(m)


@inline
def rested(m: State, cycles: int) -> None:
    """The CPU has spent these cycles, up to now, asleep or in a waiting loop."""
    m.notes.waited += cycles
    if m.clock - cycles - m.notes.rested_at > FRAME_CYCLES:
        _finished_late(m, m.clock - cycles)
    m.notes.rested_at = m.clock


@compiled
def handler_returned(m: State, handler: int) -> None:
    """The program's interrupt handler is back in the BIOS."""
    notes, cycles = m.notes, m.clock - m.notes.interrupted_at
    is_late = cycles > FRAME_CYCLES and notes.rested_at <= notes.interrupted_at
    notes.late_handlers = notes.late_handlers + 1 if is_late else 0
    if notes.late_handlers > LATE_STEPS:
        reporting.report_at(
            m, incidents.HANDLER_OVERRUN, handler, notes.busy_site, handler, 0, cycles
        )


@inline
def _taken(m: State, segment: Segment) -> int:
    """The slot that a segment's branch leads to; for a call, the one that it comes back to."""
    return segments.decoded(m, wide(segment.link)) if segment.link else wide(segment.taken)


@compiled
def _reaches(m: State, slot: int, goal: int, steps: int) -> bool:
    """Whether so many segments, which only read, lead from a slot to the goal."""
    segment = m.cache.segments[slot]
    if not steps or not slot or not segment.length:
        return not steps and slot == goal
    for index in range(segment.count):
        if segment.operations[index].kind >= ir.STORE32:
            return False
    if _reaches(m, _taken(m, segment), goal, steps - 1):
        return True
    return _reaches(m, segment.following, goal, steps - 1)


@compiled
def _report_wait(m: State, kind: int, site: int, frames: int, end: int) -> None:
    """The same wait is worth another look when it has gone on for long, or has other settings."""
    settings = (
        (wide(m.io[hw.IE >> 1]) << 8) | (m.io[hw.DISPSTAT >> 1] & 0x38) | (m.io[hw.IME >> 1] << 1)
    )
    if frames >= SHORT_WAIT:
        key = ((settings | (frames >= LONG_WAIT)) << 32) | site
        reporting.report_at(m, kind, key, site, end, 0, frames)


@compiled
def _follow_loop(m: State, goal: int) -> bool:
    """Find the loop that a slot is in, if any; have the hook note when one of its exits runs."""
    steps = 1
    while steps <= LONGEST_LOOP and not _reaches(m, goal, goal, steps):
        steps += 1
    if steps > LONGEST_LOOP:
        return False
    slot, first, last, exits, has_left = goal, WORD, 0, 0, False
    for left in range(steps - 1, -1, -1):
        segment = m.cache.segments[slot]
        first = min(first, segment.key & WORD)
        last = max(last, (segment.key & WORD) + ((segment.length << 2) >> (segment.key & 1)))
        slot, other = _taken(m, segment), wide(segment.following)
        if not _reaches(m, slot, goal, left):
            slot, other = other, slot
        if other:
            way_out = m.cache.segments[other]
            exits, has_left = exits + 1, has_left or way_out.has_run != 0
            way_out.has_run = 0
            matching.set_fresh(m, way_out, -1)
    notes = m.notes
    stays = exits and not has_left and notes.loop_site == first
    notes.loop_site, notes.loop_frames = first, notes.loop_frames + 1 if stays else 0
    _report_wait(m, incidents.POLLING, first, notes.loop_frames, last)
    return True


@compiled
def _find_polling_loop(m: State) -> None:
    """The frame was spent in a loop: the running code's, or that of one of its callers."""
    slot = m.translator.previous if m.translator.previous else m.translator.last
    if m.cache.segments[slot].key & ir.SINGLE:
        slot = m.translator.whole
    if _follow_loop(m, slot):
        return
    for depth in range(m.call_stack.depth, max(0, m.call_stack.depth - LOOP_CALLS), -1):
        call = m.call_stack.calls[depth & (MOST_CALLS - 1)]
        if call.kind != incidents.ROUTINE or _follow_loop(m, segments.decoded(m, wide(call.back))):
            return


@compiled
def frame_ended(m: State) -> None:
    """VBlank begins."""
    notes, call = m.notes, m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)]
    notes.busy_site = reporting.culprit(m)
    if (
        m.call_stack.depth == notes.sleep_depth
        and call.site == notes.sleep_site
        and m.call_stack.depth
    ):
        notes.sleep_frames += 1
        _report_wait(m, incidents.SLEEPING, notes.sleep_site, notes.sleep_frames, 0)
    elif m.cpu.asleep:
        if m.cpu.asleep != stops.CRASHED and m.notes.last_waited >= FRAME_CYCLES:
            _report_wait(m, incidents.SLEEPING, wide(notes.writers[hw.POSTFLG >> 1]), SHORT_WAIT, 0)
    elif m.notes.last_waited > FRAME_CYCLES // 4:
        _find_polling_loop(m)
    elif notes.late_steps >= LATE_STEPS and m.clock - notes.rested_at > FRAME_CYCLES // 2:
        pc, site = notes.busy_site, notes.rest_site
        if m.clock - notes.late_at < CLOSE:
            reporting.report_at(m, incidents.OVERRUN, site, pc, site, 0, notes.late_cycles)
