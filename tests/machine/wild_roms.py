"""Runs seeded random and mutated ROMs: `python wild_roms.py FIRST COUNT`.

Each must give a result or one of gbakit's own errors, and the same one when it is run an
instruction at a time with the checks off, or recompiled. It is a process of its own since a fault is a crash.
"""

import faulthandler
import functools
import operator
import random
import struct
import sys

from gbakit import GBA, kit
from gbakit.errors import GbakitError
from gbakit.machine.recompiler.hot_segments import merge, unpack
from gbakit.machine.recompiler.object_files import recompile
from gbakit.program import Program

FRAMES, SECONDS, MEMORY, MOST_SEGMENTS = 3, 60, 2 << 30, 150
AREAS = [0, 0x02000000, 0x0203FFF0, 0x03000000, 0x03007FF0, 0x04000000, 0x040000B0, 0x04000200,
         0x04FFF6F0, 0x05000000, 0x06000000, 0x06017FF0, 0x07000000, 0x08000000, 0x09FFFFF0,
         0x0D000000, 0x0E005555, 0x0FFFFFF0, 0xFFFFFFF0]  # fmt: skip
START = [0xEA00002F] + [0] * 47 + [0xEAFFFFFE]


def constant(register, value):
    return [0xE59F0000 | register << 12, 0xEA000000, value & 0xFFFFFFFF]


def address(rng):
    return rng.choice(AREAS) + rng.choice([0, 4 * rng.randrange(16), rng.randrange(0x120)])


def store(rng, where, value):
    return [*constant(0, where), *constant(1, value), rng.choice([0xE5801000] * 3 + [0xE1C010B0])]


def instruction(rng):
    """Any word but a far branch, most often with no condition."""
    word = rng.getrandbits(32)
    if word >> 25 & 7 == 5:
        word = word & 0xFF000000 | rng.randrange(-20, 20) & 0xFFFFFF
    return word & 0x0FFFFFFF | 0xE0000000 if rng.random() < 0.7 else word


def piece(rng):
    kind = rng.randrange(9)
    if kind < 3:
        offset = rng.choice([rng.randrange(0, 0x134, 2), 0x84, 0x200, 0x204, 0x208])
        return store(rng, 0x04000000 + offset, rng.getrandbits(32) & rng.choice([-1, ~0x08000800]))
    if kind == 3:
        at = 0x040000B0 + 12 * rng.randrange(4)
        control = rng.getrandbits(32) & rng.choice([0xF7FF00FF, 0xF7FFFFFF]) | 1 << 31
        values = address(rng), address(rng), control
        return [word for i, value in enumerate(values) for word in store(rng, at + 4 * i, value)]
    if kind == 4:
        return store(rng, address(rng), rng.choice([address(rng), rng.getrandbits(32)]))
    if kind == 5:
        pointers = [word for register in range(3) for word in constant(register, address(rng))]
        return [*pointers, 0xEF000000 | rng.randrange(1, 0x1A) << 16]
    if kind == 6:
        return constant(rng.randrange(15), address(rng))
    return [instruction(rng) for _ in range(rng.randrange(6))]


def made_up(rng):
    body = [word for _ in range(rng.randrange(5, 80)) for word in piece(rng)]
    body.append(0xEA000000 | -len(body) - 2 & 0xFFFFFF)
    ram, thumb = rng.choice([0, 0, 0x02000000, 0x03000000, 0x06000000]), rng.random() < 0.25
    if thumb:
        body = [rng.getrandbits(32) & rng.choice([-1, 0x7FFF7FFF]) for _ in body]
    registers = [word for register in range(13) for word in constant(register, address(rng))]
    at = 0x08000000 + 4 * (len(START) + 21 + len(registers) + 4)
    copy = [word for i, value in enumerate([at, ram or 0x02020000, 0x84000000 | len(body)])
            for word in [*constant(0, 0x040000D4 + 4 * i), *constant(1, value), 0xE5801000]]  # fmt: skip
    words = [*START, *copy, *registers, *constant(14, (ram or at) + thumb), 0xE12FFF1E, *body]
    return struct.pack(f"<{len(words)}I", *words)


@functools.cache
def course_rom(name):
    return Program.load(kit.program(name)).rom


def mutated(rng):
    rom = bytearray(course_rom(rng.choice(["minijogo", "tower", "buttons"])))
    for _ in range(rng.randrange(1, 12)):
        rom[rng.randrange(0xC0, min(len(rom), 0x3000))] ^= 1 << rng.randrange(8)
    return bytes(rom)


def outcome(program, keys, checks, stepping, samples=None):
    """An empty list of `samples` is filled, and a full one is recompiled."""
    gba = GBA(program, checks=checks, recompile=False)
    if samples:
        gba.machine._board.recompiler.install(recompile(merge(samples[0])))
    gba.listen()
    gba.keys = keys
    gba.machine.debugging.stepping, gba.machine.debugging.steps = stepping, -1
    try:
        gba.run(FRAMES)
    except GbakitError as error:
        assert "is not emulated" in str(error), error
        return None
    take_samples = gba.machine._board.recompiler.take_samples
    if samples == [] and len(hot := unpack(take_samples(2))[:MOST_SEGMENTS]):
        samples.append(hot)
    "".join(map(str, gba.findings))
    memory = gba.read_bytes(0x03000000, 0x8000), gba.read_bytes(0x02000000, 0x40000)
    return gba.cycles, gba.registers, memory, gba.screen, gba.audio().tobytes(), gba.save_data


def main(first, count):
    GBA(Program.from_rom(bytes(256))).listen()  # compiles, if it must, before the limits apply
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for seed in range(first, first + count):
        print(seed, flush=True)
        faulthandler.dump_traceback_later(SECONDS, exit=True)
        rng = random.Random(seed)
        noise = struct.pack("<49I", *START) + rng.randbytes(rng.randrange(1, 4000))
        rom = mutated(rng) if seed % 4 == 0 else noise if seed % 16 == 1 else made_up(rng)
        program, keys = Program.from_rom(rom), rng.getrandbits(10)
        first_way = outcome(program, keys, True, False, samples := [])
        if samples:
            assert outcome(program, keys, True, False, samples) == first_way
        # Stepping through megabytes of empty memory is slow, and shows nothing more.
        stays = first_way is None or first_way[1].pc & 0xFFFFFF < 0x2000
        other_way = outcome(program, keys, False, stays)
        assert first_way == other_way, list(map(operator.eq, first_way or (), other_way or ()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
