"""Joins hot segments into functions of LLVM's text.

A *head* is a segment that is entered with no lead, by a branch or from outside. From there a path
runs on through the segments that it falls into, so that registers, flags and most cycles are known
as it is written. Before each stretch between two branches it makes, at once, the block hook's tests
for all of that stretch's segments, and returns if one might fail.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gbakit.machine.recompiler import arithmetic, operations
from gbakit.machine.recompiler.hot_segments import HotSegment
from gbakit.machine.recompiler.path import FRESH, MARKS, MEMORY, REGISTERS, STATE, Exits, Path
from gbakit.machine.recompiler.values import Listing, Number, Value, compare, operand
from gbakit.machine.records import ir
from gbakit.machine.records.translations import (
    FALLS,
    HAS_TAKEN,
    POSITION_BITS,
    REFUSED,
    TAKES,
)

# Instructions in a function: it ends where no branch crosses, or else at the larger number.
SHORT_FUNCTION, LONG_FUNCTION = 100, 600
MOST_COPIES = 3  # of heads that a path runs through, because it comes to them with a lead
OFTEN_SLOW = 16  # one run in so many
POINTERS = ", ".join(f"ptr {name}" for name in (STATE, REGISTERS, MEMORY, MARKS, FRESH))


@dataclass
class Placed:
    """A segment's translation: its number, its entry, and the numbers of its functions."""

    segment: HotSegment
    number: int
    function: int = 0
    entry: int = 0
    arithmetic: int = 0


@dataclass
class _Head:
    block: str
    times: list[tuple[Number, str]] = field(default_factory=list)
    results: list[tuple[Number, str]] = field(default_factory=list)  # if it may not run
    line: int = 0


class _Test:
    """The block hook's tests for a stretch. They are written when its segments are known."""

    def __init__(self, path: Path) -> None:
        self._listing, self._time, self._cycles = path.listing, path.time, path.cycles
        self._start, self._margin = path.most_cycles, 0
        self._numbers: list[int] = []
        self._line = len(path.listing.lines)
        path.listing.lines.append("")
        self.passes = Value(path.listing, path.listing.name(), 1)

    def add(self, path: Path, placed: Placed) -> None:
        """The path has come to a segment of the stretch."""
        longest = max(0, placed.segment.longest)
        self._margin = max(self._margin, path.most_cycles - self._start + longest)
        self._numbers.append(placed.number)
        name, lines = self.passes.name, []
        lines.append(f"{name}.0 = add i64 {self._time.name}, {self._cycles + self._margin}")
        for step, number in enumerate(self._numbers, 1):
            lines.append(f"{name}.at{step} = getelementptr i8, ptr {FRESH}, i64 {number}")
            lines.append(f"{name}.byte{step} = load i8, ptr {name}.at{step}")
            lines.append(f"{name}.fresh{step} = sext i8 {name}.byte{step} to i64")
            lines.append(f"{name}.{step} = and i64 {name}.{step - 1}, {name}.fresh{step}")
        lines.append(f"{name} = icmp slt i64 {name}.{len(self._numbers)}, 0")
        self._listing.lines[self._line] = "\n".join(lines)


def _place(placed: Placed, position: int) -> int:
    return (placed.number << POSITION_BITS) | position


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


