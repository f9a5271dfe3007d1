"""The synthesiser against GBATEK's formulas, and the whole console against mGBA's audio."""

import copy
import pickle

import numpy as np
import pytest

from gbakit.hardware import AUDIO_RATE
from gbakit.machine.sound.synth import Synth

SECOND = 1 << 24
START, TIMED = 0x8000, 0x4000
LOUD = [(0x84, 0x80), (0x80, 0xFF77), (0x82, 2), (0x88, 0x200)]
STEP = 8 * 48  # of a sample, for one step of a tone's volume
RAMP = [(0x90 + 2 * n, 0x2301 + 0x4444 * (n % 4)) for n in range(8)]  # 0 to 15, twice


def log_of(writes, cycle=0):
    rows = [(cycle, at + n, value >> 8 * n & 255) for at, value in writes for n in (0, 1)]
    return np.array(rows, np.int64)


def play(writes, seconds=1.0):
    return Synth().render(log_of(LOUD + writes), int(seconds * SECOND))[:, 0].astype(int)


def spectrum(wave):
    """From 20 Hz up, in eighths of a hertz."""
    return np.abs(np.fft.rfft((wave - wave.mean()) * np.hanning(len(wave)), 8 * AUDIO_RATE))[160:]


def pitch(wave):
    return spectrum(wave).argmax() / 8 + 20


def duration(wave):
    return (np.flatnonzero(wave)[-1] + 1) / AUDIO_RATE


@pytest.mark.parametrize(("shape", "start"), [(0x62, 0x64), (0x68, 0x6C)])
@pytest.mark.parametrize(("duty", "rate"), [(0, 0), (1, 1046), (2, 1750), (3, 1985)])
def test_a_square_wave_has_its_pitch_duty_and_volume(shape, start, duty, rate):
    wave = play([(shape, 0xB000 | duty << 6), (start, START | rate)])
    assert len(wave) == AUDIO_RATE
    assert pitch(wave) == pytest.approx(131072 / (2048 - rate), abs=0.2)
    assert (wave > 0).mean() == pytest.approx([0.125, 0.25, 0.5, 0.75][duty], abs=0.02)
    assert set(wave) == {-11 * STEP, 11 * STEP}


@pytest.mark.parametrize(("shape", "start"), [(0x62, 0x64), (0x68, 0x6C), (0x78, 0x7C)])
@pytest.mark.parametrize("period", [1, 3, 7])
def test_an_envelope_steps_every_so_many_64ths(shape, start, period):
    steps = np.arange(18)
    middles = (steps * period * 512 + period * 256).tolist()
    for envelope, volumes in (0xC000, 12 - steps), (0x2800, 2 + steps):
        wave = play([(shape, envelope | period << 8), (start, START)], 2)
        assert (np.abs(wave[middles]) == volumes.clip(0, 15) * STEP).all()


@pytest.mark.parametrize(
    ("shape", "start", "volume", "full"),
    [(0x62, 0x64, 0xF000, 64), (0x72, 0x74, 0x2000, 256), (0x78, 0x7C, 0xF000, 64)],
)
@pytest.mark.parametrize("length", [0, 30, 60])
def test_a_timed_note_ends(shape, start, volume, full, length):
    note = [(0x70, 0x80), (shape, volume | length)]
    timed = play([*note, (start, START | TIMED)], 1.5)
    assert duration(timed) == pytest.approx((full - length) / 256, abs=1 / 250)
    assert duration(play([*note, (start, START)], 1.5)) == 1.5


def test_a_sweep_moves_the_pitch_and_ends_the_note_at_the_top():
    wave = play([(0x60, 0x7C), (0x62, 0xF080), (0x64, START | 1900)])
    rate = 1900
    for step in range(4):
        part = wave[step * 1792 : step * 1792 + 1600]
        assert pitch(part) == pytest.approx(131072 / (2048 - rate), rel=0.01)
        rate -= rate >> 4
    rising = play([(0x60, 0x42), (0x62, 0xF080), (0x64, START | 1000)])  # 1250, 1562, 1952, over
    assert duration(rising) == pytest.approx(3 * 4 / 128, abs=1 / 128)


@pytest.mark.parametrize(("volume", "quarters"), [(0, 0), (1, 4), (2, 2), (3, 1), (4, 3)])
def test_the_wave_channel_plays_its_table(volume, quarters):
    writes = [(0x70, 0x40), *RAMP, (0x70, 0x80), (0x72, volume << 13), (0x74, START | 2048 - 64)]
    expected = (2 * (np.arange(64) % 16) - 15) * quarters * STEP // 4
    assert play(writes)[:64].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("control", "banks"), [(0x80, "0000"), (0xC0, "1111"), (0xA0, "0101"), (0xE0, "1010")]
)
def test_wave_banks(control, banks):
    high_in_bank_1 = [(0x70, 0), *((at, 0xFFFF) for at in range(0x90, 0xA0, 2))]
    wave = play([*high_in_bank_1, (0x70, control), (0x72, 0x2000), (0x74, START | 2048 - 64)])
    assert (wave[:128] > 0).tolist() == [bank == "1" for bank in banks for _ in range(32)]


