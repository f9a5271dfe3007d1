@ sprites.s: a list of sprites, built anew each frame in a copy of OAM.
@ The first one added is drawn on top.

    .ifndef SPRITES_S
    .equ SPRITES_S, 1
    .include "graphics.s"
    .include "trig.s"
    .include "divide.s"

@ A shape is attribute 0 in its low half and attribute 1 in its high half.
    .equ SPRITE_8X8,   (0 << 14) | (0 << 30)
    .equ SPRITE_16X16, (0 << 14) | (1 << 30)
    .equ SPRITE_32X32, (0 << 14) | (2 << 30)
    .equ SPRITE_64X64, (0 << 14) | (3 << 30)
    .equ SPRITE_16X8,  (1 << 14) | (0 << 30)
    .equ SPRITE_32X8,  (1 << 14) | (1 << 30)
    .equ SPRITE_32X16, (1 << 14) | (2 << 30)
    .equ SPRITE_64X32, (1 << 14) | (3 << 30)
    .equ SPRITE_8X16,  (2 << 14) | (0 << 30)
    .equ SPRITE_8X32,  (2 << 14) | (1 << 30)
    .equ SPRITE_16X32, (2 << 14) | (2 << 30)
    .equ SPRITE_32X64, (2 << 14) | (3 << 30)
    .equ SPRITE_FLIP_X, ATTR1_HFLIP << 16
    .equ SPRITE_FLIP_Y, ATTR1_VFLIP << 16
    .equ SPRITE_BLEND,  ATTR0_BLEND @ see-through, by REG_BLDALPHA

@ For attribute 2: go behind backgrounds whose priority is under this number.
    .equ SPRITE_BEHIND_1, 1 << 10
    .equ SPRITE_BEHIND_2, 2 << 10
    .equ SPRITE_BEHIND_3, 3 << 10

    .equ SPRITE_MATRICES, 32
    .equ SPRITE_LARGEST,  64        @ pixels

    .pushsection .bss
    .balign 4
sprite_count:    .space 4           @ slots used in this frame
sprite_matrices: .space 4           @ matrices used in this frame
sprite_spare:    .space 4           @ slots at the end that are already hidden
sprite_table:    .space OAM_SIZE
    .popsection

    .pushsection .text
    .syntax unified
    .arm
    .balign 4

@ load_sprites: copy a sprite sheet's tiles and palettes to video memory.
@   in:      r0 = asset
@   changes: r0, r1, r2, r3, r12
@   takes:   r0 sprites
load_sprites:
    ldr     r1, =OBJ_VRAM
    ldr     r2, =OBJ_PALETTE
    b       load_graphics
    .ltorg

@ sprites_begin: empty the list.
@   changes: r0, r1
sprites_begin:
    ldr     r0, =sprite_count
    mov     r1, #0
    str     r1, [r0]
    ldr     r0, =sprite_matrices
    str     r1, [r0]
    bx      lr
    .ltorg

@ sprite_add: add a sprite, unless it is far off the screen or the list is full.
@   in:      r0 = left, r1 = top, r2 = attribute 2, r3 = shape
@   changes: r0, r1, r3, r12
@   takes:   r0 -64 to 239 if constant, r1 -64 to 159 if constant,
@            r2 0 to 0xffff, r3 bits 0xfe00ff00
@   needs:   sprites_begin first each frame,
@            sprites_show later before sprites_begin
sprite_add:
    add     r12, r0, #SPRITE_LARGEST
    cmp     r12, #SCREEN_WIDTH + SPRITE_LARGEST
    addlo   r12, r1, #SPRITE_LARGEST
    cmplo   r12, #SCREEN_HEIGHT + SPRITE_LARGEST
    bxhs    lr                      @ it would wrap round to the other side
    b       sprite_append

