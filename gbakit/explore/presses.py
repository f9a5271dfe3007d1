"""Sequences of button presses, and a random player that makes them."""

import random
from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from gbakit.console.button_masks import BUTTONS, button_mask

_ACROSS = (0, *[button_mask("left"), button_mask("right")] * 2)
_UPRIGHT = (0, 0, 0, 0, button_mask("up"), button_mask("down"))
# Each button, with the chances that a style may give it.
_BUTTONS = {
    button_mask("a"): (0.1, 0.4, 0.6),
    button_mask("b"): (0.0, 0.2, 0.5, 1.0),
    button_mask("l"): (0.0, 0.0, 0.2),
    button_mask("r"): (0.0, 0.0, 0.2),
}
_MENU_BUTTONS = (button_mask("start"), button_mask("select"))
# For a player who presses one thing at a time, with how many of these they use.
_SINGLES = tuple(map(button_mask, (*BUTTONS, "a", "a", "left", "right", "down")))
_SINGLES_USED = (1, 2, 3, 4, 6, 8, len(_SINGLES), len(_SINGLES))
_TAP_LENGTHS = ((2,), (2,), (1, 2, 4), (2, 2, 10), (3, 6, 10, 16))
_LENGTHS = ((1, 2, 4), (3, 6, 10, 16), (3, 6, 10, 16), (3, 6, 10, 16), (8, 16, 32), (4, 16, 48))
_MOST_PRESSES = 100  # in a rhythm


class Press(NamedTuple):
    """Buttons held for some frames."""

    keys: int
    frames: int


Presses = tuple[Press, ...]


def length_of(presses: Iterable[Press]) -> int:
    return sum(press.frames for press in presses)


def first_frames(presses: Iterable[Press], frames: int) -> Presses:
    """The input of so many frames."""
    found = []
    for press in presses:
        if frames > 0:
            found.append(Press(press.keys, min(frames, press.frames)))
        frames -= press.frames
    return tuple(found)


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

    One who has `singles`, as menus and boards need, presses one of them at a time. Leaving the
    other buttons out keeps them from undoing things (swarm testing: Groce and others, 2012).
    """

    direction: int
    steadiness: float
    chances: tuple[float, ...]
    menu_chance: float
    singles: tuple[int, ...] = ()
    taps: bool = False  # it lets go after each

    @classmethod
    def drawn(cls, rng: random.Random, singles_chance: float = 0.25) -> "Style":
        if rng.random() < singles_chance:
            singles = tuple(rng.sample(_SINGLES, rng.choice(_SINGLES_USED)))
            return cls(0, 0, (), 0, singles, rng.random() < 0.6)
        chances = tuple(rng.choice(choices) for choices in _BUTTONS.values())
        steadiness, menu_chance = rng.choice((0.0, 0.6, 0.9)), 0.15 * (rng.random() < 0.15)
        return cls(_direction(rng), steadiness, chances, menu_chance)

    @classmethod
    def tapping(cls, rng: random.Random) -> "Style":
        """Of most buttons."""
        singles = tuple(each for each in _SINGLES if rng.random() < 0.8)
        return cls(0, 0, (), 0, singles or _SINGLES, True)

    def rhythm(self, rng: random.Random, frames: int) -> list[int]:
        """Lengths of presses that add up to at least `frames`, unless they are very short."""
        choices, lengths = rng.choice(_TAP_LENGTHS if self.taps else _LENGTHS), list[int]()
        while frames > 0 and len(lengths) < _MOST_PRESSES:
            lengths.append(rng.choice(choices))
            frames -= lengths[-1]
        return lengths

    def presses(self, rng: random.Random, lengths: Iterable[int]) -> Presses:
        return tuple(
            Press(0 if self.taps and not number & 1 else self.keys(rng), frames)
            for number, frames in enumerate(lengths, rng.getrandbits(1))
        )

    def keys(self, rng: random.Random) -> int:
        """Never opposite directions, nor the four buttons with which games reset."""
        if self.singles:
            return rng.choice(self.singles) if self.taps or rng.random() < 0.7 else 0
        if rng.random() < self.menu_chance:
            return rng.choice(_MENU_BUTTONS)
        direction = self.direction if rng.random() < self.steadiness else _direction(rng)
        pairs = zip(_BUTTONS, self.chances, strict=True)
        return direction | sum(button for button, chance in pairs if rng.random() < chance)


def _direction(rng: random.Random) -> int:
    across = rng.choice(_ACROSS)
    return across | rng.choice(_UPRIGHT if across else _UPRIGHT[-3:])


def again(rng: random.Random, last: Presses, lengths: list[int]) -> Presses:
    """What brought something new may do so again: the last few buttons, round and round."""
    keys = [press.keys for press in last[-rng.choice((1, 1, 2, 4)) :]]
    keys += [0] * (rng.random() < 0.5)
    return tuple(Press(*pair) for pair in zip(cycle(keys), lengths, strict=False))


def varied(rng: random.Random, presses: Presses, style: Style) -> Presses:
    """With a few presses dropped, or brief ones put in."""
    found = list(presses)
    for _ in range(rng.choice((0, 1, 1, 2, 3))):
        at = rng.randrange(len(found))
        if len(found) > 1 and rng.random() < 0.4:
            del found[at]
        else:
            found[at:at] = Press(style.keys(rng), 2), Press(0, 2)
    return tuple(found)
