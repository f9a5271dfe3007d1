@ The overlay: the very lists that the rules test, drawn as outlines.
@ Each robot has a canvas, which is a 64x64 sprite kept in RAM.

    .equ CANVAS_SIDE,   2 * ROBOT_REACH
    .equ CANVAS_BYTES,  CANVAS_SIDE * CANVAS_SIDE / 2
    .equ CANVAS_TILE,   BODY_TILE + 2 * BODY_ART_FRAME_TILES
    .equ CANVAS_BANK,   SHADOW_BANK + 1

    .equ INK_BODY,      1
    .equ INK_FORK,      2
    .equ INK_SECTORS,   3
    .equ INK_DISC,      4               @ INK_SECTORS + ROBOT_FAST

    .section .rodata
    .balign 4
inks:
    .hword  0, GREEN, CYAN, WHITE, MAGENTA, 0

    .bss
    .balign 4
canvases:       .space 2 * CANVAS_BYTES

    .section .iwram, "ax"
    .balign 4

@ draw_line: draw a line on a canvas. The step is halved until it is under a
@ pixel, which needs no division.
@   in:      r0, r1 = from, r2, r3 = to (24.8), r10 = canvas, r11 = ink
@   changes: r0, r1, r2, r3, r12
draw_line:
    push    {r4-r7}
    subs    r2, r2, r0
    movpl   r4, r2
    rsbmi   r4, r2, #0
    subs    r3, r3, r1
    movpl   r5, r3
    rsbmi   r5, r3, #0
    orr     r4, r4, r5                  @ r4 has the longer side's top bit
    mov     r0, r0, lsl #8              @ 16.16 from here on
    mov     r1, r1, lsl #8
    mov     r2, r2, lsl #8
    mov     r3, r3, lsl #8
    mov     r12, #1                     @ r12 = steps
.Ldraw_line_halve:
    cmp     r4, r12, lsl #8
    movhi   r12, r12, lsl #1
    movhi   r2, r2, asr #1
    movhi   r3, r3, asr #1
    bhi     .Ldraw_line_halve
.Ldraw_line_dot:
    orr     r4, r0, r1
    cmp     r4, #CANVAS_SIDE << 16
    bhs     .Ldraw_line_next            @ off the canvas
    and     r4, r1, #56 << 16           @ a row of tiles is 256 bytes,
    add     r5, r10, r4, lsr #11
    and     r4, r0, #56 << 16           @ a tile 32,
    add     r5, r5, r4, lsr #14
    and     r4, r1, #7 << 16            @ and a row of its pixels one word
    and     r6, r0, #7 << 16
    mov     r6, r6, lsr #14             @ r6 = the pixel's first bit
    ldr     r7, [r5, r4, lsr #14]!
    mov     r4, #15
    bic     r7, r7, r4, lsl r6
    orr     r7, r7, r11, lsl r6
    str     r7, [r5]
.Ldraw_line_next:
    add     r0, r0, r2
    add     r1, r1, r3
    subs    r12, r12, #1
    bne     .Ldraw_line_dot
    pop     {r4-r7}
    bx      lr

@ outline: draw every edge of a list of shapes.
@   in:      r0 = list, r8, r9 = the canvas's top left in the arena (24.8),
@            r10 = canvas, r11 = ink
@   changes: r0, r1, r2, r3, r12
outline:
    push    {r4-r6, lr}
    mov     r4, r0
.Loutline_shape:
    ldr     r5, [r4], #SHAPE_CORNERS    @ r4 = a corner, r5 = corners left
    cmp     r5, #0
    beq     .Loutline_done
    add     r6, r4, r5, lsl #CORNER_BITS
    sub     r6, r6, #CORNER_SIZE        @ r6 = the corner before: the last
.Loutline_edge:
    ldm     r6, {r0, r1}
    ldm     r4, {r2, r3}
    sub     r0, r0, r8
    sub     r1, r1, r9
    sub     r2, r2, r8
    sub     r3, r3, r9
    bl      draw_line
    mov     r6, r4
    add     r4, r4, #CORNER_SIZE
    subs    r5, r5, #1
    bne     .Loutline_edge
    b       .Loutline_shape
.Loutline_done:
    pop     {r4-r6, lr}
    bx      lr

    .text

@ draw_hitboxes: outline one robot's parts, and add its canvas as a sprite.
@   in:      r0 = robot, r1 = number of its canvas
@   changes: r0, r1, r2, r3, r12
draw_hitboxes:
    push    {r4, r5, r8-r11, lr}
    mov     r4, r0
    mov     r5, #CANVAS_BYTES
    mul     r5, r1, r5                  @ r5 = where the canvas starts
    ldr     r10, =canvases
    add     r10, r10, r5
    mov     r0, r10
    mov     r1, #0
    mov     r2, #CANVAS_BYTES
    bl      dma_fill
    mov     r0, r4
    bl      screen_place
    sub     r0, r0, #CANVAS_SIDE / 2
    sub     r1, r1, #CANVAS_SIDE / 2
    mov     r8, r0, lsl #8
    mov     r9, r1, lsl #8
    ldr     r2, =CANVAS_TILE | CANVAS_BANK << 12 | SPRITE_BEHIND_1
    add     r2, r2, r5, lsr #5
    mov     r3, #SPRITE_64X64
    bl      sprite_add
    add     r0, r4, #ROBOT_BODY
    mov     r11, #INK_BODY
    far_call outline
    add     r0, r4, #ROBOT_FORKS
    mov     r11, #INK_FORK
    far_call outline
    ldr     r11, [r4, #ROBOT_FAST]
    ldr     r0, =sectors_only
    ldr     r0, [r0]
    bic     r11, r11, r0
    add     r11, r11, #INK_SECTORS
    add     r0, r4, #ROBOT_WEAPON
    far_call outline
    pop     {r4, r5, r8-r11, lr}
    bx      lr
    .ltorg
