"""The syntax tree of a value expression, and its text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gbakit.errors import InputError

MOST_COLUMNS = 2000
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
LOGIC = ("or", "and", "not")
SIZE_NAMES = {1: "byte", 2: "half", 4: "word"}

_PRECEDENCE = (
    *((word,) for word in LOGIC),
    COMPARISONS,
    *(("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*", "/", "%")),
)


class ParseError(InputError):
    """A mistake in one line of text, at a column counted from 1 (0 if it is the whole line)."""

    def __init__(self, message: str, column: int | None = None, *, name: str = "syntax") -> None:
        super().__init__(message, name=name)
        self.column = column or 0


@dataclass(frozen=True)
class Number:
    value: int
    text: str


@dataclass(frozen=True)
class Decimal:
    """A number with a fraction."""

    value: float
    text: str


@dataclass(frozen=True)
class Name:
    """A variable, a constant or a built-in value. One in backquotes is always the program's."""

    name: str
    quoted: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Address:
    """The address of a symbol."""

    name: str
    quoted: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Element:
    """`table[index]` with no size given: the program says what size its elements have."""

    table: Address
    index: Expression


@dataclass(frozen=True)
class Index:
    """`owner[index]`, where the owner is itself an element or a member."""

    owner: Expression
    index: Expression


@dataclass(frozen=True)
class Member:
    """`owner.name` or `owner->name`."""

    owner: Expression
    name: str
    sign: str = "."


@dataclass(frozen=True)
class AddressOf:
    """The address of an element or a member."""

    place: Expression


@dataclass(frozen=True)
class Checked:
    """An index below `length` or, with no length, a pointer that is not null. No text parses to it.

    `text` spells the array or the pointer.
    """

    value: Expression
    length: int | None
    text: str


@dataclass(frozen=True)
class Memory:
    """The number at `address`, or element `index` of a table of such numbers there."""

    address: Expression
    index: Expression | None = None
    size: int = 4
    signed: bool = True


@dataclass(frozen=True)
class Reached:
    """Whether the CPU has entered a routine, given by its name or its address."""

    routine: str | int


@dataclass(frozen=True)
class LogContains:
    text: str


@dataclass(frozen=True)
class ScreenContains:
    text: str


@dataclass(frozen=True)
class Operation:
    """An operator with one or two operands."""

    operator: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Function:
    name: str
    operands: tuple[Expression, ...]


#: What can be assigned to.
Target = Name | Element | Index | Member | Memory
Expression = (
    Target
    | Number
    | Decimal
    | Address
    | AddressOf
    | Checked
    | LogContains
    | ScreenContains
    | Reached
    | Operation
    | Function
)


def parts(expression: Expression) -> tuple[Expression, ...]:
    """The expressions directly inside one."""
    match expression:
        case Operation() | Function():
            return expression.operands
        case Element(table, index) | Index(table, index):
            return table, index
        case Member(inner) | AddressOf(inner) | Checked(inner):
            return (inner,)
        case Memory(address, index):
            return (address,) if index is None else (address, index)
    return ()


def walk(expression: Expression) -> Iterator[Expression]:
    """An expression and all those inside it."""
    yield expression
    for part in parts(expression):
        yield from walk(part)


def as_address(expression: Expression) -> Expression:
    """In `word[table + offset]`, the name that comes first stands for its address."""
    match expression:
        case Name(name, quoted):
            return Address(name, quoted)
        case Operation("+" | "-", (left, right)):
            return replace(expression, operands=(as_address(left), right))
    return expression


def spell(expression: Expression, outer: int = 0, addressed: bool = False) -> str:
    """An expression as a script would have it, bracketed if it binds looser than `outer`."""
    match expression:
        case Number(_, text) | Decimal(_, text) | Checked(_, _, text):
            return text
        case Member(owner, name, sign):
            return f"{spell(owner)}{sign}{name}"
        case AddressOf(place):
            return f"&{spell(place)}"
        case Name(name, quoted):
            return f"`{name}`" if quoted else name
        case Address(name, quoted):
            return ("" if addressed else "&") + spell(Name(name, quoted))
        case Reached(routine):
            return f"reached({routine if isinstance(routine, str) else hex(routine)})"
        case ScreenContains(text):
            return f'screen contains "{text}"'
        case LogContains(text):
            return f'log contains "{text}"'
        case Function(name, operands):
            return f"{name}({', '.join(map(spell, operands))})"
        case Element(table, index) | Index(table, index):
            return f"{spell(table, addressed=True)}[{spell(index)}]"
        case Memory():
            return _spell_memory(expression)
    sign, operands = expression.operator, expression.operands
    if len(operands) == 1 and sign != "not":
        return sign + spell(operands[0], len(_PRECEDENCE))
    level = next(level for level, signs in enumerate(_PRECEDENCE) if sign in signs)
    if sign == "not":
        text = f"not {spell(operands[0], level)}"
    else:
        left = spell(operands[0], level + (sign in COMPARISONS), addressed and sign in "+-")
        text = f"{left} {sign} {spell(operands[1], level + 1)}"
    return f"({text})" if level < outer else text


def _spell_memory(place: Memory) -> str:
    width = SIZE_NAMES[place.size]
    if place.signed != (place.size == 4):
        width = f"{'signed' if place.signed else 'unsigned'} {width}"
    address = spell(place.address, addressed=True)
    if place.index is not None:
        return f"{width} {address}[{spell(place.index)}]"
    return f"{width} {address}" if isinstance(place.address, Address) else f"{width}[{address}]"
