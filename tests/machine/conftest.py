import pytest

from gbakit import GBA
from gbakit.machine.recompiler.hot_segments import merge, unpack
from gbakit.machine.recompiler.object_files import recompile
from gbakit.mgba import MGBA
from gbakit.program import Program

START = """
    .syntax unified
    .macro put address, value, store=strh
    ldr     r0, =\\address
    ldr     r1, =\\value
    \\store  r1, [r0]
    .endm
    .macro copy from, to, bytes
    put     0x040000d4, \\from, str
    put     0x040000d8, \\to, str
    put     0x040000dc, 0x84000000 + (\\bytes) / 4, str
    .endm
    .arm
    .text
    .global _start
_start:
    b       main
    .space  188
    b       .
main:
"""


@pytest.fixture
def assemble(program_from):
    """A program from the body of `main`, with macros to store a value and to copy by DMA."""
    return lambda body: program_from(f"{START}{body}\n    b .\n")


@pytest.fixture
def ran(assemble):
    """A console that has run a body for some frames."""

    def ran(body, frames=3, **options):
        gba = GBA(assemble(body), **options)
        gba.run(frames)
        return gba

    return ran


@pytest.fixture
def both(assemble, mgba_core):
    """gbakit and mGBA, each having run a body for some frames."""

    def both(body, frames=3):
        program = assemble(body)
        consoles = GBA(program), MGBA(program)
        for console in consoles:
            console.run(frames)
        return consoles

    return both


@pytest.fixture
def recompiled_agrees():
    """Checks a run with all its code recompiled against one with none, and that it was used."""

    def played(program, frames, keys, code=None):
        gba = GBA(Program.load(program.path), recompile=False)
        recompiler = gba.machine._board.recompiler
        recompiler.take_samples(0)  # a board keeps its counts from console to console
        recompiler.install(code)
        gba.listen()
        for number, gba.keys in enumerate(keys):
            gba.run(frames)
            if number == 2:  # as when the slots run out
                gba.machine._board.forget_code()
        samples = merge(unpack(recompiler.take_samples(1)))
        outcome = gba.machine.snapshot(), gba.screen, gba.audio().tobytes(), gba.findings
        return outcome, samples

    def recompiled_agrees(program, frames, keys=(0,), most_left=1.0):
        expected, samples = played(program, frames, keys)
        outcome, left = played(program, frames, keys, recompile(samples))
        assert [got == wanted for got, wanted in zip(outcome, expected, strict=True)] == [True] * 4
        assert left["segment"]["runs"].sum() <= most_left * samples["segment"]["runs"].sum()

    return recompiled_agrees
