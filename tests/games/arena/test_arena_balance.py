"""Ramming must not be the way to win the arena's cup. The benchmark plays many more cups."""

import runpy
from pathlib import Path

from gbakit import kit

BALANCE = Path(__file__).parents[3] / "benchmarks" / "arena_balance.py"


def test_ramming_wins_at_most_a_quarter_of_cups_and_the_advice_wins_more(tmp_path):
    balance = runpy.run_path(str(BALANCE))
    game = balance["with_bots"](kit.program("arena"), tmp_path)

    def cups_won(plan, habit):
        return balance["cups_won"](game, plan, balance["HABITS"][habit], 8)

    assert cups_won("PLAN_RAM", "alert") <= 1 / 4
    for habit in ("alert", "24 frames late", "lets go for 10 frames in 60"):
        assert cups_won("PLAN_POINT", habit) <= 1 / 4, habit
    assert cups_won("PLAN_ADVICE", "alert") > 1 / 4
