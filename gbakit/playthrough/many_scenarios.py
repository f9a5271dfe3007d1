"""Playing scenarios on every core, with the results that playing them in turn would give."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from gbakit.base.language import tr
from gbakit.base.parallel import ordered_map
from gbakit.checks.accepted_findings import Answer
from gbakit.playthrough.report import file_stem
from gbakit.playthrough.result import Result
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.shared_openings import Bookmarks, find_openings
from gbakit.playthrough.suite import Suite

Play = tuple[Scenario, Path | None]  # with its program
_WORTH_A_SNAPSHOT = 0.0005  # seconds


def play_all(
    plays: Sequence[Play],
    suite: Suite,
    make_suite: Callable[[], Suite],
    gif: Path | None = None,
    jobs: int | None = None,
) -> Generator[Result, None, None]:
    """The results in order. Processes play on suites from `make_suite`, which may be pickled.

    An accepted finding excuses the first place that meets it, so order matters. `suite` keeps that
    account, and plays again any scenario that was given another answer out of its turn.
    """
    items = list(zip(plays, find_openings([scenario for scenario, _ in plays]), strict=True))
    outcomes = ordered_map(_Player(make_suite, gif), items, jobs, kind=lambda item: item[0][1])
    with closing(outcomes):
        for (scenario, program), (result, answers) in zip(plays, outcomes, strict=True):
            result.scenario = scenario
            if program and answers is not None and not suite.accepted_in(program).agrees(answers):
                result = _play(suite, scenario, program, gif)
            yield result


class _Player:
    """Gives a result and, if the program was loaded, what its accepted findings were asked."""

    def __init__(self, make_suite: Callable[[], Suite], gif: Path | None) -> None:
        self._make_suite, self._gif, self._suite = make_suite, gif, make_suite()
        self._script, self._bookmarks = Path(), Bookmarks()

    def __reduce__(self) -> tuple[object, ...]:
        return _Player, (self._make_suite, self._gif)

    def __call__(
        self, item: tuple[Play, list[tuple[int, int]]]
    ) -> tuple[Result, list[Answer] | None]:
        (scenario, program), openings = item
        if scenario.path != self._script:
            self._script, self._bookmarks = scenario.path, Bookmarks(_WORTH_A_SNAPSHOT)
        if self._gif is None and self._suite.emulator == "gbakit":  # and not coverage's consoles
            result = self._suite.play(scenario, program, run=partial(self._bookmarks.run, openings))
        else:
            result = _play(self._suite, scenario, program, self._gif)
        result.scenario = replace(scenario, steps=())  # they are slow to send back
        accepted = self._suite.accepted.get(self._suite.key_of(program)) if program else None
        if accepted is None:
            return result, None
        answers, accepted.answers = accepted.answers, []
        return result, answers


def _play(suite: Suite, scenario: Scenario, program: Path | None, gif: Path | None) -> Result:
    if gif is None:
        return suite.play(scenario, program)
    from gbakit.console.media_files import Gif

    film = Gif()
    result = suite.play(scenario, program, film.add)
    if result.screen is not None:
        path = gif if gif.suffix.lower() == ".gif" else gif / f"{file_stem(scenario)}.gif"
        film.finish(result.screen)
        film.save(path)
        result.notes.append(tr("wrote {path}", path=path))
    return result
