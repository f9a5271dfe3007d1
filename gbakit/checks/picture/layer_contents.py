"""A background that shows a map, tiles or colours that were never written, or not meant for it."""

from collections.abc import Iterator

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture import colour_use, layer_maps, map_entries
from gbakit.checks.picture.addresses_as_numbers import in_background_control
from gbakit.checks.picture.authors import is_own
from gbakit.checks.picture.loads import Load
from gbakit.checks.picture.scene import (
    CHARBLOCK_BYTES,
    PALETTE,
    TILE_BYTES,
    VRAM,
    Layer,
)
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.checks.picture.short_copies import short_copy
from gbakit.checks.picture.wipes import wiped
from gbakit.machine.provenance import Writer

_UNUSED_BITS = 0x30  # of BGxCNT, just above the charblock
_FIRST_TEXT_BANK = 10
_TINY_STEP = 8  # of 256


def addresses_as_numbers(set_up: SetUp) -> Iterator[Suspicion]:
    """The low half of a block's address has no priority or charblock in it."""
    for layer in set_up.tiled:
        if not layer.control & 0xFF and set_up.program.runs:
            yield from filter(
                None, [in_background_control(set_up, layer.number, layer.control_address)]
            )


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    for layer in set_up.scene.layers:
        if not layer.is_drawn or (layer.kind != "bitmap" and layer not in set_up.tiled):
            continue
        rules = (_short_bitmap,) if layer.kind == "bitmap" else _TILED_RULES
        found = (rule(set_up, layer) for rule in (*rules, _colours, _matrix))
        if suspicion := next(filter(None, found), None):
            yield suspicion


def _short_bitmap(set_up: SetUp, layer: Layer) -> Suspicion | None:
    size = {3: hw.MODE_3_END, 4: hw.MODE_4_PAGE, 5: hw.SECOND_PAGE}[set_up.scene.mode]
    if not any(
        load.start == layer.bitmap_address and len(load.data) >= size for load in set_up.loads
    ):
        return None
    return short_copy(set_up, np.array([layer.bitmap_address]), size)


def _tiles(set_up: SetUp, layer: Layer) -> Suspicion | None:
    numbers, size = layer.shown_tiles[layer.shown_tiles != 0], layer.tile_bytes
    tiles = layer.tiles_address + size * numbers
    if not len(tiles):
        return None
    if found := short_copy(set_up, tiles, size) or _tiles_of_asset(set_up, layer, tiles):
        return found
    missing = set_up.are_missing(tiles, size) | (tiles >= VRAM + hw.TILE_SPRITES)
    control = set_up.writer(layer.control_address)
    if not missing.any():
        return _misaligned(set_up, layer, tiles) or _transparent(set_up, layer)
    could_be_small = size > TILE_BYTES and layer.kind == "regular"
    if could_be_small and set_up.have_ink(layer.tiles_address + TILE_BYTES * numbers).mean() > 0.9:
        return colour_use.wrong_depth(f"BG{layer.number}", 256, control, _depth_bit(layer))
    for block in range(5) if missing.all() else ():
        there = VRAM + CHARBLOCK_BYTES * block + size * numbers
        is_map = any((abs(there - one.map_address - 0x400) <= 0x400).any() for one in set_up.tiled)
        if (
            not is_map
            and set_up.have_ink(there, size).all()
            and not _is_in_use(set_up, block, there)
        ):
            writer = set_up.writer(*range(int(there[0]), int(there[0]) + size, 2))
            return other_charblock(set_up, layer, block, writer)
    if layer.control & _UNUSED_BITS:
        return _spilt_control(layer, control)
    entries = layer.entries[layer.on_screen] & 1023
    filler = np.bincount(entries).argmax()  # a blank for the rest of a map needs no tile
    if not missing.all() or not _shows_nothing(set_up):
        missing &= numbers != filler
        if len(numbers) > layer_maps.SCREEN_COLUMNS and len(numbers) >= np.count_nonzero(entries):
            return None  # each cell has a tile of its own, to be drawn in later
    if not missing.any() or 4 * missing.sum() < len(numbers):
        return None
    if found := layer_maps.tiles_as_map(set_up, layer):
        return found
    return unwritten_tile(set_up, layer, int(numbers[missing][0]))


