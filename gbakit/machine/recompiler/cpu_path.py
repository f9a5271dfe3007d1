"""The CPU along one straight path through recompiled code, and the ways of leaving it."""

from collections.abc import Callable
from copy import copy

from gbakit.hardware import ALWAYS
from gbakit.machine.recompiler.symbolic import (
    Listing,
    Number,
    Value,
    bounds,
    compare,
    operand,
    resize,
    typed,
    word,
)
from gbakit.machine.records import ir
from gbakit.machine.records.ir import CARRY, NEGATIVE, NONZERO, OVERFLOW
from gbakit.machine.records.translations import LEAD_SHIFT, TIME_SHIFT, Translations

# A function's first argument, and the fields of that which it loads as it begins.
TRANSLATIONS = "%translations"
STATE, REGISTERS, MEMORY, MARKS = "%state", "%registers", "%memory", "%marks"
# The even conditions, after a subtraction, as tests of its operands. An odd one is the opposite.
AFTER_SUBTRACTION = {0: "eq", 2: "uge", 8: "ugt", 10: "sge", 12: "sgt"}

# A flag as Unicorn keeps it. Most are never looked at, so its code is written only where it is.
Flag = Callable[[], Number]


class Exits:
    """The ways out of a function. Those that leave the same things to store share their code."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._shared: dict[object, tuple[str, CpuPath, list[tuple[Number, str]]]] = {}
        self._results: list[tuple[Number, str]] = []
        self._end = listing.name()

    def block(self, path: "CpuPath", place: int) -> str:
        """The block to branch to, from the one being written."""
        lead = path.lead if isinstance(path.lead, Value) else None
        key = (path.time, lead, *path.flags.items())
        if key not in self._shared:
            self._shared[key] = self._listing.name(), path.fork(), []
        name, _, ways = self._shared[key]
        known = path.lead if isinstance(path.lead, int) else 0
        ways.append(
            ((path.cycles << TIME_SHIFT) + (known << LEAD_SHIFT) + place, self._listing.block)
        )
        return name

    def leave_with(self, time: Value, rest: Number) -> None:
        """End the block being written by returning a time, and the rest of the result."""
        self._results.append(((time << TIME_SHIFT) + rest, self._listing.block))
        self._listing.jump(self._end)

    def finish(self) -> None:
        """Write them all."""
        listing = self._listing
        for name, path, ways in self._shared.values():
            listing.begin(name)
            result = listing.merge(ways)
            if isinstance(path.lead, Value):
                result += path.lead << LEAD_SHIFT
            path.store_flags()
            self.leave_with(path.time, result)
        listing.begin(self._end)
        results = ", ".join(f"[{operand(result, 64)}, {name}]" for result, name in self._results)
        listing.lines.append(f"ret {typed(listing.value(f'phi i64 {results}', 64), 64)}")


class CpuPath:
    """Registers are stored before each branch; flags only where the path ends."""

    def __init__(self, listing: Listing, exits: Exits, time: Value, lead: Number) -> None:
        self.listing, self._exits = listing, exits
        self.time, self.lead = time, lead
        self.cycles = 0  # that have yet to be added to `time`
        self.most_cycles = 0  # since the path began
        self.flags: dict[int, Flag] = {}  # that differ from those in the register file
        self._subtracted: tuple[Number, Number] | None = None  # what all four flags came from
        self._known: dict[int, Number] = {ir.ZERO: 0}
        self._unstored: dict[int, Number] = {}

    def fork(self) -> "CpuPath":
        """A copy, for the other way of a branch."""
        other = copy(self)
        other.flags, other._known = dict(self.flags), dict(self._known)
        other._unstored = dict(self._unstored)
        return other

    def join(self, other: "CpuPath", block: str, other_block: str) -> None:
        """At the start of a block: this path skipped what its fork did. Both have settled."""
        time = self.listing.merge([(self.time, block), (other.time, other_block)])
        assert isinstance(time, Value)
        self.lead = self.listing.merge([(self.lead, block), (other.lead, other_block)])
        self.time, self.most_cycles = time, other.most_cycles
        self._known = {n: value for n, value in self._known.items() if other._known[n] is value}

    def read(self, register: int) -> Number:
        """By the numbers of records/ir.py."""
        if register not in self._known:
            self._known[register] = self.listing.load(REGISTERS, 4 * register, 32)
        return self._known[register]

    def write(self, register: int, value: Number) -> None:
        """The same."""
        if register != ir.SINK:
            self._known[register] = self._unstored[register] = word(value)

    def store_registers(self) -> None:
        """Bring the register file up to date."""
        for register, value in self._unstored.items():
            self.listing.store(REGISTERS, 4 * register, 32, value)
        self._unstored = {}

    def flag(self, which: int) -> Number:
        """N and V are in bit 31, C is 0 or 1, and Z is set if its word is 0."""
        if which in self.flags:
            return word(self.flags[which]())
        return self.listing.load(REGISTERS, 4 * which, 32)

    def set_flags(
        self, flags: dict[int, Flag], subtracted: tuple[Number, Number] | None = None
    ) -> None:
        """Change some."""
        self.flags |= flags
        self._subtracted = subtracted

    def store_flags(self) -> None:
        """Bring them up to date in the register file."""
        for which in sorted(self.flags):
            self.listing.store(REGISTERS, 4 * which, 32, self.flag(which))
        self.flags = {}

    def passes(self, condition: int) -> Number:
        """Whether the flags meet a condition."""
        return 1 if condition == ALWAYS else self._passes_even(condition & 14) ^ (condition & 1)

    def _passes_even(self, condition: int) -> Number:
        if self._subtracted and condition in AFTER_SUBTRACTION:
            return compare(AFTER_SUBTRACTION[condition], *self._subtracted)
        if condition in (8, 12):  # hi and gt: cs and ge, but not eq
            return self._passes_even(2 if condition == 8 else 10) & self.passes(1)
        if condition == 10:
            return compare("sge", self.flag(NEGATIVE) ^ self.flag(OVERFLOW), 0)
        tests = ("eq", NONZERO), ("ne", CARRY), ("slt", NEGATIVE), ("slt", OVERFLOW)
        test, which = tests[condition >> 1]
        return compare(test, self.flag(which), 0)

    def spend(self, cycles: Number) -> None:
        """Time passes."""
        self.most_cycles += bounds(cycles)[1]
        if isinstance(cycles, int):
            self.cycles += cycles
        else:
            self.time += resize(cycles, 64)

    def settle(self, cycles: int = 0) -> None:
        """Before a join: store the registers, and leave just so many cycles out of `time`."""
        self.store_registers()
        self.time, self.cycles = self.time + (self.cycles - cycles), cycles

    def call(self, hook: str, *arguments: Number) -> Number:
        """Call a hook of cpu/recompiled.py, which may read the registers. True if it gives 0."""
        self.store_registers()
        listing = self.listing
        address = listing.load_pointer(TRANSLATIONS, Translations.offset(hook))
        listed = "".join(f", {typed(resize(argument, 64), 64)}" for argument in arguments)
        return compare("eq", listing.value(f"call i64 {address}(ptr {STATE}{listed})", 64), 0)

    def leave(self, place: int) -> None:
        """End the path with a return."""
        self.store_registers()
        self.listing.jump(self._exits.block(self, place))

    def leave_unless(self, condition: Number, place: int, is_likely: bool = True) -> None:
        """Go on only if a condition holds."""
        if isinstance(condition, int) and condition:
            return
        self.store_registers()
        onward, away = self.listing.name(), self._exits.block(self, place)
        if isinstance(condition, int):
            condition = Value(self.listing, "false", 1)
        self.listing.branch(condition, onward, away, is_likely)
        self.listing.begin(onward)
