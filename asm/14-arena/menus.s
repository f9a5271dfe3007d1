@ The states in which robots only stand on show: title, choosing and endings.

    .equ SHOW_SPIN,         256         @ slow enough to admire the teeth

    .text

@ stand_pair: put two robots on show, face to face.
@   in:      r0 = design on the left, r1 = design on the right
@   changes: r0, r1, r2, r3, r12
stand_pair:
    push    {r1, lr}
    mov     r1, r0
    ldr     r0, =player
    ldr     r2, =52 | SHOW_Y << 16
    mov     r3, #0
    bl      make_robot
    pop     {r1, lr}
    ldr     r0, =rival
    ldr     r2, =188 | SHOW_Y << 16
    mov     r3, #TURN / 2
    b       make_robot

@ show_off: turn both weapons slowly, for a menu.
@   changes: r0, r1, r2, r3
show_off:
    push    {r4, lr}
    mov     r4, #SHOW_SPIN
    ldr     r0, =player
    str     r4, [r0, #ROBOT_SPIN]
    bl      turn_weapon
    ldr     r0, =rival
    str     r4, [r0, #ROBOT_SPIN]
    pop     {r4, lr}
    b       turn_weapon

@ go_to_title: leave whatever is going on.
@   changes: r0, r1, r2, r3, r12
go_to_title:
    push    {lr}
    mov     r0, #STATE_TITLE
    bl      go_to
    mov     r0, #0
    ldr     r1, =sectors_only
    str     r0, [r1]
    mov     r1, #2
    pop     {lr}
    b       stand_pair

@ play_title: Start enters the cup, and Select the workshop.
@   changes: r0, r1, r2, r3, r12
play_title:
    push    {r4, lr}
    bl      show_off
    mov     r0, #KEY_START | KEY_SELECT
    bl      was_pressed
    beq     .Lplay_title_done
    tst     r1, #KEY_START
    movne   r2, #0
    moveq   r2, #1
    mov     r3, r2
    ldr     r0, =workshop
    stm     r0, {r2, r3}                @ the overlay starts on in the workshop
    mov     r0, #STATE_CHOOSE
    bl      go_to
    ldr     r0, =choice
    ldr     r0, [r0]
    mov     r1, r0
    bl      stand_pair
.Lplay_title_done:
    pop     {r4, lr}
    bx      lr

@ play_choose: Left and Right go through the designs.
@   changes: r0, r1, r2, r3, r12
play_choose:
    push    {r4, r5, lr}
    bl      show_off
    ldr     r5, =choice
    ldr     r4, [r5]                    @ r4 = the design
    mov     r0, #KEY_LEFT | KEY_RIGHT
    bl      was_pressed
    beq     .Lplay_choose_confirm
    tst     r1, #KEY_RIGHT
    addne   r4, r4, #1
    addeq   r4, r4, #DESIGN_COUNT - 1
    cmp     r4, #DESIGN_COUNT
    subhs   r4, r4, #DESIGN_COUNT
    str     r4, [r5]
    mov     r0, r4
    mov     r1, r4
    bl      stand_pair
    mov     r0, #EVENT_BEEP
    bl      report
    b       .Lplay_choose_done
.Lplay_choose_confirm:
    tst     r1, #KEY_B
    blne    go_to_title
    mov     r0, #KEY_A | KEY_START
    bl      was_pressed
    beq     .Lplay_choose_done
    ldr     r0, =state_frames           @ how long you took decides the draw
    ldr     r0, [r0]
    bl      random_seed
    mov     r1, #1
    mov     r1, r1, lsl r4
    mov     r2, #0
    ldr     r0, =met
    stm     r0, {r1, r2}                @ and cup_match
    bl      draw_opponent
.Lplay_choose_done:
    pop     {r4, r5, lr}
    bx      lr

@ play_beaten: A fights the lost match again.
@   changes: r0, r1, r2, r3, r12
play_beaten:
    ldr     r0, =pressed
    ldr     r0, [r0]
    tst     r0, #KEY_A
    bne     new_match
    b       play_champion

@ play_champion: Start goes back to the title.
@   changes: r0, r1, r2, r3, r12
play_champion:
    ldr     r0, =pressed
    ldr     r0, [r0]
    tst     r0, #KEY_START
    bne     go_to_title
    b       show_off
    .ltorg
