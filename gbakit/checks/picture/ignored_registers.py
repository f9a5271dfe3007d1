"""A register that is written and has no effect, for want of another setting."""

from collections.abc import Iterator

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.future_stores import may_store
from gbakit.checks.picture.scene import IO, SPRITE_LAYER, Layer
from gbakit.checks.picture.set_up import Remedy, SetUp, Suspicion
from gbakit.machine.video import backgrounds as bg
from gbakit.machine.video import sprite_bits
from gbakit.machine.video.registers import LAYERS_SHIFT, WIN0, WINDOWS

_NO_EFFECT, _BLEND = 0, 1  # in bits 6-7 of BLDCNT
_EFFECT, _FIRST_TARGETS, _BACKDROP = 0xC0, 0x3F, 0x20
_IN_WINDOWS = 0x2020  # the bits of WININ and WINOUT that allow effects
_FULL_FADE, _SET_UP_FRAMES = 16, 4
_UNMOVED = (bg.ONE, 0, 0, bg.ONE, 0, 0)


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    if set_up.switches_in_mid_frame:
        return
    for layer in set_up.scene.layers:
        yield from _scrolling(set_up, layer)
    yield from _windows(set_up)
    if set_up.changes_in_mid_frame:
        return
    yield from _blending(set_up)
    yield from _mosaic(set_up)


def _ignored(
    set_up: SetUp, offset: int, why: str, fix: str, remedies: tuple[Remedy, ...] | None
) -> Suspicion:
    name = f"REG_{hw.io_registers()[offset].name}"
    return Suspicion(
        "ignored-register",
        set_up.writer(IO + offset),
        tr("this writes {register}, but {reason}", register=name, reason=why),
        tr("nothing changes on the screen"),
        fix,
        remedies,
        set_up.scene.register(offset),
    )


def _scrolling(set_up: SetUp, layer: Layer) -> Iterator[Suspicion]:
    history, number, mode = set_up.history, layer.number, set_up.scene.mode
    is_regular, is_transformed = (
        (bits >> number) & 1 for bits in (history.ever_regular, history.ever_transformed)
    )
    scrolled = layer.scroll_address - IO + (0 if layer.scroll[0] else 2)
    change_of_mode = (Remedy(hw.DISPCNT),)
    if any(layer.scroll) and not is_regular and layer.is_drawn and _is_unmoved(layer):
        why = tr("in Mode {mode}, BG{layer} ignores its scroll registers", mode=mode, layer=number)
        fix = tr(
            "move it with REG_BG{layer}X and REG_BG{layer}Y: words, with 8 fraction bits",
            layer=number,
        )
        yield _ignored(set_up, scrolled, why, fix, change_of_mode)
    elif any(layer.scroll) and not (is_regular or is_transformed or layer.control):
        is_alone = not any(any(one.scroll) for one in set_up.tiled)
        if is_alone:
            why = tr("BG{layer} is neither set up nor drawn", layer=number)
            fix = tr("each layer has its own pair: BG0's at 0x04000010, and the next 4 bytes on")
            remedies = (Remedy(hw.DISPCNT, 1 << (LAYERS_SHIFT + number)),)
            yield _ignored(set_up, scrolled, why, fix, remedies)
    if number >= 2 and layer.is_drawn and not is_transformed and not any(layer.scroll):
        values = (*layer.matrix, *layer.origin)
        moved = [index for index in range(6) if values[index] not in (0, _UNMOVED[index])]
        if moved:
            offset = layer.matrix_address - IO + (0, 2, 4, 6, 8, 12)[moved[-1]]
            why = tr("in Mode {mode}, BG{layer} has no matrix or origin", mode=mode, layer=number)
            fix = tr(
                "scroll it with REG_BG{layer}HOFS and REG_BG{layer}VOFS; "
                "to turn or scale it, choose Mode 2",
                layer=number,
            )
            yield _ignored(set_up, offset, why, fix, change_of_mode)


def _is_unmoved(layer: Layer) -> bool:
    return not any(layer.origin)


def _windows(set_up: SetUp) -> Iterator[Suspicion]:
    for number in range(2):
        across, down = (set_up.scene.register(at + 2 * number) for at in (hw.WIN0H, hw.WIN0V))
        if across and down and not set_up.history.ever_on & (WIN0 << number):
            why = tr("REG_DISPCNT leaves window {window} off", window=number)
            fix = tr("set bit {bit} of REG_DISPCNT", bit=13 + number)
            remedies = (Remedy(hw.DISPCNT, WIN0 << number),)
            yield _ignored(set_up, hw.WIN0H + 2 * number, why, fix, remedies)._replace(
                activity=None
            )


