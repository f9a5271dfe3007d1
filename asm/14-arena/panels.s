@ Everything in writing. Each write_ routine fills the text layer for a state.

    .equ HEALTH_CELLS,  12
    .equ SPIN_CELLS,    4
    .equ STAT_CELLS,    7
    .equ PLAYER_COLUMN, 1
    .equ RIVAL_COLUMN,  17
    .equ HEALTH_ROW,    0
    .equ NAME_ROW,      1
    .equ SPIN_ROW,      2

    .section .rodata
    .balign 4
@ The meters of the choosing screen: a field, and what fills the meter.
stats:
    .word   DESIGN_POWER, 440, DESIGN_ARMOUR, 1600, DESIGN_PUSH, 18000
    .word   DESIGN_MASS, 125, DESIGN_RATE, 640
stats_end:

    .text

@ write_page: draw a page's boxes and lines.
@   in:      r0 = page
@   changes: r0, r1, r2, r3, r12
write_page:
    push    {r4, lr}
    mov     r4, r0
.Lwrite_page_next:
    ldrb    r0, [r4, #1]
    ldrb    r1, [r4, #2]
    ldrb    r2, [r4]
    cmp     r2, #1
    blo     .Lwrite_page_done
    bhi     .Lwrite_page_line
    ldrb    r2, [r4, #3]
    ldrb    r3, [r4, #4]
    add     r4, r4, #8
    bl      text_box
    b       .Lwrite_page_next
.Lwrite_page_line:
    ldr     r3, [r4, #4]
    add     r4, r4, #8
    mov     r2, r4
    bl      text_print
.Lwrite_page_skip:
    ldr     r0, [r4], #4
    tst     r0, #0xff000000             @ a string's last word ends in a zero
    bne     .Lwrite_page_skip
    b       .Lwrite_page_next
.Lwrite_page_done:
    pop     {r4, lr}
    bx      lr

@ write_about: draw a robot's name or its story.
@   in:      r0 = column, r1 = row, r2 = DESIGN_NAME or DESIGN_STORY,
@            r3 = style, r4 = robot
@   changes: r0, r1, r2, r12
write_about:
    ldr     r12, [r4, #ROBOT_DESIGN]
    ldr     r2, [r12, r2]
    b       text_print

@ write_title: the controls.
@   changes: r0, r1, r2, r3, r12
write_title:
    ldr     r0, =title_page
    b       write_page

@ write_choose: the design on show, and its numbers as meters.
@   changes: r0, r1, r2, r3, r12
write_choose:
    push    {r4-r7, lr}
    ldr     r0, =choose_page
    bl      write_page
    ldr     r4, =player
    mov     r0, #18
    mov     r1, #4
    mov     r2, #DESIGN_NAME
    ldr     r3, =INK_YELLOW
    bl      write_about
    mov     r0, #1
    mov     r1, #15
    mov     r2, #DESIGN_STORY
    ldr     r3, =INK_WHITE
    bl      write_about
    bl      write_traits
    ldr     r4, [r4, #ROBOT_DESIGN]
    mov     r0, #23
    mov     r1, #12
    ldr     r2, [r4, #DESIGN_RPM]
    ldr     r3, =INK_WHITE
    bl      text_number_right
    ldr     r5, =stats
    ldr     r7, =stats_end
    mov     r6, #6                      @ r6 = row
.Lwrite_choose_stat:
    ldmia   r5!, {r0, r1}
    ldr     r0, [r4, r0]
    mov     r2, #8 * STAT_CELLS
    mul     r0, r2, r0
    bl      udivide
    orr     r2, r0, #STAT_CELLS << 16
    mov     r0, #22
    mov     r1, r6
    ldr     r3, =TEXT_BLUE
    bl      text_bar
    add     r6, r6, #1
    cmp     r5, r7
    blo     .Lwrite_choose_stat
    pop     {r4-r7, lr}
    bx      lr

@ write_versus: which match this is, and whom the player faces.
@   changes: r0, r1, r2, r3, r12
write_versus:
    push    {r4, lr}
    ldr     r0, =versus_page
    bl      write_page
    ldr     r0, =cup_match
    ldr     r0, [r0]
    ldr     r2, =match_names
    ldr     r2, [r2, r0, lsl #2]
    ldr     r0, =workshop
    ldr     r0, [r0]
    cmp     r0, #0
    ldrne   r2, =workshop_words
    mov     r1, #1
    ldr     r3, =TEXT_YELLOW
    bl      text_centre
    ldr     r4, =rival
    mov     r0, #1
    mov     r1, #14
    mov     r2, #DESIGN_NAME
    ldr     r3, =INK_RED
    bl      write_about
    mov     r0, #1
    mov     r1, #15
    mov     r2, #DESIGN_STORY
    ldr     r3, =INK_WHITE
    bl      write_about
    bl      write_traits
    pop     {r4, lr}
    bx      lr

@ write_side: one robot's name, stars, health and spin.
@   in:      r0 = robot, r1 = first column, r2 = rounds won, r3 = style
@   changes: r0, r1, r2, r3, r12
write_side:
    push    {r4-r7, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    mov     r0, r5
    mov     r1, #NAME_ROW
    mov     r2, #DESIGN_NAME
    bl      write_about
    add     r0, r5, #HEALTH_CELLS - ROUNDS_TO_WIN
    mov     r7, #0
.Lwrite_side_star:
    cmp     r7, r6
    ldrlo   r3, =TEXT_YELLOW            @ a round won
    ldrhs   r3, =TEXT_GREY              @ a round still to win
    mov     r2, #CHAR_STAR
    bl      text_char
    add     r7, r7, #1
    cmp     r7, #ROUNDS_TO_WIN
    blo     .Lwrite_side_star

    ldr     r6, [r4, #ROBOT_DESIGN]
    ldr     r1, [r6, #DESIGN_ARMOUR]
    ldr     r0, [r4, #ROBOT_HEALTH]
    bic     r0, r0, r0, asr #31         @ below 0 shows as 0
    mov     r2, #8 * HEALTH_CELLS
    mla     r0, r2, r0, r1
    sub     r0, r0, #1                  @ round up: any health at all shows
    bl      udivide
    cmp     r0, #8 * HEALTH_CELLS / 4
    ldrhi   r3, =TEXT_GREEN
    ldrls   r3, =TEXT_RED
    orr     r2, r0, #HEALTH_CELLS << 16
    mov     r0, r5
    mov     r1, #HEALTH_ROW
    bl      text_bar

    ldr     r7, [r4, #ROBOT_SPIN]
    cmp     r7, #BITE_SPIN
    ldrhi   r3, =TEXT_YELLOW            @ yellow bites, grey only scrapes
    ldrls   r3, =TEXT_GREY
    mov     r2, #8 * SPIN_CELLS
    mul     r2, r7, r2
    mov     r2, r2, lsr #16
    orr     r2, r2, #SPIN_CELLS << 16
    mov     r0, r5
    mov     r1, #SPIN_ROW
    bl      text_bar
    ldr     r2, [r6, #DESIGN_RPM]
    mul     r2, r7, r2
    mov     r2, r2, lsr #16
    ldr     r3, =INK_WHITE
    ldr     r6, [r4, #ROBOT_MOTOR]
    orrs    r6, r6, r7
    beq     .Lwrite_side_off
    add     r0, r5, #HEALTH_CELLS - 4
    bl      text_number_right
    ldr     r2, =rpm_words
    ldr     r3, =INK_GREY
    b       .Lwrite_side_word
.Lwrite_side_off:
    add     r0, r5, #HEALTH_CELLS - 3
    ldr     r2, =off_words
.Lwrite_side_word:
    bl      text_print
    pop     {r4-r7, lr}
    bx      lr

@ write_meters: both robots' meters, and the clock.
@   changes: r0, r1, r2, r3, r12
write_meters:
    push    {r4, lr}
    ldr     r4, =INK_WHITE
    mov     r0, #0
    mov     r1, #SPIN_ROW
    mov     r2, #TEXT_COLUMNS
    mov     r3, #1
    bl      text_fill
    ldr     r4, =player_rounds
    ldr     r0, =player
    mov     r1, #PLAYER_COLUMN
    ldr     r2, [r4]
    ldr     r3, =TEXT_BLUE
    bl      write_side
    ldr     r0, =rival
    mov     r1, #RIVAL_COLUMN
    ldr     r2, [r4, #4]
    ldr     r3, =TEXT_RED
    bl      write_side
    pop     {r4, lr}
    ldr     r0, =workshop
    ldr     r0, [r0]
    ldr     r1, =game_state
    ldr     r1, [r1]
    cmp     r0, #1
    cmpne   r1, #STATE_VERDICT
    bxeq    lr
    push    {lr}
    ldr     r0, =fight_frames
    ldr     r0, [r0]
    ldr     r1, =ROUND_FRAMES + 59
    sub     r0, r1, r0
    mov     r1, #60
    bl      udivide
    mov     r2, r0
    mov     r0, #TEXT_COLUMNS / 2
    mov     r1, #NAME_ROW
    ldr     r3, =TEXT_WHITE
    pop     {lr}
    b       text_number_right

@ write_fight: the meters, any count, and what the player needs to be told.
@   changes: r0, r1, r2, r3, r12
write_fight:
    push    {lr}
    bl      write_meters
    bl      write_notice
    ldr     r0, =player
    bl      write_count
    pop     {lr}
    ldr     r0, =rival
    b       write_count

@ write_banner: the meters, and a line in a box over the arena.
@   in:      r0 = string
@   out:     r0 = next column, r1 = its row, r3 = style
@   changes: r2, r12
write_banner:
    push    {r0, lr}
    bl      write_meters
    ldr     r0, =banner_page
    bl      write_page
    pop     {r2, lr}
    mov     r1, #4
    ldr     r3, =INK_YELLOW
    b       text_centre

@ write_ready: what a newcomer needs to know, and 3, 2, 1.
@   changes: r0, r1, r2, r3, r12
write_ready:
    push    {lr}
    ldr     r0, =workshop
    ldr     r0, [r0]
    cmp     r0, #0
    ldreq   r0, =cup_advice_page
    ldrne   r0, =workshop_advice_page
    bl      write_page
    ldr     r0, =ready_words
    bl      write_banner
    ldr     r2, =state_frames
    ldr     r2, [r2]
    mov     r2, r2, lsr #BEAT_BITS
    rsb     r2, r2, #READY_FRAMES >> BEAT_BITS
    sub     r0, r0, #1
    pop     {lr}
    b       text_number

@ write_verdict: who took the round, and whether by a count.
@   changes: r0, r1, r2, r3, r12
write_verdict:
    push    {lr}
    ldr     r0, =player_count
    ldr     r0, [r0]
    ldr     r1, =rival_count
    ldr     r1, [r1]
    cmp     r0, #COUNT_FRAMES
    cmpne   r1, #COUNT_FRAMES
    ldreq   r0, =counted_out_page
    bleq    write_page
    pop     {lr}
    ldr     r0, =verdict
    ldr     r0, [r0]
    ldr     r1, =verdicts - 4 * VERDICT_PLAYER
    ldr     r0, [r1, r0, lsl #2]
    b       write_banner

@ write_paused: the keys of the pause, and which stages are in use.
@   changes: r0, r1, r2, r3, r12
write_paused:
    push    {lr}
    bl      write_meters
    ldr     r0, =keys
    ldr     r0, [r0]
    tst     r0, #KEY_R
    popne   {lr}
    bxne    lr                          @ stepping: keep the whole arena in view
    ldr     r0, =giving_up
    ldr     r0, [r0]
    cmp     r0, #0
    ldrne   r0, =give_up_page
    popne   {lr}
    bne     write_page
    ldr     r0, =paused_page
    bl      write_page
    ldr     r0, =sectors_only
    ldr     r0, [r0]
    ldr     r2, =stage_names
    ldr     r2, [r2, r0, lsl #2]
    mov     r0, #8
    mov     r1, #18
    ldr     r3, =INK_WHITE
    pop     {lr}
    b       text_print

@ write_champion: the winning end.
@   changes: r0, r1, r2, r3, r12
write_champion:
    ldr     r0, =champion_page
    b       write_ending

@ write_beaten: the losing end.
@   changes: r0, r1, r2, r3, r12
write_beaten:
    ldr     r0, =beaten_page
    b       write_ending

@ write_ending: a page, and the name of the robot on the stage.
@   in:      r0 = page
@   changes: r0, r1, r2, r3, r12
write_ending:
    push    {r4, lr}
    bl      write_page
    mov     r0, #2
    mov     r1, #15
    mov     r2, #DESIGN_NAME
    ldr     r3, =INK_YELLOW
    ldr     r4, =player
    bl      write_about
    pop     {r4, lr}
    bx      lr
    .ltorg
