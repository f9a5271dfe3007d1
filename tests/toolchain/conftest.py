import pytest

from gbakit.toolchain import tools

HEADER = ".syntax unified\n.arm\nb main\n.space 188\nb .\nmain:\n"


@pytest.fixture
def binutils():
    return tools.binutils() or pytest.skip("arm-none-eabi binutils is not installed")


@pytest.fixture(params=["binutils", "llvm"])
def toolchain(request, monkeypatch):
    """Runs the test with each toolchain."""
    if request.param == "binutils":
        request.getfixturevalue("binutils")
    monkeypatch.setenv(tools.CHOICE_VARIABLE, request.param)
    return request.param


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


@pytest.fixture
def cli():
    from click.testing import CliRunner

    from gbakit.cli import main

    return lambda *arguments: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False
    )
