import json
import os
import subprocess
import sys
import zipfile
from hashlib import sha256

import pytest

from gbakit import GBA, build, kit
from gbakit.errors import InputError
from gbakit.mgba import MGBA
from gbakit.program import Program
from gbakit.toolchain import make, tools


@pytest.mark.parametrize("name", kit.programs())
def test_four_commands_and_both_toolchains_give_one_rom(name, binutils, cli, tmp_path):
    assert cli("new", tmp_path, "--from", name).exit_code == 0
    for command in (
        [*binutils.assembler, "-mcpu=arm7tdmi", "-g", "-o", f"{name}.o", f"{name}.s"],
        [*binutils.linker, "-T", "gba.ld", "-o", f"{name}.elf", f"{name}.o"],
        [binutils.objcopy, "-O", "binary", f"{name}.elf", f"{name}.gba"],
        [sys.executable, "-I", "-S", "rom.py", f"{name}.gba"],
    ):
        assert subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stderr == b""
    by_hand = sha256((tmp_path / f"{name}.gba").read_bytes()).hexdigest()
    for main, options in (
        (kit.program(name), {"toolchain": "binutils"}),
        (kit.program(name), {"toolchain": "llvm"}),
        (tmp_path / f"{name}.s", {"confine": tmp_path}),
    ):
        product = make(main, **options)
        assert (sha256(product.rom).hexdigest(), product.findings) == (by_hand, ()), options


@pytest.mark.parametrize(
    "body",
    [
        "ldr r0, =0x1234|bx lr|.ltorg|ldr r0, near|bx lr|near: .word 1|ldr r0, [pc]|nop|.word 2",
        'b .|.asciz "abcd"|.balign 4|nop',
        "ldr r0, =#0x1234",
        '.section .mine, "aw"|.word 1|.section .yours, "ax"|bx lr|.text',
    ],
)
def test_toolchains_agree_where_their_habits_differ(body, source, binutils):
    path = source(body)
    assert make(path, toolchain="binutils").rom == make(path, toolchain="llvm").rom


def test_llvm_is_used_without_binutils(monkeypatch):
    monkeypatch.delenv(tools.CHOICE_VARIABLE, raising=False)
    monkeypatch.setattr(tools, "binutils", lambda: None)
    assert tools.find().name == "llvm"
    with pytest.raises(InputError, match="apt install"):
        tools.find("binutils")
    with pytest.raises(InputError, match="binutils, llvm or auto"):
        tools.find("fasm")


SECTIONS = """
.include "start.s"
main: ldr r0, =fast|mov lr, pc|bx r0|b .|.ltorg
.section .iwram, "ax"|fast: ldr r0, =result|mov r1, #7|str r1, [r0]|bx lr|.ltorg
.data|first: .word 11
.section .ewram, "aw"|second: .word 22
.section .mine, "aw"|third: .word 33
.bss|result: .space 4|zeros: .space 32
.section .sbss, "aw", %nobits|more_zeros: .space 20
"""


def test_start_up_copies_and_clears_every_section(write, toolchain):
    program = Program.load(write("game.s", SECTIONS))
    assert len(program.rom) < 1024
    gba = GBA(program)
    gba.write_bytes("zeros", b"\xff" * 32)
    gba.write_bytes("more_zeros", b"\xff" * 24)
    gba.run(2)
    assert [gba.read(name) for name in ("first", "second", "third", "result")] == [11, 22, 33, 7]
    assert gba.read_bytes("zeros", 32) == bytes(32)
    assert gba.read_bytes("more_zeros", 24) == bytes(20) + b"\xff" * 4
    assert gba.registers.r13 == 0x03007F00
    assert program.rom[0xC0:0xC4] == bytes.fromhex("feffffea"), "b . tells mGBA: not multiboot"


def test_mgba_takes_a_small_rom_for_a_cartridge(write, mgba_core):
    with MGBA(write("game.s", SECTIONS)) as console:
        console.run(2)
        assert [console.read(name) for name in ("second", "result")] == [22, 7]
        assert console.registers.r15 >> 24 == 8


