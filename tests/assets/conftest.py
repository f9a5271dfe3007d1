import re
import struct

import numpy as np
import pytest
from PIL import Image

from gbakit.toolchain import assets


class Converted:
    """An assets.s read back: `constants`, and the bytes at each label (0 for an address)."""

    def __init__(self, text):
        self.constants, self.data = {}, {}
        for line in text.splitlines():
            if match := re.fullmatch(r"\s*\.equ (\w+), (\S+)", line):
                self.constants[match[1]] = int(match[2], 0)
            elif match := re.fullmatch(r"(\w+):", line):
                current = self.data[match[1]] = bytearray()
            elif match := re.fullmatch(r"\s*\.(byte|hword|word) (.*)", line):
                code = {"byte": "B", "hword": "H", "word": "I"}[match[1]]
                for item in match[2].split(", "):
                    current += struct.pack("<" + code, int(item, 0) if item[0] == "0" else 0)

    def array(self, label, dtype="<u2"):
        size = self.constants.get(f"{label}_bytes".upper())
        return np.frombuffer(bytes(self.data[label][:size]), dtype)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GBAKIT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "meu jogo é"
    path.mkdir()
    return path


@pytest.fixture
def convert(folder):
    """Declare assets, with a.png and so on given as images or as 15-bit colours (-1 is clear)."""

    def run(declaration, **pictures):
        for name, picture in pictures.items():
            if not isinstance(picture, Image.Image):
                c = np.asarray(picture)
                parts = [(c >> shift & 31) << 3 for shift in (0, 5, 10)] + [(c >= 0) * 255]
                picture = Image.fromarray(np.dstack(parts).astype(np.uint8))
            picture.save(folder / f"{name}.png")
        (folder / "assets.toml").write_text(declaration, encoding="utf-8")
        return Converted(assets.converted(folder).decode())

    return run
