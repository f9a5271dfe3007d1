"""The keyboard and gamepads."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pygame
from pygame._sdl2 import controller

from gbakit.base.language import tr
from gbakit.console.button_masks import button_mask
from gbakit.play.window.buttons import Buttons

# The same keys as in mGBA.
KEYS = {
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_x: "a",
    pygame.K_z: "b",
    pygame.K_a: "l",
    pygame.K_s: "r",
    pygame.K_RETURN: "start",
    pygame.K_KP_ENTER: "start",
    pygame.K_BACKSPACE: "select",
}
_PAD = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
    pygame.CONTROLLER_BUTTON_A: "a",
    pygame.CONTROLLER_BUTTON_B: "b",
    pygame.CONTROLLER_BUTTON_X: "b",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "l",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "r",
    pygame.CONTROLLER_BUTTON_START: "start",
    pygame.CONTROLLER_BUTTON_BACK: "select",
}
# For a pad whose layout SDL does not know, the commonest numbers.
_UNKNOWN_PAD = {0: "a", 1: "b", 2: "b", 4: "l", 5: "r", 6: "select", 7: "start"}
_UNKNOWN_PAD |= {8: "select", 9: "start"}
_AXES = {0: ("left", "right"), 1: ("up", "down")}
# A stick that rests near the threshold must not chatter.
_PUSHED, _RELEASED = 0.5, 0.35


def key_of(event: pygame.Event) -> int:
    """A key's code. On a keyboard with no Latin letters, that of the same key on a US one."""
    is_letter = pygame.KSCAN_A <= getattr(event, "scancode", 0) <= pygame.KSCAN_Z
    if is_letter and not 0 < event.key < 0x80:
        return int(pygame.K_a + event.scancode - pygame.KSCAN_A)
    return int(event.key)


class Controls:
    """Turns events into `buttons`. Pads can come and go; `notify` is told."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self.buttons = Buttons()
        self._notify = notify
        self._pads: dict[int, Any] = {}
        self._known: dict[int, Any] = {}
        with suppress(pygame.error):
            pygame.joystick.init()
            controller.init()

    def handle(self, event: pygame.Event) -> None:
        kind, pad = event.type, getattr(event, "instance_id", None)
        if kind in (pygame.KEYDOWN, pygame.KEYUP):
            key = key_of(event)
            self._set(("keyboard", key), kind == pygame.KEYDOWN, KEYS.get(key))
        elif kind == pygame.WINDOWFOCUSLOST:
            self._let_go("keyboard")
        elif kind == pygame.JOYDEVICEADDED:
            self._plug(event.device_index)
        elif kind == pygame.JOYDEVICEREMOVED and pad in self._pads:
            del self._pads[pad]
            self._known.pop(pad, None)
            self._let_go(pad)
            self._notify(tr("A gamepad was unplugged"))
        elif kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = kind == pygame.CONTROLLERBUTTONDOWN
            self._set((pad, event.button), down, _PAD.get(event.button))
        elif kind == pygame.CONTROLLERAXISMOTION:
            self._move(pad, event.axis, event.value / 32768)
        elif pad in self._pads and pad not in self._known:
            self._handle_unknown(event, pad)

    def _handle_unknown(self, event: pygame.Event, pad: int) -> None:
        if event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            down = event.type == pygame.JOYBUTTONDOWN
            self._set((pad, event.button), down, _UNKNOWN_PAD.get(event.button))
        elif event.type == pygame.JOYAXISMOTION:
            self._move(pad, event.axis, event.value)
        elif event.type == pygame.JOYHATMOTION:
            self._move(pad, 0, event.value[0], "hat")
            self._move(pad, 1, -event.value[1], "hat")

    def _plug(self, index: int) -> None:
        with suppress(pygame.error):  # it may be gone already
            stick = pygame.joystick.Joystick(index)
            pad = stick.get_instance_id()
            self._pads[pad] = stick
            if controller.is_controller(index):
                self._known[pad] = controller.Controller(index)
            self._notify(tr("Gamepad: {name}", name=stick.get_name()))

    def _set(self, source: tuple[object, ...], down: bool, button: str | None) -> None:
        self.buttons.set(source, button_mask(button) if down and button else 0)

    def _move(self, pad: object, axis: int, value: float, part: str = "stick") -> None:
        if axis in _AXES:
            source = (pad, part, axis)
            threshold = _RELEASED if source in self.buttons.sources else _PUSHED
            self._set(source, abs(value) > threshold, _AXES[axis][value > 0])

    def _let_go(self, device: object) -> None:
        for source in self.buttons.sources:
            if isinstance(source, tuple) and source[0] == device:
                self.buttons.set(source, 0)
