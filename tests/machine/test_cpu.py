"""Where an ARM7TDMI differs from Unicorn's own model, and code in RAM that changes."""

import random

import pytest

from gbakit import GBA
from gbakit.machine.records.ir import SLOTS

DATA = (
    "mov r4, #0x03000000; ldr r5, =0x11223344; str r5, [r4]; ldr r6, =0x8899aabb; str r6, [r4, #4];"
)
MAIN = 0x080000C4


@pytest.mark.parametrize(
    ("code", "r7"),
    [
        ("ldr r7, [r4, #1]", 0x44112233),
        ("ldrh r7, [r4, #1]", 0x44000033),
        ("ldrsh r7, [r4, #5]", 0xFFFFFFAA),
        ("ldrsb r7, [r4, #4]", 0xFFFFFFBB),
        ("str r6, [r4, #3]; ldr r7, [r4]", 0x8899AABB),
        ("strh r6, [r4, #3]; ldr r7, [r4]", 0xAABB3344),
        ("add r0, r4, #2; ldm r0!, {r7}", 0x11223344),
        ("add r0, r4, #2; ldm r0!, {r1}; mov r7, r0", 0x03000006),
        ("add r0, r4, #1; swp r7, r6, [r0]", 0x44112233),
        ("1: str pc, [r4]; ldr r7, [r4]; adr r0, 1b; sub r7, r7, r0", 12),
        ("1: stm r4, {pc}; ldr r7, [r4]; adr r0, 1b; sub r7, r7, r0", 12),
        ("mov r1, #0; 1: .inst 0xe1a0711f; adr r0, 1b; sub r7, r7, r0", 12),  # lsl r7, pc, r1
        ("mov r0, r4; .inst 0xe8a40011; ldr r7, [r0, #4]", 0x03000008),  # stm r4!, {r0, r4}
        ("mov r0, r4; .inst 0xe8a40030; ldr r7, [r0]", 0x03000000),  # stm r4!, {r4, r5}
        (".inst 0xe8b40030; mov r7, r4", 0x11223344),  # ldm r4!, {r4, r5}
        (".inst 0xe8a40000; mov r7, r4", 0x03000040),  # stm r4!, {}
        ("mov r0, #1; mov r7, #5; add pc, pc, r0, lsl #2; nop; mov r7, #6; add r7, r7, r0", 6),
        ("mov r7, #1; cmp r7, #1; .inst 0x115f0007; addeq r7, r7, #1", 2),  # cmpne pc, r7
        ("mov r0, #0x10000000; ldr r7, [r0]; nop; mov r1, #0x55", 0xE3A01055),  # open bus
        ("mov r0, #0; ldr r7, [r0]", 0xE129F000),  # the BIOS, from outside
        ("ldr r0, =0x09002468; ldr r7, [r0]", 0x12351234),  # past the cartridge's end
        ("ldr r0, =0x03ff8000; ldr r7, [r0]", 0x11223344),
        ("put 0x02fc0010, 0xbeef; ldr r0, =0x02000010; ldrh r7, [r0]", 0xBEEF),
        ("put 0x06038002, 0xbeef; ldr r0, =0x06010002; ldrh r7, [r0]", 0xBEEF),
        ("put 0x06000001, 0x12, strb; ldrh r7, [r0, #-1]", 0x1212),
        ("put 0x05000401, 0x12, strb; mov r0, #0x05000000; ldrh r7, [r0]", 0x1212),
        ("put 0x06010000, 0x12, strb; ldrh r7, [r0]", 0),
        ("put 0x07000000, 0x12, strb; ldrh r7, [r0]", 0),
        ("put 0x08000000, 0, str; ldr r7, [r0]", 0xEA00002F),
        ("mov r8, #1; msr cpsr_c, #0xd1; mov r8, #2; msr cpsr_c, #0x1f; mov r7, r8", 1),
        ("msr cpsr_c, #0xd2; stm r4, {sp}^; msr cpsr_c, #0x1f; ldr r7, [r4]", 0x03007F00),
        ("msr cpsr_c, #0x10; msr cpsr_c, #0x1f; mrs r7, cpsr; and r7, r7, #0xff", 0x10),
        ("msr cpsr_c, #0xd2; msr spsr_fc, #0x1f; .inst 0xe150f000; mrs r7, cpsr", 0x1F),  # cmpp
    ],
)
def test_result(ran, code, r7):
    assert ran(DATA + code, 1).registers.r7 == r7


@pytest.mark.parametrize(
    "instruction",
    [".inst 0xee100f10", ".inst 0xe16f0f10", ".thumb; .inst.n 0xb100", ".thumb; .inst.n 0xbf08",
     ".thumb; .inst.n 0xe800"],
    ids=["mrc", "clz", "cbz", "it", "blx"],
)  # fmt: skip
def test_later_instructions_are_undefined(ran, instruction):
    thumb = ".thumb" in instruction
    back = ".balign 4; bx pc; nop; .arm" if thumb else ""
    gba = ran(f"""
        adr r0, trap + {thumb:d}; bx r0
    trap: {instruction}; {back}
        msr cpsr_c, #0xdb; mov r7, lr
    """)
    assert gba.registers.r7 == gba.address("trap") + (2 if thumb else 4)


