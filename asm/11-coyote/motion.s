@ motion.s: from speeds to a new place, one axis at a time. Nothing is as fast
@ as a cell a frame, so a move can only ever reach the next cell.

    .equ HARD_LANDING,  2 * PIXEL   @ a faster one raises dust
    .equ SQUASH_FRAMES, 5
    .equ THORN_TIPS,    7 * PIXEL   @ from the top of their cell
    .equ CELL_BITS,     32 - CELL_SHIFT     @ the bits that count whole cells

    .text

@ try_nudge: the hero's next place is blocked. Would a small shift clear it?
@ If so he goes there, and the condition eq is true.
@   in:      r0 = shift in x, r1 = shift in y (one is 0), r4 = hero,
@            r5, r6 = the blocked place
@   changes: r0, r1, r2, r3, r12
try_nudge:
    push    {r7, lr}
    adds    r7, r0, r1
    rsbmi   r7, r7, #0              @ r7 = the size of the shift
    ldr     r2, =windows
    ldr     r2, [r2, #4 * NUDGE]
    cmp     r7, r2, lsl #FIXED_SHIFT
    bhi     .Ltry_nudge_done        @ more than a corner
    add     r0, r0, r5
    add     r1, r1, r6
    bl      traits_in_box
    tst     r2, #SOLID
    bne     .Ltry_nudge_done        @ blocked there too
    stmia   r4, {r0, r1}
    mov     r0, #NUDGE
    bl      open_window             @ only so that the meter shows it
    sub     r1, r7, #1
    mov     r1, r1, lsr #FIXED_SHIFT
    add     r1, r1, #1              @ whole pixels, rounded up
    bl      forgive
    cmp     r0, r0
.Ltry_nudge_done:
    pop     {r7, lr}
    bx      lr
    .ltorg

@ move_across: go left or right, as far as there is room.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
move_across:
    push    {r5, r6, r7, lr}
    ldmia   r4, {r5, r6, r7}        @ x, y, vx
    ldr     r0, [r4, #HERO_STRIDE]
    cmp     r7, #0
    addgt   r0, r0, r7
    sublt   r0, r0, r7
    str     r0, [r4, #HERO_STRIDE]
    ldr     r0, [r4, #HERO_CARRY]
    add     r7, r7, r0              @ r7 = the whole move
    mov     r0, #0
    str     r0, [r4, #HERO_CARRY]
    add     r5, r5, r7              @ r5, r6 = where he would be
    ldr     r0, [r4, #HERO_THRUST]
    cmp     r0, #0
    blne    smash_crates
    mov     r0, r5
    mov     r1, r6
    bl      traits_in_box
    tst     r2, #SOLID
    streq   r5, [r4, #HERO_X]
    beq     .Lmove_across_done
    add     r1, r6, #HERO_HEIGHT    @ is it only his feet that catch?
    mov     r1, r1, lsl #CELL_BITS
    mov     r0, #0
    sub     r1, r0, r1, lsr #CELL_BITS
    bl      try_nudge
    beq     .Lmove_across_done
    rsb     r1, r6, #0              @ or only his ears?
    mov     r1, r1, lsl #CELL_BITS
    mov     r1, r1, lsr #CELL_BITS
    mov     r0, #0
    bl      try_nudge
    beq     .Lmove_across_done
    cmp     r7, #0                  @ a real wall: stop flush against it
    addgt   r5, r5, #HERO_WIDTH
    addlt   r5, r5, #CELL
    mov     r5, r5, asr #CELL_SHIFT
    mov     r5, r5, lsl #CELL_SHIFT
    subgt   r5, r5, #HERO_WIDTH
    str     r5, [r4, #HERO_X]
    movgt   r0, #1
    mvnle   r0, #0
    str     r0, [r4, #HERO_WALL]
    mov     r0, #0
    str     r0, [r4, #HERO_VX]
    str     r0, [r4, #HERO_THRUST]
.Lmove_across_done:
    pop     {r5, r6, r7, lr}
    bx      lr

@ smash_crates: break the crates that a dash runs into.
@   in:      r5, r6 = the hero's next place
@   changes: r0, r1, r2, r3, r12
smash_crates:
    push    {lr}
.Lsmash_crates_next:
    mov     r0, r5
    mov     r1, r6
    mov     r2, #'x'
    mov     r3, #SPLINTERS
    bl      take_letter
    cmp     r0, #0
    popeq   {lr}
    bxeq    lr
    ldr     r0, =sfx_smash
    bl      sound_play
    b       .Lsmash_crates_next
    .ltorg

@ move_up_or_down: rise or fall, as far as there is room.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
move_up_or_down:
    ldr     r0, [r4, #HERO_Y]
    add     r0, r0, #HERO_HEIGHT
    str     r0, [r4, #HERO_WAS]
    mov     r0, #0
    str     r0, [r4, #HERO_GROUND]  @ until he is found to be
    ldr     r0, [r4, #HERO_VY]
    cmp     r0, #0
    blt     move_up
    b       move_down

@ move_up: rise, unless there is a ceiling.
@   in:      r0 = vertical speed, r4 = hero
@   changes: r0, r1, r2, r3, r12
move_up:
    push    {r5, r6, lr}
    ldmia   r4, {r5, r6}
    add     r6, r6, r0              @ r5, r6 = where he would be
    mov     r0, r5
    mov     r1, r6
    bl      traits_in_box
    tst     r2, #SOLID
    streq   r6, [r4, #HERO_Y]
    beq     .Lmove_up_done
    add     r0, r5, #HERO_WIDTH     @ how far is his right side into its cell?
    mov     r0, r0, lsl #CELL_BITS
    mov     r1, #0
    sub     r0, r1, r0, lsr #CELL_BITS
    bl      try_nudge               @ go that far left
    beq     .Lmove_up_done
    rsb     r0, r5, #0              @ how far is his left side from the next?
    mov     r0, r0, lsl #CELL_BITS
    mov     r0, r0, lsr #CELL_BITS
    mov     r1, #0
    bl      try_nudge               @ go that far right
    beq     .Lmove_up_done
    mov     r6, r6, asr #CELL_SHIFT @ a real ceiling: stop just under it
    add     r6, r6, #1
    mov     r6, r6, lsl #CELL_SHIFT
    str     r6, [r4, #HERO_Y]
    mov     r0, #0
    str     r0, [r4, #HERO_VY]
.Lmove_up_done:
    pop     {r5, r6, lr}
    bx      lr

@ move_down: fall, and land if the feet reach the top of a floor. A plank is
@ a floor and nothing else, so he can jump up through it.
@   in:      r0 = vertical speed, r4 = hero
@   changes: r0, r1, r2, r3, r12
move_down:
    ldr     r1, [r4, #HERO_Y]
    add     r1, r1, r0
    str     r1, [r4, #HERO_Y]
    add     r1, r1, #HERO_HEIGHT
    mov     r1, r1, asr #CELL_SHIFT
    mov     r1, r1, lsl #CELL_SHIFT @ r1 = the top of the row his feet reach
    ldr     r0, [r4, #HERO_WAS]
    cmp     r0, r1
    bxgt    lr                      @ they were below it already
    push    {lr}
    ldr     r0, [r4, #HERO_X]
    bl      traits_across
    pop     {lr}
    tst     r2, #FLOOR
    bne     land
    bx      lr

@ land: stand the hero on something.
@   in:      r1 = y of its top, r4 = hero
@   changes: r0, r1, r2, r3, r12
land:
    sub     r1, r1, #HERO_HEIGHT
    str     r1, [r4, #HERO_Y]
    ldr     r2, [r4, #HERO_VY]
    mov     r0, #0
    str     r0, [r4, #HERO_VY]
    str     r0, [r4, #HERO_WALL]
    str     r0, [r4, #HERO_LOCK]
    mov     r0, #1
    str     r0, [r4, #HERO_GROUND]
    str     r0, [r4, #HERO_CHARGE]
    cmp     r2, #HARD_LANDING
    bxlt    lr
    push    {lr}
    mov     r0, #SQUASH_FRAMES
    str     r0, [r4, #HERO_SQUASH]
    mov     r2, #DUST
    bl      puff_at_feet
    ldr     r0, =sfx_land
    pop     {lr}
    b       sound_play
    .ltorg

@ feel_wall: forget the wall that he ran into, once it is no longer beside him.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
feel_wall:
    push    {lr}
    ldmia   r4, {r0, r1}
    ldr     r2, [r4, #HERO_WALL]
    add     r0, r0, r2              @ the least step that there is, to that side
    bl      traits_in_box
    ands    r2, r2, #GRIP
    streq   r2, [r4, #HERO_WALL]
    pop     {lr}
    bx      lr

@ touch_cells: stars, thorns and the bottom of the world. Any corner of the
@ hero takes a star, but only the middle of his feet feels a thorn.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3, r12
touch_cells:
    push    {lr}
    ldmia   r4, {r0, r1}
    mov     r2, #'*'
    mov     r3, #SPARKLE
    bl      take_letter
    cmp     r0, #0
    blne    gain_star
    ldmia   r4, {r0, r1}
    add     r0, r0, #HERO_WIDTH / 2
    add     r1, r1, #HERO_HEIGHT - PIXEL
    bl      traits_at
    pop     {lr}
    cmp     r1, #(LEVEL_ROWS + 1) * CELL
    bge     hurt
    tst     r2, #THORNY
    bxeq    lr
    mov     r1, r1, lsl #CELL_BITS  @ only the place within the cell is left
    cmp     r1, #THORN_TIPS << CELL_BITS
    bhs     hurt
    bx      lr
