"""`gbakit mutate`."""

from pathlib import Path

import click

from gbakit.base.defaults import MUTATE_SAMPLE
from gbakit.base.language import tr
from gbakit.cli.json_output import JsonCommand, json_document, json_option
from gbakit.cli.progress_line import show_progress


def _show_progress(done: int, planned: int) -> None:
    text = tr("Trying fault {done} of {planned}", done=done, planned=planned)
    show_progress(text if done < planned else "")


@click.command(cls=JsonCommand)
@click.argument("script", type=click.Path(path_type=Path))
@click.option("--only", multiple=True, metavar="NAME", help="Only in this file or routine.")
@click.option("-k", "words", multiple=True, metavar="TEXT", help="Only scenarios that mention it.")
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=MUTATE_SAMPLE,
    show_default=True,
    help="Try at most this many faults, drawn at random; 0 tries all.",
)
@click.option("--seed", type=int, default=0, help="Draws another sample.")
@click.option(
    "--at-least",
    type=click.FloatRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="Exit with 1 if a smaller share is caught.",
)
@click.option("-j", "--jobs", type=click.IntRange(1), help="Processes. Default: one for each core.")
@json_option
def command(
    script: Path,
    only: tuple[str, ...],
    words: tuple[str, ...],
    sample: int,
    seed: int,
    at_least: float,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Plant faults in a program, and list those that SCRIPT does not catch.

    Each fault is a slip in one line of the program's own source. No file is changed.
    """
    from gbakit.mutation import mutate
    from gbakit.mutation.survivors import report_lines

    with json_document(as_json, caught=0, total=0) as document:
        report = mutate(
            script,
            only=only,
            words=words,
            sample=sample,
            seed=seed,
            jobs=jobs,
            on_progress=_show_progress,
        )
        document.update(
            caught=report.caught,
            total=report.total,
            survived=len(report.survivors),
            never_ran=len(report.never_ran),
            not_tried=report.left_out,
            faults=[trial.as_json() for trial in report.trials],
        )
        if not as_json:
            click.echo("\n".join(report_lines(report)))
        raise SystemExit(int(100 * report.caught < at_least * report.total))
