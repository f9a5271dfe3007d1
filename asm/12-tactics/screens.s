@ screens.s: the title, the pause, the ending and the bag.

    .equ    LAST_SEED,           99
    .equ    ENDING_PAUSE,        30  @ frames before the ending takes a button

    .bss
asking:             .space  4           @ 1 while the title asks for a yes or no

    .section .rodata
text_controls:
    .ascii  "Pad    walk, or strike\n"
    .ascii  "A      strike, take, rest\n"
    .ascii  "B      choose where to go\n"
    .ascii  "R      cast a power\n"
    .ascii  "L      show what foes know\n"
    .asciz  "Select bag    Start pause"
text_goal:          .asciz  "Take the three kings' gems"
text_world:         .asciz  "\205 World "
text_begin:         .asciz  " \206   Start: play"
text_go_on:         .asciz  " \206  Start: go on"
text_afresh:        .asciz  "Saved game.  Select: anew"
text_replace:
    .ascii  "There is room for only one.\n"
    .asciz  "A new game replaces it, at\nits first gem."
text_is_saved:      .asciz  " has a saved game"
text_saved_world:   .asciz  "World "
text_yes_or_no:     .asciz  "A: new game    B: back"
text_loading:       .asciz  "Unfolding the world..."
text_paused:        .asciz  "Paused"
text_resume:        .asciz  "Start: go on    L+R: quit"
text_won:           .asciz  "The three gems are yours!"
text_lost:          .asciz  "The slimes have won."
text_totals:        .asciz  "Gems\nRounds\nFoes felled"
text_again:         .asciz  "Start: again Select: title"

    .text
@ show_title: the title lies over the spot where four biomes meet.
@   changes: r0-r3, r12
show_title:
    push    {r4-r6, lr}
    bl      choose_world
    mov     r0, #0
    put     r0, overlay
    ldr     r0, =WORLD_MIDDLE
    add     r1, r0, #2
    bl      camera_to
    ldr     r0, =camera_x
    ldmia   r0, {r4, r5}
    mov     r4, r4, asr #4
    mov     r5, r5, asr #4
    mov     r6, #VIEW_COLUMNS * VIEW_ROWS - 1
.Lshow_title_cell:
    and     r0, r6, #VIEW_COLUMNS - 1
    add     r0, r0, r4
    add     r1, r5, r6, lsr #4
    push    {r0, r1}
    far_call terrain_at
    orr     r2, r0, #LIT
    pop     {r0, r1}
    far_call cell_at
    strb    r2, [r1]
    subs    r6, r6, #1
    bge     .Lshow_title_cell
    ldr     r0, =tune_road
    bl      play_tune
    mov     r0, #TITLE
    pop     {r4-r6, lr}
    b       enter
    .ltorg

@ title_start: go on with this world's saved game. A new one would replace the
@ only checkpoint, so ask first, if that is unfinished.
@   in:      r0 = keys pressed
@   changes: r0-r3, r12
title_start:
    get     r1, checkpoint + K_GEMS
    cmp     r1, #0
    cmpne   r1, #GEMS
    beq     new_game
    get     r1, checkpoint + K_SEED
    get     r2, seed
    tst     r0, #KEY_SELECT
    cmpeq   r1, r2
    beq     resume_game
    mov     r0, #1
    b       ask

@ title_answer: wait for the yes or the no.
@   in:      r0 = keys pressed
@   changes: r0-r3, r12
title_answer:
    tst     r0, #KEY_A
    bne     new_game
    tst     r0, #KEY_B
    bxeq    lr
    mov     r0, #0
@ ask: show the question, or take it away.
@   in:      r0 = 1 or 0
@   changes: r0-r3, r12
ask:
    put     r0, asking
    mov     r0, #TITLE
    b       enter
    .ltorg

