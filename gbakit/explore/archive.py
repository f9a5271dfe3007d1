"""The states worth going back to, as in Go-Explore (Ecoffet and others, 2021)."""

from typing import NamedTuple

import numpy as np

from gbakit.explore.cells import Cell
from gbakit.explore.counters import Counters, judge_counters
from gbakit.explore.novelty import FAMILIES, SLOTS, Array, MemoryModel

_MOST_CELLS = 50_000
# How strongly a round prefers features whose anchor takes long to reach. Each round draws one.
_DEPTH_POWERS = (1, 4, 12, 30)
_SETBACKS = (40, 100, 300)  # likewise, the frames before a counter's furthest value that count
_ROUNDS_BETWEEN_JUDGEMENTS = 4  # of which words may be counters
_LONG_EXTENT = 32  # where no coordinate is as long, places get less
_ROLLOUT_FRAMES, _LONGEST_ROLLOUT = 100, 500
_NEVER = np.iinfo(np.int32).max


# Cells by their numbers, the chance of each, and the frames to play from each.
_Choices = tuple[Array, np.ndarray, np.ndarray]


class Shares(NamedTuple):
    """Of the frames, while each kind of feature has something fresh. Places have up to 1."""

    counters: float
    code: float


def _choices(
    cells: Array, weights: np.ndarray, share: float, frames: np.ndarray | int = _ROLLOUT_FRAMES
) -> _Choices:
    return (
        cells,
        weights * (share / ((weights * frames).sum() or 1)),
        np.broadcast_to(frames, len(cells)),
    )


