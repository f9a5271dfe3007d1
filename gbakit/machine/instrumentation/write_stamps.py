"""Stamps each halfword of video memory and of the registers with its last writer and the frame.

A sprite usually reaches OAM from a shadow in RAM, and the line of interest wrote the shadow. So a
program with source lines has its variables stamped too, for a short trial. After it, only the
pages that are copied to OAM, to the palette or, a map's worth at most, to VRAM are.

Stamping a bitmap's pixels would slow a program that draws them by a quarter. They too have only a
trial, unless the host wants them.
"""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.chips import dma
from gbakit.machine.chips.dma import Channel
from gbakit.machine.core import regions
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import reporting
from gbakit.machine.memory_map import (
    EWRAM_AT,
    IO_AT,
    IWRAM_AT,
    OAM_AT,
    PAGE_SHIFT,
    PALETTE_AT,
    VRAM_AT,
)
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.records.write_records import (
    BY_BIOS,
    BY_CPU,
    CALLERS_KEPT,
    ENTRIES_KEPT,
    FIRST_WRITER,
    FOLLOWED,
    HOST,
    IGNORED,
    ON_TRIAL,
    RECENT,
    STAMPED_END,
    UNKNOWN,
    WRITER_BITS,
    WRITERS,
    Writer,
)
from gbakit.machine.state import State
from gbakit.machine.stops import POWER_ON

MIXER = 0x2545F491
PROBES = 8  # records in a row, any of which may hold a key
COLLECTION_FRAMES = 64
TRIAL_FRAMES, BITMAP_TRIAL_FRAMES = 120, 6
BITMAP_ENDS = np.array([0, 0, 0, hw.MODE_3_END, hw.MODE_4_END, hw.BITMAP_SPRITES, 0, 0])  # by mode
LONGEST_STEP = 32  # bytes that a loop loads at once
MIRROR = 0x400  # no region repeats at a finer step
MAP_BYTES = 0x800
LEAST_PICTURE = 0x800  # bytes: a smaller copy to a bitmap is a stroke, whose source is not kept
CPU_SET, CPU_FAST_SET, BIT_UNPACK, LAST_UNPACKER = 0x0B, 0x0C, 0x10, 0x18
FILLS, COPIES_WORDS, COUNT = 1 << 24, 1 << 26, 0x1FFFFF  # in r2 of the first two


@inline
def _level(m: State) -> int:
    return m.call_stack.depth & (MOST_CALLS - 1)


@inline
def _index(at: int) -> int:
    return ((at - IO_AT) >> 1) & 0xFFFFF


@inline
def _recent(key: int) -> int:
    return (key >> 1) & (RECENT - 1)


@inline
def is_followed(m: State, at: int) -> bool:
    """Whether stores to a place in memory are stamped."""
    return m.provenance.pages[(at >> PAGE_SHIFT) & 0xFFFF] != IGNORED


@inline
def _stamp(m: State, number: int, at: int, size: int) -> None:
    stamp, first = m.provenance.frame_bits | number, _index(at)
    if size <= 4:  # as nearly all are, of recompiled code
        m.provenance.stamps[first] = m.provenance.stamps[first + (size >> 2)] = stamp
        return
    for index in range((size + 1) >> 1):
        m.provenance.stamps[first + index] = stamp


@inline
def is_written(m: State, at: int) -> bool:
    """Whether anything has written a halfword of video memory."""
    return m.provenance.stamps[_index(at)] != 0


@compiled
def digest(m: State, at: int, count: int) -> int:
    """A hash of some words of video memory and of their writers."""
    first, total, stamps = _index(at), 0, m.provenance.stamps
    for index in range(count >> 2):
        writers = (stamps[first + 2 * index] ^ (stamps[first + 2 * index + 1] << 1)) & (WRITERS - 1)
        word = m.words[((at >> 2) & 0xFFFFF) + index]
        total += ((word + writers * 0x9E3779) & hw.WORD) * ((index * MIXER + 1) & hw.WORD)
    return total


@inline
def written_in(m: State, at: int) -> int:
    """The low bits of the frame in which a halfword was last written."""
    return wide(m.provenance.stamps[_index(at)]) >> WRITER_BITS


