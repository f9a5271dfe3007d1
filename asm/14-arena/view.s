@ How a robot is seen from above. In the air it grows and moves up the screen,
@ and tumbling squeezes it along one axis.

    .equ LIFT_ZOOM,     9 << 5          @ 8.8: a robot on a fork is nearer
    .equ GROW_BITS,     6               @ 64 pixels up, it would be twice as big
    .equ THINNEST,      3 << 5          @ 8.8: edge on, it is still this thick

@ A part: its centre on the robot in pixels, its own angle, how many times
@ thinner it is drawn along and across the robot (8.8), and its radius (24.8).
    .equ PART_ANGLE,    8
    .equ PART_THINNER,  12
    .equ PART_RADIUS,   20
    .equ PART_SIZE,     24

    .bss
    .balign 4
@ How the robot that is being drawn is seen.
view_x:         .space 4                @ its centre on the screen
view_y:         .space 4
view_long:      .space 4                @ its scale along and across it, 8.8
view_wide:      .space 4
view_cosine:    .space 4                @ of its heading
view_sine:      .space 4
view_scale:     .space 4                @ before any squeezing
view_depth:     .space 4                @ SPRITE_BEHIND_

    .text

@ screen_place: the pixel nearest to a robot's centre, on the floor.
@   in:      r0 = robot
@   out:     r0 = x, r1 = y
screen_place:
    ldm     r0, {r0, r1}
    add     r0, r0, #FIXED_ONE / 2
    add     r1, r1, #FIXED_ONE / 2
    mov     r0, r0, asr #16
    mov     r1, r1, asr #16
    bx      lr

