@ field.s: three backgrounds: the ground, the towers on it, and a banner.

    .equ FIELD_TOP, 8               @ pixels: the top line of text is above it

    .equ FIELD_CHARS,   0           @ charblocks
    .equ BANNER_CHARS,  1
    .equ GROUND_SCREEN, 28          @ screenblocks
    .equ TOWER_SCREEN,  29
    .equ BANNER_SCREEN, 30

    .equ BANNER_ROW,    2
    .equ BANNER_ROWS,   4
    .equ BANNER_BYTES,  2 * BANNERS_WIDTH * BANNER_ROWS
    .equ DIMMED,        6           @ 16ths of the way to black

@ Cells of ground.png. A road or water has 16, one for each set of neighbours.
    .equ LOOK_ROAD,  0
    .equ LOOK_WATER, 16
    .equ LOOK_GRASS, 32

    .bss
    .balign 4
ground_shown: .space 4              @ the map that is on the screen, plus 1

    .section .rodata
    .balign 4
ground_looks:                       @ a letter, and its cell
    .byte '.', LOOK_GRASS,  ',', LOOK_GRASS + 1,  '-', LOOK_GRASS
    .byte 'T', LOOK_GRASS + 2,  'o', LOOK_GRASS + 3
    .byte '~', LOOK_WATER,  0, LOOK_ROAD    @ all the rest
neighbours:                         @ column and row: left, below, right, above
    .byte -1, 0,  0, 1,  1, 0,  0, -1
state_banners:                      @ the part of banners.png for each state
    .byte 0, -1, 1, 2, 3
    .balign 4

    .text

