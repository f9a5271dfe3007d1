"""Plays the steps that several scenarios begin with only once, and resumes the others from there.

Most scenarios start by waiting for the game to boot, and that is a large part of their time.
"""

from collections.abc import Sequence

from gbakit.playthrough.result import Result
from gbakit.playthrough.runner import Bookmark, Playthrough
from gbakit.playthrough.script import Scenario, expressions, handed_tables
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


class Bookmarks:
    """The openings that have been played on one program. Not for mGBA, which skips some steps."""

    def __init__(self, least_seconds: float = 0) -> None:
        """An opening that takes less than `least_seconds` to play is not worth its snapshot."""
        self._least_seconds = least_seconds
        self._kept: dict[int, Bookmark] = {}

    def run(self, openings: Sequence[tuple[int, int]], playthrough: Playthrough) -> Result:
        """As `Playthrough.run`, for one that has not begun."""
        known = [self._kept[node] for _, node in openings if node in self._kept]
        if known:
            playthrough.resume(known[-1])
        since = playthrough.result.seconds
        for index, node in openings:
            if index > playthrough.index and len(self._kept) < _MOST_BOOKMARKS:
                result = playthrough.run(index)
                if result.status == "passed" and result.seconds - since >= self._least_seconds:
                    self._kept[node], since = playthrough.bookmark(), result.seconds
        return playthrough.run()
