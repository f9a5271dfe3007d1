"""The lines of a route, and random changes to them."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from gbakit.explore.presses import Press, Style
from gbakit.playthrough import script as s
from gbakit.playthrough.recorder import holding
from gbakit.program.values.syntax import Name, Number, Operation

_LENGTHS = (2, 4, 6, 8, 10, 12, 16, 20, 24, 32)
_LONGEST_WAIT = 130
_LEAST_COUNTS, _RECOUNTS = 5, (1, 1, 1, 2, 2, 3, 5, -1, -1, -2, -3)
_NUDGES = (1, 1, 2, 2, 3, 4, 6, 8, 12, 16)


@dataclass(frozen=True)
class Move:
    """A line: a `press`, or else any `steps`. `number` is its place in the old route, if any."""

    text: str
    press: Press | None = None
    steps: tuple[s.Step, ...] = ()
    number: int | None = None

    @classmethod
    def pressing(cls, keys: int, frames: int) -> "Move":
        return cls(holding(keys, frames), Press(keys, frames))

    @classmethod
    def written(cls, text: str, steps: tuple[s.Step, ...], number: int) -> "Move":
        match steps:
            case [s.Step(action=s.Wait(Number(value=frames), keys), via=None)] if frames > 0:
                return cls(text, Press(keys, frames), steps, number)
        return cls(text, None, steps, number)

    @property
    def wait(self) -> s.WaitUntil | None:
        """The line's action, if it is itself an `until`."""
        match self.steps:
            case [s.Step(action=s.WaitUntil(is_expectation=False) as wait, via=None)]:
                return wait
        return None

    @property
    def bound(self) -> int:
        """The frames after an `until`'s `within`, if they are a plain number; or 0."""
        wait = self.wait
        return wait.frames.value if wait and isinstance(wait.frames, Number) else 0

    @property
    def must_stay(self) -> bool:
        """A comment or an expectation is never dropped."""
        return not self.press and all(s.is_expectation(step.action) for step in self.steps)

    def within(self, frames: int) -> "Move":
        """The same `until`, with another bound."""
        assert self.wait
        step = replace(self.steps[0], action=replace(self.wait, frames=Number(frames, str(frames))))
        text = re.sub(r"(?i)\bwithin\s+\w+", f"within {frames}", self.text, count=1)
        return replace(self, text=text, steps=(step,))

    @property
    def count(self) -> tuple[str, int] | None:
        """The variable and the number of an `until` such as `turn == 31`."""
        match self.wait and self.wait.condition:
            case Operation(operator="==", operands=(Name(name), Number(value, text))) if (
                text.isdigit()
            ):
                return name, value
        return None

    def counting(self, name: str, more: int) -> "Move":
        """The same line, but if it waits for a number of that variable, for so much more."""
        if not (self.wait and self.count and self.count[0] == name):
            return self
        number = max(0, self.count[1] + more)
        old = cast(Operation, self.wait.condition)
        new = replace(old, operands=(old.operands[0], Number(number, str(number))))
        step = replace(self.steps[0], action=replace(self.wait, condition=new))
        text = re.sub(r"==\s*\d+", f"== {number}", self.text, count=1)
        return replace(self, text=text, steps=(step,))

    def lasting(self, frames: int) -> "Moves":
        """The same press for another time, or nothing."""
        assert self.press
        if frames <= 0:
            return ()
        if frames == self.press.frames:
            return (self,)
        time = holding(0, frames).removeprefix("wait ")
        text = re.sub(r"(?i)\w+\s+frames?\b", time, self.text, count=1)
        return (Move(text, Press(self.press.keys, frames), number=self.number),)


Moves = tuple[Move, ...]


def kept(moves: Iterable[Move]) -> Moves:
    return tuple(move for move in moves if move.must_stay)


def merged(moves: Iterable[Move]) -> Moves:
    """The same input, with each new press made one with a neighbour that has its buttons."""
    found: list[Move] = []
    for move in moves:
        last, press = found[-1] if found else Move(""), move.press
        if (
            last.press
            and press
            and last.press.keys == press.keys
            and not (last.steps and move.steps)
        ):
            found[-1:] = last.lasting(last.press.frames + press.frames)
        else:
            found.append(move)
    return tuple(found)


