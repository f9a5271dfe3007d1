"""The dialogue of `gbakit learn`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from gbakit.base.language import current_language, tr
from gbakit.base.standard_input import take_standard_input
from gbakit.base.terminal import Terminal, Tone
from gbakit.base.text import as_typed, from_here, printable
from gbakit.course import catalog
from gbakit.course.assignment import Assignment
from gbakit.course.exercise import CHECK_FILE, Exercise, Wording
from gbakit.course.learn.input_events import LAST_SCREEN, Events
from gbakit.course.learn.workspace import Workspace
from gbakit.errors import GbakitError, InputError

if TYPE_CHECKING:
    from gbakit.course.learn.verdict import Verdict
    from gbakit.playthrough.result import Result

_YES = ("y", "yes", "s", "sim")
_DIFF_COLOURS: dict[str, Tone] = {"+": "green", "-": "red", "@": "cyan"}


class Tutor:
    """Talks about one exercise at a time: the one named, or the one that the learner is on.

    It speaks the current language. `language_to_keep` is one for the workspace to remember.
    With an `assignment`, that is all there is to do.
    """

    def __init__(
        self,
        terminal: Terminal,
        workspace: Workspace,
        language_to_keep: str | None,
        emulator: str,
        name: str = "",
        assignment: Assignment | None = None,
    ) -> None:
        self._terminal = terminal
        self._workspace = workspace
        self._emulator = emulator
        self._course: list[Exercise] = [assignment] if assignment else catalog.exercises()
        self._chosen = catalog.find_exercises(name) if name else []
        progress = workspace.progress
        self._language_to_keep = language_to_keep
        here = [e for e in self._course if Path.cwd().is_relative_to(workspace.folder(e))]
        current = [e for e in self._course if e.name == progress.current]
        to_do = [e for e in self._chosen or self._course if e.name not in progress.done]
        order = [to_do, self._chosen] if name else [here, current, to_do, self._course]
        self._exercise = next(choices[0] for choices in order if choices)
        self._resuming = not name and not here
        if language_to_keep and progress.current:
            with workspace.updating() as progress:
                progress.language = language_to_keep

    def run_interactively(self) -> None:
        """Show the task, and check it on every save until the learner leaves."""
        self._terminal.say(
            tr(
                "Your work is kept in {folder}. Em português: gbakit learn --lang pt",
                folder=from_here(self._workspace.work_folder),
            )
        )
        self.begin()
        with suppress(KeyboardInterrupt):
            is_interactive = self._terminal.is_interactive
            events = Events(lambda: self._workspace.folder(self._exercise), take_standard_input())
            self._check_and_prompt(events)
            while self._handle_event(events, is_interactive):
                pass

    def begin(self) -> None:
        """Show the task. Unless this exercise was asked for, move on from it if it is done."""
        if self._resuming and self._exercise.name in self._workspace.progress.done:
            self._exercise = self._following()
        self._chosen = []
        self._show_task()

    def _show_task(self) -> None:
        folder = self._open()
        self._terminal.say(f"\n{self._exercise.name}: {self._wording.title}\n", "bold")
        self._terminal.say_markdown(self._wording.task)
        main = self._exercise.main
        self._terminal.say()
        if not isinstance(self._exercise, Assignment):
            number = catalog.Chapter(self._exercise.source).number
            self._terminal.say(tr("Read: gbakit read {chapter}", chapter=number))
        for name in self._exercise.edited() or [main]:
            self._terminal.say(tr("Edit: {path}", path=from_here(folder / name)))
        self._terminal.say(tr("Play: gbakit play {path}", path=as_typed(from_here(folder / main))))

    def show_list(self) -> None:
        done, chapter = self._workspace.progress.done, None
        width = max(len(exercise.name) for exercise in self._course)
        for exercise in self._chosen or self._course:
            if chapter not in (None, exercise.source):
                self._terminal.say()
            chapter = exercise.source
            pointer = ">" if exercise == self._exercise else " "
            box = self._terminal.styled("[x]", "green") if exercise.name in done else "[ ]"
            title = exercise.wordings[current_language()].title
            self._terminal.say(f"{pointer} {box} {exercise.name:{width}}  {title}")
        self._terminal.say("\n" + tr("{done} of {total} done.", **self._counts()))

    def show_hints(self) -> None:
        """Show the hints given so far, and one more."""
        hints, name = self._wording.hints, self._exercise.name
        self._open()
        with self._workspace.updating() as progress:
            shown = progress.hints[name] = min(progress.hints.get(name, 0) + 1, len(hints))
        for number, hint in enumerate(hints[:shown], 1):
            self._terminal.say_markdown(
                tr("**Hint {number}/{total}:** {hint}", number=number, total=len(hints), hint=hint)
            )
        if not hints:
            self._terminal.say(tr("This assignment has no hints."))
        elif shown == len(hints) and not isinstance(self._exercise, Assignment):
            self._terminal.say(
                tr("That was the last hint. `gbakit learn diff` shows the solution."), "dim"
            )

    def show_difference(self) -> None:
        if isinstance(self._exercise, Assignment) and not self._exercise.has_solution:
            raise InputError(tr("this assignment comes without its solution"), name="no-solution")
        self._open()
        lines = self._workspace.difference(self._exercise)
        for line in lines or [tr("Your files are the same as the solution.")]:
            self._terminal.say(printable(line), _DIFF_COLOURS.get(line[:1], ""))

    def confirms_reset(self, answer: Callable[[], str]) -> bool:
        self._terminal.say(
            tr(
                "Start {name} again? A copy of your work will be kept. [y/N] ",
                name=self._exercise.name,
            ),
            end_line=False,
        )
        return answer().strip().lower() in _YES

    def reset(self, confirmed: bool) -> None:
        if confirmed:
            self._remember()
            copy = self._workspace.reset(self._exercise)
            self._terminal.say(
                tr("Reset. Your earlier work is in {folder}", folder=from_here(copy))
            )
        else:
            self._terminal.say(tr("Nothing was changed."))

    def check(self) -> bool:
        """Check the work, say how it went, and record a success."""
        from gbakit.course.learn.verdict import judge

        verdict = judge(self._exercise, self._open(), self._emulator)
        self._terminal.say(f"\n{self._exercise.name}", "bold")
        self._show_verdict(verdict)
        if not verdict.ok:
            self._terminal.say(tr("Not yet."), "yellow")
            return False
        with self._workspace.updating() as progress:
            progress.done = list(dict.fromkeys([*progress.done, self._exercise.name]))
        if isinstance(self._exercise, Assignment):
            files = ", ".join(self._exercise.handed_in())
            self._terminal.say(tr("These checks pass. Hand in: {files}", files=files), "bold green")
            return True
        counts = self._counts()
        self._terminal.say(tr("Solved! {done} of {total} done.", **counts), "bold green")
        if counts["done"] == counts["total"]:
            self._terminal.say(tr("That was the last one: you have finished the course."))
        return True

    def check_all(self) -> bool:
        """Check each exercise that has a folder."""
        begun = [e for e in self._course if self._workspace.folder(e).exists()]
        if not begun:
            raise InputError(
                tr("no exercise has been begun in {folder}", folder=self._workspace.root),
                name="no-exercise-begun",
            )
        current, outcomes = self._exercise, []
        for exercise in begun:
            self._exercise = exercise
            outcomes.append(self.check())
        self._exercise = current
        self._remember()
        return all(outcomes)

    def _check_and_prompt(self, events: Events) -> None:
        self._open()
        events.forget_saves()
        self.check()
        self._terminal.say(f"\n{_menu()}", "dim")

    def _handle_event(self, events: Events, is_interactive: bool) -> bool:
        """Answer the next event. False when it is time to leave."""
        event = events.next()
        try:
            if event is None:
                return not is_interactive
            if isinstance(event, str):
                return self._handle_letter(event[:1].lower(), events)
            # A folder that was just moved away or emptied is not filled again unasked.
            if any(event.glob("*")):
                self._check_and_prompt(events)
        except GbakitError as error:
            self._terminal.complain(str(error))
        return True

    def _handle_letter(self, letter: str, events: Events) -> bool:
        match letter:
            case "q":
                return False
            case "":
                self._check_and_prompt(events)
            case "h":
                self.show_hints()
            case "d":
                self.show_difference()
            case "l":
                self.show_list()
            case "t":
                self._show_task()
            case "n":
                self._exercise = self._following()
                self._show_task()
                self._check_and_prompt(events)
            case "r":
                self.reset(self.confirms_reset(events.next_line))
            case _:
                self._terminal.say(_menu())
        return True

    def _following(self) -> Exercise:
        """The next exercise that is not done, going round at the end; or else simply the next."""
        at, done = self._course.index(self._exercise) + 1, self._workspace.progress.done
        ahead = self._course[at:] + self._course[:at]
        return next((exercise for exercise in ahead if exercise.name not in done), ahead[0])

    def _show_verdict(self, verdict: Verdict) -> None:
        passed, failed = tr("pass"), tr("FAIL")
        for name in verdict.passed:
            self._terminal.say(
                f"  {self._terminal.styled(passed, 'green')}  {self._translated(name)}"
            )
        if not verdict.ok:
            self._terminal.say(f"  {self._terminal.styled(failed, 'red')}  {self._title(verdict)}")
        details = self._failure(verdict.failed) if verdict.failed else []
        # Later findings tend to follow from the first, and would push it off the terminal.
        findings = sorted(verdict.findings, key=lambda finding: finding.severity != "error")
        details += map(str, findings[:1])
        if len(findings) > 1:
            details.append(
                tr(
                    "Other findings: {count}. Mend this one first; `gbakit test` shows all.",
                    count=len(findings) - 1,
                )
            )
        for text in filter(None, [verdict.build_error, *details]):
            self._terminal.say(indent(printable(text), " " * 8))

    def _title(self, verdict: Verdict) -> str:
        """What failed, in one line."""
        from gbakit.course.variants import as_text, code_size_message

        constants = as_text(verdict.constants)
        if verdict.undefined:
            return verdict.undefined
        if verdict.code_grows:
            return code_size_message(verdict.constants)
        if verdict.failed is None and constants:
            return tr("the program does not build with {constants}", constants=constants)
        if verdict.failed is None:
            return tr("the program does not build")
        scenario = self._translated(verdict.failed.scenario.name)
        if constants:
            return tr("{scenario}, with {constants}", scenario=scenario, constants=constants)
        return scenario

    def _failure(self, result: Result) -> list[str]:
        failure = result.failure
        if failure is None:
            return [tr("This emulator cannot do every step of the check. Check it without --on.")]
        if any(finding.severity == "error" for finding in result.findings):
            return []
        lines = [self._translated(failure.message)]
        if failure.step is not None:
            step = failure.step.text.partition(' else "')[0]
            place = f"{result.scenario.path.name}:{failure.step.line}"
            lines.append(
                tr("{place}, frame {frame}: {step}", place=place, frame=failure.frame, step=step)
            )
        lines.append(failure.reason)
        if failure.expected:
            lines.append(tr("actual: {values}", values=failure.actual))
        path = self._workspace.folder(self._exercise) / LAST_SCREEN
        if result.screen is not None and not path.is_symlink():
            with suppress(InputError):
                result.screen.save(path)
                lines.append(tr("screen: {path}", path=from_here(path)))
        return lines

    @property
    def _wording(self) -> Wording:
        return self._exercise.wordings[current_language()]

    def _translated(self, english: str) -> str:
        return self._wording.says.get(english, english)

    def _counts(self) -> dict[str, int]:
        done = self._workspace.progress.done
        return {"done": sum(e.name in done for e in self._course), "total": len(self._course)}

    def _open(self) -> Path:
        self._remember()
        if copy := self._workspace.update_check(self._exercise):
            self._terminal.say(
                tr(
                    "{file} was replaced by the course's current check. The old one is in {folder}",
                    file=CHECK_FILE,
                    folder=from_here(copy),
                ),
                "dim",
            )
        return self._workspace.folder(self._exercise)

    def _remember(self) -> None:
        with self._workspace.updating() as progress:
            if not (progress.current and isinstance(self._exercise, Assignment)):
                progress.current = self._exercise.name
            progress.language = self._language_to_keep or progress.language


def _menu() -> str:
    return tr(
        "Save to check again, or type a letter and Enter:\n"
        "h hint, n next, l list, t task, d difference from the solution, r reset, q quit"
    )