@ sprite_append: add a sprite wherever it is, unless the list is full.
@   in:      r0 = left, r1 = top, r2 = attribute 2, r3 = shape
@   changes: r0, r1, r3, r12
sprite_append:
    and     r1, r1, #0xff           @ y has 8 bits
    orr     r3, r3, r1
    mov     r0, r0, lsl #32 - 9     @ x has 9
    orr     r3, r3, r0, lsr #16 - 9
    ldr     r12, =sprite_count
    ldr     r0, [r12]
    cmp     r0, #OBJ_COUNT
    bxhs    lr
    add     r1, r0, #1
    str     r1, [r12]
    ldr     r12, =sprite_table
    str     r3, [r12, r0, lsl #3]!
    strh    r2, [r12, #4]           @ the fourth halfword is part of a matrix
    bx      lr
    .ltorg

@ sprite_add_turned: add a sprite turned clockwise and scaled about its centre.
@ It is left out when all the matrices are in use.
@   in:      r0 = centre x, r1 = centre y, r2 = attribute 2, r3 = shape,
@            r4 = angle in the low half, 8.8 scale in the high (0 means 1.0)
@   changes: r0, r1, r2, r3, r12
@   takes:   r0 -16384 to 16384, r1 -16384 to 16384, r2 0 to 0xffff,
@            r3 bits 0xfe00ff00
@   needs:   sprites_begin first each frame,
@            sprites_show later before sprites_begin
sprite_add_turned:
    push    {r5, r6, r7, lr}
    and     r5, r3, #3 << 14
    mov     r5, r5, lsr #12
    orr     r5, r5, r3, lsr #30
    ldr     r12, =sprite_sizes
    ldrb    r5, [r12, r5, lsl #1]!  @ r5 = width: half of the doubled box
    ldrb    r6, [r12, #1]           @ r6 = height
    sub     r0, r0, r5              @ r0 = left
    sub     r1, r1, r6              @ r1 = top
    cmn     r0, r5, lsl #1
    cmngt   r1, r6, lsl #1
    cmngt   r1, #256 - SCREEN_HEIGHT
    ble     .Lsprite_add_turned_done    @ past the left or the top
    add     r6, r1, r6, lsl #1
    cmp     r0, #SCREEN_WIDTH
    cmplt   r1, #SCREEN_HEIGHT
    cmplt   r6, #256
    bge     .Lsprite_add_turned_done    @ past the right or the bottom
    ldr     r7, =sprite_matrices
    ldr     r5, [r7]
    cmp     r5, #SPRITE_MATRICES
    bhs     .Lsprite_add_turned_done
    add     r6, r5, #1
    str     r6, [r7]
    ldr     r7, =sprite_table
    add     r7, r7, r5, lsl #5      @ r7 = the four slots that hold the matrix
    bic     r3, r3, #SPRITE_FLIP_X | SPRITE_FLIP_Y
    orr     r3, r3, r5, lsl #16 + 9
    orr     r3, r3, #ATTR0_AFFINE_DOUBLE
    bl      sprite_append

    @ The matrix leads from the screen back to the picture, so it divides.
    mov     r0, #1 << 8
    movs    r1, r4, lsr #16
    movne   r0, #1 << 16
    blne    udivide
    mov     r5, r0                  @ r5 = 1 / scale, in 8.8
    mov     r0, r4
    bl      cosine
    mul     r1, r0, r5
    add     r1, r1, #1 << 15        @ round to the nearest
    mov     r1, r1, asr #16
    strh    r1, [r7, #6]            @ pa
    strh    r1, [r7, #30]           @ pd
    mov     r0, r4
    bl      sine
    mul     r1, r0, r5
    add     r1, r1, #1 << 15
    mov     r1, r1, asr #16
    strh    r1, [r7, #14]           @ pb
    rsb     r1, r1, #0
    strh    r1, [r7, #22]           @ pc
.Lsprite_add_turned_done:
    pop     {r5, r6, r7, lr}
    bx      lr
    .ltorg

@ sprites_show: hide the unused slots and copy the list to OAM.
@   changes: r0, r1, r2, r3, r12
@   when:    once a frame, in VBlank
sprites_show:
    ldr     r12, =sprite_count
    ldr     r0, [r12]
    ldr     r12, =sprite_spare
    ldr     r2, [r12]
    rsb     r3, r0, #OBJ_COUNT
    str     r3, [r12]
    sub     r2, r3, r2              @ r2 = slots that have just become spare
    ldr     r1, =sprite_table
    add     r0, r1, r0, lsl #3
    mov     r3, #ATTR0_HIDE
.Lsprites_show_hide:
    subs    r2, r2, #1
    strge   r3, [r0], #8
    bgt     .Lsprites_show_hide
    ldr     r0, =OAM
    mov     r2, #OAM_SIZE
    b       dma_copy
    .ltorg

    .popsection

    .pushsection .rodata
sprite_sizes:                       @ width and height, by shape and size
    .byte 8, 8,   16, 16,  32, 32,  64, 64
    .byte 16, 8,  32, 8,   32, 16,  64, 32
    .byte 8, 16,  8, 32,   16, 32,  32, 64
    .popsection

    .endif
