import pytest


@pytest.fixture
def source(tmp_path):
    """Writes a program on the kit's start-up code. The body's first line is line 1."""

    def source(body, name="game.s"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        start = '.include "start.s"; .syntax unified; .arm; '
        path.write_text(start + body.lstrip("\n") + "\n", encoding="utf-8")
        return path

    return source


@pytest.fixture
def cli(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return cli
