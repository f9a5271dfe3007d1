"""A sprite that is given a picture, and is hidden or off the screen."""

from collections.abc import Iterator

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.picture.scene import OAM, Sprite
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.checks.picture.visibility import why_sprite_unseen
from gbakit.checks.picture.wipes import wiped
from gbakit.machine.video import sprite_bits
from gbakit.machine.video.buffers import SPRITES
from gbakit.machine.video.registers import OBJ_WINDOW

_MOST_STUDIED = 4


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    entries = set_up.scene.memory.oam.reshape(-1, 4)[:, :3]
    is_set = (entries != entries[SPRITES - 1]).any(axis=1) & entries.any(axis=1)
    is_set[[one.number for one in set_up.placed if one.mode != "window"]] = False
    if set_up.history.ever_placed:
        if not set_up.program.sources.files:
            return
        is_set &= entries[:, 0] != sprite_bits.HIDDEN
    sprites = [
        Sprite(set_up.scene.memory, n) for n in np.flatnonzero(is_set)[:_MOST_STUDIED].tolist()
    ]
    has_window = set_up.history.ever_on & OBJ_WINDOW
    sprites = [one for one in sprites if one.width and not (has_window and one.mode == "window")]
    sprites = [one for one in sprites if set_up.have_ink(one.tile_addresses()).any()]
    for sprite in sprites:
        if found := _unseen(set_up, sprite):
            yield found
            return
    if not set_up.history.ever_placed:
        yield from _hidden_afterwards(set_up)


def _unseen(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    """Beside sprites that show, one counts only with a picture of its own, and no way back."""
    effect, is_alone = tr("no sprite has ever been on the screen"), not set_up.history.ever_placed
    if not is_alone:
        effect = tr("none of it can be seen")
        is_spare = any(one.tile == sprite.tile and one.mode != "window" for one in set_up.placed)
        write = set_up.provenance.last_write(sprite.address)
        if is_spare or write is None or write.frame > 2 or may_store(set_up.ctx, sprite.address, 6):
            return None
    reasons = why_sprite_unseen(set_up.scene, sprite.number)
    if not reasons:
        return None
    return Suspicion(
        "sprite-unseen",
        set_up.writer(reasons[0].address, sprite.address),
        tr(
            "sprite {sprite} is set up, but {reason}",
            sprite=sprite.number,
            reason=reasons[0].message,
        ),
        effect,
        tr(
            "attribute 0 has y in bits 0-7, with bits 8-11 clear for a plain sprite, and "
            "attribute 1 has x in bits 0-8; the screen is 240 by 160"
        ),
        () if is_alone and may_store(set_up.ctx, OAM, hw.OAM_SIZE) else None,
        tuple(sprite.attributes),
    )


def _hidden_afterwards(set_up: SetUp) -> Iterator[Suspicion]:
    """Sprites have tiles, and the loop that hides them all came after one was set."""
    if set_up.placed or not len(set_up.inked_tiles(hw.TILE_SPRITES, hw.VRAM_SIZE)):
        return
    for number in range(_MOST_STUDIED):
        write = set_up.provenance.origin(OAM + 8 * number)
        lost = wiped(set_up, write.address) if write else None
        if write and lost and not may_store(set_up.ctx, write.address, 6):
            yield lost._replace(
                name="sprite-unseen",
                effect=tr("no sprite has ever been on the screen"),
                fix=tr("hide all the sprites first, and then set those that are to show"),
            )
            return
