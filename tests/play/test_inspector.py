from pathlib import Path

import numpy as np
import pygame
import pytest

from gbakit.base.colours import to_rgb
from gbakit.console.gba import GBA
from gbakit.play.game import Game
from gbakit.play.inspector import PANELS, Inspector
from gbakit.play.reloader import Reloader
from gbakit.play.window import panel
from gbakit.play.window.panel import Row
from gbakit.play.window.view import Scene, View, window_size
from gbakit.playthrough.recording_file import RecordingFile

RED, GREEN = 31, 31 << 5


@pytest.fixture
def inspector():
    return Inspector()


@pytest.fixture
def game(source, said, inspector):
    """Of scene.s, being recorded."""
    source.write_bytes((Path(__file__).parents[1] / "debug" / "scene.s").read_bytes())
    game = Game(source, (), said.append, recording=RecordingFile(source.with_name("take.play")))
    game.begin(Reloader(source).load())

    def run(frames):
        for _ in range(frames):
            inspector.frame_begins(game.console)
            game.advance(0)
            inspector.picture(game.console)

    game.run = run
    run(3)
    return game


def texts(inspector):
    return "\n".join(row.text for row in panel.answer_rows(inspector.answer))


def test_a_hidden_layer_reaches_no_recording_and_no_screenshot(game, inspector, replay):
    inspector.hidden = {0}
    game.run(3)
    assert inspector.picture(game.console)[6, 12] == GREEN
    assert game.console.screen.pixel(12, 6) == RED
    game.check()
    game.close()
    assert "screen matches" in Path("take.play").read_text()
    assert replay("take.play") == ""


def test_a_click_gives_the_lines_of_what_is_shown(game, inspector):
    inspector.click_picture(game.console, 12, 6)
    assert "background 0" in texts(inspector)
    assert "counter.s:23: strh r1, [r0, #2]" in texts(inspector)
    inspector.hidden = {0}
    inspector.click_picture(game.console, 12, 6)
    assert "counter.s:26: strh r1, [r0, #4]" in texts(inspector)


def test_a_letter_leads_to_the_line_that_printed_it(program_from, inspector):
    includes = "".join(f'.include "{name}"\n' for name in ("gba.inc", "start.s", "text.s"))
    code = "main: bl text_init\nmov r0, #0; mov r1, #0; mov r2, #'H'; ldr r3, =TEXT_WHITE\n"
    code += "bl text_char\nldr r0, =REG_DISPCNT; mov r1, #BG0_ON; strh r1, [r0]\n"
    console = GBA(program_from(f"{includes}.text\n{code}1: bl text_show; b 1b\n.ltorg\n"))
    for _ in range(4):
        inspector.frame_begins(console)
        console.run(1)
    inspector.click_picture(console, 0, 0)
    assert inspector.answer.authors[0].lines[0].endswith(":7: bl text_char")


@pytest.mark.parametrize("zoom", [0, 1])
def test_a_place_in_the_window_is_the_place_in_the_page(game, inspector, zoom):
    view, surface = View(), pygame.Surface(window_size(3), depth=32)
    view.pages.zoom, view.pages.scroll = zoom, 30
    page = inspector.page(game.console, "palettes", view.pages.fit(view.room(surface, True)), False)
    picture = np.zeros((160, 240), np.uint16)
    view.draw(
        surface,
        Scene(picture, "", Row("", "good"), [], [], "", 0, [("P", "p")], ("palettes", page)),
    )
    x, y = np.argwhere((pygame.surfarray.array3d(surface) == to_rgb(np.array(GREEN))).all(2))[0]
    inspector.click_page(*view.pages.pixel_at((x, y)))
    assert texts(inspector).startswith("Colour 1 of bank 1\npalette entry 17\ncounter.s:11:")
    assert view.pixel_at((x, y)) is None


def test_a_page_follows_the_game_and_is_exact_when_it_pauses(game, inspector):
    def has_white(is_running):
        page = inspector.page(game.console, "palettes", 600, is_running)
        return (page.pixels == 255).all(axis=2).any()

    assert not has_white(True)
    game.console.write(0x05000010, 0x7FFF, 2)
    for _ in range(10):
        game.run(1)
        has_white(True)
    assert has_white(True)
    game.console.write(0x05000010, 0, 2)
    game.run(1)
    assert not has_white(False)


def test_tab_goes_round_the_panels(inspector):
    seen = []
    for _ in range(len(PANELS) + 1):
        inspector.turn(1)
        seen.append(inspector.panel)
    assert seen == [*PANELS, None]
