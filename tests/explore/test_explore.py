"""Searching for routes and faults."""

import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gbakit import GBA, build
from gbakit.console.button_masks import button_mask
from gbakit.explore import explore
from gbakit.explore.novelty import Changes
from gbakit.explore.presses import Press, joined
from gbakit.explore.responsiveness import responds
from gbakit.explore.search_console import Aims, Player
from gbakit.explore.shrinking import Shrinker
from gbakit.explore.stages import Stages
from gbakit.program import Program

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
    assert "routines never run: never_called" in said.output and "branches" not in said.output
    replay = cli("test", "bug.play")
    assert (replay.exit_code, "[misaligned-store]" in replay.output) == (1, True)


@pytest.mark.parametrize(("fault", "kinds"), [(0, []), (2, ["stuck"])])
def test_a_state_that_no_button_changes_is_a_fault(game, fault, kinds):
    Path("near.play").write_text(
        'program "lock.s"\nscenario "s"\n wait 3 frames\n set is_open = 1\n set place = 230\n'
    )
    game(fault)
    assert [each.kind for each in explore("near.play", frames=15_000).faults] == kinds


def streak(folder, scene):
    text = Path(__file__).with_name("streak.s").read_text(encoding="utf-8")
    (folder / "streak.s").write_text(f".equ SCENE, {scene}\n{text}", encoding="utf-8")
    return folder / "streak.s"


def test_a_counter_is_pushed_far_beyond_what_luck_gives(tmp_path):
    def stop_once_found(progress):
        if progress.found:
            raise KeyboardInterrupt

    program = streak(tmp_path, 0)
    result = explore(program, always="streak < 25", frames=BUDGET, on_progress=stop_once_found)
    assert [each.kind for each in result.faults] == ["rule"]


def test_a_long_scene_that_ignores_the_buttons_is_not_stuck(tmp_path):
    player = Player(Program.load(streak(tmp_path, 5000)), None, Aims())
    player.gba.run(100)
    assert responds(player) and player.frames > 5000


def test_a_hero_who_is_steered_out_of_sight_is_not_stuck(game):
    source = game()
    source.write_text(source.read_text().replace("strh    r0, [r1]", "nop"))
    player = Player(Program.load(source), None, Aims())
    player.gba.run(3)
    player.gba.write("place", 140)
    assert responds(player)


def test_a_finding_that_the_scenario_allows_is_left_out(game):
    game(1)
    found = []
    for allow in ("", "allow misaligned-store"):
        steps = f"{allow}\nwait 3 frames\nset is_open = 1\nset place = 300\n"
        Path("near.play").write_text(f'program "lock.s"\nscenario "s"\n{steps}')
        found.append([each.finding.name for each in explore("near.play", frames=1).faults])
    assert found == [["misaligned-store"], []]


def test_a_route_of_hundreds_of_presses_shrinks_to_a_few(game):
    player, rng = Player(Program.load(game()), None, Aims("place == EXIT")), random.Random(1)
    start, right = player.gba.snapshot(), button_mask("right")
    noise = [Press(rng.getrandbits(2) | right * (rng.random() < 0.8), 2) for _ in range(400)]
    presses, event = player.until(noise, lambda event: True)
    place = (player.gba.address("place") - 0x03000000) // 2
    shrinker = Shrinker(player, start, event, joined(presses), np.array([place]))
    assert len(shrinker.best) > 150
    shrinker.run(30_000, lambda: False)
    assert len(shrinker.best) <= 3
    player.restore(start, shrinker.best)
    assert player.gba.read("place") == 400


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


def test_a_condition_on_more_than_memory_is_tried_on_every_frame(game):
    found = explore(game(), reach="frame == 37 and place > 3", frames=BUDGET).route
    assert found.frames == 37


def test_a_condition_is_followed_through_a_pointer_that_moves(game):
    player = Player(Program.load(game()), None, Aims("word[&place + 4 * (place > 152)] == 1"))
    player.gba.run(3)
    player.gba.write("place", 140)
    right, a = button_mask("right"), button_mask("a")
    presses, _ = player.until([Press(right, 15), Press(a, 9)], lambda event: True)
    assert presses == (Press(right, 15), Press(a, 1))


def test_sleep_mode_is_not_stuck(game):
    source = game(2)
    text = source.read_text().replace("stuck:\n    bl      wait_vblank", "stuck:\n    swi 0x030000")
    source.write_text(text)
    player = Player(Program.load(source), None, Aims())
    player.gba.run(3)
    player.gba.write("is_open", 1)
    player.gba.write("place", 300)
    player.play(Press(button_mask("b"), 3))
    assert responds(player)


def test_a_word_that_the_goal_reads_is_a_stage_only_while_it_lasts():
    stages, firsts = Stages(np.array([5, 9])), np.arange(0, 41, 2)

    def changes(steps, words):
        ones = np.ones(len(steps), np.uint32)
        return Changes(np.array(steps), np.array(words), ones - 1, ones, ones)

    assert stages.learn(changes([*range(0, 40, 2), 3], [9] * 20 + [5]), firsts)
    numbers = stages.of_steps(changes([0, 3], [9, 5]), np.zeros((20, 2), np.uint32), firsts)
    assert np.flatnonzero(numbers != numbers[0]).tolist() == [3]


def test_a_scenario_is_refused_for_a_program(game, cli):
    said = cli("explore", game(), "-k", "level 2")
    assert (said.exit_code, "lock.s is not a .play file" in said.output) == (2, True)
