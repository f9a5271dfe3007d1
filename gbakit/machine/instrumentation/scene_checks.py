"""Chooses the frames at which the host reviews the display's set-up, and notices what is brief.

A review takes as long as many frames do. So a change of settings or an odd sprite brings one soon
only while there is credit, which grows with time; any other new writer brings one ever more rarely.
"""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.core import regions
from gbakit.machine.core.unicorn import registers
from gbakit.machine.instrumentation import picture_checks, reporting, write_stamps
from gbakit.machine.instrumentation.picture_checks import (
    FORCED_BLANK,
    LAYERS,
    PAGE,
    SPRITES,
    WINDOWS,
)
from gbakit.machine.memory_map import IO_AT, OAM_AT, PALETTE_AT, ROM_AT, VRAM_AT
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records.scene_notes import LZ77_WINDOW
from gbakit.machine.state import State
from gbakit.machine.video.sprite_bits import AFFINE, BLENDED, HIDDEN, KIND, MANY_COLOURS, SHAPE

BG2, LAYER_BITS = 0x400, 0x1F00  # in DISPCNT
EFFECT = 0xC0  # in BLDCNT
REGULAR = np.array([0b1111, 0b0011, 0, 0, 0, 0, 0, 0])  # the regular backgrounds of each mode

QUIET_FRAMES, MOST_DELAY = 8, 20  # a review comes so long after the last change, or the first
FIRST_CREDIT, FRAMES_A_CREDIT = 4, 1800
FIRST_PATIENCE, MOST_PATIENCE = 100, 2400
SCAN_FRAMES = 4
LZ77_TO_VRAM = 0x12  # the BIOS call
TINY_STEP, FAR = 8, 0x8000  # of 256, in a matrix; 128 pixels, in an origin
CROWD_STEP = 512  # cycles

# In a sprite's attributes 0 and 1, as one word.
PLACE = 0x01FF00FF
SIGN_OF_X = 0x0FC0 << 16  # the top of an x from -64 to -1, and the unused bits above it
SIGN_OF_Y = 0x3FC0
NEAR = 64  # pixels past the left or the top, from where a sprite may still show


@inline
def display_written(m: State) -> None:
    """A store to DISPCNT."""
    m.scene.switches += 1


@inline
def _may_spill(look: int) -> bool:
    is_negative = (look & (SIGN_OF_X | AFFINE)) == SIGN_OF_X
    is_forbidden = ((look & KIND) == KIND) | ((look & SHAPE) == SHAPE)
    return (is_negative | is_forbidden) & ((look & (AFFINE | HIDDEN)) != HIDDEN)


@inline
def _is_near_screen(look: int) -> bool:
    across, down = ((look >> 16) + NEAR) & 511, (look + NEAR) & 255
    return across < hw.WIDTH + NEAR and down < hw.HEIGHT + NEAR


@compiled
def _report_spills(m: State) -> None:
    """Once for each kind. An entry that is one value over and over is a fill, which hides it."""
    for at in range(OAM_AT, OAM_AT + hw.OAM_SIZE, 8):
        look = wide(m.words[at >> 2])
        is_fill = m.halves[at >> 1] == m.halves[(at >> 1) + 1] == m.halves[(at >> 1) + 2]
        if not _may_spill(look) or not _is_near_screen(look) or is_fill:
            continue
        if (look & SIGN_OF_Y) == SIGN_OF_Y:
            kind = incidents.NEGATIVE_Y
        elif (look & SHAPE) == SHAPE:
            kind = incidents.NO_SUCH_SHAPE
        else:
            kind = incidents.NO_SUCH_SPRITE_MODE if (look & KIND) == KIND else incidents.NEGATIVE_X
        if not (m.scene.spills >> kind) & 1:
            m.scene.spills |= 1 << kind
            address = (hw.OAM << 24) + at - OAM_AT
            reporting.report_at(m, incidents.SPILT_ATTRIBUTE, kind, 0, address, kind, look)


@compiled
def _has_spill(m: State) -> bool:
    found = False
    for index in range(OAM_AT >> 2, (OAM_AT + hw.OAM_SIZE) >> 2, 2):
        found |= _may_spill(wide(m.words[index]))
    return found


@inline
def _is_odd(m: State, look: int, source: int) -> bool:
    """Whether a sprite's tile, bank or matrix seems to be missing."""
    tile = VRAM_AT + hw.TILE_SPRITES + 32 * (source & 1023)
    bank = PALETTE_AT + hw.PALETTE_SIZE // 2 + 32 * (source >> 12)
    if not write_stamps.is_written(m, tile):
        return True
    if not look & MANY_COLOURS and not write_stamps.is_written(m, bank + 2):
        return True
    matrix = 16 * ((look >> 25) & 31)
    return (look & AFFINE) != 0 and not m.oam[matrix + 3] | m.oam[matrix + 7]


