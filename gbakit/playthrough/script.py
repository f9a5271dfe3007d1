"""A parsed .play file: scenarios and their steps."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from gbakit.base.place import Place
from gbakit.program.values.syntax import Address, Expression, Reached, Target, walk
from gbakit.program.variables import Handed

# `keys` is always a mask of KEYINPUT's bits.


@dataclass(frozen=True)
class Wait:
    """Let frames pass, with `keys` held meanwhile."""

    frames: Expression
    keys: int = 0


@dataclass(frozen=True)
class WaitUntil:
    """`is_expectation` tells `expect ... within` from a wait, which may only set the scene."""

    condition: Expression
    frames: Expression
    keys: int = 0
    message: str = ""
    is_expectation: bool = False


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
    target: Target
    value: Expression


@dataclass(frozen=True)
class SetClock:
    date: datetime


@dataclass(frozen=True)
class NeverReach:
    """It holds for the whole scenario, wherever it is written."""

    routines: tuple[Reached, ...]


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


Action = (
    Wait
    | WaitUntil
    | Hold
    | Release
    | Tap
    | Set
    | SetClock
    | NeverReach
    | Call
    | Expect
    | ExpectScreen
    | PowerCycle
)


@dataclass(frozen=True)
class Directive:
    """A line that is not a step: its keyword, and the names that follow."""

    keyword: str
    names: tuple[str, ...]


def is_expectation(action: Action) -> bool:
    """Whether a step was written with `expect`."""
    return isinstance(action, Expect | ExpectScreen) or getattr(action, "is_expectation", False)


def expressions(action: Action) -> list[Expression]:
    """The expressions that a step reads."""
    if isinstance(action, NeverReach):
        return [*action.routines]
    if isinstance(action, Call):
        return [*(value for _, value in action.registers), action.frames]
    return [part for part in vars(action).values() if isinstance(part, Expression)]


@dataclass(frozen=True)
class Step:
    """A line that does something. `via` is the scenario's `do` line, if one brought it in."""

    line: int
    text: str
    action: Action
    via: int | None = None
    column: int = field(default=1, compare=False)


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

    def place_of(self, step: Step) -> Place:
        return Place(self.path, step.line, step.text, column=step.column)


def handed_tables(scenario: Scenario) -> dict[str, Handed]:
    """For each label whose address a `call` passes, the routines and registers that get it."""
    found: dict[str, Handed] = {}
    for call in (step.action for step in scenario.steps if isinstance(step.action, Call)):
        for register, value in call.registers:
            for name in (part.name for part in walk(value) if isinstance(part, Address)):
                found[name] = found.get(name, frozenset()) | {(call.routine, int(register[1:]))}
    return found


@dataclass(frozen=True)
class Script:
    """A .play file. `program` is None if it names none."""

    path: Path
    program: Path | None
    scenarios: tuple[Scenario, ...]


def beside(script: Path, name: str) -> Path:
    """The file that a script names, with either kind of slash."""
    return script.parent / name.replace("\\", "/")
