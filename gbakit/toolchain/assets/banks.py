"""Giving a picture its palette: every pixel an index, and every tile or frame a bank."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gbakit.base.colours import to_rgb
from gbakit.base.language import tr, tr_later, tr_n
from gbakit.errors import InputError
from gbakit.toolchain.assets.allocation import BANK, COLOURS
from gbakit.toolchain.assets.declaration import Asset
from gbakit.toolchain.assets.fewer_colours import nearest, reduced
from gbakit.toolchain.assets.listing import Listing
from gbakit.toolchain.assets.png_picture import (
    CLEAR,
    Picture,
    Pixels,
    cut,
    parse_colour,
)

_IN_PIECE = {
    "tile": tr_later(
        "the tile at column {column}, row {row} (pixel {x}, {y}) of {file}: {problem}"
    ),
    "frame": tr_later(
        "the frame at column {column}, row {row} (pixel {x}, {y}) of {file}: {problem}"
    ),
}


@dataclass(frozen=True)
class Palette:
    """Colours in an order that the user fixed."""

    colours: tuple[int, ...]


@dataclass(frozen=True)
class Indexed:
    """`indexes` has the picture's shape; a 4-bit pixel's bank is in its upper four bits."""

    indexes: Pixels
    palette: list[int]


def _hex(colour: int) -> str:
    return "#" + to_rgb(np.array(colour)).tobytes().hex()


def _pack(needs: list[frozenset[int]], room: int) -> list[list[int]]:
    """Few banks that hold each set of colours whole: largest first, into the bank most alike."""
    banks: list[set[int]] = []
    for need in sorted(dict.fromkeys(needs), key=len, reverse=True):
        fitting = [bank for bank in banks if len(bank | need) <= room]
        if fitting:
            min(fitting, key=lambda bank: len(need - bank)).update(need)
        elif len(banks) > BANK:
            break
        else:
            banks.append(set(need))
    return [[0, *sorted(bank)] for bank in banks]


def _apply(pieces: Pixels, banks: list[list[int]], refuse: Callable[[int], Exception]) -> Pixels:
    """Each piece's indexes in the first bank that has its colours, preferring visible entries."""
    indexes = np.zeros(pieces.shape, np.int16)
    left = np.arange(len(pieces))
    for first in (1, 0):
        for number, bank in enumerate(banks):
            lookup = np.full(CLEAR + 1, -1, np.int16)
            lookup[CLEAR] = 0
            for index in reversed(range(first, len(bank))):
                if index or lookup[bank[0]] < 0:
                    lookup[bank[index]] = index
            found = lookup[pieces[left]]
            fits = (found >= 0).all(axis=(1, 2))
            indexes[left[fits]] = found[fits] + number * BANK
            left = left[~fits]
    if len(left):
        raise refuse(int(left[0]))
    return indexes


def index_colours(
    asset: Asset,
    out: Listing,
    picture: Picture,
    *,
    bits: int,
    size: tuple[int, int],
    piece: str,
    first_bank: int = 0,
) -> Indexed:
    """Index the picture so that each piece of `size` uses one bank, counted from `first_bank`."""
    may_reduce = asset.flag("reduce")
    try:
        return _indexed(asset, out, picture, bits, size, piece, first_bank)
    except InputError as error:
        if not may_reduce or error.name != "asset-colours" or asset.flag("keep_indexes"):
            raise
    if asset.has("palette") and (given := out.earlier("palette", Palette)):
        picture = nearest(picture, given.colours[1 : 1 << bits] or given.colours)
    else:
        picture = reduced(picture, min(1 << bits, COLOURS - first_bank * BANK) - 1)
    count = len(np.setdiff1d(picture.colours, [CLEAR]))
    out.note(tr_n("reduced to {count} colour", "reduced to {count} colours", count))
    return _indexed(asset, out, picture, bits, size, piece, first_bank)


