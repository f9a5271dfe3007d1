@ minijogo: steer the white square to the green one. Start plays again.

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
    .equ    BAR_X, 8
    .equ    BAR_Y, 156
    .equ    BAR_WIDTH, 224
    .equ    BAR_HEIGHT, 4

    .equ    PLAYING, 0                  @ the values of game_state
    .equ    WON, 1

    .syntax unified
    .arm
    .text

@ main: set up the screen, then run one step of the game a frame, for ever.
main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]
    mov     r0, #0
    mov     r1, #0
    mov     r2, #SCREEN_WIDTH
    mov     r3, #SCREEN_HEIGHT
    ldr     r4, =BLACK
    bl      fill_rect                   @ the only time the screen is cleared
    bl      new_game

main_loop:
    bl      wait_vblank
    bl      tick
    bl      read_keys
    ldr     r0, =pressed
    ldr     r0, [r0]
    tst     r0, #KEY_START
    blne    new_game                    @ Start went down this frame

    ldr     r4, =BLACK
    bl      paint_hero                  @ erase the hero before it moves
    ldr     r0, =game_state
    ldr     r0, [r0]
    cmp     r0, #PLAYING
    bne     render                      @ the game is over: nothing moves
    bl      update_position
    bl      check_goal

render:
    mov     r0, #200
    mov     r1, #120
    mov     r2, #8
    mov     r3, #8
    ldr     r4, =GREEN
    bl      fill_rect                   @ the goal

    ldr     r4, =WHITE
    bl      paint_hero

    ldr     r0, =game_state
    ldr     r0, [r0]
    ldr     r4, =GREY
    cmp     r0, #WON
    ldreq   r4, =GREEN                  @ r4 = the bar's colour
    mov     r0, #BAR_X
    mov     r1, #BAR_Y
    mov     r2, #BAR_WIDTH
    mov     r3, #BAR_HEIGHT
    bl      fill_rect
    b       main_loop
    .ltorg

@ new_game: erase the hero, put it back at the start, and play again.
@   changes: r0, r1, r2, r3, r12
new_game:
    push    {r4, lr}
    ldr     r4, =BLACK
    bl      paint_hero                  @ while we still know where it is
    ldr     r0, =hero_x
    mov     r1, #START_X
    str     r1, [r0]
    ldr     r0, =hero_y
    mov     r1, #START_Y
    str     r1, [r0]
    ldr     r0, =game_state
    mov     r1, #PLAYING
    str     r1, [r0]
    pop     {r4, lr}
    bx      lr
    .ltorg

@ check_goal: win if the hero and the goal share a pixel.
@   changes: r0, r1
check_goal:
    ldr     r0, =hero_x
    ldr     r0, [r0]
    cmp     r0, #208
    bxge    lr                          @ wholly to the right of the goal
    add     r0, r0, #HERO_SIZE
    cmp     r0, #200
    bxle    lr                          @ wholly to its left
    ldr     r0, =hero_y
    ldr     r0, [r0]
    cmp     r0, #128
    bxge    lr                          @ wholly below it
    add     r0, r0, #HERO_SIZE
    cmp     r0, #120
    bxle    lr                          @ wholly above it
    ldr     r0, =game_state
    mov     r1, #WON
    str     r1, [r0]
    bx      lr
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
game_state:                             @ PLAYING or WON
    .space  4
