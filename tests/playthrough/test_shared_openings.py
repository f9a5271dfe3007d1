"""Resuming from a shared opening gives what a fresh console does."""

import random
from dataclasses import replace
from functools import partial

import pytest

from gbakit import kit
from gbakit.playthrough import parser
from gbakit.playthrough.shared_openings import Bookmarks, find_openings
from gbakit.playthrough.suite import Suite
from gbakit.program import Program

STEPS = [
    "wait 3 frames",
    "hold right",
    "release",
    "tap start",
    "set hero_x = 199",
    "set hero_y = 119",
    "set hero_x = 5000",
    "call check_goal",
    "expect cycles > 0",
    "expect sound",
    "expect hero_x < 20",
    "expect pixels(0x7fff) == 64",
    "expect reached(new_game)",
    "power cycle",
]


def facts(result):
    return replace(result, seconds=0, screen=None), result.screen.array.tobytes()


def compare(scenarios, program):
    suite, bookmarks, openings = Suite(keep_screens=True), Bookmarks(), find_openings(scenarios)
    for scenario, own in zip(scenarios, openings, strict=True):
        resumed = suite.play(scenario, program, run=partial(bookmarks.run, own))
        assert facts(resumed) == facts(suite.play(scenario, program))
    assert bookmarks._kept
    return openings


@pytest.mark.parametrize("seed", range(3))
def test_random_scenarios_that_begin_alike(seed):
    numbers, lists = random.Random(seed), [["wait 5 frames"]]
    for _ in range(30):
        earlier = numbers.choice(lists)
        lists.append(earlier[: numbers.randint(1, 6)] + numbers.choices(STEPS, k=2))
    text = "".join(f'scenario "{at}"\n' + "\n".join(s) + "\n" for at, s in enumerate(lists))
    openings = compare(parser.parse(text).scenarios, Program.load(kit.program("minijogo")))
    assert max(map(len, openings)) > 1


def test_a_chapters_playthrough():
    source = kit.program("minijogo")
    openings = compare(parser.load(source.with_suffix(".play")).scenarios, Program.load(source))
    assert sum(map(bool, openings)) == 11
