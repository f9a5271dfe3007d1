"""A screen of one plain colour though there is a picture, with no store left to change that."""

from collections.abc import Iterator

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.hidden_picture import fix_for_black, has_ended
from gbakit.checks.picture.colour_use import shown_colours
from gbakit.checks.picture.scene import PALETTE, SPRITE_COLOURS, Layer
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.machine.provenance import Writer

_SET_UP_FRAMES = 4  # a later store may be the last step of a fade or a slide
_SMALLEST_SIDE = 128  # pixels of an affine layer


def backgrounds(set_up: SetUp) -> Iterator[Suspicion]:
    for layer in set_up.scene.layers:
        if layer.is_drawn and layer.kind != "regular":
            yield from _moved_away(set_up, layer)
    yield from _black_on_black(set_up, sprites=False)


def sprites(set_up: SetUp) -> Iterator[Suspicion]:
    if set_up.scene.sprites_on:
        yield from _black_on_black(set_up, sprites=True)


def _is_lasting(set_up: SetUp, start: int, size: int) -> bool:
    return set_up.is_final or not may_store(set_up.ctx, start, size)


def _is_plain_from_start(set_up: SetUp, address: int) -> bool:
    """Whether the screen is one colour, and the halfword to blame was written while setting up."""
    write = set_up.provenance.last_write(address)
    if write is None or write.frame >= _SET_UP_FRAMES:
        return False
    picture = set_up.scene.picture()
    return bool((picture == picture[0, 0]).all()) and not set_up.changes_in_mid_frame


def _unseen(writer: Writer | None, why: str, effect: str, fix: str) -> Suspicion:
    message = tr("nothing that was drawn can be seen: {why}", why=why)
    return Suspicion("nothing-displayed", writer, message, effect, fix)


def _moved_away(set_up: SetUp, layer: Layer) -> Iterator[Suspicion]:
    x, y = (value >> 8 for value in layer.origin)
    address = layer.matrix_address + (8 if abs(x) >= abs(y) else 12)
    if max(abs(x), abs(y)) < _SMALLEST_SIDE or not _is_lasting(set_up, layer.matrix_address, 16):
        return
    if layer.kind == "bitmap":
        is_away = set_up.scene.memory.vram.any() and not set_up.scene.indices([2]).any()
        is_away = is_away and (abs(x) >= hw.WIDTH or abs(y) >= hw.HEIGHT)
    else:
        is_away = layer.entries.any() and not layer.on_screen.any()
    if is_away and _is_plain_from_start(set_up, address):
        yield _unseen(
            set_up.writer(address),
            tr(
                "the screen starts at ({x}, {y}) in BG{layer}, far outside its picture",
                x=x,
                y=y,
                layer=layer.number,
            ),
            tr("only the backdrop colour shows"),
            tr(
                "REG_BG{layer}X and REG_BG{layer}Y have 8 fraction bits: store pixels << 8",
                layer=layer.number,
            ),
        )


def _black_on_black(set_up: SetUp, sprites: bool) -> Iterator[Suspicion]:
    palette = set_up.scene.memory.palette
    if has_ended(set_up.ctx) and not palette.any() and not set_up.scene.sprites_on:
        return  # `hidden_picture` has said so at once
    is_all_black = not palette[SPRITE_COLOURS * sprites :][1:SPRITE_COLOURS].any()
    if not set_up.is_final and (
        not is_all_black or may_store(set_up.ctx, PALETTE, hw.PALETTE_SIZE)
    ):
        return
    used = shown_colours(set_up, sprites)
    if not len(used) or palette[used].any() or not set_up.colours_set[used].all():
        return
    address = PALETTE + 2 * int(used[0])
    if _is_plain_from_start(set_up, address) and not set_up.scene.picture().any():
        yield _unseen(
            set_up.writer(address),
            tr("the colour at {address:#010x} is 0, like all that are in use", address=address),
            tr("everything is drawn in black on black"),
            fix_for_black(),
        )
