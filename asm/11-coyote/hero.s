@ hero.s: from buttons to speeds. motion.s turns the speeds into a new place.

@ Pixels a frame.
    .equ RUN_SPEED,   2 * PIXEL
    .equ DASH_SPEED,  4 * PIXEL
    .equ FALL_SPEED,  18 * PIXEL / 4    @ the most
    .equ SLIDE_SPEED, 1 * PIXEL         @ the most, pressed against a wall

@ Pixels a frame, each frame.
    .equ GRAVITY,     PIXEL / 4
    .equ CUT_GRAVITY, 5 * PIXEL / 8     @ rising, after A is let go
    .equ GROUND_PUSH, PIXEL / 4
    .equ AIR_PUSH,    3 * PIXEL / 16
    .equ GROUND_DRAG, PIXEL / 2
    .equ AIR_DRAG,    PIXEL / 8
    .equ EASE_OFF,    PIXEL / 16        @ from a dash's speed down to a run's

@ Frames.
    .equ THRUST_FRAMES, 10
    .equ DASH_FRAMES,   20              @ the thrust, and getting his breath

    .text

@ update_hero: one frame of the hero.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
update_hero:
    push    {lr}
    bl      run_timers
    bl      size_windows
    bl      age_windows
    bl      note_events
    bl      try_jump
    bl      try_dash
    ldr     r0, [r4, #HERO_THRUST]
    cmp     r0, #0
    bne     .Lupdate_hero_move      @ a dash flies straight
    bl      steer
    bl      fall
.Lupdate_hero_move:
    bl      move_across
    bl      move_up_or_down
    bl      feel_wall
    pop     {lr}
    b       touch_cells

@ run_timers: count the hero's timers down.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
run_timers:
    push    {lr}
    add     r0, r4, #HERO_LOCK
    bl      count_down
    add     r0, r4, #HERO_DASH
    bl      count_down
    add     r0, r4, #HERO_SQUASH
    bl      count_down
    add     r0, r4, #HERO_THRUST
    bl      count_down
    pop     {lr}
    cmp     r1, #0
    bxlt    lr                      @ no thrust
    ldreq   r0, [r4, #HERO_VX]
    moveq   r0, r0, asr #1          @ it has just ended: half the speed is left
    streq   r0, [r4, #HERO_VX]
    tst     r1, #1
    bxeq    lr
    mov     r2, #DUST
    b       puff_at_feet

@ held_direction: which way does the player want to go?
@   out:     r1 = -1, 0 or 1
@   changes: r2
held_direction:
    ldr     r2, =keys
    ldr     r2, [r2]
    ands    r1, r2, #KEY_RIGHT
    movne   r1, #1
    tst     r2, #KEY_LEFT
    subne   r1, r1, #1
    bx      lr
    .ltorg

@ note_events: open the window of each thing that is true in this frame.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
note_events:
    push    {lr}
    ldr     r3, [r4, #HERO_GROUND]
    cmp     r3, #0
    mov     r0, #LEDGE
    blne    open_window
    ldr     r3, =pressed
    ldr     r3, [r3]
    tst     r3, #KEY_A
    mov     r0, #EARLY
    blne    open_window
    tst     r3, #KEY_B
    mov     r0, #QUEUE
    blne    open_window
    bl      held_direction
    movs    r3, r1
    blne    note_running
    pop     {lr}
    b       note_wall
    .ltorg

@ note_running: a direction is held. If he was coasting that way, the thumb
@ only slipped, and it cost him nothing.
@   in:      r3 = direction, r4 = hero
@   changes: r0, r1, r2, r3, r12
note_running:
    push    {lr}
    ldr     r0, [r4, #HERO_VX]
    mul     r12, r0, r3
    mov     r0, #COAST
    bl      check_window
    movhi   r1, #0
    subs    r1, r1, #1              @ r1 = frames for which nothing was held
    cmpgt   r12, #0
    blgt    forgive
    pop     {lr}
    b       open_window

@ note_wall: open the wall's window while he touches one.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
note_wall:
    mov     r0, #WALL
    ldr     r3, [r4, #HERO_WALL]
    cmp     r3, #0
    strne   r3, [r4, #HERO_SIDE]
    bne     open_window
    ldr     r3, [r4, #HERO_SIDE]
    ldr     r2, [r4, #HERO_VX]
    mul     r1, r2, r3
    cmp     r1, #0
    bgt     close_window            @ over its top: a kick would throw him back
    bx      lr

@ try_dash: dash if B was pressed lately, and the last dash is over.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
try_dash:
    ldr     r0, [r4, #HERO_DASH]
    ldr     r1, [r4, #HERO_CHARGE]
    cmp     r0, #0
    cmpeq   r1, #1
    bxne    lr                      @ not yet: the press waits, and ages
    push    {lr}
    mov     r0, #QUEUE
    bl      check_window
    bhi     .Ltry_dash_done
    bl      use_window
    bl      held_direction
    cmp     r1, #0
    ldreq   r1, [r4, #HERO_FACING]
    str     r1, [r4, #HERO_FACING]
    mov     r2, #DASH_SPEED
    mul     r0, r1, r2
    str     r0, [r4, #HERO_VX]
    mov     r0, #0
    str     r0, [r4, #HERO_VY]
    str     r0, [r4, #HERO_CHARGE]
    mov     r0, #THRUST_FRAMES
    str     r0, [r4, #HERO_THRUST]
    mov     r0, #DASH_FRAMES
    str     r0, [r4, #HERO_DASH]
    ldr     r0, =sfx_dash
    bl      sound_play
.Ltry_dash_done:
    pop     {lr}
    bx      lr
    .ltorg

@ steer: speed up in the direction held, or coast.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
steer:
    ldr     r0, [r4, #HERO_LOCK]
    cmp     r0, #0
    bxne    lr
    push    {r5, r6, lr}
    bl      held_direction
    movs    r5, r1                  @ r5 = direction
    popeq   {r5, r6, lr}
    beq     coast
    str     r5, [r4, #HERO_FACING]
    ldr     r0, [r4, #HERO_VX]
    mul     r6, r0, r5              @ r6 = his speed in that direction
    ldr     r2, [r4, #HERO_GROUND]
    cmp     r2, #0
    movne   r2, #GROUND_PUSH
    moveq   r2, #AIR_PUSH
    cmp     r6, #RUN_SPEED
    movgt   r2, #EASE_OFF
    mov     r0, r6
    mov     r1, #RUN_SPEED
    bl      approach
    mul     r1, r0, r5
    str     r1, [r4, #HERO_VX]
    pop     {r5, r6, lr}
    bx      lr

@ coast: no direction is held. Keep the speed for a moment, then lose it.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
coast:
    push    {lr}
    mov     r0, #COAST
    bl      check_window
    bls     .Lcoast_done            @ as good as held
    bl      close_window
    ldr     r0, [r4, #HERO_VX]
    ldr     r2, [r4, #HERO_GROUND]
    cmp     r2, #0
    movne   r2, #GROUND_DRAG
    moveq   r2, #AIR_DRAG
    mov     r1, #0
    bl      approach
    str     r0, [r4, #HERO_VX]
.Lcoast_done:
    pop     {lr}
    bx      lr

@ fall: let gravity pull.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
fall:
    push    {lr}
    ldr     r0, [r4, #HERO_VY]
    ldr     r1, [r4, #HERO_CUT]
    ldr     r2, =keys
    ldr     r2, [r2]
    mov     r3, #GRAVITY            @ r3 = the pull
    tst     r2, #KEY_A
    movne   r1, #0
    tst     r1, r0, lsr #31         @ can be cut, A is up, and he is rising?
    movne   r3, #CUT_GRAVITY
    add     r0, r0, r3
    bl      held_direction
    ldr     r2, [r4, #HERO_WALL]
    mul     r3, r1, r2
    cmp     r3, #1                  @ pressing towards the wall that he touches?
    moveq   r3, #SLIDE_SPEED
    movne   r3, #FALL_SPEED
    cmp     r0, r3
    movgt   r0, r3
    str     r0, [r4, #HERO_VY]
    pop     {lr}
    bx      lr
    .ltorg

@ puff_at_feet: leave a puff where the hero stands.
@   in:      r2 = look, r4 = hero
@   changes: r0, r1, r3, r12
puff_at_feet:
    ldmia   r4, {r0, r1}
    add     r0, r0, #HERO_WIDTH / 2
    add     r1, r1, #HERO_HEIGHT - 2 * PIXEL
    b       add_puff
