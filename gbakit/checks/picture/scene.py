"""`Scene`: the layers and sprites that video memory and the registers describe at one moment.

Addresses are the console's. GBATEK: "LCD I/O BG Control" and "LCD OBJ - OAM Attributes".
"""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.machine.still_picture import VideoMemory, render
from gbakit.machine.video import backgrounds as bg
from gbakit.machine.video import registers as display
from gbakit.machine.video import sprite_bits
from gbakit.machine.video import sprites as obj
from gbakit.machine.video.buffers import SPRITES
from gbakit.machine.video.draw import BACKGROUNDS

IO, PALETTE, VRAM, OAM = (area << 24 for area in (hw.IO, hw.PALETTE, hw.VRAM, hw.OAM))
SPRITE_LAYER = 4  # its number beside BG0 to BG3, as the registers count
SPRITE_COLOURS = 256  # the first index of their palette
TILE_BYTES, SCREENBLOCK_BYTES, CHARBLOCK_BYTES = 32, 0x800, 0x4000

LayerKind = Literal["regular", "affine", "bitmap"]
_SPRITE_MODES = ("normal", "blended", "window", "forbidden")


def each_once(numbers: np.ndarray) -> np.ndarray:
    """Small ones, in order. `np.unique` first imports as much as a review does."""
    return np.bincount(numbers).nonzero()[0]


