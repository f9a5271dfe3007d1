from functools import cache
from pathlib import Path

import pytest

from gbakit import GBA
from gbakit.mgba import MGBA
from gbakit.program import Program


@cache
def _program(name):
    return Program.load(Path(__file__).with_name("programs") / f"{name}.s")


@pytest.fixture
def ours():
    """Starts one of the programs in programs/ on gbakit's own console."""
    return lambda name: GBA(_program(name), checks=False)


@pytest.fixture
def mgba(mgba_core):
    """The same on mGBA, with its own BIOS."""
    return lambda name: MGBA(_program(name))
