"""gbakit play: play a program in a window."""

from pathlib import Path

import click


@click.command("play")
@click.argument("program", type=click.Path(path_type=Path))
def command(program: Path) -> None:
    """Play PROGRAM in a window."""
    from gbakit.gba import GBA
    from gbakit.play.window import play

    play(GBA(program))
