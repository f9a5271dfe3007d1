"""Notices drawing that misses the screen, and a picture that the display's settings hide."""

import numpy as np

from gbakit import hardware as hw
from gbakit.hardware import BITMAP_SPRITES, MODE_3_END, MODE_4_END, MODE_4_PAGE, SECOND_PAGE, WORD
from gbakit.machine import incidents, marks
from gbakit.machine.core import regions
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import reporting
from gbakit.machine.memory_map import PALETTE_AT, VRAM_AT
from gbakit.machine.native import U16, compiled, inline, wide
from gbakit.machine.state import State

ROW_BYTES = 2 * hw.WIDTH
PAGE, FORCED_BLANK, SPRITES, WINDOWS = 0x10, 0x80, 0x1000, 0xE000  # in DISPCNT
LAYERS = np.array([0x1F00, 0x1700, 0x1C00, 0x1400, 0x1400, 0x1400, 0, 0])  # that each mode has
BRIGHTNESS = 0x80  # in BLDCNT: the effect is a fade to white or black
ARM_END, THUMB_END = 0xEAFFFFFE, 0xE7FE  # `b .`
NEXT_PIXEL_CYCLES = 500
IDLE_FRAMES, BUSY_FRAMES = 50, 85  # with the same settings, before a hidden picture is reported
GLANCE_FRAMES = 12  # between looks at the first picture, in case it is then faded out


@inline
def _control(m: State) -> int:
    return wide(m.io[hw.DISPCNT >> 1])


@compiled
def _mark(m: State, start: int, end: int, step: int, bit: int) -> None:
    for offset in range(start, end, step):
        m.marks[VRAM_AT + offset] |= bit


@compiled
def _begin(m: State, drawing_site: int) -> None:
    """Take off the marks that all of the palette and VRAM have at power-on."""
    m.notes.has_begun, m.notes.drawing_site = 1, drawing_site
    for at in range(PALETTE_AT, PALETTE_AT + hw.PALETTE_SIZE):
        m.marks[at] &= ~marks.BESIDE_SCREEN
    for at in range(VRAM_AT, VRAM_AT + hw.VRAM_SIZE):
        m.marks[at] &= ~marks.BESIDE_SCREEN


