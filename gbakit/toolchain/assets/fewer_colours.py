"""Reducing a picture's colours, for an asset that asks for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from gbakit.base.colours import from_rgb, to_rgb
from gbakit.toolchain.assets.png_picture import CLEAR, Picture, Pixels


def reduced(picture: Picture, count: int) -> Picture:
    """The picture in at most `count` colours. It is not dithered, so equal tiles stay equal."""
    opaque = Image.fromarray(to_rgb(picture.colours[picture.colours != CLEAR])[None])
    chosen = opaque.quantize(count, kmeans=1).getpalette() or []
    return nearest(picture, from_rgb(np.reshape(chosen, (-1, 3))[:count]).tolist())


def nearest(picture: Picture, palette: Sequence[int]) -> Picture:
    """The picture with each colour changed to the closest of these."""
    colours: Pixels = np.array(palette, np.uint16)
    used = np.setdiff1d(picture.colours, [CLEAR])
    ours, theirs = (to_rgb(each).astype(np.int32) for each in (used, colours))
    distances = (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    lookup = np.full(CLEAR + 1, CLEAR, np.uint16)
    lookup[used] = colours[distances.argmin(axis=1)]
    return replace(picture, colours=lookup[picture.colours])
