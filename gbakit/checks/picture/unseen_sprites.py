"""Sprites that are set up and cannot be seen, and entries of OAM that were never meant to be."""

from collections.abc import Iterator

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture import unplaced_sprites, unseen_layers
from gbakit.checks.picture.scene import IO, OAM, SPRITE_LAYER, VRAM, Sprite
from gbakit.checks.picture.set_up import Remedy, SetUp, Suspicion
from gbakit.checks.picture.visibility import FIRST_BITMAP_TILE, lines_out_of_time, why_sprite_unseen
from gbakit.machine.video import sprite_bits
from gbakit.machine.video.buffers import SPRITES
from gbakit.machine.video.registers import WINDOWS

_SPRITES_ON = 0x1000  # in DISPCNT
_UNTURNED = (0x100, 0, 0, 0x100)
_STALE_FRAMES = 6
_SHADOW_WORDS = ("oam", "obj", "sprite", "shadow")  # in the label of a copy of OAM
_LEAST_SHADOW = 64  # bytes
_LEAST_HIDDEN = 32  # entries in a row, in a copy of OAM that has no such label


def not_in_oam(set_up: SetUp) -> Iterator[Suspicion]:
    """A copy of OAM in RAM has a sprite on the screen that OAM lacks."""
    scene, provenance = set_up.scene, set_up.provenance
    if (
        not scene.sprites_on
        or provenance.frames(OAM, hw.OAM_SIZE).max() + _STALE_FRAMES > set_up.ctx.frame
    ):
        return
    copy = provenance.last_write(OAM)
    shadow = copy.source if copy else 0
    is_copied = (shadow >> 24) in (hw.EWRAM, hw.IWRAM)
    if not is_copied and set_up.placed:
        return
    if backwards := _copied_backwards(set_up):
        yield backwards
        return
    for address, size in (
        [(shadow, copy.writer.end - OAM)] if copy and is_copied else _shadows(set_up)
    ):
        oam = np.zeros(hw.OAM_SIZE // 2, np.uint16)
        oam[: size // 2] = np.frombuffer(set_up.ctx.code.read(address, size & ~1), np.uint16)
        memory = scene.memory._replace(oam=oam)
        for number in np.flatnonzero((oam != scene.memory.oam).reshape(-1, 4)[:, :3].any(axis=1)):
            sprite = Sprite(memory, int(number))
            if sprite.is_on_screen and any(sprite.attributes) and sprite.pixels.any():
                at = address + 8 * sprite.number
                yield _not_copied(set_up, address, at, is_copied, oam.tobytes())
                return


def _copied_backwards(set_up: SetUp) -> Suspicion | None:
    """Sprites have tiles, none has ever been on the screen, and DMA keeps copying OAM to RAM."""
    if set_up.history.ever_placed or not set_up.program.runs:
        return None
    for channel in range(4):
        dma = set_up.ctx.dma(channel)
        if dma.source != OAM or (dma.destination >> 24) not in (hw.EWRAM, hw.IWRAM):
            continue
        start = set_up.provenance.last_write(IO + hw.DMA0SAD + 12 * channel + 10)
        is_recent = start and start.frame + _STALE_FRAMES > set_up.ctx.frame
        if start and is_recent and len(set_up.inked_tiles(hw.TILE_SPRITES, hw.VRAM_SIZE)):
            return Suspicion(
                "oam-not-copied",
                start.writer,
                tr(
                    "this copies from OAM to {shadow}, and nothing copies the other way",
                    shadow=set_up.ctx.named(dma.destination),
                ),
                tr("no sprite has ever been on the screen"),
                tr("swap the two addresses: the destination is OAM, 0x07000000"),
            )
    return None


def _shadows(set_up: SetUp) -> Iterator[tuple[int, int]]:
    """The addresses and sizes of what may be a copy of OAM, by its label or its hidden entries."""
    program = set_up.program
    if not program.runs or not len(set_up.inked_tiles(hw.TILE_SPRITES, hw.VRAM_SIZE)):
        return
    for name, address in program.labels.items():
        is_named = any(word in name.lower() for word in _SHADOW_WORDS)
        room = program.room_at(address) if is_named and (address >> 24) <= hw.IWRAM else 0
        if room and (room >= _LEAST_SHADOW or "oam" in name.lower()):
            yield address, min(room, hw.OAM_SIZE)
    for start in (hw.IWRAM << 24, hw.EWRAM << 24):
        words = np.frombuffer(set_up.ctx.code.read(start, 0x4000), np.uint32)
        hidden = np.flatnonzero(words == sprite_bits.HIDDEN)
        steps = set(np.diff(hidden[-_LEAST_HIDDEN:]).tolist())  # 1 after a fill of every word
        if steps in ({1}, {2}) and len(hidden) >= (SPRITES if 1 in steps else _LEAST_HIDDEN):
            first = start + 4 * (int(hidden[-1]) + steps.pop()) - hw.OAM_SIZE
            if first >= start:
                yield first, hw.OAM_SIZE


def _not_copied(set_up: SetUp, shadow: int, at: int, is_copied: bool, data: bytes) -> Suspicion:
    writes = filter(None, map(set_up.provenance.last_write, (at, at + 2, at + 4)))
    last = max(writes, key=lambda write: (write.frame, write.writer.first_cycle), default=None)
    name = set_up.ctx.named(shadow)
    if is_copied:
        copy = set_up.provenance.last_write(OAM)
        message = tr(
            "this changes a sprite in the copy of OAM at {shadow}, "
            "which {line} last copied to OAM in frame {frame}",
            shadow=name,
            line=set_up.line_of(copy and copy.writer),
            frame=copy and copy.frame,
        )
    else:
        message = tr(
            "this sets a sprite in the copy of OAM at {shadow}, which never reaches OAM",
            shadow=name,
        )
    return Suspicion(
        "oam-not-copied",
        last and last.writer,
        message,
        tr("the display reads only OAM itself, so the change is not seen"),
        tr("copy all 1,024 bytes to 0x07000000 in each VBlank, as `sprites_show` does"),
        () if is_copied and _was_copied_often(set_up) else None,
        data,
    )


def _was_copied_often(set_up: SetUp) -> bool:
    copy = set_up.provenance.last_write(OAM)
    return copy is not None and copy.frame > copy.writer.first_cycle // hw.FRAME_CYCLES + 1


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    if set_up.switches_in_mid_frame:
        return
    if not set_up.scene.sprites_on:
        yield from _off(set_up)
        return
    yield from _left_in_the_corner(set_up)
    if set_up.changes_in_mid_frame:
        return
    yield from _out_of_time(set_up)
    yield from _covered(set_up)
    yield from _unused_matrix(set_up)
    yield from unplaced_sprites.faults(set_up)


def _first_with_ink(set_up: SetUp, sprites: list[Sprite]) -> Sprite | None:
    least = FIRST_BITMAP_TILE * set_up.scene.is_bitmap
    sprites = [one for one in sprites if one.tile >= least]
    inked = (one for one in sprites if set_up.have_ink(one.tile_addresses()).any())
    return next((one for one in inked if one.mode != "window"), None)


def _off(set_up: SetUp) -> Iterator[Suspicion]:
    sprite = (
        None if set_up.history.ever_on & _SPRITES_ON else _first_with_ink(set_up, set_up.distinct)
    )
    if sprite:
        yield Suspicion(
            "sprites-off",
            set_up.display_writer,
            tr(
                "this leaves the sprites off, though {line} puts sprite {sprite} on the screen",
                line=set_up.line_of(set_up.writer(sprite.address, sprite.address + 2)),
                sprite=sprite.number,
            ),
            tr("no sprite is drawn"),
            tr("set OBJ_ON (bit 12) too; each store to REG_DISPCNT replaces all its bits"),
            (Remedy(hw.DISPCNT, _SPRITES_ON),),
            tuple(tuple(one.attributes) for one in set_up.placed),
        )


def _left_in_the_corner(set_up: SetUp) -> Iterator[Suspicion]:
    scene = set_up.scene
    if scene.is_bitmap or not set_up.have_ink(np.array([VRAM + hw.TILE_SPRITES]))[0]:
        return
    zeros = np.flatnonzero(~scene.memory.oam.reshape(-1, 4)[:, :3].any(axis=1)).tolist()
    if len(zeros) < 2 or (scene.picture() == scene.picture(without_sprites=zeros)).all():
        return
    cleared = set_up.provenance.origin(OAM + 8 * zeros[-1])
    if cleared:
        message = tr(
            "this leaves {count} entries of OAM as zeros, which does not hide them",
            count=len(zeros),
        )
    else:
        message = tr(
            "this turns the sprites on, but {count} entries of OAM were never written",
            count=len(zeros),
        )
    yield Suspicion(
        "sprites-not-hidden",
        cleared.writer if cleared else set_up.display_writer,
        message,
        tr("each is a sprite of tile 0, and they pile up in the top left corner"),
        tr("first hide all 128, by storing 0x0200 (ATTR0_HIDE) to attribute 0 of each"),
    )


def _out_of_time(set_up: SetUp) -> Iterator[Suspicion]:
    scene = set_up.scene
    if sum(sprite.line_cycles for sprite in set_up.placed) <= scene.line_cycles:
        return
    spent = np.zeros(hw.HEIGHT, np.int64)
    for sprite in set_up.placed:
        lines = spent[max(sprite.y, 0) : sprite.y + sprite.box[1]]
        lines += sprite.line_cycles
        if lines.max() > scene.line_cycles and _loses_pixels(set_up, sprite):
            line = int(lines_out_of_time(scene, sprite)[0])
            on_line = [one for one in set_up.placed if one.y <= line < one.y + one.box[1]]
            yield Suspicion(
                "too-many-sprites",
                set_up.writer(sprite.address),
                tr(
                    "the {count} sprites on line {line} take {cycles:,} cycles, "
                    "and a line has {budget:,}",
                    count=len(on_line),
                    line=line,
                    cycles=sum(one.line_cycles for one in on_line),
                    budget=scene.line_cycles,
                ),
                tr("from sprite {sprite} on, they are cut or left out there", sprite=sprite.number),
                tr(
                    "use fewer or narrower ones on a line: each takes its width in cycles, "
                    "and an affine one 10 more than twice the width of its box"
                ),
            )
            return


def _loses_pixels(set_up: SetUp, sprite: Sprite) -> bool:
    """Whether it, or a sprite after it, has ink."""
    return (
        _first_with_ink(set_up, [s for s in set_up.placed if s.number >= sprite.number][:4])
        is not None
    )


def _covered(set_up: SetUp) -> Iterator[Suspicion]:
    scene = set_up.scene
    deepest = max((sprite.priority for sprite in set_up.placed), default=0)
    drawn = [one for one in scene.layers if one.is_drawn and one.priority < deepest]
    covers = [one for one in drawn if unseen_layers.is_opaque(set_up, one)]
    front = min((one.priority for one in covers), default=3)
    behind = [one for one in set_up.placed if one.priority > front]
    is_masked = scene.control & WINDOWS and not scene.indices([SPRITE_LAYER]).any()
    sprite = _first_with_ink(set_up, set_up.distinct if is_masked else behind)
    if sprite is None:
        return
    reasons = [reason.name for reason in why_sprite_unseen(scene, sprite.number)]
    if reasons == ["masked"]:
        yield unseen_layers.masked(set_up, sprite.name, SPRITE_LAYER)
    elif reasons == ["covered"] and covers:
        cover = min(covers, key=lambda one: one.priority)
        yield Suspicion(
            "wholly-covered",
            set_up.writer(sprite.address + 4),
            tr(
                "sprite {sprite} (priority {priority}) lies wholly behind BG{cover} "
                "(priority {cover_priority}), which has no transparent pixel",
                sprite=sprite.number,
                priority=sprite.priority,
                cover=cover.number,
                cover_priority=cover.priority,
            ),
            tr("none of it can be seen"),
            tr(
                "give the sprite priority {priority} or less (bits 10-11 of attribute 2), "
                "or the layer a higher number: 0 is in front",
                priority=cover.priority,
            ),
            unseen_layers.uncovering(SPRITE_LAYER, cover),
        )


def _unused_matrix(set_up: SetUp) -> Iterator[Suspicion]:
    """The first matrix turns or scales, and no sprite is affine."""
    oam = set_up.scene.memory.oam
    matrix = tuple(oam[3:16:4].tolist())
    if (
        not set_up.placed
        or (oam[::4] & sprite_bits.AFFINE).any()
        or matrix == tuple(oam[-13::4].tolist())
    ):
        return
    if any(matrix) and matrix != _UNTURNED and set_up.history.ever_placed:
        yield Suspicion(
            "ignored-register",
            set_up.writer(*(OAM + 6 + 8 * index for index in range(4) if matrix[index])),
            tr("this writes the sprites' matrix 0, but no sprite is affine"),
            tr("nothing changes on the screen"),
            tr(
                "set bit 8 of the sprite's attribute 0; or, if this was meant for the next sprite, "
                "step 8 bytes for each entry of OAM"
            ),
            (),
        )
