"""Opens zip and tar archives, whoever made them, and writes zips."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from gbakit.base.language import tr
from gbakit.errors import InputError

_TARS = (".tar", ".tar.gz", ".tgz")
_UNREADABLE = (".rar", ".7z", ".xz", ".bz2")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_UTF8_NAME = 1 << 11
_MOST_DEPTH = 32


class Member(NamedTuple):
    """A file in an archive. `name` is safe to join to a folder."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def is_archive(name: str) -> bool:
    """Canvas renames a second hw.tar.gz to hw.tar-1.gz, so any .gz counts."""
    return name.lower().endswith((".zip", ".gz", *_TARS, *_UNREADABLE))


@lru_cache(maxsize=1)
def _opened(path: Path, _changed_at: int) -> ZipFile:
    return ZipFile(path)


def open_download(path: Path) -> ZipFile:
    """A whole class's zip. It stays open, since its list of members is long."""
    try:
        return _opened(path, path.stat().st_mtime_ns)
    except Exception as error:  # zipfile raises all kinds on damaged input
        raise InputError(cannot_unpack(path.name, error), name="bad-zip") from None


def cannot_unpack(name: str, error: Exception) -> str:
    return tr("cannot unpack {name}: {reason}", name=name, reason=str(error))


def zip_members(zipped: ZipFile) -> dict[int, str]:
    """The safe name of each file that is not clutter, by its number."""
    names = ((number, _decoded(info)) for number, info in enumerate(zipped.infolist()))
    return {number: safe for number, name in names if (safe := _safe(name))}


def zip_member(zipped: ZipFile, number: int, name: str) -> Member:
    info = zipped.infolist()[number]
    # zipfile bounds the memory that it uses only for these two methods.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError(tr("its method of compression is not Deflate"))
    return Member(name, info.file_size, partial(zipped.open, info))


@contextmanager
def members(path: Path, most_bytes: int) -> Iterator[list[Member]]:
    """A context in which the archive's files can be opened. Links are left out."""
    if path.suffix.lower() == ".zip":
        with ZipFile(path) as zipped:
            yield [zip_member(zipped, *each) for each in zip_members(zipped).items()]
        return
    if path.suffix.lower() in _UNREADABLE:
        raise ValueError(tr("only zip and tar.gz archives are opened"))
    import gzip
    import tarfile

    with open(path, "rb") if path.suffix.lower() == ".tar" else gzip.open(path) as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        yield [Member(path.name, len(data), lambda: None)]
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
        named = ((_safe(info.name), info) for info in tar if info.isfile())
        yield [Member(n, info.size, partial(tar.extractfile, info)) for n, info in named if n]


def _decoded(info: ZipInfo) -> str:
    """Windows may write its own code page; macOS writes UTF-8 without saying so."""
    if info.flag_bits & _UTF8_NAME or info.filename.isascii():
        return info.filename
    try:
        stored = info.filename.encode("cp437")
    except UnicodeEncodeError:  # The name came from an extra field, in Unicode.
        return info.filename
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored.decode("cp850")


def _safe(name: str) -> str:
    """The name as a relative path that any system takes; empty for a folder or for clutter."""
    name = re.sub(r'[:<>|"?*\x00-\x1f]', "_", name.replace("\\", "/"))
    parts = [part for part in name.split("/") if part not in ("", ".", "..")]
    is_left_out = name.endswith("/") or len(parts) > _MOST_DEPTH or any(map(is_clutter, parts))
    return "" if is_left_out else "/".join(parts)
