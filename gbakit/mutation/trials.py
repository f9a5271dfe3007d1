"""Builds each mutant in memory, and plays on it the scenarios that run its line."""

import os
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from gbakit.base.defaults import MUTATE_SAMPLE
from gbakit.base.language import tr
from gbakit.base.parallel import ordered_map
from gbakit.base.place import Place
from gbakit.debug.coverage import Coverage
from gbakit.errors import InputError, ProgramError
from gbakit.mutation.mutants import Mutant, mutants
from gbakit.mutation.wide_loads import wide_loads
from gbakit.playthrough.emulators import console_class
from gbakit.playthrough.result import Result
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.shared_openings import Bookmarks, find_openings
from gbakit.playthrough.suite import Suite, choose_in
from gbakit.program import Program
from gbakit.program.loading import SOURCE_SUFFIXES
from gbakit.source.sources import parsed

#: "no fault": it does not assemble, or it assembles to the same ROM.
Outcome = Literal["caught", "survived", "never ran", "no fault"]
_FindingKey = tuple[str, Path | None, int]


@dataclass(frozen=True)
class Trial:
    """What became of a mutant. `by` is the scenario that caught it; `finding` may say how."""

    mutant: Mutant
    outcome: Outcome
    by: str = ""
    finding: str = ""

    def as_json(self) -> dict[str, object]:
        return {
            "kind": self.mutant.kind,
            "place": self.mutant.place.as_json(),
            "after": self.mutant.after,
            "outcome": self.outcome,
            "scenario": self.by or None,
            "finding": self.finding or None,
        }


@dataclass(frozen=True)
class MutationReport:
    """The faults that were tried, in order of line. `left_out` more were not in the sample."""

    trials: list[Trial]
    left_out: int = 0

    def _with(self, outcome: Outcome) -> list[Trial]:
        return [trial for trial in self.trials if trial.outcome == outcome]

    @property
    def total(self) -> int:
        return len(self.trials)

    @property
    def caught(self) -> int:
        return len(self._with("caught"))

    @property
    def survivors(self) -> list[Trial]:
        """The faults whose line ran, and that nothing noticed."""
        return self._with("survived")

    @property
    def never_ran(self) -> list[Trial]:
        return self._with("never ran")


@dataclass(frozen=True)
class _Baseline:
    """How a scenario went on the program as it is."""

    scenario: Scenario
    frames: int
    lines: frozenset[tuple[Path, int]]
    findings: frozenset[_FindingKey]


def _finding_keys(result: Result) -> frozenset[_FindingKey]:
    return frozenset((each.name, each.place.path, each.place.line) for each in result.findings)


@dataclass(frozen=True)
class _Player:
    program: Program
    baselines: Sequence[_Baseline]

    def __call__(self, mutant: Mutant) -> Trial:
        path = mutant.place.path
        assert path is not None
        file = parsed(self.program.sources.files[path], path, lossless=True)
        text = file.edited([mutant.edit]).encode(errors="surrogateescape")
        try:
            changed = Program.load(self.program.path, unsaved={path: text})
        except ProgramError:
            return Trial(mutant, "no fault")
        if changed.rom == self.program.rom:
            return Trial(mutant, "no fault")
        line = Path(os.path.realpath(path)), mutant.place.line
        relevant = [each for each in self.baselines if line in each.lines]
        if not relevant:
            return Trial(mutant, "never ran")
        suite = Suite(console_class("gbakit", recompile=False))  # this ROM is never run again
        bookmarks, openings = Bookmarks(), find_openings([each.scenario for each in relevant])
        for baseline, opening in zip(relevant, openings, strict=True):
            result = suite.play(baseline.scenario, changed, run=partial(bookmarks.run, opening))
            new = sorted(name for name, _, _ in _finding_keys(result) - baseline.findings)
            if new or result.status != "passed":
                return Trial(mutant, "caught", baseline.scenario.name, new[0] if new else "")
        return Trial(mutant, "survived")


