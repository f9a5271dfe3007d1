"""A value is read at its declared size, and a condition that tests nothing is refused."""

import operator
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from gbakit import GBA, kit
from gbakit.errors import InputError
from gbakit.playthrough import parser, report
from gbakit.playthrough.suite import Suite
from gbakit.program import Program
from gbakit.program.hardware_names import hardware_value
from gbakit.program.values.conditions import check_condition
from gbakit.program.values.evaluation import Values
from gbakit.program.values.parsing import parse_value
from gbakit.program.variables import scalar_variables


@pytest.fixture(scope="module")
def sizes():
    return Program.load(Path(__file__).with_name("sizes.s"))


def played(program, steps, **options):
    text = "\n".join(['scenario "s"', "wait 2 frames", *steps.split("; ")])
    return Suite(**options).play(parser.parse(text).scenarios[0], program)


@pytest.mark.parametrize(
    "steps",
    [
        "expect map[1] == 7 and map[4] == 5 and map == 1 and word map == 0x701",
        "set map[0] = 9; expect word map == 0x709",
        "expect vx == -2 and vx < 0 and vx + 3 == 1 and half vx == 65534",
        "expect bright == 200 and bright > 100",
        "set halves[1] = 4; expect word halves == 0x40009 and halves[2] == 9",
        "set made = 5; set after = 6; expect made == 5 and word made == 0x60005",
        "set lives = -1; expect lives == 255 and lives == -1 and lives != 1 and word lives == 255",
        "set lives = 150; expect lives < 200 and lives >= 128 and lives & 0x80 and lives < -1",
        "set lives = 127; expect lives > 0 and lives + 1 == 128",
        "set tilt = -3; expect tilt < 0 and vy == 0",
        "set words[1] = -5; expect word[words + 4] == -5 and words[1] < 0",
        "set counts[1] = 300; set spare[1] = 7; expect word[counts + 4] + word[spare + 4] == 307",
        "set spare[1] = 300; call first_word with r0 = &spare, r1 = 1; expect r0 == 300",
        "expect 0 <= byte lives < 240 and not (byte lives < 0 or byte lives > 9)",
        "expect state != &uses and DISPLAY == 0x04000000 and &map % 4 == 0 and WON == 1",
        "set state = REG_IE; expect state == REG_IE and state != &REG_IF and state > IO",
        "expect state != WON and state != LOST and (state == 0 or state == WON)",
        "expect byte lives < 255 and byte lives != 255 and signed byte lives > -128",
    ],
)
def test_these_hold(sizes, steps):
    assert report.describe(played(sizes, steps)) == ""


