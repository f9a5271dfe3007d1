"""Works out from memory alone what counts as new progress.

A *feature* is a word of RAM, or two neighbouring ones, with its value rounded to about what it
moves in one press. Rounding turns positions into cells, and random numbers into nothing. A word
that comes out the same whatever is pressed, such as a clock, is ignored unless it changes seldom.
With hints, the features are each hinted value, and all of them together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gbakit.machine.press_sequence import AROUND

Array = NDArray[np.integer]

SLOTS = 1 << 20  # of the hash table of features
FAMILIES = 3  # of features, for each word
_FEW_SAMPLES, _SAMPLES = 64, 256  # changes of a halfword; after those, its rounding is fixed
_NOISE_BITS = 14
_MOST_EXTENT = 64
_MOST_PLACES, _PLACES_A_VARIABLE = 48, 6  # words
_LEAST_BOARD = (
    3  # extent, of a word that moves seldom or a cell at a time and is still a coordinate
)
_SELDOM = 0.2  # changes in a press
_MOST_REPEATS = 0.6  # of the changes of a word that is taken to change seldom
_SLOT_SHIFT = np.uint64(65 - SLOTS.bit_length())
_GAPS = np.array([-2, -1, 1, 2])  # from a word to those that it may make a pair with
_BEFORE_AFTER = slice(None, -1), slice(1, None)
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Changes(NamedTuple):
    """The words that some steps changed. `around` has what each became, between its neighbours."""

    steps: Array
    words: Array
    before: Array
    after: Array
    around: Array


class Features(NamedTuple):
    """Those that some steps brought about, with their slots in the hash table.

    A family is FAMILIES times a word, plus 0 for that word alone or the gap to its partner.
    Of a pair, that word is the one with the greater extent. The anchor is its slot alone.
    """

    steps: Array
    slots: Array
    families: Array
    anchors: Array
    values: Array
    ways: Array  # in which that word stepped to its value: 1 up, -1 down, or 0 for a leap
    stages: Array


def _slots(keys: Array) -> Array:
    return (keys >> _SLOT_SHIFT).view(np.int64)


def as_one(weights: np.ndarray, groups: Array) -> np.ndarray:
    """The weights scaled so that those of each group add up to its greatest."""
    best = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(best, groups, weights)
    scaled: np.ndarray = weights * best[groups] / (np.bincount(groups, weights)[groups] + 1e-12)
    return scaled


def _halves(words: Array) -> Array:
    return 2 * words[:, None] + np.arange(2)


def hashed(key: Array, value: Array) -> Array:
    mixed = ((key.astype(np.uint64) << np.uint64(32)) ^ value) * _MIX
    return (mixed ^ (mixed >> np.uint64(29))) * _MIX


class MemoryModel:
    """What has been learnt of each word. It learns from each round."""

    def __init__(self, variables: Array, hinted: bool) -> None:
        """`variables` numbers the variable that each word is part of."""
        self.variables, size = variables, len(variables)
        self.is_hinted, self._hint_extents = hinted, np.zeros(size if hinted else 0)
        #: The bits of each word that count; 0 while it is unknown or ignored.
        self.masks = np.zeros(size + 2, np.uint32)
        self.moves = np.zeros(size + 2, bool)  # often, and so may be a coordinate
        self._steps = np.zeros((2 * size, 17), np.int32)  # of each halfword, by their bit length
        self._judged_at = np.zeros(2 * size, np.int32)  # samples
        self._votes = np.zeros((2, size), np.int32)  # the same whatever was pressed; not the same
        #: How much each word is like a coordinate that the player steers, and how long a one.
        self.extent = np.ones(size + 2, np.float32)
        #: Those of the greatest extent.
        self.is_place = np.full(size + 2, hinted)
        self.place_weight = np.ones(size + 2)
        #: Whether each word counts frames, and so shows no progress by growing.
        self.is_clock = np.zeros(size + 2, bool)
        self._repeats = np.zeros(size)  # changes of each word in the press after its last
        # Of each halfword: its changes, those upwards, their sum, and those of 1 a frame, signed.
        self._totals = np.zeros((4, 2 * size))
        self._presses = 0
        self._shifts = np.zeros(2 * size, np.uint8)
        self._taken = np.zeros((2 * size, 256), bool)  # by the low byte of a rounded value
        self._taken_count = np.zeros(2 * size, np.int32)

    def changes(self, tables: list[Array], firsts: Array) -> Changes:
        """From rollouts' `changes`, with the number of the first step of each."""
        if self.is_hinted:
            before, after = (np.concatenate([t[part] for t in tables]) for part in _BEFORE_AFTER)
            where = np.nonzero(before != after)
            return Changes(where[0], where[1], before[where], after[where], after)
        rows = np.concatenate(tables)
        steps = rows[:, 0] + np.repeat(firsts[:-1], [len(table) for table in tables])
        before, after = rows[:, 2].copy(), rows[:, 3 + AROUND].copy()
        return Changes(steps, rows[:, 1].astype(np.int64), before, after, rows[:, 3:])

    def hint_features(self, tables: list[Array]) -> Features:
        values = np.concatenate([table[1:] for table in tables])
        steps, count = values.shape
        words = np.arange(count)
        alone = hashed(words, values & self.masks[words])
        keys = np.hstack([alone, hashed(words[:1] - 1, alone.sum(axis=1, keepdims=True))])
        anchors = alone[:, np.append(words, self._hint_extents.argmax())]
        return Features(
            np.arange(steps).repeat(count + 1),
            _slots(keys.ravel()),
            np.tile(np.append(FAMILIES * words, 1), steps),
            _slots(anchors.ravel()),
            values[:, np.append(words, 0)].ravel().view(np.int32),
            np.zeros(keys.size, np.int8),
            np.zeros(keys.size, np.uint64),
        )

    def features(self, changes: Changes, stages: Array) -> Features:
        """Those of coordinates differ with the stage of each step."""
        masks, words = self.masks, changes.words
        rows = np.flatnonzero((changes.before ^ changes.after) & masks[words])
        words, values = words[rows], changes.after[rows]
        alone = hashed(words, values & masks[words])
        moving = np.flatnonzero(self.moves[words])
        stage = stages[changes.steps[rows]] * self.moves[words]
        ones, gaps = np.nonzero(self.moves[words[moving, None] + _GAPS])
        ones, gaps = moving[ones], _GAPS[gaps]
        is_wanted = self.is_place[words[ones]] | self.is_place[words[ones] + gaps]
        ones, gaps = ones[is_wanted], gaps[is_wanted]
        before = changes.before[rows].view(np.int32).astype(np.int64)
        steps = values.view(np.int32) - before
        ways = np.sign(steps) * (abs(steps) <= abs(before) + 1)
        partners, partner_values = words[ones] + gaps, changes.around[rows[ones], AROUND + gaps]
        own, other = alone[ones], hashed(partners, partner_values & masks[partners])
        lead = self.extent[partners] - self.extent[words[ones]]
        is_other = (lead > 0) | ((lead == 0) & (gaps < 0))
        pairs = FAMILIES * np.where(is_other, partners, words[ones]) + abs(gaps)
        return Features(
            changes.steps[np.append(rows, rows[ones])],
            _slots(np.append(alone + stage, own + other + stage[ones])),
            np.append(FAMILIES * words, pairs),
            _slots(np.append(alone + stage, np.where(is_other, other, own) + stage[ones])),
            np.append(values, np.where(is_other, partner_values, values[ones])).view(np.int32),
            np.append(ways, ways[ones]),
            np.append(stage, stage[ones]),
        )

    def learn(self, changes: Changes, lengths: Array, same: Array, different: Array) -> Array:
        """Take in a round's changes, its steps' frames, and its twins' comparisons.

        Returns the words whose features no longer hold.
        """
        self._presses += len(lengths)
        is_touched = np.zeros(len(self.masks), bool)
        is_touched[changes.words] = True
        touched = np.flatnonzero(is_touched)
        keys = changes.steps * len(self.masks) + changes.words  # which are in order
        earlier = keys - len(self.masks)
        np.add.at(self._repeats, changes.words[keys[keys.searchsorted(earlier)] == earlier], 1.0)
        self._learn_steps(touched, changes, lengths)
        for row, voters in zip(self._votes, (same, different), strict=True):
            np.add.at(row, voters, np.int32(1))

        alike, unlike = self._votes[:, touched]
        shifts = self._shifts.reshape(-1, 2)[touched].astype(np.uint32)
        rounding = np.where(shifts >= _NOISE_BITS, 0, (0xFFFF << shifts) & 0xFFFF)
        count, _, _, ticked = self._totals.reshape(4, -1, 2)[:, touched].sum(axis=2)
        self.is_clock[touched] = abs(ticked) > 1 + 0.35 * count
        is_ignored = (alike >= 3) & (alike > 2 * unlike) & ~self.is_seldom(touched)
        is_ignored &= not self.is_hinted
        masks = np.where(is_ignored, 0, rounding[:, 0] | (rounding[:, 1] << 16)).astype(np.uint32)
        altered = touched[masks != self.masks[touched]]
        self.masks[touched] = masks
        if self.is_hinted:
            self._hint_extents = self._extents(np.arange(len(self._hint_extents))).max(axis=1)
        else:
            control = (unlike / (alike + unlike + 1)) ** 2
            extents = control * self._extents(touched).max(axis=1)
            self.extent[touched] = extents.clip(0.3, _MOST_EXTENT)
            is_smooth = (masks != 0xFFFFFFFF) & ~self.is_seldom(touched)
            self.moves[touched] = (masks != 0) & (is_smooth | (extents > _LEAST_BOARD))
            self._choose_places()
        # Word 0 has the family of all the hints together.
        return np.append(altered, 0) if self.is_hinted and len(altered) else altered

    def _choose_places(self) -> None:
        """However many coordinates an array seems to hold, together they count as one."""
        words = np.flatnonzero(self.masks != 0)
        words = words[np.lexsort((-self.extent[words], self.variables[words]))]
        variables = self.variables[words]
        words = words[
            np.arange(len(words)) - variables.searchsorted(variables) < _PLACES_A_VARIABLE
        ]
        words = words[np.argsort(-self.extent[words], kind="stable")[:_MOST_PLACES]]
        words = words[self.extent[words] >= self.extent[words].max(initial=0) / 5]
        self.is_place[:] = False
        self.is_place[words] = True
        self.place_weight[words] = as_one(self.extent[words] ** 3, self.variables[words])

    def is_seldom(self, words: Array) -> np.ndarray:
        changes = np.maximum(self._totals[0, 2 * words], self._totals[0, 2 * words + 1])
        is_seldom: np.ndarray = (changes < _SELDOM * self._presses) & ~self.is_clock[words]
        is_seldom &= self._repeats[words] < 4 + _MOST_REPEATS * changes
        return is_seldom

    def _learn_steps(self, touched: Array, changes: Changes, lengths: Array) -> None:
        numbers = np.zeros(len(self.masks), np.int64)
        numbers[touched] = np.arange(len(touched))
        steps = (changes.after.view(np.int16) - changes.before.view(np.int16)).astype(np.int32)
        moved = np.flatnonzero(steps)
        steps, rows = steps[moved], moved >> 1
        # Of each step: its halfword, as an index of `halves`.
        halves, index = _halves(touched).ravel(), 2 * numbers[changes.words[rows]] + (moved & 1)
        sizes = abs(steps)
        ticks = np.sign(steps) * (sizes == lengths[changes.steps[rows]])
        travel = np.where(changes.before[rows], sizes, sizes.clip(max=16))  # not a first value
        for total, weights in zip(self._totals, (None, steps > 0, travel, ticks), strict=True):
            total[halves] += np.bincount(index, weights, len(halves))
        self._learn_rounding(halves, index, sizes)
        of_step = halves[index]
        rounded = (changes.after.view(np.uint16)[moved] >> self._shifts[of_step]) & 255
        taken, cells = self._taken.ravel(), 256 * of_step + rounded
        new = np.unique(cells[~taken[cells]])
        taken[new] = True
        np.add.at(self._taken_count, new >> 8, np.int32(1))

    def _learn_rounding(self, halves: Array, index: Array, sizes: Array) -> None:
        """It is judged again whenever the samples have doubled, until there are enough."""
        counts = np.bincount(17 * index + np.frexp(sizes)[1], minlength=17 * len(halves))
        self._steps[halves] = steps = self._steps[halves] + counts.reshape(-1, 17)
        samples, judged = steps.sum(axis=1), self._judged_at[halves]
        is_seldom = self.is_seldom(halves // 2)
        is_due = (samples > 2 * judged) & (judged < np.where(is_seldom, 8 * _SAMPLES, _SAMPLES))
        halves, is_seldom, samples = halves[is_due], is_seldom[is_due], samples[is_due]
        below = steps[is_due].cumsum(axis=1)
        median, small = ((part * below < below[:, -1:]).sum(axis=1) for part in (2, 12))
        # What changes seldom may count something, and must lose none of its steps to rounding.
        finest = np.where(samples < _FEW_SAMPLES, 0, small - 1)
        shifts = np.where(is_seldom & (small < 9), finest, np.where(median > 2, median, 0))
        altered = halves[shifts != self._shifts[halves]]
        self._taken[altered] = self._taken_count[altered] = 0
        self._shifts[halves], self._judged_at[halves] = shifts, samples

    def coordinates(self, count: int = 16) -> Array:
        """The halfwords that best say where the player is, counted from the start of memory."""
        words = np.argsort(-self.extent[:-2] * (self.masks[:-2] != 0), kind="stable")[:count]
        is_noise = self._shifts.reshape(-1, 2)[words] >= _NOISE_BITS
        return 2 * words + (self._extents(words) * ~is_noise).argmax(axis=1)

    def _extents(self, words: Array) -> np.ndarray:
        """The values that each half of each word has taken, counted in its mean steps."""
        halves = _halves(words)
        changes, rises, distance, _ = self._totals[:, halves]
        covered = self._taken_count[halves] * 2.0 ** self._shifts[halves]
        # A counter only ever goes one way.
        both_ways = (4 * np.minimum(rises, changes - rises) / (changes + 1)).clip(0, 1)
        extents: np.ndarray = both_ways * covered * changes / (distance + 1)
        return extents
