"""Records a script's marked routes again, after a change to the game has broken them."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from gbakit.base.defaults import REPAIR_FRAMES
from gbakit.base.files import read_text, write_atomically
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.explore.exploration import Budget, Progress, Stopwatch, play_start, search_from
from gbakit.explore.marked_routes import MarkedRoute, markers, placed_at, read_route
from gbakit.explore.moves import kept
from gbakit.explore.repair import Repair
from gbakit.explore.search_console import Player
from gbakit.playthrough.recorder import holding
from gbakit.playthrough.result import Result
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.suite import Suite, find_scripts
from gbakit.program import Program

_MOST_CANDIDATES = 60  # routes that meet the goal, tried for one with which every scenario passes

OnProgress = Callable[[Progress], object]


class Rerecorded(NamedTuple):
    """`failed` is a scenario that still fails, or that fails before it comes to the route."""

    place: Place
    outcome: Literal["still works", "recorded", "not found", "not reached"]
    failed: Result | None = None


def rerecord(
    paths: Iterable[Path], budget: Budget, on_progress: OnProgress = lambda _: None
) -> Iterator[Rerecorded]:
    """Go through the marked routes of scripts or folders in order, and mend each that is broken.

    Each has the whole budget, and is written as soon as it is found.
    """
    paths, suite = list(paths), Suite()
    counts = {path: len(markers(read_text(path))) for path in find_scripts(paths)}
    if not any(counts.values()):
        message = tr('no route is marked; begin one with: # explore --reach "CONDITION"')
        raise InputError(message, name="no-route", place=Place(paths[0]))
    if not budget.seconds and not budget.frames:
        budget = replace(budget, frames=REPAIR_FRAMES)
    for path, count in counts.items():
        for number in range(count):
            text = read_text(path)
            for at in markers(text)[number : number + 1]:
                yield _update(suite, path, text, at, budget, on_progress)


def _update(
    suite: Suite, path: Path, text: str, at: int, budget: Budget, on_progress: OnProgress
) -> Rerecorded:
    route = read_route(text, path, at)
    program = suite.program(route.program)
    with placed_at(route.place):  # a wrong name is refused even while the route works
        Player(program, None, route.aims).gba.close()

    def failures(route: MarkedRoute) -> Iterator[Result]:
        """A later scenario that fails before the route says nothing about it."""
        for use in route.uses:
            result = suite.play(use.through, program)
            if not result.ok and (use is route.uses[0] or suite.play(use.before, program).ok):
                yield result

    best, failed = text, list(failures(route))
    if not failed:
        return Rerecorded(route.place, "still works")
    if not (before := suite.play(route.uses[0].before, program)).ok:
        return Rerecorded(route.place, "not reached", before)
    meets_goal = suite.play(route.uses[0].to_goal, program).ok
    left = failed

    def next_start() -> Scenario:
        """Of the first scenario that the last steps failed."""
        return next(use.before for use in route.uses if use.before.name == left[0].scenario.name)

    try:
        with closing(_candidates(program, route, next_start, budget, on_progress)) as candidates:
            for steps in islice(candidates, _MOST_CANDIDATES):
                new = route.script_with(steps)
                left = list(failures(read_route(new, path, at)))
                if len(left) < len(failed) or not meets_goal:
                    best, failed, meets_goal = new, left, True
                if not failed:
                    break
    finally:  # after Ctrl-C too
        if best != text:
            _replace(route.place, path, text, best)
    if best != text:
        return Rerecorded(route.place, "recorded", failed[0] if failed else None)
    return Rerecorded(route.place, "still works" if meets_goal else "not found", failed[0])


def _replace(place: Place, path: Path, old: str, new: str) -> None:
    if read_text(path) != old:
        message = tr("the script was changed during the search, so it is left as it is")
        raise InputError(message, name="script-changed", place=place)
    write_atomically(path, new.replace("\n", "\r\n") if b"\r\n" in path.read_bytes() else new)


def _candidates(
    program: Program,
    route: MarkedRoute,
    next_start: Callable[[], Scenario],
    budget: Budget,
    on_progress: OnProgress,
) -> Generator[list[str], None, None]:
    """Steps that meet the goal: made from the old ones or, failing that, found by a new search.

    Scenarios may come to a route in different states, so each that fails has the last steps mended
    for it in turn, until some suit them all.
    """
    watch, frames, found = Stopwatch(budget), 0, 0
    start, moves = route.uses[0].before, route.moves
    while moves or route.aims.score:
        player = Player(program, start, route.aims)
        player.frames = frames
        with player.gba:
            repair = Repair(player, play_start(player, start), start, moves, budget.seed + found)
            mended = repair.run(partial(_is_over, watch, player, repair, found, on_progress))
        if mended is None:
            break
        yield from _with_endings([move.text for move in mended])
        start, moves, frames, found = next_start(), mended, player.frames, found + 1
    if not found:
        result = search_from(program, start, route.aims, budget, on_progress)
        try:
            if result.route:
                presses = (holding(*press) for press in result.route.presses)
                own = (move.text for move in kept(route.moves))
                yield from _with_endings(["release", *presses, *own])
        finally:
            if result.was_interrupted:
                raise KeyboardInterrupt


def _is_over(
    watch: Stopwatch, player: Player, repair: Repair, found: int, on_progress: OnProgress
) -> bool:
    on_progress(Progress(watch.seconds, player.frames, repair.tries, found))
    return watch.is_over(player.frames)


def _with_endings(steps: list[str]) -> list[list[str]]:
    """Steps end on the goal's first frame, which may be too soon for what a scenario then sees."""
    return [steps, [*steps, holding(0, 4)], [*steps, holding(0, 30)]]
