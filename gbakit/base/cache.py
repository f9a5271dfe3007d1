"""Keeps what is slow to make. A cache that is damaged, full or read-only costs only time."""

import hashlib
import os
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gbakit.base.files import write_atomically
from gbakit.errors import InputError

_DIGEST_BYTES = 32
_LONGEST_WAIT = 300  # seconds
MOST_BYTES = 256 << 20  # in each of its folders
_LEAST_ENTRY = 64 << 10  # what a smaller one counts as, so that their number is limited too


def _folders() -> Iterator[Path]:
    """$GBAKIT_CACHE or the user's cache folder; then one of ours in the temporary folder."""
    if chosen := os.environ.get("GBAKIT_CACHE"):
        yield Path(chosen)
    else:
        from platformdirs import user_cache_path

        yield user_cache_path("gbakit")
    with suppress(OSError):
        user = "" if sys.platform == "win32" else os.getuid()
        spare = Path(tempfile.gettempdir(), f"gbakit-cache-{user}")
        spare.mkdir(0o700, exist_ok=True)
        found = spare.lstat()
        # Code is loaded from it, so nobody else may be able to write there.
        is_private = found.st_uid == user and not found.st_mode & 0o077
        if stat.S_ISDIR(found.st_mode) and (is_private or sys.platform == "win32"):
            yield spare


def folder() -> Path | None:
    """Where new entries go; None if nothing can be written."""
    for candidate in _folders():
        if _is_writable(candidate):
            return candidate
    return None


def _is_writable(candidate: Path) -> bool:
    with suppress(OSError):
        candidate.mkdir(parents=True, exist_ok=True)
    return os.path.isdir(candidate) and os.access(candidate, os.W_OK)


def read(name: str) -> bytes | None:
    """An entry, unless it is missing or damaged."""
    for candidate in _folders():
        with suppress(OSError):
            stored = (candidate / name).read_bytes()
            if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
                return stored[_DIGEST_BYTES:]
        if _is_writable(candidate) and _is_writable((candidate / name).parent):
            break
    return None


def write(name: str, data: bytes) -> None:
    """Keep an entry, if there is room for it."""
    for candidate in _folders():
        if _is_writable(candidate) and _is_writable((candidate / name).parent):
            with suppress(InputError):
                write_atomically(candidate / name, (hashlib.sha256(data).digest(), data))
            make_room_now_and_then((candidate / name).parent)
            return


def name_for(path: Path) -> str:
    """For an entry that goes by a file's path, so that the file's next version replaces it."""
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:24]


def newest_first(paths: Iterable[Path]) -> dict[Path, int]:
    """Those that are still there, with their sizes."""
    found = []
    for path in paths:
        with suppress(OSError):
            found.append((path, path.stat()))
    found.sort(key=lambda entry: -entry[1].st_mtime_ns)
    return {path: status.st_size for path, status in found}


def make_room(entries: Path) -> None:
    """Remove the entries of a folder that were written longest ago, until it is small enough."""
    total = 0
    for path, size in newest_first(entries.glob("*")).items():
        total += max(size, _LEAST_ENTRY)
        if total > MOST_BYTES and path.suffix != ".lock":
            with suppress(OSError):
                path.unlink()


def make_room_now_and_then(entries: Path) -> None:
    """For each new entry. Looking through the folder takes too long to do it every time."""
    if os.urandom(1) == b"\0":
        make_room(entries)


@contextmanager
def alone(name: str, on_wait: Callable[[], object]) -> Iterator[None]:
    """Let one process at a time do the work called `name`, as far as the disk can lock."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        if home := folder():
            lock = FileLock(home / f"{name}.lock")
            with suppress(OSError, NotImplementedError):
                try:
                    held.enter_context(lock.acquire(timeout=0))
                except Timeout:
                    on_wait()
                    held.enter_context(lock.acquire(timeout=_LONGEST_WAIT))
        yield
