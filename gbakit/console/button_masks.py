"""The buttons by name, and as the bits of a mask."""

from gbakit.base.language import tr
from gbakit.errors import InputError

# In the order of their bits in KEYINPUT.
BUTTONS = ("a", "b", "select", "start", "right", "left", "up", "down", "r", "l")
_BITS = {name: 1 << bit for bit, name in enumerate(BUTTONS)}


def button_mask(*buttons: str) -> int:
    """The KEYINPUT bits of the named buttons, with 1 for down."""
    mask = 0
    for button in buttons:
        bit = _BITS.get(str(button).lower())
        if bit is None:
            message = tr(
                "there is no button '{name}'; the buttons are {buttons}",
                name=button,
                buttons=", ".join(BUTTONS),
            )
            raise InputError(message, name="unknown-button")
        mask |= bit
    return mask


def parse_buttons(text: str) -> int:
    """The mask of buttons as people type them: "a+right", "a, b" or "a b"."""
    return button_mask(*text.replace("+", " ").replace(",", " ").split())


def button_names(mask: int) -> tuple[str, ...]:
    """The names of the buttons whose bits are set in `mask`."""
    return tuple(name for name, bit in _BITS.items() if mask & bit)
