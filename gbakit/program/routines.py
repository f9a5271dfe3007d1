"""Routines, and the contracts that their header comments state:

@ fill_rect: paint a solid rectangle.
@   in:      r0 = left, r1 = top
@   out:     r0 = the next row
@   changes: r1-r3, r12
"""

import re
from pathlib import Path
from typing import NamedTuple

from gbakit.program.layout import Layout
from gbakit.toolchain.sources import Sources

_ALIASES = {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14, "pc": 15}
_REGISTER = r"(r1[0-5]|r\d|sb|sl|fp|ip|sp|lr|pc)"
_REGISTERS = re.compile(rf"\b{_REGISTER}(?:\s*(?:-|\u2013|\.\.|to)\s*{_REGISTER})?\b")
_LIST = rf"(?:{_REGISTERS.pattern}(?:\s*(?:[,:/]|and)\s*|\s+)?)+"
_LEADING_LIST = re.compile(rf"(?:^|[,;.]|\band\b)\s*({_LIST})(?:=|$|(?<=[\s:]))", re.M)
_DESCRIBED_LIST = re.compile(rf"({_LIST})=")
_BEFORE_LABEL = (".glob", ".type", ".thumb", ".arm", ".code", ".balign", ".align", ".p2align")
_MAX_HEADER_LINES = 40
_FIELD = re.compile(r"(in|out|changes)\s*:(.*)")
_OTHER_FIELD = re.compile(r"[a-z ]+:")
_USE = re.compile(r"(?:[\s:](?i:bl(?:[a-z]{2})?)[ \t]+|, ?=)([A-Za-z_][\w.$]*)")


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


def find_routines(layout: Layout, sources: Sources) -> list[Routine]:
    """A routine starts at a code label that has a header, is called, is global or is a function.

    Other labels are places inside it. Without sources, every code label starts one.
    """
    used = {"main"} | {name for text in sources.texts.values() for name in _USE.findall(text)}
    starts: list[Routine] = []
    seen: dict[str, int] = {}
    for label in layout.labels:
        section = layout.section_at(label.value)
        assert section is not None
        is_code = layout.kind_at(label.value) != "data"
        places = sources.labels.get(label.name, [])
        seen[label.name] = count = seen.get(label.name, 0) + 1
        routine = Routine(label.name, label.value, section.end)
        is_inside = bool(starts) and label.value < starts[-1].end
        if is_code and places:
            path, line = places[min(count, len(places)) - 1]
            header = _header(sources.lines(path), line)
            routine = routine._replace(path=path, line=line, **_contract(header))
            has_header = routine.changes is not None or any(
                text.startswith(f"{label.name.lower()}:") for text in header
            )
            is_entry = label.is_global or label.is_function or label.name in used
            if is_inside and not (has_header or is_entry):
                continue
        if is_code:
            if is_inside and starts[-1].start == label.value:
                if starts[-1].changes is not None:
                    continue
                starts.pop()
            elif is_inside:
                starts[-1] = starts[-1]._replace(end=label.value)
            starts.append(routine)
        elif is_inside and starts[-1].start < label.value:
            starts[-1] = starts[-1]._replace(end=label.value)
    return starts


def _header(lines: list[str], line: int) -> list[str]:
    """The comment above the label on `line`, in lower case. Directives may come between."""
    header: list[str] = []
    for index in range(line - 2, max(line - 2 - _MAX_HEADER_LINES, -1), -1):
        text = lines[index].strip()
        if text.startswith(("@", "//")):
            header.append(text.lstrip("@/ \t").lower()[:300])
        elif header or not text.lower().startswith(_BEFORE_LABEL):
            break
    return header[::-1]


def _contract(header: list[str]) -> dict:
    fields: dict[str, str] = {}
    current = None
    for text in header:
        if field := _FIELD.match(text):
            current = field[1]
            fields[current] = f"{fields.get(current, '')}\n{field[2]}"
        elif current and _continues(current, fields[current], text):
            fields[current] += f"\n{text}"
        else:
            current = None
    contract = {
        key: _numbers(" ".join(_named_lists(fields[name])))
        for key, name in (("inputs", "in"), ("outputs", "out"))
        if name in fields
    }
    if "changes" in fields:
        listed = re.sub(r"\([^)]*\)", "", fields["changes"])
        everything = re.match(r"\s*(all|every|any)", listed)
        contract["changes"] = frozenset(range(13)) if everything else _numbers(listed)
    return contract


def _continues(field: str, so_far: str, text: str) -> bool:
    if field == "changes":
        return so_far.rstrip().endswith(",") or re.fullmatch(_LIST, text) is not None
    return bool(text) and not _OTHER_FIELD.match(text)


def _named_lists(text: str) -> list[str]:
    """In `r0 = r1 squared, r2, r3 = a point`, the registers that are described: r0, r2 and r3."""
    return [m[1] for pattern in (_LEADING_LIST, _DESCRIBED_LIST) for m in pattern.finditer(text)]


def _numbers(text: str) -> frozenset[int]:
    numbers: set[int] = set()
    for first, last in _REGISTERS.findall(text):
        low, high = (_ALIASES.get(name) or int(name[1:]) for name in (first, last or first))
        numbers.update(range(low, high + 1))
    return frozenset(numbers)
