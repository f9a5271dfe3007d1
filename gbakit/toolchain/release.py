"""Each program of the course and the starter, as a ROM and a zip, with a manifest of hashes."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from gbakit import kit
from gbakit.base.zip_files import zipped
from gbakit.toolchain.builder import make
from gbakit.toolchain.flat import flat_files

MANIFEST = "manifest.json"


def release_files() -> Iterator[tuple[str, bytes]]:
    """Each file's name and contents, the manifest last. No byte depends on time or place."""
    listed = {}
    for name, main in kit.templates().items():
        folder = {f"{name}/{file}": data for file, data in flat_files(name).items()}
        for file, data in (
            (f"{name}.gba", make(main).rom),
            (f"{main.parent.name}.zip", zipped(folder, compress=False)),
        ):
            listed[file] = {"sha256": hashlib.sha256(data).hexdigest(), "size": len(data)}
            yield file, data
    yield MANIFEST, (json.dumps({"version": 1, "files": listed}, indent=2) + "\n").encode()


def is_foreign(manifest: Path) -> bool:
    """Whether a file with the manifest's name is there, and is something else."""
    text = manifest.read_bytes() if manifest.is_file() else b""
    return bool(text) and not (b'"files"' in text and b'.gba"' in text)


def has_contents(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
