"""Finding the submissions in a folder, and the main source of each."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

from gbakit.errors import InputError, ProgramError

MOST_BYTES = 64 * 2**20
MOST_FILES = 2000


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def find_submissions(folder: Path, besides: Collection[Path] = ()) -> list[Path]:
    """Everything in `folder` but `besides`, in natural order.

    Entries that are no program count too, so that nobody is left out of a report unnoticed.
    """
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    left_out = {os.path.realpath(path) for path in besides}
    found = [
        entry
        for entry in folder.iterdir()
        if not _is_clutter(entry.name) and os.path.realpath(entry) not in left_out
    ]
    if not found:
        raise InputError(f"{folder} holds no submission: a folder, a .zip or a .s file for each")

    def natural(path: Path) -> tuple[str, str]:
        return re.sub("[0-9]+", lambda n: n[0].zfill(20), path.name.casefold()), path.name

    return sorted(found, key=natural)


def main_source(submission: Path, wanted: str, scratch: Path) -> Path:
    """The source to build: the file called `wanted`, or else the only one that could be it.

    A .zip is unpacked into the empty folder `scratch`. A lone source is copied there, where it
    cannot include its neighbours.
    """
    if submission.is_symlink():
        raise ProgramError(f"{submission.name} is a link, and links are not followed")
    if submission.is_dir():
        return _choose(submission, wanted)
    if not submission.is_file() or submission.suffix.lower() not in (".s", ".zip"):
        raise ProgramError(f"{submission.name} is not a folder, a .zip or a .s file")
    if submission.stat().st_size > MOST_BYTES:
        raise _too_large()
    if submission.suffix.lower() == ".s":
        return Path(shutil.copyfile(submission, scratch / submission.name))
    _unpack(submission, scratch)
    return _choose(scratch, wanted)


def _too_large() -> ProgramError:
    return ProgramError(f"a submission can have {MOST_FILES:,} files and {MOST_BYTES >> 20} MiB")


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = zipped.infolist()
            if len(members) > MOST_FILES or sum(m.file_size for m in members) > MOST_BYTES:
                raise _too_large()
            zipped.extractall(folder)  # It keeps every name inside the folder, and makes no links.
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise ProgramError(f"cannot unpack {archive.name}: {error}") from None


def _choose(top: Path, wanted: str) -> Path:
    sources: list[Path] = []
    entries = 0
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        entries += len(folders) + len(files)
        if entries > MOST_FILES:
            raise _too_large()
        sources += [Path(folder, f) for f in files if f[-2:].lower() == ".s" and f[0] != "."]
    for source in sources:
        if source.is_symlink() or not source.is_file():
            raise ProgramError(f"{source.name} is not a plain file, and links are not followed")
    named = [source for source in sources if source.name.casefold() == wanted.casefold()]
    if named:
        depth = min(len(source.parts) for source in named)
        candidates = [source for source in named if len(source.parts) == depth]
    else:
        candidates = sources if len(sources) == 1 else list(filter(_defines_main, sources))
    if len(candidates) == 1:
        return candidates[0]
    names = ", ".join(sorted(s.relative_to(top).as_posix() for s in candidates or sources)[:8])
    if not names:
        raise ProgramError(f"there is no {wanted}, nor any other .s file")
    raise ProgramError(f"cannot tell which of these is {wanted}: {names}")


def _defines_main(source: Path) -> bool:
    with source.open("rb") as file:
        return re.search(rb"(?m)^[ \t]*main[ \t]*:", file.read(2**20)) is not None
