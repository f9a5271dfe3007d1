"""Drawing the window: the picture, the controls under it, and the panel beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from gbakit.base.colours import to_rgb
from gbakit.base.language import tr
from gbakit.console.button_masks import button_mask
from gbakit.debug.viewer.blocks import Block
from gbakit.hardware import HEIGHT, WIDTH
from gbakit.play.window.lettering import ACCENT, BACK, COLOURS, EDGE, PANEL, RAISED, Lettering
from gbakit.play.window.page_view import PageView
from gbakit.play.window.panel import Row

PANEL_WIDTH, BAR_HEIGHT, MARGIN = 380, 88, 16


def _buttons() -> list[tuple[str, str, tuple[str, ...]]]:
    """Each button's name, the key for it, and the buttons that light it."""
    return [
        (tr("Pad"), tr("Arrows"), ("up", "down", "left", "right")),
        ("A", "X", ("a",)),
        ("B", "Z", ("b",)),
        ("L", "A", ("l",)),
        ("R", "S", ("r",)),
        ("Start", "Enter", ("start",)),
        ("Select", "Backspace", ("select",)),
    ]


@dataclass(frozen=True)
class Scene:
    """All that there is to draw. A `message` takes the place of the picture."""

    picture: np.ndarray | None
    title: str
    state: Row
    rows: Sequence[Row]
    message: Sequence[Row]
    notice: str
    keys: int
    commands: Sequence[tuple[str, str]]
    #: A panel of the viewer, by name and drawn. It takes the room, and the picture moves aside.
    page: tuple[str, Block] | None = None


def window_size(scale: int, panel: bool = True) -> tuple[int, int]:
    return WIDTH * scale + PANEL_WIDTH * panel, HEIGHT * scale + BAR_HEIGHT * panel


