@ time: a lamp that blinks, and a bar that fills once a second.

    .include "gba.inc"
    .include "start.s"
    .include "fill_rect.s"
    .include "vblank.s"

    .equ    LAMP_X, 108                 @ pixels
    .equ    LAMP_Y, 52
    .equ    LAMP_SIZE, 24
    .equ    BAR_X, 60
    .equ    BAR_Y, 96
    .equ    BAR_HEIGHT, 6
    .equ    SECOND, 60                  @ frames
    .equ    BAR_WIDTH, 2 * SECOND       @ two pixels for each frame

    .syntax unified
    .arm
    .text

@ main: switch to Mode 3, then do one step a frame, for ever.
main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]

main_loop:
    bl      wait_vblank
    bl      tick
    bl      update_timer
    bl      draw_lamp
    bl      draw_bar
    b       main_loop
    .ltorg

@ update_timer: count from 0 to SECOND - 1, and round again.
@   changes: r0, r1
update_timer:
    ldr     r0, =timer
    ldr     r1, [r0]
    add     r1, r1, #1
    cmp     r1, #SECOND
    moveq   r1, #0                      @ a second has gone by
    str     r1, [r0]
    bx      lr
    .ltorg

@ draw_lamp: paint the lamp, lit for 32 frames and then dark for 32.
@   changes: r0, r1, r2, r3, r12
draw_lamp:
    push    {r4, lr}
    ldr     r0, =frame_count
    ldr     r0, [r0]
    tst     r0, #32
    ldreq   r4, =YELLOW                 @ that bit is 0
    ldrne   r4, =GREY                   @ that bit is 1
    mov     r0, #LAMP_X
    mov     r1, #LAMP_Y
    mov     r2, #LAMP_SIZE
    mov     r3, #LAMP_SIZE
    bl      fill_rect
    pop     {r4, lr}
    bx      lr
    .ltorg

@ draw_bar: paint the part of this second that is gone, then the part left.
@   changes: r0, r1, r2, r3, r12
draw_bar:
    push    {r4, r5, lr}
    ldr     r0, =timer
    ldr     r5, [r0]
    lsl     r5, r5, #1                  @ r5 = width of the part that is gone

    mov     r0, #BAR_X
    mov     r1, #BAR_Y
    mov     r2, r5
    mov     r3, #BAR_HEIGHT
    ldr     r4, =CYAN
    bl      fill_rect

    add     r0, r5, #BAR_X
    mov     r1, #BAR_Y
    rsb     r2, r5, #BAR_WIDTH          @ r2 = BAR_WIDTH - r5
    mov     r3, #BAR_HEIGHT
    ldr     r4, =GREY
    bl      fill_rect
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

    .bss
    .balign 4
timer:                                  @ frames since this second began
    .space  4
