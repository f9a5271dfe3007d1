"""What is on a game's screen, read back from the display's own memory."""

import numpy as np
import pytest

VRAM, OAM = 0x06000000, 0x07000000


@pytest.fixture
def words():
    """words(game): the text layer as 20 lines. The font's icons are themselves."""

    def read(game):
        start = VRAM + 0x800 * game.address("TEXT_SCREENBLOCK")
        tiles = np.frombuffer(game.read_bytes(start, 64 * 20), "<u2").reshape(20, 32) & 0x3FF
        font = [*map(chr, range(32, 128)), *"♥●★↑↓←→█"]
        letters = font * 2 + [" "] * 1024
        return "\n".join("".join(letters[tile] for tile in row[:30]) for row in tiles)

    return read


@pytest.fixture
def sprites():
    """sprites(game, *names): the places of the sprites that show one of those frames."""

    def find(game, *names):
        tiles = {game.address(name) & 0x3FF for name in names}
        entries = np.frombuffer(game.read_bytes(OAM, 1024), "<u2").reshape(128, 4).tolist()
        return [
            (second & 0x1FF, first & 0xFF)
            for first, second, third, _ in entries
            if first & 0x300 != 0x200 and third & 0x3FF in tiles
        ]

    return find
