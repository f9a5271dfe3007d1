"""Which program `gbakit play` means by a file, a folder or a name from the course."""

import os
from contextlib import suppress
from pathlib import Path

from gbakit import kit
from gbakit.base.language import tr
from gbakit.errors import InputError
from gbakit.source.sources import cleaned, includes, parsed, read
from gbakit.toolchain.assets import OUTPUT
from gbakit.toolchain.neighbours import c_names
from gbakit.toolchain.process import ORDINARY


def find(name: str) -> Path:
    """The program or script that a command line names. The user's files come before the course."""
    path = Path(name)
    if path.is_file():
        return path
    if path.is_dir():
        return _in_folder(path)
    if os.path.isfile(source := f"{name}.s"):
        return Path(source)
    if path.suffix or len(path.parts) > 1:
        message = tr("{path} is not a file here", path=path)
        if path.stem in kit.templates() and len(path.parts) == 1:
            message = tr(
                "{path} is not a file here; for the course's own, use: gbakit play {name}",
                path=path,
                name=path.stem,
            )
        raise InputError(message, name="no-such-program")
    return kit.template(name)


def own_folder() -> Path:
    """Where a player's files go when they have no place beside the program."""
    from platformdirs import user_data_path

    return user_data_path("gbakit")


def save_path(program: Path) -> Path:
    """NAME.sav beside the program; but not among the installed files, which an upgrade removes."""
    if program.resolve().is_relative_to((kit.root() / "asm").resolve()):
        return own_folder() / f"{program.stem}.sav"
    return program.with_suffix(".sav")


def _in_folder(folder: Path) -> Path:
    files = sorted(p for p in folder.iterdir() if p.is_file() and p.name[0] not in ".#")
    found = [path for path in _ending(files, ".c") if _has_main(path)]
    found = found or _not_included(_ending(files, ".s", ".asm")) or _ending(files, ".gba")
    found = found or _ending(files, ".elf")
    if len(found) > 1:
        scripts = {script.stem for script in _ending(files, ".play")}
        found = [path for path in found if path.stem in scripts] or found
        found = [path for path in found if path.stem == folder.resolve().name] or found
    if len(found) == 1:
        return found[0]
    where = folder.absolute() if folder == Path() else folder
    if found:
        names = ", ".join(path.name for path in found[:12])
        raise InputError(
            tr("{folder} has several programs; name one of: {names}", folder=where, names=names),
            name="several-programs",
        )
    raise InputError(
        tr(
            "{folder} has no program. Name a .s, .elf, .gba or .play file, "
            "or a program of the course: {names}",
            folder=where,
            names=", ".join(kit.templates()),
        ),
        name="no-such-program",
    )


def _ending(files: list[Path], *suffixes: str) -> list[Path]:
    return [path for path in files if path.suffix.lower() in suffixes]


def _has_main(path: Path) -> bool:
    with suppress(InputError):
        return "main" in c_names(read(path, ORDINARY.source_size))
    return False


def _not_included(paths: list[Path]) -> list[Path]:
    """The sources that no other includes, leaving out support files that none uses."""
    included = set()
    for path in paths:
        with suppress(InputError):
            file = parsed(cleaned(read(path, ORDINARY.source_size)))
            included |= {include.name.lower() for include in includes(file)}
    mains = [path for path in paths if path.name.lower() not in included]
    support = {OUTPUT, *(path.name for path in kit.library().iterdir())}
    return [path for path in mains if path.name not in support] or mains
