"""Which colours a layer or a sprite shows, and what is wrong if some were never written."""

from functools import lru_cache

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.scene import PALETTE, SPRITE_COLOURS, TILE_BYTES, VRAM, Layer, each_once
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.checks.picture.wipes import wiped
from gbakit.machine.provenance import Writer

BANK = 16
_BITS = 1 << np.arange(BANK)
_COLOURS_OF_BYTE = _BITS[np.arange(256) & 15] | _BITS[np.arange(256) >> 4]


def layer_colours(set_up: SetUp, layer: Layer) -> np.ndarray:
    """The palette indices that a background has on the screen, without the transparent ones."""
    if layer.kind == "bitmap":
        count = hw.WIDTH * hw.HEIGHT * (set_up.scene.mode == 4)
        pixels = set_up.scene.memory.vram[layer.bitmap_address - VRAM :][:count]
        return np.flatnonzero(np.bincount(pixels, minlength=1)[1:]) + 1
    tiles = set_up.tiles_of(layer)
    data = set_up.tile_data(tiles, layer.tile_bytes) * (tiles < VRAM + hw.TILE_SPRITES)[:, None]
    if layer.colours == 256:
        return np.flatnonzero(np.bincount(data.ravel(), minlength=1)[1:]) + 1
    of_tile, of_bank = np.zeros(1024, np.int64), np.zeros(BANK, np.int64)
    of_tile[layer.shown_tiles] = _colours_of_tiles(data.tobytes())
    entries = layer.entries[layer.on_screen]
    if np.count_nonzero(entries):
        entries = entries[entries != 0]  # the rest is only cleared
    np.bitwise_or.at(of_bank, entries >> 12, of_tile[entries & 1023])
    return np.flatnonzero(of_bank[:, None] & _BITS & ~1)


@lru_cache(maxsize=64)
def _colours_of_tiles(data: bytes) -> np.ndarray:
    """A bit for each of the 16 that a tile has."""
    rows = np.frombuffer(data, np.uint8).reshape(-1, TILE_BYTES)
    colours: np.ndarray = np.bitwise_or.reduce(_COLOURS_OF_BYTE.take(rows), axis=1)
    return colours


