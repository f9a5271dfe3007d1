"""Each finding of a build: a small program, the line to blame, and words of its message."""

import json
import random
from pathlib import Path

import pytest

from gbakit import kit
from gbakit.base.language import using_language
from gbakit.checks import finding_pages
from gbakit.toolchain import BuildError, make

HERE = " @ <- here"

# `!` marks the line to blame.
CASES = [
    ("bad-immediate", "mov r8, #0x415!", "ldr r8, =0x415"),
    ("bad-immediate", ".equ N, 257|cmpne r0, #N!", "N cannot be written so"),
    ("bad-immediate", "MOVEQ R1, #0x7FFF!", "ldreq R1, =0x7FFF"),
    ("bad-immediate", ".thumb|movs r0, #300!", "0 to 255"),
    ("bad-immediate", ".macro put n|nop|mov r0, #\\n|.endm|put 1|put 0x415!", "8 bits"),
    ("bad-offset", "ldrsh r1, [r0, #-256]!", "at most 255"),
    ("bad-offset", "ldrh r1, [r0, r2, lsl #1]!", "no shift"),
    ("bad-offset", "strhi r1, [r0, #5000]!", "at most 4095"),
    ("bad-offset", ".thumb|ldr r0, [r1, #400]!", "0 to 31 times"),
    (
        "load-across-sections",
        "str r0, n!|.data|n: .word 1|.text",
        "`ldr r1, =n`, then `str r0, [r1]`",
    ),
    ("load-across-sections", "ldrh r2, n!|.bss|n: .space 4|.text", "ldr r2, =n"),
    ("load-across-sections", "nop|adr r7, n!|.data|n: .word 1|.text", "same section"),
    ("load-across-sections", ".thumb|ldr r2, n!|.bss|n: .space 4|.text", "same section"),
    ("undefined-symbol", "nop|ldr r0, =scroe!|nop|score: nop", "did you mean score?"),
    ("undefined-symbol", "mov r0, #speed!|.equ SPEED, 2", "Capitals matter"),
    ("undefined-symbol", "nop|b .Lnowhere!", "no label or constant is called .Lnowhere"),
    ("undefined-symbol", "bl fill_rect!", '.include "fill_rect.s"'),
    ("undefined-symbol", "b .|.word 1|.word tabel!|table:", "did you mean table?"),
    (
        "undefined-symbol",
        ".equ SIZE, 8|.equ EDGE, 240 - SIEZ!|b .|.word EDGE",
        "did you mean SIZE?",
    ),
    ("undefined-symbol", "b 1f!", "the next `1:`"),
    ("newer-instruction", "movtne r0, #1!", "ldr r0, =value"),
    ("newer-instruction", "udiv r0, r1, r2!", "divide.s"),
    ("newer-instruction", "uxtb r0, r0!|.if 0|pld [r0]|.endif", "shifts"),
    ("newer-instruction", "smlabb r0, r1, r2, r3!", "ARM7TDMI"),
    ("newer-instruction", "blx r0!", "mov lr, pc"),
    ("newer-instruction", "ldrex r0, [r1]!", "ARM7TDMI"),
    ("newer-instruction", ".thumb|cbz r0, x!|nop|x:", "cmp r0, #0"),
    ("pool-too-far", ".thumb|ldr r0, =0x12345678!|.space 2000", ".ltorg"),
    ("pool-too-far", "ldreq r0, =main!|.space 5000", ".ltorg"),
    ("section-left-out", ".section .iwram!|fast: bx lr|.text", '.section .iwram, "ax"'),
    ("section-left-out", ".section .extra!|fast: bl main|.text", '"ax"'),
    ("section-left-out", "bl fast|.section .extra!|fast: bx lr|.text", '"ax"'),
    ("section-left-out", ".section rodata!|table: .word 1|.text", '.section rodata, "a"'),
    ("wrong-comment", "; add the score!", "start comments with @"),
    ("wrong-comment", "bx lr ; return!", "semicolon"),
    ("wrong-comment", "mov r0, #1 ; it's one, or two!", "semicolon"),
    ("wrong-comment", "mov r7, #1 # one!", "# marks a number"),
    ("misaligned-code", 'b .|.asciz "abc"|nop|.byte 1, 2, 3!|nop', ".balign 4"),
    ("misaligned-code", "b .|.hword 1!|nop", ".balign 4"),
    ("misaligned-code", 'bl x|.ascii "hello"!|x: nop', ".balign 4"),
    ("misaligned-code", ".thumb|b .|.hword 1|nop|.byte 1!|nop|.balign 4|.arm", ".balign 4"),
    ("load-across-sections", "str r1, n!|.data|n: .word 1|.text", "`str r1, [r0]`"),
    ("unknown-instruction", "mvo r0, r1!", "did you mean `mov`?"),
    ("unknown-instruction", "loop!", "colon"),
    ("unknown-instruction", "ret!", "bx lr"),
    ("unknown-directive", ".wrod 1!", "did you mean `.word`?"),
    ("bad-operand", "ldr r0, r1!", "ldr r0, [r1]"),
    ("bad-operand", "ldr r0, 0x04000000!", "ldr r0, =0x04000000"),
    ("bad-operand", "mov r0, =5!", "ldr r0, =5"),
    ("bad-operand", "str r0, =main!", "address in a register"),
    ("bad-operand", "mul r0, r1, #3!", "only registers"),
    ("bad-operand", "push r4!", "push {r4}"),
    ("bad-operand", "b lr!", "bx lr"),
    ("bad-operand", "mov r0 r1!", "comma"),
    ("bad-operand", "mov r0, #$10!", "0x1f"),
    ("bad-operand", '"Hello" "World"!', "cannot read this line"),
    ("bad-operand", "msr CPSR_C, r0!", "write `cpsr_c`"),
    ("bad-immediate", "nop; mov r8, #0x415; nop!", "ldr r8, =0x415"),
    ("bad-immediate", "mov r8, #0x415 /* ação; não */ // é!", "ldr r8, =0x415"),
    ("thumb-limit", ".thumb|mov r0, #1!", "movs"),
    ("thumb-limit", ".thumb|push {r8}!", "r0-r7"),
    ("old-syntax", "ldreqh r0, [r1]!", "write `ldrheq`"),
    ("duplicate-label", "loop: nop|loop: nop!", "also at game.s:7"),
    ("missing-file", '.include "strat.s"!', 'did you mean "start.s"?'),
    ("missing-file", '.incbin "picture.bin"!', "-I"),
    ("unclosed-block", 'b .|.ascii "abc!|.ascii "abcd"|.balign 4', "second quote"),
    ("unclosed-block", ".if 1!|nop", ".endif"),
    ("unclosed-block", ".macro m!|nop", ".endm"),
    ("value-too-big", "b .|.byte 300, 0, 0, 0!", ".byte holds 8 bits"),
    ("value-too-big", "b .|.hword main, 0!", "an address needs .word"),
    ("value-too-big", "mov r0, r0, lsl #33!", "0 to 31"),
    ("branch-too-far", ".thumb|beq far!|.space 500|far:", "256 bytes"),
    ("contents-in-bss", ".bss|n: .space 4|lives: .word 3!|.text", ".data"),
    ("contents-in-bss", "nop|.bss|n: .space 4|f: mov r0, #1!|.text", ".text"),
    ("contents-in-bss", '.section .sbss, "aw"|n: .word 4!|.text', ".data"),
    ("memory-overflow", ".bss|.space 4|.space 40 * 1024!|.text", "IWRAM"),
    ("memory-overflow", '.section .ewram, "aw"|.space 300000!|.text', "EWRAM"),
    ("memory-overflow", ".equ N, 1 << 15|.bss|.space 9000|.space N!|.text", "IWRAM"),
    ("odd-character", "mov r0, #\u20131!", "U+2013"),
    ("odd-character", "mov\u00a0r0, #1!", "U+00A0"),
    ("odd-character", "\x1b[31mnop!", "\u241b[31m"),
    ("label-as-number", "mov r3, #main!", "ldr r3, =main"),
    ("doubtful-instruction", "ldr r0, [r0], #4!", "another register"),
    ("build-limit", ".macro m|m|.endm|m!", "for ever"),
    ("build-limit", '.include "game.s"!', "game.s includes itself"),
    ("tool-message", '.error "my own words"!', "my own words"),
]
TESTED_ELSEWHERE = {
    "asset-without-room",
    "not-in-font",
    "include-outside",
    "linker-script",
    "no-header",
    "not-a-rom",
    "section-outside-rom",
    "stale-elf",
}


