"""Why a screen shows nothing of what was drawn."""

from typing import NamedTuple

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_later
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.picture.authors import is_own, own_places
from gbakit.machine import incidents
from gbakit.machine.provenance import Writer

# Bits of DISPCNT (GBATEK, "LCD I/O Display Control").
_PAGE, _BACKGROUNDS, _BG2 = 0x0010, 0x0F00, 0x0400
_LAYERS = 0x1F00
_LINE_ASKS = 0x20  # in DISPSTAT
_TILED_LAYERS = ("BG0, BG1, BG2, BG3", "BG0, BG1, BG2", "BG2, BG3")  # of Modes 0, 1 and 2


class _Reason(NamedTuple):
    """Three templates."""

    why: str
    effect: str
    fix: str


_BACKDROP = tr_later("only the backdrop colour shows")
_BLACK = tr_later("everything is drawn in black on black")
_WHITE = tr_later("the screen stays white")

_NEVER_SET = _Reason(
    tr_later("REG_DISPCNT ({control:#06x}) has never been set"),
    _WHITE,
    tr_later("store a mode and a layer to REG_DISPCNT (0x04000000), such as 0x0403 for Mode 3"),
)
_NO_BITMAP = _Reason(
    tr_later("REG_DISPCNT ({control:#06x}) chooses Mode {mode} but leaves BG2 off"),
    tr_later("the bitmap is BG2, so only the backdrop colour shows"),
    tr_later("set BG2_ON (bit 10) too: store {with_bg2:#06x}, with `strh`"),
)
_REASONS = {
    incidents.BLANKED: _Reason(
        tr_later("REG_DISPCNT ({control:#06x}) has forced blank (bit 7) on"),
        _WHITE,
        tr_later("clear bit 7 when all is ready"),
    ),
    incidents.NO_SUCH_MODE: _Reason(
        tr_later("REG_DISPCNT ({control:#06x}) chooses Mode {mode}"),
        tr_later("there are only Modes 0 to 5, so only the backdrop colour shows"),
        tr_later("bits 0-2 hold the mode"),
    ),
    incidents.NO_LAYER: _Reason(
        tr_later("REG_DISPCNT ({control:#06x}) turns on no layer that Mode {mode} has"),
        _BACKDROP,
        tr_later("turn on one of {layers} (bits 8-11) or the sprites (bit 12); Mode 3 is 0x0403"),
    ),
    incidents.NO_COLOURS: _Reason(
        tr_later(
            "REG_DISPCNT ({control:#06x}) chooses Mode {mode}, whose colours come from the "
            "palette, and that is all black"
        ),
        _BLACK,
        tr_later(
            "store colours at 0x05000000, or choose Mode 3 (0x0403), where a pixel is a colour"
        ),
    ),
    incidents.OTHER_PAGE: _Reason(
        tr_later("REG_DISPCNT ({control:#06x}) shows page {page}, and the drawing is on the other"),
        tr_later("an empty page shows"),
        tr_later("flip bit 4 after drawing, or draw at {page_address:#010x}"),
    ),
    incidents.NO_SCALE: _Reason(
        tr_later(
            "REG_DISPCNT ({control:#06x}) shows BG2, "
            "whose scale (REG_BG2PA to REG_BG2PD) is all zeros"
        ),
        tr_later("one pixel is stretched over the whole screen"),
        tr_later("store 0x0100 to REG_BG2PA and REG_BG2PD"),
    ),
    incidents.SPRITES_OFF: _Reason(
        tr_later("REG_DISPCNT ({control:#06x}) leaves the sprites off, and only they were drawn"),
        tr_later("an empty bitmap shows"),
        tr_later("set bit 12 too"),
    ),
    incidents.FADED: _Reason(
        tr_later(
            "REG_DISPCNT ({control:#06x}) turns on only layers "
            "that REG_BLDCNT and REG_BLDY fade out fully"
        ),
        tr_later("they are all black or all white"),
        tr_later("store less than 16 to REG_BLDY; 0 is no fade"),
    ),
}


