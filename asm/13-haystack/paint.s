@ paint.s: turn dirty chunks into tiles.
@
@ Each square of the slice has a tile of its own, so the map never changes and
@ the tiles are a canvas. A column's tiles follow each other in VRAM, top
@ first: 160 words, each a line of eight pixels.

    .equ    HAY_TILES,      VRAM + TILE_BYTES   @ tile 0 stays blank
    .equ    STRIP_BYTES,    GRID_HEIGHT * TILE_BYTES
    .equ    HAY_SCREENBLOCK,   28
    .equ    TUFTS_SCREENBLOCK, 22
    .equ    GRAIN_LINES,    32          @ the straw pattern repeats after these
    .equ    GRAIN_STRIPS,   8

    .bss
    .balign 4
last_chunk:     .space  4               @ the one drawn last
chunks_drawn:   .space  4
grain_copy:     .space  GRAIN_STRIPS * GRAIN_LINES * 4

    .text
    .balign 4

@ redraw_dirty: draw one of the slice's six chunks, if any is dirty. They take
@ turns, so that one which keeps changing cannot hold up the others.
@   changes: r0, r1, r2, r3, r12
redraw_dirty:
    push    {r4-r6, lr}
    mov     r5, #CHUNKS_IN_SLICE
    ldr     r6, =last_chunk
    ldr     r4, [r6]
.Lredraw_dirty_chunk:
    add     r4, r4, #1
    cmp     r4, #CHUNKS_IN_SLICE
    moveq   r4, #0                      @ r4 = column * 2, plus 1 for the upper
    mov     r0, r4, lsr #1
    bl      chunks_in_view
    ldr     r1, =Y_LAYER
    tst     r4, #1
    andeq   r0, r0, r1
    bicne   r0, r0, r1
    ldr     r1, =dirty
    ldr     r2, [r1]
    tst     r2, r0
    bne     .Lredraw_dirty_found
    subs    r5, r5, #1
    bne     .Lredraw_dirty_chunk
    b       .Lredraw_dirty_done
.Lredraw_dirty_found:
    bic     r2, r2, r0
    str     r2, [r1]
    str     r4, [r6]
    mov     r0, r4, lsr #1
    and     r1, r4, #1
    bl      draw_chunk
