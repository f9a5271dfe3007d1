"""Seconds from saving a solution to its verdict, in a running `gbakit learn`.

python benchmarks/learn.py [EXERCISE OR CHAPTER...]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gbakit.course import catalog
from gbakit.course.exercise import Exercise, write_files
from gbakit.course.learn.workspace import Workspace

SAVES = 7


def seconds_to_verdict(exercise: Exercise, root: Path) -> float:
    """The median over several saves. A solution is the slowest case: it plays the whole check."""
    folder = Workspace(root).folder(exercise)
    write_files(exercise.files("solution"), folder)
    command = [sys.executable, "-m", "gbakit", "learn", exercise.name, "--lang", "en", "--dir"]
    with subprocess.Popen(
        [*command, str(root)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as session:

        def await_verdict() -> None:
            lines = session.stdout or ()
            verdict = next(line for line in lines if line.startswith(("Solved", "Not yet")))
            assert verdict.startswith("Solved"), exercise.name

        try:
            await_verdict()
            times = []
            for _ in range(SAVES):
                time.sleep(0.05)
                started = time.perf_counter()
                with (folder / exercise.source.name).open("a") as source:
                    source.write("@ saved\n")
                await_verdict()
                times.append(time.perf_counter() - started)
        finally:
            session.communicate("q\n")
    return statistics.median(times)


def main() -> None:
    chosen = [exercise for name in sys.argv[1:] for exercise in catalog.find_exercises(name)]
    for exercise in chosen or catalog.exercises():
        with tempfile.TemporaryDirectory() as root:
            print(f"{exercise.name:32} {seconds_to_verdict(exercise, Path(root)):.3f}", flush=True)


if __name__ == "__main__":
    main()
