@ divide.s: division, for which the CPU has no instruction.

    .ifndef DIVIDE_S
    .equ DIVIDE_S, 1

    .pushsection .text
    .syntax unified
    .arm
    .balign 4

@ udivide: long division of unsigned numbers, a bit at a time.
@ Dividing by zero gives 0, and leaves the whole dividend as the remainder.
@   in:      r0 = dividend, r1 = divisor
@   out:     r0 = quotient, r1 = remainder
@   changes: r2, r3
udivide:
    movs    r2, r1                  @ r2 = the divisor
    mov     r1, r0                  @ r1 = what is left to divide
    mov     r0, #0
    bxeq    lr
    mov     r3, #0                  @ r3 = the quotient's highest bit
.Ludivide_widen:
    cmp     r2, r1, lsr r3
    addls   r3, r3, #4
    bls     .Ludivide_widen         @ ends by 32, which shifts everything out
.Ludivide_bit:
    subs    r3, r3, #1
    bxmi    lr
    mov     r0, r0, lsl #1
    cmp     r2, r1, lsr r3
    subls   r1, r1, r2, lsl r3      @ the divisor fits at this place
    addls   r0, r0, #1
    b       .Ludivide_bit

@ divide: the same for signed numbers. The quotient rounds towards zero, and
@ the remainder has the dividend's sign.
@   in:      r0 = dividend, r1 = divisor
@   out:     r0 = quotient, r1 = remainder
@   changes: r2, r3
divide:
    push    {r0, r1, lr}
    cmp     r0, #0
    rsblt   r0, r0, #0
    cmp     r1, #0
    rsblt   r1, r1, #0
    bl      udivide
    pop     {r2, r3, lr}
    teq     r2, r3
    rsbmi   r0, r0, #0              @ the signs differ
    cmp     r2, #0
    rsblt   r1, r1, #0
    bx      lr

    .popsection

    .endif
