"""Checks the instructions that static_candidates.py found, now that the CPU has come to them."""

from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.checks import branch_for_call, crashes, waits
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.static_candidates import mismatched_pop
from gbakit.checks.usage.verdicts import dismiss
from gbakit.hardware import LR, PC, SP
from gbakit.program import Routine
from gbakit.program.instructions import opposite_condition, register_list
from gbakit.source.markers import declares_fall_through


def reached(ctx: IncidentContext) -> Finding | None:
    program, found = ctx.program, ctx.instruction
    if crash := crashes.entered(ctx):
        return crash
    if found.kind == "branch" and not found.is_conditional:
        return branch_for_call.before_dead_code(ctx, found)
    routine = program.routine_at(ctx.pc & ~1)
    pair = mismatched_pop(program, routine) if routine else None
    if pair and pair[1].address == ctx.pc:
        return ctx.warning(
            "wrong-pop",
            tr(
                "this pops {popped}, but the stack holds what {place} pushed: {pushed}",
                popped=register_list(found.moved),
                place=ctx.place(pair[0].address),
                pushed=register_list(pair[0].moved),
            ),
            tr("the stack has no names, only an order, so the caller gets other registers' values"),
            tr("pop the same registers, in the opposite order to the pushes"),
        )
    following = program.routine_at(found.following & ~1)
    if routine is None or following is None or waits.is_last_halt(ctx):
        return None
    if _leads_in_on_purpose(ctx, following) or _has_marker(ctx, following):
        dismiss(ctx)
        return None
    return ctx.warning(
        "runs-into-routine",
        tr(
            "{routine} has no return here, so the CPU runs on into {following}",
            routine=routine.name,
            following=following.name,
        ),
        tr(
            "a label does not stop the CPU: {following} runs too, though nothing called it",
            following=following.name,
        ),
        tr(
            "end a routine with `bx lr` and the program with a loop (`b .`); if this is meant, "
            "say `@ falls through` here"
        ),
    )


def _has_marker(ctx: IncidentContext, following: Routine) -> bool:
    """Whether `@ falls through` stands between the running instruction and the next routine."""
    place = ctx.place(ctx.pc)
    if place.path is None or not place.line:
        return True  # there is no source to read it in
    file = ctx.program.sources.file(place.path)
    first = place.line if file.on_line(place.line - 1) else place.line - 1
    last = following.line if following.path == place.path else place.line + 2
    return declares_fall_through(file, first, max(last, place.line))


def _leads_in_on_purpose(ctx: IncidentContext, following: Routine) -> bool:
    """Whether the last instruction prepares for the next routine, or that one never returns."""
    last = ctx.instruction
    earlier, body = ctx.code.before(last.address), ctx.code.reachable(last.following)
    is_opposite = last.condition == opposite_condition(earlier.condition)
    if (last.jumps and earlier.jumps and is_opposite) or not any(one.sets(PC) for one in body):
        return True
    prepared = frozenset() if last.pops else last.writes - {SP, LR, PC}
    for one in sorted(body):
        if one.reads & prepared and not one.pushes:
            return True
        prepared -= one.writes
    return bool(prepared & following.inputs)
