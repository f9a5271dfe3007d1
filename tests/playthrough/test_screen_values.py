"""Sprites, maps and the library's text, in scripts and from Python, on both consoles."""

from pathlib import Path

import pytest

from gbakit.console.gba import GBA
from gbakit.errors import InputError
from gbakit.playthrough import parser, report
from gbakit.playthrough.emulators import console_class
from gbakit.playthrough.suite import Suite
from gbakit.program import Program

SCENE = Path(__file__).parents[1] / "debug" / "scene.s"
# `extra` runs once the text is showing.
TEXT = """\
    .equ TEXT_SCREENBLOCK, 20
    .equ TEXT_CHARBLOCK, 1
    .include "gba.inc"
    .include "start.s"
    .include "text.s"
    .text
    .arm
main:
    bl      text_init
    mov     r0, #1
    mov     r1, #2
    ldr     r2, =words
    ldr     r3, =TEXT_YELLOW | {style}
    bl      text_print
    bl      text_show
    ldr     r4, =REG_DISPCNT
    mov     r1, #BG0_ON
    strh    r1, [r4]
    {extra}
9:  b       9b
    .ltorg
words: .asciz "Ação  \\200 10\\nVOCÊ ESTÁ AÍ"
"""


@pytest.fixture(params=["gbakit", "mgba"])
def emulator(request):
    if request.param == "mgba":
        request.getfixturevalue("mgba_core")
    return request.param


@pytest.fixture
def text(program_from):
    return lambda extra="", style=0: program_from(TEXT.format(extra=extra, style=style))


@pytest.fixture
def play(tmp_path, emulator):
    """What went wrong with some steps, after five frames."""

    def play(program, *steps):
        path = tmp_path / "a.play"
        lines = ['program "a.s"', 'scenario "a"', "wait 5 frames", *steps]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        (result,) = Suite(emulator).play_script(parser.load(path), program)
        return "" if result.status == "passed" else report.describe(result) or result.status

    return play


def store(address, value):
    return f"ldr r0, ={address}; ldr r1, ={value}; strh r1, [r0]; "


@pytest.fixture(scope="module")
def scene():
    return Program.load(SCENE)


def test_a_script_asks_for_sprites_and_maps(play, scene):
    steps = [
        "expect sprite_x(0) == 100 and sprite_y(0) == 50 and sprite_tile(0) == 1",
        "expect sprite_x(2) == -4 and sprite_y(2) == -2 and sprite_visible(2)",
        "expect not sprite_visible(1) and not sprite_visible(3)",
        "expect sprites(1) == 2 and sprites(0x3001, 100, 50) == 1 and sprites(1, 300, 50) == 0",
        "expect sprite_with(1) == 0",
        "expect map_entry(1, 2, 0) == 0x1001 and map_tile(1, 2, 0) == 1 and map_tile(0, 2, 0) == 0",
    ]
    assert play(scene, *steps) == ""


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("expect sprite_x(0) == 7", "sprite_x(0) is 100"),
        ("expect not sprite_visible(128)", "from 0 to 127"),
        ("expect sprite_x(sprite_with(5)) != 3", "no sprite with tile 5 can be seen"),
        ("expect sprite_tile(0) != 0x1001", "is always true"),
        ("expect map_tile(0, 32, 0) != 1", "outside the map of BG0, which is 32x32"),
        ('expect not screen contains "a"', "only text drawn with the library's text.s"),
    ],
)
def test_a_question_with_no_answer_never_passes(play, scene, step, said):
    assert said in play(scene, step)


@pytest.mark.parametrize(
    "change",
    [
        "set half[0x05000202] = 0",  # black on black
        "set half[0x07000004] = 2",  # an empty tile
        "set half[0x07000000] = 0x232",  # hidden
        "set half[0x07000000] = 0x832",  # a window
    ],
)
def test_a_sprite_that_changes_no_pixel_is_not_visible(play, scene, change):
    assert play(scene, change, "wait 2 frames", "expect not sprite_visible(0)") == ""


