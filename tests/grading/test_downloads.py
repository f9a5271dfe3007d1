"""The platforms' downloads, and what goes back to them."""

import json
import os
import shutil
import subprocess
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from gbakit.errors import InputError
from gbakit.grading import downloads
from gbakit.grading.downloads import find_submissions, is_one_student, one_student, with_deadline

GRADESCOPE = """\
submission_11:
  :submitters:
  - :name: Ana Silva
    :sid: '007'
    :email: ana@example.org
  :created_at: 2027-03-01 21:00:01.123456000 Z
submission_12:
  :submitters:
  - :name: Bia
    :sid:
    :email: bia@example.org
  :created_at: 2027-03-01 17:00:00.000000000 -03:00
"""


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            [
                "silvaana_12_90_a.s",
                "silvaana_12_91_b_1_2_.s",
                "joão_LATE_7_92_a.s",
                "lee_8_text.html",
            ],
            [("joão", "7", True, 1), ("lee", "8", False, 1), ("silvaana", "12", False, 2)],
        ),
        (
            ["anon_aB3xZ_90_a.s", "LATE_anon_12345_91_a.s"],
            [("anon_12345", "", True, 1), ("anon_aB3xZ", "", False, 1)],
        ),
        (
            [
                "Ana Silva_3_assignsubmission_file_/a.s",
                "Ana Silva_3_assignsubmission_onlinetext_/t.html",
                "Ana Silva_4_assignsubmission_file/w/a.s",
            ],
            [("Ana Silva", "3", None, 2), ("Ana Silva", "4", None, 1)],
        ),
        (
            ["Zé_5_assignsubmission_file_a.s", "Zé_5_assignsubmission_file_my_b.s"],
            [("Zé", "5", None, 2)],
        ),
        (
            ["hw-1-submissions/hw-1-ana-s/a.s", "hw-1-submissions/hw-1-ana-t/a.s"],
            [("ana-s", "ana-s", None, 1), ("ana-t", "ana-t", None, 1)],
        ),
        (
            [
                "x_export/submission_11/a.s",
                "x_export/submission_12/a.s",
                "x_export/submission_metadata.yml",
            ],
            [("Ana Silva", "007", None, 1), ("Bia", "bia@example.org", None, 1)],
        ),
        (["lab_1_1001_x.s", "lab_2_1002_x.s"], [("", "", None, 1)] * 2),
    ],
)
def test_a_student_is_one_submission(names, students, is_zipped, write, zip_of):
    files = {name: GRADESCOPE for name in names}
    for name, data in ({"in/all.zip": zip_of(files)} if is_zipped else files).items():
        write(name if is_zipped else f"in/{name}", data)
    found = find_submissions(Path("in/all.zip" if is_zipped else "in"))
    assert [(each.name, each.id, each.late, len(each.parts)) for each in found] == students


def test_a_download_that_is_no_zip_is_refused(write):
    write("all.zip", "<html>Log in</html>")
    with pytest.raises(InputError, match=r"cannot unpack all\.zip"):
        find_submissions(Path("all.zip"))


