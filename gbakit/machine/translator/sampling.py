"""Tells the recompiler how much has run without it, and copies the hot segments out for it."""

from gbakit.machine.native import Words, entry, inline, wide, words_at
from gbakit.machine.records.ir import Segment
from gbakit.machine.records.translations import HEAD_WORDS, HOT, LINK_WORDS, OPERATION_WORDS
from gbakit.machine.state import State
from gbakit.machine.translator import segments

MISS = 16  # instructions take about as long


@entry
def count_missed(m: State) -> int:
    """How many instructions would have run in recompiled code, had it known what is known now."""
    total = 0
    for slot in range(1, m.translator.slots_used + 1):
        segment = m.cache.segments[slot]
        if segment.runs >= HOT and segment.digest:
            total += (
                MISS * segment.misses
                if segment.translation
                else wide(segment.runs) * segment.length
            )
    return total


@inline
def _segment_words(segment: Segment) -> int:
    return HEAD_WORDS + OPERATION_WORDS * (segment.count + 1)


@inline
def _put_key(m: State, packed: Words, at: int, slot: int) -> None:
    key = m.cache.segments[slot].key if slot else -1
    packed[at], packed[at + 1] = key, key >> 32


@entry
def pack_samples(m: State, hot: int, is_borrowed: int, address: int) -> int:
    """Copy the segments with so many runs to a host address, and start their counts again.

    If the translations are another ROM's, the segments that have one are copied too.
    Each has the keys of `taken` and `following`, its record up to its last operation, and its
    arithmetic. This gives their size in words; with no address, it does only that.
    """
    packed, size = words_at(address), 0
    for slot in range(1, m.translator.slots_used + 1):
        segment = m.cache.segments[slot]
        is_wanted = segment.runs >= hot or (is_borrowed != 0 and segment.translation != 0)
        if not is_wanted or not segment.digest:
            continue
        record, code = size + LINK_WORDS, size + LINK_WORDS + _segment_words(segment)
        if address:
            _put_key(m, packed, size, segment.taken)
            _put_key(m, packed, size + 2, segment.following)
            for index in range(_segment_words(segment)):
                packed[record + index] = segment.words[index]
            for index in range(segment.arithmetic):
                packed[code + index] = m.cache.code[segments.word_index(slot, index)]
            segment.runs = segment.slow_runs = segment.misses = 0
        size = code + segment.arithmetic
    return size
