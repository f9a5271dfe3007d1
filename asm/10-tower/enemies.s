@ enemies.s: coming in, walking, being hurt and leaving.

    .equ HURT_FRAMES, 24
    .equ PUFF_FRAMES, 16
    .equ PUFF_BEATEN, TOWER_KINDS   @ the row after those of the shots

    .text

@ spawn_enemy: put an enemy just off the screen, where the road comes in.
@   in:      r0 = its kind's letter, r1 = its health, in 16ths of the usual
@   out:     r0 = enemy, or 0 if the table is full
@   changes: r1, r2, r3, r12
spawn_enemy:
    push    {r4, r5, r6, lr}
    ldr     r5, =enemy_kinds - KIND_BYTES
.Lspawn_enemy_kind:
    ldrh    r2, [r5, #KIND_BYTES]!
    cmp     r2, r0
    bne     .Lspawn_enemy_kind      @ after this, r5 = its kind
    ldrh    r2, [r5, #KIND_HEALTH]
    mul     r6, r1, r2
    mov     r6, r6, lsr #4          @ r6 = its health
    ldr     r0, =enemies
    bl      find_free
    movs    r4, r0
    beq     .Lspawn_enemy_done
    str     r5, [r4, #ENEMY_KIND]
    str     r6, [r4, #ENEMY_HEALTH]
    str     r6, [r4, #ENEMY_FULL]
    mov     r0, #0                  @ the slot still holds its last owner's
    str     r0, [r4, #ENEMY_WALKED]
    str     r0, [r4, #ENEMY_CHILL]
    mov     r0, #'>'
    str     r0, [r4, #ENEMY_HEADING]
    bl      find_letter
    sub     r0, r0, #CELL
    stmib   r4, {r0, r1}            @ x and y
    ldr     r0, =enemy_count
    ldr     r1, [r0]
    add     r1, r1, #1
    str     r1, [r0]
.Lspawn_enemy_done:
    mov     r0, r4
    pop     {r4, r5, r6, lr}
    bx      lr
    .ltorg

@ update_enemy: walk. It goes a pixel at a time, so that at no speed can it
@ step over the centre of a cell, where it reads the arrow.
@   in:      r0 = enemy
@   changes: r0, r1, r2, r3, r12
update_enemy:
    push    {r4-r8, lr}
    mov     r4, r0
    ldr     r0, [r4, #ENEMY_KIND]
    ldrh    r0, [r0, #KIND_SPEED]
    ldr     r1, [r4, #ENEMY_CHILL]
    subs    r1, r1, #1
    strge   r1, [r4, #ENEMY_CHILL]
    movge   r0, r0, lsr #1          @ chilled
    ldr     r1, [r4, #ENEMY_WALKED]
    add     r0, r1, r0
    str     r0, [r4, #ENEMY_WALKED]
    mov     r0, r0, lsr #8
    subs    r8, r0, r1, lsr #8      @ r8 = whole pixels to go now
    beq     .Lupdate_enemy_done
    ldmib   r4, {r5, r6, r7}        @ r5 = x, r6 = y, r7 = heading
.Lupdate_enemy_pixel:
    cmp     r7, #'>'
    addeq   r5, r5, #1
    cmp     r7, #'<'
    subeq   r5, r5, #1
    cmp     r7, #'v'
    addeq   r6, r6, #1
    cmp     r7, #'^'
    subeq   r6, r6, #1
    and     r0, r5, #CELL - 1
    and     r1, r6, #CELL - 1
    cmp     r0, #CELL / 2
    cmpeq   r1, #CELL / 2
    bne     .Lupdate_enemy_next     @ not at a centre
    mov     r0, r5, asr #CELL_SHIFT
    mov     r1, r6, asr #CELL_SHIFT
    bl      letter_at
    mov     r7, r0
.Lupdate_enemy_next:
    subs    r8, r8, #1
    bne     .Lupdate_enemy_pixel
    stmib   r4, {r5, r6, r7}
    cmp     r7, #'K'
    moveq   r0, r4
    bleq    reach_keep
.Lupdate_enemy_done:
    pop     {r4-r8, lr}
    bx      lr

@ reach_keep: an enemy got through, and costs lives.
@   in:      r0 = enemy
@   changes: r0, r1, r2, r3, r12
reach_keep:
    push    {r4, lr}
    ldr     r4, [r0, #ENEMY_KIND]
    bl      remove_enemy
    ldr     r0, =sfx_boom
    bl      sound_play
    ldr     r0, =hurt_timer
    mov     r1, #HURT_FRAMES
    str     r1, [r0]
    ldrh    r2, [r4, #KIND_HARM]
    pop     {r4, lr}
    ldr     r0, =lives
    ldr     r1, [r0]
    subs    r1, r1, r2
    movle   r1, #0
    str     r1, [r0]
    ble     lose
    bx      lr
    .ltorg

@ hit_enemy: what one shot does to one enemy.
@   in:      r0 = enemy, r1 = row of tower_stats
@   changes: r0, r1, r2, r3, r12
hit_enemy:
    ldrh    r2, [r1, #STATS_CHILL]
    ldr     r3, [r0, #ENEMY_CHILL]
    cmp     r2, r3
    strhi   r2, [r0, #ENEMY_CHILL]  @ chills do not add up: the longer stays
    ldr     r12, [r0, #ENEMY_KIND]
    ldrh    r2, [r1, #STATS_DAMAGE]
    ldrh    r3, [r1, #STATS_TRAITS]
    tst     r3, #PIERCES
    ldrheq  r3, [r12, #KIND_ARMOUR]
    subeq   r2, r2, r3
    cmp     r2, #1
    movlt   r2, #1                  @ r2 = the damage done
    ldr     r3, [r0, #ENEMY_HEALTH]
    subs    r3, r3, r2
    str     r3, [r0, #ENEMY_HEALTH]
    bxgt    lr                      @ it lives
    push    {r4, lr}
    mov     r4, r0
    ldrh    r0, [r12, #KIND_BOUNTY]
    bl      earn
    ldr     r0, =sfx_coin
    bl      sound_play
    ldmib   r4, {r0, r1}
    mov     r2, #PUFF_BEATEN
    bl      add_puff
    mov     r0, r4
    pop     {r4, lr}
    b       remove_enemy
    .ltorg

@ remove_enemy: free its record. Shots must forget it, or they would go on to
@ hit whichever enemy is given that record next.
@   in:      r0 = enemy
@   changes: r1, r2, r3, r12
remove_enemy:
    ldr     r1, =enemy_count
    ldr     r2, [r1]
    sub     r2, r2, #1
    str     r2, [r1]
    mov     r12, #0
    str     r12, [r0, #ENEMY_KIND]
    ldr     r1, =shots
    add     r2, r1, #TABLE_BYTES
.Lremove_enemy_shot:
    ldr     r3, [r1, #SHOT_TARGET]
    cmp     r3, r0
    streq   r12, [r1, #SHOT_TARGET]
    add     r1, r1, #RECORD
    cmp     r1, r2
    blo     .Lremove_enemy_shot
    bx      lr
    .ltorg

@ add_puff: show a burst for a moment, if there is room for one.
@   in:      r0 = x, r1 = y, r2 = look
@   changes: r0, r1, r2, r3, r12
add_puff:
    push    {r0, r1, r2, lr}
    ldr     r0, =puffs
    bl      find_free
    pop     {r2, r3, r12, lr}
    cmp     r0, #0
    movne   r1, #PUFF_FRAMES
    stmiane r0, {r1, r2, r3, r12}
    bx      lr
    .ltorg
