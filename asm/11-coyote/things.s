@ things.s: whatever lives in a level. Each kind has a routine, which is
@ called once a frame with r4 = hero and r5 = the thing.

    .equ SPRING_SPEED,  7 * PIXEL
    .equ LIFT_SWING,    48          @ pixels each way
    .equ LIFT_WIDTH,    2 * CELL
    .equ SLAB_HOLDS,    28          @ frames
    .equ AWAY_FRAMES,   150         @ until a slab or a vulture is back
    .equ HINT_FRAMES,   150

    .equ KIND_UPDATE, 0
    .equ KIND_FRAMES, 4             @ address of its first pose in a sheet
    .equ KIND_SHAPE,  8
    .equ KIND_RISE,   12            @ pixels that its picture starts above it
    .equ KIND_BYTES,  16

    .section .rodata
    .balign 4
thing_kinds:
    .word update_beetle,  small_frames + 2 * 0,  SMALL_SHAPE, 0
    .word update_vulture, small_frames + 2 * 4,  SMALL_SHAPE, 0
    .word update_lift,    raft_frames,           RAFT_SHAPE,  0
    .word update_slab,    small_frames + 2 * 8,  SMALL_SHAPE, 0
    .word update_spring,  small_frames + 2 * 12, SMALL_SHAPE, 0
    .word update_fire,    small_frames + 2 * 16, SMALL_SHAPE, 0
    .word update_sign,    small_frames + 2 * 15, SMALL_SHAPE, 0
    .word update_goal,    banner_frames,         BANNER_SHAPE, 16

    .text

@ find_things: read the grid, to list its things and count its stars.
@   changes: r0, r1, r2, r3, r12
find_things:
    push    {r4-r9, lr}
    ldr     r4, =grid
    ldr     r5, =things             @ r5 = the next free record
    ldr     r6, =legend + LEGEND_THING
    mov     r7, #0                  @ r7 = y
    mov     r8, #0                  @ r8 = stars
    ldr     r9, =things + THING_SLOTS * THING_BYTES
.Lfind_things_row:
    ldr     r0, =level_width
    ldr     r0, [r0]                @ r0 = x, from the right