def test_a_deadline_flags_gradescopes_submissions(write):
    for name in ("submission_11/a.s", "submission_12/a.s", "submission_metadata.yml"):
        write(f"export/{name}", GRADESCOPE)
    due = datetime.fromisoformat("2027-03-01 18:00-03:00")
    assert [each.late for each in with_deadline(find_submissions(Path("export")), due)] == [
        True,
        False,
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_clones_are_named_and_flagged_by_their_last_commit(cli, write, rows, gcd):
    for login, day in (("ana", 1), ("bia-c", 3)):
        write(f"clones/gcd-{login}/gcd.s", gcd.right)
        dates = os.environ | {"GIT_COMMITTER_DATE": f"2027-03-0{day}T12:00:00"}
        for words in (["init"], ["commit", "--allow-empty", "-m", "work"]):
            git = ["git", "-c", "user.name=x", "-c", "user.email=x@example.org", *words]
            subprocess.run(
                git, cwd=f"clones/gcd-{login}", env=dates, check=True, capture_output=True
            )
    cli("grade", "clones", "gcd", "--due", "2027-03-01", "-j", 1)
    found = [(row["name"], row["late"], row["percent"]) for row in rows().values()]
    assert found == [("ana", "0", "100"), ("bia-c", "1", "100")]


def test_canvas_in_and_out(cli, write, rows, zip_of, gcd):
    files = {
        "silvaana_12_90_gcd.s": gcd.six,
        "silvaana_12_95_gcd-1.s": gcd.right,
        "silvaana_12_96_report.pdf": "",
        "souzabia_LATE_7_91_gcd.s.txt": gcd.six,
        "lee_8_92_hw.zip": zip_of({"hw/again.zip": zip_of({"w/GCD.S": gcd.right})}),
        "kim_9_93_gcd.s": '.include "../gcd.s"\n.include "silvaana_12_95_gcd-1.s"\n',
    }
    write("submissions.zip", zip_of(files))
    assert cli("grade", "submissions.zip", "gcd", "--out-of", 10, "-j", 1).exit_code == 0
    columns = ("name", "id", "late", "points", "percent")
    assert [[row[each] for each in columns] for row in rows().values()] == [
        ["kim", "9", "0", "0", "0"],
        ["lee", "8", "0", "9", "100"],
        ["silvaana", "12", "0", "9", "100"],
        ["souzabia", "7", "1", "4", "44"],
    ]
    lines = Path("grades/canvas.csv").read_text("utf-8").splitlines()
    assert (
        lines[0]
        == '"Student","ID","SIS User ID","SIS Login ID","Section","Greatest common divisor"'
    )
    assert lines[1::4] == ['"Points Possible","","","","",10', '"souzabia","7","","","",4.44']
    page = zipfile.ZipFile("grades/feedback.zip").read("student_12_96_feedback.html").decode()
    assert "gcd-1.s was built and not gcd.s, since it was uploaded later." in page
    assert "souzabia" not in page


def test_moodle_in_and_out_in_portuguese(cli, write, zip_of, gcd):
    files = {
        "João Sá_31_assignsubmission_file/gcd (1).s": gcd.right,
        "João Sá_31_assignsubmission_file/gcd.s": gcd.starter,
        "Bia_32_assignsubmission_file_/resposta.s": gcd.six,
    }
    write("turma.zip", zip_of(files))
    cli("--lang", "pt", "grade", "turma.zip", "gcd", "-j", 1)
    assert Path("grades/moodle.csv").read_text("utf-8").splitlines() == [
        '"Identificador","Nome completo","Nota","Última modificação (nota)"',
        '"Participante32","Bia",4,""',
        '"Participante31","João Sá",9,""',
    ]
    page = zipfile.ZipFile("grades/feedback.zip").read(
        "Bia_32_assignsubmission_file_/feedback.html"
    )
    assert "r1 pode ser o número maior" in page.decode() and "4 de 9 pontos" in page.decode()


@pytest.mark.parametrize(
    ("names", "are_groups"),
    [
        ("Group A_7, Os Piratas_8, Blue Moon_9", True),
        ("Grupo1_7", True),
        ("Default group, Os Piratas_8", True),
        ("G1_7, Turma B 02_8, Os Piratas_9", True),
        ("Alpha_7, Beta_8", True),
        ("Ana Silva_3, Timeo Grouper_4, Bia_5", False),
        ("Ana Silva 20231234_3, João Sá 20231235_4", False),
        ("Participant_3, Participant_4", False),
    ],
)
def test_moodles_groups_are_told_from_students(write, names, are_groups):
    for name in names.split(", "):
        write(f"class/{name}_assignsubmission_file/a.s", "")
    found = downloads.with_moodle_groups(downloads.find_submissions(Path("class")), None)
    assert {each.platform for each in found} == {"moodle-group" if are_groups else "moodle"}


def test_groups_get_nothing_that_moodle_would_import_as_students(cli, write, rows, gcd):
    write("class/Group 1_31_assignsubmission_file/gcd.s", gcd.right)
    assert "--no-groups" in cli("grade", "class", "gcd", "-j", 1).output
    assert rows()["Group 1_31"]["percent"] == "100"
    assert not {"moodle.csv", "feedback.zip"} & {*os.listdir("grades")}
    cli("grade", "class", "gcd", "-j", 1, "--no-groups")
    assert {"moodle.csv", "feedback.zip"} <= {*os.listdir("grades")}


def test_gradescope_says_whose_its_folder_is(write):
    metadata = {
        "created_at": "2018-07-01T14:22:32.365935-07:00",
        "assignment": {"due_date": "2018-07-01T21:00:00.000000Z"},
        "users": [{"email": "ana@example.org", "id": 1, "name": "Ana"}],
    }
    write("submission_metadata.json", json.dumps(metadata))
    write("submission/w/a.s", "")
    assert is_one_student(Path("submission"), [], [])
    who = one_student(Path("submission"))
    assert (who.name, who.id, who.late) == ("Ana", "ana@example.org", True)


def test_gradescopes_folder_is_one_student(cli, write, gcd):
    write("submission/gcd.s", gcd.six)
    write("submission/main.s", "")
    write("submission/notes.txt", "")
    cli("grade", "submission", "gcd")
    results = json.loads(Path("grades/results.json").read_text())
    assert results["score"] == 4
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [
        (4, 4),
        (0, 1),
        (0, 1),
        (0, 3),
    ]
    assert "r0 is 6" in results["tests"][1]["output"]
