"""The intermediate representation of translated code. It is no part of a snapshot."""

from typing import Any

import numpy as np

from gbakit.machine.memory_map import PAGE_SHIFT, ROM_AT
from gbakit.machine.native import Record, array, field, overlay
from gbakit.machine.polling import Polled

# Unicorn's register file, as 32-bit words. The five after pc are AArch64's, and so are free.
SCRATCH, ZERO, SINK, LENT, SHIFTED = 16, 17, 18, 19, 20
CARRY, OVERFLOW, NEGATIVE, NONZERO = 130, 131, 132, 133


# A segment is a run of instructions. Its operations come first and run in the block hook; its
# arithmetic and its last branch follow, as ARM code in a slot of Unicorn's only memory.
SLOT_SHIFT = 8
SLOT_WORDS = 32  # from where it starts: see segments.start
SLOTS = 1 << 16
EXIT_WORD = SLOT_WORDS - 1  # holds where an indirect jump goes, or a patched segment's BODY
MOST_OPERATIONS = 13
MOST_INSTRUCTIONS = 32
PATCHED_OFTEN = 4

# A segment's key is its address, with bit 0 set in Thumb state, and one of these above that.
SINGLE = 1 << 32  # just one instruction
TAIL = 1 << 33  # the end of an instruction that borrowed a register to stand for pc
TAIL_JUMPS, TAIL_RESTORES, TAIL_REGISTER_SHIFT = 1 << 34, 1 << 35, 36
FETCHED = 1 << 40  # its first fetch has been paid for, since DMA came after that
BODY, BODY_OWNER_SHIFT = 1 << 41, 42  # a version of a patched slot's code, by its hash

(
    SET, SUM, LITERAL, LOAD32, LOAD16, LOAD8, LOAD_SIGNED16, LOAD_SIGNED8, LOAD_MANY,
    MULTIPLY, SHIFT,
    STORE32, STORE16, STORE8, STORE_MANY, SWAP, READ_STATUS, WRITE_STATUS, MOVE,
    JUMP, SOFTWARE_INTERRUPT, UNDEFINED, CRASH,
    CONDITIONAL, END,
) = range(25)  # fmt: skip
SIZES = {
    LOAD32: 4, LOAD16: 2, LOAD8: 1, LOAD_SIGNED16: 2, LOAD_SIGNED8: 1, LOAD_MANY: 4,
    STORE32: 4, STORE16: 2, STORE8: 1, STORE_MANY: 4,
}  # fmt: skip
HANDLERS = 256  # see handlers.py

PLAIN_CALL, FIRST_SUBJECT = 1, 2  # in Segment.branch_hook: see instrumentation/header_checks.py

# Operation.flags
EXCHANGES, RESTORES, RETURNS, LINKS, USER_BANK, STORES_BASE, SAVED_STATUS = 1, 2, 4, 8, 16, 32, 64
# Operation.seen: the plain memory that it has reached, and whether the instrumentation follows that
SEEN_EWRAM, SEEN_IWRAM, SEEN_ROM, SEEN_ELSEWHERE, SEEN_FOLLOWED = 1, 2, 4, 8, 16


class Operation(Record):
    """What the hook does for an instruction. An address is rn + (constant + rm * scale)."""

    handler: int  # the host address of the function that does it
    kind: int = field(np.uint8)
    condition: int = field(np.uint8)
    rd: int = field(np.uint8)  # for a block transfer, how many registers it moves
    rn: int = field(np.uint8)
    rm: int = field(np.uint8)
    writeback: int = field(np.uint8)  # the register that takes the address, or SINK
    indexed: int = field(np.int8)  # -1 to use the address; 0 to use rn, as after `[rn], #4`
    seen: int = field(np.uint8)  # for the recompiler
    constant: int = field(np.int32)
    scale: int = field(np.int32)  # for a block transfer, what the base moves by
    pc: int = field(np.uint32)
    registers: int = field(np.int32)  # a block's list, with SCRATCH for pc; a sum's instruction
    # For FILL, `registers` is the low 16 bits of the loop's `subs`.
    before: int = field(np.int16)  # cycles since the operation before, with this one's fetch
    slack: int = field(np.uint16)  # how many of those the prefetch buffer can save
    # As the functions of core/prefetch.py give them for its address:
    longest_lead: int = field(np.int8)
    out_of_sequence: int = field(np.int8)
    halfword_cycles: int = field(np.int8)
    flags: int = field(np.uint8)
    words: Any = overlay("kind", 0, np.int64, 4)


