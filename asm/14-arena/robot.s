@ One robot: making it, driving it, and keeping its shapes where it is.

    .equ FRICTION_BITS, 3               @ a frame takes away 1/8 of any speed
    .equ DASH_SPEED,    5 * FIXED_ONE / 2   @ pixels a frame
    .equ DASH_FRAMES,   90              @ between two dashes

@ Two robots, with names for the fields that a test or a debugger wants.
    .macro robot who
\who:               .space ROBOT_SIZE
    .set \who\()_x,             \who + ROBOT_X
    .set \who\()_y,             \who + ROBOT_Y
    .set \who\()_vx,            \who + ROBOT_VX
    .set \who\()_heading,       \who + ROBOT_HEADING
    .set \who\()_motor,         \who + ROBOT_MOTOR
    .set \who\()_spin,          \who + ROBOT_SPIN
    .set \who\()_phase,         \who + ROBOT_PHASE
    .set \who\()_fast,          \who + ROBOT_FAST
    .set \who\()_lifted,        \who + ROBOT_LIFTED
    .set \who\()_health,        \who + ROBOT_HEALTH
    .set \who\()_bites,         \who + ROBOT_BITES
    .set \who\()_wall_bites,    \who + ROBOT_WALL_BITES
    .set \who\()_kind,          \who + ROBOT_KIND
    .set \who\()_z,             \who + ROBOT_Z
    .set \who\()_pose,          \who + ROBOT_POSE
    .set \who\()_count,         \who + ROBOT_COUNT
    .set \who\()_reaction,      \who + ROBOT_REACTION
    .endm

    .bss
    .balign 4
    robot   player
    robot   rival

    .text

@ make_robot: build a whole robot, at rest, with its weapon stopped.
@   in:      r0 = robot, r1 = number of its design, r2 = x | y << 16 (pixels),
@            r3 = heading
@   changes: r0, r1, r2, r3, r12
make_robot:
    push    {r4, lr}
    mov     r4, #0
    mov     r12, #ROBOT_BODY
