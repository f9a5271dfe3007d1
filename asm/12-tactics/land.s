@ land.s: the camera and the three backgrounds under the text: the terrain,
@ a see-through shade for fog and danger, and the numbers of the cost overlay.

    .equ    NUMBERS_BLOCK,       28     @ screenblocks, one after another
    .equ    SHADE_BLOCK,         29
    .equ    TERRAIN_BLOCK,       30
    .equ    VIEW_COLUMNS,        SCREEN_WIDTH / CELL_PIXELS + 1
    .equ    VIEW_ROWS,           SCREEN_HEIGHT / CELL_PIXELS + 1
    .equ    FOCUS_LEFT,          (SCREEN_WIDTH - CELL_PIXELS) / 2
    .equ    FOCUS_TOP,           (SCREEN_HEIGHT - CELL_PIXELS) / 2
    .equ    LONE_DIGITS,         100    @ in numbers.png, after 00 to 99

    .bss
camera_x:           .space  4           @ the screen's corner, in world pixels
camera_y:           .space  4
view_x:             .space  4           @ that corner's cell when last drawn
view_y:             .space  4
watched_so_far:     .space  4           @ the C_BIT of foes done by the overlay

    .text
@ land_init: load the tiles and set the backgrounds up.
@   changes: r0-r3, r12
land_init:
    push    {lr}
    ldr     r0, =terrain
    mov     r1, #0
    bl      load_tiles
    ldr     r0, =shades
    mov     r1, #0
    bl      load_tiles
    ldr     r0, =numbers
    mov     r1, #0
    bl      load_tiles
    ldr     r0, =REG_BG1CNT
    ldr     r1, =NUMBERS_BLOCK << BG_SCREENBLOCK_SHIFT | 1
    strh    r1, [r0]
    ldr     r1, =SHADE_BLOCK << BG_SCREENBLOCK_SHIFT | 2
    strh    r1, [r0, #2]
    ldr     r1, =TERRAIN_BLOCK << BG_SCREENBLOCK_SHIFT | 3
    strh    r1, [r0, #4]
    ldr     r0, =REG_BLDCNT
    ldr     r1, =LAYER_BG2 | BLEND_ALPHA | LAYER_BG3 << BLEND_BELOW_SHIFT
    strh    r1, [r0]
    ldr     r1, =8 | 8 << 8             @ half of each
    strh    r1, [r0, #REG_BLDALPHA - REG_BLDCNT]
    pop     {lr}
    bx      lr
    .ltorg

@ approach: move a number towards another, faster from further away.
@   in:      r0 = now, r1 = wanted
@   out:     r0 = next
@   changes: r0, r2, r3
approach:
    subs    r2, r1, r0
    rsblt   r2, r2, #0
    mov     r3, r2, lsr #3
    cmp     r3, #2
    movlo   r3, #2
    cmp     r3, r2
    movhi   r3, r2
    cmp     r1, r0
    addgt   r0, r0, r3
    suble   r0, r0, r3
    bx      lr

@ camera_follow: keep the hero in the middle, or the cursor if it is out.
@   changes: r0-r3
camera_follow:
    get     r0, state
    cmp     r0, #LOADING
    bxls    lr
    push    {r4-r6, lr}
    ldr     r6, =camera_x
    cmp     r0, #CHOOSING
    cmpne   r0, #AIMING
    beq     .Lcamera_follow_cursor
    ldr     r0, =hero
    ldmib   r0, {r1, r4}
    mov     r1, r1, lsl #4
    mov     r4, r4, lsl #4
    ldr     r2, [r0, #C_SLIDE_X]
    ldr     r3, [r0, #C_SLIDE_Y]
    get     r0, beat
    cmp     r0, #0
    addeq   r1, r1, r2                  @ follow a walk, but not a lunge
    addeq   r4, r4, r3
    b       .Lcamera_follow_move
.Lcamera_follow_cursor:
    ldr     r0, =cursor_x
    ldmia   r0, {r1, r4}
    mov     r1, r1, lsl #4
    mov     r4, r4, lsl #4
.Lcamera_follow_move:
    sub     r1, r1, #FOCUS_LEFT
    ldr     r0, [r6]
    bl      approach
    str     r0, [r6]
    sub     r1, r4, #FOCUS_TOP
    ldr     r0, [r6, #4]
    bl      approach
    str     r0, [r6, #4]
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ camera_to: put a cell in the middle of the screen at once.
@   in:      r0 = x, r1 = y
@   changes: r0, r1, r2
camera_to:
    mov     r0, r0, lsl #4
    sub     r0, r0, #FOCUS_LEFT
    mov     r1, r1, lsl #4
    sub     r1, r1, #FOCUS_TOP
    ldr     r2, =camera_x
    stmia   r2, {r0, r1}
    bx      lr
    .ltorg

@ watch_next_foe: for the sight overlay, mark what one more foe can see.
@   changes: r0-r3, r12
watch_next_foe:
    get     r0, overlay
    cmp     r0, #OVERLAY_SIGHT
    bxne    lr
    push    {r4, lr}
    get     r0, watched_so_far
    cmp     r0, #0
    bne     .Lwatch_next_foe_find
    mov     r0, #1
    put     r0, watched_so_far
    put     r0, redraw
    far_call relight                    @ first wipe last round's marks
.Lwatch_next_foe_find:
    get     r0, hero + C_SEES
    get     r1, watched_so_far
    bic     r0, r0, r1
    ldr     r4, =creatures
.Lwatch_next_foe_seen:
    cmp     r0, #0
    beq     .Lwatch_next_foe_done
    movs    r0, r0, lsr #1
    addcc   r4, r4, #C_BYTES
    bcc     .Lwatch_next_foe_seen
    ldr     r0, [r4, #C_BIT]
    orr     r1, r1, r0
    put     r1, watched_so_far
    ldr     r0, [r4, #C_TEAM]
    cmp     r0, #TEAM_HOSTILE
    blo     .Lwatch_next_foe_find
    mov     r0, r4
    mov     r1, #WATCHED
    mov     r2, #LIT
    far_call shine
    mov     r0, #1
    put     r0, redraw
.Lwatch_next_foe_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ show_land: scroll, and redraw the cells if any changed. Call in VBlank.
@   changes: r0-r3, r12
show_land:
    mov     r0, #REG_DISPCNT
    ldr     r1, =OBJ_1D | OBJ_ON | BG0_ON
    get     r2, state
    cmp     r2, #LOADING
    cmpne   r2, #IN_BAG
    mov     r2, #BG_PALETTE
    ldreq   r3, =TEXT_PANEL_COLOUR      @ the backdrop
    movne   r3, #BLACK
    strh    r3, [r2]
    strheq  r1, [r0]
    bxeq    lr                          @ these two screens show no land
    orr     r1, r1, #BG1_ON | BG2_ON | BG3_ON
    strh    r1, [r0]
    ldr     r12, =camera_x
    ldmia   r12!, {r0, r1}
    and     r2, r0, #255
    and     r3, r1, #255
    orr     r2, r2, r3, lsl #16
    ldr     r3, =REG_BG1HOFS
    str     r2, [r3]                    @ a word sets both of a layer's offsets
    str     r2, [r3, #4]
    str     r2, [r3, #8]
    mov     r0, r0, asr #4
    mov     r1, r1, asr #4
    ldmia   r12, {r2, r3}
    stmia   r12, {r0, r1}
    cmp     r0, r2
    cmpeq   r1, r3
    ldreq   r2, =redraw
    ldreq   r2, [r2]
    cmpeq   r2, #0
    bxeq    lr
    far_jump draw_land
    .ltorg

    .section .iwram, "ax", %progbits
@ draw_land: write every cell on the screen into the three maps.
@   in:      r0, r1 = the top left cell
@   changes: r0-r3, r12
draw_land:
    push    {r4-r11, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r7, #VIEW_ROWS
    get     r11, overlay
    ldr     r10, =VRAM + SHADE_BLOCK * SCREENBLOCK_BYTES
.Ldraw_land_row:
    mov     r6, #VIEW_COLUMNS
.Ldraw_land_cell:
    and     r0, r4, #15
    and     r1, r5, #15
    add     r8, r10, r0, lsl #2
    add     r8, r8, r1, lsl #7          @ r8 = its place in the shade's map
    mov     r0, r4
    mov     r1, r5
    bl      cell_at
    mov     r9, r0
    mov     r0, r9, lsr #6
    ldr     r1, =shades_map
    add     r1, r1, r0, lsl #3
    ldmia   r1, {r2, r3}
    str     r2, [r8]
    str     r3, [r8, #MAP_ROW_BYTES]
    bic     r0, r9, #LIGHT_MASK
    ldr     r1, =terrain_map
    add     r1, r1, r0, lsl #3
    cmp     r9, #REMEMBERED
    ldmiahs r1, {r2, r3}
    movlo   r2, #0
    movlo   r3, #0
    str     r2, [r8, #SCREENBLOCK_BYTES]
    str     r3, [r8, #SCREENBLOCK_BYTES + MAP_ROW_BYTES]
    mov     r0, #0
    str     r0, [r8, #-SCREENBLOCK_BYTES]
    cmp     r11, #OVERLAY_COST
    bleq    cost_entries
    str     r0, [r8, #MAP_ROW_BYTES - SCREENBLOCK_BYTES]
    add     r4, r4, #1
    subs    r6, r6, #1
    bne     .Ldraw_land_cell
    sub     r4, r4, #VIEW_COLUMNS
    add     r5, r5, #1
    subs    r7, r7, #1
    bne     .Ldraw_land_row
    pop     {r4-r11, lr}
    bx      lr
    .ltorg

@ cost_entries: the number that the cost overlay shows on a cell: what a step
@ onto it costs or, while choosing a destination, what A* wrote there.
@   in:      r4 = x, r5 = y, r9 = the cell
@   out:     r0 = two map entries
@   changes: r0-r3, r12
cost_entries:
    mov     r0, #0
    cmp     r9, #REMEMBERED
    bxlo    lr
    get     r1, state
    cmp     r1, #CHOOSING
    beq     .Lcost_entries_node
    and     r1, r9, #TERRAIN_MASK
    ldr     r2, =step_weights
    ldrb    r2, [r2, r1]
    mov     r3, #STRAIGHT_COST
    mul     r1, r2, r3
    b       .Lcost_entries_number
.Lcost_entries_node:
    ldr     r1, =window_x
    ldmia   r1, {r1, r2}
    sub     r1, r4, r1
    sub     r2, r5, r2
    add     r1, r1, r2, lsl #WINDOW_SHIFT
    ldr     r2, =nodes
    ldr     r1, [r2, r1, lsl #2]
    get     r2, search + S_STAMP
    cmp     r2, r1, lsr #NODE_STAMP_SHIFT
    bxne    lr
    mov     r1, r1, lsl #32 - NODE_COST_BITS
    mov     r1, r1, lsr #32 - NODE_COST_BITS
.Lcost_entries_number:
    cmp     r1, #1000
    bxhs    lr
    cmp     r1, #0
    bxeq    lr
    mov     r2, #41
    mul     r3, r1, r2
    mov     r3, r3, lsr #12  @ r3 = hundreds: 41 / 4096 is near enough
    mov     r2, #100
    mul     r12, r3, r2
    sub     r1, r1, r12
    ldr     r2, =numbers_map
    movs    r3, r3, lsl #1
    addne   r3, r3, #2 * LONE_DIGITS
    ldrhne  r0, [r2, r3]
    mov     r1, r1, lsl #1
    ldrh    r1, [r2, r1]
    orr     r0, r0, r1, lsl #16
    bx      lr
    .ltorg