@pytest.mark.parametrize(
    ("steps", "name", "says"),
    [
        ("expect vx > 0", "false-condition", "vx is -2"),
        ("expect map[1] == 0", "false-condition", "map[1] is 7"),
        ("set lives = 256", "value-too-large", "8 bits"),
        ("set vy = -2; expect vy > 0", "unknown-sign", "'half vy' or 'signed half vy'"),
        ("set lives = 128; expect abs(lives) > 3", "unknown-sign", "128 or -128"),
        ("set grid[0] = 9", "unknown-size", "'byte grid[...]'"),
        ("set cells[0] = 9", "unknown-size", "'byte cells[...]'"),
        ("set cells = 9", "unknown-size", "'byte cells'"),
        ("set cleared[0] = 9", "unknown-size", "cleared"),
        ("set stored[0] = 9", "unknown-size", "stored"),
        ("expect listed[1] == 0", "unknown-size", "listed"),
        ("set spare[1] = 9; call first_byte with r0 = &spare + 1", "unknown-size", "spare"),
        ("expect heights[1] == 0", "unknown-size", "'half heights[...]'"),
        ("expect score == 0", "unknown-size", "'word score'"),
        ("expect record[1] == 2", "unknown-size", "record"),
        ("expect odd[0] == 0", "unknown-size", "odd"),
        ("expect VRAM[1] == 0", "unknown-size", "'half VRAM[...]'"),
        ("expect half vx != -2", "always-true", "'signed half vx'"),
        ("expect not half vx == -2", "never-true", "'signed half vx'"),
        ("wait until byte lives >= 0 within 1 frame", "always-true", "'signed byte lives'"),
        ("expect 0 <= byte lives <= 255", "always-true", "from 0 to 255"),
        ("expect 256 > byte lives for 2 frames", "always-true", "'half lives'"),
        ("expect byte lives >= 0 and state == 0", "always-true", "byte lives"),
        ("expect byte lives != 256 and byte lives < 9", "always-true", "!= 256"),
        ("expect signed byte bright != 200", "always-true", "'byte bright'"),
        ("expect lives != 300", "always-true", "from -128 to 255"),
        ("expect state < 0x80000000", "always-true", "'unsigned word state'"),
        ("expect r0 < 0x80000000", "always-true", "r0 is from"),
        ("expect half vx >> 8 >= 0", "always-true", "from 0 to 255"),
        ("expect pixel(0, 0) != 0x8000", "always-true", "from 0 to 32767"),
        ("expect pixels(0) >= 0", "always-true", "from 0 to 38400"),
        ("expect state & 8 != 1", "always-true", "only the bits 0x8"),
        ("expect state == WON or LOST", "always-true", "'state == LOST'"),
        ("expect state != WON or state != LOST", "always-true", "with 'and'"),
        ("expect uses", "address-as-value", "'call uses'"),
        ("expect state == 0 and uses != 0", "address-as-value", "'call uses'"),
        ("expect &state", "address-as-value", "word[state]"),
        ("expect REG_DISPCNT != 0x403", "address-as-value", "half[REG_DISPCNT]"),
        ("expect 0 < DISPLAY", "address-as-value", "half[DISPLAY]"),
        ("expect VRAM + 2 != pixel(1, 0)", "address-as-value", "half[VRAM + 2]"),
        ("expect REG_KEYINPUT & KEY_A == 0", "address-as-value", "half[REG_KEYINPUT]"),
        ("expect not (REG_DISPCNT & 7)", "address-as-value", "half[REG_DISPCNT]"),
        ("expect REG_VCOUNT - 1 != 5", "address-as-value", "half[REG_VCOUNT]"),
        ("expect REG_DISPCNT != state", "address-as-value", "half[REG_DISPCNT]"),
        ("expect REG_IME | 1", "address-as-value", "half[REG_IME]"),
        ("expect uses + 4", "address-as-value", "'call uses'"),
        ("expect LOST or state == WON", "always-true", "'state == LOST'"),
        ("expect state != (WON or LOST)", "always-true", "'state != WON and state != LOST'"),
        ("expect byte lives + 1", "always-true", "from 1 to 256"),
        ("expect half vx * 2 > -1", "always-true", "from 0 to 131070"),
        ("expect (state == 0) != 2", "always-true", "from 0 to 1"),
        ("expect state == state", "always-true", "with itself"),
        ("expect SRAM", "address-as-value", "byte[SRAM]"),
    ],
)
def test_these_do_not_pass(sizes, steps, name, says):
    result = played(sizes, steps)
    assert (result.status, result.failure.name) == ("failed", name)
    assert says in report.describe(result)


def test_a_comparison_of_a_byte_is_refused_just_when_every_byte_gives_one_answer(sizes):
    values, chance = Values(GBA(sizes)), random.Random(1)
    signs = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    spans = {"byte": range(256), "signed byte": range(-128, 128)}
    for limit in (-129, -128, -127, -1, 0, 1, 126, 127, 128, 254, 255, 256):
        for sign, function in signs.items():
            for width, span in spans.items():
                sides = [f"{width} lives", str(limit)][:: (order := chance.choice((1, -1)))]
                answers = {getattr(operator, function)(*(n, limit)[::order]) for n in span}
                try:
                    check_condition(parse_value(f" {sign} ".join(sides)), values)
                    assert len(answers) == 2, (sides, sign)
                except InputError as error:
                    assert answers == {error.name == "always-true"}, (sides, sign)


