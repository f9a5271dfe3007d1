"""The buttons, and their interrupt."""

from gbakit import hardware as hw
from gbakit.machine.chips import clock, interrupts
from gbakit.machine.native import compiled, wide
from gbakit.machine.state import State

ALL = 0x3FF
IRQ, ALL_OF = 0x4000, 0x8000  # in KEYCNT


@compiled
def test(m: State) -> None:
    """Interrupt if the buttons that KEYCNT names are down."""
    control = wide(m.io[hw.KEYCNT >> 1])
    down = m.keys & control
    if control & IRQ and (down == control & ALL if control & ALL_OF else down != 0):
        interrupts.request(m, hw.IRQ_KEYPAD, m.clock)
        clock.set_deadline(m)


@compiled
def press(m: State, keys: int) -> None:
    """Set which buttons are down."""
    if keys != m.keys:
        m.keys = keys
        test(m)
