"""Loads and stores by the CPU and DMA: a short way for plain memory, a long one for the rest."""

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import display, io, memory, saves
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import PAGE_SHIFT, ROM_AT, State
from gbakit.machine.watch import incidents, pauses
from gbakit.machine.watch import state as watch

EACH_BYTE = 0x01010101
MODE_3_END, MODE_4_PAGE, MODE_4_END, SECOND_PAGE = 0x12C00, 0x9600, 0x13600, 0xA000
TILE_SPRITES, BITMAP_SPRITES = 0x10000, 0x14000  # where sprite tiles start in VRAM


@inline
def ones(size: int) -> int:
    """A mask of some bytes."""
    return (1 << 8 * size) - 1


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
    return -1 if marks & (-1 if stores else watch.UNWRITTEN * EACH_BYTE) else at


@inline
def plain_words(m: State, address: int, count: int, stores: bool) -> int:
    """The same for some words in a row."""
    at, region = plain(m, address, 4, stores), m.regions[address >> 24 & 0xFF]
    if at < 0 or at + 4 * count > region.base + region.readable:
        return -1
    index, end = at >> 2, (at >> 2) + count * (at < ROM_AT)
    while index < end:
        if m.marks32[index] & (-1 if stores else watch.UNWRITTEN * EACH_BYTE):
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
        return saves.read(m, address & 0xFFFF) * EACH_BYTE & ones(size)
    if saves.is_eeprom(m, address):
        return saves.read_eeprom(m)
    if _is_hole(m, address):
        return 0
    at = memory.locate(m, aligned)
    if at >= hw.BIOS_SIZE or (at >= 0 and m.pc < hw.BIOS_SIZE):
        unwritten = watch.UNWRITTEN * EACH_BYTE & ones(size)
        if at < ROM_AT and memory.marks(m, at, size) & unwritten == unwritten:
            incidents.report(m, watch.UNWRITTEN_LOAD, address, size, 0)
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
    kept = ~watch.UNWRITTEN
    if memory.load(m, at, size) != value:
        m.changed = 1
        if state.PALETTE_AT <= at < state.IWRAM_AT or state.VRAM_AT <= at < state.EWRAM_AT:
            display.before_change(m)
        if memory.marks(m, at, size) & watch.CODE * EACH_BYTE:
            _change_code(m, at, size)
            kept &= ~watch.CODE
        memory.store(m, at, size, value)
    for index in range(at, at + size):
        m.marks[index] &= kept


@compiled
def _misses_screen(m: State, address: int) -> bool:
    """Whether a store near a bitmap is outside it, and outside the sprites' tiles too."""
    mode, offset = m.io[hw.DISPCNT >> 1] & 7, address - (hw.VRAM << 24)
    if mode < 3:
        return False
    if offset < 0 or offset >= hw.VRAM_SIZE:
        return address & 0xFFFFFF >= hw.PALETTE_SIZE and address >> 24 != hw.OAM
    if mode == 4:
        return MODE_4_PAGE <= offset < SECOND_PAGE or MODE_4_END <= offset < BITMAP_SPRITES
    return mode == 3 and MODE_3_END <= offset < BITMAP_SPRITES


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
            saves.write(m, address & 0xFFFF, value >> 8 * (address - aligned) & 0xFF)
        elif not saves.write_eeprom(m, address, value & 1):
            kind = watch.ROM_STORE if hw.ROM <= area < hw.SRAM else watch.UNMAPPED_STORE
            incidents.report(m, kind, address, size, value)
        return
    if area >= hw.PALETTE:
        if value and _misses_screen(m, address):
            incidents.report(m, watch.OFF_SCREEN, address, size, value)
        if _is_hole(m, address):
            return
        if size == 1:
            incidents.report(m, watch.VIDEO_BYTE, address, size, value)
            sprites = BITMAP_SPRITES if m.io[hw.DISPCNT >> 1] & 7 >= 3 else TILE_SPRITES
            if area == hw.OAM or at >= state.VRAM_AT + sprites:
                return
            at, size, value = at & ~1, 2, value * 0x101
    if memory.marks(m, at, size) & watch.WATCHED * EACH_BYTE:
        pauses.written(m, at, size, value)
    put(m, at, size, value)
