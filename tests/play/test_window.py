"""The real command in a real window, on an X server of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab, features

from gbakit.base.colours import to_rgb
from gbakit.console.screen import Screen

PATIENCE = 120  # seconds; the first run on a computer compiles the console
COMMAND = [sys.executable, "-m", "gbakit", "play"]


def environment(**settings):
    left_out = ("SDL_", "DISPLAY", "WAYLAND_", "XDG_RUNTIME_DIR")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(left_out)}
    return kept | {"SDL_AUDIODRIVER": "dummy"} | settings


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and features.check("xcb")):
        pytest.skip("needs Xvfb and xdotool, and a Pillow that can read an X display")
    options = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(["Xvfb", *options], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Player:
    def __init__(self, display, words, **settings):
        self.display, self.output = display, Path("../output.txt").resolve()
        self.env = environment(DISPLAY=display, **settings)
        with self.output.open("w") as file:
            self.process = subprocess.Popen(
                [*COMMAND, "--scale", "3", *words], env=self.env, stdout=file, stderr=file
            )

    def find_window(self):
        def search():
            assert self.process.poll() is None, self.said()
            return self.x("search", "--onlyvisible", "--pid", self.process.pid)

        self.window = until(search)
        self.x("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)

    def x(self, *words):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode().strip()

    def said(self):
        return self.output.read_text()

    def picture(self):
        return np.asarray(ImageGrab.grab((0, 0, 720, 480), xdisplay=self.display))

    def screenshot(self):
        """Press F12. Once its file is there, every earlier key has been dealt with."""
        before = self.said().count("Wrote ")
        self.x("key", "F12")
        until(lambda: self.said().count("Wrote ") > before)
        return Screen.load(self.said().rpartition("Wrote ")[2].split("\n")[0])

    def booted(self):
        until(lambda: self.screenshot().pixel(0, 0) != 0x7FFF)

    def close(self):
        self.x("key", "ctrl+q")
        return self.process.wait(PATIENCE)


@pytest.fixture
def play(display, source):
    players = []

    def play(*words, **settings):
        players.append(Player(display, words, **settings))
        players[-1].find_window()
        return players[-1]

    yield play
    for player in players:
        player.process.kill()
        player.process.wait()
        assert "Traceback" not in player.said()


def saved_count():
    return Path("counter.sav").exists() and Path("counter.sav").read_bytes()[0]


def test_playing_once_gives_a_test(play, replay):
    player = play("--record", "take.play", "--show", "count", "--show", "trail")
    player.booted()
    player.x("key", "--delay", 0, "x")
    until(lambda: saved_count() == 1)
    player.x("key", "--delay", 0, "Up", "Up", "z", "a", "s", "Return", "BackSpace", "x")
    until(lambda: saved_count() == 2)
    player.x("key", "p")
    screen = player.screenshot()
    until(lambda: (player.picture() == to_rgb(screen.array).repeat(3, 0).repeat(3, 1)).all())
    player.x("keydown", "Left", "key", "--delay", 0, "n", "n", "n", "keyup", "Left")
    until(lambda: player.screenshot() != screen)
    assert player.close() == 0
    held = [line.split()[1] for line in Path("take.play").read_text().split("\n") if "hold" in line]
    assert list(dict.fromkeys(held)) == ["a", "up", "b", "l", "r", "start", "select", "left"]
    assert replay("take.play") == ""


def test_keys_hide_a_layer_and_a_click_names_a_line(play, source):
    source.write_bytes((Path(__file__).parents[1] / "debug" / "scene.s").read_bytes())
    player = play()
    until(lambda: tuple(player.picture()[19, 37]) == (255, 0, 0))
    player.x("key", "0")
    until(lambda: tuple(player.picture()[19, 37]) == (0, 255, 0))
    assert player.screenshot().pixel(12, 6) == 31
    player.x("mousemove", 37, 19, "click", 1)
    until(lambda: "counter.s:26: strh" in player.said())
    player.x("key", *["Tab"] * 4)  # the palettes, which have blue on the right
    until(lambda: (player.picture()[:140, 320:] == (0, 0, 255)).all(axis=2).any())
    assert player.close() == 0


def test_the_window_outlives_a_failed_build_and_the_save_outlives_a_crash(play):
    player = play(SDL_AUDIODRIVER="none such")
    player.booted()
    player.x("key", "x")
    until(lambda: saved_count() == 1)
    Path("step.inc").write_text("nonsense\n")
    until(lambda: "step.inc:1: error" in player.said())
    until(lambda: len(np.unique(player.picture()[..., 0])) > 20)  # lettering, on a plain screen
    Path("step.inc").write_text(".equ STEP, 10\n")
    until(lambda: "Reloaded" in player.said())
    player.booted()
    player.x("key", "x")
    until(lambda: saved_count() == 11)
    player.process.kill()
    player.process.wait()
    assert Path("counter.sav").read_bytes() == bytes([11] * 3).ljust(0x8000, b"\xff")


def test_ctrl_c_in_the_terminal_finishes_the_recording(play, replay):
    player = play("--record", "take.play")
    player.booted()
    player.process.send_signal(signal.SIGINT)
    assert player.process.wait(PATIENCE) == 0
    assert replay("take.play") == ""


def test_a_scenario_is_shown_with_its_verdict(play):
    steps = "wait 15 frames\ntap a\nwait 20 frames\nexpect count == 2\n"
    Path("counter.play").write_text(f'program "counter.s"\nscenario "two"\n{steps}')
    player = play("counter.play", "--exit")
    assert player.process.wait(PATIENCE) == 1
    assert "FAIL  two" in player.said()
    assert not Path("counter.sav").exists()


def test_the_sound_device_closes_while_it_is_asking_for_samples():
    script = """
import time
from gbakit.play.window.sound import SoundQueue, speaker
pull = SoundQueue.pull
SoundQueue.pull = lambda *given: time.sleep(0.05) or pull(*given)
for _ in range(4):
    with speaker() as sound:
        assert sound
        time.sleep(0.08)
"""
    subprocess.run([sys.executable, "-c", script], env=environment(), check=True, timeout=60)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so(source):
    done = subprocess.run(COMMAND, env=environment(), capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith("gbakit play needs a display")
