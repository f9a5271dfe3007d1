@ Waits in the BIOS for a timer, and records the time at each stage.

    .include "start.s"

    .bss
    .balign 4
in_handler:     .space 4                @ cycles from the start
woken:          .space 4                @ one for each wait: cycles, interrupts
                .space 4 * 7
interrupts:     .space 4
seen_in_handler: .space 4               @ what reading the BIOS gave
seen_after_irq: .space 4
seen_after_swi: .space 4

    .macro  timed number, discard, flags
    mov     r0, #0
    str     r0, [r4]
    str     r0, [r4, #4]
    str     r0, [r6]
    ldr     r0, =(TIMER_ON | TIMER_IRQ) << 16 | 0xFC00
    str     r0, [r4, #4]
    mov     r0, #TIMER_ON << 16
    str     r0, [r4]
    mov     r0, #\discard
    mov     r1, #\flags
    swi     \number << 16
    ldrh    r0, [r4]
    ldr     r1, [r6]
    stmia   r5!, {r0, r1}
    .endm

    .text
main:
    ldr     r0, =IRQ_VECTOR
    adr     r1, handler
    str     r1, [r0]
    ldr     r0, =BIOS_IF
    mov     r7, #0
    strh    r7, [r0]
    ldr     r0, =REG_IE
    mov     r1, #IRQ_TIMER1
    strh    r1, [r0]
    mov     r1, #1
    strh    r1, [r0, #8]
    ldr     r4, =REG_TM0CNT_L
    ldr     r5, =woken
    ldr     r6, =interrupts
    timed   SWI_HALT, 0, 0
    timed   SWI_INTR_WAIT, 0, IRQ_TIMER1    @ the flag is set already
    timed   SWI_INTR_WAIT, 0, IRQ_TIMER1    @ and now it is not
    ldr     r0, =BIOS_IF
    mov     r1, #IRQ_TIMER1
    strh    r1, [r0]
    timed   SWI_INTR_WAIT, 1, IRQ_TIMER1    @ an old flag does not count
    ldr     r0, [r7]
    str     r0, [r6, #12]
    str     r7, [r6]
.Lmain_spin:
    ldr     r0, [r6]
    cmp     r0, #0
    beq     .Lmain_spin
    ldr     r0, [r7]
    str     r0, [r6, #8]
    b       .

handler:
    ldr     r2, =REG_TM0CNT_L
    ldrh    r2, [r2]
    ldr     r3, =in_handler
    ldr     r1, [r3]
    cmp     r1, #0
    streq   r2, [r3]
    ldr     r3, =interrupts
    ldr     r1, [r3]
    add     r1, r1, #1
    str     r1, [r3]
    mov     r1, #0
    ldr     r1, [r1]
    str     r1, [r3, #4]
    mov     r1, #IRQ_TIMER1
    add     r2, r0, #0x200              @ the BIOS leaves r0 = IO
    strh    r1, [r2, #2]
    strh    r1, [r0, #-8]
    bx      lr
    .ltorg
