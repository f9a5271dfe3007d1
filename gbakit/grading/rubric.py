"""What is asked of each submission."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from gbakit import kit
from gbakit.base.language import current_language, tr
from gbakit.course import catalog
from gbakit.course.assignment import Assignment, assignment_folder, checks_of, load_assignment
from gbakit.course.exercise import Check, Exercise
from gbakit.course.program_files import defined_names, is_unit, mentioned_names, with_includes
from gbakit.errors import InputError
from gbakit.grading.candidates import Wanted
from gbakit.grading.stand_ins import ModelNames, Suspect, suspects
from gbakit.playthrough import parser
from gbakit.playthrough.script import Scenario, Script
from gbakit.playthrough.shared_openings import Openings, find_openings
from gbakit.playthrough.suite import find_scripts

Files = dict[str, bytes]


@dataclass(frozen=True)
class Rubric:
    """The checks, visible ones first. With no `hand_in`, the whole program is the student's.

    `given` has the instructor's files for each source that a check plays. `starter` and `solution`
    have only files that are handed in. `says` translates the names of scenarios.
    """

    title: str
    checks: Sequence[Check]
    hand_in: Sequence[Wanted] = ()
    given: dict[str, Files] = field(default_factory=dict)
    starter: Files = field(default_factory=dict)
    solution: Files = field(default_factory=dict)
    also_with: Sequence[dict[str, int]] = ()
    same_code_size: bool = False
    says: dict[str, str] = field(default_factory=dict)
    model: ModelNames = field(default_factory=ModelNames)

    @cached_property
    def suspects(self) -> list[list[Suspect]]:
        return [list(suspects(check.scenario, self.model)) for check in self.checks]

    @cached_property
    def openings(self) -> Openings:
        return find_openings([check.scenario for check in self.checks])

    @property
    def points(self) -> float:
        return sum(check.points for check in self.checks)

    @property
    def has_points(self) -> bool:
        return any(check.points != 1 for check in self.checks)

    @property
    def file_names(self) -> list[str]:
        """The names that a student is asked to use."""
        return [each.name for each in self.hand_in] or [check.source for check in self.checks]

    @property
    def given_names(self) -> set[str]:
        """The names of the instructor's files and the kit's."""
        return {name for files in self.given.values() for name in files} | {
            *os.listdir(kit.library())
        }

    def name_of(self, check: Check) -> str:
        """A check's title in the reader's language, for the instructor."""
        return self.says.get(check.title, check.title)

    def public_names(self) -> list[str]:
        """Each check's title, as a student may see it."""
        visible = sum(not check.is_hidden for check in self.checks)
        return [
            tr("Hidden check {number}", number=at - visible)
            if each.is_hidden
            else self.name_of(each)
            for at, each in enumerate(self.checks, 1)
        ]


def find_exercise(name: str) -> Exercise | None:
    """The assignment in the folder `name`, or the course's exercise with a name such as 8/1."""
    if folder := assignment_folder(name):
        return load_assignment(folder)
    chapter, _, number = name.replace("\\", "/").partition("/")
    is_exercise = number and "/" not in number and not number.lower().endswith(".play")
    is_chapter = chapter[:1].isdigit() or chapter.lower() in kit.programs()
    if is_exercise and is_chapter and not os.path.exists(name):
        return catalog.find_exercises(name)[0]
    return None


def require_exercise(name: str) -> Exercise:
    if exercise := find_exercise(name):
        return exercise
    message = tr(
        "{name} is neither a folder with an assignment.toml, nor an exercise such as 8/1", name=name
    )
    raise InputError(message, name="no-assignment")


def rubric_of(exercise: Exercise) -> Rubric:
    wording = exercise.wordings[current_language()]
    checks = [replace(c, scenario=_translated(c.scenario, wording.says)) for c in exercise.checks()]
    sources = [check.source for check in checks]
    starter, solution = exercise.files(), exercise.files("solution")
    is_own: Callable[[str], bool]
    if isinstance(exercise, Assignment):
        names, is_own = exercise.hand_in, exercise.is_handed_in
        given = {source: exercise.given_for(source) for source in sources}
    else:
        names = exercise.handed_in()
        is_own = frozenset(names).__contains__
        theirs = {n: data for n, data in starter.items() if not (is_own(n) or n.endswith(".play"))}
        given = dict.fromkeys(sources, theirs)
    model = ModelNames.of({n: data for f in (*given.values(), solution) for n, data in f.items()})
    starter, solution = ({n: v[n] for n in v if is_own(n)} for v in (starter, solution))
    texts = {
        name: data for files in given.values() for name, data in files.items() if is_unit(name)
    }
    steps = (step.text.encode() for check in checks for step in check.scenario.steps)
    asked = mentioned_names([*texts.values(), *steps]) | {"main"}
    asked -= {symbol for name, data in texts.items() for symbol in defined_names(name, data)}

    def wanted(name: str) -> Wanted:
        own = solution.get(name) or starter.get(name)
        symbols = asked & defined_names(name, own) if own else asked
        return Wanted(name, frozenset(symbols if is_unit(name) else ()), starter.get(name))

    return Rubric(
        wording.title,
        checks,
        [wanted(name) for name in names],
        given,
        starter,
        solution,
        exercise.also_with,
        exercise.same_code_size,
        wording.says,
        model,
    )


def rubric_of_scripts(names: Sequence[str], source: str | None = None) -> tuple[Rubric, list[Path]]:
    """The checks in .play files, folders of them or chapters; and those files.

    `source` names the file to build, if not the scripts' own.
    """
    paths, chapters = [], []
    for name in names:
        is_path = name.lower().endswith(".play") or Path(name).name != name
        if is_path or (Path(name).is_dir() and find_scripts([Path(name)])):
            paths.append(Path(name))
        else:
            chapters.append(kit.program(name))
            paths.append(chapters[-1].with_suffix(".play"))
    if not (scripts := find_scripts(paths)):
        message = tr("there is no .play file under {paths}", paths=", ".join(names))
        raise InputError(message, name="no-scripts")
    loaded = list(map(parser.load, scripts))
    checks = checks_of(loaded, (lambda _: source) if source else None)
    model = ModelNames.of({n: data for each in loaded for n, data in _own_program(each).items()})
    homes = (chapter.parent.iterdir() for chapter in chapters[:1])
    starter = {
        path.name: path.read_bytes() for home in homes for path in home if is_unit(path.name)
    }
    return Rubric(scripts[0].stem, checks, starter=starter, model=model), scripts


def _own_program(script: Script) -> Files:
    """The source of the program that a script names, if the instructor or the course has it."""
    named = script.program or script.path.with_name("main.s")
    main = named if is_unit(named.name) else named.with_suffix(".s")
    main = main if main.is_file() else kit.programs().get(main.stem, main)

    def read(name: str) -> bytes | None:
        paths = (folder / name for folder in (main.parent, kit.library()))
        return next((path.read_bytes() for path in paths if os.path.isfile(path)), None)

    return with_includes([main.name], read)


def _translated(scenario: Scenario, says: dict[str, str]) -> Scenario:
    """The scenario with its `else` messages in the reader's language."""
    steps = list(scenario.steps)
    for at, step in enumerate(steps):
        if (english := getattr(step.action, "message", "")) in says:
            action = replace(step.action, message=says[english])  # type: ignore[arg-type]
            steps[at] = replace(step, action=action, text=step.text.partition(' else "')[0])
    return replace(scenario, steps=tuple(steps))
