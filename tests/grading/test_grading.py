import csv
import os
import zipfile
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import pytest

from gbakit import kit
from gbakit.course.assignment import checks_of
from gbakit.errors import InputError
from gbakit.grading import pool, spreadsheets
from gbakit.grading.downloads import Submission, find_submissions
from gbakit.grading.grades import CheckResult, Grade, HandedIn, Remark, unplayed
from gbakit.grading.report_files import report_files
from gbakit.grading.rubric import Rubric
from gbakit.playthrough import parser

GOOD = kit.program("minijogo").read_text(encoding="utf-8")


def rubric_of(script):
    return Rubric("test", checks_of([parser.parse(script)]))


def test_each_submission_is_graded_alone(cli, tmp_path, write, rows):
    write("secret.s", ".equ SECRET, 1\n")
    write("class/2 lição/minijogo.s", GOOD)
    write("class/10 nested/work/Jogo.s", GOOD)
    write("class/lone.s", GOOD)
    write("class/=restart/minijogo.s", GOOD.replace("=pressed", "=keys"))
    write("class/hangs/minijogo.s", GOOD.replace("main_loop:", "main_loop: b ."))
    write("class/typo/minijogo.s", GOOD + "\n.text\nbogus r0\n")
    write("class/endless/minijogo.s", GOOD + "\n.text\n.rept 1 << 30\nnop\n.endr\n")
    write("class/outside/minijogo.s", f'.include "{(tmp_path / "secret.s").as_posix()}"\n' + GOOD)
    write("class/copies/minijogo.s", '.include "../lone.s"\n')
    write("class/neighbour.s", '.include "lone.s"\n')
    write("class/essay.pdf", "")
    write("class/.DS_Store", "")
    with zipfile.ZipFile("class/zipped.zip", "w") as archive:
        archive.writestr("work/minijogo.s", GOOD)
        archive.writestr("__MACOSX/work/._minijogo.s", "")
    before = sorted(Path("class").rglob("*"))

    done = cli("grade", "class", "minijogo", "-j", 2)

    assert done.exit_code == 0
    assert "12 submissions: 4 passed everything, 2 failed a scenario, 6 could not" in done.output
    assert sorted(Path("class").rglob("*")) == before
    rows = rows()
    perfect = [name for name, row in rows.items() if row["percent"] == "100"]
    assert perfect == ["2 lição", "10 nested", "lone.s", "zipped.zip"]
    failed = [title for title, mark in list(rows["'=restart"].items())[6:] if mark == "0"]
    assert failed == ["holding Start restarts only once"]
    assert "minijogo.s:" in rows["typo"]["first failure"]
    for name in ("outside", "copies"):
        assert "outside" in rows[name]["first failure"]
    page = Path("grades/grades.html").read_text(encoding="utf-8")
    assert page.count('alt="The last screen"') == 4
    assert page.count('alt="The screen then"') == page.count("<div class=failure>") > 1


def test_a_submission_that_outlasts_its_time_is_stopped_and_the_next_is_graded(
    tmp_path, write, monkeypatch
):
    clock, receive = SimpleNamespace(now=0), pool._Pool._receive

    def pass_time_once_the_slow_one_is_built(self, worker):
        clock.now += 10 * bool(worker.grade and worker.grade.name == "a.s")
        receive(self, worker)

    monkeypatch.setattr(pool, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pool._Pool, "_receive", pass_time_once_the_slow_one_is_built)
    start = '.include "start.s"\n'
    busy = "main: ldr r0, =length\n ldr r1, ={}\n str r1, [r0]\n1: add r2, r2, #1\n b 1b\n"
    for name, frames in (("a.s", 1_000_000), ("b.s", 1)):
        write(tmp_path / name, start + busy.format(frames) + ".bss\nlength: .space 4\n")
    rubric = rubric_of('scenario "s"\nwait 5 frames\nwait length frames')
    entries = find_submissions(tmp_path)
    slow, quick = pool.grade(entries, rubric, jobs=1, seconds=3)
    assert (slow.passed, quick.passed) == (0, 1)
    assert "stopped after 3 s" in slow.problem


