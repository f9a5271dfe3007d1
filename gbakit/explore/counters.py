"""Picks out the words that count something, such as a score or the bricks that are left.

One is known by taking longer to reach the further it goes, or by coming to each new value from the
same side.
"""

from typing import NamedTuple

import numpy as np

from gbakit.explore.novelty import Array, MemoryModel, as_one


class Counters(NamedTuple):
    """For each feature, how its word is as a counter."""

    likeness: np.ndarray  # from 0 to 1
    behind: np.ndarray  # how many of its values lie further on
    gap: np.ndarray  # frames from one value to the next


def judge_counters(
    words: Array, values: Array, ways: Array, depths: np.ndarray, model: MemoryModel
) -> Counters:
    """Each feature is a word's value, first reached after `depths` frames by a step of `ways`.

    However many counters an array seems to hold, together they count as one.
    """
    unique, word, sizes = np.unique(words, return_inverse=True, return_counts=True)

    def mean(numbers: np.ndarray) -> np.ndarray:
        means: np.ndarray = np.bincount(word, numbers) / sizes
        return means

    ranks = np.empty(len(words))
    order = np.lexsort((values, word))
    ranks[order] = np.arange(len(words)) - (sizes.cumsum() - sizes)[word[order]]
    x, y = ranks - mean(ranks)[word], depths - mean(depths)[word]
    variance = mean(y * y)
    correlation = mean(x * y) / (mean(x * x) * variance + 1e-9) ** 0.5
    drift = mean(ways) * sizes / (sizes + 2)
    is_steady = drift**2 > correlation**2
    trend = np.maximum(np.maximum(correlation**2, drift**2), correlation * mean(ways))
    span = (12 * variance) ** 0.5
    evidence = np.minimum((sizes - 1) / 4, 1) * np.minimum(span / 400, 1)
    likeness = (trend * evidence) ** 3 * ~model.is_clock[unique]
    likeness = as_one(likeness, model.variables[unique])
    behind = np.where(
        np.where(is_steady, drift, correlation)[word] > 0, sizes[word] - 1 - ranks, ranks
    )
    return Counters(likeness[word], behind, (span / sizes)[word])
