"""An arena that has booted, and its robots as records in memory."""

import struct

import numpy as np
import pytest

from gbakit import GBA, kit

PIXEL = 0x10000


class Robot:
    """A robot in memory: robot["x"] is its field ROBOT_X."""

    def __init__(self, game, name):
        self.game, self.address = game, game.address(name)

    def at(self, field):
        return self.address + self.game.address(f"ROBOT_{field.upper()}")

    def __getitem__(self, field):
        return self.game.read(self.at(field), signed=True)

    def set(self, **fields):
        for field, value in fields.items():
            self.game.write(self.at(field), int(value))

    def do(self, routine, **registers):
        return self.game.call(routine, r0=self.address, **registers)

    def design(self, field):
        return self.game.read(self["design"] + self.game.address(f"DESIGN_{field.upper()}"))

    def place(self, x, y, **fields):
        self.set(x=x * PIXEL, y=y * PIXEL, **fields)
        self.do("turn_weapon")
        self.do("place_robot")

    def step(self):
        self.do("move_robot")
        self.do("meet_walls")

    def shapes(self, part):
        address, shapes = self.at(part), []
        while count := self.game.read(address):
            corners = np.frombuffer(self.game.read_bytes(address + 20, 16 * count), "<i4")
            shapes.append(corners.reshape(-1, 4)[:, :2] / 256)
            address += 20 + 16 * count
        return shapes

    def shrink_to_a_dot(self, x, y):
        """Make its body a square, a quarter of a pixel wide."""
        left, top, right, bottom = (round(v * 256) + d for d in (-32, 32) for v in (x, y))
        one = 1 << 14
        words = [4, left, top, right, bottom, left, top, 0, -one, right, top, one, 0]
        words += [right, bottom, 0, one, left, bottom, -one, 0, 0]
        self.game.write_bytes(self.at("body"), struct.pack("<22i", *words))

    def weapon_touches(self, other):
        return self.game.call("lists_overlap", r0=self.at("weapon"), r1=other.at("body")).r0 > 0


@pytest.fixture(scope="module")
def booted():
    game = GBA(kit.program("arena"))
    game.run(10)
    return game, game.snapshot()


@pytest.fixture
def game(booted):
    game, start = booted
    game.restore(start)
    yield game
    assert not game.findings


@pytest.fixture
def robots(game):
    def new_round(player, rival=0):
        game.call("new_round", r0=player, r1=rival)
        return Robot(game, "player"), Robot(game, "rival")

    return new_round
