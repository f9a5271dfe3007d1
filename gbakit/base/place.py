"""Where a finding or an error is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


class _LateText:
    """A field of text that may be given as a function, which is called when it is first read."""

    def __get__(self, place: object, _: object = None) -> str:
        fields = vars(place) if place else {"text": ""}
        if callable(fields["text"]):
            fields["text"] = fields["text"]()
        text: str = fields["text"]
        return text

    def __set__(self, place: object, text: str | Callable[[], str]) -> None:
        vars(place)["text"] = text


@dataclass(frozen=True)
class Place:
    """A source line or, for a program without sources, an address and its disassembly.

    `line` and `column` count from 1, and are 0 where they are not known. `doubt` says why the line
    may not be what the program was built from.
    """

    path: Path | None = None
    line: int = 0
    text: _LateText = _LateText()
    address: int | None = None
    routine: str = ""
    doubt: str = ""
    column: int = 0

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"text": self.text}

    def __str__(self) -> str:
        if self.path is not None:
            return f"{self.path.name}:{self.line}" if self.line else self.path.name
        return "?" if self.address is None else f"{self.address:#010x}"

    def as_json(self) -> dict[str, object]:
        return {
            "path": None if self.path is None else str(self.path),
            "line": self.line or None,
            "column": self.column or None,
            "text": self.text,
            "address": self.address,
            "routine": self.routine or None,
            "note": self.doubt or None,
        }
