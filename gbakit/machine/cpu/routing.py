"""Chooses what runs next, whenever the block hook may not simply go on to the next segment.

The clock is looked at between segments, and where an interrupt may fall inside one, between its
instructions. Both depend on nothing but the console's state, so a run gives the same result
however it is cut, even into single instructions.
"""

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine import hooks, stops
from gbakit.machine.chips import irq
from gbakit.machine.core import prefetch, regions, scheduler, status, unicorn
from gbakit.machine.cpu import fetching, idle_loops
from gbakit.machine.native import compiled, inline
from gbakit.machine.records import ir
from gbakit.machine.records.machine_parts import FOR_CODE, FOR_HARDWARE
from gbakit.machine.state import State
from gbakit.machine.system import dma_transfer, events
from gbakit.machine.translator import segments

STOP = 0  # in place of a slot


@compiled
def _run_chips(m: State) -> bool:
    """Run events, DMA and sleep until the CPU may go on. False if the run stops first."""
    while True:
        if m.clock >= m.scheduler.next_event:
            events.handle_all_due(m)
        if scheduler.must_stop(m) or m.clock >= m.run.stop_clock:
            return False
        if m.dma.pending and m.clock < m.dma.starts_at and not m.cpu.asleep:
            if m.cpu.fetched:  # so quickly that the rest of the instruction comes first too
                return True
            prefetch.fetch(m)
            m.cpu.fetched = ir.FETCHED
            continue
        hooks.stalling(m)
        if m.dma.pending:
            dma_transfer.transfer(m)
        elif not m.cpu.asleep:
            return True
        else:
            wakes = irq.wakes(m.irq, m.io, m.cpu.asleep)
            until = max(m.clock, min(wakes, m.scheduler.next_event, m.run.stop_clock))
            slept, m.clock = until - m.clock, until
            hooks.slept(m, slept)
            if wakes <= until:
                m.cpu.asleep = 0


@compiled
def _take_interrupt(m: State) -> None:
    """GBATEK: "ARM CPU Exceptions"."""
    since = m.clock
    m.irq.taken += 1
    scheduler.disturb_idle_loop(m)
    prefetch.fetch(m)
    hooks.interrupting(m, since)
    status.enter_exception(m, hw.IRQ_MODE, status.IRQ_VECTOR, (m.cpu.pc & ~1) + 4)
    m.cpu.pc = status.IRQ_VECTOR


@inline
def _begin_segment(m: State) -> int:
    """The slot of the segment at pc. If that must not run whole, set `single_steps_left`."""
    cpu = m.cpu
    cpu.pipeline_left = 0
    slot = m.translator.whole = fetching.ready(m, cpu.pc)
    is_followed = hooks.needs_every_lap(m, slot)
    if is_followed or cpu.fetched:
        scheduler.disturb_idle_loop(m)
    else:
        idle_loops.skip(m, slot)
    segment = m.cache.segments[slot]
    cpu.expects_interrupt = m.clock + segment.longest >= m.run.interrupt_at and (
        m.clock + min(segment.longest, segments.longest_from_here(m, segment))
        >= scheduler.next_interrupt(m)
    )
    if m.dma.pending:
        cpu.single_steps_left = 1
    elif is_followed or cpu.expects_interrupt or hooks.needs_single_steps(m, slot):
        cpu.single_steps_left = segment.length
    elif cpu.fetched:
        return fetching.ready(m, cpu.pc | ir.FETCHED)
    return slot


@compiled
def _choose(m: State) -> int:
    """Let the chips catch up, then choose the slot that runs what is at pc."""
    cpu = m.cpu
    if m.run.calling and (cpu.pc & ~1) == stops.RETURN_TO_HOST:
        scheduler.request_stop(m, stops.RETURNED)
        cpu.single_steps_left = 0
        return STOP
    may_be_cut = cpu.single_steps_left and cpu.expects_interrupt and not cpu.pipeline_left
    if may_be_cut and scheduler.next_interrupt(m) <= m.clock:
        cpu.single_steps_left = m.run.deadline = 0
    if not cpu.single_steps_left:
        if m.clock >= min(m.run.deadline, m.run.interrupt_at):
            if not _run_chips(m):
                return STOP
            if scheduler.interrupt_due(m) <= m.clock and not cpu.fetched:
                _take_interrupt(m)
            scheduler.set_deadline(m)
        slot = _begin_segment(m)
        if not cpu.single_steps_left:
            cpu.fetched = 0
            return slot
    if hooks.pauses_here(m):
        return STOP
    cpu.single_steps_left -= 1
    slot = fetching.single(m, cpu.pc)
    cpu.fetched = 0
    return slot


@inline
def route(m: State) -> int:
    """The slot that runs next, or STOP."""
    hooks.choosing_segment(m)
    slot = _choose(m)
    hooks.segment_chosen(m, slot)
    return slot


@compiled
def detour(m: State, slot: int) -> None:
    """Have the next block hook run this slot without asking."""
    m.translator.admitted, m.run.deadline = slot, 0
    if m.translator.previous:
        m.translator.last, m.translator.previous = m.translator.previous, 0


@compiled
def _divert(m: State, slot: int) -> None:
    detour(m, slot)
    if m.translator.is_away:
        return
    if slot == STOP:
        unicorn.uc_emu_stop(m.translator.unicorn)
    else:
        unicorn.go_to(m, segments.start(slot))


@inline
def must_ask(m: State, slot: int, time: int) -> bool:
    """Whether a segment that is reached at this time may run only if it is admitted."""
    segment = m.cache.segments[slot & (ir.SLOTS - 1)]
    is_due = time >= m.run.deadline or time + segment.longest >= m.run.interrupt_at
    return segment.fresh < m.translator.epoch or is_due


@compiled
def admit(m: State, slot: int) -> bool:
    """Whether this segment is what runs next. If not, Unicorn is sent elsewhere."""
    if m.translator.admitted == slot:
        m.translator.admitted = 0
        scheduler.set_deadline(m)
        return True
    key = m.cache.segments[slot].key
    m.translator.rewritten = 0
    if key & ir.TAIL:
        chosen = fetching.ready(m, key)
    else:
        m.cpu.pc = key & WORD
        chosen = route(m)
    if chosen == slot and not m.translator.rewritten:
        return True
    _divert(m, chosen)
    return False


@compiled
def leaves(m: State) -> bool:
    """After a store that woke a chip or changed code: end the segment here, if that matters."""
    segment, reasons = m.cache.segments[m.translator.previous], m.run.leave
    size = regions.instruction_size(m.cpu.pc)
    m.run.leave = 0
    rest = max(
        (segment.key & WORD) + size * (segment.length - 1) - m.cpu.pc,
        size * m.cpu.single_steps_left,
    )
    if reasons & FOR_CODE and m.translator.rewrote < max(rest, 2 * size):
        m.cpu.pipeline[0], m.cpu.pipeline[1] = m.cpu.captured[0], m.cpu.captured[1]
        m.cpu.pipeline_at, m.cpu.pipeline_left, m.cpu.single_steps_left = m.cpu.pc + size, 2, 2
    elif reasons & FOR_HARDWARE:
        m.cpu.single_steps_left = m.cpu.pipeline_left
    else:
        return False
    if m.cpu.asleep != stops.CRASHED:
        m.cpu.pc = (m.cpu.pc + size) & WORD
    m.run.deadline = 0
    hooks.segment_cut(m)
    _divert(m, route(m))
    return True
