"""Loads and stores by the CPU and DMA: a short way for plain memory, a long one for the rest."""

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import display, io, memory, saves
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import PAGE_SHIFT, ROM_AT, State
from gbakit.machine.watch import incidents, pauses, picture, stacks
from gbakit.machine.watch import state as watch

EACH_BYTE = 0x01010101


@inline
def ones(size: int) -> int:
    """A mask of some bytes."""
    return (1 << 8 * size) - 1


@inline
def _heeded(size: int, stores: bool) -> int:
    """The marks that make an access take the long way."""
    if not stores:
        return watch.UNWRITTEN * EACH_BYTE
    return ~(watch.PIXEL * EACH_BYTE) if size == 4 else -1


@inline
def plain(m: State, address: int, size: int, stores: bool) -> int:
    """Where an aligned access to plain memory lies in State.bytes; -1 if it needs the long way."""
    region = m.regions[address >> 24 & 0xFF]
    offset = address & region.mask
    limit = (
        (wide(region.byte_writable) if size == 1 else region.writable)
        if stores
        else region.readable
    )
    if offset >= limit or address & size - 1:
        return -1
    at = region.base + offset
    marks = memory.marks(m, at if stores else min(at, ROM_AT), size)
    return -1 if marks & _heeded(size, stores) else at


@inline
def plain_words(m: State, address: int, count: int, stores: bool) -> int:
    """The same for some words in a row."""
    at, region = plain(m, address, 4, stores), m.regions[address >> 24 & 0xFF]
    if at < 0 or at + 4 * count > region.base + region.readable:
        return -1
    index, end = at >> 2, (at >> 2) + count * (at < ROM_AT)
    while index < end:
        if m.marks32[index] & _heeded(4, stores):
            return -1
        index = index + 1 & 0xFFFFFF
    return at


@inline
def store_plain(m: State, at: int, size: int, value: int) -> None:
    """Store the low bytes of a value where `plain` said."""
    m.changed |= memory.load(m, at, size) ^ value & ones(size)
    memory.store(m, at, size, value)


@inline
def read(m: State, address: int, size: int) -> int:
    """The value at an address rounded down to its size."""
    at = plain(m, address, size, False)
    return memory.load(m, at, size) if at >= 0 else read_slowly(m, address, size)


@inline
def write(m: State, address: int, size: int, value: int) -> None:
    """Store the low bytes of a value at an address rounded down to its size."""
    at = plain(m, address, size, True)
    if at >= 0:
        store_plain(m, at, size, value)
    else:
        write_slowly(m, address, size, value)


@compiled
def open_bus(m: State) -> int:
    """The word that is left on the bus when nothing answers: the last one fetched."""
    if m.channel >= 0:
        return m.dma[m.channel].latch
    ahead = max(0, memory.fetch(m, m.pc + 2 * memory.instruction_size(m.pc)))
    area = m.pc >> 24
    if not m.pc & 1:
        return ahead
    if area != hw.BIOS and area != hw.OAM and area != hw.IWRAM:
        return ahead * 0x10001
    if m.pc & 2:
        return ahead << 16 | max(0, memory.fetch(m, m.pc + 2))
    return max(0, memory.fetch(m, m.pc + (2 if area == hw.IWRAM else 6))) << 16 | ahead


@inline
def _is_hole(m: State, address: int) -> bool:
    """In the bitmap modes, the bitmap's last 16 KiB has no mirror."""
    return address & 0xFF01C000 == 0x06018000 and m.io[hw.DISPCNT >> 1] & 7 >= 3


@compiled
def read_slowly(m: State, address: int, size: int) -> int:
    """Any load."""
    area, aligned = address >> 24, address & -size
    if aligned != address:
        incidents.report(m, watch.MISALIGNED_LOAD, address, size, 0)
    if area == hw.IO:
        return io.read(m, aligned, size)
    if hw.SRAM <= area < 16:
        if size > 1:
            incidents.report(m, watch.WIDE_SAVE_ACCESS, address, size, -1)
        return saves.read(m, address & 0xFFFF) * EACH_BYTE & ones(size)
    if saves.is_eeprom(m, address):
        return saves.read_eeprom(m)
    if _is_hole(m, address):
        return 0
    at = memory.locate(m, aligned)
    if at >= hw.BIOS_SIZE or (at >= 0 and m.pc < hw.BIOS_SIZE):
        unwritten = watch.UNWRITTEN * EACH_BYTE & ones(size)
        marks = memory.marks(m, at, size) if at < ROM_AT else 0
        if marks & unwritten == unwritten or marks & watch.UNCOPIED * EACH_BYTE:
            incidents.report(m, watch.UNWRITTEN_LOAD, address, size, marks & unwritten == unwritten)
        for index in range(at, at + size * (marks != 0)):  # once is enough, and keeps loads quick
            m.marks[index] &= ~(watch.UNWRITTEN | watch.UNCOPIED)
        return memory.load(m, at, size)
    incidents.report(m, watch.UNMAPPED_LOAD, address, size, 0)
    if hw.ROM <= area < hw.SRAM:  # past its end, a cartridge answers with the address
        word = (address & ~3) >> 1 & 0xFFFF
        word |= word + 1 << 16
    else:
        word = m.bios_word if at >= 0 else open_bus(m)
    return word >> 8 * (aligned & 3) & ones(size)


