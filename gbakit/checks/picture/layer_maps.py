"""A background whose map was never written, was written elsewhere, or has another layout."""

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import Message, tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.picture import colour_use
from gbakit.checks.picture.authors import is_own
from gbakit.checks.picture.loads import Load
from gbakit.checks.picture.scene import (
    CHARBLOCK_BYTES,
    IO,
    SCREENBLOCK_BYTES,
    TILE_BYTES,
    VRAM,
    Layer,
    each_once,
)
from gbakit.checks.picture.set_up import Remedy, SetUp, Suspicion
from gbakit.checks.picture.short_copies import short_copy
from gbakit.checks.picture.wipes import wiped
from gbakit.machine.provenance import Writer
from gbakit.machine.video.backgrounds import MANY_COLOURS

SCREEN_COLUMNS, _SCREEN_ROWS = hw.WIDTH // 8, hw.HEIGHT // 8
_ROW_BYTES = 64


def layout(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """A map that was written with rows or entries of another size than the layer reads."""
    if layer.kind == "affine" and _is_set_up_as_regular(set_up, layer):
        return _wrong_mode(set_up, layer)
    write = set_up.provenance.last_write(layer.map_address)
    if write is None or write.writer.start != layer.map_address:
        return None
    writer = write.writer
    size = writer.end - writer.start
    data = set_up.scene.memory.vram[layer.map_address - VRAM :][:size]
    if found := _other_data(set_up, layer):
        return found
    if layer.kind == "affine" and size >= 64 and _are_halfwords(set_up, layer, data):
        message = tr(
            "this writes the map of BG{layer} in halfwords, but in Mode {mode} that layer is "
            "affine, and its entries are bytes",
            layer=layer.number,
            mode=set_up.scene.mode,
        )
        effect = tr("every other column is empty, or shows tile 0")
        fix = tr("make a map of one byte for each tile, and store two at a time; or use Mode 0")
    elif layer.kind == "regular" and _is_set_up_as_affine(set_up, layer, data):
        return _wrong_mode(set_up, layer)
    elif layer.kind == "regular" and size == 2 * SCREEN_COLUMNS * _SCREEN_ROWS:
        whole = set_up.provenance.writer_numbers(writer.start, size + 2 * SCREEN_COLUMNS)
        if not (whole[: size // 2] == writer.number).all() or not data.any():
            return None
        message = tr(
            "this writes 30 by 20 entries in one run, but each row of the map of BG{layer} has 32",
            layer=layer.number,
        )
        effect = tr("each row starts two tiles further to the left, and the last is missing")
        fix = tr("copy a row at a time, 64 bytes apart, or make the map 32 entries wide")
    else:
        return _wrong_width(set_up, layer) or _too_large(set_up, layer)
    return Suspicion("map-layout", writer, message, effect, fix)


def _are_halfwords(set_up: SetUp, layer: Layer, data: np.ndarray) -> bool:
    """Whether every other byte of an affine map is 0, or is a bank and flips that name no tile."""
    low, high = data[::2].astype(int), data[1::2].astype(int)
    if low.mean() <= 0.5 or (high & 3).any():
        return False
    size = layer.tile_bytes
    low, high = (layer.tiles_address + size * each_once(part[part != 0]) for part in (low, high))
    return not len(high) or bool(
        set_up.are_missing(high, size).all() and set_up.have_ink(low, size).all()
    )


def _other_data(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """A picture's tiles or colours are copied to the map, and its own map to no place."""
    load = set_up.load_at(layer.map_address)
    if load is None or not load.asset or load.start != layer.map_address:
        return None
    names = (f"{load.asset}_map", f"{load.asset}Map")
    meant = next((name for name in names if name in set_up.program.labels), None)
    if meant is None or any(one.label == meant for one in set_up.loads):
        return None
    if layer.map_address == layer.tiles_address or set_up.has_tiles_in_use(load):
        return None
    return Suspicion(
        "map-layout",
        load.writer,
        tr("this copies {data} to the map of BG{layer}", data=load.name, layer=layer.number),
        tr("what is there is read as map entries"),
        tr("the map is `{label}`", label=meant),
    )


def _is_set_up_as_regular(set_up: SetUp, layer: Layer) -> bool:
    """Whether nothing but the mode is an affine layer's: no matrix, and tiles of 16 colours."""
    if layer.control & MANY_COLOURS or set_up.is_set(layer.matrix_address):
        return False
    entries = set_up.scene.memory.vram[layer.map_address - VRAM :][:SCREENBLOCK_BYTES]
    numbers = each_once(entries.view(np.uint16).astype(int) & 1023)
    tiles = layer.tiles_address + TILE_BYTES * numbers[numbers != 0]
    if not len(tiles) or set_up.have_ink(tiles).mean() < 0.9:
        return False
    used = colour_use.layer_colours(set_up, layer)
    shown = set_up.have_ink(set_up.tiles_of(layer)[layer.shown_tiles != 0], layer.tile_bytes)
    return not shown.all() or not set_up.colours_set[used].all()


def _is_set_up_as_affine(set_up: SetUp, layer: Layer, data: np.ndarray) -> bool:
    """Whether the bytes of a map name tiles of 256 colours, and its halfwords name none."""
    if layer.number < 2 or not set_up.program.sources.files:
        return False
    is_meant = layer.control & MANY_COLOURS or set_up.is_set(layer.matrix_address)
    if not is_meant or len(data) < _ROW_BYTES or not data[1::2].any():
        return False
    if set_up.have_ink(set_up.tiles_of(layer), layer.tile_bytes).any():
        return False
    tiles = layer.tiles_address + 2 * TILE_BYTES * data[data != 0].astype(int)
    return bool(set_up.have_ink(tiles, 2 * TILE_BYTES).all())


def _wrong_mode(set_up: SetUp, layer: Layer) -> Suspicion:
    names = {
        "mode": set_up.scene.mode,
        "layer": layer.number,
        "line": set_up.line_of(set_up.writer(layer.map_address)),
    }
    if layer.kind == "affine":
        message = tr(
            "in Mode {mode}, BG{layer} is affine and its map has bytes, "
            "but {line} writes halfwords",
            **names,
        )
        fix = tr("choose Mode 0, where all four layers have halfwords and may have 16 colours")
    else:
        message = tr(
            "in Mode {mode}, the map of BG{layer} has halfwords, "
            "but {line} writes a byte for each tile",
            **names,
        )
        fix = tr("choose Mode 2 for an affine layer, or write a halfword for each tile")
    effect = tr("the layer is empty, or shows other tiles")
    return Suspicion("map-layout", set_up.display_writer, message, effect, fix)


def _wrong_width(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """The rows of a map of `gbakit asset` are taken one after another, at the wrong length."""
    load = set_up.load_at(layer.map_address)
    width = set_up.constant(load, "WIDTH") if load and not load.is_whole else None
    second = set_up.provenance.last_write(layer.map_address + _ROW_BYTES) if width else None
    if load is None or second is None or not load.label.endswith("_map"):
        return None
    length = load.end - load.start
    if (
        length > _ROW_BYTES
        or second.source != load.writer.source + length
        or length == 2 * (width or 0)
    ):
        return None
    return Suspicion(
        "map-layout",
        load.writer,
        tr(
            "this takes rows of {taken} entries from {data}, whose rows have {width}",
            taken=length // 2,
            data=load.name,
            width=width,
        ),
        tr("each row starts in the wrong place, and the picture slants"),
        tr("its width is {constant}", constant=load.constant("WIDTH")),
    )


def _too_large(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """A whole map of `gbakit asset` takes more screenblocks than any layer reads."""
    load = set_up.load_at(layer.map_address) if layer.kind == "regular" else None
    if load is None or not load.is_whole or not load.label.endswith("_map"):
        return None
    width, height = (set_up.constant(load, side) or 0 for side in ("WIDTH", "HEIGHT"))
    end = layer.map_address + layer.map_bytes
    if load.end <= end or (width <= layer.columns and height <= layer.rows):
        return None
    if max(width, height) > 64 or any(
        one.map_address < load.end and end < one.map_address + one.map_bytes
        for one in set_up.scene.layers
    ):
        return None
    return Suspicion(
        "map-layout",
        set_up.writer(layer.control_address),
        tr(
            "this makes BG{layer} {columns} by {rows} entries, but {data} has {width} by {height}",
            layer=layer.number,
            columns=layer.columns,
            rows=layer.rows,
            data=load.name,
            width=width,
            height=height,
        ),
        tr("only a part of the map can show, and that part repeats"),
        tr(
            "choose the size {size}, in bits 14-15 of REG_BG{layer}CNT",
            size=f"BG_{64 if width > 32 else 32}X{64 if height > 32 else 32}",
            layer=layer.number,
        ),
        (Remedy(layer.control_address - IO),),
    )


def unwritten(set_up: SetUp, layer: Layer) -> Suspicion | None:
    shown = layer.entry_addresses[layer.on_screen]
    if not len(shown):
        return None
    if layer.shown_tiles[0] == 0 and (short := short_copy(set_up, shown, 2)):
        return short
    if layer.entries.any():
        return None
    writer = control = set_up.writer(layer.control_address)
    is_written = bool(set_up.are_set(shown).any())
    if fix_for_text := lost_text(set_up, layer):
        fix: str = fix_for_text
    elif load := _misplaced_load(set_up, layer):
        writer = control if (load.start - VRAM) % SCREENBLOCK_BYTES == 0 else load.writer
        fix = tr(
            "{line} writes {data} at {written:#010x}, and the layer's map is at {address:#010x}: "
            "make them agree",
            line=set_up.line_of(load.writer),
            data=load.name,
            written=load.start,
            address=layer.map_address,
        )
    elif (block := _stray_block(set_up, layer, is_written)) is not None:
        fix = _fix_for_stray_map(set_up, layer, block)
    elif not is_written and control and _has_idle_tiles(set_up, layer):
        fix = tr("write the map there, at {address:#010x}", address=layer.map_address)
    else:
        return None
    return no_map(set_up, layer, writer, fix)


def text_replaced(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """BG0 shows another map for good, while the library draws text."""
    fix = lost_text(set_up, layer)
    if fix is None or may_store(set_up.ctx, layer.control_address):
        return None
    message = tr("text is drawn, but no layer shows it")
    writer = set_up.writer(layer.control_address)
    return Suspicion("layer-off", writer, message, tr("none of it can be seen"), fix)


def tiles_as_map(set_up: SetUp, layer: Layer) -> Suspicion | None:
    """Why a map names unwritten tiles: it is tiles itself, and the real map is elsewhere."""
    blocks = set_up.stray_maps(layer) if layer.map_address == layer.tiles_address else []
    fix = lost_text(set_up, layer) or (blocks and _fix_for_stray_map(set_up, layer, blocks[0]))
    if not fix:
        return None
    control = set_up.writer(layer.control_address) or set_up.display_writer
    effect = tr("what is there is read as map entries")
    return no_map(set_up, layer, control, fix)._replace(effect=effect)


def _fix_for_stray_map(set_up: SetUp, layer: Layer, block: int) -> str:
    start = SCREENBLOCK_BYTES * block
    first = int(set_up.inked_tiles(start, start + SCREENBLOCK_BYTES)[0])
    return tr(
        "{line} writes a map at screenblock {screenblock}, which no layer shows: "
        "make it and bits 8-12 of REG_BG{layer}CNT agree",
        line=set_up.line_of(set_up.writer(*range(first, first + TILE_BYTES, 2))),
        screenblock=block,
        layer=layer.number,
    )


def no_map(set_up: SetUp, layer: Layer, writer: Writer | None, fix: str) -> Suspicion:
    if not layer.entries.any() and (lost := wiped(set_up, layer.map_address)):
        return lost
    message = tr(
        "BG{layer} takes its map from screenblock {screenblock}, where none was written",
        layer=layer.number,
        screenblock=layer.screenblock,
    )
    return Suspicion("unwritten-map", writer, message, tr("the whole layer is tile 0"), fix)


def lost_text(set_up: SetUp, layer: Layer) -> Message | None:
    """The fix, if the library has drawn text and BG0 has been turned away from it."""
    block = set_up.program.symbols.get("TEXT_SCREENBLOCK") if layer.number == 0 else None
    if block is None or any(one.screenblock == block for one in set_up.scene.layers):
        return None
    start = SCREENBLOCK_BYTES * block
    has_text = len(set_up.inked_tiles(start, start + SCREENBLOCK_BYTES)) > 0
    was_replaced = len(set_up.provenance.sites_that_wrote(layer.control_address)) > 1
    if not has_text or not was_replaced or set_up.is_text(layer):
        return None
    return tr(
        "this replaces what text_init stored, and the text is at screenblock {screenblock}: "
        "leave REG_BG0CNT alone, or read it and change only its priority",
        screenblock=block,
    )


def _misplaced_load(set_up: SetUp, layer: Layer) -> Load | None:
    """The map of a picture whose tiles are in this layer's charblock, if no such layer has it."""
    alike = [one for one in set_up.scene.layers if one.control and one.charblock == layer.charblock]
    assets = {
        load.asset
        for load in set_up.loads
        if load.is_placed and 0 <= load.start - layer.tiles_address < CHARBLOCK_BYTES
    }
    for load in set_up.loads:
        is_shown = any(0 <= load.start - one.map_address < one.map_bytes for one in alike)
        if load.label.endswith("_map") and load.asset in assets and not is_shown:
            return load if is_own(set_up.program, set_up.writer(layer.control_address)) else None
    return None


def _stray_block(set_up: SetUp, layer: Layer, is_written: bool) -> int | None:
    """Where several layers are empty, they and the stray map may all belong to a later scene."""
    own = [
        one for one in set_up.tiled if is_own(set_up.program, set_up.writer(one.control_address))
    ]
    if layer not in own or sum(not one.entries.any() for one in own) > 1:
        return None
    if is_written and not set_up.program.runs:
        return None
    return next(iter(set_up.stray_maps(layer)), None)


def _has_idle_tiles(set_up: SetUp, layer: Layer) -> bool:
    """Whether tiles were loaded for this layer. Beside other layers, it may be waiting its turn."""
    start = layer.tiles_address - VRAM
    if len(set_up.tiled) == 1:
        return len(set_up.inked_tiles(start + layer.tile_bytes, start + SCREENBLOCK_BYTES)) > 0
    loaded = {load.label for load in set_up.loads}
    return any(
        load.label.endswith("_tiles")
        and 0 <= load.start - layer.tiles_address < CHARBLOCK_BYTES
        and load.constant("WIDTH") in set_up.program.symbols
        and f"{load.asset}_map" not in loaded
        for load in set_up.loads
    )