def unwritten_tile(set_up: SetUp, layer: Layer, tile: int) -> Suspicion:
    """For a tile that the screen shows."""
    size, address = layer.tile_bytes, layer.tiles_address + tile * layer.tile_bytes
    entry = int(layer.entry_addresses[layer.on_screen & (layer.entries & 1023 == tile)][0])
    message = tr(
        "the map of BG{layer} shows tile {tile}, at {address:#010x}, which nothing wrote",
        layer=layer.number,
        tile=tile,
        address=address,
    )
    fix = tr(
        "load the tiles before they are shown; with {colours} colours each takes {size} bytes, "
        "counted from the charblock's start, {address:#010x}",
        colours=layer.colours,
        size=size,
        address=layer.tiles_address,
    )
    effect = tr("that part is transparent")
    return wiped(set_up, address) or Suspicion(
        "unwritten-tiles", set_up.writer(entry), message, effect, fix
    )


def _misaligned(set_up: SetUp, layer: Layer, tiles: np.ndarray) -> Suspicion | None:
    """Tiles of 256 colours are written from the middle of one, as if each took 32 bytes."""
    last = int(tiles[-1])
    if layer.colours == 16 or set_up.is_set(last) == set_up.is_set(last + TILE_BYTES):
        return None
    writer = set_up.writer(last, last + TILE_BYTES)
    if writer is None or writer.start % layer.tile_bytes != TILE_BYTES:
        return None
    return Suspicion(
        "unwritten-tiles",
        writer,
        tr(
            "this writes tiles from {address:#010x} on, which is the middle of a tile of BG{layer}",
            address=writer.start,
            layer=layer.number,
        ),
        tr("its tiles are out of place, and some are missing"),
        tr("with 256 colours, tile n starts 64 * n bytes into the charblock"),
        needs_source=True,
    )


def _spilt_control(layer: Layer, writer: Writer | None) -> Suspicion:
    return Suspicion(
        "field-overflow",
        writer,
        tr(
            "REG_BG{layer}CNT is {value:#06x}: a number has spilt into its unused bits 4-5",
            layer=layer.number,
            value=layer.control,
        ),
        tr(
            "the layer has charblock {charblock} and screenblock {screenblock}",
            charblock=layer.charblock,
            screenblock=layer.screenblock,
        ),
        tr("store priority | (charblock << 2) | (screenblock << 8); a charblock is 0 to 3"),
    )


def _transparent(set_up: SetUp, layer: Layer) -> Suspicion | None:
    if not _shows_nothing(set_up) or set_up.placed:
        return None
    tile = int(set_up.tiles_of(layer)[-1])
    return blank_tiles(f"BG{layer.number}", tile, set_up.writer(tile))._replace(remedies=())


def blank_tiles(what: str, address: int, writer: Writer | None) -> Suspicion:
    return Suspicion(
        "transparent-tiles",
        writer,
        tr("the tiles of {what}, at {address:#010x}, hold only zeros", what=what, address=address),
        tr("none of it can be seen"),
        tr("pixel value 0 is transparent, whatever colour 0 is: draw with 1 and up"),
    )


def _shows_nothing(set_up: SetUp) -> bool:
    return not any(
        set_up.have_ink(set_up.tiles_of(one), one.tile_bytes).any() for one in set_up.tiled
    )


def _is_in_use(set_up: SetUp, charblock: int, tiles: np.ndarray) -> bool:
    """Whether these tiles of another charblock are there for something else."""
    if charblock == 4:
        return set_up.scene.sprites_on
    return any(one.charblock == charblock and one.entries.any() for one in set_up.tiled) or any(
        not load.label and load.holds(tiles).any() for load in set_up.loads
    )


