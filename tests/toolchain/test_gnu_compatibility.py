"""What GNU as takes and LLVM by itself does not gives GNU's bytes with either."""

import pytest

from gbakit import build
from gbakit.program import Program

START = ".syntax unified; .text; .global _start; _start: b main; .space 188; b .\nmain:\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("mul r3, r1", "910303e0"),
        ("nop; MULSEQ r3, r1 @ squared", "0000a0e191031300"),
        (".thumb; muls r3, r1; muls r3, r1", "4b434b43"),
        ("add r0, r1, r2, lsl 2", "020181e0"),
        ("ldr r0, [r1, r2, LSR 4]", "220291e7"),
        ('.ascii "mul a, b;, lsl 2"', b"mul a, b;, lsl 2".hex()),
        (".macro fxmul a, b; mov \\a, \\b; .endm\nfxmul r0, r1", "0100a0e1"),
        (".DATA; x: .WORD 1; .Text; .SECTION .rodata; .BYTE 2, 0, 0, 0", "0200000001000000"),
        (".MACRO Put a\nMOV R0, #\\a\n.ENDM\nPUT 1; put 2", "0100a0e30200a0e3"),
        (".macro put a\n.word \\a\n.endm\nPUT 1\n.PURGEM Put", "01000000"),
        (".REPT 2\n.HWORD 1\n.ENDR\n.syntax Unified", "01000100"),
        (".macro mulf a, b\n.word \\a * \\b\n.endm\nmulf 2, 3", "06000000"),
        ("Mul r3, r1 // c\nmul r3, r1 /* c */", "910303e0910303e0"),
        (".byte 1\nx: .balign 4 // c\n.byte 2\n.align\nnop", "01000000020000000000a0e1"),
        (".byte 'a, 'b', '\\n, '@", "61620a40"),
        ("nop; ldr r0, =#1", "0000a0e10100a0e3"),
        (".equ MÁXIMO, 2; mínimo = 1\nação: mov r0, #MÁXIMO + mínimo; b ação", "0300a0e3fdffffea"),
        ('.string16 "a\\n", "b"; .hword 0', "61000a000000620000000000"),
        ('.asciz "a" "b", "c"; .STRING "d" "e"', "6162006300646500"),
        (".float 0f1.5, 0f-2, 0.5", "0000c03f000000c00000003f"),
        ('a: .ascii "abc"; .space 5\nz: ldr r0, =z - a', "61626300000000000800a0e3"),
        ("a: .word 0, 0\nz: ldr r0, =(z - a) / 4; ldr r1, =z-a", "00" * 8 + "0200a0e30810a0e3"),
        ("a: nop\nz: ldr r0, =z - a", "0000a0e10400a0e3"),
        ('a: .ascii "abcd"\nlen = . - a\nldr r0, =len', "616263640400a0e3"),
        ("a: .word 0\nz: .equ N, (z - a) / 4\nldr r0, =#N", "000000000100a0e3"),
        (".func f\nnop\n.endfunc", "0000a0e1"),
        ('/*\n.include "form.s"\n*/ nop', "0000a0e1"),
    ],
)
def test_bytes(tmp_path, toolchain, code, expected):
    (tmp_path / "form.s").write_text(f"{START}{code}\n", encoding="utf-8")
    assert Program.load(tmp_path / "form.s", toolchain=toolchain).rom[0xC4:].hex() == expected


@pytest.mark.parametrize(
    ("code", "address"), [("bx lr", 0xC6), (".balign 4; bx lr", 0xC8), ("ldr r0, =main", 0xC8)]
)
def test_a_file_of_thumb_starts_on_a_halfword_unless_it_needs_a_word(
    write, toolchain, code, address
):
    files = [write("a.s", ".global _start, main|_start: b main|.space 188|main: b main")]
    files += [write("b.s", ".thumb|bx lr"), write("c.s", f".thumb|last: {code}")]
    built = build(*files, toolchain=toolchain)
    assert Program.load(built.elf).address("last") == 0x08000000 + address


@pytest.mark.parametrize(
    "name", ["sub\\ação.s", "sub\\\\ação.s", "SUB/AÇÃO.S", "sub/ac\u0327a\u0303o.s"]
)
def test_an_include_as_windows_or_macos_finds_it(name, source, write, toolchain):
    write("sub/ação.s", "PUT 7")
    main = source(f'.macro Put a|.word \\a|.endm|.INCLUDE "{name}"')
    assert Program.load(main, toolchain=toolchain).rom[0xC4:0xC8].hex() == "07000000"


def test_an_exact_name_wins_over_one_in_another_case(write, toolchain):
    main = write("Start.s", '.include "start.s"|main: b main')
    assert Program.load(main, toolchain=toolchain).address("_start") == 0x08000000


def test_lines_are_kept_after_whatever_could_lose_them(source, write, toolchain):
    write("part.s", "nop")
    body = '.macro m|.include "part.s"|.endm|a: nop|/*|*/|b: nop'
    body += "|.if 0|nop|.else|c: nop|.endif|m|d: nop"
    program = Program.load(source(body), toolchain=toolchain)
    assert [program.place(program.address(name)).line for name in "abcd"] == [10, 13, 17, 20]


def test_code_after_an_include_on_its_line_keeps_that_line(tmp_path, toolchain):
    (tmp_path / "game.s").write_text('\n.include "start.s"; main: nop\nb main\n')
    program = Program.load(tmp_path / "game.s", toolchain=toolchain)
    places = [str(program.place(program.address("main") + at)) for at in (0, 4)]
    assert places == ["game.s:2", "game.s:3"]


def test_code_from_an_included_macro_is_placed_at_its_use(source, write, toolchain):
    write("part.s", "\ufeff.macro m|.if 1|nop|.endif|nop|.endm")
    program = Program.load(source('.include "part.s"|m; nop|nop'), toolchain=toolchain)
    places = [str(program.place(program.address("main") + at)) for at in range(0, 16, 4)]
    assert places == ["game.s:8"] * 3 + ["game.s:9"]
