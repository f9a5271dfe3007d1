"""Values in LLVM's text, which Python's operators combine. What is known already stays an `int`.

A word of the console has 32 bits and wraps. Times have 64, and carry their bounds, so that the
rules of core/prefetch.py often give an `int` even where the lead is not known.
"""

from gbakit.hardware import WORD

WIDEST = 1 << 62


class Listing:
    """The lines of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.block = ""
        self._names = 0

    def name(self) -> str:
        """A new one, for a value or a block."""
        self._names += 1
        return f"%v{self._names}"

    def begin(self, block: str) -> None:
        """Start a basic block."""
        self.block = block
        self.lines.append(f"{block[1:]}:")

    def value(self, text: str, bits: int, low: int = -WIDEST, high: int = WIDEST) -> "Value":
        """Add an instruction that gives a value."""
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return Value(self, name, bits, *((0, 1) if bits == 1 else (low, high)))

    def pointer(self, base: str, offset: "Number") -> str:
        """The address of a byte."""
        return self.value(f"getelementptr i8, ptr {base}, {typed(widen(offset), 64)}", 64).name

    def load(self, base: str, offset: "Number", bits: int) -> "Value":
        """From the host's memory."""
        return self.value(f"load i{bits}, ptr {self.pointer(base, offset)}, align 1", bits)

    def load_pointer(self, base: str, offset: "Number") -> str:
        """The same, of an address."""
        return self.value(f"load ptr, ptr {self.pointer(base, offset)}", 64).name

    def store(self, base: str, offset: "Number", bits: int, value: "Number") -> None:
        """The low bits of a value."""
        stored = typed(resize(value, bits), bits)
        self.lines.append(f"store {stored}, ptr {self.pointer(base, offset)}, align 1")

    def branch(self, condition: "Value", yes: str, no: str, is_likely: bool = False) -> None:
        """End a block. `!0` is defined with the functions."""
        weights = ", !prof !0" if is_likely else ""
        self.lines.append(f"br i1 {condition.name}, label {yes}, label {no}{weights}")

    def jump(self, block: str) -> None:
        """End a block."""
        self.lines.append(f"br label {block}")

    def merge(self, ways: "list[tuple[Number, str]]") -> "Number":
        """A time that depends on the block that led here."""
        if all(number == ways[0][0] for number, _ in ways):
            return ways[0][0]
        text = ", ".join(f"[{operand(number, 64)}, {block}]" for number, block in ways)
        lows, highs = zip(*(bounds(number) for number, _ in ways), strict=True)
        return self.value(f"phi i64 {text}", 64, min(lows), max(highs))


class Value:
    """The result of an instruction. Comparisons are signed, `>>` is logical, and `==` is `is`."""

    __slots__ = ("bits", "high", "listing", "low", "name")

    def __init__(
        self, listing: Listing, name: str, bits: int, low: int = -WIDEST, high: int = WIDEST
    ) -> None:
        self.listing, self.name, self.bits, self.low, self.high = listing, name, bits, low, high

    def __bool__(self) -> bool:
        raise TypeError("only the recompiled code will know this value: use `choose`")

    def apply(self, opcode: str, first: "Number", second: "Number", *limits: int) -> "Value":
        """An instruction on two values as wide as this one."""
        bits = self.bits
        text = f"{opcode} {typed(first, bits)}, {operand(second, bits)}"
        return self.listing.value(text, 1 if opcode.startswith("icmp") else bits, *limits)

    def __add__(self, other: "Number") -> "Value":
        if self.bits == 1:
            return self.listing.value(f"zext i1 {self.name} to i64", 64, 0, 1) + other
        if other == 0:
            return self
        other = resize(other, self.bits)
        low, high = bounds(other)
        return self.apply("add", self, other, self.low + low, self.high + high)

    def __sub__(self, other: "Number") -> "Number":
        if other is self:
            return 0
        if isinstance(other, int):
            return self + -other
        return self.apply("sub", self, other, self.low - other.high, self.high - other.low)

    def __rsub__(self, other: int) -> "Value":
        return self.apply("sub", other, self, other - self.high, other - self.low)

    def __mul__(self, other: "Number") -> "Number":
        if isinstance(other, Value):
            return self.apply("mul", self, other)
        if other in (0, 1):
            return self if other else 0
        return self.apply("mul", self, other, *sorted((self.low * other, self.high * other)))

    def __and__(self, other: "Number") -> "Number":
        if isinstance(other, Value):
            return self.apply("and", self, other)
        ones = (1 << self.bits) - 1
        if other & ones in (0, ones):
            return self if other & ones else 0
        return self.apply("and", self, other, *((0, other) if other > 0 else ()))

    def __or__(self, other: "Number") -> "Value":
        return self if other == 0 else self.apply("or", self, other)

    def __xor__(self, other: "Number") -> "Value":
        return self if other == 0 else self.apply("xor", self, other)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__

    def __lshift__(self, other: "Number") -> "Value":
        return self if other == 0 else self.apply("shl", self, other)

    def __rlshift__(self, other: int) -> "Value":
        return self.apply("shl", other, self)

    def __rshift__(self, other: "Number") -> "Value":
        return self if other == 0 else self.apply("lshr", self, other)

    def __rrshift__(self, other: int) -> "Number":
        return self.apply("lshr", other, self) if other else 0

    def __le__(self, other: "Number") -> "Number":
        return _at_most(self, self, other)

    def __ge__(self, other: "Number") -> "Number":
        return _at_most(self, other, self)

    def __lt__(self, other: int) -> "Number":
        return self <= other - 1

    def __gt__(self, other: int) -> "Number":
        return self >= other + 1

    def choose(self, yes: "Number", no: "Number", bits: int = 64) -> "Number":
        """By this condition."""
        if yes == no:
            return yes
        lows, highs = zip(bounds(yes), bounds(no), strict=True)
        text = f"select i1 {self.name}, {typed(yes, bits)}, {typed(no, bits)}"
        return self.listing.value(text, bits, min(lows), max(highs))


