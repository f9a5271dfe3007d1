"""`gbakit explain`."""

import sys
from pathlib import Path

import click

from gbakit.cli.options import ending
from gbakit.cli.terminal import StandardTerminal


@click.command()
@click.argument("name", required=False)
@click.option("--write-docs", **ending(".md"), help="Write all pages as one document.")
def command(name: str | None, write_docs: Path | None) -> None:
    """Explain a finding by its name, or list all the names."""
    from gbakit import explain
    from gbakit.files import write_atomically

    if write_docs is not None:
        write_atomically(write_docs, explain.document())
    elif name is None:
        width = max(map(len, explain.pages()))
        for kind, pages in explain.by_kind().items():
            click.secho(kind.capitalize(), bold=True)
            for page in pages:
                click.echo(f"  {page.name:<{width}}  {page.title}")
    else:
        page = explain.page(name)
        _show(f"# {page.name}: {page.title}\n\n{page.text}")


def _show(markdown: str) -> None:
    if sys.stdout.isatty():
        StandardTerminal().say_markdown(markdown)
    else:
        click.echo(markdown)
