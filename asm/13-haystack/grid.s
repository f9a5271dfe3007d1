@ grid.s: finding a cell, and remembering which chunks have changed.

@ Beside the densities, each column of the grid has two words, in which bit y
@ stands for cell y. Unused entries surround them, so that a column at the
@ edge has four neighbours like any other.
    .equ    BITS_SOLID,     0           @ the density is SOLID or more
    .equ    BITS_HELD,      4           @ known to be joined to the ground
    .equ    BITS_BYTES,     8
    .equ    BITS_ROW_SHIFT, 9
    .equ    BITS_ROW_BYTES, 1 << BITS_ROW_SHIFT

@ The grid is 3 x 2 x 3 chunks. Chunk (cx, cy, cz) is bit cx + 3 cz + 9 cy of
@ `dirty`. A layer is all the chunks that share cx, or cy, or cz.
    .equ    CHUNK_SHIFT,    4
    .equ    CHUNK,          1 << CHUNK_SHIFT    @ cells a side
    .equ    CHUNKS_IN_SLICE, 3 * 2
    .equ    ALL_CHUNKS,     0b111111111111111111
    .equ    X_LAYER,        0b001001001001001001
    .equ    Z_LAYER,        0b000000111000000111
    .equ    Y_LAYER,        0b000000000111111111
    .equ    X_LAYER_STEP,   1           @ bits from one layer to the next
    .equ    Z_LAYER_STEP,   3
    .equ    Y_LAYER_STEP,   9

    .section .iwram, "ax", %progbits
    .balign 4

@ find_column: where a column's densities and bits are kept.
@   in:      r0 = x, r1 = z
@   out:     r0 = address of its 20 densities, r1 = address of its bits
@   changes: r2, r3
find_column:
    mov     r2, #GRID_SIDE
    mla     r3, r2, r1, r0              @ r3 = the column's number
    ldr     r2, =column_bits
    add     r2, r2, r1, lsl #BITS_ROW_SHIFT
    add     r1, r2, r0, lsl #3
    ldr     r2, =grid
    add     r3, r3, r3, lsl #2
    add     r0, r2, r3, lsl #2          @ 5 * 4 bytes a column
    bx      lr
    .ltorg