@pytest.mark.parametrize(("width", "state", "taps"), [(0, 0x4000, 0x6000), (8, 0x40, 0x60)])
@pytest.mark.parametrize(("divider", "steps"), [(0x40, 1), (0x22, 1), (0x14, 1), (0x00, 16)])
def test_noise_is_the_documented_sequence(width, state, taps, divider, steps):
    bits = [0]
    for _ in range(300 * steps):
        bits.append(state & 1)
        state = state >> 1 ^ taps * (state & 1)
    wave = play([(0x78, 0xF000), (0x7C, START | width | divider)])
    assert (wave[:301] > 0).tolist() == bits[::steps]


@pytest.mark.parametrize(
    ("mixing", "bias", "a", "b", "left", "right"),
    [
        (0x1204, 0x200, 100, -50, 400, -100),
        (0x2108, 0x200, 100, -50, -200, 200),
        (0x330C, 0x200, 127, 127, 510, 510),
        (0x330C, 0x200, -128, -128, -512, -512),
        (0x0304, 0x080, -100, 0, -128, -128),
        (0x0304, 0xC200, 7, 0, 16, 16),
    ],
)
def test_fifos_are_routed_mixed_and_clipped(mixing, bias, a, b, left, right):
    log = [*log_of([(0x82, mixing), (0x88, bias)]), (1000, 0xA0, a), (1000, 0xA4, b)]
    samples = Synth().render(np.array(log), 2048)
    assert samples[[0, 3]].tolist() == [[0, 0], [48 * left, 48 * right]]


def test_tones_have_a_volume_and_a_switch_on_each_side():
    note = [(0x68, 0xF080), (0x6C, START)]
    for control, mixing, expected in (
        (0x2273, 2, [120, 60]),
        (0x0277, 1, [0, 60]),
        (0x2077, 0, [30, 0]),
    ):
        samples = Synth().render(log_of([(0x80, control), (0x82, mixing), *note]), 512)
        assert samples.tolist() == [[48 * level for level in expected]]


def test_switching_off_silences_and_forgets():
    note = [(0x68, 0xF080), (0x6C, START)]
    assert not play([*note, (0x84, 0), *LOUD, (0x6C, START)]).any()
    assert not play([(0x84, 0), *note, *LOUD]).any()
    assert not play([*note, (0x68, 0x0080)]).any()


@pytest.mark.parametrize("seed", range(4))
def test_cuts_and_copies_change_no_sample(seed):
    rng, start = np.random.default_rng(seed), 5 * 2**32 + 77
    cycles = start + np.sort(rng.integers(0, SECOND, 3000))
    log = np.column_stack([cycles, rng.integers(0x60, 0xA5, 3000), rng.integers(0, 256, 3000)])
    log[log[:, 1] == 0x84, 2] |= 0x80
    whole = Synth(start).render(log, start + SECOND)
    assert len(whole) == AUDIO_RATE and whole.std() > 1000
    synth, parts, given = Synth(start), [], 0
    for until in [*sorted(start + rng.integers(0, SECOND, 200)), start + SECOND]:
        ahead = max(given, int(np.searchsorted(cycles, until + rng.integers(50000))))
        copy.copy(synth).render(log[::-1], int(until) + 9999)
        parts.append(synth.render(log[given:ahead], int(until)))
        synth, given = pickle.loads(pickle.dumps(synth)), ahead
    assert (np.concatenate(parts) == whole).all()


def heard(console, writes):
    rows = [number for at, value in LOUD + writes for number in (0x04000000 + at, value)]
    console.listen()
    console.run(2)
    console.audio()
    console.write_bytes(0x02000000, np.array([len(rows) // 2, *rows], "<u4").tobytes())
    console.run(45)
    return console.audio()[:24000, 0].astype(float)


def loudness(wave):
    return wave.reshape(-1, 1000).std(axis=1)


@pytest.mark.parametrize(
    "writes",
    [
        [(0x62, 0xF080), (0x64, START | 1750)],
        [(0x68, 0xC000), (0x6C, START | 1546)],
        [(0x68, 0xF240), (0x6C, START | 1800)],
        [(0x68, 0x0B80), (0x6C, START | 1800)],
        [(0x62, 0xF088), (0x64, START | TIMED | 1700)],
        [(0x60, 0x7E), (0x62, 0xF080), (0x64, START | 1700)],
        [(0x70, 0x40), *RAMP, (0x70, 0x80), (0x72, 0x4080), (0x74, START | TIMED | 1700)],
        [(0x78, 0xF300), (0x7C, START | 0x4A)],
    ],
    ids=["plain", "narrow", "fading", "swelling", "timed", "sweeping", "wave", "noise"],
)
def test_a_note_sounds_as_on_mgba(ours, mgba, writes):
    mine, theirs = heard(ours("writes"), writes), heard(mgba("writes"), writes)
    assert np.corrcoef(spectrum(mine[1000:2500]), spectrum(theirs[1000:2500]))[0, 1] > 0.9
    assert loudness(mine)[1:] == pytest.approx(
        loudness(theirs)[1:], abs=0.15 * loudness(mine).max()
    )
