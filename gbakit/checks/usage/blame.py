"""Puts a finding on the program's own line, where the instruction at fault is the library's."""

from dataclasses import replace

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.picture.authors import own_places
from gbakit.machine.provenance import LastWrite
from gbakit.program.own_files import is_library


def in_library(ctx: IncidentContext, place: Place) -> bool:
    return place.path is not None and is_library(ctx.program, place.path)


def at_own_line(ctx: IncidentContext, finding: Finding) -> Finding:
    """The same finding, at the innermost of its place and its callers that is the program's."""
    places = [finding.place, *finding.stack]
    own = [place for place in places if not in_library(ctx, place)] or places
    return replace(finding, place=own[0], stack=tuple(own[1:]))


def at_write(ctx: IncidentContext, finding: Finding, write: LastWrite) -> Finding:
    """The same finding, at the program's line that led to a write."""
    place, *callers = own_places(ctx.program, write.writer) or [finding.place]
    return replace(finding, place=place, stack=tuple(callers), frame=write.frame)


def at_last_store(ctx: IncidentContext, finding: Finding, *offsets: int) -> Finding:
    """The same finding, at the last store to the first of these registers that has had one."""
    for offset in offsets:
        write = ctx.machine.provenance.last_write((hw.IO << 24) + offset)
        if write and write.writer.site:
            return at_write(ctx, finding, write)
    return replace(finding, stack=())


def register_name(offset: int) -> str:
    return f"REG_{hw.io_registers()[offset].name}"


def out_of_library(ctx: IncidentContext, finding: Finding) -> Finding:
    """A finding about an instruction of the library, moved to the call that led to it."""
    moved = at_own_line(ctx, finding)
    if moved.place is finding.place:
        return finding
    message = tr(
        "in {routine} ({place}), which this call leads to: {problem}",
        routine=finding.place.routine,
        place=finding.place,
        problem=finding.message,
    )
    return replace(moved, message=message)
