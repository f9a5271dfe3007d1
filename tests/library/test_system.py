"""DMA, interrupts, key repeat and sound."""

import random

import numpy as np
import pytest


def test_dma_moves_exactly_the_bytes_asked_for(lib, call):
    rng = random.Random(1)
    base = lib.address("scratch")
    for size in [0, 2, 4, *rng.choices(range(0, 200, 2), k=40)]:
        memory = bytearray(rng.randbytes(1024))
        lib.write_bytes(base, memory)
        source, to, filled = (start + rng.randrange(0, 40, 2) for start in (0, 300, 600))
        call("dma_copy", base + to, base + source, size)
        call("dma_fill", base + filled, 0x44332211, size)
        memory[to : to + size] = memory[source : source + size]
        pattern = b"\x11\x22" if (filled | size) % 4 else b"\x11\x22\x33\x44"
        memory[filled : filled + size] = pattern * (size // len(pattern))
        assert lib.read_bytes(base, 1024) == memory


def test_a_timer_counts_down_and_stays_at_zero(lib, call):
    lib.write("scratch", 2)
    for left in (1, 0, 0):
        call("count_down", "scratch")
        assert lib.read("scratch") == left


def test_dma_fills_its_largest_size_in_halfwords(lib, call):
    lib.write_bytes(0x0200_0000, bytes(0x20004))
    call("dma_fill", 0x0200_0002, 0x0707, 0x20000)
    assert lib.read_bytes(0x0200_0000, 0x20004) == bytes(2) + b"\7" * 0x20000 + bytes(2)


def test_each_interrupt_calls_its_own_routine(lib, call):
    call("irq_set", "IRQ_HBLANK", "tally")
    lib.write("REG_DISPSTAT", 0x18, size=2)
    lib.run(1)
    frames, lines = lib.read("vblank_count"), lib.read("tallied")
    lib.run(5)
    assert lib.read("vblank_count") - frames == 5
    # A line's interrupt that comes while the last is still being served is not lost.
    assert lib.read("tallied") - lines == 5 * 228


def test_only_directions_repeat(lib):
    lib.hold("left", "a")
    seen = {}
    for frame in range(24):
        lib.run(1)
        if lib.read("repeated"):
            seen[frame] = lib.read("repeated")
    assert seen == {0: 0x21, 14: 0x20, 18: 0x20, 22: 0x20}


def track(lib, channel, *notes, priority=0, at=0):
    tone = "BASS_LOUD" if channel == "SOUND_BASS" else 0xF080
    head = bytes([lib.address(channel), priority]) + lib.address(tone).to_bytes(2, "little")
    lib.write_bytes(lib.address("scratch") + at, head + bytes(map(lib.address, notes)))
    return lib.address("scratch") + at


def pitch(lib, frames):
    """The strongest frequency of the next frames, or 0 for silence."""
    lib.audio()
    lib.run(frames)
    wave = lib.audio()[:, 0].astype(float)
    if wave.std() < 50:
        return 0
    return np.abs(np.fft.rfft(wave - wave.mean(), 32768)).argmax()


@pytest.mark.parametrize("channel", ["SOUND_EFFECT", "SOUND_MELODY", "SOUND_BASS"])
def test_a_track_plays_its_notes_in_tune_and_ends(lib, call, channel):
    call("sound_play", track(lib, channel, "A4", 10, "REST", 10, "CS3", 10, "TRACK_END"))
    heard = []
    for _ in range(4):
        lib.run(4)
        heard.append(pitch(lib, 6))
    assert heard == pytest.approx([440, 0, 138.6, 0], abs=2)


def test_a_tune_loops_until_it_is_stopped(lib, call):
    call("music_play", track(lib, "SOUND_MELODY", "E5", 5, "TRACK_LOOP"), 0)
    before = lib.sounds
    lib.run(50)
    assert lib.sounds - before == 10
    call("music_stop")
    lib.run(4)
    assert pitch(lib, 6) == 0


def test_a_lower_priority_does_not_interrupt(lib, call):
    call("sound_play", track(lib, "SOUND_EFFECT", "A4", 60, "TRACK_END", priority=2))
    for priority, hertz in ((1, 440), (2, 880)):
        other = track(lib, "SOUND_EFFECT", "A5", 60, "TRACK_END", priority=priority, at=16)
        call("sound_play", other)
        lib.run(2)
        assert pitch(lib, 6) == pytest.approx(hertz, abs=3)


def test_every_ready_effect_sounds_and_ends(lib, call):
    names = [name for name in lib.program.symbols if name.startswith("sfx_")]
    assert len(names) == 11
    for name in names:
        before = lib.sounds
        call("sound_play", name)
        lib.run_until(lambda: not any(lib.read_bytes("sound_voices", 64)[3::16]), within=180)
        assert lib.sounds > before, name


def test_a_sample_plays_once(lib, call):
    call("sample_play", "beep")
    assert pitch(lib, 28) == pytest.approx(1000, abs=3)
    lib.run(6)
    assert pitch(lib, 6) == 0
