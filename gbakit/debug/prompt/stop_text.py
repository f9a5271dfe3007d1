"""In words: where the program stands, why it stopped there, and the calls that led there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gbakit import hardware as hw
from gbakit.base.language import tr, tr_later, tr_n
from gbakit.checks.code_reader import CodeReader
from gbakit.console.button_masks import button_names
from gbakit.console.gba import GBA
from gbakit.debug import backtrace
from gbakit.debug.backtrace import StackFrame
from gbakit.debug.debugger import Debugger
from gbakit.debug.history import DEBUGGER
from gbakit.debug.named_variable import NamedVariable
from gbakit.debug.points import Breakpoint, Stop, Watchpoint
from gbakit.debug.prompt.views import brief, instruction_text, label
from gbakit.debug.scenario import ScenarioStop
from gbakit.debug.timeline import Timeline
from gbakit.debug.writes import Write
from gbakit.playthrough import report
from gbakit.program import Program
from gbakit.program.copies import original_address

_MOST_STACK_FRAMES = 24
_REASONS = {
    "scenario-end": tr_later("This is where the scenario stopped."),
    "returned": tr_later("The routine that the scenario called has returned: go back from here."),
    "history-start": tr_later("This is the start of history."),
    "interrupted": tr_later("Interrupted."),
}
_WATCHES = {
    "write": tr_later("Watch {number} on {name}, at {address:#010x}"),
    "read": tr_later("Watch {number} on reads of {name}, at {address:#010x}"),
    "access": tr_later("Watch {number} on reads and writes of {name}, at {address:#010x}"),
}
# For all of a variable, and for a part.
_CHANGES = (
    tr_later("Watch {number}: {name} changes from {old} to {new}"),
    tr_later("Watch {number}: {name} changes from {old} to {new} at {at:#010x}"),
)
_IS_READ = (
    tr_later("Watch {number}: {name} is read as {new}"),
    tr_later("Watch {number}: {name} is read as {new} at {at:#010x}"),
)
_IS_REWRITTEN = (
    tr_later("Watch {number}: {name} is written with {new}, as it was already"),
    tr_later("Watch {number}: {name} is written with {new} at {at:#010x}, as it was already"),
)
# A line of a backtrace: for the program's own code, and for the BIOS.
_AT = tr_later("at {place}: {code}"), tr_later("at the {bios}")
_BY = tr_later("by {place}: {code}"), tr_later("by the {bios}")
_BY_DMA = (
    tr_later("by DMA {channel}, started at {place}: {code}"),
    tr_later("by DMA {channel}, started at the {bios}"),
)
_CALLED_FROM = tr_later("called from {place}: {code}"), tr_later("called from the {bios}")
_INTERRUPTING = tr_later("interrupting {place}: {code}"), tr_later("interrupting the {bios}")


def place_of(program: Program, address: int) -> str:
    """Such as "game.s:40, in main"."""
    even = address & ~1
    if address < hw.BIOS_SIZE:
        return tr("{address:#010x}, in the BIOS", address=even)
    place = program.place(even, bool(address & 1))
    if program.kind_at(even) == "data":
        name = label(program, even) or place
        return tr("{address:#010x}, in the data at {label}", address=even, label=name)
    if place.routine:
        return tr("{place}, in {routine}", place=place, routine=place.routine)
    return str(place)


def _original(gba: GBA, frame: StackFrame) -> int:
    """Where the frame's code is in the program, even if the program has copied it to RAM."""
    at, read = frame.address | frame.is_thumb, CodeReader(gba.program, gba.machine).read
    original = original_address(gba.program, at, read)
    return frame.address if original == at else original


def _source_text(gba: GBA, frame: StackFrame, with_comments: bool = True) -> str:
    address = _original(gba, frame) & ~1
    place = gba.program.place(address, frame.is_thumb)
    if place.path and gba.program.kind_at(address) != "data":
        if with_comments or not gba.program.sources.lines(place.path):
            return place.text.strip()
        return gba.program.sources.file(place.path).without_comments(place.line)
    return instruction_text(gba, frame.address)


def _bios(gba: GBA, caller: StackFrame) -> str:
    """Such as "BIOS (CpuSet)"."""
    name = backtrace.bios_call_name(gba, caller)
    return f"BIOS ({name})" if name else "BIOS"


def position(gba: Timeline) -> Iterator[str]:
    """The time, and the line that runs next."""
    frame = backtrace.current_frame(gba)
    place = place_of(gba.program, _original(gba, frame))
    if frame.is_interrupted:
        place = tr("the BIOS, which interrupted {place}", place=place)
    elif backtrace.frames_in_bios(backtrace.backtrace(gba)):
        place = tr("the {bios}, called from {place}", bios=_bios(gba, frame), place=place)
    if gba.keys:
        template = tr_later("Frame {frame}, scanline {scanline}, holding {buttons}: {place}.")
    else:
        template = tr_later("Frame {frame}, scanline {scanline}: {place}.")
    scanline, buttons = gba.read((hw.IO << 24) + hw.VCOUNT, 2), " + ".join(button_names(gba.keys))
    line = tr(template, frame=gba.frame, scanline=scanline, buttons=buttons, place=place)
    yield f"{line} {tr('The program has crashed.')}" if gba.has_crashed else line
    yield f"=>  {_source_text(gba, frame)}"