def _baselines(
    program: Program, scenarios: Sequence[Scenario]
) -> tuple[list[_Baseline], set[Path]]:
    """Each scenario's, the shortest first; and the real paths of the user's own files."""
    baselines, own = [], set()
    for scenario in scenarios:
        coverage = Coverage()
        result = Suite(coverage.console).play(scenario, program)
        if result.failure:
            message = tr(
                'the script must pass before faults are planted, but "{scenario}" fails: {reason}',
                scenario=scenario.name,
                reason=result.failure.summary,
            )
            error = ProgramError if result.status == "failed" else InputError
            raise error(message, name="script-fails", place=Place(scenario.path, scenario.line))
        files = [file for file in coverage.files() if not file.is_library]
        own |= {file.path for file in files}
        ran = ((file.path, line) for file in files for line, did in file.lines.items() if did)
        baselines.append(_Baseline(scenario, result.frames, frozenset(ran), _finding_keys(result)))
    return sorted(baselines, key=lambda baseline: baseline.frames), own


def _chosen(found: list[Mutant], only: Sequence[str]) -> list[Mutant]:
    def names(mutant: Mutant) -> tuple[str, str]:
        return mutant.place.routine, mutant.place.path.name if mutant.place.path else ""

    if unknown := sorted(set(only) - {name for mutant in found for name in names(mutant)}):
        message = tr("the program has no file or routine of its own called {name}", name=unknown[0])
        raise InputError(message, name="nothing-to-mutate")
    return [mutant for mutant in found if not only or set(only) & set(names(mutant))]


def _drawn(
    found: list[Mutant], sample: int, seed: int, program: Program, baselines: list[_Baseline]
) -> tuple[list[Mutant], int]:
    """The mutants to try, in order of line, and how many the sample leaves out.

    A load is narrowed only where that changes what it gives. Twice the sample is drawn, so that
    enough are left without the others.
    """
    sample = sample or len(found)
    drawn = random.Random(seed).sample(range(len(found)), min(2 * sample, len(found)))
    loads = {load for index in drawn if (load := found[index].narrowed_load)}
    narrow = loads - wide_loads(program, [each.scenario for each in baselines], loads)
    kept = [index for index in drawn if found[index].narrowed_load not in narrow][:sample]
    return [found[index] for index in sorted(kept)], len(found) - len(narrow) - len(kept)


def mutate(
    script: str | os.PathLike[str],
    *,
    only: Iterable[str] = (),
    words: Iterable[str] = (),
    sample: int = MUTATE_SAMPLE,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Callable[[int, int], object] = lambda done, planned: None,
) -> MutationReport:
    """Plant faults in the script's program, one at a time and in memory, and play the script.

    `only` names files or routines, and `words` chooses scenarios as `-k` does. Of more than
    `sample` faults, that many are drawn with `seed`; 0 tries all.
    """
    source, scenarios = choose_in(Path(script), words)
    if source.suffix.lower() not in SOURCE_SUFFIXES:
        message = tr("faults are planted in assembly source, so the script must name a .s file")
        raise InputError(message, name="nothing-to-mutate", place=Place(Path(script)))
    program = Program.load(source.absolute())
    baselines, own = _baselines(program, scenarios)
    files = {path for path in program.sources.files if path.resolve() in own}
    found = _chosen(mutants(program, files), list(only))
    planned, left_out = _drawn(found, sample, seed, program, baselines)
    trials: list[Trial] = []
    for trial in ordered_map(_Player(program, baselines), planned, jobs):
        trials.append(trial)
        on_progress(len(trials), len(planned))
    faults = [trial for trial in trials if trial.outcome != "no fault"]
    if not faults:
        message = tr("the program has no instruction of its own in which to plant a fault")
        raise InputError(message, name="nothing-to-mutate", place=Place(source))
    return MutationReport(faults, left_out)
