"""What the machine reports to the checks: incidents, and the calls that led to them."""

from typing import NamedTuple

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
    FATAL_LINE,
    REVIEW, SPILT_ATTRIBUTE, UNSAFE_LZ77,
) = range(42)  # fmt: skip

# Those of gbakit.checks.usage.
(
    RULE_BROKEN, UNHEARD, SAMPLE_PLAYED, BUTTONS_READ,
    DMA_COUNT_SPILLS, DMA_TO_ONE_PLACE, READS_PAST, WRITES_PAST,
    DMA_RUNS_ON, DMA_NOT_RESTARTED, DMA_NOT_STARTED,
    STARVED, HANDLER_STUCK, INTERRUPT_UNSERVED, TIMER_UNSTARTED,
    SOUND_STORE_LOST, ODD_HBLANK_DMA,
) = range(96, 113)  # fmt: skip

# Why a note or a sample is not heard.
(
    MASTER_OFF, NOT_ROUTED, NO_VOLUME, NOT_STARTED, WAVE_OFF, FLAT_WAVE, SWEPT_AWAY,
    TIMER_STOPPED, OTHER_TIMER, TIMER_CASCADES, ODD_RATE,
    NOT_TO_FIFO, WRONG_DMA_CHANNEL, WRONG_DMA_TIMING, NO_REPEAT, SOURCE_FIXED,
) = range(1, 17)  # fmt: skip

# The kinds of rule in a routine's header: see `survey.Rule`. Those about arguments come last.
(
    CALLED, CALLED_FIRST, CALLED_FIRST_EACH_FRAME, CALLED_EACH_FRAME, CALLED_LATER,
    ONCE_A_FRAME, NOT_EACH_FRAME, IN_VBLANK, HOLDS_BUTTONS,
    VALUE_INSIDE, VALUE_OUTSIDE, VALUE_TO_SHOW, VALUE_STRING,
) = range(13)  # fmt: skip
MOST_RULES, MOST_SUBJECTS = 256, 63

# What the source put at an address. For code, it is 1 + bit 0 of pc.
UNKNOWN, ARM, THUMB, DATA = range(4)

# Why a picture is hidden.
BLANKED, NO_SUCH_MODE, NO_LAYER, NO_COLOURS, OTHER_PAGE, NO_SCALE, SPRITES_OFF, FADED = range(1, 9)

# What is wrong with a sprite's attribute.
NEGATIVE_X, NEGATIVE_Y, NO_SUCH_SHAPE, NO_SUCH_SPRITE_MODE = range(4)

# In the BIOS: the instruction that calls the program's interrupt handler, and the next one.
HANDLER_CALL, HANDLER_RETURN = 0x134, 0x138

# The numbers of the BIOS calls that the checks follow.
HALT, STOP, INTR_WAIT, VBLANK_INTR_WAIT, DIV, DIV_ARM, CUSTOM_HALT = 2, 3, 4, 5, 6, 7, 0x27
RESETS = (0x00, 0x26)

# Call.kind
ROUTINE, INTERRUPT, BIOS_CALL = 0, 1, 2

MOST_CALLS = 256  # deeper calls take the places of the outermost
CALLS_KEPT = 16  # with an incident

SHORT_WAIT, LONG_WAIT = 3, 64  # frames of one wait after which it is reported, once for each


class Call(NamedTuple):
    """A routine or exception that has not returned. Addresses have bit 0 set for Thumb code."""

    site: int
    target: int
    back: int
    kind: int
    last_site: int  # the last call that this one made
    sp: int
    first_site: int
    left_in_lr: int  # by that last call, when it returned
    keeps: int  # a bit for each register that it must give back unchanged
    depth: int  # differs from its own, once a deeper call has taken its place


class Incident(NamedTuple):
    """Something odd that an instruction, or a DMA channel that it started, did."""

    kind: int
    pc: int
    address: int
    value: int
    size: int
    channel: int  # of DMA, or -1
    frame: int
    status: int  # CPSR
    depth: int  # of calls
    jump_site: int  # the last indirect jump that was not an ordinary return
    jump_target: int
    fingerprint: int  # a hash of its first five numbers and its call; see `Checking.dismiss`
    registers: list[int]
    calls: list[Call]  # the innermost first; then, if there is room, one for the outermost code
