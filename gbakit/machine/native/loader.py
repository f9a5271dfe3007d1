"""Loads compiled units from the cache, and compiles those that are missing."""

import ctypes
import functools
import hashlib
import importlib.util
import logging
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding

from gbakit.base import cache
from gbakit.base.language import tr
from gbakit.errors import GbakitError

MACHINE = Path(__file__).parent.parent
ROOT = MACHINE.parent.parent

# The units are compiled side by side. Each may call the @entry functions of those before it.
UNITS = {
    "video": ("video/*.py",),
    "core": (
        *("chips/*.py", "core/*.py", "translator/*.py", "instrumentation/*.py"),
        *("hooks.py", "polling.py", "system/*.py", "cpu/*.py"),
    ),
    "synth": ("sound/synth_*.py",),
}
CONSOLE = ("video", "core")  # what every run needs
# What else the units import, and so is compiled into them. A test checks that none is missing.
SHARED = (
    *("../hardware.py", "native/*.py", "bios/__init__.py", "chips/*.py", "records/*.py"),
    *("incidents.py", "marks.py", "memory_map.py", "polling.py", "stops.py", "trace_format.py"),
    *("state.py", "video/buffers.py", "video/sprite_bits.py"),
)

cache_names: dict[str, str] = {}  # of the units that this process has asked for
_loaded: set[str] = set()
_log = logging.getLogger("gbakit")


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


def new_linker() -> Any:
    """It loads object files, whose code lives as long as it does."""
    return binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())


_linker = functools.cache(new_linker)


@functools.cache
def _matching(pattern: str) -> list[Path]:
    return sorted(MACHINE.glob(pattern))


def _sources(patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in _matching(pattern)]


def _numba_version() -> bytes:
    """The file in which numba states it. Importing numba would take longer than most runs."""
    spec = importlib.util.find_spec("numba")
    return Path(spec.origin).with_name("_version.py").read_bytes() if spec and spec.origin else b""


def cache_name(unit: str) -> str:
    """Changes with this computer, the compilers and the unit's sources."""
    host = (
        _numba_version(),
        llvmlite.__version__,
        binding.llvm_version_info,
        binding.get_process_triple(),
        binding.get_host_cpu_name(),
        binding.get_host_cpu_features().flatten(),
        os.environ.get("NUMBA_BOUNDSCHECK") == "1",
    )
    digest = hashlib.sha256(repr(host).encode())
    for path in dict.fromkeys(_sources(UNITS[unit] + SHARED)):
        digest.update(path.read_bytes())
    return f"machine/{unit}-{digest.hexdigest()[:24]}.bin"


def _compiler_command(unit: str) -> list[str]:
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in _sources(UNITS[unit])
    ]
    return [sys.executable, "-P", "-m", "gbakit.machine.native.compiler", *modules]


def _announcement(units: str) -> str:
    if home := cache.folder():
        return tr(
            "Compiling the console ({units}) for this computer: up to about 20 s, once. "
            "It is kept in {folder}",
            units=units,
            folder=home,
        )
    return tr(
        "Compiling the console ({units}) for this computer: up to about 20 s, each time: "
        "set GBAKIT_CACHE to keep it",
        units=units,
    )


def compiler_environment() -> dict[str, str]:
    """For a process that must import what this one would."""
    search = os.pathsep.join([str(ROOT), *filter(None, sys.path)])
    return os.environ | {"NUMBA_OPT": "0", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": search}


def _compile(units: list[str]) -> dict[str, bytes]:
    import subprocess

    _log.warning(_announcement(", ".join(units)))
    compilers, code = {}, {}
    with ExitStack() as running:
        for unit in units:
            compilers[unit] = running.enter_context(
                subprocess.Popen(
                    _compiler_command(unit),
                    env=compiler_environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                )
            )
            running.callback(compilers[unit].kill)
        for unit, compiler in compilers.items():
            code[unit], said = compiler.communicate()
            if compiler.returncode:
                reason = said.decode(errors="replace").strip() or tr(
                    "it may have run out of memory"
                )
                raise GbakitError(
                    tr(
                        "could not compile the console's {unit} code:\n{reason}",
                        unit=unit,
                        reason=reason,
                    ),
                    name="compile-failed",
                )
            cache.write(cache_name(unit), code[unit])
    return code


def compiled(*units: str) -> dict[str, bytes]:
    """Each unit's object code. Of processes that lack it, one compiles and the others wait."""
    cache_names.update({unit: cache_name(unit) for unit in units})
    code = {unit: cache.read(cache_names[unit]) or b"" for unit in units}
    if not all(code.values()):
        waiting = tr("Waiting for another gbakit, which is compiling the console.")
        with cache.alone("compile", on_wait=lambda: _log.warning(waiting)):
            code = {unit: cache.read(cache_names[unit]) or b"" for unit in units}
            if missing := [unit for unit in units if not code[unit]]:
                code |= _compile(missing)
    return code


def load(*units: str, symbols: dict[str, int] | None = None) -> None:
    """Make these units callable. `symbols` gives the addresses of their @external functions."""
    code = compiled(*(unit for unit in units if unit not in _loaded))
    for name, address in (symbols or {}).items():
        binding.add_symbol(name, address)
    for unit, found in code.items():
        _linker().add_object_file(binding.ObjectFileRef.from_data(found))
        _linker().finalize_object()
        _loaded.add(unit)


@functools.cache
def address_of(name: str) -> int:
    """Where an @entry function of a loaded unit is."""
    return int(_linker().get_function_address(name))


@functools.cache
def function(name: str, arguments: int) -> Callable[..., int]:
    """An @entry function of a loaded unit. Its arguments are integers; a record is its address."""
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)(address_of(name))
