"""Tells apart the stages of a game, such as its levels, in which the same place is new again.

A stage is the values of the words that the goal reads, of those that take few and keep them long.
"""

import numpy as np

from gbakit.explore.novelty import Array, Changes, hashed

_MOST_VALUES = 16
_MOST_CHANGING, _GRACE = 0.12, 10  # rollouts in which a word changes: their share, and some more


class Stages:
    """`starts` always has a row of the `words`' values for each rollout of a round."""

    def __init__(self, words: Array) -> None:
        self._words, self._counts = words, np.ones(len(words), bool)
        self._values = [set[int]() for _ in words]
        self._rollouts, self._changing = 0, np.zeros(len(words))
        self._met: dict[int, int] = {}

    def learn(self, changes: Changes, firsts: Array) -> bool:
        """Whether a word has been left out, so that stages now have other numbers.

        `firsts` has the first step of each rollout, and then the number of steps.
        """
        before = self._counts.sum()
        self._rollouts += len(firsts) - 1
        for at in np.flatnonzero(self._counts):
            rows = changes.words == self._words[at]
            self._values[at].update(changes.after[rows].tolist())
            self._changing[at] += len(set(firsts.searchsorted(changes.steps[rows], "right")))
            is_lasting = self._changing[at] <= _GRACE + _MOST_CHANGING * self._rollouts
            self._counts[at] = is_lasting and len(self._values[at]) <= _MOST_VALUES
        if is_altered := bool(self._counts.sum() < before):
            self._met.clear()
        return is_altered

    def of_steps(self, changes: Changes, starts: Array, firsts: Array) -> Array:
        """A number for the stage after each step."""
        values = np.repeat(starts, np.diff(firsts), axis=0)
        for at in np.flatnonzero(self._counts):
            rows = changes.words == self._words[at]
            for step, value in zip(changes.steps[rows], changes.after[rows], strict=True):
                values[step : firsts[firsts.searchsorted(step, "right")], at] = value
        return self._numbers(values)

    def _numbers(self, values: Array) -> Array:
        return hashed(self._words[self._counts], values[:, self._counts]).sum(1, np.uint64)

    def note(self, starts: Array, met: list[int]) -> None:
        """How many parts of the goal were true at each start."""
        for stage, count in zip(self._numbers(starts).tolist(), met, strict=True):
            self._met[stage] = min(count, self._met.get(stage, count))

    def astray(self) -> Array:
        """The stages in which less of the goal is true than in some other."""
        most = max(self._met.values(), default=0)
        return np.array([stage for stage, met in self._met.items() if met < most], np.uint64)
