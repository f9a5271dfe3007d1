"""Mending a script's marked routes."""

from pathlib import Path

import pytest

from gbakit.explore.exploration import Budget
from gbakit.explore.rerecording import rerecord

BUDGET = 60_000
OPEN = '# explore --reach "is_open == 1"'


def write(*steps):
    lines = 'program "lock.s"', 'scenario "s"', "wait 3 frames", *steps
    Path("lock.play").write_text("\n".join(lines) + "\n")


def update(cli, frames=BUDGET):
    return cli("explore", ".", "--update", "--frames", frames)


def test_a_broken_route_is_recorded_again_and_a_working_one_is_left(game, cli):
    script = Path("lock.play")
    script.write_bytes(
        b'program "lock.s"\r\nsteps "open"\r\n  # explore --reach "is_open == 1" --by place\r\n'
        b"  hold right for 152 frames\r\n  tap a\r\n\r\n"
        b'scenario "it opens"\r\n  wait 3 frames\r\n  do "open"\r\n  expect is_open == 1\r\n'
    )
    before = script.read_bytes()
    game()
    assert "still works" in cli("explore", script, "--update").output
    assert script.read_bytes() == before
    game(lever=90)
    assert cli("test", script).exit_code == 1
    assert "recorded a new route" in cli("explore", script, "--update", "--frames", BUDGET).output
    assert cli("test", script).exit_code == 0
    assert script.read_bytes().endswith(before[before.index(b"\r\n\r\n") :])


def test_only_the_broken_part_changes_and_comments_and_expectations_stay(game, cli):
    game(lever=165)
    start = (
        OPEN,
        '#   --always "place < DOOR"',
        "hold right for 100 frames  # far",
        "expect place > 90",
    )
    write(*start, "# nearly there", "hold right for 52 frames", "tap a", "expect place < DOOR")
    assert update(cli).exit_code == cli("test", "lock.play").exit_code == 0
    lines = Path("lock.play").read_text().splitlines()[3:]
    assert lines[:4] == list(start) and "# nearly there" in lines and len(lines) <= 12
    assert lines[-1] == "expect place < DOOR"


def test_a_wait_that_now_takes_longer_gets_a_larger_bound(game, cli):
    game(lever=180)
    write(OPEN, "hold right until place == LEVER within 160 frames", "tap a")
    wanted = Path("lock.play").read_text().replace("160", "230")
    assert (update(cli).exit_code, Path("lock.play").read_text()) == (0, wanted)


def test_a_score_leads_an_empty_route_and_the_next_starts_where_it_ends(game, cli):
    game()
    write(
        f"{OPEN} --score '-abs(place - LEVER - 6)'",
        '# explore --reach "place == EXIT" --score place',
    )
    assert update(cli).output.count("recorded a new route") == 2
    assert update(cli).output.count("still works") == 2


def test_a_route_must_suit_what_its_scenario_sees_afterwards(game, cli):
    game()
    write('# explore --reach "place == 20"', "hold right for 19 frames", "", "expect frame > 40")
    assert update(cli).exit_code == cli("test", "lock.play").exit_code == 0


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        ([f'{OPEN} --always "place < 99"', "tap a"], "no other was found"),
        (["expect place == 1", OPEN, "tap a"], "fails before it comes to this route"),
        (['# explore --reach "place == 0"', "tap a", "", "expect EXIT < place"], 'But "s" fails'),
    ],
)
def test_what_cannot_be_mended_is_left_and_fails(game, cli, steps, says):
    game()
    write(*steps)
    before, said = Path("lock.play").read_text(), update(cli, 2000)
    assert (said.exit_code, says in said.output) == (1, True)
    assert Path("lock.play").read_text() == before


@pytest.mark.parametrize(
    ("steps", "line"),
    [
        (["# explore --by place", "tap a"], 4),
        (['# explore --reach "place ==', "tap a"], 4),
        (['# explore --reach "place =="', "tap a"], 4),
        (['# explore --reach "plaec == 1"', "tap a"], 4),
        ([f"{OPEN} --score plaec", "tap a"], 4),
        ([OPEN, "tap a", "set place = 3"], 6),
    ],
)
def test_a_bad_route_is_refused_at_its_line(game, cli, steps, line):
    game()
    write(*steps)
    said = update(cli)
    assert (said.exit_code, f"lock.play:{line}" in said.output) == (2, True)


def test_ctrl_c_keeps_the_routes_that_were_mended(game):
    def interrupt(_):
        if "hold" in Path("lock.play").read_text():
            raise KeyboardInterrupt

    game()
    write('# explore --reach "place == 9"', '# explore --reach "place == EXIT"')
    outcomes = rerecord([Path("lock.play")], Budget(frames=BUDGET), interrupt)
    assert next(outcomes).outcome == "recorded"
    with pytest.raises(KeyboardInterrupt):
        next(outcomes)
    assert "hold right" in Path("lock.play").read_text()


def test_a_route_is_mended_for_every_state_that_scenarios_bring_to_it(game, cli):
    game()
    route = f'steps "open"\n{OPEN}\nhold right for 140 frames\ntap a\n'
    uses = (
        f'scenario "{at}"\nwait 3 frames\nset place = {at}\ndo "open"\nexpect is_open == 1\n'
        for at in (5, 0)
    )
    Path("lock.play").write_text('program "lock.s"\n' + route + "".join(uses))
    assert update(cli).exit_code == cli("test", "lock.play").exit_code == 0


def test_lines_that_count_up_are_renumbered_together(game, cli):
    game(lever=153)
    lines = [f"hold right until place == {n} within 60 frames" for n in range(25, 151, 25)]
    write(OPEN, *lines, "tap a")
    assert update(cli).exit_code == cli("test", "lock.play").exit_code == 0
    assert len(Path("lock.play").read_text().splitlines()) <= 4 + 8
