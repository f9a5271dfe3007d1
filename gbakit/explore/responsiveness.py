"""Tells a game that is stuck from one that only waits, or whose hero is out of sight."""

import zlib

import numpy as np

from gbakit.console.button_masks import BUTTONS, button_mask
from gbakit.console.interface import Snapshot
from gbakit.errors import GbakitError
from gbakit.explore.presses import Press
from gbakit.explore.search_console import Player
from gbakit.machine.stops import STOPPED

#: Each button in turn, briefly and then for long: about 30 seconds in all.
EVERY_BUTTON = tuple(
    press
    for frames in (2, 8, 80)
    for bit in range(len(BUTTONS))
    for press in (Press(1 << bit, frames), Press(0, frames))
)
_MOST_WAITS = 8  # times that every button is tried, while the screen changes by itself
_STEERING_FRAMES = 40


def responds(player: Player) -> bool:
    """Whether buttons change what is shown or played, or steer anything. It moves the console.

    While new pictures keep coming, as in an opening story, it waits for them to end.
    """
    if player.gba.machine.asleep == STOPPED:  # in sleep mode, which waits for a chord of buttons
        return True
    start, seen = player.gba.snapshot(), set[int]()
    try:
        for count in (4, 20, *[len(EVERY_BUTTON)] * _MOST_WAITS):
            pressed, idle = (_watch(player, start, count, mask) for mask in (0x3FF, 0))
            if pressed != idle or player.is_late():
                return True
            if count == len(EVERY_BUTTON):
                pictures = {picture for picture, _ in idle}
                if len(pictures - seen) <= 1:
                    break
                start, seen = player.gba.snapshot(), seen | pictures
        return _steers(player, start, "left", "right") or _steers(player, start, "up", "down")
    except GbakitError:
        return True  # the search itself reports this


def _watch(player: Player, start: Snapshot, count: int, mask: int) -> list[tuple[int, int]]:
    gba, shown = player.gba, []
    gba.restore(start)
    for keys, frames in EVERY_BUTTON[:count]:
        gba.keys = keys & mask
        gba.run(frames)
        shown.append((zlib.crc32(gba.screen.array.tobytes()), gba.sounds))
        player.frames += frames
    return shown


def _steers(player: Player, start: Snapshot, one_way: str, other_way: str) -> bool:
    """Whether two directions leave some number to either side of where none does."""
    ends = []
    for keys in (0, button_mask(one_way), button_mask(other_way)):
        player.restore(start, (Press(keys, _STEERING_FRAMES), Press(0, 8)))
        player.frames += _STEERING_FRAMES + 8
        ends.append(player.ram().view(np.int16))
    one, other = ((end - ends[0]).astype(int) for end in ends[1:])
    is_small = abs(one - other) < 1 << 13  # unlike the difference of two random numbers
    is_even = 8 * abs(one + other) < abs(one - other)
    return bool(((one * other < 0) & (is_small | is_even)).any())
