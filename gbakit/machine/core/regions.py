"""The memory map: where an address lies, and how long it takes to reach.

GBATEK: "GBA Memory Map".
"""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.memory_map import EWRAM_AT, IWRAM_AT, OAM_AT, PALETTE_AT, ROM_AT, VRAM_AT
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.state import State

FIRST_WAITS = np.array([4, 3, 2, 8])
SLOW_NEXT_WAITS = np.array([2, 4, 8])  # of the cartridge's three windows
BURST_BYTES = 0x20000  # a cartridge needs the address again at each multiple of this
DEFAULT_MEMORY_CONTROL = 0x0D000020
# For the regions below the cartridge:
BASES = np.array([0, 0, EWRAM_AT, IWRAM_AT, 0, PALETTE_AT, VRAM_AT, OAM_AT])
SIZES = np.array(
    [0, 0, hw.EWRAM_SIZE, hw.IWRAM_SIZE, 0, hw.PALETTE_SIZE, hw.VRAM_SIZE, hw.OAM_SIZE]
)


def _io_masks(access: str) -> np.ndarray:
    masks = np.zeros(hw.IO_SIZE // 2, np.int32)
    for offset, register in hw.io_registers().items():
        masks[offset >> 1] = getattr(register, access)
    return masks


IO_READABLE, IO_WRITABLE = _io_masks("readable"), _io_masks("writable")


@inline
def ones(size: int) -> int:
    """A mask of some bytes."""
    return (1 << (8 * size)) - 1


@inline
def instruction_size(pc: int) -> int:
    """In bytes. Bit 0 of pc is set in Thumb state."""
    return 4 >> (pc & 1)


@inline
def is_fixed(address: int) -> bool:
    """Whether no store can change what is at an address."""
    return not hw.EWRAM <= (address >> 24) < hw.ROM


@inline
def is_cartridge(address: int) -> bool:
    """Whether an address is on the cartridge's bus: the ROM's windows, or the save memory."""
    return (address >> 27) == 1


@compiled
def locate(m: State, address: int) -> int:
    """Where an address is in State.bytes, with mirrors folded; -1 if it is not plain memory."""
    area = address >> 24
    if address < hw.BIOS_SIZE:
        return address
    if area == hw.VRAM:
        offset = address & 0x1FFFF
        return VRAM_AT + (offset if offset < hw.VRAM_SIZE else offset - 0x8000)
    if area < hw.ROM:
        return BASES[area] + (address & (SIZES[area] - 1)) if SIZES[area] else -1
    offset = address & (hw.ROM_SIZE - 1)
    return ROM_AT + offset if area < hw.SRAM and offset < m.rom_size else -1


@inline
def load(m: State, at: int, size: int) -> int:
    """An aligned value from State.bytes."""
    if size == 4:
        return wide(m.words[at >> 2])
    return wide(m.halves[at >> 1]) if size == 2 else wide(m.bytes[at])


@inline
def store(m: State, at: int, size: int, value: int) -> None:
    """Put an aligned value in State.bytes."""
    if size == 4:
        m.words[at >> 2] = value
    elif size == 2:
        m.halves[at >> 1] = value
    else:
        m.bytes[at] = value


@inline
def marks_at(m: State, at: int, size: int) -> int:
    """The marks of an aligned value, a byte for each of its bytes."""
    if size == 4:
        return wide(m.marks32[at >> 2])
    return wide(m.marks16[at >> 1]) if size == 2 else wide(m.marks[at])


@compiled
def fetch(m: State, pc: int) -> int:
    """The instruction at pc, or -1 where there is no memory to run."""
    size = instruction_size(pc)
    at = locate(m, pc & 0xFFFFFFFF & -size)
    return load(m, at, size) if at >= 0 else -1


@compiled
def is_constant(m: State, pc: int, address: int) -> bool:
    """Whether the instruction at pc always reads the same aligned word at an address."""
    plain = address < hw.BIOS_SIZE if pc < hw.BIOS_SIZE else hw.ROM <= (address >> 24) < hw.EEPROM
    return plain and not address & 3 and locate(m, address) >= 0


@compiled
def open_bus(m: State) -> int:
    """The word that is left on the bus when nothing answers: the last one fetched.

    GBATEK: "GBA Unpredictable Things", Reading from Unused Memory.
    """
    if m.dma.active >= 0:
        return m.dma.channels[m.dma.active].latch
    ahead = max(0, fetch(m, m.cpu.pc + 2 * instruction_size(m.cpu.pc)))
    area = m.cpu.pc >> 24
    if not m.cpu.pc & 1:
        return ahead
    if area != hw.BIOS and area != hw.OAM and area != hw.IWRAM:
        return ahead * 0x10001
    if m.cpu.pc & 2:
        return (ahead << 16) | max(0, fetch(m, m.cpu.pc + 2))
    return (max(0, fetch(m, m.cpu.pc + (2 if area == hw.IWRAM else 6))) << 16) | ahead


@inline
def access_cycles(m: State, address: int, size: int) -> int:
    """Of a load or store that is not sequential."""
    region = m.bus.regions[(address >> 24) & 0xFF]
    return wide(region.first32 if size == 4 else region.first16)


@inline
def next_cycles(m: State, address: int, size: int) -> int:
    """Of a sequential load or store."""
    region = m.bus.regions[(address >> 24) & 0xFF]
    return wide(region.next32 if size == 4 else region.next16)


@inline
def fetch_cycles(m: State, pc: int) -> int:
    """Of fetching an instruction in sequence."""
    return next_cycles(m, pc, instruction_size(pc))


@inline
def refetch_cycles(m: State, pc: int) -> int:
    """What a fetch costs extra when it is not in sequence."""
    return access_cycles(m, pc, 2) - next_cycles(m, pc, 2)


@inline
def refill_cycles(m: State, pc: int) -> int:
    """Of the two fetches after a jump."""
    return 2 * fetch_cycles(m, pc) + refetch_cycles(m, pc)


@inline
def slowest_access(m: State) -> int:
    """The cycles of a word in the slowest of the regions that programs keep data in."""
    regions = m.bus.regions
    return wide(max(regions[hw.EWRAM].first32, regions[hw.ROM].first32, regions[hw.SRAM].first32))


@compiled
def _set_cycles(m: State, area: int, first: int, following: int, narrow: bool) -> None:
    """A word crosses a narrow bus as two halfwords."""
    region = m.bus.regions[area]
    region.first16, region.next16 = first, following
    region.first32, region.next32 = first + narrow * following, following + narrow * following


@compiled
def set_wait_states(m: State) -> None:
    """Follow WAITCNT and the memory control register. GBATEK: "GBA System Control"."""
    control = wide(m.io[hw.WAITCNT >> 1])
    ewram = 16 - ((m.bus.memory_control >> 24) & 15)
    _set_cycles(m, hw.EWRAM, ewram, ewram, True)
    for area in range(hw.ROM, hw.SRAM):
        window = (area - hw.ROM) >> 1
        bits = control >> (2 + 3 * window)
        following = 1 if bits & 4 else SLOW_NEXT_WAITS[window]
        _set_cycles(m, area, 1 + FIRST_WAITS[bits & 3], 1 + following, True)
    for area in range(hw.SRAM, 16):
        _set_cycles(m, area, 1 + FIRST_WAITS[control & 3], 1 + FIRST_WAITS[control & 3], False)


@compiled
def open_video(m: State, direct: bool) -> None:
    """Let stores go straight to video memory, or make them ask the display first."""
    for area in range(hw.PALETTE, hw.ROM):
        m.bus.regions[area].writable = SIZES[area] if direct else 0


@compiled
def power_on(m: State) -> None:
    """Lay out the regions."""
    for area in range(256):
        _set_cycles(m, area, 1, 1, area == hw.PALETTE or area == hw.VRAM)
    for area in range(hw.EWRAM, hw.ROM):
        region = m.bus.regions[area]
        region.base, region.mask = BASES[area], 0xFFFFFF
        region.readable = region.writable = SIZES[area]
        region.seen_as = ir.SEEN_ELSEWHERE if SIZES[area] else 0
        if area <= hw.IWRAM:
            region.seen_as = ir.SEEN_EWRAM if area == hw.EWRAM else ir.SEEN_IWRAM
            region.mask, region.byte_writable = SIZES[area] - 1, SIZES[area]
    for area in range(hw.ROM, hw.EEPROM):
        region = m.bus.regions[area]
        region.base, region.mask, region.readable = ROM_AT, hw.ROM_SIZE - 1, m.rom_size
        region.seen_as = ir.SEEN_ROM if area <= hw.ROM + 1 else ir.SEEN_ELSEWHERE
    m.bus.memory_control = DEFAULT_MEMORY_CONTROL
    set_wait_states(m)