@ title_update: left and right choose the world.
@   changes: r0-r3, r12
title_update:
    get     r0, pressed
    get     r1, asking
    cmp     r1, #0
    bne     title_answer
    tst     r0, #KEY_START | KEY_A | KEY_SELECT
    bne     title_start
    get     r1, repeated
    tst     r1, #KEY_LEFT | KEY_RIGHT
    bxeq    lr
    get     r0, seed
    tst     r1, #KEY_RIGHT
    addne   r0, r0, #1
    subeq   r0, r0, #1
    cmp     r0, #1
    movlt   r0, #LAST_SEED
    cmp     r0, #LAST_SEED
    movgt   r0, #1
    put     r0, seed
    b       show_title
    .ltorg

@ controls_box: a panel with a heading and the controls.
@   in:      r1 = top row, r2 = heading
@   changes: r0-r3, r12
controls_box:
    push    {r4, r5, lr}
    mov     r4, r1
    mov     r5, r2
    mov     r0, #1
    mov     r2, #28
    mov     r3, #12
    bl      text_box
    add     r1, r4, #1
    mov     r2, r5
    ldr     r3, =YELLOW_INK
    bl      text_centre
    mov     r0, #2
    add     r1, r4, #3
    ldr     r2, =text_controls
    ldr     r3, =WHITE_INK
    pop     {r4, r5, lr}
    b       text_print
    .ltorg

@ title_text: the goal, the controls and the world's number.
@   changes: r0-r3, r12
title_text:
    get     r0, asking
    cmp     r0, #0
    bne     question_text
    push    {lr}
    mov     r1, #8
    ldr     r2, =text_goal
    bl      controls_box
    mov     r0, #2
    mov     r1, #18
    ldr     r2, =text_world
    ldr     r3, =YELLOW_INK
    bl      text_print
    get     r2, seed
    bl      text_number
    push    {r0, r1}
    bl      checkpoint_gems
    cmp     r0, #0
    pop     {r0, r1}
    ldreq   r2, =text_begin
    beq     .Ltitle_text_last
    ldr     r2, =text_go_on
    bl      text_print
    mov     r0, #2
    mov     r1, #17
    ldr     r2, =text_afresh
.Ltitle_text_last:
    pop     {lr}
    b       text_print
    .ltorg

@ question_text: what a new game would cost.
@   changes: r0-r3, r12
question_text:
    push    {lr}
    mov     r0, #0
    mov     r1, #9
    mov     r2, #TEXT_COLUMNS
    mov     r3, #9
    bl      text_box
    mov     r0, #2
    mov     r1, #10
    ldr     r2, =text_saved_world
    ldr     r3, =YELLOW_INK
    bl      text_print
    get     r2, checkpoint + K_SEED
    bl      text_number
    ldr     r2, =text_is_saved
    bl      text_print
    mov     r1, #16
    ldr     r2, =text_yes_or_no
    bl      text_centre
    mov     r0, #2
    mov     r1, #12
    ldr     r2, =text_replace
    ldr     r3, =WHITE_INK
    pop     {lr}
    b       text_print
    .ltorg

@ title_figures: the logo, and the cast under it.
@   changes: r0-r3, r12
title_figures:
    push    {r4, lr}
    mov     r4, #0
.Ltitle_figures_logo:
    mov     r2, r4
    ldr     r3, =logo_frames
    bl      frame_of
    mov     r0, r4, lsl #6
    add     r0, r0, #24
    mov     r1, #6
    ldr     r3, =LOGO_SHAPE
    bl      sprite_add
    add     r4, r4, #1
    cmp     r4, #LOGO_COUNT
    blo     .Ltitle_figures_logo
    mov     r4, #0
.Ltitle_figures_actor:
    get     r0, clock
    add     r0, r0, r4, lsl #2
    and     r0, r0, #16
    mov     r2, r4, lsl #1
    add     r2, r2, r0, lsr #4
    ldr     r3, =actors_frames
    bl      frame_of
    mov     r1, #20
    mul     r0, r4, r1
    add     r0, r0, #14
    mov     r1, #45
    ldr     r3, =ACTORS_SHAPE
    cmp     r4, #BOAR - 1
    addhs   r0, r0, #16
    orrhs   r3, r3, #SPRITE_FLIP_X
    bl      sprite_add
    add     r4, r4, #1
    cmp     r4, #KING
    blo     .Ltitle_figures_actor
    pop     {r4, lr}
    bx      lr
    .ltorg

