"""Which save chip a cartridge has, and its contents as a .sav file, in mGBA's layout."""

import re

from gbakit.errors import InputError
from gbakit.machine.state import EEPROM, FLASH, SRAM, UNKNOWN_SAVE

_BY_NAME = {
    b"EEPROM": (EEPROM, 0),  # its size shows when it is first used
    b"SRAM": (SRAM, 0x8000),
    b"SRAM_F": (SRAM, 0x8000),
    b"FLASH": (FLASH, 0x10000),
    b"FLASH512": (FLASH, 0x10000),
    b"FLASH1M": (FLASH, 0x20000),
}
_BY_SIZE = {0x200: EEPROM, 0x2000: EEPROM, 0x8000: SRAM, 0x10000: FLASH, 0x20000: FLASH}


def _named_chip(rom: bytes) -> tuple[int, int]:
    for mark in re.finditer(rb"_V", rom):
        for name, chip in _BY_NAME.items():
            if rom.endswith(name, 0, mark.start()):
                return chip
    return UNKNOWN_SAVE, 0


def chip_for(rom: bytes, save: bytes) -> tuple[int, int]:
    """The kind and size of the chip: by the name in the ROM, or else by the size of the save."""
    kind, size = _named_chip(rom)
    if not save:
        return kind, size
    if len(save) not in _BY_SIZE:
        raise InputError(
            f"a save has 512 bytes or 8, 32, 64 or 128 KiB; this one has {len(save):,} bytes"
        )
    if size and save[size:].strip(b"\xff"):
        raise InputError(
            f"this save has {len(save) // 1024} KiB, but the ROM names a chip of {size // 1024} KiB"
        )
    return kind or _BY_SIZE[len(save)], size or len(save)
