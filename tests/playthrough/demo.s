@ A program with a little of everything that a script can look at.
@ Right moves x. A beeps, B prints a line, and Up paints the backdrop red.

    .include "start.s"

    .equ    ENTRY_SIZE, 4               @ bytes in each of the entities
    .equ    ENTRY_HP, 2
    .equ    FALL, -5
    .equ    DISPLAY, 0x04000000
    .equ    spare, 0x03006000           @ a variable without a label

    .syntax unified
    .arm
    .text
main:
    mov     r7, #0x04000000
    mov     r0, #0x0100                 @ one empty layer, over the backdrop
    strh    r0, [r7]
    mov     r0, #0x80                   @ sound on, at full volume
    strh    r0, [r7, #0x84]
    ldr     r0, =0x00022277
    str     r0, [r7, #0x80]
    mov     r1, #0x0E000000             @ count the boots in SRAM
    ldrb    r0, [r1]
    add     r0, r0, #1
    and     r0, r0, #0xFF
    strb    r0, [r1]
    ldr     r1, =earlier_boots
    str     r0, [r1]
    mov     r6, #0                      @ r6 = the buttons of the last frame
    ldr     r11, =1234
.Lmain_in_vblank:
    ldrh    r0, [r7, #6]
    cmp     r0, #160
    beq     .Lmain_in_vblank
    ldr     r1, =ready
    mov     r0, #1
    str     r0, [r1]
.Lmain_drawing:
    ldrh    r0, [r7, #6]
    cmp     r0, #160
    bne     .Lmain_drawing

    add     r0, r7, #0x130
    ldrh    r4, [r0]
    mvn     r4, r4                      @ r4 = held
    bic     r5, r4, r6                  @ r5 = pressed
    mov     r6, r4
    ldr     r1, =x
    ldr     r0, [r1]
    tst     r4, #0x10
    addne   r0, r0, #1
    str     r0, [r1]
    ldr     r1, =presses
    ldr     r0, [r1]
    tst     r5, #0x08
    addne   r0, r0, #1
    str     r0, [r1]
    tst     r5, #0x40
    movne   r0, #0x05000000
    movne   r1, #31
    strhne  r1, [r0]
    tst     r5, #0x01
    ldrne   r0, =0xF0A0                 @ a square wave, for an eighth of a second
    strhne  r0, [r7, #0x68]
    ldrne   r0, =0xC600
    strhne  r0, [r7, #0x6C]
    tst     r5, #0x02
    blne    print
    b       .Lmain_in_vblank

print:
    ldr     r0, =0x04FFF780
    ldr     r1, =0xC0DE
    strh    r1, [r0]
    ldr     r0, =0x04FFF600
    ldr     r1, =0x3E69683C             @ "<hi>"
    str     r1, [r0]
    mov     r1, #0
    str     r1, [r0, #4]
    ldr     r0, =0x04FFF700
    ldr     r1, =0x0103
    strh    r1, [r0]
    bx      lr

add_to_x:
    ldr     r2, =x
    ldr     r3, [r2]
    add     r0, r0, r1
    add     r0, r0, r3
    str     r0, [r2]
    bx      lr

never_returns:
    b       never_returns
    .ltorg

    .section .rodata
    .balign 4
    .asciz  "SRAM_V113"
    .balign 4
squares:
    .word   0, 1, 4, 9

    .data
    .balign 4
speed:
    .word   -3
pointer:
    .word   entities + ENTRY_SIZE
entities:
    .hword  10, 100
    .hword  -20, 200
letters:
    .byte   1, 2, 250, 4
lives:
    .byte   3
bombs:
    .byte   2
    .balign 4
half:
    .word   77

    .bss
    .balign 4
ready:
    .space  4
x:
    .space  4
presses:
    .space  4
earlier_boots:
    .space  4
