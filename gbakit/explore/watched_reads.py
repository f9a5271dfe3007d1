"""Finds out what memory a condition depends on, so that it is tried only when that changes."""

from typing import Any

from gbakit.console.gba import GBA
from gbakit.errors import InputError
from gbakit.program.values import syntax as v
from gbakit.program.values.evaluation import Values
from gbakit.program.values.operators import PURE_FUNCTIONS


class NotingConsole:
    """Stands for a console, and adds an address in each word that is read to `addresses`."""

    def __init__(self, gba: GBA) -> None:
        self._gba = gba
        self.addresses: list[int] = []

    def read(self, where: int, size: int = 4, *, signed: bool = False) -> Any:
        self.addresses += (where, where + size - 1)
        return self._gba.read(where, size, signed=signed)

    def read_bytes(self, where: int, count: int) -> bytes:
        self.addresses += (*range(where, where + count, 4), where + count - 1)
        return self._gba.read_bytes(where, count)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._gba, name)


def reads_only_memory(expression: v.Expression, values: Values) -> bool:
    """Not the screen, the sound, the log, the registers or the time."""
    return not any(
        isinstance(part, v.Reached | v.LogContains | v.ScreenContains)
        or (isinstance(part, v.Function) and part.name not in PURE_FUNCTIONS)
        or (isinstance(part, v.Name | v.Address) and _is_builtin(part, values))
        for part in v.walk(expression)
    )


def _is_builtin(name: v.Name | v.Address, values: Values) -> bool:
    try:
        return values.builtin(name) is not None
    except InputError:  # such as an enumerator, which has a meaning only beside its variable
        return False
