import gc
import wave

import numpy as np
import pytest
from PIL import Image, ImageSequence

from gbakit.base.colours import from_rgb
from gbakit.console.media_files import Gif, Wav
from gbakit.console.screen import Screen
from gbakit.errors import InputError, NotEmulatedError, WaitError
from gbakit.mgba.libretro import Core
from gbakit.playthrough.emulators import console_class


def test_buttons(console):
    start = console.frame
    console.hold("RIGHT", "left")
    console.run(3)
    assert console.read(0x04000130, size=2) == 0x3FF & ~0x30
    console.tap("start")
    console.release("right")
    console.run()
    assert (console.read("x"), console.read("presses")) == (5, 1)
    assert (console.keys, console.frame) == (0x20, start + 6)


def test_run_until_is_bounded(console):
    console.hold("right")
    assert console.run_until(lambda: console.read("x") == 4, within=4) == 4
    assert console.run_until(lambda: True) == 0
    with pytest.raises(WaitError, match="after 3 frames"):
        console.run_until(lambda: False, within=3)
    assert console.read("x") == 7


def test_memory(console):
    console.write("x", -2)
    assert [console.read("x", size) for size in (1, 2, 4)] == [0xFE, 0xFFFE, 0xFFFFFFFE]
    assert console.read(console.address("x") + 0x8000, signed=True) == -2
    assert console.read_bytes("squares", 9) == bytes([0, 0, 0, 0, 1, 0, 0, 0, 4])
    console.write_bytes(0x0203FFFE, b"wrap")
    assert console.read_bytes(0x02000000, 2) == b"ap"
    assert console.read(0x0203FFFE) == int.from_bytes(b"wrap", "little")
    console.write(0x05000000, 0x7C00, size=2)
    console.run(1)
    assert console.screen.pixel(0, 0) == 0x7C00


@pytest.mark.parametrize(
    ("method", "arguments", "says"),
    [
        ("hold", ["jump"], "no button 'jump'"),
        ("run", [-1], "0 or more"),
        ("run", [1.5], "whole number"),
        ("read", ["x", 3], "1, 2 or 4"),
        ("read", ["presess"], "did you mean presses"),
        ("read", [-4], "32-bit address"),
        ("write", ["x", 65536, 2], "does not fit"),
        ("restore", [None], "not a snapshot"),
    ],
)
def test_bad_calls_are_named(console, method, arguments, says):
    with pytest.raises(InputError, match=says):
        getattr(console, method)(*arguments)


def test_a_snapshot_brings_back_everything_in_any_console(console, emulator, demo):
    def state(of):
        return of.frame, of.keys, of.read("x"), list(of.log), of.save_data, of.registers, of.screen

    console.hold("right")
    console.run(2)
    snapshot, before = console.snapshot(), state(console)
    console.tap("up", "b")
    after = state(console)
    console.power_cycle()
    console.run(5)
    for target in (console, console_class(emulator)(demo), console):
        target.restore(snapshot)
        assert state(target) == before
        target.tap("up", "b")
        assert state(target) == after


def test_consoles_do_not_share_anything(console, emulator, demo):
    other = console_class(emulator)(demo)
    other.hold("right")
    other.run(10)
    console.run(10)
    assert console.read("x") == 0 < other.read("x")


def test_sound_is_kept_after_listen(console, tmp_path):
    console.listen()
    console.run(30)
    quiet = console.audio()
    console.tap("a")
    recording = Wav()
    recording.add(loud := console.audio())
    recording.save(tmp_path / "a.wav")
    assert abs(len(quiet) - 30 * 549) < 600 and np.ptp(quiet) < 64 < np.ptp(loud)
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert file.getparams()[:4] == (2, 2, 32768, len(loud))


def test_mgba_reuses_the_core_of_a_dropped_console(mgba, demo):
    mgba(demo).read(0x04000000)
    gc.collect()
    cores = len(Core._idle)
    for _ in range(20):
        mgba(demo).read(0x04000000)
    assert len(Core._idle) == cores > 0
    with mgba(demo) as closed:
        closed.read("x")
    with pytest.raises(InputError, match="closed"):
        closed.read("x")


def test_headless_mgba_plays_the_same_and_gives_no_picture(mgba, demo):
    consoles = mgba(demo), mgba(demo, headless=True)
    for console in consoles:
        console.hold("right")
        console.run(20)
    assert consoles[0].read("x") == consoles[1].read("x") > 0
    with pytest.raises(NotEmulatedError):
        consoles[1].screen  # noqa: B018


def test_mgba_uses_a_bios_only_while_given_one(mgba, tmp_path):
    source = tmp_path / "swi.s"
    source.write_text('.include "start.s"\nmain: mov r0, #9\n mov r1, #2\n swi 0x60000\n b .\n')
    set_r0_to_7_and_return = bytes.fromhex("0700a0e3 0ef0b0e1")
    vectors = b"".join(bytes([6 - n, 0, 0, 0xEA]) for n in range(7)) + bytes(4)
    with pytest.raises(InputError, match="mGBA would ignore"):
        mgba(source, bios=bytes(0x4000))
    bios = (vectors + set_r0_to_7_and_return).ljust(0x4000, b"\0")
    for image, r0 in ((bios, 7), (None, 4)):
        with mgba(source, bios=image) as console:
            console.run(3)
            assert console.registers.r0 == r0


def test_a_png_keeps_every_colour(tmp_path):
    screen = Screen(lambda: (np.arange(38400) % 0x8000).astype(np.uint16).reshape(160, 240))
    screen.save(tmp_path / "a.png")
    assert screen.compare(tmp_path / "a.png") is None
    assert Image.open(tmp_path / "a.png").getpixel((31, 0)) == (255, 0, 0)
    off = Screen(screen.array ^ 0x0421)
    assert (off.compare(screen).count, off.compare(screen, tolerance=1)) == (38400, None)


def test_a_bad_png_is_named(tmp_path):
    path = tmp_path / "a.png"
    Screen(np.zeros((160, 240), np.uint16)).save(path, scale=2)
    with pytest.raises(InputError, match="is 480x320"):
        Screen.load(path)
    Image.effect_noise((240, 160), 50).save(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="not a whole PNG"):
        Screen.load(path)


def test_a_gif_shows_the_pictures_at_the_speed_of_the_console(tmp_path):
    chance = np.random.default_rng(1)
    pictures = [chance.choice([0, 31, 0x7FFF], (160, 240)).astype(np.uint16) for _ in range(3)]
    pictures.append(pictures[-1].copy())
    pictures[-1][40:50, 60:70] = chance.integers(0, 0x8000, (10, 10))
    gif = Gif(scale=2)
    for picture in pictures:
        for _ in range(30):
            gif.add(Screen(picture))
    gif.finish(Screen(np.arange(38400, dtype=np.uint16).reshape(160, 240) // 2), frames=60)
    gif.save(tmp_path / "a.gif")
    frames = [
        (f.convert("RGB"), f.info["duration"])
        for f in ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))
    ]
    for (image, _), picture in zip(frames[:-1], pictures, strict=True):
        assert np.array_equal(from_rgb(np.asarray(image))[::2, ::2], picture)
    assert sum(duration for _, duration in frames) == 3010
