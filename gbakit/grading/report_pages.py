"""The instructor's summary and each student's page. Each stands alone, and has no script in it."""

import base64
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from gbakit.base.html_templates import templates_of
from gbakit.base.language import current_language, format_number, tr, tr_n
from gbakit.base.text import printable
from gbakit.grading.grades import Grade, Remark
from gbakit.grading.rubric import Rubric
from gbakit.grading.similarity import Pair
from gbakit.grading.spreadsheets import as_number

#: Every page has this near its start.
SIGNATURE = '<meta name="generator" content="gbakit grade">'
_MOST_PAIRS_SHOWN = 20
_MOST_PAIRS_LISTED = 50
_LINES_AROUND = 2


class Lines(NamedTuple):
    """Numbered lines of a source, and the findings that are about the last of them."""

    text: str
    is_marked: bool = False
    findings: Sequence[Remark] = ()


@cache
def _environment() -> Environment:
    environment = templates_of(__package__)
    style = files(__package__).joinpath("templates/report.css").read_text(encoding="utf-8")
    environment.globals |= {"style": Markup(style), "signature": Markup(SIGNATURE)}
    environment.filters |= {"picture": _picture, "number": _number}
    return environment


def _picture(png: bytes) -> Markup:
    return Markup(f"data:image/png;base64,{base64.b64encode(png).decode()}")


def _number(points: float) -> str:
    return format_number(as_number(points), "g")


class Pages:
    """The pages for one rubric, in the current language."""

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric
        self._public_names = rubric.public_names()
        self._words = {
            "scenario": tr("Scenario"),
            "scenarios": tr("Scenarios"),
            "points": tr("Points"),
            "failed_by": tr("Failed by"),
            "hidden": tr("hidden check"),
            "late": tr("late"),
            "unplayed": tr("Could not be played"),
            "screen_then": tr("The screen then"),
            "last_screen": tr("The last screen"),
            "findings": tr("Findings"),
            "finding": tr("Finding"),
            "submissions": tr("Submissions"),
            "own_page": tr("The student's page"),
            "alike": tr("Alike machine code"),
        }

    def _render(self, template: str, **values: object) -> str:
        page = _environment().get_template(template)
        shared = {"rubric": self._rubric, "words": self._words, "language": current_language()}
        return printable(page.render(shared, **values))

    def for_student(self, whole: Grade) -> str:
        """It names no other student, and has nothing of a hidden check but its points."""
        grade, rubric = whole.for_student(self._rubric), self._rubric
        by_line: dict[str, dict[int, list[Remark]]] = defaultdict(lambda: defaultdict(list))
        sources, elsewhere = grade.work.sources, list[Remark]()
        for each in grade.findings:
            has_line = 0 < each.line <= sources.get(each.file, "").count("\n")
            (by_line[each.file][each.line] if has_line else elsewhere).append(each)
        points, total = _number(grade.points(rubric)), _number(rubric.points)
        return self._render(
            "student.html",
            title=f"{rubric.title}: {grade.submission.name or grade.name}",
            grade=grade,
            names=self._public_names,
            score=tr("{points} of {total} points", points=points, total=total),
            elsewhere=[each for each in elsewhere if each.text not in grade.problem],
            listings={name: _with_findings(text, by_line[name]) for name, text in sources.items()},
        )

    def summary(
        self, grades: Sequence[Grade], links: Sequence[str], pairs: Sequence[Pair], title: str
    ) -> str:
        """For the instructor alone. `links` are the addresses of the students' pages."""
        checks = self._rubric.checks
        failures = [
            sum(not grade.results[at].passed for grade in grades) for at in range(len(checks))
        ]
        findings = Counter(
            name for grade in grades for name in {each.name for each in grade.findings}
        )
        examples = {each.name: each.text for grade in grades[::-1] for each in grade.findings}
        return self._render(
            "summary.html",
            title=title,
            tally=tally(grades, self._rubric),
            warning=tr("This page has the whole class and the hidden checks. Do not hand it out."),
            rows=list(zip(grades, links, map(_remark_on, grades), strict=True)),
            names=list(map(self._rubric.name_of, checks)),
            failures=sorted(enumerate(failures), key=lambda each: -each[1]),
            findings=[
                (name, count, examples[name].partition("\n")[0])
                for name, count in findings.most_common(10)
            ],
            about_pairs=_about(pairs),
            pairs=[
                _pair(pair, grades, at < _MOST_PAIRS_SHOWN)
                for at, pair in enumerate(pairs[:_MOST_PAIRS_LISTED])
            ],
        )


