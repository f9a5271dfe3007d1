"""One console of the search: plays presses from a snapshot, and notices what they bring about."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from gbakit.base.findings import Finding
from gbakit.console.gba import GBA
from gbakit.console.interface import Snapshot
from gbakit.console.sav_files import read_save
from gbakit.errors import GbakitError, InputError
from gbakit.explore.novelty import Array
from gbakit.explore.presses import Press, Presses
from gbakit.hardware import EWRAM, IWRAM
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.suite import Suite
from gbakit.program import Program
from gbakit.program.values.conditions import check_condition
from gbakit.program.values.evaluation import Value, Values
from gbakit.program.values.parsing import parse_value

Kind = Literal["goal", "rule", "finding", "stuck", "stopped"]

_BLOCKS = 64  # in each RAM


@dataclass(frozen=True)
class Aims:
    """What the user asked for, as the text of values."""

    reach: str | None = None
    always: Sequence[str] = ()
    by: Sequence[str] = ()
    score: str | None = None


@dataclass(frozen=True)
class Event:
    """Something to report. Events with the same `key` are the same thing."""

    kind: Kind
    condition: str = ""
    finding: Finding | None = None
    error: GbakitError | None = None

    @property
    def key(self) -> tuple[str, str]:
        if self.finding:
            return self.finding.name, str(self.finding.place)
        return self.kind, self.error.name if self.error else self.condition

    @property
    def ends_play(self) -> bool:
        return self.kind != "finding"

    @property
    def is_failure(self) -> bool:
        """Whether a scenario fails at it."""
        return self.finding.severity == "error" if self.finding else self.kind != "goal"


class Player:
    """It has the save of the scenario `start`, and leaves out the findings that a test would."""

    def __init__(self, program: Program, start: Scenario | None, aims: Aims) -> None:
        save = read_save(start.save if start else None)
        self.gba = cast(GBA, Suite().console(program, save, start))
        self._allowed = start.allowed if start else frozenset()
        self._values = Values(self.gba)
        #: Each condition, with the truth that makes it an event.
        self._conditions = [
            (self._condition(text), kind == "goal", Event(kind, text))
            for kind, texts in _by_kind(aims)
            for text in texts
        ]
        self._hints = [self._values.compile(parse_value(text)) for text in aims.by]
        self._score = self._values.compile(parse_value(aims.score)) if aims.score else None
        views = (self.gba.machine.ram(region << 24) for region in (IWRAM, EWRAM))
        self._rams = [np.frombuffer(view, np.uint32) for view in views if view]
        self._findings_known = 0
        #: Frames played, of any kind.
        self.frames = 0

    def _condition(self, text: str) -> Value:
        condition = parse_value(text)
        compiled = self._values.compile(condition)
        check_condition(condition, self._values)
        return compiled

    def memory(self) -> Array:
        """The words from which progress is judged: the hints, or else all of RAM."""
        if self._hints:
            return np.array([_as_word(hint) for hint in self._hints], np.uint32)
        return self.ram()

    def ram(self) -> Array:
        return np.concatenate(self._rams)

    def score(self) -> float | None:
        try:
            return self._score() if self._score else None
        except InputError:
            return -math.inf

    def variables(self) -> Array:
        """For each word of RAM, a number for the variable that it is part of.

        Where the program has no symbols, a block of memory stands for a variable.
        """
        numbers, symbols = [], np.unique([*self.gba.program.symbols.values(), 0])
        for region, ram in zip((IWRAM, EWRAM), self._rams, strict=True):
            addresses = (region << 24) + 4 * np.arange(len(ram))
            starts = (
                symbols[symbols >> 24 == region]
                if self.gba.program.symbols
                else addresses[:: len(ram) // _BLOCKS]
            )
            numbers.append(2 * starts.searchsorted(addresses, "right") + (region == IWRAM))
        return np.concatenate(numbers)

    def restore(self, snapshot: Snapshot, presses: Iterable[Press] = ()) -> None:
        """Go to a snapshot, and on by presses that were played before."""
        self.gba.restore(snapshot)
        for press in presses:
            self.gba.keys = press.keys
            self.gba.run(press.frames)
        self._findings_known = len(self.gba.findings)

    def events_now(self) -> list[Event]:
        return [event for value, truth, event in self._conditions if _holds(value, truth)]

    def play(self, press: Press) -> tuple[int, list[Event]]:
        """Hold a press to its end, or until an event ends play. Gives its frames and events."""
        gba, events, frames = self.gba, list[Event](), 0
        gba.keys = press.keys
        first = gba.frame
        self._values.time_passes()
        try:
            if not self._conditions:
                gba.run(press.frames)
            while self._conditions and not events and gba.frame - first < press.frames:
                gba.run(1)
                events = self.events_now()
        except GbakitError as error:
            events, frames = [Event("stopped", error=error)], 1
        findings = gba.findings
        new = (each for each in findings[self._findings_known :] if each.name not in self._allowed)
        events += [Event("finding", finding=each) for each in new]
        self._findings_known = len(findings)
        frames = min(press.frames, frames + gba.frame - first)
        self.frames += frames
        return frames, events

    def until(
        self, presses: Iterable[Press], wanted: Callable[[Event], bool]
    ) -> tuple[Presses, Event] | None:
        """Play up to a wanted event. Gives the presses that were needed, and the event."""
        played = []
        for press in presses:
            frames, events = self.play(press)
            played.append(Press(press.keys, frames))
            if event := next(filter(wanted, events), None):
                return tuple(played), event
            if any(event.ends_play for event in events):
                break
        return None


def _by_kind(aims: Aims) -> tuple[tuple[Kind, Sequence[str]], ...]:
    return ("rule", aims.always), ("goal", [aims.reach] if aims.reach else [])


def _holds(value: Value, truth: bool) -> bool:
    try:
        return bool(value()) == truth
    except InputError:  # such as a pointer that leads nowhere yet
        return False


def _as_word(value: Value) -> int:
    try:
        number = value()
    except InputError:
        return 0
    return (int(256 * number) if isinstance(number, float) else int(number)) & 0xFFFFFFFF
