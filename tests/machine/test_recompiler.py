"""When a ROM is recompiled, and that it makes no difference but to speed."""

import random
import subprocess
import sys

import pytest

from gbakit import GBA, kit
from gbakit.base import cache
from gbakit.debug.coverage.visits import _one_by_one
from gbakit.machine import board
from gbakit.machine.native import loader
from gbakit.machine.recompiler import background, policy, store
from gbakit.machine.recompiler.hot_segments import merge, unpack
from gbakit.machine.recompiler.object_files import recompile
from gbakit.machine.stops import LOADS, NEVER
from gbakit.program import Program

BUSY = """
    put 0x04000000, 0x0403
    mov r4, #0x03000000; mov r5, #0; str r5, [r4]
1:  ldr r0, [r4]; add r0, r5, r0, ror #{turn}; str r0, [r4]; add r5, r5, #1; b 1b
"""
FRAMES = 900  # of that, which is enough to be recompiled


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """A cache with only the console in it, and the recompiler switched on."""
    units = loader.compiled(*loader.CONSOLE)
    monkeypatch.setenv("GBAKIT_CACHE", str(tmp_path / "a cache"))
    monkeypatch.delenv("GBAKIT_RECOMPILE")
    for unit, code in units.items():
        cache.write(loader.cache_name(unit), code)
    yield tmp_path / "a cache" / store.FOLDER
    monkeypatch.setenv("GBAKIT_RECOMPILE", "0")
    for spare in board._spare:
        spare.recompiler.insert(b"", None)
    while store._workers:
        store._workers.pop().wait()


def play(program, frames=FRAMES, **options):
    """The result, and how many translations the run had by its end. Then its board goes."""
    gba = GBA(program, **options)
    gba.run(frames)
    recompiler, translations = gba.machine._board.recompiler, gba.machine._arrays["translations"]
    found = (gba.registers, gba.read(0x03000000), gba.cycles), int(translations["count"])
    recompiler.insert(b"", None)
    return found


def wait_for_worker():
    assert [process.wait() for process in store._workers] == [0]
    store._workers.clear()


def test_a_busy_rom_is_recompiled_for_its_next_run(assemble, own_cache):
    program = assemble(BUSY.format(turn=3))
    expected, _ = play(program)
    wait_for_worker()
    kept = {path.suffix for path in own_cache.iterdir()} - {".lock"}  # which Windows removes
    assert kept == {".code", ".samples", ".last"}
    result, translations = play(program)
    assert result == expected
    assert translations > 0
    assert not store._workers  # nothing was missed

    (code,) = own_cache.glob("*.code")
    code.write_bytes(code.read_bytes()[:-100] + bytes(100))
    assert play(program) == (expected, 0)
    wait_for_worker()
    assert play(program) == (expected, translations)


