"""A sprite that shows tiles, colours or a matrix that were never written, or not meant for it."""

from collections.abc import Iterator

import numpy as np

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import Message, tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.picture import asset_use, colour_use
from gbakit.checks.picture.addresses_as_numbers import in_sprite_tile
from gbakit.checks.picture.authors import finding_at
from gbakit.checks.picture.layer_contents import blank_tiles, empty_matrix, is_flat, steps
from gbakit.checks.picture.scene import (
    OAM,
    PALETTE,
    SPRITE_COLOURS,
    TILE_BYTES,
    VRAM,
    Sprite,
)
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.checks.picture.short_copies import short_copy
from gbakit.checks.picture.visibility import FIRST_BITMAP_TILE
from gbakit.checks.picture.wipes import wiped
from gbakit.machine.provenance import Writer
from gbakit.machine.video.sprite_bits import MANY_COLOURS

_TILES = VRAM + hw.TILE_SPRITES
_LAST_ENTRY = OAM + hw.OAM_SIZE - 8
_UNDER_BITMAP = hw.BITMAP_SPRITES - hw.TILE_SPRITES  # bytes
_MOST_PICTURES = 24  # that one review studies
_HUGE_STEP = 32 << 8  # leaves two pixels of the largest sprite


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    if not set_up.scene.sprites_on:
        return
    for sprite in set_up.placed:
        if (
            sprite.is_affine
            and is_flat(sprite.matrix)
            and not set_up.is_changed_in_mid_frame(sprite.matrix_address)
        ):
            yield _matrix(set_up, sprite)
            break
        if sprite.is_affine and min(steps(sprite.matrix)) >= _HUGE_STEP:
            yield _shrunk(set_up, sprite)
            break
    rules = (
        _under_bitmap,
        _mapping,
        _tiles,
        asset_use.shape,
        _depth,
        _mid_frame,
        _colours,
        asset_use.bank,
    )
    for sprite in set_up.distinct[:_MOST_PICTURES]:
        if suspicion := next(filter(None, (rule(set_up, sprite) for rule in rules)), None):
            yield in_sprite_tile(set_up, sprite.number, sprite.address + 4) or suspicion


def _tile_chooser(set_up: SetUp, sprite: Sprite) -> Writer | None:
    """What wrote attribute 2; or, if that was only cleared or hidden, the rest of the entry."""
    written = [at for at in (sprite.address + 4, sprite.address + 2) if set_up.is_set(at)]
    hider = set_up.writer(_LAST_ENTRY)
    if set_up.writer(sprite.address) != hider:
        written = [at for at in written if set_up.writer(at) != hider]
    return set_up.writer(*written, sprite.address)


def _wiped_with_attribute(set_up: SetUp, sprite: Sprite) -> Writer | None:
    """A word that was stored to attribute 2 after the matrix was set, and so zeroed PA or PD."""
    pa, pd = sprite.matrix_address, sprite.matrix_address + 24
    lost, kept = (pd, pa) if sprite.matrix[0] else (pa, pd)
    wiper, setter = set_up.writer(lost), set_up.writer(kept)
    if wiper is None or setter is None or (sprite.matrix[0] and sprite.matrix[3]):
        return None
    is_later = wiper.first_cycle > setter.first_cycle
    return wiper if is_later and wiper == set_up.writer(lost - 2) else None


def _matrix(set_up: SetUp, sprite: Sprite) -> Suspicion:
    pa_to_pd = range(sprite.matrix_address, sprite.matrix_address + 32, 8)
    if any(sprite.matrix):
        if wiper := _wiped_with_attribute(set_up, sprite):
            fix = tr("store attribute 2 with `strh`: the halfword after it is a part of a matrix")
            return empty_matrix(sprite.name, sprite.matrix, wiper)._replace(fix=fix)
        writer = set_up.writer(
            *(at for at, value in zip(pa_to_pd, sprite.matrix, strict=True) if value)
        )
        return empty_matrix(sprite.name, sprite.matrix, writer)
    return empty_matrix(sprite.name, sprite.matrix, set_up.writer(sprite.address))._replace(
        message=tr(
            "bit 8 of attribute 0 makes sprite {sprite} affine, and its matrix, number {matrix}, "
            "is all zeros",
            sprite=sprite.number,
            matrix=sprite.matrix_number,
        ),
        fix=tr(
            "store 0x0100 to PA ({pa:#010x}) and PD ({pd:#010x}), and attribute 2 with `strh`, "
            "which spares them; if it is not to turn, cut y to 8 bits with `and`",
            pa=pa_to_pd[0],
            pd=pa_to_pd[3],
        ),
    )


