"""The sprites of one line, merged into `renderer.sprites` and `renderer.sprite_window`.

GBATEK: "LCD OBJ - Overview" and the three sections after it.
"""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.native import compiled, inline, lowest_bit, signed, wide
from gbakit.machine.state import Video
from gbakit.machine.video.buffers import RANK, SPRITE_SLOT, SPRITES
from gbakit.machine.video.mixing import STYLES, choose
from gbakit.machine.video.registers import (
    FIRST_BITMAP_MODE,
    HBLANK_FREE,
    MODE,
    TILES_IN_A_ROW,
    register,
)
from gbakit.machine.video.sprite_bits import (
    AFFINE,
    BLENDED,
    FLIP_X,
    FLIP_Y,
    HIDDEN,
    KIND,
    MANY_COLOURS,
    MOSAIC,
    WINDOW,
)
from gbakit.machine.video.tiles import mirrored, row_of_16_colours, row_of_256_colours

# By shape * 4 + size. The fourth shape is prohibited, and shows nothing.
WIDTHS = np.array([8, 16, 32, 64, 16, 32, 32, 64, 8, 8, 16, 32, 0, 0, 0, 0], np.uint8)
HEIGHTS = np.array([8, 16, 32, 64, 8, 8, 16, 32, 16, 32, 32, 64, 0, 0, 0, 0], np.uint8)

CYCLES, CYCLES_WITH_HBLANK_FREE, AFFINE_SET_UP_CYCLES = 1210, 954, 10

# What `sprites_line` found, beside one bit for each priority.
FOUND_BLENDED, FOUND_WINDOW = 1 << 4, 1 << 5


@inline
def look_of(m: Video, number: int) -> int:
    return wide(m.oam[4 * number]) | (wide(m.oam[4 * number + 1]) << 16)


@inline
def form_of(look: int) -> int:
    return ((look >> 12) & 12) | ((look >> 30) & 3)


@inline
def doubling(look: int) -> int:
    """1 for a shown sprite whose box is twice its size, else 0."""
    return (look >> 9) & 1


@compiled
def toggle_lines(m: Video, number: int, look: int) -> None:
    """Put a sprite on the lines that it crosses, or take it off them again."""
    if (look & (AFFINE | HIDDEN)) == HIDDEN:
        return
    top = look & 255
    bottom = top + (wide(HEIGHTS[form_of(look)]) << doubling(look))
    if bottom > 256:
        top, bottom = 0, bottom - 256
    for y in range(top, min(bottom, hw.HEIGHT)):
        m.renderer.crossing[2 * y + (number >> 6)] ^= 1 << (number & 63)


@compiled
def follow_oam(m: Video) -> None:
    """Bring `crossing` up to date. `placed` has HIDDEN inverted, so that zeros mean no sprite."""
    r = m.renderer
    changes = 0
    for number in range(SPRITES):
        changes |= look_of(m, number) ^ HIDDEN ^ r.placed[number]
    if changes:
        for number in range(SPRITES):
            old, new = r.placed[number] ^ HIDDEN, look_of(m, number)
            if old != new:
                toggle_lines(m, number, old)
                toggle_lines(m, number, new)
                r.placed[number] = new ^ HIDDEN


@inline
def tile_address(display: int, look: int, tile: int, width: int, u: int, v: int) -> int:
    """Where in VRAM the tile row that holds pixel (u, v) of a sprite is."""
    deep = 1 if look & MANY_COLOURS else 0
    if display & TILES_IN_A_ROW:
        top, left, stride, wrap = 0, tile, (width >> 3) << deep, 1023
    else:
        top, left, stride, wrap = tile & ~31, tile & ~deep, 32, 31
    tile = top + (v >> 3) * stride + ((left + ((u >> 3) << deep)) & wrap)
    return hw.TILE_SPRITES + ((tile * 32 + ((v & 7) << (2 + deep))) & 0x7FFF)


