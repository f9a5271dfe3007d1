"""gbakit beside mGBA, on the same ROMs and keys, in one run.

    python benchmarks/speed.py [--games FOLDER] [--every N] [--compare] [WORK...]

gbakit has its default settings, with the checks on. mGBA is its libretro core in its fastest
headless setting, but for `screen`, where it draws. Each row is timed twice, in a new process each
time: as its ROM's first run ever, and again, with other random keys, once the recompiler has
finished. Times are that process's CPU seconds, and include making the console and loading or
translating the ROM's code, but not starting Python or loading the two emulators.

`homebrew` is the games of games.txt, or every Nth, and FOLDER is a clone of
github.com/gbadev-org/games at 00ff2ff844f7fded3bbffb52470fdb0bdc6f46a2. `--compare` also
checks each with and without its recompiled code.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from gbakit import GBA, kit
from gbakit.console.interface import Console
from gbakit.machine import board
from gbakit.mgba import MGBA
from gbakit.playthrough import parser
from gbakit.playthrough.runner import Playthrough
from gbakit.program import Program

MODE_3 = ("time", "buttons", "square", "minijogo")
GAMES = ("tower", "coyote", "tactics", "haystack", "arena")
JOBS = ("sort", "checksum", "recursion", "pixels")
MEMORIES = {2: 0x40000, 3: 0x8000, 4: 0x400, 5: 0x400, 6: 0x18000, 7: 0x400}
LOOKS: dict[str, Callable[[Console], object]] = {
    "screen": lambda console: console.screen.array,
    "step": lambda console: console.read(0x03000000),
}

Make = Callable[[Program], Console]
Work = Callable[[Make], object]


def random_keys(stretches: int, seed: int) -> list[tuple[int, int]]:
    """Start, then seeded presses of all but Start and Select, as (keys, frames)."""
    rng = random.Random(seed)
    rest = [(rng.getrandbits(10) & 0x3F3, rng.randrange(1, 40)) for _ in range(stretches)]
    return [(0, 60), (8, 2), *rest]


def press(program: Program, stretches: list[tuple[int, int]], make: Make) -> None:
    with make(program) as console:
        for console.keys, frames in stretches:
            console.run(frames)


def step(program: Program, look: Callable[[Console], object], seed: int, make: Make) -> None:
    with make(program) as console:
        for console.keys, frames in random_keys(100, seed):
            for _ in range(frames):
                console.run(1)
                look(console)


class Recorder(GBA):
    """Notes a scenario's stores, as (address, bytes), and its stretches, as [keys, frames]."""

    def __init__(self, program: Program) -> None:
        super().__init__(program, recompile=False)
        self.events: list[Any] = []

    def _write(self, address: int, data: bytes) -> None:
        self.events.append((address, data))
        super()._write(address, data)

    def note_frame(self, _: Console) -> None:
        if (
            not self.events
            or not isinstance(self.events[-1], list)
            or self.events[-1][0] != self.keys
        ):
            self.events.append([self.keys, 0])
        self.events[-1][1] += 1


def record(script: Path) -> list[list[Any]]:
    program, scenarios = Program.load(script.with_suffix(".s")), []
    for scenario in parser.load(script).scenarios:
        recorder = Recorder(program)
        Playthrough(scenario, recorder, on_frame=recorder.note_frame).run()
        scenarios.append(recorder.events)
    return scenarios


def replay(program: Program, scenarios: list[list[Any]], make: Make) -> None:
    for events in scenarios:
        with make(program) as console:
            for first, second in events:
                if isinstance(second, bytes):
                    console.write_bytes(first, second)
                else:
                    console.keys = first
                    console.run(second)


def work_of(group: str, row: str, seed: int) -> Work:
    if group == "homebrew":
        return partial(press, Program.load(row), random_keys(150, seed))
    if group == "busy":
        job, state, *prefetch = row.split(", ")
        values = {
            "JOB": JOBS.index(job),
            "THUMB": int(state == "Thumb"),
            "WAITCNT": 0x4317 * len(prefetch),
        }
        source = Path(__file__).with_name("busy.s")
        program = Program.load(source, define={key: str(value) for key, value in values.items()})
        return partial(press, program, [(0, 600)])
    source = kit.program(row.removesuffix(".play"))
    if group in LOOKS:
        return partial(step, Program.load(source), LOOKS[group], seed)
    if row.endswith(".play"):
        with ProcessPoolExecutor(1) as elsewhere:  # so that this process has run nothing of it
            scenarios = elsewhere.submit(record, source.with_suffix(".play")).result()
        return partial(replay, Program.load(source), scenarios)
    return partial(press, Program.load(source), random_keys(150, seed))