def _shrunk(set_up: SetUp, sprite: Sprite) -> Suspicion:
    return Suspicion(
        "sprite-unseen",
        set_up.writer(sprite.matrix_address),
        tr(
            "this shrinks sprite {sprite} to a dot: its matrix steps over 32 pixels or more",
            sprite=sprite.number,
        ),
        tr("none of it can be seen"),
        tr(
            "a scale has 8 fraction bits, so twice the size is 0x0200; "
            "the matrix holds its inverse, 0x0080"
        ),
        needs_source=True,
    )


def _under_bitmap(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    """Games park a sprite on tile 0, so there must be some sign that this one is meant to show."""
    if not set_up.scene.is_bitmap or sprite.tile >= FIRST_BITMAP_TILE:
        return None
    if any(other.tile >= FIRST_BITMAP_TILE for other in set_up.placed) and not sprite.tile:
        return None
    return Suspicion(
        "sprite-tile-under-bitmap",
        _tile_chooser(set_up, sprite),
        tr(
            "sprite {sprite} has tile {tile}, but in Mode {mode} the bitmap takes the memory of "
            "tiles 0 to 511",
            sprite=sprite.number,
            tile=sprite.tile,
            mode=set_up.scene.mode,
        ),
        tr("the sprite is not drawn"),
        fix_for_bitmap(),
    )


def loaded_under_bitmap(ctx: IncidentContext) -> Finding:
    """The same mistake, seen as the tiles are stored."""
    write = ctx.machine.provenance.last_write(ctx.address)
    message = tr(
        "this loads sprite tile {tile}, but in Mode {mode} the bitmap takes the memory of "
        "tiles 0 to 511",
        tile=(ctx.address - _TILES) // TILE_BYTES,
        mode=ctx.video_mode,
    )
    words = message, tr("a sprite with that tile is not drawn"), fix_for_bitmap()
    return finding_at(ctx, write and write.writer, "warning", "sprite-tile-under-bitmap", *words)


def fix_for_bitmap() -> Message:
    return tr(
        "load the sprites' tiles at 0x06014000 and number them from 512; "
        "in assets.toml, that is `first_tile = 512`"
    )


def _mapping(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    in_a_row, size = set_up.scene.tiles_in_a_row, sprite.tile_bytes
    if sprite.height == 8:
        return None
    tiles = sprite.tile_addresses()
    load = None if in_a_row else set_up.load_at(int(tiles[0, 0]))
    if not (load and load.constant("SHAPE") in set_up.program.symbols):
        if set_up.have_ink(tiles[1:], size).any() or not set_up.are_missing(tiles[1:], size).all():
            return None
        other = sprite.tile_addresses(not in_a_row)[1:]
        if not set_up.have_ink(other, size).any() or set_up.are_missing(other, size).any():
            return None
    if in_a_row:
        message = tr(
            "this chooses 1D mapping (bit 6), but the rows of tiles of sprite {sprite} "
            "are 32 tiles apart",
            sprite=sprite.number,
        )
        fix = tr("clear bit 6 of REG_DISPCNT, or put the sprite's tiles one after another")
    else:
        message = tr(
            "this leaves 1D mapping (bit 6) off, but the tiles of sprite {sprite} "
            "lie one after another",
            sprite=sprite.number,
        )
        fix = tr("set OBJ_1D (bit 6) in REG_DISPCNT")
    effect = tr(
        "only its top row of tiles is right: the next comes from tile {tile}",
        tile=(int(tiles[1, 0]) - _TILES) // TILE_BYTES,
    )
    return Suspicion("sprite-mapping", set_up.display_writer, message, effect, fix)


def _tiles(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    tiles, size = sprite.tile_addresses().ravel(), sprite.tile_bytes
    if short := short_copy(set_up, tiles, size):
        return short
    if set_up.have_ink(tiles, size).all() and (
        size == TILE_BYTES or set_up.is_set(int(tiles[-1]) + 62)
    ):
        return None
    if size > TILE_BYTES and _has_half_the_bytes(set_up, sprite):
        return colour_use.wrong_depth(
            sprite.name, 256, set_up.writer(sprite.address), colour_use.sprite_depth_bit()
        )
    missing = set_up.are_missing(tiles, size)
    if size > TILE_BYTES and missing.any() and _fits_16_colours(set_up, sprite):
        return colour_use.wrong_depth(
            sprite.name, 256, set_up.writer(sprite.address), colour_use.sprite_depth_bit()
        )
    if not missing.any():
        return _transparent(set_up, sprite)
    if shifted := _shifted(set_up, sprite, tiles[~missing]):
        return shifted
    if 2 * missing.sum() < len(tiles) or not (missing.all() or missing[-1]):
        return None
    first = int(tiles[missing][0])
    if lost := wiped(set_up, first):
        return lost
    start = hw.BITMAP_SPRITES if set_up.scene.is_bitmap else hw.TILE_SPRITES
    inked, writer = set_up.inked_tiles(start, hw.VRAM_SIZE), _tile_chooser(set_up, sprite)
    if not missing.all():
        writer = set_up.writer(sprite.address + 2) or writer
        fix = tr(
            "a sprite of {width}x{height} takes {count} tiles: load them all, or choose its "
            "shape and size (bits 14-15 of attributes 0 and 1) to fit the picture",
            width=sprite.width,
            height=sprite.height,
            count=len(tiles),
        )
    elif asset := asset_use.unloaded_sheet(set_up, sprite):
        fix = tr(
            "that tile is one of `{asset}`: first load it, "
            "with `ldr r0, ={asset}` and `bl load_sprites`",
            asset=asset,
        )
    elif len(inked):
        is_bare = not sprite.attributes[2] and sprite.width == sprite.height == 8
        if is_bare and _shows_other_sprites(set_up):
            return None  # an unused entry, left on a blank tile 0
        fix = tr(
            "load its tiles, or choose some that are loaded: they start at number {tile}, "
            "and a number counts 32 bytes from 0x06010000",
            tile=(int(inked[0]) - _TILES) // TILE_BYTES,
        )
    else:
        writer = _misplaced(set_up, first) or writer
        fix = tr("load the sprites' tiles: their memory starts at 0x06010000")
        if set_up.scene.is_bitmap:
            fix = fix_for_bitmap()
    return Suspicion(
        "unwritten-tiles",
        writer,
        tr(
            "sprite {sprite} shows tile {tile}, at {address:#010x}, which nothing wrote",
            sprite=sprite.number,
            tile=(first - _TILES) // TILE_BYTES,
            address=first,
        ),
        tr("the sprite is invisible") if missing.all() else tr("that part is transparent"),
        fix,
    )


def _transparent(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    """Beside sprites that show, a blank one is a space or a spare, unless it was written alone."""
    first = _TILES + TILE_BYTES * sprite.tile
    writer = set_up.writer(first)
    if writer is None or set_up.have_ink(sprite.tile_addresses(), sprite.tile_bytes).any():
        return None
    is_alone = writer.start == first and writer.end <= int(sprite.tile_addresses().max()) + 64
    changes = (first, writer.end - first), (sprite.address + 4, 2)
    if is_alone and sprite.tile and not any(may_store(set_up.ctx, *span) for span in changes):
        return blank_tiles(sprite.name, first, writer)
    if _shows_other_sprites(set_up):
        return None
    return blank_tiles(sprite.name, first, writer)._replace(remedies=())


def _shifted(set_up: SetUp, sprite: Sprite, written: np.ndarray) -> Suspicion | None:
    """A picture of just this sprite's size was written a few tiles from where it starts."""
    write = set_up.provenance.last_write(int(written[0])) if len(written) else None
    count = sprite.width * sprite.height * sprite.tile_bytes // 64
    if write is None or write.writer.end - write.writer.start != count:
        return None
    tile = (write.writer.start - _TILES) // TILE_BYTES
    if tile == sprite.tile or not set_up.scene.tiles_in_a_row:
        return None
    return Suspicion(
        "unwritten-tiles",
        _tile_chooser(set_up, sprite),
        tr(
            "sprite {sprite} starts at tile {tile}, "
            "but {line} writes its picture from tile {first}",
            sprite=sprite.number,
            tile=sprite.tile,
            line=set_up.line_of(write.writer),
            first=tile,
        ),
        tr("its tiles are out of place, and some are missing"),
        tr("make the two agree: a tile's number is (address - 0x06010000) / 32"),
    )


def _shows_other_sprites(set_up: SetUp) -> bool:
    return any(set_up.have_ink(other.tile_addresses()).any() for other in set_up.distinct)


def _misplaced(set_up: SetUp, tile: int) -> Writer | None:
    """What wrote the only tiles that there are, if no background can be meant to show them."""
    if set_up.scene.is_bitmap:
        writers = set_up.provenance.video_writers(TILE_BYTES)
        return next((one for one in writers if one.start == tile - _UNDER_BITMAP), None)
    inked = [] if set_up.tiled else set_up.inked_tiles(0, hw.TILE_SPRITES)[:1].tolist()
    return set_up.writer(*(at + step for at in inked for step in range(0, TILE_BYTES, 2)))


def _has_half_the_bytes(set_up: SetUp, sprite: Sprite) -> bool:
    """Whether just the bytes of a picture of 16 colours are written, and they read as one."""
    start, count = _TILES + TILE_BYTES * sprite.tile, sprite.width * sprite.height // 2
    if start + 2 * count > VRAM + hw.VRAM_SIZE or (
        not set_up.scene.tiles_in_a_row and sprite.height > 8
    ):
        return False
    written = set_up.are_set(np.arange(start, start + 2 * count, 2))
    data = set_up.scene.memory.vram[start - VRAM :][:count]
    return bool(
        written[: count // 2].all() and not written[count // 2 :].any() and (data > 15).any()
    )


def _fits_16_colours(set_up: SetUp, sprite: Sprite) -> bool:
    """Whether all its tiles and colours would be there with 16, and its colours are not now."""
    oam = set_up.scene.memory.oam.copy()
    oam[4 * sprite.number] ^= MANY_COLOURS
    other = Sprite(set_up.scene.memory._replace(oam=oam), sprite.number)
    known = set_up.colours_set[SPRITE_COLOURS:]
    has_colours = [known[one.pixels[one.pixels != 0]].all() for one in (sprite, other)]
    return has_colours == [False, True] and bool(set_up.have_ink(other.tile_addresses()).all())


def _mid_frame(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    """One write holds a whole number of pictures of this size, and the sprite starts inside one."""
    first, size = (
        _TILES + TILE_BYTES * sprite.tile,
        sprite.width * sprite.height * sprite.tile_bytes // 64,
    )
    write = set_up.provenance.last_write(first) if size > TILE_BYTES else None
    if write is None or not write.writer.source or not set_up.scene.tiles_in_a_row:
        return None
    start, end = write.writer.start, write.writer.end
    if (end - start) % size or not (first - start) % size:
        return None
    users = [one for one in set_up.distinct if start <= _TILES + TILE_BYTES * one.tile < end]
    is_sheet = all(one.box == sprite.box for one in users)
    if not is_sheet or not set_up.have_ink(np.array([start]))[0]:  # a blank tile may come first
        return None
    return Suspicion(
        "sprite-shape",
        _tile_chooser(set_up, sprite),
        tr(
            "sprite {sprite} starts at tile {tile}, in the middle of one of the pictures that "
            "{line} loads",
            sprite=sprite.number,
            tile=sprite.tile,
            line=set_up.line_of(write.writer),
        ),
        tr("it shows a part of the picture, or pieces of several"),
        tr(
            "a tile's number counts 32 bytes: these pictures are {step} apart, from {first} on",
            step=size // TILE_BYTES,
            first=(start - _TILES) // TILE_BYTES,
        ),
        needs_source=True,
    )


def _depth(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    start, count = hw.TILE_SPRITES + TILE_BYTES * sprite.tile, sprite.width * sprite.height
    if sprite.colours == 256 or sprite.bank or start + count > hw.VRAM_SIZE:
        return None
    data = set_up.scene.memory.vram[start : start + count]
    if not colour_use.looks_like_256_colours(data) or not set_up.is_set(VRAM + start + count - 2):
        return None
    if not set_up.colours_set[SPRITE_COLOURS:][data[data != 0]].all():
        return None
    return colour_use.wrong_depth(
        sprite.name, 16, set_up.writer(sprite.address), colour_use.sprite_depth_bit()
    )


def _colours(set_up: SetUp, sprite: Sprite) -> Suspicion | None:
    known = set_up.colours_set[SPRITE_COLOURS:]
    bank = known[16 * sprite.bank :][:16] if sprite.colours == 16 else known
    if sprite.mode == "window" or bank[1:].all():
        return None
    used = np.flatnonzero(np.bincount(sprite.pixels.ravel())[1:]) + 1
    missing = used[~known[used]]
    if not len(missing):
        return None
    if short := short_copy(set_up, PALETTE + 2 * (SPRITE_COLOURS + missing), 2):
        return short
    if sprite.colours == 256 and colour_use.are_pairs(known, missing):
        return colour_use.wrong_depth(
            sprite.name, 256, set_up.writer(sprite.address), colour_use.sprite_depth_bit()
        )
    chooser = _tile_chooser(set_up, sprite)
    return colour_use.unwritten_colours(set_up, sprite.name, SPRITE_COLOURS + used, chooser)
