@ fixed.s: numbers with 16 bits before the point and 16 after it.

    .ifndef FIXED_S
    .equ FIXED_S, 1
    .include "divide.s"

    .equ FIXED_SHIFT, 16
    .equ FIXED_ONE,   1 << FIXED_SHIFT

    .pushsection .text
    .syntax unified
    .arm
    .balign 4

@ fixed_mul: multiply, rounding down.
@   in:      r0, r1 = factors
@   out:     r0 = product
@   changes: r2, r3
fixed_mul:
    smull   r2, r3, r0, r1          @ r3:r2 has 32 bits after the point
    mov     r0, r2, lsr #FIXED_SHIFT
    orr     r0, r0, r3, lsl #32 - FIXED_SHIFT
    bx      lr

@ fixed_div: divide, rounding towards zero. A quotient that does not fit,
@ as when dividing by zero, becomes the largest number of its sign.
@   in:      r0 = dividend, r1 = divisor
@   out:     r0 = quotient
@   changes: r1, r2, r3
fixed_div:
    push    {r4, r5, lr}
    eor     r5, r0, r1              @ bit 31 of r5 = the quotient's sign
    cmp     r0, #0
    rsblt   r0, r0, #0
    movs    r4, r1
    rsbmi   r4, r4, #0              @ r4 = the divisor's size
    cmp     r4, r0, lsr #31 - FIXED_SHIFT
    mvnls   r0, #1 << 31
    bls     .Lfixed_div_sign        @ the whole part needs over 15 bits
    mov     r1, r4
    bl      udivide                 @ r0 = whole part, r1 = remainder
    mov     r2, #FIXED_SHIFT
.Lfixed_div_bit:
    mov     r1, r1, lsl #1
    cmp     r1, r4
    subhs   r1, r1, r4
    adc     r0, r0, r0              @ the carry is the next bit
    subs    r2, r2, #1
    bne     .Lfixed_div_bit
.Lfixed_div_sign:
    cmp     r5, #0
    rsblt   r0, r0, #0
    pop     {r4, r5, lr}
    bx      lr

    .popsection

    .endif
