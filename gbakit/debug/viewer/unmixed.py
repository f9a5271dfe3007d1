"""Tiles, maps, bitmaps and sprites on their own, drawn by the console's renderer.

Each is put on a screen that is made up for it. The pictures are unmixed: see `render`.
"""

import numpy as np

from gbakit import hardware as hw
from gbakit.checks.picture.scene import IO, SCREENBLOCK_BYTES, SPRITE_LAYER, Layer, Scene, Sprite
from gbakit.machine.still_picture import VideoMemory, render
from gbakit.machine.video import backgrounds as bg
from gbakit.machine.video import sprite_bits
from gbakit.machine.video.registers import LAYERS_SHIFT, SECOND_PAGE, TILES_IN_A_ROW

_SPARE_SCREENBLOCK = 31


def _registers(control: int, layer: int) -> np.ndarray:
    """With one layer on, and no scroll, turn or effect."""
    io = np.zeros(hw.IO_SIZE // 2, np.uint16)
    io[hw.DISPCNT >> 1] = control | (1 << (LAYERS_SHIFT + layer))
    for matrix in (hw.BG2PA >> 1, hw.BG3PA >> 1):
        io[matrix] = io[matrix + 3] = bg.ONE
    return io


def tiles(data: np.ndarray, banks: np.ndarray | None, palette: np.ndarray) -> np.ndarray:
    """A charblock's tiles, 32 to a row: each in its bank or, with no `banks`, in 256 colours."""
    count = len(data) // (64 if banks is None else 32)
    io, vram = _registers(0, 0), np.zeros(hw.VRAM_SIZE, np.uint8)
    io[hw.BG0CNT >> 1] = (_SPARE_SCREENBLOCK << 8) | (bg.MANY_COLOURS if banks is None else 0)
    vram[: len(data)] = data
    entries = vram[_SPARE_SCREENBLOCK * SCREENBLOCK_BYTES :].view(np.uint16)
    entries[:count] = np.arange(count) | (0 if banks is None else banks << 12)
    memory = VideoMemory(io, np.resize(palette, 512), np.zeros(hw.OAM_SIZE // 2, np.uint16), vram)
    return whole_map(Scene(memory), 0, count // 32 * 8)


def whole_map(scene: Scene, number: int, height: int | None = None) -> np.ndarray:
    """All of a tiled layer, or so many of its lines, a screen at a time."""
    layer, io = scene.layers[number], _registers(scene.mode, number)
    io[(layer.control_address - IO) >> 1] = layer.control & ~bg.MOSAIC
    width, height = 8 * layer.columns, height or 8 * layer.rows
    screens = [
        [_screen_at(scene.memory._replace(io=io), layer, x, y) for x in range(0, width, hw.WIDTH)]
        for y in range(0, height, hw.HEIGHT)
    ]
    return np.block(screens)[:height, :width]


def _screen_at(memory: VideoMemory, layer: Layer, x: int, y: int) -> np.ndarray:
    if layer.kind == "affine":
        memory.io[(layer.matrix_address + 8 - IO) >> 1 :][:4].view(np.uint32)[:] = x << 8, y << 8
    else:
        memory.io[(layer.scroll_address - IO) >> 1 :][:2] = x, y
    return render(memory, unmixed=True)


def bitmap_page(scene: Scene, page: int) -> np.ndarray:
    """A page as it is stored."""
    io = _registers(scene.mode | (page * SECOND_PAGE), 2)
    picture = render(scene.memory._replace(io=io), unmixed=True)
    return picture[:128, :160] if scene.mode == 5 else picture


def sprite(scene: Scene, entry: Sprite) -> np.ndarray:
    """Its tiles with their flips, but with no matrix, wherever it is and whatever hides it."""
    io = _registers(scene.control & TILES_IN_A_ROW, SPRITE_LAYER)
    oam = np.full(hw.OAM_SIZE // 2, sprite_bits.HIDDEN, np.uint16)
    first, second, third = entry.attributes
    oam[:3] = first & 0xE000, second & (0xC000 if entry.is_affine else 0xF000), third
    picture = render(scene.memory._replace(io=io, oam=oam), unmixed=True)
    return picture[: entry.height, : entry.width]
