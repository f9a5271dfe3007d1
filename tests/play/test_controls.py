import ctypes
import random
from itertools import pairwise
from pathlib import Path

import pygame
import pytest

from gbakit.console.button_masks import button_mask, button_names
from gbakit.play.window.buttons import Buttons
from gbakit.play.window.controls import Controls


def frames(buttons, count):
    return ["+".join(button_names(buttons.next_frame())) for _ in range(count)]


def test_taps_shorter_than_a_frame_all_arrive_in_order():
    buttons = Buttons()
    for name in ("down", "down", "a"):
        buttons.set(name, button_mask(name))
        buttons.set(name, 0)
    assert frames(buttons, 6) == ["down", "", "down", "a", "", ""]


def test_no_press_is_lost_or_invented():
    chance, buttons, down, presses, seen = random.Random(3), Buttons(), [0] * 4, [0] * 4, [0]
    for _ in range(2000):
        for bit in chance.choices(range(4), k=chance.choice([0, 0, 0, 1, 3])):
            down[bit] ^= 1
            presses[bit] += down[bit]
            buttons.set(bit, down[bit] << bit)
        seen.append(buttons.next_frame())
    seen += [buttons.next_frame() for _ in range(20)]
    assert [sum((b & ~a) >> bit & 1 for a, b in pairwise(seen)) for bit in range(4)] == presses


def test_of_two_opposite_directions_the_later_wins():
    buttons = Buttons()
    buttons.set("one", button_mask("left"))
    assert frames(buttons, 1) == ["left"]
    buttons.set("other", button_mask("right"))
    assert frames(buttons, 1) == ["right"]
    buttons.set("other", 0)
    assert frames(buttons, 1) == ["left"]


@pytest.fixture
def controls(monkeypatch, said):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.display.init()
    yield Controls(said.append)
    pygame.quit()


def held(controls):
    for event in pygame.event.get():
        controls.handle(event)
    return "+".join(button_names(controls.buttons.held))


def test_keys_work_on_a_russian_keyboard_and_are_let_go_with_the_focus(controls):
    controls.handle(pygame.Event(pygame.KEYDOWN, key=ord("ч"), scancode=pygame.KSCAN_X))
    assert held(controls) == "a"
    controls.handle(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert held(controls) == ""


@pytest.fixture
def sdl():
    """pygame's own SDL, which can plug in pads that exist only in software."""
    found = list(Path(pygame.__file__).parent.parent.glob("pygame_ce.libs/libSDL2-2*"))
    if not found:
        pytest.skip("this pygame does not carry its own SDL")
    library = ctypes.CDLL(str(found[0]))
    library.SDL_JoystickOpen.restype = ctypes.c_void_p
    return library


def test_a_pad_can_be_plugged_in_used_and_pulled_out(controls, sdl, said):
    for _ in range(2):
        index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        assert held(controls) == ""
        assert said[-1].startswith("Gamepad: ")
        pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
        sdl.SDL_JoystickSetVirtualButton(pad, pygame.CONTROLLER_BUTTON_START, 1)
        for push, wanted in ((-14_000, "start"), (-30_000, "start+up"), (-14_000, "start+up")):
            sdl.SDL_JoystickSetVirtualAxis(pad, 1, push)
            assert held(controls) == wanted
        sdl.SDL_JoystickDetachVirtual(index)
        assert held(controls) == ""
        assert said[-1] == "A gamepad was unplugged"


def test_a_pad_of_unknown_layout_works_too(controls, sdl, monkeypatch):
    monkeypatch.setattr("pygame._sdl2.controller.is_controller", lambda _: False)
    index = sdl.SDL_JoystickAttachVirtual(0, 2, 10, 1)
    held(controls)
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
    sdl.SDL_JoystickSetVirtualButton(pad, 0, 1)
    sdl.SDL_JoystickSetVirtualHat(pad, 0, pygame.HAT_LEFTUP)
    assert held(controls) == "a+left+up"
    sdl.SDL_JoystickDetachVirtual(index)
