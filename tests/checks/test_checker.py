"""How findings are kept, limited and shown, whatever their kind."""

import subprocess
import sys

import pytest

from gbakit import GBA, build, kit
from gbakit.checks.checker import MOST_OF_A_NAME
from gbakit.errors import ProgramError, WaitError
from gbakit.machine import incidents
from gbakit.machine.checking import Checking
from gbakit.program import Program

LATE_MISTAKE = "after 5; 1: put 0, 1; b 1b"
ROUTINES = """b .
@   changes: r0
liar: mov r4, #1; bx lr
loser: bl leaf; bx lr
leaf: bx lr
null: mov r0, #0; str r0, [r0]; bx lr
"""


def names(gba):
    return [finding.name for finding in gba.findings]


def test_a_finding_has_its_line_frame_and_callers(assemble, findings):
    body = "after 2\nbl outer; b .\nouter: push {lr}\nbl inner; pop {pc}\ninner: put 0, 1; bx lr"
    (found,) = findings(assemble(body))
    assert (found.frame, found.place.routine) == (2, "inner")
    assert [(call.routine, found.place.line - call.line) for call in found.stack] == [
        ("outer", 1),
        ("main", 3),
    ]


def test_without_checks_there_are_none(assemble):
    gba = GBA(assemble(LATE_MISTAKE), checks=False)
    gba.run(10)
    assert gba.findings == []


def test_a_snapshot_takes_findings_back_and_forth(assemble):
    gba = GBA(assemble(LATE_MISTAKE))
    before = gba.snapshot()
    gba.run(10)
    after, found = gba.snapshot(), gba.findings
    gba.restore(before)
    assert gba.findings == []
    gba.run(10)
    assert gba.findings == found and len(found) == 1
    other = GBA(gba.program)
    other.restore(after)
    other.run(10)
    assert other.findings == found


def test_a_power_cycle_keeps_findings_and_ends_a_crash(assemble):
    first_boot = "ldr r4, =0x0e000000; ldrb r1, [r4]; cmp r1, #1; beq 1f; put 0x0e000000, 1, strb"
    gba = GBA(assemble(f"put 8, 1\n{first_boot}; bx lr\n1: put 0x04000006, 1; b ."))
    gba.run(3)
    assert names(gba) == ["zero-address", "bad-return"]
    gba.power_cycle()
    gba.run(3)
    assert names(gba) == ["zero-address", "bad-return", "read-only-register"]


def test_calls_by_the_host_are_checked_and_a_crash_in_one_hides_nothing(assemble):
    gba = GBA(assemble(ROUTINES))
    gba.call("liar")
    with pytest.raises(WaitError):
        gba.call("loser", within=2)
    gba.call("null")
    assert names(gba) == ["register-changed", "return-address-lost", "zero-address"]


def test_headers_are_read_again_for_the_same_rom(assemble, findings):
    body = "bl step; b .\n@   changes: {}\nstep: mov r4, #1; bx lr"
    counts = [len(findings(assemble(body.format(listed)))) for listed in ("r4", "r0", "r4")]
    assert counts == [0, 1, 0]


def test_many_mistakes_of_one_kind_do_not_hide_another(assemble, findings):
    found = findings(assemble("put 0, 1\n" * 100 + "put 0x04000006, 1; b ."))
    assert [one.name for one in found] == ["zero-address"] * MOST_OF_A_NAME + ["read-only-register"]


def test_a_crash_is_blamed_when_it_reaches_what_is_not_emulated(assemble):
    gba = GBA(assemble("mov r0, #0\ntable: .word 1, 0xef1a0000"))
    with pytest.raises(ProgramError, match=r"after the crash at .*\[runs-into-data\]"):
        gba.run(2)
    assert names(gba) == ["runs-into-data"]


@pytest.mark.parametrize(("at", "says"), [(4, "logo"), (0xB2, "fixed byte"), (0xBD, "checksum")])
def test_a_header_that_a_console_would_refuse(assemble, at, says):
    rom = bytearray(assemble("b .").rom)
    rom[at] ^= 1
    (found,) = GBA(Program.from_rom(rom)).findings
    assert (found.name, found.severity) == ("bad-header", "warning")
    assert says in found.message


def test_the_builds_warnings_are_findings_too(assemble, tmp_path):
    (tmp_path / "game.gba").write_bytes(assemble("b .").rom)
    (tmp_path / "game.elf").write_bytes(assemble("nop; b .").elf)
    assert names(GBA(tmp_path / "game.gba")) == ["stale-elf"]


@pytest.mark.parametrize("suffix", [".s", ".elf", ".gba"])
def test_run_names_the_line_and_fails(cli, assemble, suffix):
    source = assemble("put 0x06000000, 31, strb\nput 0x04000000, 0x403; b .").path
    build(source, output=source.with_suffix(".gba"))
    line = len(source.read_text().splitlines()) - 1
    result = cli("run", source.with_suffix(suffix))
    assert result.exit_code == 1
    assert f"{source.name}:{line}: error: " in result.output
    assert result.output.count("[byte-to-video]") == 1


def test_a_clean_program_needs_no_source_lines_or_disassembler():
    script = (
        "import sys; from gbakit import GBA\n"
        "gba = GBA(sys.argv[1]); gba.run(100)\n"
        "print(gba.findings, 'capstone' in sys.modules, '_line_ranges' in vars(gba.program))"
    )
    command = [sys.executable, "-c", script, str(kit.program("tower"))]
    assert subprocess.check_output(command, text=True).split() == ["[]", "False", "False"]


def test_a_later_console_skips_only_what_was_found_harmless(assemble, monkeypatch):
    program = assemble("mov r0, #4; mov r1, #2; bios 6; put 0, 1; mov r1, #0; bios 6; b .")
    kinds, take = [], Checking.take_incidents

    def taking(checking):
        found = take(checking)
        kinds.extend(incident.kind for incident in found)
        return found

    monkeypatch.setattr(Checking, "take_incidents", taking)
    first, second = GBA(program), GBA(program)
    first.run(5)
    assert incidents.BIOS_CALLED in kinds
    kinds.clear()
    later = GBA(program)
    later.run(5)
    assert incidents.BIOS_CALLED not in kinds
    second.run(5)
    assert names(first) == ["zero-address", "division-by-zero"]
    assert first.findings == second.findings == later.findings


def test_what_was_set_up_without_checks_is_not_taken_for_unwritten():
    unchecked = GBA(kit.program("tower"), checks=False)
    unchecked.run(30)
    assert unchecked.machine.provenance.last_write(0x04000000) is None
    gba = GBA(unchecked.program)
    gba.restore(unchecked.snapshot())
    gba.run(200)
    assert gba.findings == []


def test_a_place_without_source_is_disassembled_when_it_is_read(assemble, tmp_path):
    rom = tmp_path / "alone.gba"
    rom.write_bytes(assemble("mov r0, #0; str r0, [r0]; b .").rom)
    script = (
        "import pickle, sys; from gbakit import GBA\n"
        "gba = GBA(sys.argv[1]); gba.run(2); print('capstone' in sys.modules)\n"
        "copy = pickle.loads(pickle.dumps(gba.findings[0]))\n"
        "print(copy.place.text, copy == gba.findings[0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, rom], text=True)
    assert printed.splitlines() == ["False", "str r0, [r0] True"]
