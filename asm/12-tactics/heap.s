@ heap.s: a binary min-heap of unsigned words. Word 0 is the count. The
@ children of word n are words 2n and 2n + 1, and neither is smaller than it.

    .equ    HEAP_WORDS,          1024

    .bss
heap:               .space  4 * HEAP_WORDS

    .section .iwram, "ax", %progbits
@ heap_push: add a word. The caller makes sure that there is room.
@   in:      r0 = the word
@   changes: r1, r2, r3, r12
heap_push:
    ldr     r12, =heap
    ldr     r1, [r12]
    add     r1, r1, #1                  @ r1 = a hole, at the end
    str     r1, [r12]
.Lheap_push_rise:
    movs    r2, r1, lsr #1              @ r2 = its parent
    beq     .Lheap_push_place           @ the root has none
    ldr     r3, [r12, r2, lsl #2]
    cmp     r3, r0
    strhi   r3, [r12, r1, lsl #2]       @ a larger parent moves down
    movhi   r1, r2
    bhi     .Lheap_push_rise
.Lheap_push_place:
    str     r0, [r12, r1, lsl #2]
    bx      lr
    .ltorg

@ heap_pop: take the smallest word out. The heap must not be empty.
@   out:     r0 = the word
@   changes: r0-r3, r12
heap_pop:
    push    {r4-r6}
    ldr     r12, =heap
    ldmia   r12, {r4, r5}
    mov     r0, r5
    ldr     r5, [r12, r4, lsl #2]       @ r5 = the last word: it needs a place
    sub     r4, r4, #1
    str     r4, [r12]
    mov     r1, #1                      @ r1 = a hole, at the root
.Lheap_pop_sink:
    mov     r2, r1, lsl #1              @ r2 = its left child
    cmp     r2, r4
    bhi     .Lheap_pop_place
    add     r3, r12, r2, lsl #2
    ldr     r6, [r3]
    beq     .Lheap_pop_compare
    ldr     r3, [r3, #4]
    cmp     r3, r6
    movlo   r6, r3                      @ the right child is the smaller
    addlo   r2, r2, #1
.Lheap_pop_compare:
    cmp     r6, r5
    strlo   r6, [r12, r1, lsl #2]       @ a smaller child moves up
    movlo   r1, r2
    blo     .Lheap_pop_sink
.Lheap_pop_place:
    str     r5, [r12, r1, lsl #2]
    pop     {r4-r6}
    bx      lr
    .ltorg
