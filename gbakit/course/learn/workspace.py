"""The folder in which a learner works: a flat folder for each exercise begun, and the progress."""

import difflib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from gbakit.course.catalog import Chapter
from gbakit.course.edits import is_source
from gbakit.course.exercise import Exercise, write_files
from gbakit.course.learn.progress import PROGRESS_FILE, Progress
from gbakit.errors import InputError
from gbakit.toolchain import sources

DEFAULT_FOLDER = "gbakit-course"
_ATTEMPTS = ".attempts"
_MOST_COMPARED = 2**20


class Workspace:
    """Only `reset` ever replaces a file of the learner's, and it keeps a copy first."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{root} is not a folder; choose another with --dir")

    @classmethod
    def around(cls, here: Path) -> "Workspace":
        """The nearest workspace that `here` is in or beside, or else a new one under it."""
        here = here.resolve()
        nearby = (f for above in (here, *here.parents) for f in (above, above / DEFAULT_FOLDER))
        homes = (folder for folder in nearby if os.path.isfile(folder / PROGRESS_FILE))
        return cls(next(homes, here / DEFAULT_FOLDER))

    @property
    def progress(self) -> Progress:
        """Read afresh each time, since another terminal may be using the same workspace."""
        return Progress.load(self.root / PROGRESS_FILE)

    @contextmanager
    def updating(self) -> Iterator[Progress]:
        """The progress, to change. It is saved if it did."""
        progress = self.progress
        before = repr(progress)
        yield progress
        if repr(progress) != before:
            progress.save(self.root / PROGRESS_FILE)

    def folder(self, exercise: Exercise) -> Path:
        return self.root / Chapter(exercise.source).key / exercise.slug

    def open(self, exercise: Exercise) -> Path:
        """The exercise's folder. If it is missing or empty, the starter appears in it, whole."""
        folder = self.folder(exercise)
        if folder.exists():
            if not any(folder.iterdir()):
                write_files(exercise.files(), folder)
            return folder
        draft = folder.with_name(f".{folder.name}.{secrets.token_hex(4)}")
        try:
            write_files(exercise.files(), draft)
            os.rename(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return folder

    def reset(self, exercise: Exercise) -> Path:
        """Put the starter back, and return where the work so far was copied."""
        folder, starter = self.open(exercise), exercise.files()
        shelf = self.root / _ATTEMPTS / folder.parent.name
        copy = next(p for n in count(1) if not (p := shelf / f"{folder.name}.{n}").exists())
        try:
            shutil.copytree(folder, copy, symlinks=True)
        except shutil.Error as error:
            raise InputError(f"cannot copy your work to {copy}, so nothing was reset") from error
        write_files(starter, folder)
        with self.updating() as progress:
            progress.done = [name for name in progress.done if name != exercise.name]
            progress.hints.pop(exercise.name, None)
        return copy

    def difference(self, exercise: Exercise, labels: tuple[str, str]) -> list[str]:
        """A unified diff from the learner's sources to the solution's. Line ends do not count."""
        folder = self.open(exercise)
        lines: list[str] = []
        for name, theirs in exercise.files("solution").items():
            if is_source(name):
                path = folder / name
                mine = sources.read(path, _MOST_COMPARED) if path.exists() else b""
                old, new = (f"{name} ({label})" for label in labels)
                lines += difflib.unified_diff(_lines(mine), _lines(theirs), old, new, lineterm="")
        return lines


def _lines(data: bytes) -> list[str]:
    text = sources.cleaned(data).decode(errors="replace")
    return [line.rstrip() for line in text.rstrip().split("\n")]
