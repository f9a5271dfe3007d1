@ mind.s: how a creature decides. It knows the land, whoever it sees, and what
@ its own memory holds. Only `remember` writes a foe's place into a memory.

    .equ    PATIENCE,            8      @ turns of searching
    .equ    WARN_RANGE,          6      @ cells that a warning carries
    .equ    CALL_RANGE,          30     @ cells that the hero's call carries
    .equ    LEASH,               8      @ companions leave a fight this far off
    .equ    HURRY,               3      @ and take two steps from this far
    .equ    HERMIT_CURE,         5      @ health

    .text
@ remember: note where a foe is, and take up the search afresh.
@   in:      r0 = creature, r1 = the foe
@   changes: r2, r3
remember:
    ldmib   r1, {r2, r3}
    str     r2, [r0, #C_MEMORY_X]
    str     r3, [r0, #C_MEMORY_Y]
    mov     r2, #PATIENCE
    str     r2, [r0, #C_PATIENCE]
    ldr     r2, [r0, #C_MOOD]
    cmp     r2, #MOOD_ALERT
    movlo   r2, #MOOD_ALERT             @ it joins the fight
    strlo   r2, [r0, #C_MOOD]
    bx      lr

@ warn_allies: shout where a foe is. A shout goes round corners, but is not
@ passed on: only a creature that sees the foe shouts.
@   in:      r0 = creature, r1 = the foe that it sees
@   changes: r0-r3
warn_allies:
    push    {r4-r7, lr}
    mov     r4, r0
    mov     r6, r1
    ldr     r5, =knight                 @ the hero has a mind of your own
    ldr     r7, [r4, #C_TEAM]
.Lwarn_allies_ally:
    ldr     r0, [r5, #C_TEAM]
    cmp     r0, r7
    bne     .Lwarn_allies_next
    ldr     r0, [r5, #C_KIND]
    cmp     r0, #0
    beq     .Lwarn_allies_next
    ldr     r0, [r5, #C_MOOD]
    cmp     r0, #MOOD_HOSTILE
    beq     .Lwarn_allies_next          @ busy with a foe of its own
    mov     r0, r4
    ldmib   r5, {r1, r2}
    bl      distance
    cmp     r0, #WARN_RANGE
    movls   r0, r5
    movls   r1, r6
    blls    remember
.Lwarn_allies_next:
    add     r5, r5, #C_BYTES
    ldr     r0, =creatures_end
    cmp     r5, r0
    blo     .Lwarn_allies_ally
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ call_party: the hero calls out. Home, for a companion, is where it last
@ heard that call from.
@   changes: r0-r3
call_party:
    push    {r4, lr}
    ldr     r4, =knight
.Lcall_party_member:
    mov     r0, r4
    bl      hero_distance
    cmp     r0, #CALL_RANGE
    ldr     r0, =hero
    ldmib   r0, {r1, r2}
    strls   r1, [r4, #C_HOME_X]
    strls   r2, [r4, #C_HOME_Y]
    add     r4, r4, #C_BYTES
    ldr     r0, =strangers
    cmp     r4, r0
    blo     .Lcall_party_member
    pop     {r4, lr}
    bx      lr
    .ltorg

@ plan: find a route and keep its first eight steps.
@   in:      r0 = creature, r1 = x, r2 = y
@   out:     r0 = the steps, packed as in C_ROUTE
@   changes: r0-r3, r12
plan:
    push    {lr}
    mov     r3, #CREATURE_CAP
    far_call find_route
    get     r0, search + S_CAP
    get     r1, work_left
    add     r1, r1, r0
    sub     r1, r1, #CREATURE_CAP
    put     r1, work_left               @ pay for the cells that it closed
    get     r2, route_length
    ldr     r1, =route_steps
    mov     r0, #0
.Lplan_pack:
    subs    r2, r2, #1
    blt     .Lplan_done
    ldrb    r3, [r1], #1
    orr     r3, r3, #8
    orr     r0, r3, r0, lsl #4          @ far steps fall off the top
    b       .Lplan_pack
.Lplan_done:
    pop     {lr}
    bx      lr
    .ltorg

@ follow_route: take a route's first step. What is left of the route becomes
@ the creature's own, and so reserves the next cell.
@   in:      r0 = creature, which has just looked; r1 = route, or 0
@   out:     r0 = 1 if it moved
@   changes: r0-r3
follow_route:
    push    {r4, r5, lr}
    mov     r4, r0
    movs    r5, r1
    moveq   r0, #0
    and     r1, r5, #7
    blne    try_step
    cmp     r0, #0
    moveq   r5, #0                      @ blocked: the route is no good
    mov     r5, r5, lsr #4
    str     r5, [r4, #C_ROUTE]
    pop     {r4, r5, lr}
    bx      lr

@ walk: take one step towards a cell. The old route serves until the goal
@ moves or the way is blocked.
@   in:      r0 = creature, r1 = x, r2 = y, r3 = its old route
@   changes: r0-r3, r12
walk:
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    add     r1, r5, r6, lsl #16
    ldr     r2, [r4, #C_GOAL]
    str     r1, [r4, #C_GOAL]
    cmp     r1, r2
    moveq   r1, r3
    movne   r1, #0
    bl      follow_route
    cmp     r0, #0
    bne     .Lwalk_done
    mov     r0, r4
    mov     r1, r5
    mov     r2, r6
    bl      plan
    mov     r1, r0
    mov     r0, r4
    bl      follow_route
.Lwalk_done:
    pop     {r4-r6, lr}
    bx      lr

@ wander: perhaps take a step, any way.
@   in:      r0 = creature, r1 = odds: it tries 8 times out of this many
@   changes: r0-r3, r12
wander:
    push    {r4, lr}
    mov     r4, r0
    mov     r0, r1
    bl      random_below
    mov     r1, r0
    mov     r0, r4
    cmp     r1, #DIRECTIONS
    bllo    try_step
    pop     {r4, lr}
    bx      lr

@ home_distance: how far a creature is from home.
@   in:      r0 = creature
@   out:     r0 = steps
@   changes: r0-r3
home_distance:
    ldr     r1, [r0, #C_HOME_X]
    ldr     r2, [r0, #C_HOME_Y]
    b       distance

@ think: one creature's turn.
@   in:      r0 = creature
@   changes: r0-r3, r12
think:
    push    {r4-r7, lr}
    mov     r4, r0
    ldr     r6, [r4, #C_ROUTE]          @ r6 = its old route
    mov     r1, #0
    str     r1, [r4, #C_ROUTE]          @ only walking keeps a reservation
    ldr     r7, [r4, #C_MOOD]           @ r7 = its mood until now
    far_call look
    mov     r5, r0                      @ r5 = the nearest foe in sight
    ldr     r0, [r4, #C_TEAM]
    cmp     r0, #TEAM_PARTY
    bne     .Lthink_decide
    mov     r0, r4
    bl      home_distance
    cmp     r0, #LEASH
    bhi     .Lthink_give_up             @ the hero is leaving
.Lthink_decide:
    cmp     r5, #0
    beq     .Lthink_unseen
    mov     r0, r4
    mov     r1, r5
    bl      remember
    mov     r0, r4
    mov     r1, r5
    bl      warn_allies
    cmp     r7, #MOOD_ALERT
    blo     .Lthink_startled            @ that was its turn
    mov     r0, #MOOD_HOSTILE
    str     r0, [r4, #C_MOOD]
    mov     r0, r4
    ldmib   r5, {r1, r2}
    bl      distance
    ldr     r1, [r4, #C_REACH]
    cmp     r0, r1
    bhi     .Lthink_chase
    mov     r0, r4
    mov     r1, r5
    bl      strike
    b       .Lthink_done
.Lthink_unseen:
    ldr     r0, [r4, #C_PATIENCE]
    subs    r0, r0, #1
    blt     .Lthink_give_up
    str     r0, [r4, #C_PATIENCE]
    mov     r0, #MOOD_SEARCHING
    str     r0, [r4, #C_MOOD]
    mov     r0, r4
    ldr     r1, [r4, #C_MEMORY_X]
    ldr     r2, [r4, #C_MEMORY_Y]
    bl      distance
    cmp     r0, #0
    bne     .Lthink_chase
    mov     r0, r4
    mov     r1, #DIRECTIONS
    bl      wander                      @ nobody here: cast about
    b       .Lthink_done
.Lthink_chase:
    mov     r0, r4
    ldr     r1, [r4, #C_MEMORY_X]
    ldr     r2, [r4, #C_MEMORY_Y]
    mov     r3, r6
    bl      walk
    b       .Lthink_done
.Lthink_startled:
    mov     r0, r4
    bl      tell_alert
    b       .Lthink_done
.Lthink_give_up:
    mov     r0, r4
    mov     r1, r6
    bl      idle
.Lthink_done:
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ idle: a turn with no foe in mind.
@   in:      r0 = creature, which has just looked; r1 = its old route
@   changes: r0-r3, r12
idle:
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r6, r1
    mov     r1, #0
    str     r1, [r4, #C_PATIENCE]
    str     r1, [r4, #C_MOOD]           @ calm: it leaves the fight
    bl      home_distance
    mov     r5, r0
    ldr     r0, [r4, #C_ROAM]
    cmp     r5, r0
    bls     .Lidle_at_home
    mov     r0, r4
    ldr     r1, [r4, #C_HOME_X]
    ldr     r2, [r4, #C_HOME_Y]
    mov     r3, r6
    bl      walk
    ldr     r0, [r4, #C_TEAM]
    ldr     r1, [r4, #C_DELAY]
    cmp     r0, #TEAM_PARTY
    cmpeq   r1, #0
    bne     .Lidle_done
    cmp     r5, #HURRY
    bls     .Lidle_done
    mov     r0, r4
    far_call look
    mov     r0, r4
    ldr     r1, [r4, #C_ROUTE]
    bl      follow_route
    b       .Lidle_done
.Lidle_at_home:
    ldr     r1, [r4, #C_TEAM]
    cmp     r1, #TEAM_FRIENDLY
    bls     .Lidle_friend
    cmp     r0, #0
    movne   r0, r4
    movne   r1, #3 * DIRECTIONS
    blne    wander
    b       .Lidle_done
.Lidle_friend:
    ldr     r0, [r4, #C_SEES]
    tst     r0, #1                      @ the hero's C_BIT
    beq     .Lidle_done
    mov     r0, #MOOD_FOND
    str     r0, [r4, #C_MOOD]
    cmp     r1, #TEAM_FRIENDLY
    moveq   r0, r4
    bleq    tend_party
.Lidle_done:
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ tend_party: the hermit heals the first of the party who is hurt and near.
@   in:      r0 = the hermit, who has just looked
@   changes: r0-r3, r12
tend_party:
    push    {r4, r5, lr}
    mov     r4, r0
    ldr     r5, =creatures
.Ltend_party_member:
    ldr     r0, [r4, #C_SEES]
    ldr     r1, [r5, #C_BIT]
    tst     r0, r1
    beq     .Ltend_party_next
    mov     r0, r4
    ldmib   r5, {r1, r2}
    bl      distance
    cmp     r0, #2
    bhi     .Ltend_party_next
    mov     r0, r4
    mov     r1, r5
    mov     r2, #HERMIT_CURE
    bl      heal
    cmp     r0, #0
    bne     .Ltend_party_done
.Ltend_party_next:
    add     r5, r5, #C_BYTES
    ldr     r0, =strangers
    cmp     r5, r0
    blo     .Ltend_party_member
.Ltend_party_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
