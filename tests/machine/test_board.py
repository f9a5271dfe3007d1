"""A board that is used again keeps nothing of its last console but translated code."""

import numpy as np

from gbakit import GBA
from gbakit.machine.board import Board

ROM = bytes(256)


def test_no_number_is_left_from_the_last_console():
    fresh, used = Board(), Board()
    for board in (fresh, used):
        board.insert(ROM)
    kept = ("translator", "cache", "translations")  # with the ROM's code
    parts = [name for name in used.arrays.dtype.names if name not in kept]
    numbers = [
        (part, name)
        for part in parts
        for name in used.arrays[part].dtype.names or ()
        if used.arrays[part].dtype[name] == np.int64 and (part != "trace" or name == "kinds")
    ]
    for part, name in numbers:
        used.arrays[part][name] = 1
    used.insert(ROM)
    assert {("trace", "kinds"), ("debugger", "stepping"), ("output", "listening")} <= set(numbers)
    assert [(p, n) for p, n in numbers if used.arrays[p][n] != fresh.arrays[p][n]] == []


def test_kept_code_has_the_times_and_findings_of_its_new_console(assemble):
    program = assemble("""
        bl work; ldr r0, =0x04000130; ldrh r1, [r0]; tst r1, #1; bne 1f
        put 0x04000204, 0x4317
    1:  put 0x04000102, 0x80; bl work; ldr r0, =0x04000100; ldrh r7, [r0]
        mov r0, #3; cmp r0, #3
    2:  sub r0, r0, #1; bne 2b
        b .
    work:
        ldr r0, =work; ldr r1, [r0]; add r1, r1, r1; bx lr
    """)

    def played(keys, checks):
        gba = GBA(program, checks=checks)
        gba.keys = keys
        gba.run(2)
        return gba.registers.r7, [finding.name for finding in gba.findings]

    (slow, _), (quick, _) = played(0, False), played(1, False)
    assert quick < slow
    for keys, checks in [(1, True), (0, True), (0, True), (0, False), (1, True), (1, True)]:
        assert played(keys, checks) == (quick if keys else slow, ["flags-not-set"] * checks)