@inline
def regular_pixels(m: Video, display: int, look: int, source: int, v: int) -> None:
    """Line v of a sprite, into `row`. `source` is its attribute 2."""
    width = wide(WIDTHS[form_of(look)])
    if look & FLIP_Y:
        v = HEIGHTS[form_of(look)] - 1 - v
    for u in range(0, width, 8):
        address = tile_address(display, look, source & 1023, width, u, v)
        if look & MANY_COLOURS:
            pixels = row_of_256_colours(m, address)
        else:
            pixels = row_of_16_colours(m, address, source >> 12)
        if look & FLIP_X:
            m.renderer.row_by_eight[((width - 8 - u) >> 3) & 7] = mirrored(pixels)
        else:
            m.renderer.row_by_eight[u >> 3] = pixels


@inline
def matrix_entry(m: Video, look: int, number: int) -> int:
    """PA, PB, PC or PD (0 to 3) of an affine sprite."""
    return signed(m.oam[((look >> 25) & 31) * 16 + 4 * number + 3], 16)


@inline
def transformed(m: Video, look: int, axis: int, column: int, line: int) -> int:
    """The x (axis 0) or y (1) in a sprite that a place in its box shows, with 8 fraction bits."""
    width, height = wide(WIDTHS[form_of(look)]), wide(HEIGHTS[form_of(look)])
    across = column - ((width << doubling(look)) >> 1)
    down = line - ((height << doubling(look)) >> 1)
    moved = matrix_entry(m, look, 2 * axis) * across + matrix_entry(m, look, 2 * axis + 1) * down
    return moved + ((height if axis else width) << 7)


@compiled
def affine_pixels(m: Video, display: int, look: int, source: int, line: int) -> int:
    """One line of the box of a sprite, into `row`. Returns the part that it covers:
    the first column, plus 256 times the column after the last.
    """
    width, height = wide(WIDTHS[form_of(look)]), wide(HEIGHTS[form_of(look)])
    dx, dy = matrix_entry(m, look, 0), matrix_entry(m, look, 2)
    box = width << doubling(look)
    x, y = transformed(m, look, 0, 0, line), transformed(m, look, 1, 0, line)
    bank = (source >> 12) << 4
    count = end = 0
    for column in range(box):
        u, v = x >> 8, y >> 8
        index = 0
        if not ((u & -width) | (v & -height)):
            address = tile_address(display, look, source & 1023, width, u, v)
            if look & MANY_COLOURS:
                index = wide(m.vram[address + (u & 7)])
            else:
                index = (m.vram[address + ((u >> 1) & 3)] >> ((u & 1) * 4)) & 15
                index |= bank if index else 0
            count += 1
            end = column + 1
        m.renderer.row[column] = index
        x += dx
        y += dy
    return (end - count) | (end << 8)


@inline
def mosaic_column(left: int, column: int, size: int) -> int:
    """The column of a sprite's box that another repeats."""
    return max(column - (left + column) % size, 0)


@compiled
def mosaic_pixels(m: Video, left: int, start: int, end: int, size: int) -> int:
    """Repeat in `row` the first pixel of each block of the screen. Returns the new `end`."""
    row = m.renderer.row
    end += -(left + end) % size
    for column in range(start, end):
        row[column] = row[mosaic_column(left, column, size)]
    return end


@compiled
def merge_pixels(m: Video, left: int, start: int, end: int, style: int) -> None:
    """Add `row` to the sprites with lower numbers, from column `start` of the screen to `end`.

    As on the console, a clear pixel lends its better priority to the pixel that is there.
    """
    r = m.renderer
    flags, rank = STYLES[style & 7], STYLES[style & 3]
    first, at = (start - left) & 255, start & 255
    for step in range(end - start):
        index, old = r.row[first + step], r.sprites[at + step]
        lent = choose(old != 0, (old & ~RANK) | rank, 0)
        new = choose(index != 0, index | flags, lent)
        r.sprites[at + step] = choose(rank > np.uint16(old & RANK), new, old)


