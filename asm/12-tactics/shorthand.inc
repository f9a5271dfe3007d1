@ shorthand.inc: four abbreviations, for pairs of instructions that you have
@ typed often enough by now.

@ get: load a word variable into a register.
    .macro  get register, variable
    ldr     \register, =\variable
    ldr     \register, [\register]
    .endm

@ put: store a register in a word variable. Changes r12.
    .macro  put register, variable
    ldr     r12, =\variable
    str     \register, [r12]
    .endm

@ `bl` and `b` reach 32 MiB, and the ROM is 80 MiB away from IWRAM. These two
@ cross the gap, in either direction, between pieces of ARM code.
    .macro  far_call routine
    mov     lr, pc                      @ pc reads two instructions ahead
    ldr     pc, =\routine
    .endm

    .macro  far_jump routine
    ldr     pc, =\routine
    .endm