@ loading_text: shown while the window is first filled.
@   changes: r0-r3, r12
loading_text:
    mov     r1, #9
    ldr     r2, =text_loading
    ldr     r3, =TEXT_WHITE
    b       text_centre
    .ltorg

@ begin_play: the world is ready.
@   changes: r0-r3, r12
begin_play:
    push    {lr}
    ldr     r0, =hero
    ldmib   r0, {r0, r1}
    bl      camera_to
    pop     {lr}
    ldr     r0, =text_goal
    b       say
    .ltorg

@ paused_update: wait for Start, or give up.
@   changes: r0-r3, r12
paused_update:
    get     r1, keys
    cmp     r1, #KEY_L | KEY_R
    beq     show_title
    get     r1, pressed
    tst     r1, #KEY_START | KEY_B
    bxeq    lr
    mov     r0, #HERO_TURN
    b       enter
    .ltorg

@ paused_text: the controls again, and the legend.
@   changes: r0-r3, r12
paused_text:
    push    {lr}
    bl      print_status
    mov     r1, #NEWS_ROW
    bl      strip
    mov     r1, #NEWS_ROW + 1 - LEGEND_ROWS
    bl      print_legend
    mov     r1, #1
    ldr     r2, =text_paused
    bl      controls_box
    mov     r1, #11
    ldr     r2, =text_resume
    ldr     r3, =YELLOW_INK
    pop     {lr}
    b       text_centre
    .ltorg

@ end_game: show the ending.
@   in:      r0 = WON or LOST
@   changes: r0-r3, r12
end_game:
    push    {r4, lr}
    mov     r4, r0
    bl      enter
    mov     r0, #ENDING_PAUSE
    put     r0, beat
    mov     r0, #0
    bl      play_tune
    cmp     r4, #WON
    ldreq   r0, =sfx_win
    ldrne   r0, =sfx_lose
    pop     {r4, lr}
    b       sound_play
    .ltorg

@ ending_update: play again, from the last gem if there is one, or go
@ back to the title.
@   changes: r0-r3, r12
ending_update:
    get     r0, beat
    cmp     r0, #0
    bxne    lr
    get     r0, pressed
    tst     r0, #KEY_SELECT
    bne     show_title
    tst     r0, #KEY_START
    bxeq    lr
    get     r0, gems_saved
    cmp     r0, #0
    beq     new_game
    b       resume_game
    .ltorg

@ ending_text: how it went.
@   changes: r0-r3, r12
ending_text:
    push    {lr}
    bl      print_status
    mov     r0, #1
    mov     r1, #10
    mov     r2, #28
    mov     r3, #9
    bl      text_box
    get     r0, state
    cmp     r0, #WON
    ldreq   r2, =text_won
    ldreq   r3, =TEXT_GREEN | TEXT_PANEL
    ldrne   r2, =text_lost
    ldrne   r3, =TEXT_RED | TEXT_PANEL
    mov     r1, #11
    bl      text_centre
    mov     r0, #6
    mov     r1, #13
    ldr     r2, =text_totals
    ldr     r3, =WHITE_INK
    bl      text_print
    mov     r0, #23
    mov     r1, #13
    get     r2, gems
    bl      text_number_right
    mov     r0, #23
    mov     r1, #14
    get     r2, round
    bl      text_number_right
    mov     r0, #23
    mov     r1, #15
    get     r2, slain
    bl      text_number_right
    mov     r1, #17
    ldr     r2, =text_again
    ldr     r3, =YELLOW_INK
    pop     {lr}
    b       text_centre
    .ltorg
