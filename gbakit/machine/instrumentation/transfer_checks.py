"""Notices copies, by DMA or the BIOS, that are not of the size or the source that was asked for.

GBATEK: "GBA DMA Transfers" and "BIOS Memory Copy".
"""

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.chips import dma
from gbakit.machine.core import outline_lookup
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import reporting
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records.usage_records import RECENT_BOUNDARIES
from gbakit.machine.state import State

COUNT = 0x1FFFFF  # the bits of DMAxCNT, and of r2 for the BIOS, below the first that has a use
FILLS, COPIES_WORDS = 1 << 24, 1 << 26  # in r2
NEW_SOURCE, NEW_DESTINATION = 1, 2
FIFO_ADDRESS = (hw.IO << 24) + hw.FIFO_A
MOST_CROSSINGS = 256
FRAMES_PAST = 3  # a sample that is stopped on a frame runs on for less
SPARE_LINE = 32  # bytes: a table for HBlank is often read one line too far
PATIENCE = 24  # frames
MIXER = 0x9E3779B1


@compiled
def next_boundary(m: State, address: int) -> int:
    """The first label or end of memory after an address, or 0."""
    book, slot = m.rule_book, ((address * MIXER) >> 24) & (RECENT_BOUNDARIES - 1)
    if (book.recent_boundaries[slot] >> 32) != address:
        index = outline_lookup.search(book.boundaries, book.boundary_count, address)
        index += book.boundaries[index] <= address
        found = wide(book.boundaries[index]) if index < book.boundary_count else 0
        book.recent_boundaries[slot] = (address << 32) | found
    found = book.recent_boundaries[slot] & hw.WORD
    return found if (found >> 25) == (address >> 25) else 0


@compiled
def _check_range(m: State, kind: int, start: int, size: int, units: int) -> None:
    """Report a copy over a boundary, once for each length and each line that leads to it."""
    is_vram = (start >> 24) == hw.VRAM
    limit = (hw.VRAM << 24) + hw.VRAM_SIZE if is_vram else next_boundary(m, start)
    if start < limit < start + size * units and m.usage.crossings < MOST_CROSSINGS:
        site = reporting.culprit(m)
        key = site + units * MIXER
        for depth in range(m.call_stack.depth, max(0, m.call_stack.depth - 3), -1):
            key = key * MIXER + m.call_stack.calls[depth & (MOST_CALLS - 1)].site
        before = m.notes.seen_count
        reporting.report_at(m, kind, key & ((1 << 56) - 1), site, start, size, units)
        m.usage.crossings += m.notes.seen_count - before


@compiled
def bios_copying(m: State, source: int, destination: int, control: int, is_fast: bool) -> None:
    """CpuSet or CpuFastSet has been called with these."""
    size, units = 4 if is_fast or control & COPIES_WORDS else 2, control & COUNT
    if not control & FILLS:
        _check_range(m, incidents.READS_PAST, source & -size, size, units)
    written = (units + 7) & ~7 if is_fast else units
    _check_range(m, incidents.WRITES_PAST, destination & -size, size, written)


@compiled
def _report_stored(m: State, kind: int, number: int) -> None:
    """Something about a channel that the last store to its count or control is to blame for."""
    transfer = m.usage.transfers[number]
    site = transfer.control_site
    evidence = transfer.is_rearmed | (m.usage.has_read_keys << 1)
    reporting.report_at(m, kind, site, site, transfer.start, number, evidence)


@compiled
def storing(m: State, offset: int, size: int, value: int) -> None:
    """The CPU is about to store to a channel's registers."""
    number, register = divmod((offset - hw.DMA0SAD) >> 1, dma.HALFWORDS)
    transfer = m.usage.transfers[number]
    if register < dma.COUNT:
        if transfer.unstarted_steps and register == dma.SOURCE:
            _report_stored(m, incidents.DMA_NOT_STARTED, number)
            transfer.unstarted_steps = 0
        transfer.addresses |= NEW_SOURCE if register < dma.DESTINATION else NEW_DESTINATION
        is_output = hw.PALETTE <= (value >> 24) <= hw.OAM or (value & ~7) == FIFO_ADDRESS
        is_output &= register == dma.DESTINATION
        if is_output and transfer.addresses & NEW_SOURCE and dma.timing(m.io, number) == dma.OFF:
            transfer.unstarted_steps, transfer.control_site = 1, reporting.culprit(m)
        return
    if register == dma.COUNT:
        transfer.count = value & COUNT if size > 1 else 0
    transfer.control_site = reporting.culprit(m)
    if size == 1 or (register == dma.COUNT and size == 2):
        return
    is_on = dma.timing(m.io, number) != dma.OFF
    if (value >> (16 if size == 4 else 0)) & dma.ENABLE:
        transfer.is_rearmed |= is_on and (transfer.addresses & NEW_SOURCE) != 0
    elif value and transfer.count and not is_on:
        transfer.unstarted_steps = transfer.addresses == NEW_SOURCE | NEW_DESTINATION


