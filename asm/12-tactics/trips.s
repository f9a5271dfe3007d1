@ trips.s: the hero's route to the cursor, and walking it a step a turn.

    .equ    TRIP_WORK,           80     @ cells that A* closes in a frame

    .bss
trip_searching:     .space  4
trip_left:          .space  4           @ steps
trip_taken:         .space  4
trip_cost:          .space  4
trip_steps:         .space  HERO_CAP    @ a copy: others search in between

    .text
@ end_trip: stop travelling, and stop looking for a route.
@   changes: r0, r12
end_trip:
    mov     r0, #0
    put     r0, trip_searching
    put     r0, trip_left
    bx      lr
    .ltorg

@ plan_trip: start looking for a route to the cursor.
@   changes: r0-r3, r12
plan_trip:
    push    {lr}
    bl      end_trip
    mov     r0, #0
    put     r0, trip_taken
    ldr     r0, =hero
    ldr     r1, =cursor_x
    ldmia   r1, {r1, r2}
    mov     r3, #HERO_CAP
    far_call route_open
    ldr     r0, =cursor_x
    ldmia   r0, {r0, r1}
    far_call cell_at
    cmp     r0, #REMEMBERED
    blo     .Lplan_trip_done            @ unexplored: no need to search
    and     r0, r0, #TERRAIN_MASK
    ldr     r1, =step_weights
    ldrb    r0, [r1, r0]
    put     r0, trip_searching
.Lplan_trip_done:
    pop     {lr}
    bx      lr
    .ltorg

@ trip_search: do one frame's share of the search, if there is one.
@   out:     r0 = 0 if there was none
@   changes: r0-r3, r12
trip_search:
    get     r0, trip_searching
    cmp     r0, #0
    bxeq    lr
    push    {r4, lr}
    mov     r0, #TRIP_WORK
    far_call route_run
    movs    r4, r0
    beq     .Ltrip_search_done
    bl      end_trip
    mov     r0, #1
    put     r0, redraw
    cmp     r4, #ROUTE_FOUND
    bne     .Ltrip_search_done
    get     r0, route_length
    put     r0, trip_left
    get     r0, route_cost
    put     r0, trip_cost
    ldr     r0, =trip_steps
    ldr     r1, =route_steps
    mov     r2, #HERO_CAP
    bl      dma_copy
.Ltrip_search_done:
    mov     r0, #1
    pop     {r4, lr}
    bx      lr
    .ltorg

@ trip_step: take the trip's next step. With a foe in sight a trip is one step
@ long. If a stranger has come into the way, look for a new route.
@   out:     r0 = 1 if it cost a turn
@   changes: r0-r3, r12
trip_step:
    push    {r4, r5, lr}
    get     r0, trip_taken
    get     r1, hero + C_MOOD
    cmp     r0, #0
    cmpne   r1, #MOOD_CALM
    bne     .Ltrip_step_stop
    add     r0, r0, #1
    put     r0, trip_taken
    get     r5, trip_left
    sub     r5, r5, #1
    put     r5, trip_left
    ldr     r0, =trip_steps
    ldrb    r4, [r0, r5]
    ldr     r0, =hero
    mov     r1, r4
    bl      step_open
    mov     r0, r1
    mov     r1, r2
    far_call creature_at
    cmp     r0, #0
    beq     .Ltrip_step_step
    ldr     r0, [r0, #C_TEAM]
    cmp     r0, #TEAM_FRIENDLY
    bls     .Ltrip_step_step
    cmp     r5, #0
    bne     .Ltrip_step_blocked
    cmp     r0, #TEAM_NEUTRAL
    beq     .Ltrip_step_stop            @ a trip picks no new quarrel
.Ltrip_step_step:
    bl      clear_news
    mov     r0, r4
    bl      hero_step
    b       .Ltrip_step_done
.Ltrip_step_blocked:
    bl      plan_trip
    mov     r0, #0
    b       .Ltrip_step_done
.Ltrip_step_stop:
    bl      end_trip
    mov     r0, #0
.Ltrip_step_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
