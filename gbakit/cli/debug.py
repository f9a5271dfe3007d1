"""gbakit debug: a prompt for looking inside a program, or a server for gdb."""

from __future__ import annotations

import re
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gbakit.errors import GbakitError, InputError

if TYPE_CHECKING:
    from gbakit.debug.debugger import Debugger
    from gbakit.debug.session import Session

PROMPT = "(gbakit) "
_FILE = click.Path(path_type=Path, dir_okay=False)
_LONGEST_LINE = 4000
_ONE_COMMAND = re.compile(r"""(?:"[^"]*"|[^;])+""")


@click.command("debug")
@click.argument("target", metavar="PROGRAM_OR_PLAY", type=_FILE)
@click.option("-k", "words", multiple=True, metavar="TEXT", help="The scenario that mentions this.")
@click.option("--line", type=click.IntRange(1), help="Stop before this line of the .play file.")
@click.option("-c", "typed", multiple=True, metavar="COMMANDS", help="Do these (a; b) and leave.")
@click.option("-i", "stays", is_flag=True, help="Stay at the prompt after -c.")
@click.option("--save", type=_FILE, help="Start with this .sav file, which is not changed.")
@click.option("--gdb", is_flag=True, help="Wait for gdb, on this computer only.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=2345, show_default=True, help="For --gdb."
)
def command(
    target: Path,
    words: tuple[str, ...],
    line: int | None,
    typed: tuple[str, ...],
    stays: bool,
    save: Path | None,
    gdb: bool,
    port: int,
) -> None:
    """Step through a program (.s, .elf or .gba), forwards and back.

    Given a .play file, it starts where the first failing scenario fails.
    Commands come from the keyboard, from standard input, or from -c; `help` lists them.
    """
    from gbakit.debug.session import Session

    debugger = _start(target, words, line, save)
    session = Session(debugger)
    _show(session.position())
    is_fine = all(_do(session, text, echoed=True) for text in typed)
    if session.is_over or not is_fine or (typed and not (stays or gdb)):
        raise SystemExit(0 if is_fine else 2)
    if gdb:
        _serve(session, port)
    elif sys.stdin.isatty():
        _converse(session)
    else:
        lines = iter(lambda: sys.stdin.buffer.readline(_LONGEST_LINE + 1), b"")
        for data in lines:
            if not _do(session, data.decode("utf-8-sig", "replace"), echoed=True):
                raise SystemExit(2)
            if session.is_over:
                break


def _start(target: Path, words: tuple[str, ...], line: int | None, save: Path | None) -> Debugger:
    from gbakit.debug.debugger import Debugger
    from gbakit.debug.timeline import Timeline
    from gbakit.emulators import read_save

    if target.suffix.lower() == ".play":
        from gbakit.debug import scenario

        if save:
            raise InputError('a scenario names its own save: scenario "..." with save "game.sav"')
        debugger, story = scenario.play(*scenario.pick(target, words, line), line)
        _show([story])
        return debugger
    if words or line:
        raise InputError("-k and --line choose a place in a .play file: give that file instead")
    timeline = Timeline(target, save=read_save(save) if save else None)
    _show(map(str, timeline.program.findings))
    return Debugger(timeline)


def _show(lines: Iterable[str]) -> None:
    from gbakit.playthrough.report import printable

    for line in lines:
        click.echo(click.style(printable(line), bold=True) if "=>" in line[:3] else printable(line))


@contextmanager
def _interruptible(debugger: Debugger) -> Iterator[threading.Event]:
    """Inside, Ctrl-C is a request that the debugger heeds between two instructions."""
    asked = threading.Event()
    debugger.is_interrupted = asked.is_set
    before = signal.signal(signal.SIGINT, lambda *_: asked.set())
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, before)
    if asked.is_set() and not sys.stdin.isatty():
        raise KeyboardInterrupt


def _do(session: Session, text: str, echoed: bool = False) -> bool:
    """Carry out the commands on a line; false if one of them is refused."""
    from gbakit.debug.debugger import Interrupted
    from gbakit.playthrough.report import printable

    try:
        if len(text) > _LONGEST_LINE:
            raise InputError(f"this line is longer than the limit of {_LONGEST_LINE} characters")
        with _interruptible(session.debugger) as asked:
            for part in _ONE_COMMAND.findall(text.replace("\n", ";")):
                if asked.is_set():
                    raise Interrupted
                if session.is_over or part.lstrip().startswith(("#", "@")):
                    break
                if echoed and part.strip():
                    _show([PROMPT + part.strip()])
                _show(session.execute(part))
    except GbakitError as error:
        click.echo(printable(str(error)), err=True)
        return False
    return True


def _converse(session: Session) -> None:
    from gbakit.debug import manual

    _complete([*manual.COMMANDS], [*session.debugger.gba.program.symbols])
    click.echo("`help` lists the commands, and `quit` leaves.")
    again = ""
    while not session.is_over:
        try:
            text = input(PROMPT).strip() or again
        except KeyboardInterrupt:
            click.echo("\n`quit` leaves.")
            continue
        except UnicodeDecodeError:
            click.echo("That was not text in this terminal's encoding.", err=True)
            continue
        except EOFError:
            click.echo()
            return
        again = ""
        if _do(session, text) and text:
            with suppress(InputError):
                again = text if manual.find(text.split()[0].rstrip(";")).repeats else ""


def _complete(commands: list[str], names: list[str]) -> None:
    """Where Python has readline: earlier lines on the arrow keys, and names on Tab."""
    if sys.platform == "win32":
        return
    with suppress(ImportError):
        import readline

        def completion(start: str, index: int) -> str | None:
            words = names if readline.get_begidx() else commands
            matches = [word for word in words if word.startswith(start)]
            return matches[index] if index < len(matches) else None

        readline.set_completer(completion)
        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")


def _serve(session: Session, port: int) -> None:
    from gbakit.debug.gdb import server

    with server.listen(port) as listener:
        address = f"{server.HOST}:{listener.getsockname()[1]}"
        click.echo(f"Waiting for gdb on {address}; Ctrl-C gives up. In another terminal:")
        click.echo(f'    gdb-multiarch -ex "target remote {address}"')
        server.serve(session, listener, click.echo)
    click.echo("gdb has left.")
