@ trig.s: angles. A whole turn is 0x10000, and higher bits are ignored.
@ Angle 0 points along x and a quarter turn along y: clockwise, on the screen.

    .ifndef TRIG_S
    .equ TRIG_S, 1

    .equ ANGLE_TURN,    0x10000
    .equ ANGLE_HALF,    ANGLE_TURN / 2
    .equ ANGLE_QUARTER, ANGLE_TURN / 4
    .equ ATAN2_STEPS,   17

    .pushsection .text
    .syntax unified
    .arm
    .balign 4

@ cosine: the cosine of an angle.
@   in:      r0 = angle
@   out:     r0 = cosine, in 16.16
@   changes: r1, r2, r3, r12
cosine:
    add     r0, r0, #ANGLE_QUARTER
    b       sine

@ sine: the sine of an angle, from a straight line between two table entries.
@   in:      r0 = angle
@   out:     r0 = sine, in 16.16
@   changes: r1, r2, r3, r12
sine:
    mov     r1, r0, lsl #18
    mov     r1, r1, lsr #18         @ r1 = the angle within its quarter
    tst     r0, #ANGLE_QUARTER
    rsbne   r1, r1, #ANGLE_QUARTER  @ the second and fourth run backwards
    ldr     r2, =sine_table
    mov     r3, r1, lsr #7
    add     r2, r2, r3, lsl #2
    ldmia   r2, {r2, r3}
    sub     r3, r3, r2
    and     r1, r1, #127
    mul     r12, r3, r1
    add     r12, r12, #64           @ round to the nearest
    tst     r0, #ANGLE_HALF
    add     r0, r2, r12, asr #7
    rsbne   r0, r0, #0              @ the second half is below zero
    bx      lr
    .ltorg

@ atan2: the direction of a vector, or 0 for (0, 0). It turns the vector onto
@ the x axis in ever smaller steps, each only shifts and adds (CORDIC).
@   in:      r0 = x, r1 = y
@   out:     r0 = angle, 0 to 0xffff
@   changes: r1, r2, r3, r12
atan2:
    orrs    r2, r0, r1
    bxeq    lr
    eor     r2, r0, r0, asr #31
    eor     r3, r1, r1, asr #31
    orr     r2, r2, r3
    orr     r2, r2, #1              @ r2 has as many bits as the larger
    cmp     r2, #1 << 28
    movhs   r0, r0, asr #3          @ leave room: the steps make it longer
    movhs   r1, r1, asr #3
.Latan2_enlarge:
    cmp     r2, #1 << 24
    movlo   r0, r0, lsl #4
    movlo   r1, r1, lsl #4
    movlo   r2, r2, lsl #4
    blo     .Latan2_enlarge
    push    {r4, lr}
    ands    r2, r0, #1 << 31        @ r2 = turned so far; a turn is 1 << 32
    rsbne   r0, r0, #0              @ start from the right-hand half
    rsbne   r1, r1, #0
    ldr     r4, =atan2_table
    mov     r3, #0
.Latan2_step:
    ldr     lr, [r4], #4
    mov     r12, r0, asr r3
    cmp     r1, #0
    addge   r0, r0, r1, asr r3
    subge   r1, r1, r12
    addge   r2, r2, lr
    sublt   r0, r0, r1, asr r3
    addlt   r1, r1, r12
    sublt   r2, r2, lr
    add     r3, r3, #1
    cmp     r3, #ATAN2_STEPS
    blo     .Latan2_step
    add     r2, r2, #1 << 15        @ round to the nearest
    mov     r0, r2, lsr #16
    pop     {r4, lr}
    bx      lr
    .ltorg

    .popsection

    .pushsection .rodata
    .balign 4
sine_table:                         @ 65536 * sin(n / 512 turns)
    .word     0,   804,  1608,  2412,  3216,  4019,  4821,  5623,  6424,  7224
    .word  8022,  8820,  9616, 10411, 11204, 11996, 12785, 13573, 14359, 15143
    .word 15924, 16703, 17479, 18253, 19024, 19792, 20557, 21320, 22078, 22834
    .word 23586, 24335, 25080, 25821, 26558, 27291, 28020, 28745, 29466, 30182
    .word 30893, 31600, 32303, 33000, 33692, 34380, 35062, 35738, 36410, 37076
    .word 37736, 38391, 39040, 39683, 40320, 40951, 41576, 42194, 42806, 43412
    .word 44011, 44604, 45190, 45769, 46341, 46906, 47464, 48015, 48559, 49095
    .word 49624, 50146, 50660, 51166, 51665, 52156, 52639, 53114, 53581, 54040
    .word 54491, 54934, 55368, 55794, 56212, 56621, 57022, 57414, 57798, 58172
    .word 58538, 58896, 59244, 59583, 59914, 60235, 60547, 60851, 61145, 61429
    .word 61705, 61971, 62228, 62476, 62714, 62943, 63162, 63372, 63572, 63763
    .word 63944, 64115, 64277, 64429, 64571, 64704, 64827, 64940, 65043, 65137
    .word 65220, 65294, 65358, 65413, 65457, 65492, 65516, 65531, 65536, 65531
atan2_table:                        @ the angle whose tangent is 1 / 2^n
    .word 0x20000000, 0x12e4051e, 0x09fb385b, 0x051111d4, 0x028b0d43
    .word 0x0145d7e1, 0x00a2f61e, 0x00517c55, 0x0028be53, 0x00145f2f
    .word 0x000a2f98, 0x000517cc, 0x00028be6, 0x000145f3, 0x0000a2fa
    .word 0x0000517d, 0x000028be
    .popsection

    .endif
