"""What the viewer draws, and what it says of a place."""

import re
from pathlib import Path

import numpy as np
import pytest

from gbakit.base.colours import to_rgb
from gbakit.base.language import using_language
from gbakit.checks.picture.scene import Scene
from gbakit.console.gba import GBA
from gbakit.debug.viewer import pixel_font, sheet, subjects, unmixed
from gbakit.debug.viewer.moment import Moment
from gbakit.machine.video.buffers import TRANSPARENT
from gbakit.program import Program

SOURCE = Path(__file__).with_name("scene.s")
RED, GREEN, BLUE = 31, 31 << 5, 31 << 10


@pytest.fixture(scope="module")
def scene_program():
    return Program.load(SOURCE)


@pytest.fixture
def moment(scene_program):
    return Moment.after(GBA(scene_program), 3)


def tags(moment, subject):
    """The tag on the line that wrote each part."""
    found = [subjects.authorship(moment.program, moment.provenance(), p) for p in subject.parts]
    return ["".join(re.findall("<(.*)>", one.places[0].text)) for one in found]


def card(moment, panel, key):
    return dict(sheet.PANELS[panel].cards(moment, 600))[key]


def subject_on(block, colour):
    """What is at the first pixel of a colour."""
    y, x = np.argwhere((block.pixels == to_rgb(np.array(colour))).all(axis=2))[0]
    return block.subject_at(int(x), int(y))


def test_a_layer_alone_follows_what_changed_from_line_to_line(moment):
    alone = moment.alone(1).picture
    assert set(np.unique(alone)) == {GREEN, TRANSPARENT}
    assert [int(np.argmax(alone[y] == GREEN)) for y in range(1, 8)] == list(range(15, 8, -1))
    assert np.array_equal(moment.without([0, 4]) == GREEN, alone == GREEN)
    assert np.array_equal(moment.without([]), moment.picture)


def test_looking_leaves_the_console_as_it_was(scene_program):
    gba = GBA(scene_program)
    moment = Moment.after(gba, 3)
    before = gba.machine.snapshot()
    sheet.draw(moment, "scene")
    subjects.pixel(moment, 12, 4, hidden={0})
    assert gba.machine.snapshot() == before


def test_a_frame_that_was_changed_from_outside_is_drawn_from_memory(scene_program):
    gba = GBA(scene_program)
    start = Moment.after(gba, 3)._start
    gba.write(0x05000002, BLUE, 2)
    assert set(np.unique(Moment(gba, start).alone(0).picture)) == {BLUE, TRANSPARENT}


def test_a_pixel_gives_the_lines_that_wrote_it(moment):
    assert tags(moment, subjects.pixel(moment, 12, 6)) == ["cell of BG0", "tile", "red"]
    assert tags(moment, subjects.pixel(moment, 12, 6, {0})) == ["cell of BG1", "tile", "green"]
    assert tags(moment, subjects.pixel(moment, 200, 100)) == ["red"]  # the word holds the backdrop


def test_each_card_knows_what_it_shows(moment):
    def at(panel, key, colour):
        return tags(moment, subject_on(card(moment, panel, key), colour))

    assert at("tiles", "4", BLUE) == ["sprite tile"]
    assert at("maps", "1", GREEN) == ["cell of BG1", "tile"]
    assert at("palettes", "bg", GREEN) == ["green"]
    assert at("layers", "1", GREEN) == ["cell of BG1", "tile", "green"]
    assert at("sprites", "1", BLUE)[0] == "too far"
    assert [r.name for r in subject_on(card(moment, "sprites", "1"), BLUE).reasons] == [
        "off-screen"
    ]


@pytest.mark.parametrize("mode", range(8))
def test_random_memory_draws_in_every_mode_and_everything_can_be_clicked(scene_program, mode):
    random, gba = np.random.default_rng(mode), GBA(scene_program, checks=False)
    for address, size in ((0x04000008, 0x4E), (0x05000000, 1024), (0x06000000, 0x18000)):
        gba.write_bytes(address, random.bytes(size))
    gba.write_bytes(0x07000000, random.bytes(128) + b"\0\2" * 448)
    gba.write(0x04000000, 0x1F00 | mode, 2)
    moment = Moment(gba)
    with using_language("pt" if mode & 1 else "en"):
        drawn = sheet.draw(moment, "random")
    assert len(drawn.spots) > 30
    for left, top, width, height, _ in drawn.spots:
        subject = drawn.subject_at(left + width - 1, top + height - 1)
        for part in subject.parts:
            assert subjects.authorship(moment.program, moment.provenance(), part).how


@pytest.mark.parametrize(("mode", "control"), [(0, 0xC400), (0, 0x4484), (2, 0x8400)])
def test_a_whole_map_has_the_screen_in_it(scene_program, mode, control):
    random, memory = np.random.default_rng(1), GBA(scene_program).machine.video_memory()
    memory.vram[:] = random.integers(0, 256, len(memory.vram))
    memory.palette[1:] = random.integers(1, 0x8000, 511)
    memory.io[[0, 6, 12, 13]] = mode | 0x400, control, 200, 90
    memory.io[20:24].view(np.uint32)[:] = 200 << 8, 90 << 8
    scene = Scene(memory)
    assert np.array_equal(unmixed.whole_map(scene, 2)[90:250, 200:440] & 0x7FFF, scene.picture())


def test_why_gives_each_reason_and_the_lines_behind_it(cli):
    def why(what):
        return cli("debug", SOURCE, "-c", f"frame 3; why {what}").output.partition(f"why {what}\n")[
            2
        ]

    assert why("sprite 1").startswith(
        "Sprite 1 cannot be seen:\n  it is off the screen, at x = 300"
    )
    assert "(x), at 0x0700000a: stored in frame 0\n  scene.s:44: str r1, [r0, #8]" in why(
        "sprite 1"
    )
    assert why("sprite 2").startswith("Sprite 2 can be seen.\n8x8 at (-4, -2), tile 1")
    assert "leaves BG2 off" in why("layer 2")
    assert "REG_BG2CNT, at 0x0400000c: nothing has written it" in why("layer 2")
    assert why("bg0").startswith("BG0 can be seen.")
    assert "from 0 to 127" in why("sprite 128")
    assert "as in: why sprite 0" in why("not")


def test_the_font_has_every_letter_of_both_languages():
    letters = [*map(chr, range(33, 127)), *"áàâãçéêíóôõúüÁÂÃÇÉÊÍÓÔÕÚ…"]
    assert len({pixel_font.ink(letter).tobytes() for letter in letters}) == len(letters)
