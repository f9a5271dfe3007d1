"""Choosing an emulator by name, and loading only that one."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from gbakit.console import Console
from gbakit.errors import InputError
from gbakit.files import write_atomically
from gbakit.hardware import LARGEST_SAVE

# Called with a program and `save=`.
MakeConsole = Callable[..., Console]

_CLASSES = {"gbakit": ("gbakit.gba", "GBA"), "mgba": ("gbakit.mgba", "MGBA")}


def require(emulator: str) -> None:
    """Make sure that an emulator is there, without loading it."""
    if emulator not in _CLASSES:
        raise InputError(f"there is no emulator {emulator!r}; choose {' or '.join(_CLASSES)}")
    if emulator == "mgba":
        from gbakit.mgba.libretro import require_core

        require_core()


def prepare(emulator: str) -> None:
    """Do a first run's compiling now, so that processes started later find it done."""
    require(emulator)
    if emulator == "gbakit":
        from gbakit.machine.native import loader

        loader.compiled(*loader.CONSOLE)


def console_class(emulator: str) -> MakeConsole:
    """`GBA` for "gbakit", and `MGBA` for "mgba"."""
    require(emulator)
    module, name = _CLASSES[emulator]
    return getattr(import_module(module), name)


def read_save(path: Path) -> bytes:
    """The bytes of a .sav file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a save: it is not a plain file")
        with path.open("rb") as file:
            data = file.read(LARGEST_SAVE + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > LARGEST_SAVE:
        raise InputError(f"{path} is not a save: it is larger than {LARGEST_SAVE >> 10} KiB")
    return data


def write_save(path: Path, before: bytes | None, now: bytes) -> None:
    """Keep `now` in a .sav file that held `before`, if the program changed anything."""
    before = before or b""
    if now != before[: len(now)].ljust(len(now), b"\xff"):
        write_atomically(path, now + before[len(now) :])
