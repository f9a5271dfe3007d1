@ creatures.s: the table of creatures, and how they come, go and move.

    .bss
creatures:
hero:               .space  4
hero_x:             .space  4
hero_y:             .space  4
hero_health:        .space  4
hero_stamina:       .space  4
hero_mana:          .space  C_BYTES - C_MANA
knight:             .space  C_BYTES
archer:             .space  C_BYTES
wolf:               .space  C_BYTES
strangers:          .space  (CREATURES - PARTY_SLOTS) * C_BYTES
creatures_end:

    .equ    KIND_STATS,          (C_ROAM - C_MAX_HEALTH) / 4 + 1
    .equ    KIND_NAME,           KIND_STATS
    .equ    KIND_BYTES,          KIND_STATS + 9

@ Each kind: health, stamina, mana, team; power, aim, dodge, block, reach,
@ sight, element; resistance to blows, fire and ice; roam. Then its name.
    .section .rodata
kinds:
    .byte   30, 12, 12, TEAM_PARTY, 3, 1, 10, 0, 1, 6, BLOW, 0, 0, 0, 0
    .ascii  "Mage\0\0\0\0\0"
    .byte   34, 12, 0, TEAM_PARTY, 3, 1, 0, 35, 1, 5, BLOW, 20, 0, 0, 2
    .ascii  "Knight\0\0\0"
    .byte   22, 12, 0, TEAM_PARTY, 2, 2, 25, 0, 4, 5, BLOW, 0, 0, 0, 2
    .ascii  "Archer\0\0\0"
    .byte   16, 20, 0, TEAM_PARTY, 3, 2, 25, 0, 1, 6, BLOW, 0, 0, 50, 2
    .ascii  "Wolf\0\0\0\0\0"
    .byte   20, 10, 0, TEAM_FRIENDLY, 0, 0, 0, 0, 1, 4, BLOW, 0, 0, 0, 0
    .ascii  "Hermit\0\0\0"
    .byte   16, 12, 0, TEAM_NEUTRAL, 4, 0, 0, 0, 1, 4, BLOW, 0, 0, 0, 5
    .ascii  "Boar\0\0\0\0\0"
    .byte   13, 12, 0, TEAM_HOSTILE, 3, 0, 10, 0, 1, 4, BLOW, 0, 0, 0, 3
    .ascii  "Slime\0\0\0\0"
    .byte   11, 12, 0, TEAM_HOSTILE, 2, 0, 15, 0, 3, 4, FIRE, 0, 75, -50, 3
    .ascii  "Ember\0\0\0\0"
    .byte   14, 12, 0, TEAM_HOSTILE, 3, 0, 0, 20, 1, 4, ICE, 30, -50, 75, 3
    .ascii  "Frost\0\0\0\0"
    .byte   60, 40, 0, TEAM_HOSTILE, 6, 2, 0, 15, 1, 5, BLOW, 10, 0, 0, 0
    .ascii  "King\0\0\0\0\0"
    .balign 4

    .section .iwram, "ax", %progbits
@ creature_at: who stands on a cell.
@   in:      r0 = x, r1 = y
@   out:     r0 = the creature, or 0
@   changes: r0, r2, r3, r12
creature_at:
    ldr     r2, =creatures
    ldr     r12, =creatures_end
