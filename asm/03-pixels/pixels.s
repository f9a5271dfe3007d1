@ pixels: a flower of ten pixels, in Mode 3.

    .include "gba.inc"
    .include "start.s"

    .equ    FLOWER_X, 120               @ pixels from the left
    .equ    FLOWER_Y, 80                @ pixels from the top
    .equ    RIGHT, 2                    @ bytes to the next pixel in a row
    .equ    DOWN, SCREEN_WIDTH * 2      @ bytes to the pixel below

    .syntax unified
    .arm
    .text

@ main: switch to Mode 3 and draw the flower, once.
main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]

find_centre:
    mov     r0, #FLOWER_X
    mov     r1, #FLOWER_Y
    mov     r2, #SCREEN_WIDTH
    mla     r0, r2, r1, r0              @ r0 = 240 * y + x, in pixels
    ldr     r1, =VRAM
    add     r0, r1, r0, lsl #1          @ r0 = address of the pixel (x, y)

    ldr     r4, =YELLOW
    strh    r4, [r0]

mix_colour:
    mov     r1, #31                     @ red, from 0 to 31
    mov     r2, #10                     @ green
    mov     r3, #20                     @ blue
    orr     r4, r1, r2, lsl #5
    orr     r4, r4, r3, lsl #10         @ r4 = pink

petals:
    strh    r4, [r0, #-RIGHT]
    strh    r4, [r0, #RIGHT]
    sub     r1, r0, #DOWN               @ r1 = address of the pixel above
    strh    r4, [r1]
    add     r0, r0, #DOWN               @ r0 moves down a row
    strh    r4, [r0]

stem:
    ldr     r4, =GREEN
    add     r0, r0, #DOWN
    strh    r4, [r0]
    add     r0, r0, #DOWN
    strh    r4, [r0]
    strh    r4, [r0, #2 * RIGHT]        @ the tip of the leaf
    add     r0, r0, #DOWN
    strh    r4, [r0]
    strh    r4, [r0, #RIGHT]            @ where the leaf joins the stem

forever:
    b       forever
    .ltorg
