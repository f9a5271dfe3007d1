"""A parsed .play file: scenarios, their steps, and the expressions in those."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Number:
    value: int
    text: str


@dataclass(frozen=True)
class Name:
    """A variable, a constant, a register, or one of the console's own values."""

    name: str


@dataclass(frozen=True)
class Address:
    """The address of a symbol."""

    name: str


@dataclass(frozen=True)
class Memory:
    """The number at `address`, or element `index` of a table of such numbers there."""

    address: Expression
    index: Expression | None = None
    size: int = 4
    signed: bool = True


@dataclass(frozen=True)
class LogContains:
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


Expression = Number | Name | Address | Memory | LogContains | Operation | Function


def parts(expression: Expression) -> tuple[Expression, ...]:
    """The expressions directly inside one."""
    match expression:
        case Operation() | Function():
            return expression.operands
        case Memory(address, index):
            return (address,) if index is None else (address, index)
    return ()


# `keys` is always a mask of KEYINPUT's bits.


@dataclass(frozen=True)
class Wait:
    """Let frames pass, with `keys` held meanwhile."""

    frames: Expression
    keys: int = 0


@dataclass(frozen=True)
class WaitUntil:
    condition: Expression
    frames: Expression
    keys: int = 0
    message: str = ""


@dataclass(frozen=True)
class Hold:
    keys: int


@dataclass(frozen=True)
class Release:
    keys: int


@dataclass(frozen=True)
class Tap:
    keys: int
    times: Expression


@dataclass(frozen=True)
class Set:
    target: Name | Memory
    value: Expression


@dataclass(frozen=True)
class Call:
    routine: str
    registers: tuple[tuple[str, Expression], ...]
    frames: Expression


@dataclass(frozen=True)
class Expect:
    """The condition is true now and, with `frames`, after each of that many."""

    condition: Expression
    frames: Expression | None = None
    message: str = ""


@dataclass(frozen=True)
class ExpectScreen:
    file: str
    message: str = ""


@dataclass(frozen=True)
class PowerCycle:
    pass


Action = Wait | WaitUntil | Hold | Release | Tap | Set | Call | Expect | ExpectScreen | PowerCycle


@dataclass(frozen=True)
class Step:
    """A line that does something. `via` is the scenario's `do` line, if one brought it in."""

    line: int
    text: str
    action: Action
    via: int | None = None


@dataclass(frozen=True)
class Scenario:
    """Steps to play from power-on. `path` is its file, where it fills `line` to `last_line`."""

    name: str
    path: Path
    line: int
    last_line: int
    steps: tuple[Step, ...]
    allowed: frozenset[str] = frozenset()
    save: Path | None = None


@dataclass(frozen=True)
class Script:
    """A .play file. `program` is None if it names none."""

    path: Path
    program: Path | None
    scenarios: tuple[Scenario, ...]


def beside(script: Path, name: str) -> Path:
    """The file that a script names, with either kind of slash."""
    return script.parent / name.replace("\\", "/")