def findings_of(*paths, **options):
    try:
        return make(*paths, **options).findings
    except BuildError as error:
        return error.findings


@pytest.mark.parametrize(("name", "body", "words"), CASES)
def test_mistake_is_named_at_its_line(name, body, words, source, toolchain):
    (finding,) = findings_of(source(body.replace("!", HERE)))
    assert finding.name == name
    assert HERE in finding.place.text
    assert words in str(finding)


@pytest.mark.parametrize(
    ("line", "column"),
    [
        ("x:\tmov r8, #0x415", 12),
        ("  ldr r0, =nowhere + 4", 12),
        ("  bx lr ; return", 9),
        ("  mov r0, #\u20131", 12),
        ("  nop; push r4", 8),
    ],
)
def test_column(line, column, source, toolchain):
    (finding,) = findings_of(source(line))
    assert (finding.place.line, finding.place.column) == (7, column)


def test_capitals_that_only_gnu_as_refuses(source, toolchain):
    fixes = [finding.fix for finding in findings_of(source("mov r0, r1, Lsl #2|n .REQ r4"))]
    assert fixes == (["write `lsl`", "write `.req`"] if toolchain == "binutils" else [])


def test_only_the_tools_own_line_stays_in_english(source, toolchain):
    (english,) = findings_of(source("ldr r0, r1"))
    with using_language("pt"):
        (finding,) = findings_of(source("ldr r0, r1"))
        lines = str(finding).splitlines()
    assert finding.message == english.message
    assert lines[2] == "  significado: um endereço vai entre colchetes"
    assert lines[3].endswith(": escreva `ldr r0, [r1]`")


