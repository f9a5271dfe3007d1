"""What the recompiler has made of a ROM's hottest segments. It is no part of a snapshot."""

from typing import Any

import numpy as np

from gbakit.machine.native import Record, array

MOST_TRANSLATIONS = 1 << 14
HOT = 48  # runs, that make a segment worth translating

# Recompiled code returns one number: the time, the lead, and the place at which it stopped. A place
# is a translation's number and a position: that of an operation still to be done, or one of these.
TAKES, HAS_TAKEN, FALLS = 13, 14, 15  # its branch, before and after the refill; or past it
POSITION_BITS, LEAD_SHIFT, TIME_SHIFT = 4, 24, 32
REFUSED = 0  # as the place: it may not begin


class Translation(Record):
    """A segment in recompiled code."""

    digest: int
    function: int  # the host address of the one that it is part of
    arithmetic: int  # that of one which does only its ARM code, if it has any
    entry: int  # the number by which its function can begin at it, with no lead; or 0


class Translations(Record):
    """They are numbered from 1, in the order of their addresses."""

    count: int
    first_in_ram: int
    end_in_ram: int
    state: int  # the host address of the State
    store_hook: int  # and that of `recompiled_store`
    fresh: Any = array(np.int8, MOST_TRANSLATIONS)  # -1 where `Segment.fresh` lets it run, else 0
    slots: Any = array(np.uint16, MOST_TRANSLATIONS)  # of the segments last found to match
    by_digest: Any = array(np.uint16, 4 * MOST_TRANSLATIONS)
    all: Any = array(Translation, MOST_TRANSLATIONS)