@ slice_column: a column as the player sees it. Past an edge, the last one.
@   in:      r0 = cell along the slice, r1 = slices behind the player's
@   out:     r0 = address of its 20 densities
@   changes: r1, r2, r3
slice_column:
    ldr     r2, =game
    ldr     r3, [r2, #at_depth]
    add     r1, r1, r3
    cmp     r1, #GRID_SIDE - 1
    movgt   r1, #GRID_SIDE - 1
    cmp     r0, #GRID_SIDE - 1
    movgt   r0, #GRID_SIDE - 1
    bic     r0, r0, r0, asr #31         @ a negative number becomes 0
    ldr     r3, [r2, #at_axis]
    cmp     r3, #0
    movne   r2, r0                      @ turned: along is z, and depth is x
    movne   r0, r1
    movne   r1, r2
    b       find_column
    .ltorg

@ measure_row: work out the solid bits of a row from its densities.
@   in:      r0 = z
@   changes: r0, r1, r2, r3, r12
measure_row:
    push    {r4, lr}
    mov     r1, r0
    mov     r0, #0
    bl      find_column
    mov     r4, #GRID_SIDE
.Lmeasure_row_column:
    mov     r2, #0
    mov     r3, #GRID_HEIGHT - 1
.Lmeasure_row_cell:
    ldrb    r12, [r0, r3]
    cmp     r12, #SOLID                  @ carry = solid...
    adc     r2, r2, r2                  @ ...and it shifts in from the right
    subs    r3, r3, #1
    bpl     .Lmeasure_row_cell
    str     r2, [r1], #BITS_BYTES
    add     r0, r0, #COLUMN_BYTES
    subs    r4, r4, #1
    bne     .Lmeasure_row_column
    pop     {r4, lr}
    bx      lr

@ layers_touched: the chunks whose picture depends on a range of cells. A
@ chunk reads one cell before its first and two after its last.
@   in:      r0 = first cell, r1 = last cell, on one axis
@            r2 = that axis's first layer, r3 = its step
@   out:     r0 = a bit for each chunk
@   changes: r1, r2, r12
layers_touched:
    sub     r12, r0, #2
    add     r1, r1, #1
    mov     r0, #0
.Llayers_touched_layer:
    cmp     r12, #CHUNK
    orrlt   r0, r0, r2                  @ the range starts here or earlier
    mov     r2, r2, lsl r3
    sub     r12, r12, #CHUNK
    subs    r1, r1, #CHUNK
    bpl     .Llayers_touched_layer      @ it ends in a later layer
    bx      lr

@ touch_box: mark as dirty the chunks that a box of cells touches.
@   in:      r0 = address of six words: first and last x, then y, then z
@   changes: r0, r1, r2, r3, r12
touch_box:
    push    {r4, r5, lr}
    mov     r4, r0
    ldmia   r4!, {r0, r1}
    ldr     r2, =X_LAYER
    mov     r3, #X_LAYER_STEP
    bl      layers_touched
    mov     r5, r0
    ldmia   r4!, {r0, r1}
    ldr     r2, =Y_LAYER
    mov     r3, #Y_LAYER_STEP
    bl      layers_touched
    and     r5, r5, r0
    ldmia   r4!, {r0, r1}
    ldr     r2, =Z_LAYER
    mov     r3, #Z_LAYER_STEP
    bl      layers_touched
    and     r5, r5, r0                  @ r5 = chunks in all three ranges
    ldr     r0, =dirty
    ldr     r1, [r0]
    orr     r1, r1, r5
    str     r1, [r0]
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

    .text
    .balign 4

@ touch_everything: mark every chunk as dirty.
@   changes: r0, r1
touch_everything:
    ldr     r0, =dirty
    ldr     r1, =ALL_CHUNKS
    str     r1, [r0]
    bx      lr
    .ltorg

@ swap_if_turned: change (along, depth) into (x, z), or back.
@   in:      r0, r2 = one pair
@   out:     r0, r2 = the other
@   changes: r12
swap_if_turned:
    ldr     r12, =axis
    ldr     r12, [r12]
    cmp     r12, #0
    movne   r12, r0
    movne   r0, r2
    movne   r2, r12
    bx      lr
    .ltorg

@ density_at: the density at a pixel of the slice, blended from the four
@ cells around it, so that feet stand on the outline and not on a staircase.
@   in:      r0 = pixels along, r1 = pixels above the ground
@   out:     r0 = density
@   changes: r1, r2, r3, r12
density_at:
    cmp     r1, #(GRID_HEIGHT - 1) * CELL
    movhs   r0, #0
    bxhs    lr                          @ above the grid
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4, asr #CELL_SHIFT
    bl      density_in_column
    mov     r6, r0                      @ r6 = on the left, times 8
    mov     r0, r4, asr #CELL_SHIFT
    add     r0, r0, #1
    bl      density_in_column
    sub     r0, r0, r6
    and     r1, r4, #CELL - 1
    mul     r2, r0, r1
    add     r0, r2, r6, lsl #CELL_SHIFT
    mov     r0, r0, lsr #2 * CELL_SHIFT
    pop     {r4-r6, lr}
    bx      lr

@ density_in_column: blend the two cells below and above a height.
@   in:      r0 = cell along the slice, r5 = pixels above the ground
@   out:     r0 = density times 8
@   changes: r1, r2, r3, r12
density_in_column:
    push    {lr}
    mov     r1, #0
    bl_far  slice_column
    ldrb    r1, [r0, r5, lsr #CELL_SHIFT]!
    ldrb    r2, [r0, #1]
    sub     r2, r2, r1
    and     r3, r5, #CELL - 1
    mul     r0, r2, r3
    add     r0, r0, r1, lsl #CELL_SHIFT
    pop     {lr}
    bx      lr
    .ltorg

    .bss
    .balign 4
dirty:          .space  4               @ a bit for each chunk to draw again

    .section .sbss, "aw", %nobits
    .balign 4
                .space  BITS_ROW_BYTES
column_bits:    .space  (GRID_SIDE + 1) * BITS_ROW_BYTES

    .text
