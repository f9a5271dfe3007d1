"""The layout of what the machine notices."""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.native import Record, array, field

# The kinds of incident. They are suspicions: gbakit.checks decides which of them are mistakes.
(
    MISALIGNED_LOAD, MISALIGNED_STORE, UNMAPPED_LOAD, UNMAPPED_STORE, ROM_STORE, VIDEO_BYTE,
    WIDE_SAVE_ACCESS, UNWRITTEN_LOAD, OFF_SCREEN, OFF_THE_SIDE, AMONG_SPRITES,
    WRITE_ONLY_LOAD, READ_ONLY_STORE,
    UNBALANCED_STACK, LOST_RETURN, BAD_RETURN, STALE_RETURN, SKIPPED_RETURN, WRONG_STATE_RETURN,
    CHANGED_REGISTERS, STACK_OVERFLOW,
    NOT_CODE, NOTHING_TO_RUN, UNDEFINED_INSTRUCTION,
    BIOS_CALLED, DIVISION_BY_ZERO, BAD_HANDLER, UNACKNOWLEDGED,
    SLEEPING, POLLING, HIDDEN_PICTURE, OVERRUN, HANDLER_OVERRUN,
    PAST_THE_EDGE, FILL_FROM_ROM, STACK_CREEPS, FLAGS_NOT_SET, SUSPECT,
) = range(38)  # fmt: skip

# The bits of State.marks, one byte for each byte of RAM. Any mark makes a store take the long way,
# but for PIXEL, which stores of whole words ignore.
UNWRITTEN, CODE, WATCHED, BESIDE_SCREEN, STACK_END, PIXEL = 1, 2, 4, 8, 16, 32
UNCOPIED = 64  # a byte of .data that has not had its first value, which is not 0

# What the source put at an address. For code, it is 1 + bit 0 of pc.
UNKNOWN, ARM, THUMB, DATA = range(4)

# Why a picture is hidden.
(
    BLANKED, NO_SUCH_MODE, NO_LAYER, NO_COLOURS, OTHER_PAGE, CLOSED_WINDOWS, NO_SCALE,
    OTHER_PALETTE, OTHER_LAYER, SPRITES_OFF, FADED,
) = range(1, 12)  # fmt: skip

# In the BIOS: the instruction that calls the program's interrupt handler, and the next one.
HANDLER_CALL, HANDLER_RETURN = 0x134, 0x138

# The numbers of the BIOS calls that are watched.
HALT, STOP, INTR_WAIT, VBLANK_INTR_WAIT, DIV, DIV_ARM, CUSTOM_HALT = 2, 3, 4, 5, 6, 7, 0x27
RESETS = (0x00, 0x26)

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
MOST_RUNS = 1 << 14
MOST_CONTRACTS = 1 << 12
MOST_SUSPECTS = 64


class Call(Record):
    """A routine or exception that has not returned. Addresses have bit 0 set for Thumb code."""

    site: int = field(np.uint32)
    target: int = field(np.uint32)
    back: int = field(np.uint32)
    kind: int = field(np.uint32)
    last_site: int = field(np.uint32)  # the last call that this one made
    sp: int = field(np.uint32)
    first_site: int = field(np.uint32)
    left_in_lr: int = field(np.uint32)  # by that last call, when it returned
    keeps: int = field(np.uint32)  # the registers that it must give back as State.kept has them
    depth: int = field(np.uint32)  # differs from its own, once a deeper call has taken its place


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
    jump_site: int
    jump_target: int
    registers: Any = array(np.uint32, 16)
    calls: Any = array(Call, CALLS_KEPT)  # the innermost first


class Notes(Record):
    """What the watchers remember. It is part of a snapshot."""

    jump_site: int  # the last indirect jump that was not an ordinary return
    jump_target: int
    irq_floor: int  # where the IRQ stack ends, or 0
    stack_armed: int  # a stack has been seen at its last word
    last_sp: int  # as the last frame ended
    sinking_frames: int  # that ended with sp lower, since one ended with it higher

    sleep_site: int  # the last BIOS call that sleeps
    sleep_depth: int
    sleep_frames: int
    sleep_wants: int  # its r1
    fired: int  # the interrupts taken since
    unserved: int  # those of the last interrupt, until IF is written with one of them
    repeats: int  # interrupts in a row that were taken for those
    acknowledged: int  # what the handler wrote to IF, or -1
    handler_exit: int
    interrupted_at: int
    late_handlers: int  # in a row
    busy_site: int  # what was running as the last frame ended

    loop_site: int  # the polling loop that the last frames ended in
    loop_frames: int
    rested_at: int  # when the CPU last waited
    rest_site: int
    late_steps: int  # in close succession
    late_at: int
    late_cycles: int

    display: int  # DISPCNT, without its page bit
    display_frames: int  # for which it has been so
    pages: int  # a bit for each page that was chosen in those frames
    shown_frames: int  # in which a layer was on
    drawing_site: int  # the first store to video memory, if that came before any to DISPCNT
    has_begun: int  # there has been one or the other

    marked_modes: int  # a bit for each bitmap mode whose surroundings in VRAM have their marks
    pixel_site: int  # the last store to a marked column of the Mode 3 screen
    pixel_caller: int
    pixel_offset: int
    pixel_clock: int
    pixel_columns: int  # a bit for each register that held its x
    middle_offset: int  # of the last store to the middle column
    wrapped_offset: int  # the start of the last row that it ran over into
    below_site: int  # the first store to sprite tiles that looked like a pixel
    below_address: int
    below_frame: int

    io_site: int  # the last access to a register
    io_address: int
    writers: Any = array(np.uint32, hw.IO_SIZE // 2)  # the last store to each register


class Outline(Record):
    """What the host knows of the program from its source. The tables are in order of address."""

    stack_floor: int  # where the variables in IWRAM end
    run_count: int
    contract_count: int
    suspect_count: int
    suspects: Any = array(np.uint32, MOST_SUSPECTS)  # instructions to report when they first run
    run_starts: Any = array(np.uint32, MOST_RUNS)
    run_kinds: Any = array(np.uint8, MOST_RUNS)
    contract_starts: Any = array(np.uint32, MOST_CONTRACTS)
    contract_keeps: Any = array(np.uint16, MOST_CONTRACTS)


class Write(Record):
    """A store to watched bytes. `address`, `size` and the values are of those bytes alone."""

    clock: int  # 0 if there has been none
    frame: int
    pc: int
    site: int  # the instruction to blame
    channel: int
    is_timed: int  # DMA that did not start at once
    source: int  # where DMA read these bytes, or 0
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