@inline
def _is_odd_for_lines(control: int, area: int) -> bool:
    """Whether a transfer at HBlank happens once, or walks over the registers or the palette."""
    walks = ((control >> 5) & 3) == 0 and (area == hw.IO or area == hw.PALETTE)
    return walks or not control & dma.REPEAT


@compiled
def dma_enabled(m: State, number: int) -> None:
    """A channel that was off has been switched on."""
    transfer, channel = m.usage.transfers[number], m.dma.channels[number]
    control, most = dma.control_of(m.io, number), 0x10000 if number == 3 else 0x4000
    transfer.addresses = transfer.is_rearmed = transfer.stale_frames = 0
    transfer.unstarted_steps = transfer.frames_past = transfer.limit = 0
    transfer.start, size = channel.source, 4 if control & dma.WORDS else 2
    goes_up, step = dma.source_step(control) == 1, dma.destination_step(control)
    if goes_up and control & dma.REPEAT and dma.start_timing(control) != dma.NOW:
        transfer.limit = next_boundary(m, channel.source)
    if m.dma.active >= 0 or dma.feeds_fifo(m.io, number):
        return
    units, area = transfer.count if transfer.count else most, channel.destination >> 24
    if units > most:
        reporting.report(m, incidents.DMA_COUNT_SPILLS, number, size, units)
    elif area == hw.IO and (channel.destination & 0xFFFFF8) == hw.FIFO_A:
        return
    elif dma.start_timing(control) == dma.AT_HBLANK and _is_odd_for_lines(control, area):
        reporting.report(m, incidents.ODD_HBLANK_DMA, channel.source, number, size * units)
    elif not step and units > 1 and area != hw.IO and area < hw.ROM:
        reporting.report(m, incidents.DMA_TO_ONE_PLACE, channel.destination, size, units)
    else:
        if goes_up:
            _check_range(m, incidents.READS_PAST, channel.source & -size, size, units)
        if step == 1:
            _check_range(m, incidents.WRITES_PAST, channel.destination & -size, size, units)


@inline
def _follow_running(m: State, number: int) -> None:
    transfer, source = m.usage.transfers[number], m.dma.channels[number].source
    if transfer.addresses & NEW_SOURCE:
        transfer.stale_frames += 1
        if transfer.stale_frames == (2 if transfer.is_rearmed else PATIENCE):
            _report_stored(m, incidents.DMA_NOT_RESTARTED, number)
    if not 0 < transfer.limit < source:
        return
    is_far = dma.timing(m.io, number) == dma.AT_HBLANK and source > transfer.limit + SPARE_LINE
    transfer.frames_past += FRAMES_PAST if is_far else 1
    if transfer.frames_past >= FRAMES_PAST and m.usage.crossings < MOST_CROSSINGS:
        site, key = m.notes.dma_sites[number], (transfer.limit << 28) | transfer.start
        before = m.notes.seen_count
        reporting.report_at(m, incidents.DMA_RUNS_ON, key, site, transfer.start, number, source)
        m.usage.crossings += m.notes.seen_count - before
        transfer.limit, transfer.frames_past = next_boundary(m, transfer.limit), 0


@compiled
def frame_ended(m: State, is_step: bool) -> None:
    """VBlank begins."""
    for number in range(4):
        transfer = m.usage.transfers[number]
        if dma.timing(m.io, number) != dma.OFF:
            _follow_running(m, number)
        elif transfer.unstarted_steps and is_step:
            transfer.unstarted_steps += 1
            if transfer.unstarted_steps == PATIENCE:
                _report_stored(m, incidents.DMA_NOT_STARTED, number)
