@ scenery.s: three backgrounds that scroll at three speeds.

    .equ VIEW_CHARS,   0            @ charblocks
    .equ CELL_CHARS,   2
    .equ FAR_SCREEN,   28           @ screenblocks
    .equ NEAR_SCREEN,  29
    .equ CELL_SCREEN,  30
    .equ VIEW_COLUMNS, SCREEN_WIDTH / 16 + 1    @ cells that can show at once
    .equ VIEW_ROWS,    SCREEN_HEIGHT / 16 + 1
    .equ VIEW_BYTES,   2 * VIEW_ROWS * MAP_ROW_BYTES
    .equ BANK_BYTES,   32
    .equ VIEW_ROCK,    8            @ in a row of views
    .equ VIEW_CELLS,   12
    .equ VIEW_SHIFT,   4

    .section .rodata
    .balign 4
@ views: each level's nearer layer and its rock, each as tiles and a map.
views:
    .word near,    near_map,    rock,    rock_map
    .word town,    town_map,    adobe,   adobe_map
    .word canyon,  canyon_map,  strata,  strata_map
    .word mine,    mine_map,    ore,     ore_map
    .word needles, needles_map, basalt,  basalt_map
    .word flats,   flats_map,   salt,    salt_map
    .word pueblo,  pueblo_map,  masonry, masonry_map
    .word viaduct, viaduct_map, iron,    iron_map
    .word pines,   pines_map,   granite, granite_map

    .bss
    .balign 4
cell_map: .space VIEW_BYTES         @ the entries that the next frame shows
view:     .space 4                  @ the row of views that is in VRAM, or 0

    .text

