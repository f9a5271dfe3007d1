@ controls.s: from buttons to the hero's actions, the cursor and trips.

    .equ    PAD,                 KEY_RIGHT | KEY_LEFT | KEY_UP | KEY_DOWN
    .equ    PAD_GRACE,           3      @ frames to add a diagonal's other half
    .equ    HOLD_FRAMES,         20     @ before a held A repeats
    .equ    CURSOR_RANGE,        20     @ cells from the hero
    .equ    DELAY_BEAT,          4      @ frames that a lost turn takes

    .equ    OVERLAY_SIGHT,       1
    .equ    OVERLAY_MEMORY,      2
    .equ    OVERLAY_COST,        3

    .bss
wish:               .space  4           @ buttons pressed and not yet obeyed
wish_wait:          .space  4
since_press:        .space  4           @ frames
cursor_x:           .space  4
cursor_y:           .space  4
power:              .space  4
overlay:            .space  4

    .section .rodata
@ The direction for each value of the pad's four bits; -1 for none.
pad_directions:
    .byte   -1, 0, 2, -1, 3, 7, 6, -1, 1, 4, 5, -1, -1, -1, -1, -1

    .text
@ gather_wish: keep a press that comes while the others are still moving.
@   changes: r0-r3, r12
gather_wish:
    ldr     r12, =wish
    ldmia   r12, {r0, r1, r3}
    subs    r1, r1, #1
    movlt   r1, #0
    add     r3, r3, #1
    get     r2, pressed
    cmp     r2, #0
    beq     .Lgather_wish_store
    mov     r3, #0
    tst     r0, #PAD
    moveq   r1, #PAD_GRACE
    tst     r2, #PAD
    moveq   r1, #0
    get     r0, keys
    and     r0, r0, #PAD
    orr     r0, r0, r2
.Lgather_wish_store:
    get     r2, state
    cmp     r2, #SETTLING
    movlo   r0, #0
    cmp     r2, #HERO_TURN
    movhi   r0, #0                      @ menus read the buttons themselves
    stmia   r12, {r0, r1, r3}
    bx      lr
    .ltorg

@ enter: change the state.
@   in:      r0 = the new one
@   changes: r0-r3, r12
enter:
    put     r0, state
    mov     r0, #1
    put     r0, redraw
    ldr     r0, =sfx_move
    b       sound_play
    .ltorg