def test_pop_pc_keeps_the_state(ran):
    gba = ran("adr r0, 1f; add r0, r0, #1; push {r0}; pop {pc}; 1: mov r7, #9")
    assert (gba.registers.r7, gba.registers.cpsr & 0x20) == (9, 0)


CALL_RAM = "mov r0, #{}; mov lr, pc; bx r0"
ROUTINE = "; b .; routine: add r7, r7, #1; bx lr"


@pytest.mark.parametrize("ram", [0x02000000, 0x03000000, 0x06000000], ids=hex)
@pytest.mark.parametrize(
    "change",
    ["put {ram}, 0xe2877010, str", "put {ram} + 0x40000, 0x7010", "copy other, {ram}, 4",
     "ldr r0, =other; ldr r1, ={ram}; ldr r2, =0x04000001; swi 0x0b0000"],
    ids=["store", "mirror", "dma", "bios"],
)  # fmt: skip
def test_code_that_has_run_is_changed(ran, ram, change):
    call = CALL_RAM.format(ram)
    gba = ran(f"""
        copy routine, {ram}, 8; {call}; {change.format(ram=ram)}; {call} {ROUTINE}
    other: add r7, r7, #16
    """)
    assert gba.registers.r7 == 17


@pytest.mark.parametrize(("gap", "r7"), [(0, 1), (1, 1), (2, 16), (9, 16)])
def test_two_instructions_are_already_fetched(ran, gap, r7):
    gba = ran(f"""
        copy 1f, 0x03000000, 64; ldr r1, =0xe2877010; {CALL_RAM.format(0x03000000)}; b .
    1:  str r1, 2f; .rept {gap}; nop; .endr
    2:  add r7, r7, #1; bx lr
    """)
    assert gba.registers.r7 == r7


def test_the_host_and_a_restore_change_code(ran):
    gba = ran(f"copy routine, 0x03000000, 8; 1: mov r7, #0; {CALL_RAM.format(0x03000000)}; mov r8, r7; b 1b"
              + ROUTINE)  # fmt: skip
    moment = gba.snapshot()
    gba.write(0x03000000, 0xE2877005)
    gba.run(1)
    assert gba.registers.r8 == 5
    gba.restore(moment)
    gba.run(1)
    assert gba.registers.r8 == 1


def test_more_code_than_there_are_slots(assemble):
    pieces = SLOTS + 3000
    gba = GBA(
        assemble(
            f"1: .rept {pieces}; add r7, r7, #1; b .+4; .endr; add r8, r8, #1; cmp r8, #2; bne 1b"
        )
    )
    gba.run(25)
    assert gba.registers.r7 == 2 * pieces


def test_code_that_is_patched_again_and_again_runs_each_version(ran):
    gba = ran(
        """
        copy 2f, 0x03001000, 12; ldr r4, =0x03001000; ldr r5, =0xe2977000; mov r6, #0; mov r7, #0
    1:  and r0, r6, #63; orr r0, r0, r5; str r0, [r4]; mov lr, pc; bx r4
        add r6, r6, #1; cmp r6, #640; bne 1b; b .
    2:  adds r7, r7, #0; eor r8, r7, #1; bx lr
    """
    )
    assert (gba.registers.r7, gba.registers.r8) == (10 * sum(range(64)), 10 * sum(range(64)) ^ 1)


@pytest.mark.parametrize(
    "code",
    [
        "ldr r1, [r0]",
        "ldrsh r1, [r0], #2",
        "ldrb r1, [r0, r3]!",
        "ldm r0!, {r1-r10}",
        "str r2, [r0, #4]!; ldr r1, [r0]",
        "strb r2, [r0]; ldrh r1, [r0]",
        "stm r0, {r2, r3, r12}; ldr r1, [r0, #8]",
    ],
)
def test_an_access_that_moves_between_regions_is_like_a_new_one_in_each(assemble, code):
    starts = [0x02000000, 0x0203FFFC, 0x03000100, 0x03FF8100, 0x03000102, 0x04000000, 0x06000000]
    starts += [0x080000C0, 0x09000000, 0x0A0000C0, 0x0E000000]
    addresses = random.Random(code).choices(starts, k=60)
    program = assemble("b .\n" + "\n".join(f"copy{n}: {code}; bx lr" for n in range(60)))
    moving, new = GBA(program, checks=False), GBA(program, checks=False)
    for number, address in enumerate(addresses):
        given = {"r0": address, "r2": 0x01020304 * (number + 1), "r3": 1}
        found, expected = moving.call("copy0", **given), new.call(f"copy{number}", **given)
        assert (found.r0, found.r1, found.cycles) == (expected.r0, expected.r1, expected.cycles)
