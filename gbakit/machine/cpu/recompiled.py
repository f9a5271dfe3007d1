"""Runs recompiled code, and what lies between its pieces, until a segment needs Unicorn.

Recompiled code does only arithmetic, branches and accesses to plain memory. At anything else it
returns its place, and the handlers of execute.py go on from there.
"""

from gbakit.machine import hooks
from gbakit.machine.core import prefetch, regions, status, unicorn
from gbakit.machine.cpu import control, execute, routing
from gbakit.machine.memory_map import ROM_AT
from gbakit.machine.native import Words, compiled, entry, inline, primitive, signed, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation, Segment
from gbakit.machine.records.translations import (
    FALLS,
    HAS_JUMPED,
    HAS_TAKEN,
    LEAD_SHIFT,
    MOST_TRANSLATIONS,
    POSITION_BITS,
    REFUSED,
    TAKES,
    TIME_SHIFT,
    Branch,
    Translations,
)
from gbakit.machine.state import State
from gbakit.machine.translator import segments

POSITION = (1 << POSITION_BITS) - 1
DIVERTED, NEEDS_UNICORN = 0, -1  # in place of a slot


@primitive
def call_translation(address: int, of: Translations, way_in: int, time: int, place: int) -> int:  # type: ignore[empty-body]
    """Call a function that recompiler/functions.py wrote. It gives `place` if it may not begin."""


@primitive
def call_arithmetic(address: int, r: Words) -> None:
    """The same, for one that only does a segment's ARM code."""


@entry
def recompiled_store(m: State, pc: int, at: int, size: int) -> int:
    """What recompiled code calls before a store that the instrumentation follows."""
    return hooks.may_store_quickly(m, pc, at, size)


@inline
def _slot_at(m: State, place: int) -> int:
    return wide(m.translations.slots[(place >> POSITION_BITS) & (MOST_TRANSLATIONS - 1)])


@compiled
def _branched_to_subject(m: State, branch: Branch, time: int) -> int:
    m.clock = m.translations.limit + time
    hooks.branched_to_subject(m, wide(branch.hook), wide(branch.site))
    return m.run.stop_reasons


@entry
def recompiled_branch(m: State, place: int, time: int) -> int:
    """And as it takes a branch that has a `branch_hook`. Not 0 if it must then return."""
    branch = m.translations.branches[(place >> POSITION_BITS) & (MOST_TRANSLATIONS - 1)]
    if branch.link:
        hooks.called(m, wide(branch.link), wide(branch.target), wide(branch.keeps))
    return 0 if branch.hook == ir.PLAIN_CALL else _branched_to_subject(m, branch, time)


@compiled
def _jumped(m: State, place: int, time: int, target: int) -> int:
    op = m.cache.segments[_slot_at(m, place)].operations[place & POSITION]
    m.clock, m.cpu.pc = m.translations.limit + time, op.pc
    hooks.jumped(m, op, target)
    return m.run.stop_reasons


@entry
def recompiled_jump(m: State, place: int, time: int, target: int) -> int:
    """The same for an indirect jump that does not link, once it has paid for the refill."""
    m.translations.target = target
    return 0 if hooks.returned_plainly(m, target) else _jumped(m, place, time, target)


@inline
def _call(m: State, segment: Segment) -> int:
    """Its time is counted from the next deadline.

    It neither notes stores in `idle.changed` nor looks at the marks that stand for the ROM.
    """
    if not segment.entry or m.cpu.lead or not m.idle.changed or regions.marks_at(m, ROM_AT, 4):
        return REFUSED
    limit = m.translations.limit = min(m.run.deadline, m.run.interrupt_at)
    way_in = wide(segment.entry)
    result = call_translation(segment.function, m.translations, way_in, m.clock - limit, REFUSED)
    place = result & ((1 << LEAD_SHIFT) - 1)
    if place != REFUSED:
        m.cpu.lead = signed(result >> LEAD_SHIFT, 8)
        m.clock = limit + ((result - (m.cpu.lead << LEAD_SHIFT)) >> TIME_SHIFT)
    return place


@inline
def _take_branch(m: State, segment: Segment) -> int:
    if segment.branch_hook:
        hooks.branched(m, segment, m.cache.segments[segment.taken & (ir.SLOTS - 1)])
    m.clock += segment.refill + prefetch.stall(segment.stalls, m.cpu.lead)
    m.cpu.lead = 0
    return wide(segment.taken)


@inline
def _jump(m: State, op: Operation) -> int:
    m.cpu.pc = op.pc
    return segments.decoded(m, control.jump(m, op))


@inline
def _after_operations(m: State, segment: Segment) -> int:
    """End a segment, and give the slot to go on at."""
    slot, m.translator.jumped_to = m.translator.jumped_to, 0
    if slot or not m.translator.previous:
        return slot if m.translator.previous else DIVERTED
    if segment.arithmetic:
        if not segment.translation:
            return NEEDS_UNICORN
        call_arithmetic(m.translations.all[segment.translation].arithmetic, unicorn.registers(m))
    takes = segment.taken != 0 and status.passes(m, segment.condition)
    return _take_branch(m, segment) if takes else wide(segment.following)


@inline
def _go_on_from(m: State, place: int) -> int:
    """The same, from where recompiled code stopped."""
    slot, position = _slot_at(m, place), place & POSITION
    m.translator.previous = slot
    segment = m.cache.segments[slot & (ir.SLOTS - 1)]
    if position == TAKES:
        return _take_branch(m, segment)
    if position == HAS_JUMPED:
        return segments.decoded(m, m.translations.target)
    if position >= HAS_TAKEN:
        return wide(segment.following if position == FALLS else segment.taken)
    op = segment.operations[position]
    if op.kind == ir.JUMP:  # with no condition left to test
        return _jump(m, op)
    slow_runs = segment.slow_runs
    execute.call_handler(op.handler, m, op, m.clock, m.cpu.lead)
    if segment.slow_runs == slow_runs and op.kind <= ir.STORE_MANY:
        segment.runs += 1
        segment.misses += 1
    return _after_operations(m, segment)


@inline
def _interpret(m: State, slot: int) -> int:
    """The same, from an admitted segment's start."""
    segment = m.cache.segments[slot & (ir.SLOTS - 1)]
    m.translator.previous = slot
    segment.runs += 1
    execute.perform(m, segment.operations[0], m.clock, m.cpu.lead)
    return _after_operations(m, segment)


@compiled
def run(m: State, slot: int, time: int, lead: int) -> None:
    """In the block hook of an admitted segment that has a translation."""
    translator, is_admitted = m.translator, True
    m.clock, m.cpu.lead, translator.is_away = time, lead, 1
    while slot != NEEDS_UNICORN:
        if slot == DIVERTED:
            slot = translator.admitted
            if slot == routing.STOP:
                break
            is_admitted = routing.admit(m, slot)
        place = _call(m, m.cache.segments[slot & (ir.SLOTS - 1)])  # it makes its own tests
        if place != REFUSED:
            slot, is_admitted = _go_on_from(m, place), False
        elif is_admitted or not routing.must_ask(m, slot, m.clock):
            slot, is_admitted = _interpret(m, slot), False
        else:
            is_admitted = routing.admit(m, slot)
            slot = slot if is_admitted else DIVERTED
    translator.is_away = 0
    if slot == NEEDS_UNICORN:
        unicorn.go_to(m, segments.past_hook(translator.previous))
    else:
        unicorn.uc_emu_stop(translator.unicorn)
