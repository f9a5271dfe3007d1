"""Slips that the source shows by itself. Each is reported when its instruction first runs."""

import re
from collections.abc import Iterator
from itertools import takewhile

from gbakit.checks.bios import RESETS
from gbakit.checks.instructions import Instruction, decode, numbers
from gbakit.checks.scene import Scene
from gbakit.checks.stack import register_list
from gbakit.findings import Finding
from gbakit.machine.cpu.state import LR, PC
from gbakit.program import Program, Routine

_SAYS_SO = re.compile(
    r"(?:@|//|/\*).*\b(?:fall|drop|runs? on|go(?:es)? on|continu|cai\b|segue)", re.IGNORECASE
)
_KEPT = range(4, 12)  # the registers that a routine pushes only to give them back


def find(program: Program) -> list[int]:
    """The addresses of the instructions to judge."""
    routines = [routine for routine in program.routines if routine.path]
    found = [_open_end(program, routine) for routine in routines]
    found += [pair[1] for routine in routines if (pair := _crossed_pop(program, routine))]
    return sorted(one.address for one in found if one)


def _at(program: Program, address: int) -> Instruction | None:
    kind = program.kind_at(address)
    if kind not in ("arm", "thumb"):
        return None
    return decode(program.bytes_at(address, 4), address | (kind == "thumb"))


def _open_end(program: Program, routine: Routine) -> Instruction | None:
    """The instruction before a routine, if the CPU goes on from it. A call may never return."""
    kind = program.kind_at(routine.start)
    last = _at(program, routine.start - (2 if kind == "thumb" else 4))
    if last is None or program.kind_at(last.address & ~1) != kind or last.is_padding:
        return None
    if last.kind in ("call", "other") or (last.kind == "swi" and last.word >> 16 & 0xFF in RESETS):
        return None
    return last if last.is_conditional or not last.jumps else None


def _to_return(program: Program, routine: Routine) -> Iterator[Instruction]:
    address = routine.start
    while address < routine.end and (found := _at(program, address)):
        yield found
        if found.sets(PC) and not found.is_conditional:
            return
        address += found.size


def _crossed_pop(program: Program, routine: Routine) -> tuple[Instruction, Instruction] | None:
    """A push that starts a routine without a header, and the pop that gives its words to others."""
    first = _at(program, routine.start) if routine.changes is None else None
    if first is None or not first.pushes:
        return None
    body = list(_to_return(program, routine))
    pushes = list(takewhile(lambda one: one.pushes, body))
    pops = list(takewhile(lambda one: one.pops, body[-1 if body[-1].pops else -2 :: -1]))
    # Both from the word that lies deepest in the stack.
    saved = [(one, number) for one in pushes for number in numbers(one.moved)[::-1]]
    taken = [(one, number) for one in pops for number in numbers(one.moved)[::-1]]
    is_swap = all(one.pushes or one.pops or one.jumps for one in body)
    if len(saved) != len(taken) or is_swap or not body[-1].sets(PC):
        return None
    pairs = [
        (push, old, pop, new)
        for (push, old), (pop, new) in zip(saved, taken, strict=True)
        if old != new and old != LR and new < LR
    ]
    is_shuffled = sorted(pair[1] for pair in pairs) == sorted(pair[3] for pair in pairs)
    wrong = [(push, pop) for push, old, pop, _ in pairs if is_shuffled or old in _KEPT]
    return wrong[-1] if wrong else None


def reached(scene: Scene) -> Finding | None:
    program, found = scene.program, scene.instruction
    routine = program.routine_at(scene.pc & ~1)
    pair = _crossed_pop(program, routine) if routine else None
    if pair and pair[1].address == scene.pc:
        return scene.warning(
            "wrong-pop",
            f"this pops {register_list(found)}, but the stack holds what "
            f"{scene.place(pair[0].address)} pushed: {register_list(pair[0])}",
            "the stack has no names, only an order, so the caller gets other registers' values",
            "pop the same registers, in the opposite order to the pushes",
        )
    following = program.routine_at(found.following & ~1)
    if routine is None or following is None or _is_meant(scene, following):
        return None
    return scene.warning(
        "runs-into-routine",
        f"{routine.name} has no return here, so the CPU runs on into {following.name}",
        f"a label does not stop the CPU: {following.name} runs too, though nothing called it",
        "end a routine with `bx lr` and the program with a loop (`b .`); if this is meant, "
        "say `@ falls through` here",
    )


def _is_meant(scene: Scene, following: Routine) -> bool:
    """Whether a comment says so, or the last instruction prepares for the routine after it."""
    last, place, body = scene.instruction, scene.place(scene.pc), []
    if place.path and place.line:
        end = following.line if following.path == place.path else place.line + 2
        lines = scene.program.sources.lines(place.path)[max(0, place.line - 2) : end]
        body = [] if any(map(_SAYS_SO.search, lines)) else scene.code.run_by(last.following)
    earlier = scene.code.before(last.address)
    has_all_cases = last.jumps and earlier.jumps and (last.word ^ earlier.word) >> 28 == 1
    if has_all_cases or not any(one.sets(PC) for one in body):
        return True
    fresh = last.writes & (1 << 13) - 1 if not last.pops else 0
    for one in sorted(body):
        if one.reads & fresh and not one.pushes:
            return True
        fresh &= ~one.writes
    return bool(fresh & sum(1 << number for number in following.inputs))
