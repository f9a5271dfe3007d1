@ route.s: A*. A search can stop and go on in the next frame. Inside it, a
@ cell's x and y count from the window's top left corner.

@ `nodes` has a word for each cell: its cost from the start in bits 0-13, the
@ direction that reached it, whether it is closed, and which search wrote it.
    .equ    NODE_COST_BITS,      14
    .equ    NODE_UNREACHED,      (1 << NODE_COST_BITS) - 1
    .equ    NODE_CLOSED,         1 << 17
    .equ    NODE_STAMP_SHIFT,    18

@ A word in the heap: cost plus estimate in the top 14 bits; then the estimate
@ alone, roughly, so that ties go to the cell nearer the goal; then the cell.
    .equ    KEY_TOTAL_SHIFT,     18
    .equ    KEY_TIE_SHIFT,       14

@ The search in progress.
    .equ    S_GOAL_X,            0
    .equ    S_GOAL_Y,            4
    .equ    S_STAMP,             8
    .equ    S_CAP,               12     @ cells that it may still close
    .equ    S_DARKEST,           16     @ darker cells count as walls
    .equ    S_BEST,              20     @ the closed cell nearest the goal
    .equ    S_BEST_ESTIMATE,     24

    .bss
search:             .space  28
route_cost:         .space  4
route_length:       .space  4
route_steps:        .space  HERO_CAP    @ directions, the last step first

    .section .sbss, "aw", %nobits
nodes:              .space  4 * WINDOW * WINDOW

    .section .iwram, "ax", %progbits
@ estimate: what the way to the goal would cost over open ground.
@   in:      r0 = x, r1 = y, r10 = search
@   out:     r0 = cost
@   changes: r0-r3
estimate:
    ldmia   r10, {r2, r3}               @ the goal
    subs    r0, r0, r2
    rsblt   r0, r0, #0
    subs    r1, r1, r3
    rsblt   r1, r1, #0
    subs    r2, r0, r1
    rsblt   r2, r2, #0                  @ r2 = straight steps
    movlt   r1, r0                      @ r1 = diagonal steps
    mov     r3, #STRAIGHT_COST
    mul     r0, r2, r3
    mov     r3, #DIAGONAL_COST
    mla     r0, r1, r3, r0
    bx      lr