.Lcreature_at_slot:
    ldr     r3, [r2, #C_X]
    cmp     r3, r0
    ldreq   r3, [r2, #C_Y]
    cmpeq   r3, r1
    bne     .Lcreature_at_next
    ldr     r3, [r2, #C_KIND]
    cmp     r3, #0
    movne   r0, r2
    bxne    lr
.Lcreature_at_next:
    add     r2, r2, #C_BYTES
    cmp     r2, r12
    blo     .Lcreature_at_slot
    mov     r0, #0
    bx      lr
    .ltorg

    .text
@ distance: how many steps away a cell is, over open ground.
@   in:      r0 = creature or item on the ground, r1 = x, r2 = y
@   out:     r0 = steps
@   changes: r0, r3
distance:
    ldmib   r0, {r0, r3}
    subs    r0, r0, r1
    rsblt   r0, r0, #0
    subs    r3, r3, r2
    rsblt   r3, r3, #0
    cmp     r0, r3
    movlt   r0, r3
    bx      lr

@ hero_distance: how many steps away the hero is.
@   in:      r0 = creature or item on the ground
@   out:     r0 = steps
@   changes: r0-r3
hero_distance:
    ldr     r1, =hero
    ldmib   r1, {r1, r2}
    b       distance
    .ltorg

@ name_of: what a creature is called.
@   in:      r0 = creature
@   out:     r0 = text
@   changes: r0, r1, r2
name_of:
    ldr     r0, [r0, #C_KIND]
    mov     r1, #KIND_BYTES
    ldr     r2, =kinds - KIND_BYTES + KIND_NAME
    mla     r0, r1, r0, r2
    bx      lr
    .ltorg

@ cell_free: could somebody be put on this cell?
@   in:      r0 = x, r1 = y
@   out:     r0 = 1 if so
@   changes: r0-r3, r12
cell_free:
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    far_call weight_at
    cmp     r0, #0
    beq     .Lcell_free_done
    mov     r0, r4
    mov     r1, r5
    far_call creature_at
    cmp     r0, #0
    moveq   r0, #1
    movne   r0, #0
.Lcell_free_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ spawn: fill a slot with a new creature, at home on a free cell.
@   in:      r0 = slot, r1 = kind, r2 = x, r3 = y
@   changes: r0-r3, r12
spawn:
    push    {r4-r7, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r6, r2
    mov     r7, r3
    mov     r1, #0
    mov     r2, #C_BYTES
    bl      dma_fill
    stmia   r4, {r5-r7}                 @ kind, x, y
    str     r6, [r4, #C_HOME_X]
    str     r7, [r4, #C_HOME_Y]
    ldr     r0, =creatures
    mov     r1, #1
.Lspawn_count:
    cmp     r0, r4
    addlo   r0, r0, #C_BYTES
    movlo   r1, r1, lsl #1
    blo     .Lspawn_count
    str     r1, [r4, #C_BIT]
    ldr     r0, =kinds - KIND_BYTES
    mov     r1, #KIND_BYTES
    mla     r0, r1, r5, r0
    add     r1, r4, #C_MAX_HEALTH
    mov     r2, #KIND_STATS
.Lspawn_stat:
    ldrsb   r3, [r0], #1
    str     r3, [r1], #4
    subs    r2, r2, #1
    bne     .Lspawn_stat
    mov     r0, r4
    pop     {r4-r7, lr}
    b       refresh
    .ltorg

@ refresh: fill a creature's health, stamina and mana.
@   in:      r0 = creature
@   changes: r0-r3
refresh:
    add     r0, r0, #C_MAX_HEALTH
    ldmia   r0, {r1-r3}
    stmdb   r0, {r1-r3}
    bx      lr

@ gain: add to one of a creature's words. Health, stamina and mana stay
@ between 0 and their most.
@   in:      r0 = creature, r1 = offset, r2 = amount (signed)
@   changes: r0, r2, r3
gain:
    ldr     r3, [r0, r1]!
    add     r3, r3, r2
    cmp     r1, #C_MANA
    bhi     .Lgain_store
    ldr     r2, [r0, #TO_MAX]
    cmp     r3, r2
    movgt   r3, r2
    cmp     r3, #0
    movlt   r3, #0
.Lgain_store:
    str     r3, [r0]
    bx      lr

@ step_open: does the terrain allow a step? Creatures are not considered.
@   in:      r0 = creature, r1 = direction
@   out:     r0 = 0 if not; r1, r2 = the cell that it leads to
@   changes: r0-r3
step_open:
    push    {r4-r7, lr}
    ldmib   r0, {r4, r5}
    mov     r2, r1
    mov     r0, r4
    mov     r1, r5
    far_call neighbour
    mov     r6, r0
    mov     r7, r1
    far_call weight_at
    cmp     r0, #0
    beq     .Lstep_open_done
    mov     r0, r6                      @ the two cells beside a diagonal; for a
    mov     r1, r5                      @ straight step, just its two ends
    far_call weight_at
    cmp     r0, #0
    beq     .Lstep_open_done
    mov     r0, r4
    mov     r1, r7
    far_call weight_at
.Lstep_open_done:
    mov     r1, r6
    mov     r2, r7
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ move_to: put a creature on a cell. Heavy ground costs it turns.
@   in:      r0 = creature, r1 = x, r2 = y
@   changes: r0, r1, r3
move_to:
    push    {r4, lr}
    mov     r4, r0
    ldr     r0, [r4, #C_X]
    subs    r0, r1, r0
    strne   r0, [r4, #C_FACING]
    ldr     r3, [r4, #C_SLIDE_X]
    sub     r3, r3, r0, lsl #4
    str     r3, [r4, #C_SLIDE_X]
    ldr     r0, [r4, #C_Y]
    sub     r0, r2, r0
    ldr     r3, [r4, #C_SLIDE_Y]
    sub     r3, r3, r0, lsl #4
    str     r3, [r4, #C_SLIDE_Y]
    stmib   r4, {r1, r2}
    mov     r0, r1
    mov     r1, r2
    far_call weight_at
    sub     r0, r0, #1
    str     r0, [r4, #C_DELAY]
    pop     {r4, lr}
    bx      lr
    .ltorg

@ try_step: take a step if the terrain allows it and the cell is not claimed.
@ Everyone adjacent is in sight, so this is what keeps two off one cell.
@   in:      r0 = creature, which has just looked; r1 = direction
@   out:     r0 = 1 if it moved
@   changes: r0-r3
try_step:
    push    {r4-r8, lr}
    mov     r4, r0
    bl      step_open
    cmp     r0, #0
    beq     .Ltry_step_done
    mov     r6, r1
    mov     r7, r2
    ldr     r5, =creatures
    ldr     r8, [r4, #C_SEES]
.Ltry_step_other:
    movs    r8, r8, lsr #1
    bcc     .Ltry_step_next
    ldmib   r5, {r0, r1}
    cmp     r0, r6
    cmpeq   r1, r7
    beq     .Ltry_step_claimed          @ occupied
    mov     r0, r4
    mov     r1, r5
    far_call reserved_cell
    cmp     r0, r6
    cmpeq   r1, r7
    beq     .Ltry_step_claimed          @ reserved
.Ltry_step_next:
    add     r5, r5, #C_BYTES
    cmp     r8, #0
    bne     .Ltry_step_other
    mov     r0, r4
    mov     r1, r6
    mov     r2, r7
    bl      move_to
    mov     r0, #1
    b       .Ltry_step_done
.Ltry_step_claimed:
    mov     r0, #0
.Ltry_step_done:
    pop     {r4-r8, lr}
    bx      lr
    .ltorg