def rows_of(group: str, folder: Path | None) -> list[str]:
    if group == "homebrew":
        lines = Path(__file__).with_name("games.txt").read_text("utf-8").splitlines()
        return [str(folder / line) for line in lines] if folder else []
    if group == "busy":
        return [
            ", ".join(words[:size])
            for words in product(JOBS, ("ARM", "Thumb"), ["prefetch"])
            for size in (2, 3)
        ]
    if group in LOOKS:
        return ["minijogo", *GAMES]
    return [
        name + kind for name in (GAMES if group == "games" else MODE_3) for kind in (".play", "")
    ]


def time_both(group: str, row: str, seed: int) -> list[float]:
    """In the new process."""
    work, times = work_of(group, row, seed), []
    for make in (GBA, partial(MGBA, headless=group != "screen")):
        press(Program.load(kit.program("minijogo")), [(0, 60)], make)
        board._spare.clear()
        start = time.process_time()
        work(make)
        board._spare.clear()  # which asks for recompiling, as the end of a process does
        times.append(time.process_time() - start)
    return times


def agrees(path: Path) -> bool:
    """Whether a game is the same after each press of other keys, recompiled or not."""
    consoles = GBA(path), GBA(path, recompile=False)
    for keys, frames in random_keys(150, 3):
        states = []
        for gba in consoles:
            gba.keys = keys
            gba.run(frames)
            memory = [gba.read_bytes(start << 24, size) for start, size in MEMORIES.items()]
            states.append((gba.registers, gba.cycles, gba.busy_cycles, gba.findings, memory))
        if states[0] != states[1]:
            return False
    return True


def in_new_process(*arguments: str) -> str:
    return subprocess.run(
        [sys.executable, *arguments], stdout=subprocess.PIPE, check=True, text=True
    ).stdout


def summary(ratios: list[float]) -> str:
    return (
        f"median {median(ratios):.1f}x, slowest {min(ratios):.2f}x, fastest {max(ratios):.0f}x; "
        f"{sum(ratio < 1 for ratio in ratios)} of {len(ratios)} are slower than mGBA"
    )


def measure(group: str, rows: list[str], compares: bool) -> None:
    from gbakit.machine.recompiler import background, store

    ratios: tuple[list[float], list[float]] = [], []
    for row in rows:
        for entry in Path(os.environ["GBAKIT_CACHE"], store.FOLDER).glob("*.[cs]*"):
            entry.unlink()  # its code and samples, from another row
        line = f"  {Path(row).name[:36]:36}"
        for seed, found in enumerate(ratios, 1):
            ours, theirs = json.loads(in_new_process(__file__, "--row", group, row, str(seed)))
            background.do_jobs(patience=600)
            found.append(theirs / ours)
            line += f" | {ours:6.3f} s, mGBA {theirs:6.3f} s {found[-1]:6.2f}x"
        if compares and group == "homebrew":
            line += " | agrees" if agrees(Path(row)) else " | DIFFERS"
            board._spare.clear()
            background.do_jobs(patience=600)
        print(line, flush=True)
    if rows:
        print(f"{group}, first run: {summary(ratios[0])}\n{group}, later: {summary(ratios[1])}\n")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--games", type=Path, metavar="FOLDER")
    arguments.add_argument("--every", type=int, default=1, metavar="N")
    arguments.add_argument("--compare", action="store_true")
    arguments.add_argument("--row", nargs=3, help=argparse.SUPPRESS)
    arguments.add_argument("work", nargs="*")
    options = arguments.parse_args()
    if options.row:
        print(json.dumps(time_both(options.row[0], options.row[1], int(options.row[2]))))
        return
    with tempfile.TemporaryDirectory() as cache:
        os.environ["GBAKIT_CACHE"] = cache
        GBA(Program.load(kit.program("minijogo")))  # compiles the console
        for group in options.work or ("homebrew", "games", "mode3", "busy", *LOOKS):
            measure(group, rows_of(group, options.games)[:: options.every], options.compare)


if __name__ == "__main__":
    main()
