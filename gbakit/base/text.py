"""Putting things in words for people: safe text, paths, ranges and columns."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey and XML forbids."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def from_here(path: Path) -> Path:
    """A resolved path as it is reached from the current folder, if it is under that."""
    here = Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path


def as_typed(path: Path) -> str:
    """A path for a command that the user will copy."""
    return f'"{path}"' if " " in str(path) else str(path)


def ranges(chosen: Iterable[int], among: Sequence[int] | None = None) -> list[str]:
    """Such as `["3", "7-9"]`. A range steps over numbers that are not `among` the given."""
    numbers = sorted(chosen)
    place = {number: index for index, number in enumerate(among)} if among else {}
    runs = groupby(enumerate(numbers), lambda pair: place.get(pair[1], pair[1]) - pair[0])
    groups = ([number for _, number in run] for _, run in runs)
    return [f"{group[0]}-{group[-1]}" if len(group) > 1 else str(group[0]) for group in groups]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table. All columns but the first are set to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]


def folded(name: str) -> str:
    """A file's name as Windows and macOS compare it: whatever its case or form of accents."""
    import unicodedata

    return unicodedata.normalize("NFC", name).casefold()


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known word that a mistyped one most resembles, in any case, if any does."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in known}
    close = get_close_matches(word.lower()[:200], spellings, n=1, cutoff=likeness)
    return spellings[close[0]] if close else None
