@ What touches the floor in each pose. Nobody types this in: it is measured
@ from the shapes that the asset tool took from the art.

    .equ SLACK,         1 << 7          @ 24.8: half a pixel short still touches

    .text

@ extent: how far a robot's frame of a hitbox asset goes from its middle.
@   in:      r0 = the asset, r1, r2 = direction (each -1, 0 or 1), r4 = robot
@   out:     r0 = distance (24.8; 0 if nothing lies that way)
@   changes: r3, r12
extent:
    push    {r5-r7}
    ldr     r3, [r4, #ROBOT_KIND]
    ldr     r12, [r0, r3, lsl #2]
    ldrh    r5, [r12], #4               @ r5 = shapes left
    mov     r0, #0
.Lextent_shape:
    subs    r5, r5, #1
    popmi   {r5-r7}
    bxmi    lr
    ldrh    r6, [r12], #4               @ r6 = corners left
.Lextent_corner:
    ldrsh   r3, [r12], #2
    ldrsh   r7, [r12], #6
    mul     r3, r1, r3
    mla     r3, r2, r7, r3
    cmp     r3, r0
    movgt   r0, r3
    subs    r6, r6, #1
    bne     .Lextent_corner
    b       .Lextent_shape

@ weapon_radius: from a weapon's axle to its tip.
@   in:      r0 = robot
@   out:     r0 = radius (24.8)
@   changes: r1
weapon_radius:
    ldr     r0, [r0, #ROBOT_KIND]
    ldr     r1, =disc_shapes
    ldr     r0, [r1, r0, lsl #2]
    ldrh    r0, [r0, #HITBOX_REACH]
    bx      lr

@ measure_robot: find the poses in which a robot's wheels reach the floor, and
@ those in which its weapon does. A part reaches if nothing sticks out past it.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
measure_robot:
    push    {r4-r9, lr}
    mov     r4, r0
    ldr     r5, [r4, #ROBOT_DESIGN]
    bl      weapon_radius
    mov     r6, r0                      @ from its axle, the weapon goes r6
    mov     r7, r0                      @ forwards, r7 sideways and r8 up
    mov     r8, #1 << 8
    ldr     r0, [r5, #DESIGN_VERTICAL]
    cmp     r0, #0
    movne   r7, #SLAB_HALF << 8
    movne   r8, r6

    ldr     r0, =side_shapes            @ on its back, the top is down
    mov     r1, #0
    mvn     r2, #0
    bl      extent
    sub     r9, r0, #SLACK
    ldr     r0, =wheel_shapes
    bl      extent
    cmp     r0, r9
    mov     r0, #1 << POSE_UPRIGHT
    orrge   r0, r0, #1 << POSE_BACK
    str     r0, [r4, #ROBOT_WHEELS_DOWN]
    ldr     r0, [r5, #DESIGN_HUB_Z]
    sub     r0, r0, #SIDE_FLOOR
    add     r0, r8, r0, lsl #8
    cmp     r0, r9
    movlt   r9, #0                      @ r9 = the weapon's poses
    movge   r9, #1 << POSE_BACK

    ldr     r0, =body_shapes            @ on its side
    bl      extent
    ldr     r3, [r5, #DESIGN_HUB_Y]
    add     r3, r7, r3, lsl #8
    add     r3, r3, #SLACK
    cmp     r3, r0
    orrge   r9, r9, #1 << POSE_SIDE

    ldr     r0, =side_shapes            @ on its nose, forks and all
    mov     r1, #1
    mov     r2, #0
    bl      extent
    ldr     r3, [r5, #DESIGN_HUB_X]
    add     r3, r6, r3, lsl #8
    add     r3, r3, #SLACK
    cmp     r3, r0
    orrge   r9, r9, #1 << POSE_NOSE
    str     r9, [r4, #ROBOT_WEAPON_DOWN]
    pop     {r4-r9, lr}
    bx      lr
    .ltorg

@ touching: what a robot has against the floor, lying as it does.
@   in:      r0 = robot
@   out:     r1 = 1 if its wheels reach, r2 = 1 if its weapon does
@   changes: r3
touching:
    ldr     r3, [r0, #ROBOT_POSE]
    ldr     r1, [r0, #ROBOT_WHEELS_DOWN]
    mov     r1, r1, lsr r3
    and     r1, r1, #1
    ldr     r2, [r0, #ROBOT_WEAPON_DOWN]
    mov     r2, r2, lsr r3
    and     r2, r2, #1
    bx      lr