def shorter(moves: Moves) -> Iterator[Moves]:
    """Ways to have fewer lines at the start, if a new one is there."""
    if not any(move.number is None for move in moves[:2]):
        return
    for count in (4, 2, 1):
        if len(moves) >= count and not kept(moves[:count]):
            yield moves[count:]
    first, second, third = (*(move.press for move in moves[:3]), None, None)[:3]
    if first and second:
        for move in moves[: 1 if first.keys == second.keys else 2]:
            yield move.lasting(first.frames + second.frames) + moves[2:]
        if third and third.keys == first.keys:
            yield moves[0].lasting(first.frames + third.frames) + moves[1:2] + moves[3:]


class Editor:
    """Makes up moves like those of the old route."""

    def __init__(self, old: Sequence[Move], rng: random.Random) -> None:
        self._old, self._rng = [move for move in old if not move.must_stay], rng
        self._buttons = 0 if self._old else -1
        for part in (
            each for move in old for each in (move.press, *(step.action for step in move.steps))
        ):
            self._buttons |= getattr(part, "keys", 0)

        counts = [move.count for move in old if move.count]
        steps = [one[0] for one, later in pairwise(counts) if one[0] == later[0] and one < later]
        #: A variable that many lines wait for as it rises, such as a turn.
        self._counter = next((name for name in steps if steps.count(name) >= _LEAST_COUNTS), "")

    def use_every_button(self) -> None:
        self._buttons = -1

    def invented(self) -> Moves:
        """A few lines from anywhere in the old route, or random presses of its buttons."""
        rng, count = self._rng, self._rng.choice((1, 1, 2, 3))
        if not self._old or rng.random() < 0.25:
            style = Style.drawn(rng)._replace(menu_chance=0)
            keys = (style.keys(rng) & self._buttons for _ in range(count))
            return tuple(Move.pressing(each, rng.choice(_LENGTHS)) for each in keys)
        at = rng.randrange(len(self._old))
        return tuple(self._copy(move) for move in self._old[at : at + count])

    def _copy(self, move: Move) -> Move:
        length = self._rng.choice(_LENGTHS)
        if move.press:
            is_exact = move.press.frames <= max(_LENGTHS) and self._rng.random() < 0.5
            (move,) = move.lasting(move.press.frames if is_exact else length)
        elif move.wait and move.wait.keys:  # what it waited for belongs to another moment
            return Move.pressing(move.wait.keys, length)
        text = re.split("[#@]", move.text)[0].strip() if '"' not in move.text else move.text
        return Move(text, move.press, () if move.press else move.steps)

    def edited(self, moves: Moves) -> Moves:
        """The moves with one change at their start, after which a counter may be out of step."""
        rng = self._rng
        if not self._counter or rng.random() < 0.4:
            return self._changed(moves)
        moves, more = self._changed(moves) if rng.random() < 0.7 else moves, rng.choice(_RECOUNTS)
        return tuple(move.counting(self._counter, more) for move in moves)

    def _changed(self, moves: Moves) -> Moves:
        rng, kind = self._rng, self._rng.random()
        if not moves:
            return self.invented()
        first, nudge = moves[0], rng.choice(_NUDGES) * rng.choice((1, -1))
        if kind > 0.85:  # it is behind the old route, so play the last few lines again
            number = next((move.number for move in moves if move.number is not None), 0)
            again = [move for move in self._old if (move.number or 0) < number]
            return (
                tuple(replace(move, number=None) for move in again[-rng.randint(1, 12) :]) + moves
            )
        if kind < 0.1:
            count = rng.choice((1, 1, 2, 3, 5, 8))
            return kept(moves[:count]) + moves[count:]
        if not first.press:
            return self.invented() + moves
        frames, rest = first.press.frames, moves[1:]
        if kind < 0.25:
            return first.lasting(frames + nudge) + rest
        if kind < 0.45 and rest and rest[0].press:  # the buttons change sooner or later
            return (
                first.lasting(frames + nudge)
                + rest[0].lasting(rest[0].press.frames - nudge)
                + rest[1:]
            )
        if kind > 0.77:  # let whatever comes and goes come round
            return (Move.pressing(0, rng.randint(1, _LONGEST_WAIT)), *moves)
        new, split = self.invented(), rng.choice((0, rng.randrange(frames), rng.randrange(frames)))
        left = frames - split
        if rng.random() < 0.6:  # in place of as many frames
            left -= sum(move.press.frames for move in new if move.press)
        return first.lasting(split) + new + first.lasting(left) + rest
