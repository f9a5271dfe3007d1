"""Turning the buttons of a game into the steps that replay it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gbakit.console.button_masks import button_names
from gbakit.console.interface import Console
from gbakit.console.screen import Screen
from gbakit.errors import GbakitError, InputError
from gbakit.playthrough import parser
from gbakit.playthrough.runner import MOST_FRAMES
from gbakit.program.values import syntax as v
from gbakit.program.values.evaluation import Value
from gbakit.program.values.parsing import parse_value

FRAMES_BETWEEN_CHECKS = 60
# Room in a script for the heading and the last expectations.
_SPARE_STEPS, _SPARE_BYTES = 1000, 200_000

# A step's text, or the picture that the screen must match there.
Line = str | Screen


@dataclass(frozen=True)
class Take:
    """A finished recording of one build, from power-on."""

    program: Path
    save: bytes | None
    frames: int
    lines: tuple[Line, ...]
    mistakes: tuple[str, ...]


class Recorder:
    """Follows a console from power-on. Run its frames through `run`.

    `values` are expected at each `check` and at the end. With `all_along`, those that changed
    are also expected when the buttons change, at most once a second.
    """

    def __init__(
        self,
        console: Console,
        values: Mapping[str, Value],
        save: bytes | None = None,
        *,
        all_along: bool = True,
    ) -> None:
        self.frames = 0
        self.pressed = False
        #: True once nothing more is added: the script is full, or the console stopped.
        self.over = False
        self._console, self._values, self._save = console, values, save
        self._all_along = all_along
        self._lines: list[Line] = []
        self._bytes = 0
        self._keys = self._held_for = 0
        self._expected: dict[str, str] = {}
        self._checked_at = 0
        self._pictured = False

    def run(self, keys: int) -> None:
        """Run one frame with these buttons down."""
        if not self.over and (keys != self._keys or self._held_for == MOST_FRAMES):
            self._end_step()
            if self._all_along and self.frames - self._checked_at >= FRAMES_BETWEEN_CHECKS:
                now = self._expectations()
                self._add(*(line for text, line in now.items() if self._expected.get(text) != line))
                self._expected, self._checked_at = now, self.frames
            self._stop_if_full()
        if not self.over:
            self._keys, self._pictured = keys, False
            self._held_for += 1
            self.frames += 1
            self.pressed |= keys != 0
        self._console.keys = keys
        try:
            self._console.run(1)
        except GbakitError:
            # The replay stops in this same frame, so nothing can be expected after it.
            self._end_step()
            self.over = True
            raise

    def check(self) -> None:
        """Expect every value and the screen, as they are now."""
        self._check()
        self._stop_if_full()

    def power_cycle(self) -> None:
        """Cut the console's power and boot again."""
        if not self.over:
            self._end_step()
            self._stop_if_full()
        if not self.over:
            self._add("power cycle")
            self._pictured = False
        self._console.power_cycle()

    def take(self) -> Take:
        """The recording as it would be if it ended now. It can still go on."""
        ending = [] if self.over or self._pictured else [*self._step(), *self._everything()]
        program = self._console.program
        errors = [f.name for f in self._console.findings if f.severity == "error"]
        lines = (*self._lines, *ending)
        return Take(program.path, self._save, self.frames, lines, tuple(dict.fromkeys(errors)))

    def _check(self) -> None:
        if not self.over and not self._pictured:
            self._end_step()
            self._add(*self._everything())
            self._expected, self._checked_at = self._expectations(), self.frames
            self._pictured = True

    def _stop_if_full(self) -> None:
        too_many = len(self._lines) >= parser.MOST_STEPS - _SPARE_STEPS
        if too_many or self._bytes >= parser.MOST_BYTES - _SPARE_BYTES:
            self._check()
            self.over = True

    def _add(self, *lines: Line) -> None:
        self._lines += lines
        self._bytes += sum(len(x.encode()) + 5 if isinstance(x, str) else 300 for x in lines)

    def _step(self) -> list[str]:
        return [holding(self._keys, self._held_for)] if self._held_for else []

    def _end_step(self) -> None:
        self._add(*self._step())
        self._held_for = 0

    def _everything(self) -> list[Line]:
        return [*self._expectations().values(), Screen(self._console.screen.array.copy())]

    def _expectations(self) -> dict[str, str]:
        lines = {}
        for text, value in self._values.items():
            try:
                number = value()
                if not isinstance(number, float) and abs(number) < 2**32:
                    number = (number + 2**31) % 2**32 - 2**31
            except InputError:  # such as a pointer that leads nowhere yet
                continue
            left = f"({text})" if isinstance(parse_value(text), v.Operation) else text
            lines[text] = f"expect {left} == {written(number)}"
        return lines


def holding(keys: int, frames: int) -> str:
    """The step that holds these buttons, or none, for some frames."""
    time = "1 frame" if frames == 1 else f"{frames} frames"
    buttons = " + ".join(button_names(keys))
    return f"hold {buttons} for {time}" if buttons else f"wait {time}"


def written(number: int) -> str:
    """A number as a person would write it: in hexadecimal if it is as large as an address."""
    if isinstance(number, float):
        return str(number) if "." in str(number) else str(number).replace("e", ".0e")
    is_address = 0x0100_0000 <= abs(number) < (1 << 32)
    return f"{number & 0xFFFF_FFFF:#010x}" if is_address else str(int(number))
