@ sqrt.s: the square root.

    .ifndef SQRT_S
    .equ SQRT_S, 1

    .pushsection .text
    .syntax unified
    .arm
    .balign 4

@ square_root: find the root a bit at a time, rounding down.
@ For the root of a 16.16 number, shift the result left by 8.
@   in:      r0 = unsigned number
@   out:     r0 = root
@   changes: r1, r2, r3
square_root:
    mov     r1, r0                  @ r1 = what the root does not yet explain
    mov     r0, #0
    mov     r2, #1 << 30            @ r2 = the square of the bit on trial
.Lsquare_root_bit:
    add     r3, r0, r2
    mov     r0, r0, lsr #1
    cmp     r1, r3
    subhs   r1, r1, r3
    addhs   r0, r0, r2
    movs    r2, r2, lsr #2
    bne     .Lsquare_root_bit
    bx      lr

    .popsection

    .endif
