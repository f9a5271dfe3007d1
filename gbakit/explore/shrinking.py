"""Makes a route shorter and plainer, as long as it still brings about its event.

Most changes spoil a long route, and playing all the rest of it to learn that is slow. So at first
a change is given up as soon as the player strays from where the route used to go.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gbakit.console.button_masks import BUTTONS
from gbakit.console.interface import Snapshot
from gbakit.explore.novelty import Array
from gbakit.explore.presses import Press, Presses, joined, length_of
from gbakit.explore.responsiveness import responds
from gbakit.explore.search_console import Event, Player

_LONG = 20  # presses, above which straying is watched for
_COORDINATES = 3
_SETTLING = 12  # frames after a change, before the player must be back on the path
_STRAYING = (1.5, 1.5, 4, 4, 10, 10)  # frames of travel from it, in each round

Change = Callable[[Presses], Presses]


def _without(button: int, presses: Presses) -> Presses:
    return tuple(Press(keys & ~button, frames) for keys, frames in presses)


def _as_one(presses: Presses, rank: int = 0) -> Presses:
    """As long a press, of the buttons that were held for longest, or for next longest."""
    held = Counter(keys for keys, frames in presses for _ in range(frames))
    return (Press(held.most_common(rank + 1)[-1][0], length_of(presses)),)


def _as_briefest(presses: Presses) -> Presses:
    return (Press(min(reversed(presses), key=lambda press: press.frames).keys, length_of(presses)),)


def _sorted(presses: Presses) -> Presses:
    """Those with the same buttons together."""
    order = [press.keys for press in presses]
    return joined(sorted(presses, key=lambda press: order.index(press.keys)))


def _dropped(_: Presses) -> Presses:
    return ()


def _halved(presses: Presses) -> Presses:
    return tuple(Press(keys, (frames + 1) // 2) for keys, frames in presses)


class Shrinker:
    """`best` is always a route that works, so it can be taken at any moment.

    `coordinates` are halfwords of the player's memory that may say where the player is.
    """

    def __init__(
        self, player: Player, start: Snapshot, event: Event, presses: Presses, coordinates: Array
    ) -> None:
        self.best, self.event = presses, event
        self._player, self._start, self._halves = player, start, coordinates
        self._prefix: tuple[Presses, Snapshot] = (), start
        #: Where the player is after some of the frames of `best`, while straying is watched for.
        self._path: dict[int, Array] = {}
        self._speeds, self._straying = np.ones(0), 0.0

    def run(self, frames: int, is_late: Callable[[], bool]) -> None:
        """Go on until nothing more can be taken out, or `frames` have been played."""
        end = self._player.frames + frames
        for _ in self._attempts():
            if self._player.frames >= end or is_late():
                return

    def _attempts(self) -> Iterator[bool]:
        yield self._try(0, len(self.best), (Press(0, length_of(self.best)),))
        yield from self._without_each_button()
        for parts in (1, 2, 4, 8):
            if len(self.best) > _LONG:
                yield from self._sweep(
                    len(self.best) // parts, _dropped, _as_one, partial(_as_one, rank=1)
                )
        if len(self.best) > _LONG and self.event.kind != "stuck":
            self._learn_path()
        for straying in _STRAYING if self._path else ():
            self._straying = straying
            yield from self._round(4)
        before, self._path = None, {}
        while before != self.best:
            before = self.best
            yield from self._round(len(self.best) // 2)
            yield from self._sweep(1, _halved)
            yield from self._without_each_button()

    def _without_each_button(self) -> Iterator[bool]:
        for bit in reversed(range(len(BUTTONS))):
            yield self._try(0, len(self.best), _without(1 << bit, self.best))

    def _round(self, size: int) -> Iterator[bool]:
        """Changes to runs of presses, from `size` of them down to one."""
        while size > 2:
            yield from self._sweep(size, _dropped, _as_one)
            size //= 2
        yield from self._sweep(2, _as_one, _as_briefest, stride=1)
        yield from self._sweep(1, _dropped)
        yield from self._sweep(3, _sorted, stride=1)
        for bit in range(len(BUTTONS)):
            yield from self._sweep(6, partial(_without, 1 << bit))
        if not self._path:
            yield from self._sweep(1, *(partial(_without, 1 << bit) for bit in range(len(BUTTONS))))

    def _sweep(self, size: int, *changes: Change, stride: int = 0) -> Iterator[bool]:
        """Try changes on each run of `size` presses in turn."""
        at = 0
        while at < len(self.best):
            for change in changes:
                yield (works := self._try(at, at + size, change(self.best[at : at + size])))
                if works:
                    break
            else:
                at += stride or size

    def _place(self) -> Array:
        place: Array = self._player.memory().view(np.int16)[self._halves]
        return place

    def _learn_path(self) -> None:
        """Keep the coordinates that move often and smoothly along this route."""
        self._player.restore(self._start)
        places = []
        for press in self.best:
            self._player.play(press)
            places.append(self._place())
        lengths = np.array([press.frames for press in self.best])
        steps = abs(np.diff(places, axis=0) / lengths[1:, None])
        speeds = np.percentile(steps, 85, axis=0)
        is_smooth = ((steps > 0).mean(axis=0) > 0.25) & ((steps > 5 * speeds).mean(axis=0) < 0.03)
        if len(kept := np.flatnonzero(is_smooth)[:_COORDINATES]):
            self._halves, self._speeds = self._halves[kept], speeds[kept]
            self._path = dict(
                zip(lengths.cumsum().tolist(), np.array(places)[:, kept], strict=True)
            )

    def _try(self, start: int, stop: int, new: Presses) -> bool:
        """Whether the route still works with `new` in place of these presses; it is kept if so."""
        head, rest = self.best[:start], self.best[stop:]
        if joined((*head, *new, *rest)) == self.best:
            return False
        player = self._player
        known, snapshot = (
            self._prefix if head[: len(self._prefix[0])] == self._prefix[0] else ((), self._start)
        )
        player.restore(snapshot, head[len(known) :])
        player.frames += length_of(head[len(known) :]) + 1
        self._prefix = head, player.gba.snapshot()
        if self.event.kind == "stuck":
            ended = player.until((*new, *rest), lambda event: event.ends_play)
            if ended or responds(player):
                return False
            self.best = joined((*head, *new, *rest))
            return True
        path: dict[int, Array] = {}
        tail = self._watched(head, new, stop, path) if self._path else (*new, *rest)
        if found := player.until(tail, lambda event: event.key == self.event.key):
            before = length_of(head)
            self._path = {at: place for at, place in self._path.items() if at <= before} | path
            self.best, self.event = joined((*head, *found[0])), found[1]
        return bool(found)

    def _watched(
        self, head: Presses, new: Presses, stop: int, path: dict[int, Array]
    ) -> Iterator[Press]:
        """The new presses and those from `stop`, until the player strays. It fills in `path`."""
        frame = length_of(head)
        end = frame + length_of(new)
        shift = length_of(self.best[:stop]) - end
        for press in (*new, *self.best[stop:]):
            yield press
            frame += press.frames
            path[frame] = place = self._place()
            was = self._path.get(frame + shift) if frame >= end + _SETTLING else None
            if was is not None and (abs((place - was) / self._speeds) > self._straying).any():
                return