def test_python_and_the_tools_agree_on_sizes(sizes):
    gba = GBA(sizes)
    gba.run(2)
    gba.write("map", 9)
    assert (gba.read("map"), gba.read("map", 4), gba.read("vx", signed=True)) == (9, 0x709, -2)
    with pytest.raises(InputError, match="give `size`"):
        gba.read("grid")
    found = {name: (x.size, x.signed) for name, x in scalar_variables(sizes).items()}
    assert (found["lives"], found["vx"], found["state"]) == ((1, False), (2, True), (4, True))
    assert not {"map", "grid", "halves"} & found.keys()
    for text, size in {"map + 4": 1, "REG_DISPCNT": 2, "SRAM": 1, "EWRAM": 4, "vy": 2}.items():
        assert Values(gba).variable(parse_value(text)).size == size


@pytest.mark.skipif(not shutil.which("arm-none-eabi-gcc"), reason="it needs a C compiler")
def test_a_compiled_variable_has_the_size_of_its_symbol(tmp_path):
    (tmp_path / "a.c").write_text("short vx; int score; void _start(void) { for (;;) vx = -2; }")
    command = "arm-none-eabi-gcc -nostdlib -Ttext=0x08000000 -Tbss=0x03000000 a.c -o a.elf"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    program = Program.load(tmp_path / "a.elf")
    assert played(program, "expect vx == -2 and score == 0").status == "passed"
    assert played(program, "expect vx > 0").failure.name == "unknown-sign"


IDLE = '.include "start.s"\nmain: b main\nroutine: mov r0, #7\nbx lr\n'


@pytest.mark.parametrize(
    ("definition", "steps"),
    [
        (".equ sound, 1", "expect sound"),
        (".data\nsound: .word 1", "expect sound"),
        (".equ SOUND, 1", "expect SOUND"),
        (".equ cycles, 1", "call routine; expect cycles < 3"),
        (".bss\ncycles: .space 4", "call routine; expect cycles < 3"),
        (".equ r0, 42", "call routine; expect r0 == 42"),
        (".equ frame, 99", "expect frame > 50"),
        (".equ REG_DISPCNT, 0x04000130", "expect half[REG_DISPCNT] == 0x3ff"),
    ],
)
def test_a_symbol_never_passes_for_a_built_in_value(program_from, definition, steps):
    program = program_from(f"{IDLE}{definition}\n")
    assert played(program, steps).failure.name == "ambiguous-name"
    assert played(program, steps, reserved=True).failure.name == "false-condition"


def test_either_meaning_of_a_name_can_be_asked_for(program_from):
    program = program_from(f"{IDLE}.equ RED, 5\n.data\nframe: .word 77\n")
    steps = "expect $frame == 2 and `frame` == 77 and word frame == 77 and `RED` == 5"
    for reserved in (False, True):
        assert report.describe(played(program, steps, reserved=reserved)) == ""
    own = played(program, "expect frame == 77 and RED == 5")
    assert own.status == "passed" and "$frame is the built-in" in own.notes[0]
    steps = "set frame = 1; expect frame == 2 and RED == 31 and `frame` == 1"
    assert played(program, steps, reserved=True).status == "passed"


def test_hardware_names_have_the_values_that_the_assembler_gives(program_from):
    text = (kit.library() / "gba.inc").read_text()
    symbols = program_from(IDLE).symbols
    names = [line.split()[1].rstrip(",") for line in text.splitlines() if " .equ " in line]
    assert len(names) > 200
    assert {name: hardware_value(name) for name in names} == {name: symbols[name] for name in names}
