"""The process that builds and plays submissions, one after another."""

import gc
import os
import signal
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from gbakit import kit
from gbakit.base.files import cannot_read
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.console.screen import Screen
from gbakit.course.program_files import defined_names, is_program_text
from gbakit.course.variants import (
    as_text,
    build_variant,
    build_work,
    code_size_differs,
    code_size_message,
)
from gbakit.errors import GbakitError, ProgramError
from gbakit.grading import student_work
from gbakit.grading.candidates import same_text
from gbakit.grading.contents import Contents, StudentFile
from gbakit.grading.downloads import Submission
from gbakit.grading.grades import CheckResult, HandedIn, Remark, unplayed
from gbakit.grading.rubric import Rubric
from gbakit.grading.similarity import machine_code
from gbakit.grading.stand_ins import refusal
from gbakit.grading.student_work import Work
from gbakit.hardware import HEIGHT, WIDTH
from gbakit.playthrough import report
from gbakit.playthrough.result import Failure, Result
from gbakit.playthrough.shared_openings import Bookmarks
from gbakit.playthrough.suite import Suite
from gbakit.program import Program
from gbakit.source.sources import cleaned

READY = "ready"
_MOST_TEXT = 4000
_MOST_FINDINGS = 20
_MOST_SOURCE_BYTES = 256 * 1024
_IDLE_PROGRAM = '.include "start.s"\nmain: b main\n'


@dataclass(frozen=True)
class Job:
    """A submission to grade. The starter earns nothing, unless it is graded with `is_model`."""

    submission: Submission
    is_model: bool = False


def serve(pipe: Connection, rubric: Rubric, emulator: str, scratch: Path) -> None:
    """Send READY, or the error that prevents it. Then, for each Job received, send a CheckResult
    for each check in turn, and a HandedIn whenever more is known of the files."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a killed worker leaves behind is then removed with the scratch folder.
    tempfile.tempdir = os.environ["TMPDIR"] = os.path.realpath(tempfile.mkdtemp(dir=scratch))
    try:
        _warm_up(Suite(emulator))
    except GbakitError as error:
        pipe.send(GbakitError(str(error), name=error.name))
        return
    gc.freeze()  # The modules that are loaded by now need not be searched for garbage again.
    try:
        pipe.send(READY)
        while True:
            job = pipe.recv()
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                for message in _Grading(job, rubric, emulator, Path(folder)).run():
                    pipe.send(message)
    except (EOFError, ConnectionError):
        return


def _warm_up(suite: Suite) -> None:
    """Find the tools and load the machine before any submission's time starts."""
    source = Path(tempfile.gettempdir(), "idle.s")
    source.write_text(_IDLE_PROGRAM, encoding="utf-8")
    with suite.console(Program.load(source)) as console:
        console.run(1)
        console.screen.png()


@dataclass
class _Built:
    """A program with each set of constants, the plain one first; or else why there is none."""

    rounds: list[tuple[dict[str, int], Program, Bookmarks]] = field(default_factory=list)
    failure: CheckResult | None = None


