"""Divides a program's code into routines, each with the registers that its header names."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gbakit.program.instructions import CONDITIONS
from gbakit.program.layout import Layout
from gbakit.source import library_copies
from gbakit.source.header_rules import Rules
from gbakit.source.headers import read_header
from gbakit.source.sources import Sources

_CONDITIONS = ("", "cs", "cc", *CONDITIONS)
_CALLS, _LOADS = ({f"{word}{end}" for end in _CONDITIONS} for word in ("bl", "ldr"))
_AFTER_CALL_OR_SIGN = re.compile(r"(?:=|[bB][lL]\w*+)[^\S\n]*+([\w.$]++)")


class Routine(NamedTuple):
    """The code from `start` up to `end`. Registers are numbers; r13 is sp.

    `changes` is None where there is no `changes:` line. It does not repeat `outputs`.
    """

    name: str
    start: int
    end: int
    inputs: frozenset[int] = frozenset()
    outputs: frozenset[int] = frozenset()
    changes: frozenset[int] | None = None
    path: Path | None = None
    line: int = 0
    rules: Rules = Rules()


def find_routines(layout: Layout, sources: Sources) -> list[Routine]:
    """A routine starts at a code label that has a header, is called, is global or is a function.

    Other labels are places inside it. Without sources, every code label starts one.
    """
    headed = list(_with_headers(layout, sources))
    doubtful = {routine.name for routine, is_declared in headed if not is_declared}
    called = cache(lambda: _called_among(doubtful, sources))  # often headers make it needless
    starts: list[Routine] = []
    for routine, is_declared in headed:
        start = routine.start
        is_inside = bool(starts) and start < starts[-1].end
        if layout.kind_at(start) == "data":
            if is_inside and starts[-1].start < start:
                starts[-1] = starts[-1]._replace(end=start)
            continue
        if is_inside and not (is_declared or routine.name in called()):
            continue
        if is_inside and starts[-1].start == start:
            if starts[-1].changes is not None:
                continue
            starts.pop()
        elif is_inside:
            starts[-1] = starts[-1]._replace(end=start)
        starts.append(routine)
    return starts


def _with_headers(layout: Layout, sources: Sources) -> Iterator[tuple[Routine, bool]]:
    """Each label as if it began a routine, and whether it does so even if nothing calls it."""
    seen: dict[str, int] = {}
    for label in layout.labels:
        section = layout.section_at(label.value)
        assert section is not None
        places = sources.labels.get(label.name)
        seen[label.name] = count = seen.get(label.name, 0) + 1
        if not places or layout.kind_at(label.value) == "data":
            yield Routine(label.name, label.value, section.end), True
            continue
        path, line = places[min(count, len(places)) - 1]
        header = read_header(sources.file(path), line)
        contract = header.inputs, header.outputs, header.changes
        rules = header.rules
        if not any(rules):
            rules = library_copies.rules_of(path.name, sources.files[path], label.name)
        routine = Routine(label.name, label.value, section.end, *contract, path, line, rules)
        is_marked = label.is_global or label.is_function or label.name == "main"
        yield routine, is_marked or header.describes(label.name)


def _called_among(names: set[str], sources: Sources) -> set[str]:
    """Those that come after a `bl`, or whose address is taken with `ldr =`."""
    called: set[str] = set()
    for statement in sources.find_near(_AFTER_CALL_OR_SIGN, lambda near: near[1] in names):
        tokens = statement.operand_tokens
        if statement.word in _CALLS:
            called.update(token.text for token in tokens[:1])
        elif statement.word in _LOADS:
            called.update(name.text for sign, name in pairwise(tokens) if sign.text == "=")
    return called
