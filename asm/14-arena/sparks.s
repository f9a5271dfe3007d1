@ Sparks, smoke and the shaking of the floor. They have their own dice, so
@ that nothing here can change a fight.

    .equ SPARK_COUNT,   32              @ a power of two
    .equ SPARK_SIZE,    24              @ x, y, vx, vy (24.8), life, last frame
    .equ SPARK_LIFE,    16              @ frames; a new picture every four
    .equ SPARK_FIRE,    3               @ last frames, in sparks.png
    .equ SPARK_SMOKE,   7
    .equ SHAKE_FRAMES,  10
    .equ LAND_SHAKE,    6

    .bss
    .balign 4
sparks:         .space SPARK_COUNT * SPARK_SIZE
sparks_made:    .space 4
shake:          .space 4                @ frames of it left

    .text

@ throw_sparks: send some sparks off in all directions.
@   in:      r0 = x, r1 = y (24.8), r2 = how many, r3 = SPARK_FIRE or _SMOKE
@   changes: r0, r1, r2
throw_sparks:
    push    {r4-r10, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r10, r2
    mov     r8, #SPARK_LIFE
    mov     r9, r3
.Lthrow_sparks_next:
    ldr     r1, =sparks_made
    ldr     r0, [r1]
    add     r0, r0, #1
    str     r0, [r1]
    and     r6, r0, #SPARK_COUNT - 1    @ the oldest gives up its place
    bl      random_hash
    mov     r2, #SPARK_SIZE
    ldr     r1, =sparks
    mla     r1, r6, r2, r1
    mov     r6, r0, asr #22             @ up to two pixels a frame
    mov     r7, r0, lsl #10
    mov     r7, r7, asr #22
    cmp     r9, #SPARK_SMOKE
    moveq   r6, r6, asr #2              @ smoke only drifts
    moveq   r7, r7, asr #2
    stm     r1, {r4-r9}
    subs    r10, r10, #1
    bne     .Lthrow_sparks_next
    pop     {r4-r10, lr}
    bx      lr

@ smoulder: puff smoke from a robot that is nearly done for, or that dashes.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3
smoulder:
    ldr     r1, [r0, #ROBOT_DASH]
    cmp     r1, #DASH_FRAMES - 4
    bhi     .Lsmoulder_puff
    ldr     r1, =state_frames
    ldr     r1, [r1]
    tst     r1, #7
    bxne    lr
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_ARMOUR]
    ldr     r2, [r0, #ROBOT_HEALTH]
    cmp     r2, r1, lsr #2
    bxge    lr
.Lsmoulder_puff:
    ldm     r0, {r0, r1}
    mov     r0, r0, asr #8
    mov     r1, r1, asr #8
    mov     r2, #1
    mov     r3, #SPARK_SMOKE
    b       throw_sparks

@ update_sparks: make sparks for this frame's events, and move them all.
@   changes: r0, r1, r2, r3
update_sparks:
    push    {r4-r6, lr}
    ldr     r4, =game_state
    ldm     r4, {r4, r5}                @ r4 = state, r5 = its frames
    cmp     r4, #STATE_PAUSED
    beq     .Lupdate_sparks_done
    cmp     r4, #STATE_CHAMPION
    tsteq   r5, #15
    bne     .Lupdate_sparks_events
    mov     r0, r5                      @ fireworks
    bl      random_hash
    and     r1, r0, #0x3f
    add     r1, r1, #40
    mov     r1, r1, lsl #8
    mov     r0, r0, lsr #16
    mov     r2, #12
    mov     r3, #SPARK_FIRE
    bl      throw_sparks
.Lupdate_sparks_events:
    sub     r4, r4, #STATE_FIGHT
    cmp     r4, #STATE_VERDICT - STATE_FIGHT
    ldrls   r0, =player
    blls    smoulder
    cmp     r4, #STATE_VERDICT - STATE_FIGHT
    ldrls   r0, =rival
    blls    smoulder
    ldr     r0, =events
    ldr     r0, [r0]
    ldr     r1, =shake
    ldr     r3, [r1]
    subs    r3, r3, #1
    movmi   r3, #0
    ands    r2, r0, #EVENT_SCRAPE       @ r2 = sparks to throw
    movne   r2, #1
    tst     r0, #EVENT_BITE | EVENT_SLAM
    movne   r2, #10
    movne   r3, #SHAKE_FRAMES
    tst     r0, #EVENT_LAND
    movne   r3, #LAND_SHAKE
    str     r3, [r1]
    ldr     r0, =contact_x
    ldm     r0, {r0, r1}
    mov     r3, #SPARK_FIRE
    cmp     r2, #0
    blne    throw_sparks
    ldr     r5, =sparks
    mov     r6, #SPARK_COUNT
.Lupdate_sparks_move:
    ldr     r4, [r5, #16]
    subs    r4, r4, #1
    ldmpl   r5, {r0-r3}
    addpl   r0, r0, r2
    addpl   r1, r1, r3
    stmpl   r5, {r0-r4}
    add     r5, r5, #SPARK_SIZE
    subs    r6, r6, #1
    bne     .Lupdate_sparks_move
.Lupdate_sparks_done:
    pop     {r4-r6, lr}
    bx      lr

@ draw_sparks: add the live sparks to the sprite list.
@   changes: r0, r1, r2, r3, r12
draw_sparks:
    push    {r4, r5, lr}
    ldr     r4, =sparks
    mov     r5, #SPARK_COUNT
.Ldraw_sparks_next:
    ldr     r3, [r4, #16]
    subs    r3, r3, #1
    bmi     .Ldraw_sparks_skip
    ldr     r2, [r4, #20]
    sub     r2, r2, r3, lsr #2
    ldr     r3, =spark_art_frames
    add     r3, r3, r2, lsl #1
    ldrh    r2, [r3]
    orr     r2, r2, #SPRITE_BEHIND_1
    ldm     r4, {r0, r1}
    mov     r3, #4
    rsb     r0, r3, r0, asr #8
    rsb     r1, r3, r1, asr #8
    mov     r3, #SPRITE_8X8
    bl      sprite_add
.Ldraw_sparks_skip:
    add     r4, r4, #SPARK_SIZE
    subs    r5, r5, #1
    bne     .Ldraw_sparks_next
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
