"""Where a pixel comes from: the layers that cover it, and the bytes that give each its colour.

The renderer decides everything, and leaves its `Probe` to be read here.
"""

from dataclasses import dataclass
from typing import Any, Literal

from gbakit import hardware as hw
from gbakit.machine.video import backgrounds as bg
from gbakit.machine.video import sprite_bits
from gbakit.machine.video import sprites as obj
from gbakit.machine.video.buffers import SPRITE_SLOT
from gbakit.machine.video.mixing import SPRITE_PALETTE
from gbakit.machine.video.registers import COLOUR, FIRST_BITMAP_MODE, FORCED_BLANK, MODE

_PALETTE, _VRAM, _OAM = hw.PALETTE << 24, hw.VRAM << 24, hw.OAM << 24


@dataclass(frozen=True)
class MapEntry:
    """A cell of a background's map."""

    address: int
    size: int
    column: int
    row: int


@dataclass(frozen=True)
class VramPixel:
    """The bytes that hold a pixel. `x` and `y` are within its `tile`, or within a bitmap."""

    address: int
    size: int
    x: int
    y: int
    tile: int | None = None


@dataclass(frozen=True)
class LayerPixel:
    """What one layer has at a place on the screen.

    `number` is that of the background or the sprite, or a bitmap's mode. `palette_index` counts
    on through both palettes, so the sprites' starts at 256.
    """

    kind: Literal["background", "bitmap", "sprite", "backdrop", "forced-blank"]
    number: int
    colour: int
    palette_index: int | None = None
    map_entry: MapEntry | None = None
    vram: VramPixel | None = None

    @property
    def palette_address(self) -> int | None:
        return None if self.palette_index is None else _PALETTE + 2 * self.palette_index

    @property
    def oam_address(self) -> int | None:
        return _OAM + 8 * self.number if self.kind == "sprite" else None


@dataclass(frozen=True)
class PixelOrigin:
    """A pixel's `colour` after blending, and its `layers` from the front to the backdrop.

    Of the sprites, only the one in front is there. `transparent` has the backgrounds that are on
    and hold palette index 0 here, and `masked` the layers that a window hides.
    """

    colour: int
    layers: tuple[LayerPixel, ...]
    transparent: tuple[LayerPixel, ...] = ()
    masked: tuple[LayerPixel, ...] = ()


def read_probe(probe: Any, colour: int, io: Any, palette: Any, oam: Any, vram: Any) -> PixelOrigin:
    """What the renderer noted, with the memory that it drew from."""
    display = int(io[hw.DISPCNT >> 1])
    if display & FORCED_BLANK:
        return PixelOrigin(colour, (LayerPixel("forced-blank", 0, colour),))
    shown: list[tuple[int, LayerPixel]] = []
    transparent: list[LayerPixel] = []
    masked: list[LayerPixel] = []
    for slot, (is_read, order, index, direct, u, v) in enumerate(probe["layers"].tolist()):
        if not is_read:
            continue
        entry, pixel = None, None
        if slot == SPRITE_SLOT:
            kind, number, index = "sprite", int(probe["sprite"]), SPRITE_PALETTE + index
            pixel = _sprite_pixel(display, oam[4 * number : 4 * number + 3].tolist(), u, v)
        elif (display & MODE) >= FIRST_BITMAP_MODE:
            kind, number, pixel = "bitmap", display & MODE, bitmap_pixel(display, u, v)
        else:
            kind, number, control = "background", slot, int(io[(hw.BG0CNT >> 1) + slot])
            locate = _regular_pixel if bg.is_regular(display, slot) else _affine_pixel
            entry, pixel = locate(control, vram, u, v)
        if pixel is None:
            continue
        is_direct = kind == "bitmap" and number != 4
        layer = LayerPixel(
            kind,  # type: ignore[arg-type]
            number,
            direct if is_direct else int(palette[index]) & COLOUR,
            None if is_direct else index,
            entry,
            pixel,
        )
        if order:
            shown.append((order, layer))
        else:
            (masked if index else transparent).append(layer)
    layers = [layer for _, layer in sorted(shown, key=lambda pair: -pair[0])]
    backdrop = LayerPixel("backdrop", 0, int(palette[0]) & COLOUR, 0)
    return PixelOrigin(colour, (*layers, backdrop), tuple(transparent), tuple(masked))


def _in_tile_row(row: int, x: int, has_256_colours: int) -> int:
    return _VRAM + row + (x if has_256_colours else x >> 1)


def _regular_pixel(control: int, vram: Any, u: int, v: int) -> tuple[MapEntry, VramPixel]:
    at = 2 * bg.regular_entry_index(control, u >> 3, v)
    entry = int(vram[at]) | (int(vram[at + 1]) << 8)
    column = (u >> 3) % (64 if control & bg.WIDE else 32)
    row = (v >> 3) % (64 if control & bg.TALL else 32)
    x, y = bg.in_tile(u, entry & bg.FLIP_X), bg.in_tile(v, entry & bg.FLIP_Y)
    address = _in_tile_row(bg.regular_tile_row(control, entry, v), x, control & bg.MANY_COLOURS)
    return MapEntry(_VRAM + at, 2, column, row), VramPixel(address, 1, x, y, entry & 1023)


def _affine_pixel(
    control: int, vram: Any, u: int, v: int
) -> tuple[MapEntry, VramPixel] | tuple[None, None]:
    if not bg.is_in_affine_map(control, u, v):
        return None, None
    at, side = bg.affine_entry_at(control, u, v), 8 << bg.affine_side_bits(control)
    tile = int(vram[at])
    pixel = VramPixel(_VRAM + bg.affine_pixel_at(control, tile, u, v), 1, u & 7, v & 7, tile)
    return MapEntry(_VRAM + at, 1, (u % side) >> 3, (v % side) >> 3), pixel


def bitmap_pixel(display: int, u: int, v: int) -> VramPixel | None:
    """The pixel at (u, v) of the bitmap that this DISPCNT shows; None outside it."""
    if not bg.is_in_bitmap(display, u, v):
        return None
    size = 1 if (display & MODE) == 4 else 2
    return VramPixel(
        _VRAM + bg.page_at(display) + size * bg.bitmap_index(display, u, v), size, u, v
    )


def _sprite_pixel(display: int, attributes: list[int], u: int, v: int) -> VramPixel:
    look = attributes[0] | (attributes[1] << 16)
    width = int(obj.WIDTHS[obj.form_of(look)])
    row = obj.tile_address(display, look, attributes[2] & 1023, width, u, v)
    address = _in_tile_row(row, u & 7, look & sprite_bits.MANY_COLOURS)
    return VramPixel(address, 1, u & 7, v & 7, (row - hw.TILE_SPRITES) >> 5)
