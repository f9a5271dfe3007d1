"""Picks out the words that count something, such as a score or the bricks that are left.

One is known by changing nearly always one way, or by taking longer to reach the further it goes.
"""

from typing import NamedTuple

import numpy as np

from gbakit.explore.novelty import Array, MemoryModel


class Counters(NamedTuple):
    """For each feature, how its word is as a counter."""

    likeness: np.ndarray  # from 0 to 1
    rank: np.ndarray  # of its value, up to 1 for the furthest
    gap: np.ndarray  # frames from one value to the next


def judge_counters(
    words: Array, values: Array, depths: np.ndarray, model: MemoryModel, variables: Array
) -> Counters:
    """Each feature is a word's value, first reached after `depths` frames.

    `variables` numbers the variable that each word of memory is part of. However many counters an
    array seems to hold, together they count as one.
    """
    unique, word, sizes = np.unique(words, return_inverse=True, return_counts=True)

    def mean(numbers: np.ndarray) -> np.ndarray:
        means: np.ndarray = np.bincount(word, numbers) / sizes
        return means

    x, y = values - mean(values)[word], depths - mean(depths)[word]
    variance, drift = mean(y * y), model.drift[unique]
    correlation = mean(x * y) / (mean(x * x) * variance + 1e-9) ** 0.5
    trend = np.where(abs(drift) > abs(correlation), drift, correlation)
    span = (12 * variance) ** 0.5
    evidence = np.minimum((sizes - 1) / 3, 1) * np.minimum(span / 400, 1)
    likeness = trend**4 * evidence * ~model.is_clock[unique]

    variable = variables[unique]
    best = np.zeros(variable.max(initial=0) + 1)
    np.maximum.at(best, variable, likeness)
    likeness *= best[variable] / (np.bincount(variable, likeness)[variable] + 1e-9)

    order = np.lexsort((x * trend[word], word))
    ranks = np.empty(len(words))
    ranks[order] = np.arange(1, len(words) + 1) - (sizes.cumsum() - sizes)[word[order]]
    return Counters(likeness[word], ranks / sizes[word], (span / sizes)[word])
