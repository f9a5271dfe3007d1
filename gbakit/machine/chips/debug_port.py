"""mGBA's debug registers, through which a program prints lines of text."""

from gbakit.machine.chips import clock
from gbakit.machine.native import compiled, inline
from gbakit.machine.state import PRINT_SIZE, PRINTED, PRINTS_KEPT, State

START, FLAGS, ENABLE, END = 0xFFF600, 0xFFF700, 0xFFF780, 0xFFF784  # offsets from 0x04000000
KNOCK, READY, SEND = 0xC0DE, 0x1DEA, 0x100


@inline
def answers(m: State, offset: int) -> bool:
    """Whether a load reads READY."""
    return offset == ENABLE and m.printing != 0


@compiled
def write(m: State, offset: int, value: int, mask: int) -> None:
    """A store of the bytes that `mask` covers."""
    if offset == ENABLE:
        m.printing = value & mask == KNOCK
    elif START <= offset < FLAGS:
        for byte in range(2):
            if mask >> 8 * byte & 1:
                m.print_text[offset - START + byte] = value >> 8 * byte
    elif offset == FLAGS and value & mask & SEND and m.printing and m.print_count < PRINTS_KEPT:
        for index in range(PRINT_SIZE):
            m.prints[m.print_count, index] = m.print_text[index]
            m.print_text[index] = 0
        m.print_count += 1
        clock.announce(m, PRINTED)
