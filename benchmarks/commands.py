"""Whole commands, cold and warm, and memory.

    python benchmarks/commands.py

Times are on the clock, the least of five. A cold run has an empty cache, and is run once.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gbakit import GBA, kit
from gbakit.program import Program

GBAKIT = (sys.executable, "-m", "gbakit")
FINISH_RECOMPILING = "from gbakit.machine.recompiler import background; background.do_jobs(600)"


def seconds(*command: object, cache: Path, cold: bool = False, tries: int = 5) -> float:
    times = []
    for _ in range(1 if cold else tries):
        if cold:
            shutil.rmtree(cache, ignore_errors=True)
        start = time.perf_counter()
        subprocess.run(
            [str(word) for word in command],
            env=os.environ | {"GBAKIT_CACHE": str(cache)},
            cwd=cache.parent,
            check=True,
            capture_output=True,
        )
        times.append(time.perf_counter() - start)
    return min(times)


def commands(cache: Path) -> None:
    chapter, course = kit.program("minijogo"), kit.root() / "asm"
    first = seconds(*GBAKIT, "test", chapter.parent, cache=cache, cold=True)
    print(f"test, chapter 8, cold: {first:.1f} s")
    imports = seconds(sys.executable, "-c", "import numba, unicorn", cache=cache)
    print(f"importing numba and unicorn: {imports:.2f} s")
    for name, arguments in {
        "--help": ["--help"],
        "build, chapter 8": ["build", chapter, "-o", "out.gba"],
        "build, chapter 12": ["build", kit.program("tactics"), "-o", "out.gba"],
        "test, chapter 8": ["test", chapter.parent],
        "test, chapter 8, on mGBA": ["test", chapter.parent, "--on", "mgba"],
    }.items():
        taken = seconds(*GBAKIT, *arguments, cache=cache)
        print(f"{name}: {taken:.2f} s, {taken / imports:.2f} times the imports")
    for emulator in ("gbakit", "mgba"):
        command = (*GBAKIT, "test", course, "--on", emulator)
        cold = seconds(*command, cache=cache, cold=True)
        for _ in range(2):
            seconds(sys.executable, "-c", FINISH_RECOMPILING, cache=cache)
            warm = seconds(*command, cache=cache)
        print(f"test, the whole course, on {emulator}: {cold:.1f} s cold, {warm:.2f} s warm")


def edits(cache: Path) -> None:
    """A game's playthroughs after an instruction is added to every fourth file in turn."""
    game = shutil.copytree(kit.program("coyote").parent, cache.parent / "game")
    seconds(*GBAKIT, "test", kit.program("minijogo").parent, cache=cache, tries=1)
    shutil.rmtree(cache / "recompiled", ignore_errors=True)

    def tested() -> float:
        taken = seconds(*GBAKIT, "test", game, cache=cache, tries=1)
        seconds(sys.executable, "-c", FINISH_RECOMPILING, cache=cache, tries=1)
        return taken

    first, again, edited = tested(), tested(), []
    for path in sorted(game.glob("*.s"))[::4]:
        before, found, after = path.read_text("utf-8").rpartition("\n    bx      lr\n")
        if found:
            path.write_text(f"{before}{found}    nop\n{after}", "utf-8")
            edited.append(tested())
    span = f"{min(edited):.2f} to {max(edited):.2f} s"
    print(f"test, chapter 11: first {first:.2f} s, unchanged {again:.2f} s, after an edit {span}")


def memory() -> None:
    def peak() -> str:
        unit = 1 if sys.platform == "darwin" else 1024
        return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f} MB"

    programs = [Program.load(kit.program(name)) for name in ("minijogo", "tower", "arena")]
    gba = GBA(programs[1])
    for stretch in range(1, 1001):
        gba.keys = stretch * 37 & 0x3FB
        gba.run(1000)
        if stretch in (10, 1000):
            print(f"peak memory after {gba.frame:,} frames: {peak()}")
    for count in range(1, 1001):
        GBA(programs[count % 3]).run(10)
        if count in (10, 1000):
            print(f"peak memory after {count:,} more consoles: {peak()}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        commands(Path(folder, "cache"))
        edits(Path(folder, "cache"))
    memory()