def test_a_process_asks_as_it_ends_and_does_not_wait(assemble, own_cache, tmp_path):
    rom = tmp_path / "busy.gba"
    rom.write_bytes(assemble(BUSY.format(turn=3)).rom)
    code = f"from gbakit import GBA; gba = GBA({str(rom)!r}); gba.run({FRAMES})"
    done = subprocess.run([sys.executable, "-W", "error", "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    background.do_jobs(patience=120)
    assert len(list(own_cache.glob("*.code"))) == 1


def test_code_for_another_rom_of_the_same_name_is_not_run(assemble, own_cache, monkeypatch):
    monkeypatch.setattr(store, "NAMING_BYTES", 16)
    other = assemble(BUSY.format(turn=5))
    expected, _ = play(other, recompile=False)
    play(assemble(BUSY.format(turn=3)))
    wait_for_worker()
    result, translations = play(other)
    assert translations > 0
    assert result == expected


def test_an_edited_program_borrows_its_last_code_until_it_has_its_own(
    assemble, own_cache, monkeypatch
):
    monkeypatch.setattr(policy, "BEFORE_LOADING", 0)
    monkeypatch.setattr(policy, "FIRST_REQUEST", policy.NEVER)
    loop = "{0}: ldr r0, [r4]; add r0, r5, r0, ror #{1}; str r0, [r4]; adds r5, #1 << 20; bcc {0}b"
    start = "put 0x04000000, 0x0403; mov r4, #0x03000000; mov r5, #0; str r5, [r4]"
    first = assemble(f"{start}; {loop.format(1, 3)}; {loop.format(2, 5)}; b 1b")

    def edited(old, new):
        first.path.write_text(first.path.read_text().replace(old, new))
        return Program.load(first.path)

    def missed(program):
        """Of a whole run, which must give what it does without the recompiler."""
        gba = GBA(program)
        gba.run(2 * FRAMES)
        recompiler = gba.machine._board.recompiler
        count, result = recompiler._call("count_missed"), (gba.registers, gba.read(0x03000000))
        recompiler.insert(b"", None)
        assert result == play(program, 2 * FRAMES, recompile=False)[0][:2]
        return count

    everything = missed(first)
    wait_for_worker()
    assert missed(edited("0x0403", "0x0404")) < everything / 100
    assert not store._workers
    second = edited("ror #5", "ror #7")
    assert everything / 10 < missed(second) < everything / 2
    wait_for_worker()
    assert missed(Program.load(second.path)) < everything / 100
    assert len(list(own_cache.glob("*.code"))) == 2


def test_short_runs_and_those_switched_off_leave_nothing(assemble, own_cache, monkeypatch):
    program = assemble(BUSY.format(turn=3))
    play(program, 10)
    play(program, recompile=False)
    monkeypatch.setenv("GBAKIT_RECOMPILE", "0")
    play(program)
    assert not list(own_cache.glob("*"))
    assert not store._workers


def test_a_long_run_takes_up_its_own_code(assemble, own_cache, monkeypatch):
    monkeypatch.setattr(policy, "FIRST_REQUEST", 0)
    monkeypatch.setattr(policy, "AFTER_LOADING", 0)
    program = assemble(BUSY.format(turn=3))
    expected, _ = play(program, 2 * FRAMES, recompile=False)
    gba = GBA(program)
    gba.run(FRAMES)
    wait_for_worker()
    gba.run(FRAMES)
    assert gba.machine._arrays["translations"]["count"] > 0
    assert (gba.registers, gba.read(0x03000000), gba.cycles) == expected


def test_code_that_is_replaced_or_retimed_is_not_run_as_it_was(assemble, recompiled_agrees):
    routine = "1: ldr r1, [r6]; {} r5, r5, r1; subs r0, r0, #1; bne 1b; str r5, [r7]; bx lr"
    program = assemble(f"""
        ldr r6, =main; mov r7, #0x02000000; mov r5, #0; mov r8, #0
    loop:
        copy adding, 0x03001000, 24; bl call
        copy mixing, 0x03001000, 24; bl call
        ldr r0, =0x03001004; ldr r1, adding + 4; str r1, [r0]; bl call
        mov r0, #200; bl adding
        eor r8, r8, #0x14; ldr r0, =0x04000204; strh r8, [r0]
        b loop
    call:
        mov r0, #200; ldr pc, =0x03001000
    adding: {routine.format("add")}
    mixing: {routine.format("eor")}
    """)
    recompiled_agrees(program, 4, most_left=0.9)


@pytest.mark.parametrize("address", [0x08000010, 0x03000010])
def test_a_watched_load_is_seen_in_recompiled_code(assemble, address):
    program = assemble(f"""
        ldr r4, ={address - 16}; mov r5, #0x02000000; mov r6, #0; str r6, [r5]
    1:  add r6, r6, #1; str r6, [r5]; and r1, r6, #0x8000; ldr r0, [r4, r1, lsr #11]; b 1b
    """)
    gba = GBA(program, recompile=False)
    gba.run(8)
    recompiler = gba.machine._board.recompiler
    recompiler.install(recompile(merge(unpack(recompiler.take_samples()))))
    gba.power_cycle()
    gba.run(1)
    assert gba.registers.r6 < 0x8000
    gba.machine.debugging.set_watchpoints([(address, 4)], [LOADS], pause=True, changes_only=False)
    gba.advance(20, NEVER)
    assert gba.registers.r6 == 0x8000


@pytest.mark.parametrize("game", ["minijogo", "breakout", "tower"])
def test_a_game_plays_the_same(recompiled_agrees, game):
    rng = random.Random(game)
    keys = [0, 8, *(rng.getrandbits(10) & 0x3F3 for _ in range(20))]
    recompiled_agrees(Program.load(kit.program(game)), 15, keys, most_left=0.5)


def test_the_reach_is_what_a_trace_finds_and_recompiled_code_still_runs():
    program = Program.load(kit.program("breakout"))
    gba, rng = GBA(program, recompile=False), random.Random(1)
    machine, start = gba.machine, gba.snapshot()
    keys = [0, 8, *(rng.getrandbits(10) & 0x3F3 for _ in range(20))]

    def played():
        gba.restore(start)
        machine._board.recompiler.take_samples(0)
        for gba.keys in keys:
            gba.run(15)
        return merge(unpack(machine._board.recompiler.take_samples(1)))

    samples = played()
    machine._board.recompiler.install(recompile(samples))
    reach, traced = machine.tracing.new_visits(), machine.tracing.new_visits()
    machine.tracing.note_reach(reach)
    assert played()["segment"]["runs"].sum() < samples["segment"]["runs"].sum() / 2
    first = reach.copy()
    assert machine.tracing.reached == first.sum() > 1000

    reach[::3] = 0
    machine.tracing.note_reach(reach)
    played()
    assert machine.tracing.reached == first[::3].sum()
    assert (reach == first).all()

    machine.tracing.start_coverage(traced)
    played()
    assert ((_one_by_one(traced) & 1) == first).all()
