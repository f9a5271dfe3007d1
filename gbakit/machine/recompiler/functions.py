"""Writes hot segments as functions of LLVM's text.

From each head (see grouping.py) a path runs on through the segments that it falls into, so that
registers, flags and most cycles are known as it is written. Before each stretch between two
branches it makes, at once, the block hook's tests for all of that stretch's segments, and returns
if one might fail.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from gbakit import hardware as hw
from gbakit.machine.core import prefetch
from gbakit.machine.cpu.control import key_of
from gbakit.machine.recompiler import arithmetic, operations
from gbakit.machine.recompiler.cpu_path import (
    MARKS,
    MEMORY,
    REGISTERS,
    STATE,
    TRANSLATIONS,
    CpuPath,
    Exits,
)
from gbakit.machine.recompiler.grouping import Placed, lay_out
from gbakit.machine.recompiler.hot_segments import HotSegment, Op
from gbakit.machine.recompiler.operations import RULES
from gbakit.machine.recompiler.symbolic import (
    Listing,
    Number,
    Value,
    compare,
    operand,
    select,
    widen,
    word,
)
from gbakit.machine.records import ir
from gbakit.machine.records.translations import (
    FALLS,
    HAS_JUMPED,
    HAS_TAKEN,
    POSITION_BITS,
    TAKES,
    Landing,
    Translations,
)
from gbakit.machine.translator.matching import landing_of

MOST_COPIES = 3  # of heads that a path runs through, because it comes to them with a lead
FRESH, LANDINGS = Translations.offset("fresh"), Translations.offset("landings")


class _Test:
    """The block hook's tests for a stretch. They are written when its segments are known."""

    def __init__(self, path: CpuPath) -> None:
        self._listing, self._time, self._cycles = path.listing, path.time, path.cycles
        self._start, self._margin = path.most_cycles, 0
        self._numbers: list[int] = []
        self._line = len(path.listing.lines)
        path.listing.lines.append("")
        self.passes = Value(path.listing, path.listing.name(), 1)

    def add(self, path: CpuPath, placed: Placed) -> None:
        """The path has come to a segment of the stretch."""
        longest = max(0, placed.segment.longest)
        self._margin = max(self._margin, path.most_cycles - self._start + longest)
        self._numbers.append(placed.number)
        name, lines = self.passes.name, []
        lines.append(f"{name}.0 = add i64 {self._time.name}, {self._cycles + self._margin}")
        for step, number in enumerate(self._numbers, 1):
            lines.append(
                f"{name}.at{step} = getelementptr i8, ptr {TRANSLATIONS}, i64 {FRESH + number}"
            )
            lines.append(f"{name}.byte{step} = load i8, ptr {name}.at{step}")
            lines.append(f"{name}.fresh{step} = sext i8 {name}.byte{step} to i64")
            lines.append(f"{name}.{step} = and i64 {name}.{step - 1}, {name}.fresh{step}")
        lines.append(f"{name} = icmp slt i64 {name}.{len(self._numbers)}, 0")
        self._listing.lines[self._line] = "\n".join(lines)


