@ outline.s: the smooth outline of one chunk of the slice, by surface nets.
@
@ A square lies between four cells, and is one tile on screen. A square with
@ both hay and air at its corners gets one vertex. Where two squares share a
@ side with hay at one end and air at the other, a line joins their vertices.
@ The lines are drawn into `crossings`, for paint.s to fill.

@ The window is a copy of the cells that the chunk depends on, in fast RAM.
    .equ    WINDOW_COLUMNS, CHUNK + 3
    .equ    WINDOW_GROUND,  4           @ bytes before y = 0
    .equ    WINDOW_STRIDE,  WINDOW_GROUND + COLUMN_BYTES + 4

@ Squares are traced from one left of the chunk and two below it, to one past
@ it. Pixels in `crossings` and `vertices` count from that corner, y upwards.
    .equ    TRACED_COLUMNS, CHUNK + 2
    .equ    TRACED_ROWS,    CHUNK + 3
    .equ    VERTEX_STRIDE,  2 * TRACED_ROWS
    .equ    CROSSING_STRIDE, 4 * TRACED_COLUMNS @ 4 bits a pixel, as in a tile
    .equ    PLANE_FRONT,    1           @ the bit for the player's slice
    .equ    PLANE_BEHIND,   2           @ the bit for the hay behind it
    .equ    FAR_BEHIND,     5           @ slices

    .bss
    record  chunk                       @ the chunk being drawn
    field   chunk_left                  @ cells
    field   chunk_bottom
    field   chunk_width
    field   chunk_height
window:         .space  WINDOW_COLUMNS * WINDOW_STRIDE
vertices:       .space  TRACED_COLUMNS * VERTEX_STRIDE  @ x | y << 8, or 0
    .balign 4
crossings:      .space  TRACED_ROWS * CELL * CROSSING_STRIDE

    .section .iwram, "ax", %progbits
    .balign 4

