@ growth.s: what changes a creature's figures: levels for good, and a status
@ for a few rounds.

    .equ    LEVEL_COST,          30     @ experience, times the present level
    .equ    TOP_LEVEL,           9
    .equ    STATUS_ROUNDS,       3
    .equ    STATUS_PROOF,        50     @ per cent of resistance that stops it

    .bss
levels_gained:      .space  4           @ the party's level, less one
experience:         .space  4           @ the most health of the foes felled

    .section .rodata
@ What each level adds: the offset of a word, and an amount.
level_gains:
    .byte   C_MAX_HEALTH, 3, C_MAX_STAMINA, 1, C_MAX_MANA, 1
    .byte   C_HEALTH, 3, C_STAMINA, 1, C_MANA, 1, C_AIM, 1, C_DODGE, 2, 0

    .text
@ train: give a creature the gains of some levels.
@   in:      r0 = creature, r1 = levels
@   changes: r0-r3
train:
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r5, r1
    ldr     r6, =level_gains
.Ltrain_figure:
    ldrb    r1, [r6], #1
    cmp     r1, #0
    beq     .Ltrain_done
    ldrb    r2, [r6], #1
    mul     r2, r5, r2
    mov     r0, r4
    bl      gain
    b       .Ltrain_figure
.Ltrain_done:
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ level_cost: the experience that the party's next level takes.
@   out:     r0 = that, or 0 at the top; r1 = the present level
@   changes: r2
level_cost:
    get     r1, levels_gained
    add     r1, r1, #1
    cmp     r1, #TOP_LEVEL
    movlo   r2, #LEVEL_COST
    movhs   r2, #0
    mul     r0, r1, r2
    bx      lr
    .ltorg

@ level_up: spend experience on the party's next level, if there is enough.
@   changes: r0-r3, r12
level_up:
    push    {lr}
    bl      level_cost
    pop     {lr}
    movs    r3, r0
    bxeq    lr
    get     r0, experience
    subs    r0, r0, r3
    bxlo    lr
    put     r0, experience
    put     r1, levels_gained
    push    {r4, lr}
    ldr     r4, =hero
.Llevel_up_member:
    mov     r0, r4
    mov     r1, #1
    bl      train
    add     r4, r4, #C_BYTES
    ldr     r0, =strangers
    cmp     r4, r0
    blo     .Llevel_up_member
    pop     {r4, lr}
    ldr     r0, =text_level_up
    b       tell_growth
    .ltorg

@ afflict: fire sets burning and ice chills, each in place of the other.
@   in:      r0 = creature, r1 = the element that hurt it
@   changes: r2
afflict:
    cmp     r1, #BLOW
    bxeq    lr
    add     r2, r0, r1, lsl #2
    ldr     r2, [r2, #C_RESIST]
    cmp     r2, #STATUS_PROOF
    movlt   r2, #STATUS_ROUNDS
    strlt   r1, [r0, #C_STATUS]
    strlt   r2, [r0, #C_STATUS_LEFT]
    bx      lr

@ suffer: a round of a status. Burning takes a point of health, but never the
@ last. A chill is felt in `strike`.
@   in:      r0 = creature
@   changes: r1, r2
suffer:
    ldr     r1, [r0, #C_STATUS]
    cmp     r1, #0
    bxeq    lr
    ldr     r2, [r0, #C_STATUS_LEFT]
    subs    r2, r2, #1
    str     r2, [r0, #C_STATUS_LEFT]
    streq   r2, [r0, #C_STATUS]
    cmp     r1, #FIRE
    bxne    lr
    ldr     r2, [r0, #C_HEALTH]
    subs    r2, r2, #1
    strgt   r2, [r0, #C_HEALTH]
    bx      lr
