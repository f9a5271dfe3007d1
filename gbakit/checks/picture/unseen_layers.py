"""A background that is set up and cannot be seen: off, missing from the mode, or covered."""

from collections.abc import Iterator

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.authors import is_own
from gbakit.checks.picture.scene import CHARBLOCK_BYTES, IO, VRAM, Layer
from gbakit.checks.picture.set_up import Remedy, SetUp, Suspicion
from gbakit.checks.picture.visibility import layers_in_front, why_layer_unseen
from gbakit.machine.video.backgrounds import MANY_COLOURS
from gbakit.machine.video.registers import LAYERS_SHIFT, WIN0, WINDOWS

_LAYERS_OF_MODE = ("BG0, BG1, BG2, BG3", "BG0, BG1, BG2", "BG2, BG3", "BG2", "BG2", "BG2")
_PAGE_TOP = hw.TILE_SPRITES - hw.SECOND_PAGE  # bytes of a page that cannot be sprites' tiles
_HAS_COLOUR = np.array([bool(byte & 15 and byte >> 4) for byte in range(256)])


def _bit(layer: Layer) -> int:
    return 1 << (LAYERS_SHIFT + layer.number)


def _never_drawn(set_up: SetUp) -> Iterator[Layer]:
    """Those that are set up, and have not been drawn in any frame."""
    if set_up.switches_in_mid_frame:
        return
    for layer in set_up.scene.layers:
        if layer.control and not set_up.history.ever_on & _bit(layer):
            yield layer


def _has_picture(set_up: SetUp, layer: Layer) -> bool:
    shown = layer.entry_addresses[layer.on_screen]
    if not len(shown) or not set_up.are_set(shown).any():
        return False
    return bool(set_up.have_ink(set_up.tiles_of(layer), layer.tile_bytes).any())


def wrong_layer_on(set_up: SetUp) -> Iterator[Suspicion]:
    """The faults of DISPCNT that make other layers show nonsense."""
    mode = set_up.scene.mode
    for layer in _never_drawn(set_up):
        may_be_affine = layer.control & MANY_COLOURS and layer.entries.any()
        if layer.is_on and (set_up.scene.is_bitmap or may_be_affine or _has_picture(set_up, layer)):
            if set_up.scene.is_bitmap and not set_up.is_set(layer.map_address):
                continue
            yield Suspicion(
                "layer-not-in-mode",
                set_up.display_writer,
                tr(
                    "this turns on BG{layer}, which {line} sets up, "
                    "but Mode {mode} has only {layers}",
                    layer=layer.number,
                    line=set_up.line_of(set_up.writer(layer.control_address)),
                    mode=mode,
                    layers=_LAYERS_OF_MODE[mode],
                ),
                tr("BG{layer} is not drawn", layer=layer.number),
                tr("choose Mode 0, which has all four layers, or use a layer that this mode has"),
            )
        unset = [one for one in set_up.tiled if not set_up.is_set(one.control_address)]
        start = layer.tiles_address - VRAM
        if unset and not layer.is_on and len(set_up.inked_tiles(start, start + CHARBLOCK_BYTES)):
            yield _off(set_up, layer)._replace(
                effect=tr(
                    "BG{layer} is on in its place, and was never set up", layer=unset[0].number
                ),
                remedies=None,
            )


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    for layer in _never_drawn(set_up):
        if not layer.is_on and layer.kind != "bitmap" and _has_picture(set_up, layer):
            yield _off(set_up, layer)
    scene = set_up.scene
    if scene.is_bitmap and scene.sprites_on and not set_up.switches_in_mid_frame:
        yield from _bitmap(set_up, scene.layers[2])
    for layer in scene.layers:
        if not layer.is_drawn or set_up.changes_in_mid_frame:
            continue
        covers = [one for one in layers_in_front(scene, layer) if is_opaque(set_up, one)]
        if covers or scene.control & WINDOWS:
            yield from _hidden(set_up, layer, covers)


def _bitmap(set_up: SetUp, layer: Layer) -> Iterator[Suspicion]:
    """Only the sprites show. With no sprites either, `nothing-displayed` says so."""
    vram, mode = set_up.scene.memory.vram, set_up.scene.mode
    page = layer.bitmap_address - VRAM
    has_ink = vram[page : page + hw.MODE_4_PAGE].any()
    if has_ink and not set_up.history.ever_on & _bit(layer):
        message = tr(
            "this chooses Mode {mode} and leaves BG2 off, though its bitmap is drawn", mode=mode
        )
        yield _off(set_up, layer)._replace(message=message)
    elif (
        layer.is_on and mode > 3 and not has_ink and vram[hw.SECOND_PAGE - page :][:_PAGE_TOP].any()
    ):
        yield Suspicion(
            "layer-off",
            set_up.display_writer,
            tr(
                "this shows page {page} of the bitmap, and the drawing is on the other",
                page=int(page != 0),
            ),
            tr("an empty page shows"),
            tr(
                "flip bit 4 after drawing, or draw at {page_address:#010x}",
                page_address=VRAM + page,
            ),
            (Remedy(hw.DISPCNT),),
        )


