@ vblank.s: keeping time, one step for each picture on the display.

    .ifndef VBLANK_S                    @ including it twice does no harm
    .equ    VBLANK_S, 1
    .include "gba.inc"

    .syntax unified
    .arm
    .text
    .balign 4

@ wait_vblank: wait until the display has just finished drawing a picture.
@   changes: r0, r1
wait_vblank:
    ldr     r0, =REG_VCOUNT
.Lwait_vblank_leave:
    ldrh    r1, [r0]
    cmp     r1, #SCREEN_HEIGHT
    bhs     .Lwait_vblank_leave         @ still in the previous VBlank
.Lwait_vblank_enter:
    ldrh    r1, [r0]
    cmp     r1, #SCREEN_HEIGHT
    blo     .Lwait_vblank_enter         @ the display is still drawing
    bx      lr
    .ltorg

@ tick: count one more frame in frame_count.
@   changes: r0, r1
tick:
    ldr     r0, =frame_count
    ldr     r1, [r0]
    add     r1, r1, #1
    str     r1, [r0]
    bx      lr
    .ltorg

    .bss
    .balign 4
frame_count:                            @ calls of tick since power-on
    .space  4

    .text
    .endif
