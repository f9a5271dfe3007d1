@ square: steer a white square around the screen.

    .include "gba.inc"
    .include "start.s"
    .include "fill_rect.s"
    .include "vblank.s"
    .include "keys.s"

    .equ    HERO_SIZE, 8                @ pixels
    .equ    START_X, 16
    .equ    START_Y, 16
    .equ    HERO_MAX_X, SCREEN_WIDTH - HERO_SIZE
    .equ    HERO_MAX_Y, SCREEN_HEIGHT - HERO_SIZE

    .syntax unified
    .arm
    .text

@ main: place the hero, then run one step of the game a frame, for ever.
main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]
    ldr     r0, =hero_x
    mov     r1, #START_X
    str     r1, [r0]
    ldr     r0, =hero_y
    mov     r1, #START_Y
    str     r1, [r0]

main_loop:
    bl      wait_vblank
    bl      tick
    bl      read_keys
    ldr     r4, =BLACK
    bl      paint_hero                  @ erase the hero before it moves
    bl      update_position
    ldr     r4, =WHITE
    bl      paint_hero                  @ draw it where it now is
    b       main_loop
    .ltorg

@ update_position: move the hero one pixel by the keys held, on the screen.
@   changes: r0, r1, r2
update_position:
    ldr     r0, =keys
    ldr     r2, [r0]                    @ r2 = buttons held

    ldr     r0, =hero_x
    ldr     r1, [r0]
    tst     r2, #KEY_RIGHT
    addne   r1, r1, #1
    tst     r2, #KEY_LEFT
    subne   r1, r1, #1
    cmp     r1, #0
    movlt   r1, #0                      @ stop at the left edge
    cmp     r1, #HERO_MAX_X
    movgt   r1, #HERO_MAX_X             @ stop at the right edge
    str     r1, [r0]

    ldr     r0, =hero_y
    ldr     r1, [r0]
    tst     r2, #KEY_DOWN
    addne   r1, r1, #1
    tst     r2, #KEY_UP
    subne   r1, r1, #1
    cmp     r1, #0
    movlt   r1, #0                      @ stop at the top
    cmp     r1, #HERO_MAX_Y
    movgt   r1, #HERO_MAX_Y             @ stop at the bottom
    str     r1, [r0]
    bx      lr
    .ltorg

@ paint_hero: paint the hero's square where it now is.
@   in:      r4 = colour
@   changes: r0, r1, r2, r3, r12
paint_hero:
    push    {lr}
    ldr     r0, =hero_x
    ldr     r0, [r0]
    ldr     r1, =hero_y
    ldr     r1, [r1]
    mov     r2, #HERO_SIZE
    mov     r3, #HERO_SIZE
    bl      fill_rect
    pop     {lr}
    bx      lr
    .ltorg

    .bss
    .balign 4
hero_x:                                 @ the hero's top left corner, in pixels
    .space  4
hero_y:
    .space  4
