"""Arguments that are not of the kind that a routine's header takes."""

from typing import NamedTuple

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_later
from gbakit.checks.incident_context import IncidentContext, number
from gbakit.checks.usage.blame import at_own_line, in_library
from gbakit.checks.usage.rule_book import Entry
from gbakit.program.instructions import register_name
from gbakit.source.header_rules import Argument

_WANTED = {
    "sprites": tr_later("{routine} takes a sprite sheet in {register}, but gets {given}"),
    "tiles": tr_later("{routine} takes a tile set or a map in {register}, but gets {given}"),
    "sample": tr_later("{routine} takes a sample in {register}, but gets {given}"),
    "track": tr_later("{routine} takes a track in {register}, but gets {given}"),
    "string": tr_later("{routine} takes a string in {register}, but gets {given}"),
    "routine": tr_later("{routine} takes a routine in {register}, but gets {given}"),
    "variable": tr_later("{routine} takes an address in RAM in {register}, but gets {given}"),
    "address": tr_later("{routine} takes an address in {register}, but gets {given}"),
    "number": tr_later("{routine} takes a number in {register}, but gets {given}"),
    "one bit": tr_later("{routine} takes a single bit in {register}, but gets {given}"),
    "range": tr_later("{routine} takes {low} to {high} in {register}, but gets {given}"),
    "bits": tr_later("{routine} takes only the bits {mask} in {register}, but gets {given}"),
}
_ASSETS = {
    "sprites": tr_later("the sprite sheet {label}"),
    "tiles": tr_later("the tiles {label}"),
    "sample": tr_later("the sample {label}"),
}
# The tables that `gbakit asset` writes beside an asset's record: see docs/assets.md.
_PARTS = ("_tiles", "_palette", "_map", "_frames", "_samples")
_GRAPHICS = ("sprites", "tiles")
_TRACK_NOTES, _TRACK_LOOP, _NOISE, _HIGHEST_NOTE = 4, 254, 3, 72  # as in sound.s and notes.s
_FAR = 0x4000  # outside its range, for a value that was worked out
_NUMBER_DIRECTIVES = (".word", ".long", ".int", ".4byte", ".hword", ".short", ".2byte")
_TWO_LETTERS = 0x2000  # the least word that begins with two
_LONGEST = 0x4000  # bytes of a track or a string that are read


class _Fault(NamedTuple):
    """`given` and `fix` are empty where nothing can be said beyond the value."""

    given: str = ""
    fix: str = ""


def checked(ctx: IncidentContext, entry: Entry, argument: Argument) -> Finding | None:
    value, kind, rule = ctx.value, argument.kinds[0], entry.rule
    is_near = rule.low - _FAR <= hw.signed(value) <= rule.high + _FAR
    if argument.only_constants and is_near and _constant(ctx, argument) != value:
        return None
    faults = [_fault(ctx, one, argument) for one in argument.kinds]
    if faults[0] is None:
        return _tracks_on_one_channel(ctx, entry, argument)
    if None in faults:
        return None
    register = register_name(argument.register)
    message = tr(
        _WANTED[kind],
        routine=entry.subject,
        register=register,
        given=faults[0].given or _described(ctx, value),
        **({"low": rule.low, "high": rule.high} if kind == "range" else {}),
        **({"mask": number(~rule.spare_bits & hw.WORD)} if kind == "bits" else {}),
    )
    effect = tr("{routine} trusts its arguments, and does the wrong thing", routine=entry.subject)
    if argument.only_constants:
        effect = tr("{routine} leaves out what is outside that range", routine=entry.subject)
    fix = faults[0].fix or _general_fix(ctx, entry, argument)
    return at_own_line(ctx, ctx.warning("wrong-argument", message, effect, fix))


def _tracks_on_one_channel(
    ctx: IncidentContext, entry: Entry, argument: Argument
) -> Finding | None:
    """The library's `music_play` starts both of its tracks at once."""
    if (entry.subject, argument.register) != ("music_play", 1):
        return None
    melody, bass = (ctx.code.read(address, 1) for address in (ctx.registers[0], ctx.value))
    if melody != bass or not in_library(ctx, ctx.place(entry.routine.start)):
        return None
    finding = ctx.warning(
        "wrong-argument",
        tr("music_play gets two tracks for the same channel"),
        tr("a channel plays one track at a time, so only one is heard"),
        tr("start one with SOUND_MELODY and the other with SOUND_BASS; for no bass, set r1 to 0"),
    )
    return at_own_line(ctx, finding)


