"""`explore`: sets the search up, keeps it within its budget, and shrinks what it finds."""

import math
import os
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gbakit.base.defaults import EXPLORE_SECONDS
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.parallel import processors
from gbakit.base.place import Place
from gbakit.console.interface import Snapshot
from gbakit.debug.coverage.visits import Coverage, FileCoverage
from gbakit.errors import GbakitError, InputError, ProgramError
from gbakit.explore.presses import Presses, length_of
from gbakit.explore.rollouts import Worker
from gbakit.explore.search import MOST_WORKERS, Search
from gbakit.explore.search_console import Aims, Event, Kind, Player
from gbakit.explore.shrinking import Shrinker
from gbakit.playthrough.runner import Playthrough
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.suite import Suite, choose_one
from gbakit.program import Program

_SHRINKING_FRAMES = 600_000  # for a route; faults share as many, or half of what the search took


@dataclass(frozen=True)
class Discovery:
    """A goal or a fault, and the presses that bring it about from where the search started.

    `kind` is "goal", "rule" (the `condition` broke), "finding", "stuck" (no button changes the
    screen any more) or "stopped" (the console raised `error`). `passed` are findings on the way.
    """

    kind: Kind
    presses: Presses
    condition: str = ""
    finding: Finding | None = None
    error: GbakitError | None = None
    passed: tuple[Finding, ...] = ()

    @property
    def frames(self) -> int:
        return length_of(self.presses)

    @property
    def is_fault(self) -> bool:
        """Whether the program is at fault; a warning is only reported."""
        if self.error:
            return isinstance(self.error, ProgramError)
        return self.finding.severity == "error" if self.finding else self.kind != "goal"


@dataclass
class Exploration:
    """`start` is the scenario at whose end the search began. `frames` are those of the search."""

    program: Program
    start: Scenario | None
    discoveries: list[Discovery] = field(default_factory=list)
    frames: int = 0
    states: int = 0
    coverage: list[FileCoverage] = field(default_factory=list)
    was_interrupted: bool = False

    @property
    def route(self) -> Discovery | None:
        """The way to the goal, if one was found."""
        return next((each for each in self.discoveries if each.kind == "goal"), None)

    @property
    def faults(self) -> list[Discovery]:
        """All but the route, warnings too."""
        return [each for each in self.discoveries if each.kind != "goal"]


class Progress(NamedTuple):
    seconds: float
    frames: int
    states: int
    found: int
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Budget:
    """The search ends at whichever comes first. Only `frames` gives the same result each time."""

    seconds: float | None = None
    frames: int | None = None
    seed: int = 0
    jobs: int | None = None


class Stopwatch:
    """Says when a budget has been spent."""

    def __init__(self, budget: Budget) -> None:
        self._began, self._frames = time.monotonic(), budget.frames or math.inf
        self.allowed = budget.seconds or (math.inf if budget.frames else EXPLORE_SECONDS)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def is_over(self, frames: int) -> bool:
        return frames >= self._frames or self.seconds >= self.allowed


def explore(
    target: str | os.PathLike[str],
    *,
    reach: str | None = None,
    always: Iterable[str] = (),
    by: Iterable[str] = (),
    words: Iterable[str] = (),
    seconds: float | None = None,
    frames: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> Exploration:
    """Search over button presses: for faults, or with `reach` for a route. It writes no file.

    `target` is a program, or a script, of which `words` choose the scenario to start after.
    Conditions and values are as in a script. With neither `seconds` nor `frames`, it takes a
    minute.
    """
    path, start = Path(target), None
    if path.suffix.lower() == ".play":
        path, start = choose_one(path, words)
    elif list(words):
        message = tr("-k chooses a scenario, but {file} is not a .play file", file=path.name)
        raise InputError(message, name="conflicting-options")
    aims = Aims(reach, _texts(always), _texts(by))
    return search_from(
        Suite().program(path), start, aims, Budget(seconds, frames, seed, jobs), on_progress
    )


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def search_from(
    program: Program,
    start: Scenario | None,
    aims: Aims,
    budget: Budget,
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> Exploration:
    watch, result = Stopwatch(budget), Exploration(program, start)
    jobs = min(budget.jobs or processors(), MOST_WORKERS)
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(program, start, aims))) for _ in range(jobs)]
        player = workers[0].player
        snapshot = play_start(player, start)
        player.restore(snapshot)
        at_once = player.events_now() if start else []
        search = stack.enter_context(closing(Search(workers, snapshot, aims, budget.seed)))
        search.found |= {event.key: (event, ()) for event in at_once}
        for worker in workers:
            worker.player.is_late = lambda: result.was_interrupted or watch.is_over(0)
        try:
            while ("goal", aims.reach) not in search.found and not watch.is_over(search.frames):
                search.round()
                events = tuple(event for event, _ in search.found.values())
                on_progress(
                    Progress(watch.seconds, search.frames, search.states, len(events), events)
                )
        except KeyboardInterrupt:
            result.was_interrupted = True
        search.close()
        result.frames, result.states = search.frames, search.states
        if program.lines and aims.reach is None:
            coverage = Coverage()
            coverage.add_visits(player.gba, search.visits)
            own = (file for file in coverage.files() if not file.is_library)
            result.coverage = [replace(file, branches={}) for file in own]  # ways are not noted
        left = max(watch.allowed - watch.seconds, watch.allowed / 6 + 1)
        _shrink(player, snapshot, search, result, time.monotonic() + left)
    return result


def play_start(player: Player, start: Scenario | None) -> Snapshot:
    if start:
        played = Playthrough(start, player.gba).run()
        if played.failure:
            message = tr(
                'the search starts where "{scenario}" ends, but it fails: {reason}',
                scenario=start.name,
                reason=played.failure.summary,
            )
            error = ProgramError if played.status == "failed" else InputError
            raise error(message, name="script-fails", place=Place(start.path, start.line))
    return player.gba.snapshot()


def _shrink(
    player: Player, start: Snapshot, search: Search, result: Exploration, deadline: float
) -> None:
    found = sorted(
        search.found.values(),
        key=lambda pair: (pair[0].kind != "goal", not pair[0].is_failure, length_of(pair[1])),
    )
    player.is_late = lambda: time.monotonic() > deadline
    for_each_fault = min(_SHRINKING_FRAMES, max(20_000, search.frames // 2)) // max(1, len(found))
    for event, presses in found:
        shrinker = Shrinker(player, start, event, presses, search.model.coordinates())
        try:
            if not result.was_interrupted:
                frames = _SHRINKING_FRAMES if event.kind == "goal" else for_each_fault
                shrinker.run(frames, player.is_late)
        except KeyboardInterrupt:
            result.was_interrupted = True
        result.discoveries.append(_discovery(player, start, shrinker.event, shrinker.best))


def _discovery(player: Player, start: Snapshot, event: Event, presses: Presses) -> Discovery:
    player.restore(start)
    passed: list[Finding] = []
    for press in presses:
        passed += [e.finding for e in player.play(press)[1] if e.finding and e.key != event.key]
    return Discovery(
        event.kind, presses, event.condition, event.finding, event.error, tuple(passed)
    )
