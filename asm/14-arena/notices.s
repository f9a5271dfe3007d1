@ What is written about being turned over: the count, and how to get back.

    .equ TRAITS_ROW,    17
    .equ NOTICE_LOW,    18              @ rows: whichever the robot is not near
    .equ NOTICE_HIGH,   3
    .equ COUNT_GAP,     24              @ pixels from a robot to its count

    .text

@ write_traits: say what a robot can do on its back.
@   in:      r4 = robot
@   changes: r0, r1, r2, r3, r12
write_traits:
    ldr     r0, [r4, #ROBOT_WHEELS_DOWN]
    ldr     r1, [r4, #ROBOT_WEAPON_DOWN]
    ldr     r2, =trait_names
    tst     r0, #1 << POSE_BACK
    addne   r2, r2, #4
    tst     r1, #1 << POSE_BACK
    addne   r2, r2, #8
    ldr     r2, [r2]
    mov     r0, #1
    mov     r1, #TRAITS_ROW
    ldr     r3, =INK_BLUE
    b       text_print

@ choose_notice: what the player most needs to be told.
@   out:     r0 = string, or 0
@   changes: r1, r2, r3, r12
choose_notice:
    push    {lr}
    ldr     r0, =player
    bl      touching
    pop     {lr}
    ldr     r3, [r0, #ROBOT_POSE]
    ldr     r12, [r0, #ROBOT_Z]
    cmp     r12, #0
    movne   r3, #POSE_UPRIGHT           @ in the air, there is nothing to do
    ldr     r12, [r0, #ROBOT_MOTOR]
    cmp     r3, #POSE_BACK
    movlo   r0, #0
    blo     .Lchoose_notice_weapon
    ldrhi   r0, =rock_words
    cmp     r2, #0
    ldrne   r0, =kick_words
    cmpeq   r3, #POSE_BACK
    bne     .Lchoose_notice_weapon
    cmp     r1, #0                      @ on its back, and the weapon is no help
    ldrne   r0, =wall_words
    ldreq   r0, =helpless_words
    bx      lr
.Lchoose_notice_weapon:
    cmp     r12, #0
    ldreq   r0, =weapon_off_words
    bx      lr

@ write_notice: tell the player that, on the side away from the robot.
@   changes: r0, r1, r2, r3, r12
write_notice:
    push    {lr}
    bl      choose_notice
    pop     {lr}
    movs    r2, r0
    bxeq    lr
    ldr     r0, =player_y
    ldr     r0, [r0]
    cmp     r0, #(8 * NOTICE_LOW - ROBOT_REACH) << 16
    movlo   r1, #NOTICE_LOW
    movhs   r1, #NOTICE_HIGH
    ldr     r3, =INK_YELLOW
    b       text_centre

@ write_count: the number that a robot's count has come down to, beside it.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
write_count:
    ldr     r2, [r0, #ROBOT_COUNT]
    cmp     r2, #0
    bxeq    lr
    push    {lr}
    bl      screen_place
    pop     {lr}
    cmp     r0, #MIDDLE_X
    addlo   r0, r0, #COUNT_GAP
    subhs   r0, r0, #COUNT_GAP + 8
    mov     r0, r0, lsr #3
    mov     r1, r1, lsr #3
    sub     r2, r2, #1
    mov     r2, r2, lsr #COUNT_BITS
    rsb     r2, r2, #COUNT_FRAMES >> COUNT_BITS
    ldr     r3, =INK_RED
    b       text_number
    .ltorg
