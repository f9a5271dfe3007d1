"""The buttons, and their interrupt."""

from gbakit import hardware as hw
from gbakit.machine.chips import clock, interrupts
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.state import State

ALL = 0x3FF
IRQ, ALL_OF = 0x4000, 0x8000  # in KEYCNT


@inline
def repeats(m: State) -> bool:
    """Whether any of the buttons that interrupt is held, which it then does in every frame."""
    control = wide(m.io[hw.KEYCNT >> 1])
    return control & (IRQ | ALL_OF) == IRQ and m.keys & control != 0


@compiled
def test(m: State) -> None:
    """Interrupt if the buttons that KEYCNT names are down."""
    control = wide(m.io[hw.KEYCNT >> 1])
    if repeats(m) or (control & (IRQ | ALL_OF) == IRQ | ALL_OF and not ~m.keys & control & ALL):
        interrupts.request(m, hw.IRQ_KEYPAD, m.clock)
        clock.set_deadline(m)


@compiled
def press(m: State, keys: int) -> None:
    """Set which buttons are down."""
    if keys != m.keys:
        m.keys = keys
        test(m)