def picture_area(room: pygame.Rect) -> pygame.Rect:
    """The largest place in `room` where every pixel is the same whole number of pixels."""
    scale = max(1, min(room.width // WIDTH, room.height // HEIGHT))
    area = pygame.Rect(0, 0, WIDTH * scale, HEIGHT * scale)
    area.center = room.center
    return area


class View:
    """`scroll` is how far down the message, or else the panel, has been moved."""

    def __init__(self, unit: float = 1) -> None:
        self.unit = unit
        self.scroll = 0
        self._text = Lettering(unit)
        self._large_text = Lettering(unit * 1.2)
        self._px = self._text.px
        self.pages = PageView(self._text)
        self._picture_area = pygame.Rect(0, 0, 0, 0)
        self._small = pygame.Surface((WIDTH, HEIGHT), depth=32)
        red, green, blue = to_rgb(np.arange(0x8000)).astype(np.uint32).T
        shifts = self._small.get_shifts()
        self._colours = (red << shifts[0]) | (green << shifts[1]) | (blue << shifts[2])
        self._large = self._small.copy()
        self._bar: tuple[object, pygame.Surface] = (None, self._small)

    def room(self, on: pygame.Surface, panel: bool) -> pygame.Rect:
        """What the panel and the controls leave."""
        room, px = on.get_rect(), self._px
        if panel:
            room.size = max(1, room.width - px(PANEL_WIDTH)), max(1, room.height - px(BAR_HEIGHT))
        return room

    def pixel_at(self, position: tuple[int, int]) -> tuple[int, int] | None:
        """Which pixel of the game's screen was last drawn there."""
        area = self._picture_area
        if not area.collidepoint(position):
            return None
        scale = area.width // WIDTH
        return (position[0] - area.left) // scale, (position[1] - area.top) // scale

    def draw(self, on: pygame.Surface, scene: Scene, panel: bool = True) -> None:
        room, px = self.room(on, panel), self._px
        area, self._picture_area = picture_area(room), pygame.Rect(0, 0, 0, 0)
        if area != room or scene.picture is None or scene.message or scene.page:
            on.fill(BACK, room)
        if scene.message:
            self._scrolled(on, scene.message, room.inflate(-px(56), -px(48)), self._large_text)
        elif scene.page:
            self.pages.draw(on, room, *scene.page)
        elif scene.picture is not None:
            self._picture(on, area, scene.picture)
        if panel:
            on.blit(self._controls(room.width, scene), room.bottomleft)
            self._panel(on, pygame.Rect(room.right, 0, px(PANEL_WIDTH), on.height), scene)
        if scene.notice:
            self._notice(on, scene.notice)

    def _notice(self, on: pygame.Surface, notice: str) -> None:
        """At the foot of the panel, where it hides nothing of the game."""
        px, rows = self._px, [Row(notice)]
        box = pygame.Rect(0, 0, px(PANEL_WIDTH - 3 * MARGIN), 0)
        box.height = self._text.draw(rows, on, box, 0)
        box.midbottom = (on.width - px(PANEL_WIDTH // 2), on.height - px(MARGIN + 4))
        pygame.draw.rect(on, EDGE, box.inflate(px(24), px(16)), border_radius=px(8))
        self._text.draw(rows, on, box, 0)

    def _picture(self, on: pygame.Surface, area: pygame.Rect, picture: np.ndarray) -> None:
        self._picture_area = area
        pygame.surfarray.blit_array(self._small, self._colours[picture & 0x7FFF].T)
        if self._large.size != area.size:
            self._large = pygame.Surface(area.size, 0, self._small)
        on.blit(pygame.transform.scale(self._small, area.size, self._large), area)

    def _scrolled(
        self, on: pygame.Surface, rows: Sequence[Row], area: pygame.Rect, text: Lettering
    ) -> None:
        height = text.draw(rows, on, area, self.scroll)
        self.scroll = max(0, min(self.scroll, height - area.height))
        if height > area.height > 0:
            top, length = (n * area.height // height for n in (self.scroll, area.height))
            thumb = (area.right + self._px(8), area.top + top, self._px(4), length)
            pygame.draw.rect(on, EDGE, thumb, border_radius=self._px(2))

    def _panel(self, on: pygame.Surface, area: pygame.Rect, scene: Scene) -> None:
        px = self._px
        on.fill(PANEL, area)
        on.fill(EDGE, (area.left, 0, 1, area.height))
        inside = area.inflate(-2 * px(MARGIN), -2 * px(MARGIN))
        word = self._text.render(scene.state.text, "key", BACK)
        box = word.get_rect(midright=(inside.right - px(9), inside.top + px(11)))
        chip = box.inflate(px(18), px(7))
        pygame.draw.rect(on, COLOURS[scene.state.style], chip, border_radius=px(11))
        on.blit(word, box)
        title = self._text.shortened(scene.title, "title", chip.left - inside.left - px(12))
        on.blit(title, title.get_rect(midleft=(inside.left, box.centery)))
        inside.top, inside.height = inside.top + px(30), inside.height - px(30)
        if scene.page and scene.picture is not None:
            small = picture_area(pygame.Rect(inside.topleft, (inside.width, px(HEIGHT))))
            self._picture(on, small, scene.picture)
            inside.top, inside.height = small.bottom + px(8), inside.bottom - small.bottom - px(8)
        if scene.message:
            self._text.draw(scene.rows, on, inside, 0)
        else:
            self._scrolled(on, scene.rows, inside, self._text)

    def _controls(self, width: int, scene: Scene) -> pygame.Surface:
        """The buttons, lit while they are down, and then the window's own keys."""
        wanted = (width, scene.keys, scene.commands)
        if self._bar[0] != wanted:
            px, render = self._px, self._text.render
            bar = pygame.Surface((width, px(BAR_HEIGHT)), depth=32)
            bar.fill(PANEL)
            bar.fill(EDGE, (0, 0, width, 1))
            buttons = [
                self._pair(
                    render(f"{name} =", "heading"), key, bool(scene.keys & button_mask(*lit))
                )
                for name, key, lit in _buttons()
            ]
            commands = [self._pair(render(does, "small"), key) for key, does in scene.commands]
            lines = self._lines(buttons, width) + self._lines(commands, width)
            for number, line in enumerate(lines):
                gap = min(px(26), (width - px(16) - sum(p.width for p in line)) // len(line))
                x = (width - sum(pair.width + gap for pair in line) + gap) // 2
                y = bar.height * (2 * number + 1) // (2 * len(lines))
                y += px(4) * (len(lines) - 1 - 2 * number) // len(lines)
                for pair in line:
                    x = bar.blit(pair, pair.get_rect(midleft=(x, y))).right + gap
            self._bar = (wanted, bar)
        return self._bar[1]

    def _lines(self, pairs: list[pygame.Surface], width: int) -> list[list[pygame.Surface]]:
        needed = sum(pair.width + self._px(8) for pair in pairs) + self._px(16)
        if len(pairs) == 1 or needed <= width:
            return [pairs]
        half = (len(pairs) + 1) // 2
        return [pairs[:half], pairs[half:]]

    def _pair(self, label: pygame.Surface, key: str, lit: bool = False) -> pygame.Surface:
        """What a key does, and then the key, drawn as one."""
        px = self._px
        name = self._text.render(key, "key", BACK if lit else "")
        cap = pygame.Rect(label.width + px(5), 0, max(px(20), name.width + px(10)), px(19))
        pair = pygame.Surface((cap.right, cap.height), depth=32)
        pair.fill(PANEL)
        pair.blit(label, label.get_rect(midleft=(0, cap.centery)))
        pygame.draw.rect(pair, ACCENT if lit else RAISED, cap, border_radius=px(4))
        pygame.draw.rect(pair, ACCENT if lit else EDGE, cap, 1, border_radius=px(4))
        pair.blit(name, name.get_rect(center=cap.center))
        return pair
