"""No letter of the four games comes near the screen's edge, where a console's frame hides it."""

import itertools
import struct

import numpy as np
import pytest

from gbakit import GBA, kit
from gbakit.checks.picture.scene import Layer
from gbakit.playthrough import parser
from gbakit.playthrough.suite import Suite

MARGIN = 4  # pixels
LONGEST_SCENARIO = 1000  # frames


def letters_near_the_edge(game):
    """The (column, row) of each letter of the library's text that is too near, or past, an edge."""
    layer, glyphs = Layer(game.video_memory(), 0), game.address("FONT_GLYPHS")
    tiles = layer.entries[:20] & 0x3FF
    is_letter = (tiles < 2 * glyphs) & (tiles % glyphs > 0) | (tiles >= game.address("TEXT_ACCENT"))
    rows, columns = np.nonzero(is_letter)
    left, top = (8 * columns - layer.scroll[0]) % 256, (8 * rows - layer.scroll[1]) % 256
    is_near = (
        (left < MARGIN) | (left + 8 > 240 - MARGIN) | (top < MARGIN) | (top + 8 > 160 - MARGIN)
    )
    return list(zip(columns[is_near].tolist(), rows[is_near].tolist(), strict=True))


class LongScenarioError(Exception):
    """The rest of it only plays on."""


class Watched(GBA):
    def _run(self, frames):
        end = self.frame + frames
        while self.frame < end:
            super()._run(min(end - self.frame, 8 - self.frame % 8))
            if frames > 1 or self.frame % 4 == 0:
                assert letters_near_the_edge(self) == [], self.screen_text
            if self.frame > LONGEST_SCENARIO:
                raise LongScenarioError


@pytest.mark.parametrize("name", ["tower", "coyote", "tactics", "haystack"])
def test_in_every_scenario(name):
    suite = Suite(lambda program, save: Watched(program, save=save, checks=False))
    script = parser.load(kit.program(name).with_suffix(".play"))
    for scenario in script.scenarios:
        try:
            assert suite.play(scenario, script.program).status == "passed"
        except LongScenarioError:
            continue


def tower_at_its_longest(game):
    game.tap("start")
    game.write("wave", 7)
    for button in ("r", "r", "r", "r", "a", "a", "a", "up", "a", "select", "select", "start"):
        yield game.tap(button)
    for ending in ("win", "lose"):
        yield game.call(ending)


def coyote_at_its_longest(game):
    game.write("meter_mode", game.address("METER_ON"))
    game.write_bytes("settings", struct.pack("<5I", *[25] * 5))
    game.tap("start")
    game.call("post_news", r0=3, r1=25, r2=0)
    for state in range(7):
        yield game.write("game_state", state)


def tactics_at_its_longest(game):
    names = game.program.symbols

    def show(**values):
        for name, value in (values | {"redraw": 1}).items():
            game.write(name, value)
        game.call("prepare_frame")

    game.tap("start")
    game.run(60)
    for label in ("text_saved", "text_unsaved", "text_level_up", "text_gem_held"):
        game.call("say", r0=names[label])
        yield show()
    for overlay in range(4):
        game.call("explain_overlay", r0=overlay)
        yield show(overlay=overlay, fight_round=99)
    for outcome in range(6):
        show(last_outcome=outcome, last_damage=99 * (outcome >= names["BLOCKED"]))
        game.call("tell_blow", r0=names["archer"], r1=names["knight"])
        yield show()
    x, y = (game.read(names["knight"] + names[field]) for field in ("C_X", "C_Y"))
    game.write(names["knight"] + names["C_MOOD"], names["MOOD_SEARCHING"])
    for team in range(5):
        game.write(names["knight"] + names["C_TEAM"], team)
        yield show(state=names["AIMING"], power=team % 4, cursor_x=x, cursor_y=y, news=0)
    for item in range(1, 11):
        yield show(state=names["IN_BAG"], bag=item, bag_slot=3, levels_gained=7, experience=239)
    for state in ("PAUSED", "WON", "LOST"):
        yield show(state=names[state], round=9999)
    for asking in (0, 1):
        yield show(state=names["TITLE"], asking=asking, seed=99)


def haystack_at_its_longest(game):
    game.tap("start")
    game.run(40)
    game.write("money", 5000)
    game.write("day", 99)
    for notice in ("save_failed_notice", "no_flash_notice", "buried_notice"):
        yield game.call("post_notice", r0=game.address(notice), r1=-1)
    for button in ("select", *["down"] * 7):
        yield game.tap(button)
    for state in ("PAUSED", "WON", "LOST"):
        yield game.write("game_state", game.address(state))


@pytest.mark.parametrize(
    "screens",
    [tower_at_its_longest, coyote_at_its_longest, tactics_at_its_longest, haystack_at_its_longest],
)
def test_with_the_longest_words_and_numbers(screens):
    game, seen = GBA(kit.program(screens.__name__.partition("_")[0])), []
    game.run(40)
    for _ in itertools.chain([None], screens(game)):
        game.run(3)
        assert letters_near_the_edge(game) == [], game.screen_text
        seen.append(game.screen_text)
    assert len(set(seen)) > 0.7 * len(seen), "the staged screens were not shown"
