"""Tells the user's source files from those of the kit, an engine or the compiler."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from gbakit.program.program import Program
from gbakit.source import library_copies

_SOURCE_FOLDERS = ("src", "source", "sources")
# Folders in which a project keeps other people's code.
_VENDORED = frozenset(
    "3rd_party 3rdparty third_party third-party thirdparty vendor external extern _deps .cargo "  # noqa: SIM905
    ".rustup devkitpro butano libgba libtonc tonclib libugba libseven maxmod agbabi".split()
)


class FileFilter(NamedTuple):
    """The patterns of `--include` and `--exclude`: files or folders, which may have wildcards."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def shows(self, path: Path, by_default: bool) -> bool:
        return (by_default or _matches(path, self.include)) and not _matches(path, self.exclude)


def _matches(path: Path, patterns: Sequence[str]) -> bool:
    for pattern in patterns:
        whole = f"/{Path(os.path.realpath(path)).as_posix().lstrip('/')}/"
        is_path = pattern.startswith(".") or os.path.isabs(pattern)
        text = (os.path.realpath(pattern) if is_path else pattern).replace("\\", "/").strip("/")
        if fnmatchcase(whole, f"*/{text}/*"):
            return True
    return False


def is_library(program: Program, path: Path) -> bool:
    """Whether a file is one of the kit's support files, or a copy that the user has not edited."""
    data = program.sources.files.get(path)
    return data is not None and library_copies.is_copy(path.name, data)


def project_files(program: Program) -> set[Path]:
    """The sources that are not an engine's or the compiler's. The kit's count among them."""
    files = set(program.sources.files)
    if program.is_built_here:
        return files
    home = _project_folder(program)
    real = {path: Path(os.path.realpath(path)) for path in files}
    inside = {path: at.relative_to(home) for path, at in real.items() if at.is_relative_to(home)}
    own = {path for path, at in inside.items() if _VENDORED.isdisjoint(map(str.lower, at.parts))}
    return own | {path for path in files if is_library(program, path)}


def _project_folder(program: Program) -> Path:
    """The ELF's folder if `main` is under it; or else the project that `main` is in."""
    beside = Path(os.path.realpath(program.path)).parent
    routine = program.routine_at(program.symbols.get("main", 0))
    path = program.source_of(routine) if routine else None
    if path is None or not os.path.isfile(path):
        return beside
    folder = Path(os.path.realpath(path)).parent
    if folder.is_relative_to(beside):
        return beside
    in_sources = (
        one.parent for one in (folder, *folder.parents[:2]) if one.name in _SOURCE_FOLDERS
    )
    return next(in_sources, folder)
