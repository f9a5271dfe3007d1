import sys
from dataclasses import replace

import pytest

from gbakit.toolchain import BuildError, confinement, make, process

SECRET = "words of another student"

SPELLINGS = [
    '.include "../other.s"',
    '.incbin "../other.s"',
    '.INCBIN "{other}"',
    '.incbin "../missing.s"',
    '.incbin "parts/../../other.s"',
    'nop; .incbin "../other.s"',
    '1: x: .incbin "../other.s"',
    '.incbin "\\056\\056/other.s"',
    '.incbin /* a */ "../other.s"',
    '.macro get f|.incbin "\\f"|.endm|get ../other.s',
    '.macro run a, b|\\a "\\b"|.endm|run .incbin, ../other.s',
    '.irp x, bin|.inc\\x "../other.s"|.endr',
    '.macro run a, b|\\a\\b "../other.s"|.endm|run .inc, bin',
    '.macro run a|\\a\\()bin "../other.s"|.endm|run .inc',
    '.macro run a|.inc\\()bin "../other.s"|.endm|run',
    '.altmacro|.macro run a|.incbin "a"|.endm|run <../other.s>',
]


def refused(path):
    with pytest.raises(BuildError) as raised:
        make(path, confine=path.parent)
    assert SECRET not in str(raised.value)
    return raised.value.findings[-1]


@pytest.fixture
def other(tmp_path):
    path = tmp_path / "other.s"
    path.write_text(f"{SECRET}\n")
    return path


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_no_spelling_reaches_another_folder(spelling, other, source, toolchain):
    finding = refused(source(spelling.format(other=other.as_posix())))
    assert finding.name == "include-outside" and finding.place.line


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_links_do_not_lead_out(other, source, toolchain):
    path = source('.incbin "link.s"')
    path.with_name("link.s").symlink_to(other)
    assert refused(path).name == "include-outside"
    assert refused(path.with_name("link.s")).name == "include-outside"


def test_assets_do_not_lead_out(other, source, write):
    write("assets.toml", '[a]|kind = "sample"|file = "../other.s"')
    assert refused(source("nop")).name == "include-outside"


def test_the_list_from_gnu_as_is_a_second_guard(other, source, binutils, monkeypatch):
    monkeypatch.setenv("GBAKIT_TOOLCHAIN", "binutils")
    monkeypatch.setattr(confinement.ConfinedStage, "vet", lambda self, path, data: data)
    for directive in ("incbin", "include"):
        assert (
            refused(source(f'nop; .{directive} "../other.s"|.balign 4')).name == "include-outside"
        )


def test_honest_work_builds_the_same(source, write, toolchain):
    write("parts/a.s", '.include "gba.inc" @ as in .include "x"')
    write("parts/a.bin", b"12345678")
    write("gba.ld", "not the kit's")
    path = source(
        '.include "parts/a.s"'
        "|.macro skip cond, name|b\\cond \\name\\()_end|\\name\\()_end:|.L\\name\\@:|.endm"
        '|skip eq, a|b .|data: .incbin "parts/a.bin", 4, 4|.asciz "a\\nb\\nc\\n\\n"'
    )
    assert b"5678a\nb" in make(path, confine=path.parent).rom


@pytest.mark.parametrize(
    "body",
    [
        ".rept 1000000000|nop|.endr",
        ".rept 10000|.rept 10000|.rept 10000|.endr|.endr|.endr",
        ".space 2000000000, 1",
        ".macro m|m|m|.endm|m",
        '.if 1|.include "game.s"|.endif',
    ],
)
def test_endless_expansion_is_stopped(body, write, toolchain, monkeypatch):
    small = replace(process.CONFINED, cpu_seconds=1, seconds=0.3, file_size=process.MIB)
    monkeypatch.setattr(process, "CONFINED", small)
    assert refused(write("game.s", body)).name == "build-limit"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a tool's memory")
def test_memory_limit_holds_from_the_start(write, binutils):
    path = write("game.s", ".rept 1000000000|nop|.endr")
    for _ in range(5):
        with pytest.raises(BuildError, match="256 MiB of memory"):
            make(path, confine=path.parent, toolchain="binutils")
