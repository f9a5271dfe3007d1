"""Fixtures that tests of several areas use."""

import itertools
import os

import pytest
from click.testing import CliRunner

from gbakit.cli import main
from gbakit.mgba import find_core
from gbakit.program import Program
from gbakit.toolchain import tools

# The tests expect English, whatever the system's language is.
os.environ["GBAKIT_LANG"] = "en"
# Only tests/machine/test_recompiler.py starts the recompiler, and it waits for it.
os.environ["GBAKIT_RECOMPILE"] = "0"


@pytest.fixture(scope="session")
def mgba_core():
    """Skips a test that needs mGBA where there is none."""
    return find_core() or pytest.skip("mGBA's libretro core is not installed")


@pytest.fixture(scope="session")
def binutils():
    """Skips a test that needs the GNU tools where there are none."""
    return tools.binutils() or pytest.skip("arm-none-eabi binutils is not installed")


@pytest.fixture(params=["binutils", "llvm"])
def toolchain(request, monkeypatch):
    """Runs the test with each toolchain."""
    if request.param == "binutils":
        request.getfixturevalue("binutils")
    monkeypatch.setenv(tools.CHOICE_VARIABLE, request.param)
    return request.param


@pytest.fixture(scope="session")
def cli():
    """Runs gbakit in this process. `typed` is its standard input."""

    def cli(*words, typed=None):
        return CliRunner().invoke(main, [*map(str, words)], input=typed, catch_exceptions=False)

    return cli


@pytest.fixture
def program_from(tmp_path):
    """A program from the whole text of its source."""
    numbers = itertools.count()

    def program_from(text):
        path = tmp_path / f"program{next(numbers)}.s"
        path.write_text(text)
        return Program.load(path)

    return program_from
