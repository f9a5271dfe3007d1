"""Planting faults, and telling which a script catches."""

import json

import pytest

from gbakit import kit, mutate
from gbakit.errors import InputError, ProgramError

SOURCE = """\
    .include "start.s"
    .syntax unified
    .text
main:
    b       main
@ bump: add one to score, up to 9. Pontuação.
bump:
    ldr     r0, =score
    ldr     r1, [r0]
    cmp     r1, #9
    addlt   r1, r1, #1
keep: str     r1, [r0]    @ the label stays
    bx      lr
@ unused: nothing calls this.
unused:
    mov     r2, #3
    bx      lr
    .ltorg
    .bss
score:  .space 4
lives:  .space 4
"""
WEAK = """\
program "game.s"
scenario "adds"
    wait 2 frames
    call bump
    expect score == 1
"""
BOUND = """\
scenario "stops"
    wait 2 frames
    set score = 8
    call bump
    expect score == 9
    call bump
    expect score == 9
"""


@pytest.fixture
def script(tmp_path):
    def write(text, source=SOURCE):
        (tmp_path / "game.s").write_bytes(source.encode())
        (tmp_path / "game.play").write_text(text)
        return tmp_path / "game.play"

    return write


def slips(trials):
    return [" ".join(trial.mutant.after.partition("@")[0].split()) for trial in trials]


def test_a_weak_script_lets_the_bound_slip_and_a_rule_for_it_does_not(script, tmp_path, toolchain):
    weak = mutate(script(WEAK))
    bounds = ["cmp r1, #9 + 1", "cmp r1, #9 - 1", "addle r1, r1, #1"]
    assert set(bounds) <= set(slips(weak.survivors))
    caught = slips(trial for trial in weak.trials if trial.outcome == "caught")
    assert {"ldr r0, =lives", "addge r1, r1, #1", "sublt r1, r1, #1", "keep:"} <= set(caught)
    assert slips(weak.never_ran) == ["mov r2, #3 + 1", "mov r3, #3"]
    strong = mutate(script(WEAK + BOUND))
    assert slips(strong.survivors) == ["keep: strb r1, [r0]"]
    assert {trial.mutant.place.path.name for trial in strong.trials} == {"game.s"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.play", "game.s"]
    assert (tmp_path / "game.s").read_bytes() == SOURCE.encode()


def test_a_file_as_windows_saves_it_gives_the_same_faults(script):
    clean = mutate(script(WEAK))
    saved = mutate(script(WEAK, "\ufeff" + SOURCE.replace("\n", "\r\n").replace("addlt", "ADDLT")))
    assert [trial.outcome for trial in saved.trials] == [trial.outcome for trial in clean.trials]


def test_a_finding_catches_a_fault_that_no_step_does(script):
    report = mutate(script(WEAK.replace("    expect score == 1\n", "")), only=["bump"])
    by_finding = {trial.finding for trial in report.trials if trial.outcome == "caught"}
    assert "zero-address" in by_finding
    assert "" not in by_finding


def test_thumb_and_divided_syntax(script, binutils):
    source = SOURCE.replace("unified", "divided").replace("keep: str   ", "strgeb")
    source = source.replace(
        "bump:\n", "    .thumb_func\nspare: mov r0, #1\n.arm\n.balign 4\nbump:\n"
    )
    found = slips(mutate(script(WEAK.replace("== 1", "== 0"), source)).trials)
    assert {"strltb r1, [r0]", "strge r1, [r0]", "spare: mov r0, #1 + 1"} <= set(found)


def test_a_load_is_narrowed_only_if_it_gives_more_than_a_byte(script):
    assert "ldrb r1, [r0]" not in slips(mutate(script(WEAK)).trials)
    wide = WEAK + "    set score = 259\n    call bump\n"
    assert "ldrb r1, [r0]" in slips(mutate(script(wide)).survivors)
    report = mutate(script(wide + "    expect score == 259\n"))
    assert "ldrb r1, [r0]" in slips(trial for trial in report.trials if trial.outcome == "caught")


def test_fields_and_the_uses_of_macros_get_faults_too(script, toolchain):
    macros = """\
    .equ    VALUE, 0
    .macro  put register, variable
    ldr     r12, =\\variable
    str     \\register, [r12]
    .endm
"""
    source = SOURCE.replace("main:", macros + "main:", 1).replace(
        "r1, [r0]\n", "r1, [r0, #VALUE]\n"
    )
    source = source.replace("str     r1, [r0]", "put     r1, score")
    report = mutate(script(WEAK + BOUND, source))
    caught = slips(trial for trial in report.trials if trial.outcome == "caught")
    assert {"ldr r1, [r0, #VALUE + 4]", "keep:", "keep: put r1, lives"} <= set(caught)


def test_a_sample_depends_only_on_its_seed(script):
    first, again, other = (mutate(script(WEAK), sample=5, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.total == 5
    assert first.left_out > 5


def test_what_cannot_be_mutated_says_why(script):
    with pytest.raises(ProgramError, match=r'game\.play:2: the script must pass .* "adds" fails'):
        mutate(script(WEAK.replace("== 1", "== 2")))
    with pytest.raises(InputError, match=r"must name a \.s file"):
        mutate(script(WEAK.replace("game.s", "game.gba")))
    with pytest.raises(InputError, match="no file or routine of its own called bumb"):
        mutate(script(WEAK), only=["bumb"])


def test_the_command_prints_a_diff_or_json_and_can_ask_for_a_share(cli, script):
    said = cli("mutate", script(WEAK))
    assert said.exit_code == 0
    assert (
        "10: survived: a bound off by one\n-    cmp     r1, #9\n+    cmp     r1, #9 + 1\n"
        in said.output
    )
    assert "game.s:16: code that never ran, in unused" in said.output
    said = cli("mutate", script(WEAK), "--json", "--at-least", "90")
    document = json.loads(said.output)
    assert (said.exit_code, document["ok"]) == (1, False)
    assert document["caught"] + document["survived"] + 2 == document["total"]


def test_the_minigame_s_playthrough_catches_most_of_a_hundred_faults():
    report = mutate(kit.program("minijogo").with_suffix(".play"))
    assert report.total >= 100
    assert report.caught >= 0.85 * report.total