class Archive:
    """For each feature: how often it was seen, and the cell that shows it soonest."""

    def __init__(self, root: Cell, model: MemoryModel, variables: Array, shares: Shares) -> None:
        self._model, self._variables, self._shares = model, variables, shares
        self._may_count = np.zeros(len(model.masks), bool)
        #: The frame at which each feature was first shown. Rollouts read it.
        self.soonest = np.full(SLOTS, _NEVER, np.int32)
        self._seen = np.zeros(SLOTS, np.float32)
        self._owner = np.full(SLOTS, -1, np.int32)
        self._family = np.zeros(SLOTS, np.int32)
        self._anchor = np.zeros(SLOTS, np.int32)
        self._value = np.zeros(SLOTS, np.int32)
        self._cells = [root]
        # For each cell: how often it was chosen, and the round in which it reached new code, or 0.
        self._chosen = np.zeros(_MOST_CELLS + 4096, np.float32)
        self._code_round = np.zeros(len(self._chosen), np.int32)
        self._code_round[0] = self._round = 1

    def __len__(self) -> int:
        return len(self._cells)

    def count(self, slots: Array) -> None:
        self._seen[slots] += 1

    def novelty(self, slots: Array) -> float:
        return float((1 / (1 + self._seen[np.unique(slots)])).sum())

    def offer(self, cell: Cell, features: Array, has_new_code: bool) -> None:
        """Keep a cell if it reached new code, or shows some feature sooner than any other."""
        slots, families, anchors, values = features[:, self.soonest[features[0]] > cell.frames]
        if has_new_code or len(slots):
            number = len(self._cells)
            self._cells.append(cell)
            self._chosen[number], self._code_round[number] = 0, has_new_code * self._round
            self.soonest[slots], self._owner[slots] = cell.frames, number
            self._family[slots], self._anchor[slots], self._value[slots] = families, anchors, values

    def forget(self, words: Array) -> None:
        """Drop the features of words whose rounding has changed."""
        held = np.flatnonzero(self._owner >= 0)
        slots = held[np.isin(self._family[held] // FAMILIES, words)]
        self.soonest[slots], self._owner[slots], self._seen[slots] = _NEVER, -1, 0

    def choose(self, rng: np.random.Generator, count: int) -> list[tuple[Cell, int]]:
        """Cells to go on from, each with the frames to play from it.

        They are mostly those that were seldom tried and have a rare feature, of three kinds:
        a place, a counter's furthest values, or new code.
        """
        self._round += 1
        if self._round % _ROUNDS_BETWEEN_JUDGEMENTS == 0 and not self._model.is_hinted:
            self._judge_words()
        slots = np.flatnonzero(self._owner >= 0)
        kinds = self._places(slots, rng), self._counters(slots, rng), self._new_code()
        cells, weights, frames = (np.concatenate(part) for part in zip(*kinds, strict=True))
        picks = rng.choice(len(weights), count, p=weights / weights.sum())
        np.add.at(self._chosen, cells[picks], 1)
        chosen = [(self._cells[cells[pick]], int(frames[pick])) for pick in picks]
        if len(self) > _MOST_CELLS:
            self._prune(np.bincount(cells, weights))
        return chosen

    def _rarity(self, slots: Array) -> np.ndarray:
        tries = 1.0 + self._seen[slots] + 2 * self._chosen[self._owner[slots]]
        return 1 / tries.astype(np.float64) ** 2

    def _places(self, slots: Array, rng: np.random.Generator) -> _Choices:
        """Each family gets a share by its word's extent, however many features it has."""
        extent = self._model.extent[self._family[slots] // FAMILIES]
        slots = slots[extent >= extent.max(initial=0) / 16]  # the others would get next to nothing
        families, rarity = self._family[slots], self._rarity(slots)
        depth = 1.0 + np.minimum(self.soonest[slots], self.soonest[self._anchor[slots]])
        deepest = np.zeros(families.max(initial=0) + 1)
        np.maximum.at(deepest, families, depth)
        # A family that has been tried out gets less, wherever its features lie.
        freshness = np.minimum(np.bincount(families, rarity)[families], 0.01) ** 0.5
        rarity *= (depth / deepest[families]) ** rng.choice(_DEPTH_POWERS)
        weights = rarity / np.bincount(families, rarity)[families]
        weights *= freshness * self._model.extent[families // FAMILIES] ** 3
        room = 1 if self._model.is_hinted else min(1, 0.1 + extent.max(initial=0) / _LONG_EXTENT)
        return _choices(self._owner[slots], weights, room)

    def _judge(self, slots: Array) -> tuple[Array, Array, Counters]:
        slots = slots[self._family[slots] % FAMILIES == 0]
        words = self._family[slots] // FAMILIES
        values, depths = self._value[slots], self.soonest[slots]
        return slots, words, judge_counters(words, values, depths, self._model, self._variables)

    def _judge_words(self) -> None:
        _, words, counters = self._judge(np.flatnonzero(self._owner >= 0))
        self._may_count[words] = counters.likeness > counters.likeness.max(initial=0) / 30

    def _counters(self, slots: Array, rng: np.random.Generator) -> _Choices:
        """One whose furthest values are seen often, as when it goes round, gets less."""
        slots, words, counters = self._judge(
            slots[self._may_count[self._family[slots] // FAMILIES]]
        )
        tried = 1 + self._chosen[self._owner[slots]].astype(np.float64) / 12
        nearness = np.exp(-counters.behind * np.minimum(counters.gap / rng.choice(_SETBACKS), 2))
        weights = nearness / tried**2
        weights /= np.bincount(words, weights)[words]
        freshness = (counters.behind == 0) / (1 + self._seen[slots] / 8) / tried**0.5
        weights *= counters.likeness * np.bincount(words, freshness)[words]
        frames = (1.5 * counters.gap).clip(_ROLLOUT_FRAMES, _LONGEST_ROLLOUT)
        return _choices(
            self._owner[slots], weights, self._shares.counters * min(1, 30 * weights.sum()), frames
        )

    def _new_code(self) -> _Choices:
        """Code that was found late was hard to reach, and so is what lies beyond it."""
        cells = np.flatnonzero(self._code_round[: len(self)])
        untried = 1 / (1.0 + self._chosen[cells]) ** 2
        frames = (_ROLLOUT_FRAMES * (1 + self._chosen[cells] // 2)).clip(max=_LONGEST_ROLLOUT)
        share = self._shares.code * min(1, untried.sum() / 4)
        return _choices(cells, untried * self._code_round[cells], share, frames)

    def _prune(self, weights: np.ndarray) -> None:
        """Keep the better half. A feature whose cell goes stays known, but is not gone back to."""
        weights[0] = np.inf
        kept = np.sort(np.argsort(-weights, kind="stable")[: _MOST_CELLS // 2])
        renumbered = np.full(len(self) + 1, -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        self._owner = renumbered[self._owner]
        self._cells = [self._cells[number] for number in kept]
        for column in (self._chosen, self._code_round):
            column[: len(kept)] = column[kept]
