"""The files that grading writes: for the instructor, for each student and for their platform."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gbakit.base.language import tr
from gbakit.base.zip_files import zipped
from gbakit.grading import spreadsheets
from gbakit.grading.grades import Grade
from gbakit.grading.gradescope import results_json
from gbakit.grading.report_pages import SIGNATURE, Pages
from gbakit.grading.rubric import Rubric
from gbakit.grading.similarity import MachineCode, alike_pairs

TABLE, SUMMARY, STUDENTS, RESULTS = "grades.csv", "grades.html", "students", "results.json"
CANVAS, MOODLE, FEEDBACK = "canvas.csv", "moodle.csv", "feedback.zip"
#: All that may be written in the folder of the reports.
NAMES = (TABLE, SUMMARY, STUDENTS, RESULTS, CANVAS, MOODLE, FEEDBACK)


def report_files(
    grades: Sequence[Grade], rubric: Rubric, starter: MachineCode | None, name: str, out_of: float
) -> dict[str, bytes]:
    """The contents of each file, by its name. Marks for a platform are scaled to `out_of`."""
    pages, links = Pages(rubric), list(_page_names(grades))
    own = [pages.for_student(grade).encode() for grade in grades]
    pairs = alike_pairs([grade.work.code for grade in grades], starter)
    named = (_feedback_name(grade) for grade in grades)
    feedback = {name: page for name, page in zip(named, own, strict=True) if name}
    files = {
        TABLE: spreadsheets.grades_csv(grades, rubric),
        SUMMARY: pages.summary(grades, links, pairs, tr("Grades: {name}", name=name)).encode(),
        CANVAS: spreadsheets.canvas_csv(grades, rubric, out_of),
        MOODLE: spreadsheets.moodle_csv(grades, rubric, out_of),
        FEEDBACK: zipped(feedback) if feedback else None,
        RESULTS: results_json(grades[0], rubric) if len(grades) == 1 else None,
    }
    return {name: data for name, data in files.items() if data} | dict(zip(links, own, strict=True))


def _page_names(grades: Sequence[Grade]) -> Iterator[str]:
    """Names that any system takes, and that differ in more than case."""
    taken: set[str] = set()
    for number, grade in enumerate(grades, 1):
        who = grade.submission
        known = f"{who.name}_{who.id}" if who.platform == "gradescope" else grade.name
        stem = re.sub(r"[^\w-]+", "_", known)[:60].strip("_-")
        while (
            not stem
            or stem.casefold() in taken
            or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem)
        ):
            stem += f"_{number}"
        taken.add(stem.casefold())
        yield f"{STUDENTS}/{stem}.html"


def _feedback_name(grade: Grade) -> str:
    """The name by which the platform's bulk upload gives a file to this student, if it has one."""
    who = grade.submission
    upload = max((part.upload for part in who.parts), default=0)
    if who.platform == "canvas" and who.id and upload:
        # Canvas takes the first two numbers between underscores for the student and their file.
        return f"student_{who.id}_{upload}_feedback.html"
    if who.platform == "moodle" and who.id:
        return f"{who.name.replace('_', ' ')}_{who.id}_assignsubmission_file_/feedback.html"
    return ""


def outdated_pages(folder: Path, written: Sequence[str]) -> list[Path]:
    """The students' pages from an earlier run that this one did not replace."""
    names = {name.casefold() for name in written}

    def is_ours(path: Path) -> bool:
        with path.open("rb") as file:
            return SIGNATURE.encode() in file.read(200)

    pages = (folder / STUDENTS).glob("*.html")
    return [
        p
        for p in pages
        if f"{STUDENTS}/{p.name}".casefold() not in names and p.is_file() and is_ours(p)
    ]