def _indexed(
    asset: Asset,
    out: Listing,
    picture: Picture,
    bits: int,
    size: tuple[int, int],
    piece: str,
    first_bank: int,
) -> Indexed:
    (width, height), (w, h) = picture.size, size
    pieces = cut(picture.colours, size)
    entries = 1 << bits

    def refuse(number: int, problem: str) -> Exception:
        row, column = divmod(number, width // w)
        template = _IN_PIECE[piece] if len(pieces) > 1 else tr_later("{file}: {problem}")
        at = {"column": column, "row": row, "x": column * w, "y": row * h}
        return asset.error("asset-colours", tr(template, file=picture.name, problem=problem, **at))

    def unmatched(number: int) -> Exception:
        missing = sorted(set(np.unique(pieces[number]).tolist()) - {CLEAR, *palette})
        if missing:
            return refuse(
                number, tr("it uses {colour}, which the palette lacks", colour=_hex(missing[0]))
            )
        return refuse(number, tr("it mixes colours from different banks of the palette"))

    if asset.flag("keep_indexes"):
        if picture.indexes is None:
            raise asset.error(
                "asset-option",
                tr("keep_indexes needs an indexed PNG, and {file} is not one", file=picture.name),
            )
        indexes = np.where(pieces == CLEAR, 0, cut(picture.indexes, size)).astype(np.int16)
        palette = list(picture.table[: -(-(int(indexes.max()) + 1) // BANK) * BANK])
        for number, own in enumerate(indexes):
            used = np.unique(own[own % entries > 0] // entries)
            if len(used) > 1:
                raise unmatched(number)
            own[:] = own % entries + used.sum() * entries
    else:
        if asset.has("palette"):
            if (given := out.earlier("palette", Palette)) is None:
                raise asset.error(
                    "asset-order",
                    tr(
                        "palette = {name!r} must name a palette declared above it",
                        name=asset.options["palette"],
                    ),
                )
            palette = list(given.colours)
            banks = [palette[at : at + entries] for at in range(0, len(palette), entries)]
        else:
            banks = _choose_banks(asset, pieces, bits, COLOURS - first_bank * BANK, refuse)
            palette = [c for bank in banks for c in bank + [0] * (-len(bank) % BANK)]
        indexes = _apply(pieces, banks, unmatched)
    palette += [0] * (-len(palette) % BANK)
    if asset.has("backdrop"):
        if piece == "screen" and (pieces[indexes == 0] != CLEAR).any():
            raise asset.error(
                "asset-colours",
                tr("{file} needs colour 0 itself, so it has no backdrop", file=picture.name),
            )
        palette[0] = parse_colour(asset, asset.options["backdrop"])
    if first_bank * BANK + len(palette) > COLOURS:
        raise asset.error(
            "asset-too-large",
            tr(
                "{count} banks from bank {first} pass the last, 15",
                count=len(palette) // BANK,
                first=first_bank,
            ),
        )
    indexes = np.where(indexes > 0 if bits == 8 else True, indexes + first_bank * BANK, 0)
    whole = indexes.reshape(-1, width // w, h, w).swapaxes(1, 2).reshape(height, width)
    return Indexed(whole.astype(np.uint8), palette)


def _choose_banks(
    asset: Asset, pieces: Pixels, bits: int, free: int, refuse: Callable[[int, str], Exception]
) -> list[list[int]]:
    needs = [frozenset(piece.ravel().tolist()) - {CLEAR} for piece in pieces]
    if bits == 8:
        seen: set[int] = set()
        # A bitmap with nothing behind it shows colour 0, so it may use all 256.
        shown = asset.options["kind"] == "bitmap" and not (pieces == CLEAR).any()
        room = free if shown else free - 1
        for number, need in enumerate(needs):
            seen |= need
            if len(seen) > room:
                total = len(frozenset().union(*needs))
                raise refuse(
                    number,
                    tr(
                        "here the picture goes past the {room} colours that fit: it has {total}; "
                        "use fewer, or reduce = true",
                        room=room,
                        total=total,
                    ),
                )
        return [sorted(seen) if len(seen) == COLOURS else [0, *sorted(seen)]]
    for number, need in enumerate(needs):
        if len(need) >= BANK:
            raise refuse(
                number,
                tr(
                    "it has {count} colours, but 4 bits hold 15 and transparent; "
                    "use fewer, bits = 8, or reduce = true",
                    count=len(need),
                ),
            )
    banks = _pack(needs, BANK - 1)
    if len(banks) * BANK > free:
        full = tr(
            "it needs one more palette bank than are free; "
            "share colours, or use bits = 8 or reduce = true"
        )
        _apply(pieces, banks[: free // BANK], lambda number: refuse(number, full))
    return banks
