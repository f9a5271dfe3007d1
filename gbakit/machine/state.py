"""The whole console as one block of memory, which Python and compiled code both see.

Everything from `clock` up to the ROM is the console's state: a snapshot is a copy of those bytes.
What comes before belongs to the host, and no result depends on it.
"""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.native import Record, array, overlay
from gbakit.machine.video.state import Renderer

# Where each region lies in State.bytes.
BIOS_AT = 0
IO_AT = BIOS_AT + hw.BIOS_SIZE
PALETTE_AT = IO_AT + hw.IO_SIZE
OAM_AT = PALETTE_AT + hw.PALETTE_SIZE
IWRAM_AT = OAM_AT + hw.OAM_SIZE
VRAM_AT = IWRAM_AT + hw.IWRAM_SIZE
EWRAM_AT = VRAM_AT + hw.VRAM_SIZE
ROM_AT = EWRAM_AT + hw.EWRAM_SIZE
MEMORY_SIZE = ROM_AT + hw.ROM_SIZE


class State(Record):
    clock: int
    origins_written: int  # bits 0 to 3: BG2X, BG2Y, BG3X, BG3Y; the renderer clears them
    renderer: Renderer
    picture: Any = array(np.uint16, hw.HEIGHT * hw.WIDTH)
    bytes: Any = array(np.uint8, MEMORY_SIZE)
    halves: Any = overlay("bytes", 0, np.uint16, MEMORY_SIZE // 2)
    words: Any = overlay("bytes", 0, np.uint32, MEMORY_SIZE // 4)
    io: Any = overlay("bytes", IO_AT, np.uint16, hw.IO_SIZE // 2)
    palette: Any = overlay("bytes", PALETTE_AT, np.uint16, hw.PALETTE_SIZE // 2)
    oam: Any = overlay("bytes", OAM_AT, np.uint16, hw.OAM_SIZE // 2)
    vram: Any = overlay("bytes", VRAM_AT, np.uint8, hw.VRAM_SIZE)
    vram16: Any = overlay("bytes", VRAM_AT, np.uint16, hw.VRAM_SIZE // 2)
    vram32: Any = overlay("bytes", VRAM_AT, np.uint32, hw.VRAM_SIZE // 4)
