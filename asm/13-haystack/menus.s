@ menus.s: the title, the pause menu and the shop.

    .equ    CONFIRM,        KEY_A | KEY_START
    .equ    NOTHING,        -1          @ from run_menu

    .text
    .balign 4

@ run_menu: move the choice with Up and Down, and draw an arrow beside it.
@   in:      r0 = column, r1 = row of the first line, r2 = lines
@   out:     r0 = the line confirmed in this frame, or NOTHING
@   changes: r1, r2, r3, r12
run_menu:
    push    {r4-r6, lr}
    ldr     r12, =choice
    ldr     r4, [r12]
    ldr     r5, =repeated
    ldr     r5, [r5]
    tst     r5, #KEY_UP
    subne   r4, r4, #1
    tst     r5, #KEY_DOWN
    addne   r4, r4, #1
    cmp     r4, r2
    moveq   r4, #0
    subhi   r4, r2, #1                  @ -1, read as unsigned, is higher
    str     r4, [r12]
    add     r1, r1, r4
    mov     r2, #CHAR_RIGHT
    ldr     r3, =GOLD
    bl      text_char
    tst     r5, #KEY_UP | KEY_DOWN
    ldrne   r0, =sfx_move
    blne    sound_play
    tst     r5, #CONFIRM
    movne   r0, r4
    moveq   r0, #NOTHING
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

    .macro  box column, row, width, height
    mov     r0, #\column
    mov     r1, #\row
    mov     r2, #\width
    mov     r3, #\height
    bl      text_box
    .endm

@ show_controls: the panel that lists the buttons.
@   changes: r0, r1, r2, r3, r12
show_controls:
    push    {lr}
    box     0, 13, 30, 7
    say     1, 14, GOLD, "\205\206\nA\nB\nR\nSELECT"
    say     8, 14, PLAIN, "walk and climb\ndig; aim with \203\204"
    say     8, 16, PLAIN, "jump\nturn\nshop"
    say     14, 17, GOLD, "L\nSTART"
    say     20, 17, PLAIN, "next tool\npause"
    pop     {lr}
    bx      lr
    .ltorg

