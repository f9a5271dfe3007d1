"""Playing one scenario on one console, a step at a time."""

import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_n
from gbakit.console.interface import Console, Reached, Snapshot
from gbakit.console.screen import Screen
from gbakit.errors import GbakitError, InputError, NotEmulatedError
from gbakit.playthrough import script as s
from gbakit.playthrough.baselines import BaselineWriter
from gbakit.playthrough.false_condition import explain
from gbakit.playthrough.result import Failure, Result, Skip, Status
from gbakit.program.values import syntax as v
from gbakit.program.values.conditions import check_condition
from gbakit.program.values.evaluation import Value, Values

MOST_FRAMES = 1_000_000
_LOG_LINES_KEPT = 20


class _Failed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Bookmark(NamedTuple):
    """A playthrough between two steps."""

    index_of_step: int
    console: Snapshot
    values: Values
    result: Result
    findings_seen: int


def _copied(result: Result) -> Result:
    result = copy(result)
    vars(result).update(
        (key, list(each)) for key, each in vars(result).items() if type(each) is list
    )
    return result


class Playthrough:
    """A scenario being played on a console that was just switched on.

    `on_frame` is called after every frame; without it, a plain wait is one call of the console.
    `update_screens` writes the PNG files that the scenario compares with, where they differ.
    With `reserved`, built-in values and hardware names are never the program's own symbols.
    """

    def __init__(
        self,
        scenario: s.Scenario,
        console: Console,
        *,
        on_frame: Callable[[Console], object] | None = None,
        update_screens: bool | BaselineWriter = False,
        reserved: bool = False,
    ) -> None:
        self.scenario = scenario
        self.console = console
        self.result = Result(scenario)
        self.index = 0
        self._on_frame = on_frame
        self._baselines = BaselineWriter() if update_screens is True else update_screens or None
        self._values = Values(console, reserved=reserved)
        self._values.handed = s.handed_tables(scenario)
        self._findings_seen = 0
        self._on_mgba = console.emulator == "mGBA"
        self._forbidden: list[tuple[s.Step, v.Reached, Callable[[], Reached | None]]] = []

    @property
    def next_step(self) -> s.Step | None:
        """The step at `index`, or None once the scenario is over."""
        steps = self.scenario.steps
        going = self.result.status == "passed" and self.index < len(steps)
        return steps[self.index] if going else None

    def run(self, stop_before: int | None = None) -> Result:
        """Play to the end, or until `index` is `stop_before` (such as a failure's `index`)."""
        while self.next_step is not None and self.index != stop_before:
            self.step()
        return self.result

    def bookmark(self) -> Bookmark:
        """This moment, for other scenarios that begin with the same steps and track no routine."""
        values = self._values.copy_for(weakref.proxy(self.console))  # which may then be dropped
        snapshot, result = self.console.snapshot(), _copied(self.result)
        return Bookmark(self.index, snapshot, values, result, self._findings_seen)

    def resume(self, bookmark: Bookmark) -> None:
        """Skip the steps that were played, on a console like this, before `bookmark`."""
        self.console.restore(bookmark.console)
        self.index, self._findings_seen = bookmark.index_of_step, bookmark.findings_seen
        self._values, self.result = bookmark.values.copy_for(self.console), _copied(bookmark.result)
        self.result.scenario = self.scenario

    def step(self) -> None:
        """Play the next step, and note in `result` how it went."""
        step = self.next_step
        if step is None:
            return
        started = time.perf_counter()
        if self.index == 0:
            self._track_routines()
        status, failure = self._attempt(step)
        if failure is not None:
            failure = replace(failure, message=getattr(step.action, "message", ""))
        if forbidden := self._forbidden_routine():
            status, failure = "failed", forbidden
        if finding := self._first_new_error():
            if failure is None or status == "skipped":
                failure = Failure(tr("the program made a mistake"), name="finding")
            status, failure = "failed", replace(failure, finding=finding)
        if failure is not None:
            self._stop(step, status, failure)
        self.index += 1
        if self.next_step is None:
            self._finish(step)
        self.result.seconds += time.perf_counter() - started

    def _track_routines(self) -> None:
        """From power-on. A name that is wrong fails at its own step."""
        for step in self.scenario.steps:
            for expression in s.expressions(step.action):
                for part in v.walk(expression):
                    if isinstance(part, v.Reached):
                        with suppress(InputError):
                            first = self.console.track(part.routine)
                            if isinstance(step.action, s.NeverReach) and not self._on_mgba:
                                self._forbidden.append((step, part, first))

    def _forbidden_routine(self) -> Failure | None:
        for step, routine, first in self._forbidden:
            if reached := first():
                name = routine.routine if isinstance(routine.routine, str) else hex(routine.routine)
                actual = tr(
                    "{routine} was reached in frame {frame}", routine=name, frame=reached.frame
                )
                if reached.caller:
                    actual = tr(
                        "{fact}, after the call at {place}", fact=actual, place=reached.caller
                    )
                expected = tr("{step} (line {line})", step=step.text, line=step.line)
                return Failure("", expected=expected, actual=actual, name="routine-reached")
        return None

    def _attempt(self, step: s.Step) -> tuple[Status, Failure | None]:
        skips = len(self.result.skips)
        try:
            self._perform(step)
        except _Failed as failed:
            return "failed", failed.failure
        except NotEmulatedError as error:
            return "skipped" if self._on_mgba else "error", Failure.of(error)
        except GbakitError as error:
            return "failed", Failure.of(error)
        if s.is_expectation(step.action) and len(self.result.skips) == skips:
            self.result.checks += 1
        return "passed", None

    def _finish(self, last: s.Step) -> None:
        result = self.result
        if result.status == "skipped":
            self._check_unplayed_steps()
        elif result.status == "passed" and self._on_mgba and not result.checks:
            # mGBA has no findings, so there a scenario checks only what its steps say.
            waits = any(isinstance(step.action, s.WaitUntil) for step in self.scenario.steps)
            if result.skips or not waits:
                result.status = "skipped"
                result.skips.append(Skip(last, tr("nothing was checked, and mGBA has no findings")))
        result.notes += [
            tr(
                "note: {name} is the program's symbol here; ${builtin} is the built-in value",
                name=name,
                builtin=builtin,
            )
            for name, builtin in self._values.hiding.items()
        ]

    def _check_unplayed_steps(self) -> None:
        """A step that cannot be played can still name a symbol that does not exist."""
        for index, step in enumerate(self.scenario.steps[self.index :], self.index):
            try:
                if isinstance(step.action, s.Call):
                    self.console.address(step.action.routine)
                for expression in s.expressions(step.action):
                    self._values.compile(expression)
            except InputError as error:
                self.index = index
                self._stop(step, "failed", Failure.of(error))
                return

    def _first_new_error(self) -> Finding | None:
        """Move new findings to the result, and give the first error among them."""
        found = self.console.findings
        new = list(found[self._findings_seen :])
        self._findings_seen = len(found)
        if self.index == 0:
            new = list(dict.fromkeys([*self.console.build_findings, *new]))
        new = [finding for finding in new if finding.name not in self.scenario.allowed]
        self.result.findings += new
        return next((finding for finding in new if finding.severity == "error"), None)

    def _stop(self, step: s.Step, status: Status, failure: Failure) -> None:
        result, console = self.result, self.console
        result.status = status
        if status == "skipped":
            reason = tr("{reason}, so the rest was not played", reason=failure.reason)
            result.skips.append(Skip(step, reason))
            return
        result.failure = replace(failure, step=step, index=self.index, frame=console.frame)
        result.log = list(console.log)[-_LOG_LINES_KEPT:]
        result.screen = Screen(console.screen.array.copy())

    def _perform(self, step: s.Step) -> None:
        console = self.console
        match step.action:
            case s.Wait(frames, keys):
                count = self._count(frames)
                with self._time(keys):
                    self._run(count)
            case s.WaitUntil() as wait:
                self._wait_until(step, wait)
            case s.Hold(keys):
                console.keys |= keys
            case s.Release(keys):
                console.keys &= ~keys
            case s.Tap(keys, times):
                self._tap(keys, self._count(times))
            case s.Set(target, value):
                self._values.assign(target, value)
            case s.SetClock(date):
                console.date_time = date
            case s.NeverReach(routines):
                try:
                    for routine in routines:
                        self._values.compile(routine)()
                except NotEmulatedError as error:
                    self.result.skips.append(Skip(step, error.message))
            case s.Call() as call:
                self._call(call)
            case s.Expect() as expect:
                self._expect(step, expect)
            case s.ExpectScreen(file):
                self._expect_screen(step, file)
            case s.PowerCycle():
                with self._time():
                    console.power_cycle()

    def _count(self, expression: v.Expression) -> int:
        count = int(self._values.number(expression)())
        if not 0 <= count <= MOST_FRAMES:
            message = tr(
                "a step can count from 0 to {most:,}, not {given:,}", most=MOST_FRAMES, given=count
            )
            raise InputError(message, name="bad-count")
        return count

    @contextmanager
    def _time(self, keys: int = 0) -> Iterator[None]:
        """Around a step that runs the console, with `keys` held on top of those already down."""
        self._values.time_passes()
        held = self.console.keys
        self.console.keys = held | keys
        yield
        self.console.keys = held

    def _run(self, frames: int) -> None:
        if self._on_frame is None:
            self.console.run(frames)
            self.result.frames += frames
            return
        for _ in range(frames):
            self.console.run(1)
            self.result.frames += 1
            self._on_frame(self.console)

    def _tap(self, keys: int, times: int) -> None:
        self._values.time_passes()
        for _ in range(times):
            self.console.keys |= keys
            self._run(1)
            self.console.keys &= ~keys
            self._run(1)

    def _condition(self, condition: v.Expression) -> Value:
        compiled = self._values.compile(condition)
        check_condition(condition, self._values)
        self._values.has_guessed_channel = False
        return compiled

    def _wait_until(self, step: s.Step, wait: s.WaitUntil) -> None:
        condition, frames = self._condition(wait.condition), self._count(wait.frames)
        unsure = False
        with self._time(wait.keys):
            for done in range(frames + 1):
                if condition():
                    if self._values.has_guessed_channel:
                        self._skip_for_sound(step)
                    return
                unsure = unsure or (self._on_mgba and self._may_be_true(condition))
                if done < frames:
                    self._run(1)
            if not unsure:
                reason = tr_n(
                    "still false after {count} frame", "still false after {count} frames", frames
                )
                raise self._false(wait.condition, reason)
        self._skip_for_sound(step)

    def _expect(self, step: s.Step, expect: s.Expect) -> None:
        condition = self._condition(expect.condition)
        frames = 0 if expect.frames is None else self._count(expect.frames)
        unsure = False
        with nullcontext() if expect.frames is None else self._time():
            for done in range(frames + 1):
                if not condition():
                    if not (self._on_mgba and self._may_be_true(condition)):
                        reason = "" if expect.frames is None else _false_after(done, frames)
                        raise self._false(expect.condition, reason)
                    unsure = True
                if done < frames:
                    self._run(1)
        if unsure or self._values.has_guessed_channel:
            self._skip_for_sound(step)

    def _may_be_true(self, condition: Value) -> bool:
        """mGBA hears sound but sees no notes start: what it hears may be no new note, or one."""
        values = self._values
        if values.has_guessed_channel or not values.sound_heard():
            return values.has_guessed_channel
        try:
            for notes in (0, 1):
                values.assumed_sound = notes
                if condition():
                    return True
            return False
        finally:
            values.assumed_sound = None

    def _skip_for_sound(self, step: s.Step) -> None:
        reason = tr("mGBA cannot tell a new sound from an old one")
        if self._values.has_guessed_channel:
            reason = tr("mGBA cannot tell one sound channel from another")
        self.result.skips.append(Skip(step, reason))

    def _false(self, condition: v.Expression, reason: str) -> _Failed:
        expected, facts = explain(condition, self._values)
        actual = ", ".join(facts)
        return _Failed(Failure(reason, expected=expected, actual=actual, name="false-condition"))

    def _call(self, call: s.Call) -> None:
        self.console.address(call.routine)
        given = {name: self._values.number(value)() % 2**32 for name, value in call.registers}
        frames = self._count(call.frames)
        self._values.time_passes()
        self._values.returned = self.console.call(call.routine, within=frames, **given)

    def _expect_screen(self, step: s.Step, file: str) -> None:
        path, screen = s.beside(self.scenario.path, file), self.console.screen
        wanted = Screen.load(path) if path.exists() else None
        # mGBA blends with more bits than the hardware, so a blended pixel can be one step off.
        difference = wanted and screen.compare(wanted, tolerance=int(self._on_mgba))
        if wanted is not None and difference is None:
            if self._baselines:
                self._baselines.claim(path, self.scenario.place_of(step))
        elif self._baselines:
            self._baselines.write(path, screen, self.scenario.place_of(step))
            self.result.notes.append(tr("wrote {path}", path=path))
        elif wanted is None:
            reason = tr("{path} does not exist; --update-screens writes it", path=path)
            raise _Failed(Failure(reason, name="no-baseline"))
        else:
            expected, actual = tr("the picture in {file}", file=file), str(difference)
            raise _Failed(
                Failure(
                    "", expected=expected, actual=actual, wanted_screen=wanted, name="other-screen"
                )
            )


def _false_after(done: int, frames: int) -> str:
    if not done:
        return tr("false from the start")
    return tr_n(
        "false after {done} of {count} frame",
        "false after {done} of {count} frames",
        frames,
        done=done,
    )
