"""pytest's entry point. It loads in every project, so it imports the rest only when needed."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from gbakit.playthrough.pytest_items import Consoles


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gbakit", "Game Boy Advance playthroughs")
    group.addoption(
        "--gba-on",
        choices=("gbakit", "mgba"),
        default="gbakit",
        help="the emulator for .play files and the gba fixture",
    )
    group.addoption(
        "--gba-screenshots",
        default="play-failures",
        metavar="DIR",
        help="where the screens of failures go (default: play-failures)",
    )
    group.addoption(
        "--gba-update-screens",
        action="store_true",
        help="write the PNG files that screens must match",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".play" or file_path.name.startswith("."):
        return None
    from gbakit.playthrough.pytest_items import ScriptFile

    return ScriptFile.from_parent(parent, path=file_path)


@pytest.fixture(name="gba")
def _gba(request: pytest.FixtureRequest) -> Iterator[Consoles]:
    """gba(program, save=None, allow=()) switches on a console. An error finding fails the test."""
    from gbakit.playthrough.pytest_items import Consoles

    consoles = request.node.gbakit_consoles = Consoles(request.config, request.path.parent)
    yield consoles
    consoles.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    consoles: Consoles | None = getattr(item, "gbakit_consoles", None)
    if consoles is None:
        return (yield)
    with consoles.watching(item):
        return (yield)