@compiled
def _has_new_oddity(m: State) -> bool:
    """Among the sprites on the screen: an odd one with a new tile, or a larger crowd than ever."""
    notes, found, crowd = m.scene, False, 0
    for number in range(hw.OAM_SIZE // 8):
        look = wide(m.words[(OAM_AT >> 2) + 2 * number])
        if (look & (AFFINE | HIDDEN)) == HIDDEN or (look & 255) >= hw.HEIGHT or not look:
            continue
        source = wide(m.oam[4 * number + 2])
        notes.ever_placed |= ((look >> 16) & 511) < hw.WIDTH and (look & KIND) <= BLENDED
        crowd += (8 << (look >> 30)) << (((look >> 8) & 1) + ((look >> 9) & 1))
        if not notes.odd_tiles[source & 1023] and _is_odd(m, look, source):
            notes.odd_tiles[source & 1023], found = 1, True
    if crowd > 2 * CROWD_STEP and crowd > notes.crowd:
        notes.crowd, found = crowd + max(CROWD_STEP, crowd >> 1), True
    return found


@compiled
def _is_plain_bitmap(m: State, control: int) -> bool:
    """Whether there is only a picture of direct colours, with nothing in it to review."""
    if (control & ~(PAGE | 0x60)) != (BG2 | 3) and (control & ~(PAGE | 0x60)) != (BG2 | 5):
        return False
    others = 0
    for index in range(hw.BG0CNT >> 1, hw.BG2PA >> 1):
        others |= m.io[index]
    for index in range(hw.BG2X >> 1, (hw.BG2X >> 1) + 4, 2):
        others |= (m.io[index] & FAR) | m.io[index + 1]
    if m.io[hw.BG2PA >> 1] < TINY_STEP or m.io[(hw.BG2PA >> 1) + 3] < TINY_STEP:
        return False
    for index in range(hw.WIN0H >> 1, (hw.BLDY >> 1) + 1):
        others |= m.io[index]
    for index in range(hw.OAM_SIZE >> 1):
        others |= m.oam[index]
    return not others and not write_stamps.is_copied(m, VRAM_AT)


@compiled
def _digest_of_sprites(m: State) -> int:
    """Their places count only where a rule can depend on them."""
    is_stale = write_stamps.written_in(m, OAM_AT) + 2 < m.lcd.frame
    if is_stale or m.scene.crowd or m.io[hw.DISPCNT >> 1] & WINDOWS or not m.scene.ever_placed:
        return write_stamps.digest(m, OAM_AT, hw.OAM_SIZE) + is_stale * m.clock
    total = 0
    for number in range(hw.OAM_SIZE // 8):
        look = wide(m.words[(OAM_AT >> 2) + 2 * number])
        if (look & (AFFINE | HIDDEN)) != HIDDEN:
            picture = (look & ~PLACE) | (wide(m.oam[4 * number + 2]) << 32) | _is_near_screen(look)
            picture += wide(not m.oam[16 * ((look >> 25) & 31) + 3]) << 48 if look & AFFINE else 0
            picture *= write_stamps.MIXER
            total += picture * (picture >> 20)
    return total


@compiled
def _digest_of_moment(m: State) -> int:
    """Of the frame, the CPU, the registers and all memory but the cartridge's."""
    total = m.clock * write_stamps.MIXER + m.provenance.new_writers
    for index in range(15):
        total = total * write_stamps.MIXER + registers(m)[index]
    for index in range(IO_AT >> 2, ROM_AT >> 2):
        total += wide(m.words[index]) * ((index * write_stamps.MIXER | 1) & hw.WORD)
    return total * write_stamps.MIXER + m.cpu.pc


@compiled
def _ask_for_review(m: State) -> None:
    """The incident's address, value and size are digests: of backgrounds, sprites and all."""
    notes, half = m.scene, hw.PALETTE_SIZE // 2
    shared = notes.settings + (notes.ever_on << 40) + write_stamps.digest(m, PALETTE_AT, 2 * half)
    shared += (notes.switched_at + 1 >= m.lcd.frame) + 2 * m.io[hw.DISPSTAT >> 1]
    shared = shared * write_stamps.MIXER + write_stamps.digest(
        m, IO_AT + hw.WIN0H, hw.BLDY + 4 - hw.WIN0H
    )
    shared += picture_checks.is_at_end(m) + (m.io[hw.DISPCNT >> 1] & PAGE)
    layers = shared + write_stamps.digest(m, VRAM_AT, hw.BITMAP_SPRITES)
    layers += write_stamps.digest(m, IO_AT + hw.BG0HOFS, hw.WIN0H - hw.BG0HOFS) << 1
    sprites = shared + write_stamps.digest(
        m, VRAM_AT + hw.TILE_SPRITES, hw.VRAM_SIZE - hw.TILE_SPRITES
    )
    sprites = sprites * write_stamps.MIXER + _digest_of_sprites(m)
    reporting.report_at(m, incidents.REVIEW, m.lcd.frame, 0, layers, _digest_of_moment(m), sprites)


@inline
def _is_due(m: State) -> bool:
    notes, frame = m.scene, m.lcd.frame
    if notes.review_at and frame >= notes.review_at:
        return True
    if notes.changed_at and notes.reviews_spent < FIRST_CREDIT + frame // FRAMES_A_CREDIT:
        if frame >= min(notes.changed_at + QUIET_FRAMES, notes.unreviewed_since + MOST_DELAY):
            notes.reviews_spent += 1
            return True
        return False
    is_new = notes.changed_at != 0 or notes.new_writers != m.provenance.new_writers
    if is_new and frame >= notes.reviewed_at + max(FIRST_PATIENCE, notes.patience):
        notes.patience = min(4 * max(FIRST_PATIENCE, notes.patience), MOST_PATIENCE)
        return True
    return False


@compiled
def frame_ended(m: State) -> None:
    """VBlank begins."""
    notes, frame, control = m.scene, m.lcd.frame, wide(m.io[hw.DISPCNT >> 1])
    if notes.switches > 1:
        notes.switched_at = frame
    notes.switches = 0
    drawn = control & LAYERS[control & 7]
    if control & FORCED_BLANK or not drawn:
        return
    notes.ever_on |= (control & ~LAYER_BITS) | drawn
    notes.ever_regular |= (drawn >> 8) & REGULAR[control & 7]
    notes.ever_transformed |= (drawn >> 8) & ~REGULAR[control & 7] & 15
    notes.ever_blended |= (m.io[hw.BLDCNT >> 1] & EFFECT) != 0
    settings = control & ~PAGE
    for number in range(4):
        settings = settings * 0x10001 + m.io[(hw.BG0CNT >> 1) + number]
    has_changed, notes.settings = settings != notes.settings, settings
    if control & SPRITES:
        if frame & 1 and _has_spill(m):
            _report_spills(m)
        if frame % SCAN_FRAMES == 0:
            has_changed |= _has_new_oddity(m)
    if has_changed:
        notes.unreviewed_since = notes.unreviewed_since if notes.changed_at else frame
        notes.changed_at = frame
    if _is_due(m):
        notes.reviewed_at, notes.review_at, notes.changed_at = frame, 0, 0
        notes.new_writers = m.provenance.new_writers
        if not _is_plain_bitmap(m, control):
            _ask_for_review(m)


@inline
def _byte(m: State, address: int) -> int:
    return wide(m.bytes[max(0, regions.locate(m, address))])


@compiled
def _unpacking_to_vram(m: State, source: int, destination: int) -> None:
    """LZ77UnCompVram is about to run. GBATEK: "BIOS Decompression Functions".

    It holds each even byte back until it has the odd one, so a match that repeats the byte just
    before it reads what was in memory. That is harmless only if the two are the same.
    """
    window, done, at, flags = m.scene.window, 0, source + 4, 0
    size = _byte(m, source + 1) | (_byte(m, source + 2) << 8) | (_byte(m, source + 3) << 16)
    if not m.checker.enabled or _byte(m, source) != 0x10 or size > hw.EWRAM_SIZE:
        return
    while done < size:
        if not flags & 0x7F:  # what is left of a byte of flags, followed by a marker bit
            flags, at = (_byte(m, at) << 1) | 1, at + 1
        else:
            flags = (flags & 0xFF) << 1
        if not flags & 0x100:
            window[done & (LZ77_WINDOW - 1)] = _byte(m, at)
            done, at = done + 1, at + 1
            continue
        distance = (((_byte(m, at) & 15) << 8) | _byte(m, at + 1)) + 1
        for _ in range((_byte(m, at) >> 4) + 3):
            value = window[(done - distance) & (LZ77_WINDOW - 1)]
            if distance == 1 and done & 1 and value != _byte(m, destination + done - 1):
                site = m.cpu.pc
                reporting.report_at(m, incidents.UNSAFE_LZ77, source, site, source, done, 0)
                return
            window[done & (LZ77_WINDOW - 1)] = value
            done += 1
        at += 2


@inline
def bios_entered(m: State, number: int) -> None:
    """A BIOS call is about to run."""
    if number == LZ77_TO_VRAM:
        _unpacking_to_vram(m, registers(m)[0], registers(m)[1])
