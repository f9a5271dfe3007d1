@ actors.s: the sprites.

@ The frames of coyote.png.
    .equ POSE_IDLE,   0             @ four: the tail wags, and he blinks
    .equ POSE_RUN,    4             @ eight
    .equ POSE_RISE,   12
    .equ POSE_FLOAT,  13
    .equ POSE_FALL,   14
    .equ POSE_SQUASH, 15
    .equ POSE_WALL,   16
    .equ POSE_DASH,   17
    .equ POSE_HURT,   18
    .equ POSE_OOPS,   19            @ over the edge, and he knows it
    .equ POSE_HOWL,   20            @ two

    .equ CLOUD_STEP, 24             @ pixels between the storm's clouds

    .section .rodata
    .balign 4
sheets:
    .word coyote, small, raft, banner, smoke, orbs, cloud, logo, 0

    .text

@ actors_init: load every sheet.
@   changes: r0, r1, r2, r3, r12
actors_init:
    push    {r4, lr}
    ldr     r4, =sheets
.Lactors_init_next:
    ldr     r0, [r4], #4
    cmp     r0, #0
    popeq   {r4, lr}
    bxeq    lr
    bl      load_sprites
    b       .Lactors_init_next
    .ltorg

@ draw_actors: list this frame's sprites, from the front to the back.
@   changes: r0, r1, r2, r3, r12
draw_actors:
    push    {r4, lr}
    ldr     r4, =hero
    bl      sprites_begin
    ldr     r0, =game_state
    ldr     r0, [r0]
    cmp     r0, #STATE_TITLE
    bleq    draw_logo
    bl      draw_hero
    bl      draw_storm
    bl      draw_puffs
    ldr     r0, =draw_thing
    bl      each_thing
    pop     {r4, lr}
    b       draw_orb
    .ltorg

@ put_in_level: add a sprite at a place in the level. The place and the camera
@ are each cut to whole pixels first, as the background's scroll is.
@   in:      r0, r1 = its top left, r2 = attribute 2, r3 = shape
@   changes: r0, r1, r2, r3, r12
put_in_level:
    ldr     r12, =camera_x
    ldr     r12, [r12]
    mov     r0, r0, asr #FIXED_SHIFT
    sub     r0, r0, r12, asr #FIXED_SHIFT
    ldr     r12, =camera_y
    ldr     r12, [r12]
    mov     r1, r1, asr #FIXED_SHIFT
    sub     r1, r1, r12, asr #FIXED_SHIFT
    orr     r2, r2, #SPRITE_BEHIND_1    @ under the text
    b       sprite_add
    .ltorg

