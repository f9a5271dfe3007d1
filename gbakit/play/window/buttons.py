"""From presses that can come at any moment to the buttons of each frame."""

from collections import deque
from collections.abc import Hashable

from gbakit.console.button_masks import button_mask

_MOST_WAITING = 64
_OPPOSITES = (button_mask("left", "right"), button_mask("up", "down"))


class Buttons:
    """Every press lasts at least a frame, and so does every gap between two presses.

    As on the console's own pad, two opposite directions are never down together: the later wins.
    """

    def __init__(self) -> None:
        self._sources: dict[Hashable, int] = {}
        self._waiting: deque[int] = deque(maxlen=_MOST_WAITING)
        self._given = 0

    def set(self, source: Hashable, mask: int) -> None:
        """Say which buttons one key, stick or pad button is holding now."""
        if mask == self._sources.get(source, 0):
            return
        before = self.held
        self._sources.pop(source, None)
        if mask:
            self._sources[source] = mask
        if self.held != before:
            self._waiting.append(self.held)

    @property
    def sources(self) -> list[Hashable]:
        return list(self._sources)

    @property
    def held(self) -> int:
        held = 0
        for mask in self._sources.values():
            for pair in _OPPOSITES:
                held &= ~pair if mask & pair else ~0
            held |= mask
        return held

    def next_frame(self) -> int:
        """The buttons for a frame: as many changes, in order, as undo none of each other."""
        changed = 0
        while self._waiting and not (self._waiting[0] ^ self._given) & changed:
            changed |= self._waiting[0] ^ self._given
            self._given = self._waiting.popleft()
        return self._given

    def forget_taps(self) -> None:
        """Keep only what is down now."""
        self._waiting.clear()
        self._given = self.held
