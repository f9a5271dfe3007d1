"""The block hook, which Unicorn calls as it enters each segment, and the run around it."""

from gbakit.hardware import WORD
from gbakit.machine import hooks
from gbakit.machine.core import prefetch, scheduler, status, unicorn
from gbakit.machine.cpu import execute, recompiled, routing
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import SLOT_SHIFT, Segment
from gbakit.machine.records.machine_parts import ENGINE_FAULT
from gbakit.machine.state import State
from gbakit.machine.system import events
from gbakit.machine.translator import segments


@inline
def _run(m: State, slot: int, time: int, lead: int) -> None:
    segment = m.cache.segments[slot & (ir.SLOTS - 1)]
    if segment.translation:
        recompiled.run(m, slot, time, lead)
    else:
        m.translator.previous = slot
        segment.runs += 1
        execute.perform(m, segment.operations[0], time, lead)


@compiled
def _run_if_admitted(m: State, slot: int, time: int, lead: int) -> None:
    m.clock, m.cpu.lead = time, lead
    if routing.admit(m, slot):
        _run(m, slot, m.clock, m.cpu.lead)


@inline
def _enter(m: State, slot: int, time: int, lead: int) -> None:
    if routing.must_ask(m, slot, time):
        _run_if_admitted(m, slot, time, lead)
    else:
        _run(m, slot, time, lead)


@compiled
def _enter_by_branch(m: State, slot: int, time: int, previous: Segment) -> None:
    """A function of its own, so that the block hook need save no registers."""
    hooks.branched(m, previous, m.cache.segments[slot & (ir.SLOTS - 1)])
    _enter(m, slot, time + prefetch.stall(previous.stalls, m.cpu.lead), 0)


@entry
def on_block(engine: int, address: int, size: int, m: State) -> None:
    """Unicorn's block hook."""
    slot = (address >> SLOT_SHIFT) & (ir.SLOTS - 1)
    if address != segments.start(slot):  # the second of a slot's two branches is a block too
        return
    previous = m.cache.segments[m.translator.previous & (ir.SLOTS - 1)]
    taken = -wide(previous.taken == slot)
    time, lead = m.clock + (previous.refill & taken), m.cpu.lead
    if previous.guess:
        unicorn.registers(m)[ir.NONZERO] = m.translator.kept_flag
    if previous.branch_hook & taken:
        _enter_by_branch(m, slot, time, previous)
    elif lead:
        _enter(m, slot, time + (prefetch.stall(previous.stalls, lead) & taken), lead & ~taken)
    else:  # as in all code that is not in the ROM
        _enter(m, slot, time, 0)


@entry
def run(m: State, keys: int, frame: int, cycle: int) -> int:
    """Run with some keys down, up to a frame or a cycle; return the reasons if it stops sooner."""
    m.run.stop_frame, m.run.stop_clock, m.run.stop_reasons = frame, cycle, 0
    m.run.leave = 0
    scheduler.disturb_idle_loop(m)
    status.load(m)
    events.begin_run(m, keys)
    slot = routing.route(m)
    if slot != routing.STOP:
        routing.detour(m, slot)
        fault = (
            unicorn.uc_emu_start(m.translator.unicorn, segments.start(slot), unicorn.NOWHERE, 0, 0)
            & WORD
        )
        if fault:
            hooks.not_emulated(m, ENGINE_FAULT, fault)
    status.store(m)
    return m.run.stop_reasons
