"""`gbakit dap`."""

import os
import sys

import click


@click.command("dap")
def command() -> None:
    """The debugger for an editor, by the Debug Adapter Protocol.

    The editor starts it, and talks to it on standard input and output.
    """
    from gbakit.base.standard_input import take_standard_input
    from gbakit.editor.dap.adapter import serve

    serve(os.fdopen(take_standard_input(), "rb"), sys.stdout.buffer)
