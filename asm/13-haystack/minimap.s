@ minimap.s: the stack from above, cut at the farmer's chest. A pixel is a
@ column. It is drawn straight into a sprite's tiles, two rows a frame.

    .equ    MINIMAP_LEFT,   182         @ the sprite, on screen
    .equ    MINIMAP_TOP,    -6
    .equ    MINIMAP_MARGIN, 10          @ pixels from its edges to the grid
    .equ    MINIMAP_WORDS,  6           @ a row: 2 columns outside, 44, and 2
    .equ    MINIMAP_GRASS,  1           @ colours; the next two are for hay at
                                        @ other heights, and at this one

    .bss
    .balign 4
minimap_row:    .space  4

    .text
    .balign 4

@ show_minimap: the map, with the slice as a line and the farmer as a dot.
@   changes: r0, r1, r2, r3, r12
show_minimap:
    push    {r4-r7, lr}
    bl      farmer_cell
    add     r4, r0, #MINIMAP_LEFT + MINIMAP_MARGIN - 4
    rsb     r5, r2, #MINIMAP_TOP + MINIMAP_MARGIN + GRID_SIDE - 1 - 4
    mov     r6, r1
    mov     r0, r6
    bl      draw_minimap_row
    mov     r0, r6
    bl      draw_minimap_row
    mov     r0, r4
    mov     r1, r5
    ldr     r2, =SPECKS_DOT | SPRITE_BEHIND_1
    mov     r3, #SPRITE_8X8
    bl      sprite_add

    ldr     r7, =axis
    ldr     r7, [r7]
    mov     r6, #0
.Lshow_minimap_dash:
    cmp     r7, #0
    addeq   r0, r6, #MINIMAP_LEFT + MINIMAP_MARGIN - 2
    moveq   r1, r5
    movne   r0, r4
    addne   r1, r6, #MINIMAP_TOP + MINIMAP_MARGIN - 2
    ldr     r2, =SPECKS_ACROSS | SPRITE_BEHIND_1
    add     r2, r2, r7                  @ the next picture is upright
    mov     r3, #SPRITE_8X8
    bl      sprite_add
    add     r6, r6, #8
    cmp     r6, #8 * MINIMAP_WORDS
    blo     .Lshow_minimap_dash

    mov     r0, #MINIMAP_LEFT
    ldr     r1, =MINIMAP_TOP
    ldr     r2, =MINIMAP_FRAME | SPRITE_BEHIND_1
    mov     r3, #SPRITE_64X64
    bl      sprite_add
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ draw_minimap_row: bring the next row up to date.
@   in:      r0 = the height to cut at, in cells
@   changes: r0, r1, r2, r3, r12
draw_minimap_row:
    push    {r4-r6}
    mov     r6, #1
    mov     r6, r6, lsl r0              @ r6 = that height's bit
    ldr     r1, =minimap_row
    ldr     r0, [r1]
    subs    r0, r0, #1
    movmi   r0, #GRID_SIDE - 1
    str     r0, [r1]                    @ r0 = z
    ldr     r4, =column_bits - 2 * BITS_BYTES
    add     r4, r4, r0, lsl #BITS_ROW_SHIFT
    rsb     r0, r0, #MINIMAP_MARGIN + GRID_SIDE - 1     @ r0 = line, z upwards
    ldr     r5, =OBJ_VRAM + (MINIMAP_FIRST_TILE + 1) * TILE_BYTES
    and     r1, r0, #7
    add     r5, r5, r1, lsl #2
    mov     r0, r0, lsr #3
    add     r5, r5, r0, lsl #8          @ a row of tiles is 8 * 32 bytes
    mov     r12, #MINIMAP_WORDS
.Ldraw_minimap_row_word:
    mov     r3, #8
.Ldraw_minimap_row_pixel:
    ldr     r1, [r4], #BITS_BYTES
    mov     r2, r2, lsr #4
    add     r2, r2, #MINIMAP_GRASS << 28
    cmp     r1, #0
    addne   r2, r2, #1 << 28
    tst     r1, r6
    addne   r2, r2, #1 << 28
    subs    r3, r3, #1
    bne     .Ldraw_minimap_row_pixel
    str     r2, [r5], #TILE_BYTES
    subs    r12, r12, #1
    bne     .Ldraw_minimap_row_word
    pop     {r4-r6}
    bx      lr
    .ltorg
