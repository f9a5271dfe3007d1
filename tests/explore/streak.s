@ Every 64 frames the pad must point the way that is wanted, or the streak starts again.
@ A mistake also plays a scene of SCENE frames, in which no button does anything.
    .include "start.s"
    .include "vblank.s"
    .include "keys.s"
    .include "random.s"

    .syntax unified
    .text
main:
    ldr     r0, =REG_DISPCNT
    mov     r1, #0
    strh    r1, [r0]
    ldr     r5, =BG_PALETTE
    ldr     r6, =streak
main_loop:
    mov     r4, #64
.Lmain_wait:
    bl      wait_vblank
    bl      tick
    bl      read_keys
    ldr     r0, =keys
    ldr     r7, [r0]
    strh    r7, [r5]
    subs    r4, r4, #1
    bne     .Lmain_wait
    bl      random
    tst     r0, #1 << 20
    moveq   r0, #KEY_LEFT
    movne   r0, #KEY_RIGHT
    ldr     r1, [r6]
    tst     r7, r0
    addne   r1, r1, #1
    moveq   r1, #0
    str     r1, [r6]
    bne     main_loop
    ldr     r4, =SCENE
.Lmain_scene:
    subs    r4, r4, #1
    bmi     main_loop
    bl      wait_vblank
    strh    r4, [r5]
    b       .Lmain_scene
    .ltorg

    .bss
    .balign 4
streak: .space 4
