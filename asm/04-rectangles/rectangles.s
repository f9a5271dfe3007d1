@ rectangles: a row of trees at dusk, made of nothing but rectangles.

    .include "gba.inc"
    .include "start.s"
    .include "fill_rect.s"

    .equ    HORIZON, 120                @ the first row of the ground
    .equ    BAND_HEIGHT, 8              @ pixels in one band of the sky
    .equ    SKY_TOP, 3 | 4 << 5 | 18 << 10
    .equ    SKY_STEP, 2 | 1 << 5        @ each band: 2 more red, 1 more green
    .equ    GRASS, 3 | 11 << 5 | 5 << 10
    .equ    BARK, 9 | 5 << 5 | 2 << 10
    .equ    LEAVES, 1 | 7 << 5 | 4 << 10

    .equ    TREES, 4
    .equ    FIRST_TREE, 30              @ the middle of its trunk, in pixels
    .equ    TREE_GAP, 44                @ pixels from one trunk to the next

    .syntax unified
    .arm
    .text

@ main: draw the scene from back to front, once.
main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]

    bl      draw_sky

    mov     r0, #0
    mov     r1, #HORIZON
    mov     r2, #SCREEN_WIDTH
    mov     r3, #SCREEN_HEIGHT - HORIZON
    ldr     r4, =GRASS
    bl      fill_rect                   @ the ground

    mov     r5, #FIRST_TREE             @ r5 = where the next tree stands
    mov     r6, #TREES                  @ r6 = trees left to draw
.Lmain_tree:
    mov     r0, r5
    bl      draw_tree
    add     r5, r5, #TREE_GAP
    subs    r6, r6, #1
    bne     .Lmain_tree                 @ there are trees left

forever:
    b       forever
    .ltorg

@ draw_sky: paint bands of colour from the top down to the horizon.
@   changes: r0, r1, r2, r3, r12
draw_sky:
    push    {r4, r5, lr}
    ldr     r4, =SKY_TOP                @ r4 = this band's colour
    mov     r5, #0                      @ r5 = this band's top
.Ldraw_sky_band:
    mov     r0, #0
    mov     r1, r5
    mov     r2, #SCREEN_WIDTH
    mov     r3, #BAND_HEIGHT
    bl      fill_rect
    add     r4, r4, #SKY_STEP
    add     r5, r5, #BAND_HEIGHT
    cmp     r5, #HORIZON
    blt     .Ldraw_sky_band             @ still above the horizon
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ draw_tree: paint a tree that stands on the horizon.
@   in:      r0 = x of the middle of its trunk
@   changes: r0, r1, r2, r3, r12
draw_tree:
    push    {r4, r5, lr}
    mov     r5, r0                      @ r5 = x, where fill_rect leaves it be

    sub     r0, r5, #3
    mov     r1, #HORIZON - 16
    mov     r2, #6
    mov     r3, #20
    ldr     r4, =BARK
    bl      fill_rect                   @ the trunk

    sub     r0, r5, #15
    mov     r1, #HORIZON - 36
    mov     r2, #30
    mov     r3, #20
    ldr     r4, =LEAVES
    bl      fill_rect                   @ the wide part of the crown

    sub     r0, r5, #9
    mov     r1, #HORIZON - 48
    mov     r2, #18
    mov     r3, #12
    bl      fill_rect                   @ its top; r4 is still LEAVES

    pop     {r4, r5, lr}
    bx      lr
    .ltorg