.Lredraw_dirty_done:
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ chunks_in_view: the chunks that show in one column of the screen.
@   in:      r0 = column, 0 to 2
@   out:     r0 = a bit for each chunk
@   changes: r1, r2, r3, r12
chunks_in_view:
    push    {r4, r5, lr}
    ldr     r12, =game
    ldr     r1, [r12, #at_axis]
    ldr     r2, =view_layers
    add     r2, r2, r1, lsl #3
    ldmia   r2, {r2-r5}                 @ layer and step: along, then in depth
    mul     r1, r3, r0
    mov     r0, r2, lsl r1
    ldr     r12, [r12, #at_depth]
    mov     r1, r12, lsr #CHUNK_SHIFT
    mul     r2, r5, r1
    mov     r3, r4, lsl r2              @ r3 = the layer of the slice itself
    add     r12, r12, #FAR_BEHIND
    cmp     r12, #GRID_SIDE
    movlo   r1, r12, lsr #CHUNK_SHIFT
    mul     r2, r5, r1
    orr     r3, r3, r4, lsl r2          @ and of the hay seen behind it
    and     r0, r0, r3
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

view_layers:
    .word   X_LAYER, X_LAYER_STEP, Z_LAYER, Z_LAYER_STEP, X_LAYER, X_LAYER_STEP

@ draw_chunk: draw the part of the slice that lies in one chunk.
@   in:      r0 = column, 0 to 2; r1 = 0 for the lower chunk, 1 for the upper
@   changes: r0, r1, r2, r3, r12
draw_chunk:
    push    {r4, r5, lr}
    mov     r0, r0, lsl #CHUNK_SHIFT
    mov     r1, r1, lsl #CHUNK_SHIFT
    rsb     r2, r0, #GRID_SIDE
    cmp     r2, #CHUNK
    movgt   r2, #CHUNK                  @ the last chunks are cut short
    rsb     r3, r1, #GRID_HEIGHT
    cmp     r3, #CHUNK
    movgt   r3, #CHUNK
    ldr     r12, =chunk
    stmia   r12, {r0-r3}
    mov     r5, r2

    mov     r0, #1
    mov     r1, #FAR_BEHIND
    bl_far  fill_window
    mov     r0, #PLANE_BEHIND
    bl_far  trace_outline
    mov     r0, #0
    mov     r1, #0
    bl_far  fill_window
    mov     r0, #PLANE_FRONT
    bl_far  trace_outline

    mov     r4, #0
.Ldraw_chunk_strip:
    mov     r0, r4
    bl_far  fill_strip
    mov     r0, r4
    bl_far  plant_tufts
    add     r4, r4, #1
    cmp     r4, r5
    blo     .Ldraw_chunk_strip
    ldr     r0, =crossings + 4          @ the squares right of a short chunk
    add     r0, r0, r5, lsl #2          @ lie inside the next full one
    mov     r1, #TRACED_ROWS * CELL
    bl_far  clear_crossings
    ldr     r0, =chunks_drawn
    ldr     r1, [r0]
    add     r1, r1, #1
    str     r1, [r0]
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

    .section .iwram, "ax", %progbits
    .balign 4

@ fill_strip: paint one column of tiles, from the bottom up. Each crossing
@ takes a pixel's column into the hay or out of it, so one eor follows eight
@ columns in both planes. It leaves the crossings clear for the next chunk.
@ Colours: 0 sky, 4-7 hay behind, 8-11 hay in the slice, 12-15 its rim.
@   in:      r0 = column within the chunk
@   changes: r0, r1, r2, r3, r12
fill_strip:
    push    {r4-r11, lr}
    ldr     r4, =crossings + 4
    add     r4, r4, r0, lsl #2          @ r4 = the next line of crossings
    ldr     r12, =chunk
    ldmia   r12, {r1-r3, r7}            @ left, bottom, width, height
    add     r0, r0, r1                  @ r0 = cell along the slice
    ldr     r5, =HAY_TILES + STRIP_BYTES
    mov     r1, #STRIP_BYTES
    mla     r5, r1, r0, r5
    sub     r5, r5, r2, lsl #5          @ r5 = just below the next line of VRAM
    and     r0, r0, #GRAIN_STRIPS - 1
    ldr     r6, =grain_copy
    add     r6, r6, r0, lsl #7
    mov     r7, r7, lsl #CELL_SHIFT     @ r7 = lines left
    ldr     r8, =0x11111111             @ r8 = the lowest bit of every pixel
    mov     r9, #0

    mov     r11, #0                     @ r11 = what is inside on this line
    mov     r1, #2 * CELL + 1
.Lfill_strip_below:                     @ the two squares under the chunk
    mov     r10, r11                    @ r10 = and on the line below
    ldr     r0, [r4]
    str     r9, [r4], #CROSSING_STRIDE
    eor     r11, r11, r0
    subs    r1, r1, #1
    bne     .Lfill_strip_below

.Lfill_strip_line:
    ldr     r0, [r4]
    str     r9, [r4], #CROSSING_STRIDE
    eor     r12, r11, r0                @ r12 = inside on the line above
    and     r0, r8, r11                 @ r0 = hay in the slice
    and     r1, r8, r11, lsr #1
    bic     r1, r1, r0                  @ r1 = hay behind, where it shows
    and     r2, r10, r12
    bic     r2, r0, r2                  @ r2 = rim: air above it or below
    orr     r2, r2, r1
    orr     r1, r1, r0
    add     r1, r1, r1, lsl #1          @ r1 = 3 wherever there is any hay
    and     r3, r7, #GRAIN_LINES - 1
    ldr     r3, [r6, r3, lsl #2]
    and     r3, r3, r1                  @ the straws pick one of four shades
    orr     r3, r3, r2, lsl #2
    orr     r3, r3, r0, lsl #3
    str     r3, [r5, #-4]!
    mov     r10, r11
    mov     r11, r12
    subs    r7, r7, #1
    bne     .Lfill_strip_line

    mov     r0, r4                      @ the square over the chunk
    mov     r1, #CELL - 1
    pop     {r4-r11, lr}
    b       clear_crossings
    .ltorg

@ clear_crossings: wipe part of a strip that was traced, but is not painted.
@   in:      r0 = its lowest word, r1 = lines
@   changes: r0, r1, r2
clear_crossings:
    mov     r2, #0
.Lclear_crossings_line:
    str     r2, [r0], #CROSSING_STRIDE
    subs    r1, r1, #1
    bne     .Lclear_crossings_line
    bx      lr

@ plant_tufts: on a second background, lay loose straws across each vertex.
@   in:      r0 = column within the chunk
@   changes: r0, r1, r2, r3, r12
plant_tufts:
    push    {r4-r6}
    ldr     r4, =vertices + VERTEX_STRIDE + 2 * 2
    mov     r1, #VERTEX_STRIDE
    mla     r4, r1, r0, r4
    ldr     r12, =chunk
    ldmia   r12, {r1-r3, r6}            @ left, bottom, width, height
    add     r0, r0, r1                  @ r0 = cell along the slice
    ldr     r5, =VRAM + TUFTS_SCREENBLOCK * SCREENBLOCK_BYTES
    add     r5, r5, r0, lsl #1
    cmp     r0, #32
    addhs   r5, r5, #SCREENBLOCK_BYTES - 64     @ the map's right half
    rsb     r2, r2, #GRID_HEIGHT - 1
    add     r5, r5, r2, lsl #6          @ r5 = the lowest square's entry
    ldr     r12, =tufts_map
.Lplant_tufts_square:
    ldrh    r1, [r4], #2
    cmp     r1, #0
    beq     .Lplant_tufts_put           @ no vertex: the blank tile
    and     r2, r1, #6                  @ tufts.png: 4 places across...
    and     r1, r1, #6 << 8
    orr     r2, r2, r1, lsr #5          @ ...4 places up...
    eor     r1, r0, r6
    and     r1, r1, #1
    orr     r2, r2, r1, lsl #3          @ ...and 2 looks, as on a chessboard
    ldrh    r1, [r12, r2]
.Lplant_tufts_put:
    strh    r1, [r5], #-64
    subs    r6, r6, #1
    bne     .Lplant_tufts_square
    pop     {r4-r6}
    bx      lr
    .ltorg

    .text
