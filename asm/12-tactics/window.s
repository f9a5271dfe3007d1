@ window.s: the part of the world that is in RAM. Cell (x, y) always lives at
@ (x modulo 128, y modulo 128), so when the window slides nothing is copied:
@ the column that enters is written over the one that leaves.

    .bss
window_x:           .space  4           @ the window's top left cell
window_y:           .space  4

    .section .sbss, "aw", %nobits
window:             .space  WINDOW * WINDOW

    .section .iwram, "ax", %progbits
@ Turns that it takes to cross each terrain; 0 means that nobody can.
step_weights:
    .byte   1, 1, 1, 2, 3, 0, 0, 0

@ Each direction: dx, dy, cost, and the straight directions (as bits) that
@ must be open too, so that nobody squeezes past a corner.
directions:
    .byte   1, 0, STRAIGHT_COST, 0
    .byte   0, 1, STRAIGHT_COST, 0
    .byte   -1, 0, STRAIGHT_COST, 0
    .byte   0, -1, STRAIGHT_COST, 0
    .byte   1, 1, DIAGONAL_COST, 0b0011
    .byte   -1, 1, DIAGONAL_COST, 0b0110
    .byte   -1, -1, DIAGONAL_COST, 0b1100
    .byte   1, -1, DIAGONAL_COST, 0b1001

@ cell_at: look a cell up in the window.
@   in:      r0 = x, r1 = y
@   out:     r0 = the cell, r1 = its address
@   changes: r0, r1
cell_at:
    and     r0, r0, #WINDOW_MASK
    and     r1, r1, #WINDOW_MASK
    add     r0, r0, r1, lsl #WINDOW_SHIFT
    ldr     r1, =window
    ldrb    r0, [r1, r0]!
    bx      lr
    .ltorg

@ weight_at: how many turns it takes to cross a cell.
@   in:      r0 = x, r1 = y
@   out:     r0 = turns, or 0 if it cannot be entered
@   changes: r0, r1
weight_at:
    push    {lr}
    bl      cell_at
    and     r0, r0, #TERRAIN_MASK
    ldr     r1, =step_weights
    ldrb    r0, [r1, r0]
    pop     {lr}
    bx      lr
    .ltorg

@ window_strip: work out one whole row or column of the window.
@   in:      r0 = first x, r1 = first y, r2 = 1 for a row, 0 for a column
@   changes: r0-r3, r12
window_strip:
    push    {r4-r8, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    mov     r7, #WINDOW
.Lwindow_strip_cell:
    mov     r0, r4
    mov     r1, r5
    bl      terrain_at
    mov     r8, r0
    mov     r0, r4
    mov     r1, r5
    bl      cell_at
    strb    r8, [r1]
    cmp     r6, #0
    addne   r4, r4, #1
    addeq   r5, r5, #1
    subs    r7, r7, #1
    bne     .Lwindow_strip_cell
    pop     {r4-r8, lr}
    bx      lr

    .text
@ window_follow: slide the window one cell, if the hero is off its middle.
@   out:     r0 = 1 if it slid
@   changes: r0-r3, r12
window_follow:
    push    {lr}
    ldr     r12, =window_x
    ldmia   r12, {r0, r1}
    get     r2, hero_x
    sub     r2, r2, #WINDOW / 2
    cmp     r2, r0
    beq     .Lwindow_follow_rows
    addgt   r0, r0, #1
    sublt   r0, r0, #1
    str     r0, [r12]
    addgt   r0, r0, #WINDOW - 1         @ the new column is the last one
    mov     r2, #0
    b       .Lwindow_follow_fill
.Lwindow_follow_rows:
    get     r2, hero_y
    sub     r2, r2, #WINDOW / 2
    cmp     r2, r1
    moveq   r0, #0
    beq     .Lwindow_follow_done
    addgt   r1, r1, #1
    sublt   r1, r1, #1
    str     r1, [r12, #4]
    addgt   r1, r1, #WINDOW - 1
    mov     r2, #1
.Lwindow_follow_fill:
    far_call window_strip
    mov     r0, #1
.Lwindow_follow_done:
    pop     {lr}
    bx      lr
    .ltorg