@ fill_window: copy the chunk's columns from two slices, laid over each other.
@   in:      r0, r1 = how far each is behind the player's
@   changes: r0, r1, r2, r3, r12
fill_window:
    push    {r0, r1, r4-r11, lr}
    ldr     r0, =chunk
    ldr     r9, [r0, #at_chunk_left]
    ldr     r10, [r0, #at_chunk_width]
    sub     r9, r9, #1                  @ r9 = cell along the slice
    add     r10, r10, #3                @ r10 = columns left
    ldr     r11, =window + WINDOW_GROUND
.Lfill_window_column:
    mov     r0, r9
    ldr     r1, [sp]
    bl      slice_column
    ldmia   r0, {r4-r8}
    mov     r0, r9
    ldr     r1, [sp, #4]
    bl      slice_column
    ldmia   r0, {r0-r3, r12}
    orr     r4, r4, r0                  @ solid if either is: SOLID is a top bit
    orr     r5, r5, r1
    orr     r6, r6, r2
    orr     r7, r7, r3
    orr     r8, r8, r12
    stmia   r11, {r4-r8}
    strb    r4, [r11, #-1]              @ under the ground: the same as on it
    ldr     r0, =chunk_bottom
    ldr     r0, [r0]
    add     r0, r11, r0
    mov     r1, #0
    strb    r1, [r0, #-2]               @ air below closes every outline
    add     r11, r11, #WINDOW_STRIDE
    add     r9, r9, #1
    subs    r10, r10, #1
    bne     .Lfill_window_column
    pop     {r0, r1, r4-r11, lr}
    bx      lr
    .ltorg

@ trace_outline: place the window's vertices, and join them.
@   in:      r0 = PLANE_FRONT or PLANE_BEHIND
@   changes: r0, r1, r2, r3, r12
trace_outline:
    push    {r4-r11, lr}
    mov     r11, r0
    mov     r8, #0                      @ r8 = the square's column
.Ltrace_outline_column:
    ldr     r0, =chunk
    ldr     r1, [r0, #at_chunk_bottom]
    ldr     r10, [r0, #at_chunk_height]
    add     r10, r10, #3                @ r10 = rows to trace
    ldr     r6, =window + WINDOW_GROUND - 2
    mov     r0, #WINDOW_STRIDE
    mla     r6, r0, r8, r6
    add     r6, r6, r1                  @ r6 = its lower left cell
    ldr     r7, =vertices
    mov     r0, #VERTEX_STRIDE
    mla     r7, r0, r8, r7              @ r7 = its vertex
    mov     r9, #0                      @ r9 = its row
    mov     r2, #0
    mov     r3, #0
.Ltrace_outline_square:
    mov     r0, r2                      @ r0, r1 = lower corners
    mov     r1, r3
    ldrb    r2, [r6, #1]!               @ r2, r3 = upper corners
    ldrb    r3, [r6, #WINDOW_STRIDE]
    eor     r4, r0, r1                  @ bit 7: the bottom side is crossed
    eor     r5, r0, r2                  @ bit 7: the left side is crossed
    eor     r12, r0, r3
    orr     r12, r12, r4
    orr     r12, r12, r5
    ands    r12, r12, #SOLID
    strh    r12, [r7], #2
    blne    join_square                 @ its corners are not all alike
    add     r9, r9, #1
    cmp     r9, r10
    blo     .Ltrace_outline_square
    ldr     r0, =chunk_width
    ldr     r0, [r0]
    cmp     r8, r0
    add     r8, r8, #1
    bls     .Ltrace_outline_column
    pop     {r4-r11, lr}
    bx      lr
    .ltorg

@ join_square: give a square its vertex, and lines to the left and downwards.
@   in:      r0-r3 = corners, r4, r5 = bottom and left sides, as above
@            r7 = just after its vertex, r8 = column, r9 = row, r11 = plane
@   changes: r0, r1, r12
join_square:
    push    {r2, r3, r6, lr}
    cmp     r9, #0
    moveq   r0, #CELL / 2               @ the closing row is never seen
    moveq   r1, #CELL / 2
    blne    place_vertex
    add     r0, r0, r8, lsl #CELL_SHIFT
    add     r1, r1, r9, lsl #CELL_SHIFT
    orr     r6, r0, r1, lsl #8
    strh    r6, [r7, #-2]
    tst     r4, #SOLID
    ldrhne  r0, [r7, #-4]               @ the vertex below
    movne   r1, r6
    blne    draw_line
    tst     r5, #SOLID
    cmpne   r8, #0
    ldrhne  r0, [r7, #-2 - VERTEX_STRIDE]   @ the vertex to the left
    movne   r1, r6
    blne    draw_line
    pop     {r2, r3, r6, lr}
    bx      lr

@ If the side from density \from to density \to is crossed, find where, as
@ 0 to 256, add the point to the sums r4 and r5, and count it in r6.
    .macro  add_crossing from, to, sum_along, sum_across, across
    eor     r12, \from, \to
    tst     r12, #SOLID
    beq     1f
    subs    r12, \to, \from
    rsb     r8, \from, #SOLID
    rsbmi   r12, r12, #0
    rsbmi   r8, r8, #0
    ldr     r12, [r7, r12, lsl #2]
    mul     r8, r12, r8                 @ (SOLID - from) / (to - from)
    add     \sum_along, \sum_along, r8, lsr #8
    add     \sum_across, \sum_across, #\across
    add     r6, r6, #1
1:
    .endm

@ place_vertex: the average of the points where a square's sides cross SOLID.
@   in:      r0, r1 = densities at lower left and right; r2, r3 = upper
@   out:     r0, r1 = pixels right of and above the lower left corner, 1 to 7
@   changes: r12
place_vertex:
    push    {r4-r8}
    mov     r4, #0
    mov     r5, #0
    mov     r6, #0
    ldr     r7, =reciprocals
    add_crossing r0, r1, r4, r5, 0      @ bottom
    add_crossing r2, r3, r4, r5, 256    @ top
    add_crossing r0, r2, r5, r4, 0      @ left
    add_crossing r1, r3, r5, r4, 256    @ right
    cmp     r6, #4                      @ an outline crosses two sides, or four
    moveq   r4, r4, lsr #1
    moveq   r5, r5, lsr #1
    add     r4, r4, #32                 @ round: a pixel is 2 * 256 / 8
    add     r5, r5, #32
    movs    r0, r4, lsr #6
    moveq   r0, #1                      @ stay off the sides, so that a line
    cmp     r0, #CELL                   @ never strays into a third square
    moveq   r0, #CELL - 1
    movs    r1, r5, lsr #6
    moveq   r1, #1
    cmp     r1, #CELL
    moveq   r1, #CELL - 1
    pop     {r4-r8}
    bx      lr
    .ltorg

@ draw_line: in each column of pixels, flip the first one above the line.
@   in:      r0, r1 = its ends, as x | y << 8; r11 = plane
@   changes: r0, r1, r2, r3, r12
draw_line:
    and     r2, r0, #0xff
    and     r3, r1, #0xff
    subs    r3, r3, r2                  @ r3 = width
    bxeq    lr                          @ upright: it crosses no column
    push    {r4-r6, lr}
    addmi   r2, r2, r3                  @ always draw from the left end
    rsbmi   r3, r3, #0
    movmi   r12, r0
    movmi   r0, r1
    movmi   r1, r12
    mov     r0, r0, lsr #8
    rsb     r1, r0, r1, lsr #8          @ r1 = rise
    ldr     r12, =reciprocals
    ldr     r12, [r12, r3, lsl #2]
    mul     r1, r12, r1                 @ r1 = rise a pixel, 16.16
    mov     r0, r0, lsl #16
    add     r0, r0, #0x8000
    add     r0, r0, r1, asr #1          @ r0 = y at the first pixel's centre
    orr     r4, r11, r11, lsl #8
    orr     r4, r4, r4, lsl #16         @ r4 = the plane's bit in every byte
    tst     r2, #1
    movne   r4, r4, ror #4              @ odd pixels are a byte's top half
    ldr     r5, =crossings
    mov     r6, #CROSSING_STRIDE
    add     r3, r3, r2
.Ldraw_line_pixel:
    mov     r12, r0, lsr #16
    mla     lr, r12, r6, r5
    ldrb    r12, [lr, r2, lsr #1]!
    eor     r12, r12, r4
    strb    r12, [lr]
    mov     r4, r4, ror #4
    add     r0, r0, r1
    add     r2, r2, #1
    cmp     r2, r3
    blo     .Ldraw_line_pixel
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

    .section .rodata
    .balign 4
@ reciprocals: 65536 / n. The CPU cannot divide, but it multiplies quickly.
reciprocals:
    .word   0
    .set    .Lreciprocals_n, 1
    .rept   PACKED
    .word   65536 / .Lreciprocals_n
    .set    .Lreciprocals_n, .Lreciprocals_n + 1
    .endr

    .text
