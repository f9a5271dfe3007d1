import pytest

from gbakit import GBA

MACROS = r"""
    .syntax unified
    .macro put address, value, store=strh
    ldr r0, =\address; ldr r1, =\value; \store r1, [r0]
    .endm
    .macro dma from, to, control
    put 0x040000d4, \from, str; put 0x040000d8, \to, str; put 0x040000dc, \control, str
    .endm
    .macro vblank
    ldr r0, =0x04000006
91: ldrh r1, [r0]; cmp r1, #160; bhs 91b
92: ldrh r1, [r0]; cmp r1, #160; blo 92b
    .endm
    .macro after frames
    ldr r2, =\frames
93: vblank; subs r2, r2, #1; bne 93b
    .endm
    .macro vblank_irq handler
    put 0x03007ffc, \handler, str; put 0x04000004, 8; put 0x04000200, 1; put 0x04000208, 1
    .endm
    .macro acknowledge
    put 0x04000202, 1; put 0x03007ff8, 1
    .endm
    .macro func name
    .balign 4; .type \name, %function
\name:
    .endm
"""
STARTS = {
    False: ".arm; .text; .global _start\n_start: b main; .space 188; b .\nmain:\n",
    True: '.include "start.s"\nmain:\n',
}
STATES = {
    "arm": ".macro bios number; swi \\number << 16; .endm\n",
    "thumb": ".macro bios number; swi \\number; .endm\nadr r0, 90f + 1; bx r0; .thumb; 90:\n",
}


@pytest.fixture
def assemble(program_from):
    """A program from the body of `main`. `bios 6` is a `swi` for the chosen state."""

    def assemble(body, state="arm", start=False):
        return program_from(f"{MACROS}{STARTS[start]}{STATES[state]}{body}\n")

    return assemble


@pytest.fixture
def findings():
    def findings(program, frames=90):
        gba = GBA(program)
        gba.run(frames)
        return gba.findings

    return findings
