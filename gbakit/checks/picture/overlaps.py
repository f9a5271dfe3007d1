"""Two things in one place: a map on tiles that are in use, or on another map."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.authors import is_own
from gbakit.checks.picture.layer_maps import lost_text
from gbakit.checks.picture.loads import Load
from gbakit.checks.picture.scene import (
    SCREENBLOCK_BYTES,
    VRAM,
    Layer,
)
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.checks.picture.unseen_layers import is_opaque
from gbakit.checks.picture.visibility import layers_in_front
from gbakit.machine.provenance import Writer

_PRIORITY_AND_MOSAIC = 0x43  # in BGxCNT


def maps_over_tiles(set_up: SetUp) -> Iterator[Suspicion]:
    for layer, user in product(set_up.tiled, repeat=2):
        tile = _tile_under_map(set_up, layer, user)
        if tile is not None and not any(_is_harmless(set_up, one) for one in (layer, user)):
            message = tr(
                "the map of BG{layer} (screenblock {screenblock}, at {map:#010x}) "
                "lies on tile {tile} of BG{user}, which is in use",
                layer=layer.number,
                screenblock=layer.screenblock,
                map=layer.map_address,
                tile=(tile - user.tiles_address) // user.tile_bytes,
                user=user.number,
            )
            yield _map_over_tiles(set_up, layer, message, set_up.writer(user.control_address))
    for layer, load in product(set_up.tiled, set_up.loads):
        if load.writer.end > layer.map_address and _lies_on(set_up, layer, load):
            message = tr(
                "the map of BG{layer} (screenblock {screenblock}, at {map:#010x}) "
                "lies on the tiles of {data}, which {line} loads",
                layer=layer.number,
                screenblock=layer.screenblock,
                map=layer.map_address,
                data=load.name,
                line=set_up.line_of(load.writer),
            )
            yield _map_over_tiles(set_up, layer, message, load.writer)


def _is_harmless(set_up: SetUp, layer: Layer) -> bool:
    """Whether a layer that was never set up is on by mistake, but behind an opaque one."""
    if set_up.is_set(layer.control_address):
        return False
    return any(is_opaque(set_up, one) for one in layers_in_front(set_up.scene, layer))


def _tile_under_map(set_up: SetUp, layer: Layer, user: Layer) -> int | None:
    """A blank tile may well share its zeros with a map."""
    tiles = set_up.tiles_of(user)
    if (
        not len(tiles)
        or tiles[-1] < layer.map_address
        or tiles[0] >= layer.map_address + layer.map_bytes
    ):
        return None
    tiles = tiles[(tiles >= layer.map_address) & (tiles < layer.map_address + layer.map_bytes)]
    if not len(tiles):
        return None
    entries = layer.entry_addresses[layer.on_screen]
    shared = np.isin(tiles, entries & -user.tile_bytes) & set_up.have_ink(tiles, user.tile_bytes)
    return int(tiles[shared][0]) if shared.any() else None


def _lies_on(set_up: SetUp, layer: Layer, load: Load) -> bool:
    """Whether a load of tiles that are in use and the map were written to the same bytes."""
    start, end = layer.map_address, layer.map_address + layer.map_bytes
    first, last = max(start, load.start), min(end, load.end)
    if first >= last or not set_up.has_tiles_in_use(load):
        return False
    if not load.label or load.is_placed:
        return True
    lost = set_up.provenance.writer_numbers(first, last - first) != load.writer.number
    if start <= load.start and load.end <= end and not lost.all():
        return False  # it is the map
    if lost.any():
        return any(load.data[first - load.start : last - load.start])
    written = set_up.provenance.video_writers(SCREENBLOCK_BYTES // 2)
    return any(start <= other.start and other.end <= end for other in written)


def _map_over_tiles(set_up: SetUp, layer: Layer, message: str, other: Writer | None) -> Suspicion:
    writer = set_up.writer(layer.control_address)
    fix = tr(
        "a charblock is the same memory as eight screenblocks: "
        "choose a screenblock past the end of the tiles, such as {free}",
        free=_free_screenblock(set_up, layer),
    )
    if not set_up.is_set(layer.control_address):
        writer = set_up.display_writer
        fix = tr(
            "REG_BG{layer}CNT was never set, so its map and its tiles both start at 0x06000000: "
            "set it, or leave the layer off; for a bitmap, choose Mode 3 or 4",
            layer=layer.number,
        )
        if again := _set_twice(set_up):
            writer = set_up.writer(again.control_address)
            fix = tr(
                "REG_BG{other}CNT is set twice and REG_BG{layer}CNT never: "
                "one of the two stores belongs at {address:#010x}",
                other=again.number,
                layer=layer.number,
                address=layer.control_address,
            )
        text = set_up.scene.layers[0]
        if fix_for_text := lost_text(set_up, text):  # its settings went to BG0 instead
            writer, fix = set_up.writer(text.control_address), fix_for_text
    elif not is_own(set_up.program, writer):
        writer = other
        fix = tr("keep tiles out of the text's screenblock: use another charblock, or fewer tiles")
    effect = tr("map entries are shown as pixels, or pixels are read as map entries")
    return Suspicion("map-over-tiles", writer, message, effect, fix)


def _set_twice(set_up: SetUp) -> Layer | None:
    """A layer whose control register has had stores from two of the program's lines."""
    for layer in set_up.scene.layers:
        writers = set_up.provenance.writers_over(layer.control_address)
        if sum(is_own(set_up.program, one) and one.end - one.start == 2 for one in writers) > 1:
            return layer
    return None


