"""The records of provenance: who last wrote each halfword. All of it is part of a snapshot."""

from typing import Any

import numpy as np

from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.memory_map import EWRAM_AT, IO_AT, PAGE_SHIFT, ROM_AT
from gbakit.machine.native import Record, array, field

# Stamps cover `State.bytes` from the registers to here: all video memory, IWRAM, and some EWRAM.
STAMPED_END = EWRAM_AT + 0x4000

# A stamp is the number of a writer, below the number of the frame.
WRITER_BITS = 11
WRITERS = 1 << WRITER_BITS
NOBODY, UNKNOWN, HOST, FIRST_WRITER = range(4)  # numbers of writers
RECENT = 4096
CALLERS_KEPT, ENTRIES_KEPT = 6, 3

# Provenance.pages: whether stores to a page are stamped.
IGNORED, ON_TRIAL, FOLLOWED = range(3)

# Writer.agent; 0 to 3 are the channels of DMA.
BY_CPU, BY_BIOS = 4, 5


class Writer(Record):
    """An instruction reached through one chain of calls; for a copy, also from one source."""

    key: int  # 0 if the record is free
    clock: int  # of its first store
    agent: int = field(np.uint32)
    site: int = field(np.uint32)
    source: int = field(
        np.uint32
    )  # of the byte copied to `first`, or 0; by the CPU, a guess at its pointer
    first: int = field(np.uint32)  # where its first store went, in State.bytes
    end: int = field(np.uint32)  # just past its latest store
    callers: Any = array(np.uint32, CALLERS_KEPT)  # the innermost first, and then zeros
    entries: Any = array(np.uint32, ENTRIES_KEPT)  # where the innermost of those calls went


class Provenance(Record):
    is_on: int  # only the checks and the viewers want stamps
    frame_bits: int  # of a stamp made now
    follows_ram: int  # the program has source lines, so a shadow's writers are worth knowing
    bitmap_frames: int  # in a row, in a bitmap mode
    ignored_vram: int  # bytes at its start that are a bitmap's, and are no longer stamped
    collected_at: int  # the frame in which unused writers were last freed
    new_writers: int  # how many there have been, outside RAM and the registers of other chips
    chains: Any = array(np.int64, MOST_CALLS)  # a hash of the sites of the calls down to each depth
    pages: Any = array(np.uint8, (ROM_AT >> PAGE_SHIFT) + 1)
    recent_keys: Any = array(np.int64, RECENT)  # a cache of `writers`, for the bus's fast path
    recent_writers: Any = array(np.uint16, RECENT)
    is_used: Any = array(np.uint8, WRITERS)
    writers: Any = array(Writer, WRITERS)
    stamps: Any = array(np.uint32, (STAMPED_END - IO_AT) // 2 + 32)  # room for an `stm` at the end
