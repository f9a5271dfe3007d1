"""Finding scripts, building each program once, and playing each scenario on a fresh console."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from gbakit.base.language import tr
from gbakit.base.os_errors import reason_of
from gbakit.base.place import Place
from gbakit.base.text import printable
from gbakit.checks.accepted_findings import AcceptedFindings
from gbakit.console.interface import Console
from gbakit.console.sav_files import read_save
from gbakit.console.screen import Screen
from gbakit.errors import GbakitError, InputError
from gbakit.playthrough import parser
from gbakit.playthrough.baselines import BaselineWriter
from gbakit.playthrough.emulators import MakeConsole, console_class
from gbakit.playthrough.result import Failure, Result
from gbakit.playthrough.runner import Playthrough
from gbakit.playthrough.script import Scenario, Script
from gbakit.program import Program
from gbakit.program.staleness import require_current

_NOT_SEARCHED = ("node_modules", "__pycache__", "site-packages", "lost+found")


def find_scripts(paths: Iterable[Path]) -> list[Path]:
    """The given files, and the .play files under the given folders but not in hidden ones."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(tr("{path} does not exist", path=path), name="not-found")
        for script in _scripts_under(path) if path.is_dir() else [path]:
            if script.suffix.lower() != ".play":
                message = tr("{path} is not a .play file", path=script)
                raise InputError(message, name="not-a-script")
            found.setdefault(os.path.realpath(script), script)
    return list(found.values())


def _scripts_under(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        message = tr(
            "cannot look for scripts in {path}: {reason}",
            path=error.filename,
            reason=reason_of(error),
        )
        raise InputError(message, name="cannot-read")

    for folder, folders, files in os.walk(top, onerror=refuse):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NOT_SEARCHED)
        for name in sorted(files):
            if name.lower().endswith(".play") and name[0] != ".":
                yield Path(folder, name)


def mentions(scenario: Scenario, words: Iterable[str]) -> bool:
    """The one rule of `-k`: its file's name or its own contains any of the words, in any case."""
    title = f"{scenario.path.name} {scenario.name}".casefold()
    return any(word.casefold() in title for word in list(words) or [""])


def choose(
    paths: Iterable[Path], words: Iterable[str] = ()
) -> tuple[list[tuple[Script, Scenario]], list[Result]]:
    """The scenarios under `paths` that mention any of `words`; and an error for each bad script."""
    paths, words = list(paths), list(words)
    files = find_scripts(paths)
    if not files:
        message = tr("there is no .play file under {paths}", paths=", ".join(map(str, paths)))
        raise InputError(message, name="no-script")
    chosen, errors = [], []
    for file in files:
        try:
            script = parser.load(file, cached=True)
        except InputError as error:
            unread = Scenario(tr("(the script)"), file, 1, 1, ())
            errors.append(Result(unread, "error", Failure.of(error)))
        else:
            chosen += [(script, one) for one in script.scenarios if mentions(one, words)]
    if not chosen and not errors:
        raise InputError(_none_mentions(words), name="no-scenario")
    return chosen, errors


def choose_in(path: Path, words: Iterable[str] = ()) -> tuple[Path, list[Scenario]]:
    """The program of one script, and its scenarios that mention any of `words`."""
    find_scripts([path])
    script, words = parser.load(path), list(words)
    chosen = [scenario for scenario in script.scenarios if mentions(scenario, words)]
    if not chosen:
        message = _with_names(_none_mentions(words), script.scenarios)
        raise InputError(message, name="no-scenario", place=Place(path))
    return require_program(path, script.program), chosen


def choose_one(
    path: Path,
    words: Iterable[str] = (),
    prefer: Callable[[Path, Scenario], bool] | None = None,
) -> tuple[Path, Scenario]:
    """For a command that takes one scenario: the program of a script, and that scenario.

    Of several that mention the words, it is the one whose whole name was given, or else the first
    that `prefer` accepts, when called with the program and each in turn.
    """
    words = list(words)
    program, chosen = choose_in(path, words)
    whole_names = {word.casefold() for word in words}
    chosen = [scenario for scenario in chosen if scenario.name.casefold() in whole_names] or chosen
    for scenario in chosen:
        if len(chosen) == 1 or (prefer and prefer(program, scenario)):
            return program, scenario
    message = _with_names(tr("name one of its scenarios"), chosen)
    raise InputError(message, name="several-scenarios", place=Place(path))


