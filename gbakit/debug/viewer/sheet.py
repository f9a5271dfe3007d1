"""The panels, and their cards laid out as one picture."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from gbakit.base.language import tr, tr_later
from gbakit.debug.viewer.blocks import (
    CARD_WIDTH,
    DIM,
    EDGE,
    GAP,
    INK,
    Block,
    beside,
    blank,
    flow,
    in_columns,
    stack,
    text,
)
from gbakit.debug.viewer.moment import Moment
from gbakit.debug.viewer.panels import (
    Cards,
    layer_cards,
    map_cards,
    palette_cards,
    register_cards,
    sprite_cards,
    tile_cards,
    vram_cards,
)
from gbakit.errors import InputError


class Panel(NamedTuple):
    """`title`, `legend` and `if_empty` are templates."""

    cards: Callable[[Moment, int], Cards]
    title: str
    legend: str
    if_empty: str = ""
    arrange: Callable[[Sequence[Block], int], Block] = flow


PANELS = {
    "layers": Panel(
        layer_cards.cards,
        tr_later("Layers"),
        tr_later("Each alone, before windows and blending. The checks are transparent."),
    ),
    "maps": Panel(
        map_cards.cards,
        tr_later("Maps"),
        tr_later("The dashes are the edge of the screen."),
        tr_later("No background is set up."),
    ),
    "tiles": Panel(
        tile_cards.cards,
        tr_later("Tiles"),
        tr_later("In the bank that they, or others loaded with them, are used with. Else grey."),
        tr_later("There are no tiles."),
    ),
    "palettes": Panel(
        palette_cards.cards,
        tr_later("Palettes"),
        tr_later("A row is a bank. A dot is a colour that nothing has written."),
    ),
    "sprites": Panel(
        sprite_cards.cards,
        tr_later("Sprites"),
        tr_later("The entries of OAM. In yellow, why one cannot be seen."),
        tr_later("The sprites are off, and OAM is empty."),
    ),
    "vram": Panel(
        vram_cards.cards,
        "VRAM",
        tr_later("Under the screenblocks' numbers: what was written, then what the display reads."),
    ),
    "registers": Panel(
        register_cards.cards,
        tr_later("Registers"),
        tr_later("Those of the display and sound that are in use, and who wrote each."),
        arrange=in_columns,
    ),
}

#: The panels to draw, each with the keys of its cards, or with none for all.
Choice = Mapping[str, Sequence[str]]


def parse_choice(texts: Iterable[str]) -> Choice:
    """Such as "layers,palettes" or "tiles:4,maps:0,maps:1"."""
    choice: dict[str, list[str]] = {}
    for word in ",".join(texts).split(","):
        name, _, key = word.strip().lower().partition(":")
        if name not in PANELS:
            message = tr(
                "there is no panel '{name}'; the panels are {names}",
                name=name[:40],
                names=", ".join(PANELS),
            )
            raise InputError(message, name="unknown-panel")
        choice.setdefault(name, []).extend([key] if key else [])
    return choice


def width_of(cards: int) -> int:
    """Of so many cards side by side."""
    return cards * (CARD_WIDTH + GAP) - GAP


def body(name: str, cards: Sequence[Block], width: int, is_tight: bool = False) -> Block:
    """A panel's cards under its title. If it `is_tight`, that is no wider than they are."""
    panel = PANELS[name]
    content = panel.arrange(cards, width) if cards else text(tr(panel.if_empty), DIM, width)
    width = min(width, max(content.width, CARD_WIDTH)) if is_tight else width
    title = _enlarged(text(tr(panel.title), INK))
    legend = text(tr(panel.legend) if cards else "", DIM, width)
    if title.width + GAP + legend.width <= width:
        heading = beside([title, stack([blank(1, 9), legend])], GAP)
    else:
        heading = stack([title, legend])
    return stack([stack([heading, blank(width, 1, EDGE)]), content], 5)


def draw(moment: Moment, title: str, choice: Choice | None = None, across: int = 0) -> Block:
    """The chosen panels, `across` cards wide; or all of them in two columns, under a title."""
    width = width_of(across or (2 if choice else 3))
    panels = [
        body(name, _chosen_cards(moment, name, keys, width), width, is_tight=bool(choice))
        for name, keys in (choice or dict.fromkeys(PANELS, ())).items()
    ]
    if choice:
        return _framed(flow(panels, width))
    content = stack(panels, GAP) if across else _in_two_columns(panels, width)
    heading = _enlarged(text(title, INK, content.width // 2))
    return _framed(stack([heading, content], 6))


def _chosen_cards(moment: Moment, name: str, keys: Sequence[str], width: int) -> list[Block]:
    cards = {key.lower(): card for key, card in PANELS[name].cards(moment, width)}
    for key in keys:
        if key.removeprefix("reg_") not in cards:
            message = tr(
                "at frame {frame}, {panel} has no '{key}'; it has: {keys}",
                frame=moment.frame,
                panel=name,
                key=key[:40],
                keys=", ".join(cards) or "-",
            )
            raise InputError(message, name="unknown-card")
    return [cards[key.removeprefix("reg_")] for key in keys or cards]


def _in_two_columns(panels: list[Block], width: int) -> Block:
    """The layers and maps, beside the tiles and palettes; the rest go where there is room."""
    ways = [
        [
            [p for p, side in zip(panels, (0, 0, 1, 1, *rest), strict=True) if side == n]
            for n in (0, 1)
        ]
        for rest in product((1, 0), repeat=len(panels) - 4)
    ]
    columns = min(ways, key=lambda way: max(sum(p.height for p in column) for column in way))
    return beside([stack(column, GAP, width) for column in columns], 2 * GAP)


def _enlarged(block: Block) -> Block:
    return Block(block.pixels.repeat(2, 0).repeat(2, 1))


def _framed(content: Block) -> Block:
    whole = blank(content.width + 2 * GAP, content.height + 2 * GAP - 4)
    whole.put(content, GAP, GAP - 4)
    return whole


def png(block: Block, scale: int) -> bytes:
    """The file."""
    from PIL import Image

    data, size = io.BytesIO(), (block.width * scale, block.height * scale)
    Image.fromarray(block.pixels).resize(size, Image.Resampling.NEAREST).save(data, "PNG")
    return data.getvalue()
