@ hud.s: the lines of text above and below the land.

    .equ    WHITE_INK,           TEXT_WHITE | TEXT_PANEL
    .equ    YELLOW_INK,          TEXT_YELLOW | TEXT_PANEL
    .equ    GREY_INK,            TEXT_GREY | TEXT_PANEL
    .equ    TEXT_DROP,           4      @ pixels by which it is all moved down
    .equ    NEWS_ROW,            TEXT_ROWS - 2 @ half of the last row shows
    .equ    MARGIN,              1      @ empty columns on either side
    .equ    METER_TILES,         2
    .equ    COMPASS_COLUMN,      25

    .bss
compass:            .space  4           @ the frame of the arrow; 0 for none

    .section .rodata
@ Each meter: its letter, and the top byte of its colour.
meters:
    .byte   CHAR_HEART, TEXT_RED >> 8, 'S', TEXT_GREEN >> 8, 'M', TEXT_BLUE >> 8

@ Words of one length, so that they need no table of addresses.
    .equ    WORD_SHIFT,          4
    .macro  word_list names:vararg
    .irp    name, \names
1:                  .asciz  "\name"
    .space  (1 << WORD_SHIFT) - (. - 1b)
    .endr
    .endm

biome_names:
    word_list Meadow, Forest, Swamp, Desert, Tundra, Ruins
overlay_names:
    word_list Sight, Memory, Cost
team_names:
    word_list ally, friend, neutral, hostile, angry
mood_names:
    word_list calm, fond, alert, searching, fighting
status_names:
    word_list burning, chilled

text_of_gems:       .asciz  "/3"
text_round:         .asciz  "Round "
text_take:          .asciz  "A: take "
text_take_gem:      .asciz  "A: take the gem"
text_keys:          .asciz  "B:go R:cast L:view"
text_cost:          .asciz  "A:go  cost "
text_steps:         .asciz  ", steps "
text_no_route:      .asciz  "Pick a place   B:back"
text_mana:          .asciz  " mana "
text_aim_keys:      .asciz  "A:cast R:next"

    .text
@ hud_init: when the text is moved down, the last row of its map comes round
@ to fill the gap. Make that row a panel.
@   changes: r0-r3, r12
hud_init:
    ldr     r0, =VRAM + (TEXT_SCREENBLOCK + 1) * SCREENBLOCK_BYTES
    sub     r0, r0, #MAP_ROW_BYTES
    ldr     r1, =WHITE_INK | (WHITE_INK << 16)
    mov     r2, #MAP_ROW_BYTES
    b       dma_fill
    .ltorg

@ show_text: copy the text, and move it off the top edge. Call in VBlank.
@   changes: r0-r3, r12
show_text:
    get     r1, state
    cmp     r1, #LOADING
    movls   r1, #0                      @ the title has no top row
    ldrhi   r1, =512 - TEXT_DROP
    ldr     r0, =REG_BG0VOFS
    strh    r1, [r0]
    b       text_show
    .ltorg

@ strip: an empty row of panel. From the news down, it reaches the bottom.
@   in:      r1 = row
@   out:     r0 = MARGIN, r1 = row, r3 = WHITE_INK
@   changes: r0-r3, r12
strip:
    push    {r1, r4, lr}
    mov     r0, #0
    mov     r2, #TEXT_COLUMNS
    cmp     r1, #NEWS_ROW
    movne   r3, #1
    moveq   r3, #2
    ldr     r4, =WHITE_INK
    bl      text_fill
    mov     r0, #MARGIN
    mov     r3, r4
    pop     {r1, r4, lr}
    bx      lr
    .ltorg

@ print_word: print one word of a word_list, and step past a space.
@   in:      r0 = column, r1 = row, r2 = which, r3 = style, r12 = the list
@   out:     r0 = next column
@   changes: r0-r3, r12
print_word:
    push    {lr}
    add     r2, r12, r2, lsl #WORD_SHIFT
    bl      text_print
    add     r0, r0, #1
    pop     {lr}
    bx      lr

@ print_meters: health, stamina and mana, each as a number and a bar.
@   changes: r0-r3, r12
print_meters:
    push    {r4-r7, lr}
    ldr     r4, =hero_health
    ldr     r5, =meters
    mov     r6, #MARGIN
