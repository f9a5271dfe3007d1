"""A routine that nothing calls, while the sprite, text, layer or tune that it is for is missing."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.empty_layers import is_empty
from gbakit.checks.picture.scene import VRAM
from gbakit.checks.picture.set_up import SetUp, Suspicion
from gbakit.checks.static_candidates import falling_into
from gbakit.machine.provenance import Writer
from gbakit.program import Program, Routine
from gbakit.program.own_files import is_library

_MOST_NESTED = 4  # calls

_known: WeakKeyDictionary[Program, list[Routine]] = WeakKeyDictionary()


def faults(set_up: SetUp) -> Iterator[Suspicion]:
    if set_up.program not in _known:
        unnamed = set_up.program.kept.answer("unnamed routines", lambda: _unnamed(set_up.program))
        _known[set_up.program] = [one for one in unnamed if not _is_referred_to(set_up, one)]
    for routine in _known[set_up.program]:
        if effect := _missing(set_up, routine):
            yield Suspicion(
                "missing-call",
                Writer(0, "cpu", _entry(set_up.program, routine)),
                tr("nothing calls {routine}", routine=routine.name),
                effect,
                tr(
                    "put `bl {routine}` where it belongs: before the main loop, or in each lap",
                    routine=routine.name,
                ),
            )


def _unnamed(program: Program) -> list[Routine]:
    """The program's routines whose names stand only once in its source."""
    own = {path for path in program.sources.files if not is_library(program, path)}
    routines = [one for one in program.routines if one.path in own and one.name != "main"]
    if any(path.suffix.lower() in (".c", ".cpp") for path in own):
        return []
    text = "\n".join(line for path in own for line in program.sources.file(path).masked_lines)
    words = text.split()
    whole, text = set(words), " ".join(words)
    # Most stand once with a colon and once without, which spares the search.
    rare = [one for one in routines if not {one.name, f"{one.name}:"} <= whole]
    return [one for one in rare if text.count(one.name) == 1 and one.start != hw.ROM << 24]


def _entry(program: Program, routine: Routine) -> int:
    return routine.start | (program.kind_at(routine.start) == "thumb")


def _is_referred_to(set_up: SetUp, routine: Routine) -> bool:
    """Under another name, as one that a macro makes; or by running into it."""
    program, entry = set_up.program, _entry(set_up.program, routine)
    if falling_into(program, routine) or entry.to_bytes(4, "little") in program.rom:
        return True
    for other in program.routines:
        if other != routine and other.path and not is_library(program, other.path):
            body = set_up.ctx.code.between(_entry(program, other), other.end)
            if any(routine.start <= (found.target or 0) < routine.end for found in body):
                return True
    return False


def _work_of(set_up: SetUp, routine: Routine, depth: int) -> tuple[set[str], set[int]]:
    """The library's routines that a routine leads to, and the constants on the way."""
    program, code = set_up.program, set_up.ctx.code
    if routine.path is None or is_library(program, routine.path):
        return {routine.name}, set()
    body = list(code.between(_entry(program, routine), routine.end))
    names: set[str] = set()
    constants = {value for found in body if (value := code.constant(found)) is not None}
    targets = {found.target or 0 for found in body if found.kind in ("call", "branch")}
    for callee in {program.routine_at(target & ~1) for target in targets} - {routine}:
        if callee and depth:
            more, values = _work_of(set_up, callee, depth - 1)
            names, constants = names | more, constants | values
    return names, constants


def _missing(set_up: SetUp, routine: Routine) -> str:
    """What is missing that the routine would bring about; empty if nothing is."""
    names, constants = _work_of(set_up, routine, _MOST_NESTED)
    empty = [layer for layer in set_up.tiled if is_empty(set_up, layer)]
    if names & {"sprite_add", "sprite_add_turned"} and (sheet := _unshown_sheet(set_up, constants)):
        return tr("`{asset}` is loaded, and no sprite shows it", asset=sheet)
    for layer in empty:
        if set_up.is_text(layer):
            is_drawn = any(name.startswith("text_") for name in names)
        else:
            is_drawn = any(name.startswith("map_") for name in names)
            is_drawn |= any(0 <= at - layer.map_address < layer.map_bytes for at in constants)
        if is_drawn:
            return tr("BG{layer} is on, and has nothing to show", layer=layer.number)
    is_silent = set_up.ctx.io(hw.SOUNDCNT_X) and not any(set_up.ctx.machine.sounds_started)
    return tr("nothing is heard") if "music_play" in names and is_silent else ""


def _unshown_sheet(set_up: SetUp, constants: set[int]) -> str:
    """A sheet that is loaded, whose shape is among the constants, and that no sprite has."""
    for load in set_up.loads:
        if load.start < VRAM + hw.TILE_SPRITES or set_up.constant(load, "SHAPE") not in constants:
            continue
        if not any(load.holds(sprite.tile_addresses()).any() for sprite in set_up.distinct):
            return load.asset
    return ""
