"""Keeping the terminal clean while SDL looks for a display or a sound card."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_complaints() -> Iterator[None]:
    """ALSA and Wayland print their own errors when they are merely absent."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
