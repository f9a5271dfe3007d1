@ sight.s: who sees what. One line test serves the creatures and the fog.

    .section .iwram, "ax", %progbits
@ line_clear: walk Bresenham's line between two cells. The ends do not count,
@ so a tree can be seen; what is behind it cannot.
@   in:      r0, r1 = one cell, r2, r3 = the other
@   out:     r0 = 1 if nothing between them blocks sight
@   changes: r0-r3, r12
line_clear:
    push    {r4-r9}
    subs    r5, r3, r1
    sub     r4, r2, r0
    movlt   r0, r2                      @ always walk downwards, so that
    movlt   r1, r3                      @ A sees B exactly when B sees A
    rsblt   r4, r4, #0
    rsblt   r5, r5, #0
    mov     r6, #1
    cmp     r4, #0
    movlt   r6, #-1                     @ r6 = which way x goes
    rsblt   r4, r4, #0                  @ r4, r5 = width and height
    cmp     r4, r5
    movge   r7, r4
    movlt   r7, r5                      @ r7 = the longer of the two
    mov     r2, r7                      @ r2, r3 = how far x and y have come,
    mov     r3, r7                      @ where 2 * r7 is a whole cell
    mov     r8, r7
    ldr     r12, =window
.Lline_clear_step:
    subs    r8, r8, #1
    movle   r0, #1
    ble     .Lline_clear_done           @ the next cell is the far end
    add     r2, r2, r4, lsl #1
    cmp     r2, r7, lsl #1
    subge   r2, r2, r7, lsl #1
    addge   r0, r0, r6
    add     r3, r3, r5, lsl #1
    cmp     r3, r7, lsl #1
    subge   r3, r3, r7, lsl #1
    addge   r1, r1, #1
    and     r0, r0, #WINDOW_MASK
    and     r1, r1, #WINDOW_MASK
    add     r9, r0, r1, lsl #WINDOW_SHIFT
    ldrb    r9, [r12, r9]
    and     r9, r9, #TERRAIN_MASK
    cmp     r9, #TREE
    blo     .Lline_clear_step
    mov     r0, #0
.Lline_clear_done:
    pop     {r4-r9}
    bx      lr
    .ltorg

@ can_see: is a cell within a creature's circle of sight, with a clear line?
@   in:      r0 = creature, r1 = x, r2 = y
@   out:     r0 = 1 if it is
@   changes: r0-r3, r12
can_see:
    ldr     r3, [r0, #C_SIGHT]
    mla     r12, r3, r3, r3             @ r * r + r: a rounder circle
    ldr     r3, [r0, #C_X]
    sub     r3, r3, r1
    push    {r4}
    mul     r4, r3, r3
    ldr     r3, [r0, #C_Y]
    sub     r3, r3, r2
    mla     r4, r3, r3, r4
    cmp     r4, r12
    pop     {r4}
    movhi   r0, #0
    bxhi    lr
    mov     r3, r2
    mov     r2, r1
    ldmib   r0, {r0, r1}
    b       line_clear

@ are_foes: would these two fight?
@   in:      r0, r1 = creatures
@   out:     r0 = 1 if so
@   changes: r0, r1
are_foes:
    ldr     r0, [r0, #C_TEAM]
    ldr     r1, [r1, #C_TEAM]
    cmp     r0, #TEAM_PARTY
    cmpne   r1, #TEAM_PARTY
    add     r0, r0, r1                  @ the party is 0: this is the other
    movne   r0, #0                      @ neither is of the party
    cmp     r0, #TEAM_HOSTILE
    movhs   r0, #1
    movlo   r0, #0
    bx      lr

@ look: fill in a creature's C_SEES. Its decisions may use nobody else.
@   in:      r0 = creature
@   out:     r0 = the nearest foe that it sees, or 0
@   changes: r0-r3, r12
look:
    push    {r4-r9, lr}
    mov     r4, r0
    ldr     r5, =creatures
    mov     r6, #0                      @ r6 = all seen so far
    mov     r7, #0                      @ r7 = the nearest foe
    mvn     r8, #0                      @ r8 = its distance, squared
    ldr     r9, =creatures_end
.Llook_other:
    ldmia   r5, {r0-r2}                 @ its kind, x and y
    cmp     r0, #0
    cmpne   r5, r4
    beq     .Llook_next
    mov     r0, r4
    bl      can_see
    cmp     r0, #0
    beq     .Llook_next
    ldr     r0, [r5, #C_BIT]
    orr     r6, r6, r0
    mov     r0, r4
    mov     r1, r5
    bl      are_foes
    cmp     r0, #0
    beq     .Llook_next
    ldmib   r4, {r0, r1}
    ldmib   r5, {r2, r3}
    sub     r0, r0, r2
    sub     r1, r1, r3
    mul     r2, r0, r0
    mla     r2, r1, r1, r2
    cmp     r2, r8
    movlo   r8, r2
    movlo   r7, r5
.Llook_next:
    add     r5, r5, #C_BYTES
    cmp     r5, r9
    blo     .Llook_other
    str     r6, [r4, #C_SEES]
    mov     r0, r7
    pop     {r4-r9, lr}
    bx      lr
    .ltorg

@ shine: set the light of every cell that a creature sees.
@   in:      r0 = creature, r1 = new light, r2 = skip cells darker than this
@   changes: r0-r3, r12
shine:
    push    {r4-r11, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    ldr     r7, [r4, #C_SIGHT]
    rsb     r9, r7, #0                  @ r8, r9 = the way to the cell
.Lshine_row:
    rsb     r8, r7, #0
.Lshine_cell:
    ldmib   r4, {r10, r11}
    add     r10, r10, r8
    add     r11, r11, r9
    mov     r0, r4
    mov     r1, r10
    mov     r2, r11
    bl      can_see
    cmp     r0, #0
    beq     .Lshine_next
    mov     r0, r10
    mov     r1, r11
    bl      cell_at
    cmp     r0, r6
    bic     r0, r0, #LIGHT_MASK
    orr     r0, r0, r5
    strbhs  r0, [r1]
.Lshine_next:
    add     r8, r8, #1
    cmp     r8, r7
    ble     .Lshine_cell
    add     r9, r9, #1
    cmp     r9, r7
    ble     .Lshine_row
    pop     {r4-r11, lr}
    bx      lr

@ relight: the fog of war. What was lit becomes a memory; then the hero looks.
@   changes: r0-r3, r12
relight:
    push    {r4-r8, lr}
    ldr     r8, =lit_from
    ldmia   r8, {r4, r5}
    get     r0, hero + C_SIGHT
    sub     r4, r4, r0
    sub     r5, r5, r0
    mov     r3, r0, lsl #1
    mov     r7, r3
.Lrelight_row:
    mov     r6, r3
.Lrelight_cell:
    add     r0, r4, r6
    add     r1, r5, r7
    bl      cell_at
    cmp     r0, #LIT
    bic     r0, r0, #LIGHT_MASK
    orr     r0, r0, #REMEMBERED
    strbhs  r0, [r1]
    subs    r6, r6, #1
    bge     .Lrelight_cell
    subs    r7, r7, #1
    bge     .Lrelight_row
    ldr     r0, =hero
    ldmib   r0, {r1, r2}
    stmia   r8, {r1, r2}
    mov     r1, #LIT
    mov     r2, #0
    pop     {r4-r8, lr}
    b       shine
    .ltorg

    .bss
lit_from:           .space  8           @ where the hero last looked from
