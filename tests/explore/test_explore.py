"""Searching for routes and faults."""

from pathlib import Path

import pytest
from PIL import Image

from gbakit import GBA, build
from gbakit.explore import explore

BUDGET = 150_000


def test_a_route_is_short_and_replays(game, cli):
    said = cli("explore", game(), "--reach", "place == EXIT", "--frames", BUDGET, "--gif", "a.gif")
    assert said.exit_code == 0
    lines = Path("explored.play").read_text().splitlines()
    assert lines[-1].strip() == "expect place == EXIT"
    assert len(lines) <= 10
    assert cli("test", "explored.play").exit_code == 0
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 100


def test_a_rom_with_no_symbols_needs_no_hint(game):
    built = build(game())
    address = GBA(built.elf).address("place")
    built.elf.unlink()
    assert explore(built.rom, reach=f"word[{address}] == 400", frames=BUDGET).route.frames >= 400


def test_the_seed_and_the_frames_decide_the_result_on_any_cores(game):
    one, two, other = (
        explore(game(), reach="place == 180", frames=BUDGET, seed=seed, jobs=jobs)
        for seed, jobs in ((1, 1), (1, 2), (2, 2))
    )
    assert (one.discoveries, one.frames, one.states) == (two.discoveries, two.frames, two.states)
    assert (one.frames, one.states) != (other.frames, other.states)


def test_a_goal_out_of_reach_fails_and_writes_nothing(game, cli):
    said = cli("explore", game(), "--reach", "place == 401", "--frames", 3000)
    assert (said.exit_code, "No route was found" in said.output) == (1, True)
    assert not Path("explored.play").exists()


def test_a_finding_deep_in_the_game_is_found_and_its_script_shows_it(game, cli):
    said = cli("explore", game(1), "--frames", 40_000, "-o", "bug.play")
    assert said.exit_code == 1
    assert "[misaligned-store]" in said.output
    assert "routines never run: never_called" in said.output
    replay = cli("test", "bug.play")
    assert (replay.exit_code, "[misaligned-store]" in replay.output) == (1, True)


@pytest.mark.parametrize(("fault", "kinds"), [(0, []), (2, ["stuck"])])
def test_a_state_that_no_button_changes_is_a_fault(game, fault, kinds):
    Path("near.play").write_text(
        'program "lock.s"\nscenario "s"\n wait 3 frames\n set is_open = 1\n set place = 230\n'
    )
    game(fault)
    assert [each.kind for each in explore("near.play", frames=15_000).faults] == kinds


def test_a_rule_is_checked_from_where_a_scenario_ends(game, cli):
    game()
    Path("near.play").write_text(
        'program "lock.s"\nsteps "boot"\n wait 3 frames\n'
        'scenario "s"\n do "boot"\n set place = 140\n hold left\n'
    )
    said = cli(
        "explore", "near.play", "--always", "is_open == 0", "--frames", 5000, "-o", "out/a.play"
    )
    assert said.exit_code == 1
    assert "set place = 140" in Path("out/a.play").read_text()
    assert "is_open is 1" in cli("test", "out/a.play").output


def test_only_an_untouched_result_is_replaced(game, cli):
    words = "explore", game(), "--reach", "place == 9", "-o", "a.play"
    assert cli(*words).exit_code == cli(*words).exit_code == 0
    mine = Path("a.play").read_text() + "    wait 1 frame\n"
    Path("a.play").write_text(mine)
    assert (cli(*words).exit_code, Path("a.play").read_text()) == (2, mine)


def test_ctrl_c_keeps_what_was_found(game):
    def interrupt(progress):
        if progress.found:
            raise KeyboardInterrupt

    result = explore(game(), always="place < 5", frames=BUDGET, on_progress=interrupt)
    assert (result.was_interrupted, [each.kind for each in result.faults]) == (True, ["rule"])


@pytest.mark.parametrize("option", ["--reach", "--always", "--by"])
def test_an_unknown_name_is_refused_at_once(game, cli, option):
    said = cli("explore", game(), option, "plaec > 3")
    assert (said.exit_code, "place" in said.output) == (2, True)
