"""Reading back the text that the library's text.s has on the screen.

A cell is known by the shape in its tile, which is compared with the program's own font. It counts
only if it can be read in the picture too.
"""

import re
import unicodedata

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.scene import TILE_BYTES, VRAM, Layer, Scene
from gbakit.console.display import TILE_MASK, Display
from gbakit.errors import InputError
from gbakit.machine.video.backgrounds import FLIP_X, FLIP_Y
from gbakit.program import Program

COLUMNS, ROWS = hw.WIDTH // 8, hw.HEIGHT // 8

_INKS = (1, 5)  # in a bank of text_tiles.s: the upper half's colour, and the lower's
_ICONS = dict(zip(range(127, 136), "□♥●★↑↓←→█", strict=True))  # from CHAR_MISSING on
_SYMBOLS = ("font_glyphs", "font_accents", "FONT_FIRST", "FONT_GLYPHS", "FONT_ACCENTS")


class TextReader:
    """For one program. A program without the library's text is refused."""

    def __init__(self, program: Program) -> None:
        if not {*_SYMBOLS, "TEXT_CHARBLOCK"} <= program.symbols.keys():
            message = tr(
                "only text drawn with the library's text.s can be read, "
                "and {file} has none of its symbols",
                file=program.path.name,
            )
            raise InputError(message, name="no-library-text")
        glyphs, accents, first, count, accent_count = map(program.address, _SYMBOLS)
        self._charblock = program.address("TEXT_CHARBLOCK")
        shapes = [
            (
                _ICONS.get(first + index) or chr(first + index),
                program.bytes_at(glyphs + 8 * index, 8),
            )
            for index in range(count)
        ]
        for index in range(accent_count):
            entry = program.bytes_at(accents + 10 * index, 10)
            shapes += [(chr(code), entry[2:]) for code in entry[:2]]
        self._letters = {shape: letter for letter, shape in reversed(shapes)}
        #: Letters that share a shape are read as the first of them.
        self._alike = {letter: self._letters[shape] for letter, shape in shapes}

    def _as_read(self, text: str) -> str:
        """A text as `contains` compares it. One that the font cannot show is refused."""
        text = unicodedata.normalize("NFC", text)
        for letter in text:
            if letter not in self._alike:
                message = tr(
                    "the font has no '{letter}', so this text is never on the screen", letter=letter
                )
                raise InputError(message, name="not-in-font")
        return _spaced("".join(self._alike[letter] for letter in text))

    def contains(self, display: Display, text: str) -> bool:
        """Whether a row has a text. Its ends count as spaces."""
        wanted = self._as_read(text)

        def is_in(lines: list[str]) -> bool:
            return any(wanted in _spaced(f" {line} ") for line in lines)

        layers = self._layers(display.scene)
        if len(layers) == 1 and not is_in(self._rows(display, layers[0], is_checked=False)):
            return False  # with no picture drawn
        return is_in(self.lines(display))

    def lines(self, display: Display) -> list[str]:
        """Twenty of thirty characters. Frames, meters and all else are spaces."""
        lines = [" " * COLUMNS] * ROWS
        for layer in self._layers(display.scene):
            rows = self._rows(display, layer, is_checked=True)
            lines = [
                "".join(old if new == " " else new for old, new in zip(line, row, strict=True))
                for line, row in zip(lines, rows, strict=True)
            ]
        return lines

    def _layers(self, scene: Scene) -> list[Layer]:
        """Even one that is off now, since it may have been on for some lines."""
        return [
            layer
            for layer in scene.layers
            if (layer.kind, layer.colours, layer.charblock) == ("regular", 16, self._charblock)
        ]

    def _rows(self, display: Display, layer: Layer, is_checked: bool) -> list[str]:
        """Of the cells that are wholly on the screen."""
        (left, top), scene = layer.scroll, display.scene
        x, y = -left % 8, -top % 8  # where the first of them is
        columns = (np.arange(COLUMNS - (x > 0)) + (left + x) // 8) % layer.columns
        rows = (np.arange(ROWS - (y > 0)) + (top + y) // 8) % layer.rows
        entries = layer.entries[rows[:, None], columns]
        tiles, which = np.unique(entries & TILE_MASK, return_inverse=True)
        which = which.reshape(entries.shape)
        offsets = layer.tiles_address - VRAM + TILE_BYTES * tiles[:, None] + np.arange(TILE_BYTES)
        data = scene.memory.vram[offsets] * (offsets < hw.TILE_SPRITES)
        indices = np.stack([data & 15, data >> 4], axis=-1).reshape(-1, 8, 8)
        shapes = np.packbits(_is_ink(indices), axis=-1, bitorder="little")
        letters = np.array([self._letters.get(shape.tobytes(), " ") for shape in shapes])[which]
        letters[(entries & (FLIP_X | FLIP_Y)) != 0] = " "
        if is_checked:
            letters[~_legible(display, layer, entries, indices[which], x, y)] = " "
        return [
            *("".join(row).ljust(COLUMNS) for row in letters.tolist()),
            *[" " * COLUMNS] * (y > 0),
        ]


def _is_ink(indices: np.ndarray) -> np.ndarray:
    is_ink: np.ndarray = (indices == _INKS[0]) | (indices == _INKS[1])
    return is_ink


def _spaced(text: str) -> str:
    return re.sub(" +", " ", text)


def _legible(
    display: Display, layer: Layer, entries: np.ndarray, indices: np.ndarray, x: int, y: int
) -> np.ndarray:
    """For each cell, whether the picture shows its ink, and in another colour than the rest.

    Either the memory as it is now accounts for most of the ink, which may be blended or partly
    covered; or each line of the screen has just that shape, whatever changed between lines.
    """
    rows, columns = entries.shape

    def by_cell(picture: np.ndarray) -> np.ndarray:
        part = picture[y : y + 8 * rows, x : x + 8 * columns]
        return part.reshape(rows, 8, columns, 8).swapaxes(1, 2)

    ink, colours = _is_ink(indices), by_cell(display.screen.array)
    own_rest = (indices != 0) & ~ink
    first_ink = np.take_along_axis(colours, ink.argmax(axis=-1)[..., None], axis=-1)
    is_like_ink = (colours == first_ink) & ink.any(axis=-1, keepdims=True)
    stands_out = (~ink & ~is_like_ink & ink.any(axis=-1, keepdims=True)).any(axis=(2, 3))
    has_shape = ~((ink & ~is_like_ink) | (own_rest & is_like_ink)).any(axis=(2, 3))
    memory = display.scene.memory
    palette = memory.palette.copy()
    palette.reshape(32, 16)[np.bincount(entries.ravel() >> 12).nonzero()[0][:, None], _INKS] ^= (
        0x7FFF
    )
    shown = by_cell(display.shown_pixels(Scene(memory._replace(palette=palette)).picture()))
    is_accounted_for = 2 * (shown & ink).sum(axis=(2, 3)) > ink.sum(axis=(2, 3))
    is_accounted_for &= layer.is_drawn
    has_shape &= (colours != by_cell(display.picture)).any(axis=(2, 3))
    legible: np.ndarray = stands_out & (is_accounted_for | has_shape)
    return legible
