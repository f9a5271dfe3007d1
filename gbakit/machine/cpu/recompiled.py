"""Runs recompiled code, and what lies between its pieces, until a segment needs Unicorn.

Recompiled code does only arithmetic, branches and accesses to plain memory. At anything else it
returns its place, and the handlers of execute.py go on from there.
"""

from gbakit.machine import hooks
from gbakit.machine.core import prefetch, status, unicorn
from gbakit.machine.cpu import control, execute, routing
from gbakit.machine.native import compiled, entry, inline, primitive, signed, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation, Segment
from gbakit.machine.records.translations import (
    FALLS,
    HAS_TAKEN,
    LEAD_SHIFT,
    MOST_TRANSLATIONS,
    POSITION_BITS,
    REFUSED,
    TAKES,
    TIME_SHIFT,
)
from gbakit.machine.state import State
from gbakit.machine.translator import segments

BYTES, MARKS = State.offset("bytes"), State.offset("marks")
FRESH = State.offset("translations", "fresh")
DIVERTED, NEEDS_UNICORN = 0, -1  # in place of a slot


@primitive
def call_translation(  # type: ignore[empty-body]
    address: int,
    state: int,
    registers: int,
    memory: int,
    marks: int,
    fresh: int,
    way_in: int,
    time: int,
    lead: int,
) -> int:
    """Call a function that recompiler/functions.py wrote."""


@entry
def recompiled_store(m: State, pc: int, at: int, size: int) -> int:
    """What recompiled code calls before a store that the instrumentation follows."""
    return hooks.may_store_quickly(m, pc, at, size)


@inline
def _call(m: State, segment: Segment, way_in: int) -> int:
    """Its time is counted from the next deadline. It does not note stores in `idle.changed`."""
    if not way_in or not m.idle.changed:
        return REFUSED
    limit, state = max(m.clock, min(m.run.deadline, m.run.interrupt_at)), m.translations.state
    result = call_translation(
        m.translations.all[segment.translation].function,
        state,
        m.translator.register_file,
        state + BYTES,
        state + MARKS,
        state + FRESH,
        way_in,
        m.clock - limit,
        m.cpu.lead,
    )
    place = result & ((1 << LEAD_SHIFT) - 1)
    if place != REFUSED:
        m.cpu.lead = signed(result >> LEAD_SHIFT, 8)
        m.clock = limit + ((result - (m.cpu.lead << LEAD_SHIFT)) >> TIME_SHIFT)
        m.translator.rewritten = 1
    return place


@inline
def _take_branch(m: State, segment: Segment) -> int:
    if segment.branch_hook:
        hooks.branched(m, segment, m.cache.segments[segment.taken & (ir.SLOTS - 1)])
    m.clock += segment.refill + prefetch.stall(segment.stalls, m.cpu.lead)
    m.cpu.lead = 0
    return wide(segment.taken)


@inline
def _count_miss(segment: Segment) -> None:
    segment.runs += 1
    segment.misses += 1


@inline
def _perform_rest(m: State, segment: Segment, op: Operation) -> None:
    """From the operation at which recompiled code stopped."""
    if op.kind == ir.JUMP:  # with no condition left to test
        m.cpu.pc = op.pc
        control.jump(m, op)
        return
    slow_runs = segment.slow_runs
    execute.call_handler(op.handler, m, op, m.clock, m.cpu.lead)
    if segment.slow_runs == slow_runs and op.kind <= ir.STORE_MANY:
        _count_miss(segment)


@inline
def _run_from(m: State, slot: int) -> int:
    """Run an admitted segment, and any that its translation leads to. Give the slot to go on at."""
    segment, translations = m.cache.segments[slot & (ir.SLOTS - 1)], m.translations.all
    way_in = wide(translations[segment.translation].entry) if segment.has_entry else 0
    place = REFUSED if m.cpu.lead else _call(m, segment, way_in)
    while True:
        if place == REFUSED:
            m.translator.previous = slot
            segment.runs += 1
            execute.perform(m, segment.operations[0], m.clock, m.cpu.lead)
        else:
            slot = wide(translations[(place >> POSITION_BITS) & (MOST_TRANSLATIONS - 1)].slot)
            m.translator.previous, position = slot, place & ((1 << POSITION_BITS) - 1)
            segment = m.cache.segments[slot & (ir.SLOTS - 1)]
            if position == TAKES:
                return _take_branch(m, segment)
            if position >= HAS_TAKEN:
                return wide(segment.following if position == FALLS else segment.taken)
            _perform_rest(m, segment, segment.operations[position])
        slot, m.translator.jumped_to = m.translator.jumped_to, 0
        if slot or not m.translator.previous:
            return slot if m.translator.previous else DIVERTED
        if not segment.arithmetic:
            takes = segment.taken != 0 and status.passes(m, segment.condition)
            return _take_branch(m, segment) if takes else wide(segment.following)
        resumption, was_left = translations[segment.translation].resumption, place != REFUSED
        place = _call(m, segment, resumption)
        if place == REFUSED:
            if was_left and not resumption:
                _count_miss(segment)
            return NEEDS_UNICORN


@compiled
def run(m: State, slot: int, time: int, lead: int) -> None:
    """In the block hook of an admitted segment that has an entry."""
    translator = m.translator
    m.clock, m.cpu.lead, translator.is_away, translator.rewritten = time, lead, 1, 0
    has_moved = False
    while True:
        slot = _run_from(m, slot)
        if slot == NEEDS_UNICORN:
            if has_moved or translator.rewritten:
                unicorn.go_to(m, segments.past_hook(translator.previous))
            break
        has_moved = True
        if slot != DIVERTED and not routing.must_ask(m, slot, m.clock):
            continue
        if slot == DIVERTED or not routing.admit(m, slot):
            slot = translator.admitted
            if slot == routing.STOP:
                unicorn.uc_emu_stop(translator.unicorn)
                break
            routing.admit(m, slot)
    translator.is_away = 0
