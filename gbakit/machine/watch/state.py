"""The layout of what the machine notices."""

from typing import Any

import numpy as np

from gbakit.machine.native import Record, array, field

# The kinds of incident.
(
    MISALIGNED_LOAD, MISALIGNED_STORE, UNMAPPED_LOAD, UNMAPPED_STORE, ROM_STORE, VIDEO_BYTE,
    OFF_SCREEN, UNWRITTEN_LOAD, WRITE_ONLY_LOAD, READ_ONLY_STORE,
    UNBALANCED_STACK, STRAY_RETURN, WRONG_STATE_RETURN, UNDEFINED_INSTRUCTION, NOTHING_TO_RUN,
) = range(15)  # fmt: skip

# The bits of State.marks, one byte for each byte of RAM. Any mark makes a store take the long way.
UNWRITTEN, CODE, WATCHED, BESIDE_SCREEN = 1, 2, 4, 8

# Call.kind
ROUTINE, INTERRUPT, BIOS_CALL = 0, 1, 2

# State.stepping: what `steps` counts. CHOSEN is the instructions outside the BIOS that are no more
# than `step_depth` calls deep; it runs whole segments wherever nothing can pause.
EVERY, CHOSEN = 1, 2
# State.paused_for
STEPPED, AT_BREAKPOINT, WROTE = 1, 2, 4
MOST_WATCHES = 16

MOST_CALLS = 256  # deeper calls take the places of the outermost
CALLS_KEPT = 16  # with an incident
MOST_INCIDENTS = 32  # between two looks by the host
SEEN_SIZE = 8192
MOST_BREAKPOINTS = 64


class Call(Record):
    """A routine or exception that has not returned. Addresses have bit 0 set for Thumb code."""

    site: int = field(np.uint32)
    target: int = field(np.uint32)
    back: int = field(np.uint32)
    kind: int = field(np.uint32)
    last_site: int = field(np.uint32)  # the last call that this one made
    sp: int = field(np.uint32)


class Incident(Record):
    """Something odd that an instruction, or a DMA channel that it started, did."""

    kind: int
    pc: int
    address: int
    value: int
    size: int
    channel: int  # of DMA, or -1
    frame: int
    status: int
    depth: int
    registers: Any = array(np.uint32, 16)
    calls: Any = array(Call, CALLS_KEPT)  # the innermost first


class Write(Record):
    """A store to watched bytes. `address`, `size` and the values are of those bytes alone."""

    clock: int  # 0 if there has been none
    frame: int
    pc: int
    site: int  # the instruction to blame
    channel: int
    is_timed: int  # DMA that did not start at once
    address: int
    size: int
    old: int
    new: int
    depth: int
    calls: Any = array(Call, CALLS_KEPT)  # the innermost first


class Watch(Record):
    address: int
    size: int
    at: int
    last: Write
