"""What the recompiler has made of a ROM's hottest segments. It is no part of a snapshot."""

from typing import Any

import numpy as np

from gbakit.machine.native import Record, array, field
from gbakit.machine.records.ir import Operation, Segment

MOST_TRANSLATIONS = 1 << 14
LANDINGS = 1 << 13
HOT = 12  # runs, that make a segment worth translating
# The parts of a sample, as translator/sampling.py packs it.
LINK_WORDS, HEAD_WORDS = 4, Segment.offset("operations") // 4
OPERATION_WORDS = Operation.dtype().itemsize // 4

# Recompiled code returns one number: the time, the lead, and the place at which it stopped. A place
# is a translation's number and a position: that of an operation still to be done, or one of these.
TAKES, HAS_TAKEN, FALLS = 13, 14, 15  # its branch, before and after the refill; or past it
HAS_JUMPED = 16  # to `Translations.target`
POSITION_BITS, LEAD_SHIFT, TIME_SHIFT = 5, 24, 32
REFUSED = 0  # as the place: it may not begin


class Translation(Record):
    """A segment in recompiled code."""

    digest: int
    function: int  # the host address of the one that it is part of
    arithmetic: int  # that of one which does only its ARM code, if it has any
    entry: int  # the number by which its function can begin at it, with no lead; or 0


class Branch(Record):
    """What the instrumentation needs of a segment's branch, which is here to be near."""

    link: int = field(np.uint32)
    target: int = field(np.uint32)
    keeps: int = field(np.uint16)  # the target's
    hook: int = field(np.uint16)
    site: int = field(np.uint32)


class Landing(Record):
    """Where an indirect jump can enter recompiled code. It is found by `matching.landing_of`."""

    function: int
    tag: int = field(np.uint32)  # the key with bit 1 turned over, so that no key gives 0
    entry: int = field(np.uint16)
    refill: int = field(np.uint16)


class Translations(Record):
    """They are numbered from 1, in the order of their addresses. Their code is given this."""

    count: int
    first_in_ram: int
    end_in_ram: int
    limit: int  # the clock from which the running code counts its time
    target: int  # of its last indirect jump
    # Host addresses: of the State, parts of it, and the hooks of cpu/recompiled.py.
    state: int
    registers: int
    memory: int
    marks: int
    recompiled_store: int
    recompiled_branch: int
    recompiled_jump: int
    fresh: Any = array(np.int8, MOST_TRANSLATIONS)  # -1 where `Segment.fresh` lets it run, else 0
    landings: Any = array(Landing, LANDINGS)
    branches: Any = array(Branch, MOST_TRANSLATIONS)
    slots: Any = array(np.uint16, MOST_TRANSLATIONS)  # of the segments last found to match
    by_digest: Any = array(np.uint16, 4 * MOST_TRANSLATIONS)
    all: Any = array(Translation, MOST_TRANSLATIONS)