Number = int | Value


def _at_most(either: Value, first: Number, second: Number) -> Number:
    (low, high), (other_low, other_high) = bounds(first), bounds(second)
    if either.bits == 64 and (high <= other_low or low > other_high):
        return high <= other_low
    return either.apply("icmp sle", first, second)


def bounds(number: Number) -> tuple[int, int]:
    """The least and the most that a time can be."""
    return (number, number) if isinstance(number, int) else (number.low, number.high)


def within(number: Number, low: int, high: int) -> Number:
    """The same value, which the caller knows to lie in a range."""
    if isinstance(number, int):
        return number
    low, high = max(low, number.low), min(high, number.high)
    return low if low == high else Value(number.listing, number.name, number.bits, low, high)


def operand(number: Number, bits: int) -> str:
    """As LLVM writes it."""
    if isinstance(number, Value):
        return number.name
    sign = 1 << (bits - 1)
    return str(((number + sign) & (2 * sign - 1)) - sign)


def typed(number: Number, bits: int) -> str:
    """The same, with its type."""
    return f"i{bits} {operand(number, bits)}"


def word(number: Number) -> Number:
    """As a word of the console."""
    return number & WORD if isinstance(number, int) else resize(number, 32)


def resize(number: Number, bits: int, is_signed: bool = False) -> Number:
    """Cut or extend a value. An `int` that is to be signed is a word."""
    if isinstance(number, int):
        return ((number & WORD) ^ (1 << 31)) - (1 << 31) if is_signed else number
    if number.bits == bits:
        return number
    opcode = "trunc" if bits < number.bits else "sext" if is_signed else "zext"
    limits = (0, (1 << number.bits) - 1) if opcode == "zext" else ()
    return number.listing.value(f"{opcode} {typed(number, number.bits)} to i{bits}", bits, *limits)


def widen(number: Number) -> Number:
    """As a time or an offset."""
    return resize(number, 64)


def select(condition: Number, yes: Number, no: Number, bits: int = 32) -> Number:
    """One word or the other."""
    if isinstance(condition, int):
        return yes if condition else no
    return condition.choose(yes, no, bits)


def compare(test: str, first: Number, second: Number) -> Number:
    """Two words, by one of LLVM's tests."""
    for either in (first, second):
        if isinstance(either, Value):
            return either.apply(f"icmp {test}", first, second)
    assert isinstance(first, int) and isinstance(second, int)
    flip = (1 << 31) * test.startswith("s")
    difference = ((first & WORD) ^ flip) - ((second & WORD) ^ flip)
    outcomes = {"eq": difference == 0, "ne": difference != 0, "lt": difference < 0}
    outcomes |= {"le": difference <= 0, "gt": difference > 0, "ge": difference >= 0}
    return int(outcomes[test[-2:]])


def shift_signed(number: Number, amount: Number, bits: int = 32) -> Number:
    """An arithmetic shift right."""
    for either in (number, amount):
        if isinstance(either, Value):
            return either.apply("ashr", number, amount)
    return resize(number, bits, is_signed=bits == 32) >> amount
