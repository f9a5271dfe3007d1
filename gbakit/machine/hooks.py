"""Every point at which the hardware tells the instrumentation what it does.

The CPU and the system import nothing else of `instrumentation/`. A hook changes no byte and no
cycle of the console. But for `may_store_quickly`, loads and stores of memory reach theirs only on
the bus's slow path: to hear of an address, mark it (see marks.py).
"""

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine import incidents, marks, stops
from gbakit.machine.chips.dma import Channel
from gbakit.machine.core import outline_lookup, regions, scheduler, status
from gbakit.machine.instrumentation import (
    access_checks,
    arrivals,
    call_stack,
    code_checks,
    exception_checks,
    header_checks,
    interrupt_checks,
    output_logs,
    pauses,
    picture_checks,
    reporting,
    scene_checks,
    stack_checks,
    trace,
    usage_checks,
    wait_checks,
    write_stamps,
)
from gbakit.machine.memory_map import IO_AT, ROM_AT
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation, Segment
from gbakit.machine.state import State
from gbakit.machine.translator import matching

WAITING_STORES = (hw.IME, hw.POSTFLG + 1)


@inline
def powered_on(m: State) -> None:
    """The console has been set up, and has run nothing yet."""
    header_checks.power_on(m)
    if m.checker.enabled or m.debugger.wants_pixel_writers:
        write_stamps.start_stamping(m)


# Control flow.


@inline
def segment_decoded(m: State, segment: Segment) -> bool:
    """A segment is about to run for the first time since its bytes were written.

    True if this must be called for it again after a snapshot is restored, or for a next console.
    """
    header_checks.segment_decoded(m, segment)
    reports = m.checker.reports
    code_checks.arrive(m, segment)
    is_data = outline_lookup.kind_at(m, segment.key & WORD) == incidents.DATA
    return arrivals.arrive(m, segment) or m.checker.reports != reports or is_data


@inline
def segment_admitted(m: State, segment: Segment) -> None:
    """A segment that is not `fresh` is about to run; so, at times, is one that is."""
    if m.trace.notes_reach:
        trace.reached(m, segment)


@inline
def called(m: State, back: int, target: int, keeps: int) -> None:
    """A `bl` has been taken. This never stops the run."""
    call_stack.forget_long_jumps(m, back)
    call_stack.enter(m, back - 4, target, back, incidents.ROUTINE, keeps)


@inline
def branched_to_subject(m: State, branch_hook: int, site: int) -> None:
    """After any `called`, for a branch whose `Segment.branch_hook` is above PLAIN_CALL."""
    header_checks.used(m, branch_hook - ir.FIRST_SUBJECT, site)


@inline
def branched(m: State, segment: Segment, target: Segment) -> None:
    """Those two, for a direct branch from a segment whose `branch_hook` is set. Every `bl`'s is."""
    if segment.link:
        called(m, wide(segment.link), target.key, wide(target.keeps))
    if segment.branch_hook != ir.PLAIN_CALL:
        branched_to_subject(m, wide(segment.branch_hook), matching.branch_site(segment))


@inline
def returned_plainly(m: State, target: int) -> bool:
    """An indirect jump that does not link. If this is true, `jumped` has nothing left to do."""
    return call_stack.returns_plainly(m, target)


@inline
def jumped(m: State, op: Operation, target: int) -> None:
    """An indirect jump, which may be a call or a return."""
    if op.flags & ir.LINKS or not returned_plainly(m, target):
        call_stack.jumped(m, op, target)


@inline
def crashed(m: State, op: Operation) -> None:
    """The CPU has come to an address with no memory."""
    reporting.report(m, incidents.NOTHING_TO_RUN, op.pc, 0, 0)


@inline
def undefined_instruction(m: State, op: Operation) -> None:
    """The program has run one."""
    reporting.report(m, incidents.UNDEFINED_INSTRUCTION, op.pc, 0, op.constant & WORD)