def unwritten_colours(
    set_up: SetUp, what: str, used: np.ndarray, user: Writer | None
) -> Suspicion | None:
    """`used` are indices through both palettes. `user` wrote what chooses the bank."""
    missing = used[~set_up.colours_set[used]]
    if not len(missing):
        return None
    first, known = int(missing[0]), set_up.colours_set
    if lost := wiped(set_up, PALETTE + 2 * first):
        return lost
    bank = first // BANK
    in_bank, base = used[used // BANK == bank], first & SPRITE_COLOURS
    is_whole = not known[in_bank].any()
    # A black among other colours may have been left as the BIOS clears it.
    is_minor = len(missing) < len(used)
    writer, address = user, PALETTE + 2 * first
    fix = tr("store the colours there; each is a halfword, and a bank of 16 is 32 bytes")
    others = [n for n in range(base, base + 256, BANK) if known[n + in_bank % BANK].all()]
    if is_whole and known[in_bank ^ SPRITE_COLOURS].all() and _is_mixed_up(set_up, in_bank):
        other = set_up.writer(address ^ (2 * SPRITE_COLOURS))
        shown = PALETTE + 2 * shown_colours(set_up, not base)
        if other and not ((shown >= other.start) & (shown < other.end)).any():
            writer = other
        fix = tr("the backgrounds' colours start at 0x05000000, and the sprites' at 0x05000200")
    elif (
        is_whole
        and others
        and not known[bank * BANK + 1 : (bank + 1) * BANK].any()
        and not _is_shifted(set_up, in_bank)
    ):
        fix = tr(
            "{line} writes bank {written}, and this uses bank {bank} (bits 12-15): make them agree",
            line=set_up.line_of(set_up.writer(PALETTE + 2 * (others[0] + first % BANK))),
            written=others[0] // BANK % BANK,
            bank=bank % BANK,
        )
    elif _is_shifted(set_up, in_bank):
        writer = set_up.writer(PALETTE + 2 * BANK * bank)
        fix = tr("colour 0 is transparent: the colour of pixel value 1 goes 2 bytes further on")
    elif loop := _loop_that_ends_at(set_up, address):
        writer, fix = loop, tr("this loop stops just before that colour: check its count")
    elif stray := _stray_colour(set_up, first, is_whole):
        writer = set_up.writer(PALETTE + 2 * stray)
    return Suspicion(
        "unwritten-colours",
        writer,
        tr(
            "{what} shows colour {index} of its palette, at {address:#010x}, which nothing wrote",
            what=what,
            index=first - base,
            address=address,
        ),
        tr("those pixels are black"),
        fix,
        needs_source=is_minor,
    )


def _loop_that_ends_at(set_up: SetUp, address: int) -> Writer | None:
    writer = set_up.writer(address - 2) if address % (2 * BANK) else None
    if writer is None or writer.agent != "cpu" or writer.end != address:
        return None
    store = set_up.ctx.code.at(writer.site)
    is_copy = set_up.ctx.code.before(writer.site).writes & store.moved
    return writer if is_copy and store.base in store.writes else None


def _stray_colour(set_up: SetUp, missing: int, is_whole: bool) -> int:
    """One that was written and does not show: in another bank or palette, or else beside it."""
    known = set_up.colours_set.copy()
    known[np.concatenate([shown_colours(set_up, False), shown_colours(set_up, True)])] = False
    bank = missing - missing % BANK
    for index in (missing ^ SPRITE_COLOURS, *range(missing % BANK, len(known), BANK)):
        writer = set_up.writer(PALETTE + 2 * index) if known[index] else None
        if writer and writer.end - writer.start <= 4:
            return index
    return next((index for index in range(bank + 1, bank + BANK) if known[index] and is_whole), 0)


def _is_shifted(set_up: SetUp, used: np.ndarray) -> bool:
    """Whether the colours of a bank seem to have been written one place too early."""
    known, last = set_up.colours_set, int(used[-1])
    is_filled = known[used - 1].all() and known[last - last % BANK] and not known[last]
    return bool(is_filled and set_up.scene.memory.palette[last - last % BANK])


def _is_mixed_up(set_up: SetUp, used: np.ndarray) -> bool:
    """Whether these colours' own palette is empty, but perhaps for the backdrop."""
    base = int(used[0]) & SPRITE_COLOURS
    return not set_up.colours_set[base + 1 : base + SPRITE_COLOURS].any()


def shown_colours(set_up: SetUp, sprites: bool) -> np.ndarray:
    """The indices, through both palettes, that the sprites or the backgrounds show."""
    if sprites:
        used = [SPRITE_COLOURS + each_once(one.pixels[one.pixels != 0]) for one in set_up.distinct]
    else:
        used = [layer_colours(set_up, one) for one in set_up.scene.layers if one.is_drawn]
    return np.concatenate([np.zeros(0, int), *used])


def looks_like_256_colours(data: np.ndarray) -> bool:
    """Whether tiles that are read 4 bits to a pixel are striped, having a byte to a pixel."""
    return _is_striped(data.tobytes())


@lru_cache(maxsize=256)
def _is_striped(data: bytes) -> bool:
    rows = np.frombuffer(data, np.uint8).reshape(-1, 4)
    inked = rows[rows.any(axis=1)]
    if len(inked) < 4:
        return False
    low, high, has_ink = inked & 15, inked >> 4, inked != 0
    if not high.any():
        return bool(has_ink.all(axis=1).any())
    runs = (inked[:, 1:] == inked[:, :-1]) & has_ink[:, 1:]
    return bool((low == high)[has_ink].mean() < 0.1 and runs.sum() > 0.5 * has_ink[:, 1:].sum())


def wrong_depth(what: str, colours: int, writer: Writer | None, bit: str) -> Suspicion:
    if colours == 16:
        message = tr(
            "{what} is set to 16 colours, but its tiles have a byte for each pixel", what=what
        )
        effect = tr("each tile is read as two, in stripes")
        fix = tr("set {bit}, or make tiles of 4 bits a pixel", bit=bit)
    else:
        message = tr(
            "{what} is set to 256 colours, but its tiles have 4 bits for each pixel", what=what
        )
        effect = tr("two tiles are read as one, in the wrong colours")
        fix = tr("clear {bit}, or make tiles of 8 bits a pixel", bit=bit)
    return Suspicion("colour-depth", writer, message, effect, fix)


def are_pairs(known: np.ndarray, indices: np.ndarray) -> bool:
    """Whether these indices are each two colours of one bank. `known` says which are written."""
    halves = np.concatenate([indices & 15, indices >> 4])
    banks = known.reshape(BANK, BANK)[:, halves[halves != 0]]
    return bool((indices >= BANK).all() and banks.all(axis=1).any())


def sprite_depth_bit() -> str:
    return tr("bit 13 of attribute 0")
