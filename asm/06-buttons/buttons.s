@ buttons: a light for each button, a doorbell and a light switch.

    .include "gba.inc"
    .include "start.s"
    .include "fill_rect.s"
    .include "vblank.s"
    .include "keys.s"

    .equ    ROW_X, 44                   @ pixels
    .equ    ROW_Y, 112
    .equ    ROW_GAP, 16
    .equ    LIGHT_SIZE, 8
    .equ    BELL_X, 80
    .equ    SWITCH_X, 140
    .equ    LAMP_Y, 56
    .equ    LAMP_SIZE, 20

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
    bl      read_keys
    bl      update_bell
    bl      update_switch

    mov     r0, #BELL_X
    ldr     r1, =bell
    ldr     r1, [r1]
    bl      draw_lamp
    mov     r0, #SWITCH_X
    ldr     r1, =switch
    ldr     r1, [r1]
    bl      draw_lamp
    bl      draw_row
    b       main_loop
    .ltorg

@ update_bell: the bell rings for as long as A is held.
@   changes: r0, r1
update_bell:
    ldr     r0, =keys
    ldr     r1, [r0]
    tst     r1, #KEY_A
    movne   r1, #1                      @ A is down
    moveq   r1, #0
    ldr     r0, =bell
    str     r1, [r0]
    bx      lr
    .ltorg

@ update_switch: each press of A flips the switch, once.
@   changes: r0, r1
update_switch:
    ldr     r0, =pressed
    ldr     r1, [r0]
    tst     r1, #KEY_A
    bxeq    lr                          @ A did not go down this frame
    ldr     r0, =switch
    ldr     r1, [r0]
    eor     r1, r1, #1                  @ 0 becomes 1, and 1 becomes 0
    str     r1, [r0]
    bx      lr
    .ltorg

@ draw_lamp: paint one of the two large lamps.
@   in:      r0 = left, r1 = 0 for dark or anything else for lit
@   changes: r0, r1, r2, r3, r12
draw_lamp:
    push    {r4, lr}
    cmp     r1, #0
    ldreq   r4, =GREY
    ldrne   r4, =YELLOW
    mov     r1, #LAMP_Y
    mov     r2, #LAMP_SIZE
    mov     r3, #LAMP_SIZE
    bl      fill_rect
    pop     {r4, lr}
    bx      lr
    .ltorg

@ draw_row: paint the ten bits of keys, with bit 0 on the right.
@   changes: r0, r1, r2, r3, r12
draw_row:
    push    {r4, r5, r6, lr}
    mov     r5, #ROW_X                  @ r5 = this light's left
    mov     r6, #KEY_L                  @ r6 = this light's bit
.Ldraw_row_light:
    ldr     r0, =keys
    ldr     r0, [r0]
    tst     r0, r6
    ldreq   r4, =GREY
    ldrne   r4, =GREEN
    mov     r0, r5
    mov     r1, #ROW_Y
    mov     r2, #LIGHT_SIZE
    mov     r3, #LIGHT_SIZE
    bl      fill_rect
    add     r5, r5, #ROW_GAP
    lsrs    r6, r6, #1
    bne     .Ldraw_row_light            @ the bit has not fallen off the end
    pop     {r4, r5, r6, lr}
    bx      lr
    .ltorg

    .bss
    .balign 4
bell:                                   @ 1 while it rings
    .space  4
switch:                                 @ 1 while it is on
    .space  4
