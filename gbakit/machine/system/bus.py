"""Loads and stores by the CPU and DMA: a fast path for plain memory, a slow one for the rest.

GBATEK: "GBA Memory Map" and "GBA Unpredictable Things".
"""

from gbakit import hardware as hw
from gbakit.machine import hooks, incidents, marks, stops
from gbakit.machine.chips import saves
from gbakit.machine.core import regions
from gbakit.machine.memory_map import (
    EWRAM_AT,
    FEW_WORDS,
    IWRAM_AT,
    OAM_AT,
    PAGE_SHIFT,
    PALETTE_AT,
    ROM_AT,
    VRAM_AT,
)
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records.machine_parts import FOR_CODE
from gbakit.machine.state import State
from gbakit.machine.system import cartridge_port, io, lazy_drawing
from gbakit.machine.translator import matching

ANYWHERE = 0


@inline
def slow_marks(size: int, stores: bool) -> int:
    """The marks that make an access take the slow path."""
    if not stores:
        return marks.SLOW_LOADS
    return marks.SLOW_WORD_STORES if size == 4 else -1


@inline
def _place(m: State, area: int, address: int, size: int, span: int, stores: bool) -> int:
    """Where so many bytes lie in State.bytes, if they are plain memory but for their marks."""
    if address & (size - 1):
        return -1
    if area == hw.EWRAM or area == hw.IWRAM:
        offset = address & (regions.SIZES[area] - size)
        return regions.BASES[area] + offset if offset + span <= regions.SIZES[area] else -1
    if area:
        offset = address & (hw.ROM_SIZE - 1)
        return ROM_AT + offset if offset + span <= m.rom_size else -1
    region = m.bus.regions[(address >> 24) & 0xFF]
    offset = address & region.mask
    writable = wide(region.byte_writable) if size == 1 else region.writable
    limit = writable if stores else region.readable
    return region.base + offset if offset + span <= limit else -1


@inline
def plain(m: State, area: int, address: int, size: int, stores: bool) -> int:
    """Where an aligned access to plain memory lies in State.bytes; -1 if it needs the slow path.

    `area` is ANYWHERE, or to be quicker, the address's: EWRAM, IWRAM or, for a load, ROM.
    """
    at = _place(m, area, address, size, size, stores)
    if at < 0:
        return -1
    found = regions.marks_at(m, at if stores else min(at, ROM_AT), size)
    return -1 if found & slow_marks(size, stores) else at


@inline
def plain_block(m: State, address: int, count: int, stores: bool) -> int:
    """`plain` for many words in a row."""
    at = _place(m, ANYWHERE, address, 4, 4 * count, stores)
    if at < 0:
        return -1
    found, first = 0, (min(at, ROM_AT) >> 2) & 0xFFFFFF
    for index in range(count if at < ROM_AT else 1):
        found |= m.marks32[first + index]
    return -1 if found & slow_marks(4, stores) else at


@inline
def _marks_near(m: State, at: int) -> int:
    """All those of FEW_WORDS words, and of one before or after them."""
    near, first = m.marks64, (at >> 3) & 0xFFFFFF
    found = near[first] | near[first + 1] | near[first + 2] | near[first + 3] | near[first + 4]
    return (found | (found >> 32)) & hw.WORD


@inline
def plain_words(m: State, area: int, address: int, count: int, stores: bool) -> int:
    """The same for a few. It looks at them one by one only if there is a mark near them."""
    at, slow = _place(m, area, address, 4, 4 * count, stores), slow_marks(4, stores)
    first = min(at, ROM_AT)
    if at < 0 or (count <= FEW_WORDS and not _marks_near(m, first) & slow):
        return at
    index, end = first >> 2, (first >> 2) + (count if at < ROM_AT else 1)
    while index < end:
        if m.marks32[index] & slow:
            return -1
        index = (index + 1) & 0xFFFFFF
    return at


@inline
def store_plain(m: State, at: int, size: int, value: int) -> None:
    """Store the low bytes of a value where `plain` said."""
    if not m.idle.changed:
        m.idle.changed = regions.load(m, at, size) ^ (value & regions.ones(size))
    regions.store(m, at, size, value)


@inline
def read(m: State, address: int, size: int) -> int:
    """The value at an address rounded down to its size."""
    at = plain(m, ANYWHERE, address, size, False)
    return regions.load(m, at, size) if at >= 0 else read_slowly(m, address, size)


@inline
def write(m: State, address: int, size: int, value: int) -> None:
    """Store the low bytes of a value at an address rounded down to its size."""
    at = plain(m, ANYWHERE, address, size, True)
    if at >= 0:
        store_plain(m, at, size, value)
    else:
        write_slowly(m, address, size, value)


@inline
def _is_hole(m: State, address: int) -> bool:
    """In the bitmap modes, the bitmap's last 16 KiB has no mirror."""
    return (address & 0xFF01C000) == 0x06018000 and (m.io[hw.DISPCNT >> 1] & 7) >= 3


@compiled
def read_slowly(m: State, address: int, size: int) -> int:
    """Any load."""
    value = _read_anywhere(m, address, size)
    hooks.loaded(m, address, size, value)
    return value


