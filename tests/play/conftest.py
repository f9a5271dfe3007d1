import os
import shutil
from pathlib import Path

import pytest

from gbakit.play.game import Game
from gbakit.play.reloader import Reloader
from gbakit.playthrough import parser, report
from gbakit.playthrough.suite import Suite

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


@pytest.fixture
def source(tmp_path, monkeypatch):
    """counter.s, in a folder of its own that is also the current one."""
    folder = tmp_path / "meu jogo é"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "own")
    (folder / "step.inc").write_text(".equ STEP, 1\n")
    return Path(shutil.copy(Path(__file__).with_name("counter.s"), folder))


@pytest.fixture
def said():
    return []


@pytest.fixture
def start(source, said):
    """Starts a game of counter.s, with no window."""

    def start(shown=(), **options):
        game = Game(source, shown, said.append, **{"save": source.with_suffix(".sav")} | options)
        reloader = Reloader(source)
        game.begin(reloader.load())

        def run(frames, keys=0):
            for _ in range(frames):
                game.advance(keys)

        def edit(text):
            source.with_name("step.inc").write_text(text + "\n")
            game.load(reloader.load())

        game.run, game.edit = run, edit
        return game

    return start


@pytest.fixture
def replay():
    """Plays a recording, and gives what went wrong."""

    def replay(path, emulator="gbakit"):
        (result,) = Suite(emulator).play_script(parser.load(path))
        return "" if result.status == "passed" else report.describe(result)

    return replay
