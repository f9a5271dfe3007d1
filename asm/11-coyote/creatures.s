@ creatures.s: the two kinds of thing that can hurt.

    .equ BEETLE_SPEED,  PIXEL / 2
    .equ BOUNCE_SPEED,  5 * PIXEL   @ from a creature's back
    .equ VULTURE_SWING, 20          @ pixels each way

    .text

@ meet_creature: a dash or a landing beats it; any other touch hurts. The reach
@ that helps is wider than the reach that hurts.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
meet_creature:
    push    {lr}
    mov     r0, #15 * PIXEL
    mov     r1, #13 * PIXEL
    bl      is_near
    bge     .Lmeet_creature_done
    ldr     r0, [r4, #HERO_THRUST]
    cmp     r0, #0
    bne     .Lmeet_creature_beaten
    ldr     r0, [r5, #THING_Y]
    add     r0, r0, #10 * PIXEL
    ldr     r1, [r4, #HERO_WAS]
    cmp     r0, r1                  @ were his feet above its belly...
    ldrgt   r0, [r4, #HERO_VY]
    cmpgt   r0, #0                  @ ...and coming down?
    bgt     .Lmeet_creature_bounce
    mov     r0, #10 * PIXEL
    mov     r1, #9 * PIXEL
    bl      is_near
    bllt    hurt
    b       .Lmeet_creature_done
.Lmeet_creature_bounce:
    ldr     r0, =-BOUNCE_SPEED
    mov     r1, #1
    str     r1, [r4, #HERO_CHARGE]
    bl      launch
.Lmeet_creature_beaten:
    mov     r0, #HIDDEN
    strb    r0, [r5, #THING_POSE]
    mov     r0, #0
    str     r0, [r5, #THING_TIMER]
    ldmib   r5, {r0, r1}
    add     r0, r0, #CELL / 2
    add     r1, r1, #CELL / 2
    mov     r2, #SPARKLE
    bl      add_puff
    ldr     r0, =sfx_stomp
    bl      sound_play
.Lmeet_creature_done:
    pop     {lr}
    bx      lr
    .ltorg

@ update_beetle: walk, and turn at a wall, a thorn or a drop.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_beetle:
    ldrb    r0, [r5, #THING_POSE]
    cmp     r0, #HIDDEN
    bxeq    lr
    push    {r6, lr}
    bl      animate
    ldr     r6, [r5, #THING_SPEED]
    cmp     r6, #0
    ldreq   r6, =-BEETLE_SPEED      @ it sets off to the left
    ldmib   r5, {r0, r1}
    add     r0, r0, r6
    str     r0, [r5, #THING_X]
    addgt   r0, r0, #CELL           @ r0 = its nose
    bl      traits_at
    tst     r2, #SOLID | THORNY
    bne     .Lupdate_beetle_turn
    add     r1, r1, #CELL
    bl      traits_at
    tst     r2, #FLOOR
    bne     .Lupdate_beetle_on
.Lupdate_beetle_turn:
    rsb     r6, r6, #0
.Lupdate_beetle_on:
    str     r6, [r5, #THING_SPEED]
    pop     {r6, lr}
    b       meet_creature
    .ltorg

@ update_vulture: ride up and down on the air. A beaten one comes back.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_vulture:
    ldrb    r0, [r5, #THING_POSE]
    cmp     r0, #HIDDEN
    beq     come_back
    push    {lr}
    bl      animate
    mov     r0, r0, lsl #9          @ a whole turn in 128 frames
    bl      sine
    mov     r1, #VULTURE_SWING
    ldr     r2, [r5, #THING_HOME_Y]
    mla     r2, r0, r1, r2          @ fixed point times a whole number
    str     r2, [r5, #THING_Y]
    pop     {lr}
    b       meet_creature