def test_json(source, cli):
    def build(*arguments):
        result = cli("build", "--json", "-v", *arguments)
        return result.exit_code, json.loads(result.stdout)

    code, built = build(path := source(".section .extra|.word 1|.text"))
    assert (code, built["ok"], built["error"]) == (0, True, None)
    assert built["size"] == Path(built["rom"]).stat().st_size
    assert [(f["name"], f["severity"]) for f in built["findings"]] == [
        ("section-left-out", "warning")
    ]
    code, failed = build(source("mov r8, #0x415"))
    assert (code, failed["ok"], failed["rom"], failed["error"]["name"]) == (
        1,
        False,
        None,
        "build-failed",
    )
    (finding,) = failed["findings"]
    assert (finding["place"]["column"], finding["arguments"]["value"]) == (9, "0x415")
    code, missing = build(path.with_name("absent.s"))
    assert (code, missing["error"]["name"]) == (2, "cannot-read")


def test_every_page_about_building_has_a_case():
    pages = {page.name for page in finding_pages.by_kind()["building"]}
    assert pages == {name for name, _, _ in CASES} | TESTED_ELSEWHERE | {"c-error", "c-warning"}


SAMPLES = {
    "code-after-string": "misaligned-code",
    "halfword-offset": "bad-offset",
    "immediate": "bad-immediate",
    "load-across-sections": "load-across-sections",
    "misspelt-label": "undefined-symbol",
    "newer-instruction": "newer-instruction",
    "pool-too-far": "pool-too-far",
    "section-without-flags": "section-left-out",
    "semicolon": "wrong-comment",
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_classic_mistake_fails_the_build(sample, toolchain, cli, tmp_path):
    path = Path(__file__).parent / "mistakes" / f"build-{sample}.s"
    result = cli("build", path, "-o", tmp_path / "out.gba")
    first, shown, meaning, fix = result.output.splitlines()
    assert result.exit_code == 1
    assert first.endswith(f"[{SAMPLES[sample]}]")
    assert "<- here" in path.read_text().splitlines()[int(first.split(":")[1]) - 1]
    assert "<- here" in shown and meaning.startswith("  meaning:") and fix.startswith("  fix:")
    assert not list(tmp_path.iterdir())


def test_errors_in_included_files_keep_their_lines(source, write, toolchain):
    write("part.s", "@ one|.if 0|nop|.endif|ldr r0, =0x12345678|bl nowhere|mvo r0, r0")
    main = source('nop|.include "part.s"|.include "gba.inc"|mvo r0, r0')
    assert [str(f.place) for f in findings_of(main)] == ["part.s:7", "game.s:10"]
    write("part.s", "@ one|.if 0|nop|.endif|ldr r0, =0x12345678|.space 5000")
    main = source('nop|.include "part.s"|.include "gba.inc"|ldr r0, =0x1234|.space 5000')
    assert [str(f.place) for f in findings_of(main)] == ["part.s:5", "game.s:10"]


def test_a_macro_with_a_condition_does_not_shift_later_lines(source, toolchain):
    path = source(".macro m|.if 1|nop|.endif|nop|.endm|m|m|x: nop|bl nowhere")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())  # so that GNU as too gets a copy
    assert [str(finding.place) for finding in findings_of(path)] == ["game.s:16"]
    path.write_bytes(path.read_bytes().replace(b"bl nowhere", b"mvo r0, r0"))
    assert [str(finding.place) for finding in findings_of(path)] == ["game.s:16"]


