"""The states worth going back to, as in Go-Explore (Ecoffet and others, 2021)."""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gbakit.explore.cells import Cell
from gbakit.explore.counters import Counters, judge_counters
from gbakit.explore.novelty import FAMILIES, SLOTS, Array, Features, MemoryModel

_MOST_CELLS = 50_000
# How strongly a round prefers features whose anchor takes long to reach. Each round draws one.
_DEPTH_POWERS = (1, 4, 12, 30)
_SETBACKS = (40, 100, 300)  # likewise, the frames before a counter's furthest value that count
_ROUNDS_BETWEEN_JUDGEMENTS = 16  # of which words may be counters, and which values are rare
_LONG_EXTENT = 32  # where no coordinate is as long, places get less
_ROLLOUT_FRAMES, _LONGEST_ROLLOUT = 100, 500
_MOST_RARE_VALUES = 2000
_MOST_FEATURES_A_WORD = 256
_WANTED = 5  # the likeness to a counter of a word that the goal would have grow
_NEVER = np.iinfo(np.int32).max


# Cells by their numbers, the chance of each, and the frames to play from each.
_Choices = tuple[Array, np.ndarray, np.ndarray]


class Shares(NamedTuple):
    """Of the frames, while each kind of feature has something fresh. Places have up to 1."""

    counters: float
    code: float
    rare_values: float