@inline
def trapping(m: State, op: Operation, vector: int, back: int) -> None:
    """A `swi` or an undefined instruction is about to enter the BIOS."""
    if op.kind == ir.SOFTWARE_INTERRUPT and not arrivals.exits(m, op):
        exception_checks.bios_called(m, op)
    call_stack.enter(m, op.pc, vector, back, incidents.BIOS_CALL, 0)
    write_stamps.bios_entered(m, (op.constant >> 16) & 0xFF)
    scene_checks.bios_entered(m, (op.constant >> 16) & 0xFF)


@inline
def interrupting(m: State, since: int) -> None:
    """An interrupt, which the CPU began to take at that time, is about to enter the BIOS."""
    if m.trace.kinds:
        trace.interrupted(m, since)
    call_stack.enter(m, m.cpu.pc, status.IRQ_VECTOR, m.cpu.pc, incidents.INTERRUPT, 0)
    exception_checks.interrupted(m)
    interrupt_checks.served(m, m.notes.unserved)


# Choosing what runs next. While stepping or tracing, every segment comes through here.


@inline
def choosing_segment(m: State) -> None:
    """The CPU has come to pc, from the last segment or from the host."""
    if m.trace.kinds:
        trace.arrived(m)


@inline
def segment_chosen(m: State, slot: int) -> None:
    """This slot runs next; 0 if the run stops."""
    if m.trace.kinds:
        trace.runs(m, slot)


@inline
def segment_cut(m: State) -> None:
    """A store has ended the running segment early."""
    m.trace.cut = m.trace.kinds


@inline
def needs_every_lap(m: State, slot: int) -> bool:
    """Whether the segment at pc must run singly, and no lap of a loop through it be skipped."""
    return m.debugger.stepping != 0 and pauses.has_step_or_breakpoint(m, slot)


@inline
def needs_single_steps(m: State, slot: int) -> bool:
    """Whether the segment at pc must run an instruction at a time."""
    if m.debugger.stepping:
        return pauses.may_stop_within(m, slot)
    return m.trace.kinds != 0 and trace.crosses(m, slot)


@inline
def pauses_here(m: State) -> bool:
    """Whether to stop before the single instruction at pc."""
    return m.debugger.stepping != 0 and pauses.due(m)


# Time.


@inline
def stalling(m: State) -> None:
    """The CPU is about to give way to any DMA that is pending, or to go on with any sleep."""
    if m.trace.kinds:
        trace.stalled(m)


@inline
def slept(m: State, cycles: int) -> None:
    """The CPU has spent these cycles, up to now, asleep."""
    wait_checks.rested(m, cycles)


@inline
def idled(m: State, cycles: int) -> None:
    """The CPU has spent these cycles, up to now, in a loop that only waits."""
    wait_checks.rested(m, cycles)
    if m.trace.kinds:
        trace.waited(m, cycles)


@inline
def frame_ended(m: State) -> None:
    """VBlank begins."""
    m.notes.last_waited, m.notes.waited = m.notes.waited, 0
    if m.provenance.is_on:
        write_stamps.frame_ended(m)
    if m.checker.enabled:
        wait_checks.frame_ended(m)
        picture_checks.frame_ended(m)
        scene_checks.frame_ended(m)
        stack_checks.frame_ended(m)
        usage_checks.frame_ended(m)


# Loads and stores, by the CPU or DMA. `at` is an offset in State.bytes.


@inline
def odd_access(m: State, kind: int, address: int, size: int, value: int) -> None:
    """An access that the hardware does not carry out as written. `kind` is an incident's."""
    reporting.report(m, kind, address, size, value)


@inline
def loading(m: State, address: int, at: int, size: int) -> None:
    """A load from memory."""
    access_checks.loading(m, address, at, size)
    if at < ROM_AT and m.marks[at] & marks.WATCHED_LOAD:
        header_checks.accessing(m, address, False)


@inline
def loaded(m: State, address: int, size: int, value: int) -> None:
    """A load on the slow path, from anywhere, has given this value."""
    if m.debugger.watches_loads:
        pauses.loaded(m, address, size, value)


@inline
def storing_to_video(m: State, address: int, size: int, value: int) -> None:
    """A store to the palette, VRAM or OAM, before the hardware widens or ignores it."""
    if value:
        picture_checks.stored(m, address, size, value)


@inline
def follows_stores(m: State, at: int) -> bool:
    """If not, `may_store_quickly` has nothing to do. Recompiled code reads the same byte."""
    return write_stamps.is_followed(m, at)


