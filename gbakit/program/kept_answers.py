"""Keeps on disk what has been worked out about a program, for later processes that run the same.

An answer must follow from the program and its question alone, so that keeping it changes no result.
"""

import hashlib
import os
import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cache as memoize
from pathlib import Path
from typing import Any, TypeVar

from gbakit import kit
from gbakit.base import cache

_MOST_BYTES = 1 << 20  # a file that has grown to this is begun again
_LENGTH_BYTES, _CHECK_BYTES = 4, 16
_DECIDING_PACKAGES = ("checks", "machine", "program", "source")

_Answer = TypeVar("_Answer")


class KeptAnswers:
    """It keeps nothing until it is opened.

    Its file goes by the program's path, so a rebuild replaces it. Processes add records to it side
    by side, and a record counts only if its checksum, which covers the program too, is right.
    """

    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}
        self._file: Path | None = None
        self._identity, self._size = b"", 0

    def open(self, path: Path, contents: Iterable[bytes]) -> None:
        """Read the answers about the program at `path`, if they were for these same contents."""
        home = None if self._file else cache.folder()
        if home is None:
            return
        digest = hashlib.sha256(_version())
        for part in contents:
            digest.update(b"%d:" % len(part))
            digest.update(part)
        name = cache.name_for(path)
        self._file, self._identity = home / "answers" / f"{name}.bin", digest.digest()
        with suppress(OSError):
            self._file.parent.mkdir(exist_ok=True)
            if not self._file.exists():
                cache.make_room_now_and_then(self._file.parent)
            stored = self._file.read_bytes()
            self.answers.update(self._records(stored))
            if self._size < len(stored) or self._size >= _MOST_BYTES:
                self.answers, self._size = {}, 0
                self._file.unlink()

    def answer(self, question: Hashable, work_out: Callable[[], _Answer]) -> _Answer:
        """The answer that was kept, or else a new one."""
        found: _Answer = self.answers[question] if question in self.answers else work_out()
        self.keep(question, found)
        return found

    def keep(self, question: Hashable, answer: object) -> None:
        """Both must be the same after pickling, in any process."""
        if self._file is None or self._size >= _MOST_BYTES or question in self.answers:
            return
        self.answers[question], data = answer, pickle.dumps((question, answer))
        record = len(data).to_bytes(_LENGTH_BYTES, "little") + self._checksum(data) + data
        self._size += len(record)
        with suppress(OSError), self._file.open("ab", buffering=0) as file:
            file.write(record)

    def _checksum(self, data: bytes) -> bytes:
        return hashlib.sha256(self._identity + data).digest()[:_CHECK_BYTES]

    def _records(self, stored: bytes) -> Iterator[tuple[Hashable, Any]]:
        """Up to the first that is damaged, or about another program. `_size` is where that is."""
        while True:
            check = self._size + _LENGTH_BYTES
            start = check + _CHECK_BYTES
            data = stored[start : start + int.from_bytes(stored[self._size : check], "little")]
            if stored[check:start] != self._checksum(data):
                return
            self._size = start + len(data)
            yield pickle.loads(data)


@memoize
def _version() -> bytes:
    """The sizes and dates of gbakit's files that answers depend on; reading them all is slow."""
    package = Path(__file__).parent.parent
    waiting = [str(kit.library()), *(str(package / name) for name in _DECIDING_PACKAGES)]
    files = [str(package / "hardware.py"), str(package / "toolchain" / "elf.py")]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.name not in ("__pycache__", "pages"):
                    (waiting if entry.is_dir() else files).append(entry.path)
    found = {file: os.stat(file) for file in sorted(files)}
    return repr([(file, one.st_size, one.st_mtime_ns) for file, one in found.items()]).encode()
