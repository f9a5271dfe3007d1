"""A finding: one named mistake at one place, from the build or from a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Place:
    """A source line or, for a program without sources, an address and its disassembly.

    `doubt` says why the line may not be what the program was built from.
    """

    path: Path | None = None
    line: int = 0
    text: str = ""
    address: int | None = None
    routine: str = ""
    doubt: str = ""

    def __str__(self) -> str:
        if self.path is not None:
            return f"{self.path.name}:{self.line}" if self.line else self.path.name
        return "?" if self.address is None else f"{self.address:#010x}"


@dataclass(frozen=True)
class Finding:
    """A mistake. `name` is the key of its page: `gbakit explain NAME`."""

    name: str
    severity: Severity
    place: Place
    message: str
    effect: str = ""
    fix: str = ""
    frame: int | None = None
    stack: tuple[Place, ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.severity}: {self.message} [{self.name}]"]
        if self.place.text:
            lines.append(f"    {self.place.text.strip()}")
        if self.place.doubt:
            lines.append(f"  note: {self.place.doubt}")
        if self.frame is not None:
            inside = f", in {self.place.routine}" if self.place.routine else ""
            lines.append(f"  frame {self.frame}{inside}")
        lines += [f"  called from {call.routine or '?'} ({call})" for call in self.stack]
        if self.effect:
            lines.append(f"  effect: {self.effect}")
        if self.fix:
            lines.append(f"  fix: {self.fix}")
        return "\n".join(lines)