@lru_cache(maxsize=32)
def _regular_indices(size: int, columns: int, rows: int) -> np.ndarray:
    """Which halfword each entry of a regular map is, from its start. `size` is BGxCNT's bits."""
    blocks = [bg.regular_entry_index(size, np.arange(columns), y) for y in (0, 256)]  # type: ignore[arg-type]
    return np.vstack([block + 32 * np.arange(32)[:, None] for block in blocks[: rows // 32]])


@lru_cache(maxsize=256)
def _covered(first: int, end: int, count: int) -> np.ndarray:
    """Which of a regular map's rows, or columns, lie from `first` to `end`, as it wraps."""
    covered = np.zeros(count, bool)
    covered[np.arange(first, end) % count] = True
    return covered


class Layer:
    """A background. `kind` is None if the mode lacks it; it is then described as a regular one."""

    def __init__(self, memory: VideoMemory, number: int) -> None:
        self._memory, self.number = memory, number
        self._display = settings = memory.io.item(hw.DISPCNT >> 1)
        mode = settings & display.MODE
        self.kind: LayerKind | None = None
        if (BACKGROUNDS[mode] >> number) & 1:
            tiled: LayerKind = "regular" if bg.is_regular(settings, number) else "affine"
            self.kind = "bitmap" if mode >= display.FIRST_BITMAP_MODE else tiled
        self.is_on = bool((settings >> (display.LAYERS_SHIFT + number)) & 1)
        self.control_address = IO + hw.BG0CNT + 2 * number
        self.scroll_address = IO + hw.BG0HOFS + 4 * number
        #: Of PA to PD, and then the origin. Only BG2 and BG3 have these.
        self.matrix_address = IO + hw.BG2PA + 16 * (number - 2)
        self.control = control = memory.io.item((hw.BG0CNT >> 1) + number)
        self.priority = control & 3
        self.tiles_address, self.map_address = (
            VRAM + bg.tiles_at(control),
            VRAM + bg.map_at(control),
        )
        self.charblock = bg.tiles_at(control) // CHARBLOCK_BYTES
        self.screenblock = bg.map_at(control) // SCREENBLOCK_BYTES
        if self.kind == "affine":
            self.columns = self.rows = 1 << bg.affine_side_bits(control)
        else:
            self.columns = 64 if control & bg.WIDE else 32
            self.rows = 64 if control & bg.TALL else 32
        self.entry_bytes = 1 if self.kind == "affine" else 2
        self.map_bytes = self.columns * self.rows * self.entry_bytes
        self.colours = 256 if self.kind == "affine" or control & bg.MANY_COLOURS else 16
        self.tile_bytes = 2 * TILE_BYTES if self.colours == 256 else TILE_BYTES

    @property
    def is_drawn(self) -> bool:
        """Whether it is on, in a mode that has it."""
        return self.is_on and self.kind is not None

    @property
    def scroll(self) -> tuple[int, int]:
        """What its two scroll registers hold. Only a regular layer follows them."""
        x, y = self._memory.io[(self.scroll_address - IO) >> 1 :][:2].tolist()
        return x, y

    @property
    def matrix(self) -> tuple[int, ...]:
        """PA, PB, PC and PD of BG2 or BG3, with 8 fraction bits."""
        return tuple(self._memory.io[(self.matrix_address - IO) >> 1 :][:4].view(np.int16).tolist())

    @property
    def origin(self) -> tuple[int, int]:
        """The place in BG2 or BG3 that the screen's corner shows, with 8 fraction bits."""
        x, y = self._memory.io[(self.matrix_address + 8 - IO) >> 1 :][:4].view(np.uint32).tolist()
        return hw.signed(x, 28), hw.signed(y, 28)

    @cached_property
    def entry_addresses(self) -> np.ndarray:
        """Where each entry of the map is, by row and column."""
        if self.kind == "affine":
            return self.map_address + np.arange(self.map_bytes).reshape(self.rows, self.columns)
        return self.map_address + 2 * self._indices

    @property
    def _indices(self) -> np.ndarray:
        return _regular_indices(self.control & (bg.WIDE | bg.TALL), self.columns, self.rows)

    @cached_property
    def entries(self) -> np.ndarray:
        """The map by row and column: tile, flips and bank; only the tile, in an affine map."""
        if self.kind == "affine":
            return self._memory.vram.take(self.entry_addresses - VRAM).astype(np.int64)
        halves = self._memory.vram[self.map_address - VRAM :].view(np.uint16)
        return halves.take(self._indices).astype(np.int64)

    @cached_property
    def on_screen(self) -> np.ndarray:
        """Which entries the screen shows, by row and column. An affine map is sampled."""
        if self.kind == "affine":
            shown = np.zeros((self.rows, self.columns), bool)
            (pa, pb, pc, pd), (left, top) = self.matrix, self.origin
            x, y = np.arange(0, hw.WIDTH, 4), np.arange(0, hw.HEIGHT, 4)[:, None]
            columns, rows = (left + pa * x + pb * y) >> 11, (top + pc * x + pd * y) >> 11
            inside = (((columns | rows) & -self.rows) == 0) | bool(self.control & bg.WRAPS)
            shown[rows[inside] % self.rows, columns[inside] % self.columns] = True
        else:
            left, top = self.scroll
            columns = _covered(left >> 3, (left + hw.WIDTH + 7) >> 3, self.columns)
            shown = _covered(top >> 3, (top + hw.HEIGHT + 7) >> 3, self.rows)[:, None] & columns
        return shown

    @cached_property
    def shown_tiles(self) -> np.ndarray:
        """The numbers of the tiles that those entries name, each once, in order."""
        return each_once(self.entries[self.on_screen] & 1023)

    @property
    def bitmap_address(self) -> int:
        """Of the page that shows, in a bitmap mode."""
        return VRAM + bg.page_at(self._display)


@lru_cache(maxsize=1024)
def _tile_offsets(settings: int, look: int, tile: int, width: int, height: int) -> np.ndarray:
    u, v = np.arange(0, width, 8), np.arange(0, height, 8)[:, None]
    return np.asarray(obj.tile_address(settings, look, tile, width, u, v))  # type: ignore[arg-type]


class Sprite:
    """An entry of OAM. `x` and `y` are its box's corner, negative past the left or the top."""

    def __init__(self, memory: VideoMemory, number: int) -> None:
        self._memory, self.number, self.address = memory, number, OAM + 8 * number
        self.attributes: list[int] = memory.oam[4 * number : 4 * number + 3].tolist()
        first, second, third = self.attributes
        self._look = look = first | (second << 16)
        self.is_affine = bool(look & sprite_bits.AFFINE)
        self.is_double = self.is_affine and bool(look & sprite_bits.DOUBLE)
        self.is_hidden = not self.is_affine and bool(look & sprite_bits.HIDDEN)
        self.mode = _SPRITE_MODES[(first >> 10) & 3]
        self.is_mosaic = bool(look & sprite_bits.MOSAIC)
        self.flips_x = not self.is_affine and bool(look & sprite_bits.FLIP_X)
        self.flips_y = not self.is_affine and bool(look & sprite_bits.FLIP_Y)
        self.colours = 256 if look & sprite_bits.MANY_COLOURS else 16
        self.tile_bytes = 2 * TILE_BYTES if self.colours == 256 else TILE_BYTES
        #: Both are 0 for the forbidden shape.
        form = obj.form_of(look)
        self.width: int = obj.WIDTHS.item(form)
        self.height: int = obj.HEIGHTS.item(form)
        self.box = self.width << self.is_double, self.height << self.is_double
        x, y = second & 511, first & 255
        self.x = x - 512 if x >= hw.WIDTH and x + self.box[0] > 512 else x
        self.y = y - 256 if y + self.box[1] > 256 else y
        self.tile, self.priority, self.bank = third & 1023, (third >> 10) & 3, third >> 12
        self.matrix_number = (second >> 9) & 31 if self.is_affine else None
        #: Of PA. PB, PC and PD follow, 8 bytes apart.
        self.matrix_address = OAM + 32 * (self.matrix_number or 0) + 6

    @property
    def name(self) -> str:
        return tr("sprite {sprite}", sprite=self.number)

    @property
    def is_on_screen(self) -> bool:
        """Whether it is not hidden, and some of its box is on the screen."""
        return not self.is_hidden and self.width > 0 and self.x < hw.WIDTH and self.y < hw.HEIGHT

    @property
    def matrix(self) -> tuple[int, ...]:
        """PA, PB, PC and PD of an affine sprite, with 8 fraction bits."""
        values = self._memory.oam[(self.matrix_address - OAM) >> 1 :][:13:4]
        return tuple(hw.signed(value, 16) for value in values.tolist())

    @property
    def line_cycles(self) -> int:
        """What it takes of the time that each of its lines has for sprites."""
        return obj.AFFINE_SET_UP_CYCLES + 2 * self.box[0] if self.is_affine else self.box[0]

    def tile_addresses(self, in_a_row: bool | None = None) -> np.ndarray:
        """Where its tiles are, by row and column; with `in_a_row`, in 1D or 2D mapping instead."""
        settings = int(self._memory.io[hw.DISPCNT >> 1])
        if in_a_row is not None:
            settings = display.TILES_IN_A_ROW * in_a_row
        settings, look = settings & display.TILES_IN_A_ROW, self._look & sprite_bits.MANY_COLOURS
        return VRAM + _tile_offsets(settings, look, self.tile, self.width, self.height)

    @cached_property
    def pixels(self) -> np.ndarray:
        """Its picture before any flip or matrix, as indices into the sprites' palette."""
        offsets = (self.tile_addresses()[:, :, None] + np.arange(self.tile_bytes)) & 0x7FFF
        tiles = self._memory.vram[hw.TILE_SPRITES + offsets]
        if self.colours == 16:
            tiles = np.stack([tiles & 15, tiles >> 4], axis=-1)
            tiles = np.where(tiles, tiles + 16 * self.bank, 0)
        rows = tiles.reshape(self.height // 8, self.width // 8, 8, 8).swapaxes(1, 2)
        return rows.reshape(self.height, self.width)


class Scene:
    """Made from `Machine.video_memory()`, or from the same arrays of another console."""

    def __init__(self, memory: VideoMemory) -> None:
        self.memory = memory
        self.control = control = int(memory.io[hw.DISPCNT >> 1])
        self.mode = control & display.MODE
        self.is_bitmap = display.FIRST_BITMAP_MODE <= self.mode <= 5
        self.is_blanked = bool(control & display.FORCED_BLANK)
        self.sprites_on = bool((control >> (display.LAYERS_SHIFT + SPRITE_LAYER)) & 1)
        self.tiles_in_a_row = bool(control & display.TILES_IN_A_ROW)
        #: What each line has for sprites.
        self.line_cycles = (
            obj.CYCLES_WITH_HBLANK_FREE if control & display.HBLANK_FREE else obj.CYCLES
        )
        self.layers = [Layer(memory, number) for number in range(4)]

    @cached_property
    def sprites(self) -> list[Sprite]:
        """All 128."""
        return [Sprite(self.memory, number) for number in range(SPRITES)]

    def register(self, offset: int) -> int:
        """A halfword, by its offset from 0x04000000."""
        return int(self.memory.io[offset >> 1])

    def picture(
        self,
        layers: Collection[int] | None = None,
        without_sprites: Collection[int] = (),
        windows: bool = True,
    ) -> np.ndarray:
        """The screen in 15-bit colours. `layers` are switched on, and all others off."""
        return render(self._changed(layers, without_sprites, windows))

    def indices(
        self,
        layers: Collection[int] | None = None,
        without_sprites: Collection[int] = (),
        windows: bool = True,
    ) -> np.ndarray:
        """The same with no blending, as indices through both palettes. 0 is the backdrop.

        A pixel of a Mode 3 or 5 bitmap has index 1.
        """
        memory = self._changed(layers, without_sprites, windows)
        memory.io[hw.BLDCNT >> 1] = memory.io[hw.GREENSWAP >> 1] = 0
        if self.mode in (3, 5):
            memory = memory._replace(vram=memory.vram.copy())
            memory.vram.view(np.uint16)[: hw.BITMAP_SPRITES >> 1] = 1
        return render(memory._replace(palette=np.arange(2 * SPRITE_COLOURS, dtype=np.uint16)))

    def _changed(
        self, layers: Collection[int] | None, without_sprites: Collection[int], windows: bool
    ) -> VideoMemory:
        io, oam, control = self.memory.io.copy(), self.memory.oam.copy(), self.control
        if layers is not None:
            control &= ~((31 << display.LAYERS_SHIFT) | display.FORCED_BLANK)
            control |= sum(1 << (display.LAYERS_SHIFT + number) for number in set(layers))
        io[hw.DISPCNT >> 1] = control if windows else control & ~display.WINDOWS
        oam[[4 * number for number in without_sprites]] = sprite_bits.HIDDEN
        return self.memory._replace(io=io, oam=oam)

    @property
    def layers_on(self) -> set[int]:
        """The numbers of the backgrounds that are drawn, and SPRITE_LAYER if the sprites are on."""
        backgrounds = {layer.number for layer in self.layers if layer.is_drawn}
        return backgrounds | ({SPRITE_LAYER} if self.sprites_on else set())