.Lmake_robot_clear:
    subs    r12, r12, #4
    str     r4, [r0, r12]
    bne     .Lmake_robot_clear
    str     r1, [r0, #ROBOT_KIND]
    str     r3, [r0, #ROBOT_HEADING]
    mov     r3, r2, lsl #16
    str     r3, [r0, #ROBOT_X]
    sub     r2, r2, r3, lsr #16
    str     r2, [r0, #ROBOT_Y]
    ldr     r2, =designs
    mov     r3, #DESIGN_SIZE
    mla     r2, r1, r3, r2
    str     r2, [r0, #ROBOT_DESIGN]
    ldr     r3, [r2, #DESIGN_ARMOUR]
    str     r3, [r0, #ROBOT_HEALTH]
    mov     r4, r0
    bl      measure_robot
    mov     r0, r4
    bl      place_robot
    pop     {r4, lr}
    bx      lr
    .ltorg

@ direction: the vector of length 1 that points along an angle.
@   in:      r0 = angle
@   out:     r0 = cosine, r1 = sine (2.14)
@   changes: r2, r3, r12
direction:
    push    {r4, r5, lr}
    mov     r4, r0
    bl      sine
    mov     r5, r0, asr #16 - UNIT_BITS
    mov     r0, r4
    bl      cosine
    mov     r0, r0, asr #16 - UNIT_BITS
    mov     r1, r5
    pop     {r4, r5, lr}
    bx      lr

@ kick: add to a robot's speed.
@   in:      r0 = robot, r1, r2 = direction, r3 = speed (16.16, signed)
@   changes: r3, r12
kick:
    push    {r4}
    mov     r3, r3, asr #6          @ room for the multiplication
    mul     r12, r1, r3
    ldr     r4, [r0, #ROBOT_VX]
    add     r4, r4, r12, asr #UNIT_BITS - 6
    str     r4, [r0, #ROBOT_VX]
    mul     r12, r2, r3
    ldr     r4, [r0, #ROBOT_VY]
    add     r4, r4, r12, asr #UNIT_BITS - 6
    str     r4, [r0, #ROBOT_VY]
    pop     {r4}
    bx      lr

@ speed_along: how fast a robot moves in a direction.
@   in:      r0 = robot, r1, r2 = direction
@   out:     r0 = speed (16.16, signed)
@   changes: r3, r12
speed_along:
    ldr     r3, [r0, #ROBOT_VX]
    ldr     r12, [r0, #ROBOT_VY]
    mov     r3, r3, asr #6
    mov     r12, r12, asr #6
    mul     r0, r1, r3
    mla     r0, r2, r12, r0
    mov     r0, r0, asr #UNIT_BITS - 6
    bx      lr

@ hurt: take health from a robot. It can go below 0, which lets the judge
@ tell apart two robots that are wrecked by the same clash.
@   in:      r0 = robot, r1 = damage
@   changes: r2
hurt:
    ldr     r2, [r0, #ROBOT_HEALTH]
    sub     r2, r2, r1
    str     r2, [r0, #ROBOT_HEALTH]
    bx      lr

@ count_timers_down: bring each of a robot's five timers one frame nearer to 0.
@   in:      r0 = robot
@   changes: r1, r2
count_timers_down:
    mov     r1, #ROBOT_STALL
.Lcount_timers_down_next:
    ldr     r2, [r0, r1]
    subs    r2, r2, #1
    strpl   r2, [r0, r1]
    add     r1, r1, #4
    cmp     r1, #ROBOT_DASH
    bls     .Lcount_timers_down_next
    bx      lr

@ drive: turn the keys that a robot's driver holds into one frame of motion.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
drive:
    push    {r4-r8, lr}
    mov     r4, r0
    bl      touching
    ldr     r0, [r4, #ROBOT_DESIGN]
    ldr     r6, [r0, #DESIGN_PUSH]      @ r6 = what the wheels can do ...
    ldr     r7, [r0, #DESIGN_STEER]     @ r7 = ... and how fast they turn it
    ldr     r5, [r4, #ROBOT_KEYS]       @ r5 = the keys that count
    ldr     r0, [r4, #ROBOT_STUN]
    ldr     r2, [r4, #ROBOT_Z]
    orrs    r0, r0, r2
    cmpeq   r1, #1
    movne   r5, #0                      @ none, unless the wheels have a grip
    ldr     r0, [r4, #ROBOT_MOTOR]
    cmp     r0, #0
    addeq   r6, r6, r6, lsr #2          @ weapon off: the wheels get the battery
    ldr     r0, [r4, #ROBOT_LIFTED]
    cmp     r0, #0
    movne   r6, r6, lsr #2              @ on a fork, they barely touch the floor
    movne   r7, r7, lsr #1
    bicne   r5, r5, #KEY_B

    ldr     r0, [r4, #ROBOT_TWIST]
    movs    r1, r0
    addpl   r1, r1, #(1 << FRICTION_BITS) - 1   @ so that it dies right out
    sub     r1, r0, r1, asr #FRICTION_BITS
    str     r1, [r4, #ROBOT_TWIST]
    tst     r5, #KEY_LEFT
    subne   r0, r0, r7
    tst     r5, #KEY_RIGHT
    addne   r0, r0, r7
    str     r0, [r4, #ROBOT_TURNED]
    ldr     r1, [r4, #ROBOT_HEADING]
    add     r0, r0, r1
    mov     r0, r0, lsl #16
    mov     r0, r0, lsr #16
    str     r0, [r4, #ROBOT_HEADING]

    mov     r8, #0                      @ r8 = speed to add, forwards
    tst     r5, #KEY_UP
    addne   r8, r8, r6
    tst     r5, #KEY_DOWN
    subne   r8, r8, r6
    ldr     r1, [r4, #ROBOT_DASH]
    tst     r5, #KEY_B
    beq     .Ldrive_push
    cmp     r1, #0
    bne     .Ldrive_push
    add     r8, r8, #DASH_SPEED
    mov     r1, #DASH_FRAMES
    str     r1, [r4, #ROBOT_DASH]
    mov     r0, #EVENT_DASH
    bl      report
.Ldrive_push:
    ldr     r0, [r4, #ROBOT_HEADING]
    bl      direction
    mov     r2, r1
    mov     r1, r0
    mov     r0, r4
    mov     r3, r8
    bl      kick

    ldm     r4, {r0-r3}                 @ x, y, vx, vy
    movs    r12, r2
    addpl   r12, r12, #(1 << FRICTION_BITS) - 1
    sub     r2, r2, r12, asr #FRICTION_BITS
    movs    r12, r3
    addpl   r12, r12, #(1 << FRICTION_BITS) - 1
    sub     r3, r3, r12, asr #FRICTION_BITS
    add     r0, r0, r2
    add     r1, r1, r3
    stm     r4, {r0-r3}
    pop     {r4-r8, lr}
    bx      lr

@ place_robot: rebuild a robot's three lists of shapes where it now stands.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
place_robot:
    push    {r4-r8, lr}
    mov     r4, r0
    ldr     r5, [r4, #ROBOT_KIND]
    ldr     r0, [r4, #ROBOT_HEADING]
    bl      direction
    mov     r7, r0                      @ r7 = cosine, r8 = sine
    mov     r8, r1
    ldm     r4, {r0, r1}
    mov     r0, r0, asr #8
    mov     r1, r1, asr #8
    push    {r0, r1, r7, r8}            @ the four words for place_shapes

    mov     r0, r4
    bl      hub_place
    mul     r2, r7, r0
    mul     r3, r8, r0
    mov     r12, r1
    ldm     sp, {r0, r1}
    add     r0, r0, r2, asr #UNIT_BITS - 8  @ r0, r1 = ahead of the centre
    add     r1, r1, r3, asr #UNIT_BITS - 8
    mul     r8, r12, r8
    mul     r7, r12, r7
    add     r2, r0, r8, asr #UNIT_BITS - 8  @ r2, r3 = to the left of that
    sub     r3, r1, r7, asr #UNIT_BITS - 8
    sub     r0, r0, r8, asr #UNIT_BITS - 8  @ r0, r1 = to the right
    add     r1, r1, r7, asr #UNIT_BITS - 8
    add     r12, r4, #ROBOT_HUBS
    stm     r12, {r0-r3}

    add     r0, r4, #ROBOT_BODY
    ldr     r6, [r4, #ROBOT_POSE]
    ldr     r1, =body_shapes
    cmp     r6, #POSE_SIDE
    ldreq   r1, =side_shapes
    ldrhi   r1, =tail_shapes
    ldr     r1, [r1, r5, lsl #2]
    mov     r2, sp
    far_call place_shapes
    add     r0, r4, #ROBOT_FORKS
    ldr     r1, =fork_shapes
    ldr     r1, [r1, r5, lsl #2]
    mov     r2, sp
    far_call place_shapes
    cmp     r6, #POSE_SIDE
    movhs   r0, #0                      @ those two faces include the forks
    strhs   r0, [r4, #ROBOT_FORKS + SHAPE_COUNT]
    add     sp, sp, #16
    mov     r0, r4
    bl      place_weapon
    pop     {r4-r8, lr}
    bx      lr
    .ltorg

@ shove: move a robot, shapes and all.
@   in:      r0 = robot, r1, r2 = direction, r3 = distance (24.8, signed)
@   changes: r0, r1, r2, r3, r12
shove:
    push    {r4-r6, lr}
    mov     r4, r0
    mul     r1, r3, r1
    mul     r2, r3, r2
    mov     r1, r1, asr #UNIT_BITS      @ r1, r2 = the move
    mov     r2, r2, asr #UNIT_BITS
    ldm     r4, {r0, r3}
    add     r0, r0, r1, lsl #8
    add     r3, r3, r2, lsl #8
    stm     r4, {r0, r3}
    add     r12, r4, #ROBOT_HUBS
    ldm     r12, {r0, r3, r5, r6}
    add     r0, r0, r1
    add     r3, r3, r2
    add     r5, r5, r1
    add     r6, r6, r2
    stm     r12, {r0, r3, r5, r6}
    add     r0, r4, #ROBOT_BODY
    far_call shift_shapes
    add     r0, r4, #ROBOT_FORKS
    far_call shift_shapes
    add     r0, r4, #ROBOT_WEAPON
    far_call shift_shapes
    pop     {r4-r6, lr}
    bx      lr
    .ltorg
