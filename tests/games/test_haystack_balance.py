"""The haystack is a search: a bot that follows the magnet, and one that mows without clues."""

import contextlib
import itertools

import pytest

from gbakit import GBA, kit
from gbakit.program import Program

CELL = 8


class DayOverError(Exception):
    """The needle is found, or the sun has set."""


class Farmer:
    """Plays a first day with the buttons, and reads only what the screen shows."""

    def __init__(self, program, stack):
        self.game = game = GBA(program)
        game.run_until(lambda: game.read("state_frames") == 30 + stack)
        game.tap("start")
        game.run_until(lambda: game.read("game_state") == game.address("PLAYING"))

    def hold(self, buttons, until, step=1):
        self.game.hold(*buttons)
        while not until():
            self.game.run(step)
            if self.game.read("game_state") >= self.game.address("WON"):
                raise DayOverError
        self.game.release()

    def along(self):
        return self.game.read("farmer_along")

    def go(self, cell, *buttons):
        way, sign = ("right", 1) if cell * CELL > self.along() else ("left", -1)
        self.hold([way, *buttons], lambda: sign * (cell * CELL - self.along()) <= 0, step=3)

    def buy(self, name):
        item = self.game.address(name)
        price = self.game.read(self.game.address("prices") + 4 * item)
        if self.game.read("money") >= price and not self.game.read("owned") & (1 << item):
            for button in ["select", *["down"] * item, "a"]:
                self.game.tap(button)

    def wins(self, plan):
        with contextlib.suppress(DayOverError):
            plan(self)
        assert self.game.findings == []
        return self.game.read("game_state") == self.game.address("WON")


def follow_the_magnet(farmer):
    """Earn the magnet and a pitchfork, cross the stack each way until colder, and dig down."""
    game = farmer.game
    for stop in (10, 22, 42):
        farmer.go(stop, "a")
        for item in ("ITEM_MAGNET", "ITEM_FORK"):
            farmer.buy(item)
        if game.read("tool") == game.address("ITEM_FORK"):
            break
    farmer.go(1)
    game.tap("r")
    farmer.go(27)  # beside the tunnel, to climb over the stack and not walk under it
    game.tap("r")
    for _ in range(2):
        farmer.go(1)
        farmer.go(9)
        farmer.hold(["right"], lambda: game.read("warmth") != 1)
        farmer.go((farmer.along() + CELL // 2) // CELL - 3)
        game.tap("r")
    farmer.hold(["down", "a"], lambda: game.read("farmer_height") == 0, step=10)


def mow(farmer):
    """Cut lanes along the floor, to and fro, with better tools as they can be paid for."""
    lanes = [22, 15, 9, 5, 28, 34, 38]
    for lane, end in zip(itertools.cycle(lanes), itertools.cycle([42, 1])):
        farmer.game.tap("r")
        farmer.go(lane, "a")
        farmer.game.tap("r")
        for stop in (22, end):
            farmer.go(stop, "a")
            for item in ("ITEM_FORK", "ITEM_SCYTHE", "ITEM_VACUUM"):
                farmer.buy(item)


@pytest.fixture(scope="module")
def program():
    return Program.load(kit.program("haystack"))


def test_one_shaft_where_the_magnet_points_usually_finds_the_needle(program):
    assert sum(Farmer(program, stack).wins(follow_the_magnet) for stack in range(100, 105)) >= 3


@pytest.mark.parametrize("stack", range(100, 102))
def test_mowing_without_clues_runs_out_of_time(program, stack):
    assert not Farmer(program, stack).wins(mow)


def test_mowing_with_yesterdays_vacuum_can_still_run_out_of_time(program):
    farmer = Farmer(program, 100)
    farmer.game.write("owned", 0b1111)
    farmer.game.write("tool", farmer.game.address("ITEM_VACUUM"))
    farmer.game.call("start_day", r0=2)
    farmer.game.run(40)
    assert not farmer.wins(mow)
