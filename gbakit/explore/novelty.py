"""Works out from memory alone what counts as new progress.

A *feature* is a word of RAM, or two neighbouring ones, with its value rounded to about what it
moves in one press. Rounding turns positions into cells, and random numbers into nothing. A word
that comes out the same whatever is pressed, such as a clock, is ignored unless it changes seldom.
With hints, the features are each hinted value, and all of them together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.integer]

SLOTS = 1 << 19  # of the hash table of features
FAMILIES = 3  # of features, for each word
_MOST_CHANGES = 1500  # words looked at after one press
_SAMPLES = 24  # changes of a halfword after which its rounding is fixed
_NOISE_BITS = 14
_MOST_EXTENT = 64
_SELDOM = 0.2  # changes in a press
_SLOT_SHIFT = np.uint64(65 - SLOTS.bit_length())
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Change(NamedTuple):
    """The words that a press changed, with their values before and after."""

    words: Array
    before: Array
    after: Array
    frames: Array


def changed_words(before: Array, after: Array, frames: int) -> Change:
    words = np.flatnonzero(before != after)[:_MOST_CHANGES]
    return Change(words, before[words], after[words], np.full(len(words), frames))


def _hashed(key: Array, value: Array) -> Array:
    mixed = ((key.astype(np.uint64) << np.uint64(32)) ^ value) * _MIX
    return (mixed ^ (mixed >> np.uint64(29))) * _MIX


class MemoryModel:
    """What has been learnt of each word. Rollouts only read it; it learns between rounds."""

    def __init__(self, size: int, hinted: bool) -> None:
        self.is_hinted, self._hint_extents = hinted, np.zeros(size if hinted else 0)
        #: The bits of each word that count; 0 while it is unknown or ignored.
        self.masks = np.zeros(size + 2, np.uint32)
        self._moves = np.zeros(size + 2, bool)  # often, and so may be a coordinate
        self._steps = np.zeros((2 * size, 17), np.uint8)  # of each halfword, by their bit length
        self._votes = np.zeros((2, size), np.int32)  # the same whatever was pressed; not the same
        #: How much each word is like a coordinate that the player steers, and how long a one.
        self.extent = np.ones(size + 2, np.float32)
        #: Whether each word counts frames, and so shows no progress by growing.
        self.is_clock = np.zeros(size + 2, bool)
        #: From -1 for a word that only ever falls, to 1 for one that only rises.
        self.drift = np.zeros(size + 2, np.float32)
        # Of each halfword: its changes, those upwards, their sum, and those of 1 a frame.
        self._totals = np.zeros((4, 2 * size), np.float32)
        self._presses = 0
        self._shifts = np.zeros(2 * size, np.uint8)
        self._taken = np.zeros((2 * size, 4), np.uint64)  # a bit for each rounded value

    def features(self, memory: Array, change: Change) -> Array:
        """The features that a press changed, as four rows: slots, families, anchors and values.

        A family is FAMILIES times a word, plus 0 for that word alone or the gap to its partner.
        Of a pair, that word is the one with the greater extent. The anchor is its slot alone.
        """
        masks = self.masks

        def hashed(words: Array) -> Array:
            return _hashed(words, memory[words] & masks[words])

        if self.is_hinted:
            words = np.arange(len(memory))
            keys = np.append(
                hashed(words), _hashed(words[:1] - 1, hashed(words).sum(keepdims=True))
            )
            families = np.append(FAMILIES * words, 1)
            anchors = np.append(keys[:-1], keys[self._hint_extents.argmax()])
        else:
            words = change.words[((change.before ^ change.after) & masks[change.words]) != 0]
            moving = words[self._moves[words]]
            firsts = np.concatenate([moving, moving, moving - 1, moving - 2])
            gaps = np.repeat([1, 2, 1, 2], len(moving))
            both_move = self._moves[firsts] & self._moves[firsts + gaps]
            firsts, gaps = firsts[both_move], gaps[both_move]
            is_second = self.extent[firsts + gaps] > self.extent[firsts]
            hashes = hashed(np.concatenate([words, firsts, firsts + gaps]))
            alone, (first, second) = hashes[: len(words)], hashes[len(words) :].reshape(2, -1)
            keys = np.concatenate([alone, first + second])
            families = np.append(FAMILIES * words, FAMILIES * (firsts + gaps * is_second) + gaps)
            anchors = np.concatenate([alone, np.where(is_second, second, first)])
        values = memory[families // FAMILIES].view(np.int32)
        return np.array([keys >> _SLOT_SHIFT, families, anchors >> _SLOT_SHIFT, values], np.int64)

    def learn(self, changes: list[Change], same: Array, different: Array) -> Array:
        """Take in a round's changes and twin comparisons. Returns the words whose mask changed."""
        words, before, after, frames = (np.concatenate(part) for part in zip(*changes, strict=True))
        self._presses += len(changes)
        steps = (after.view(np.int16) - before.view(np.int16)).astype(np.int32)
        moved = steps != 0
        halves = (2 * words[:, None] + np.arange(2)).ravel()[moved]
        ticks = abs(steps) == frames.repeat(2)
        self._learn_steps(halves, steps[moved], after.view(np.uint16)[moved], ticks[moved])
        for row, voters in zip(self._votes, (same, different), strict=True):
            np.add.at(row, voters, 1)

        touched = np.unique(words)
        alike, unlike = self._votes[:, touched]
        shifts = self._shifts.reshape(-1, 2)[touched].astype(np.uint32)
        rounding = np.where(shifts >= _NOISE_BITS, 0, (0xFFFF << shifts) & 0xFFFF)
        count, rises, _, ticked = self._totals.reshape(4, -1, 2)[:, touched].sum(axis=2)
        self.drift[touched] = drift = (2 * rises - count) / (count + 1)
        self.is_clock[touched] = (abs(drift) > 0.5) & (ticked > 0.5 * count)
        is_ignored = (alike >= 3) & (alike > 2 * unlike) & ~self._is_seldom(touched)
        is_ignored &= not self.is_hinted
        masks = np.where(is_ignored, 0, rounding[:, 0] | (rounding[:, 1] << 16)).astype(np.uint32)
        altered = touched[masks != self.masks[touched]]
        self.masks[touched] = masks
        self._moves[touched] = (masks != 0) & (masks != 0xFFFFFFFF) & ~self._is_seldom(touched)
        if self.is_hinted:
            self._hint_extents = self._extents(np.arange(len(self._hint_extents))).max(axis=1)
        else:
            control = (unlike / (alike + unlike + 1)) ** 2
            extents = control * self._extents(touched).max(axis=1)
            self.extent[touched] = extents.clip(0.3, _MOST_EXTENT)
        return altered

    def _is_seldom(self, words: Array) -> np.ndarray:
        changes = self._totals[0].reshape(-1, 2)[words].max(axis=1)
        is_seldom: np.ndarray = (changes < _SELDOM * self._presses) & ~self.is_clock[words]
        return is_seldom

    def _learn_steps(self, halves: Array, steps: Array, values: Array, ticks: np.ndarray) -> None:
        unique, inverse = np.unique(halves, return_inverse=True)
        for total, weights in zip(self._totals, (None, steps > 0, abs(steps), ticks), strict=True):
            total[unique] += np.bincount(inverse, weights)
        counts = np.bincount(17 * inverse + np.frexp(steps)[1], minlength=17 * len(unique))
        is_seldom = self._is_seldom(unique // 2)
        is_open = self._steps[unique].sum(axis=1) < np.where(is_seldom, 4 * _SAMPLES, _SAMPLES)
        self._steps[unique[is_open]] += (
            counts.reshape(-1, 17)[is_open].clip(0, 150).astype(np.uint8)
        )
        below = self._steps[unique].cumsum(axis=1, dtype=np.int32)
        median, small = ((part * below < below[:, -1:]).sum(axis=1) for part in (2, 12))
        # What changes seldom may count something, and must lose none of its steps to rounding.
        shifts = np.where(is_seldom & (small < 9), small - 1, np.where(median > 2, median, 0))
        self._taken[unique[shifts != self._shifts[unique]]] = 0
        self._shifts[unique] = shifts
        rounded = (values >> self._shifts[halves]).astype(np.uint64) & np.uint64(255)
        row = (rounded >> np.uint64(6)).astype(np.int64)
        np.bitwise_or.at(self._taken, (halves, row), np.uint64(1) << (rounded & np.uint64(63)))

    def coordinates(self, count: int = 16) -> Array:
        """The halfwords that best say where the player is, counted from the start of memory."""
        words = np.argsort(-self.extent[:-2] * (self.masks[:-2] != 0), kind="stable")[:count]
        is_noise = self._shifts.reshape(-1, 2)[words] >= _NOISE_BITS
        return 2 * words + (self._extents(words) * ~is_noise).argmax(axis=1)

    def _extents(self, words: Array) -> np.ndarray:
        """The values that each half of each word has taken, counted in its mean steps."""
        halves = 2 * words[:, None] + np.arange(2)
        changes, rises, distance, _ = self._totals[:, halves]
        covered = np.bitwise_count(self._taken[halves]).sum(axis=2) * 2.0 ** self._shifts[halves]
        # A counter only ever goes one way.
        both_ways = (4 * np.minimum(rises, changes - rises) / (changes + 1)).clip(0, 1)
        extents: np.ndarray = both_ways * covered * changes / (distance + 1)
        return extents
