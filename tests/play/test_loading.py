import shutil
from pathlib import Path

import pytest

from gbakit import GBA, build, kit
from gbakit.errors import InputError
from gbakit.play import choice
from gbakit.play.reloader import Build, Reloader
from gbakit.play.shown_values import ShownValues
from gbakit.toolchain.flat import flat_files, write_folder


@pytest.mark.parametrize("name", kit.programs())
def test_a_new_folder_has_one_program_whatever_it_is_called(name, tmp_path):
    write_folder(tmp_path, flat_files(name))
    assert choice.find(str(tmp_path)) == tmp_path / f"{name}.s"


def test_the_users_files_come_before_the_course(source):
    assert choice.find("minijogo") == kit.program("minijogo")
    assert choice.find("starter") == kit.template("starter")
    with pytest.raises(InputError, match="gbakit play minijogo"):
        choice.find("minijogo.s")
    shutil.copy(source, "minijogo.s")
    assert choice.find("minijogo") == Path("minijogo.s")
    with pytest.raises(InputError, match=r"counter\.s, minijogo\.s"):
        choice.find(".")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["towr"], "Did you mean tower"),
        ([".."], "has no program"),
        (["-k", "x"], "for showing a .play file"),
        (["--save", "counter.s"], "ends in .sav"),
        (["--record", "counter.s", "--force"], "must end in .play"),
    ],
)
def test_a_bad_call_is_refused(cli, source, words, message):
    result = cli("play", *words)
    assert (result.exit_code, message in result.output) == (2, True)


@pytest.mark.parametrize("name", ["counter.s", "step.inc", "keys.s", "gba.ld"])
def test_each_file_of_the_program_is_watched(source, name):
    reloader = Reloader(source)
    reloader.load()
    for other in ("counter.sav", "counter.gba", "counter.elf", "notes.txt", "take.play"):
        Path(other).write_text("x")
    assert not reloader.changed()
    with open(name, "a") as file:
        file.write("\n")
    assert reloader.changed()


def test_making_a_missing_file_mends_the_build(source):
    Path("step.inc").write_text('.include "parts/more.inc"\n')
    reloader = Reloader(source)
    assert "more.inc" in str(reloader.load())
    assert not reloader.changed()
    Path("parts").mkdir()
    Path("parts/more.inc").write_text(".equ STEP, 3\n")
    assert reloader.changed()
    assert isinstance(reloader.load(), Build)


def test_a_save_during_a_build_is_not_missed(source, monkeypatch):
    reloader = Reloader(source)
    real = reloader._build

    def slow():
        built = real()
        Path("step.inc").write_text(".equ STEP, 22\n")
        return built

    monkeypatch.setattr(reloader, "_build", slow)
    reloader.load()
    assert reloader.changed()


def test_a_rom_is_loaded_again_when_it_is_rebuilt(source):
    reloader = Reloader(build(source).rom)
    first = reloader.load()
    Path("step.inc").write_text(".equ STEP, 3\n")
    build(source)
    assert reloader.changed()
    assert reloader.load().program.rom != first.program.rom


def test_a_first_build_that_fails_waits_to_be_mended(start):
    Path("step.inc").write_text("nonsense\n")
    game = start(["count"])
    game.run(3)
    assert (game.running, game.exit_code) == (False, 1)
    game.edit(".equ STEP, 1")
    game.run(3)
    assert (game.console.frame, game.exit_code) == (3, 0)


def test_a_variable_that_a_reload_removes_is_reported_and_the_game_goes_on(start):
    game = start(["count", "STEP", "trail"])
    Path("counter.s").write_text(Path("counter.s").read_text().replace("trail", "path"))
    game.edit(".equ STEP, 4")
    assert game.shown_values.read() == [("count", "0"), ("STEP", "4")]
    assert "no symbol 'trail'" in game.shown_values.problems["trail"]


def shown_unasked(program_from, names, libraries=()):
    includes = "".join(f'.include "{name}.s"\n' for name in ("start", *libraries))
    variables = "".join(f"{name}: .word {number}\n" for number, name in enumerate(names))
    gba = GBA(program_from(f"{includes}.text\nmain: b main\n.data\n.balign 4\n{variables}"))
    gba.run(2)
    return ShownValues(gba, []).read()


def test_a_game_that_uses_the_library_has_its_own_variables_shown(program_from):
    names = [f"own{number}" for number in range(13)]
    libraries = ("vblank", "keys", "sound", "sprites", "random", "irq")
    expected = [(name, str(number)) for number, name in enumerate(names)]
    assert shown_unasked(program_from, names[:12], libraries) == expected[:12]
    assert shown_unasked(program_from, names, libraries) == []
    assert ("keys", "0") in shown_unasked(program_from, names[:10], ["keys"])


def test_a_variable_named_like_a_keyword_is_shown(program_from):
    rows = shown_unasked(program_from, ["frame", "half", "sound", "not"])
    assert [(text.strip("`"), value) for text, value in rows] == [
        ("frame", "0"),
        ("half", "1"),
        ("sound", "2"),
        ("not", "3"),
    ]
