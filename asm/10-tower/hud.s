@ hud.s: the line of text above the field, and the panel below it.
@ The text routines return the next column in r0 and keep the row in r1 and
@ the style in r3, so a line is a chain of calls that each set only r2.

    .equ PANEL_ROW,    17
    .equ PANEL_COLUMN, 9            @ right of the icons

    .equ PLAIN,  TEXT_WHITE | TEXT_PANEL
    .equ GOLD,   TEXT_YELLOW | TEXT_PANEL
    .equ ALARM,  TEXT_RED | TEXT_PANEL
    .equ BRIGHT, TEXT_BLUE | TEXT_PANEL
    .equ FAINT,  TEXT_GREY | TEXT_PANEL

    .section .rodata
    .balign 4
tower_texts:                        @ by kind: its name, and what it is for
    .word .Lhud_archer, .Lhud_archer_use,  .Lhud_cannon, .Lhud_cannon_use
    .word .Lhud_frost,  .Lhud_frost_use,   .Lhud_mage,   .Lhud_mage_use
.Lhud_archer:     .asciz "Archer "
.Lhud_archer_use: .asciz "Cheap and quick"
.Lhud_cannon:     .asciz "Cannon "
.Lhud_cannon_use: .asciz "Splash, but not bats"
.Lhud_frost:      .asciz "Frost "
.Lhud_frost_use:  .asciz "Slows a group"
.Lhud_mage:       .asciz "Mage "
.Lhud_mage_use:   .asciz "Ignores armour"
hud_in:      .asciz " in "
hud_fast:    .asciz "SELECT: slower"
hud_slow:    .asciz "SELECT: faster"
hud_hit:     .asciz "Hit "
hud_build:   .asciz "A build \201"
hud_upgrade: .asciz "A up \201"
hud_sell:    .asciz "B sell \201"
hud_selling: .asciz "Selling "
    .balign 4

    .text

@ draw_status: lives, money, the wave, and what comes next.
@   changes: r0, r1, r2, r3, r12
draw_status:
    push    {r4, lr}
    mov     r0, #0
    mov     r1, #0
    mov     r2, #TEXT_COLUMNS
    mov     r3, #1
    ldr     r4, =PLAIN
    bl      text_fill
    mov     r0, #0
    mov     r1, #0
    mov     r2, #CHAR_HEART
    ldr     r3, =ALARM
    bl      text_char
    ldr     r2, =hurt_timer
    ldr     r2, [r2]
    cmp     r2, #0
    ldreq   r3, =PLAIN
    ldr     r2, =lives
    ldr     r2, [r2]
    bl      text_number
    mov     r0, #4
    mov     r2, #CHAR_COIN
    ldr     r3, =GOLD
    bl      text_char
    ldr     r2, =money
    ldr     r2, [r2]
    bl      text_number
    mov     r0, #11
    ldr     r2, =wave
    ldr     r2, [r2]
    ldr     r3, =PLAIN
    bl      text_number_right
    mov     r2, #'/'
    ldr     r3, =FAINT
    bl      text_char
    mov     r2, #WAVE_COUNT
    bl      text_number
    pop     {r4, lr}
    b       draw_forecast
    .ltorg

