"""A project keeps the library of the release that made it, and gets the same findings."""

import re

import pytest

from gbakit import GBA, kit
from gbakit.source.library_copies import is_copy

GAME = """
    .include "start.s"; .include "irq.s"; .include "text.s"
main:
    bl irq_init
    bl text_init
    ldr r0, =REG_DISPCNT; mov r1, #BG0_ON; strh r1, [r0]
1:  bl wait_frame
    bl text_show
    mov r0, #1; mov r1, #1; ldr r2, =words; ldr r3, =TEXT_WHITE
    bl text_print
    b 1b
words: .asciz "Score"
"""
TEXT = (kit.library() / "text.s").read_text(encoding="utf-8")
EDITED = TEXT.replace("\ntext_show:\n", "\ntext_show:\n    nop\n")
# With other code, no rules in its headers, and without a constant that today's rules use.
OLDER = re.sub(r"(?m)^(@ +(takes:|needs:|when:|r\d ).*|.*\.equ TEXT_STYLE_BITS.*)\n", "", EDITED)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (TEXT, True),
        (OLDER, True),
        (TEXT.replace("\ntext_show:\n", "\n@ My note.\ntext_show:  @ and another\n"), False),
        (EDITED, False),
        (f"{OLDER}my_routine:\n    bx lr\n", False),
        ("text_show:\n    mov r7, #77\n    mov pc, lr\n", False),
        ("", False),
    ],
    ids=["same", "older", "annotated", "edited", "extended", "namesake", "empty"],
)
def test_which_files_count_as_the_library(text, counts):
    assert is_copy("text.s", text.encode()) is counts
    assert not is_copy("mine.s", text.encode())


@pytest.mark.parametrize(
    ("old", "new", "name", "line"),
    [
        ("", "", "", ""),
        ("bl text_show", "", "missing-call", "bl text_print"),
        ("=TEXT_WHITE", "=0", "wrong-bank", "bl text_print"),
        ("=words", "=5", "wrong-argument", "bl text_print"),
    ],
)
def test_a_slip_is_named_outside_an_older_copy(tmp_path, old, new, name, line):
    (tmp_path / "text.s").write_text(OLDER, encoding="utf-8")
    (tmp_path / "game.s").write_text(GAME.replace(old, new), encoding="utf-8")
    gba = GBA(tmp_path / "game.s")
    gba.run(90)
    assert [one.name for one in gba.findings[:1]] == [name] * bool(name)
    assert all(one.place.path.name == "game.s" and line in one.place.text for one in gba.findings)
