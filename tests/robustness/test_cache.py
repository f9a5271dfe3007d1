"""First runs, and caches that are shared, damaged or read-only."""

import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from gbakit.base import cache
from gbakit.machine.native import loader
from gbakit.playthrough import lines
from gbakit.toolchain import make
from gbakit.toolchain.flat import write_folder

# The real compiler takes seconds. This one signs in, then waits until the gate is opened.
COMPILER = """
import os, sys, time
with open("compilers", "a") as file:
    print(os.getpid(), file=file)
while not os.path.exists("gate"):
    time.sleep(0.01)
sys.stdout.write("object code")
"""
FIRST_RUN = f"""
import sys
from gbakit.machine.native import loader
loader._compiler_command = lambda unit: [sys.executable, "-c", {COMPILER!r}]
print(loader.compiled("core")["core"].decode())
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty cache, an empty temporary folder, and a current folder to work in."""
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("GBAKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache"


def compilers():
    return [int(pid) for pid in Path("compilers").read_text().split()]


def damage(home, how):
    (entry,) = home.rglob("*.bin")
    data = entry.read_bytes()
    middle = len(data) // 2
    flipped = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
    entry.write_bytes({"empty": b"", "cut": data[:middle], "flipped": flipped}[how])
    return entry, data


def test_two_first_runs_compile_once(home, python):
    first = python("-c", FIRST_RUN)
    assert first.stderr.readline().startswith("Compiling the console")
    second = python("-c", FIRST_RUN)
    assert second.stderr.readline().startswith("Waiting for another gbakit")
    Path("gate").touch()
    assert [run.communicate(timeout=60) for run in (first, second)] == [("object code\n", "")] * 2
    assert len(compilers()) == 1


def test_ctrl_c_in_mid_compile_stops_the_compiler_and_frees_the_next_run(home, python):
    os.mkfifo("compilers")
    first = python("-c", FIRST_RUN)
    (compiler,) = compilers()
    Path("compilers").unlink()
    second = python("-c", FIRST_RUN)
    assert second.stderr.readline().startswith("Waiting")
    first.send_signal(signal.SIGINT)
    assert first.wait(60) == -signal.SIGINT
    status = Path(f"/proc/{compiler}/stat")
    assert not status.exists() or status.read_text().split()[2] in "ZX"
    Path("gate").touch()
    assert second.communicate(timeout=60)[0] == "object code\n"


def test_a_read_only_cache_still_compiles_only_once(home, python):
    home.mkdir(0o555)
    Path("gate").touch()
    said = [python("-c", FIRST_RUN).communicate(timeout=60) for _ in range(2)]
    assert str(home.with_name("temp")) in said[0][1]
    assert said[1] == ("object code\n", "") and len(compilers()) == 1


@pytest.mark.skipif(os.name != "posix", reason="it needs modes")
def test_a_spare_cache_that_others_can_write_is_not_used(home):
    home.write_text("a file where the folder should be")
    cache.write("entry.bin", b"code")
    assert cache.read("entry.bin") == b"code"
    cache.folder().chmod(0o777)
    assert (cache.read("entry.bin"), cache.folder()) == (None, None)


@pytest.mark.skipif(os.name != "posix", reason="it needs links")
def test_a_spare_cache_that_is_a_link_is_not_used(home):
    home.write_text("a file where the folder should be")
    spare = cache.folder()
    spare.symlink_to(spare.rename(home.with_name("elsewhere")))
    assert cache.folder() is None


@pytest.mark.parametrize("how", ["empty", "cut", "flipped"])
def test_damaged_code_is_compiled_again(home, monkeypatch, how):
    command = [sys.executable, "-S", "-c", "print(end='object code')"]
    monkeypatch.setattr(loader, "_compiler_command", lambda unit: command)
    loader.compiled("core")
    entry, whole = damage(home, how)
    assert loader.compiled("core") == {"core": b"object code"}
    assert entry.read_bytes() == whole


def test_a_damaged_grammar_is_made_again(home):
    expected = lines._parser.__wrapped__().parse("wait 3 frames")
    entry, _ = damage(home, "flipped")
    damaged = entry.read_bytes()
    assert lines._parser.__wrapped__().parse("wait 3 frames") == expected
    assert entry.read_bytes() != damaged


def test_assets_need_no_sound_cache(home, monkeypatch):
    from PIL import Image

    source = b'.include "start.s"\nmain: b main\n.include "assets.s"\n'
    write_folder(Path(), {"a.s": source, "assets.toml": b'[sky]\nkind="bitmap"\nfile="sky.png"'})
    Image.new("RGB", (16, 16), "red").save("sky.png")
    rom = make("a.s").rom
    assert b"\x1f\x00" * 256 in rom
    damage(home, "cut")
    assert make("a.s").rom == rom
    monkeypatch.setattr(cache, "_folders", lambda: iter(()))
    built = make("a.s")
    assert built.rom == rom and all(path.exists() for path in built.inputs)


def test_the_oldest_entries_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("GBAKIT_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 250_000)
    for age, name in enumerate(("new", "middle", "old")):
        cache.write(f"things/{name}", bytes(100_000))
        os.utime(tmp_path / "things" / name, (1000 - age, 1000 - age))
    cache.make_room(tmp_path / "things")
    assert sorted(path.name for path in (tmp_path / "things").iterdir()) == ["middle", "new"]
