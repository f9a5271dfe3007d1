"""One line that says how a long job is going. Only a terminal shows it."""

import shutil
import sys

import click


def show_progress(text: str = "") -> None:
    """Write over the line; with no text, clear it."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{text:{width}.{width}}\r", nl=False, err=True)
