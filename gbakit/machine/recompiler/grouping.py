"""Decides which hot segments share a function, and at which of them it can begin.

A *head* is a segment that can be entered with no lead, by a branch or from outside. The others are
reached only by falling into them.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from gbakit.hardware import WORD
from gbakit.machine.recompiler import operations
from gbakit.machine.recompiler.hot_segments import HotSegment
from gbakit.machine.records import ir
from gbakit.machine.records.translations import POSITION_BITS

# Instructions in a function: it ends where no branch crosses, or else at the larger number.
SHORT_FUNCTION, LONG_FUNCTION = 1500, 2500
NEAR = 150  # segments
OFTEN_SLOW = 16  # one run in so many


@dataclass
class Placed:
    """A segment's translation: its number, those of its functions, and a head's entry."""

    segment: HotSegment
    number: int
    function: int = 0
    entry: int = 0
    arithmetic: int = 0

    def place(self, position: int) -> int:
        """As recompiled code returns it."""
        return (self.number << POSITION_BITS) | position


def _often_stops(segment: HotSegment) -> bool:
    stops = not all(map(operations.can_write, segment.operations))
    return stops or segment.slow_runs * OFTEN_SLOW > segment.runs


def _heads(segments: list[HotSegment]) -> set[int]:
    """The keys of the segments that are not just the next of one other."""
    falls, arrivals = Counter[int](), Counter[int]()
    heads = {segment.taken for segment in segments}
    for segment in segments:
        falls[segment.following] += 1
        arrivals[segment.following] += segment.runs
        if _often_stops(segment):
            heads.add(segment.following)
    return {
        s.key
        for s in segments
        if s.key in heads or falls[s.key] != 1 or s.runs > 2 * arrivals[s.key]
    }


def _groups(segments: list[HotSegment]) -> Iterator[list[HotSegment]]:
    """Neighbours, cut where no branch crosses."""
    positions = {segment.key: position for position, segment in enumerate(segments)}
    reach = list(range(len(segments)))
    for position, segment in enumerate(segments):
        for key in (segment.following, -1 if segment.branch_hook else segment.taken):
            first, last = sorted((position, positions.get(key, position)))
            if last - first < NEAR:
                reach[first] = max(reach[first], last)
    start = size = furthest = 0
    for position, segment in enumerate(segments):
        size, furthest = size + segment.length, max(furthest, reach[position])
        is_enough = size >= (SHORT_FUNCTION if furthest == position else LONG_FUNCTION)
        if is_enough or position == len(segments) - 1:
            yield segments[start : position + 1]
            start, size = position + 1, 0


def lay_out(segments: list[HotSegment]) -> tuple[dict[int, Placed], list[list[Placed]]]:
    """Every segment's place by its key, in the order of addresses; and each function's members."""
    segments = sorted(segments, key=lambda segment: (segment.key & WORD, segment.key))
    placed = {segment.key: Placed(segment, number) for number, segment in enumerate(segments, 1)}
    # The block hook asks about the others each time, or they follow DMA.
    joined = [s for s in segments if s.inputs < 0 and not s.key & (ir.SINGLE | ir.FETCHED)]
    heads = _heads(joined)
    functions = [[placed[segment.key] for segment in group] for group in _groups(joined)]
    for function, members in enumerate(functions):
        fallen_into, entries = {member.segment.following for member in members}, 0
        for member in members:
            member.function = function
            if member.segment.key in heads or member.segment.key not in fallen_into:
                member.entry = entries = entries + 1
    return placed, functions
