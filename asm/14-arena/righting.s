@ A robot on the floor but not the right way up: how it gets back, and the
@ count that it must beat.

    .equ FLOOR_SPIN,    SPIN_FULL / 3   @ above this a weapon bites the floor
    .equ HOP_BITS,      5               @ a hop lasts 32 frames
    .equ HOP_SPEED,     GRAVITY << (HOP_BITS - 1)
    .equ HOP_LUCK,      TURN * 3 / 4    @ the spread of a flat weapon's hop
    .equ COUNT_BITS,    5               @ each number of the count: 32 frames
    .equ COUNT_FRAMES,  10 << COUNT_BITS

    .text

@ hop_upright: make a robot jump, and turn over towards its wheels.
@   in:      r0 = robot, r1 = angle by which it misses
@   changes: r1, r2
hop_upright:
    ldr     r2, [r0, #ROBOT_TILT]
    sub     r2, r1, r2
    mov     r2, r2, asr #HOP_BITS
    mov     r1, #HOP_SPEED
    b       launch

@ bite_floor: the floor will not move, so the robot does. A vertical weapon
@ throws it straight over. A flat one kicks it any old way.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3
bite_floor:
    push    {r4, lr}
    mov     r4, r0
    mov     r0, #HOP_LUCK
    bl      random_below
    sub     r1, r0, #HOP_LUCK / 2
    ldr     r2, [r4, #ROBOT_DESIGN]
    ldr     r2, [r2, #DESIGN_VERTICAL]
    cmp     r2, #0
    movne   r1, #0
    mov     r0, r4
    bl      hop_upright
    pop     {r4, lr}
    b       bite

@ topple: fall off a stopped weapon, a quarter of a turn one way or the other.
@   in:      r0 = robot
@   changes: r0, r1, r2
topple:
    push    {r4, lr}
    mov     r4, r0
    bl      random
    cmp     r0, #0
    mov     r2, #(TURN / 4) >> (HOP_BITS - 1)
    rsblt   r2, r2, #0
    mov     r1, #HOP_SPEED / 2          @ half the time, for the quarter turn
    mov     r0, r4
    pop     {r4, lr}
    b       launch

@ rest_on_weapon: one frame of a weapon against the floor.
@   in:      r0 = robot, r1 = 1 if its wheels are down as well
@   changes: r0, r1, r2, r3
rest_on_weapon:
    add     r2, r0, #ROBOT_HUBS
    push    {r1}
    ldm     r2, {r2, r3}
    ldr     r1, =contact_x              @ for the sparks
    stm     r1, {r2, r3}
    pop     {r1}
    ldr     r2, [r0, #ROBOT_DAZE]
    cmp     r2, #0
    bne     scrape
    ldr     r2, [r0, #ROBOT_SPIN]
    ldr     r3, =FLOOR_SPIN
    cmp     r2, r3
    bhi     bite_floor
    orrs    r2, r2, r1                  @ stopped, with nothing else to lean on
    beq     topple
    b       scrape

@ rock: a fast weapon is a gyroscope. Steering against it tips a robot off a
@ narrow face, though not off its broad back.
@   in:      r0 = robot
@   changes: r1, r2
rock:
    ldr     r1, [r0, #ROBOT_KEYS]
    tst     r1, #KEY_LEFT | KEY_RIGHT
    bxeq    lr
    ldr     r1, [r0, #ROBOT_DAZE]
    cmp     r1, #0
    bxne    lr
    ldr     r1, [r0, #ROBOT_POSE]
    ldr     r2, [r0, #ROBOT_SPIN]
    cmp     r1, #POSE_BACK
    cmphi   r2, #BITE_SPIN
    bxls    lr
    mov     r1, #0
    b       hop_upright

@ lie: one frame of a robot on the floor. While it cannot drive, it is counted.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
lie:
    push    {r4-r6, lr}
    mov     r4, r0
    bl      touching
    mov     r5, r1                      @ r5 = wheels down, r6 = weapon down
    mov     r6, r2
    ldr     r3, [r4, #ROBOT_COUNT]
    cmp     r3, #COUNT_FRAMES
    bhs     .Llie_floor                 @ out is out
    cmp     r5, #0
    movne   r3, #0
    addeq   r3, r3, #1
    str     r3, [r4, #ROBOT_COUNT]
    and     r3, r3, #(1 << COUNT_BITS) - 1
    cmp     r3, #1
    moveq   r0, #EVENT_BEEP
    bleq    report
.Llie_floor:
    mov     r0, r4
    mov     r1, r5
    cmp     r6, #0
    pop     {r4-r6, lr}
    bne     rest_on_weapon
    b       rock

@ climb_wall: a robot that meets a wall on its back rides up it and over.
@   in:      r0 = robot, r1, r2 = direction away from the wall
@   changes: r1, r2, r3, r12
climb_wall:
    ldr     r3, [r0, #ROBOT_POSE]
    ldr     r12, [r0, #ROBOT_Z]
    cmp     r3, #POSE_BACK
    cmpeq   r12, #0
    bxne    lr
    push    {lr}
    mov     r3, #HOP_SPEED
    bl      kick
    pop     {lr}
    mov     r1, #0
    b       hop_upright
    .ltorg
