"""Samples: a WAV as the signed 8-bit mono that the sound FIFOs play."""

import wave

import numpy as np

from gbakit.hardware import CYCLES_PER_SECOND, FRAME_CYCLES
from gbakit.toolchain.assets.declaration import Asset
from gbakit.toolchain.assets.listing import Listing

_LONGEST = 120  # seconds
_FIFO = 32  # bytes


def convert(asset: Asset, out: Listing) -> None:
    path = asset.path
    rate = asset.number("rate", 1024, 65536, 16384)
    try:
        with wave.open(str(path)) as file:
            channels, width, own_rate, count = file.getparams()[:4]
            raw = file.readframes(min(count, _LONGEST * own_rate + 1))
    except (wave.Error, EOFError, RuntimeError) as error:
        cause = str(error) or "it ends too soon"
        raise asset.error(f"cannot read {path.name} ({cause}); export it as PCM WAV") from None
    count = len(raw) // (channels * width)
    if not 0 < count <= _LONGEST * own_rate:
        raise asset.error(f"{path.name} must hold some sound, and at most {_LONGEST} seconds")
    parts = np.frombuffer(raw, np.uint8, count * channels * width).reshape(count, channels, width)
    if width == 1:
        levels = parts[..., 0] - 128.0
    else:
        levels = parts[..., -1].view(np.int8) + parts[..., -2] / 256
    # Each new sample is the mean of the span that it covers, which filters what it cannot hold.
    period = round(CYCLES_PER_SECOND / rate)
    step = own_rate * period / CYCLES_PER_SECOND
    area = np.concatenate([[0], np.cumsum(levels.mean(axis=1))])
    edges = np.arange(max(1, round(count / step)) + 1) * step
    means = np.diff(np.interp(edges, np.arange(count + 1), area)) / step
    data = np.clip(np.rint(means), -128, 127).astype(np.int8).tobytes()

    # The player stops on a frame, so DMA reads on past the end: give it silence to read.
    frames = -(-len(data) * period // FRAME_CYCLES)
    room = (frames + 2) * FRAME_CYCLES // period + _FIFO
    out.note(f"{len(data)} samples at {CYCLES_PER_SECOND / period:.0f} Hz, {frames} frames")
    out.constant("length", len(data))
    out.table("", 4, [out.data("samples", data.ljust(room, b"\0")), 0x10000 - period, frames + 1])