def _free_screenblock(set_up: SetUp, layer: Layer) -> int:
    """The last one at which this map would lie on nothing else that is written."""
    taken = set_up.provenance.writer_numbers(VRAM, hw.TILE_SPRITES).reshape(32, -1).max(axis=1)
    for other in set_up.tiled:
        taken[other.screenblock :][: -(-other.map_bytes // SCREENBLOCK_BYTES)] = True
    count = -(-layer.map_bytes // SCREENBLOCK_BYTES)
    free = (n for n in range(32 - count, -1, -1) if not taken[n : n + count].any())
    return next(free, 32 - count)


def maps_over_maps(set_up: SetUp) -> Iterator[Suspicion]:
    """Two layers with the same map and the same tiles may be an effect, unless two loads clash."""
    for pair in combinations(set_up.tiled, 2):
        start = max(layer.map_address for layer in pair)
        end = min(layer.map_address + layer.map_bytes for layer in pair)
        if start >= end or not all(set_up.is_set(layer.control_address) for layer in pair):
            continue
        first, second = (layer.entry_addresses[layer.on_screen] for layer in pair)
        shared = np.intersect1d(first, second, assume_unique=True)
        if len(shared):
            is_clash = set_up.is_text(pair[0]) or _is_clash(set_up, pair, shared)
        else:
            is_clash = _runs_into_other(set_up, pair, start)
        if not is_clash:
            continue
        other, layer = sorted(pair, key=lambda one: _rank(set_up, one))
        yield Suspicion(
            "maps-overlap",
            set_up.writer(layer.control_address),
            tr(
                "the maps of BG{layer} ({size:,} bytes at screenblock {screenblock}) and of "
                "BG{other} ({other_size:,} bytes at screenblock {other_screenblock}) share memory",
                layer=layer.number,
                size=layer.map_bytes,
                screenblock=layer.screenblock,
                other=other.number,
                other_size=other.map_bytes,
                other_screenblock=other.screenblock,
            ),
            tr("what is written to one shows in both"),
            tr(
                "a screenblock is 2,048 bytes: give BG{layer} its own, such as {free}",
                layer=layer.number,
                free=_free_screenblock(set_up, layer),
            ),
        )


def _is_clash(set_up: SetUp, pair: tuple[Layer, Layer], shared: np.ndarray) -> bool:
    if not set_up.scene.memory.vram[shared - VRAM].any():
        return False
    if set_up.program.runs and any(set_up.stray_maps(one) for one in pair):
        return True
    if not all(set_up.have_ink(set_up.tiles_of(one), one.tile_bytes).any() for one in pair):
        return False
    is_alike = not (pair[0].control ^ pair[1].control) & ~_PRIORITY_AND_MOSAIC
    return not is_alike or not _is_one_map(set_up, pair[0].map_address, pair[0].map_bytes)


def _runs_into_other(set_up: SetUp, pair: tuple[Layer, Layer], start: int) -> bool:
    """Whether one map runs on into another, and each is written. They may meet off screen."""
    first = min(pair, key=lambda one: one.map_address)
    if first.map_address == start or not set_up.program.sources.files:
        return False
    has_entries = set_up.scene.memory.vram[first.map_address - VRAM : start - VRAM].any()
    others = set_up.provenance.video_writers(2)
    is_other_written = any(0 <= one.start - start < SCREENBLOCK_BYTES for one in others)
    return bool(has_entries) and is_other_written


def _is_one_map(set_up: SetUp, start: int, size: int) -> bool:
    """Whether one loop or copy wrote the map here."""
    writers = set_up.provenance.video_writers(SCREENBLOCK_BYTES // 2)
    times = [writer.first_cycle for writer in writers if 0 <= writer.start - start < size]
    return max(times, default=0) - min(times, default=0) < hw.LINE_CYCLES


def _rank(set_up: SetUp, layer: Layer) -> tuple[bool, int]:
    """Of two layers, the one to blame is the program's own, and else the one set up later."""
    writer = set_up.writer(layer.control_address)
    return is_own(set_up.program, writer), writer.first_cycle if writer else 0