@inline
def _read_anywhere(m: State, address: int, size: int) -> int:
    area, aligned = address >> 24, address & -size
    if aligned != address:
        hooks.odd_access(m, incidents.MISALIGNED_LOAD, address, size, 0)
    if area == hw.IO:
        return io.read(m, aligned, size)
    if hw.SRAM <= area < 16:
        if size > 1:
            hooks.odd_access(m, incidents.WIDE_SAVE_ACCESS, address, size, -1)
        m.clock = saves.answers_at(m.save, m.idle.polled, m.clock)
        byte = saves.read(m.save, m.idle.polled, address & 0xFFFF, m.clock)
        return (byte * 0x01010101) & regions.ones(size)
    if saves.is_eeprom(m.save, address, m.rom_size):
        return saves.read_eeprom(m.save, m.idle.polled, m.clock)
    if _is_hole(m, address):
        return 0
    at = regions.locate(m, aligned)
    if at >= hw.BIOS_SIZE or (at >= 0 and m.cpu.pc < hw.BIOS_SIZE):
        hooks.loading(m, address, at, size)
        return regions.load(m, at, size)
    hooks.odd_access(m, incidents.UNMAPPED_LOAD, address, size, 0)
    if hw.ROM <= area < hw.SRAM:  # past its end, a cartridge answers with the address
        word = ((address & ~3) >> 1) & 0xFFFF
        word |= (word + 1) << 16
    else:
        word = m.bus.bios_word if at >= 0 else regions.open_bus(m)
    return (word >> (8 * (aligned & 3))) & regions.ones(size)


@compiled
def _change_code(m: State, at: int, size: int) -> None:
    """Before a store changes code: date its page, and keep what the CPU has fetched already."""
    matching.begin_epoch(m)
    m.cache.page_epochs[at >> PAGE_SHIFT] = m.translator.epoch
    if m.dma.active >= 0:
        return
    step = regions.instruction_size(m.cpu.pc)
    if not m.run.leave & FOR_CODE:
        m.run.leave |= FOR_CODE
        m.translator.rewrote = stops.NEVER
        m.cpu.captured[0] = (
            m.cpu.pipeline[0] if m.cpu.pipeline_left else regions.fetch(m, m.cpu.pc + step)
        )
        m.cpu.captured[1] = regions.fetch(m, m.cpu.pc + 2 * step)
    distance = at - regions.locate(m, (m.cpu.pc & ~1) + step)
    if distance + size > 0:
        m.translator.rewrote = min(m.translator.rewrote, distance)


@compiled
def put(m: State, at: int, size: int, value: int) -> None:
    """Store into State.bytes, telling the display and the CPU's translated code."""
    if regions.load(m, at, size) != value:
        m.idle.changed = 1
        if PALETTE_AT <= at < IWRAM_AT or VRAM_AT <= at < EWRAM_AT:
            lazy_drawing.before_change(m)
            if OAM_AT <= at < IWRAM_AT:
                lazy_drawing.before_oam_change(m)
        if regions.marks_at(m, at, size) & (marks.CODE * marks.EACH_BYTE):
            _change_code(m, at, size)
            for index in range(at, at + size):
                m.marks[index] &= ~marks.CODE
        regions.store(m, at, size, value)
    hooks.stored(m, at, size, value)


@inline
def is_register(address: int, size: int) -> bool:
    """Whether an access is an aligned one in the I/O region, as most slow ones are."""
    return (address & (0xFF000000 | (size - 1))) == (hw.IO << 24)


@inline
def read_register(m: State, address: int, size: int) -> int:
    """`read_slowly` for such a load."""
    value = io.read(m, address, size)
    hooks.loaded(m, address, size, value)
    return value


@inline
def write_register(m: State, address: int, size: int, value: int) -> None:
    """`write_slowly` for such a store, or for one whose misalignment has been reported."""
    value &= regions.ones(size)
    m.idle.changed |= address != io.HALTCNT  # which says so itself
    hooks.storing_to_chip(m, address, size, value)
    io.write(m, address & -size, size, value)


@compiled
def write_slowly(m: State, address: int, size: int, value: int) -> None:
    """Any store."""
    area, aligned = address >> 24, address & -size
    value &= regions.ones(size)
    at = regions.locate(m, aligned)
    if aligned != address:
        hooks.odd_access(m, incidents.MISALIGNED_STORE, address, size, value)
    if area == hw.IO:
        write_register(m, address, size, value)
        return
    if not hw.BIOS_SIZE <= at < ROM_AT:
        m.idle.changed = 1
        hooks.storing_to_chip(m, address, size, value)
        if hw.SRAM <= area < 16:
            if size > 1:
                hooks.odd_access(m, incidents.WIDE_SAVE_ACCESS, address, size, value)
            byte = (value >> (8 * (address - aligned))) & 0xFF
            saves.write(m.save, address & 0xFFFF, byte, m.clock)
        elif saves.is_eeprom(m.save, address, m.rom_size):
            saves.write_eeprom(m.save, value & 1, m.clock)
        elif cartridge_port.has_address(aligned):
            cartridge_port.write(m, aligned, size, value)
        else:
            kind = incidents.ROM_STORE if hw.ROM <= area < hw.SRAM else incidents.UNMAPPED_STORE
            hooks.odd_access(m, kind, address, size, value)
        return
    if area >= hw.PALETTE:
        hooks.storing_to_video(m, address, size, value)
        if _is_hole(m, address):
            return
        if size == 1:
            sprites = hw.BITMAP_SPRITES if (m.io[hw.DISPCNT >> 1] & 7) >= 3 else hw.TILE_SPRITES
            is_ignored = area == hw.OAM or at >= VRAM_AT + sprites
            if value != m.bytes[at if is_ignored else at ^ 1]:
                hooks.odd_access(m, incidents.VIDEO_BYTE, address, is_ignored, value)
            if is_ignored:
                return
            at, size, value = at & ~1, 2, value * 0x101
    hooks.storing(m, address, at, size, value)
    put(m, at, size, value)
