"""The recompiler's entries in the cache, and the process that makes them.

For each ROM there are `.job` files of samples, until background.py has merged them into its
`.samples` and recompiled those as its `.code`. For each program's path, `.last` has the name of the
ROM from there that was recompiled last: a ROM with no code of its own borrows that one's.
"""

import hashlib
import os
import sys
from functools import cache as remembered
from pathlib import Path
from typing import Any

from gbakit.base import cache
from gbakit.machine.native import loader

FOLDER = "recompiled"
NAMING_BYTES = 1 << 20  # of a ROM. Two that share a name lose only speed: see matching.py
MOST_JOBS = 100

_workers: list[Any] = []


@remembered
def version() -> str:
    """Changes with this computer, and with all the code that recompiled code depends on."""
    digest = hashlib.sha256((loader.cache_names.get("core") or loader.cache_name("core")).encode())
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def name_of(rom: bytes) -> str:
    """What a ROM's entries are called, but for their endings."""
    digest = hashlib.sha256(memoryview(rom)[:NAMING_BYTES]).hexdigest()[:24]
    return f"{FOLDER}/{version()}-{digest}"


def last_entry(origin: Path) -> str:
    """The whole name of a path's `.last`."""
    return f"{FOLDER}/{version()}-{cache.name_for(origin)}.last"


def earlier_entry(last: str, ending: str) -> bytes | None:
    """An entry of the ROM that a `.last` names."""
    name = cache.read(last)
    return cache.read(name.decode() + ending) if name else None


def code_stamp(name: str) -> int:
    """Changes whenever a ROM's code does; 0 if it has none."""
    home = cache.folder()
    try:
        return (home / f"{name}.code").stat().st_mtime_ns if home else 0
    except OSError:
        return 0


def jobs(home: Path) -> list[Path]:
    """Those of this version that wait in a cache's folder."""
    return list((home / FOLDER).glob(f"{version()}-*.job"))


def request(name: str, last: str, samples: bytes) -> None:
    """Have a ROM recompiled with these samples too, and noted in `last`. This does not wait."""
    import subprocess

    class Worker(subprocess.Popen[bytes]):
        def __del__(self) -> None:
            """It may outlive this process."""

    home = cache.folder()
    if home is None or not samples:
        return
    if len(jobs(home)) < MOST_JOBS:
        cache.write(f"{name}.{os.urandom(8).hex()}.job", f"{last}\n".encode() + samples)
    _workers[:] = [worker for worker in _workers if worker.poll() is None]
    if _workers:
        return
    windows = 0
    if sys.platform == "win32":
        windows = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    try:
        _workers.append(
            Worker(
                [sys.executable, "-P", "-m", "gbakit.machine.recompiler.background"],
                env=loader.compiler_environment() | {"GBAKIT_CACHE": str(home.absolute())},
                cwd=loader.ROOT,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                creationflags=windows,
            )
        )
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, _workers[0].pid, 19)
    except OSError:  # no more processes are allowed, which costs only speed
        return
