"""Time `gbakit grade` on a made-up class for chapter 8.

    python benchmarks/grading.py 100 1000 [--on mgba] [--keep DIR]

Every submission is a different file. Of each 20, 13 are right, 5 break a rule, 1 hangs and 1 does
not build. CPU time includes the workers and the assembler, except on Windows.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gbakit import kit

MISTAKES = {
    1: ("=pressed", "=keys"),
    4: ("#208", "#209"),
    7: ("bne     render", "nop"),
    10: ("ldreq   r4, =GREEN", "nop"),
    13: ("=BLACK", "=GREY"),
    16: ("\nmain_loop:", "\nmain_loop: b ."),
    19: ("bl      check_goal", "bl      check_gaol"),
}


def make_class(folder: Path, size: int) -> None:
    source = kit.program("minijogo").read_text(encoding="utf-8")
    for number in range(size):
        right, wrong = MISTAKES.get(number % 20, ("", ""))
        assert right in source, right
        text = f"{source.replace(right, wrong)}\n.section .rodata\n.word {number}\n"
        (folder / f"student {number + 1}").mkdir(parents=True)
        (folder / f"student {number + 1}" / "minijogo.s").write_text(text, encoding="utf-8")


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("sizes", type=int, nargs="*", default=[100])
    parser.add_argument("--on", default="gbakit")
    parser.add_argument("--keep", type=Path, help="a folder for the reports")
    options = parser.parse_args()
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            make_class(Path(scratch, "class"), size)
            reports = options.keep or Path(scratch, "grades")
            words = ["grade", f"{scratch}/class", "minijogo", "-o", reports, "--on", options.on]
            cpu, wall = cpu_seconds(), time.perf_counter()
            subprocess.run([sys.executable, "-m", "gbakit", *words], check=True)
            cpu, wall = cpu_seconds() - cpu, time.perf_counter() - wall
            print(f"{size} submissions: {cpu:.1f} s of CPU, {wall:.1f} s by the clock")


if __name__ == "__main__":
    main()