def _tiles_of_asset(set_up: SetUp, layer: Layer, tiles: np.ndarray) -> Suspicion | None:
    """A map that was made for some tiles is shown with those of another charblock."""
    in_charblock = set_up.load_at(int(tiles[0]))
    if in_charblock and in_charblock.is_placed and _has_banks_of(set_up, layer, in_charblock):
        return None
    if in_charblock and not in_charblock.label and set_up.is_text(layer):
        return None
    its_map = set_up.load_at(int(layer.entry_addresses[layer.on_screen][0]))
    candidates = [
        load
        for load in set_up.loads
        if load.label.endswith(("_tiles", "Tiles"))
        and load.start >= VRAM
        and (load.asset == its_map.asset if its_map else _has_banks_of(set_up, layer, load))
    ]
    if not candidates or any(load.holds(tiles).any() for load in candidates):
        return None
    block = (candidates[-1].start - VRAM) // CHARBLOCK_BYTES
    is_anothers = not its_map and block < 4 and _is_in_use(set_up, block, tiles[:0])
    if block == layer.charblock or (is_anothers and not set_up.are_missing(tiles).all()):
        return None
    return other_charblock(set_up, layer, block, candidates[-1].writer)


def _has_banks_of(set_up: SetUp, layer: Layer, load: Load) -> bool:
    """Whether the map's entries on the screen all have tile numbers and banks of this asset."""
    if not load.is_placed or set_up.constant(load, "SHAPE") is not None:
        return False
    names = "FIRST_BANK", "END_BANK", "FIRST_TILE", "END_TILE"
    first_bank, end_bank, first, end = (set_up.constant(load, name) or 0 for name in names)
    if layer.shown_tiles[-1] >= end:
        return False
    entries = layer.entries[layer.on_screen]
    banks, numbers = entries[entries & 1023 != 0] >> 12, layer.shown_tiles[layer.shown_tiles != 0]
    return bool(
        first_bank <= banks.min() <= banks.max() < end_bank
        and first <= numbers[0] <= numbers[-1] < end
    )


def other_charblock(set_up: SetUp, layer: Layer, block: int, writer: Writer | None) -> Suspicion:
    control = set_up.writer(layer.control_address)
    if block == 4 or layer.control & _UNUSED_BITS:
        control = control if layer.control & _UNUSED_BITS else writer
        fix = tr("a background's charblock is 0 to 3; from 0x06010000 on, tiles are the sprites'")
    else:
        fix = tr(
            "make the two agree: the charblock is bits 2-3 of REG_BG{layer}CNT", layer=layer.number
        )
    return Suspicion(
        "unwritten-tiles",
        control if is_own(set_up.program, control) else writer,
        tr(
            "BG{layer} takes its tiles from charblock {charblock}, "
            "but {line} writes them to charblock {other}",
            layer=layer.number,
            charblock=layer.charblock,
            line=set_up.line_of(writer),
            other=block,
        ),
        tr("the layer is empty, or shows other tiles"),
        fix,
    )


def _depth_bit(layer: Layer) -> str:
    return tr("bit 7 of REG_BG{layer}CNT", layer=layer.number)


