"""What the checks cost: the same work with and without them.

    python benchmarks/check_costs.py [--tries N] [ROM...]

The work is the five large games' playthroughs, each scenario from power-on, or else seeded random
keys on each ROM. Every try is a fork of a process that has built or read the program but never run
it. The first cost is with nothing known about the program; "again" is the same run once more, with
what the cache has kept. Times are CPU time, the sum of each part's least, with no recompiled code.
It needs Linux.
"""

import argparse
import gc
import os
import pickle
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from gbakit import GBA, kit
from gbakit.playthrough import parser
from gbakit.playthrough.runner import Playthrough
from gbakit.program import Program

GAMES = ("tower", "coyote", "tactics", "haystack", "arena")
KINDS = {"checks": False}, {"recompile": False}, {}  # options of GBA; the last uses the cache

Work = Callable[[dict[str, bool]], Iterator[object]]  # it yields after each part


def playthrough(name: str) -> Work:
    program = Program.load(kit.program(name))
    scenarios = parser.load(kit.program(name).with_suffix(".play")).scenarios
    return lambda options: (Playthrough(one, GBA(program, **options)).run() for one in scenarios)


def random_keys(program: Program, options: dict[str, bool]) -> Iterator[object]:
    rng, gba = random.Random(1), GBA(program, **options)
    rest = [(rng.getrandbits(10) & 0x3F3, rng.randrange(1, 40)) for _ in range(150)]
    for gba.keys, frames in [(0, 60), (8, 2), *rest]:
        yield gba.run(frames)


def seconds_of_parts(work: Work, options: dict[str, bool]) -> list[float]:
    reading, writing = os.pipe()
    if not os.fork():
        try:
            times = [time.process_time(), *(time.process_time() for _ in work(options))]
            os.write(writing, pickle.dumps([end - start for start, end in pairwise(times)]))
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        parts: list[float] = pickle.loads(pipe.read())
    os.wait()
    return parts


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--tries", type=int, default=3)
    arguments.add_argument("roms", nargs="*")
    options = arguments.parse_args()
    os.environ["GBAKIT_RECOMPILE"] = "0"
    rows = [
        (os.path.basename(rom), partial(random_keys, Program.load(rom))) for rom in options.roms
    ]
    GBA(kit.program("minijogo")).run(60)  # loads the console, but not the rules of reviews
    for name, work in rows or [(name, playthrough(name)) for name in GAMES]:
        gc.freeze()
        tries = [[seconds_of_parts(work, kind) for kind in KINDS] for _ in range(options.tries)]
        least = (map(min, zip(*kind, strict=True)) for kind in zip(*tries, strict=True))
        off, first, again = (1000 * sum(parts) for parts in least)
        costs = [f"{on - off:+5.0f} ms ({on / off - 1:3.0%})" for on in (first, again)]
        print(f"{name[:30]:30} {off:5.0f} ms; checks {costs[0]}, again {costs[1]}", flush=True)


if __name__ == "__main__":
    main()
