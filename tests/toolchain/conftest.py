import pytest

HEADER = ".syntax unified\n.arm\nb main\n.space 188\nb .\nmain:\n"


@pytest.fixture
def write(tmp_path):
    """Writes a file in a folder with an awkward name. `|` in text stands for a line end."""
    folder = tmp_path / "meu jogo ação"

    def write(name, text):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            text if isinstance(text, bytes) else (text.replace("|", "\n") + "\n").encode()
        )
        return path

    return write


@pytest.fixture
def source(write):
    """Writes game.s: a header, then `body` from line 7."""
    return lambda body, name="game.s": write(name, HEADER + body + "|b .")
