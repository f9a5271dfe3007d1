"""`Block`: a rectangle of pixels that knows what it shows, and ways to put blocks together."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gbakit.base.colours import to_rgb
from gbakit.base.text import printable
from gbakit.debug.viewer import pixel_font
from gbakit.debug.viewer.subjects import Subject
from gbakit.machine.video.buffers import TRANSPARENT

Colour = tuple[int, int, int]

BACK, EDGE = (14, 16, 22), (58, 65, 86)
INK, DIM, WARNING = (232, 234, 240), (154, 162, 182), (255, 204, 102)
#: BG0 to BG3, and the sprites.
LAYER_COLOURS = (
    (143, 180, 255),
    (111, 220, 150),
    (255, 160, 110),
    (214, 160, 255),
    (255, 140, 180),
)
CARD_WIDTH, GAP = 280, 12
LINE = pixel_font.LINE_HEIGHT

_CHECKS = np.array([(30, 34, 45), (40, 45, 59)], np.uint8)

Finder = Callable[[int, int], Subject]


class Spot(NamedTuple):
    """A part of a block. `find` takes a place within it."""

    left: int
    top: int
    width: int
    height: int
    find: Finder


@dataclass
class Block:
    """`pixels` are rows of 8-bit red, green and blue. Of `spots` that overlap, the last counts."""

    pixels: np.ndarray
    spots: list[Spot] = field(default_factory=list)

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    def put(self, other: "Block", x: int, y: int) -> None:
        """Copy in as much of another block as fits."""
        area = self.pixels[y : y + other.height, x : x + other.width]
        area[:] = other.pixels[: area.shape[0], : area.shape[1]]
        self.spots += [Spot(x + left, y + top, *rest) for left, top, *rest in other.spots]  # type: ignore[arg-type]

    def write(self, text: str, x: int, y: int, colour: Colour = INK) -> None:
        """Draw one line over what is there."""
        ink = pixel_font.ink(printable(text))
        area = self.pixels[y : y + LINE, x : x + ink.shape[1]]
        area[ink[: area.shape[0], : area.shape[1]]] = colour

    def showing(self, find: Finder) -> "Block":
        """This block, with a subject wherever it has none."""
        return Block(self.pixels, [Spot(0, 0, self.width, self.height, find), *self.spots])

    def subject_at(self, x: int, y: int) -> Subject | None:
        for left, top, width, height, find in reversed(self.spots):
            if 0 <= x - left < width and 0 <= y - top < height:
                return find(x - left, y - top)
        return None


def blank(width: int, height: int, colour: Colour = BACK) -> Block:
    return Block(np.tile(np.array(colour, np.uint8), (1, width, 1)).repeat(height, 0))


@functools.cache
def _rgb() -> np.ndarray:
    """By 15-bit colour; from TRANSPARENT on, the two colours of the checks."""
    return np.vstack([to_rgb(np.arange(TRANSPARENT)), _CHECKS])


def picture(colours: np.ndarray) -> Block:
    """15-bit colours. Checks of one tile show through the transparent ones."""
    rows, columns = (((np.arange(size, dtype=np.uint16) >> 3) & 1) for size in colours.shape)
    checks = (rows[:, None] ^ columns) & (colours >> 15)
    return Block(_rgb().take(colours | checks, axis=0))


def text(words: str, colour: Colour = DIM, width: int = CARD_WIDTH) -> Block:
    """As many lines as it takes."""
    return Block(_lines(printable(words), colour, width))


@functools.lru_cache(maxsize=2048)
def _lines(words: str, colour: Colour, width: int) -> np.ndarray:
    lines = pixel_font.wrapped(words, width)
    block = blank(max(map(pixel_font.width_of, lines), default=0), LINE * len(lines))
    for number, line in enumerate(lines):
        block.write(line, 0, number * LINE, colour)
    block.pixels.flags.writeable = False
    return block.pixels


def stack(blocks: Iterable[Block], gap: int = 0, width: int = 0) -> Block:
    """One below another, in a block at least `width` wide."""
    parts = [block for block in blocks if block.height]
    height = sum(part.height + gap for part in parts) - gap
    whole, y = blank(max([width, *(part.width for part in parts)]), max(height, 0)), 0
    for part in parts:
        whole.put(part, 0, y)
        y += part.height + gap
    return whole


def beside(blocks: Sequence[Block], gap: int = 0) -> Block:
    """From left to right, with their tops level."""
    width = sum(block.width + gap for block in blocks) - gap
    whole, x = blank(width, max(block.height for block in blocks)), 0
    for block in blocks:
        whole.put(block, x, 0)
        x += block.width + gap
    return whole


def flow(blocks: Iterable[Block], width: int, gap: int = GAP) -> Block:
    """In rows that fit a width, as words are in lines."""
    rows: list[list[Block]] = []
    for block in blocks:
        if not rows or sum(other.width + gap for other in rows[-1]) + block.width > width:
            rows.append([])
        rows[-1].append(block)
    return stack([beside(row, gap) for row in rows], gap * 2 // 3)


def in_columns(cards: Sequence[Block], width: int) -> Block:
    """Down one column and then the next, as in a newspaper."""
    count = max(1, (width + GAP) // (CARD_WIDTH + GAP))
    total, above = sum(card.height + GAP // 2 for card in cards), 0
    columns: dict[int, list[Block]] = {}
    for card in cards:
        columns.setdefault((above + card.height // 2) * count // total, []).append(card)
        above += card.height + GAP // 2
    return beside([stack(column, GAP // 2) for column in columns.values()], GAP)


def titled(title: str, colour: Colour, detail: str = "", width: int = CARD_WIDTH) -> Block:
    """A card's first line."""
    name = text(title, colour, width)
    return beside([name, text(detail, DIM, width - name.width - 6)], 6)