class Choice(NamedTuple):
    """It `is_open` if it is not on the way to more of the same, so anything is worth a try."""

    cell: Cell
    frames: int
    is_open: bool = False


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

    def __init__(self, root: Cell, model: MemoryModel, shares: Shares, wanted: Array) -> None:
        """`wanted` are words that the goal would have grow or shrink."""
        self._wanted = wanted
        self._model, self._shares = model, shares
        self._may_count = np.zeros(len(model.masks), bool)
        # A word that is neither a place nor a counter may have only so many features.
        self._is_full, self._most_features = self._may_count.copy(), _MOST_FEATURES_A_WORD
        self._held: Array = np.zeros(0, np.int64)  # the slots that have an owner
        self._active = self._held  # those of them that are places or counters
        self._soonest = np.full(SLOTS, _NEVER, np.int32)
        self._seen = np.zeros(SLOTS, np.float32)
        self._owner = np.full(SLOTS, -1, np.int32)
        self._family = np.zeros(SLOTS, np.int32)
        self._anchor = np.zeros(SLOTS, np.int32)
        self._value = np.zeros(SLOTS, np.int32)
        self._way = np.zeros(SLOTS, np.int8)
        self._stage = np.zeros(SLOTS, np.uint64)
        self._cells = [root]
        # For each cell: how often it was chosen, and the round in which it reached new code, or 0.
        self._chosen = np.zeros(_MOST_CELLS + 10_000, np.float32)
        self._code_round = np.zeros(len(self._chosen), np.int32)
        self._code_cells = [0]
        self._rare_slots, self._rare_worth = self._held, np.zeros(0)
        self._code_round[0] = self._round = 1

    def __len__(self) -> int:
        return len(self._cells)

    @property
    def features(self) -> int:
        return len(self._active)

    def count(self, slots: Array, rollouts: Array, count: int) -> np.ndarray:
        """Note the features that each of `count` rollouts showed. Gives how new each one's were."""
        order = np.argsort(rollouts.astype(np.uint8), kind="stable")
        parts = np.split(slots[order], np.bincount(rollouts, minlength=count).cumsum()[:-1])
        for part in parts:
            self._seen[part] += 1
        return np.array([(1 / self._seen[np.unique(part)]).sum() for part in parts[:2]])

    def offer(
        self,
        features: Features,
        costs: Array,
        with_new_code: list[int],
        cell_after: Callable[[int], Cell],
    ) -> None:
        """Keep the steps that reached new code, or show some feature sooner than any other."""
        rows = np.flatnonzero(costs[features.steps] < self._soonest[features.slots])
        rows = rows[~self._is_full[features.families[rows] // FAMILIES]]
        rows = rows[np.argsort(costs[features.steps[rows]], kind="stable")]
        slots, firsts = np.unique(features.slots[rows], return_index=True)
        steps, _, families, anchors, values, ways, stages = (
            column[rows[firsts]] for column in features
        )
        kept, start = np.union1d(steps, np.array(with_new_code, np.int64)), len(self)
        self._cells += map(cell_after, kept.tolist())
        self._chosen[start : len(self)] = 0
        self._code_round[start : len(self)] = self._round * np.isin(kept, with_new_code)
        is_new = self._owner[slots] < 0
        self._held = np.append(self._held, slots[is_new])
        self._active = np.append(self._active, slots[is_new & self._matter(families)])
        self._soonest[slots], self._owner[slots] = costs[steps], start + kept.searchsorted(steps)
        self._family[slots], self._anchor[slots], self._value[slots] = families, anchors, values
        self._way[slots], self._stage[slots] = ways, stages

    def forget(self, words: Array) -> None:
        """Drop the features of words whose rounding has changed."""
        if len(words):
            is_altered = np.zeros(len(self._may_count), bool)
            is_altered[words] = True
            is_dropped = is_altered[self._family[self._held] // FAMILIES]
            slots, self._held = self._held[is_dropped], self._held[~is_dropped]
            self._soonest[slots], self._owner[slots], self._seen[slots] = _NEVER, -1, 0
            self._active = self._active[self._owner[self._active] >= 0]

    def _matter(self, families: Array) -> np.ndarray:
        words = families // FAMILIES
        counts = self._may_count[words] & (families == FAMILIES * words)
        matter: np.ndarray = self._model.is_place[words] | counts
        return matter

    def with_new_code(self, rng: random.Random) -> Cell:
        """Any cell that reached some."""
        return self._cells[rng.choice(self._code_cells)]

    def choose(self, rng: np.random.Generator, count: int, astray: Array) -> list[Choice]:
        """Cells to go on from.

        They are mostly those that were seldom tried and have a rare feature, of four kinds:
        a place, a counter's furthest values, a rare value, or new code.
        """
        self._round += 1
        is_early = self._round < _ROUNDS_BETWEEN_JUDGEMENTS
        if not self._model.is_hinted and (is_early or not self._round % _ROUNDS_BETWEEN_JUDGEMENTS):
            self._judge_all()
        slots = self._active
        words = self._family[slots] // FAMILIES
        kinds = (
            self._places(slots[self._model.is_place[words]], rng, astray),
            self._counters(slots[self._may_count[words]], rng),
            self._rare_values(),
            self._new_code(),
        )
        cells, weights, frames = (np.concatenate(part) for part in zip(*kinds, strict=True))
        picks = rng.choice(len(weights), count, p=weights / weights.sum())
        np.add.at(self._chosen, cells[picks], 1)
        first_open = len(kinds[0][0]) + len(kinds[1][0])
        chosen = [
            Choice(self._cells[cells[n]], int(frames[n]), n >= first_open) for n in picks.tolist()
        ]
        if len(self) > _MOST_CELLS:
            self._prune(np.bincount(cells, weights, len(self)))
        self._code_cells = np.flatnonzero(self._code_round[: len(self)]).tolist()
        return chosen

    def _rarity(self, slots: Array) -> np.ndarray:
        tries = 1.0 + self._seen[slots] + 2 * self._chosen[self._owner[slots]]
        return 1 / tries.astype(np.float64) ** 2

    def _places(self, slots: Array, rng: np.random.Generator, astray: Array) -> _Choices:
        """Each family gets a share by its word's extent, however many features it has.

        Its features in the stages that are `astray` count as another, which gets little.
        """
        words, is_astray = self._family[slots] // FAMILIES, np.isin(self._stage[slots], astray)
        extent, rarity = self._model.extent[words], self._rarity(slots)
        families = 2 * self._family[slots] + is_astray
        depth = 1.0 + np.minimum(self._soonest[slots], self._soonest[self._anchor[slots]])
        deepest = np.zeros(families.max(initial=0) + 1)
        np.maximum.at(deepest, families, depth)
        # A family that has been tried out gets less, wherever its features lie.
        freshness = np.minimum(np.bincount(families, rarity)[families], 0.01) ** 0.5
        rarity *= (depth / deepest[families]) ** rng.choice(_DEPTH_POWERS)
        weights = rarity / np.bincount(families, rarity)[families]
        weights *= freshness * self._model.place_weight[words] * np.where(is_astray, 0.1, 1)
        room = 1 if self._model.is_hinted else min(1, 0.1 + extent.max(initial=0) / _LONG_EXTENT)
        return _choices(self._owner[slots], weights, room)

    def _judge(self, slots: Array) -> tuple[Array, Array, Counters]:
        slots = slots[self._family[slots] % FAMILIES == 0]
        words = self._family[slots] // FAMILIES
        columns = self._value[slots], self._way[slots], self._soonest[slots]
        return slots, words, judge_counters(words, *columns, self._model)

    def _judge_all(self) -> None:
        slots, words, counters = self._judge(self._held)
        self._may_count[words] = counters.likeness > counters.likeness.max(initial=0) / 30
        self._may_count[self._wanted] = True
        self._judge_values(slots, words)
        families = self._family[self._held]
        self._active = self._held[self._matter(families)]
        if is_crowded := len(self._held) > SLOTS // 3:
            self._most_features = max(8, self._most_features // 2)
        counts = np.bincount(families // FAMILIES, minlength=len(self._is_full))
        self._is_full = (counts > self._most_features) & ~self._model.is_place & ~self._may_count
        if is_crowded:
            self.forget(np.flatnonzero(self._is_full))

    def _counters(self, slots: Array, rng: np.random.Generator) -> _Choices:
        """One whose furthest values are seen often, as when it goes round, gets less."""
        slots, words, counters = self._judge(slots)
        tried = 1 + self._chosen[self._owner[slots]].astype(np.float64) / 12
        nearness = np.exp(-counters.behind * np.minimum(counters.gap / rng.choice(_SETBACKS), 2))
        weights = nearness / tried**2
        weights /= np.bincount(words, weights)[words]
        freshness = (counters.behind == 0) / (1 + self._seen[slots] / 8) / tried**0.5
        is_wanted = np.isin(words, self._wanted)
        weights *= (
            np.where(is_wanted, _WANTED, counters.likeness) * np.bincount(words, freshness)[words]
        )
        share = self._shares.counters * min(1, 30 * weights.sum()) + min(
            1, weights[is_wanted].sum()
        )
        frames = (1.5 * counters.gap).clip(_ROLLOUT_FRAMES, _LONGEST_ROLLOUT)
        return _choices(self._owner[slots], weights, share, frames)

    def _judge_values(self, slots: Array, words: Array) -> None:
        """A value says more the fewer that its word takes, and the smaller its variable is."""
        is_seldom = self._model.is_seldom(words)
        slots, words = slots[is_seldom], words[is_seldom]
        values, variables = np.bincount(words)[words], self._model.variables[words]
        worth = 1 / values**1.5 / np.bincount(variables, 1 / values)[variables]
        best = np.argsort(-worth / self._tries(slots), kind="stable")[:_MOST_RARE_VALUES]
        self._rare_slots, self._rare_worth = slots[best], worth[best]

    def _tries(self, slots: Array) -> np.ndarray:
        tries: np.ndarray = 3.0 + self._seen[slots] + self._chosen[self._owner[slots]] / 4
        return tries

    def _rare_values(self) -> _Choices:
        is_held = self._owner[self._rare_slots] >= 0
        slots = self._rare_slots[is_held]
        cells, weights = self._owner[slots], self._rare_worth[is_held] / self._tries(slots)
        return _choices(cells, weights, self._shares.rare_values, self._growing_frames(cells))

    def _growing_frames(self, cells: Array) -> np.ndarray:
        """Where short tries have brought nothing, longer ones may."""
        return (_ROLLOUT_FRAMES * (1 + self._chosen[cells] // 2)).clip(max=_LONGEST_ROLLOUT)

    def _new_code(self) -> _Choices:
        """Code that was found late was hard to reach, and so is what lies beyond it."""
        cells = np.flatnonzero(self._code_round[: len(self)])
        untried = 1 / (1.0 + self._chosen[cells]) ** 2
        frames = self._growing_frames(cells)
        share = self._shares.code * min(1, 0.6 + untried.sum() / 4)
        return _choices(cells, untried * self._code_round[cells], share, frames)

    def _prune(self, weights: np.ndarray) -> None:
        """Keep the better half. A feature whose cell goes stays known, but is not gone back to."""
        weights[0] = np.inf
        kept = np.sort(np.argsort(-weights, kind="stable")[: _MOST_CELLS // 2])
        renumbered = np.full(len(self) + 1, -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        self._owner = renumbered[self._owner]
        self._held = self._held[self._owner[self._held] >= 0]
        self._active = self._active[self._owner[self._active] >= 0]
        self._cells = [self._cells[number] for number in kept]
        for column in (self._chosen, self._code_round):
            column[: len(kept)] = column[kept]
