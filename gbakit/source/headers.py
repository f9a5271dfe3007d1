"""The comment above a routine, and the contract that it states:

@ fill_rect: paint a solid rectangle.
@   in:      r0 = left, r1 = top
@   out:     r0 = the next row
@   changes: r1-r3, r12

header_rules.py reads the lines that say how it must be called.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from gbakit.source import header_rules
from gbakit.source.header_rules import Rules
from gbakit.source.statements import SourceFile, Statement
from gbakit.source.tokens import register_number

_REGISTER = r"(r1[0-5]|r\d|sb|sl|fp|ip|sp|lr|pc)"
_REGISTERS = re.compile(rf"\b{_REGISTER}(?:\s*(?:-|\u2013|\.\.|to)\s*{_REGISTER})?\b")
_LIST = rf"(?:{_REGISTERS.pattern}(?:\s*(?:[,:/]|and)\s*|\s+)?)+"
_LEADING_LIST = re.compile(rf"(?:^|[,;.]|\band\b)\s*({_LIST})(?:=|$|(?<=[\s:]))", re.M)
_DESCRIBED_LIST = re.compile(rf"({_LIST})=")
_BEFORE_LABEL = (".glob", ".type", ".thumb", ".arm", ".code", ".balign", ".align", ".p2align")
_MAX_HEADER_LINES = 40
_FIELD = re.compile(rf"(in|out|changes|{'|'.join(header_rules.FIELDS)})\s*:(.*)", re.I)
_OTHER_FIELD = re.compile(r"[a-z ]+:", re.I)
_LONGEST_LINE = 300


class Header(NamedTuple):
    """`lines` is the comment without its marks. It starts on `first_line`, which is 0 if none.

    Registers are numbers. `changes` is None where there is no `changes:` line.
    """

    lines: tuple[str, ...]
    first_line: int
    inputs: frozenset[int]
    outputs: frozenset[int]
    changes: frozenset[int] | None
    rules: Rules

    def describes(self, label: str) -> bool:
        """Whether this is the header of a routine of that name, and not just any comment."""
        title = f"{label.lower()}:"
        return self.changes is not None or any(t.lower().startswith(title) for t in self.lines)


_NO_HEADER = Header((), 0, frozenset(), frozenset(), None, Rules())


def read_header(file: SourceFile, line: int) -> Header:
    """The header of the label on `line`. Directives such as `.global` may come between them."""
    numbers: list[int] = []
    for number in range(line - 1, max(line - 1 - _MAX_HEADER_LINES, 0), -1):
        statements = file.on_line(number)
        if not statements and file.comments(number):
            numbers.insert(0, number)
        elif numbers or not statements or not all(map(_may_precede_label, statements)):
            break
    if not numbers:
        return _NO_HEADER
    lines = tuple(file.comment_text(number)[:_LONGEST_LINE] for number in numbers)
    return _header(lines, numbers[0])


@lru_cache(maxsize=1024)
def _header(lines: tuple[str, ...], first_line: int) -> Header:
    """Programs share the library's."""
    written = _fields(lines)
    fields = {name: text.lower() for name, text in written.items()}
    inputs, outputs = (
        _numbers(" ".join(_named_lists(fields[name]))) if name in fields else frozenset()
        for name in ("in", "out")
    )
    changes = None
    if "changes" in fields:
        listed = re.sub(r"\([^)]*\)", "", fields["changes"])
        everything = re.match(r"\s*(all|every|any)", listed)
        changes = frozenset(range(13)) if everything else _numbers(listed)
    rules = header_rules.read_rules(written)
    return Header(lines, first_line, inputs, outputs, changes, rules)


def _may_precede_label(statement: Statement) -> bool:
    return not statement.labels and statement.word.startswith(_BEFORE_LABEL)


def _fields(lines: tuple[str, ...]) -> dict[str, str]:
    """The text after `in:`, `out:` and the like, with the lines that continue it."""
    fields: dict[str, str] = {}
    current = None
    for text in lines:
        if field := _FIELD.match(text):
            current = field[1].lower()
            fields[current] = f"{fields.get(current, '')}\n{field[2]}"
        elif current and _continues(current, fields[current], text):
            fields[current] += f"\n{text}"
        else:
            current = None
    return fields


def _continues(field: str, so_far: str, text: str) -> bool:
    if field in header_rules.FIELDS:
        return so_far.rstrip().endswith(",")
    if field == "changes":
        return so_far.rstrip().endswith(",") or re.fullmatch(_LIST, text.lower()) is not None
    return bool(text) and not _OTHER_FIELD.match(text)


def _named_lists(text: str) -> list[str]:
    """In `r0 = r1 squared, r2, r3 = a point`, the registers that are described: r0, r2 and r3."""
    return [m[1] for pattern in (_LEADING_LIST, _DESCRIBED_LIST) for m in pattern.finditer(text)]


@lru_cache(maxsize=1024)
def _numbers(text: str) -> frozenset[int]:
    numbers: set[int] = set()
    for first, last in _REGISTERS.findall(text):
        low, high = (register_number(name) or 0 for name in (first, last or first))
        numbers.update(range(low, high + 1))
    return frozenset(numbers)
