"""What the options of several commands share."""

from pathlib import Path
from typing import Any

import click

from gbakit.base.language import tr
from gbakit.errors import InputError

FILE = click.Path(path_type=Path, dir_okay=False)

emulator_option = click.option(
    "--on",
    "emulator",
    type=click.Choice(["gbakit", "mgba"], case_sensitive=False),
    default="gbakit",
    help="The emulator to use.",
)
accept_option = click.option(
    "--accept-findings",
    "accept",
    is_flag=True,
    help="Record today's findings beside the program, so that only new ones fail.",
)
hold_option = click.option(
    "--hold", metavar="BUTTONS", help="Buttons held all along, such as a+right."
)


def file_options(command: Any) -> Any:
    """`--include` and `--exclude`, which choose the source files of a report."""
    for name, text in (
        ("--exclude", "Leave out these source files or folders."),
        ("--include", "Also show these source files or folders; '*' is all."),
    ):
        command = click.option(name, multiple=True, metavar="PATTERN", help=text)(command)
    return command


def ending(*suffixes: str) -> dict[str, Any]:
    """A check on an output's name, so that a slip of the arguments cannot replace a source."""

    def check(_context: object, _option: object, path: Path | None) -> Path | None:
        if path is not None and path.suffix.lower() not in suffixes:
            raise click.BadParameter(tr("the name must end in {suffix}", suffix=suffixes[0]))
        return path

    return {"type": FILE, "callback": check}


def require_own_emulator(emulator: str, option: str) -> None:
    if emulator != "gbakit":
        message = tr("{option} needs gbakit's own emulator: leave out --on mgba", option=option)
        raise InputError(message, name="usage")


def held_keys(hold: str | None) -> int:
    """The buttons of a `--hold` option."""
    from gbakit.console.button_masks import parse_buttons

    return parse_buttons(hold or "")
