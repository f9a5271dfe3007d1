@ The computer's driver. It has the same keys as the player and no others.
@ Every few frames it makes a plan: a heading, and what to hold on the way.

    .equ NEAR,          60              @ pixels between centres
    .equ WALL_MARGIN,   20              @ pixels
    .equ FLANK_RANGE,   44              @ nearer than this, too late to swerve
    .equ FLANK_ANGLE,   56 * DEGREE
    .equ DODGE_ANGLE,   100 * DEGREE
    .equ FACING,        TURN * 3 / 8
    .equ LINED_UP,      TURN / 8        @ it drives once it is this well aimed
    .equ WARY_ENOUGH,   60              @ see watch_for_ramming
    .equ WARY_MOST,     180
    .equ WARY_GAIN,     2

    .text

@ look: where a point is, as seen from a robot.
@   in:      r0 = robot, r1 = x, r2 = y (16.16)
@   out:     r0 = bearing, r1 = distance in pixels, within an eighth
@   changes: r2, r3, r12
look:
    push    {r4, lr}
    ldm     r0, {r3, r12}
    subs    r0, r1, r3
    movpl   r4, r0
    rsbmi   r4, r0, #0
    subs    r1, r2, r12
    movpl   r2, r1
    rsbmi   r2, r1, #0
    cmp     r4, r2
    addge   r4, r4, r2, lsr #1          @ the longer side and half the shorter
    addlt   r4, r2, r4, lsr #1
    bl      atan2
    mov     r1, r4, lsr #16
    pop     {r4, lr}
    bx      lr

@ near_wall: whether a robot's centre is within WALL_MARGIN of a wall.
@   in:      r0 = robot
@   out:     r0 = 1 if it is
@   changes: r1
near_wall:
    ldm     r0, {r0, r1}
    sub     r0, r0, #(WALL_LEFT + WALL_MARGIN) << 16
    sub     r1, r1, #(WALL_TOP + WALL_MARGIN) << 16
    cmp     r0, #(WALL_RIGHT - WALL_LEFT - 2 * WALL_MARGIN) << 16
    cmplo   r1, #(WALL_BOTTOM - WALL_TOP - 2 * WALL_MARGIN) << 16
    movlo   r0, #0                      @ unsigned, so below 0 is "too high" too
    movhs   r0, #1
    bx      lr

