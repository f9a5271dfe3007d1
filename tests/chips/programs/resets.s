@ Records its registers at the start, and resets when a test asks for it.

    .include "gba.inc"
    .equ    REQUEST, 0x02020000         @ 1: SoftReset, 2: HardReset
    .equ    AT_START, 0x02020100        @ r0-r12, sp, lr, cpsr

    .syntax unified
    .arm
    .section .header, "ax", %progbits
    .global _start
_start:
    b       begin
    .space  188
    b       .
begin:
    push    {r0}
    ldr     r0, =AT_START + 4
    stmia   r0!, {r1-r12}
    pop     {r1}
    str     r1, [r0, #-13 * 4]
    mov     r1, sp
    mov     r2, lr
    mrs     r3, cpsr
    stmia   r0, {r1-r3}
    ldr     r0, =REQUEST
    mov     r1, #0
    str     r1, [r0]
    .irp    dirty, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12
    mvn     \dirty, #0
    .endr
.Lwait:
    ldr     r1, [r0]
    cmp     r1, #1
    blo     .Lwait
    swieq   0x00 << 16
    swi     0x26 << 16
    .ltorg
