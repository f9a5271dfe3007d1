@ fill_rect.s: drawing in Mode 3.

    .ifndef FILL_RECT_S                 @ including it twice does no harm
    .equ    FILL_RECT_S, 1
    .include "gba.inc"

    .syntax unified
    .arm
    .text
    .balign 4

@ fill_rect: paint a solid rectangle on the Mode 3 screen.
@   in:      r0 = left, r1 = top, r2 = width, r3 = height, r4 = colour
@   changes: r0, r1, r3, r12
fill_rect:
    cmp     r2, #0
    cmpgt   r3, #0
    bxle    lr                          @ no width or no height: nothing to do
    mov     r12, #SCREEN_WIDTH
    mla     r0, r12, r1, r0             @ r0 = top * 240 + left, in pixels
    ldr     r1, =VRAM
    add     r0, r1, r0, lsl #1          @ r0 = address of the row's first pixel
.Lfill_rect_row:
    mov     r1, r0                      @ r1 = address of the next pixel
    mov     r12, r2                     @ r12 = pixels left in this row
.Lfill_rect_pixel:
    strh    r4, [r1], #2
    subs    r12, r12, #1
    bne     .Lfill_rect_pixel           @ the row is not finished
    add     r0, r0, #MODE3_ROW_BYTES
    subs    r3, r3, #1
    bne     .Lfill_rect_row             @ there are rows left
    bx      lr
    .ltorg
    .endif
