"""Finds a constant that a submission has where a check means a variable: `.equ LIVES, 3`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from gbakit.base.language import tr
from gbakit.course.program_files import defined_names, is_program_text, mentioned_names
from gbakit.errors import InputError
from gbakit.playthrough.script import Scenario, Step, expressions
from gbakit.program import Program
from gbakit.program.hardware_names import hardware_value
from gbakit.program.values import syntax as v
from gbakit.program.values.names import Names
from gbakit.program.values.operators import PURE_FUNCTIONS


class ModelNames(NamedTuple):
    """The labels of the instructor's own program, and every word of it. Empty if there is none."""

    labels: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "ModelNames":
        texts = {name: data for name, data in files.items() if is_program_text(name)}
        labels = (label for name, data in texts.items() for label in defined_names(name, data))
        return cls(frozenset(labels), frozenset(mentioned_names(texts.values())))


class Suspect(NamedTuple):
    """Names of a step that may not all be constants. With `is_label`, the model has it as one."""

    step: Step
    names: tuple[v.Name, ...]
    is_label: bool


def suspects(scenario: Scenario, model: ModelNames) -> Iterator[Suspect]:
    """The model's labels, and the tests that read nothing but names, one of which it lacks."""
    for step in scenario.steps:
        for expression in expressions(step.action):
            for name in _names(expression):
                if name.name in model.labels:
                    yield Suspect(step, (name,), True)
        for test in _tests(getattr(step.action, "condition", None)):
            names = _names(test)
            unknown = [name for name in names if not name.quoted and name.name not in model.words]
            if unknown and all(map(_reads_nothing, v.walk(test))):
                yield Suspect(step, (*unknown, *names), False)


def refusal(suspect: Suspect, program: Program) -> str:
    """Why the step proves nothing of this program; empty if it does."""
    names, name = Names(program, reserved=True), suspect.names[0].name
    with suppress(InputError):
        if all(names.meaning(each).kind == "constant" for each in suspect.names):
            if suspect.is_label:
                return tr(
                    "{name} must be a variable, but this program makes it a constant", name=name
                )
            return tr(
                "this program makes {name} a constant, so the check reads nothing; "
                "a check that means a constant has it in backquotes",
                name=name,
            )
    return ""


def _names(expression: v.Expression) -> list[v.Name]:
    """Those that a submission can define."""
    found = (part for part in v.walk(expression) if isinstance(part, v.Name))
    return [name for name in found if hardware_value(name.name) is None]


def _tests(condition: v.Expression | None) -> Iterator[v.Expression]:
    """The parts that `and`, `or` and `not` join."""
    if isinstance(condition, v.Operation) and condition.operator in v.LOGIC:
        for operand in condition.operands:
            yield from _tests(operand)
    elif condition is not None:
        yield condition


def _reads_nothing(part: v.Expression) -> bool:
    if isinstance(part, v.Function):
        return part.name in PURE_FUNCTIONS
    return isinstance(part, v.Name | v.Number | v.Decimal | v.Operation)
