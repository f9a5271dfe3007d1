@ hud.s: the two lines at the foot of the screen, and passing notices.

    .equ    TEXT_LIFT,      4           @ pixels by which all text is moved up
    .equ    HUD_ROW,        18
    .equ    NOTICE_ROW,     HUD_ROW - 1 @ over the grass, which hides nothing
    .equ    NOTICE_FRAMES,  3 * SECOND
    .equ    NO_NUMBER,      -1
    .equ    PLAIN,          TEXT_WHITE | TEXT_PANEL
    .equ    GOLD,           TEXT_YELLOW | TEXT_PANEL
    .equ    FAINT,          TEXT_GREY | TEXT_PANEL
    .equ    ALARM,          TEXT_RED | TEXT_PANEL
    .equ    GOOD,           TEXT_GREEN | TEXT_PANEL

    .bss
    record  notice
    field   notice_text
    field   notice_number               @ printed after it
    field   notice_frames               @ left on screen

    .text
    .balign 4

@ hud_init: move the text up, off the bottom of the screen. The next row of
@ its map comes into view, so make that row a panel.
@   changes: r0, r1, r2, r3, r12
hud_init:
    ldr     r0, =REG_BG0VOFS
    mov     r1, #TEXT_LIFT
    strh    r1, [r0]
    ldr     r0, =VRAM + TEXT_SCREENBLOCK * SCREENBLOCK_BYTES
    add     r0, r0, #TEXT_ROWS * MAP_ROW_BYTES
    ldr     r1, =PLAIN | (PLAIN << 16)
    mov     r2, #MAP_ROW_BYTES
    b       dma_fill
    .ltorg

@ post_notice: add a line to those at the foot, for a few seconds.
@   in:      r0 = text, r1 = a number to follow it, or NO_NUMBER
@   changes: r2, r3
post_notice:
    mov     r2, #NOTICE_FRAMES
    ldr     r3, =notice
    stmia   r3, {r0-r2}
    bx      lr
    .ltorg

@ show_notice: draw the notice, while it lasts.
@   changes: r0, r1, r2, r3, r12
show_notice:
    ldr     r12, =notice
    ldr     r0, [r12, #at_notice_frames]
    subs    r0, r0, #1
    bxmi    lr
    str     r0, [r12, #at_notice_frames]
    push    {r4, lr}
    mov     r0, #0
    mov     r1, #NOTICE_ROW
    mov     r2, #TEXT_COLUMNS
    mov     r3, #1
    ldr     r4, =PLAIN
    bl      text_fill
    ldr     r12, =notice
    ldmia   r12, {r2, r4}
    mov     r0, #1
    mov     r1, #NOTICE_ROW
    ldr     r3, =GOLD
    bl      text_print
    movs    r2, r4
    blpl    text_number
    pop     {r4, lr}
    bx      lr
    .ltorg

@ show_hud: the counter, the money, the tool, the detector and the clock.
@   changes: r0, r1, r2, r3, r12
show_hud:
    push    {r4, r5, lr}
    mov     r0, #0
    mov     r1, #HUD_ROW
    mov     r2, #30
    mov     r3, #2
    ldr     r4, =PLAIN
    bl      text_fill
    ldr     r5, =game
    mov     r0, #9
    mov     r1, #HUD_ROW
    ldr     r2, [r5, #at_pieces]
    bl      print_grouped
    say     11, HUD_ROW, FAINT, "pieces"
    say     24, HUD_ROW, GOLD, "\201"
    ldr     r2, [r5, #at_money]
    bl      text_number
    ldr     r0, [r5, #at_tool]
    ldr     r2, =item_names
    ldr     r2, [r2, r0, lsl #2]
    mov     r0, #1
    mov     r1, #HUD_ROW + 1
    ldr     r3, =PLAIN
    bl      text_print
    mov     r0, #25
    mov     r1, #HUD_ROW + 1
    bl      print_clock
    bl      show_shop_or_signal
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ show_shop_or_signal: the detector's meter; before that, a nudge to spend.
@   changes: r0, r1, r2, r3, r12
show_shop_or_signal:
    push    {lr}
    ldr     r12, =game
    ldr     r1, [r12, #at_owned]
    tst     r1, #1 << ITEM_DETECTOR
    beq     .Lshow_shop_or_signal_shop
    ldr     r2, =signal
    ldr     r2, [r2]
    add     r2, r2, r2, lsl #2          @ five pixels a cell
    orr     r2, r2, #8 << 16
    mov     r0, #11
    mov     r1, #HUD_ROW + 1
    ldr     r3, =TEXT_GREEN
    bl      text_bar
    b       .Lshow_shop_or_signal_done
.Lshow_shop_or_signal_shop:
    ldr     r2, [r12, #at_money]
    ldr     r3, =prices
    mov     r0, #ITEM_MAGNET
.Lshow_shop_or_signal_item:
    mov     r12, r1, lsr r0
    tst     r12, #1
    bne     .Lshow_shop_or_signal_next
    ldr     r12, [r3, r0, lsl #2]
    cmp     r2, r12
    blo     .Lshow_shop_or_signal_next
    say     11, HUD_ROW + 1, GOOD, "SELECT: shop"
    b       .Lshow_shop_or_signal_done
.Lshow_shop_or_signal_next:
    subs    r0, r0, #1
    bne     .Lshow_shop_or_signal_item
.Lshow_shop_or_signal_done:
    pop     {lr}
    bx      lr
    .ltorg

@ print_grouped: a number with commas, as in 5,000,000.
@   in:      r0 = the column of its last digit, r1 = row, r2 = number
@   changes: r0, r1, r2, r3, r12
print_grouped:
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
.Lprint_grouped_group:
    mov     r0, r6
    mov     r1, #1000
    bl      udivide
    mov     r2, r1
    movs    r6, r0
    addne   r2, r2, #1000               @ a leading 1 keeps the zeros...
    mov     r0, r4
    mov     r1, r5
    ldr     r3, =PLAIN
    bl      text_number_right
    cmp     r6, #0
    beq     .Lprint_grouped_done
    sub     r0, r4, #3
    mov     r2, #','                    @ ...and the comma covers it
    bl      text_char
    sub     r4, r4, #4
    b       .Lprint_grouped_group
.Lprint_grouped_done:
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ print_clock: the daylight left, as 6:05; in red during the last minute.
@   in:      r0 = column, r1 = row
@   changes: r0, r1, r2, r3, r12
print_clock:
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r5, r1
    ldr     r0, =daylight
    ldr     r0, [r0]
    add     r0, r0, #SECOND - 1
    mov     r1, #SECOND
    bl      udivide
    mov     r1, #60
    bl      udivide
    movs    r6, r0
    ldrne   r3, =PLAIN
    ldreq   r3, =ALARM
    add     r2, r1, #100                @ the colon will cover the 1
    add     r0, r4, #1
    mov     r1, r5
    bl      text_number
    mov     r0, r4
    mov     r2, r6
    bl      text_number
    mov     r2, #':'
    bl      text_char
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

    .section .rodata
    .balign 4
item_names:
    .word   .Lhands, .Lfork, .Lscythe, .Lvacuum, .Ldetector, .Lmagnet, .Lcrow
.Lhands:        .asciz  "Hands"
.Lfork:         .asciz  "Pitchfork"
.Lscythe:       .asciz  "Scythe"
.Lvacuum:       .asciz  "Vacuum"
.Ldetector:     .asciz  "Detector"
.Lmagnet:       .asciz  "Magnet"
.Lcrow:         .asciz  "Ask the crow"

    .text