@ draw_forecast: in a break, who comes and when. In a wave, the speed.
@   changes: r0, r1, r2, r3, r12
draw_forecast:
    push    {r4, lr}
    ldr     r0, =countdown
    ldr     r0, [r0]
    cmp     r0, #0
    beq     .Ldraw_forecast_speed
    add     r0, r0, #SECOND - 1
    mov     r1, #SECOND
    bl      udivide
    mov     r4, r0                  @ r4 = seconds, rounded up
    bl      wave_row
    ldr     r2, [r0, #WAVE_NAME]
    mov     r0, #17
    mov     r1, #0
    ldr     r3, =BRIGHT
    bl      text_print
    ldr     r2, =hud_in
    bl      text_print
    mov     r2, r4
    pop     {r4, lr}
    b       text_number
.Ldraw_forecast_speed:
    ldr     r0, =fast
    ldr     r0, [r0]
    cmp     r0, #0
    ldreq   r2, =hud_slow
    ldreq   r3, =FAINT
    ldrne   r2, =hud_fast
    ldrne   r3, =BRIGHT
    mov     r0, #16
    mov     r1, #0
    pop     {r4, lr}
    b       text_print
    .ltorg

@ shown_stats: those of the tower under the cursor, or else of the chosen kind.
@   out:     r0 = row of tower_stats
@   changes: r1, r2, r3, r12
shown_stats:
    push    {lr}
    bl      cursor_tower
    pop     {lr}
    cmp     r0, #0
    beq     chosen_stats
    ldr     r0, [r0, #TOWER_STATS]
    bx      lr

@ draw_panel: the choice of tower, and three lines about the one in question.
@   changes: r0, r1, r2, r3, r12
draw_panel:
    push    {r4, r5, lr}
    mov     r0, #0
    mov     r1, #PANEL_ROW
    mov     r2, #TEXT_COLUMNS
    mov     r3, #TEXT_ROWS - PANEL_ROW
    ldr     r4, =PLAIN
    bl      text_fill
    ldr     r0, =choice
    ldr     r0, [r0]
    mov     r0, r0, lsl #1
    mov     r1, #PANEL_ROW + 2
    ldr     r2, =16 | (2 << 16)     @ a full meter, two cells wide
    ldr     r3, =GOLD
    bl      text_bar

    bl      shown_stats
    mov     r4, r0                  @ r4 = stats
    ldrb    r0, [r4, #STATS_KIND]
    ldr     r5, =tower_texts
    add     r5, r5, r0, lsl #3      @ r5 = its two texts
    mov     r0, #PANEL_COLUMN
    mov     r1, #PANEL_ROW + 1
    ldr     r2, [r5, #4]
    ldr     r3, =BRIGHT
    bl      text_print
    mov     r0, #PANEL_COLUMN
    mov     r1, #PANEL_ROW
    ldr     r2, [r5]
    ldr     r3, =PLAIN
    bl      text_print
    ldrb    r2, [r4, #STATS_LEVEL]
    bl      draw_stars
    mov     r0, #23
    ldr     r2, =hud_hit
    ldr     r3, =FAINT
    bl      text_print
    ldrh    r2, [r4, #STATS_DAMAGE]
    ldr     r3, =PLAIN
    bl      text_number
    mov     r0, r4
    pop     {r4, r5, lr}
    b       draw_offer
    .ltorg

@ draw_stars: three stars, of which some are lit.
@   in:      r0 = column, r1 = row, r2 = how many
@   out:     r0 = next column
@   changes: r2, r3, r12
draw_stars:
    push    {r4, r5, lr}
    add     r4, r0, r2              @ r4 = the first column that is not lit
    add     r5, r0, #3
.Ldraw_stars_next:
    cmp     r0, r4
    ldrlo   r3, =GOLD
    ldrhs   r3, =FAINT
    mov     r2, #CHAR_STAR
    bl      text_char
    cmp     r0, r5
    blo     .Ldraw_stars_next
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ draw_offer: the last line: a refusal, a sale under way, or what A and B do.
@   in:      r0 = the stats shown
@   changes: r0, r1, r2, r3, r12
draw_offer:
    push    {r4, r5, lr}
    mov     r4, r0
    bl      cursor_tower
    mov     r5, r0                  @ r5 = the tower, or 0
    mov     r0, #PANEL_COLUMN
    mov     r1, #PANEL_ROW + 2
    ldr     r3, =ALARM
    ldr     r2, =notice_timer
    ldr     r2, [r2]
    cmp     r2, #0
    beq     .Ldraw_offer_sale
    ldr     r2, =notice
    ldr     r2, [r2]
    bl      text_print
    b       .Ldraw_offer_done
.Ldraw_offer_sale:
    cmp     r5, #0
    beq     .Ldraw_offer_build
    ldr     r2, =sell_timer
    ldr     r2, [r2]
    cmp     r2, #0
    beq     .Ldraw_offer_tower
    mov     r4, r2, lsl #1          @ r4 = pixels of the meter
    ldr     r2, =hud_selling
    bl      text_print
    orr     r2, r4, #(2 * SELL_FRAMES / 8) << 16
    bl      text_bar
    b       .Ldraw_offer_done
.Ldraw_offer_build:
    ldr     r2, =hud_build
    ldrh    r3, [r4, #STATS_COST]
    bl      draw_price
    b       .Ldraw_offer_done
.Ldraw_offer_tower:
    ldrb    r2, [r4, #STATS_LEVEL]
    cmp     r2, #TOWER_LEVELS
    ldrlo   r2, =hud_upgrade
    ldrhlo  r3, [r4, #STATS_BYTES + STATS_COST]
    bllo    draw_price
    mov     r0, #19
    ldr     r2, =hud_sell
    ldr     r3, =PLAIN
    bl      text_print
    mov     r4, r0
    mov     r0, r5
    bl      refund
    mov     r2, r0
    mov     r0, r4
    bl      text_number
.Ldraw_offer_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ draw_price: an offer, in gold if the player can pay and in grey if not.
@   in:      r0 = column, r1 = row, r2 = string, r3 = coins
@   changes: r0, r1, r2, r3, r12
draw_price:
    push    {r3, lr}
    ldr     r12, =money
    ldr     r12, [r12]
    cmp     r12, r3
    ldrhs   r3, =GOLD
    ldrlo   r3, =FAINT
    bl      text_print
    pop     {r2, lr}
    b       text_number
    .ltorg
