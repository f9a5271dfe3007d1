"""Two simple players of coyote: one whose thumb is inexact, and one who never looks."""

import random

import pytest

from gbakit import kit

CELL, PIXEL = 1 << 20, 1 << 16


def start(gba, level=0, forgiveness="FIXED"):
    game = gba(kit.program("coyote"))
    game.run(10)
    game.write("level", level)
    game.write("forgiveness", game.address(forgiveness))
    game.tap("start")
    return game


def is_playing(game):
    return game.read("game_state") == game.address("STATE_PLAYING")


# Chapter 11's table.
@pytest.mark.parametrize(
    ("forgiveness", "crossed"), [("STRICT", 15), ("FIXED", 46), ("ADAPTIVE", 49)]
)
def test_a_thumb_that_aims_at_the_ledge_s_last_frame(gba, forgiveness, crossed):
    """It is 2 frames late on average, with a standard deviation of 4. The pit is the first."""
    game, dice = start(gba, forgiveness=forgiveness), random.Random(11)
    game.write("hero_x", 19 * CELL)
    game.write("hero_y", 12 * CELL - 14 * PIXEL)
    game.hold("right")
    run_up = game.snapshot()
    game.run_until(lambda: not game.read("hero_ground"))
    to_the_edge = game.frame
    game.restore(run_up)
    to_the_edge -= game.frame + 1
    landed = lateness = 0
    for _ in range(50):
        game.restore(run_up)
        game.write("lateness", lateness)
        game.run(to_the_edge + round(dice.gauss(2, 4)))
        game.hold("a")
        game.run(45)
        landed += game.read("hero_x") > 26 * CELL and is_playing(game)
        lateness = game.read("lateness")
    assert landed == crossed


@pytest.mark.parametrize("level", range(9))
def test_running_and_jumping_without_looking_falls(gba, level):
    game = start(gba, level)
    game.hold("right")
    while is_playing(game) and game.frame < 1500:
        for button, frames in (("a", 20), ("b", 20)):
            game.hold(button)
            game.run(frames)
            game.release(button)
    assert game.read("game_state") != game.address("STATE_CLEARED")
