@ Makes the halfword writes that a test lists.

    .include "start.s"

    .equ    PENDING, 0x02000000         @ how many; then each address and value

    .text
main:
    mov     r0, #PENDING
    ldmia   r0!, {r1}
    cmp     r1, #0
    beq     main
.Lmain_next:
    ldmia   r0!, {r2, r3}
    strh    r3, [r2]
    subs    r1, r1, #1
    bne     .Lmain_next
    mov     r0, #PENDING
    str     r1, [r0]
    b       main
