"""A window that plays a program."""

import pygame

from gbakit.console import Console, button_mask
from gbakit.screen import to_rgb

_KEYS = {"x": "a", "z": "b", "a": "l", "s": "r", "return": "start", "backspace": "select"} | {
    name: name for name in ("up", "down", "left", "right")
}


def play(console: Console) -> None:
    """Play until the window is closed."""
    pygame.display.init()
    window, clock = pygame.display.set_mode((720, 480)), pygame.time.Clock()
    while not pygame.event.get(pygame.QUIT):
        down = pygame.key.get_pressed()
        console.keys = button_mask(*(b for k, b in _KEYS.items() if down[pygame.key.key_code(k)]))
        console.run(1)
        picture = pygame.surfarray.make_surface(to_rgb(console.screen.array.T))
        pygame.transform.scale(picture, window.get_size(), window)
        pygame.display.flip()
        clock.tick(60)