READERS_OWN = """
main_loop: bl wait_vblank|bl tick|bl read_keys
ldr r5, =pressed|ldr r5, [r5]|tst r5, #8|blne new_game
mov r4, #0|bl paint_hero
ldr r5, =game_state|ldr r5, [r5]|cmp r5, #0|bne render
bl update_position|bl check_goal
render: ldr r4, =0x7fff|bl paint_hero|b main_loop|.ltorg
new_game: push {r4, lr}|mov r4, #0|bl paint_hero|mov r1, #16
ldr r0, =hero_x|str r1, [r0]|ldr r0, =hero_y|str r1, [r0]
ldr r0, =game_state|str r4, [r0]|pop {r4, pc}
check_goal: ldr r2, =hero_x|ldr r2, [r2]|cmp r2, #30|blt done
ldr r2, =game_state|mov r3, #1|str r3, [r2]
done: bx lr
"""


def test_a_readers_own_routines_work_with_the_support_files(write):
    text = kit.program("minijogo").read_text()
    start, end = text.index("\nmain_loop:"), text.index("\n@ update_position")
    own = text[:start] + READERS_OWN.replace("|", "\n") + text[end:]
    gba = GBA(write("minijogo.s", own.encode()))
    gba.hold("right")
    gba.run(40)
    assert (gba.read("hero_x"), gba.read("game_state"), gba.screen.pixel(30, 16)) == (30, 1, 0x7FFF)
    gba.release()
    gba.tap("start")
    gba.run(2)
    assert (gba.read("hero_x"), gba.read("game_state"), gba.screen.pixel(30, 16)) == (16, 0, 0)
    assert gba.findings == []


def test_program_with_only_main_gets_start_up_and_division(write, toolchain):
    path = write(
        "main.s",
        ".syntax unified|.thumb|.global main|.thumb_func|main: ldr r4, =answers"
        "|movs r0, #47|negs r0, r0|movs r1, #5|bl __aeabi_idivmod|stmia r4!, {r0, r1}"
        "|movs r0, #47|movs r1, #5|bl __umodsi3|stmia r4!, {r0}|b .|.data|answers: .space 12",
    )
    gba = GBA(path)
    gba.run(2)
    answers = gba.program.address("answers")
    assert [gba.read(answers + 4 * n, signed=True) for n in range(3)] == [-9, -2, 2]


def test_several_files_includes_defines_preprocessor_and_title(write, cli, toolchain):
    write("inc/sizes.h", "#define TWICE(n) ((n) * 2)")
    write("inc/more.inc", ".equ MORE, 5")
    main = write(
        "src/main.S",
        '#include "sizes.h"|.include "more.inc"|.global main|// it\'s a comment'
        "|main: mov r0, #TWICE(SPEED) + MORE|#ifdef NEVER|nop|#endif|later: b helper",
    )
    other = write("src/other.s", ".global helper|helper: mov r1, #SPEED|b .")
    folder = main.parent.parent
    result = cli("build", main, other, "-I", folder / "inc", "-DSPEED=3", "-tMY GAME", "-v")
    assert result.exit_code == 0 and "gba.ld" in result.output
    program = Program.load(main.with_suffix(".gba"))
    assert program.rom[0xA0:0xAC] == b"MY GAME\0\0\0\0\0"
    assert program.disassemble(program.address("main")) == "mov r0, #0xb"
    assert program.disassemble(program.address("helper")) == "mov r1, #3"
    assert str(program.place(program.address("later"))) == "main.S:9"


def test_error_in_a_preprocessed_file_keeps_its_line(write, cli, toolchain):
    write("a.h", "#define A 1|#define B 0x415")
    result = cli("build", write("main.S", '#include "a.h"|.global main||main: mov r0, #B'))
    assert result.output.startswith("main.S:4: error") and "[bad-immediate]" in result.output
    result = cli("build", write("main.S", '|#include "b.h"'))
    assert result.output.startswith("main.S:2: error") and "[missing-file]" in result.output


def test_own_script_beside_the_source_may_use_the_preprocessor(write, toolchain):
    write("base.h", "#define BASE 0x08000000")
    write("gba.ld", '#include "base.h"|SECTIONS { .text BASE : { *(.first) *(.text) } }')
    path = write("a.s", ".section .first|b main|.space 188|.text|main: b .")
    assert Program.load(path).address("main") == 0x080000C0