@ hero_pose: choose the hero's picture, from what he is doing.
@   in:      r4 = hero
@   out:     r0 = pose
@   changes: r1, r2, r3
hero_pose:
    ldr     r3, =game
    ldr     r1, [r3, #GAME_STATE]
    ldr     r3, [r3, #GAME_CLOCK]
    mov     r3, r3, lsr #4          @ r3 = a slow beat
    ldr     r2, [r4, #HERO_GROUND]
    cmp     r1, #STATE_HURT
    cmpne   r1, #STATE_LOST
    moveq   r0, #POSE_HURT
    bxeq    lr
    cmp     r1, #STATE_CLEARED
    cmpne   r1, #STATE_WON
    cmpeq   r2, #1
    andeq   r0, r3, #1
    addeq   r0, r0, #POSE_HOWL
    bxeq    lr
    ldr     r0, [r4, #HERO_THRUST]
    cmp     r0, #0
    movne   r0, #POSE_DASH
    bxne    lr
    cmp     r2, #0
    beq     air_pose
    ldr     r0, [r4, #HERO_SQUASH]
    cmp     r0, #0
    movne   r0, #POSE_SQUASH
    bxne    lr
    ldr     r0, [r4, #HERO_VX]
    cmp     r0, #0
    andeq   r0, r3, #3              @ POSE_IDLE
    ldrne   r0, [r4, #HERO_STRIDE]
    movne   r0, r0, lsr #POSE_SHIFT
    andne   r0, r0, #7
    addne   r0, r0, #POSE_RUN
    bx      lr
    .ltorg

@ air_pose: choose the picture of a hero who is off the ground.
@   in:      r4 = hero
@   out:     r0 = pose
@   changes: r1, r2
air_pose:
    push    {lr}
    mov     r0, #LEDGE
    bl      check_window
    pop     {lr}
    movls   r0, #POSE_OOPS
    bxls    lr
    ldr     r1, [r4, #HERO_VY]
    mov     r0, #POSE_FLOAT
    cmn     r1, #PIXEL
    movlt   r0, #POSE_RISE
    bxlt    lr
    cmp     r1, #PIXEL
    movgt   r0, #POSE_FALL
    ldr     r1, [r4, #HERO_WALL]
    ldr     r2, [r4, #HERO_FACING]
    cmp     r1, r2
    moveq   r0, #POSE_WALL
    bx      lr

@ draw_hero: the hero. His picture is 32x32, with the box at its bottom centre.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
draw_hero:
    push    {lr}
    bl      hero_pose
    ldr     r2, =coyote_frames
    add     r2, r2, r0, lsl #1
    ldrh    r2, [r2]
    ldr     r3, =COYOTE_SHAPE
    ldr     r0, [r4, #HERO_FACING]
    cmp     r0, #0
    orrlt   r3, r3, #SPRITE_FLIP_X
    ldmia   r4, {r0, r1}
    sub     r0, r0, #(32 * PIXEL - HERO_WIDTH) / 2
    sub     r1, r1, #31 * PIXEL - HERO_HEIGHT
    pop     {lr}
    b       put_in_level
    .ltorg

@ draw_thing: one thing, in its pose.
@   in:      r5 = thing
@   changes: r0, r1, r2, r3, r12
draw_thing:
    ldrb    r0, [r5, #THING_POSE]
    cmp     r0, #HIDDEN
    bxeq    lr
    ldr     r2, [r5, #THING_KIND]
    ldmib   r2, {r2, r3, r12}       @ frames, shape, rise
    add     r2, r2, r0, lsl #1
    ldrh    r2, [r2]
    ldr     r0, [r5, #THING_SPEED]
    cmp     r0, #0
    orrgt   r3, r3, #SPRITE_FLIP_X
    ldmib   r5, {r0, r1}
    sub     r1, r1, r12, lsl #FIXED_SHIFT
    b       put_in_level

@ draw_puffs: each puff, in the one of its four frames that its age says.
@   changes: r0, r1, r2, r3, r12
draw_puffs:
    push    {r4, r5, lr}
    ldr     r4, =puffs
    mov     r5, #PUFF_SLOTS
.Ldraw_puffs_next:
    ldr     r3, [r4], #4
    ldmia   r4!, {r0, r1, r2}
    cmp     r3, #0
    beq     .Ldraw_puffs_skip
    rsb     r3, r3, #PUFF_FRAMES
    mov     r3, r3, lsr #2
    add     r2, r3, r2, lsl #2
    ldr     r3, =smoke_frames
    add     r3, r3, r2, lsl #1
    ldrh    r2, [r3]
    sub     r0, r0, #CELL / 2
    sub     r1, r1, #CELL / 2
    ldr     r3, =SMOKE_SHAPE
    bl      put_in_level
.Ldraw_puffs_skip:
    subs    r5, r5, #1
    bne     .Ldraw_puffs_next
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ draw_storm: rows of rolling clouds, from the storm's front to the screen's
@ left edge. The front row reaches a little past what hurts.
@   changes: r0, r1, r2, r3, r12
draw_storm:
    ldr     r0, =level
    ldr     r0, [r0]
    cmp     r0, #FINALE
    bxne    lr
    push    {r4-r7, lr}
    ldr     r0, =storm_x
    ldr     r0, [r0]
    ldr     r1, =camera_x
    ldr     r1, [r1]
    sub     r0, r0, r1
    mov     r7, r0, asr #FIXED_SHIFT
    sub     r7, r7, #12             @ r7 = left of the foremost clouds
    ldr     r6, =clock
    ldr     r6, [r6]
    mov     r6, r6, lsr #2          @ r6 = how far this row has rolled
    mvn     r5, #7                  @ r5 = its top
.Ldraw_storm_row:
    and     r0, r5, #8
    sub     r4, r7, r0              @ r4 = left: every other row lags
.Ldraw_storm_cloud:
    cmn     r4, #32
    ble     .Ldraw_storm_below
    and     r0, r6, #3
    ldr     r2, =cloud_frames
    add     r2, r2, r0, lsl #1
    ldrh    r2, [r2]
    orr     r2, r2, #SPRITE_BEHIND_1
    mov     r0, r4
    mov     r1, r5
    ldr     r3, =CLOUD_SHAPE
    bl      sprite_add
    sub     r4, r4, #CLOUD_STEP
    b       .Ldraw_storm_cloud
.Ldraw_storm_below:
    add     r6, r6, #1
    add     r5, r5, #CLOUD_STEP
    cmp     r5, #SCREEN_HEIGHT
    blt     .Ldraw_storm_row
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ draw_orb: the sun or the moon, which is too far away to scroll at all. In the
@ finale it grows as he nears the end, to almost twice its size.
@   changes: r0, r1, r2, r3, r12
draw_orb:
    push    {r4, lr}
    bl      level_record
    add     r0, r0, #LEVEL_ORB
    ldmia   r0, {r0, r1, r2}
    ldr     r3, =level
    ldr     r3, [r3]
    cmp     r3, #FINALE
    orr     r2, r2, #SPRITE_BEHIND_3
    ldr     r3, =ORBS_SHAPE
    popne   {r4, lr}
    bne     sprite_add
    ldr     r4, =camera_x
    ldr     r4, [r4]
    add     r4, r4, r4, lsr #2
    mov     r4, r4, lsr #CELL_SHIFT @ 5 for every 4 cells
    add     r4, r4, #0x100          @ the scale, in 8.8
    mov     r4, r4, lsl #16
    bl      sprite_add_turned       @ which takes the place as its centre
    pop     {r4, lr}
    bx      lr
    .ltorg

@ draw_logo: the game's name, in three sprites.
@   changes: r0, r1, r2, r3, r12
draw_logo:
    push    {r4, lr}
    mov     r4, #LOGO_COUNT - 1
.Ldraw_logo_next:
    mov     r0, #(SCREEN_WIDTH - 64 * LOGO_COUNT) / 2
    add     r0, r0, r4, lsl #6
    mov     r1, #0
    ldr     r2, =logo_frames
    add     r2, r2, r4, lsl #1
    ldrh    r2, [r2]
    ldr     r3, =LOGO_SHAPE
    bl      sprite_add
    subs    r4, r4, #1
    bpl     .Ldraw_logo_next
    pop     {r4, lr}
    bx      lr
    .ltorg
