"""A run as a GIF or a WAV file."""

import tempfile
import wave
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from os import SEEK_END, PathLike
from pathlib import Path
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from gbakit.base.colours import to_rgb
from gbakit.base.files import write_atomically
from gbakit.base.language import tr
from gbakit.base.os_errors import reason_of
from gbakit.console.interface import Console
from gbakit.console.screen import Screen
from gbakit.errors import InputError
from gbakit.hardware import AUDIO_RATE, FRAME_SECONDS, HEIGHT, WIDTH

_LONGEST_DELAY = 60_000  # hundredths of a second; the format's field has 16 bits
_MOST_IN_MEMORY = 8 << 20
# A WAV file states its size in 32 bits.
MOST_WAV_FRAMES = int(((1 << 32) - 1024) // 4 / AUDIO_RATE / FRAME_SECONDS)


def _spool(owner: object) -> IO[bytes]:
    """Room for a recording of any length: memory at first, then a file that has no name."""
    spool = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
    weakref.finalize(owner, _discard, spool)
    return spool


def _discard(spool: IO[bytes] | wave.Wave_write) -> None:
    # Closing writes what is buffered, to a disk that may be full.
    with suppress(OSError, ValueError):
        spool.close()


@contextmanager
def _spooling() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = tempfile.tempdir or tr("a temporary folder")
        message = tr(
            "cannot keep the recording in {folder}: {reason}", folder=place, reason=reason_of(error)
        )
        raise InputError(message, name="cannot-write") from None


def _pieces(spool: IO[bytes]) -> Iterator[bytes]:
    """All that is in a spool, which is left ready for more."""
    spool.seek(0)
    try:
        while piece := spool.read(1 << 20):
            yield piece
    finally:
        spool.seek(0, SEEK_END)


class Gif:
    """A looping GIF. Call `add` after each frame; only what changes is stored.

    One frame in `every` is kept, since browsers slow down a GIF of more than 50 pictures a second.
    It plays `speed` times as fast as the console.
    """

    def __init__(self, every: int = 2, scale: int = 1, speed: int = 1) -> None:
        self._every = every * speed
        self._scale = scale
        self._speed = speed
        self._frames = 0
        self._shown: np.ndarray | None = None
        self._patches = _spool(self)
        self._pending: tuple[Image.Image, tuple[int, int]] | None = None
        self._written = 0  # hundredths of a second

    @property
    def due(self) -> bool:
        """Whether the next `add` looks at its picture."""
        return self._frames % self._every == 0

    def add(self, source: Screen | Console) -> None:
        """Count one frame. Given a console, ask for its picture only if that is kept."""
        if self.due:
            self._show((source if isinstance(source, Screen) else source.screen).array)
        self._frames += 1

    def finish(self, screen: Screen, frames: int = 60) -> None:
        """End on `screen`, and stay there for a while before looping."""
        self._frames += -self._frames % self._every
        self._show(screen.array)
        self._frames += frames * self._speed

    def data(self) -> bytes:
        """The bytes of the file so far."""
        return b"".join(self._contents())

    def _contents(self) -> Iterator[bytes]:
        if self._pending is None:
            message = tr("a GIF needs at least one frame")
            raise InputError(message, name="empty-gif")
        canvas = Image.new("P", (WIDTH * self._scale, HEIGHT * self._scale))
        canvas.putpalette(bytes(3))
        header, _ = GifImagePlugin.getheader(canvas, info={"loop": 0})
        return chain(header, _pieces(self._patches), [self._encode(self._delay()), b";"])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file."""
        write_atomically(Path(path), self._contents())

    def _show(self, picture: np.ndarray) -> None:
        changed = np.ones_like(picture, bool) if self._shown is None else picture != self._shown
        if not changed.any():
            return
        if self._pending is not None:
            delay = self._delay()
            with _spooling():
                self._patches.write(self._encode(delay))
            self._written += delay
        self._shown = picture.copy()
        rows, columns = np.flatnonzero(changed.any(1)), np.flatnonzero(changed.any(0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        indexes, palette = _palettise(picture[box], changed[box])
        image = Image.fromarray(indexes.repeat(self._scale, 0).repeat(self._scale, 1))
        image.putpalette(palette)
        self._pending = image, (int(columns[0]) * self._scale, int(rows[0]) * self._scale)

    def _delay(self) -> int:
        now = round(self._frames * FRAME_SECONDS * 100 / self._speed)
        return max(2, now - self._written)

    def _encode(self, delay: int) -> bytes:
        assert self._pending is not None
        image, offset = self._pending
        options = {"transparency": 0, "disposal": 1, "include_color_table": True}
        duration = min(delay, _LONGEST_DELAY) * 10
        parts = GifImagePlugin.getdata(image, offset, duration=duration, **options)
        data = b"".join(parts)
        parts.clear()  # Pillow's list would live until the next full collection
        return data


def _palettise(picture: np.ndarray, changed: np.ndarray) -> tuple[np.ndarray, bytes]:
    """Indexes and their palette. Index 0 is transparent, and stands for each unchanged pixel."""
    indexes = np.zeros(picture.shape, np.uint8)
    colours, inverse = np.unique(picture[changed], return_inverse=True)
    if len(colours) < 256:
        indexes[changed] = inverse + 1
        return indexes, bytes(3) + to_rgb(colours).tobytes()
    reduced = Image.fromarray(to_rgb(picture[changed])[np.newaxis]).quantize(255)
    indexes[changed] = np.asarray(reduced)[0] + 1
    return indexes, bytes(3) + bytes((reduced.getpalette() or [])[: 255 * 3])


class Wav:
    """A WAV file. Call `add` with what `Console.audio` gives, as often as you like."""

    def __init__(self) -> None:
        self._spool = _spool(self)
        self._writer = wave.open(self._spool, "wb")  # noqa: SIM115
        self._writer.setparams((2, 2, AUDIO_RATE, 0, "NONE", ""))
        self._writer.writeframes(b"")
        weakref.finalize(self, _discard, self._writer)

    def add(self, samples: np.ndarray) -> None:
        with _spooling():
            self._writer.writeframes(samples.astype(np.int16).tobytes())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file."""
        write_atomically(Path(path), _pieces(self._spool))
