@ A little of everything that a debugger meets. Tests find lines by their marks.

    .include "gba.inc"
    .include "start.s"
    .syntax unified
    .arm
    .text

main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]                    @ <mode>
    ldr     r0, =0x03007ffc
    ldr     r1, =handler
    str     r1, [r0]
    ldr     r0, =REG_DISPSTAT
    mov     r1, #0x18                   @ VBlank and HBlank
    strh    r1, [r0]
    ldr     r0, =REG_IE
    mov     r1, #3
    strh    r1, [r0]
    mov     r1, #1
    strh    r1, [r0, #8]
    ldr     r0, =0x040000b0
    ldr     r1, =steps
    ldr     r2, =by_timed_dma
    ldr     r3, =0x97400001             @ one word at each VBlank
    stm     r0, {r1-r3}                 @ <timed>

main_loop:
    swi     0x050000                    @ <sleep>
    bl      count                       @ <call>
    bl      walk                        @ <second call>
    bl      copy
    ldr     r0, =in_thumb + 1
    mov     lr, pc
    bx      r0                          @ <to thumb>
    b       main_loop
    .ltorg

count:
    ldr     r0, =steps                  @ <count>
    ldr     r1, [r0]
    add     r1, r1, #1                  @ <add>
    str     r1, [r0]                    @ <store>
    bx      lr                          @ <counted>
    .ltorg

walk:
    push    {lr}
    ldr     r0, =REG_KEYINPUT
    ldrh    r2, [r0]
    ldr     r0, =x
    ldr     r1, [r0]
    tst     r2, #KEY_RIGHT
    addeq   r1, r1, #1
    str     r1, [r0]                    @ <move>
    tst     r2, #KEY_B
    ldreq   r3, [r0, #1]                @ <misaligned>
    tst     r2, #KEY_SELECT
    swieq   0x250000
    bl      plot                        @ <plots>
    pop     {lr}
    bx      lr
    .ltorg

plot:
    ldr     r0, =VRAM + 2 * 240 * 10
    and     r1, r1, #127
    add     r0, r0, r1, lsl #1
    mov     r1, #31
    strh    r1, [r0]                    @ <pixel>
    bx      lr
    .ltorg

copy:
    ldr     r0, =steps
    ldr     r1, =by_bios
    ldr     r2, =0x04000001
    swi     0x0b0000                    @ <cpuset>
    ldr     r0, =0x040000d4
    ldr     r1, =steps
    ldr     r2, =by_dma
    ldr     r3, =0x84000001
    stm     r0, {r1-r3}                 @ <dma>
    ldr     r0, =0x0e000010
    ldr     r1, [r1]
    strb    r1, [r0]                    @ <save>
    bx      lr
    .ltorg

handler:
    ldr     r0, =REG_IF                 @ <handler>
    ldrh    r1, [r0]
    strh    r1, [r0]
    ldr     r0, =0x03007ff8
    ldrh    r2, [r0]
    orr     r2, r2, r1
    strh    r2, [r0]
    ldr     r0, =interrupts
    ldr     r2, [r0]
    add     r2, r2, #1
    str     r2, [r0]                    @ <interrupts>
    bx      lr
    .ltorg

    .thumb
in_thumb:
    push    {lr}                        @ <thumb>
    movs    r2, #200
.Lin_thumb_again:
    bl      double                      @ <thumb call>
    subs    r2, #1                      @ <after thumb call>
    bne     .Lin_thumb_again
    pop     {r1}
    bx      r1

double:
    ldr     r0, =small                  @ <double>
    strb    r2, [r0]                    @ <byte>
    bx      lr
    .ltorg

    .section .rodata
    .balign 4
    .ascii  "SRAM_V113\0\0\0"

    .bss
    .balign 4
steps:          .space 4
x:              .space 4
by_bios:        .space 4
by_dma:         .space 4
by_timed_dma:   .space 4
interrupts:     .space 4
small:          .space 1
other:          .space 3
