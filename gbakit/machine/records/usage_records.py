"""The records for the checks of how a program uses sound, DMA, interrupts and its routines."""

from typing import Any

import numpy as np

from gbakit.machine.incidents import MOST_RULES, MOST_SUBJECTS
from gbakit.machine.native import Record, array

MOST_BOUNDARIES = 1 << 14
SUBJECT_SLOTS, RECENT_BOUNDARIES = 512, 256
ARGUMENTS = 4  # r0 to r3


class RuleRecord(Record):
    """The layout of `survey.Rule`, which explains the fields."""

    subject: int
    kind: int
    others: int
    rivals: int
    register: int
    low: int
    high: int
    spare_bits: int


class Limits(Record):
    """A subject's rules about plain numbers: a register less `low` may be up to `span`."""

    low: Any = array(np.uint32, ARGUMENTS)
    span: Any = array(np.uint32, ARGUMENTS)
    spare_bits: Any = array(np.uint32, ARGUMENTS)


class RuleBook(Record):
    """What the host has read in routine headers and labels. Tables are in order of address."""

    subject_count: int
    rule_count: int
    boundary_count: int
    subjects: Any = array(np.uint32, MOST_SUBJECTS)  # the routines and variables that rules name
    first_rules: Any = array(np.uint16, MOST_SUBJECTS + 1)  # of each subject
    subject_ends: Any = array(np.uint32, MOST_SUBJECTS)
    settling: int  # a bit for each subject that a rule of the kind CALLED_LATER names
    rules: Any = array(RuleRecord, MOST_RULES)
    boundaries: Any = array(np.uint32, MOST_BOUNDARIES)  # labels, and where memories end

    # Worked out from the above by compiled code.
    subject_slots: Any = array(np.uint8, SUBJECT_SLOTS)  # a hash table of 1 + their numbers
    simple: int  # a bit for each subject of which a frame's later uses need only `limits`
    limits: Any = array(Limits, MOST_SUBJECTS)
    recent_boundaries: Any = array(np.int64, RECENT_BOUNDARIES)  # an address above its boundary


class RuleProgress(Record):
    """How far one rule is from being broken."""

    site: int  # the use that is waiting for another call, or 0
    since: int  # the step of that use; for other rules, of the last breach
    serial: int  # at the last use: Calls.serial, when the CPU had last waited, or the argument
    count: int  # of breaches in a row, or of frames with the call that is waited for
    lost_site: int  # the use that a rival has undone
    lost_at: int  # the step
    losses: int


class Calls(Record):
    """Uses of the subjects: calls of routines, loads of variables. Sets have a bit for each."""

    serial: int  # counts uses
    ever: int
    this_frame: int
    judged: int  # simple subjects whose rules about calls have nothing more to do for now
    waiting_rules: int  # how many have a `site`
    values_shown: int  # arguments that were reported only to be looked at
    serials: Any = array(np.uint32, MOST_SUBJECTS)  # of each one's last use
    frames: Any = array(np.uint32, MOST_SUBJECTS)  # in how many each was used
    progress: Any = array(RuleProgress, MOST_RULES)


class Voice(Record):
    """A tone channel or a FIFO, until it has first been heard."""

    is_heard: int
    was_heard: int  # and then it was played with the chip off, or sent to no speaker
    is_playing: int  # as far as the program can tell
    first_obstacle: int  # when it was started
    obstacle: int  # when the last frame ended
    steps: int  # for which it has been playing unheard
    is_prompted: int  # it was started more than once, or while a button was down
    feeder: int  # the DMA channel of a FIFO, or -1 for the CPU
    reports: int


class Transfer(Record):
    """What has been stored to a DMA channel's registers since it was last switched on."""

    count: int  # with the bits that the channel does not have
    addresses: int  # a bit each for a new source and a new destination
    control_site: int  # the last store to its count or control
    is_rearmed: int  # it was switched on while it was on
    stale_frames: int  # for which it has gone on with its old source
    unstarted_steps: int  # from 1, since it was given all but the enable bit
    start: int  # the source with which a repeating transfer began
    limit: int  # the next boundary after that, or 0
    frames_past: int


class Usage(Record):
    """Part of a snapshot."""

    steps: int  # frames in which the program waited; in others it is still loading
    has_read_keys: int
    crossings: int  # copies over a boundary that have been reported
    lost_writes: int  # a bit for each halfword from SOUND1CNT_L, stored while the chip was off
    handler_cycles: int  # of this frame
    handler_length: int  # in cycles, the last time
    last_sources: int  # the interrupts that it served then
    starved_frames: int
    served: int  # the interrupts that have ever been taken or acknowledged
    unserved: int  # those that were partly set up at the last look
    timers_read: int
    timers_run: int
    voices: Any = array(Voice, 6)
    transfers: Any = array(Transfer, 4)
    calls: Calls
