"""Seeded random instruction sequences leave the same registers, flags and memory as in mGBA,
in nearly the same time; and exactly the same console whether or not they are recompiled.

Left out beside mGBA: the flags after a multiplication, which ARM leaves undefined, and after Thumb's `neg`,
where mGBA 0.10.1 misses the overflow.
"""

import os
import random

import pytest

SEEDS = range(int(os.environ.get("GBAKIT_SEEDS", "4")))
CASES, LENGTH, RESULT_BYTES = 100, 24, 64
BUFFER, RESULTS = 0x03001000, 0x02000000
EDGES = [0, 1, 2, 31, 32, 33, 0xFF, 0x100, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFFFF80]
START_CLOCK = "put 0x04000104, 0x840000, str; put 0x04000100, 0x800000, str;"
# The space is for loads from past the last instruction.
READ_CLOCK = "put 0x04000102, 0; ldrh r8, [r0, #-2]; ldrh r9, [r0, #2]; b .; .space 256"
BASE, INDEX = 7, 6  # keep an address in the buffer and a small number
FREE = [0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12]


def arm(rng):
    bits, (rd, other, third) = rng.getrandbits, rng.sample(FREE, 3)
    rn, rm, rs = (rng.choice([*FREE, BASE, INDEX]) for _ in range(3))
    cond = rng.choice([14, 14, rng.randrange(15)]) << 28
    addressing = rng.choice([0x1000000, 0x1000000, 0x1200000, 0]) | bits(1) << 23 | BASE << 16
    kind = rng.randrange(12)
    if kind < 5:
        opcode = bits(4)
        sets = 1 if opcode >> 2 == 2 else bits(1)
        rn, rm = (15 if rng.random() < 0.05 else register for register in (rn, rm))
        operand = rng.choice(
            [1 << 25 | bits(12), bits(7) << 5 | rm, rs << 8 | bits(2) << 5 | 16 | rm]
        )
        rd, rn = rd * (opcode >> 2 != 2), rn * (opcode & 13 != 13)
        return [cond | opcode << 21 | sets << 20 | rn << 16 | rd << 12 | operand]
    if kind == 5:
        form = rng.choice([0, 1, 4, 5, 6, 7])
        return [cond | form << 21 | rd << 16 | other * (form > 0) << 12 | rs << 8 | 0x90 | third]
    if kind < 8:
        shifted = 1 << 25 | rng.randrange(1, 3) << 7 | rng.randrange(3) << 5 | INDEX
        offset = rng.choice([bits(6), shifted])
        return [cond | 0x4000000 | addressing | bits(1) << 22 | bits(1) << 20 | rd << 12 | offset]
    if kind == 8:
        form = rng.choice([0x20, 0x100020, 0x100040, 0x100060])
        offset = rng.choice([INDEX, 1 << 22 | bits(2) << 8 | bits(4)])
        return [cond | addressing | form | 0x90 | rd << 12 | offset]
    if kind == 9:
        listed = sum(1 << register for register in rng.sample(FREE, rng.randrange(1, 6)))
        return [cond | 0x8000000 | bits(2) << 23 | bits(2) << 20 | BASE << 16 | listed]
    if kind == 10:
        return [cond | 0x1000090 | bits(1) << 22 | BASE << 16 | rd << 12 | other]
    skip = [cond | 0x0A000000, 0xE2800001]
    return rng.choice([[cond | 0x010F0000 | rd << 12], [cond | 0x0328F200 | bits(4)], skip])


def thumb(rng):
    bits, rd = rng.getrandbits, rng.randrange(6)
    high = rng.choice(FREE[6:])
    operation = rng.choice([op for op in range(16) if op not in (9, 13)])
    return rng.choice(
        [
            [rng.randrange(3) << 11 | bits(8) << 3 | rd],
            [0x1800 | bits(8) << 3 | rd],
            [0x2000 | bits(2) << 11 | rd << 8 | bits(8)],
            [0x4000 | operation << 6 | bits(3) << 3 | rd],
            [0x4000 | operation << 6 | bits(3) << 3 | rd],
            [rng.choice([0x4240, 0x4340]) | bits(3) << 3 | rd, 0x2800],  # `cmp` sets the flags
            [0x4400 | rng.randrange(3) << 8 | rng.choice([high, 15]) << 3 | rd],
            [0x4480 | rng.randrange(3) << 8 | bits(3) << 3 | high & 7],
            [0x4800 | rd << 8 | bits(4)],
            [0x5000 | bits(3) << 9 | INDEX << 6 | BASE << 3 | rd],
            [0x6000 | bits(7) << 6 | BASE << 3 | rd],
            [0x8000 | bits(6) << 6 | BASE << 3 | rd],
            [0x9000 | bits(1) << 11 | rd << 8 | bits(4)],
            [0xA000 | bits(1) << 11 | rd << 8 | bits(8)],
            [0xB000 | bits(1) << 7 | bits(3)],
            [0xB400 | bits(1) << 11 | bits(6) | 1],
            [0xC000 | bits(1) << 11 | BASE << 8 | bits(6) | 1],
            [0xD000 | rng.randrange(14) << 8, 0x3001],
        ]
    )


def any_word(rng):
    return rng.choice([rng.choice(EDGES), rng.getrandbits(32)])


