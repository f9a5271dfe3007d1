"""Pacing and sound, on clocks that are simulated."""

import random

import numpy as np
import pytest

from gbakit.hardware import AUDIO_RATE, FRAME_SECONDS
from gbakit.play.window.pacing import Pacer
from gbakit.play.window.sound import CHUNK, SoundQueue


class World:
    """A clock whose sleeps overshoot, and a sound card that is `error` too fast."""

    def __init__(self, error=0.0, burst=1):
        self.time = self.card_time = 0.0
        self.chance = random.Random(1)
        self.period, self.burst = burst * CHUNK / AUDIO_RATE / (1 + error), burst
        self.sound, self.heard, self.made = SoundQueue(), [], 0
        self.pacer = Pacer(lambda: self.time, self.sleep)

    def sleep(self, seconds):
        self.time += seconds + self.chance.uniform(0, 0.004)
        while self.card_time < self.time:
            self.card_time += self.period
            self.heard += [self.sound.pull(CHUNK)[:, 0] for _ in range(self.burst)]

    def play(self, frames):
        for _ in range(frames):
            wave = self.wave(self.made, self.made + 548 + (self.chance.random() < 0.625))
            self.made += len(wave)
            self.sound.push(np.stack([wave, wave], axis=1))
            self.pacer.wait(self.sound.speed)

    @staticmethod
    def wave(start, end):
        return (10_000 * np.sin(np.arange(start, end) / 50)).astype(np.int16)

    def largest_jump(self):
        return np.abs(np.diff(np.concatenate(self.heard).astype(int))).max()


def test_late_sleeps_do_not_add_up():
    world = World()
    for _ in range(3000):
        world.pacer.wait()
    assert world.time == pytest.approx(3000 * FRAME_SECONDS, abs=0.005)
    assert world.pacer.summary().startswith("59.7")


def test_a_long_stall_is_not_made_up_for():
    world = World()
    world.time += 5
    for _ in range(60):
        world.pacer.wait()
    assert world.time == pytest.approx(6, abs=0.03)


@pytest.mark.parametrize("error", [-0.005, 0, 0.005])
def test_every_sample_is_heard_whichever_clock_is_faster(error):
    world = World(error)
    world.play(6000)
    heard = np.concatenate(world.heard)
    assert (world.sound.underruns, world.sound.overruns) == (0, 0)
    begin = np.flatnonzero(heard)[0] // CHUNK * CHUNK
    assert np.array_equal(heard[begin + CHUNK :], world.wave(CHUNK, len(heard) - begin))
    assert world.made - (len(heard) - begin) < 0.1 * AUDIO_RATE


def test_a_card_that_takes_large_bites_gets_a_longer_queue():
    world = World(burst=3)
    world.play(600)
    settled = world.sound.underruns
    world.play(2000)
    assert world.sound.underruns == settled <= 3


@pytest.mark.parametrize("on_purpose", [True, False])
def test_a_gap_makes_no_click(on_purpose):
    world = World()
    world.play(100)
    if on_purpose:
        world.sound.rest()
    world.sleep(1)
    world.play(100)
    assert world.sound.underruns == (not on_purpose)
    assert world.largest_jump() < 400


def test_a_card_that_stops_does_not_leave_the_sound_late():
    sound = SoundQueue()
    for _ in range(600):
        sound.push(np.ones((549, 2), np.int16))
    sound.rest()
    assert sum(sound.pull(CHUNK).any() for _ in range(100)) * CHUNK < 0.3 * AUDIO_RATE
