"""The renderer by itself, against GBATEK's rules where mGBA is no judge."""

import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from gbakit import hardware as hw
from gbakit.machine.native import loader
from gbakit.machine.state import State

RED, GREEN, BLUE, WHITE = 31, 31 << 5, 31 << 10, 0x7FFF
BG2, OBJ, WIN0 = 1 << 10, 1 << 12, 1 << 13
WIDE_64, HIDDEN = 3 << 14, 0x200


class Display:
    def __init__(self):
        loader.load("video")
        self.state = np.zeros(1, State.dtype())
        self.m = self.state[0]
        self.oam = self.m["oam"].reshape(128, 4)
        self.oam[:, 0] = HIDDEN
        self.set({hw.BG2PA: 256, hw.BG2PA + 6: 256})

    def set(self, registers):
        for offset, value in registers.items():
            self.m["io"][offset // 2] = value

    def solid_sprites(self):
        """Every sprite tile is filled with colour 1, which is red, green or blue by palette."""
        self.m["vram"][0x10000:] = 0x11
        self.m["palette"][[257, 273, 289]] = RED, GREEN, BLUE

    def scramble(self, rng):
        for name in "io", "palette", "oam", "vram16":
            self.m[name][:] = rng.integers(0, 1 << 16, len(self.m[name]))
        self.m["io"][0] &= 0xFF7F
        for matrix in hw.BG2PA // 2, hw.BG3PA // 2:
            if rng.integers(3):  # close enough to the picture to reach its edges
                self.m["io"][matrix : matrix + 8] = rng.choice([0, 0, 1, 256, 0xFF00, 0xFFFF], 8)
            if not rng.integers(4):
                self.m["io"][matrix : matrix + 8] = 256, 0, 0, 256, 0, 0, 0, 0

    def draw(self, cuts=(0, 160)):
        for first, last in pairwise(cuts):
            loader.function("draw", 3)(self.state.ctypes.data, int(first), int(last))
        return self.m["picture"].reshape(160, 240).copy()

    def afresh(self):
        """The picture from a renderer that has drawn nothing before."""
        fresh = Display()
        for name in "io", "palette", "oam", "vram":
            fresh.m[name][:] = self.m[name]
        return fresh.draw()


@pytest.fixture
def display():
    return Display()


def channels(picture):
    return np.array([picture >> shift & 31 for shift in (0, 5, 10)], int)


def test_the_picture_depends_neither_on_the_cuts_nor_on_earlier_frames(display):
    rng = np.random.default_rng(1)
    for _ in range(40):
        display.scramble(rng)
        cut = display.draw([0, *sorted(rng.integers(0, 161, 30)), 160])
        assert (cut == display.afresh()).all()
        assert cut.max() <= WHITE


def test_a_still_scene_notices_every_kind_of_change(display):
    rng = np.random.default_rng(3)
    display.scramble(rng)
    for _ in range(300):
        name = rng.choice(["io", "palette", "oam", "vram16"])
        size = hw.BLDY // 2 + 1 if name == "io" else len(display.m[name])
        start = rng.choice([0, size - 1, *rng.integers(size, size=6)])
        changed = slice(start, start + 1 + size // 64)
        for _ in range(rng.integers(4)):
            display.draw()
        before = display.m[name][changed].copy()
        display.m[name][changed] = rng.integers(1 << 16, size=len(before)) & 0xFF7F
        if not rng.integers(4):  # a change that is shown in part, and taken back
            display.draw([0, 80])
            display.m[name][changed] = before
        assert (display.draw() == display.afresh()).all()


def draw_random_scenes():
    display, rng = Display(), np.random.default_rng(2)
    for _ in range(400):
        display.scramble(rng)
        display.draw()
        display.draw()


def test_no_scene_reaches_outside_an_array():
    subprocess.run(
        [sys.executable, __file__], env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, check=True
    )


def test_forced_blank_is_white(display):
    display.set({hw.DISPCNT: 0x80 | BG2 | 3})
    assert (display.draw() == WHITE).all()


@pytest.mark.parametrize("strength", [0, 1, 7, 15, 16, 31])
def test_effects_follow_the_formulas_for_every_colour(display, strength):
    display.m["vram16"][:38400] = np.arange(38400)
    display.m["palette"][0] = 3 | 16 << 5 | 31 << 10
    display.set({hw.DISPCNT: BG2 | 3, hw.BLDY: strength, hw.BLDALPHA: strength | 11 << 8})
    top, under, weight = (
        channels(display.draw()),
        np.array([[[3]], [[16]], [[31]]]),
        min(strength, 16),
    )
    for effect, expected in [
        (1, np.minimum((top * weight + under * 11) // 16, 31)),
        (2, top + (31 - top) * weight // 16),
        (3, top - top * weight // 16),
    ]:
        display.set({hw.BLDCNT: 4 | effect << 6 | 0x2000})
        assert (channels(display.draw()) == expected).all()


def test_a_see_through_sprite_blends_with_unfaded_colours_and_fades_otherwise(display):
    display.solid_sprites()
    display.oam[0, :3] = 0x400, 0, 0
    display.m["palette"][0] = BLUE
    display.set({hw.DISPCNT: OBJ, hw.BLDALPHA: 0x0808, hw.BLDY: 16, hw.BLDCNT: 0x20F0})
    assert display.draw()[0, [0, 8]].tolist() == [15 | 15 << 10, 0]
    display.set({hw.BLDCNT: 0x00B0})
    assert display.draw()[0, 0] == WHITE


@pytest.mark.parametrize(
    ("control", "affine", "before", "shown"),
    [(0, 0, 17, 64), (0, 0, 18, 58), (0, 0, 19, 0), (0x20, 0, 14, 58), (0, 0x100, 8, 48)],
)
def test_sprites_stop_when_the_line_has_no_more_time(display, control, affine, before, shown):
    display.solid_sprites()
    display.oam[:before, :3] = affine, WIDE_64 | 300, 0  # beside the screen, but they take time
    display.oam[before, :3] = affine, WIDE_64, 0
    display.oam[[0, 3], 3] = 256
    display.set({hw.DISPCNT: OBJ | control})
    assert (display.draw()[0] == RED).sum() == shown


def test_a_tall_sprite_that_wraps_shows_only_at_the_top(display):
    display.solid_sprites()
    display.oam[0, :3] = 0x300 | 150, WIDE_64, 0  # a matrix of zeros fills its whole box
    display.set({hw.DISPCNT: OBJ})
    assert np.flatnonzero(display.draw()[:, 0]).tolist() == list(range(22))


@pytest.mark.parametrize(("tile", "colour"), [(511, 0), (512, RED)])
def test_bitmap_modes_take_the_lower_sprite_tiles(display, tile, colour):
    display.solid_sprites()
    display.oam[0, :3] = 0, 0, tile
    display.set({hw.DISPCNT: OBJ | 4})
    assert display.draw()[0, 0] == colour


@pytest.mark.parametrize(
    ("start", "end", "inside"),
    [
        (10, 20, range(10, 20)),
        (20, 20, []),
        (200, 255, range(200, 240)),
        (230, 5, [*range(5), *range(230, 240)]),
        (250, 5, range(5)),
        (245, 250, []),
    ],
)
def test_window_edges(display, start, end, inside):
    display.m["vram16"][:38400] = RED
    display.set(
        {hw.DISPCNT: WIN0 | BG2 | 3, hw.WININ: 4, hw.WIN0V: 160, hw.WIN0H: start << 8 | end}
    )
    assert np.flatnonzero(display.draw()[0]).tolist() == list(inside)


@pytest.mark.parametrize("mode", [3, 5])
def test_the_sprite_window_cuts_into_a_bitmap(display, mode):
    display.m["vram16"][:0x8000] = BLUE
    display.solid_sprites()
    display.oam[0, :3] = 0x800, 16, 512
    display.set({hw.DISPCNT: 0x8000 | OBJ | BG2 | mode, hw.WINOUT: 4 << 8})
    assert np.flatnonzero(display.draw()[0]).tolist() == list(range(16, 24))


@pytest.mark.parametrize("mode", [3, 4, 5])
def test_mosaic_repeats_the_corner_of_each_block_of_a_bitmap(display, mode):
    display.scramble(np.random.default_rng(mode))
    display.m["io"][:] = 0
    display.set({hw.DISPCNT: BG2 | mode, hw.BG2PA: 200, hw.BG2PA + 2: 90, hw.BG2PA + 6: 300})
    sharp = display.draw()
    display.set({hw.BG0CNT + 4: 0x40, hw.MOSAIC: 0x34})
    assert (display.draw() == sharp[::4, ::5].repeat(4, axis=0).repeat(5, axis=1)).all()


if __name__ == "__main__":
    draw_random_scenes()
