"""Between the console's 15-bit colours and 8-bit red, green and blue."""

import numpy as np


def to_rgb(colours: np.ndarray) -> np.ndarray:
    """15-bit colours as 8-bit red, green and blue, along a new last axis."""
    channels = np.stack([colours & 31, (colours >> 5) & 31, (colours >> 10) & 31], axis=-1)
    return ((channels << 3) | (channels >> 2)).astype(np.uint8)


def from_rgb(rgb: np.ndarray) -> np.ndarray:
    """8-bit red, green and blue, along the last axis, as 15-bit colours."""
    channels = rgb.astype(np.uint16) >> 3
    return channels[..., 0] | (channels[..., 1] << 5) | (channels[..., 2] << 10)