@ enter_title: go to the title, where a stack is piled up for show.
@   changes: r0, r1, r2, r3, r12
enter_title:
    push    {lr}
    ldr     r2, =game
    mov     r0, #1
    str     r0, [r2, #at_day]
    ldr     r0, =FIRST_DAY
    str     r0, [r2, #at_daylight]
    mov     r0, #GRID_SIDE / 2
    str     r0, [r2, #at_depth]
    mov     r0, #52
    mov     r1, #40
    ldr     r2, =camera
    stmia   r2, {r0, r1}
    mov     r0, #TITLE
    bl      enter_state
    ldr     r0, =newest_slot
    ldr     r0, [r0]
    cmp     r0, #NO_SLOT
    movne   r0, #1                      @ offer the saved game first
    ldrne   r1, =choice
    strne   r0, [r1]
    ldr     r0, =work_melody
    ldr     r1, =work_bass
    bl      music_play
    pop     {lr}
    bx      lr
    .ltorg

@ title_frame: the state that offers a new game, or the saved one.
@   changes: r0, r1, r2, r3, r12
title_frame:
    push    {r4, lr}
    bl      count_frame
    ldr     r0, =heap_row
    bl      prepare_rows
    bleq    redraw_dirty
    mov     r4, #0
.Ltitle_frame_part:
    mov     r0, r4, lsl #6
    add     r0, r0, #24
    mov     r1, #6
    ldr     r2, =LOGO_LEFT
    add     r2, r2, r4, lsl #5          @ 32 tiles each
    ldr     r3, =SPRITE_64X32
    bl      sprite_add
    add     r4, r4, #1
    cmp     r4, #LOGO_COUNT
    blo     .Ltitle_frame_part
    bl      show_controls
    box     1, 7, 28, 6
    say     3, 8, GOLD, "Find the needle by dusk!"
    say     11, 10, PLAIN, "New game"
    say     11, 11, FAINT, "Continue"
    ldr     r0, =newest_slot
    ldr     r0, [r0]
    cmp     r0, #NO_SLOT
    mov     r2, #1
    beq     .Ltitle_frame_menu
    say     11, 11, PLAIN, "Continue"
    mov     r2, #2
.Ltitle_frame_menu:
    mov     r0, #9
    mov     r1, #10
    bl      run_menu
    movs    r4, r0
    bmi     .Ltitle_frame_done
    ldr     r0, =sfx_select
    bl      sound_play
    cmp     r4, #0
    bleq    start_game
    cmp     r4, #1
    moveq   r0, #LOADING
    bleq    enter_state
.Ltitle_frame_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ show_waiting: a meter for heaping or loading.
@   changes: r0, r1, r2, r3, r12
show_waiting:
    push    {lr}
    box     7, 8, 16, 4
    say     8, 9, PLAIN, "Stacking hay"
    ldr     r2, =rows_ready
    ldr     r2, [r2]
    add     r2, r2, r2, lsl #2
    mov     r2, r2, lsr #1
    bl      show_meter
    pop     {lr}
    bx      lr
    .ltorg

@ show_meter: the bar in the box of show_waiting or saving_frame.
@   in:      r2 = pixels filled, of 112
@   changes: r0, r1, r2, r3, r12
show_meter:
    mov     r0, #8
    mov     r1, #10
    orr     r2, r2, #14 << 16
    ldr     r3, =TEXT_YELLOW
    b       text_bar
    .ltorg

@ paused_frame: the state that stops the sun, and offers to save.
@   changes: r0, r1, r2, r3, r12
paused_frame:
    push    {r4, lr}
    bl      show_field
    bl      show_controls
    box     7, 4, 16, 7
    say     12, 5, GOLD, "Paused"
    say     10, 7, PLAIN, "Back to work\nSave\nQuit"
    mov     r0, #8
    mov     r1, #7
    mov     r2, #3
    bl      run_menu
    ldr     r1, =pressed
    ldr     r1, [r1]
    tst     r1, #KEY_B | KEY_START
    movne   r0, #0                      @ these two always go back
    mov     r4, r0
    cmp     r4, #0
    moveq   r0, #PLAYING
    bleq    enter_state
    cmp     r4, #1
    bleq    enter_saving
    cmp     r4, #2
    bleq    enter_title
    pop     {r4, lr}
    bx      lr
    .ltorg

@ enter_saving: start a save, if there is a chip to hold it.
@   changes: r0, r1, r2, r3, r12
enter_saving:
    ldr     r0, =has_flash
    ldr     r0, [r0]
    cmp     r0, #0
    ldreq   r0, =no_flash_notice
    beq     leave_saving
    push    {lr}
    bl      start_save
    pop     {lr}
    mov     r0, #SAVING
    b       enter_state
    .ltorg

@ leave_saving: go back to work, and say how the save went.
@   in:      r0 = the notice
@   changes: r0, r1, r2, r3, r12
leave_saving:
    push    {lr}
    mov     r1, #NO_NUMBER
    bl      post_notice
    pop     {lr}
    mov     r0, #PLAYING
    b       enter_state

@ saving_frame: the state in which only the save moves on.
@   changes: r0, r1, r2, r3, r12
saving_frame:
    push    {r4, lr}
    bl      show_field
    box     7, 8, 16, 4
    say     8, 9, PLAIN, "Saving"
    ldr     r2, =save_written
    ldr     r2, [r2]
    ldr     r0, =(112 << 16) / GAME_BYTES
    mul     r1, r2, r0
    mov     r2, r1, lsr #16
    bl      show_meter
    bl      save_step
    cmp     r0, #SAVE_DONE
    blo     .Lsaving_frame_done
    ldreq   r4, =saved_notice
    ldreq   r0, =sfx_select
    ldrne   r4, =save_failed_notice
    ldrne   r0, =sfx_deny
    bl      sound_play
    mov     r0, r4
    bl      leave_saving
.Lsaving_frame_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ shop_frame: the state that sells tools. The sun waits.
@   changes: r0, r1, r2, r3, r12
shop_frame:
    push    {r4, lr}
    bl      show_field
    box     2, 2, 26, 15
    say     4, 3, GOLD, "Farm shop"
    say     17, 3, FAINT, "B: leave"
    mov     r4, #0
.Lshop_frame_item:
    mov     r0, r4
    bl      show_item
    add     r4, r4, #1
    cmp     r4, #ITEM_COUNT
    blo     .Lshop_frame_item
    ldr     r4, =choice
    ldr     r4, [r4]
    mov     r0, #32
    mov     r1, #108 - TEXT_LIFT
    ldr     r2, =item_pictures
    ldr     r2, [r2, r4, lsl #2]
    mov     r3, #SPRITE_16X16
    bl      sprite_add
    mov     r0, #7
    mov     r1, #13
    ldr     r2, =item_blurbs
    ldr     r2, [r2, r4, lsl #2]
    ldr     r3, =PLAIN
    bl      text_print

    mov     r0, #4
    mov     r1, #5
    mov     r2, #ITEM_COUNT
    bl      run_menu
    ldr     r1, =pressed
    ldr     r1, [r1]
    tst     r1, #KEY_B | KEY_SELECT | KEY_START
    bne     .Lshop_frame_leave
    cmp     r0, #NOTHING
    beq     .Lshop_frame_done
    bl      buy
    movs    r4, r0
    ldrne   r0, =sfx_power
    ldreq   r0, =sfx_deny
    bl      sound_play
    cmp     r4, #0
    beq     .Lshop_frame_done
.Lshop_frame_leave:
    mov     r0, #PLAYING
    bl      enter_state
.Lshop_frame_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ show_item: a line of the shop: the name, and the price unless it is owned.
@   in:      r0 = item
@   changes: r0, r1, r2, r3, r12
show_item:
    push    {r4, r5, lr}
    mov     r4, r0
    add     r1, r4, #5
    mov     r0, #6
    ldr     r2, =item_names
    ldr     r2, [r2, r4, lsl #2]
    ldr     r3, =PLAIN
    bl      text_print
    mov     r0, #21
    ldr     r3, =GOOD
    ldr     r5, =game
    ldr     r12, [r5, #at_owned]
    mov     r12, r12, lsr r4
    tst     r12, #1
    ldrne   r2, =owned_label
    bne     .Lshow_item_label
    ldr     r3, =GOLD
    cmp     r4, #ITEM_CROW
    bne     .Lshow_item_price
    ldr     r2, [r5, #at_daylight]
    sub     r2, r2, #CROW_FRAMES
    cmp     r2, #LAST_LIGHT
    ldrge   r2, =crow_label
    ldrlt   r2, =asleep_label
    ldrlt   r3, =FAINT
    b       .Lshow_item_label
.Lshow_item_price:
    ldr     r2, =prices
    ldr     r4, [r2, r4, lsl #2]
    ldr     r2, [r5, #at_money]
    cmp     r2, r4
    ldrlo   r3, =FAINT                  @ too dear for now
    mov     r2, #CHAR_COIN
    bl      text_char
    mov     r2, r4
    bl      text_number
    b       .Lshow_item_done
.Lshow_item_label:
    bl      text_print
.Lshow_item_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

    .section .rodata
    .balign 4
item_pictures:
    .word   THINGS_HANDS, THINGS_FORK, THINGS_SCYTHE, THINGS_VACUUM
    .word   THINGS_DETECTOR, THINGS_HORSESHOE, THINGS_CROW
item_blurbs:
    .word   .Lblurb_hands, .Lblurb_fork, .Lblurb_scythe, .Lblurb_vacuum
    .word   .Lblurb_detector, .Lblurb_magnet, .Lblurb_crow
.Lblurb_hands:  .asciz  "Free, and itchy.\n1,000 pieces of hay\nearn one coin."
.Lblurb_fork:   .asciz  "Digs a tunnel twice\nas roomy."
.Lblurb_scythe: .ascii  "Cuts low and wide.\nUndercut the stack\n"
                .asciz  "and stand clear!"
.Lblurb_vacuum: .asciz  "Swallows hay as fast\nas you can walk."
.Lblurb_detector:
                .ascii  "Beeps within 14\nsteps of the needle,\n"
                .asciz  "faster when nearer."
.Lblurb_magnet: .ascii  "Warmer or colder, as\nyou walk. It cannot\n"
                .asciz  "tell up from down."
.Lblurb_crow:   .asciz  "She knows how far\nthe needle is, but\nshe does go on."
owned_label:    .asciz  "yours"
crow_label:     .asciz  "20 sec"
asleep_label:   .asciz  "asleep"
saved_notice:   .asciz  "Saved."
save_failed_notice: .asciz "Not saved: the chip failed."
no_flash_notice: .asciz "Not saved: no 128K flash."

    .text
