"""The answers under "Predict", and the figures in the text, are what really happens."""

import pytest

from gbakit import GBA
from gbakit.course.edits import apply_edits
from gbakit.course.exercise import write_files
from gbakit.toolchain.flat import flat_files

WHITE, GREEN, GREY = 0x7FFF, 0x03E0, 0x318C


@pytest.fixture
def changed(tmp_path):
    def boot(name, edits):
        write_files(apply_edits(flat_files(name), edits, f"{name}.s"), tmp_path)
        gba = GBA(tmp_path / f"{name}.s")
        gba.run(10)
        return gba

    return boot


def test_1_without_the_display_half_the_screen_stays_white(changed):
    gba = changed("hello", "-ldr r0, =0x04000000\n-ldr r1, =0\n-strh r1, [r0]")
    assert gba.screen.pixel(120, 80) == WHITE


def test_2_a_variable_in_the_cartridge_keeps_its_first_value(changed):
    gba = changed("memory", "-heat:\n-.word FIRST_HEAT\n@@\n .ltorg\n+heat: .word FIRST_HEAT")
    assert gba.screen.pixel(120, 80) == 12


def test_3_a_petal_past_the_edge_starts_the_next_row(changed):
    gba = changed("pixels", "-.equ FLOWER_X, 120\n+.equ FLOWER_X, 239")
    assert gba.screen.pixel(0, 81) == gba.screen.pixel(238, 80) != 0


def test_5_a_frame_of_229_lines_halves_the_speed(changed):
    wait = "+ldr r0, =REG_VCOUNT\n+1: ldrh r1, [r0]\n+cmp r1, #0\n+bne 1b\n"
    wait += "+2: ldrh r1, [r0]\n+cmp r1, #161\n+bne 2b"
    gba = changed("time", f" bl draw_bar\n{wait}")
    gba.write("frame_count", 0)
    gba.run(20)
    assert gba.read("frame_count") == 10


def test_5_a_pixel_of_fill_rect_takes_over_30_cycles(changed):
    cycles = changed("time", "").call("fill_rect", r0=0, r1=0, r2=240, r3=160, r4=0).cycles
    assert 30 < cycles / 38_400 < 37
    assert 4.5 < cycles / 280_896 < 5


def test_6_reading_twice_kills_the_switch_but_not_the_bell(changed):
    gba = changed("buttons", " bl read_keys\n+bl read_keys")
    gba.hold("a")
    gba.run(1)
    assert (gba.read("bell"), gba.read("switch")) == (1, 0)


def test_7_an_unsigned_clamp_lets_the_hero_through(changed):
    gba = changed("square", "-movlt r1, #0 @ stop at the left edge\n+movlo r1, #0")
    gba.hold("left")
    gba.run(18)
    assert gba.read("hero_x", signed=True) == -2
    assert gba.screen.pixel(239, 15) == WHITE


def test_8_a_state_that_is_not_remembered_is_a_sensor(changed):
    forget = "+ldr r0, =game_state\n+mov r1, #PLAYING\n+str r1, [r0]"
    gba = changed("minijogo", f"-bne render\n@@\n check_goal:\n{forget}")
    gba.write("hero_x", 193)
    gba.write("hero_y", 120)
    gba.run(1)
    assert gba.screen.pixel(8, 156) == GREEN
    gba.tap("left")
    assert gba.screen.pixel(8, 156) == GREY


def test_1_every_byte_is_accounted_for(changed):
    rom = changed("hello", "").program.rom
    assert len(rom) == 9 * 4 + 188 + 4
    assert rom.endswith((0x7E8A).to_bytes(4, "little"))