class Segment(Record):
    fresh: int  # the epoch up to which the hook may run it without asking
    stalls: int  # of the prefetch that its branch cuts short
    taken: int = field(np.uint16)  # the slot that its direct branch goes to, or 0
    refill: int = field(np.int8)  # the cycles that taking the branch adds
    branch_hook: int = field(np.uint8)  # not 0 if the instrumentation must hear of its branch
    link: int = field(np.uint32)  # the return address, if the branch is a call
    guess: int = field(np.uint16)  # the slot that its indirect jump most often goes to, or 0
    longest: int = field(np.int16)  # cycles until its last instruction begins, at the most
    guess_key: int = field(np.uint32)
    keeps: int = field(np.uint16)  # as a routine, the registers that its header says it keeps
    translation: int = field(np.uint16)  # its number in records/translations.py, or 0
    key: int
    function: int  # that translation's, and its entry, which are here to be near
    entry: int = field(np.uint16)
    following: int = field(np.uint16)  # the slot that it falls into, or 0
    runs: int = field(np.uint32)  # outside recompiled code
    count: int = field(np.uint8)  # of operations
    length: int = field(np.uint8)  # in instructions; 0 until it is decoded
    arithmetic: int = field(np.uint8)  # words of ARM code before its branches
    condition: int = field(np.uint8)  # of its direct branch
    rival: int = field(np.uint16)  # the second most frequent target of its indirect jump
    lead: int = field(np.uint16)  # how many more jumps have gone to the rival than elsewhere
    has_run: int = field(np.uint8)  # since wait_checks.py last cleared this and `fresh`
    patches: int = field(np.uint8)  # how often its ARM code has changed, up to a limit
    guesses: int = field(np.uint8)  # how often the guess has changed
    inputs: int = field(np.int16)  # for a waiting loop, the registers that it depends on; else -1
    checked: int  # the epoch up to which it is known to match memory; -1 if it is not
    setting: int  # that it was decoded in (see segments.py); -1 if that would not be enough
    digest: int  # of all that a translation depends on; 0 if it can have none
    slow_runs: int = field(np.uint32)  # how many of its accesses took the slow path
    misses: int = field(np.uint32)  # how often its translation was not ready for what happened
    choices: int = field(np.uint32)  # how often an access has chosen a handler, since decoding
    ewram_cycles: int = field(np.uint32)  # `Region.cycles`, as it was decoded
    rom_cycles: int = field(np.uint32)
    operations: Any = array(Operation, MOST_OPERATIONS + 1)
    padding: Any = array(np.uint8, 16)  # to a whole number of the host's cache lines
    words: Any = overlay("fresh", 0, np.uint32, 176)  # all of it


class Draft(Record):
    """A segment while it is decoded. Register sets have the flags in bits 24 to 27."""

    pc: int
    pc_value: int  # what the instruction reads in pc
    condition: int
    words: int
    cycles: int  # since the last operation
    slack: int
    lead: int  # what the last instruction has added to it with no operation
    reads: int  # of this instruction
    writes: int
    inputs: int  # read by the segment before it wrote them
    written: int
    code_reads: int  # of the ARM code so far
    code_writes: int
    ending: int
    target: int
    link: int
    long_call: int  # what the first half of a Thumb `bl` left in lr, or -1
    code: Any = array(np.uint32, SLOT_WORDS)


class KnownWait(Record):
    """The half-lines of a frame during which a loop that polls the display goes round again."""

    slot: int
    settings: int
    registers: Any = array(np.uint32, 16)
    loops: Any = array(np.int64, 8)


class Lap(Record):
    """The CPU as it last entered a loop that may be waiting."""

    slot: int
    clock: int
    lead: int
    patience: int
    status: int
    registers: Any = array(np.uint32, 16)
    banks: Any = array(np.uint32, 6, 8)


class Idle(Record):
    """The search for loops that only wait: see cpu/idle_loops.py."""

    changed: int  # not 0 if memory or a chip has changed during this lap
    switched_mode: int  # not 0 if the banks may have changed since `probe` copied them
    probe_at: int  # when next to try whether the running loop waits
    polled: Polled
    wait: Lap  # of a loop that decoding showed to be a wait
    probe: Lap  # of any other


class Translator(Record):
    """Where the run is in the translated code."""

    unicorn: int  # the engine's handle
    register_file: int  # the host address of Unicorn's
    kept_flag: int  # Z, while an indirect jump has borrowed it
    previous: int  # the slot that ran last, or 0 after a detour
    last: int  # the slot that ran last before the latest detour
    whole: int  # the segment that single instructions are standing in for
    admitted: int  # the slot that a detour is on its way to
    rewritten: int  # decoding has just changed code that Unicorn had translated
    is_away: int  # cpu/recompiled.py is choosing the segments, rather than Unicorn
    jumped_to: int  # meanwhile, the slot that an indirect jump has led to
    rewrote: int  # how far past the running instruction a store changed code
    epoch: int  # counts changes to code
    slots_used: int


class CodeCache(Record):
    """Translated code. From `slot_table` on, a next console with the same ROM keeps it."""

    handlers: Any = array(np.int64, HANDLERS)
    draft: Draft
    known_waits: Any = array(KnownWait, 32)
    page_epochs: Any = array(np.int64, ROM_AT >> PAGE_SHIFT)
    slot_table: Any = array(np.uint16, 2 * SLOTS)
    segments: Any = array(Segment, SLOTS)
    code: Any = array(np.uint32, SLOTS << (SLOT_SHIFT - 2))
