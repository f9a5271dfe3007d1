"""Reading users' text, writing files atomically, and the cache folder."""

import os
import secrets
import tempfile
from pathlib import Path

from gbakit.errors import InputError


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with or without a BOM, with any line endings."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace `path` with `data`, or leave it as it was."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data.encode() if isinstance(data, str) else data)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def cache_folder() -> Path:
    """Where compiled code is kept: $GBAKIT_CACHE, or the user's cache folder.

    Where that cannot be written, a private temporary folder serves this process and its children.
    """
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("GBAKIT_CACHE") or user_cache_path("gbakit"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="gbakit-"))
        os.environ["GBAKIT_CACHE"] = str(folder)
    return folder