def _label_on(ctx: IncidentContext, address: int) -> str:
    """Data may lie at an odd address."""
    found = ctx.program.label_at(address)
    return found[0] if found and not found[1] else ""


def _described(ctx: IncidentContext, value: int) -> str:
    label = _label_on(ctx, value) if value >= (hw.EWRAM << 24) else ""
    if not label:
        return number(value)
    if kind := _asset_kind(ctx, label):
        return tr(_ASSETS[kind], label=label)
    return tr("the address of {label}", label=label)


def _general_fix(ctx: IncidentContext, entry: Entry, argument: Argument) -> str:
    register, label = register_name(argument.register), _label_on(ctx, ctx.value)
    if label and argument.kinds[0] in ("number", "range", "bits") and (ctx.value >> 24) < hw.IO:
        return tr(
            "`ldr {register}, ={label}` gives the address: "
            "go on with `ldr {register}, [{register}]`",
            register=register,
            label=label,
        )
    if setter := ctx.code.setter(argument.register, ctx.pc):
        return tr(
            "check {register}, which is set at {place}, against the `in:` line of {routine}",
            register=register,
            place=ctx.place(setter.address),
            routine=entry.subject,
        )
    return tr(
        "set {register} just before the call: any other call may have changed it", register=register
    )


def _fault(ctx: IncidentContext, kind: str, argument: Argument) -> _Fault | None:
    value = ctx.value
    if kind == "0":
        return _Fault() if value else None
    if kind == "one bit":
        return _Fault() if value.bit_count() != 1 else None
    if kind == "number":
        is_plain = not _in_rom(value) or _constant(ctx, argument) == value
        return _Fault() if is_plain and _label_on(ctx, value) else None
    if kind in ("range", "bits", "variable", "address") or not ctx.code.read(value, 1):
        return _Fault()
    if not hw.EWRAM <= (value >> 24) < hw.EEPROM:
        return _Fault()
    is_code = ctx.program.kind_at(value & ~1) in ("arm", "thumb")
    if kind == "routine":
        return _Fault() if ctx.program.kind_at(value) == "data" and _in_rom(value) else None
    label = _label_on(ctx, value)
    if is_code or (label and _asset_kind(ctx, label) not in ("", kind)):
        return _Fault()
    if label and (whole := _asset_around(ctx, label)):
        fix = tr("give the asset's own name, {asset}", asset=whole)
        return _Fault("", fix if _asset_kind(ctx, whole) == kind else "")
    if kind == "string":
        return _string_fault(ctx, label)
    return _track_fault(ctx, label) if kind == "track" else _record_fault(ctx, kind)


def _in_rom(address: int) -> bool:
    return (address >> 24) >= hw.ROM


def _constant(ctx: IncidentContext, argument: Argument) -> int | None:
    setter = ctx.code.setter(argument.register, ctx.pc)
    return ctx.code.constant(setter) if setter and not setter.is_conditional else None


def _asset_kind(ctx: IncidentContext, label: str) -> str:
    """By the tables that stand beside a label; empty if it is no asset's record."""
    labels = ctx.program.labels
    first = ctx.code.number(labels[label]) if label in labels else None
    if first == labels.get(f"{label}_samples", -1):
        return "sample"
    if first != labels.get(f"{label}_tiles", -1):
        return ""
    if f"{label}_frames" in labels:
        return "sprites"
    return "tiles" if f"{label}_map" in labels else ""


def _asset_around(ctx: IncidentContext, label: str) -> str:
    wholes = (label.removesuffix(part) for part in _PARTS if label.endswith(part))
    return next((whole for whole in wholes if _asset_kind(ctx, whole)), "")


def _record_fault(ctx: IncidentContext, kind: str) -> _Fault | None:
    """A record that was written by hand starts with an address too, unless it has no tiles."""
    address, count = ctx.code.number(ctx.value), ctx.code.number(ctx.value + 4)
    is_empty = kind in _GRAPHICS and not count and ctx.code.number(ctx.value + 16)
    return None if hw.EWRAM <= (address >> 24) < hw.EEPROM or is_empty else _Fault()


