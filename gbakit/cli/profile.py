"""gbakit profile: where the cycles go."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gbakit.cli.options import FILE, ending, held_keys, hold_option
from gbakit.errors import InputError
from gbakit.text import printable

if TYPE_CHECKING:
    from gbakit.debug.profile import ProfiledGBA
    from gbakit.playthrough.script import Scenario, Script

_FRAME = click.IntRange(1)
_DEFAULT_FRAMES = 600


@click.command("profile")
@click.argument("program", type=FILE)
@click.argument("scenario", required=False)
@click.option(
    "--frames",
    "--to",
    "last",
    type=_FRAME,
    help="Stop after this frame.  [default: 600, or where the scenario ends]",
)
@click.option("--from", "first", type=_FRAME, help="Leave out earlier frames.  [default: start-up]")
@hold_option
@click.option("--save", **ending(".sav", ".srm"), help="Start with this save. It is not changed.")
@click.option(
    "--top",
    type=click.IntRange(0),
    default=12,
    show_default=True,
    help="Routines to list; 0 for all.",
)
@click.option(
    "--sort",
    type=click.Choice(["own", "callees"], case_sensitive=False),
    default="own",
    show_default=True,
    help="By a routine's own cycles, or with its callees'.",
)
@click.option("--picture", **ending(".png"), help="Draw the profile as a PNG.")
def command(
    program: Path,
    scenario: str | None,
    last: int | None,
    first: int | None,
    hold: str | None,
    save: Path | None,
    top: int,
    sort: str,
    picture: Path | None,
) -> None:
    """Show where the cycles of PROGRAM (.s, .elf or .gba) go.

    To profile real play, give a .play file as PROGRAM, and some words of a SCENARIO's name.
    """
    from gbakit.debug.profile.table import table

    if first and last and first > last:
        raise InputError(f"--from {first} is after the last frame, {last}")
    if program.suffix.lower() == ".play":
        if hold or save:
            raise InputError("a scenario has its own buttons and save: leave out --hold and --save")
        script, chosen = _choose(program, scenario)
        gba, trouble = _play(script, chosen, first, last)
        title = f'{gba.program.path.name}, "{chosen.name}"'
    elif scenario is not None:
        raise InputError(
            f"{scenario!r} would be a scenario, but {program.name} is not a .play file"
        )
    else:
        last = last or (first or 1) - 1 + _DEFAULT_FRAMES
        gba, trouble = _run(program, hold, save, first, last)
        title = program.name
    if trouble:
        click.echo(f"{trouble}\n", err=True)
    if not trouble or gba.frames_run >= (first or 1):
        profile = gba.profile()
        if picture:
            from gbakit.debug.profile import picture as drawing
            from gbakit.files import write_atomically

            write_atomically(picture, drawing.picture(profile, printable(title)))
        click.secho(printable(title), bold=True)
        for line in table(profile, top, sort == "callees").splitlines():
            click.echo(printable(line))
    raise SystemExit(1 if trouble else 0)


def _run(
    program: Path, hold: str | None, save: Path | None, first: int | None, last: int
) -> tuple[ProfiledGBA, str]:
    """The console after its run, and the errors that it found."""
    from gbakit.debug.profile import ProfiledGBA
    from gbakit.emulators import read_save

    keys = held_keys(hold)
    gba = ProfiledGBA(program, save=read_save(save) if save else None, first=first, last=last)
    gba.keys = keys
    gba.run(last)
    errors = [f for f in (*gba.program.findings, *gba.findings) if f.severity == "error"]
    return gba, "\n".join(printable(str(finding)) for finding in dict.fromkeys(errors))


def _choose(path: Path, words: str | None) -> tuple[Script, Scenario]:
    from gbakit.playthrough import parser

    script, wanted = parser.load(path), (words or "").casefold()
    exact = [s for s in script.scenarios if s.name.casefold() == wanted]
    found = exact or [s for s in script.scenarios if wanted in s.name.casefold()]
    if len(found) == 1:
        return script, found[0]
    why = "name one of its scenarios" if found or not words else f"no scenario mentions {words!r}"
    names = "".join(f'\n  "{printable(s.name)}"' for s in found or script.scenarios)
    raise InputError(f"{path}: {why}:{names}")


def _play(
    script: Script, scenario: Scenario, first: int | None, last: int | None
) -> tuple[ProfiledGBA, str]:
    """The console after the scenario, and why that failed if it did."""
    from gbakit.debug.profile import ProfiledGBA
    from gbakit.emulators import read_save
    from gbakit.playthrough.report import describe
    from gbakit.playthrough.runner import Playthrough

    if script.program is None:
        raise InputError(f'{scenario.path} must start with a line like: program "game.s"')
    save = read_save(scenario.save) if scenario.save else None
    gba = ProfiledGBA(script.program, save=save, first=first, last=last)
    play = Playthrough(scenario, gba)
    while play.next_step is not None and (last is None or gba.frames_run < last):
        play.step()
    if play.result.status == "error":
        raise InputError(describe(play.result))
    return gba, "" if play.result.ok else f"The scenario failed.\n{describe(play.result)}"