def _blending(set_up: SetUp) -> Iterator[Suspicion]:
    scene = set_up.scene
    control, weights, fade = (scene.register(at) for at in (hw.BLDCNT, hw.BLDALPHA, hw.BLDY))
    effect = (control & _EFFECT) >> 6
    drawn = ((set_up.history.ever_on >> LAYERS_SHIFT) & 31) | _BACKDROP
    if not (control or weights or fade):
        return
    absent = ((control | (control >> 8)) & 31 & ~drawn) << LAYERS_SHIFT
    remedies = (Remedy(hw.BLDCNT), *([Remedy(hw.DISPCNT, absent)] if absent else []))
    see_through = scene.sprites_on and any(one.mode == "blended" for one in set_up.placed)
    has_only_second_targets = (control >> 8) & drawn and not control & _FIRST_TARGETS
    if has_only_second_targets and scene.sprites_on and weights and not set_up.is_final:
        see_through |= effect <= _BLEND and not fade  # such sprites may come later
    fix = tr(
        "REG_BLDCNT has the layers to change in bits 0-5, the effect in bits 6-7 "
        "(1 blends, 2 whitens, 3 darkens), and the layers to blend with in bits 8-13"
    )
    if effect == _NO_EFFECT and not see_through:
        if (fade or weights) and not set_up.history.ever_blended:
            why = tr("REG_BLDCNT chooses no effect")
            found = _ignored(
                set_up, hw.BLDY if fade else hw.BLDALPHA, why, fix, (Remedy(hw.BLDCNT, _EFFECT),)
            )
            yield found._replace(writer=set_up.writer(IO + hw.BLDCNT) if control else found.writer)
    elif not see_through and not control & drawn & _FIRST_TARGETS:
        if fade if effect > _BLEND else weights:
            why = tr("no layer that is drawn is chosen to change")
            yield _ignored(set_up, hw.BLDCNT, why, fix, remedies)._replace(activity=None)
    elif (effect == _BLEND or see_through) and not (control >> 8) & drawn and effect <= _BLEND:
        why = tr("no layer that is drawn is chosen to blend with")
        offset = hw.BLDCNT if control else hw.BLDALPHA
        yield _ignored(set_up, offset, why, fix, remedies)._replace(activity=None)
    elif (
        scene.control & WINDOWS
        and not (scene.register(hw.WININ) | scene.register(hw.WINOUT)) & _IN_WINDOWS
    ):
        why = tr("a window is on, and lets effects through nowhere")
        fix = tr("set bit 5 of REG_WININ or REG_WINOUT too")
        remedies = tuple(map(Remedy, (hw.DISPCNT, hw.WININ, hw.WINOUT)))
        yield _ignored(set_up, hw.BLDCNT, why, fix, remedies)._replace(activity=None)
    elif effect > _BLEND and not set_up.is_set(IO + hw.BLDY):
        why = tr("the strength of the fade, in REG_BLDY, was never set")
        fix = tr("store 0 to 16 there: 16 is wholly white or black")
        yield _ignored(set_up, hw.BLDCNT, why, fix, (Remedy(hw.BLDY),))._replace(activity=None)
    elif effect > _BLEND and fade & _FULL_FADE and control & drawn & 31:
        if drawn & ~control & 31 or scene.control & WINDOWS:  # or else `hidden_picture` says so
            yield from _faded_out(set_up)
    elif effect == _BLEND and not set_up.is_set(IO + hw.BLDALPHA):
        why = tr("the weights in REG_BLDALPHA were never set")
        fix = tr("store two weights of 0 to 16 there, such as 0x0808 for half of each")
        found = _ignored(set_up, hw.BLDCNT, why, fix, (Remedy(hw.BLDALPHA),))
        yield found._replace(
            effect=tr("where the layers meet, the picture is black"), activity=None
        )


def _faded_out(set_up: SetUp) -> Iterator[Suspicion]:
    """From the start, and with no store left that could fade in."""
    write = set_up.provenance.last_write(IO + hw.BLDY)
    if write and write.frame < _SET_UP_FRAMES and not may_store(set_up.ctx, IO + hw.BLDCNT, 6):
        yield Suspicion(
            "wholly-covered",
            write.writer,
            tr("this fades out fully the layers that REG_BLDCNT chooses, and nothing fades in"),
            tr("they are all black or all white"),
            tr("store less than 16 to REG_BLDY; 0 is no fade"),
        )


def _mosaic(set_up: SetUp) -> Iterator[Suspicion]:
    scene = set_up.scene
    if not scene.register(hw.MOSAIC) or any(layer.control & bg.MOSAIC for layer in scene.layers):
        return
    if SPRITE_LAYER in scene.layers_on and (scene.memory.oam[::4] & sprite_bits.MOSAIC).any():
        return
    why = tr("no layer or sprite has mosaic on")
    fix = tr("set bit 6 of the layer's REG_BGxCNT, or bit 12 of the sprite's attribute 0")
    remedies = tuple(Remedy(hw.BG0CNT + 2 * number, bg.MOSAIC) for number in range(4))
    yield _ignored(set_up, hw.MOSAIC, why, fix, () if scene.sprites_on else remedies)