def _depth(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """Tiles of 256 colours are twice as long, so the last that the map names must be there too."""
    if layer.colours == 256 or not len(layer.shown_tiles):
        return None
    last = layer.tiles_address + 2 * TILE_BYTES * (int(layer.shown_tiles[-1]) + 1) - 2
    if last >= VRAM + hw.TILE_SPRITES or not set_up.is_set(last):
        return None
    tiles = layer.tiles_address + 2 * TILE_BYTES * layer.shown_tiles[:64]
    data = set_up.tile_data(tiles, 2 * TILE_BYTES)
    if not colour_use.looks_like_256_colours(data) or not set_up.colours_set[data[data != 0]].all():
        return None
    as_shown = set_up.tile_data(set_up.tiles_of(layer)[:64], TILE_BYTES)
    if (layer.entries >> 12).any() or not colour_use.looks_like_256_colours(as_shown):
        return None
    control = set_up.writer(layer.control_address)
    return colour_use.wrong_depth(f"BG{layer.number}", 16, control, _depth_bit(layer))


def _text_bank(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """The library's font in a bank that holds a picture's colours, and not a style's."""
    if not set_up.is_text(layer):
        return None
    entries = layer.entries[layer.on_screen]
    odd = np.flatnonzero((entries & 1023 != 0) & (entries >> 12 < _FIRST_TEXT_BANK))
    if not len(odd):
        return None
    entry = int(entries[odd[0]])
    tile = set_up.load_at(layer.tiles_address + TILE_BYTES * (entry & 1023))
    if tile is None or tile.label:
        return None
    return Suspicion(
        "wrong-bank",
        set_up.writer(int(layer.entry_addresses[layer.on_screen][odd[0]])),
        tr(
            "this draws text with palette bank {bank}, which is none of the text's",
            bank=entry >> 12,
        ),
        tr("it comes out black, or in another picture's colours"),
        tr("pass a style, such as TEXT_WHITE"),
    )


def _colours(set_up: SetUp, layer: Layer) -> Suspicion | None:
    if set_up.colours_set[1:256].all():
        return None
    used = colour_use.layer_colours(set_up, layer)
    if not len(used):
        return None
    missing = used[~set_up.colours_set[used]]
    if not len(missing):
        return None
    if short := short_copy(set_up, PALETTE + 2 * missing, 2):
        return short
    user = set_up.display_writer
    if layer.kind != "bitmap":
        user = set_up.writer(layer.control_address) or user
        if layer.colours == 256 and colour_use.are_pairs(set_up.colours_set[:256], missing):
            if layer.kind == "regular":
                return colour_use.wrong_depth(f"BG{layer.number}", 256, user, _depth_bit(layer))
            return colour_use.wrong_depth(f"BG{layer.number}", 256, user, "")._replace(
                fix=tr(
                    "an affine layer always has 256 colours: "
                    "make tiles of 8 bits a pixel, or use Mode 0"
                )
            )
        in_bank = layer.on_screen & (layer.entries >> 12 == missing[0] // colour_use.BANK)
        in_bank &= layer.entries != 0
        if layer.colours == 16 and in_bank.any():
            user = set_up.writer(int(layer.entry_addresses[in_bank][0]))
    return colour_use.unwritten_colours(set_up, f"BG{layer.number}", used, user)


def _matrix(set_up: SetUp, layer: Layer) -> Suspicion | None:
    if layer.kind == "regular" or not is_flat(layer.matrix):
        return None
    if layer.kind == "bitmap" and not any(layer.matrix) and not set_up.scene.sprites_on:
        return None  # `hidden_picture` says so
    if any(
        map(
            set_up.is_changed_in_mid_frame,
            range(layer.matrix_address, layer.matrix_address + 16, 2),
        )
    ):
        return None
    pa, _, pc, _ = layer.matrix
    return empty_matrix(
        f"BG{layer.number}",
        layer.matrix,
        set_up.writer(layer.matrix_address + (0 if max(abs(pa), abs(pc)) < _TINY_STEP else 6)),
    )


def is_flat(matrix: tuple[int, ...]) -> bool:
    """Whether a matrix hardly moves through the picture, along a line or down the screen."""
    return min(steps(matrix)) < _TINY_STEP


def steps(matrix: tuple[int, ...]) -> tuple[int, int]:
    """About how far a matrix moves for a pixel along a line, and for one down the screen."""
    pa, pb, pc, pd = map(abs, matrix)
    return max(pa, pc), max(pb, pd)


def empty_matrix(what: str, matrix: tuple[int, ...], writer: Writer | None) -> Suspicion:
    return Suspicion(
        "empty-matrix",
        writer,
        tr("the matrix of {what} is {values}", what=what, values=", ".join(map(str, matrix))),
        tr("one pixel, row or column is stretched over all of it"),
        tr(
            "the numbers have 8 fraction bits: "
            "for its own size, PA and PD are 0x0100, and PB and PC 0"
        ),
    )


_TILED_RULES = (
    layer_maps.layout,
    layer_maps.unwritten,
    layer_maps.text_replaced,
    _tiles,
    _depth,
    _text_bank,
    map_entries.unwritten_block,
    map_entries.cell_numbers,
)
