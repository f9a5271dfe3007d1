"""pytest plays the scripts under asm/ on gbakit's own machine. This is the second opinion."""

import pytest

from gbakit import kit
from gbakit.playthrough import parser, report
from gbakit.playthrough.suite import Suite, find_scripts


@pytest.mark.parametrize("path", find_scripts([kit.root() / "asm"]), ids=lambda path: path.name)
def test_a_playthrough_of_the_course_passes_on_mgba(mgba, path):
    results = list(Suite("mgba").play_script(parser.load(path)))
    assert [report.describe(result) for result in results if not result.ok] == []
    assert any(result.status == "passed" for result in results)
