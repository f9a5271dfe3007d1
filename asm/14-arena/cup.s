@ The way through the game: its states, and rounds, matches and the cup.
@ Each play_ routine runs one frame of one state.

    .equ STATE_TITLE,       0
    .equ STATE_CHOOSE,      1
    .equ STATE_VERSUS,      2
    .equ STATE_READY,       3           @ from here to STATE_VERDICT, the
    .equ STATE_FIGHT,       4           @ robots are in the arena
    .equ STATE_PAUSED,      5
    .equ STATE_VERDICT,     6
    .equ STATE_CHAMPION,    7
    .equ STATE_BEATEN,      8

    .equ ROUNDS_TO_WIN,     2
    .equ CUP_MATCHES,       3           @ eight robots, knocked out in pairs
    .equ BEAT_BITS,         5           @ "3, 2, 1" take 32 frames each
    .equ READY_FRAMES,      3 << BEAT_BITS
    .equ VERDICT_FRAMES,    150
    .equ SHOW_Y,            72          @ pixels: where robots stand in menus

    .section .rodata
reactions:                              @ the rival's, in each match
    .byte   40, 22, ACE_REACTION
    .balign 4

    .bss
    .balign 4
game_state:     .space 4
state_frames:   .space 4                @ frames spent in it
choice:         .space 4                @ the player's design
opponent:       .space 4                @ the rival's
met:            .space 4                @ a bit for each design seen in this cup
cup_match:      .space 4                @ matches won
player_rounds:  .space 4                @ rounds won in this match
rival_rounds:   .space 4
verdict:        .space 4                @ of the last round
workshop:       .space 4                @ 1: a parked rival and no clock
overlay_on:     .space 4
giving_up:      .space 4                @ 1: the pause asks whether to

    .text

@ begin_frame: forget the last frame's events, and count this one.
@   changes: r0, r1
begin_frame:
    ldr     r0, =events
    mov     r1, #0
    str     r1, [r0]
    ldr     r0, =state_frames
    ldr     r1, [r0]
    add     r1, r1, #1
    str     r1, [r0]
    bx      lr

@ go_to: change state.
@   in:      r0 = STATE_
@   changes: r1, r2
go_to:
    ldr     r1, =game_state
    mov     r2, #0
    stm     r1, {r0, r2}
    bx      lr

@ was_pressed: test keys that went down in this frame. "ne" means one did.
@   in:      r0 = KEY_ bits
@   out:     r1 = all the keys that went down
was_pressed:
    ldr     r1, =pressed
    ldr     r1, [r1]
    tst     r1, r0
    bx      lr

@ switch: flip a variable between 0 and 1 when a key goes down.
@   in:      r0 = KEY_ bit, r1 = address of the variable
@   changes: r2
switch:
    ldr     r2, =pressed
    ldr     r2, [r2]
    tst     r2, r0
    ldrne   r2, [r1]
    eorne   r2, r2, #1
    strne   r2, [r1]
    bx      lr

@ draw_opponent: start a match against a robot not yet met in this cup.
@   changes: r0, r1, r2, r3, r12
draw_opponent:
    push    {lr}
