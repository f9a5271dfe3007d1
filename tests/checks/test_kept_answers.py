"""What a later process takes from the cache changes none of its findings."""

import shutil
from pathlib import Path

import pytest

from gbakit import GBA, kit
from gbakit.checks.picture import review
from gbakit.program import kept_answers, program
from gbakit.program.kept_answers import KeptAnswers

GAMES = Path(__file__).parent / "picture_games"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    GBA(kit.program("hello"))  # loads the compiled console, from the usual cache
    monkeypatch.setenv("GBAKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GBAKIT_RECOMPILE", "0")
    monkeypatch.setattr(program, "_WORTH_KEEPING", range(1 << 23))


@pytest.fixture
def reviews(monkeypatch):
    frames, judge = [], review.review
    monkeypatch.setattr(review, "review", lambda *it: frames.append(it[0].frame) or judge(*it))
    return frames


def findings(path, keys=0, **options):
    gba = GBA(path, **options)
    gba.keys = keys
    gba.run(150)
    return gba.findings


def opened(contents=b"one"):
    kept = KeptAnswers()
    kept.open(Path("game.s"), [contents])
    return kept


def test_the_same_run_is_not_reviewed_again_and_another_is(reviews):
    source = kit.program("breakout")
    assert findings(source) == [] and reviews
    reviews.clear()
    assert findings(source) == [] and not reviews
    assert findings(source, keys=0x18) == [] and reviews


@pytest.mark.parametrize("name", ["sprites-not-hidden.s", "sprites-switched-off-again.s"])
def test_a_fault_is_found_every_time(name):
    expected = findings(GAMES / name, recompile=False)
    assert expected and findings(GAMES / name) == findings(GAMES / name) == expected


def test_an_edit_to_a_comment_counts(tmp_path):
    source = tmp_path / "game.s"
    text = '.include "start.s"\nmain: bl liar; b .\n@   changes: r4\nliar: mov r4, #1; bx lr\n'
    source.write_text(text)
    assert findings(source) == []
    source.write_text(text.replace("changes: r4", "changes: r5"))
    assert [one.name for one in findings(source)] == ["register-changed"]


def test_answers_are_for_one_program_and_one_version(monkeypatch):
    first, second = opened(), opened()
    first.keep("a", 1)
    second.keep("b", 2)
    assert opened().answers == {"a": 1, "b": 2}
    other = opened(b"two")
    assert other.answers == {}
    first.keep("c", 3)
    assert opened(b"two").answers == {}
    other.keep("d", 4)
    monkeypatch.setattr(kept_answers, "_version", lambda: b"later")
    assert opened(b"two").answers == {}


def test_a_damaged_or_lost_file_costs_only_time(tmp_path):
    kept = opened()
    kept.keep("a", 1)
    (file,) = (tmp_path / "cache").glob("answers/*")
    file.write_bytes(file.read_bytes()[:-1])
    assert opened().answer("a", lambda: 2) == 2
    assert opened().answer("a", lambda: 3) == 2
    shutil.rmtree(file.parent)
    assert kept.answer("b", lambda: 4) == 4
