"""The same input gives the same bytes and cycles, however a run is cut, skipped or watched."""

import random

import pytest

from gbakit import GBA
from gbakit.debug.coverage import Coverage
from gbakit.debug.profile import ProfiledGBA
from gbakit.hardware import FRAME_CYCLES
from gbakit.machine.stops import NEVER

FRAMES = 5
# Each wait is followed by work that logs a timer, so that one cycle's difference shows in memory.
SETUP = """
    put 0x04000000, 0x0403
    put 0x04000100, 0x00800000, str
    put 0x04000104, 0x00c1ff00, str
    put 0x03007ffc, handler, str
    put 0x04000004, 0x4000 | {dispstat}
    put 0x04000200, {ie}
    put 0x04000208, 1
    put 0x04000204, {waitcnt}
    put 0x04000084, 0x80
    put 0x04000082, {fifo}
    put 0x040000bc, main, str
    put 0x040000c0, 0x040000a0, str
    put 0x040000c4, 0xb6400000, str
    mov r4, #0x04000000; mov r5, #0x02000000; mov r6, #0x06000000; mov r7, #0x03000000
    str r7, [r7]
loop:
    {wait}
    add r0, r4, #0x100; ldrh r0, [r0]; strh r0, [r5], #2; bic r5, r5, #0x10000
    str r0, [r6, r0, lsr #2]
    copy 0x02000000, 0x06004000, 0x400
    b loop
handler:
    mov r0, #0x04000000; ldr r1, [r0, #0x200]; lsr r1, r1, #16
    add r2, r0, #0x200; strh r1, [r2, #2]
    ldrh r2, [r0, #-8]; orr r2, r2, r1; strh r2, [r0, #-8]
    ldr r2, [r0, #0x100]; mov r3, #0x03000000; ldr r1, [r3]; add r1, r2, r1, ror #3; str r1, [r3]
    bx lr
line:
    push {{r4, lr}}; ldrh r0, [r4, #6]; pop {{r4, lr}}; bx lr
"""
WAITS = {
    "vcount": "1: ldrh r0, [r4, #6]; cmp r0, #160; bhs 1b; 2: ldrh r0, [r4, #6]; cmp r0, #160; blo 2b",
    "dispstat": "1: ldrh r0, [r4, #4]; tst r0, #1; bne 1b; 2: ldr r0, [r4, #4]; tst r0, #1; beq 2b",
    "hblank": "1: ldrh r0, [r4, #4]; tst r0, #2; beq 1b; 2: ldrh r0, [r4, #4]; tst r0, #2; bne 2b",
    "moving line": "add r8, r8, #37; and r8, r8, #127; 1: ldrb r0, [r4, #6]; cmp r0, r8; bne 1b",
    "two loads": "1: ldr r1, [r7, #4]; ldrh r0, [r4, #6]; add r0, r0, r1; cmp r0, #99; bne 1b",
    "in a routine": "1: bl line; cmp r0, #160; bne 1b",
    "counting": "1: ldrh r0, [r4, #6]; add r9, r9, #1; cmp r0, #160; bne 1b; str r9, [r7, #8]",
    "timer": "1: ldr r0, [r4, #0x100]; tst r0, #0x8000; beq 1b",
    "slow timer": "ldr r1, [r4, #0x104]; 1: ldr r0, [r4, #0x104]; cmp r0, r1; beq 1b",
    "cascade in a routine": """put 0x04000108, 0x840000, str; ldr r1, [r4, #0x108]
        1: bl line; mov r0, #0; ldr r2, [r4, #0x108]; cmp r2, r1; beq 1b""",
    "halt that never sleeps": """put 0x04000208, 0
        1: swi 0x020000; ldrh r0, [r4, #6]; cmp r0, #100; bne 1b; put 0x04000208, 1""",
    "flag": "ldr r1, [r7]; 1: ldr r0, [r7]; cmp r0, r1; beq 1b",
    "bios": "swi 0x050000",
    "for ever": "b .",
    # Loops that only fill memory run many laps at once.
    "fill": "mov r1, r6; ldr r2, =3000; 1: strh r5, [r1], #2; subs r2, r2, #1; bne 1b",
    "fill down": "add r1, r7, #0x4000; mov r2, #0x3000; 1: subs r2, r2, #4; str r5, [r1, #-4]!; bgt 1b",
    "fill bytes": "add r1, r7, #16; mov r2, #0x700; 1: strb r5, [r1], #3; subs r2, r2, #3; bcs 1b",
    "fill into IWRAM": "sub r1, r7, #0x400; mov r2, #0x180; 1: str r7, [r1], #4; subs r2, r2, #1; bpl 1b",
}
CHIPS = {
    "quiet": dict(dispstat=0x08, ie=1, waitcnt=0, fifo=0),
    "busy": dict(dispstat=0x38, ie=0x17, waitcnt=0x4317, fifo=0x0704),
}