@ make_plan: choose a heading and pedals for the next few frames.
@   in:      r0 = robot, r1 = its foe
@   changes: r0, r1, r2, r3, r12
make_plan:
    push    {r4-r10, lr}
    mov     r4, r0
    mov     r5, r1
    ldm     r5, {r1, r2}
    bl      look
    mov     r6, r0                      @ r6 = heading: at the foe, so far
    mov     r7, r1                      @ r7 = distance
    mov     r0, r4
    mov     r1, #MIDDLE_X << 16
    mov     r2, #MIDDLE_Y << 16
    bl      look
    mov     r10, r0                     @ r10 = the way to the middle
    sub     r0, r0, r6
    movs    r0, r0, lsl #16
    movpl   r9, #1                      @ r9 = the side with more room
    mvnmi   r9, #0
    bl      random
    mov     r8, r0                      @ r8 = coins to toss
    ldr     r1, [r4, #ROBOT_REACTION]
    and     r0, r8, #7
    add     r0, r0, r1
    str     r0, [r4, #ROBOT_PATIENCE]
    mov     r0, r8, asr #24             @ a slow driver also aims badly
    mla     r6, r0, r1, r6

    ldr     r0, [r5, #ROBOT_HEADING]
    sub     r0, r0, r6
    movs    r3, r0, lsl #16
    rsbmi   r3, r3, #0                  @ r3 = half a turn if the foe faces us
    ldr     r0, [r4, #ROBOT_DESIGN]
    ldr     r0, [r0, #DESIGN_NERVE]
    cmp     r3, #FACING << 16
    movlo   r0, #BITE_SPIN              @ an open flank is worth a weaker blow
    ldr     r1, [r4, #ROBOT_SPIN]
    ldr     r2, [r5, #ROBOT_LIFTED]
    cmp     r2, #0
    movne   r10, #KEY_UP | KEY_B        @ r10 = pedals. On our fork: shove it!
    bne     .Lmake_plan_done
    cmp     r1, r0
    bhi     .Lmake_plan_attack

    mov     r0, r4                      @ still winding up, so:
    bl      near_wall
    cmp     r0, #0
    movne   r6, r10                     @ leave the wall, which would eat spin,
    movne   r10, #KEY_UP
    bne     .Lmake_plan_done
    mov     r10, #0                     @ or watch from afar,
    cmp     r7, #NEAR
    bhs     .Lmake_plan_done
    mov     r10, #KEY_DOWN              @ or back away,
    tst     r8, #7 << 8
    ldreq   r0, =DODGE_ANGLE            @ or now and then run for it
    mlaeq   r6, r0, r9, r6
    moveq   r10, #KEY_UP
    b       .Lmake_plan_done

.Lmake_plan_attack:
    mov     r10, #KEY_UP
    cmp     r3, #FACING << 16
    bhs     .Lmake_plan_faced
    cmp     r7, #NEAR
    orrlo   r10, r10, #KEY_B            @ its side or back is open: dash
    b       .Lmake_plan_done
.Lmake_plan_faced:
    cmp     r7, #FLANK_RANGE
    blo     .Lmake_plan_done
    tst     r8, #1 << 11
    ldrne   r0, =FLANK_ANGLE            @ half the time, try to get round it
    mlane   r6, r0, r9, r6
.Lmake_plan_done:
    str     r6, [r4, #ROBOT_AIM]
    str     r10, [r4, #ROBOT_PEDALS]
    pop     {r4-r10, lr}
    bx      lr
    .ltorg

@ watch_for_ramming: a foe that drives on with a weapon too slow to bite is easy
@ to read. So replace the plan in every frame: keep the weapon towards it, give
@ ground while winding up, and dash in when a blow has turned it round.
@   in:      r0 = robot, r1 = its foe
@   changes: r0, r1, r2, r3, r12
watch_for_ramming:
    ldr     r2, [r0, #ROBOT_WARY]
    ldr     r3, [r1, #ROBOT_SPIN]
    cmp     r3, #BITE_SPIN
    bhi     .Lwatch_for_ramming_judge   @ with a fast weapon, anyone may attack
    ldr     r3, [r1, #ROBOT_KEYS]
    tst     r3, #KEY_UP
    addne   r2, r2, #WARY_GAIN
    tst     r3, #KEY_UP | KEY_DOWN | KEY_LEFT | KEY_RIGHT
    subeq   r2, r2, #1                  @ it waits, or backs away. Turning on
    tst     r3, #KEY_DOWN               @ the spot changes nothing
    subne   r2, r2, #WARY_GAIN
.Lwatch_for_ramming_judge:
    cmp     r2, #0
    movlt   r2, #0
    cmp     r2, #WARY_MOST
    movgt   r2, #WARY_MOST
    str     r2, [r0, #ROBOT_WARY]
    cmp     r2, #WARY_ENOUGH
    bxlt    lr
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    ldm     r5, {r1, r2}
    bl      look
    str     r0, [r4, #ROBOT_AIM]
    ldr     r2, [r5, #ROBOT_HEADING]
    sub     r2, r2, r0
    movs    r2, r2, lsl #16
    rsbmi   r2, r2, #0                  @ r2 = half a turn if the foe faces us
    ldr     r3, [r4, #ROBOT_SPIN]
    mov     r0, #KEY_UP
    cmp     r2, #FACING << 16
    orrlo   r0, r0, #KEY_B
    cmp     r3, #BITE_SPIN
    movls   r0, #KEY_DOWN
    str     r0, [r4, #ROBOT_PEDALS]
    pop     {r4, r5, lr}
    bx      lr

@ get_upright: replace the plan of a robot that has been turned over. On its
@ back it makes for a wall, and on a narrow face it steers, to rock itself off.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
get_upright:
    ldr     r1, [r0, #ROBOT_POSE]
    cmp     r1, #POSE_BACK
    bxlo    lr
    movhi   r1, #KEY_LEFT
    strhi   r1, [r0, #ROBOT_PEDALS]
    bxhi    lr
    push    {r4, lr}
    mov     r4, r0
    mov     r1, #MIDDLE_X << 16
    mov     r2, #MIDDLE_Y << 16
    bl      look
    add     r0, r0, #TURN / 2 + TURN / 8    @ away from the middle,
    and     r0, r0, #TURN * 3 / 4           @ and square on to the wall
    str     r0, [r4, #ROBOT_AIM]
    mov     r0, #KEY_UP | KEY_B
    str     r0, [r4, #ROBOT_PEDALS]
    pop     {r4, lr}
    bx      lr

@ computer_keys: press the keys of a robot that the computer drives.
@   in:      r0 = robot, r1 = its foe
@   changes: r0, r1, r2, r3, r12
computer_keys:
    ldr     r2, [r0, #ROBOT_REACTION]
    cmp     r2, #0
    bxeq    lr                          @ a person drives this one, or nobody
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    ldr     r2, [r4, #ROBOT_PATIENCE]
    subs    r2, r2, #1
    str     r2, [r4, #ROBOT_PATIENCE]
    blmi    make_plan
    mov     r0, r4
    mov     r1, r5
    bl      watch_for_ramming
    mov     r0, r4
    bl      get_upright
    ldr     r0, [r4, #ROBOT_AIM]
    ldr     r1, [r4, #ROBOT_HEADING]
    sub     r0, r0, r1
    mov     r0, r0, lsl #16
    movs    r0, r0, asr #16             @ r0 = the short way round, signed
    movpl   r2, #KEY_RIGHT              @ r2 = keys
    movmi   r2, #KEY_LEFT
    rsbmi   r0, r0, #0
    ldr     r1, [r4, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_STEER]
    cmp     r0, r1
    movlo   r2, #0                      @ one more step would overshoot
    ldr     r1, [r4, #ROBOT_PEDALS]
    cmp     r0, #LINED_UP / 2
    bichs   r1, r1, #KEY_B
    cmp     r0, #LINED_UP
    bichs   r1, r1, #KEY_UP
    orr     r2, r2, r1
    str     r2, [r4, #ROBOT_KEYS]
    pop     {r4, r5, lr}
    bx      lr
