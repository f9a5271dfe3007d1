"""Picks out the words that count something, such as a score or the bricks that are left.

One is known by taking longer to reach the further it goes, and by changing mostly that way.
"""

from typing import NamedTuple

import numpy as np

from gbakit.explore.novelty import Array, MemoryModel


class Counters(NamedTuple):
    """For each feature, how its word is as a counter."""

    likeness: np.ndarray  # from 0 to 1
    behind: np.ndarray  # how many of its values lie further on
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

    ranks = np.empty(len(words))
    order = np.lexsort((values, word))
    ranks[order] = np.arange(len(words)) - (sizes.cumsum() - sizes)[word[order]]
    x, y = ranks - mean(ranks)[word], depths - mean(depths)[word]
    variance = mean(y * y)
    correlation = mean(x * y) / (mean(x * x) * variance + 1e-9) ** 0.5
    trend = np.maximum(correlation**2, correlation * model.drift[unique])
    span = (12 * variance) ** 0.5
    evidence = np.minimum((sizes - 1) / 4, 1) * np.minimum(span / 400, 1)
    likeness = (trend * evidence) ** 3 * ~model.is_clock[unique]

    variable = variables[unique]
    best = np.zeros(variable.max(initial=0) + 1)
    np.maximum.at(best, variable, likeness)
    likeness *= best[variable] / (np.bincount(variable, likeness)[variable] + 1e-9)
    behind = np.where(correlation[word] > 0, sizes[word] - 1 - ranks, ranks)
    return Counters(likeness[word], behind, (span / sizes)[word])