def outcome(gba):
    memory = [gba.read_bytes(start, 0x8000) for start in (0x02000000, 0x03000000, 0x06000000)]
    return gba.frame, gba.cycles, gba.registers, gba.sounds, memory, gba.screen.array.tobytes()


@pytest.mark.parametrize("chips", CHIPS)
@pytest.mark.parametrize("wait", WAITS)
def test_every_way_of_running_agrees(assemble, wait, chips):
    program = assemble(SETUP.format(wait=WAITS[wait], **CHIPS[chips]))
    rng = random.Random(wait)

    whole = GBA(program)
    whole.run(FRAMES)
    expected = outcome(whole)

    unchecked = GBA(program, checks=False)
    for _ in range(FRAMES):
        unchecked.run(1)
        unchecked.read_bytes(0x04000000, 0x400)
    assert outcome(unchecked) == expected

    # Single instructions skip no wait, and use none of the longer segments.
    stepped = GBA(program)
    stepped.machine.debugging.stepping, stepped.machine.debugging.steps = 1, -1
    stepped.run(FRAMES)
    assert outcome(stepped) == expected

    # A trace sends every segment the long way round.
    profiled = ProfiledGBA(program, first=1)
    for traced in (profiled, Coverage().console(program)):
        traced.run(FRAMES)
        assert outcome(traced) == expected
        assert traced.findings == whole.findings
    assert profiled.profile().whole.cycles == whole.cycles

    cut = GBA(program)
    while cut.frame < FRAMES - 1:
        cut.machine.debugging.stepping, cut.machine.debugging.steps = rng.getrandbits(1), -1
        cut.run_cycles(rng.randrange(FRAME_CYCLES // 20))
        cut.read_bytes(0x04000100, 16)
        if rng.random() < 0.1:
            moment, cut = cut.snapshot(), GBA(program)
            cut.restore(moment)
    cut.machine.debugging.stepping = 0
    cut.advance(FRAMES, NEVER)
    assert outcome(cut) == expected


@pytest.mark.parametrize("chips", CHIPS)
@pytest.mark.parametrize("wait", WAITS)
def test_recompiled_code_agrees(assemble, recompiled_agrees, wait, chips):
    recompiled_agrees(assemble(SETUP.format(wait=WAITS[wait], **CHIPS[chips])), FRAMES)


def test_a_snapshot_can_be_restored_again_and_again(assemble):
    gba = GBA(assemble(SETUP.format(wait=WAITS["bios"], **CHIPS["busy"])))
    gba.run(2)
    moment, then = gba.snapshot(), outcome(gba)
    gba.run(3)
    later = outcome(gba)
    for _ in range(2):
        gba.restore(moment)
        assert outcome(gba) == then
        gba.run(3)
        assert outcome(gba) == later
    assert later != then


@pytest.mark.parametrize("wait", ["vcount", "dispstat", "moving line", "in a routine", "bios"])
def test_a_waiting_game_keeps_step_with_mgba(both, wait):
    counting = WAITS[wait] + "; ldr r0, [r7, #12]; add r0, r0, #1; str r0, [r7, #12]"
    ours, theirs = both(SETUP.format(wait=counting, **CHIPS["quiet"]), 0)
    for _ in range(40):
        ours.run(1)
        theirs.run(1)
        assert ours.read(0x0300000C) == theirs.read(0x0300000C)
    assert ours.read(0x0300000C) > 20


def test_a_restored_console_names_and_reaches_again_what_came_after_the_snapshot(assemble):
    gba = GBA(
        assemble("""
        put 0x04000204, 0x4317
    1:  ldr r0, =0x04000130; ldrh r0, [r0]; tst r0, #1; bne 1b
        bl later
        mov r1, #3
    2:  sub r1, r1, #1; bne 2b
        b .
    later:
        bx lr
    """)
    )
    reached = gba.track("later")
    gba.run(1)
    moment, results = gba.snapshot(), []
    for _ in range(3):
        gba.keys = 1
        gba.run(2)
        results.append((reached(), [finding.name for finding in gba.findings], gba.cycles))
        gba.restore(moment)
        assert (reached(), gba.findings) == (None, [])
    assert results[0][0]
    assert results[0][1]
    assert results == [results[0]] * 3
