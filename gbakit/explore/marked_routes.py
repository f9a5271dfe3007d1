"""The routes of a script that `explore --update` keeps working.

steps "level 2"
    # explore --reach "level == 2" --always "falls == 0"
    #   --score hero_x
    hold right for 80 frames
    ...
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.explore.moves import Move
from gbakit.explore.search_console import Aims
from gbakit.playthrough import parser
from gbakit.playthrough import script as s
from gbakit.playthrough.suite import require_program
from gbakit.program.values.parsing import parse_value

_MARKER = re.compile(r"(\s*)[#@]\s*explore\s+(--.*)")
_MORE_OPTIONS = re.compile(r"\s*[#@]\s*(--[a-z].*)")
_HEADING = re.compile(r'\s*(scenario|steps)\s*"', re.IGNORECASE)
_REPEATABLE = (s.Wait, s.WaitUntil, s.Hold, s.Release, s.Tap, s.Expect, s.ExpectScreen)


@dataclass(frozen=True)
class Use:
    """A scenario that plays a route: up to it, to its end, and on as far as the next route."""

    before: s.Scenario
    to_goal: s.Scenario
    through: s.Scenario


@dataclass(frozen=True)
class MarkedRoute:
    """`uses` begin with the one that must meet the goal; it expects that as the route ends."""

    place: Place
    program: Path
    aims: Aims
    moves: tuple[Move, ...]
    uses: tuple[Use, ...]
    _head: str
    _indent: str
    _tail: str

    def script_with(self, steps: list[str]) -> str:
        """The whole script, with other steps in the route's place."""
        return self._head + "".join(f"\n{self._indent}{step}" for step in steps) + self._tail


def markers(text: str) -> list[int]:
    """The lines, from 0, at which marked routes begin."""
    return [at for at, line in enumerate(text.split("\n")) if _MARKER.match(line)]


@contextmanager
def placed_at(marker: Place) -> Iterator[None]:
    """Around the use of a marker's values, whose errors have no place of their own."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, name=error.name, place=marker) from None


def read_route(text: str, path: Path, at: int) -> MarkedRoute:
    """A route runs from its marker to a blank line, the next marker, or the end of its block."""
    lines, place = text.split("\n"), Place(path, at + 1)
    indent, options = _MARKER.findall(lines[at])[0]
    first = at + 1
    while first < len(lines) and (more := _MORE_OPTIONS.match(lines[first])):
        options, first = f"{options} {more[1]}", first + 1
    stop = first
    while stop < len(lines) and lines[stop].strip():
        if _MARKER.match(lines[stop]) or _HEADING.match(lines[stop]):
            break
        stop += 1
    aims, own = _aims(options, place), [line.strip() for line in lines[first:stop]]

    # A marker is read as a step that does nothing, to be found wherever `do` has brought it.
    starts = {at + 1 for at in markers(text)}
    marked = ["wait 0 frames" if n in starts else line for n, line in enumerate(lines, 1)]
    script = parser.parse("\n".join(marked), path)
    # Alone in a scenario, each step shows which of the route's lines it came from.
    heading = f'scenario "{"-" * 200}"'
    alone = parser.parse("\n".join([*marked, heading, "release", *own]), path).scenarios[-1]
    steps = [
        tuple(step for step in alone.steps if (step.via or step.line) == line)
        for line in range(alone.line + 2, alone.line + 2 + len(own))
    ]
    for line, of_line in enumerate(steps, first + 1):
        if not all(isinstance(step.action, _REPEATABLE) for step in of_line):
            message = tr("a marked route can only press buttons, wait and expect")
            raise InputError(message, name="bad-route", place=Place(path, line))

    with placed_at(place):
        goal = s.Step(at + 1, f"expect {aims.reach}", s.Expect(parse_value(aims.reach or "")))
    uses: list[Use] = []
    for scenario in script.scenarios:
        played = scenario.steps
        if begins := [n for n, step in enumerate(played) if step.line == at + 1]:
            end = begins[0] + 1 + sum(map(len, steps))
            last = next((n for n in range(end, len(played)) if played[n].line in starts), None)
            to_goal = (*played[:end], *([] if uses else [goal]))
            parts = played[: begins[0]], to_goal, (*to_goal, *played[end:last])
            uses.append(Use(*(replace(scenario, steps=part) for part in parts)))
    if not uses:
        raise InputError(tr("no scenario plays this route"), name="bad-route", place=place)
    moves = tuple(Move.written(*each) for each in zip(own, steps, range(len(own)), strict=True))
    head, tail = "\n".join(lines[:first]), "".join(f"\n{line}" for line in lines[stop:])
    program = require_program(path, script.program)
    return MarkedRoute(place, program, aims, moves, tuple(uses), head, indent, tail)


def _aims(options: str, place: Place) -> Aims:
    try:
        words = shlex.split(options)
        pairs = list(zip(words[::2], words[1::2], strict=True))
    except ValueError:
        pairs = []
    given = [
        [v for n, v in pairs if n == name] for name in ("--reach", "--score", "--always", "--by")
    ]
    reach, score, always, by = given
    if len(reach) != 1 or len(score) > 1 or sum(map(len, given)) != len(pairs):
        message = tr(
            "a route's marker takes one --reach, at most one --score, and any --always and --by"
        )
        raise InputError(message, name="bad-route", place=place)
    return Aims(reach[0], always, by, score[0] if score else None)
