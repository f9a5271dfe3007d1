"""Where tiles and palettes go in video memory, and the record that asm/lib loads them from."""

from dataclasses import dataclass

import numpy as np

from gbakit.toolchain.assets.banks import BANK
from gbakit.toolchain.assets.declaration import Asset
from gbakit.toolchain.assets.listing import Listing
from gbakit.toolchain.assets.picture import Pixels


@dataclass(frozen=True)
class Placed:
    """What an asset took, for the one that comes `after` it."""

    end_byte: int
    first_bank: int
    end_bank: int
    palette: str | None


@dataclass(frozen=True)
class Placement:
    """`unit` is the number of bytes from one tile number to the next."""

    bits: int
    unit: int
    first_tile: int
    first_bank: int


def place(asset: Asset, out: Listing, *, bits: int, unit: int) -> Placement:
    tile = bank = 0
    if asset.has("after"):
        before = out.earlier("after", Placed, "sprites, tiles or a map")
        tile = -(-before.end_byte // (8 * bits)) * 8 * bits // unit
        shared = before.palette is not None and before.palette == asset.options.get("palette")
        bank = before.first_bank if shared else before.end_bank
    if asset.has("first_tile"):
        tile = asset.number("first_tile", 0, 1023)
    if asset.has("first_bank"):
        bank = asset.number("first_bank", 0, 15)
    if bank == BANK:
        raise asset.error("the assets before it took all 16 palette banks")
    if tile * unit % (8 * bits):
        raise asset.error("first_tile must be even for 8-bit sprites")
    return Placement(bits, unit, tile, bank)


def write_graphics(
    asset: Asset, out: Listing, at: Placement, tiles: Pixels, palette: list[int], *, most: int
) -> None:
    """List 8x8 `tiles` and the palette; tile numbers must stay under `most`."""
    flat = tiles.reshape(-1)
    data = (flat if at.bits == 8 else flat[0::2] & 15 | flat[1::2] << 4).tobytes()
    end_tile = at.first_tile + len(data) // at.unit
    end_bank = at.first_bank + len(palette) // BANK
    if end_tile > most:
        raise asset.error(
            f"needs tile numbers {at.first_tile} to {end_tile - 1}, but the last is {most - 1}"
        )
    out.note(f"tiles {at.first_tile}-{end_tile - 1}, palette banks {at.first_bank}-{end_bank - 1}")
    out.constant("first_tile", at.first_tile)
    out.constant("end_tile", end_tile)
    out.constant("first_bank", at.first_bank)
    out.constant("end_bank", end_bank)
    packed = asset.flag("lz77")
    start = at.first_tile * at.unit
    tile_part: list[int | str] = [out.data("tiles", data, packed=packed), len(data), start]
    colours = out.data("palette", halfwords(palette))
    out.table("", 4, [*tile_part, colours, 2 * len(palette), 2 * BANK * at.first_bank, packed])
    out.keep(Placed(end_tile * at.unit, at.first_bank, end_bank, asset.options.get("palette")))


def halfwords(values: list[int] | Pixels) -> bytes:
    return np.asarray(values).astype("<u2").tobytes()