class _Grading:
    """One job. Its texts name files from the submission's own folder, and no folder of ours."""

    def __init__(self, job: Job, rubric: Rubric, emulator: str, scratch: Path) -> None:
        self._job, self._rubric, self._emulator, self._scratch = job, rubric, emulator, scratch
        self._handed_in = HandedIn()
        self._contents: Contents | None = None
        self._own: dict[str, StudentFile] = {}
        self._folders = [kit.library(), *{c.scenario.path.absolute().parent for c in rubric.checks}]
        self._shown: dict[Path, str] = {}

    def run(self) -> Iterator[CheckResult | HandedIn]:
        checks, built = self._rubric.checks, dict[str, _Built]()
        last_visible = next((each for each in checks[::-1] if not each.is_hidden), None)
        for at, check in enumerate(checks):
            if check.source not in built:
                built[check.source] = self._build(check.source)
                yield self._handed_in
            # The reports show the screen of each failure, and the last one.
            yield self._play(at, built[check.source], keeps_screen=check is last_visible)

    def _build(self, source: str) -> _Built:
        rubric, constants = self._rubric, dict[str, int]()
        try:
            work = self._work(source)
            self._show(work, work.folder)
            if work.is_untouched and not self._job.is_model and rubric.hand_in:
                raise ProgramError(tr("this is the starter, unchanged"), name="untouched")
            if work.is_untouched and not self._job.is_model:
                self._handed_in.notes.append(tr("This is the chapter's own program, unchanged."))
            program = build_work(work.folder / work.main, confine=work.folder, script=work.script)
            self._note_code(program)
            rounds = [(constants, program, Bookmarks())]
            for constants in rubric.also_with:
                copy = Path(tempfile.mkdtemp(dir=self._scratch))
                self._show(work, copy)
                options = {"confine": copy, "script": work.script}
                variant = build_variant(program, work.folder, constants, copy, **options)
                if rubric.same_code_size and code_size_differs(program, variant):
                    raise ProgramError(code_size_message(constants), name="code-size")
                rounds.append((constants, variant, Bookmarks()))
            return _Built(rounds)
        except GbakitError as error:
            text, findings = str(error), self._remarks(getattr(error, "findings", ()))
            if constants and findings:
                heading = tr(
                    "the program does not build with {constants}", constants=as_text(constants)
                )
                text = f"{heading}\n{text}"
        except OSError as error:
            text, findings = str(cannot_read(Path(Path(error.filename or source).name), error)), ()
        return _Built(failure=unplayed(self._tidy(text), findings))

    def _work(self, source: str) -> Work:
        notes: list[str] = []
        try:
            self._contents = self._contents or Contents(self._job.submission, self._scratch)
            if not self._rubric.hand_in:
                return student_work.whole_program(
                    self._contents, source, self._rubric, self._scratch, notes
                )
            self._own = self._own or student_work.handed_in_files(
                self._contents, self._rubric, notes
            )
            return student_work.in_assignment(self._own, source, self._rubric, self._scratch)
        finally:
            self._handed_in.notes = list(dict.fromkeys([*self._handed_in.notes, *map(str, notes)]))

    def _show(self, work: Work, folder: Path) -> None:
        """Record the student's sources, which are in `folder`. Copies of the kit's are left out."""
        self._folders.insert(0, folder)
        sources = self._handed_in.sources
        for name, file in work.own.items():
            room = _MOST_SOURCE_BYTES - sum(map(len, sources.values()))
            if not is_program_text(name) or file.path.stat().st_size > room:
                continue
            if not same_text(file.data, _library_text(file.base)) or not file.data:
                self._shown[folder / name] = file.shown
                sources[file.shown] = _decoded(cleaned(file.data))

    def _note_code(self, program: Program) -> None:
        if self._handed_in.code is None:
            files = {p: name for p, name in self._shown.items() if p in program.sources.files}
            if not self._rubric.hand_in:
                sources = self._handed_in.sources
                self._handed_in.sources = {name: sources[name] for name in files.values()}
            labels: set[str] = set()
            for path in files:
                if path.suffix.lower() == ".c":
                    labels |= defined_names(path.name, program.sources.files[path])
                else:
                    labels.update(name for name, _ in program.sources.file(path).label_lines)
            self._handed_in.code = machine_code(program, files, labels)

    def _play(self, at: int, built: _Built, keeps_screen: bool) -> CheckResult:
        """A check passes if its scenario does with every set of constants."""
        if built.failure:
            return built.failure
        scenario, results = self._rubric.checks[at].scenario, []
        for constants, program, bookmarks in built.rounds:
            keeps = keeps_screen and not constants
            suite = Suite(self._emulator, keep_screens=keeps, reserved=True)
            run = partial(bookmarks.run, self._rubric.openings[at])
            result = suite.play(scenario, program, run=run)
            if result.status == "passed":
                self._refuse_stand_ins(at, program, result)
            results.append(self._check_result(result, constants))
            if not results[-1].passed:
                return results[-1]
        return results[0]

    def _refuse_stand_ins(self, at: int, program: Program, result: Result) -> None:
        for suspect in self._rubric.suspects[at]:
            if reason := refusal(suspect, program):
                result.status = "failed"
                result.failure = Failure(
                    reason, suspect.step, frame=result.frames, name="constant-for-variable"
                )
                return

    def _check_result(self, result: Result, constants: dict[str, int]) -> CheckResult:
        passed = result.status == "passed" and not result.skips
        screen = _png(result.screen.array.tobytes()) if result.screen else None
        findings = self._remarks(result.findings)
        if passed:
            return CheckResult(True, findings=findings, screen=screen)
        # Findings are listed once for the whole submission.
        scenario = replace(result.scenario, path=Path(result.scenario.path.name))
        details = report.describe(replace(result, scenario=scenario, findings=[]))
        summary = result.failure.summary if result.failure else details
        if result.failure and result.failure.finding:
            details += f"\n  {summary}"
        if constants:
            summary = tr(
                "with {constants}: {failure}", constants=as_text(constants), failure=summary
            )
            details = f"{as_text(constants)}\n{details}"
        return CheckResult(False, self._tidy(summary), self._tidy(details), findings, screen)

    def _remarks(self, findings: Iterable[Finding]) -> tuple[Remark, ...]:
        return tuple(
            Remark(
                self._tidy(str(each)),
                each.name,
                self._shown.get(each.place.path or Path(), ""),
                each.place.line,
            )
            for each in list(findings)[:_MOST_FINDINGS]
        )

    def _tidy(self, text: str) -> str:
        for folder in self._folders:
            text = text.replace(f"{folder}{os.sep}", "")
        return text if len(text) <= _MOST_TEXT else text[:_MOST_TEXT] + "\n" + tr("(and more)")


@lru_cache(maxsize=256)
def _library_text(name: str) -> bytes:
    path = kit.library() / name
    return path.read_bytes() if os.path.isfile(path) else b""


def _decoded(data: bytes) -> str:
    """A source that is not UTF-8 was most likely saved on Windows, in a Western language."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


@lru_cache(maxsize=32)
def _png(pixels: bytes) -> bytes:
    """Much of a class ends on the same few screens."""
    return Screen(np.frombuffer(pixels, np.uint16).reshape(HEIGHT, WIDTH)).png()
