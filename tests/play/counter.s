@ Each press of A adds STEP to a count, which is saved over three frames.
@ `trail` depends on the buttons of every frame, and colours the screen.
@ L + R + Select calls a BIOS function that is not emulated.
        .include "start.s"
        .include "vblank.s"
        .include "keys.s"
        .include "step.inc"

        .equ SAVED, 0x0e000000

main:
        ldr     r4, =SAVED
        ldr     r5, =count
        ldrb    r0, [r4]
        cmp     r0, #0xff
        strne   r0, [r5]
.Lframe:
        bl      wait_vblank
        bl      read_keys
        ldr     r0, =keys
        ldr     r0, [r0]
        cmp     r0, #0x304
        swieq   0x250000
        ldr     r1, =trail
        ldr     r2, [r1]
        add     r2, r2, r2, lsl #5
        add     r2, r2, r0
        str     r2, [r1]
        mov     r0, #0x04000000
        strh    r0, [r0]
        mov     r0, #0x05000000
        strh    r2, [r0]

        ldr     r0, =pressed
        ldr     r0, [r0]
        tst     r0, #1
        beq     .Lframe
        ldr     r6, [r5]
        add     r6, r6, #STEP
        str     r6, [r5]
        strb    r6, [r4]
        bl      wait_vblank
        strb    r6, [r4, #1]
        bl      wait_vblank
        strb    r6, [r4, #2]
        b       .Lframe
        .ltorg

        .section .rodata
        .balign 4
        .asciz  "SRAM_V113"

        .bss
        .balign 4
count:  .space  4
trail:  .space  4
