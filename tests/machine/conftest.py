import pytest

from gbakit import GBA
from gbakit.mgba import MGBA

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