@compiled
def _change_code(m: State, at: int, size: int) -> None:
    """Before a store changes code: date its page, and keep what the CPU has fetched already."""
    m.epoch += 1
    m.page_epochs[at >> PAGE_SHIFT] = m.epoch
    if m.channel >= 0:
        return
    step = memory.instruction_size(m.pc)
    if not m.leave & state.FOR_CODE:
        m.leave |= state.FOR_CODE
        m.rewrote = state.NEVER
        m.captured[0] = m.pipeline[0] if m.pipeline_left else memory.fetch(m, m.pc + step)
        m.captured[1] = memory.fetch(m, m.pc + 2 * step)
    distance = at - memory.locate(m, (m.pc & ~1) + step)
    if distance + size > 0:
        m.rewrote = min(m.rewrote, distance)


@compiled
def put(m: State, at: int, size: int, value: int) -> None:
    """Store into State.bytes, telling the display and the CPU's translated code."""
    kept = ~(watch.UNWRITTEN | watch.UNCOPIED)
    if memory.load(m, at, size) != value:
        m.changed = 1
        if state.PALETTE_AT <= at < state.IWRAM_AT or state.VRAM_AT <= at < state.EWRAM_AT:
            display.before_change(m)
        if memory.marks(m, at, size) & watch.CODE * EACH_BYTE:
            _change_code(m, at, size)
            kept &= ~watch.CODE
        memory.store(m, at, size, value)
    for index in range(at, at + size):
        if value or not m.marks[index] & watch.UNCOPIED:  # clearing .data does not fill it
            m.marks[index] &= kept


@compiled
def write_slowly(m: State, address: int, size: int, value: int) -> None:
    """Any store."""
    area, aligned = address >> 24, address & -size
    value &= ones(size)
    at = memory.locate(m, aligned)
    if aligned != address:
        incidents.report(m, watch.MISALIGNED_STORE, address, size, value)
    if not hw.BIOS_SIZE <= at < ROM_AT:
        m.changed = 1
        if m.watch_count:
            pauses.written_to_chip(m, address, size, value)
        if area == hw.IO:
            io.write(m, aligned, size, value)
        elif hw.SRAM <= area < 16:
            if size > 1:
                incidents.report(m, watch.WIDE_SAVE_ACCESS, address, size, value)
            saves.write(m, address & 0xFFFF, value >> 8 * (address - aligned) & 0xFF)
        elif not saves.write_eeprom(m, address, value & 1):
            kind = watch.ROM_STORE if hw.ROM <= area < hw.SRAM else watch.UNMAPPED_STORE
            incidents.report(m, kind, address, size, value)
        return
    if area >= hw.PALETTE:
        if value:
            picture.stored(m, address, size, value)
        if _is_hole(m, address):
            return
        if size == 1:
            sprites = hw.BITMAP_SPRITES if m.io[hw.DISPCNT >> 1] & 7 >= 3 else hw.TILE_SPRITES
            is_ignored = area == hw.OAM or at >= state.VRAM_AT + sprites
            if value != m.bytes[at if is_ignored else at ^ 1]:
                incidents.report(m, watch.VIDEO_BYTE, address, is_ignored, value)
            if is_ignored:
                return
            at, size, value = at & ~1, 2, value * 0x101
    marks = memory.marks(m, at, size)
    if marks & watch.STACK_END * EACH_BYTE:
        stacks.stored(m, address)
    if marks & watch.PIXEL and size == 2:
        picture.pixel_stored(m, address, value)
    if marks & watch.WATCHED * EACH_BYTE:
        pauses.written(m, at, size, value)
    put(m, at, size, value)
