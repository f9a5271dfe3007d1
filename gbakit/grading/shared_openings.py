"""Plays the steps that several scenarios begin with only once, and resumes the others from there.

Most scenarios start by waiting for the game to boot, and that is a large part of their time.
"""

from collections.abc import Sequence

from gbakit.console.interface import Console
from gbakit.console.sav_files import read_save
from gbakit.console.screen import Screen
from gbakit.errors import GbakitError
from gbakit.playthrough.result import Result
from gbakit.playthrough.runner import Bookmark, Playthrough
from gbakit.playthrough.script import Scenario, expressions, handed_tables
from gbakit.playthrough.suite import Suite
from gbakit.program import Program
from gbakit.program.values import syntax

_MOST_BOOKMARKS = 32

#: For each scenario: after so many steps it is at the opening with this number.
Openings = list[list[tuple[int, int]]]


def find_openings(scenarios: Sequence[Scenario]) -> Openings:
    """The points at which scenarios that began alike part, from a tree of their steps."""
    nodes: dict[object, int] = {}
    visits: dict[int, int] = {}
    paths = []
    for scenario in scenarios:
        path: list[int] = []
        start = scenario.path, scenario.allowed, scenario.save, *handed_tables(scenario).items()
        # The last step is always played, since a scenario's verdict is made there.
        for step in () if _tracks_routines(scenario) else scenario.steps[:-1]:
            path.append(nodes.setdefault((path[-1] if path else start, step.text), len(nodes)))
            visits[path[-1]] = visits.get(path[-1], 0) + 1
        paths.append(path)
    forks = {
        node
        for path in paths
        for node, following in zip(path, [*path[1:], -1], strict=False)
        if visits[node] > max(1, visits.get(following, 0))
    }
    return [[(at, node) for at, node in enumerate(path, 1) if node in forks] for path in paths]


def _tracks_routines(scenario: Scenario) -> bool:
    """Such a scenario watches from power-on, for what its later steps ask."""
    parts = (each for step in scenario.steps for each in expressions(step.action))
    return any(isinstance(part, syntax.Reached) for each in parts for part in syntax.walk(each))


class Player:
    """Plays scenarios on one program, with the results that a fresh console gives for each."""

    def __init__(self, program: Program, emulator: str) -> None:
        self.program = program
        self._emulator = emulator
        self._bookmarks: dict[int, tuple[Console, Bookmark]] = {}

    def close(self) -> None:
        for console in {id(console): console for console, _ in self._bookmarks.values()}.values():
            console.close()

    def play(
        self, scenario: Scenario, openings: Sequence[tuple[int, int]], keeps_screen: bool
    ) -> Result:
        suite = Suite(self._emulator, keep_screens=keeps_screen, reserved=True)
        known = [self._bookmarks[node] for _, node in openings if node in self._bookmarks]
        has_room = len(self._bookmarks) < _MOST_BOOKMARKS
        if self._emulator != "gbakit" or not (known or (openings and has_room)):
            return suite.play(scenario, self.program)
        if known:
            console, bookmark = known[-1]
            playthrough = Playthrough(scenario, console, reserved=True)
            playthrough.resume(bookmark)
        else:
            try:
                console = suite.console(self.program, read_save(scenario.save), scenario)
            except GbakitError:
                return suite.play(scenario, self.program)  # which makes a result of the error
            playthrough = Playthrough(scenario, console, reserved=True)
        for index, node in openings:
            if index > playthrough.index and playthrough.run(index).status == "passed" and has_room:
                self._bookmarks[node] = console, playthrough.bookmark()
        result = playthrough.run()
        if keeps_screen and result.screen is None:
            result.screen = Screen(console.screen.array.copy())
        if not any(console is kept for kept, _ in self._bookmarks.values()):
            console.close()
        return result