@ route_offer: note a way to a cell, unless one as cheap is known.
@   in:      r0 = x, r1 = y, r2 = cost, r3 = direction, r10 = search
@   changes: r0-r3, r12
route_offer:
    push    {r4-r6, lr}
    add     r4, r0, r1, lsl #WINDOW_SHIFT
    ldr     r12, =nodes
    ldr     r5, [r12, r4, lsl #2]
    ldr     r6, [r10, #S_STAMP]
    cmp     r6, r5, lsr #NODE_STAMP_SHIFT
    bne     .Lroute_offer_better        @ left by an earlier search
    tst     r5, #NODE_CLOSED
    bne     .Lroute_offer_done
    mov     r5, r5, lsl #32 - NODE_COST_BITS
    cmp     r2, r5, lsr #32 - NODE_COST_BITS
    bhs     .Lroute_offer_done
.Lroute_offer_better:
    orr     r5, r2, r3, lsl #NODE_COST_BITS
    orr     r5, r5, r6, lsl #NODE_STAMP_SHIFT
    mov     r6, r2
    bl      estimate
    add     r6, r6, r0
    cmp     r6, #1 << NODE_COST_BITS
    bhs     .Lroute_offer_done          @ too dear to write down
    str     r5, [r12, r4, lsl #2]
    mov     r0, r0, lsr #4
    cmp     r0, #15
    movhi   r0, #15
    orr     r0, r4, r0, lsl #KEY_TIE_SHIFT
    orr     r0, r0, r6, lsl #KEY_TOTAL_SHIFT
    bl      heap_push
.Lroute_offer_done:
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ route_expand: offer a way to each neighbour of a cell.
@   in:      r4 = x, r5 = y, r6 = its cost, r10 = search
@   changes: r0-r3, r12
route_expand:
    push    {r7-r9, r11, lr}
    mov     r7, #0                      @ r7 = direction
    mov     r8, #0                      @ r8 = those found shut, as bits
    ldr     r9, =directions
    ldr     r11, =window
.Lroute_expand_neighbour:
    ldrb    r0, [r9, #3]
    tst     r0, r8
    bne     .Lroute_expand_next         @ it would cut a corner
    ldrsb   r0, [r9, #0]
    ldrsb   r1, [r9, #1]
    add     r0, r0, r4
    add     r1, r1, r5
    ldr     r2, =window_x
    ldmia   r2, {r2, r3}
    add     r2, r2, r0
    add     r3, r3, r1
    and     r2, r2, #WINDOW_MASK
    and     r3, r3, #WINDOW_MASK
    add     r2, r2, r3, lsl #WINDOW_SHIFT
    ldrb    r2, [r11, r2]               @ r2 = the neighbour
    ldr     r3, [r10, #S_DARKEST]
    cmp     r2, r3
    movlo   r2, #ROCK
    and     r2, r2, #TERRAIN_MASK
    ldr     r3, =step_weights
    ldrb    r2, [r3, r2]
    cmp     r2, #0
    moveq   r3, #1
    orreq   r8, r8, r3, lsl r7
    beq     .Lroute_expand_next
    ldrb    r3, [r9, #2]
    mla     r2, r3, r2, r6              @ so far + step * weight
    mov     r3, r7
    bl      route_offer
.Lroute_expand_next:
    add     r9, r9, #4
    add     r7, r7, #1
    cmp     r7, #DIRECTIONS
    blo     .Lroute_expand_neighbour
    pop     {r7-r9, r11, lr}
    bx      lr
    .ltorg

@ route_run: go on with the search. If it ends short of the goal, the route
@ leads as near as it got.
@   in:      r0 = the most cells to close in this call
@   out:     r0 = ROUTE_RUNNING, or how it ended
@   changes: r0-r3, r12
route_run:
    push    {r4-r7, r10, lr}
    mov     r7, r0
    ldr     r10, =search
.Lroute_run_pop:
    get     r1, heap
    cmp     r1, #0
    moveq   r0, #ROUTE_NO_WAY
    beq     .Lroute_run_ended
    ldr     r0, [r10, #S_CAP]
    cmp     r1, #HEAP_WORDS - DIRECTIONS
    movhs   r0, #0
    cmp     r0, #0
    moveq   r0, #ROUTE_CAPPED
    beq     .Lroute_run_ended
    cmp     r7, #0
    moveq   r0, #ROUTE_RUNNING
    beq     .Lroute_run_done
    bl      heap_pop
    and     r4, r0, #WINDOW_MASK
    mov     r5, r0, lsr #WINDOW_SHIFT
    and     r5, r5, #WINDOW_MASK
    add     r3, r4, r5, lsl #WINDOW_SHIFT
    ldr     r2, =nodes
    ldr     r6, [r2, r3, lsl #2]
    tst     r6, #NODE_CLOSED
    bne     .Lroute_run_pop             @ a cheaper copy came out earlier
    orr     r1, r6, #NODE_CLOSED
    str     r1, [r2, r3, lsl #2]
    mov     r6, r6, lsl #32 - NODE_COST_BITS
    mov     r6, r6, lsr #32 - NODE_COST_BITS
    ldr     r1, [r10, #S_CAP]
    sub     r1, r1, #1
    str     r1, [r10, #S_CAP]
    sub     r7, r7, #1
    rsb     r0, r6, r0, lsr #KEY_TOTAL_SHIFT @ r0 = its estimate
    ldr     r1, [r10, #S_BEST_ESTIMATE]
    cmp     r0, r1
    strlo   r0, [r10, #S_BEST_ESTIMATE]
    strlo   r3, [r10, #S_BEST]
    cmp     r0, #0
    moveq   r0, #ROUTE_FOUND
    beq     .Lroute_run_ended
    sub     r0, r4, #1
    sub     r1, r5, #1
    cmp     r0, #WINDOW - 2
    cmplo   r1, #WINDOW - 2
    bllo    route_expand                @ never past the window's edge
    b       .Lroute_run_pop
.Lroute_run_ended:
    mov     r7, r0
    ldr     r0, [r10, #S_BEST]
    bl      route_trace
    mov     r0, r7
.Lroute_run_done:
    pop     {r4-r7, r10, lr}
    bx      lr
    .ltorg

@ route_trace: walk back to the start, writing the route down.
@   in:      r0 = the last cell, as x + 128 * y
@   changes: r0-r3, r12
route_trace:
    push    {r4, r5}
    ldr     r4, =nodes
    ldr     r5, =route_steps
    ldr     r1, [r4, r0, lsl #2]
    mov     r1, r1, lsl #32 - NODE_COST_BITS
    mov     r1, r1, lsr #32 - NODE_COST_BITS
    put     r1, route_cost
    mov     r3, #0
.Lroute_trace_back:
    ldr     r1, [r4, r0, lsl #2]
    movs    r2, r1, lsl #32 - NODE_COST_BITS
    beq     .Lroute_trace_done          @ only the start costs nothing
    mov     r1, r1, lsr #NODE_COST_BITS
    and     r1, r1, #7
    strb    r1, [r5, r3]
    add     r3, r3, #1
    ldr     r2, =directions
    add     r2, r2, r1, lsl #2
    ldrsb   r1, [r2, #0]
    sub     r0, r0, r1
    ldrsb   r1, [r2, #1]
    sub     r0, r0, r1, lsl #WINDOW_SHIFT
    b       .Lroute_trace_back
.Lroute_trace_done:
    put     r3, route_length
    pop     {r4, r5}
    bx      lr
    .ltorg

@ route_avoid: close a cell before the search gets there, unless it is the goal.
@   in:      r0 = x, r1 = y in the world, r10 = search
@   changes: r0-r3
route_avoid:
    ldr     r2, =window_x
    ldmia   r2, {r2, r3}
    sub     r0, r0, r2
    sub     r1, r1, r3
    ldmia   r10, {r2, r3}
    cmp     r0, r2
    cmpeq   r1, r3
    bxeq    lr
    cmp     r0, #WINDOW
    cmplo   r1, #WINDOW
    bxhs    lr
    add     r0, r0, r1, lsl #WINDOW_SHIFT
    ldr     r1, [r10, #S_BEST]
    cmp     r0, r1
    bxeq    lr  @ the start: an ally may have reserved it
    ldr     r1, [r10, #S_STAMP]
    ldr     r2, =NODE_CLOSED | NODE_UNREACHED
    orr     r2, r2, r1, lsl #NODE_STAMP_SHIFT
    ldr     r1, =nodes
    str     r2, [r1, r0, lsl #2]
    bx      lr
    .ltorg

@ route_open: start a search. It avoids the creatures that the walker sees and
@ the cells that its allies have reserved. The hero trades places with the
@ party instead, and plans only over ground that is already explored.
@   in:      r0 = creature, r1, r2 = goal, r3 = cap (HERO_CAP at most)
@   changes: r0-r3, r12
route_open:
    push    {r4-r7, r10, lr}
    mov     r4, r0
    ldr     r10, =search
    str     r3, [r10, #S_CAP]
    ldr     r0, =window_x
    ldmia   r0, {r6, r7}
    sub     r1, r1, r6
    sub     r2, r2, r7
    stmia   r10, {r1, r2}
    mvn     r0, #0
    str     r0, [r10, #S_BEST_ESTIMATE]
    mov     r0, #0
    put     r0, heap
@ A new stamp makes every old node stale at once. Stamps come round again, so
@ search n also wipes node n: no node keeps a stamp for a whole lap.
    ldr     r0, [r10, #S_STAMP]
    add     r0, r0, #1
    bic     r0, r0, #WINDOW * WINDOW
    str     r0, [r10, #S_STAMP]
    ldr     r1, =nodes
    ldr     r2, =NODE_UNREACHED
    str     r2, [r1, r0, lsl #2]
    ldmib   r4, {r0, r1}
    sub     r0, r0, r6
    sub     r1, r1, r7
    add     r2, r0, r1, lsl #WINDOW_SHIFT
    str     r2, [r10, #S_BEST]
    mov     r2, #0
    mov     r3, #0
    bl      route_offer
    ldr     r5, =creatures
    ldr     r6, [r4, #C_SEES]
    cmp     r4, r5                      @ the hero is the first creature
    biceq   r6, r6, #(1 << PARTY_SLOTS) - 1
    moveq   r0, #REMEMBERED
    movne   r0, #0
    str     r0, [r10, #S_DARKEST]
.Lroute_open_other:
    movs    r6, r6, lsr #1
    bcc     .Lroute_open_next           @ unseen, so unknown
    ldmib   r5, {r0, r1}
    bl      route_avoid
    mov     r0, r4
    mov     r1, r5
    bl      reserved_cell
    bl      route_avoid
.Lroute_open_next:
    add     r5, r5, #C_BYTES
    cmp     r6, #0
    bne     .Lroute_open_other
    pop     {r4-r7, r10, lr}
    bx      lr
    .ltorg

@ reserved_cell: the next cell of an ally's route. Strangers tell nothing.
@   in:      r0 = who asks, r1 = another creature
@   out:     r0, r1 = that cell, or else the cell where it stands
@   changes: r0-r3
reserved_cell:
    ldr     r2, [r0, #C_TEAM]
    ldr     r3, [r1, #C_TEAM]
    cmp     r2, r3
    ldreq   r2, [r1, #C_ROUTE]
    movne   r2, #0
    ldmib   r1, {r0, r1}
    tst     r2, #8
    bxeq    lr
    and     r2, r2, #7
    b       neighbour

@ neighbour: the cell one step away.
@   in:      r0 = x, r1 = y, r2 = direction
@   out:     r0, r1 = that cell
@   changes: r0-r3
neighbour:
    ldr     r3, =directions
    add     r3, r3, r2, lsl #2
    ldrsb   r2, [r3, #0]
    add     r0, r0, r2
    ldrsb   r2, [r3, #1]
    add     r1, r1, r2
    bx      lr
    .ltorg

@ find_route: a whole search in one call.
@   in:      r0 = creature, r1, r2 = goal, r3 = cap (HERO_CAP at most)
@   out:     r0 = how it ended
@   changes: r0-r3, r12
find_route:
    push    {lr}
    bl      route_open
    pop     {lr}
    mov     r0, #HERO_CAP
    b       route_run