@ hero_turn: obey the player, once the last move has been seen.
@   changes: r0-r3, r12
hero_turn:
    push    {r4, lr}
    bl      watch_next_foe
    ldr     r4, =hero
    ldr     r0, [r4, #C_SLIDE_X]
    ldr     r1, [r4, #C_SLIDE_Y]
    orr     r0, r0, r1
    get     r1, beat
    orrs    r0, r0, r1
    bne     .Lhero_turn_done
    ldr     r0, [r4, #C_DELAY]
    subs    r0, r0, #1
    blt     .Lhero_turn_ready
    str     r0, [r4, #C_DELAY]          @ heavy ground, or a fumble
    mov     r0, #DELAY_BEAT
    put     r0, beat
    bl      pass_turn
    b       .Lhero_turn_done
.Lhero_turn_ready:
    ldr     r12, =wish
    ldr     r1, [r12, #4]
    cmp     r1, #0
    bne     .Lhero_turn_done            @ it may yet become a diagonal
    ldr     r4, [r12]                   @ r4 = the buttons to obey
    str     r1, [r12]
    cmp     r4, #0
    blne    end_trip                    @ any button stops a trip
    bl      trip_search
    cmp     r0, #0
    bne     .Lhero_turn_done
    get     r0, trip_left
    cmp     r0, #0
    beq     .Lhero_turn_buttons
    bl      trip_step
    b       .Lhero_turn_acted
.Lhero_turn_buttons:
    cmp     r4, #0
    bne     .Lhero_turn_chosen
    get     r4, keys
    and     r4, r4, #PAD | KEY_A        @ these repeat while held
    get     r0, since_press
    cmp     r0, #HOLD_FRAMES
    biclo   r4, r4, #KEY_A
.Lhero_turn_chosen:
    tst     r4, #KEY_START
    movne   r0, #PAUSED
    bne     .Lhero_turn_enter
    tst     r4, #KEY_SELECT
    bne     .Lhero_turn_bag
    tst     r4, #KEY_L
    blne    next_overlay
    tst     r4, #KEY_R
    bne     .Lhero_turn_aim
    tst     r4, #KEY_B
    bne     .Lhero_turn_choose
    tst     r4, #KEY_A
    bne     .Lhero_turn_act
    and     r4, r4, #PAD
    ldr     r0, =pad_directions
    mov     r4, r4, lsr #4
    ldrsb   r4, [r0, r4]
    cmp     r4, #0
    blt     .Lhero_turn_done
    bl      clear_news
    mov     r0, r4
    bl      hero_step
    b       .Lhero_turn_acted
.Lhero_turn_act:
    bl      clear_news
    bl      hero_act
.Lhero_turn_acted:
    bl      spend_turn
    b       .Lhero_turn_done
.Lhero_turn_bag:
    bl      first_slot
    mov     r0, #IN_BAG
    b       .Lhero_turn_enter
.Lhero_turn_aim:
    bl      first_aim
    mov     r0, #AIMING
    b       .Lhero_turn_enter
.Lhero_turn_choose:
    ldr     r0, =hero
    bl      cursor_to
    bl      plan_trip
    mov     r0, #CHOOSING
.Lhero_turn_enter:
    bl      enter
.Lhero_turn_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ next_overlay: none, sight, memory, path cost, none...
@   changes: r0-r3, r12
next_overlay:
    push    {lr}
    get     r0, overlay
    add     r0, r0, #1
    and     r0, r0, #3
    put     r0, overlay
    bl      explain_overlay
    mov     r0, #0
    put     r0, watched_so_far
    far_call relight
    get     r0, state
    pop     {lr}
    b       enter
    .ltorg

@ cursor_to: put the cursor on a creature.
@   in:      r0 = creature
@   changes: r0, r1, r2
cursor_to:
    ldmib   r0, {r0, r1}
    ldr     r2, =cursor_x
    stmia   r2, {r0, r1}
    bx      lr
    .ltorg

@ move_cursor: follow the pad; L changes the overlay, B puts the cursor away,
@ and so does Start, which pauses.
@   out:     r0 = 1 if it moved
@   changes: r0-r3, r12
move_cursor:
    push    {r4, r5, lr}
    bl      watch_next_foe
    get     r4, pressed
    tst     r4, #KEY_L
    blne    next_overlay
    tst     r4, #KEY_B | KEY_START
    beq     .Lmove_cursor_pad
    bl      end_trip
    bl      clear_news
    tst     r4, #KEY_START
    moveq   r0, #HERO_TURN
    movne   r0, #PAUSED
    bl      enter
    b       .Lmove_cursor_still
.Lmove_cursor_pad:
    get     r2, repeated
    and     r2, r2, #PAD
    mov     r2, r2, lsr #4
    ldr     r0, =pad_directions
    ldrsb   r2, [r0, r2]
    cmp     r2, #0
    blt     .Lmove_cursor_still
    ldr     r0, =cursor_x
    ldmia   r0, {r0, r1}
    far_call neighbour
    mov     r4, r0
    mov     r5, r1
    ldr     r0, =hero
    mov     r1, r4
    mov     r2, r5
    bl      distance
    cmp     r0, #CURSOR_RANGE
    bhi     .Lmove_cursor_still
    ldr     r0, =cursor_x
    stmia   r0, {r4, r5}
    bl      clear_news
    get     r0, state
    bl      enter
    mov     r0, #1
    b       .Lmove_cursor_done
.Lmove_cursor_still:
    mov     r0, #0
.Lmove_cursor_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ choose_destination: the cursor, with the route to it. A sets off.
@   changes: r0-r3, r12
choose_destination:
    push    {lr}
    bl      move_cursor
    cmp     r0, #0
    blne    plan_trip
    bl      trip_search
    pop     {lr}
    get     r0, pressed
    tst     r0, #KEY_A
    bxeq    lr
    mov     r0, #HERO_TURN
    b       enter
    .ltorg

@ first_aim: point the cursor at the likeliest target of the chosen power: the
@ nearest foe for Fire, whoever has lost most health for Mend, and otherwise
@ the cell that the hero faces.
@   changes: r0-r3, r12
first_aim:
    push    {r4-r6, lr}
    bl      clear_news
    ldr     r4, =hero
    mov     r5, r4
    get     r0, power
    cmp     r0, #POWER_MEND
    beq     .Lfirst_aim_mend
    bhi     .Lfirst_aim_ahead
    mov     r0, r4
    far_call look
    cmp     r0, #0
    movne   r4, r0
    bne     .Lfirst_aim_done
.Lfirst_aim_ahead:
    ldmib   r4, {r0, r1}
    ldr     r2, [r4, #C_FACING]
    cmp     r2, #0
    addge   r0, r0, #1
    sublt   r0, r0, #1
    ldr     r2, =cursor_x
    stmia   r2, {r0, r1}
    pop     {r4-r6, lr}
    bx      lr
.Lfirst_aim_mend:
    mov     r6, #0
    get     r3, hero + C_SEES
    orr     r3, r3, #1
.Lfirst_aim_member:
    ldr     r0, [r5, #C_BIT]
    tst     r0, r3
    beq     .Lfirst_aim_next
    ldr     r0, [r5, #C_MAX_HEALTH]
    ldr     r1, [r5, #C_HEALTH]
    sub     r0, r0, r1
    cmp     r0, r6
    movgt   r6, r0
    movgt   r4, r5
.Lfirst_aim_next:
    add     r5, r5, #C_BYTES
    ldr     r0, =strangers
    cmp     r5, r0
    blo     .Lfirst_aim_member
.Lfirst_aim_done:
    mov     r0, r4
    pop     {r4-r6, lr}
    b       cursor_to
    .ltorg

@ aim_power: the cursor, for a power. R picks the next one and A casts.
@   changes: r0-r3, r12
aim_power:
    push    {r4, lr}
    bl      move_cursor
    get     r4, pressed
    tst     r4, #KEY_B | KEY_START
    bne     .Laim_power_done
    tst     r4, #KEY_R
    beq     .Laim_power_cast
    get     r0, power
    add     r0, r0, #1
    and     r0, r0, #POWERS - 1
    put     r0, power
    bl      first_aim
    mov     r0, #AIMING
    bl      enter
    b       .Laim_power_done
.Laim_power_cast:
    tst     r4, #KEY_A
    beq     .Laim_power_done
    get     r0, power
    ldr     r1, =cursor_x
    ldmia   r1, {r1, r2}
    bl      cast
    bl      spend_turn
.Laim_power_done:
    pop     {r4, lr}
    bx      lr
    .ltorg
