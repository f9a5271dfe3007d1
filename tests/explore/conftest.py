from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("lock.s").read_text(encoding="utf-8")


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(fault=0, lever=150):
        text = SOURCE.replace("LEVER, 150", f"LEVER, {lever}")
        Path("lock.s").write_text(f".equ FAULT, {fault}\n{text}", encoding="utf-8")
        return Path("lock.s")

    return write
