"""Choosing an emulator by name, and loading only that one."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from gbakit.base.language import tr
from gbakit.console.interface import Console
from gbakit.errors import InputError

# Called with a program and `save=`.
MakeConsole = Callable[..., Console]

_CLASSES = {"gbakit": ("gbakit.console.gba", "GBA"), "mgba": ("gbakit.mgba", "MGBA")}


def require(emulator: str) -> None:
    """Make sure that an emulator is there, without loading it."""
    if emulator not in _CLASSES:
        message = tr("there is no emulator '{name}'; choose gbakit or mgba", name=emulator)
        raise InputError(message, name="unknown-emulator")
    if emulator == "mgba":
        from gbakit.mgba.libretro import require_core

        require_core()


def prepare(emulator: str) -> None:
    """Do a first run's compiling now, so that processes started later find it done."""
    require(emulator)
    if emulator == "gbakit":
        from gbakit.machine.native import loader

        loader.compiled(*loader.CONSOLE)


def console_class(emulator: str, recompile: bool = True) -> MakeConsole:
    """`GBA` for "gbakit", with that `recompile`, and `MGBA` for "mgba"."""
    require(emulator)
    module, name = _CLASSES[emulator]
    made = getattr(import_module(module), name)
    return made if recompile or emulator == "mgba" else partial(made, recompile=False)