def _remark_on(grade: Grade) -> str:
    if grade.first_failure or not (count := len(grade.findings)):
        return grade.first_failure or "".join(grade.work.notes[:1])
    return tr_n("{count} finding to look at", "{count} findings to look at", count)


def _about(pairs: Sequence[Pair]) -> str:
    if not pairs:
        return tr("No two submissions are unusually alike.")
    return tr_n(
        "{count:,} pair shares code that is not the starter's and that few others have. "
        "That can have many causes; read the marked lines.",
        "{count:,} pairs share code that is not the starter's and that few others have. "
        "That can have many causes; read the marked lines.",
        len(pairs),
    )


def _pair(pair: Pair, grades: Sequence[Grade], has_sources: bool) -> dict[str, object]:
    sides = [(grades[pair.first], pair.in_first), (grades[pair.second], pair.in_second)]
    count = min(len(pair.in_first), len(pair.in_second))
    return {
        "names": [grade.name for grade, _ in sides],
        "measure": tr("{count:,} instructions, {share:.0%}", count=count, share=pair.share),
        "sides": [_shared_lines(*side) for side in sides] if has_sources else [],
    }


def _shared_lines(grade: Grade, indices: Collection[int]) -> dict[str, list[Lines]]:
    assert grade.work.code is not None
    marked: dict[str, set[int]] = defaultdict(set)
    for name, line in sorted(grade.work.code.lines_of(indices)):
        marked[name].add(line)
    return {name: list(_around(grade.work.sources[name], lines)) for name, lines in marked.items()}


def _numbered(text: str) -> list[str]:
    lines = text.expandtabs().removesuffix("\n").split("\n")
    return [f"{number:4}  {line}\n" for number, line in enumerate(lines, 1)]


def _around(text: str, marked: Collection[int]) -> Iterator[Lines]:
    lines, last = _numbered(text), 0
    near = {line + step for line in marked for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
    for number in sorted(line for line in near if 0 < line <= len(lines)):
        if last and number > last + 1:
            yield Lines("   ⋮\n")
        yield Lines(lines[number - 1], number in marked)
        last = number


def _with_findings(text: str, findings: dict[int, list[Remark]]) -> list[Lines]:
    lines, pieces, done = _numbered(text), [], 0
    for line in sorted(findings):
        pieces += [
            Lines("".join(lines[done : line - 1])),
            Lines(lines[line - 1], True, findings[line]),
        ]
        done = line
    return [*pieces, Lines("".join(lines[done:]))]


def tally(grades: Sequence[Grade], rubric: Rubric) -> str:
    """Such as "30 submissions: 23 passed everything, 7 failed a scenario"."""
    perfect = sum(grade.passed == len(rubric.checks) for grade in grades)
    unplayed = sum(bool(grade.problem) for grade in grades)
    failed = len(grades) - perfect - unplayed
    parts = [
        (perfect, tr_n("{count:,} passed everything", "{count:,} passed everything", perfect)),
        (failed, tr_n("{count:,} failed a scenario", "{count:,} failed a scenario", failed)),
        (
            unplayed,
            tr_n("{count:,} could not be played", "{count:,} could not be played", unplayed),
        ),
    ]
    counts = ", ".join(text for count, text in parts if count)
    return tr_n(
        "{count:,} submission: {counts}",
        "{count:,} submissions: {counts}",
        len(grades),
        counts=counts,
    )
