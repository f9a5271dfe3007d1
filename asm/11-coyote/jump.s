@ jump.s: jumping, from the ground or from a wall.

    .equ JUMP_SPEED,  19 * PIXEL / 4    @ a frame
    .equ KICK_SPEED,  18 * PIXEL / 4    @ upwards, from a wall
    .equ KICK_FRAMES, 9                 @ without steering, after a wall jump

    .text

@ try_jump: jump if A was pressed lately, and there was lately something to
@ jump from.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
try_jump:
    push    {lr}
    mov     r0, #EARLY
    bl      check_window
    bhi     .Ltry_jump_done         @ nobody asked
    mov     r0, #LEDGE
    bl      check_window
    movhi   r0, #WALL
    blhi    check_window
    pop     {lr}
    bls     jump
    b       miss_jump
.Ltry_jump_done:
    pop     {lr}
    bx      lr

@ jump: spend the press and the foothold, and leave.
@   in:      r0 = LEDGE or WALL, r1 = its age, r4 = hero
@   changes: r0, r1, r2, r3, r12
jump:
    push    {r5, lr}
    mov     r5, r0
    bl      learn_lateness
    cmp     r1, #0
    moveq   r2, #DUST
    movne   r2, #MERCY              @ he jumps from thin air: give him a cloud
    bl      puff_at_feet
    mov     r0, #EARLY
    bl      use_window
    mov     r0, r5
    bl      use_window
    ldr     r0, =-JUMP_SPEED
    cmp     r5, #WALL
    bleq    kick_off
    mov     r1, #1
    bl      launch
    ldr     r0, =sfx_jump
    pop     {r5, lr}
    b       sound_play
    .ltorg

@ kick_off: turn away from the last wall, at a run.
@   in:      r4 = hero
@   out:     r0 = the vertical speed to leave at
@   changes: r1, r2
kick_off:
    ldr     r0, [r4, #HERO_SIDE]
    rsb     r0, r0, #0
    str     r0, [r4, #HERO_FACING]
    mov     r1, #RUN_SPEED
    mul     r2, r0, r1
    str     r2, [r4, #HERO_VX]
    mov     r0, #KICK_FRAMES
    str     r0, [r4, #HERO_LOCK]
    ldr     r0, =-KICK_SPEED
    bx      lr
    .ltorg

@ launch: throw the hero upwards. He did not slip, so he is owed no grace.
@   in:      r0 = vertical speed, r1 = 1 if letting go of A cuts it, r4 = hero
@   changes: r0, r1, r2
launch:
    push    {lr}
    str     r0, [r4, #HERO_VY]
    str     r1, [r4, #HERO_CUT]
    mov     r0, #0
    str     r0, [r4, #HERO_GROUND]
    str     r0, [r4, #HERO_THRUST]
    mov     r0, #LEDGE
    bl      close_window
    mov     r0, #WALL
    bl      close_window
    pop     {lr}
    bx      lr

@ miss_jump: A was pressed with nothing to jump from. If there was something
@ a moment ago, the player was late: learn from it.
@   changes: r0, r1, r2, r3, r12
miss_jump:
    push    {lr}
    mov     r0, #LEDGE
    bl      check_window
    cmp     r1, #WIDEST
    movhi   r0, #WALL
    blhi    check_window
    cmp     r1, #WIDEST
    bhi     .Lmiss_jump_done        @ not late, but early for the next landing
    bl      learn_lateness
    mov     r2, #1
    bl      post_news
    mov     r0, #LEDGE              @ the lesson is for the next jump: a window
    bl      close_window            @ that it widens must not revive this one
    mov     r0, #WALL
    bl      close_window
.Lmiss_jump_done:
    pop     {lr}
    bx      lr
