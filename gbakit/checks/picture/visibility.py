"""Why a sprite or a layer cannot be seen. No reasons means that some of it can be."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.incident_context import listed
from gbakit.checks.picture.scene import (
    IO,
    PALETTE,
    SPRITE_COLOURS,
    SPRITE_LAYER,
    Layer,
    Scene,
    Sprite,
)
from gbakit.machine.video.buffers import SPRITES

FIRST_BITMAP_TILE = 512  # of the sprites, in Modes 3 to 5
_DISPCNT = IO + hw.DISPCNT


class Reason(NamedTuple):
    """`name` is for programs and `message` for people. `address` is the deciding halfword."""

    name: str
    message: str
    address: int


def why_sprite_unseen(scene: Scene, number: int) -> list[Reason]:
    """Every setting that hides a sprite; or else the one thing about the picture that does."""
    sprite = scene.sprites[number]
    reasons = [*_blanked(scene), *_sprite_settings(scene, sprite)]
    return reasons or list(_sprite_in_picture(scene, sprite))


def why_layer_unseen(scene: Scene, number: int) -> list[Reason]:
    """The same for BG0 to BG3."""
    layer = scene.layers[number]
    reasons = [*_blanked(scene), *_layer_settings(scene, layer)]
    return reasons or list(_layer_in_picture(scene, layer))


def lines_out_of_time(scene: Scene, sprite: Sprite) -> np.ndarray:
    """The lines of the screen on which the sprites before this one leave it too few cycles."""
    spent = np.zeros(hw.HEIGHT, np.int64)
    for other in scene.sprites[: sprite.number + 1]:
        if not other.is_hidden:
            spent[max(other.y, 0) : other.y + other.box[1]] += other.line_cycles
    lines = np.flatnonzero(spent > scene.line_cycles)
    return lines[(lines >= sprite.y) & (lines < sprite.y + sprite.box[1])]


def _blanked(scene: Scene) -> Iterator[Reason]:
    if scene.is_blanked:
        yield Reason("forced-blank", tr("REG_DISPCNT has forced blank (bit 7) on"), _DISPCNT)


def _sprite_settings(scene: Scene, sprite: Sprite) -> Iterator[Reason]:
    at = sprite.address
    if not scene.sprites_on:
        yield Reason("sprites-off", tr("REG_DISPCNT leaves the sprites off (bit 12)"), _DISPCNT)
    if sprite.is_hidden:
        yield Reason("hidden", tr("bit 9 of its attribute 0 hides it"), at)
        return
    if not sprite.width:
        yield Reason("forbidden-shape", tr("its attribute 0 has shape 3, which does not exist"), at)
        return
    if sprite.mode == "window":
        message = tr("its attribute 0 makes it a part of the sprites' window, which is not drawn")
        yield Reason("window-sprite", message, at)
    if not sprite.is_on_screen:
        message = tr("it is off the screen, at x = {x}, y = {y}", x=sprite.x, y=sprite.y)
        yield Reason("off-screen", message, at if sprite.y >= hw.HEIGHT else at + 2)
    if scene.is_bitmap and sprite.tile < FIRST_BITMAP_TILE:
        message = tr(
            "its tile is {tile}, and in Mode {mode} the tiles below 512 are not drawn",
            tile=sprite.tile,
            mode=scene.mode,
        )
        yield Reason("tile-under-bitmap", message, at + 4)
    elif not sprite.pixels.any():
        message = tr(
            "its tiles, from number {tile} at {address:#010x}, are wholly transparent",
            tile=sprite.tile,
            address=int(sprite.tile_addresses()[0, 0]),
        )
        yield Reason("transparent", message, at + 4)


def _sprite_in_picture(scene: Scene, sprite: Sprite) -> Iterator[Reason]:
    number, at = sprite.number, sprite.address
    if (scene.picture() != scene.picture(without_sprites=[number])).any():
        return
    others = [other for other in range(SPRITES) if other != number]
    alone = scene.indices([SPRITE_LAYER], others, windows=False)
    own = alone != 0
    if not own.any() and sprite.is_affine:
        message = tr(
            "with matrix {number}, which is {values}, its box shows only transparent pixels",
            number=sprite.matrix_number,
            values=", ".join(map(str, sprite.matrix)),
        )
        yield Reason("matrix", message, sprite.matrix_address)
    elif not own.any():
        yield Reason("off-screen", tr("only transparent pixels of it are on the screen"), at + 2)
    elif not scene.indices([SPRITE_LAYER], _not_windows(scene, others))[own].any():
        yield Reason("masked", tr("the windows leave out the sprites there"), IO + hw.WININ)
    elif np.isin(np.flatnonzero(own.any(axis=1)), lines_out_of_time(scene, sprite)).all():
        message = tr("the sprites before it use up all the time that its lines have for sprites")
        yield Reason("out-of-time", message, at)
    elif not (scene.indices(None, others)[own] >= SPRITE_COLOURS).any():
        in_front = [layer for layer in scene.layers if layer.priority < sprite.priority]
        message = tr(
            "its priority is {priority}, which puts it behind {layers}",
            priority=sprite.priority,
            layers=_covering(scene, in_front, own),
        )
        yield Reason("covered", message, at + 4)
    elif (scene.indices() != scene.indices(None, [number])).any():
        yield _same_colour(int(alone[own][0]))
    elif (scene.indices()[own] != alone[own]).all() or (
        scene.indices(None, range(number, SPRITES))[own] >= SPRITE_COLOURS
    ).all():
        yield Reason("covered-by-sprites", tr("other sprites cover all of it"), at)


def _not_windows(scene: Scene, numbers: list[int]) -> list[int]:
    return [number for number in numbers if scene.sprites[number].mode != "window"]


def _layer_settings(scene: Scene, layer: Layer) -> Iterator[Reason]:
    if layer.kind is None:
        message = tr("Mode {mode} has no BG{layer}", mode=scene.mode, layer=layer.number)
        yield Reason("not-in-mode", message, _DISPCNT)
    if not layer.is_on:
        message = tr(
            "REG_DISPCNT leaves BG{layer} off (bit {bit})", layer=layer.number, bit=8 + layer.number
        )
        yield Reason("layer-off", message, _DISPCNT)


def _layer_in_picture(scene: Scene, layer: Layer) -> Iterator[Reason]:
    number, rest = layer.number, scene.layers_on - {layer.number}
    if (scene.picture() != scene.picture(rest)).any():
        return
    alone = scene.indices([number], windows=False)
    own = alone != 0
    if not own.any():
        yield _empty(layer)
    elif not scene.indices([number]).any():
        message = tr("the windows leave out BG{layer} wherever it has pixels", layer=number)
        yield Reason("masked", message, IO + hw.WININ)
    elif (in_front := layers_in_front(scene, layer)) and scene.indices(
        [other.number for other in in_front]
    )[scene.indices([number]) != 0].all():
        message = tr(
            "its priority is {priority}, which puts it behind {layers}",
            priority=layer.priority,
            layers=_covering(scene, in_front, own),
        )
        yield Reason("covered", message, layer.control_address)
    elif (scene.indices()[own] >= SPRITE_COLOURS).all():
        yield Reason("covered-by-sprites", tr("sprites cover all of it"), layer.control_address)
    elif scene.mode in (3, 5):
        message = tr("all of its pixels have the colour of the backdrop")
        yield Reason("same-colour", message, layer.bitmap_address)
    else:
        yield _same_colour(int(alone[own][0]))


def layers_in_front(scene: Scene, layer: Layer) -> list[Layer]:
    """Of two with the same priority, that with the lower number is in front."""
    rank = layer.priority, layer.number
    return [one for one in scene.layers if one.is_drawn and (one.priority, one.number) < rank]


def _empty(layer: Layer) -> Reason:
    if layer.kind == "bitmap":
        message = tr("the part of its bitmap that is on the screen is wholly transparent")
        return Reason("transparent", message, layer.bitmap_address)
    if not layer.on_screen.any():
        message = tr("its matrix and origin put all of its map off the screen")
        return Reason("off-screen", message, layer.matrix_address + 8)
    message = tr(
        "the part of its map (screenblock {screenblock}) that is on the screen "
        "names only transparent tiles of charblock {charblock}",
        screenblock=layer.screenblock,
        charblock=layer.charblock,
    )
    return Reason("transparent", message, layer.control_address)


def _covering(scene: Scene, layers: list[Layer], pixels: np.ndarray) -> str:
    """The names of those layers that have something at these pixels."""
    drawn = [layer.number for layer in layers if layer.is_drawn]
    return listed([f"BG{n}" for n in drawn if scene.indices([n])[pixels].any()] or ["BG"])


def _same_colour(index: int) -> Reason:
    message = tr("it is drawn, but in the same colours as what is behind it")
    return Reason("same-colour", message, PALETTE + 2 * index)