def calls(
    gba: GBA, stack: Sequence[StackFrame], first: tuple[str, str] = _AT, channel: int | None = None
) -> Iterator[str]:
    """A line for each frame of a stack."""
    shown = backtrace.without_bios_internals(stack)
    for index, frame in enumerate(shown[:_MOST_STACK_FRAMES]):
        in_code, in_bios = (
            _INTERRUPTING if frame.is_interrupted else _CALLED_FROM if index else first
        )
        if frame.in_bios:
            caller = shown[min(index + 1, len(shown) - 1)]
            yield tr(in_bios, bios=_bios(gba, caller), channel=channel)
        else:
            code = " ".join(_source_text(gba, frame, with_comments=False).split())
            yield tr(
                in_code,
                place=place_of(gba.program, _original(gba, frame)),
                code=code,
                channel=channel,
            )
    if len(shown) > _MOST_STACK_FRAMES:
        yield tr("and {count} more", count=len(shown) - _MOST_STACK_FRAMES)


def writer(gba: GBA, write: Write) -> Iterator[str]:
    """Who made a store, and who called them."""
    lines: list[str]
    if write.author == DEBUGGER:
        lines = [tr("by the debugger")]
    elif write.author:
        lines = [tr("by {author}", author=write.author)]
    else:
        lines = [*calls(gba, write.stack, _BY if write.channel is None else _BY_DMA, write.channel)]
    if write.source:
        lines.append(tr("copied from {source}", source=brief(gba.program, write.source)))
    return (f"  {line}" for line in lines)


def old_and_new(program: Program, write: Write, variable: NamedVariable) -> dict[str, str]:
    """The values before and after a store to a variable, or to a part of it."""
    is_signed = variable.signed and write.size == variable.size
    return {
        "old": brief(program, write.old, write.size, is_signed, write.address),
        "new": brief(program, write.new, write.size, is_signed, write.address),
    }


def point(program: Program, number: int, point: Breakpoint | Watchpoint) -> str:
    """A breakpoint or a watchpoint."""
    if isinstance(point, Watchpoint):
        name, address = point.variable.name, point.variable.address
        return tr(_WATCHES[point.access], number=number, name=name, address=address)
    place, test = place_of(program, point.addresses[0]), point.condition_text
    if test:
        return tr(
            "Breakpoint {number} at {place}, if {test}", number=number, place=place, test=test
        )
    return tr("Breakpoint {number} at {place}", number=number, place=place)


def points(debugger: Debugger) -> Iterator[str]:
    yield from (point(debugger.gba.program, *item) for item in debugger.points.items())
    if not debugger.points:
        yield tr("There is no breakpoint and no watch.")


def log(lines: Sequence[str], most: int) -> Iterator[str]:
    """The last lines that the program printed."""
    if (earlier := len(lines) - most) > 0:
        yield tr_n("log: ({count} line before these)", "log: ({count} lines before these)", earlier)
    yield from (tr("log: {line}", line=line) for line in lines[-most:])


def reason(debugger: Debugger, stop: Stop, frames: int = 0) -> Iterator[str]:
    """Why a move that took so many frames ended."""
    yield from map(str, stop.findings)
    point = debugger.points.get(stop.number)
    if isinstance(point, Watchpoint) and (write := stop.write):
        stored = _IS_REWRITTEN if write.old == write.new else _CHANGES
        template = (_IS_READ if write.is_load else stored)[write.size != point.variable.size]
        values = old_and_new(debugger.gba.program, write, point.variable)
        yield tr(template, number=stop.number, name=point.variable.name, at=write.address, **values)
        yield from writer(debugger.gba, write)
    elif stop.reason == "breakpoint":
        yield tr("Breakpoint {number}", number=stop.number)
    elif stop.reason == "frame-limit":
        yield tr_n(
            "Nothing stopped the program in {count} frame.",
            "Nothing stopped the program in {count} frames.",
            frames,
        )
    elif stop.error:
        yield str(stop.error)
    elif stop.reason in _REASONS:
        yield tr(_REASONS[stop.reason])


def scenario(stop: ScenarioStop, frame: int) -> Iterator[str]:
    """How far a scenario was played, to a user who stands in this frame."""
    name, script = stop.result.scenario.name, stop.result.scenario.path.name
    if step := stop.next_step:
        place = f"{script}:{step.line}"
        yield tr(
            'In scenario "{name}", before {place}: {step}', name=name, place=place, step=step.text
        )
    elif stop.result.failure is None:
        yield tr(
            'The scenario "{name}" passes. This is its end; `goto 0` goes to its start.', name=name
        )
    else:
        yield tr('The scenario "{name}" fails:', name=name)
        yield report.describe(replace(stop.result, log=[]))
        if (began := stop.last_step_frame) != frame:
            yield tr("That step began at frame {frame}: `goto {frame}` goes there.", frame=began)
