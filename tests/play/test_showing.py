from pathlib import Path

import pytest

from gbakit.play.reloader import Reloader
from gbakit.play.showing import Showing
from gbakit.play.window import panel

SCRIPT = """program "counter.s"
scenario "counts"
    wait 15 frames
    hold a for 5 frames
    expect count == 1
scenario "is wrong"
    wait 15 frames
    expect count == 9 else "it should be nine"
    wait 1 frame
scenario "has a save" with save "counter.sav"
    wait 15 frames
    hold a for 20 frames
    expect count == 8
"""
SAVE = b"\x07".ljust(0x8000, b"\xff")


class Enough(Exception):
    pass


@pytest.fixture
def show(source, said):
    """Shows the script for some turns, and gives the panel's rows at each."""
    script = Path("counter.play")
    script.write_text(SCRIPT)
    Path("counter.sav").write_bytes(SAVE)

    def show(turns, words=(), leave=False, at=None):
        showing, seen = Showing(script, ["count"], said.append, leave=leave), []
        reloader = Reloader(script, words)
        showing.begin(reloader.load())

        def tick():
            seen.append(list(panel.rows(showing)))
            if len(seen) == turns:
                raise Enough
            (at or {}).get(len(seen), lambda *_: None)(showing, reloader)
            return 0x3FF

        if leave:
            showing.play(tick)
        else:
            with pytest.raises(Enough):
                showing.play(tick)
        showing.close()
        return showing, seen

    return show


def styled(rows, style):
    return [row.text for row in rows if row.style == style]


def test_it_shows_each_step_moves_on_after_a_pass_and_stays_on_a_failure(show):
    showing, seen = show(400)
    assert styled(seen[0], "current") == ["wait 15 frames"]
    assert styled(seen[17], "current") == ["hold a for 5 frames"]
    assert styled(seen[25], "good") == ["Passed in 20 frames"]
    assert styled(seen[-1], "error") == ["Failed at line 8"]
    assert "it should be nine" in styled(seen[-1], "text")
    assert showing.exit_code == 1


def test_going_through_once_gives_every_verdict_and_touches_no_save(show, said):
    show(1000, leave=True)
    assert said[-1] == "2 passed, 1 failed"
    assert Path("counter.sav").read_bytes() == SAVE


def test_a_scenario_can_be_left_halfway(show):
    showing, _ = show(60, at={5: lambda showing, _: showing.turn(-1)})
    assert [result.scenario.name for result in showing.results.values()] == ["has a save"]
    assert showing.exit_code == 0


def test_saving_the_script_plays_the_same_scenario_again(show):
    def mend(showing, reloader):
        Path("counter.play").write_text(SCRIPT.replace("== 9", "== 0") + "\n")
        assert reloader.changed()
        showing.load(reloader.load())

    showing, _ = show(230, at={200: mend})
    assert (showing.number, showing.verdict.status) == (1, "passed")


def test_a_missing_save_is_the_scenarios_error(show):
    Path("counter.sav").unlink()
    showing, seen = show(3, words=["save"])
    assert (styled(seen[-1], "error"), showing.exit_code) == (["Could not run"], 2)
