@ quest.s: where the seed puts the three shrines, and the checkpoint that is
@ saved at each.

    .equ    SHRINE_BYTES,        12     @ x, y, site
    .equ    SHRINE_REACH,        2      @ crossings from the last, at first
    .equ    CAMP_PEACE,          ROAD_EVERY @ cells from the camp with no shrine
    .equ    WIDEN_SHIFT,         3      @ one further, every eight tries
    .equ    CHECKPOINT_VERSION,  1

@ A checkpoint: these words, then the rest of `kept`, then the entry in `gone`
@ of each shrine and of the camp.
    .equ    K_SEED,              0
    .equ    K_GEMS,              4

    .section .rodata
    .balign 4
shrine_sites:
    .word   site_first, site_second, site_third

    .set    KEPT_BYTES, 0
    .macro  keep variable, bytes
    .word   \variable, \bytes
    .set    KEPT_BYTES, KEPT_BYTES + \bytes
    .endm
kept:
    keep    seed, 4
    keep    gems, 4
    keep    gems_taken, 4
    keep    hero, C_BYTES
    keep    worn, 4*SLOTS
    keep    levels_gained, 4
    keep    experience, 4
    keep    slain, 4
    keep    turn, 4
    keep    round, 4
kept_end:
    .equ    CHECKPOINT_BYTES,    KEPT_BYTES + 4 * (GEMS + 1)

    .bss
shrines:            .space  GEMS * SHRINE_BYTES
camp_shrine:        .space  SHRINE_BYTES
shrines_end:
gems_saved:         .space  4

    .section .sbss, "aw", %nobits
    .balign 4
checkpoint:         .space  CHECKPOINT_BYTES

    .text
@ stray: move along a road by a whole number of crossings.
@   in:      r0 = x or y, r1 = 16 random bits, r2 = the most crossings
@   out:     r0 = the new x or y
@   changes: r0, r1, r3
stray:
    mov     r3, r2, lsl #1
    add     r3, r3, #1
    mul     r1, r3, r1
    rsb     r1, r2, r1, lsr #16         @ from -r2 to r2
    mov     r3, #ROAD_EVERY
    mla     r0, r1, r3, r0
    bx      lr

@ place_shrines: put each at a crossing near the last one but not near the
@ camp, in a kind of biome that has no shrine yet.
@   changes: r0-r3, r12
place_shrines:
    push    {r4-r10, lr}
    ldr     r4, =CAMP
    mov     r5, r4                      @ r4, r5 = the last place
    ldr     r6, =site_camp
    ldr     r0, =camp_shrine
    stmia   r0, {r4-r6}
    mov     r6, #0                      @ r6 = shrines placed
    mov     r7, #0                      @ r7 = a bit for each biome used
.Lplace_shrines_shrine:
    mov     r8, #SHRINE_REACH << WIDEN_SHIFT
