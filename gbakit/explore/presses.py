"""Sequences of button presses, and a random player that makes them."""

import random
from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from gbakit.console.interface import button_mask

_ACROSS = (0, button_mask("left"), button_mask("right"))
_UPRIGHT = (0, button_mask("up"), button_mask("down"))
# Each button, with the chances that a style may give it.
_BUTTONS = {
    button_mask("a"): (0.1, 0.4, 0.6),
    button_mask("b"): (0.0, 0.2, 0.5, 1.0),
    button_mask("l"): (0.0, 0.0, 0.2),
    button_mask("r"): (0.0, 0.0, 0.2),
}
_MENU_BUTTONS = (button_mask("start"), button_mask("select"))
# For a player who presses one thing at a time. None stands for a direction.
_SINGLES = (0, 0, 0, None, None, None, *map(button_mask, ["a", "a", "b", "l", "r"]))
_LENGTHS = ((1, 2, 4), (3, 6, 10, 16), (3, 6, 10, 16), (3, 6, 10, 16), (8, 16, 32), (4, 16, 48))
_MOST_PRESSES = 40  # in a rhythm


class Press(NamedTuple):
    """Buttons held for some frames."""

    keys: int
    frames: int


Presses = tuple[Press, ...]


def length_of(presses: Iterable[Press]) -> int:
    return sum(press.frames for press in presses)


def joined(presses: Iterable[Press]) -> Presses:
    """The same input, with neighbours that hold the same buttons made one."""
    found: list[Press] = []
    for press in presses:
        if found and found[-1].keys == press.keys:
            found[-1] = Press(press.keys, found[-1].frames + press.frames)
        elif press.frames:
            found.append(press)
    return tuple(found)


class Style(NamedTuple):
    """A player's habits for a few seconds: a favourite direction, and how often each button.

    One who plays `singly`, as menus and boards need, never presses two things together.
    """

    direction: int
    steadiness: float
    chances: tuple[float, ...]
    menu_chance: float
    singly: bool

    @classmethod
    def drawn(cls, rng: random.Random, singly_chance: float = 0.25) -> "Style":
        chances = tuple(rng.choice(choices) for choices in _BUTTONS.values())
        steadiness, singly = rng.choice((0.0, 0.6, 0.9)), rng.random() < singly_chance
        menu_chance = 0.15 * (rng.random() < (0.5 if singly else 0.15))
        return cls(_direction(rng), steadiness, chances, menu_chance, singly)

    def keys(self, rng: random.Random) -> int:
        """Never opposite directions, nor the four buttons with which games reset."""
        if rng.random() < self.menu_chance:
            return rng.choice(_MENU_BUTTONS)
        direction = self.direction if rng.random() < self.steadiness else _direction(rng)
        if self.singly:
            single = rng.choice(_SINGLES)
            return direction if single is None else single
        pairs = zip(_BUTTONS, self.chances, strict=True)
        return direction | sum(button for button, chance in pairs if rng.random() < chance)


def _direction(rng: random.Random) -> int:
    across = rng.choices(_ACROSS, (1, 2, 2))[0]
    return across | rng.choices(_UPRIGHT, (4 if across else 1, 1, 1))[0]


def rhythm(rng: random.Random, frames: int) -> list[int]:
    """Lengths of presses that add up to at least `frames`, unless they are very short."""
    choices, lengths = rng.choice(_LENGTHS), list[int]()
    while sum(lengths) < frames and len(lengths) < _MOST_PRESSES:
        lengths.append(rng.choice(choices))
    return lengths


def again(rng: random.Random, last: Presses, lengths: list[int]) -> Presses:
    """What brought something new may do so again: the last few buttons, round and round."""
    keys = [press.keys for press in last[-rng.choice((1, 1, 2, 4)) :]]
    keys += [0] * (rng.random() < 0.5)
    return tuple(Press(*pair) for pair in zip(cycle(keys), lengths, strict=False))
