@ options.s: the menu that changes the rules. It is also the pause.

    .equ OPTION_ROWS, 1 + RULES + 1

    .section .rodata
option_limits:                      @ the most of each word of options
    .byte ADAPTIVE, WIDEST, WIDEST, WIDEST, WIDEST, WIDEST, WIDEST_NUDGE
    .byte METER_ON
    .balign 4

    .text

@ open_options: stop the world, and remember where to go back to.
@   in:      r5 = game
@   changes: r0, r1, r2, r3
open_options:
    ldr     r0, [r5, #GAME_STATE]
    str     r0, [r5, #GAME_FROM]
    mov     r0, #STATE_OPTIONS
    str     r0, [r5, #GAME_STATE]
    ldr     r0, =sfx_select
    b       sound_play
    .ltorg

@ update_options: choose a row, change its value, or leave.
@   in:      r0 = keys pressed, r5 = game
@   changes: r0, r1, r2, r3, r12
update_options:
    tst     r0, #KEY_START | KEY_B
    ldrne   r0, [r5, #GAME_FROM]
    strne   r0, [r5, #GAME_STATE]
    bxne    lr
    tst     r0, #KEY_SELECT
    bne     show_title
    ldr     r3, =repeated
    ldr     r3, [r3]
    tst     r3, #REPEAT_KEYS
    bxeq    lr
    push    {lr}
    ldr     r1, [r5, #GAME_ROW]
    tst     r3, #KEY_DOWN
    addne   r1, r1, #1
    tst     r3, #KEY_UP
    subne   r1, r1, #1
    and     r1, r1, #OPTION_ROWS - 1    @ 8 rows, round and round
    str     r1, [r5, #GAME_ROW]
    ldr     r2, =option_limits
    ldrb    r2, [r2, r1]
    ldr     r12, =options
    ldr     r0, [r12, r1, lsl #2]!
    tst     r3, #KEY_RIGHT
    addne   r0, r0, #1
    tst     r3, #KEY_LEFT
    subne   r0, r0, #1
    mov     r1, #0
    bl      clamp
    str     r0, [r12]
    ldr     r0, =sfx_move
    pop     {lr}
    b       sound_play
    .ltorg
