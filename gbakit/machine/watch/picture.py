"""Notices drawing that misses the screen, and a picture that the display's settings hide."""

import numpy as np

from gbakit import hardware as hw
from gbakit.hardware import BITMAP_SPRITES, MODE_3_END, MODE_4_END, MODE_4_PAGE, SECOND_PAGE
from gbakit.machine.native import U16, compiled, inline, wide
from gbakit.machine.state import VRAM_AT, State
from gbakit.machine.watch import incidents
from gbakit.machine.watch import state as watch

ROW_BYTES = 2 * hw.WIDTH
PAGE, FORCED_BLANK, SPRITES, WINDOWS = 0x10, 0x80, 0x1000, 0xE000  # in DISPCNT
LAYERS = np.array([0x1F00, 0x1700, 0x1C00, 0x1400, 0x1400, 0x1400, 0, 0])  # that each mode has
NEXT_PIXEL_CYCLES = 100
IDLE_FRAMES, BUSY_FRAMES = 50, 85  # with the same settings, before a hidden picture is reported


@inline
def _control(m: State) -> int:
    return wide(m.io[hw.DISPCNT >> 1])


@compiled
def _mark(m: State, start: int, end: int, step: int, mark: int) -> None:
    for offset in range(start, end, step):
        m.marks[VRAM_AT + offset] |= mark


