"""The states worth going back to, as in Go-Explore (Ecoffet and others, 2021)."""

import numpy as np

from gbakit.explore.cells import Cell
from gbakit.explore.novelty import FAMILIES, SLOTS, Array

_MOST_CELLS = 50_000
# How strongly a round prefers features whose anchor takes long to reach. Each round draws one.
_DEPTH_POWERS = (1, 4, 12, 30)
_CODE_SHARE = 0.3  # of the choices, beside 1 for memory, while new code is fresh
_NEVER = np.iinfo(np.int32).max


class Archive:
    """For each feature: how often it was seen, and the cell that shows it soonest."""

    def __init__(self, root: Cell) -> None:
        #: The frame at which each feature was first shown. Rollouts read it.
        self.soonest = np.full(SLOTS, _NEVER, np.int32)
        self._seen = np.zeros(SLOTS, np.float32)
        self._owner = np.full(SLOTS, -1, np.int32)
        self._family = np.zeros(SLOTS, np.int32)
        self._anchor = np.zeros(SLOTS, np.int32)
        self._cells = [root]
        # For each cell: how often it was chosen, and whether it reached new code.
        self._chosen = np.zeros(_MOST_CELLS + 4096, np.float32)
        self._is_pinned = np.zeros(len(self._chosen), bool)
        self._is_pinned[0] = True

    def __len__(self) -> int:
        return len(self._cells)

    def count(self, slots: Array) -> None:
        self._seen[slots] += 1

    def offer(self, cell: Cell, features: Array, has_new_code: bool) -> None:
        """Keep a cell if it reached new code, or shows some feature sooner than any other."""
        slots, families, anchors = features[:, self.soonest[features[0]] > cell.frames]
        if has_new_code or len(slots):
            number = len(self._cells)
            self._cells.append(cell)
            self._chosen[number], self._is_pinned[number] = 0, has_new_code
            self.soonest[slots], self._owner[slots] = cell.frames, number
            self._family[slots], self._anchor[slots] = families, anchors

    def forget(self, words: Array) -> None:
        """Drop the features of words whose rounding has changed."""
        held = np.flatnonzero(self._owner >= 0)
        slots = held[np.isin(self._family[held] // FAMILIES, words)]
        self.soonest[slots], self._owner[slots], self._seen[slots] = _NEVER, -1, 0

    def choose(self, rng: np.random.Generator, count: int, extent: np.ndarray) -> list[Cell]:
        """Cells to go on from: mostly those that were seldom tried and have a rare feature.

        Each family gets a share of the choices by its word's extent, however many features it has.
        """
        slots = np.flatnonzero(self._owner >= 0)
        owners, families = self._owner[slots], self._family[slots]
        rarity = 1 / (1.0 + self._seen[slots] + 2 * self._chosen[owners]).astype(np.float64) ** 2
        depth = 1.0 + np.minimum(self.soonest[slots], self.soonest[self._anchor[slots]])
        deepest = np.zeros(families.max(initial=0) + 1)
        np.maximum.at(deepest, families, depth)
        # A family that has been tried out gets less, wherever its features lie.
        freshness = np.minimum(np.bincount(families, rarity)[families], 0.01) ** 0.5
        rarity *= (depth / deepest[families]) ** rng.choice(_DEPTH_POWERS)
        totals = np.bincount(families, rarity)[families]
        by_family = rarity / totals * freshness * extent[families // FAMILIES] ** 3
        by_code = self._is_pinned[: len(self)] / (1.0 + self._chosen[: len(self)]) ** 2
        weights = _CODE_SHARE * min(1, by_code.sum() / 4) * by_code / by_code.sum()
        if len(slots):
            weights = weights + np.bincount(owners, by_family, len(self)) / by_family.sum()
        numbers = rng.choice(len(self), count, p=weights / weights.sum())
        np.add.at(self._chosen, numbers, 1)
        chosen = [self._cells[number] for number in numbers]
        if len(self) > _MOST_CELLS:
            self._prune(weights)
        return chosen

    def _prune(self, weights: np.ndarray) -> None:
        """Keep the better half. A feature whose cell goes stays known, but is not gone back to."""
        weights[0] = np.inf
        kept = np.sort(np.argsort(-weights, kind="stable")[: _MOST_CELLS // 2])
        renumbered = np.full(len(self) + 1, -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        self._owner = renumbered[self._owner]
        self._cells = [self._cells[number] for number in kept]
        for column in (self._chosen, self._is_pinned):
            column[: len(kept)] = column[kept]
