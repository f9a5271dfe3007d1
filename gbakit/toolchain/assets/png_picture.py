"""Reading a PNG of any kind as 15-bit colours, and cutting it up."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from gbakit.base.colours import from_rgb
from gbakit.base.language import tr, tr_later
from gbakit.toolchain.assets.declaration import Asset

Pixels = NDArray[Any]

CLEAR = 0x8000  # A transparent pixel; no 15-bit colour has this bit.
TILE = 8
MOST_PIXELS = 2048 * 2048

_CUT_SHORT = {
    "tile": tr_later(
        "{file} is {size}, which cuts short the {piece} tile at column {column}, row {row}; "
        "make it {better}"
    ),
    "cell": tr_later(
        "{file} is {size}, which cuts short the {piece} cell at column {column}, row {row}; "
        "make it {better}"
    ),
    "frame": tr_later(
        "{file} is {size}, which cuts short the {piece} frame at column {column}, row {row}; "
        "make it {better}"
    ),
}


@dataclass(frozen=True)
class Picture:
    """`colours` is (height, width). An indexed PNG also has its `indexes` and colour `table`."""

    name: str
    colours: Pixels
    indexes: Pixels | None = None
    table: tuple[int, ...] = ()

    @property
    def size(self) -> tuple[int, int]:
        return self.colours.shape[1], self.colours.shape[0]


def _parse_rgb(asset: Asset, text: object) -> Pixels:
    try:
        return np.array(ImageColor.getrgb(str(text))[:3])
    except ValueError:
        raise asset.error(
            "asset-option", tr('{text!r} is not a colour; write it like "#ff8000"', text=text)
        ) from None


def parse_colour(asset: Asset, text: object) -> int:
    return int(from_rgb(_parse_rgb(asset, text)))


def _rgba(image: Image.Image) -> Pixels:
    # Pillow neither scales 16-bit grey nor the transparent colour of a deep or shallow picture.
    layout, key = str(getattr(image, "tile")[0].args), image.info.get("transparency")  # noqa: B009
    if image.mode == "I;16":
        deep = np.asarray(image)
        return np.dstack([deep >> 8] * 3 + [np.where(deep == key, 0, 255)])
    if key is not None and layout == "RGB;16B":
        image.info["transparency"] = tuple(part >> 8 for part in key)
    elif key is not None and layout in ("L;2", "L;4"):
        image.info["transparency"] = key * 255 // (2 ** int(layout[-1]) - 1)
    return np.asarray(image.convert("RGBA"))


def load(asset: Asset, path: Path | None = None, key: Sequence[int] | None = None) -> Picture:
    """The asset's picture, or another that it needs.

    Pixels under half alpha, of the asset's `transparent` colour, or of the colour `key`, are CLEAR.
    """
    path = path or asset.path
    too_large = asset.error(
        "asset-too-large", tr("{file} has more than 4,194,304 pixels", file=path.name)
    )
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=["PNG"]) as image,
        ):
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            rgba = _rgba(image)
            indexes = np.asarray(image) if image.mode == "P" else None
            table = np.array(image.getpalette() or [], np.uint8).reshape(-1, 3)
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise asset.error(
            "asset-file", tr("{file} is not a PNG; export it as one", file=path.name)
        ) from None
    except (OSError, SyntaxError, ValueError, IndexError) as error:
        raise asset.error(
            "asset-file", tr("cannot read {file}: {cause}", file=path.name, cause=str(error))
        ) from None
    clear = rgba[..., 3] < 128
    if key:
        clear |= (rgba[..., :3] == key).all(axis=-1)
    if asset.has("transparent"):
        clear |= (rgba[..., :3] == _parse_rgb(asset, asset.options["transparent"])).all(axis=-1)
    colours = np.where(clear, np.uint16(CLEAR), from_rgb(rgba))
    return Picture(path.name, colours, indexes, tuple(from_rgb(table).tolist()))


def cut(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """The pieces of one picture or of a stack of them, each left to right and then down."""
    width, height = size
    across = pixels.shape[-1] // width
    return pixels.reshape(-1, height, across, width).swapaxes(1, 2).reshape(-1, height, width)


def require_grid(asset: Asset, picture: Picture, size: tuple[int, int], piece: str) -> None:
    """Refuse a picture that is not a whole number of pieces, naming the first that is cut short."""
    (width, height), (w, h) = picture.size, size
    if width % w or height % h:
        column, row = (width // w, 0) if width % w else (0, height // h)
        raise asset.error(
            "asset-size",
            tr(
                _CUT_SHORT[piece],
                file=picture.name,
                size=f"{width}x{height}",
                piece=f"{w}x{h}",
                column=column,
                row=row,
                better=f"{-(-width // w) * w}x{-(-height // h) * h}",
            ),
        )
