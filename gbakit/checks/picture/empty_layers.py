"""A background that is on and wholly transparent, and that no code which is left can change."""

from collections.abc import Iterator

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.picture import layer_contents, layer_maps
from gbakit.checks.picture.scene import CHARBLOCK_BYTES, TILE_BYTES, VRAM, Layer
from gbakit.checks.picture.set_up import SetUp, Suspicion


def is_empty(set_up: SetUp, layer: Layer) -> bool:
    return not np.count_nonzero(set_up.have_ink(set_up.tiles_of(layer), layer.tile_bytes))


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    return filter(None, (_fault(set_up, layer) for layer in set_up.tiled))


def _fault(set_up: SetUp, layer: Layer) -> Suspicion | None:
    tiles, ctx = set_up.tiles_of(layer), set_up.ctx
    if not len(tiles) or not is_empty(set_up, layer) or not set_up.is_set(layer.control_address):
        return None
    is_texts = layer.screenblock == set_up.program.symbols.get("TEXT_SCREENBLOCK")
    if is_texts or set_up.is_text(layer) or may_store(ctx, layer.control_address):
        return None
    if may_store(ctx, layer.map_address, layer.map_bytes):
        return None
    if may_store(ctx, int(tiles[0]), int(tiles[-1] - tiles[0]) + layer.tile_bytes):
        return None
    if layer.kind == "affine" and may_store(ctx, layer.matrix_address, 16):
        return None
    if layer.entries.max() != layer.entries.min() and may_store(ctx, layer.scroll_address, 4):
        return None
    if layer.shown_tiles.any():
        return _blank_tile(set_up, layer)
    return _off_screen(set_up, layer) if layer.entries.any() else _only_zeros(set_up, layer)


def _blank_tile(set_up: SetUp, layer: Layer) -> Suspicion | None:
    tile, address = int(layer.shown_tiles[-1]), set_up.tiles_of(layer)[-1:]
    if set_up.are_missing(address, layer.tile_bytes)[0]:
        return layer_contents.unwritten_tile(set_up, layer, tile)
    writer = set_up.writer(int(address[0]))
    if writer is None or set_up.have_ink(np.arange(writer.start, writer.end, TILE_BYTES)).any():
        return None  # a blank among other tiles, such as a space
    return layer_contents.blank_tiles(f"BG{layer.number}", int(address[0]), writer)


def _only_zeros(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """Either the map is missing, or it is meant to be all tile 0, and that is missing."""
    control = set_up.writer(layer.control_address)
    if set_up.are_missing(np.array([layer.tiles_address]), layer.tile_bytes)[0]:
        for block in range(4 if set_up.scene.sprites_on else 5):
            first = VRAM + CHARBLOCK_BYTES * block
            is_used = any(one.charblock == block for one in set_up.tiled)
            if not is_used and set_up.have_ink(np.array([first]), layer.tile_bytes)[0]:
                writer = set_up.writer(*range(first, first + layer.tile_bytes, 2))
                return layer_contents.other_charblock(set_up, layer, block, writer)
    if not set_up.are_set(layer.entry_addresses[layer.on_screen]).any():
        fix = tr("write the map there, at {address:#010x}", address=layer.map_address)
        return layer_maps.no_map(set_up, layer, control, fix)
    if not _has_spare_tiles(set_up, layer):
        is_alone = len(set_up.tiled) == 1 and not set_up.scene.sprites_on
        if is_alone and set_up.colours_set[1:].any() and not set_up.is_set(layer.tiles_address):
            return layer_contents.unwritten_tile(set_up, layer, 0)
        return None
    return Suspicion(
        "transparent-tiles",
        set_up.writer(layer.map_address),
        tr(
            "this leaves the map of BG{layer} as zeros, and tile 0 is transparent",
            layer=layer.number,
        ),
        tr("none of it can be seen"),
        tr("put the numbers of the tiles to show in the map, counted from the charblock's start"),
    )


def _has_spare_tiles(set_up: SetUp, layer: Layer) -> bool:
    """Whether the first tiles of a layer's charblock have ink, and no other layer shows them."""
    start = layer.tiles_address - VRAM
    inked = set_up.inked_tiles(start, start + 16 * TILE_BYTES)
    return len(inked) > 0 and not any(
        np.isin(inked & -one.tile_bytes, set_up.tiles_of(one)).any() for one in set_up.tiled
    )


def _off_screen(set_up: SetUp, layer: Layer) -> Suspicion | None:
    if layer.kind != "regular":
        return None
    row, column = np.argwhere(layer.entries)[0].tolist()
    left, top = layer.scroll
    scrollers = [layer.scroll_address + 2 * axis for axis in (0, 1) if layer.scroll[axis]]
    return Suspicion(
        "map-layout",
        set_up.writer(*scrollers, int(layer.entry_addresses[row, column])),
        tr(
            "all that the map of BG{layer} holds is off the screen, from column {column}, "
            "row {row} on",
            layer=layer.number,
            column=column,
            row=row,
        ),
        tr("none of it can be seen"),
        tr(
            "the screen shows {columns} by {rows} entries, from column {column}, row {row}; "
            "a row of a screenblock is 64 bytes",
            columns=hw.WIDTH // 8,
            rows=hw.HEIGHT // 8,
            column=(left >> 3) % layer.columns,
            row=(top >> 3) % layer.rows,
        ),
    )
