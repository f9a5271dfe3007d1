"""Finds the loads that give more than a byte, since only there can a narrower one matter."""

from collections.abc import Iterable, Sequence
from functools import partial

from gbakit.console.gba import GBA
from gbakit.debug.timeline import NO_DEPTH
from gbakit.machine import stops
from gbakit.playthrough.script import Scenario
from gbakit.playthrough.suite import Suite
from gbakit.program import Program
from gbakit.program.instructions import Instruction

# Each look pauses the machine, so a load in a busy loop is only sampled.
_LOOKS, _EVERY_FRAMES = 16, 16
_NO_STEPS = -1


def wide_loads(
    program: Program, scenarios: Sequence[Scenario], loads: Iterable[Instruction]
) -> set[Instruction]:
    """Those of `loads` that are seen to give a value outside 0 to 255 in some scenario."""
    loads, wide = sorted(loads, key=lambda load: load.address), set()
    for first in range(0, len(loads), stops.MOST_BREAKPOINTS):
        batch = loads[first : first + stops.MOST_BREAKPOINTS]
        narrow = {load.following & ~1: load for load in batch}
        for scenario in scenarios:
            if narrow:
                Suite(partial(_LoadWatcher, narrow=narrow)).play(scenario, program)
        wide |= set(batch) - set(narrow.values())
    return wide


class _LoadWatcher(GBA):
    """Pauses after each load of `narrow`, and takes it out once it gives a wide value."""

    def __init__(
        self, program: Program, *, save: bytes | None, narrow: dict[int, Instruction]
    ) -> None:
        super().__init__(program, checks=False, save=save, recompile=False)
        self._narrow, self._period = narrow, -1
        self._looks_left: dict[int, int] = {}

    def advance(self, frame: int, clock: int) -> int:
        machine = self.machine
        while True:
            if (period := machine.frame // _EVERY_FRAMES) != self._period:
                self._period, self._looks_left = period, dict.fromkeys(self._narrow, _LOOKS)
            debugging = machine.debugging
            debugging.set_breakpoints(list(self._looks_left))
            debugging.steps, debugging.step_depth = _NO_STEPS, NO_DEPTH
            debugging.stepping = stops.CHOSEN if self._looks_left else 0
            reason = super().advance(min(frame, (period + 1) * _EVERY_FRAMES), clock)
            if reason == stops.PAUSED:
                self._look(machine.pc & ~1)
            elif reason or machine.frame >= frame or machine.clock >= clock:
                return reason & stops.RETURNED

    def _look(self, address: int) -> None:
        if address not in self._looks_left:
            return
        self._looks_left[address] -= 1
        if self.machine.registers()[self._narrow[address].destination or 0] > 0xFF:
            del self._narrow[address]
            self._looks_left[address] = 0
        if not self._looks_left[address]:
            del self._looks_left[address]
