"""Many presses in one call of compiled code."""

import random

import numpy as np

from gbakit import GBA, kit


def started(presses):
    gba = GBA(kit.program("breakout"))
    gba.run(5)
    gba.machine.sequence.start(presses, draws=False, pauses=False, notes_changes=True)
    return gba, gba.machine.sequence


def test_it_plays_as_single_runs_do_and_notes_what_each_press_changed():
    rng = random.Random(0)
    presses = [(rng.getrandbits(6), rng.randint(1, 20)) for _ in range(40)]
    (gba, sequence), (plain, memory) = started(presses), started([])
    while sequence.done < len(presses):
        gba.advance_sequence()
    wanted = []
    for number, (plain.keys, frames) in enumerate(presses):
        before = memory.ram()
        plain.run(frames)
        after = np.pad(memory.ram(), 2)
        for word in np.flatnonzero(before != after[2:-2]):
            wanted.append([number, word, before[word], *after[word : word + 5]])
    assert sequence.changes().tolist() == wanted and len(wanted) > 100
    assert (gba.cycles, gba.registers) == (plain.cycles, plain.registers)


def test_it_stops_after_the_frame_that_changes_a_watched_word():
    gba, sequence = started([(0, 20), (1, 20)])
    sequence.watch([gba.address("keys") + 1, 0x08000200])
    while not sequence.is_noticed:
        gba.advance_sequence()
    assert (gba.frame, gba.read("keys")) == (26, 1)
    sequence.watch([0x04000006])  # which it cannot watch
    gba.advance_sequence()
    assert (gba.frame, sequence.is_noticed) == (27, True)
