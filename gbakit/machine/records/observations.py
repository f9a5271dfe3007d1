"""The records of the instrumentation: for the checks, the debugger and the program's output."""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.chips import debug_port
from gbakit.machine.incidents import CALLS_KEPT, MOST_CALLS
from gbakit.machine.native import Record, array, field
from gbakit.machine.stops import MOST_BREAKPOINTS, MOST_WATCHPOINTS

PRINTS_KEPT = 64
SOUND_LOG_ROWS = 1 << 14
MOST_INCIDENTS = 32  # between two looks by the host
SEEN_SIZE = 8192
DISMISSED_SIZE = 2048
MOST_RUNS = 1 << 14
MOST_CONTRACTS = 1 << 12
MOST_SUSPECTS = 64


class CallRecord(Record):
    """The layout of `incidents.Call`, which explains the fields."""

    site: int = field(np.uint32)
    target: int = field(np.uint32)
    back: int = field(np.uint32)
    kind: int = field(np.uint32)
    last_site: int = field(np.uint32)
    sp: int = field(np.uint32)
    first_site: int = field(np.uint32)
    left_in_lr: int = field(np.uint32)
    keeps: int = field(np.uint32)
    depth: int = field(np.uint32)


class IncidentRecord(Record):
    """The layout of `incidents.Incident`, which explains the fields."""

    kind: int
    pc: int
    address: int
    value: int
    size: int
    channel: int
    frame: int
    status: int
    depth: int
    jump_site: int
    jump_target: int
    fingerprint: int
    registers: Any = array(np.uint32, 16)
    calls: Any = array(CallRecord, CALLS_KEPT)


class Notes(Record):
    """What the instrumentation remembers. It is part of a snapshot."""

    waited: int  # cycles of this frame spent asleep or in a waiting loop
    last_waited: int
    dma_sites: Any = array(np.int64, 4)  # the instruction that enabled each channel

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
    was_seen: int  # the first picture was visible, some time after it was set up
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

    seen_count: int
    seen: Any = array(np.int64, SEEN_SIZE)  # a hash set of the incidents that have been reported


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


class StoreRecord(Record):
    """The layout of `debugging.Store`."""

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
    is_load: int
    depth: int
    calls: Any = array(CallRecord, CALLS_KEPT)  # the innermost first


class Watchpoint(Record):
    address: int
    size: int
    accesses: int  # STORES and LOADS of `stops`
    at: int
    last: StoreRecord


class CallStack(Record):
    """The calls that have not returned, by their depth modulo MOST_CALLS. Part of a snapshot."""

    depth: int
    calls: Any = array(CallRecord, MOST_CALLS)
    kept: Any = array(np.uint32, MOST_CALLS, 16)  # the registers as each call began


class Checker(Record):
    enabled: int
    incident_count: int
    reports: int  # ever made, whether or not they were new
    incidents: Any = array(IncidentRecord, MOST_INCIDENTS)
    dismissed: Any = array(np.int64, DISMISSED_SIZE)  # a hash set of fingerprints, never full


class Debugger(Record):
    """`debugging.Debugging` explains the fields."""

    wants_pixel_writers: int  # see `Provenance.follow_bitmaps`
    stepping: int
    steps: int
    step_depth: int
    paused_at: int
    paused_for: int
    pause_on_write: int
    watches_loads: int
    changes_only: int  # a store of the value that is there goes unnoticed
    breakpoint_count: int
    watchpoint_count: int
    breakpoints: Any = array(np.int64, MOST_BREAKPOINTS)
    watchpoints: Any = array(Watchpoint, MOST_WATCHPOINTS)


class Output(Record):
    """What the program has printed and played since the host last took it."""

    print_count: int
    listening: int
    sound_rows: int
    prints: Any = array(np.uint8, PRINTS_KEPT, debug_port.LINE_SIZE)
    sound_log: Any = array(np.int64, SOUND_LOG_ROWS, 3)
