"""Putting the lines of a .play file together as scenarios."""

import os
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from gbakit.base.files import read_text
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.playthrough.known_lines import KnownLines
from gbakit.playthrough.script import Action, Directive, NeverReach, Scenario, Script, Step, beside
from gbakit.program.values.syntax import MOST_COLUMNS, ParseError

MOST_BYTES = 4 * 2**20
MOST_STEPS = 200_000


class ScriptError(InputError):
    """A mistake in a line of a script. It is shown with the line, a caret, and right examples."""

    def __str__(self) -> str:
        assert self.place is not None
        line, column = self.place.text, self.place.column
        start = max(0, column - 80)
        shown = "".join(c if c.isprintable() else " " for c in line[start : start + 120])
        indent = len(shown) - len(shown.lstrip())
        lines = [super().__str__(), f"    {shown[indent:]}"]
        if column:
            lines.append("^".rjust(4 + column - start - indent))
        if self.name == "syntax":
            from gbakit.playthrough.lines import examples_for

            lines += ["  " + tr("for example: {line}", line=x) for x in examples_for(line)]
        return "\n".join(lines)


def load(path: str | os.PathLike[str], *, cached: bool = False) -> Script:
    """The script in a file. A mistake in it is an InputError that shows its place.

    With `cached`, its lines are kept in the user's cache, which is no place for secret ones.
    """
    path = Path(path)
    if os.path.exists(path) and not path.is_file():
        raise InputError(tr("{path} is not a file", path=path), name="not-a-file")
    if os.path.isfile(path) and path.stat().st_size > MOST_BYTES:
        message = tr("this script is larger than the limit of {size} MiB", size=MOST_BYTES >> 20)
        raise InputError(message, name="script-too-large", place=Place(path))
    return parse(read_text(path), path, cached=cached)


def parse(
    text: str, path: str | os.PathLike[str] = "script.play", *, cached: bool = False
) -> Script:
    """The script in `text`. `path` names it in messages, and its files are looked for beside it."""
    reader, known = _Reader(Path(path)), KnownLines(Path(path) if cached else None)
    for number, line in enumerate(text.split("\n"), 1):
        line = line.rstrip()
        if line.lstrip()[:1] not in ("", "#", "@"):
            try:
                reader.read(number, line, known.parse(line))
            except ParseError as error:
                place = Place(Path(path), number, line[: 2 * MOST_COLUMNS], column=error.column)
                raise ScriptError(error.message, name=error.name, place=place) from None
    known.save()
    return reader.finish()


@dataclass
class _Block:
    """A scenario or a named list of steps, while it is being read."""

    line: int
    last_line: int
    save: Path | None = None
    steps: list[Step] = field(default_factory=list)
    allowed: set[str] = field(default_factory=set)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._program: Path | None = None
        self._allowed: set[str] = set()
        self._blocks: dict[str, dict[str, _Block]] = {"scenario": {}, "steps": {}}
        self._open: _Block | None = None
        self._step_count = 0
        self._for_all: list[Step] = []

    def read(self, number: int, line: str, says: Action | Directive) -> None:
        match says:
            case Directive("program", (name,)):
                if self._program is not None or self._open is not None:
                    message = tr("a script names one program, before its first scenario")
                    raise ParseError(message, name="misplaced-program")
                self._program = beside(self._path, name)
            case Directive("scenario" | "steps" as kind, (name, *save)):
                if earlier := self._blocks[kind].get(name):
                    message = tr("line {line} already uses this name", line=earlier.line)
                    raise ParseError(message, name="duplicate-name")
                self._open = self._blocks[kind][name] = _Block(number, number)
                self._open.save = beside(self._path, save[0]) if save else None
            case Directive("allow", names):
                (self._allowed if self._open is None else self._open.allowed).update(names)
            case Directive(_, names):
                block = self._named_steps(names[0])
                self._add(
                    [
                        Step(one.line, one.text, one.action, number, one.column)
                        for one in block.steps
                    ]
                ).allowed |= block.allowed
            case action:
                assert not isinstance(action, Directive)
                step = Step(number, line.strip(), action, column=len(line) - len(line.lstrip()) + 1)
                if self._open is None and isinstance(action, NeverReach):
                    self._for_all.append(step)
                else:
                    self._add([step])
        if self._open is not None:
            self._open.last_line = number

    def _named_steps(self, name: str) -> _Block:
        earlier = self._blocks["steps"]
        block = earlier.get(name)
        if block is None:
            close = get_close_matches(name, list(earlier)[:1000], 1)
            message = tr('no earlier line says: steps "{name}"', name=name)
            if close:
                message = tr(
                    'no earlier line says: steps "{name}"; did you mean "{guess}"?',
                    name=name,
                    guess=close[0],
                )
            raise ParseError(message, name="unknown-steps")
        if block is self._open:
            raise ParseError(tr("steps cannot do themselves"), name="recursive-steps")
        return block

    def _add(self, steps: list[Step]) -> _Block:
        if self._open is None:
            message = tr('a step belongs to a scenario: put a line like scenario "name" above it')
            raise ParseError(message, name="step-outside-scenario")
        self._step_count += len(steps)
        if self._step_count > MOST_STEPS:
            message = tr("this script has more than the limit of {most:,} steps", most=MOST_STEPS)
            raise ParseError(message, name="too-many-steps")
        self._open.steps += steps
        return self._open

    def finish(self) -> Script:
        if not self._blocks["scenario"]:
            message = tr("there is no scenario in this script")
            raise InputError(message, name="no-scenario", place=Place(self._path))
        scenarios = []
        for name, block in self._blocks["scenario"].items():
            if not block.steps:
                message = tr('scenario "{name}" has no steps', name=name)
                raise InputError(
                    message, name="empty-scenario", place=Place(self._path, block.line)
                )
            steps = (*self._for_all, *block.steps)
            lines = block.line, block.last_line
            allowed = frozenset(self._allowed | block.allowed)
            scenarios.append(Scenario(name, self._path, *lines, steps, allowed, block.save))
        return Script(self._path, self._program, tuple(scenarios))