@compiled
def mode_chosen(m: State, mode: int) -> None:
    """A store to DISPCNT. VRAM is marked only now, so that programs of tiles pay nothing."""
    if not m.notes.has_begun:
        _begin(m, 0)
    if not m.checker.enabled or (m.notes.marked_modes >> mode) & 1:
        return
    m.notes.marked_modes |= 1 << mode
    if mode == 3:
        _mark(m, MODE_3_END, BITMAP_SPRITES, 1, marks.BESIDE_SCREEN)
        _mark(m, BITMAP_SPRITES, hw.VRAM_SIZE, 2, marks.PIXEL)
        _mark(m, 0, MODE_3_END, ROW_BYTES // 2, marks.PIXEL)
        _mark(m, ROW_BYTES - 2, MODE_3_END, ROW_BYTES, marks.PIXEL)
    elif mode == 4:
        _mark(m, MODE_4_PAGE, SECOND_PAGE, 1, marks.BESIDE_SCREEN)
        _mark(m, MODE_4_END, BITMAP_SPRITES, 1, marks.BESIDE_SCREEN)


@compiled
def _misses_screen(m: State, address: int) -> bool:
    """Whether a store near a bitmap is outside it, and outside the sprites' tiles too."""
    mode, offset = _control(m) & 7, address - (hw.VRAM << 24)
    if mode < 3 or _control(m) & FORCED_BLANK:
        return False
    if offset < 0 or offset >= hw.VRAM_SIZE:
        return (address & 0xFFFFFF) >= hw.PALETTE_SIZE and (address >> 24) != hw.OAM
    if mode == 4:
        return MODE_4_PAGE <= offset < SECOND_PAGE or MODE_4_END <= offset < BITMAP_SPRITES
    return mode == 3 and MODE_3_END <= offset < BITMAP_SPRITES


@compiled
def _holding(m: State, value: int) -> int:
    """A bit for each register that holds a value."""
    r, found = registers(m), 0
    for index in range(13):
        found |= wide(r[index] == (value & WORD)) << index
    return found


@compiled
def _wrapped(m: State, row: int, size: int) -> None:
    """Drawing has run from one row's end over to the start of this one, an offset in VRAM."""
    notes = m.notes
    if notes.wrapped_offset and row == notes.wrapped_offset + ROW_BYTES:
        reporting.report(m, incidents.OFF_THE_SIDE, (hw.VRAM << 24) + notes.wrapped_offset, size, 0)
    notes.wrapped_offset = row


@compiled
def _follow_column(m: State, address: int, is_quick: bool) -> None:
    """Notice a register that held a pixel's x, and goes on counting past the edge with it.

    The index of a fill does so too, but has only just passed the middle of the row.
    """
    notes, offset = m.notes, address & 0x1FFFF
    x, step = (offset % ROW_BYTES) >> 1, (offset - notes.pixel_offset) >> 1
    beyond = hw.WIDTH if step == 1 else -1
    is_fill = is_quick and abs(offset - notes.middle_offset) < ROW_BYTES
    if x == hw.WIDTH // 2:
        notes.middle_offset, notes.pixel_columns = offset, 0
        return
    is_next = abs(step) == 1 and offset > ROW_BYTES and not is_fill
    if is_next and notes.pixel_columns & _holding(m, beyond):
        reporting.report(m, incidents.PAST_THE_EDGE, address, 2, beyond)
    notes.pixel_columns = _holding(m, x)


@compiled
def pixel_stored(m: State, address: int, value: int) -> None:
    """A halfword goes to the first, middle or last column of Mode 3, or to the sprites' tiles.

    A loop that goes from one row's end to the next row's start twice, without passing the middle
    of the screen in between, is drawing something that hangs over the side.
    """
    notes, offset = m.notes, address & 0x1FFFF
    if (_control(m) & (FORCED_BLANK | 7)) != 3 or m.dma.active >= 0 or m.cpu.pc < hw.BIOS_SIZE:
        return
    if offset >= BITMAP_SPRITES:
        if value and offset < hw.VRAM_SIZE and not notes.below_site:
            notes.below_site, notes.below_address, notes.below_frame = (
                m.cpu.pc,
                address,
                m.lcd.frame,
            )
        return
    caller = wide(m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)].site)
    is_quick = m.clock - notes.pixel_clock < NEXT_PIXEL_CYCLES
    _follow_column(m, address, is_quick)
    if (
        notes.pixel_site != m.cpu.pc
        or notes.pixel_caller != caller
        or offset % ROW_BYTES == hw.WIDTH
    ):
        notes.wrapped_offset = 0
    elif abs(offset - notes.pixel_offset) == 2 and is_quick:
        _wrapped(m, max(offset, notes.pixel_offset), 2)
    notes.pixel_site, notes.pixel_caller = m.cpu.pc, caller
    notes.pixel_offset, notes.pixel_clock = offset, m.clock


@compiled
def row_stored(m: State, address: int, count: int) -> None:
    """DMA or the BIOS is about to store so many bytes, which may be one row of a shape."""
    offset = address - (hw.VRAM << 24)
    if (_control(m) & (FORCED_BLANK | 7)) != 3 or not 0 <= offset < MODE_3_END:
        return
    if count < ROW_BYTES < offset % ROW_BYTES + count:
        _wrapped(m, offset - offset % ROW_BYTES + ROW_BYTES, 2)
    else:
        m.notes.wrapped_offset = 0


@inline
def stored(m: State, address: int, size: int, value: int) -> None:
    """A store of something other than 0 to video memory, by the slow path."""
    if not m.notes.has_begun:
        _begin(m, reporting.culprit(m))
    if _misses_screen(m, address):
        reporting.report(m, incidents.OFF_SCREEN, address, size, value)


@compiled
def _has_any(halves: U16, start: int, end: int) -> bool:
    """Whether any of these bytes is not 0."""
    index = start >> 1
    while index < (end >> 1) and not halves[index]:
        index += 1
    return index < (end >> 1)


@inline
def _shows_a_layer(control: int) -> bool:
    return not control & FORCED_BLANK and (control & LAYERS[control & 7]) != 0


@compiled
def _why_layers_are_empty(m: State, control: int) -> int:
    """Why the layers that are on show nothing, though what is drawn and coloured would do so."""
    shown, half = (control & LAYERS[control & 7]) >> 8, hw.PALETTE_SIZE // 2
    blending = wide(m.io[hw.BLDCNT >> 1])
    if blending & BRIGHTNESS and (shown & ~blending) == 0 and m.io[hw.BLDY >> 1] & 16:
        return 0 if control & WINDOWS else incidents.FADED
    if (control & 7) < 3 or control & SPRITES or _has_any(m.vram16, 0, BITMAP_SPRITES):
        return 0
    return incidents.SPRITES_OFF if _has_any(m.palette, half, 2 * half) else 0


