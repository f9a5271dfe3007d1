"""Loads compiled units from the cache, and compiles those that are missing."""

import ctypes
import hashlib
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from llvmlite import binding

from gbakit.errors import GbakitError
from gbakit.files import cache_folder, write_atomically

MACHINE = Path(__file__).parent.parent
ROOT = MACHINE.parent.parent

# The units are compiled side by side. Each may call the @entry functions of those before it.
UNITS = {
    "video": ("video/*.py",),
    "core": ("cpu/*.py", "chips/*.py", "watch/*.py", "sound/registers.py"),
    "synth": ("sound/synth*.py",),
}
SHARED = ("../hardware.py", "state.py", "video/state.py", "native/*.py")
DIGEST_BYTES = 32

_loaded: set[str] = set()


def target_machine() -> Any:
    """LLVM's description of this computer."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    features = binding.get_host_cpu_features().flatten()
    return target.create_target_machine(
        cpu=binding.get_host_cpu_name(),
        features=features,
        opt=2,
        reloc="static" if target.name.startswith("x86") else "default",
        codemodel="jitdefault",
        jit=True,
    )


@cache
def _linker() -> Any:
    return binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())


def _sources(patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(MACHINE.glob(pattern))]


def _cache_path(unit: str) -> Path:
    host = (
        binding.llvm_version_info,
        binding.get_process_triple(),
        binding.get_host_cpu_name(),
        binding.get_host_cpu_features().flatten(),
        os.environ.get("NUMBA_BOUNDSCHECK") == "1",
    )
    digest = hashlib.sha256(repr(host).encode())
    for path in _sources(UNITS[unit] + SHARED):
        digest.update(path.read_bytes())
    return cache_folder() / "machine" / f"{unit}-{digest.hexdigest()[:24]}.bin"


def _cached(unit: str) -> bytes | None:
    """The unit's object code, unless it is missing or damaged."""
    with suppress(OSError):
        stored = _cache_path(unit).read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return stored[DIGEST_BYTES:]
    return None


def _compile(unit: str) -> bytes:
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in _sources(UNITS[unit])
    ]
    search = os.pathsep.join([str(ROOT), *filter(None, sys.path)])
    done = subprocess.run(
        [sys.executable, "-P", "-m", "gbakit.machine.native.compiler", *modules],
        env=os.environ | {"NUMBA_OPT": "0", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": search},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise GbakitError(f"could not compile the console's {unit} code:\n{reason}")
    with suppress(GbakitError):  # a full or read-only cache only costs the next run time
        write_atomically(_cache_path(unit), hashlib.sha256(done.stdout).digest() + done.stdout)
    return done.stdout


def load(*units: str, symbols: dict[str, int] | None = None) -> None:
    """Make these units callable. `symbols` gives the addresses of their @external functions."""
    code = {unit: _cached(unit) for unit in units if unit not in _loaded}
    missing = [unit for unit, found in code.items() if found is None]
    if missing:
        logging.getLogger("gbakit").warning(
            "Compiling the console (%s) for this computer: about 10 s, once. It is kept in %s",
            ", ".join(missing),
            cache_folder(),
        )
        with ThreadPoolExecutor(len(missing)) as pool:
            code.update(zip(missing, pool.map(_compile, missing), strict=True))
    for name, address in (symbols or {}).items():
        binding.add_symbol(name, address)
    for unit, found in code.items():
        _linker().add_object_file(binding.ObjectFileRef.from_data(found))
        _linker().finalize_object()
        _loaded.add(unit)


def address_of(name: str) -> int:
    """Where an @entry function of a loaded unit is."""
    return int(_linker().get_function_address(name))


@cache
def function(name: str, arguments: int) -> Callable[..., int]:
    """An @entry function of a loaded unit. Its arguments are integers; a record is its address."""
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)(address_of(name))
