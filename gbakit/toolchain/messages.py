"""Turns what the assembler and the linker print into findings."""

from collections.abc import Iterable

from gbakit.errors import ProgramError
from gbakit.findings import Finding, Place


class BuildError(ProgramError):
    """The sources do not build. `findings` says why."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def read(text: str, *rest: object) -> list[Finding]:
    return [Finding("tool-message", "error", Place(), text)] if text.strip() else []