@compiled
def mode_chosen(m: State, mode: int) -> None:
    """A store to DISPCNT. VRAM is marked only now, so that programs of tiles pay nothing."""
    if not m.checking or m.notes.marked_modes >> mode & 1:
        return
    m.notes.marked_modes |= 1 << mode
    if mode == 3:
        _mark(m, MODE_3_END, BITMAP_SPRITES, 1, watch.BESIDE_SCREEN)
        _mark(m, BITMAP_SPRITES, hw.VRAM_SIZE, 2, watch.PIXEL)
        _mark(m, 0, MODE_3_END, ROW_BYTES // 2, watch.PIXEL)
        _mark(m, ROW_BYTES - 2, MODE_3_END, ROW_BYTES, watch.PIXEL)
    elif mode == 4:
        _mark(m, MODE_4_PAGE, SECOND_PAGE, 1, watch.BESIDE_SCREEN)
        _mark(m, MODE_4_END, BITMAP_SPRITES, 1, watch.BESIDE_SCREEN)


@compiled
def misses_screen(m: State, address: int) -> bool:
    """Whether a store near a bitmap is outside it, and outside the sprites' tiles too."""
    mode, offset = _control(m) & 7, address - (hw.VRAM << 24)
    if mode < 3 or _control(m) & FORCED_BLANK:
        return False
    if offset < 0 or offset >= hw.VRAM_SIZE:
        return address & 0xFFFFFF >= hw.PALETTE_SIZE and address >> 24 != hw.OAM
    if mode == 4:
        return MODE_4_PAGE <= offset < SECOND_PAGE or MODE_4_END <= offset < BITMAP_SPRITES
    return mode == 3 and MODE_3_END <= offset < BITMAP_SPRITES


@compiled
def pixel_stored(m: State, address: int, value: int) -> None:
    """A halfword goes to the first, middle or last column of Mode 3, or to the sprites' tiles.

    A loop that goes from one row's end to the next row's start twice, without passing the middle
    of the screen in between, is drawing something that hangs over the side.
    """
    notes, offset = m.notes, address & 0x1FFFF
    if _control(m) & (FORCED_BLANK | 7) != 3 or m.channel >= 0 or m.pc < hw.BIOS_SIZE:
        return
    if offset >= BITMAP_SPRITES:
        if value and offset < hw.VRAM_SIZE and not notes.below_site:
            notes.below_site, notes.below_address, notes.below_frame = m.pc, address, m.frame
        return
    caller = wide(m.calls[m.depth & watch.MOST_CALLS - 1].site)
    if notes.pixel_site != m.pc or notes.pixel_caller != caller or offset % ROW_BYTES == hw.WIDTH:
        notes.wrapped_offset = 0
    elif offset == notes.pixel_offset + 2 and m.clock - notes.pixel_clock < NEXT_PIXEL_CYCLES:
        if notes.wrapped_offset and offset == notes.wrapped_offset + ROW_BYTES:
            incidents.report(m, watch.OFF_THE_SIDE, address - ROW_BYTES, 2, value)
        notes.wrapped_offset = offset
    notes.pixel_site, notes.pixel_caller = m.pc, caller
    notes.pixel_offset, notes.pixel_clock = offset, m.clock


@compiled
def _has_any(halves: U16, start: int, end: int) -> bool:
    """Whether any of these bytes is not 0."""
    index = start >> 1
    while index < end >> 1 and not halves[index]:
        index += 1
    return index < end >> 1


@inline
def _shows_a_layer(control: int) -> bool:
    return not control & FORCED_BLANK and control & LAYERS[control & 7] != 0


@compiled
def _why_hidden(m: State) -> int:
    """Why nothing that was drawn can be seen; 0 if it may be, or nothing was drawn."""
    control, mode = _control(m), _control(m) & 7
    has_colours = _has_any(m.palette, 0, hw.PALETTE_SIZE)
    if control & FORCED_BLANK:
        return watch.BLANKED if has_colours or _has_any(m.vram16, 0, hw.VRAM_SIZE) else 0
    if not _has_any(m.vram16, 0, hw.VRAM_SIZE):
        return 0
    if not _shows_a_layer(control):
        return watch.NO_SUCH_MODE if mode > 5 else watch.NO_LAYER
    if control & WINDOWS and not (m.io[hw.WININ >> 1] | m.io[hw.WINOUT >> 1]) & 0x1F1F:
        return watch.CLOSED_WINDOWS
    if mode != 3 and mode != 5 and not has_colours:
        return watch.NO_COLOURS
    if mode < 3 or control & SPRITES:
        return 0
    page = SECOND_PAGE if control & PAGE else 0
    if mode > 3 and m.notes.pages != 3 and not _has_any(m.vram16, page, page + SECOND_PAGE):
        other = SECOND_PAGE - page
        return watch.OTHER_PAGE if _has_any(m.vram16, other, other + SECOND_PAGE) else 0
    return 0 if _has_any(m.io, hw.BG2PA, hw.BG2X) else watch.NO_SCALE


@compiled
def _look(m: State) -> None:
    """After a picture has been shown, a blank screen is taken to be meant, but for two slips."""
    notes, why = m.notes, _why_hidden(m)
    is_first = notes.shown_frames <= notes.display_frames * _shows_a_layer(notes.display)
    slipped = why == watch.NO_SUCH_MODE or (why == watch.NO_LAYER and notes.display & 7 >= 3)
    may_fade_in = why >= watch.NO_COLOURS and notes.display_frames < BUSY_FRAMES
    if why and (is_first or slipped) and not may_fade_in:
        site = wide(notes.writers[hw.DISPCNT >> 1])
        incidents.report_at(m, watch.HIDDEN_PICTURE, site, site, 0, 0, why)


@compiled
def frame_ended(m: State) -> None:
    """VBlank begins."""
    notes, control = m.notes, _control(m)
    if control & ~PAGE != notes.display:
        notes.display, notes.display_frames, notes.pages = control & ~PAGE, 0, 0
    notes.display_frames += 1
    notes.pages |= 2 if control & PAGE else 1
    notes.shown_frames += _shows_a_layer(control)
    is_idle = m.last_waited > hw.LINE_CYCLES
    if notes.display_frames == BUSY_FRAMES or (notes.display_frames == IDLE_FRAMES and is_idle):
        _look(m)
    if notes.below_site and m.frame == notes.below_frame + IDLE_FRAMES:
        site, used = notes.below_site, _has_any(m.palette, hw.PALETTE_SIZE // 2, hw.PALETTE_SIZE)
        if control & (SPRITES | 7) == 3 and not used and not _has_any(m.oam, 0, hw.OAM_SIZE):
            incidents.report_at(m, watch.AMONG_SPRITES, site, site, notes.below_address, 2, 0)
