"""The files fit together in any order, with either assembler."""

import re
from pathlib import Path

import pytest

from gbakit import GBA, kit
from gbakit.program import Program

# The build links aeabi.s by itself; no program includes it.
NAMES = sorted({path.name for path in kit.library().glob("*.s")} - {"aeabi.s"})
DOCS = Path(__file__).parents[2] / "docs" / "library.md"


def including(tmp_path, names, **options):
    source = tmp_path / "main.s"
    includes = "".join(f'    .include "{name}"\n' for name in ["start.s", *names])
    source.write_text(f"{includes}    .text\nmain:\n    b main\n")
    return Program.load(source, **options)


@pytest.mark.parametrize("name", NAMES)
def test_a_file_brings_in_what_it_needs(tmp_path, name):
    assert list(including(tmp_path, [name]).findings) == []


@pytest.mark.usefixtures("binutils")
def test_both_assemblers_make_the_same_bytes_of_every_file_included_twice(tmp_path):
    gnu, llvm = (including(tmp_path, NAMES[::-1] + NAMES, toolchain=t) for t in ("gnu", "llvm"))
    assert gnu.rom == llvm.rom


def test_the_manual_s_example_counts_frames(tmp_path):
    source = tmp_path / "example.s"
    source.write_text(re.search(r"```asm\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1])
    gba = GBA(source)
    gba.run_until(lambda: gba.read("vblank_count") == 42)
    gba.run(1)
    digits = gba.read_bytes(gba.address("text_map") + 64 + 2, 4)[::2]
    assert bytes(digit + 32 for digit in digits) == b"43"
    assert gba.screen.array[8:16, 8:24].any()
    assert list(gba.findings) == []