@ raised_place: the pixel at which a robot's centre is drawn.
@   in:      r0 = robot
@   out:     r0 = x, r1 = y
@   changes: r2
raised_place:
    push    {lr}
    ldr     r2, [r0, #ROBOT_Z]
    bl      screen_place
    sub     r1, r1, r2, asr #16
    pop     {lr}
    bx      lr

@ set_view: fill in the view_ variables.
@   in:      r0, r1 = centre on the screen, r2 = scale, r3 = SPRITE_BEHIND_,
@            r4 = robot
@   changes: r0, r1, r2, r3, r12
set_view:
    push    {r5-r7, lr}
    ldr     r5, =view_scale
    stm     r5, {r2, r3}
    ldr     r5, =view_x
    stmia   r5!, {r0, r1}
    mov     r6, r2                      @ r6 = along, r7 = across
    mov     r7, r2
    ldr     r0, [r4, #ROBOT_POSE]
    cmp     r0, #POSE_BACK
    bhi     .Lset_view_store            @ the narrow faces have their own art
    ldr     r0, [r4, #ROBOT_TILT]
    bl      cosine
    movs    r0, r0, asr #8
    rsbmi   r0, r0, #0
    cmp     r0, #THINNEST
    movlo   r0, #THINNEST
    mul     r0, r6, r0
    ldr     r1, [r4, #ROBOT_PITCHING]
    cmp     r1, #0
    movne   r6, r0, lsr #8
    moveq   r7, r0, lsr #8
.Lset_view_store:
    stmia   r5!, {r6, r7}
    ldr     r0, [r4, #ROBOT_HEADING]
    bl      direction
    stm     r5, {r0, r1}
    pop     {r5-r7, lr}
    bx      lr

@ view_robot: get ready to draw a robot's parts.
@   in:      r4 = robot
@   changes: r0, r1, r2, r3, r12
view_robot:
    push    {lr}
    mov     r0, r4
    bl      raised_place
    pop     {lr}
    ldr     r2, =zoom
    ldr     r2, [r2]
    cmp     r2, #0
    moveq   r2, #1 << 8
    ldr     r3, [r4, #ROBOT_LIFTED]
    cmp     r3, #0
    movne   r2, #LIFT_ZOOM
    ldr     r3, [r4, #ROBOT_Z]
    add     r2, r2, r3, asr #8 + GROW_BITS
    cmp     r3, #0
    moveq   r3, #SPRITE_BEHIND_2
    movne   r3, #SPRITE_BEHIND_1        @ in the air, it is over the other
    b       set_view

@ shrink_by: divide by a scale. Most scales are 1, and division is slow.
@   in:      r0 = number, r1 = scale (8.8)
@   out:     r0 = number / scale
@   changes: r1, r2, r3, r12
shrink_by:
    cmp     r1, #1 << 8
    bxeq    lr
    mov     r0, r0, lsl #8
    b       udivide

@ add_matrix: take the next affine matrix for a part. It leads from the screen
@ back to the picture: undo the heading, then the squeeze, then the part's turn.
@   in:      r0 = part
@   out:     r0 = the matrix's number
@   changes: r1, r2, r3, r12
add_matrix:
    push    {r4-r9, lr}
    mov     r4, r0
    ldr     r9, =view_long
    ldr     r0, [r4, #PART_THINNER]
    ldr     r1, [r9]
    bl      shrink_by
    mov     r6, r0
    ldr     r0, [r4, #PART_THINNER + 4]
    ldmib   r9, {r1, r7, r8}            @ r7 = cosine, r8 = sine
    bl      shrink_by
    mul     r5, r6, r7                  @ r5, r6 = the row that gives "along"
    mul     r6, r8, r6
    mul     r9, r0, r7                  @ r8, r9 = the row that gives "across"
    mul     r8, r0, r8
    rsb     r8, r8, #0
    ldr     r0, [r4, #PART_ANGLE]
    bl      direction
    ldr     r2, =sprite_matrices
    ldr     r4, [r2]
    add     r3, r4, #1
    str     r3, [r2]
    ldr     r12, =sprite_table + 6      @ a matrix is in four fourth halfwords
    add     r12, r12, r4, lsl #5
    mov     r2, r5
    mov     r3, r8
    bl      turn_column                 @ pa and pc
    add     r12, r12, #8
    mov     r2, r6
    mov     r3, r9
    bl      turn_column                 @ pb and pd
    mov     r0, r4
    pop     {r4-r9, lr}
    bx      lr

@ turn_column: turn one column of a matrix backwards, and store it as 8.8.
@   in:      r0 = cosine, r1 = sine, r2, r3 = the column (10.22),
@            r12 = where its first entry goes
@   changes: r2, r3
turn_column:
    push    {r4, r5}
    mov     r2, r2, asr #10             @ room for the multiplication
    mov     r3, r3, asr #10
    mov     r5, #1 << 17                @ rounds to the nearest
    mla     r4, r0, r2, r5
    mla     r4, r1, r3, r4
    mov     r4, r4, asr #18
    strh    r4, [r12]
    rsb     r2, r2, #0
    mla     r4, r1, r2, r5
    mla     r4, r0, r3, r4
    mov     r4, r4, asr #18
    strh    r4, [r12, #16]
    pop     {r4, r5}
    bx      lr

@ draw_part: add one picture of the robot in view to the sprite list.
@   in:      r0 = part, r1 = attribute 2, r2 = shape
@   changes: r0, r1, r2, r3, r12
draw_part:
    push    {r4-r11, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    bl      add_matrix
    orr     r3, r6, r0, lsl #16 + 9
    ldr     r0, =view_x
    ldm     r0, {r0, r1, r6-r11}        @ r6, r7 = scales, r8, r9 = heading
    orr     r2, r5, r11
    ldr     r5, [r4, #PART_RADIUS]
    mul     r5, r10, r5
    cmp     r5, #16 << 16               @ a double box costs the display twice
    orrls   r3, r3, #ATTR0_AFFINE       @ the time, so use it only if needed
    orrhi   r3, r3, #ATTR0_AFFINE_DOUBLE
    movls   r5, #16
    movhi   r5, #32
    ldm     r4, {r10, r11}
    mul     r6, r10, r6                 @ r6, r7 = the part's centre, scaled
    mul     r7, r11, r7
    mov     r10, #1 << (7 + UNIT_BITS)
    mla     r11, r6, r9, r10
    mla     r11, r7, r8, r11
    add     r1, r1, r11, asr #8 + UNIT_BITS
    rsb     r7, r7, #0
    mla     r11, r6, r8, r10
    mla     r11, r7, r9, r11
    add     r0, r0, r11, asr #8 + UNIT_BITS
    sub     r0, r0, r5
    sub     r1, r1, r5
    pop     {r4-r11, lr}
    b       sprite_add
    .ltorg
