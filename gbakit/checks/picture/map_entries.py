"""A map that was written, but only in part, or with numbers that are no entries."""

import numpy as np

from gbakit.base.language import tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.picture.scene import CHARBLOCK_BYTES, SCREENBLOCK_BYTES, VRAM, Layer
from gbakit.checks.picture.set_up import SetUp, Suspicion

_MOST_TILES = 1024  # that an entry can name


def unwritten_block(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """A large map has a screenblock that nothing wrote, or is left to write.

    That counts once the screen shows it. While the layer scrolls, it is worth another look.
    """
    is_large = layer.kind == "regular" and layer.map_bytes > SCREENBLOCK_BYTES
    if not is_large or not set_up.program.sources.files:
        return None
    starts = range(layer.map_address, layer.map_address + layer.map_bytes, SCREENBLOCK_BYTES)
    empty = [
        start
        for start in starts
        if not set_up.provenance.writer_numbers(start, SCREENBLOCK_BYTES).any()
        and not may_store(set_up.ctx, start, SCREENBLOCK_BYTES)
    ]
    if not 0 < len(empty) < len(starts) or set_up.have_ink(np.array([layer.tiles_address])).any():
        return None  # with ink, tile 0 is a part of the picture
    on_screen = layer.entry_addresses[layer.on_screen] & -SCREENBLOCK_BYTES
    if shown := [start for start in empty if start in on_screen]:
        return _unwritten_block(set_up, layer, shown[0])._replace(activity=True)
    if may_store(set_up.ctx, layer.scroll_address, 4) and not set_up.is_final:
        return _unwritten_block(set_up, layer, empty[0])._replace(remedies=(), activity=False)
    return None


def _unwritten_block(set_up: SetUp, layer: Layer, start: int) -> Suspicion:
    return Suspicion(
        "unwritten-map",
        set_up.writer(layer.control_address),
        tr(
            "this makes BG{layer} {columns} by {rows} entries, and the screen shows its "
            "screenblock {screenblock}, which nothing wrote",
            layer=layer.number,
            columns=layer.columns,
            rows=layer.rows,
            screenblock=(start - VRAM) // SCREENBLOCK_BYTES,
        ),
        tr("that part is transparent"),
        tr(
            "each 32 by 32 entries are a screenblock: write or clear this one too, at "
            "{address:#010x}; or choose a smaller size, in bits 14-15",
            address=start,
        ),
    )


def cell_numbers(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """A map holds only numbers of cells of a tile set, and so shows bits of another picture."""
    highest = int(layer.entries.max()) if layer.kind == "regular" and set_up.loads else 0
    if not 0 < highest < _MOST_TILES:
        return None
    shown = set_up.load_at(layer.tiles_address + layer.tile_bytes * highest)
    if shown is None or set_up.constant(shown, "WIDTH") is None:
        return None
    entry = int(layer.entry_addresses[layer.entries == highest][0])
    write = set_up.provenance.origin(entry)
    if write is None or set_up.load_at(entry):
        return None
    for load in set_up.loads:
        is_here = load.is_placed and 0 <= load.start - layer.tiles_address < CHARBLOCK_BYTES
        has_cell = is_here and highest < (set_up.constant(load, "COUNT") or 0)
        if has_cell and not set_up.has_tiles_in_use(load):
            return Suspicion(
                "map-layout",
                write.writer,
                tr(
                    "this puts {number} in the map of BG{layer}: that is a cell's number in "
                    "`{asset}`, but as an entry it is a tile of `{other}`",
                    number=highest,
                    layer=layer.number,
                    asset=load.asset,
                    other=shown.asset,
                ),
                tr("the layer is empty, or shows other tiles"),
                tr(
                    "read the cell's entries from `{table}`, which has a halfword for each tile",
                    table=f"{load.asset}_map",
                ),
            )
    return None