def test_label_of_another_file_needs_global(source, write, toolchain):
    (finding,) = findings_of(source("bl helper"), write("other.s", "helper: bx lr"))
    assert str(finding.place) == "game.s:7"
    assert ".global helper" in finding.fix


def test_one_global_label_in_two_files(source, write, toolchain):
    text = ".global helper|helper: bx lr"
    (finding,) = findings_of(source(text), write("other.s", text))
    assert finding.name == "duplicate-label" and finding.place.line


def test_program_without_room_for_a_header(write, toolchain):
    (finding,) = findings_of(write("a.s", ".text|_start: mov r0, #1|.space 300|b ."))
    assert (finding.name, finding.place.line) == ("no-header", 2)


def test_broken_linker_script(source, write, toolchain):
    script = write("my.ld", "SECTIONS|{|.text : { *(.text) } } }")
    finding = findings_of(source("nop"), script=script)[0]
    assert (finding.name, str(finding.place)) == ("linker-script", "my.ld:3")


def test_script_that_would_give_an_80_mb_rom(source, write, toolchain):
    script = write(
        "my.ld", "SECTIONS { .data 0x03000000 : { *(.data) } .text 0x08000000 : { *(.text) } }"
    )
    (finding,) = findings_of(source(".data|.word 1|.text"), script=script)
    assert (finding.name, finding.place.line) == ("section-outside-rom", 7)


def test_a_flood_of_errors_is_cut_short(source, toolchain):
    with pytest.raises(BuildError, match="There is more") as raised:
        make(source("|".join(["mvo r0, r1"] * 5000)))
    assert len(raised.value.findings) < 30


def test_random_typing_slips_are_explained_at_a_line(write, toolchain):
    text, generator = kit.program("minijogo").read_text(), random.Random(3)
    code = [at for at, letter in enumerate(text) if "@" not in text[text.rfind("\n", 0, at) : at]]
    failures = 0
    for at in generator.sample(code, 40):
        slip = generator.choice(["", "", *"x1,#=[]:;. "])
        findings = findings_of(write("game.s", (text[:at] + slip + text[at + 1 :]).encode()))
        failures += bool(findings)
        assert all(finding.place.line and finding.fix for finding in findings), findings
    assert failures > 15