@ field_init: load the tiles and set up backgrounds 1 to 3.
@   changes: r0, r1, r2, r3, r12
field_init:
    push    {lr}
    ldr     r0, =ground
    mov     r1, #FIELD_CHARS
    bl      load_tiles
    ldr     r0, =buildings
    mov     r1, #FIELD_CHARS
    bl      load_tiles
    ldr     r0, =banners
    mov     r1, #BANNER_CHARS
    bl      load_tiles
    mov     r0, #GROUND_SCREEN
    mov     r1, #0
    bl      map_clear

    ldr     r0, =REG_BG1CNT         @ priority 0 is in front, 3 at the back
    ldr     r1, =(BANNER_SCREEN << 8) | (BANNER_CHARS << 2) | 0
    strh    r1, [r0]
    ldr     r1, =(TOWER_SCREEN << 8) | (FIELD_CHARS << 2) | 2
    strh    r1, [r0, #REG_BG2CNT - REG_BG1CNT]
    ldr     r1, =(GROUND_SCREEN << 8) | (FIELD_CHARS << 2) | 3
    strh    r1, [r0, #REG_BG3CNT - REG_BG1CNT]
    ldr     r1, =512 - FIELD_TOP    @ scrolling up moves the picture down
    strh    r1, [r0, #REG_BG2VOFS - REG_BG1CNT]
    strh    r1, [r0, #REG_BG3VOFS - REG_BG1CNT]

    ldr     r0, =REG_BLDCNT         @ the field can be dimmed, and seen through
    ldr     r1, =BLEND_DARKEN | LAYER_BG2 | LAYER_BG3 | LAYER_OBJ
    orr     r1, r1, #(LAYER_BG2 | LAYER_BG3) << BLEND_BELOW_SHIFT
    strh    r1, [r0]
    ldr     r1, =4 | (12 << 8)      @ 16ths of the range disc, and of the field
    strh    r1, [r0, #REG_BLDALPHA - REG_BLDCNT]
    pop     {lr}
    bx      lr
    .ltorg

@ plain_look: the first cell of ground.png for what is at a place.
@   in:      r0 = column, r1 = row
@   out:     r0 = cell
@   changes: r1, r2
plain_look:
    push    {lr}
    bl      letter_at
    ldr     r1, =ground_looks
.Lplain_look_next:
    ldrb    r2, [r1], #2
    cmp     r2, r0
    cmpne   r2, #0
    bne     .Lplain_look_next
    ldrb    r0, [r1, #-1]
    pop     {lr}
    bx      lr
    .ltorg

@ joined_look: the cell for a place. A road or water has no bank on a side
@ where more of it lies, or where the field ends.
@   in:      r0 = column, r1 = row
@   out:     r0 = cell
@   changes: r1, r2
joined_look:
    push    {r4-r8, lr}
    mov     r4, r0
    mov     r5, r1
    bl      plain_look
    cmp     r0, #LOOK_GRASS
    bhs     .Ljoined_look_done
    mov     r6, r0
    mov     r7, #1                  @ r7 = a 1, then a bit for each side done
    ldr     r8, =neighbours
.Ljoined_look_side:
    ldrsb   r0, [r8], #1
    ldrsb   r1, [r8], #1
    add     r0, r4, r0
    add     r1, r5, r1
    cmp     r0, #FIELD_COLUMNS
    cmplo   r1, #FIELD_ROWS
    movhs   r0, r6
    bllo    plain_look
    mov     r7, r7, lsl #1
    cmp     r0, r6
    orreq   r7, r7, #1
    subs    r0, r7, #1 << 4
    blo     .Ljoined_look_side
    add     r0, r6, r0
.Ljoined_look_done:
    pop     {r4-r8, lr}
    bx      lr
    .ltorg

@ draw_ground: fill the ground's tile map, when the map has changed.
@   changes: r0, r1, r2, r3, r12
draw_ground:
    ldr     r0, =map
    ldr     r0, [r0]
    add     r0, r0, #1
    ldr     r1, =ground_shown
    ldr     r2, [r1]
    cmp     r0, r2
    bxeq    lr
    str     r0, [r1]
    push    {r4, r5, lr}
    mov     r5, #0                  @ r5 = row
.Ldraw_ground_row:
    mov     r4, #0                  @ r4 = column
.Ldraw_ground_cell:
    mov     r0, r4
    mov     r1, r5
    bl      joined_look
    ldr     r3, =ground_map
    add     r3, r3, r0, lsl #3      @ a cell is four entries of two bytes
    mov     r0, r4
    mov     r1, r5
    mov     r2, #GROUND_SCREEN
    bl      map_put_cell
    add     r4, r4, #1
    cmp     r4, #FIELD_COLUMNS
    blo     .Ldraw_ground_cell
    add     r5, r5, #1
    cmp     r5, #FIELD_ROWS
    blo     .Ldraw_ground_row
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ show_towers: make the towers' tile map agree with their table. In VBlank.
@   changes: r0, r1, r2, r3, r12
show_towers:
    push    {lr}
    mov     r0, #TOWER_SCREEN
    mov     r1, #0
    bl      map_clear
    pop     {lr}
    ldr     r0, =towers
    ldr     r1, =show_tower
    b       for_each
    .ltorg

@ show_tower: put one tower in the tile map.
@   in:      r0 = tower
@   changes: r0, r1, r2, r3, r12
show_tower:
    ldmia   r0, {r1, r2, r3}        @ stats, x, y
    ldr     r0, =tower_stats
    sub     r12, r1, r0             @ towers.png is in the order of tower_stats
    mov     r0, r2, lsr #CELL_SHIFT
    mov     r1, r3, lsr #CELL_SHIFT
    mov     r2, #TOWER_SCREEN
    ldr     r3, =buildings_map
    add     r3, r3, r12, lsr #STATS_SHIFT - 3
    b       map_put_cell
    .ltorg

@ show_banner: the state's big word over a dimmed field, or neither. In VBlank.
@   changes: r0, r1, r2, r3, r12
show_banner:
    push    {lr}
    mov     r0, #BANNER_SCREEN
    mov     r1, #0
    bl      map_clear
    pop     {lr}
    ldr     r0, =game_state
    ldr     r0, [r0]
    ldr     r1, =state_banners
    ldrsb   r0, [r1, r0]
    cmp     r0, #0
    movlt   r1, #0
    movge   r1, #DIMMED
    ldr     r2, =REG_BLDY
    strh    r1, [r2]
    bxlt    lr
    ldr     r2, =BANNER_BYTES
    ldr     r3, =banners_map
    mla     r1, r2, r0, r3
    ldr     r0, =VRAM + BANNER_SCREEN * SCREENBLOCK_BYTES
    add     r0, r0, #BANNER_ROW * MAP_ROW_BYTES
    mov     r2, #BANNERS_WIDTH
    mov     r3, #BANNER_ROWS
    b       map_draw
    .ltorg
