"""Stacking the layers of a line, and turning the two uppermost pixels into a colour."""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.native import U16, compiled, inline, wide
from gbakit.machine.state import State
from gbakit.machine.video.registers import COLOUR, register
from gbakit.machine.video.state import (
    BACKDROP,
    BG2,
    EFFECTS,
    INDEX,
    LAYER_SHIFT,
    OBJ,
    RANK,
    RANK_SHIFT,
    SEE_THROUGH,
)

NO_EFFECT, BLEND, BRIGHTEN, DARKEN = range(4)
SPRITE_PALETTE = 0x100
GREEN = 31 << 5


@inline
def effect_of(m: State) -> int:
    """The effect that BLDCNT asks for, unless it can change nothing."""
    control = register(m, hw.BLDCNT)
    effect = control >> 6 & 3
    strength = control >> 8 & 0x3F if effect == BLEND else register(m, hw.BLDY) & 31
    return effect if control & 0x3F and strength else NO_EFFECT


@inline
def paint_backdrop(m: State) -> None:
    for x in range(hw.WIDTH):
        m.renderer.top[x] = BACKDROP << LAYER_SHIFT
        m.renderer.under[x] = 0


@inline
def paint(m: State, x: int, shows: bool, pixel: int) -> None:
    r = m.renderer
    top, under = r.top[x], r.under[x]
    r.under[x] = top if shows else under
    r.top[x] = np.uint16(pixel) if shows else top


@compiled
def paint_background(m: State, layer: int, start: int) -> None:
    """Paint `row`, from `start` on, over what is there."""
    r = m.renderer
    for x in range(hw.WIDTH):
        index = r.row[(start & 7) + x]
        shows = (index != 0) & (r.allowed[x] & np.uint8(layer) != 0)
        paint(m, x, shows, index | layer << LAYER_SHIFT)


@compiled
def paint_sprites(m: State, priority: int) -> None:
    """Paint the sprite pixels of one priority over what is there."""
    r = m.renderer
    rank = np.uint16((4 - priority) << RANK_SHIFT)
    for x in range(hw.WIDTH):
        pixel = r.sprites[x]
        shows = (np.uint16(pixel & RANK) == rank) & (r.allowed[x] & OBJ != 0)
        paint(m, x, shows, pixel & ~RANK | SPRITE_PALETTE | OBJ << LAYER_SHIFT)


@compiled
def look_up(m: State, pixels: U16, colours: U16, direct: bool) -> None:
    """The colours of a line of pixels. With `direct`, BG2 has colours of its own."""
    for block in range(0, hw.WIDTH, 8):
        for x in range(block, block + 8):
            colours[x] = m.palette[pixels[x] & INDEX] & COLOUR
    if direct:
        for x in range(hw.WIDTH):
            own, other = m.renderer.direct[x], colours[x]
            colours[x] = own if pixels[x] & BG2 << LAYER_SHIFT else other


@inline
def mix(first: int, second: int, shift: int, a: int, b: int, offset: int) -> int:
    """One of red, green and blue: (first * a + second * b + offset) / 16, at most 31."""
    total = np.uint16((first >> shift & 31) * a + (second >> shift & 31) * b + offset)
    return wide(min(np.uint16(total >> 4), np.uint16(31))) << shift  # type: ignore[arg-type]


@compiled
def apply_effects(m: State, line: U16, effect: int) -> None:
    """Blend and fade the colours of a line. A fade is a mix with nothing, plus an offset."""
    r = m.renderer
    control, alpha = register(m, hw.BLDCNT), register(m, hw.BLDALPHA)
    firsts = np.uint16((control & 0x3F) << LAYER_SHIFT)
    seconds = np.uint16((control >> 8 & 0x3F) << LAYER_SHIFT)
    eva, evb = np.uint16(min(alpha & 31, 16)), np.uint16(min(alpha >> 8 & 31, 16))
    evy = min(register(m, hw.BLDY) & 31, 16) if effect >= BRIGHTEN else 0
    kept, added = np.uint16(16 - evy), np.uint16(31 * evy if effect == BRIGHTEN else 15)
    whole, none = np.uint16(16), np.uint16(0)
    for x in range(hw.WIDTH):
        top, first, second = r.top[x], line[x], r.under_colours[x]
        chosen = (top & firsts != 0) & (r.allowed[x] & EFFECTS != 0)
        wants_blend = (top & SEE_THROUGH != 0) | (chosen & (effect == BLEND))
        blends = wants_blend & (r.under[x] & seconds != 0)
        a = eva if blends else (kept if chosen else whole)
        b = evb if blends else none
        offset = none if blends else (added if chosen else none)
        line[x] = (
            mix(first, second, 0, a, b, offset)
            | mix(first, second, 5, a, b, offset)
            | mix(first, second, 10, a, b, offset)
        )


@compiled
def swap_greens(line: U16) -> None:
    """Each pair of pixels exchanges its greens."""
    for x in range(0, hw.WIDTH, 2):
        difference = (line[x] ^ line[x + 1]) & GREEN
        line[x] ^= difference
        line[x + 1] ^= difference