@inline
def may_store_quickly(m: State, pc: int, at: int, size: int) -> bool:
    """An instruction is about to store on the fast path; if this is false, on the slow one."""
    return write_stamps.storing_quickly(m, pc, at, size)


@inline
def storing(m: State, address: int, at: int, size: int, value: int) -> None:
    """A store is about to reach RAM or video memory."""
    write_stamps.storing(m, at, size, value)
    found = regions.marks_at(m, at, size)
    if found & marks.WATCHED_LOAD:
        header_checks.accessing(m, address, True)
    if found & (marks.STACK_END * marks.EACH_BYTE):
        stack_checks.stored(m, address)
    if found & marks.PIXEL and size == 2:
        picture_checks.pixel_stored(m, address, value)
    if found & (marks.WATCHPOINT * marks.EACH_BYTE):
        pauses.written(m, at, size, value)


@inline
def stored(m: State, at: int, size: int, value: int) -> None:
    """Such a store, or one by the host, has been made."""
    access_checks.stored(m, at, size, value)


@inline
def poked(m: State, at: int) -> None:
    """The host has changed a byte of memory or of a register."""
    write_stamps.poked(m, at)


@inline
def follows_chips(m: State) -> bool:
    """If not, DMA may refill a sound FIFO without the hooks of each store."""
    return m.debugger.watchpoint_count != 0


@inline
def storing_to_chip(m: State, address: int, size: int, value: int) -> None:
    """A store is about to go anywhere else: to a register, the cartridge, or nothing."""
    if m.debugger.watchpoint_count:
        pauses.written_to_chip(m, address, size, value)


@inline
def accessing_io(m: State, address: int, size: int, value: int, stores: bool) -> None:
    """An aligned load or store in the I/O region. The BIOS's own, as it waits, say nothing."""
    if m.cpu.pc < hw.BIOS_SIZE and m.dma.active < 0 and (address & 0xFFFFFF) in WAITING_STORES:
        return
    usage_checks.accessing_io(m, address, size, value, stores)
    access_checks.accessing_io(m, address, size, value, stores)
    if stores and (address & 0xFFFFFF) < hw.IO_SIZE:
        write_stamps.storing(m, IO_AT + (address & 0xFFFFFF), size, value)


# The chips.


@inline
def display_control_written(m: State, value: int) -> None:
    """A store to DISPCNT has been made."""
    picture_checks.mode_chosen(m, value & 7)
    scene_checks.display_written(m)
    write_stamps.mode_chosen(m, value & 7)


@inline
def interrupts_acknowledged(m: State, bits: int) -> None:
    """A store to IF."""
    exception_checks.acknowledged(m, bits)
    interrupt_checks.acknowledged(m, bits)


@inline
def dma_enabled(m: State, number: int) -> None:
    """A channel that was off has been switched on."""
    m.notes.dma_sites[number] = reporting.culprit(m)
    usage_checks.dma_enabled(m, number)


@inline
def dma_began(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    """A transfer has got the bus for the first time. The steps are in units of `size` bytes."""
    access_checks.dma_began(m, channel, size, source_step, step)
    write_stamps.dma_began(m, channel, size, source_step, step)


@inline
def sound_written(m: State, offset: int, value: int, mask: int) -> None:
    """The sound chip has taken the bytes of a register that `mask` covers."""
    output_logs.log_register(m, offset, value, mask)


@inline
def playing_samples(m: State, fifo: int, timer: int, overflows: int) -> None:
    """A FIFO is about to play a sample for each of a timer's overflows."""
    if m.output.listening:
        output_logs.log_samples(m, fifo, timer, overflows)


@inline
def printed(m: State, flags: int) -> bool:
    """The debug port sends its line; false if there is no room for it."""
    return output_logs.log_print(m, flags)


@compiled
def not_emulated(m: State, missing: int, detail: int) -> None:
    """The program needs something that is not emulated, which stops the run."""
    m.run.missing, m.run.missing_detail, m.run.missing_at = missing, detail, reporting.culprit(m)
    scheduler.request_stop(m, stops.NOT_EMULATED)