@compiled
def _why_hidden(m: State) -> int:
    """Why nothing that was drawn can be seen; 0 if it may be, or nothing was drawn."""
    control, mode = _control(m), _control(m) & 7
    has_colours = _has_any(m.palette, 0, hw.PALETTE_SIZE)
    if control & FORCED_BLANK:
        return incidents.BLANKED if has_colours or _has_any(m.vram16, 0, hw.VRAM_SIZE) else 0
    if not _has_any(m.vram16, 0, hw.VRAM_SIZE):
        return 0
    if not _shows_a_layer(control):
        return incidents.NO_SUCH_MODE if mode > 5 else incidents.NO_LAYER
    if mode != 3 and mode != 5 and not has_colours:
        return incidents.NO_COLOURS
    why = _why_layers_are_empty(m, control)
    if why or mode < 3 or control & SPRITES:
        return why
    page = SECOND_PAGE if control & PAGE else 0
    if mode > 3 and m.notes.pages != 3 and not _has_any(m.vram16, page, page + SECOND_PAGE):
        other = SECOND_PAGE - page
        return incidents.OTHER_PAGE if _has_any(m.vram16, other, other + SECOND_PAGE) else 0
    return 0 if _has_any(m.io, hw.BG2PA, hw.BG2X) else incidents.NO_SCALE


@inline
def is_at_end(m: State) -> bool:
    """Whether the CPU is in a branch to itself."""
    return regions.fetch(m, m.cpu.pc) == (THUMB_END if m.cpu.pc & 1 else ARM_END)


@inline
def _is_first_picture(m: State) -> bool:
    return m.notes.shown_frames <= m.notes.display_frames * _shows_a_layer(m.notes.display)


@compiled
def _glance(m: State) -> None:
    if not m.notes.was_seen and _is_first_picture(m) and not _why_hidden(m):
        m.notes.was_seen = _has_any(m.vram16, 0, hw.VRAM_SIZE)


@compiled
def _look(m: State) -> None:
    """After a picture has been shown, a blank screen is taken to be meant, but for two slips."""
    notes, why = m.notes, _why_hidden(m)
    if notes.was_seen and (why == incidents.FADED or why == incidents.NO_COLOURS):
        return
    slipped = why == incidents.NO_SUCH_MODE or (
        why == incidents.NO_LAYER and (notes.display & 7) >= 3
    )
    may_fade_in = why >= incidents.NO_COLOURS and notes.display_frames < BUSY_FRAMES
    may_fade_in &= not is_at_end(m) or m.io[hw.IME >> 1] != 0
    if why and (_is_first_picture(m) or slipped) and not may_fade_in:
        site = wide(notes.writers[hw.DISPCNT >> 1])
        reporting.report_at(m, incidents.HIDDEN_PICTURE, site, site, 0, 0, why)


@compiled
def frame_ended(m: State) -> None:
    """VBlank begins."""
    notes, control = m.notes, _control(m)
    if (control & ~PAGE) != notes.display:
        notes.display, notes.display_frames, notes.pages = control & ~PAGE, 0, 0
    notes.display_frames += 1
    notes.pages |= 2 if control & PAGE else 1
    notes.shown_frames += _shows_a_layer(control)
    if notes.display_frames < BUSY_FRAMES and notes.display_frames % GLANCE_FRAMES == 0:
        _glance(m)
    is_idle = m.notes.last_waited > hw.LINE_CYCLES
    if notes.display_frames == BUSY_FRAMES or (notes.display_frames == IDLE_FRAMES and is_idle):
        _look(m)
    if notes.below_site and m.lcd.frame == notes.below_frame + IDLE_FRAMES:
        site, used = notes.below_site, _has_any(m.palette, hw.PALETTE_SIZE // 2, hw.PALETTE_SIZE)
        if (control & (SPRITES | 7)) == 3 and not used and not _has_any(m.oam, 0, hw.OAM_SIZE):
            reporting.report_at(m, incidents.AMONG_SPRITES, site, site, notes.below_address, 2, 0)