@inline
def is_copied(m: State, at: int) -> bool:
    """Whether its last writer has a source."""
    return m.provenance.writers[m.provenance.stamps[_index(at)] & (WRITERS - 1)].source != 0


@inline
def entered(m: State, site: int, kind: int) -> None:
    """A call has been put on the call stack. A handler's chain starts afresh."""
    chains, level = m.provenance.chains, _level(m)
    outer = chains[(level - 1) & (MOST_CALLS - 1)] + site
    chains[level] = 0 if kind == incidents.INTERRUPT else outer * MIXER


@inline
def storing_quickly(m: State, pc: int, at: int, size: int) -> bool:
    """Stamp a store of the fast path. False if its writer must first be looked up."""
    if not is_followed(m, at):
        return True
    record = m.provenance
    key = record.chains[_level(m)] + pc
    if record.recent_keys[_recent(key)] != key:
        return False
    number = wide(record.recent_writers[_recent(key)])
    record.writers[number].end = at + size
    _stamp(m, number, at, size)
    return True


@compiled
def _collect(m: State) -> None:
    """Free the writers that no stamp names any more."""
    record = m.provenance
    record.collected_at = m.lcd.frame
    for number in range(WRITERS):
        record.is_used[number] = 0
    for at in range(IO_AT, STAMPED_END, 1 << PAGE_SHIFT):
        for index in range((1 << (PAGE_SHIFT - 1)) if is_followed(m, at) else 0):
            record.is_used[record.stamps[_index(at) + index] & (WRITERS - 1)] = 1
    for number in range(WRITERS):
        record.writers[number].key *= record.is_used[number]
    for slot in range(RECENT):
        record.recent_keys[slot] = 0


@inline
def _find(m: State, key: int) -> int:
    """The writer with this key, or else a free one; UNKNOWN if there is neither."""
    home = min(max(((key * MIXER) >> 24) & (WRITERS - 1), FIRST_WRITER), WRITERS - PROBES)
    free = UNKNOWN
    for number in range(home, home + PROBES):
        if m.provenance.writers[number].key == key:
            return number
        if free == UNKNOWN and not m.provenance.writers[number].key:
            free = number
    return free


@compiled
def _note_callers(m: State, writer: Writer, depth: int) -> None:
    """The sites of the calls from this depth outwards, as far as any interrupt."""
    for index in range(CALLERS_KEPT):
        call = m.call_stack.calls[depth & (MOST_CALLS - 1)]
        if index < ENTRIES_KEPT:
            writer.entries[index] = call.target if depth > 0 else 0
        if call.kind == incidents.INTERRUPT or call.site < hw.BIOS_SIZE:
            depth = 0
        writer.callers[index] = call.site if depth > 0 else 0
        depth -= 1


@compiled
def _writer(m: State, key: int, at: int, source: int, depth: int) -> int:
    """The number of the writer with this key, which is described now if it is new."""
    record, number = m.provenance, _find(m, key)
    if number == UNKNOWN and m.lcd.frame >= record.collected_at + COLLECTION_FRAMES:
        _collect(m)
        number = _find(m, key)
    writer = record.writers[number]
    if number != UNKNOWN and writer.key != key:
        writer.key, writer.clock, writer.site = key, m.clock, reporting.culprit(m)
        writer.source, writer.first, writer.end = source, at, at
        by_code = BY_BIOS if m.cpu.pc < hw.BIOS_SIZE else BY_CPU
        writer.agent = m.dma.active if m.dma.active >= 0 else by_code
        _note_callers(m, writer, depth)
        is_video = PALETTE_AT <= at < IWRAM_AT or VRAM_AT <= at < EWRAM_AT
        record.new_writers += is_video or at < IO_AT + hw.SOUND1CNT_L
    return number


@compiled
def _guessed_source(m: State, size: int, value: int) -> int:
    """A pointer at which, or just before which, a loop may have loaded a value that it stores."""
    r, guess = registers(m), 0
    for index in range(13):
        pointer = wide(r[index])
        if pointer & (size - 1) or hw.IO <= (pointer >> 24) < hw.ROM or pointer < (hw.EWRAM << 24):
            continue
        for back in range(0, LONGEST_STEP + 1 if size == 4 else size + 1, size):
            at = regions.locate(m, pointer - back)
            if at >= 0 and regions.load(m, at, size) == value:
                guess = max(guess, pointer)  # the ROM before RAM
    return guess


