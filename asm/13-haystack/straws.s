@ straws.s: the straws that fly from a dig. They are only for show.

    .equ    STRAW_COUNT,    32
    .equ    STRAW_BYTES,    20          @ along, height, their speeds; life
    .equ    STRAW_LIFE,     16          @ offset of the frames that it has left
    .equ    STRAW_GRAVITY,  22          @ 256ths of a pixel a frame, a frame
    .equ    STRAWS_A_DIG,   10          @ at most

    .bss
    .balign 4
next_straw:     .space  4               @ the oldest makes way for a new one
straws:         .space  STRAW_COUNT * STRAW_BYTES

    .text
    .balign 4

@ clear_straws: remove them all.
@   changes: r0, r1, r2, r3, r12
clear_straws:
    ldr     r0, =straws
    mov     r1, #0
    mov     r2, #STRAW_COUNT * STRAW_BYTES
    b       dma_fill
    .ltorg

@ throw_straws: a spray, thicker for a bigger bite.
@   in:      r0 = pixels along, r1 = height, r2 = density dug
@   changes: r0, r1, r2, r3, r12
throw_straws:
    push    {r4-r8, lr}
    mov     r4, r0, lsl #8
    mov     r5, r1, lsl #8
    mov     r6, r2, lsr #7
    add     r6, r6, #2
    cmp     r6, #STRAWS_A_DIG
    movhi   r6, #STRAWS_A_DIG
    ldr     r7, =next_straw
.Lthrow_straws_straw:
    bl      random
    ldr     r1, [r7]
    add     r1, r1, #1
    and     r1, r1, #STRAW_COUNT - 1
    str     r1, [r7]
    add     r1, r1, r1, lsl #2
    ldr     r8, =straws
    add     r8, r8, r1, lsl #2
    and     r12, r0, #15
    add     r12, r12, #20               @ r12 = life
    mov     r3, r0, lsl #19
    mov     r3, r3, lsr #23             @ r3 = upward speed, 0 to 2 pixels
    mov     r2, r0, asr #22             @ r2 = sideways speed, 2 either way
    mov     r0, r0, lsl #10
    add     r1, r5, r0, asr #20         @ start within 8 pixels of the tool
    add     r0, r4, r2, lsl #2
    stmia   r8, {r0-r3, r12}
    subs    r6, r6, #1
    bne     .Lthrow_straws_straw
    pop     {r4-r8, lr}
    bx      lr
    .ltorg

@ move_straws: one frame of flight.
@   changes: r0, r1, r2, r3, r12
move_straws:
    push    {r4, r5}
    ldr     r4, =straws
    mov     r5, #STRAW_COUNT
.Lmove_straws_straw:
    ldmia   r4, {r0-r3, r12}
    add     r0, r0, r2
    add     r1, r1, r3
    sub     r2, r2, r2, asr #5          @ the air slows it
    sub     r3, r3, #STRAW_GRAVITY
    subs    r12, r12, #1
    stmiapl r4, {r0-r3, r12}
    add     r4, r4, #STRAW_BYTES
    subs    r5, r5, #1
    bne     .Lmove_straws_straw
    pop     {r4, r5}
    bx      lr
    .ltorg

@ show_straws: each tumbles through four pictures.
@   changes: r0, r1, r2, r3, r12
show_straws:
    push    {r4, r5, lr}
    ldr     r4, =straws
    mov     r5, #STRAW_COUNT
.Lshow_straws_straw:
    ldmia   r4!, {r0-r3, r12}
    cmp     r12, #0
    beq     .Lshow_straws_next
    mov     r0, r0, asr #8
    sub     r0, r0, #4
    mov     r1, r1, asr #8
    add     r1, r1, #4
    add     r12, r5, r12, lsr #2
    and     r12, r12, #3
    ldr     r2, =SPECKS_STRAW
    add     r2, r2, r12
    mov     r3, #SPRITE_8X8
    bl      show_in_field
.Lshow_straws_next:
    subs    r5, r5, #1
    bne     .Lshow_straws_straw
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