class _Join:
    """A block that many lead to, each with its own values. Its first lines are written last."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self.block, self._line = listing, listing.name(), 0
        self._ways: dict[str, list[str]] = defaultdict(list)

    def note(self, **values: Number) -> None:
        """The block being written will lead here."""
        for name, value in values.items():
            self._ways[name].append(f"[{operand(value, 64)}, {self._listing.block}]")

    def enter(self, **values: Number) -> None:
        """End the block being written by coming here."""
        self.note(**values)
        self._listing.jump(self.block)

    def begin(self, *names: str) -> list[Value]:
        """Start writing it, with those values."""
        self._listing.begin(self.block)
        self._line = len(self._listing.lines)
        self._listing.lines.append("")
        self._ways = {name: self._ways[name] for name in names}
        return [Value(self._listing, f"{self.block}.{name}", 64) for name in names]

    def finish(self) -> None:
        """Nothing more leads here."""
        self._listing.lines[self._line] = "\n".join(
            f"{self.block}.{name} = " + (f"phi i64 {', '.join(ways)}" if ways else "add i64 0, 0")
            for name, ways in self._ways.items()
        )


def _read(listing: Listing, landing: str, field: str) -> Value:
    return listing.load(landing, Landing.offset(field), 8 * Landing.dtype()[field].itemsize)


class _Function:
    def __init__(self, members: list[Placed], everywhere: dict[int, Placed]) -> None:
        self._listing = listing = Listing()
        self._exits, self._everywhere = Exits(listing), everywhere
        self._members = {placed.segment.key: placed for placed in members}
        self._heads = {key: _Join(listing) for key, one in self._members.items() if one.entry}
        self._name = f"@f{members[0].function}"
        self._by_entry, self._by_function, self._jumping = (_Join(listing) for _ in range(3))

    def text(self) -> str:
        """All of it."""
        listing = self._listing
        listing.begin("%start")
        for name in (STATE, REGISTERS, MEMORY, MARKS):
            field = listing.pointer(TRANSLATIONS, Translations.offset(name[1:]))
            listing.lines.append(f"{name} = load ptr, ptr {field}")
        names = ("entry", "time", "place")
        self._by_entry.enter(**{name: Value(listing, f"%{name}", 64) for name in names})
        entry, time, place = self._by_entry.begin(*names)
        cases = " ".join(
            f"i64 {self._members[key].entry}, label {head.block}"
            for key, head in self._heads.items()
        )
        for head in self._heads.values():
            head.note(time=time, place=place)
        listing.lines.append(
            f"switch i64 {entry.name}, label %never [{cases}]\nnever:\nunreachable"
        )
        for key, head in self._heads.items():
            self._write_head(self._members[key], head)
        self._write_jumping()
        self._write_other_functions()
        for join in (self._jumping, self._by_entry, self._by_function, *self._heads.values()):
            join.finish()
        self._exits.finish()
        arguments = f"ptr {TRANSLATIONS}, i64 %entry, i64 %time, i64 %place"
        return "\n".join(
            [f"define private i64 {self._name}({arguments}) #0 {{", *listing.lines, "}"]
        )

    def _write_other_functions(self) -> None:
        function, *rest = self._by_function.begin("function", "entry", "time", "place")
        address = self._listing.value(f"inttoptr i64 {function.name} to ptr", 64).name
        listed = "".join(f", i64 {value.name}" for value in rest)
        result = self._listing.value(f"musttail call i64 {address}(ptr {TRANSLATIONS}{listed})", 64)
        self._listing.lines.append(f"ret i64 {result.name}")

    def _address(self, name: str) -> Value:
        return Value(self._listing, f"ptrtoint (ptr {name} to i64)", 64)

    def _write_head(self, placed: Placed, head: _Join) -> None:
        listing = self._listing
        time, place = head.begin("time", "place")
        path = CpuPath(listing, self._exits, time, 0)
        test, onward, refused = _Test(path), listing.name(), listing.name()
        listing.branch(test.passes, onward, refused, is_likely=True)
        listing.begin(refused)
        self._exits.leave_with(time, place)
        listing.begin(onward)
        self._write_path(path, placed, test)

    def _write_path(self, path: CpuPath, placed: Placed, test: _Test) -> None:
        copies = 0
        while True:
            segment = placed.segment
            test.add(path, placed)
            if not self._write_segment(path, placed):
                return
            following = self._members.get(segment.following)
            if following and following.entry:
                copies += 1
                fall = partial(self._link, target=following, place=placed.place(FALLS))
                if not self._branch(path, compare("eq", path.lead, 0), fall):
                    return
            if not following or copies > MOST_COPIES:
                path.leave(placed.place(FALLS))
                return
            if segment.taken >= 0:
                path.store_registers()
                test = _Test(path)
                path.leave_unless(test.passes, placed.place(FALLS))
            placed = following

    def _write_segment(self, path: CpuPath, placed: Placed) -> bool:
        """False if the path does not go on past it."""
        segment = placed.segment
        for position, op in enumerate(segment.operations):
            operations.fetch(path, op)
            is_plain = not op.flags & (ir.RESTORES | ir.LINKS) and op.pc >= hw.BIOS_SIZE
            if op.kind == ir.JUMP and is_plain:
                jump = partial(self._jump, op=op, placed=placed, position=position)
                return self._branch(path, path.passes(op.condition), jump)
            if not operations.write_operation(path, segment, op, placed.place(position)):
                return False
            if op.kind >= ir.JUMP:
                return True
        operations.fetch(path, segment.end)
        path.lead += segment.end.constant
        for code in segment.code:
            arithmetic.write_instruction(path, code)
        takes = path.passes(segment.condition) if segment.taken >= 0 else 0
        return self._branch(path, takes, partial(self._take, placed=placed))

    def _branch(self, path: CpuPath, condition: Number, go: Callable[[CpuPath], None]) -> bool:
        """Call `go` with the path on which a condition holds. False if there is no other."""
        if isinstance(condition, int):
            if condition:
                go(path)
            return not condition
        path.store_registers()
        away, onward = self._listing.name(), self._listing.name()
        self._listing.branch(condition, away, onward)
        self._listing.begin(away)
        go(path.fork())
        self._listing.begin(onward)
        return True

    def _take(self, path: CpuPath, placed: Placed) -> None:
        """`recompiled._take_branch`."""
        segment, target = placed.segment, self._everywhere.get(placed.segment.taken)
        if not target or not target.entry:
            path.leave(placed.place(TAKES))
            return
        path.store_flags()
        goes_on: Number = 1
        if segment.branch_hook:
            goes_on = path.call("recompiled_branch", placed.place(TAKES), path.time + path.cycles)
        path.spend(segment.refill + RULES.stall(segment.stalls, path.lead))
        path.lead = 0
        path.leave_unless(goes_on, placed.place(HAS_TAKEN))
        self._link(path, target, placed.place(HAS_TAKEN))

    def _link(self, path: CpuPath, target: Placed, place: int) -> None:
        path.store_flags()
        path.settle()
        if target.segment.key in self._heads:
            self._heads[target.segment.key].enter(time=path.time, place=place)
        else:
            function = self._address(f"@f{target.function}")
            self._by_function.enter(
                function=function, entry=target.entry, time=path.time, place=place
            )

    def _jump(self, path: CpuPath, op: Op, placed: Placed, position: int) -> None:
        """`control.jump`, to a head that has a landing."""
        listing = self._listing
        address: Any = word(path.read(op.rn) + op.constant)
        target = word(key_of(address, (address if op.flags & ir.EXCHANGES else op.pc) & 1))
        key: Any = target
        landing = listing.pointer(
            TRANSLATIONS, landing_of(key) * Landing.dtype().itemsize + LANDINGS
        )

        read = partial(_read, listing, landing)
        path.store_flags()
        path.leave_unless(compare("eq", read("tag"), target ^ 2), placed.place(position))
        stall = RULES.stall(int(prefetch.STALLS[op.halfword_cycles]), path.lead)
        path.spend(widen(read("refill")))
        path.spend(select(compare("eq", target >> 27, 1), stall, 0, 64))
        path.lead = 0
        path.settle()
        found = listing.value(f"ptrtoint ptr {landing} to i64", 64)
        self._jumping.enter(
            landing=found, time=path.time, place=placed.place(position), target=widen(target)
        )

    def _write_jumping(self) -> None:
        """The rest of every indirect jump."""
        listing = self._listing
        found, time, jump, target = self._jumping.begin("landing", "time", "place", "target")
        landing = listing.value(f"inttoptr i64 {found.name} to ptr", 64).name
        goes_on = CpuPath(listing, self._exits, time, 0).call("recompiled_jump", jump, time, target)
        place = (jump & -(1 << POSITION_BITS)) | HAS_JUMPED
        onward, stopped, here, elsewhere = (listing.name() for _ in range(4))
        assert isinstance(goes_on, Value)
        listing.branch(goes_on, onward, stopped, is_likely=True)
        listing.begin(stopped)
        self._exits.leave_with(time, place)
        listing.begin(onward)
        function = _read(listing, landing, "function")
        values = {"entry": widen(_read(listing, landing, "entry")), "time": time, "place": place}
        listing.branch(
            function.apply("icmp eq", function, self._address(self._name)), here, elsewhere
        )
        listing.begin(here)
        self._by_entry.enter(**values)
        listing.begin(elsewhere)
        self._by_function.enter(function=function, **values)


def _arithmetic_alone(name: str, words: list[int]) -> str:
    listing = Listing()
    path = CpuPath(listing, Exits(listing), Value(listing, "%unused", 64), 0)
    for code in words:
        arithmetic.write_instruction(path, code)
    path.store_registers()
    path.store_flags()
    body = "\n".join(listing.lines)
    return f"define private void {name}(ptr {REGISTERS}) #0 {{\n{body}\nret void\n}}"


def write_module(segments: list[HotSegment]) -> tuple[str, list[Placed]]:
    """LLVM's text for some segments, with the array `functions`, and where each one went."""
    placed, functions = lay_out(segments)
    parts = [_Function(members, placed).text() for members in functions]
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
