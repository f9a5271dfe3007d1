@ Makes the BIOS calls that a test lists, and records what each one left.

    .include "start.s"

    .equ    PENDING,  0x02030000        @ how many calls to make
    .equ    REQUESTS, 0x02030010        @ stub number, r0-r3
    .equ    RESULTS,  0x02038000        @ r0-r12, lr, sp, cpsr, cycles
    .equ    STUB_BYTES, 16              @ for each number: ARM, then Thumb

    .text
main:
    ldr     r0, =PENDING
    ldr     r1, [r0]
    cmp     r1, #0
    beq     main
    ldr     r2, =REQUESTS
    ldr     r3, =RESULTS
.Lmain_next:
    ldmia   r2!, {r4-r8}
    push    {r1-r3}
    adr     r11, stubs
    add     r11, r11, r4, lsl #3
    tst     r4, #1
    orrne   r11, r11, #1
    mov     r0, r5
    mov     r1, r6
    mov     r2, r7
    mov     r3, r8
    mov     r4, #44
    mov     r5, #55
    mov     r6, #66
    mov     r7, #77
    mov     r12, #120
    mov     lr, #140
    adr     r10, .Lmain_back
    ldr     r9, =REG_TM0CNT_L
    mov     r8, #0
    str     r8, [r9]
    mov     r8, #TIMER_ON << 16
    msr     cpsr_f, #0xA0000000
    str     r8, [r9]
    bx      r11
.Lmain_back:
    push    {r0-r12, lr}
    ldrh    r12, [r9]
    mrs     r11, cpsr
    ldr     lr, [sp, #16 * 4]
    pop     {r0-r6}
    stmia   lr!, {r0-r6}
    pop     {r0-r6}
    stmia   lr!, {r0-r6}
    mov     r10, sp
    stmia   lr!, {r10-r12}
    pop     {r1-r3}
    mov     r3, lr
    subs    r1, r1, #1
    bne     .Lmain_next
    ldr     r0, =PENDING
    str     r1, [r0]
    b       main
    .ltorg

stubs:
    .set    number, 0
    .rept   0x2C
    .arm
    swi     number << 16
    bx      r10
    .thumb
    swi     number
    bx      r10
    .space  4
    .set    number, number + 1
    .endr
