"""The block hook, which Unicorn calls as it enters each segment, and the run around it.

The clock is looked at only between segments. Where a segment ends depends on nothing but the
code, so a run gives the same result however it is cut, even into single instructions.
"""

from gbakit.machine import state
from gbakit.machine.chips import clock, display, interrupts, keypad, memory
from gbakit.machine.cpu import execute, segments, status, unicorn, waits
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu.state import SLOT_SHIFT, WORD
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.state import State
from gbakit.machine.watch import calls, exceptions, pauses, trace
from gbakit.machine.watch import state as watch

STOP = 0  # in place of a slot


@compiled
def _take_interrupt(m: State) -> None:
    if m.tracing:
        trace.interrupted(m)
    m.interrupts_taken += 1
    m.changed, m.prefetched, m.wait.slot = 1, 0, 0
    m.clock += memory.fetch_cycles(m, m.pc)
    calls.enter(m, m.pc, status.IRQ_VECTOR, m.pc, watch.INTERRUPT, 0)
    exceptions.interrupted(m)
    status.enter_exception(m, status.IRQ, status.IRQ_VECTOR, (m.pc & ~1) + 4)
    m.pc = status.IRQ_VECTOR


@compiled
def _choose(m: State) -> int:
    """Let the chips catch up, then choose the slot that runs what is at pc."""
    if m.calling and m.pc & ~1 == state.RETURN_TO_HOST:
        clock.announce(m, state.RETURNED)
        m.owed = 0
        return STOP
    if m.clock >= m.deadline and not m.owed:
        if not clock.serve(m):
            return STOP
        if interrupts.due(m) <= m.clock:
            _take_interrupt(m)
        clock.set_deadline(m)
    if not m.owed:
        m.pipeline_left = 0
        slot = segments.ready(m, m.pc)
        if not m.stepping:
            waited = m.waited
            waits.skip(m, slot)
            if not m.tracing:
                return slot
            trace.waited(m, m.waited - waited)
            if not trace.crosses(m, slot):
                return slot
        elif pauses.passes(m, slot):
            return slot
        m.owed = m.segments[slot].length
    if m.stepping and pauses.due(m):
        return STOP
    m.owed -= 1
    return segments.single(m, m.pc)


@inline
def _route(m: State) -> int:
    """The slot that runs next. A trace is told of each."""
    if not m.tracing:
        return _choose(m)
    trace.arrived(m)
    slot = _choose(m)
    trace.runs(m, slot)
    return slot


@compiled
def _detour(m: State, slot: int) -> None:
    """Have the next block hook run this slot without asking."""
    m.admitted, m.deadline = slot, 0
    if m.previous:
        m.last, m.previous = m.previous, 0


@compiled
def _divert(m: State, slot: int) -> None:
    _detour(m, slot)
    if slot == STOP:
        unicorn.uc_emu_stop(m.unicorn)
    else:
        unicorn.go_to(m, segments.start(slot))


@compiled
def _admit(m: State, slot: int) -> bool:
    """Whether this segment is what runs next. If not, Unicorn is sent elsewhere."""
    if m.admitted == slot:
        m.admitted = 0
        clock.set_deadline(m)
        return True
    key = m.segments[slot].key
    m.rewritten = 0
    if key & cpu.TAIL:
        chosen = segments.ready(m, key)
    else:
        m.pc = key & WORD
        chosen = _route(m)
    if chosen == slot and not m.rewritten:
        return True
    _divert(m, chosen)
    return False


@compiled
def leaves(m: State) -> bool:
    """After a store that woke a chip or changed code: end the segment here, if that matters."""
    segment, reasons = m.segments[m.previous], m.leave
    size = memory.instruction_size(m.pc)
    m.leave = 0
    rest = max((segment.key & WORD) + size * (segment.length - 1) - m.pc, size * m.owed)
    if reasons & state.FOR_CODE and m.rewrote < max(rest, 2 * size):
        m.pipeline[0], m.pipeline[1] = m.captured[0], m.captured[1]
        m.pipeline_at, m.pipeline_left, m.owed = m.pc + size, 2, 2
    elif reasons & state.FOR_HARDWARE:
        m.owed = m.pipeline_left
    else:
        return False
    if m.asleep != state.CRASHED:
        m.pc = m.pc + size & WORD
    m.deadline, m.trace.cut = 0, m.tracing
    _divert(m, _route(m))
    return True


@compiled
def _run_if_admitted(m: State, slot: int, time: int) -> None:
    m.clock = time
    if _admit(m, slot):
        m.previous = slot
        execute.perform(m, m.segments[slot].operations[0], m.clock)


@entry
def on_block(engine: int, address: int, size: int, m: State) -> None:
    """Unicorn's block hook."""
    slot = address >> SLOT_SHIFT & cpu.SLOTS - 1
    if address != segments.start(slot):  # the second of a slot's two branches is a block too
        return
    segment, previous = m.segments[slot], m.segments[m.previous & cpu.SLOTS - 1]
    taken = -wide(previous.taken == slot)
    time = m.clock + (previous.refill & taken)
    m.prefetched &= ~taken
    if previous.guess:
        unicorn.registers(m)[cpu.NONZERO] = m.kept_flag
    if previous.link & taken:
        calls.enter(m, previous.link - 4, segment.key, previous.link, watch.ROUTINE, segment.keeps)
    if segment.fresh < m.epoch or time >= m.deadline:
        _run_if_admitted(m, slot, time)
    else:
        m.previous = slot
        execute.perform(m, segment.operations[0], time)


@entry
def run(m: State, keys: int, frame: int, cycle: int) -> int:
    """Run with some keys down, up to a frame or a cycle or until there is news; return that."""
    m.stop_frame, m.stop_clock, m.news = frame, cycle, 0
    m.changed, m.wait.slot, m.leave = 1, 0, 0
    status.load(m)
    keypad.press(m, keys)
    display.begin_run(m)
    clock.reschedule(m)
    slot = _route(m)
    if slot != STOP:
        _detour(m, slot)
        fault = unicorn.uc_emu_start(m.unicorn, segments.start(slot), unicorn.NOWHERE, 0, 0) & WORD
        if fault:
            clock.give_up(m, state.ENGINE_FAULT, fault)
    status.store(m)
    return m.news
