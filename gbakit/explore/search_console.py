"""One console of the search: plays presses from a snapshot, and notices what they bring about."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Literal, cast

import numpy as np

from gbakit.base.findings import Finding
from gbakit.console.gba import GBA
from gbakit.console.interface import Snapshot
from gbakit.console.sav_files import read_save
from gbakit.errors import GbakitError, InputError
from gbakit.explore.novelty import Array
from gbakit.explore.presses import Press, Presses, length_of
from gbakit.explore.watched_reads import NotingConsole, reads_only_memory
from gbakit.hardware import EWRAM, EWRAM_SIZE, IWRAM, IWRAM_SIZE
from gbakit.machine.press_sequence import MOST_PRESSES
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.suite import Suite
from gbakit.program import Program
from gbakit.program.values import syntax as v
from gbakit.program.values.conditions import check_condition
from gbakit.program.values.evaluation import Value, Values
from gbakit.program.values.parsing import parse_value

Kind = Literal["goal", "rule", "finding", "stuck", "stopped"]

_BLOCKS = 64  # in each RAM
_MOST_GOAL_WORDS = 3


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
        if self.finding:  # where a frame runs out is chance
            is_anywhere = self.finding.name == "frame-overrun"
            return self.finding.name, "" if is_anywhere else str(self.finding.place)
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
        self._noting, self._sequence = NotingConsole(self.gba), self.gba.machine.sequence
        self._values, plain = Values(cast(GBA, self._noting)), Values(self.gba)
        #: Each condition, with the truth that makes it an event.
        self._conditions = [
            (self._condition(text), kind == "goal", Event(kind, text))
            for kind, texts in _by_kind(aims)
            for text in texts
        ]
        self._hints = [plain.compile(parse_value(text)) for text in aims.by]
        self._score = plain.compile(parse_value(aims.score)) if aims.score else None
        self._each_frame = not self._only_memory([*aims.always, aims.reach])
        #: Whether the screen must be right after each press.
        self.draws = self._each_frame or not self._only_memory([*aims.by, aims.score])
        parts = _joined_by_and(parse_value(aims.reach)) if aims.reach else []
        self._goal_parts = [plain.compile(part) for part in parts]
        #: The numbers, as in `ram`, of the variables that the goal names.
        self.goal_words = self._words_in(parts)
        #: Those of them that it wants greater or less than something.
        self.counted_words = self._words_in(
            part for part in parts if isinstance(part, v.Operation) and part.operator[0] in "<>"
        )
        #: Whether to give up a long trial, as the time has run out.
        self.is_late: Callable[[], bool] = lambda: False
        self._findings_known = 0
        #: Frames played, of any kind.
        self.frames = 0

    def _condition(self, text: str) -> Value:
        condition = parse_value(text)
        compiled = self._values.compile(condition)
        check_condition(condition, self._values)
        return compiled

    def _words_in(self, expressions: Iterable[v.Expression]) -> Array:
        self._noting.addresses = []
        for part in chain.from_iterable(map(v.walk, expressions)):
            if isinstance(part, v.Target):
                with suppress(InputError):
                    self._values.compile(part)()
        words = {self._sequence.word_at(address) for address in self._noting.addresses}
        return np.array(sorted(word for word in words if word is not None)[:_MOST_GOAL_WORDS], int)

    def _only_memory(self, texts: list[str | None]) -> bool:
        return all(reads_only_memory(parse_value(text), self._values) for text in texts if text)

    def memory(self) -> Array:
        """The words from which progress is judged: the hints, or else all of RAM."""
        if self._hints:
            return np.array([_as_word(hint) for hint in self._hints], np.uint32)
        return self.ram()

    def ram(self) -> Array:
        return self._sequence.ram()

    @property
    def has_crashed(self) -> bool:
        """Whether it is lost, or on its engine's error screen."""
        return self.gba.has_crashed or any(each.name == "crash" for each in self.gba.findings)

    def parts_met(self) -> int:
        """How many of the conditions that `and` joins in the goal are true."""
        return sum(_holds(part, True) for part in self._goal_parts)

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
        for region, size in ((IWRAM, IWRAM_SIZE), (EWRAM, EWRAM_SIZE)):
            addresses = (region << 24) + np.arange(0, size, 4)
            starts = (
                symbols[symbols >> 24 == region]
                if self.gba.program.symbols
                else addresses[:: len(addresses) // _BLOCKS]
            )
            numbers.append(2 * starts.searchsorted(addresses, "right") + (region == IWRAM))
        return np.concatenate(numbers)

    def restore(self, snapshot: Snapshot, presses: Presses = ()) -> None:
        """Go to a snapshot, and on by presses that were played before."""
        self.gba.restore(snapshot)
        for at in range(0, len(presses), MOST_PRESSES):
            self._start(part := presses[at : at + MOST_PRESSES], False, False)
            while self._sequence.done < len(part):
                self.gba.advance_sequence()
        self._findings_known = len(self.gba.findings)

    def _start(self, presses: Presses, pauses: bool, notes_changes: bool) -> None:
        self.gba.keys = presses[-1].keys
        self._sequence.start(presses, draws=self.draws, pauses=pauses, notes_changes=notes_changes)

    def events_now(self) -> list[Event]:
        self._noting.addresses = []
        return [event for value, truth, event in self._conditions if _holds(value, truth)]

    def playing(
        self, presses: Presses, pauses: bool = False, notes_changes: bool = False
    ) -> Iterator[tuple[int, list[Event]]]:
        """Play up to MOST_PRESSES, or until an event ends play. See `PressSequence`.

        At each of its stops, this gives the frames that lead that far, and the events there.
        """
        gba, sequence, watched = self.gba, self._sequence, None
        first, length, counted, begun = gba.frame, length_of(presses), self.frames, -1
        self._start(presses, pauses, notes_changes)
        if self._conditions:
            watched = None if self._each_frame or self.events_now() else self._noting.addresses
            sequence.watch(watched)
        while sequence.done < len(presses):
            if self._each_frame and begun < (begun := sequence.done):
                self._values.time_passes()
            events = []
            try:
                gba.advance_sequence()
                if is_at_end := sequence.is_noticed:
                    events = self.events_now()
                    if not self._each_frame and self._noting.addresses != watched:
                        sequence.watch(watched := self._noting.addresses)
            except GbakitError as error:
                events, is_at_end = [Event("stopped", error=error)], False
            frames, is_over = min(length, gba.frame - first + (not is_at_end)), bool(events)
            self.frames = counted + frames
            yield frames, events + self._new_findings()
            if is_over:
                break

    def _new_findings(self) -> list[Event]:
        findings = self.gba.findings
        new, self._findings_known = findings[self._findings_known :], len(findings)
        return [Event("finding", finding=each) for each in new if each.name not in self._allowed]

    def play(self, press: Press) -> tuple[int, list[Event]]:
        """Hold a press to its end, or until an event ends play. Gives its frames and events."""
        stops = list(self.playing((press,)))
        return stops[-1][0], [event for _, events in stops for event in events]

    def until(
        self, presses: Iterable[Press], wanted: Callable[[Event], bool]
    ) -> tuple[Presses, Event] | None:
        """Play up to a wanted event. Gives the presses that were needed, and the event."""
        played: list[Press] = []
        for press in presses:
            for frames, events in self.playing((press,)):
                if event := next(filter(wanted, events), None):
                    return (*played, Press(press.keys, frames)), event
                if any(event.ends_play for event in events):
                    return None
            played.append(press)
        return None


def _by_kind(aims: Aims) -> tuple[tuple[Kind, Sequence[str]], ...]:
    return ("rule", aims.always), ("goal", [aims.reach] if aims.reach else [])


def _joined_by_and(condition: v.Expression) -> list[v.Expression]:
    if isinstance(condition, v.Operation) and condition.operator == "and":
        return [part for side in condition.operands for part in _joined_by_and(side)]
    return [condition]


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