@ scenery_init: load the tiles, and draw the farthest layer for good.
@   changes: r0, r1, r2, r3, r12
scenery_init:
    push    {lr}
    ldr     r0, =far
    mov     r1, #VIEW_CHARS
    bl      load_tiles
    ldr     r0, =props
    mov     r1, #CELL_CHARS
    bl      load_tiles
    ldr     r0, =VRAM + FAR_SCREEN * SCREENBLOCK_BYTES
    ldr     r1, =far_map
    mov     r2, #FAR_MAP_BYTES
    bl      dma_copy
    ldr     r0, =REG_BG1CNT
    ldr     r1, =(CELL_SCREEN << 8) | (CELL_CHARS << 2) | 1
    strh    r1, [r0]
    ldr     r1, =(NEAR_SCREEN << 8) | (VIEW_CHARS << 2) | 2
    strh    r1, [r0, #REG_BG2CNT - REG_BG1CNT]
    ldr     r1, =(FAR_SCREEN << 8) | (VIEW_CHARS << 2) | 3
    strh    r1, [r0, #REG_BG3CNT - REG_BG1CNT]
    mov     r1, #BLEND_DARKEN | (LAYER_ALL - LAYER_BG0)
    strh    r1, [r0, #REG_BLDCNT - REG_BG1CNT]
    pop     {lr}
    bx      lr
    .ltorg

@ level_view: the current level's row of views.
@   out:     r0 = its address
@   changes: r1
level_view:
    ldr     r0, =level
    ldr     r1, [r0]
    ldr     r0, =views
    add     r0, r0, r1, lsl #VIEW_SHIFT
    bx      lr
    .ltorg

@ draw_cells: fill cell_map from the part of the grid that the camera sees.
@   changes: r0, r1, r2, r3, r12
draw_cells:
    push    {r4-r10, lr}
    bl      level_view
    ldr     r10, [r0, #VIEW_CELLS]  @ r10 = the entries of this level's rock
    ldr     r0, =camera
    ldmia   r0, {r0, r1}
    bl      cell_at
    mov     r4, r2                  @ r4 = this letter
    ldr     r5, =cell_map           @ r5 = its entries
    ldr     r6, =legend
    ldr     r7, =clock
    ldr     r7, [r7]
    mov     r7, r7, lsr #3
    and     r7, r7, #3              @ r7 = how far the stars have turned
    mov     r9, #VIEW_ROWS
.Ldraw_cells_row:
    mov     r8, #VIEW_COLUMNS
.Ldraw_cells_cell:
    ldrb    r0, [r4]
    cmp     r0, #'.'
    moveq   r1, #0
    moveq   r2, #0
    blne    cell_entries
    str     r2, [r5, #MAP_ROW_BYTES]
    str     r1, [r5], #4
    add     r4, r4, #1
    subs    r8, r8, #1
    bne     .Ldraw_cells_cell
    add     r4, r4, #GRID_STRIDE - VIEW_COLUMNS
    add     r5, r5, #MAP_ROW_BYTES
    subs    r9, r9, #1
    bne     .Ldraw_cells_row
    pop     {r4-r10, lr}
    bx      lr
    .ltorg

@ cell_entries: choose a cell's picture. Rock has one for each set of
@ neighbours, in four patterns that fit together.
@   in:      r0 = letter, r4 = its address, r6 = legend, r7 = turn of a star,
@            r10 = the rock's entries
@   out:     r1 = the upper two entries, r2 = the lower two
@   changes: r0
cell_entries:
    cmp     r0, #'#'
    beq     .Lcell_entries_rock
    add     r1, r6, r0, lsl #2
    cmp     r0, #'*'
    ldrb    r0, [r1, #LEGEND_LOOK]
    addeq   r0, r0, r7
    ldr     r1, =props_map
    b       .Lcell_entries_found
.Lcell_entries_rock:
    ldr     r1, =grid
    sub     r1, r4, r1
    and     r0, r1, #1              @ an odd column?
    tst     r1, #GRID_STRIDE
    addne   r0, r0, #2              @ an odd row?
    .irp    step, -GRID_STRIDE, GRID_STRIDE, -1, 1
    ldrb    r1, [r4, #\step]
    ldrb    r1, [r6, r1, lsl #2]
    cmp     r1, #JOINS              @ the highest trait: it sets the carry,
    adc     r0, r0, r0              @ which becomes the next bit of r0
    .endr
    mov     r1, r10
.Lcell_entries_found:
    add     r1, r1, r0, lsl #3
    ldmia   r1, {r1, r2}
    bx      lr
    .ltorg

@ show_view: in VBlank, load the level's view and rock, unless they are there.
@   changes: r0, r1, r2, r3, r12
show_view:
    push    {r4, lr}
    bl      level_view
    mov     r4, r0
    ldr     r2, =view
    ldr     r0, [r2]
    cmp     r0, r4
    beq     .Lshow_view_done
    str     r4, [r2]
    ldr     r0, [r4, #VIEW_ROCK]
    mov     r1, #CELL_CHARS
    bl      load_tiles
    ldr     r0, [r4]
    mov     r1, #VIEW_CHARS
    bl      load_tiles
    ldr     r0, =VRAM + NEAR_SCREEN * SCREENBLOCK_BYTES
    ldr     r1, [r4, #4]
    mov     r2, #NEAR_MAP_BYTES     @ they are all of one size
    bl      dma_copy
.Lshow_view_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ show_scenery: in VBlank, copy the cells and the level's colours, and scroll.
@   changes: r0, r1, r2, r3, r12
show_scenery:
    push    {r4, lr}
    bl      show_view
    ldr     r0, =VRAM + CELL_SCREEN * SCREENBLOCK_BYTES
    ldr     r1, =cell_map
    mov     r2, #VIEW_BYTES
    bl      dma_copy
    ldr     r4, =game
    mov     r0, #BG_PALETTE         @ bank 0 is the sky's and the view's
    ldr     r1, =hours_palette
    ldr     r2, [r4, #GAME_LEVEL]
    add     r1, r1, r2, lsl #5
    mov     r2, #BANK_BYTES
    bl      dma_copy
    ldr     r0, =camera
    ldmia   r0, {r0, r1}
    mov     r0, r0, asr #FIXED_SHIFT
    mov     r1, r1, asr #FIXED_SHIFT
    ldr     r3, =REG_BG1HOFS
    and     r2, r0, #15             @ cell_map has done the whole cells
    strh    r2, [r3]
    and     r2, r1, #15
    strh    r2, [r3, #REG_BG1VOFS - REG_BG1HOFS]
    mov     r2, r0, asr #2          @ the view goes at a quarter of the speed
    strh    r2, [r3, #REG_BG2HOFS - REG_BG1HOFS]
    mov     r2, r1, asr #2
    strh    r2, [r3, #REG_BG2VOFS - REG_BG1HOFS]
    mov     r2, r0, asr #4          @ and the mountains at a sixteenth
    strh    r2, [r3, #REG_BG3HOFS - REG_BG1HOFS]
    mov     r2, r1, asr #4
    strh    r2, [r3, #REG_BG3VOFS - REG_BG1HOFS]
    ldr     r2, [r4, #GAME_DARKNESS]
    strh    r2, [r3, #REG_BLDY - REG_BG1HOFS]
    pop     {r4, lr}
    bx      lr
    .ltorg
