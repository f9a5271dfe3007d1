"""A board that is used again keeps nothing of its last console but translated code."""

import numpy as np

from gbakit.machine.board import Board

ROM = bytes(256)


def test_no_number_is_left_from_the_last_console():
    fresh, used = Board(), Board()
    for board in (fresh, used):
        board.insert(ROM)
    kept = ("translator", "cache", "translations")  # with the ROM's code
    parts = [name for name in used.arrays.dtype.names if name not in kept]
    numbers = [
        (part, name)
        for part in parts
        for name in used.arrays[part].dtype.names or ()
        if used.arrays[part].dtype[name] == np.int64 and (part != "trace" or name == "kinds")
    ]
    for part, name in numbers:
        used.arrays[part][name] = 1
    used.insert(ROM)
    assert {("trace", "kinds"), ("debugger", "stepping"), ("output", "listening")} <= set(numbers)
    assert [(p, n) for p, n in numbers if used.arrays[p][n] != fresh.arrays[p][n]] == []