@compiled
def _stored_by_code(m: State, at: int, size: int, value: int) -> None:
    record, level = m.provenance, _level(m)
    key = record.chains[level] + m.cpu.pc
    in_bios = m.cpu.pc < hw.BIOS_SIZE and m.call_stack.calls[level].kind == incidents.BIOS_CALL
    source = wide(m.call_stack.kept[level, 0]) if in_bios else 0
    known = record.new_writers
    number = _writer(m, key, at, source, m.call_stack.depth - in_bios)
    if record.new_writers != known and record.follows_ram and at >= PALETTE_AT and not in_bios:
        record.writers[number].source = source = _guessed_source(m, size, value)
        if at == OAM_AT and source:
            _follow_shadow(m, source, hw.OAM_SIZE)
    record.recent_keys[_recent(key)], record.recent_writers[_recent(key)] = key, number
    storing_quickly(m, m.cpu.pc, at, size)


@inline
def storing(m: State, at: int, size: int, value: int) -> None:
    """A store of the slow path, or to a register. DMA's were stamped as the transfer began."""
    if m.dma.active < 0 and not storing_quickly(m, m.cpu.pc, at, size):
        _stored_by_code(m, at, size, value)


@inline
def poked(m: State, at: int) -> None:
    """The host has changed a byte."""
    if is_followed(m, at):
        _stamp(m, HOST, at, 1)


@compiled
def _follow_shadow(m: State, address: int, count: int) -> None:
    """Go on stamping these bytes of RAM after the trial, as far as they have stamps."""
    record, start = m.provenance, regions.locate(m, address)
    if not record.follows_ram or not hw.EWRAM <= (address >> 24) <= hw.IWRAM:
        return
    end = min(start + count, STAMPED_END)
    for page in range(start >> PAGE_SHIFT, ((end - 1) >> PAGE_SHIFT) + 1):
        if record.pages[page] == IGNORED:
            _stamp(m, UNKNOWN, page << PAGE_SHIFT, 1 << PAGE_SHIFT)
        record.pages[page] = FOLLOWED


@compiled
def _kept_source(m: State, source: int, destination: int, count: int) -> int:
    """A copy is about to be made. Returns its source, or 0 if that is not worth a writer."""
    area = destination >> 24
    if area == hw.OAM or area == hw.PALETTE:
        _follow_shadow(m, source, min(count, hw.OAM_SIZE))
        return source
    in_bitmap = (m.io[hw.DISPCNT >> 1] & 7) >= 3 and (destination & 0x1FFFF) < hw.BITMAP_SPRITES
    if area != hw.VRAM or (in_bitmap and count < LEAST_PICTURE):
        return 0
    if count <= MAP_BYTES and not in_bitmap:
        _follow_shadow(m, source, count)
    return source


@compiled
def bios_entered(m: State, number: int) -> None:
    """A BIOS call has been put on the call stack. Its r0 there is the source of a copy, or 0."""
    r, source = registers(m), 0
    if CPU_SET <= number <= CPU_FAST_SET and not r[2] & FILLS:
        size = 4 if number == CPU_FAST_SET or r[2] & COPIES_WORDS else 2
        source = _kept_source(m, r[0], r[1], size * (r[2] & COUNT))
    elif BIT_UNPACK <= number <= LAST_UNPACKER:
        source = _kept_source(m, r[0], r[1], LEAST_PICTURE)
    m.call_stack.kept[_level(m), 0] = source
    if source:
        m.provenance.chains[_level(m)] += ((source << 28) + r[1]) * MIXER


@compiled
def _transferred(m: State, at: int, count: int, source: int) -> None:
    """DMA is about to write these bytes, which lie in a row."""
    record, is_timed = m.provenance, dma.timing(m.io, m.dma.active) != dma.NOW
    key = m.notes.dma_sites[m.dma.active] + (0 if is_timed else record.chains[_level(m)])
    if source:
        key += (source - at) << 32
    elif at < PALETTE_AT:
        key += 1 << 32  # the instruction that starts the transfer stores to registers too
    number = _writer(m, key ^ 2, at, source, 0 if is_timed else m.call_stack.depth)
    writer = record.writers[number]
    if at < writer.first:
        writer.first, writer.source = at, source
    writer.end = max(wide(writer.end), at + count)
    _stamp(m, number, at, count)


