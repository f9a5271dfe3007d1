@ help.s: the words that explain the screen to a newcomer.

    .equ    LEGEND_ROWS, 6

    .section .rodata
text_legend_marks:
    .asciz  "\n\200\n\202\n\206"
text_legend:
    .ascii  "You are the mage in brackets\n"
    .ascii  "  health, S stamina, M mana\n"
    .ascii  "  gems taken, of three\n"
    .asciz  "  way and steps to the next"
text_no_foe:
    .asciz  "No foe in sight"

    .balign 4
power_helps:
    .word   .Lhelp_fire, .Lhelp_mend, .Lhelp_blink, .Lhelp_wolf
overlay_helps:
    .word   0, .Lhelp_sight, .Lhelp_memory, .Lhelp_cost
.Lhelp_fire:    .asciz  "Burns foes in a 3x3 square"
.Lhelp_mend:    .asciz  "Heals you or a companion"
.Lhelp_blink:   .asciz  "Moves you to a free cell"
.Lhelp_wolf:    .asciz  "Calls a wolf to a free cell"
.Lhelp_sight:   .asciz  "Red: where foes can see you"
.Lhelp_memory:  .asciz  "Pink: where you were seen"
.Lhelp_cost:    .asciz  "A plain step costs 10"

    .text
@ print_legend: a panel that explains the top row.
@   in:      r1 = its own top row
@   changes: r0-r3, r12
print_legend:
    push    {r4, lr}
    add     r4, r1, #1
    mov     r0, #0
    mov     r2, #TEXT_COLUMNS
    mov     r3, #LEGEND_ROWS
    bl      text_box
    mov     r0, #1
    mov     r1, r4
    ldr     r2, =text_legend
    ldr     r3, =WHITE_INK
    bl      text_print
    mov     r0, #1
    mov     r1, r4
    ldr     r2, =text_legend_marks
    ldr     r3, =YELLOW_INK
    pop     {r4, lr}
    b       text_print
    .ltorg

@ print_help: the legend until the first turn; while aiming, what the power
@ does. A creature under the cursor is described over that.
@   changes: r0-r3, r12
print_help:
    get     r0, state
    cmp     r0, #AIMING
    beq     .Lprint_help_power
    cmp     r0, #CHOOSING
    bxeq    lr
    get     r0, turn
    get     r1, overlay
    orrs    r0, r0, r1
    bxne    lr
    mov     r1, #NEWS_ROW - LEGEND_ROWS
    b       print_legend
.Lprint_help_power:
    push    {lr}
    mov     r1, #NEWS_ROW - 1
    bl      strip
    get     r12, power
    ldr     r2, =power_helps
    ldr     r2, [r2, r12, lsl #2]
    get     lr, hero + C_MOOD
    cmp     r12, #POWER_FIRE
    cmpeq   lr, #MOOD_CALM
    ldreq   r2, =text_no_foe
    pop     {lr}
    b       text_print
    .ltorg

@ explain_overlay: put its key in the line of news, or clear that line.
@   in:      r0 = overlay
@   changes: r0-r3, r12
explain_overlay:
    ldr     r1, =overlay_helps
    ldr     r0, [r1, r0, lsl #2]
    b       say
    .ltorg
