"""The records of the CPU, the bus, the scheduler, and the run that the host has asked for."""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.native import Record, array, field, overlay

# The events, in the order in which those that are due are handled: see system/events.py.
LCD_EVENT, TIMER_EVENT, EVENT_COUNT = range(3)

# Run.missing, with the stop reason NOT_EMULATED.
BIOS_FUNCTION, MEMORY_CONTROL, CARTRIDGE_DMA, ENGINE_FAULT, CLOCK_INTERRUPT = range(5)
# Run.leave: why a store ends its segment.
FOR_HARDWARE, FOR_CODE = 1, 2


class Cpu(Record):
    lead: int  # of the cartridge over the CPU, in cycles: see core/prefetch.py
    pc: int  # with bit 0 set in Thumb state
    control: int  # the low byte of CPSR, without the state bit
    flags: int  # the top of CPSR, between runs
    fetched: int  # FETCHED of records/ir.py, if the instruction at pc has had its first cycle
    single_steps_left: int  # instructions to run one by one before the next look at the clock
    expects_interrupt: int  # one may come between those instructions, and is then taken
    asleep: int  # 0, or HALTED, STOPPED or CRASHED
    pipeline_at: int
    pipeline_left: int
    pipeline: Any = array(np.int64, 2)  # instructions fetched before a store changed them
    captured: Any = array(np.int64, 2)
    registers: Any = array(np.uint32, 16)  # between runs
    banks: Any = array(np.uint32, 6, 8)  # for each mode: r8 to r14, then SPSR


class Region(Record):
    """16 MiB of addresses. Below its limits an access goes straight to State.bytes."""

    base: int = field(np.uint32)
    mask: int = field(np.uint32)
    readable: int
    writable: int = field(np.int32)
    seen_as: int = field(np.int32)  # its bit of `Operation.seen`
    byte_writable: int = field(np.uint32)
    first16: int = field(np.int8)  # cycles of an access that is not sequential
    next16: int = field(np.int8)
    first32: int = field(np.int8)
    next32: int = field(np.int8)
    cycles: Any = overlay("first16", 0, np.uint32, 1)  # those four


class Bus(Record):
    regions: Any = array(Region, 256)
    bios_word: int  # what a read of the BIOS gives from outside it
    memory_control: int


class Scheduler(Record):
    next_event: int  # the earliest of `due`, as of the last `scheduler.reschedule`
    due: Any = array(np.int64, EVENT_COUNT)  # the time of each event, or NEVER


class Run(Record):
    """The limits of the run under way."""

    deadline: int  # when the block hook must next ask the scheduler
    interrupt_at: int  # no interrupt is due sooner
    horizon: int  # when something next happens
    pause: int  # when DMA and sleep must next ask the scheduler
    leave: int
    stop_frame: int
    stop_clock: int
    stop_reasons: int
    calling: int  # a jump to RETURN_TO_HOST stops it
    missing: int
    missing_detail: int
    missing_at: int


class Drawing(Record):
    """Which pictures the host wants."""

    every_picture: int  # since the run may stop in mid-frame
    early_draws: int  # frames that a store made the renderer draw, since anyone looked
    blind: int  # such a store loses the picture instead: see replay.py
    picture_lost: int


EARLIER_PLACES = 4  # of one sprite in one frame, that are kept


class Beam(Record):
    """How far the renderer has got with `State.picture`."""

    drawn: int  # lines
    picture_start: int  # the time of line 0
    prepared_line: int  # the one whose sprites come from `prepared_oam`, or -1
    prepared_oam: Any = array(np.uint16, hw.OAM_SIZE // 2)
    # For each sprite, the attributes with which it was on the screen before OAM was changed.
    earlier_counts: Any = array(np.uint8, hw.OAM_SIZE // 8)
    earlier_sprites: Any = array(np.int64, EARLIER_PLACES * hw.OAM_SIZE // 8)
    shown: Any = array(np.uint16, hw.HEIGHT * hw.WIDTH)  # the last whole picture, in mid-frame