.Lprint_meters_meter:
    ldrb    r7, [r5, #1]
    mov     r7, r7, lsl #8
    mov     r0, r6
    mov     r1, #0
    ldrb    r2, [r5], #2
    orr     r3, r7, #TEXT_PANEL
    bl      text_char
    add     r0, r6, #2
    ldr     r2, [r4]
    ldr     r3, =WHITE_INK
    bl      text_number_right
    ldr     r1, [r4, #TO_MAX]
    ldr     r2, [r4], #4
    mov     r3, #8 * METER_TILES
    mul     r0, r2, r3
    bl      udivide
    orr     r2, r0, #METER_TILES << 16
    add     r0, r6, #3
    mov     r1, #0
    mov     r3, r7
    bl      text_bar
    add     r6, r6, #METER_TILES + 4
    cmp     r6, #3 * (METER_TILES + 4)
    blo     .Lprint_meters_meter
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ aim_compass: point at the first shrine that still has its gem.
@   out:     r0 = steps to it
@   changes: r0-r3, r12
aim_compass:
    push    {r4-r8, lr}
    ldr     r4, =shrines
    get     r5, gems_taken
    orr     r5, r5, #1 << GEMS
    mvn     r6, #0
    mov     r7, #0
.Laim_compass_shrine:
    movs    r5, r5, lsr #1
    bcs     .Laim_compass_next
    ldr     r0, =hero
    ldmia   r4, {r1, r2}
    bl      distance
    cmp     r7, #0
    moveq   r6, r0
    moveq   r7, r4
.Laim_compass_next:
    add     r4, r4, #SHRINE_BYTES
    cmp     r5, #1
    bhi     .Laim_compass_shrine
    movs    r0, r7
    moveq   r6, #0
    beq     .Laim_compass_done
    ldmia   r7, {r1, r2}
    ldr     r0, =hero
    ldmib   r0, {r3, r8}
    sub     r1, r1, r3
    sub     r2, r2, r8
    mov     r0, #0                      @ the pad that would lead there
    cmp     r6, r1, lsl #1
    orrlt   r0, r0, #KEY_RIGHT >> 4
    cmn     r6, r1, lsl #1
    orrlt   r0, r0, #KEY_LEFT >> 4
    cmp     r6, r2, lsl #1
    orrlt   r0, r0, #KEY_DOWN >> 4
    cmn     r6, r2, lsl #1
    orrlt   r0, r0, #KEY_UP >> 4
    ldr     r1, =pad_directions
    ldrsb   r0, [r1, r0]
    add     r0, r0, #1
.Laim_compass_done:
    put     r0, compass
    mov     r0, r6
    pop     {r4-r8, lr}
    bx      lr
    .ltorg

@ draw_compass: its arrow is a sprite, over the top row.
@   changes: r0-r3, r12
draw_compass:
    get     r2, compass
    subs    r2, r2, #1
    bxlt    lr
    ldr     r3, =MARKS_RIGHT
    add     r2, r2, r3
    mov     r0, #COMPASS_COLUMN * 8
    mov     r1, #TEXT_DROP
    ldr     r3, =MARKS_SHAPE
    b       sprite_add
    .ltorg

@ print_status: the top row, and the labels under it.
@   changes: r0-r3, r12
print_status:
    push    {lr}
    mov     r1, #0
    bl      strip
    bl      print_meters
    bl      aim_compass
    mov     r2, r0
    ldr     r0, =999
    cmp     r2, r0
    movhi   r2, r0
    mov     r0, #COMPASS_COLUMN + 1
    mov     r1, #0
    ldr     r3, =WHITE_INK
    bl      text_number
    mov     r0, #19
    mov     r2, #CHAR_STAR
    ldr     r3, =YELLOW_INK
    bl      text_char
    get     r2, gems
    bl      text_number
    ldr     r2, =text_of_gems
    bl      text_print
    mov     r0, #MARGIN
    mov     r1, #1
    get     r2, overlay
    subs    r2, r2, #1
    ldr     r12, =overlay_names
    blge    print_word
    get     r2, fight_round
    cmp     r2, #0
    beq     .Lprint_status_done
    mov     r0, #20
    ldr     r2, =text_round
    ldr     r3, =TEXT_RED | TEXT_PANEL
    bl      text_print
    get     r2, fight_round
    bl      text_number
.Lprint_status_done:
    pop     {lr}
    bx      lr
    .ltorg

@ print_target: describe the creature under the cursor, if it is in view.
@   changes: r0-r3, r12
print_target:
    push    {r4, r5, lr}
    ldr     r0, =cursor_x
    ldmia   r0, {r0, r1}
    far_call creature_at
    movs    r4, r0
    beq     .Lprint_target_done
    bl      in_view
    cmp     r0, #0
    beq     .Lprint_target_done
    mov     r0, r4
    bl      name_of
    mov     r5, r0
    mov     r1, #NEWS_ROW - 1
    bl      strip
    mov     r2, r5
    bl      text_print
    add     r0, r0, #1
    mov     r2, #CHAR_HEART
    bl      text_char
    ldr     r2, [r4, #C_HEALTH]
    bl      text_number
    add     r0, r0, #1
    ldr     r2, [r4, #C_STATUS]
    subs    r2, r2, #FIRE
    ldrge   r12, =status_names
    bge     .Lprint_target_last
    ldr     r2, [r4, #C_KIND]
    cmp     r2, #MAGE
    beq     .Lprint_target_done
    ldr     r3, =GREY_INK
    ldr     r2, [r4, #C_TEAM]
    ldr     r12, =team_names
    bl      print_word
    ldr     r2, [r4, #C_MOOD]
    ldr     r12, =mood_names
.Lprint_target_last:
    bl      print_word
.Lprint_target_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ print_news: the bottom row, when there is news.
@   changes: r0-r3, r12
print_news:
    push    {r4-r7, lr}
    mov     r1, #NEWS_ROW
    bl      strip
    ldr     r2, =news
    ldmia   r2, {r4-r7}
    mov     r2, r4
    bl      text_print
    mov     r2, r5
    bl      text_print
    mov     r2, r6
    bl      text_print
    cmp     r7, #0
    ldrne   r2, =text_for
    blne    text_print
    ldr     r3, =YELLOW_INK
    movs    r2, r7
    blne    text_number
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ print_route: the bottom row, while choosing a destination.
@   changes: r0-r3, r12
print_route:
    push    {lr}
    mov     r1, #NEWS_ROW
    bl      strip
    get     r2, trip_left
    cmp     r2, #0
    ldreq   r2, =text_no_route
    beq     .Lprint_route_last
    ldr     r2, =text_cost
    bl      text_print
    get     r2, trip_cost
    bl      text_number
    ldr     r2, =text_steps
    bl      text_print
    get     r2, trip_left
    pop     {lr}
    b       text_number
.Lprint_route_last:
    pop     {lr}
    b       text_print
    .ltorg

@ print_power: the bottom row, while aiming.
@   changes: r0-r3, r12
print_power:
    push    {r4, lr}
    get     r0, power
    ldr     r4, =powers
    add     r4, r4, r0, lsl #POWER_SHIFT
    mov     r1, #NEWS_ROW
    bl      strip
    add     r2, r4, #P_NAME
    ldr     r3, =YELLOW_INK
    bl      text_print
    ldr     r2, =text_mana
    ldr     r3, =TEXT_BLUE | TEXT_PANEL
    bl      text_print
    ldr     r2, [r4, #P_MANA]
    bl      text_number
    mov     r0, #16
    ldr     r2, =text_aim_keys
    ldr     r3, =GREY_INK
    pop     {r4, lr}
    b       text_print
    .ltorg

@ print_place: the bottom row, when nothing else needs it.
@   changes: r0-r3, r12
print_place:
    push    {r4, lr}
    bl      item_underfoot
    cmp     r0, #0
    beq     .Lprint_place_biome
    ldr     r0, [r0, #G_ITEM]
    mov     r4, r0
    cmp     r0, #GEM
    bhs     .Lprint_place_gem
    bl      item_row
    ldr     r4, [r0, #I_NAME]
    mov     r1, #NEWS_ROW
    bl      strip
    ldr     r2, =text_take
    bl      text_print
    mov     r2, r4
    b       .Lprint_place_last
.Lprint_place_gem:
    mov     r1, #NEWS_ROW
    bl      strip
    ldr     r2, =text_take_gem
    b       .Lprint_place_last
.Lprint_place_biome:
    ldr     r0, =hero
    ldmib   r0, {r0, r1}
    far_call cell_at
    bic     r4, r0, #LIGHT_MASK
    mov     r1, #NEWS_ROW
    bl      strip
    mov     r2, r4, lsr #BIOME_SHIFT
    ldr     r12, =biome_names
    bl      print_word
    mov     r0, #11
    ldr     r2, =text_keys
    ldr     r3, =GREY_INK
.Lprint_place_last:
    pop     {r4, lr}
    b       text_print
    .ltorg

@ hud_text: all the text that is shown during play.
@   changes: r0-r3, r12
hud_text:
    push    {r4, lr}
    bl      print_status
    bl      print_help
    get     r4, state
    cmp     r4, #CHOOSING
    cmpne   r4, #AIMING
    bleq    print_target
    mov     r1, r4
    pop     {r4, lr}
    cmp     r1, #CHOOSING
    beq     print_route
    get     r0, news
    cmp     r0, #0
    bne     print_news
    cmp     r1, #AIMING
    beq     print_power
    b       print_place
    .ltorg
