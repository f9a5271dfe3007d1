import pickle
import random

import pytest

from gbakit import build, kit
from gbakit.errors import InputError
from gbakit.program import Program
from gbakit.toolchain import make

MAIN = """\
.include "start.s"
.equ SPEED, -2
.macro twice|nop|nop|.endm
main: ldr r0, =0x12345678
used: twice
.include "part.s"
after: b after
.if 0|nop|.endif
.ltorg
.section .iwram, "ax"
fast: mov r0, #1
.thumb
small: bl small
last: bx lr
.data
lives: .word 3
.include "table.inc"
"""


@pytest.fixture(params=[".s", ".elf", ".gba"])
def program(request, write, toolchain):
    write("part.s", "@ a comment||inner: mov r1, #2")
    write("table.inc", "|table: .word 1, 2")
    path = write("game.s", MAIN)
    build(path)
    return pickle.loads(pickle.dumps(Program.load(path.with_suffix(request.param))))


def test_lines_kinds_and_symbols(program):
    def place(name, offset=0):
        return program.place(program.address(name) + offset)

    for name in ("main", "after", "fast", "small", "last", "inner", "lives", "table"):
        assert place(name).text.startswith(f"{name}:")
    assert [str(place(name)) for name in ("inner", "after", "table")] == [
        "part.s:3",
        "game.s:10",
        "table.inc:2",
    ]
    assert place("table", 4).line == 2
    assert place("used", 4).text == "used: twice"
    assert place("main", 0x02000000).text.startswith("main:"), "a mirror of the ROM"
    kinds = [program.kind_at(program.address(name)) for name in ("fast", "small", "lives")]
    assert kinds == ["arm", "thumb", "data"]
    after, small = program.address("after"), program.address("small")
    assert (program.kind_at(after + 4), program.kind_at(0x06000000)) == ("data", None)
    assert [address in program.lines for address in (after, after + 4)] == [True, False]
    assert [address in program.lines for address in (small, small + 2, small + 4)] == [
        True,
        False,
        True,
    ]
    assert program.disassemble(program.address("fast")) == "mov r0, #1"
    assert program.symbols["SPEED"] == 0xFFFFFFFE and "SPEED" not in program.labels
    assert kit.rom_tool().problems(program.rom) == []
    with pytest.raises(InputError, match="did you mean lives"):
        program.address("Livse")


@pytest.mark.parametrize(
    ("header", "inputs", "outputs", "changes"),
    [
        ("@ in: r0 = left, r1 = top|@ changes: r0, r1, r3, r12", {0, 1}, set(), {0, 1, 3, 12}),
        ("@ out: r0 = r4 squared|@ changes: r1-r3, ip", set(), {0}, {1, 2, 3, 12}),
        ("@ in: r0, r1 = a point,|@     r2 = size|@ changes: nothing", {0, 1, 2}, set(), set()),
        ("@ Changes: R0,|@ R5 (but not r6)|.global f", set(), set(), {0, 5}),
        ("@ changes: r0|@ r4 is kept", set(), set(), {0}),
        ("@ f: no contract.", set(), set(), None),
        ("@ changes: r0|nop", set(), set(), None),
    ],
)
def test_contracts(header, inputs, outputs, changes, source):
    program = Program.load(source(f"bl f|{header}|f: nop|loop: b loop|table: .word 1"))
    routine = program.routine_at(program.address("loop"))
    assert (routine.name, routine.end) == ("f", program.address("table"))
    assert (routine.inputs, routine.outputs, routine.changes) == (inputs, outputs, changes)


def test_contracts_need_no_line_table():
    program = Program.load(kit.program("minijogo"))
    assert program.routine_at(program.address("fill_rect")).changes == {0, 1, 3, 12}
    assert "line_ranges" not in vars(program._elf)


def test_rom_alone_gives_disassembly(source):
    built = build(source("swi 0x60000|.thumb|movs r0, #5"))
    built.elf.unlink()
    program = Program.load(built.rom)
    place = program.place(0x080000C4)
    assert (str(place), place.text) == ("0x080000c4", "swi #0x60000")
    assert program.place(0x080000C8, thumb=True).text == "movs r0, #5"
    with pytest.raises(InputError, match="no symbols"):
        program.address("main")


def test_elf_of_another_build_is_not_used(source):
    built = build(source("mov r0, #1"))
    rom = built.rom.read_bytes()
    built.rom.write_bytes(kit.rom_tool().fix(rom, title="OTHER", pad=True))
    assert "main" in Program.load(built.rom).symbols
    for elf in (make(source("mov r0, #2")).elf.data, built.elf.read_bytes()[:500]):
        built.elf.write_bytes(elf)
        program = Program.load(built.rom)
        assert (program.symbols, [f.name for f in program.findings]) == ({}, ["stale-elf"])


def test_sources_are_found_after_their_folder_moves(source, tmp_path):
    built = build(source("mov r0, #1 @ mine"))
    built.rom.parent.rename(tmp_path / "moved")
    program = Program.load(tmp_path / "moved" / "game.gba")
    assert program.place(program.address("main")).text == "mov r0, #1 @ mine"


def test_what_is_not_a_rom(source, write):
    elf = make(source("nop")).elf.data
    for name, data, words in (
        ("a.gba", elf, r"ELF file, not a ROM.*\[not-a-rom\]"),
        ("a.o", elf[:16] + b"\x01" + elf[17:], "object file"),
        ("a.elf", elf[:-100], "cut short"),
        ("a.elf", b"", "not an ELF"),
        ("a.gba", b"", "empty"),
        ("a.gba", b"nop\n", "text"),
        ("a.gba", bytes(32 * 1024 * 1024 + 1), "32 MiB"),
    ):
        with pytest.raises(InputError, match=words):
            Program.load(write(name, data))
    assert len(Program.load(write("a.gba", bytes(32 * 1024 * 1024))).rom) == 32 * 1024 * 1024


def test_damaged_elf_gives_a_result_or_a_clear_error(source, write):
    elf = make(source("bl f|f: nop|.data|n: .word 1|.text")).elf.data
    places = [*range(4, 150), *range(len(elf) - 1600, len(elf))]
    generator, loaded = random.Random(2), 0
    for _ in range(150):
        data = bytearray(elf)
        for at in generator.sample(places, 6):
            data[at] = generator.choice([0, 255, generator.randrange(256)])
        try:
            program = Program.load(write("a.elf", bytes(data)))
        except InputError:
            continue
        loaded += 1
        assert program.place(0x080000C4).address == 0x080000C4
        assert all(program.kind_at(address) for address in program.lines)
        assert program.runs and all(routine.start < routine.end for routine in program.routines)
    assert 20 < loaded < 150
