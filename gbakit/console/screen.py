"""A picture of the display in the console's own 15-bit colour, and its PNG files."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gbakit.base.colours import from_rgb, to_rgb
from gbakit.base.files import cannot_read, write_atomically
from gbakit.base.language import tr, tr_n
from gbakit.errors import InputError
from gbakit.hardware import HEIGHT, WIDTH

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Difference:
    """Where two pictures differ. `mask` is true at each such pixel; (x, y) is the first."""

    mask: np.ndarray
    count: int
    x: int
    y: int
    expected: int
    actual: int

    def __str__(self) -> str:
        return tr_n(
            "{count} pixel differs; the first, ({x}, {y}), is {actual:#06x} "
            "and should be {expected:#06x}",
            "{count} pixels differ; the first, ({x}, {y}), is {actual:#06x} "
            "and should be {expected:#06x}",
            self.count,
            x=self.x,
            y=self.y,
            actual=self.actual,
            expected=self.expected,
        )


class Screen:
    """One picture. Given a function, it draws the picture when that is first looked at."""

    def __init__(self, source: np.ndarray | Callable[[], np.ndarray]) -> None:
        self._source = source

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Screen:
        """The picture in a 240x160 PNG file."""
        from PIL import Image

        try:
            with (
                warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
                Image.open(path, formats=["PNG"]) as image,
            ):
                if image.size != (WIDTH, HEIGHT):
                    message = tr(
                        "{path} is {width}x{height}; the screen is 240x160",
                        path=path,
                        width=image.width,
                        height=image.height,
                    )
                    raise InputError(message, name="wrong-picture-size")
                return cls(from_rgb(np.asarray(image.convert("RGBA"))))
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
            if isinstance(error, OSError) and error.errno:
                raise cannot_read(Path(path), error) from None
            message = tr("cannot read {path}: it is not a whole PNG picture", path=path)
            raise InputError(message, name="bad-picture") from None

    @property
    def array(self) -> np.ndarray:
        """(160, 240) uint16: red in bits 0-4, green in 5-9, blue in 10-14."""
        if callable(self._source):
            self._source = self._source()
        return self._source

    def pixel(self, x: int, y: int) -> int:
        """The 15-bit colour at a column and row."""
        if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
            message = tr("pixel ({x}, {y}) is off the screen, which is 240x160", x=x, y=y)
            raise InputError(message, name="off-the-screen")
        return self.array.item(y, x)

    def image(self, scale: int = 1) -> Image:
        """The picture as a Pillow image, each pixel `scale` times as wide and tall."""
        from PIL import Image

        if scale < 1:
            message = tr("scale is 1 or more, not {scale}", scale=scale)
            raise InputError(message, name="bad-argument")
        return Image.fromarray(to_rgb(self.array).repeat(scale, 0).repeat(scale, 1))

    def png(self, scale: int = 1) -> bytes:
        """The picture as the bytes of a PNG file."""
        data = io.BytesIO()
        self.image(scale).save(data, "PNG")
        return data.getvalue()

    def save(self, path: str | PathLike[str], scale: int = 1) -> None:
        """Write the picture as a PNG file."""
        if Path(path).suffix.lower() != ".png":
            message = tr("{path}: the name of a screenshot must end in .png", path=path)
            raise InputError(message, name="wrong-suffix")
        write_atomically(Path(path), self.png(scale))

    def compare(
        self, expected: Screen | str | PathLike[str], tolerance: int = 0
    ) -> Difference | None:
        """How this differs from a picture or a PNG file; None if it does not.

        Each of red, green and blue (0 to 31) may be off by `tolerance`.
        """
        wanted = (expected if isinstance(expected, Screen) else Screen.load(expected)).array
        mask = self.array != wanted
        if tolerance and mask.any():
            steps = (to_rgb(self.array) >> 3).astype(np.int8) - (to_rgb(wanted) >> 3)
            mask = np.abs(steps).max(axis=-1) > tolerance
        if not mask.any():
            return None
        y, x = divmod(int(mask.argmax()), WIDTH)
        return Difference(mask, int(mask.sum()), x, y, wanted.item(y, x), self.pixel(x, y))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Screen) and np.array_equal(self.array, other.array)