class _Function:
    def __init__(self, members: list[Placed], heads: set[int]) -> None:
        self._listing = listing = Listing()
        self._exits = Exits(listing)
        self._members = {placed.segment.key: placed for placed in members}
        fallen_into = {placed.segment.following for placed in members}
        self._heads = {
            key: _Head(listing.name())
            for key in self._members
            if key in heads or key not in fallen_into
        }

    def text(self, name: str) -> str:
        """Write the function, and number its ways in."""
        listing, time, cases = self._listing, Value(self._listing, "%time", 64), []
        listing.begin("%start")
        listing.lines.append("")
        for key, head in self._heads.items():
            placed = self._members[key]
            first = placed.segment.operations[:1]
            if all(op.kind == ir.JUMP or operations.can_write(op) for op in first):
                cases.append(head.block)
                placed.entry = len(cases)
                head.times.append((time, "%start"))
                head.results.append((REFUSED, "%start"))
            self._write_head(placed, head)
        for head in self._heads.values():
            self._write_arrivals(head)
        self._exits.finish()
        ways = " ".join(f"i64 {number}, label {block}" for number, block in enumerate(cases, 1))
        listing.lines[1] = f"switch i64 %way, label %nowhere [{ways}]\nnowhere:\nunreachable"
        body = "\n".join(listing.lines)
        arguments = f"{POINTERS}, i64 %way, i64 %time"
        return f"define internal i64 {name}({arguments}) #0 {{\n{body}\n}}"

    def _write_head(self, placed: Placed, head: _Head) -> None:
        listing = self._listing
        listing.begin(head.block)
        head.line = len(listing.lines)
        listing.lines.append("")
        path = Path(listing, self._exits, Value(listing, f"{head.block}.time", 64), 0)
        test, onward = _Test(path), listing.name()
        listing.branch(test.passes, onward, f"{head.block}.refused", is_likely=True)
        listing.begin(f"{head.block}.refused")
        self._exits.leave_with(path.time, Value(listing, f"{head.block}.place", 64))
        listing.begin(onward)
        self._write_path(path, placed, test)

    def _write_arrivals(self, head: _Head) -> None:
        lines = []
        for name, ways in (("time", head.times), ("place", head.results)):
            text = ", ".join(f"[{operand(value, 64)}, {block}]" for value, block in ways)
            lines.append(
                f"{head.block}.{name} = " + (f"phi i64 {text}" if ways else "add i64 0, 0")
            )
        self._listing.lines[head.line] = "\n".join(lines)

    def _write_path(self, path: Path, placed: Placed, test: _Test) -> None:
        copies = 0
        while True:
            segment = placed.segment
            test.add(path, placed)
            for position, op in enumerate(segment.operations):
                if not operations.write_operation(path, segment, op, _place(placed, position)):
                    return
            if not (segment.operations and segment.operations[-1].kind >= ir.JUMP):
                operations.fetch(path, segment.end)
                path.lead += segment.end.constant
            for code in segment.code:
                arithmetic.write_instruction(path, code)
            if segment.taken >= 0:
                takes = path.passes(segment.condition)
                if not self._branch(path, takes, placed, self._take):
                    return
            following = self._members.get(segment.following)
            if segment.following in self._heads:
                copies += 1
                if not self._branch(path, compare("eq", path.lead, 0), placed, self._fall):
                    return
            if not following or copies > MOST_COPIES:
                path.leave(_place(placed, FALLS))
                return
            if segment.taken >= 0:
                path.store_registers()
                test = _Test(path)
                path.leave_unless(test.passes, _place(placed, FALLS))
            placed = following

    def _branch(self, path: Path, condition: Number, placed: Placed, go: Any) -> bool:
        """Call `go` with the path on which a condition holds. False if there is no other."""
        if isinstance(condition, int):
            if condition:
                go(path, placed)
            return not condition
        path.store_registers()
        away, onward = self._listing.name(), self._listing.name()
        self._listing.branch(condition, away, onward)
        self._listing.begin(away)
        go(path.fork(), placed)
        self._listing.begin(onward)
        return True

    def _take(self, path: Path, placed: Placed) -> None:
        segment = placed.segment
        if segment.branch_hook or segment.taken not in self._heads:
            path.leave(_place(placed, TAKES))
        else:
            path.spend(segment.refill + operations.RULES.stall(segment.stalls, path.lead))
            self._link(path, self._heads[segment.taken], _place(placed, HAS_TAKEN))

    def _fall(self, path: Path, placed: Placed) -> None:
        self._link(path, self._heads[placed.segment.following], _place(placed, FALLS))

    def _link(self, path: Path, head: _Head, place: int) -> None:
        path.store_flags()
        path.settle()
        head.times.append((path.time, self._listing.block))
        head.results.append((place, self._listing.block))
        self._listing.jump(head.block)


def _groups(segments: list[HotSegment]) -> Iterator[list[HotSegment]]:
    """Neighbours, cut where the fewest branches cross."""
    positions = {segment.key: position for position, segment in enumerate(segments)}
    reach = list(range(len(segments)))
    for position, segment in enumerate(segments):
        for key in (segment.following, -1 if segment.branch_hook else segment.taken):
            first, last = sorted((position, positions.get(key, position)))
            if last - first < LONG_FUNCTION // 4:
                reach[first] = max(reach[first], last)
    start = size = furthest = 0
    for position, segment in enumerate(segments):
        size, furthest = size + segment.length, max(furthest, reach[position])
        is_enough = size >= (SHORT_FUNCTION if furthest == position else LONG_FUNCTION)
        if is_enough or position == len(segments) - 1:
            yield segments[start : position + 1]
            start, size = position + 1, 0


def _arithmetic_alone(name: str, words: list[int]) -> str:
    listing = Listing()
    path = Path(listing, Exits(listing), Value(listing, "%unused", 64), 0)
    for code in words:
        arithmetic.write_instruction(path, code)
    path.store_registers()
    path.store_flags()
    body = "\n".join(listing.lines)
    return f"define internal void {name}(ptr {REGISTERS}) #0 {{\n{body}\nret void\n}}"


def write_module(segments: list[HotSegment]) -> tuple[str, list[Placed]]:
    """LLVM's text for some segments, with the array `functions`, and where each one went."""
    segments = sorted(segments, key=lambda segment: (segment.key & 0xFFFFFFFF, segment.key))
    placed = {s.key: Placed(s, number) for number, s in enumerate(segments, 1)}
    # The block hook asks about the others each time, or they follow DMA.
    joined = [s for s in segments if s.inputs < 0 and not s.key & (ir.SINGLE | ir.FETCHED)]
    heads, parts = _heads(joined), list[str]()
    for group in _groups(joined):
        members = [placed[segment.key] for segment in group]
        for member in members:
            member.function = len(parts)
        parts.append(_Function(members, heads).text(f"@f{len(parts)}"))
    numbers: dict[tuple[int, ...], int] = {}
    for member in placed.values():
        member.arithmetic = numbers.setdefault(tuple(member.segment.code), len(parts))
        if member.arithmetic == len(parts):
            parts.append(_arithmetic_alone(f"@f{len(parts)}", member.segment.code))
    addresses = ", ".join(f"ptr @f{function}" for function in range(len(parts)))
    parts.append(f"@functions = constant [{len(parts)} x ptr] [{addresses}]")
    parts.append("attributes #0 = { nounwind }")
    parts.append('!0 = !{!"branch_weights", i32 1000, i32 1}')
    return "\n".join(parts), list(placed.values())
