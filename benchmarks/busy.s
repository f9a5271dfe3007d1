@ Work that never waits, for benchmarks/speed.py. Each job assembles as ARM or,
@ with THUMB defined, as Thumb. JOB chooses one; WAITCNT sets the wait states.

    .include "start.s"

    .equ    COUNT, 256                  @ words in the table

    .bss
rounds:
    .space  4
table:
    .space  4 * COUNT

    .text
    .arm
main:
    ldr     r0, =REG_WAITCNT
    ldr     r1, =WAITCNT
    strh    r1, [r0]
    ldr     r0, =REG_DISPCNT
    ldr     r1, =0x0403
    strh    r1, [r0]
    ldr     r0, =again + THUMB
    bx      r0
    .ltorg

    .if THUMB
    .thumb
    .endif
again:
    bl      shuffle
    .if JOB == 0
    bl      sort
    .elseif JOB == 1
    bl      checksum
    .elseif JOB == 2
    movs    r0, #14
    bl      fibonacci
    .else
    bl      scatter
    .endif
    ldr     r1, =rounds
    ldr     r0, [r1]
    adds    r0, #1
    str     r0, [r1]
    b       again

@ shuffle: fill the table from a linear congruential generator.
@   changes: r0, r1, r2, r3
shuffle:
    ldr     r0, =rounds
    ldr     r0, [r0]
    ldr     r1, =table
    ldr     r2, =table + 4 * COUNT
    ldr     r3, =1664525
.Lshuffle_word:
    muls    r0, r3
    adds    r0, #223
    stmia   r1!, {r0}
    cmp     r1, r2
    bne     .Lshuffle_word
    bx      lr

@ sort: insertion sort of the table.
@   changes: r0, r1, r2, r3
sort:
    push    {r4}
    ldr     r0, =table
    movs    r1, #4
.Lsort_next:
    ldr     r2, [r0, r1]
    movs    r3, r1
.Lsort_shift:
    subs    r3, #4
    bmi     .Lsort_place
    ldr     r4, [r0, r3]
    cmp     r4, r2
    bls     .Lsort_place
    adds    r3, #4
    str     r4, [r0, r3]
    subs    r3, #4
    b       .Lsort_shift
.Lsort_place:
    adds    r3, #4
    str     r2, [r0, r3]
    adds    r1, #4
    lsrs    r2, r1, #10
    beq     .Lsort_next
    pop     {r4}
    bx      lr

@ checksum: CRC-32 of the table, a bit at a time.
@   out:     r0 = the remainder
@   changes: r1, r2, r3
checksum:
    push    {r4}
    ldr     r1, =table
    ldr     r4, =0xedb88320
    movs    r0, #0
.Lchecksum_byte:
    ldrb    r2, [r1]
    eors    r0, r2
    movs    r3, #8
.Lchecksum_bit:
    lsrs    r0, r0, #1
    bcc     .Lchecksum_clear
    eors    r0, r4
.Lchecksum_clear:
    subs    r3, #1
    bne     .Lchecksum_bit
    adds    r1, #1
    ldr     r2, =table + 4 * COUNT
    cmp     r1, r2
    bne     .Lchecksum_byte
    pop     {r4}
    bx      lr

@ fibonacci: by plain recursion, which is nearly all calls.
@   in:      r0 = n
@   out:     r0 = the nth number
@   changes: r1
fibonacci:
    cmp     r0, #2
    bhs     .Lfibonacci_split
    bx      lr
.Lfibonacci_split:
    push    {r4, r5, lr}
    subs    r4, r0, #2
    subs    r0, #1
    bl      fibonacci
    movs    r5, r0
    movs    r0, r4
    bl      fibonacci
    adds    r0, r5
    pop     {r4, r5}
    pop     {r1}
    bx      r1

@ scatter: draw a short line at each place that the table names.
@   changes: r0, r1, r2, r3
scatter:
    push    {r4}
    ldr     r0, =table
.Lscatter_line:
    ldmia   r0!, {r1}
    lsrs    r2, r1, #17
    lsls    r2, r2, #1
    ldr     r3, =0x06000000
    adds    r2, r3
    movs    r4, #16
.Lscatter_pixel:
    strh    r1, [r2]
    adds    r2, #2
    subs    r4, #1
    bne     .Lscatter_pixel
    ldr     r3, =table + 4 * COUNT
    cmp     r0, r3
    bne     .Lscatter_line
    pop     {r4}
    bx      lr
    .ltorg
