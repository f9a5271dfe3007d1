"""Where each region of GBATEK's "GBA Memory Map" lies in `State.bytes`."""

from gbakit import hardware as hw

BIOS_AT = 0
IO_AT = BIOS_AT + hw.BIOS_SIZE
PALETTE_AT = IO_AT + hw.IO_SIZE
OAM_AT = PALETTE_AT + hw.PALETTE_SIZE
IWRAM_AT = OAM_AT + hw.OAM_SIZE
VRAM_AT = IWRAM_AT + hw.IWRAM_SIZE
EWRAM_AT = VRAM_AT + hw.VRAM_SIZE
ROM_AT = EWRAM_AT + hw.EWRAM_SIZE
MEMORY_SIZE = ROM_AT + hw.ROM_SIZE
PAGE_SHIFT = 8  # changes to code are dated by page
FEW_WORDS = 9  # whose marks are read at once, and so may lie past those of RAM