def _none_mentions(words: list[str]) -> str:
    return tr("no scenario mentions {words}", words=", ".join(map(repr, words)))


def _with_names(message: str, scenarios: Iterable[Scenario]) -> str:
    return message + ":" + "".join(f'\n  "{printable(one.name)}"' for one in scenarios)


def require_program(script: Path, program: Path | None) -> Path:
    """The program that a script names, which it may leave out only if another is given."""
    if program is None:
        message = tr('this script must start with a line like: program "game.s"')
        raise InputError(message, name="no-program", place=Place(script))
    return program


class Suite:
    """Plays scenarios, and keeps the programs that it built for them.

    `emulator` is "gbakit", "mgba", or a function like `GBA` that takes a program and `save=`.
    `keep_screens` keeps each scenario's last picture in its result, and not only after a failure.
    With `reserved`, as in grading, built-in values and hardware names are never the program's,
    and no file of accepted findings counts. With `accept_findings`, new findings are accepted too.
    """

    def __init__(
        self,
        emulator: str | MakeConsole = "gbakit",
        *,
        update_screens: bool = False,
        keep_screens: bool = False,
        reserved: bool = False,
        accept_findings: bool = False,
    ) -> None:
        self._accept_findings = accept_findings
        #: Of each program that has been played, by its path.
        self.accepted: dict[str, AcceptedFindings] = {}
        self.emulator = emulator
        self._baselines = update_screens and BaselineWriter()
        self._reserved = reserved
        self._keep_screens = keep_screens
        self._programs: dict[str, Program | GbakitError] = {}
        self._real_path: Callable[[str], str] = cache(os.path.realpath)

    def key_of(self, program: Path) -> str:
        """A program's real path, by which it is known."""
        return self._real_path(os.path.join(os.getcwd(), program))

    def program(self, path: Path) -> Program:
        """The program at `path`, built once. If that failed, the same error each time.

        A ROM that is older than its sources is refused: playing it would say nothing about them.
        """
        key = self.key_of(path)
        if key not in self._programs:
            try:
                self._programs[key] = require_current(Program.load(path))
            except GbakitError as error:
                self._programs[key] = error
        program = self._programs[key]
        if isinstance(program, GbakitError):
            raise program.with_traceback(None)
        return program

    def console(
        self, program: Program, save: bytes | None = None, scenario: Scenario | None = None
    ) -> Console:
        """A console of this suite's kind, just switched on."""
        accepted = None if self._reserved else self.accepted_in(program.path)
        make = self.emulator
        if isinstance(make, str):  # a submission is seldom played again
            make = console_class(make, recompile=not self._reserved)
        console = make(program, save=save)
        if accepted:
            by, allowed = (scenario.path.name, scenario.allowed) if scenario else ("", ())
            console.accept_findings(accepted, by, allowed)
        return console

    def accepted_in(self, program: Path) -> AcceptedFindings:
        """A program's accepted findings, read once."""
        key = self.key_of(program)
        if key not in self.accepted:
            self.accepted[key] = AcceptedFindings(program, is_recording=self._accept_findings)
        return self.accepted[key]

    def play(
        self,
        scenario: Scenario,
        program: Program | Path | None,
        on_frame: Callable[[Console], object] | None = None,
        run: Callable[[Playthrough], Result] | None = None,
    ) -> Result:
        """Play a scenario. Whatever is wrong with it or with its program is in the result.

        `run` may skip steps that others have played. It is used only if nothing follows each step.
        """
        try:
            if not isinstance(program, Program):
                program = self.program(require_program(scenario.path, program))
            console = self.console(program, read_save(scenario.save), scenario)
        except GbakitError as error:
            return Result(
                scenario, "failed" if error.exit_code == 1 else "error", Failure.of(error)
            )
        with console:
            playthrough = Playthrough(
                scenario,
                console,
                on_frame=on_frame,
                update_screens=self._baselines,
                reserved=self._reserved,
            )
            is_followed = on_frame or self._baselines or console.emulator != "gbakit"
            if is_followed or (not self._reserved and self.accepted_in(program.path).is_in_use):
                run = None
            result = run(playthrough) if run else playthrough.run()
            if self._keep_screens and result.screen is None:
                result.screen = Screen(console.screen.array.copy())
        return result

    def play_script(
        self, script: Script, program: Program | Path | None = None
    ) -> Iterator[Result]:
        """Play each scenario in turn, on the script's own program unless another is given."""
        for scenario in script.scenarios:
            yield self.play(scenario, program or script.program)
