"""`gbakit explore`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gbakit.base.defaults import EXPLORE_SECONDS
from gbakit.base.language import tr, tr_later, tr_n
from gbakit.base.text import printable
from gbakit.cli.progress_line import show_progress
from gbakit.errors import InputError

if TYPE_CHECKING:
    from gbakit.explore.exploration import Budget, Exploration, Progress

_RERECORDED = {
    "still works": tr_later("{place}: the route still works"),
    "recorded": tr_later("{place}: recorded a new route"),
    "not found": tr_later("{place}: the route is broken, and no other was found"),
    "not reached": tr_later("{place}: its scenario fails before it comes to this route"),
}


def _show_progress(progress: Progress) -> None:
    show_progress(
        tr(
            "{seconds:.0f} s: {frames:,} frames, {states:,} states; found: {found}",
            **progress._asdict(),
        )
    )


@click.command()
@click.argument("target", metavar="PROGRAM_OR_SCRIPT", type=click.Path(path_type=Path))
@click.option("--reach", metavar="CONDITION", help="Find a route that makes this true.")
@click.option("--always", multiple=True, metavar="CONDITION", help="A rule that must never break.")
@click.option("--by", multiple=True, metavar="VALUE", help="A value that measures progress.")
@click.option("-k", "words", multiple=True, metavar="TEXT", help="The scenario to start after.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    show_default=str(EXPLORE_SECONDS),
    help="How long to search.",
)
@click.option(
    "--frames", type=click.IntRange(1), help="A budget that always gives the same result."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Makes other random choices.")
@click.option("-j", "--jobs", type=click.IntRange(1), help="Threads. Default: one for each core.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The .play file for what is found. Default: explored.play.",
)
@click.option("--force", is_flag=True, help="Replace that file, whoever wrote it.")
@click.option(
    "--gif", type=click.Path(dir_okay=False, path_type=Path), help="Show the first result."
)
@click.option("--update", is_flag=True, help="Mend the marked routes of a script or a folder.")
def command(
    target: Path,
    reach: str | None,
    always: tuple[str, ...],
    by: tuple[str, ...],
    words: tuple[str, ...],
    seconds: float | None,
    frames: int | None,
    seed: int,
    jobs: int | None,
    output: Path | None,
    force: bool,
    gif: Path | None,
    update: bool,
) -> None:
    """Play a game by itself, to find its faults or a route to a goal.

    Given a script, it starts where the scenario ends. What it finds is written as a .play file.
    """
    from gbakit.base.files import require_writable
    from gbakit.explore.exploration import Budget, explore

    if update:
        if reach or always or by or words or output or gif:
            raise click.UsageError(tr("--update takes its goals from the script, and writes to it"))
        raise SystemExit(_update(target, Budget(seconds, frames, seed, jobs)))
    output = _output(output, target, force)
    require_writable(output, gif)
    result = explore(
        target,
        reach=reach,
        always=always,
        by=by,
        words=words,
        seconds=seconds,
        frames=frames,
        seed=seed,
        jobs=jobs,
        on_progress=_show_progress,
    )
    show_progress()
    _write(result, output, gif)
    _report(result, reach)
    if result.was_interrupted:
        raise KeyboardInterrupt
    if reach:
        raise SystemExit(0 if result.route else 1)
    if any(each.is_fault for each in result.faults):
        raise SystemExit(1)
    raise SystemExit(2 if any(each.error for each in result.faults) else 0)


def _output(wanted: Path | None, target: Path, force: bool) -> Path:
    from gbakit.base.files import free_path
    from gbakit.explore.route_files import is_ours

    def may_replace(path: Path) -> bool:
        return force or (is_ours(path) and path.resolve() != target.resolve())

    if wanted is None:
        return free_path(Path("explored.play"), may_replace)
    if wanted.suffix.lower() != ".play":
        message = tr("{path}: the name of a recording must end in .play", path=wanted)
        raise InputError(message, name="wrong-suffix")
    if wanted.exists() and not may_replace(wanted):
        message = tr("{path} already exists; choose another name, or add --force", path=wanted)
        raise InputError(message, name="already-exists")
    return wanted


def _write(result: Exploration, output: Path, gif: Path | None) -> None:
    """The route goes alone into `output`, so that it passes; faults met on the way go beside it."""
    from gbakit.base.files import free_path, write_atomically
    from gbakit.explore.route_files import is_ours, script_text

    files = {output: result.faults}
    if result.route:
        beside = free_path(output.with_stem(f"{output.stem}-faults"), is_ours)
        files = {output: [result.route], beside: result.faults}
    for path, discoveries in files.items():
        if discoveries:
            write_atomically(path, script_text(result, discoveries, path))
            click.echo(tr("Wrote {path}", path=path))
    if gif and result.discoveries:
        _record(result, output, gif)
        click.echo(tr("Wrote {path}", path=gif))


def _record(result: Exploration, script: Path, gif: Path) -> None:
    from gbakit.console.media_files import Gif
    from gbakit.playthrough import parser
    from gbakit.playthrough.suite import Suite

    pictures, scenario = Gif(), parser.load(script).scenarios[0]
    if screen := Suite(keep_screens=True).play(scenario, result.program, pictures.add).screen:
        pictures.finish(screen)
    pictures.save(gif)


def _report(result: Exploration, reach: str | None) -> None:
    from gbakit.debug.coverage.coverage_report import summary
    from gbakit.explore.route_files import title

    for each in result.discoveries:
        steps = tr_n(
            "{what}: {count} press, {frames} frames",
            "{what}: {count} presses, {frames} frames",
            len(each.presses),
            what=title(each),
            frames=each.frames,
        )
        click.echo(printable(f"\n{steps}\n{each.finding}" if each.finding else f"\n{steps}"))
    if not reach and result.coverage:
        click.echo(printable("\n".join(["", *summary(result.coverage, branches=False)])))
    click.echo()
    numbers = {"frames": result.frames, "states": result.states}
    if reach and not result.route:
        click.echo(tr("No route was found in {frames:,} frames and {states:,} states.", **numbers))
    elif not result.discoveries:
        click.echo(tr("No fault was found in {frames:,} frames and {states:,} states.", **numbers))
    else:
        click.echo(tr("Searched {frames:,} frames and {states:,} states.", **numbers))


def _update(target: Path, budget: Budget) -> int:
    from gbakit.explore.rerecording import rerecord
    from gbakit.playthrough.report import describe

    code = 0
    for place, outcome, failed in rerecord([target], budget, _show_progress):
        show_progress()
        click.echo(tr(_RERECORDED[outcome], place=place))
        if failed:
            click.echo(tr('But "{scenario}" fails:', scenario=printable(failed.scenario.name)))
            click.echo(describe(failed))
            code = 1
    return code
