"""Finds the files that ship with gbakit: in the wheel's `_kit`, or at the top of a checkout."""

import importlib.util
from functools import cache
from pathlib import Path
from types import ModuleType

from gbakit.base.language import tr
from gbakit.base.text import closest
from gbakit.errors import InputError

_PACKAGE = Path(__file__).parent


@cache
def root() -> Path:
    """The folder that holds asm/, chapters/, gba.ld and rom.py."""
    shipped = _PACKAGE / "_kit"
    return shipped if shipped.is_dir() else _PACKAGE.parent


def library() -> Path:
    """The folder of the support files."""
    return root() / "asm" / "lib"


def linker_script() -> Path:
    return root() / "gba.ld"


def chapter_number(folder: str) -> str:
    """Such as "8" for the folder 08-minijogo, and "9a" for 09a-sprite."""
    return folder.partition("-")[0].lstrip("0")


def chapter_folders(parent: Path) -> list[Path]:
    """The folders NN-name and NNx-name in `parent`, in the order of the course: 9, 9a, 9b, 10."""
    return sorted([*parent.glob("[0-9][0-9]-*"), *parent.glob("[0-9][0-9][a-z]-*")])


def programs() -> dict[str, Path]:
    """The main file of each program of the course, asm/NN-name/NAME.s, by name and in order."""
    found = {}
    for folder in chapter_folders(root() / "asm"):
        name = folder.name.partition("-")[2].replace("-", "_")
        for source in folder.glob("*.s"):
            if source.stem.replace("-", "_") == name:
                found[source.stem] = source
    return found


def program(name: str) -> Path:
    """The main file of the program with this name, or of this chapter's number."""
    return _named(name, programs())


def templates() -> dict[str, Path]:
    """The main files of what `gbakit new` copies: the programs of the course, and the starter."""
    return programs() | {"starter": root() / "asm" / "starter" / "starter.s"}


def template(name: str) -> Path:
    return _named(name, templates())


def _named(name: str, known: dict[str, Path]) -> Path:
    for stem, source in known.items():
        folder = source.parent.name
        if name.lower() in (stem, folder, *folder.split("-", 1), chapter_number(folder)):
            return source
    facts = {"name": name, "programs": ", ".join(known)}
    if guess := closest(name, known):
        message = tr(
            "the course has no program {name!r}. Did you mean {guess}? It has: {programs}",
            guess=guess,
            **facts,
        )
    else:
        message = tr("the course has no program {name!r}. It has: {programs}", **facts)
    raise InputError(message, name="unknown-program")


@cache
def rom_tool() -> ModuleType:
    """rom.py, which holds the only code that knows the cartridge header."""
    spec = importlib.util.spec_from_file_location("gbakit_rom", root() / "rom.py")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
