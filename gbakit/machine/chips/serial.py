"""The link port, with no cable in it."""

from gbakit import hardware as hw
from gbakit.machine.chips import clock, interrupts
from gbakit.machine.native import compiled, wide
from gbakit.machine.state import State

OWN_CLOCK, LINE_HIGH, START, WORD_MODE, MULTIPLAYER, IRQ = 1, 4, 0x80, 0x1000, 0x2000, 0x4000
GENERAL_PURPOSE = 0x8000  # in RCNT


@compiled
def control(m: State) -> None:
    """A store to SIOCNT. A transfer on the console's own clock reads ones; others never end."""
    value = wide(m.io[hw.SIOCNT >> 1]) | LINE_HIGH
    starts = value & (START | OWN_CLOCK | MULTIPLAYER) == START | OWN_CLOCK
    if starts and not m.io[hw.RCNT >> 1] & GENERAL_PURPOSE:
        value &= ~START
        if value & WORD_MODE:
            m.io[hw.SIODATA32 >> 1] = m.io[(hw.SIODATA32 >> 1) + 1] = 0xFFFF
        else:
            m.io[hw.SIODATA8 >> 1] |= 0xFF
        if value & IRQ:
            interrupts.request(m, hw.IRQ_SERIAL, m.clock)
            clock.set_deadline(m)
    m.io[hw.SIOCNT >> 1] = value
