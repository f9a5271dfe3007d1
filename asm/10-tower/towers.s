@ towers.s: choosing a target, firing, and shots landing.

    .equ FLIGHT_SHIFT,  4
    .equ FLIGHT_FRAMES, 1 << FLIGHT_SHIFT
    .equ SEARCH_FRAMES, 8           @ how often an idle tower looks round
    .equ SEARCHES,      SLOTS / SEARCH_FRAMES   @ the most in one step

    .text

@ update_towers: give every tower its turn.
@   changes: r0, r1, r2, r3, r12
update_towers:
    ldr     r0, =searches
    mov     r1, #SEARCHES
    str     r1, [r0]
    ldr     r0, =towers
    ldr     r1, =update_tower
    b       for_each
    .ltorg

@ update_tower: reload, and fire when there is something to fire at.
@   in:      r0 = tower
@   changes: r0, r1, r2, r3, r12
update_tower:
    ldr     r1, [r0, #TOWER_RELOAD]
    subs    r1, r1, #1
    strgt   r1, [r0, #TOWER_RELOAD]
    bxgt    lr
    ldr     r2, =searches
    ldr     r1, [r2]
    subs    r1, r1, #1
    bxlt    lr                      @ none left in this step: try in the next
    str     r1, [r2]
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r1, #SEARCH_FRAMES
    str     r1, [r4, #TOWER_RELOAD]
    bl      find_target
    movs    r5, r0                  @ r5 = the target
    ldrne   r0, =shots
    blne    find_free
    cmp     r0, #0
    beq     .Lupdate_tower_done     @ no target, or no room for a shot
    ldmia   r4, {r1, r2, r3}        @ a shot starts with its tower's stats, x, y
    stmia   r0, {r1, r2, r3}
    str     r5, [r0, #SHOT_TARGET]
    ldr     r2, [r5, #ENEMY_X]
    str     r2, [r0, #SHOT_AIM_X]
    ldr     r2, [r5, #ENEMY_Y]
    str     r2, [r0, #SHOT_AIM_Y]
    mov     r2, #0
    str     r2, [r0, #SHOT_AGE]
    ldrh    r2, [r1, #STATS_RELOAD]
    str     r2, [r4, #TOWER_RELOAD]
    ldrb    r2, [r1, #STATS_KIND]
    ldr     r0, =shot_sounds
    ldr     r0, [r0, r2, lsl #2]
    bl      sound_play
.Lupdate_tower_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ next_in_reach: the next enemy inside a circle that a tower is able to hit.
@ The circle stays in r4-r7 from call to call.
@   in:      r0 = the record before the first to try, r4 = x, r5 = y,
@            r6 = radius squared, r7 = the tower's traits
@   out:     r0 = enemy, or 0 when there are no more
@   changes: r1, r2, r3, r12
next_in_reach:
    ldr     r12, =enemies + TABLE_BYTES
.Lnext_in_reach_next:
    add     r0, r0, #RECORD
    cmp     r0, r12
    movhs   r0, #0
    bxhs    lr
    ldmia   r0, {r1, r2, r3}        @ kind, x, y
    cmp     r1, #0
    beq     .Lnext_in_reach_next    @ a free record
    ldrh    r1, [r1, #KIND_TRAITS]
    tst     r1, r7
    bne     .Lnext_in_reach_next    @ it flies, and this tower cannot hit that
    sub     r2, r2, r4
    sub     r3, r3, r5
    mul     r1, r2, r2
    mla     r1, r3, r3, r1          @ r1 = its distance, squared
    cmp     r1, r6
    bhi     .Lnext_in_reach_next
    bx      lr
    .ltorg

@ find_target: of the enemies in a tower's range, the nearest to the keep.
@   in:      r0 = tower
@   out:     r0 = enemy, or 0
@   changes: r1, r2, r3, r12
find_target:
    push    {r4-r9, lr}
    ldmia   r0, {r1, r4, r5}        @ stats, x, y
    ldrh    r2, [r1, #STATS_RANGE]
    mul     r6, r2, r2
    ldrh    r7, [r1, #STATS_TRAITS]
    mov     r8, #0                  @ r8 = the best so far
    mvn     r9, #0                  @ r9 = its score; -1 loses to any
    ldr     r0, =enemies - RECORD
.Lfind_target_next:
    bl      next_in_reach
    cmp     r0, #0
    beq     .Lfind_target_done
    ldr     r1, [r0, #ENEMY_WALKED]
    cmp     r1, r9
    movgt   r8, r0
    movgt   r9, r1
    b       .Lfind_target_next
.Lfind_target_done:
    mov     r0, r8
    pop     {r4-r9, lr}
    bx      lr
    .ltorg

@ update_shot: keep the aim on the target, and land when the flight is over.
@   in:      r0 = shot
@   changes: r0, r1, r2, r3, r12
update_shot:
    ldr     r1, [r0, #SHOT_TARGET]
    cmp     r1, #0
    ldmibne r1, {r2, r3}
    strne   r2, [r0, #SHOT_AIM_X]
    strne   r3, [r0, #SHOT_AIM_Y]
    ldr     r1, [r0, #SHOT_AGE]
    add     r1, r1, #1
    str     r1, [r0, #SHOT_AGE]
    cmp     r1, #FLIGHT_FRAMES
    bhs     land_shot
    bx      lr

@ land_shot: hit the target or, with a splash, all that are near.
@   in:      r0 = shot
@   changes: r0, r1, r2, r3, r12
land_shot:
    push    {r4-r9, lr}
    ldr     r8, [r0, #SHOT_STATS]   @ r8 = stats
    ldr     r9, [r0, #SHOT_TARGET]
    ldr     r4, [r0, #SHOT_AIM_X]
    ldr     r5, [r0, #SHOT_AIM_Y]
    mov     r1, #0
    str     r1, [r0, #SHOT_STATS]
    mov     r0, r4
    mov     r1, r5
    ldrb    r2, [r8, #STATS_KIND]
    bl      add_puff
    ldrh    r0, [r8, #STATS_SPLASH]
    muls    r6, r0, r0
    bne     .Lland_shot_splash
    movs    r0, r9
    mov     r1, r8
    blne    hit_enemy
    b       .Lland_shot_done
.Lland_shot_splash:
    ldrh    r7, [r8, #STATS_TRAITS]
    ldr     r9, =enemies - RECORD
.Lland_shot_next:
    mov     r0, r9
    bl      next_in_reach
    movs    r9, r0
    beq     .Lland_shot_done
    mov     r1, r8
    bl      hit_enemy
    b       .Lland_shot_next
.Lland_shot_done:
    pop     {r4-r9, lr}
    bx      lr
    .ltorg
