"""Saves drawing for a caller that steps frame by frame and seldom looks.

A program that changes the display in mid-frame has to be drawn as it runs, just in case. When
several such frames pass unseen, the machine stops drawing and keeps a recent state and the keys
since. A picture that is asked for after all is got by running those frames again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from gbakit.machine.state import NEVER

if TYPE_CHECKING:
    from gbakit.machine.machine import Machine

PATIENCE = 8  # frames drawn for no one
SHORT_RUN = 4  # frames; after a longer run, one picture is a small part of the cost
MOST_RUNS = 64  # that are ever run again


class Replay:
    """A state, and the runs made since, as (keys, frame)."""

    def __init__(self) -> None:
        self._state = b""
        self._runs: list[tuple[int, int]] = []

    def note(self, machine: Machine, keys: int, frame: int) -> None:
        """A run is about to be made."""
        numbers, runs = machine.numbers, self._runs
        if numbers.careful or numbers.stepping:
            self.settle(machine)
        elif frame - numbers.frame > SHORT_RUN:
            self.forget(machine)
        elif not runs or runs[-1] != (keys, frame):
            if not runs or len(runs) == MOST_RUNS:
                self._state, numbers.blind = machine.copy_state(), 1
                runs.clear()
            runs.append((keys, frame))

    def forget(self, machine: Machine) -> None:
        """The last picture will not be wanted; draw the next."""
        numbers = machine.numbers
        numbers.blind = numbers.early_draws = numbers.picture_lost = 0
        self._state, self._runs = b"", []

    def settle(self, machine: Machine) -> None:
        """Get the last picture back if it was lost, and draw the next."""
        numbers, state, runs = machine.numbers, self._state, self._runs
        lost = numbers.picture_lost
        self.forget(machine)
        if not lost:
            return
        now, last_frame = machine.copy_state(), numbers.frame
        watchers = numbers.checking, numbers.listening, numbers.tracing
        try:
            numbers.checking = numbers.listening = numbers.tracing = 0
            machine.restore(state)
            for keys, frame in runs:
                while numbers.frame < min(frame, last_frame):
                    numbers.early_draws = numbers.print_count = 0
                    numbers.blind = frame < last_frame
                    machine.run(keys, min(frame, last_frame), NEVER)
            picture = machine.picture()
        finally:
            numbers.checking, numbers.listening, numbers.tracing = watchers
            numbers.print_count = 0
            machine.restore(now)
        machine.arrays["picture"][:] = picture.ravel()
        machine.arrays["renderer"]["last_frame"]["complete"] = 0