.Lplace_shrines_try:
    mov     r0, r8
    mov     r1, r6
    mov     r2, #SALT_SHRINE
    far_call world_hash
    mov     r10, r0, lsl #16
    mov     r1, r0, lsr #16
    mov     r2, r8, lsr #WIDEN_SHIFT
    add     r8, r8, #1
    mov     r0, r4
    bl      stray
    mov     r9, r0
    mov     r0, r5
    mov     r1, r10, lsr #16
    bl      stray
    mov     r10, r0                     @ r9, r10 = the crossing to try
    ldr     r0, =CAMP - CAMP_PEACE
    sub     r1, r9, r0
    sub     r2, r10, r0
    cmp     r1, #2 * CAMP_PEACE
    cmpls   r2, #2 * CAMP_PEACE
    bls     .Lplace_shrines_try         @ a king must not be the first fight
    mov     r0, r9
    mov     r1, r10
    far_call biome_at
    mov     r1, #1
    tst     r7, r1, lsl r0
    bne     .Lplace_shrines_try
    orr     r7, r7, r1, lsl r0
    mov     r4, r9
    mov     r5, r10
    ldr     r0, =shrine_sites
    ldr     r9, [r0, r6, lsl #2]
    ldr     r0, =shrines
    mov     r1, #SHRINE_BYTES
    mla     r0, r1, r6, r0
    stmia   r0, {r4, r5, r9}
    add     r6, r6, #1
    cmp     r6, #GEMS
    blo     .Lplace_shrines_shrine
    pop     {r4-r10, lr}
    bx      lr
    .ltorg

@ copy_checkpoint: copy the game to `checkpoint`, or back.
@   in:      r0 = 0 to the checkpoint, 1 back
@   changes: r0-r3, r12
copy_checkpoint:
    push    {r4-r6, lr}
    mov     r6, r0
    ldr     r4, =kept
    ldr     r5, =checkpoint
.Lcopy_checkpoint_variable:
    ldmia   r4!, {r1, r2}
    cmp     r6, #0
    moveq   r0, r5
    movne   r0, r1
    movne   r1, r5
    add     r5, r5, r2
    bl      dma_copy
    ldr     r0, =kept_end
    cmp     r4, r0
    blo     .Lcopy_checkpoint_variable
    ldr     r4, =shrines
.Lcopy_checkpoint_shrine:
    ldmia   r4!, {r0-r2}
    mov     r0, r0, lsr #PLOT_SHIFT
    mov     r1, r1, lsr #PLOT_SHIFT
    mov     r0, r0, lsl #20
    orr     r0, r0, r1, lsl #8          @ a name in its plot
    bl      gone_entry
    cmp     r6, #0
    streq   r2, [r5], #4
    ldrne   r2, [r5], #4
    strhne  r2, [r1]
    ldr     r0, =shrines_end
    cmp     r4, r0
    blo     .Lcopy_checkpoint_shrine
    get     r0, gems
    put     r0, gems_saved
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ save_checkpoint: save the game, if a gem has been taken since the last time.
@   changes: r0-r3, r12
save_checkpoint:
    get     r0, gems
    get     r1, gems_saved
    cmp     r0, r1
    bxeq    lr
    push    {lr}
    mov     r0, #0
    bl      copy_checkpoint
    ldr     r0, =checkpoint
    ldr     r1, =CHECKPOINT_BYTES
    mov     r2, #CHECKPOINT_VERSION
    bl      save_store
    cmp     r0, #0
    ldrne   r0, =text_saved
    ldreq   r0, =text_unsaved
    pop     {lr}
    b       say
    .ltorg

@ load_checkpoint: fetch the cartridge's checkpoint, and choose its world.
@   changes: r0-r3, r12
load_checkpoint:
    push    {lr}
    ldr     r0, =checkpoint
    mov     r1, #FIRST_SEED
    mov     r2, #0
    stmia   r0, {r1, r2}                @ if there is none: no gems
    ldr     r1, =CHECKPOINT_BYTES
    mov     r2, #CHECKPOINT_VERSION
    bl      save_load
    get     r0, checkpoint              @ K_SEED is its first word
    put     r0, seed
    pop     {lr}
    bx      lr
    .ltorg

@ checkpoint_gems: is there an unfinished game in the world of `seed`?
@   out:     r0 = its gems, or 0
@   changes: r0-r2
checkpoint_gems:
    get     r0, checkpoint + K_GEMS
    get     r1, checkpoint + K_SEED
    get     r2, seed
    cmp     r1, r2
    movne   r0, #0
    cmp     r0, #GEMS
    movhs   r0, #0
    bx      lr
    .ltorg

@ resume_game: go on from this world's checkpoint or, with none, from the camp.
@   changes: r0-r3, r12
resume_game:
    push    {lr}
    bl      new_game
    bl      checkpoint_gems
    cmp     r0, #0
    movne   r0, #1
    blne    copy_checkpoint
    pop     {lr}
    b       centre_window