def test_a_submission_cannot_say_what_a_check_means(cli, write, rows):
    write("class/cheat.s", GOOD + ".equ sound, 1\n.equ cycles, 1\n.equ r0, 42\n")
    scenarios = {"a": "expect sound", "b": "expect cycles < 5", "c": "expect r0 == 42"}
    steps = "wait 10 frames\ncall check_goal"
    write("c.play", "".join(f'scenario "{n}"\n{steps}\n{e}\n' for n, e in scenarios.items()))
    assert cli("grade", "class", "c.play").exit_code == 0
    row = rows()["cheat.s"]
    assert row["passed"] == "0" and "sound" in row["first failure"]


@pytest.mark.parametrize(
    ("model", "passed"), [(".equ SPEED, 2\n.data\nLIVES: .word 3", "0011"), (None, "0101")]
)
def test_a_constant_does_not_stand_in_for_a_variable(cli, write, rows, model, passed):
    head = '.include "start.s"\nmain: b main\n.equ SPEED, 2\n'
    write("class/cheat.s", head + ".equ LIVES, 3\n")
    write("class/right.s", head + ".data\nLIVES: .word 3\n")
    if model:
        write("game.s", model)
    checks = ["LIVES == 3 and frame", "LIVES + frame == 5", "SPEED == 2", "`SPEED` == 2"]
    scenarios = (f'scenario "{n}"\nwait 2 frames\nexpect {c}\n' for n, c in enumerate(checks))
    write("c.play", 'program "game.s"\n' + "".join(scenarios))
    cli("grade", "class", "c.play", "-j", 1)
    found = {name: "".join(row[n] for n in "0123") for name, row in rows().items()}
    assert found == {"cheat.s": passed, "right.s": "11" + passed[2:]}
    assert "LIVES" in rows()["cheat.s"]["first failure"]


def test_the_report_is_in_portuguese_but_for_the_columns(cli, write, rows, zip_of):
    write("turma/ana/w.zip", zip_of({"w\\minijogo.s": GOOD}))
    write("turma/bia.pdf", "")
    write("c.play", 'scenario "espera"\nwait 2 frames\nexpect frame == 2\n')
    done = cli("--lang", "pt", "grade", "turma", "c.play", "-j", 1)
    assert "2 entregas: 1 passou em tudo, 1 não pôde ser jogada." in done.output
    rows = rows()
    assert list(rows["ana"].values()) == ["ana", "1", "1", "100", "0", "", "1"]
    assert rows["bia.pdf"]["first failure"].startswith("não há main.s")
    page = Path("grades/grades.html").read_text(encoding="utf-8")
    assert '<html lang="pt">' in page and "<h2>Cenários</h2>" in page and "A última tela" in page


def test_a_missing_baseline_is_the_instructors_error(tmp_path):
    script = parser.parse('scenario "s"\nexpect screen matches "a.png"', tmp_path / "a.play")
    with pytest.raises(InputError, match=r"a\.play:2: .*a\.png does not exist"):
        checks_of([script])


def test_each_scenario_has_its_own_time(monkeypatch, write):
    clock, receive = SimpleNamespace(now=0), pool._Pool._receive

    def receive_later(*arguments):
        clock.now += 10
        receive(*arguments)

    monkeypatch.setattr(pool, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pool._Pool, "_receive", receive_later)
    write("a.s", GOOD)
    rubric = rubric_of("".join(f'scenario "{n}"\nwait 300 frames\n' for n in range(6)))
    (grade,) = pool.grade([Submission.of(Path("a.s"))], rubric, seconds=15)
    assert (grade.passed, grade.problem) == (6, "")


def test_the_percentage_is_rounded_down_and_an_unplayed_check_is_zero():
    rubric = rubric_of("".join(f'scenario "{n}"\ntap a\n' for n in "abc"))
    grade = Grade(Submission("x", ()), [*[CheckResult(True)] * 2, unplayed("stopped")])
    assert spreadsheets.grades_csv([grade], rubric).decode("utf-8-sig").splitlines() == [
        '"submission","passed","total","percent","findings","first failure","a","b","c"',
        '"x",2,3,66,0,"stopped",1,1,0',
    ]


