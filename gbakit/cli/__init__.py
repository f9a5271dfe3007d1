"""The command line. Each command is a module of this package, imported only when it is used."""

import os
import sys
from importlib import import_module

import click

from gbakit.errors import GbakitError

# Each name is a module here that defines a click command called `command`.
COMMANDS = (
    "new",
    "build",
    "run",
    "test",
    "play",
    "debug",
    "profile",
    "explain",
    "learn",
    "grade",
    "roms",
    "asset",
    "conformance",
    "chapters",
    "doctor",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except GbakitError as error:
            click.echo(str(error), err=True)
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            click.echo(f"{place}{error.strerror or error}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gbakit")
def main() -> None:
    """Learn, teach and test Game Boy Advance assembly."""
    # Nothing here multiplies matrices, and starting numpy's threads is most of its import time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
