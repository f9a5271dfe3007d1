@ player.s: the cursor, and building, upgrading and selling towers.

    .equ SELL_FRAMES,   32          @ hold B this long, so that it is meant
    .equ NOTICE_FRAMES, SECOND

    .section .rodata
no_ground: .asciz "Build on grass"
no_money:  .asciz "Not enough coins"
no_level:  .asciz "Already the best"
no_slot:   .asciz "Too many towers"
    .balign 4

    .text

@ update_player: act on the buttons.
@   in:      r0 = keys pressed
@   changes: r0, r1, r2, r3, r12
update_player:
    push    {r4, lr}
    mov     r4, r0
    ldr     r0, =notice_timer
    bl      count_down
    bl      move_cursor
    ands    r0, r4, #KEY_L | KEY_R
    blne    change_choice
    tst     r4, #KEY_A
    blne    build_or_upgrade
    tst     r4, #KEY_SELECT
    blne    hurry
    pop     {r4, lr}
    b       update_selling
    .ltorg

@ move_cursor: a cell for each press or repeat, stopping at the edges.
@   changes: r0, r1, r2, r3
move_cursor:
    ldr     r0, =repeated
    ldr     r0, [r0]
    tst     r0, #KEY_LEFT | KEY_RIGHT | KEY_UP | KEY_DOWN
    bxeq    lr
    ldr     r3, =cursor_x
    ldmia   r3, {r1, r2}            @ r1 = column, r2 = row
    tst     r0, #KEY_LEFT
    subne   r1, r1, #1
    tst     r0, #KEY_RIGHT
    addne   r1, r1, #1
    tst     r0, #KEY_UP
    subne   r2, r2, #1
    tst     r0, #KEY_DOWN
    addne   r2, r2, #1
    cmp     r1, #FIELD_COLUMNS      @ unsigned, so -1 is too large as well
    strlo   r1, [r3]
    cmp     r2, #FIELD_ROWS
    strlo   r2, [r3, #4]
    mov     r1, #0
    ldr     r0, =sell_timer
    str     r1, [r0]
    ldr     r0, =notice_timer
    str     r1, [r0]
    ldr     r0, =sfx_move
    b       sound_play
    .ltorg

@ change_choice: the next kind of tower for R, the one before for L.
@   in:      r0 = keys pressed
@   changes: r0, r1, r2, r3
change_choice:
    ldr     r1, =choice
    ldr     r2, [r1]
    tst     r0, #KEY_R
    addne   r2, r2, #1
    subeq   r2, r2, #1
    and     r2, r2, #TOWER_KINDS - 1
    str     r2, [r1]
    ldr     r0, =sfx_move
    b       sound_play
    .ltorg

@ cursor_centre: where the cursor is on the field.
@   out:     r0 = x, r1 = y
@   changes:
cursor_centre:
    ldr     r0, =cursor_x
    ldmia   r0, {r0, r1}
    mov     r0, r0, lsl #CELL_SHIFT
    add     r0, r0, #CELL / 2
    mov     r1, r1, lsl #CELL_SHIFT
    add     r1, r1, #CELL / 2
    bx      lr
    .ltorg

@ cursor_tower: the tower under the cursor.
@   out:     r0 = tower, or 0
@   changes: r1, r2, r3, r12
cursor_tower:
    push    {r4, r5, lr}
    bl      cursor_centre
    mov     r2, r0
    ldr     r0, =towers
    add     r3, r0, #TABLE_BYTES
.Lcursor_tower_next:
    ldmia   r0, {r4, r5, r12}       @ stats, x, y
    cmp     r5, r2
    cmpeq   r12, r1
    movne   r4, #0
    cmp     r4, #0
    bne     .Lcursor_tower_done     @ here, and not sold
    add     r0, r0, #RECORD
    cmp     r0, r3
    blo     .Lcursor_tower_next
    mov     r0, #0
.Lcursor_tower_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ cursor_on_grass: whether the ground under the cursor can carry a tower.
@   out:     r0 = 1 or 0
@   changes: r1
cursor_on_grass:
    push    {lr}
    ldr     r0, =cursor_x
    ldmia   r0, {r0, r1}
    bl      letter_at
    cmp     r0, #'.'
    cmpne   r0, #','
    moveq   r0, #1
    movne   r0, #0
    pop     {lr}
    bx      lr
    .ltorg

@ chosen_stats: the first level of the chosen kind of tower.
@   out:     r0 = row of tower_stats
@   changes: r1, r2
chosen_stats:
    ldr     r0, =choice
    ldr     r0, [r0]
    mov     r1, #TOWER_LEVELS * STATS_BYTES
    ldr     r2, =tower_stats
    mla     r0, r1, r0, r2
    bx      lr
    .ltorg

@ build_or_upgrade: what A does.
@   changes: r0, r1, r2, r3, r12
build_or_upgrade:
    push    {lr}
    bl      cursor_tower
    pop     {lr}
    cmp     r0, #0
    beq     build_tower
    ldr     r1, [r0, #TOWER_STATS]
    ldrb    r2, [r1, #STATS_LEVEL]
    cmp     r2, #TOWER_LEVELS
    add     r1, r1, #STATS_BYTES    @ the next level is the next row
    ldrhs   r0, =no_level
    bhs     refuse
    b       buy
    .ltorg

@ build_tower: put the chosen tower under the cursor, if that is allowed.
@   changes: r0, r1, r2, r3, r12
build_tower:
    push    {r4, lr}
    bl      cursor_on_grass
    cmp     r0, #0
    ldreq   r0, =no_ground
    beq     .Lbuild_tower_refuse
    ldr     r0, =towers
    bl      find_free
    movs    r4, r0                  @ r4 = the record
    ldreq   r0, =no_slot
    beq     .Lbuild_tower_refuse
    bl      cursor_centre
    mov     r2, #0
    mov     r3, #0
    stmib   r4, {r0-r3}             @ x, y, loaded, nothing spent
    bl      chosen_stats
    mov     r1, r0
    mov     r0, r4
    pop     {r4, lr}
    b       buy                     @ the record is free until this succeeds
.Lbuild_tower_refuse:
    pop     {r4, lr}
    b       refuse
    .ltorg

@ buy: give a tower a row of stats, if the player can pay for it.
@   in:      r0 = tower, r1 = row of tower_stats
@   changes: r0, r1, r2, r3, r12
buy:
    ldrh    r2, [r1, #STATS_COST]
    ldr     r12, =money
    ldr     r3, [r12]
    subs    r3, r3, r2
    ldrlo   r0, =no_money
    blo     refuse
    str     r3, [r12]
    str     r1, [r0, #TOWER_STATS]
    ldr     r3, [r0, #TOWER_SPENT]
    add     r3, r3, r2
    str     r3, [r0, #TOWER_SPENT]
    ldr     r0, =notice_timer
    mov     r1, #0
    str     r1, [r0]
    ldr     r0, =sfx_power
    b       sound_play
    .ltorg

@ refuse: tell the player why not.
@   in:      r0 = string
@   changes: r0, r1, r2, r3
refuse:
    ldr     r1, =notice
    str     r0, [r1]
    ldr     r1, =notice_timer
    mov     r0, #NOTICE_FRAMES
    str     r0, [r1]
    ldr     r0, =sfx_deny
    b       sound_play
    .ltorg

@ refund: what a tower sells for: three quarters of what it cost.
@   in:      r0 = tower
@   out:     r0 = coins
@   changes:
refund:
    ldr     r0, [r0, #TOWER_SPENT]
    add     r0, r0, r0, lsl #1
    mov     r0, r0, lsr #2
    bx      lr

@ update_selling: sell the tower under the cursor once B has been held on it.
@   changes: r0, r1, r2, r3, r12
update_selling:
    push    {lr}
    ldr     r0, =keys
    ldr     r0, [r0]
    ands    r0, r0, #KEY_B
    blne    cursor_tower
    ldr     r1, =sell_timer
    ldr     r2, [r1]
    cmp     r0, #0                  @ r0 = the tower being sold, or 0
    moveq   r2, #0
    addne   r2, r2, #1
    str     r2, [r1]
    cmp     r2, #SELL_FRAMES
    blo     .Lupdate_selling_done
    mov     r1, #0
    str     r1, [r0, #TOWER_STATS]  @ that is all it takes to remove it
    bl      refund
    bl      earn
    ldr     r0, =sfx_coin
    bl      sound_play
.Lupdate_selling_done:
    pop     {lr}
    bx      lr
    .ltorg

@ hurry: what Select does. In a break it calls the wave, for a coin a second
@ saved. In a wave it turns double speed on or off.
@   changes: r0, r1, r2, r3
hurry:
    push    {lr}
    ldr     r1, =countdown
    ldr     r0, [r1]
    cmp     r0, #0
    beq     .Lhurry_speed
    mov     r2, #1
    str     r2, [r1]                @ it runs out in this very frame
    mov     r1, #SECOND
    bl      udivide
    bl      earn
    b       .Lhurry_done
.Lhurry_speed:
    ldr     r1, =fast
    ldr     r0, [r1]
    eor     r0, r0, #1
    str     r0, [r1]
.Lhurry_done:
    pop     {lr}
    ldr     r0, =sfx_select
    b       sound_play
    .ltorg