def test_includes_are_found_beside_the_source_before_the_kit(source, write, toolchain):
    write("keys.s", ".equ MINE, 1")
    write("parts/a.s", '.include "b.s"')
    write("parts/b.s", '.ifndef NESTED|.equ NESTED, 2|.include "a.s"|.endif')
    symbols = Program.load(source('.include "keys.s"|.include "parts/a.s"')).symbols
    assert (symbols["MINE"], symbols["NESTED"], "read_keys" in symbols) == (1, 2, False)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no last line end": lambda text: text.rstrip().encode(),
    "upper case": lambda text: text.upper().replace("PART.S", "part.s").encode(),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_files_as_people_save_them(how, write, toolchain):
    def load(save):
        write("part.s", save("@ ação\n@   changes: r1\nSTEP: mov r1, #2 @ é\nbx lr\n"))
        main = 'b MAIN @ início\n.space 188\nMAIN: bl STEP\n.include "part.s"\nLAST: b .\n'
        return Program.load(write("game.s", save(main)))

    clean, saved = load(str.encode), load(SAVED_AS[how])
    assert (saved.rom, saved.lines, saved.findings) == (clean.rom, clean.lines, [])
    assert saved.routine_at(saved.address("STEP")).changes == {1}


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.s", "nop".encode("utf-16"), "UTF-16"),
        ("a.s", b"\x7fELF\x01", "not assembly source"),
        ("a.s", b"\x2e\0\0\xea", "not a text file"),
        ("a.cpp", b"int main;", "compile C++"),
    ],
)
def test_what_is_not_source_is_refused(name, data, words, write, cli):
    result = cli("build", write(name, data))
    assert result.exit_code == 2 and words in result.output


def test_build_never_overwrites_its_own_input(source, write):
    picture = write("picture.bin", b"1234")
    path = source('b .|.incbin "picture.bin"')
    for output in (path, picture):
        with pytest.raises(InputError):
            build(path, output=output)
    assert picture.read_bytes() == b"1234"


def test_building_loads_no_heavy_library(source):
    script = (
        "import sys; from gbakit.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "assert not {'numba', 'numpy', 'unicorn', 'capstone', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "build", source("nop")], check=True)


def test_new_never_overwrites(cli, tmp_path):
    (tmp_path / "minijogo.s").write_text("mine")
    result = cli("new", tmp_path)
    assert result.exit_code == 2 and "minijogo.s" in result.output
    assert (
        os.listdir(tmp_path) == ["minijogo.s"] and (tmp_path / "minijogo.s").read_text() == "mine"
    )
    assert "Did you mean minijogo?" in cli("new", tmp_path / "a", "--from", "minijgo").output


def test_new_copies_only_what_is_needed(cli, tmp_path):
    cli("new", tmp_path)
    assert set(os.listdir(tmp_path)) == {
        *("minijogo.s", "minijogo.play", "gba.ld", "rom.py"),
        *("gba.inc", "start.s", "fill_rect.s", "vblank.s", "keys.s"),
    }


def test_roms_are_reproducible_and_checked(cli, tmp_path, monkeypatch):
    some = {name: kit.program(name) for name in ("hello", "minijogo")}
    monkeypatch.setattr(kit, "programs", lambda: some)
    assert cli("roms", "-o", tmp_path).exit_code == 0
    listed = json.loads((tmp_path / "manifest.json").read_text())["files"]
    chapters = ["hello.gba", "01-hello.zip", "minijogo.gba", "08-minijogo.zip"]
    assert list(listed) == [*chapters, "starter.gba", "starter.zip"]
    for name, entry in listed.items():
        assert sha256((tmp_path / name).read_bytes()).hexdigest() == entry["sha256"]
    with zipfile.ZipFile(tmp_path / "08-minijogo.zip") as archive:
        assert archive.getinfo("minijogo/start.s").date_time[0] == 1980
    monkeypatch.setenv(tools.CHOICE_VARIABLE, "llvm")
    assert cli("roms", "-o", tmp_path, "--check").exit_code == 0
    (tmp_path / "hello.gba").write_bytes(b"old")
    result = cli("roms", "-o", tmp_path, "--check")
    assert result.exit_code == 1 and "differs  hello.gba" in result.output
    assert (tmp_path / "hello.gba").read_bytes() == b"old"


def test_doctor_names_the_toolchain_in_use(cli, toolchain):
    result = cli("doctor")
    assert result.exit_code == 0 and f"Ready: {toolchain}" in result.output