# A sprite on lines 10 to 17. On line 80 a register or an attribute changes, until VBlank.
MID_FRAME = r"""
    .macro put address, value
    ldr r0, =\address; ldr r1, =\value; strh r1, [r0]
    .endm
    .macro line number
    ldr r0, =0x04000006; 1: ldrh r1, [r0]; cmp r1, #\number; bne 1b
    .endm
    .include "start.s"
main:
    put 0x05000202, 31; put 0x06010020, 0x1111
2:  line 161; put 0x04000000, 0x1040; put 0x07000000, {y}; put 0x07000002, 30; put 0x07000004, 1
    line 80; put {change}
    b 2b
"""


@pytest.mark.parametrize(
    "change", ["0x07000000, 0x200", "0x07000002, 300", "0x07000004, 9", "0x04000000, 0x40"]
)
def test_a_sprite_that_showed_before_a_change_in_mid_frame_is_visible(program_from, change):
    for y, is_visible in ((10, True), (120, False)):
        gba = GBA(program_from(MID_FRAME.format(y=y, change=change)))
        gba.run(5)
        assert (gba.screen.pixel(30, y) == 31) == gba.sprite(0).visible == is_visible


def test_a_sprite_is_not_visible_before_a_frame_has_shown_it(scene):
    gba = GBA(scene)
    gba.run(3)
    gba.write(0x0700000A, 20, 2)
    assert (gba.sprite(1).x, gba.sprite(1).visible) == (20, False)
    gba.write(0x0700000A, 100, 2)  # on top of sprite 0, and just like it
    gba.run(1)
    assert [sprite.number for sprite in gba.sprites()] == [0, 1, 2]


@pytest.mark.parametrize("style", [0, "TEXT_PANEL"])
def test_python_reads_the_text_with_its_accents_and_icons(text, emulator, style):
    with console_class(emulator)(text(style=style)) as console:
        console.run(5)
        lines = console.screen_text.split("\n")
    assert lines[2:4] == [" Ação  ♥ 10".ljust(30), " VOCÊ ESTÁ Aí".ljust(30)]
    assert "".join(lines[:2] + lines[4:]) == " " * 30 * 18


def test_a_script_asks_for_text(play, text):
    steps = ['expect screen contains " Ação ♥ 10 "', 'expect screen contains "ESTÁ AÍ"']
    steps += ['expect screen contains "Ac\u0327a\u0303o"', 'expect not screen contains "♥ 1 "']
    assert play(text(), *steps) == ""
    assert 'says "Ação ♥ 10 | VOCÊ ESTÁ Aí"' in play(text(), 'expect screen contains "Acao"')
    assert "the font has no 'ñ'" in play(text(), 'expect not screen contains "año"')
    with pytest.raises(InputError, match="empty"):
        play(text(), 'expect screen contains " "')


def fill(address, value, size):
    return f"ldr r0, ={address}; ldr r1, ={value}; ldr r2, ={size}; bl dma_fill; "


COVER = fill("VRAM", "0x11111111", 32) + store("REG_BG0CNT", "0x1405") + store("REG_BG1CNT", 0x100)
ONLY_IN_A_BAND = (
    "1: ldrh r0, [r4, #6]; cmp r0, #100; movlo r1, #BG0_ON; movhs r1, #0; strh r1, [r4]; b 1b"
)


@pytest.mark.parametrize(
    ("extra", "is_seen"),
    [
        (store("REG_DISPCNT", 0), False),
        (store("REG_DISPCNT", "BG0_ON | FORCED_BLANK"), False),
        (store("REG_DISPCNT", "BG0_ON | WIN0_ON"), False),
        (store("REG_BG0VOFS", 64), False),
        (store("REG_BLDCNT", 0xC1) + store("REG_BLDY", 16), False),
        (fill("BG_PALETTE", 0, 512), False),
        (fill("VRAM + 0x4000", "0x12341234", 0x2000), False),
        (COVER + store("REG_DISPCNT", "BG0_ON | BG1_ON"), False),
        (store("REG_BG0HOFS", 509) + store("REG_BG0VOFS", 5), True),
        (store("REG_BLDCNT", 0xC1) + store("REG_BLDY", 7), True),
        (ONLY_IN_A_BAND, True),
    ],
)
def test_text_counts_only_if_it_can_be_read(play, text, extra, is_seen):
    assert play(text(extra), f'expect {"" if is_seen else "not"} screen contains "Ação"') == ""
