"""What expressions need of a console, and the values that read its pixels and its log."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from gbakit.base.language import tr
from gbakit.errors import InputError, NotEmulatedError
from gbakit.hardware import HEIGHT, WIDTH
from gbakit.program.program import Program


class Readable(Protocol):
    """What an expression needs of a console."""

    program: Program
    log_dropped: int

    @property
    def frame(self) -> int: ...
    @property
    def sounds(self) -> int: ...
    @property
    def sounds_by_channel(self) -> dict[int | str, int]: ...
    @property
    def log(self) -> Sequence[str]: ...
    @property
    def screen(self) -> Any: ...
    @property
    def registers(self) -> Any: ...
    @property
    def screen_text(self) -> str: ...
    def read(self, where: int, size: int = 4, *, signed: bool = False) -> int: ...
    @property
    def rumble(self) -> bool: ...
    def track(self, routine: str | int) -> Callable[[], object]: ...
    def write(self, where: int, value: int, size: int = 4) -> None: ...
    def screen_contains(self, text: str) -> bool: ...
    def read_bytes(self, where: int, count: int) -> bytes: ...
    def write_bytes(self, where: int, data: bytes) -> None: ...


def log_contains(console: Readable, text: str) -> Callable[[], int]:
    searched, found, missed = 0, False, False

    def contains() -> bool:
        nonlocal searched, found, missed
        log, dropped = console.log, console.log_dropped
        if searched > dropped + len(log):  # The console went back in time.
            searched, found, missed = 0, False, False
        missed |= searched < dropped
        found = found or any(text in line for line in log[max(0, searched - dropped) :])
        searched = dropped + len(log)
        if missed and not found:
            message = tr(
                'the log is too long to keep whole, so "{text}" may have been in its start',
                text=text,
            )
            raise NotEmulatedError(message, name="log-too-long")
        return found

    return contains


def pixel(console: Readable, x: int, y: int) -> int:
    return int(console.screen.pixel(int(x), int(y)))


def pixels(
    console: Readable, colour: int, x: int = 0, y: int = 0, w: int = WIDTH, h: int = HEIGHT
) -> int:
    if not (0 <= x < x + w <= WIDTH and 0 <= y < y + h <= HEIGHT):
        message = tr(
            "a {w}x{h} rectangle at ({x}, {y}) is not inside the screen", w=w, h=h, x=x, y=y
        )
        raise InputError(message, name="off-the-screen")
    if not 0 <= colour <= 0x7FFF:
        message = tr("{colour:#x} is not a 15-bit colour", colour=colour)
        raise InputError(message, name="bad-colour")
    return int((console.screen.array[y : y + h, x : x + w] == colour).sum())


PIXEL_FUNCTIONS: dict[str, Callable[..., int]] = {"pixel": pixel, "pixels": pixels}
