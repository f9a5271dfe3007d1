@ A robot against the four walls.

    .equ SLAM_SPEED,    2 * FIXED_ONE   @ faster than any robot drives
    .equ SLAM_BITS,     11              @ 32 damage for each pixel a frame
    .equ CLIMB_SPEED,   FIXED_ONE / 16  @ enough to ride up it, on its back
    .equ WALL_LIFT_BITS, 2              @ a bite lifts by a quarter of its throw

    .section .rodata
    .balign 4
@ Each wall: which side of a shape's box meets it, where it is, and the
@ direction away from it.
walls:
    .word   SHAPE_BOX + 0,  WALL_LEFT << 8,     1 << UNIT_BITS, 0
    .word   SHAPE_BOX + 4,  WALL_TOP << 8,      0, 1 << UNIT_BITS
    .word   SHAPE_BOX + 8,  WALL_RIGHT << 8,    -(1 << UNIT_BITS), 0
    .word   SHAPE_BOX + 12, WALL_BOTTOM << 8,   0, -(1 << UNIT_BITS)
walls_end:
    .equ WALL_AWAY,     8
    .equ WALL_SIZE,     16

    .text

@ wall_depth: how far a list of shapes pokes into one wall. Leaves the place
@ in contact_x and contact_y.
@   in:      r0 = list, r1 = wall
@   out:     r0 = depth (24.8; 0: clear)
@   changes: r1, r2, r3, r12
wall_depth:
    push    {r4-r7}
    ldm     r1, {r4, r5}                @ r4 = side of the box, r5 = the wall
    mov     r12, r0
    mov     r0, #0
.Lwall_depth_shape:
    ldr     r1, [r12, #SHAPE_COUNT]
    cmp     r1, #0
    beq     .Lwall_depth_done
    ldr     r2, [r12, r4]
    sub     r2, r5, r2
    cmp     r4, #SHAPE_BOX + 8
    rsbhs   r2, r2, #0                  @ right and bottom face the other way
    cmp     r2, r0
    ble     .Lwall_depth_next
    mov     r0, r2
    ldmib   r12, {r2, r3, r6, r7}
    add     r2, r2, r6
    mov     r2, r2, asr #1
    add     r3, r3, r7
    mov     r3, r3, asr #1
    tst     r4, #4                      @ set for left and right
    movne   r2, r5
    moveq   r3, r5
    ldr     r6, =contact_x
    stm     r6, {r2, r3}
.Lwall_depth_next:
    add     r12, r12, #SHAPE_CORNERS
    add     r12, r12, r1, lsl #CORNER_BITS
    b       .Lwall_depth_shape
.Lwall_depth_done:
    pop     {r4-r7}
    bx      lr
    .ltorg

@ stop_at_wall: if one of a robot's lists is in a wall, move the robot out and
@ take away its speed into the wall. Too much speed does damage. One that
@ drives in on its back is turned over.
@   in:      r0 = robot, r1 = wall, r2 = list
@   out:     r0 = 1 if it was in the wall
@   changes: r1, r2, r3, r12
stop_at_wall:
    push    {r4-r7, lr}
    mov     r4, r0
    add     r5, r1, #WALL_AWAY
    mov     r0, r2
    bl      wall_depth
    movs    r3, r0
    beq     .Lstop_at_wall_done
    mov     r0, r4
    ldm     r5, {r1, r2}
    bl      shove
    mov     r0, r4
    ldm     r5, {r1, r2}
    bl      speed_along
    rsbs    r6, r0, #0                  @ r6 = speed into the wall
    movgt   r0, r4
    movgt   r3, r6
    blgt    kick
    ldr     r0, [r4, #ROBOT_WHEELS_DOWN]
    cmp     r6, #CLIMB_SPEED
    cmpgt   r0, #1 << POSE_UPRIGHT      @ and do its wheels reach both ways up?
    movgt   r0, r4
    blgt    climb_wall
    cmp     r6, #SLAM_SPEED
    ble     .Lstop_at_wall_touched
    mov     r0, r4
    mov     r1, r6, lsr #SLAM_BITS
    bl      hurt
    mov     r0, #EVENT_SLAM
    bl      report
.Lstop_at_wall_touched:
    mov     r0, #1
.Lstop_at_wall_done:
    pop     {r4-r7, lr}
    bx      lr

@ bounce_off_wall: throw a robot back from a wall that it bit, and up. If it
@ was on its back, that turns it over.
@   in:      r0 = robot, r1 = wall
@   changes: r0, r1, r2, r3, r12
bounce_off_wall:
    push    {r4-r6, lr}
    mov     r4, r0
    add     r5, r1, #WALL_AWAY
    bl      throw_speed
    mov     r6, r0
    mov     r3, r0
    mov     r0, r4
    ldm     r5, {r1, r2}
    bl      kick
    bl      climb_wall
    mov     r1, r6, lsr #WALL_LIFT_BITS
    pop     {r4-r6, lr}
    ldr     r2, [r0, #ROBOT_Z]
    cmp     r2, #0                      @ if it is still on the floor,
    beq     launch                      @ up it goes, with a tumble of 0
    bx      lr

@ meet_wall: everything that happens between one robot and one wall.
@   in:      r0 = robot, r1 = wall
@   changes: r0, r1, r2, r3, r12
meet_wall:
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    add     r2, r4, #ROBOT_BODY
    bl      stop_at_wall
    mov     r0, r4
    mov     r1, r5
    add     r2, r4, #ROBOT_FORKS
    bl      stop_at_wall
    mov     r0, r4                      @ the weapon comes last: a fork that is
    mov     r1, r5                      @ longer has already carried it clear
    add     r2, r4, #ROBOT_WEAPON
    bl      stop_at_wall
    cmp     r0, #0
    beq     .Lmeet_wall_done
    mov     r0, r4
    ldr     r1, [r4, #ROBOT_SPIN]
    ldr     r2, [r4, #ROBOT_POSE]
    cmp     r1, #BITE_SPIN
    rsbshi  r2, r2, #POSE_SIDE          @ on a narrow face it only skids
    bhi     .Lmeet_wall_bite
    bl      scrape
    b       .Lmeet_wall_done
.Lmeet_wall_bite:
    mov     r1, r5
    bl      bounce_off_wall             @ the wall will not move, so we do
    mov     r0, r4
    ldr     r1, [r4, #ROBOT_WALL_BITES]
    add     r1, r1, #1
    str     r1, [r4, #ROBOT_WALL_BITES]
    bl      bite
.Lmeet_wall_done:
    pop     {r4, r5, lr}
    bx      lr

@ meet_walls: keep a robot in the arena.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
meet_walls:
    push    {r4-r7, lr}
    mov     r4, r0
    ldr     r5, =walls
    ldr     r6, =walls_end
.Lmeet_walls_next:
    ldm     r5, {r0, r1}
    tst     r0, #4
    ldrne   r0, [r4, #ROBOT_X]
    ldreq   r0, [r4, #ROBOT_Y]
    subs    r0, r1, r0, asr #8
    rsbmi   r0, r0, #0                  @ r0 = distance from centre to wall
    cmp     r0, #ROBOT_REACH << 8
    movlt   r0, r4
    movlt   r1, r5
    bllt    meet_wall
    add     r5, r5, #WALL_SIZE
    cmp     r5, r6
    blo     .Lmeet_walls_next
    pop     {r4-r7, lr}
    bx      lr
    .ltorg