def _off(set_up: SetUp, layer: Layer) -> Suspicion:
    return Suspicion(
        "layer-off",
        set_up.display_writer,
        tr(
            "this leaves BG{layer} off, though {line} sets it up",
            layer=layer.number,
            line=set_up.line_of(set_up.writer(layer.control_address)),
        ),
        tr("BG{layer} is not drawn", layer=layer.number),
        tr(
            "set BG{layer}_ON (bit {bit}) too; each store to REG_DISPCNT replaces all its bits",
            layer=layer.number,
            bit=LAYERS_SHIFT + layer.number,
        ),
        (Remedy(hw.DISPCNT, _bit(layer)),),
    )


def is_opaque(set_up: SetUp, layer: Layer) -> bool:
    """Whether a background has no transparent pixel in the tiles that are on the screen."""
    if layer.kind == "bitmap":
        page = set_up.scene.memory.vram[layer.bitmap_address & 0x1FFFF :][: hw.MODE_4_PAGE]
        return set_up.scene.mode == 3 or (set_up.scene.mode == 4 and bool(page.all()))
    tiles = set_up.tiles_of(layer)
    if not len(tiles) or set_up.scene.memory.vram[tiles.item(0) - VRAM :][:1].tolist() == [0]:
        return False  # as for most layers, whose first tile is blank
    data = set_up.tile_data(tiles, layer.tile_bytes)
    return bool((data if layer.colours == 256 else _HAS_COLOUR.take(data)).all())


def uncovering(number: int, cover: Layer) -> tuple[Remedy, ...]:
    """What could bring out the layer of this number from behind another."""
    alone = Remedy(hw.DISPCNT, 1 << (LAYERS_SHIFT + number), _bit(cover))
    offsets = hw.BLDCNT, hw.WININ, hw.BG0CNT + 2 * cover.number
    return alone, *map(Remedy, offsets)


def masked(set_up: SetUp, what: str, bit: int) -> Suspicion:
    """Windows that let a layer through nowhere."""
    on = [number for number in range(2) if set_up.scene.control & (WIN0 << number)]
    is_let_in = [n for n in on if (set_up.scene.register(hw.WININ) >> (8 * n + bit)) & 1]
    if is_let_in:
        offsets: tuple[int, ...] = tuple(at + 2 * is_let_in[0] for at in (hw.WIN0H, hw.WIN0V))
        fix = tr(
            "give the window a size: REG_WINxH is (left << 8) | right, "
            "and REG_WINxV is (top << 8) | bottom"
        )
    else:
        offsets = ()
        fix = tr(
            "set bit {bit} of REG_WININ, for inside window 0 (bit {high} for window 1), "
            "or of REG_WINOUT",
            bit=bit,
            high=bit + 8,
        )
    flat = [IO + at for at in offsets if not _has_width(set_up.scene.register(at))]
    return Suspicion(
        "wholly-covered",
        set_up.writer(*flat, *([] if is_let_in else [IO + hw.WININ])),
        tr("a window is on, and {what} is let through nowhere on the screen", what=what),
        tr("none of it can be seen"),
        fix,
        (
            Remedy(hw.DISPCNT, 1 << (LAYERS_SHIFT + bit)),
            *map(Remedy, (hw.WININ, hw.WINOUT, *offsets)),
        ),
    )


def _has_width(edges: int) -> bool:
    return (edges >> 8) < (edges & 255)


def _hidden(set_up: SetUp, layer: Layer, covers: list[Layer]) -> Iterator[Suspicion]:
    if layer.kind != "bitmap" and not (layer.entries.any() and _has_picture(set_up, layer)):
        return
    reasons = [reason.name for reason in why_layer_unseen(set_up.scene, layer.number)]
    if reasons == ["masked"]:
        yield masked(set_up, f"BG{layer.number}", layer.number)
    elif reasons == ["covered"] and covers:
        cover = covers[0]
        own, other = (set_up.writer(one.control_address) for one in (layer, cover))
        blames_cover = not is_own(set_up.program, own) or not cover.priority
        yield Suspicion(
            "wholly-covered",
            other if blames_cover and other else own,
            tr(
                "BG{layer} (priority {priority}) lies wholly behind BG{cover} "
                "(priority {cover_priority}), which has no transparent pixel",
                layer=layer.number,
                priority=layer.priority,
                cover=cover.number,
                cover_priority=cover.priority,
            ),
            tr("none of it can be seen"),
            tr(
                "give BG{cover} a higher number than BG{layer} in bits 0-1 of its REG_BGxCNT: "
                "0 is in front, and on a tie the lower layer is",
                cover=cover.number,
                layer=layer.number,
            ),
            (*uncovering(layer.number, cover), Remedy(layer.control_address - IO)),
        )