def _own_bytes(ctx: IncidentContext) -> bytes:
    """From the argument up to the next label."""
    return ctx.code.read(ctx.value, min(ctx.program.room_at(ctx.value) or _LONGEST, _LONGEST))


def _is_number(ctx: IncidentContext, label: str) -> bool:
    """Whether a variable holds no text, and is declared as a word or is loaded as one."""
    if (ctx.program.room_at(ctx.value) or 0) > 4 or ctx.code.number(ctx.value) >= _TWO_LETTERS:
        return False
    for one in (one for file in ctx.program.sources for one in file.find_text(label)):
        later = (s for s in one.file.statements_from(one.line) if s.word and s != one)
        after = next(later, one)
        is_label = any(token.text == label for token in one.labels)
        if is_label and (one.word or after.word) in _NUMBER_DIRECTIVES:
            return True
        is_address = one.word == "ldr" and one.operands.endswith(f"={label}")
        if is_address and after.word == "ldr" and f"[{one.arguments[0].text}]" in after.operands:
            return True
    return False


def _string_fault(ctx: IncidentContext, label: str) -> _Fault | None:
    if label and not _in_rom(ctx.value) and _is_number(ctx, label):
        return _Fault(
            tr("{label}, which is a variable that holds a number", label=label),
            tr("to show a number, load it and call text_number"),
        )
    if _in_rom(ctx.value) and 0 < ctx.code.number(ctx.value, 1) < ord("\t"):
        return _Fault()
    if not label or not _in_rom(ctx.value) or 0 in (text := _own_bytes(ctx)):
        return None
    if len(text) == _LONGEST or text.endswith((b"\n", b" ")):
        return None  # it may go on, on purpose, into the string that follows
    return _Fault(
        tr("{label}, which has no zero byte at its end", label=label),
        tr("write `.asciz` for `.ascii`, at {place}", place=ctx.program.place(ctx.value)),
    )


def _track_fault(ctx: IncidentContext, label: str) -> _Fault | None:
    data, address = _own_bytes(ctx), ctx.value

    def fault(given: str, fix: str) -> _Fault:
        name, place = label or f"{address:#010x}", ctx.program.place(address)
        return _Fault(tr(given, label=name), tr(fix, place=place))

    if len(data) <= _TRACK_NOTES or data[0] > _NOISE:
        layout = tr("a track starts with its channel, 0 to 3, its priority and its tone")
        return _Fault("", layout) if ctx.code.number(address, 1) > _NOISE else None
    if address & 1:
        given = tr_later("{label}, which is at an odd address")
        return fault(given, tr_later("put `.balign 2` before it, at {place}"))
    channel, tone, notes = data[0], int.from_bytes(data[2:4], "little"), data[_TRACK_NOTES::2]
    end = next((at for at, note in enumerate(notes) if note >= _TRACK_LOOP), None)
    if end is None:
        after = ctx.code.read(address + len(data), _TRACK_NOTES)
        is_inner_label = not len(data) % 2 and after[:1] > bytes([_NOISE]) and _ends_soon(ctx)
        if is_inner_label or len(data) == _LONGEST or not _in_rom(address):
            return None
        fix = tr_later(
            "at {place}, give each note its frames, and end with TRACK_END or TRACK_LOOP"
        )
        return fault(tr_later("{label}, whose notes have no end"), fix)
    if channel != _NOISE and max(notes[:end], default=0) > _HIGHEST_NOTE:
        fix = tr_later("at {place}, write notes from C2 to B7, each followed by its frames")
        return fault(tr_later("{label}, which has a note that does not exist"), fix)
    if any(notes[:end]) and not (tone & 0xE000 if channel == 2 else tone & 0xF800):
        fix = tr_later(
            "at {place}, add a volume to the tone, such as 12 * TONE_VOLUME, or BASS_LOUD for "
            "the bass"
        )
        return fault(tr_later("{label}, whose tone has no volume"), fix)
    return None


def _ends_soon(ctx: IncidentContext) -> bool:
    """Whether the notes, read on past any label, are all notes up to an end."""
    for note in ctx.code.read(ctx.value, _LONGEST)[_TRACK_NOTES::2]:
        if note > _HIGHEST_NOTE:
            return note >= _TRACK_LOOP
    return False