@compiled
def probe_sprite(m: Video, number: int, column: int, line: int) -> None:
    """Note the sprite in `row` as the one in front, showing this place in its box."""
    probe, look = m.renderer.probe, look_of(m, number)
    layer = probe.layers[SPRITE_SLOT]
    probe.sprite, layer.is_read, layer.index = number, 1, m.renderer.row[column]
    if look & AFFINE:
        layer.u = transformed(m, look, 0, column, line) >> 8
        layer.v = transformed(m, look, 1, column, line) >> 8
    else:
        layer.u = wide(WIDTHS[form_of(look)]) - 1 - column if look & FLIP_X else column
        layer.v = wide(HEIGHTS[form_of(look)]) - 1 - line if look & FLIP_Y else line


@inline
def add_sprite(m: Video, display: int, number: int, y: int, limit: int) -> int:
    """Add the first `limit` pixels of one sprite to line y. Returns what kind it was."""
    r, look, source = m.renderer, look_of(m, number), wide(m.oam[4 * number + 2])
    box = wide(WIDTHS[form_of(look)]) << doubling(look)
    left = (look >> 16) & 511
    left -= 512 if left >= hw.WIDTH else 0
    if left + box <= 0 or ((display & MODE) >= FIRST_BITMAP_MODE and (source & 1023) < 512):
        return 0
    line = (y - look) & 255
    mosaic = register(m, hw.MOSAIC) >> 8 if look & MOSAIC else 0
    if mosaic >> 4:
        line = max(line - y % ((mosaic >> 4) + 1), 0)
    start, end = 0, box
    if look & AFFINE:
        covered = affine_pixels(m, display, look, source, line)
        start, end = covered & 255, covered >> 8
    else:
        regular_pixels(m, display, look, source, line)
    if mosaic & 15 and start < end and (look & KIND) != WINDOW:
        end = mosaic_pixels(m, left, start, end, (mosaic & 15) + 1)
    start, end = max(left + start, 0), min(left + min(end, limit), hw.WIDTH)
    if (look & KIND) == WINDOW:
        for column in range(start, end):
            r.sprite_window[column] |= r.row[column - left]
        return FOUND_WINDOW
    priority, blended = (source >> 10) & 3, (look & KIND) == BLENDED
    before = wide(r.sprites[r.probe.column]) if r.probe.is_on else 0
    merge_pixels(m, left, start, end, priority + 4 * blended)
    if r.probe.is_on and r.sprites[r.probe.column] != before and r.row[r.probe.column - left]:
        probe_sprite(m, number, mosaic_column(left, r.probe.column - left, (mosaic & 15) + 1), line)
    return (1 << priority) | (blended * FOUND_BLENDED)


@compiled
def sprites_line(m: Video, display: int, y: int) -> int:
    """Draw sprites in OAM's order until the line's time is used up. Returns what was found."""
    r = m.renderer
    if not r.crossing[2 * y] | r.crossing[2 * y + 1]:
        return 0
    for column in range(hw.WIDTH):
        r.sprites[column] = 0
        r.sprite_window[column] = 0
    cycles = CYCLES_WITH_HBLANK_FREE if display & HBLANK_FREE else CYCLES
    found = 0
    for half in range(2):
        waiting = r.crossing[2 * y + half]
        while waiting and cycles > 0:
            number = (half * 64 + lowest_bit(waiting)) & (SPRITES - 1)
            waiting &= waiting - 1
            look = look_of(m, number)
            slow = 1 if look & AFFINE else 0
            cycles -= slow * AFFINE_SET_UP_CYCLES
            found |= add_sprite(m, display, number, y, cycles >> slow)
            cycles -= wide(WIDTHS[form_of(look)]) << (doubling(look) + slow)
    return found
