@ A robot in the air: throws, tumbling, and how it lands.

    .equ GRAVITY_BITS,  3
    .equ GRAVITY,       FIXED_ONE >> GRAVITY_BITS   @ pixels a frame, each frame
    .equ THROW_LIFT,    5 * FIXED_ONE / 2   @ at full spin, and equal weights
    .equ TUMBLE_BITS,   6               @ the most tumble is the lift >> this
    .equ CLEAR_HEIGHT,  10 * FIXED_ONE  @ this far above the other, it misses
    .equ SETTLE_FRAMES, 40              @ dazed, after landing off its wheels

    .section .rodata
@ The face that is down, for each sixteenth of a turn of tilt. Nothing can
@ stand on its tail.
poses_rolling:
    .byte   POSE_UPRIGHT, POSE_UPRIGHT, POSE_UPRIGHT, POSE_SIDE
    .byte   POSE_SIDE, POSE_BACK, POSE_BACK, POSE_BACK
    .byte   POSE_BACK, POSE_BACK, POSE_BACK, POSE_SIDE
    .byte   POSE_SIDE, POSE_UPRIGHT, POSE_UPRIGHT, POSE_UPRIGHT
poses_pitching:
    .byte   POSE_UPRIGHT, POSE_UPRIGHT, POSE_UPRIGHT, POSE_NOSE
    .byte   POSE_NOSE, POSE_BACK, POSE_BACK, POSE_BACK
    .byte   POSE_BACK, POSE_BACK, POSE_BACK, POSE_BACK
    .byte   POSE_UPRIGHT, POSE_UPRIGHT, POSE_UPRIGHT, POSE_UPRIGHT
    .balign 4
resting_tilts:                          @ for each POSE_
    .word   0, TURN / 2, TURN / 4, TURN / 4

    .text

@ launch: send a robot up. It stays there for 2 x speed / GRAVITY frames.
@   in:      r0 = robot, r1 = speed upwards (16.16), r2 = tumble, angle a frame
@   changes: r1
launch:
    str     r1, [r0, #ROBOT_VZ]
    str     r2, [r0, #ROBOT_TUMBLE]
    ldr     r1, [r0, #ROBOT_Z]
    orr     r1, r1, #1                  @ a height of 0 means "on the floor"
    str     r1, [r0, #ROBOT_Z]
    bx      lr

@ throws_upward: whether a bite would lift the rival. The tooth must come from
@ below, so a robot that is not upright has lost the trick.
@   in:      r0 = robot
@   out:     r0 = 1 for a vertical weapon or an undercutter
@   changes: r1, r2
throws_upward:
    ldr     r2, [r0, #ROBOT_POSE]
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r0, [r1, #DESIGN_VERTICAL]
    ldr     r1, [r1, #DESIGN_HUB_Z]
    cmp     r1, #UNDERCUT_HEIGHT
    movls   r0, #1
    cmp     r2, #POSE_UPRIGHT
    movne   r0, #0
    bx      lr

@ throw_up: lift a robot that was bitten from below. A blow on its flank rolls
@ it, and a blow on either end pitches it. How fast it tumbles is luck.
@   in:      r0 = victim, r1, r2 = direction of the blow, r3 = spin behind it
@   changes: r0, r1, r2, r3, r12
throw_up:
    ldr     r12, [r0, #ROBOT_Z]
    cmp     r12, #CLEAR_HEIGHT
    bxhs    lr                          @ no juggling
    push    {r4-r7, lr}
    mov     r4, r0
    ldr     r5, [r4, #ROBOT_GIVE]
    mul     r5, r3, r5
    mov     r0, #THROW_LIFT >> 15
    mul     r5, r0, r5
    mov     r5, r5, lsr #8              @ r5 = lift: more for a lighter victim
    mov     r6, r1
    mov     r7, r2
    ldr     r0, [r4, #ROBOT_HEADING]
    bl      direction
    mul     r6, r0, r6
    mla     r6, r1, r7, r6              @ r6 = the blow, along the victim
    ldr     r0, [r4, #ROBOT_TILT]
    cmp     r0, #0
    bne     .Lthrow_up_tumble           @ already tilted: it keeps its axis
    movs    r1, r6
    rsbmi   r1, r1, #0
    cmp     r1, #181 << (2 * UNIT_BITS - 8) @ 181/256: cosine of 45 degrees
    movhi   r0, #1
    str     r0, [r4, #ROBOT_PITCHING]
.Lthrow_up_tumble:
    mov     r0, r5, lsr #TUMBLE_BITS
    bl      random_below
    cmp     r6, #0
    movge   r2, r0
    rsblt   r2, r0, #0                  @ hit in front, the nose goes up
    mov     r0, r4
    mov     r1, r5
    pop     {r4-r7, lr}
    b       launch

@ fly: one frame of rising, falling and tumbling, for a robot in the air.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
fly:
    ldr     r1, [r0, #ROBOT_TILT]
    ldr     r2, [r0, #ROBOT_TUMBLE]
    add     r1, r1, r2
    mov     r1, r1, lsl #16
    mov     r1, r1, lsr #16
    str     r1, [r0, #ROBOT_TILT]
    ldr     r3, [r0, #ROBOT_PITCHING]
    cmp     r3, #0
    ldreq   r2, =poses_rolling
    ldrne   r2, =poses_pitching
    ldrb    r1, [r2, r1, lsr #12]       @ r1 = the face that is down now
    ldr     r2, [r0, #ROBOT_POSE]
    str     r1, [r0, #ROBOT_POSE]
    cmp     r1, #POSE_BACK
    cmpne   r2, #POSE_BACK
    movne   r3, #0
    cmp     r1, r2                      @ pitching onto its back, or off it,
    ldrne   r2, [r0, #ROBOT_HEADING]    @ leaves it facing the other way
    eorne   r2, r2, r3, lsl #15
    strne   r2, [r0, #ROBOT_HEADING]

    ldr     r2, [r0, #ROBOT_Z]
    ldr     r3, [r0, #ROBOT_VZ]
    sub     r3, r3, #GRAVITY
    adds    r2, r2, r3
    str     r2, [r0, #ROBOT_Z]
    str     r3, [r0, #ROBOT_VZ]
    bxgt    lr
    b       land

@ land: put a robot flat on the floor, on one of its faces.
@   in:      r0 = robot, r1 = POSE_
@   changes: r0, r1, r2, r3
land:
    str     r1, [r0, #ROBOT_POSE]
    ldr     r2, =resting_tilts
    ldr     r2, [r2, r1, lsl #2]
    str     r2, [r0, #ROBOT_TILT]
    mov     r2, #0
    str     r2, [r0, #ROBOT_Z]
    str     r2, [r0, #ROBOT_VZ]
    str     r2, [r0, #ROBOT_TUMBLE]
    cmp     r1, #POSE_NOSE
    moveq   r2, #1
    str     r2, [r0, #ROBOT_PITCHING]
    push    {lr}
    bl      touching
    pop     {lr}
    cmp     r1, #1
    cmpeq   r2, #0                      @ all is well on wheels and no weapon
    movne   r1, #SETTLE_FRAMES
    strne   r1, [r0, #ROBOT_DAZE]
    mov     r0, #EVENT_LAND
    b       report
    .ltorg
