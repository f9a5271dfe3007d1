"""`ProfiledGBA`: a console that accounts for each of its cycles."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from os import PathLike
from typing import Any

import numpy as np

from gbakit.base.language import tr, tr_later
from gbakit.console.cpu_registers import Returned
from gbakit.console.gba import GBA
from gbakit.console.interface import Where
from gbakit.debug.profile.costs import Period, Profile, Tree
from gbakit.debug.profile.tally import WAITING, Spans, Tally, kinds_of
from gbakit.errors import InputError
from gbakit.machine import stops, trace_format
from gbakit.program import Program
from gbakit.program.own_files import FileFilter


class _FrameTotals:
    """The cycles of the finished frames, and which was the busiest."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.frames: list[np.ndarray] = []
        self.tally = Tally()
        self.busiest: tuple[int, int, Spans] | None = None

    def add(self, number: int, spans: Spans) -> None:
        kinds = self.tally.add(spans)
        self.frames.append(kinds)
        busy = int(kinds.sum() - kinds[WAITING])
        if self.busiest is None or busy > self.busiest[0]:
            self.busiest = busy, number, spans


class ProfiledGBA(GBA):
    """A `GBA` that accounts for each cycle of the frames from `first` to `last`.

    Frame 1 is the short one that starts at power-on. With no `first`, the frames up to the
    program's first wait are left out as start-up, unless there are no others.
    """

    def __init__(
        self,
        program: Program | str | PathLike[str],
        *,
        checks: bool = True,
        save: bytes | None = None,
        first: int | None = None,
        last: int | None = None,
    ) -> None:
        super().__init__(program, checks=checks, save=save, recompile=False)
        self._tracing = self.machine.tracing
        routines = [r for r in self.program.routines if r.start >= trace_format.FIRST_ROUTINE]
        if len(routines) > trace_format.MOST_ROUTINES:
            template = tr_later("a profile has room for {most:,} routines")
            raise InputError(
                tr(template, most=trace_format.MOST_ROUTINES), name="too-many-routines"
            )
        self._tracing.start_profile([(routine.start, routine.end) for routine in routines])
        self._first, self._last = first or 1, last or stops.NEVER
        self._totals, self._starting = _FrameTotals(self._first), first is None
        self._start_up: _FrameTotals | None = None
        self._unfinished: list[Spans] = []
        self._finished = 0
        self._frames_before = 0  # the last power cycle

    @property
    def frames_run(self) -> int:
        """Like `frame`, but counting on through power cycles."""
        return self._frames_before + self.frame

    def _attend(self, reasons: int) -> int:
        if reasons & stops.TRACED:
            self._collect()
        return super()._attend(reasons)

    def call(self, routine: Where, *, within: int = 600, **registers: int) -> Returned:
        with self._tracing.host_call():
            return super().call(routine, within=within, **registers)

    def power_cycle(self) -> None:
        self._collect()
        self._frames_before = self._finished
        super().power_cycle()
        self._tracing.forget_calls()

    def _restore(self, state: Any) -> None:
        self._collect()
        super()._restore(state)
        self._frames_before = self._finished - self.frame
        self._tracing.forget_calls()

    def _collect(self) -> None:
        """Take the machine's spans, and enter each frame that they finish."""
        rows, kinds = self._tracing.take_spans(), kinds_of(self._tracing.nodes())
        for spans, finishes in Spans.by_frame(rows, self.machine.clock, kinds):
            self._unfinished.append(spans)
            if finishes:
                self._finished += 1
                self._enter(Spans.joined(self._unfinished))
                self._unfinished = []

    def _enter(self, spans: Spans) -> None:
        if self._first <= self._finished <= self._last:
            self._totals.add(self._finished, spans)
            if self._starting and self._totals.frames[-1][WAITING]:
                self._start_up, self._totals = self._totals, _FrameTotals(self._finished + 1)
                self._starting = False

    def profile(self, *, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> Profile:
        """What has been measured so far. The patterns choose the files whose routines get rows."""
        self._collect()
        totals = self._totals if self._totals.frames else self._start_up
        if totals is None or totals.busiest is None:
            template = tr_later("there is no frame {frame}: the run has {frames}")
            message = tr(template, frame=self._first, frames=self._finished)
            raise InputError(message, name="no-such-frame")
        nodes = self._tracing.nodes().copy()
        tree = Tree(nodes, self.program, FileFilter(include, exclude))
        whole, busiest = deepcopy(totals.tally), Tally()
        for spans in self._unfinished if self._finished < self._last else ():
            whole.add(spans)
        _, number, spans = totals.busiest
        busiest.add(spans)
        frames = np.array(totals.frames)
        return Profile(
            totals.first, frames, Period(whole, tree), number, Period(busiest, tree), spans
        )
