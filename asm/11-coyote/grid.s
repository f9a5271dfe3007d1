@ grid.s: the level in play, a letter for each cell, and questions about it.

    .equ GRID_SHIFT,  8             @ a row takes 256 bytes, whatever its length
    .equ GRID_STRIDE, 1 << GRID_SHIFT
    .equ GRID_BEFORE, GRID_STRIDE + 4
    .equ GRID_AFTER,  (LEVEL_ROWS + 2) * GRID_STRIDE

    .bss
    .balign 4
grid_margin: .space GRID_BEFORE     @ so that every cell has four neighbours
grid:        .space GRID_AFTER

    .text

@ level_record: the current level's row of the table of levels.
@   out:     r0 = its address
@   changes: r1
level_record:
    ldr     r0, =level
    ldr     r1, [r0]
    ldr     r0, =levels
    add     r0, r0, r1, lsl #LEVEL_SHIFT
    bx      lr
    .ltorg

@ load_grid: copy the level's panels from the ROM, side by side.
@   changes: r0, r1, r2, r3, r12
load_grid:
    push    {r4, r5, r6, lr}
    ldr     r0, =grid_margin
    ldr     r1, =0x01010101 * '|'
    ldr     r2, =GRID_BEFORE + GRID_AFTER
    bl      dma_fill
    bl      level_record
    ldr     r1, [r0, #LEVEL_PLAN]
    ldr     r5, [r0, #LEVEL_PANELS] @ r5 = panels left
    mov     r0, #PANEL_COLUMNS * CELL
    mul     r2, r0, r5
    ldr     r0, =level_width
    str     r2, [r0]
    ldr     r4, =grid               @ r4 = this panel's top left
.Lload_grid_panel:
    mov     r6, #0                  @ r6 = row
.Lload_grid_row:
    add     r0, r4, r6, lsl #GRID_SHIFT
    mov     r2, #PANEL_COLUMNS
    bl      dma_copy
    add     r1, r1, #PANEL_COLUMNS
    add     r6, r6, #1
    cmp     r6, #LEVEL_ROWS
    blo     .Lload_grid_row
    add     r4, r4, #PANEL_COLUMNS
    subs    r5, r5, #1
    bne     .Lload_grid_panel
    pop     {r4, r5, r6, lr}
    bx      lr
    .ltorg

@ cell_at: find the cell that holds a point. Above and below the level, its
@ first and last rows go on for ever.
@   in:      r0 = x, r1 = y
@   out:     r2 = address of its letter
@   changes: r3
cell_at:
    movs    r3, r1, asr #CELL_SHIFT
    movmi   r3, #0
    cmp     r3, #LEVEL_ROWS
    movhs   r3, #LEVEL_ROWS - 1
    ldr     r2, =grid
    add     r2, r2, r3, lsl #GRID_SHIFT
    add     r2, r2, r0, asr #CELL_SHIFT
    bx      lr
    .ltorg

@ traits_at: what is at a point?
@   in:      r0 = x, r1 = y
@   out:     r2 = traits
@   changes: r3
traits_at:
    push    {lr}
    bl      cell_at
    ldrb    r2, [r2]
    ldr     r3, =legend + LEGEND_TRAITS
    ldrb    r2, [r3, r2, lsl #2]
    pop     {lr}
    bx      lr
    .ltorg

@ traits_across: what is on a level line as wide as the hero?
@   in:      r0 = its left end, r1 = y
@   out:     r2 = traits
@   changes: r3
traits_across:
    push    {r0, r4, lr}
    bl      traits_at
    mov     r4, r2
    add     r0, r0, #HERO_WIDTH
    sub     r0, r0, #1              @ the last 65536th of a pixel inside him
    bl      traits_at
    orr     r2, r2, r4
    pop     {r0, r4, lr}
    bx      lr

@ traits_in_box: what would the hero overlap? He is smaller than a cell, so no
@ cell can hide between his corners.
@   in:      r0, r1 = his top left
@   out:     r2 = traits
@   changes: r3
traits_in_box:
    push    {r1, r4, lr}
    bl      traits_across
    mov     r4, r2
    add     r1, r1, #HERO_HEIGHT
    sub     r1, r1, #1
    bl      traits_across
    orr     r2, r2, r4
    pop     {r1, r4, lr}
    bx      lr

@ take_letter: empty one cell that the hero's box overlaps, if it has a letter.
@   in:      r0, r1 = the box's top left, r2 = letter, r3 = a puff to leave
@   out:     r0 = 1 if there was such a cell, or 0
@   changes: r1, r2, r3, r12
take_letter:
    push    {r4-r8, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    mov     r7, r3
    mov     r8, #3                  @ r8 = corner: bit 0 right, bit 1 bottom
.Ltake_letter_corner:
    mov     r0, r4
    mov     r1, r5
    tst     r8, #1
    addne   r0, r0, #HERO_WIDTH
    subne   r0, r0, #1
    tst     r8, #2
    addne   r1, r1, #HERO_HEIGHT
    subne   r1, r1, #1
    bl      cell_at
    ldrb    r3, [r2]
    cmp     r3, r6
    beq     .Ltake_letter_found
    subs    r8, r8, #1
    bpl     .Ltake_letter_corner
    mov     r0, #0
    b       .Ltake_letter_done
.Ltake_letter_found:
    mov     r3, #'.'
    strb    r3, [r2]
    mov     r3, #CELL / 2
    mov     r0, r0, asr #CELL_SHIFT
    add     r0, r3, r0, lsl #CELL_SHIFT
    mov     r1, r1, asr #CELL_SHIFT
    add     r1, r3, r1, lsl #CELL_SHIFT
    mov     r2, r7
    bl      add_puff                @ at the cell's centre
    mov     r0, #1
.Ltake_letter_done:
    pop     {r4-r8, lr}
    bx      lr
