"""When the renderer must draw.

A picture is drawn only if it can be asked for, and then as late as possible: up to the beam,
just before a store would change it, and the rest when someone looks.
"""

from gbakit import hardware as hw
from gbakit.hardware import HDRAW_CYCLES, HEIGHT, LINE_CYCLES, VBLANK_CYCLES
from gbakit.machine.chips import lcd
from gbakit.machine.core import regions
from gbakit.machine.native import compiled, entry, external, inline, wide
from gbakit.machine.records.machine_parts import EARLIER_PLACES, LCD_EVENT
from gbakit.machine.state import State
from gbakit.machine.video.buffers import SPRITES
from gbakit.machine.video.sprite_bits import AFFINE, HIDDEN

# A picture is begun a line early, since a segment that is running may outlast the event.
PREPARE = VBLANK_CYCLES - LINE_CYCLES


@external
def draw(m: State, first: int, last: int) -> None:
    """The renderer, which is a unit of its own."""


@inline
def is_wanted(m: State) -> bool:
    """Whether the host can ask for this frame's picture."""
    return m.drawing.every_picture != 0 or m.lcd.frame + 1 >= m.run.stop_frame


@compiled
def begin_picture(m: State) -> None:
    """Draw this frame: from now on, stores to video memory call `before_change`."""
    beam = m.beam
    if m.drawing.every_picture:
        draw_to_beam(m)
        for index in range(HEIGHT * hw.WIDTH):
            beam.shown[index] = m.picture[index]
    beam.drawn, beam.picture_start = 0, m.lcd.frame_start + VBLANK_CYCLES
    beam.prepared_line, m.drawing.picture_lost = -1, 0
    for number in range(SPRITES):
        beam.earlier_counts[number] = 0
    regions.open_video(m, False)


@inline
def _end_picture(m: State) -> None:
    m.beam.drawn = HEIGHT
    regions.open_video(m, True)


@inline
def _exchange_oam(m: State) -> None:
    for index in range(hw.OAM_SIZE // 2):
        m.oam[index], m.beam.prepared_oam[index] = m.beam.prepared_oam[index], m.oam[index]


@compiled
def _draw_until(m: State, passed: int) -> None:
    """The first lines after a store may still show what was there before it."""
    beam = m.beam
    while beam.drawn < passed:
        start, is_prepared = (
            beam.picture_start + beam.drawn * LINE_CYCLES,
            beam.prepared_line == beam.drawn,
        )
        end = passed if lcd.is_settled(m.lcd, start) and not is_prepared else beam.drawn + 1
        m.renderer.held_back = lcd.held_back(m.lcd, m.io, start)
        if is_prepared:
            _exchange_oam(m)
        draw(m, beam.drawn, end)
        if is_prepared:
            _exchange_oam(m)
        beam.drawn, m.renderer.held_back = end, 0


@entry
def draw_to_beam(m: State) -> None:
    """Draw the lines of the picture that the beam has passed."""
    beam = m.beam
    if beam.drawn < HEIGHT:
        passed = min(HEIGHT, (m.clock - beam.picture_start - HDRAW_CYCLES) // LINE_CYCLES + 1)
        if passed > beam.drawn:
            _draw_until(m, passed)
            if passed == HEIGHT:
                _end_picture(m)


@compiled
def before_change(m: State) -> None:
    """A store is about to change what the display shows."""
    if m.beam.drawn == 0 and m.clock >= m.beam.picture_start + HDRAW_CYCLES:
        m.drawing.early_draws += 1
        if m.drawing.blind:
            m.drawing.picture_lost = 1
            _end_picture(m)
    draw_to_beam(m)


@compiled
def _note_sprites(m: State, first: int, last: int) -> None:
    """Keep the attributes of the sprites on these lines, which the frame's end may not have."""
    beam = m.beam
    for number in range(SPRITES):
        look = wide(m.oam[4 * number]) | (wide(m.oam[4 * number + 1]) << 16)
        count, kind = wide(beam.earlier_counts[number]), look & (AFFINE | HIDDEN)
        if kind == HIDDEN or count == EARLIER_PLACES:
            continue
        side = min(16 << (look >> 30), 64) << wide(kind == AFFINE | HIDDEN)  # at most
        is_on_lines = ((first - look) & 255) < side or ((look - first) & 255) <= last - first
        is_across = (((look >> 16) + side - 1) & 511) < hw.WIDTH + side - 1
        attributes, at = look | (wide(m.oam[4 * number + 2]) << 32), EARLIER_PLACES * number + count
        if is_on_lines and is_across and (not count or beam.earlier_sprites[at - 1] != attributes):
            beam.earlier_sprites[at], beam.earlier_counts[number] = attributes, count + 1


@compiled
def before_oam_change(m: State) -> None:
    """After `before_change`. A line's sprites are prepared during the line before it."""
    beam = m.beam
    is_prepared = m.clock >= beam.picture_start + (beam.drawn - 1) * LINE_CYCLES + HDRAW_CYCLES
    if is_prepared and beam.prepared_line != beam.drawn and beam.drawn < HEIGHT:
        _note_sprites(m, beam.prepared_line + 1, beam.drawn)
        beam.prepared_line = beam.drawn
        for index in range(hw.OAM_SIZE // 2):
            beam.prepared_oam[index] = m.oam[index]


@inline
def write_register(m: State, offset: int, value: int) -> None:
    """A store to a register that the renderer reads. GBATEK: "LCD I/O BG Rotation/Scaling"."""
    moves_origin = hw.BG2X <= offset < hw.WIN0H and (offset & 8) != 0
    if moves_origin or value != m.io[offset >> 1]:
        before_change(m)
        if offset == hw.DISPCNT:
            lcd.latch_backgrounds(m.lcd, m.io, m.clock)
    m.io[offset >> 1] = value
    if moves_origin:
        m.renderer.origins_written |= 1 << (((offset >> 3) & 2) | ((offset >> 2) & 1))


@inline
def begin_run(m: State) -> None:
    """Drop a finished frame's picture if the run will replace it, and begin one that is overdue."""
    is_old = m.beam.picture_start < m.lcd.frame_start
    if is_old and m.beam.drawn < HEIGHT and not m.drawing.every_picture:
        _end_picture(m)
    is_overdue = m.lcd.frame_start + PREPARE <= m.clock < m.scheduler.due[LCD_EVENT]
    if is_old and is_overdue and is_wanted(m):
        begin_picture(m)