.Lfind_things_cell:
    subs    r0, r0, #CELL
    bmi     .Lfind_things_below
    ldrb    r1, [r4, r0, lsr #CELL_SHIFT]
    cmp     r1, #'.'
    beq     .Lfind_things_cell      @ most of a level is air
    cmp     r1, #'*'
    addeq   r8, r8, #1
    ldrb    r2, [r6, r1, lsl #2]
    cmp     r2, #0
    cmpne   r5, r9                  @ one too many is left out
    beq     .Lfind_things_cell
    ldr     r3, =thing_kinds - KIND_BYTES
    add     r3, r3, r2, lsl #4
    str     r3, [r5, #THING_KIND]
    str     r0, [r5, #THING_HOME_X]
    str     r7, [r5, #THING_HOME_Y]
    strb    r1, [r5, #THING_LETTER]
    add     r5, r5, #THING_BYTES
    b       .Lfind_things_cell
.Lfind_things_below:
    add     r4, r4, #GRID_STRIDE
    add     r7, r7, #CELL
    cmp     r7, #LEVEL_ROWS * CELL
    blo     .Lfind_things_row
    mov     r0, #0
    str     r0, [r5, #THING_KIND]
    ldr     r0, =level_total
    str     r8, [r0]
    pop     {r4-r9, lr}
    bx      lr
    .ltorg

@ each_thing: call a routine for every thing, with the thing in r5.
@   in:      r0 = routine
@   changes: r0, r1, r2, r3, r12
each_thing:
    push    {r5, r6, lr}
    mov     r6, r0
    ldr     r5, =things - THING_BYTES
.Leach_thing_next:
    ldr     r0, [r5, #THING_BYTES]!
    cmp     r0, #0
    popeq   {r5, r6, lr}
    bxeq    lr
    mov     lr, pc
    bx      r6
    b       .Leach_thing_next
    .ltorg

@ update_thing: do what its kind does.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_thing:
    ldr     r0, [r5, #THING_KIND]
    ldr     r0, [r0, #KIND_UPDATE]
    bx      r0

@ reset_thing: put a thing back as the level began.
@   in:      r5 = thing
@   changes: r0, r1
reset_thing:
    ldr     r0, [r5, #THING_HOME_X]
    ldr     r1, [r5, #THING_HOME_Y]
    stmib   r5, {r0, r1}
    mov     r0, #0
    str     r0, [r5, #THING_TIMER]
    str     r0, [r5, #THING_SPEED]
    strb    r0, [r5, #THING_POSE]
    bx      lr

@ is_near: are the centres of the hero and a thing close? The condition lt is
@ true if so.
@   in:      r0 = reach across, r1 = reach up and down, r4 = hero, r5 = thing
@   changes: r2, r3
is_near:
    ldr     r2, [r4, #HERO_X]
    ldr     r3, [r5, #THING_X]
    sub     r2, r2, r3
    subs    r2, r2, #(CELL - HERO_WIDTH) / 2
    rsbmi   r2, r2, #0
    cmp     r2, r0
    bxge    lr
    ldr     r2, [r4, #HERO_Y]
    ldr     r3, [r5, #THING_Y]
    sub     r2, r2, r3
    subs    r2, r2, #(CELL - HERO_HEIGHT) / 2
    rsbmi   r2, r2, #0
    cmp     r2, r1
    bx      lr

@ animate: count a frame, and show four poses in turn.
@   in:      r5 = thing
@   out:     r0 = its timer
@   changes: r1
animate:
    ldr     r0, [r5, #THING_TIMER]
    add     r0, r0, #1
    str     r0, [r5, #THING_TIMER]
    mov     r1, r0, lsr #3
    and     r1, r1, #3
    strb    r1, [r5, #THING_POSE]
    bx      lr

@ come_back: count a thing's time away. It waits for the hero to be clear.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3
come_back:
    push    {lr}
    add     r0, r5, #THING_TIMER
    bl      count_up
    cmp     r1, #AWAY_FRAMES
    movge   r0, #2 * CELL
    movge   r1, #3 * CELL
    blge    is_near
    pop     {lr}
    bge     reset_thing
    bx      lr

@ bear_hero: be a floor. The condition eq is true if he stands on it.
@   in:      r0 = its width, r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
bear_hero:
    ldr     r2, [r4, #HERO_X]
    ldr     r3, [r5, #THING_X]
    sub     r2, r2, r3
    add     r2, r2, #HERO_WIDTH
    add     r0, r0, #HERO_WIDTH
    cmp     r2, r0
    bxhi    lr                      @ unsigned, so too far left is also higher
    ldr     r1, [r5, #THING_Y]
    ldr     r2, [r4, #HERO_WAS]
    cmp     r2, r1
    bxgt    lr                      @ his feet were below its top
    ldr     r2, [r4, #HERO_Y]
    add     r2, r2, #HERO_HEIGHT
    cmp     r2, r1
    bxlt    lr                      @ they are still above it
    push    {lr}
    bl      land
    cmp     r0, r0
    pop     {lr}
    bx      lr

@ update_lift: swing from side to side, and take the hero along.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_lift:
    push    {r6, lr}
    bl      animate
    mov     r0, r0, lsl #8          @ a whole turn in 256 frames
    bl      sine
    mov     r1, #LIFT_SWING
    ldr     r2, [r5, #THING_HOME_X]
    mla     r2, r0, r1, r2
    ldr     r6, [r5, #THING_X]
    str     r2, [r5, #THING_X]
    sub     r6, r2, r6              @ r6 = how far it went
    mov     r0, #LIFT_WIDTH
    bl      bear_hero
    streq   r6, [r4, #HERO_CARRY]
    pop     {r6, lr}
    bx      lr

@ update_slab: hold for a moment after the first step, then drop.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_slab:
    ldr     r0, [r5, #THING_TIMER]
    cmp     r0, #SLAB_HOLDS
    bhs     .Lupdate_slab_drop
    push    {lr}
    mov     r0, #CELL
    bl      bear_hero
    ldr     r0, [r5, #THING_TIMER]
    moveq   r0, #1
    cmp     r0, #0
    blne    animate                 @ each pose has more cracks
    pop     {lr}
    bx      lr
.Lupdate_slab_drop:
    sub     r0, r0, #SLAB_HOLDS
    ldr     r1, [r5, #THING_Y]
    cmp     r1, #(LEVEL_ROWS + 4) * CELL
    movlt   r2, #GRAVITY
    mlalt   r1, r0, r2, r1
    str     r1, [r5, #THING_Y]
    b       come_back

@ update_spring: throw the hero up, whatever he does with A.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_spring:
    push    {lr}
    add     r0, r5, #THING_TIMER
    bl      count_down
    add     r1, r1, #4              @ from 3 at rest, up to 11
    mov     r1, r1, lsr #2
    strb    r1, [r5, #THING_POSE]
    mov     r0, #12 * PIXEL
    mov     r1, #7 * PIXEL
    bl      is_near
    bge     .Lupdate_spring_done
    ldr     r0, [r4, #HERO_VY]
    cmp     r0, #0
    blt     .Lupdate_spring_done    @ he is on his way already
    mov     r0, #8
    str     r0, [r5, #THING_TIMER]
    mov     r0, #1
    str     r0, [r4, #HERO_CHARGE]
    ldr     r0, =-SPRING_SPEED
    mov     r1, #0
    bl      launch
    ldr     r0, =sfx_spring
    bl      sound_play
.Lupdate_spring_done:
    pop     {lr}
    bx      lr
    .ltorg

@ update_fire: a camp fire. The last one passed burns, and lives begin at it.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_fire:
    push    {lr}
    ldr     r0, =restart_x
    ldr     r0, [r0]
    ldr     r1, [r5, #THING_X]
    cmp     r0, r1
    bne     .Lupdate_fire_cold
    bl      animate
    add     r1, r1, #1
    strb    r1, [r5, #THING_POSE]
    b       .Lupdate_fire_done
.Lupdate_fire_cold:
    mov     r0, #0
    strb    r0, [r5, #THING_POSE]
    mov     r0, #CELL
    mov     r1, #4 * CELL           @ leaping over it is enough
    bl      is_near
    bge     .Lupdate_fire_done
    ldmib   r5, {r0, r1}
    ldr     r2, =restart_x
    stmia   r2, {r0, r1}
    ldr     r0, =sfx_power
    bl      sound_play
.Lupdate_fire_done:
    pop     {lr}
    bx      lr
    .ltorg

@ update_sign: show its words to a hero who passes.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3
update_sign:
    push    {lr}
    mov     r0, #CELL
    mov     r1, #2 * CELL
    bl      is_near
    pop     {lr}
    bxge    lr
    ldrb    r0, [r5, #THING_LETTER]
    sub     r0, r0, #'0'
    b       show_hint

@ update_goal: end the level when the hero reaches the banner.
@   in:      r4 = hero, r5 = thing
@   changes: r0, r1, r2, r3, r12
update_goal:
    push    {lr}
    bl      animate
    mov     r0, #CELL
    mov     r1, #LEVEL_ROWS * CELL
    bl      is_near
    pop     {lr}
    blt     clear_level
    bx      lr
