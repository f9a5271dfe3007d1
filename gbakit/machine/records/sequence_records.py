"""A sequence of presses that compiled code plays by itself. It is the host's, not the console's."""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.native import Record, array

MOST_PRESSES = 128
MOST_WATCHED = 64
MOST_CHANGES = 1500  # noted of one press
IWRAM_WORDS, RAM_WORDS = hw.IWRAM_SIZE // 4, (hw.IWRAM_SIZE + hw.EWRAM_SIZE) // 4
AROUND = 2  # words on each side of a changed one
# A change is a row: the press, the word, what it was, and what it and those around it are.
CHANGE_COLUMNS = 4 + 2 * AROUND


class Sequence(Record):
    count: int
    done: int  # presses that have ended
    last_played: int
    draws: int
    pauses: int  # after each press
    notes_changes: int
    change_count: int
    watched_count: int  # or -1, to stop after each frame
    is_noticed: int  # a frame has ended with a watched word changed
    keys: Any = array(np.int64, MOST_PRESSES)
    ends: Any = array(np.int64, MOST_PRESSES)  # frames since power-on
    watched: Any = array(np.uint32, MOST_WATCHED)  # indices of State.words
    watched_values: Any = array(np.uint32, MOST_WATCHED)
    known: Any = array(np.uint32, RAM_WORDS + 2 * AROUND)  # IWRAM and EWRAM, after the last press
    changes: Any = array(np.uint32, MOST_PRESSES * MOST_CHANGES * CHANGE_COLUMNS)