def instructions(rng, generate):
    code = ",".join(str(word) for _ in range(LENGTH) for word in generate(rng))
    if generate is arm:
        return f".word {code}"
    return f"adr lr, 3f + 1; bx lr; .thumb; 3: .hword {code}; .balign 4; bx pc; nop; .arm"


def case(rng, number, generate):
    values = [any_word(rng) for _ in range(13)]
    values[INDEX] = rng.randrange(16)
    values[BASE] = BUFFER + 0x1000 + rng.choice([0, 0, rng.randrange(4)])
    code = instructions(rng, generate)
    return f"""
        adr lr, 1f; ldm lr, {{r0-r14}}; msr cpsr_f, #{rng.getrandbits(4) << 28}; b 2f
    1:  .word {",".join(map(str, values))}, {BUFFER + 0x1000}, 0
    2:  {code}
        ldr lr, ={RESULTS + RESULT_BYTES * number}; stm lr!, {{r0-r13}}; mrs r0, cpsr; str r0, [lr]
        b 4f; .ltorg
    4:
    """


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generate", [arm, thumb])
def test_agrees_with_mgba(both, generate, seed):
    rng = random.Random(seed)
    cases = [case(rng, number, generate) for number in range(CASES)]
    ours, theirs = both(
        f"{START_CLOCK} copy main, {BUFFER}, 0x2000; b 1f; .ltorg; 1:" + "".join(cases) + READ_CLOCK
    )
    for number, text in enumerate(cases):
        where = RESULTS + RESULT_BYTES * number
        got, wanted = ([c.read(where + 4 * i) for i in range(15)] for c in (ours, theirs))
        assert wanted[14] & 0x1F == 0x1F
        assert got == wanted, text
    assert ours.read_bytes(BUFFER, 0x2000) == theirs.read_bytes(BUFFER, 0x2000)
    cycles = [console.registers.r9 << 16 | console.registers.r8 for console in (ours, theirs)]
    assert cycles[0] == pytest.approx(cycles[1], rel=0.03)  # mGBA's `ldm` from the ROM is too quick


def any_arithmetic(rng):
    """Also what mGBA is no judge of, and constants, which the recompiler works out itself."""
    bits, (rd, other, third) = rng.getrandbits, rng.choices(FREE, k=3)
    cond = rng.choice([14, 14, rng.randrange(15)]) << 28
    form = rng.choice([0, 1, 4, 5, 6, 7]) << 1 | bits(1)
    multiply = cond | form << 20 | rd << 16 | other << 12 | rng.choice(FREE) << 8 | 0x90 | third
    constant = rng.choice([0xE3A00000, 0xE3E00000]) | rd << 12 | rng.choice([bits(12), bits(6)])
    return rng.choice([[multiply], [constant], [constant], arm(rng), arm(rng), arm(rng)])


AREAS = [BUFFER + 0x1000, 0x02020000, 0x02001000, 0x06001000, 0x05000100, 0x08000400, 0x0A000400]
LAPS = 8


def laps_of(rng, generate):
    """A case that runs on each lap with other registers, and on some with its data elsewhere."""
    areas = [rng.choice(AREAS)] * 3 + rng.choice([[], AREAS])
    rows = []
    for _ in range(LAPS):
        values = [any_word(rng) for _ in range(13)]
        values[INDEX], values[BASE] = 4 * rng.randrange(4), rng.choice(areas)
        rows += [*values, rng.choice(AREAS[:3]), 0, rng.getrandbits(4) << 28]
    code = ",".join(str(word) for _ in range(LENGTH) for word in generate(rng))
    return f"""
        mov r0, #0x03000000; ldr r0, [r0]; adr lr, 1f; add lr, lr, r0, lsl #6
        ldr r0, [lr, #60]; msr cpsr_f, r0; ldm lr, {{r0-r14}}; b 2f
    1:  .word {",".join(map(str, rows))}
    2:  {f".word {code}" if generate is any_arithmetic else instructions(rng, generate)}
        mov lr, #0x03000000; ldr lr, [lr, #4]; stm lr!, {{r0-r13}}; mrs r0, cpsr; str r0, [lr], #4
        mov r0, #0x03000000; str lr, [r0, #4]
    """


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generate", [arm, thumb, any_arithmetic])
def test_recompiled_code_agrees(assemble, recompiled_agrees, generate, seed):
    rng = random.Random(seed)
    home = ["body", "0x03004000", "body", "0x02030000"][seed % 4]
    waitcnt = [0x4317, 0, 0x0014, rng.getrandbits(15)][(seed + seed // 4) % 4]
    program = assemble(f"""
        put 0x04000204, {waitcnt}; put 0x03000000, 0, str; put 0x03000004, 0x02008000, str
        copy body, 0x03004000, 0x3c00; copy body, 0x02030000, 0x3c00
        copy body, {BUFFER}, 0x2000; copy body, 0x0201f000, 0x2000; copy body, 0x02000000, 0x2000
        ldr pc, ={home}; .ltorg
    body:
        {"".join(laps_of(rng, generate) for _ in range(14))}
        ldr r1, [r0]; add r1, r1, #1; str r1, [r0]; cmp r1, #{LAPS}; bne body
    """)
    recompiled_agrees(program, 3, most_left=0.85)
