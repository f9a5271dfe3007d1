"""A sprite that does not fit what `gbakit asset` says of its sheet."""

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture import colour_use
from gbakit.checks.picture.scene import (
    PALETTE,
    SPRITE_COLOURS,
    TILE_BYTES,
    VRAM,
    Sprite,
)
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.machine.video import sprite_bits
from gbakit.machine.video import sprites as obj

_TILES = VRAM + hw.TILE_SPRITES


def unloaded_sheet(set_up: SetUp, sprite: Sprite) -> str:
    """The name of the sheet that has this sprite's tile and shape, if there is one."""
    symbols = set_up.program.symbols
    for name in (name.removesuffix("_SHAPE") for name in symbols if name.endswith("_SHAPE")):
        first, end = (symbols.get(f"{name}_{part}_TILE", 0) for part in ("FIRST", "END"))
        if first <= sprite.tile < end and _sides(symbols[f"{name}_SHAPE"]) == (
            sprite.width,
            sprite.height,
        ):
            return next((label for label in set_up.program.labels if label.upper() == name), "")
    return ""


def _sides(form: int) -> tuple[int, int]:
    return int(obj.WIDTHS[obj.form_of(form)]), int(obj.HEIGHTS[obj.form_of(form)])


def shape(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    """A sheet of `gbakit asset` says what size its frames have."""
    first = _TILES + TILE_BYTES * sprite.tile
    load = set_up.load_at(first)
    form = set_up.constant(load, "SHAPE") if load else None
    if load is None or form is None:
        return None
    width, height = _sides(form)
    colours = 256 if form & sprite_bits.MANY_COLOURS else 16
    if colours != sprite.colours:
        return colour_use.wrong_depth(
            sprite.name,
            sprite.colours,
            set_up.writer(sprite.address),
            colour_use.sprite_depth_bit(),
        )
    frame_bytes = width * height * sprite.tile_bytes // 64
    if (width, height) != (sprite.width, sprite.height):
        writer = set_up.writer(sprite.address + 2)
        message = tr(
            "sprite {sprite} is {width}x{height}, but the frames of `{asset}` are "
            "{frame_width}x{frame_height}",
            sprite=sprite.number,
            width=sprite.width,
            height=sprite.height,
            asset=load.asset,
            frame_width=width,
            frame_height=height,
        )
        fix = tr("give it the shape {constant}", constant=load.constant("SHAPE"))
    elif (first - load.start) % frame_bytes:
        writer = set_up.writer(sprite.address + 4)
        message = tr(
            "sprite {sprite} starts at tile {tile}, in the middle of a frame of `{asset}`",
            sprite=sprite.number,
            tile=sprite.tile,
            asset=load.asset,
        )
        fix = tr(
            "each frame takes {count} tiles: multiply its number by {constant}",
            count=frame_bytes // TILE_BYTES,
            constant=load.constant("FRAME_TILES"),
        )
    else:
        return None
    effect = tr("it shows a part of the picture, or pieces of several")
    return Suspicion("sprite-shape", writer, message, effect, fix)


def bank(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    """A bare tile number has bank 0, which is another sheet's. Any other bank is taken as meant."""
    load = (
        None
        if sprite.bank or sprite.colours == 256
        else set_up.load_at(_TILES + TILE_BYTES * sprite.tile)
    )
    if load is None or not set_up.constant(load, "FIRST_BANK"):
        return None
    colours = set_up.load_at(PALETTE + 2 * SPRITE_COLOURS + 2)
    if colours is None or not colours.is_placed or colours.asset == load.asset:
        return None
    return Suspicion(
        "wrong-bank",
        set_up.writer(sprite.address + 4),
        tr(
            "sprite {sprite} shows tiles of `{asset}` with palette bank 0, "
            "which is that of `{other}`",
            sprite=sprite.number,
            asset=load.asset,
            other=colours.asset,
        ),
        tr("it has the wrong colours"),
        tr(
            "attribute 2 has the bank in bits 12-15: take all of it from `{frames}`, "
            "or from a frame's constant",
            frames=f"{load.asset}_frames",
        ),
    )
