"""The committed image is what its source assembles to."""

import subprocess
from pathlib import Path

import pytest

from gbakit.machine import bios


@pytest.mark.usefixtures("binutils")
def test_the_image_is_built_from_its_source(tmp_path):
    source = Path(bios.__file__).parent
    built, flat = tmp_path / "bios.o", tmp_path / "bios.bin"
    subprocess.run(["arm-none-eabi-as", "bios.s", "-o", built], cwd=source, check=True)
    subprocess.run(["arm-none-eabi-objcopy", "-O", "binary", built, flat], check=True)
    assert flat.read_bytes() == bios.image()


def test_the_image_fits_its_region():
    assert len(bios.image()) <= 0x4000