.Ldraw_opponent_again:
    mov     r0, #DESIGN_COUNT
    bl      random_below
    ldr     r1, =opponent
    ldr     r2, [r1, #4]                @ met
    mov     r3, #1
    tst     r2, r3, lsl r0
    bne     .Ldraw_opponent_again
    orr     r2, r2, r3, lsl r0
    stm     r1, {r0, r2}
    pop     {lr}
    b       new_match

@ new_match: set the score to nothing, and present the two robots.
@   changes: r0, r1, r2, r3, r12
new_match:
    push    {lr}
    ldr     r0, =player_rounds
    mov     r1, #0
    mov     r2, #0
    stm     r0, {r1, r2}
    mov     r0, #STATE_VERSUS
    bl      go_to
    ldr     r0, =choice
    ldm     r0, {r0, r1}
    pop     {lr}
    b       stand_pair

@ play_versus: wait for the player to be ready.
@   changes: r0, r1, r2, r3, r12
play_versus:
    push    {lr}
    bl      show_off
    mov     r0, #KEY_A | KEY_START
    bl      was_pressed
    pop     {lr}
    bxeq    lr
    b       start_round

@ start_round: bring in two mended robots and begin the count.
@   changes: r0, r1, r2, r3, r12
start_round:
    push    {lr}
    ldr     r0, =choice
    ldm     r0, {r0, r1}
    bl      new_round
    mov     r0, #EVENT_BEEP
    bl      report
    mov     r0, #STATE_READY
    pop     {lr}
    b       go_to

@ play_ready: count down, then switch on the weapons and wake the rival.
@   changes: r0, r1, r2, r3
play_ready:
    ldr     r0, =state_frames
    ldr     r3, [r0]
    tst     r3, #(1 << BEAT_BITS) - 1
    bxne    lr
    cmp     r3, #READY_FRAMES
    movlo   r0, #EVENT_BEEP
    blo     report
    push    {lr}
    mov     r0, #EVENT_GO
    bl      report
    mov     r0, #STATE_FIGHT
    bl      go_to
    pop     {lr}
    ldr     r0, =workshop
    ldr     r0, [r0]
    cmp     r0, #0
    bxne    lr
    ldr     r0, =cup_match
    ldr     r0, [r0]
    ldr     r1, =reactions
    ldrb    r1, [r1, r0]
    mov     r2, #1
    ldr     r0, =rival
    str     r1, [r0, #ROBOT_REACTION]
    str     r2, [r0, #ROBOT_MOTOR]
    ldr     r0, =player
    str     r2, [r0, #ROBOT_MOTOR]
    bx      lr
    .ltorg

@ play_fight: pause, or fight on.
@   changes: r0, r1, r2, r3, r12
play_fight:
    push    {lr}
    mov     r0, #KEY_SELECT
    ldr     r1, =overlay_on
    bl      switch
    mov     r0, #KEY_A
    ldr     r1, =player_motor
    bl      switch
    mov     r0, #KEY_L
    bl      was_pressed
    blne    turn_over
    mov     r0, #KEY_START
    bl      was_pressed
    pop     {lr}
    movne   r0, #STATE_PAUSED
    bne     go_to
    b       fight_on

@ turn_over: in the workshop, toss the player's robot through half a turn.
@   changes: r0, r1, r2
turn_over:
    ldr     r0, =player
    ldr     r1, =workshop
    ldr     r1, [r1]
    ldr     r2, [r0, #ROBOT_Z]
    cmp     r1, #1
    cmpeq   r2, #0
    bxne    lr
    mov     r1, #HOP_SPEED
    mov     r2, #(TURN / 2) >> HOP_BITS
    b       launch

@ fight_on: run one frame with the player's keys, and score a finished round.
@   changes: r0, r1, r2, r3, r12
fight_on:
    push    {r4, lr}
    ldr     r0, =keys
    ldr     r0, [r0]
    ldr     r1, =player
    str     r0, [r1, #ROBOT_KEYS]
    bl      fight_frame
    ldr     r4, =workshop
    ldr     r4, [r4]
    cmp     r4, #0
    ldrne   r1, =fight_frames
    ldrne   r0, [r1]
    andne   r0, r0, #0xff               @ the workshop's clock never runs out
    strne   r0, [r1]
    bl      judge
    cmp     r0, #VERDICT_NONE
    beq     .Lfight_on_done
    ldr     r1, =verdict
    str     r0, [r1]
    cmp     r0, #VERDICT_DRAW           @ a draw is fought again
    cmpne   r4, #1
    ldrne   r1, =player_rounds - 4 * VERDICT_PLAYER
    ldrne   r2, [r1, r0, lsl #2]
    addne   r2, r2, #1
    strne   r2, [r1, r0, lsl #2]
    ldr     r0, =player
    bl      switch_off
    ldr     r0, =rival
    bl      switch_off
    mov     r0, #EVENT_WRECK
    bl      report
    mov     r0, #STATE_VERDICT
    bl      go_to
.Lfight_on_done:
    pop     {r4, lr}
    bx      lr

@ switch_off: make a robot harmless at the end of a round.
@   in:      r0 = robot
@   changes: r1
switch_off:
    mov     r1, #0
    str     r1, [r0, #ROBOT_KEYS]
    str     r1, [r0, #ROBOT_MOTOR]
    str     r1, [r0, #ROBOT_REACTION]
    ldr     r1, [r0, #ROBOT_SPIN]
    mov     r1, r1, lsr #1
    str     r1, [r0, #ROBOT_SPIN]
    bx      lr

@ play_paused: R runs a single frame, and L switches the fast stage off and on.
@ B is also the dash, so it only asks whether to give up, and A answers.
@   changes: r0, r1, r2, r3, r12
play_paused:
    push    {lr}
    mov     r0, #KEY_SELECT
    ldr     r1, =overlay_on
    bl      switch
    mov     r0, #KEY_L
    ldr     r1, =sectors_only
    bl      switch
    mov     r0, #KEY_R
    bl      was_pressed
    pop     {lr}
    ldr     r2, =giving_up
    ldr     r3, [r2]                    @ r3 = 1 if the question is on show
    cmp     r1, #0
    bxeq    lr
    cmp     r1, #KEY_B
    eoreq   r0, r3, #1
    movne   r0, #0                      @ any other key takes the question away
    str     r0, [r2]
    tst     r1, #KEY_R
    bne     fight_on
    tst     r1, #KEY_START
    movne   r0, #STATE_FIGHT
    bne     go_to
    cmp     r1, #KEY_A
    cmpeq   r3, #1
    beq     go_to_title
    bx      lr

@ play_verdict: let the robots come to rest, then see what the score means.
@   changes: r0, r1, r2, r3, r12
play_verdict:
    ldr     r0, =state_frames
    ldr     r0, [r0]
    cmp     r0, #VERDICT_FRAMES
    blo     fight_frame
    ldr     r0, =cup_match
    ldm     r0, {r1-r3}                 @ the match, and the rounds of each side
    cmp     r3, #ROUNDS_TO_WIN
    movhs   r3, #STATE_BEATEN
    movhs   r0, #EVENT_LOSE
    bhs     .Lplay_verdict_ending
    cmp     r2, #ROUNDS_TO_WIN
    blo     start_round
    add     r1, r1, #1
    str     r1, [r0]
    cmp     r1, #CUP_MATCHES
    blo     draw_opponent
    mov     r3, #STATE_CHAMPION
    mov     r0, #EVENT_WIN
.Lplay_verdict_ending:
    push    {lr}
    bl      report
    mov     r0, r3
    bl      go_to
    ldr     r1, =choice
    cmp     r0, #STATE_CHAMPION
    ldreq   r1, [r1]
    ldrne   r1, [r1, #4]                @ the winner takes the stage
    ldr     r0, =player
    ldr     r2, =MIDDLE_X | SHOW_Y << 16
    mov     r3, #TURN * 3 / 4
    pop     {lr}
    b       make_robot
    .ltorg
