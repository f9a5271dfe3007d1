@ bughunt: catch all the bugs. The exercises plant faults in this game.

    .include "gba.inc"
    .include "start.s"
    .include "fill_rect.s"
    .include "vblank.s"
    .include "keys.s"

    .equ    SIZE, 8                     @ of the hero and of a bug, in pixels
    .equ    MAX_X, SCREEN_WIDTH - SIZE
    .equ    MAX_Y, SCREEN_HEIGHT - SIZE
    .equ    SCORE_Y, 2                  @ the row of marks, one for each catch
    .equ    MIN_Y, 8                    @ the hero stays below that row

    .equ    X, 0                        @ a creature's fields, as byte offsets
    .equ    Y, 4
    .equ    SPEED, 8                    @ pixels a frame; 0 once it is caught
    .equ    BUG_BYTES, 12
    .equ    BUGS, 4

    .syntax unified
    .arm
    .text

@ main: switch to Mode 3, then run one step of the game a frame, for ever.
main:
    ldr     r0, =REG_DISPCNT
    ldr     r1, =MODE_3 | BG2_ON
    strh    r1, [r0]

main_loop:
    bl      wait_vblank
    bl      tick
    bl      read_keys
    ldr     r0, =hero
    ldr     r4, =BLACK
    bl      paint
    bl      move_hero
    bl      update_bugs
    ldr     r0, =hero
    ldr     r4, =WHITE
    bl      paint
    b       main_loop
    .ltorg

@ update_bugs: erase, move and draw each bug that is still free.
@   changes: r0, r1, r2, r3, r12
update_bugs:
    push    {r4, r5, r6, lr}
    ldr     r5, =bugs                   @ r5 = this bug's record
    mov     r6, #BUGS                   @ r6 = bugs left to visit
.Lupdate_bugs_next:
    ldr     r0, [r5, #SPEED]
    cmp     r0, #0
    beq     .Lupdate_bugs_done          @ already caught
    mov     r0, r5
    ldr     r4, =BLACK
    bl      paint
    mov     r0, r5
    bl      move_bug
    mov     r0, r5
    bl      try_catch
    ldr     r0, [r5, #SPEED]
    cmp     r0, #0
    movne   r0, r5
    ldrne   r4, =RED
    blne    paint                       @ it got away
.Lupdate_bugs_done:
    add     r5, r5, #BUG_BYTES
    subs    r6, r6, #1
    bne     .Lupdate_bugs_next          @ there are bugs left
    pop     {r4, r5, r6, lr}
    bx      lr
    .ltorg

@ move_bug: move a bug sideways, or turn it round at an edge.
@   in:      r0 = its record
@   changes: r1, r2
move_bug:
    ldr     r1, [r0, #X]
    ldr     r2, [r0, #SPEED]
    add     r1, r1, r2
    cmp     r1, #MAX_X
    strls   r1, [r0, #X]                @ from 0 to MAX_X: take the step
    rsbhi   r2, r2, #0
    strhi   r2, [r0, #SPEED]            @ past either edge: turn round
    bx      lr

@ try_catch: catch a bug if it shares a pixel with the hero.
@   in:      r0 = its record
@   changes: r0, r1, r2, r3, r12
try_catch:
    ldr     r3, =hero
    ldr     r1, [r0, #X]
    ldr     r2, [r3, #X]
    subs    r1, r1, r2
    rsbmi   r1, r1, #0                  @ r1 = how far apart, across
    cmp     r1, #SIZE
    bxge    lr
    ldr     r1, [r0, #Y]
    ldr     r2, [r3, #Y]
    subs    r1, r1, r2
    rsbmi   r1, r1, #0                  @ r1 = how far apart, up and down
    cmp     r1, #SIZE
    bxge    lr
    mov     r1, #0
    str     r1, [r0, #SPEED]
    b       add_point                   @ which returns to our caller
    .ltorg

@ add_point: count one more catch, and paint its mark.
@   changes: r0, r1, r2, r3, r12
add_point:
    push    {r4, lr}
    ldr     r1, =score
    ldr     r0, [r1]
    add     r0, r0, #1
    str     r0, [r1]
    lsl     r0, r0, #3                  @ r0 = the mark's left
    mov     r1, #SCORE_Y
    mov     r2, #4
    mov     r3, #4
    ldr     r4, =GREEN
    bl      fill_rect
    pop     {r4, lr}
    bx      lr
    .ltorg

@ move_hero: move the hero one pixel by the keys held, within the field.
@   changes: r0, r1, r2
move_hero:
    ldr     r0, =keys
    ldr     r2, [r0]                    @ r2 = buttons held
    ldr     r0, =hero

    ldr     r1, [r0, #X]
    tst     r2, #KEY_RIGHT
    addne   r1, r1, #1
    tst     r2, #KEY_LEFT
    subne   r1, r1, #1
    cmp     r1, #MAX_X
    strls   r1, [r0, #X]                @ unsigned, so -1 is too large as well

    ldr     r1, [r0, #Y]
    tst     r2, #KEY_DOWN
    addne   r1, r1, #1
    tst     r2, #KEY_UP
    subne   r1, r1, #1
    cmp     r1, #MIN_Y
    movlt   r1, #MIN_Y
    cmp     r1, #MAX_Y
    movgt   r1, #MAX_Y
    str     r1, [r0, #Y]
    bx      lr
    .ltorg

@ paint: paint a creature's square where it now is.
@   in:      r0 = its record, r4 = colour
@   changes: r0, r1, r2, r3, r12
paint:
    push    {lr}
    ldr     r1, [r0, #Y]
    ldr     r0, [r0, #X]
    mov     r2, #SIZE
    mov     r3, #SIZE
    bl      fill_rect
    pop     {lr}
    bx      lr

    .data
    .balign 4
hero:
    .word   16, 16                      @ x, y
bugs:
    .word   100, 40, 1                  @ x, y, speed
    .word   200, 70, -2
    .word   40, 100, 2
    .word   160, 130, -3

    .bss
    .balign 4
score:                                  @ bugs caught
    .space  4
