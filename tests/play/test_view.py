import numpy as np
import pygame
import pytest

from gbakit.base.colours import to_rgb
from gbakit.base.findings import Finding
from gbakit.base.language import using_language
from gbakit.base.place import Place
from gbakit.play.window import panel
from gbakit.play.window.panel import Row
from gbakit.play.window.view import BAR_HEIGHT, PANEL_WIDTH, Scene, View, picture_area, window_size
from gbakit.playthrough.recording_file import RecordingFile

PICTURE = np.random.default_rng(0).integers(0, 0x8000, (160, 240), np.uint16)


def scene(rows=(), message=(), title="game.s"):
    return Scene(PICTURE, title, Row("Playing", "good"), rows, message, "", 0, [("P", "pause")])


@pytest.mark.parametrize(
    ("size", "scale"), [(window_size(3), 3), ((1501, 777), 4), ((900, 450), 2)]
)
def test_every_pixel_is_a_square_of_its_own_colour(size, scale):
    surface = pygame.Surface(size, depth=32)
    View().draw(surface, scene())
    area = picture_area(pygame.Rect(0, 0, size[0] - PANEL_WIDTH, size[1] - BAR_HEIGHT))
    drawn = pygame.surfarray.array3d(surface.subsurface(area)).transpose(1, 0, 2)
    assert np.array_equal(drawn, to_rgb(PICTURE).repeat(scale, 0).repeat(scale, 1))


@pytest.mark.parametrize("size", [(1, 1), (300, 60), window_size(3)])
def test_any_text_is_drawn_and_scrolls_no_further_than_its_end(size):
    odd = ["", "\0\x1b[2J\udc80", "ação 🎮\u200b", "\u200b", "x" * 100_000, "a b\t" * 500]
    rows = [Row(text, style, text[:9]) for text in odd for style in ("text", "code")]
    view = View()
    view.scroll = 10**6
    view.draw(pygame.Surface(size, depth=32), scene(rows, title="".join(odd)))
    assert 0 < view.scroll < 20_000


def test_the_panel_has_the_variables_and_puts_errors_first(start, source):
    game = start()
    game.run(15)
    game.run(5, 1)
    game.findings += [
        Finding("slow", "warning", Place(source, 3), "it is slow"),
        Finding("wrong", "error", Place(source, 9, "ldr r0, [r1]"), "it is wrong", fix="mend it"),
    ]
    rows = list(panel.rows(game))
    texts = [row.text for row in rows]
    assert Row("count", "code", "1") in rows
    assert texts.index("counter.s:9  error") < texts.index("counter.s:3  warning")
    assert {"ldr r0, [r1]", "Fix: mend it", "gbakit explain wrong"} <= set(texts)


def test_the_panel_follows_the_language(start, source):
    game = start()
    game.findings.append(Finding("wrong", "error", Place(source, 9), "...", fix="...", frame=3))
    assert "counter.s:9  error" in [row.text for row in panel.rows(game)]
    with using_language("pt"):
        texts = {row.text for row in panel.rows(game)}
        assert {"Variáveis", "Diagnósticos", "counter.s:9  erro", "Correção: ..."} <= texts
        assert panel.state(game, paused=False).text == "1 erro"


def test_a_mistake_made_while_playing_is_shown_and_said_once(start, source, said, replay):
    source.write_text(source.read_text().replace("ldr     r6, [r5]", "ldr     r6, [r5, #1]"))
    game = start(recording=RecordingFile(source.with_name("take.play")))
    for _ in range(2):
        game.run(15)
        game.run(15, 1)
        game.restart()
    assert "ldr r6, [r5, #1]" in [row.text for row in panel.rows(game)]
    game.close()
    assert (sum("[r5, #1]" in line for line in said), game.exit_code) == (1, 1)
    assert "[r5, #1]" in replay("take.play")
    script = source.with_name("take.play")
    script.write_text(script.read_text().replace("# allow", "allow"))
    assert replay(script) == ""


def test_a_failed_build_replaces_the_picture_until_the_old_one_is_resumed(start):
    game = start()
    game.edit(".equ STEP, 0x12345")
    assert "add r6, r6, #STEP" in [row.text for row in panel.message(game, paused=True)]
    assert panel.message(game, paused=False) == []
    assert panel.state(game, paused=False).text == "Build failed"
