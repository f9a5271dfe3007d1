"""What a program has on the screen, for tests to ask about: sprites and entries of maps.

It is read from video memory, so it works on any console. That something can be seen is checked
against the picture that the console gave.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbakit.base.colours import to_rgb
from gbakit.base.language import tr
from gbakit.checks.picture.scene import SPRITE_LAYER, Scene, Sprite
from gbakit.console.screen import Screen
from gbakit.errors import InputError, ProgramError
from gbakit.machine.still_picture import VideoMemory
from gbakit.machine.video.backgrounds import FLIP_X, FLIP_Y
from gbakit.machine.video.buffers import SPRITES
from gbakit.machine.video.sprite_bits import HIDDEN

TILE_MASK = 1023


@dataclass(frozen=True)
class SpriteState:
    """An entry of OAM. `x` and `y` are its box's corner, negative past the left or the top."""

    number: int
    x: int
    y: int
    width: int
    height: int
    tile: int
    bank: int
    priority: int
    flips_x: bool
    flips_y: bool
    visible: bool


@dataclass(frozen=True)
class Cell:
    """An entry of a map: its whole `value`, and the parts of that."""

    value: int
    tile: int
    bank: int
    flips_x: bool
    flips_y: bool


class Display:
    """Video memory as a frame ended, and that frame's picture."""

    def __init__(
        self,
        memory: VideoMemory,
        screen: Callable[[], Screen],
        earlier_attributes: Callable[[int], list[list[int]]] = lambda _: [],
    ) -> None:
        self.scene, self._screen = Scene(memory), screen
        self._earlier_attributes = earlier_attributes

    @cached_property
    def screen(self) -> Screen:
        return self._screen()

    @cached_property
    def picture(self) -> np.ndarray:
        """What the memory would show if it had stood still."""
        return self.scene.picture()

    def shown_pixels(self, otherwise: np.ndarray, picture: np.ndarray | None = None) -> np.ndarray:
        """Where `picture` differs from another, and the screen really had `picture`'s colour.

        Emulators round blended colours differently, so that may be one step off.
        """
        picture = self.picture if picture is None else picture
        shown: np.ndarray = picture != otherwise
        doubtful = shown & (picture != self.screen.array)
        if doubtful.any():
            real, wanted, other = (
                (to_rgb(colours[doubtful]) >> 3).astype(int)
                for colours in (self.screen.array, picture, otherwise)
            )
            off, further = np.abs(real - wanted).max(axis=-1), np.abs(real - other).max(axis=-1)
            shown[doubtful] = (off <= 1) & (off < further)
        return shown

    def sprite(self, number: int) -> SpriteState:
        if not 0 <= number < SPRITES:
            message = tr("the sprites are numbered from 0 to 127, not {number}", number=number)
            raise InputError(message, name="no-such-sprite")
        sprite = Sprite(self.scene.memory, number)
        return SpriteState(
            *(number, sprite.x, sprite.y, sprite.width, sprite.height),
            *(sprite.tile, sprite.bank, sprite.priority, sprite.flips_x, sprite.flips_y),
            self._is_visible(sprite) or self._was_visible(sprite),
        )

    def sprites(self, tile: int | None = None) -> list[SpriteState]:
        """Those that can be seen; with `tile`, whose first tile is its low ten bits."""
        tiles = self.scene.memory.oam[2::4] & TILE_MASK
        numbers = range(SPRITES) if tile is None else np.flatnonzero(tiles == (tile & TILE_MASK))
        return [state for number in numbers if (state := self.sprite(int(number))).visible]

    def _is_visible(self, sprite: Sprite) -> bool:
        """Whether the picture would differ without it, and without its copies in the same place."""
        if not sprite.is_on_screen or sprite.mode == "window":
            return False
        entries = self.scene.memory.oam.reshape(SPRITES, 4)[:, :3]
        copies = np.flatnonzero((entries == sprite.attributes).all(axis=1)).tolist()
        return bool(self.shown_pixels(self.scene.picture(without_sprites=copies)).any())

    def _was_visible(self, sprite: Sprite) -> bool:
        """Whether the screen has it from before it was changed, or the sprites were turned off."""
        looks = self._earlier_attributes(sprite.number)
        if not self.scene.sprites_on and sprite.is_on_screen:
            looks = [*looks, sprite.attributes]
        elif all(attributes == sprite.attributes for attributes in looks):
            return False
        if np.array_equal(self.screen.array, self.picture):
            return False
        memory, layers = self.scene.memory, self.scene.layers_on
        behind = self.scene.picture(layers - {SPRITE_LAYER})
        for attributes in looks:
            oam = memory.oam.copy()
            oam[::4] = HIDDEN
            oam[4 * sprite.number :][:3] = attributes
            alone = Scene(memory._replace(oam=oam)).picture(layers | {SPRITE_LAYER})
            if (self.shown_pixels(behind, alone) & (self.screen.array != self.picture)).any():
                return True
        return False

    def map_entry(self, number: int, column: int, row: int) -> Cell:
        if not 0 <= number < len(self.scene.layers):
            message = tr("the backgrounds are numbered from 0 to 3, not {number}", number=number)
            raise InputError(message, name="no-such-layer")
        layer = self.scene.layers[number]
        if layer.kind not in ("regular", "affine"):
            message = tr("BG{layer} has no map in Mode {mode}", layer=number, mode=self.scene.mode)
            raise ProgramError(message, name="no-map")
        if not (0 <= column < layer.columns and 0 <= row < layer.rows):
            message = tr(
                "column {column}, row {row} is outside the map of BG{layer}, "
                "which is {columns}x{rows}",
                column=column,
                row=row,
                layer=number,
                columns=layer.columns,
                rows=layer.rows,
            )
            raise ProgramError(message, name="outside-map")
        value = int(layer.entries[row, column])
        return Cell(
            value, value & TILE_MASK, value >> 12, bool(value & FLIP_X), bool(value & FLIP_Y)
        )