@compiled
def _dma_began(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    count = size * channel.left if step else size
    address = (channel.destination & -size) - (count - size if step < 0 else 0)
    is_copy = step == 1 and (source_step == 1 or (channel.source >> 24) >= hw.ROM)
    source = _kept_source(m, channel.source & -size, address, count) if is_copy else 0
    if hw.VRAM << 24 <= address <= (hw.VRAM << 24) + m.provenance.ignored_vram - count:
        return
    while count > 0:
        part, offset = min(count, MIRROR - (address & (MIRROR - 1))), address - (hw.IO << 24)
        at = IO_AT + offset if 0 <= offset < hw.IO_SIZE else regions.locate(m, max(address, 0))
        followed = False
        for page in range(at, at + part if IO_AT <= at < STAMPED_END else at, 1 << PAGE_SHIFT):
            followed |= is_followed(m, page)
        if followed or (IO_AT <= at < STAMPED_END and is_followed(m, at + part - 1)):
            _transferred(m, at, part, source)
        address, count, source = address + part, count - part, source + part if source else 0


@inline
def dma_began(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    """Stamp all that a transfer will write, unless it plays sound."""
    if m.provenance.is_on and (channel.destination & ~7) != (hw.IO << 24) + hw.FIFO_A:
        _dma_began(m, channel, size, source_step, step)


@compiled
def _ignore_bitmap(m: State, end: int) -> None:
    """Stamp no VRAM below this offset, and all above it. What comes back has unknown writers."""
    record = m.provenance
    for offset in range(0, max(end, record.ignored_vram), 1 << PAGE_SHIFT):
        record.pages[(VRAM_AT + offset) >> PAGE_SHIFT] = IGNORED if offset < end else FOLLOWED
        if offset >= end:
            _stamp(m, UNKNOWN, VRAM_AT + offset, 1 << PAGE_SHIFT)
    record.ignored_vram = end


@inline
def mode_chosen(m: State, mode: int) -> None:
    """A store to DISPCNT, which may give the bitmap's memory to tiles."""
    if BITMAP_ENDS[mode & 7] < m.provenance.ignored_vram or not BITMAP_ENDS[mode & 7]:
        m.provenance.bitmap_frames = 0
        if m.provenance.ignored_vram:
            _ignore_bitmap(m, 0)


@inline
def frame_ended(m: State) -> None:
    """VBlank begins."""
    record, end = m.provenance, BITMAP_ENDS[m.io[hw.DISPCNT >> 1] & 7]
    record.bitmap_frames += end != 0
    if record.bitmap_frames == BITMAP_TRIAL_FRAMES and not m.debugger.wants_pixel_writers:
        _ignore_bitmap(m, end)
    record.frame_bits = m.lcd.frame << WRITER_BITS
    if m.lcd.frame == TRIAL_FRAMES:
        for page in range(STAMPED_END >> PAGE_SHIFT):
            if record.pages[page] == ON_TRIAL:
                record.pages[page] = IGNORED


@entry
def start_stamping(m: State) -> None:
    """Choose the pages to stamp. If the program has run already, any may have been written."""
    record = m.provenance
    if record.is_on:
        return
    record.is_on, record.collected_at = 1, -COLLECTION_FRAMES
    record.frame_bits = m.lcd.frame << WRITER_BITS
    if m.clock > POWER_ON:
        _stamp(m, UNKNOWN, IO_AT, STAMPED_END - IO_AT)
    for at in range(IO_AT, STAMPED_END, 1 << PAGE_SHIFT):
        if at < IWRAM_AT or VRAM_AT <= at < EWRAM_AT:
            record.pages[at >> PAGE_SHIFT] = FOLLOWED
        elif record.follows_ram and not VRAM_AT - 0x800 <= at < VRAM_AT:  # where the stacks are
            record.pages[at >> PAGE_SHIFT] = ON_TRIAL
