"""Random and mutated ROMs never crash or hang the process. GBAKIT_WILD_ROMS says how many."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

COUNT = int(os.environ.get("GBAKIT_WILD_ROMS", "100"))


@pytest.mark.parametrize("bounds", ["0", "1"], ids=["as shipped", "bounds checked"])
def test_wild_roms(bounds):
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("wild_roms.py"), "0", str(COUNT)],
        env=os.environ | {"NUMBA_BOUNDSCHECK": bounds},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-200:] + done.stderr[-2000:]
    assert done.stdout.split()[-1] == str(COUNT - 1)