def _reason(ctx: IncidentContext) -> _Reason:
    if ctx.value == incidents.BLANKED and not ctx.pc:
        return _NEVER_SET
    if ctx.value == incidents.NO_LAYER and ctx.video_mode >= 3:
        return _NO_BITMAP
    return _REASONS[ctx.value]


def has_ended(ctx: IncidentContext) -> bool:
    """Whether the program is in a branch to itself, which no interrupt can disturb."""
    here = ctx.code.at(ctx.registers[hw.PC])
    is_stuck = here.kind == "branch" and here.target == here.address and not here.is_conditional
    can_be_interrupted = ctx.io(hw.IME) and ctx.io(hw.IE) and not ctx.status & hw.CPSR_NO_IRQ
    return is_stuck and not can_be_interrupted


def _first_own_drawing(ctx: IncidentContext) -> int | None:
    """Where the first drawing was done in the library: the program's call that led to it."""
    site = ctx.machine.checking.first_drawing_site
    writers = [one for one in ctx.machine.provenance.video_writers(2) if one.site == site]
    first = min(writers, key=lambda writer: writer.first_cycle, default=None)
    if first is None or is_own(ctx.program, first):
        return None
    return own_places(ctx.program, first)[0].address


def _stored_beside(ctx: IncidentContext) -> int:
    """The offset of a register after DISPCNT that has what would turn a layer on; or 0."""
    for offset in (hw.GREENSWAP, hw.DISPSTAT):
        is_line = offset == hw.DISPSTAT and (ctx.io(offset) & _LINE_ASKS or ctx.io(offset) >> 15)
        is_stored = ctx.machine.checking.last_writer(offset)
        if is_stored and not is_line and (ctx.io(offset) & _LAYERS or offset == hw.GREENSWAP):
            return offset
    return 0


def fix_for_black() -> str:
    return tr("a colour is a halfword: red | (green << 5) | (blue << 10), each 0 to 31")


def _black_colour(ctx: IncidentContext) -> Writer | None:
    """What stored one or two colours after the backdrop's, in a palette that is all zeros."""
    provenance = ctx.machine.provenance
    numbers = set(provenance.writer_numbers((hw.PALETTE << 24) + 2, 510).tolist()) - {0}
    writers = (provenance.writer(number) for number in sorted(numbers))
    return next((one for one in writers if one.site and one.end - one.start <= 4), None)


def hidden(ctx: IncidentContext) -> Finding:
    control, mode, checking = ctx.io(hw.DISPCNT), ctx.video_mode, ctx.machine.checking
    page = int(bool(control & _PAGE))
    arguments = {
        "control": control,
        "mode": mode,
        "layers": _TILED_LAYERS[mode] if mode < 3 else "BG2",
        "with_bg2": (control & ~_BACKGROUNDS) | _BG2,
        "page": page,
        "page_address": (hw.VRAM << 24) + page * hw.SECOND_PAGE,
    }
    why, effect, fix = (tr(template, **arguments) for template in _reason(ctx))
    if ctx.pc and control < 10_000 and control % 1000 in (403, 404, 405):
        fix = tr("{decimal} is decimal: write {code}", decimal=control, code=f"0x{control:04}")
    at = ctx.pc or checking.first_drawing_site or ctx.program.symbols.get("main") or hw.ROM << 24
    if ctx.value == incidents.FADED:
        at = checking.last_writer(hw.BLDY)
    elif ctx.value == incidents.NO_SCALE:
        at = checking.last_writer(hw.BG2PA) or at
    elif ctx.value == incidents.NO_COLOURS and (black := _black_colour(ctx)):
        at = own_places(ctx.program, black)[0].address or at
        fix = tr("this stores 0, which is black: {fix}", fix=fix_for_black())
    ctx.forget_calls()
    if not ctx.pc and (beside := _stored_beside(ctx)):
        at = checking.last_writer(beside)
        fix = tr(
            "this stores to {address:#010x}, and REG_DISPCNT is at 0x04000000",
            address=(hw.IO << 24) + beside,
        )
    elif not ctx.pc:
        at = _first_own_drawing(ctx) or at
    return ctx.finding(
        "error" if has_ended(ctx) else "warning",
        "nothing-displayed",
        tr("nothing that was drawn can be seen: {why}", why=why),
        effect,
        fix,
        at,
    )
