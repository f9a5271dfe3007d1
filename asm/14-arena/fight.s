@ One round: its start, its frames, and who won it.

    .equ ROUND_FRAMES,  45 * 60
    .equ START_GAP,     76              @ pixels from the middle
    .equ ACE_REACTION,  8               @ frames: the computer at its best

    .equ VERDICT_NONE,      0           @ still fighting
    .equ VERDICT_PLAYER,    1
    .equ VERDICT_RIVAL,     2
    .equ VERDICT_DRAW,      3

    .bss
    .balign 4
fight_frames:   .space 4                @ frames since the round began
events:         .space 4                @ EVENT_ bits of this frame

    .text

@ report: tell the sparks and the sound that something happened.
@   in:      r0 = EVENT_ bit
@   changes: r1, r2
report:
    ldr     r1, =events
    ldr     r2, [r1]
    orr     r2, r2, r0
    str     r2, [r1]
    bx      lr
    .ltorg

@ new_round: put two fresh robots on their squares.
@   in:      r0 = the player's design, r1 = the rival's
@   changes: r0, r1, r2, r3, r12
new_round:
    push    {r4-r6, lr}
    ldr     r4, =player
    ldr     r5, =rival
    mov     r6, r1
    mov     r1, r0
    mov     r0, r4
    ldr     r2, =(MIDDLE_X - START_GAP) | MIDDLE_Y << 16
    mov     r3, #0
    bl      make_robot
    mov     r0, r5
    mov     r1, r6
    ldr     r2, =(MIDDLE_X + START_GAP) | MIDDLE_Y << 16
    mov     r3, #TURN / 2
    bl      make_robot
    ldr     r0, [r4, #ROBOT_DESIGN]
    ldr     r0, [r0, #DESIGN_MASS]
    ldr     r1, [r5, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_MASS]
    add     r1, r1, r0
    mov     r0, r0, lsl #8
    bl      udivide                     @ the heavier we are, the more it gives
    str     r0, [r5, #ROBOT_GIVE]
    rsb     r0, r0, #256
    str     r0, [r4, #ROBOT_GIVE]
    ldr     r0, =fight_frames
    mov     r1, #0
    str     r1, [r0]
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ move_robot: one frame of a robot, as if it were alone in the world.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
move_robot:
    push    {r4, lr}
    mov     r4, r0
    bl      run_motor
    bl      count_timers_down
    bl      drive
    mov     r0, r4
    ldr     r1, [r4, #ROBOT_Z]
    cmp     r1, #0
    ldrne   r1, =fly
    ldreq   r1, =lie
    mov     lr, pc
    bx      r1
    mov     r0, r4
    bl      turn_weapon
    mov     r0, r4
    bl      place_robot
    pop     {r4, lr}
    bx      lr

@ fight_frame: one frame of the fight.
@   changes: r0, r1, r2, r3, r12
fight_frame:
    push    {r4, r5, lr}
    ldr     r1, =fight_frames
    ldr     r0, [r1]
    add     r0, r0, #1
    str     r0, [r1]
    tst     r0, #1                      @ take turns at going first, to be fair
    ldreq   r4, =player
    ldreq   r5, =rival
    ldrne   r4, =rival
    ldrne   r5, =player
    mov     r0, r4
    mov     r1, r5
    bl      computer_keys
    mov     r0, r5
    mov     r1, r4
    bl      computer_keys
    mov     r0, r4
    bl      move_robot
    mov     r0, r5
    bl      move_robot
    ldm     r4, {r0, r1}
    ldm     r5, {r2, r3}
    subs    r0, r0, r2
    rsbmi   r0, r0, #0
    subs    r1, r1, r3
    rsbmi   r1, r1, #0
    cmp     r0, #2 * ROBOT_REACH << 16
    cmplo   r1, #2 * ROBOT_REACH << 16
    movlo   r0, r4
    movlo   r1, r5
    bllo    meet_robot                  @ only if they are near enough to touch
    mov     r0, r4
    bl      meet_walls
    mov     r0, r5
    bl      meet_walls
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ judge: end the round at a knock-out, at the end of a count, or when time is
@ up. The robot with the larger share of its health left wins.
@   out:     r0 = VERDICT_
@   changes: r1, r2, r3
judge:
    ldr     r2, =player
    ldr     r3, =rival
    ldr     r0, [r2, #ROBOT_COUNT]
    cmp     r0, #COUNT_FRAMES
    ldrlo   r0, [r2, #ROBOT_HEALTH]
    movhs   r0, #0                      @ counted out is as bad as wrecked
    ldr     r1, [r3, #ROBOT_COUNT]
    cmp     r1, #COUNT_FRAMES
    ldrlo   r1, [r3, #ROBOT_HEALTH]
    movhs   r1, #0
    ldr     r2, [r2, #ROBOT_DESIGN]
    ldr     r3, [r3, #ROBOT_DESIGN]
    ldr     r2, [r2, #DESIGN_ARMOUR]
    ldr     r3, [r3, #DESIGN_ARMOUR]
    mul     r0, r3, r0                  @ a/b against c/d is a x d against c x b
    mul     r1, r2, r1
    cmp     r0, #0
    cmpgt   r1, #0
    ble     .Ljudge_over
    ldr     r2, =fight_frames
    ldr     r2, [r2]
    ldr     r3, =ROUND_FRAMES
    cmp     r2, r3
    movlo   r0, #VERDICT_NONE
    bxlo    lr
.Ljudge_over:
    cmp     r0, r1
    movgt   r0, #VERDICT_PLAYER
    movlt   r0, #VERDICT_RIVAL
    moveq   r0, #VERDICT_DRAW
    bx      lr
    .ltorg

@ league_round: let the computer fight a whole round against itself, with
@ nothing drawn. The game never calls this: it is for measuring balance.
@   in:      r0 = one design, r1 = another, r2 = seed
@   out:     r0 = VERDICT_
@   changes: r1, r2, r3, r12
league_round:
    push    {r4, lr}
    mov     r4, r2
    bl      new_round
    mov     r0, r4
    bl      random_seed
    ldr     r0, =player
    ldr     r1, =rival
    mov     r2, #1
    str     r2, [r0, #ROBOT_MOTOR]
    str     r2, [r1, #ROBOT_MOTOR]
    mov     r2, #ACE_REACTION
    str     r2, [r0, #ROBOT_REACTION]
    str     r2, [r1, #ROBOT_REACTION]
.Lleague_round_frame:
    bl      fight_frame
    bl      judge
    cmp     r0, #VERDICT_NONE
    beq     .Lleague_round_frame
    pop     {r4, lr}
    bx      lr
    .ltorg
