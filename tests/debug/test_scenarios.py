"""`gbakit debug` as a command: on a .play file, from -c, from a pipe and at a terminal."""

import os
import signal
import subprocess
import sys

import pytest

SCRIPT = """program "demo.s"
scenario "fine"
    wait 2 frames
scenario "too far"
    wait 3 frames
    set x = 10
    call count
    hold right for 2 frames
    expect x == 11
scenario "after a power cut"
    wait 3 frames
    power cycle
    wait 2 frames
    expect steps == 50
scenario "a slip"
    wait 3 frames
    hold b for 20 frames
"""


@pytest.fixture
def debug(cli, source, monkeypatch):
    monkeypatch.chdir(source.parent)
    source.with_suffix(".play").write_text(SCRIPT)

    def debug(*arguments, typed=None, code=0):
        result = cli("debug", *arguments, typed=typed)
        assert result.exit_code == code, result.output
        return result.output

    return debug


def test_it_starts_where_the_first_scenario_fails(debug, lines):
    said = debug("demo.play", "-c", "who x")
    assert said.startswith('The scenario "too far" fails:\ndemo.play:9: expect x == 11')
    assert f"written in frame 4: 12, in place of 11\n  by demo.s:{lines['move']}" in said


def test_the_scenario_is_history_and_plays_again(debug):
    said = debug("demo.play", "-c", "goto 0; continue; print x; goto 3; who x")
    assert "This is where the scenario stopped.\nFrame 5" in said
    assert "x = 12" in said
    assert "10, in place of 0\n  by demo.play:6" in said


def test_a_routine_that_the_scenario_called_can_be_stepped(debug):
    said = debug("demo.play", "-c", "goto 2; break count; c; c; bt; out; print steps; delete; c")
    assert "in count: ldr r0, =steps\n(gbakit) out" in said
    assert "steps = 3" in said
    assert "This is where the scenario stopped." in said
    changed = debug("demo.play", "-c", "goto 2; break count; c; c; set r5 = 1; c; c; back")
    assert changed.count("The routine that the scenario called has returned") == 2
    assert "bx      lr" in changed.splitlines()[-1]


def test_choosing_a_scenario_or_a_line(debug):
    assert "passes" in debug("demo.play", "-k", "fine", typed="")
    assert "steps = 1" in debug("demo.play", "-k", "power", "-c", "print steps; goto 0; who steps")
    assert "x = 10" in debug("demo.play", "--line", "8", "-c", "print x")
    assert "no scenario has a step" in debug("demo.play", "--line", "1", code=2)
    assert "give that file" in debug("demo.s", "-k", "fine", code=2)


def test_a_finding_stops_before_its_instruction_once(debug, lines):
    place = f"demo.s:{lines['misaligned']}, in walk."
    assert place in debug("demo.play", "-k", "slip", typed="").splitlines()[-2]
    said = debug("demo.s", "-c", "frame 2; hold b; continue; continue 3").split("(gbakit) ")
    assert "[misaligned" in said[3] and place in said[3]
    assert "Nothing stopped the program in 3 frames" in said[4]


def test_a_script_from_any_editor_is_echoed_and_stops_at_a_mistake(debug):
    typed = "\ufeffFRAME 2\r\n\r\n# a comment; quit\r\nprint steps\r\nnonsense\r\nhelp\r\n".encode()
    said = debug("demo.s", typed=typed, code=2)
    assert "(gbakit) print steps\nsteps = 1 (0x1)\n" in said
    assert "there is no command 'nonsense'" in said and "(gbakit) help" not in said
    assert "longer than the limit" in debug("demo.s", typed=b"p " + b"1" * 10**6, code=2)
    assert "help" not in debug("demo.s", typed="quit\nhelp\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_returns_to_the_prompt_and_enter_repeats(source):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "gbakit", "debug", str(source), "-c", "hold a", "-i"]
    with subprocess.Popen(
        command, stdin=theirs, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            os.write(ours, b"print 7; continue 1000000\n")
            next(line for line in process.stdout if "7 = 7" in line)
            process.send_signal(signal.SIGINT)
            next(line for line in process.stdout if "Interrupted." in line)
            os.write(ours, b"goto 0\nframe\n\nquit\n")
            assert "Frame 2," in process.communicate(timeout=60)[0]
            assert process.returncode == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
