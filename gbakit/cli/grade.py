"""gbakit grade: play an assignment's checks on a class's work."""

from datetime import datetime
from pathlib import Path

import click

from gbakit.base.language import tr
from gbakit.base.text import printable
from gbakit.cli.options import emulator_option


def _moment(_context: object, _option: object, text: str | None) -> datetime | None:
    try:
        if text is None:
            return None
        is_day = len(text) <= len("2027-03-01")
        return datetime.fromisoformat(f"{text} 23:59:59" if is_day else text)
    except ValueError:
        raise click.BadParameter(
            tr("write it as in: {example}", example='"2027-03-01 18:00"')
        ) from None


@click.command("grade")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.argument("checks", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="grades",
    show_default=True,
    help="The folder for the reports.",
)
@click.option("--one", is_flag=True, help="SUBMISSIONS is one student's work.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="POINTS",
    help="Scale the marks for Canvas and Moodle to this maximum.",
)
@click.option(
    "--groups/--no-groups",
    default=None,
    help="Whether Moodle's download is of groups. Default: its names decide.",
)
@click.option(
    "--due",
    metavar="TIME",
    callback=_moment,
    help="Flag later commits and Gradescope submissions as late.",
)
@click.option("--main", metavar="NAME.s", help="The file to build, if not the scripts' program.")
@click.option("-j", "--jobs", type=click.IntRange(1, 60), help="Processes (default: one a core).")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=20.0,
    show_default=True,
    help="Seconds for each scenario of a submission.",
)
@emulator_option
def command(
    submissions: Path,
    checks: tuple[str, ...],
    output: Path,
    one: bool,
    out_of: float | None,
    groups: bool | None,
    due: datetime | None,
    main: str | None,
    jobs: int | None,
    timeout: float,
    emulator: str,
) -> None:
    """Grade a class's work, and write the marks and a page for each student.

    SUBMISSIONS is a download from Canvas, Moodle, GitHub Classroom or Gradescope, or any folder or
    zip with an entry for each student. CHECKS is an assignment's folder, or an exercise such as
    8/1; or else .play files, folders of them, or the name or number of a chapter.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from gbakit.base.files import require_writable, write_together
    from gbakit.course.assignment import Assignment
    from gbakit.grading import downloads, pool, report_files
    from gbakit.grading.report_pages import tally
    from gbakit.grading.rubric import find_exercise, rubric_of, rubric_of_scripts
    from gbakit.playthrough.emulators import prepare

    exercises = list(filter(None, map(find_exercise, checks)))
    if exercises and (len(checks) > 1 or main):
        raise click.UsageError(tr("an assignment goes alone, with no other checks and no --main"))
    if exercises:
        rubric = rubric_of(exercises[0])
        ours = [each.folder for each in exercises if isinstance(each, Assignment)]
    else:
        rubric, ours = rubric_of_scripts(checks, main)
    ours += [output, *(output / name for name in report_files.NAMES)]
    if one or downloads.is_one_student(
        submissions, rubric.file_names * bool(exercises), rubric.given_names
    ):
        entries = [downloads.one_student(submissions)]
    else:
        entries = downloads.find_submissions(submissions, ours, rubric.file_names)
    entries = downloads.with_moodle_groups(entries, groups)
    entries = downloads.with_deadline(entries, due) if due else entries
    table, page = output / report_files.TABLE, output / report_files.SUMMARY
    require_writable(table, page, output / report_files.STUDENTS / page.name)
    prepare(emulator)
    models = {"solution": rubric.solution, "starter": rubric.starter}
    models = {
        kind: files for kind, files in models.items() if any(files.values()) and len(entries) > 1
    }
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as progress:
        task = progress.add_task(tr("Grading"), total=len(entries) + len(models))
        grades = pool.grade(
            entries,
            rubric,
            models=list(models.values()),
            jobs=jobs,
            seconds=timeout,
            emulator=emulator,
            on_graded=lambda _: progress.advance(task),
        )
    grades, own = grades[: len(entries)], dict(zip(models, grades[len(entries) :], strict=True))
    starter = own["starter"].work.code if "starter" in own else None
    out_of = out_of or rubric.points
    files = report_files.report_files(grades, rubric, starter, submissions.resolve().name, out_of)
    write_together({output / name: data for name, data in files.items()})
    for path in report_files.outdated_pages(output, list(files)):
        path.unlink()
    click.echo(f"{tally(grades, rubric)}.")
    click.echo(tr("Wrote {table} and {page}", table=table, page=page))
    click.echo(
        tr(
            "A page to hand back to each student is in {folder}",
            folder=output / report_files.STUDENTS,
        )
    )
    for name in filter(files.__contains__, (report_files.CANVAS, report_files.MOODLE)):
        click.echo(
            tr(
                "Import {path}. Its marks are out of {total:g}; see --out-of.",
                path=output / name,
                total=out_of,
            )
        )
    if any(each.platform == "moodle-group" for each in entries):
        click.echo(
            tr(
                "This download is taken to be of groups, whose numbers Moodle would import as "
                "students'. Enter the marks of {table} by hand; or, if these are students, "
                "add --no-groups.",
                table=table,
            )
        )
    if "solution" in own and (failure := own["solution"].first_failure):
        click.echo(tr("Your own solution fails: {failure}", failure=printable(failure)), err=True)
    if not exercises and "starter" in own and own["starter"].passed == len(rubric.checks):
        click.echo(
            tr(
                "The chapter's own program passes all of this. "
                "To set work, grade an exercise, such as 8/1."
            )
        )