def test_names_and_messages_stay_text():
    nasty = '=1+1<script>"&lt;'
    rubric = Rubric(nasty, rubric_of(f"scenario '{nasty}'\ntap a").checks)
    result = CheckResult(False, nasty, nasty, (Remark(nasty, nasty, nasty, 1), Remark(nasty)))
    work = HandedIn({nasty: f"{nasty}\n"}, [nasty])
    grades = [
        Grade(Submission(nasty, (), None, "canvas", nasty, "1"), [result], work),
        Grade(Submission("\t@x\udcff", (), None, "moodle", nasty, "2"), [unplayed(nasty)]),
    ]
    files = report_files(grades, rubric, None, nasty, 1)
    for name, data in files.items():
        if name.endswith(".csv"):
            cells = [c for row in csv.reader(data.decode("utf-8-sig").splitlines()) for c in row]
            assert f"'{nasty}" in cells and nasty not in cells
        elif name.endswith(".html"):
            tags, texts = [], []
            page = HTMLParser()
            page.handle_starttag = lambda tag, _, tags=tags: tags.append(tag)
            page.handle_data = texts.append
            page.feed(data.decode())
            assert "script" not in tags and nasty in texts
    assert "'\t@x\ufffd" in files["grades.csv"].decode()
    assert [name for name in files if "/" in name] == [
        "students/1_1_script_lt.html",
        "students/x.html",
    ]


def test_whatever_build_builds_is_graded(cli, write, rows):
    main = "int answer; int get(void); int main(void) { answer = get(); for (;;); }\n"
    main = main.replace("int answer", "volatile int answer")
    get = ".global get\nget: mov r0, #SIX\nbx lr\n"
    start = '.include "start.s"\n.text\nmain: bl get\nldr r1, =answer\nstr r0, [r1]\nb .\n'
    start += ".bss\nanswer: .space 4\n"
    write("class/lone.c", main + "int get(void) { return 6; }\n")
    write("class/mixed/game.c.txt", main)
    write("class/mixed/get.S", "#define SIX 6\n" + get)
    write("class/linked/game.s", start)
    write("class/linked/get.s", ".equ SIX, 6\n" + get)
    write("c.play", 'program "game.s"\nscenario "s"\nwait 3 frames\nexpect answer == 6\n')
    cli("grade", "class", "c.play", "-j", 1)
    assert [row["first failure"] for row in rows().values()] == ["", "", ""]


def test_a_hidden_check_that_is_stopped_is_not_named_to_the_student():
    checks = rubric_of('scenario "open"\ntap a\nscenario "SECRET"\ntap a\n').checks
    rubric = Rubric("test", [checks[0], replace(checks[1], is_hidden=True)])
    grade = Grade(Submission("x", ()), [CheckResult(True), unplayed("stopped in SECRET")])
    files = report_files([grade], rubric, None, "", 1)
    assert [name for name in files if b"SECRET" in files[name]] == ["grades.csv", "grades.html"]


def test_the_chapters_own_program_is_pointed_out(cli, write):
    write("class/ana.s", GOOD + "@ mine\n")
    write("class/bia/minijogo.s", GOOD.replace("\n", "\r\n"))
    assert "grade an exercise" in cli("grade", "class", "8", "-j", 1).output
    pages = [Path(f"grades/students/{n}.html").read_text("utf-8") for n in ("ana_s", "bia")]
    assert ["own program, unchanged" in page for page in pages] == [False, True]


def test_pages_of_an_earlier_run_go_but_other_files_stay(cli, write):
    write("c.play", 'scenario "s"\nwait 2 frames\n')
    write("class/ana.s", GOOD)
    write("grades/students/mine.html", "<p>")
    cli("grade", "class", "c.play")
    os.rename("class/ana.s", "class/bia.s")
    cli("grade", "class", "c.play")
    assert sorted(os.listdir("grades/students")) == ["bia_s.html", "mine.html"]
