@ Shows the scene that a test puts in EWRAM. At the start of every line it also
@ makes one halfword write from a list, for raster effects and tearing.

    .include "start.s"

    .equ    SCENE_VRAM,      0x02000000
    .equ    SCENE_PALETTE,   0x02018000
    .equ    SCENE_OAM,       0x02018400
    .equ    SCENE_REGISTERS, 0x02018800
    .equ    SCENE_WRITES,    0x02018858 @ address and value, for lines 0 to 158
    .equ    SCENE_IS_NEW,    0x02019000

    .macro  copy from, to, bytes
    ldr     r1, =\from
    ldr     r2, =\to
    ldr     r3, =0x84000000 + \bytes / 4
    stmia   r4, {r1-r3}
    .endm

    .text
main:
    mov     r0, #IO
    ldr     r4, =REG_DMA3SAD
    ldr     r5, =SCENE_IS_NEW
    ldr     r1, [r5]
    cmp     r1, #0
    beq     .Lmain_vblank
    mov     r1, #0
    str     r1, [r5]
    copy    SCENE_VRAM, VRAM, VRAM_SIZE
.Lmain_vblank:
    ldrh    r1, [r0, #6]
    cmp     r1, #161
    bne     .Lmain_vblank
    mov     r1, #BG_PALETTE             @ a change of colour keeps mGBA from
    ldrh    r2, [r1]                    @ reusing lines of the frame before
    mvn     r2, r2
    strh    r2, [r1]
    copy    SCENE_PALETTE, BG_PALETTE, 0x400
    copy    SCENE_OAM, OAM, OAM_SIZE
    copy    SCENE_REGISTERS, IO, 0x58
    ldr     r5, =SCENE_WRITES
    mov     r6, #0
.Lmain_line:
    ldmia   r5!, {r2, r3}
.Lmain_wait:
    ldrh    r1, [r0, #6]
    cmp     r1, r6
    bne     .Lmain_wait
    strh    r3, [r2]
    add     r6, r6, #1
    cmp     r6, #159
    bne     .Lmain_line
    b       main
    .ltorg
