@ Variables of every size, declared in every way.

    .include "start.s"

    .equ    DISPLAY, 0x04000000
    .equ    WON, 1
    .equ    LOST, 2

    .macro  short_variable label
\label:
    .hword  0
    .endm

    .syntax unified
    .arm
    .text
main:
    b       main

uses:
    ldr     r0, =grid
    str     r1, [r0]                    @ cleared by words, and read by bytes
    ldrb    r1, [r0, r2]
    ldr     r0, =heights
    add     r0, r0, r2, lsl #1
    strh    r1, [r0]
    ldr     r0, =score
    ldr     r1, [r0]
    ldr     r0, =tilt
    ldrsh   r1, [r0]
    ldr     r0, =words
    ldrb    r1, [r0, #3]
    ldr     r1, [r0, r2, lsl #2]
    mov     r0, r4
    ldrb    r1, [r0, r2]
    bx      lr

through_pointers:
    ldr     r0, =cells
    bl      first_byte
    ldr     r4, =counts
    bl      main
    mov     r0, r4
    bl      first_word
    ldr     r0, =cleared
    str     r1, [r0], #4
    ldr     r0, =stored
    ldr     r1, =state
    str     r0, [r1]
    bx      lr

first_byte:
    ldrb    r0, [r0]
    bx      lr

first_word:
    add     r2, r0, r1, lsl #2
    ldr     r0, [r2]
    bx      lr
    .ltorg

    .data
    .balign 4
map:        .byte 1, 7, 0, 0, 5, 0, 0, 0
score:      .byte 0, 1, 0, 0            @ the code takes it for a word
vx:         .hword -2
    .balign 4
bright:     .byte 200
    .balign 4
halves:     .fill 4, 2, 9
record:     .byte 1, 2
            .hword 3
            short_variable made
            short_variable after
state:      .word 0
tables:     .word listed

    .bss
    .balign 4
lives:      .space 1
    .balign 4
vy:         .space 2
tilt:       .space 2
grid:       .space 16
heights:    .space 16
words:      .space 16
cells:      .space 16
counts:     .space 16
cleared:    .space 16
stored:     .space 16
listed:     .space 16
spare:      .space 16
odd:        .space 7
