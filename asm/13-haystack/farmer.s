@ farmer.s: walking, climbing, turning and swinging a tool.
@ In this file r11 always points at `game`.

    .equ    KNEE,           6           @ pixels above the feet
    .equ    HEAD,           12
    .equ    NOSE,           3           @ pixels in front of the centre
    .equ    FIRST_PIXEL,    4           @ how far the farmer may walk
    .equ    LAST_PIXEL,     (GRID_SIDE - 1) * CELL - FIRST_PIXEL
    .equ    GRAVITY,        40          @ 256ths of a pixel a frame, a frame
    .equ    JUMP_SPEED,     680         @ 256ths of a pixel a frame
    .equ    TOP_FALL,       768

    .bss
    record  farmer
    field   rise_speed                  @ 256ths of a pixel a frame
    field   rise_part                   @ 256ths not yet moved
    field   steps                       @ frames spent walking or climbing
    field   resting                     @ frames until the next swing
    field   aim_along                   @ where a swing would land, in pixels
    field   aim_height
    .equ    FARMER_BYTES, at_aim_height + 4

    .text
    .balign 4

@ update_farmer: one frame of the player's part.
@   out:     r0 = density dug in this frame
@   changes: r1, r2, r3, r12
update_farmer:
    push    {r4, r11, lr}
    ldr     r11, =game
    ldr     r4, =pressed
    ldr     r4, [r4]
    tst     r4, #KEY_R
    blne    turn
    tst     r4, #KEY_L
    blne    next_tool
    bl      walk
    bl      rise_or_fall
    bl      take_aim
    bl      swing_tool
    pop     {r4, r11, lr}
    bx      lr
    .ltorg

@ hay_near: is there solid hay at a point near the farmer's feet?
@   in:      r0 = pixels in front, r1 = pixels above
@   out:     flags: hs for hay, lo for air
@   changes: r0, r1, r2, r3, r12
hay_near:
    push    {lr}
    ldr     r2, [r11, #at_facing]
    ldr     r3, [r11, #at_farmer_along]
    mla     r0, r2, r0, r3
    ldr     r2, [r11, #at_farmer_height]
    add     r1, r1, r2
    bl      density_at
    cmp     r0, #SOLID
    pop     {lr}
    bx      lr

@ turn: look along the other axis. The farmer stays in the same column.
@   changes: r0, r1, r2, r3, r12
turn:
    push    {lr}
    ldr     r0, [r11, #at_axis]
    eor     r0, r0, #1
    str     r0, [r11, #at_axis]
    ldr     r0, [r11, #at_farmer_along]
    ldr     r1, [r11, #at_depth]
    add     r0, r0, #CELL / 2
    mov     r0, r0, lsr #CELL_SHIFT
    mov     r1, r1, lsl #CELL_SHIFT
    str     r0, [r11, #at_depth]
    str     r1, [r11, #at_farmer_along]
    bl      change_view
    ldr     r0, =sfx_turn
    bl      sound_play
    pop     {lr}
    bx      lr
    .ltorg

@ next_tool: take up the next tool that is owned. Hands always are.
@   changes: r0, r1, r2, r3, r12
next_tool:
    ldr     r0, =sfx_move
    ldr     r3, [r11, #at_tool]
    ldr     r1, [r11, #at_owned]
.Lnext_tool_try:
    add     r3, r3, #1
    cmp     r3, #TOOL_COUNT
    moveq   r3, #0
    mov     r2, r1, lsr r3
    tst     r2, #1
    beq     .Lnext_tool_try
    str     r3, [r11, #at_tool]
    b       sound_play
    .ltorg

@ walk: a pixel left or right, or up a wall of hay. Half as fast when digging.
@   changes: r0, r1, r2, r3, r12
walk:
    push    {r4-r6, lr}
    ldr     r4, =keys
    ldr     r4, [r4]
    tst     r4, #KEY_LEFT | KEY_RIGHT
    beq     .Lwalk_done
    tst     r4, #KEY_LEFT
    moveq   r5, #1
    mvnne   r5, #0
    str     r5, [r11, #at_facing]
    ldr     r6, =farmer
    ldr     r0, [r6, #at_steps]
    add     r0, r0, #1
    str     r0, [r6, #at_steps]
    tst     r4, #KEY_A
    tstne   r0, #1
    bne     .Lwalk_done
    mov     r0, #NOSE
    mov     r1, #KNEE
    bl      hay_near
    bhs     .Lwalk_climb
    mov     r0, #NOSE
    mov     r1, #HEAD
    bl      hay_near
    bhs     .Lwalk_climb
    ldr     r0, [r11, #at_farmer_along]
    add     r0, r0, r5
    sub     r1, r0, #FIRST_PIXEL
    cmp     r1, #LAST_PIXEL - FIRST_PIXEL
    strls   r0, [r11, #at_farmer_along]
    b       .Lwalk_done
.Lwalk_climb:
    tst     r4, #KEY_A
    bne     .Lwalk_done                 @ both hands are busy
    ldr     r0, [r6, #at_rise_speed]
    cmp     r0, #256 + GRAVITY
    movlt   r0, #256 + GRAVITY
    str     r0, [r6, #at_rise_speed]
.Lwalk_done:
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ can_fall: is there air under the feet?
@   out:     flags: lo for yes, hs for no
@   changes: r0, r1, r2, r3, r12
can_fall:
    ldr     r0, [r11, #at_farmer_height]
    cmp     r0, #0
    bxeq    lr                          @ on the ground, and eq implies hs
    mov     r0, #0
    mvn     r1, #0
    b       hay_near

@ step_up: rise by a pixel, unless there is hay overhead.
@   out:     flags: lo if the farmer rose
@   changes: r0, r1, r2, r3, r12
step_up:
    push    {lr}
    mov     r0, #0
    mov     r1, #HEAD + 1
    bl      hay_near
    ldrlo   r0, [r11, #at_farmer_height]
    addlo   r0, r0, #1
    strlo   r0, [r11, #at_farmer_height]
    pop     {lr}
    bx      lr

@ rise_or_fall: slopes, jumping and gravity, a pixel at a time.
@   changes: r0, r1, r2, r3, r12
rise_or_fall:
    push    {r4-r6, lr}
    mov     r0, #0
    mov     r1, #0
    bl      hay_near
    blhs    step_up                     @ the feet are in a slope
    ldr     r6, =farmer
    ldmia   r6, {r4, r5}                @ r4 = speed, r5 = way to go
    ldr     r0, =pressed
    ldr     r0, [r0]
    tst     r0, #KEY_B
    beq     .Lrise_or_fall_move
    bl      can_fall
    blo     .Lrise_or_fall_move         @ nothing to jump from
    mov     r4, #JUMP_SPEED
    ldr     r0, =sfx_jump
    bl      sound_play
.Lrise_or_fall_move:
    sub     r4, r4, #GRAVITY
    cmn     r4, #TOP_FALL
    ldrlt   r4, =-TOP_FALL
    add     r5, r5, r4
.Lrise_or_fall_up:
    cmp     r5, #256
    blt     .Lrise_or_fall_down
    sub     r5, r5, #256
    bl      step_up
    blo     .Lrise_or_fall_up
    b       .Lrise_or_fall_stop
.Lrise_or_fall_down:
    cmp     r5, #0
    bge     .Lrise_or_fall_done
    add     r5, r5, #256
    bl      can_fall
    ldrlo   r0, [r11, #at_farmer_height]
    sublo   r0, r0, #1
    strlo   r0, [r11, #at_farmer_height]
    blo     .Lrise_or_fall_down
.Lrise_or_fall_stop:
    mov     r4, #0
    mov     r5, #0
.Lrise_or_fall_done:
    stmia   r6, {r4, r5}
    pop     {r4-r6, lr}
    bx      lr
    .ltorg

@ tool_in_hand: the row of `tools` for the tool being held.
@   out:     r3 = its address
@   changes: r0, r1
tool_in_hand:
    ldr     r0, =tool
    ldr     r0, [r0]
    ldr     r3, =tools
    mov     r1, #TOOL_BYTES
    mla     r3, r1, r0, r3
    bx      lr
    .ltorg

@ take_aim: ahead, with the hole's floor level with the feet; or up, or down.
@   changes: r0, r1, r2, r3, r12
take_aim:
    push    {r4, lr}
    bl      tool_in_hand
    ldr     r4, =keys
    ldr     r4, [r4]
    ldr     r0, [r3, #TOOL_RADIUS]
    ldr     r1, [r11, #at_facing]
    mul     r2, r1, r0                  @ r2 = twice the way ahead
    tst     r4, #KEY_UP | KEY_DOWN
    beq     .Ltake_aim_along
    tst     r4, #KEY_LEFT | KEY_RIGHT
    moveq   r2, #0                      @ straight up or down
.Ltake_aim_along:
    ldr     r0, [r11, #at_farmer_along]
    add     r0, r0, r2, asr #1
    ldr     r1, [r3, #TOOL_RADIUS_UP]
    sub     r1, r1, #5
    tst     r4, #KEY_UP
    addne   r1, r1, #CELL
    tst     r4, #KEY_DOWN
    movne   r1, #0
    ldr     r2, [r11, #at_farmer_height]
    add     r1, r1, r2
    ldr     r2, =aim_along
    stmia   r2, {r0, r1}
    pop     {r4, lr}
    bx      lr
    .ltorg

@ swing_tool: while A is held, dig as often as the tool allows.
@   out:     r0 = density dug
@   changes: r1, r2, r3, r12
swing_tool:
    push    {r4, r5, lr}
    mov     r5, #0
    ldr     r4, =farmer
    ldr     r0, [r4, #at_resting]
    subs    r0, r0, #1
    strpl   r0, [r4, #at_resting]
    bgt     .Lswing_tool_done
    ldr     r0, =keys
    ldr     r0, [r0]
    tst     r0, #KEY_A
    beq     .Lswing_tool_done
    bl      tool_in_hand
    ldr     r0, [r3, #TOOL_REST]
    str     r0, [r4, #at_resting]
    ldr     r0, [r4, #at_aim_along]
    ldr     r1, [r4, #at_aim_height]
    ldr     r2, [r11, #at_depth]
    mov     r2, r2, lsl #CELL_SHIFT
    bl      swap_if_turned
    bl_far  carve
    movs    r5, r0
    beq     .Lswing_tool_done
    bl      sell_hay
    ldr     r0, [r4, #at_aim_along]
    ldr     r1, [r4, #at_aim_height]
    mov     r2, r5
    bl      throw_straws
    ldr     r0, =sfx_dig
    bl      sound_play
.Lswing_tool_done:
    mov     r0, r5
    pop     {r4, r5, lr}
    bx      lr
    .ltorg

@ farmer_cell: the cell of the grid at the farmer's chest.
@   out:     r0 = x, r1 = y, r2 = z
@   changes: r12
farmer_cell:
    ldr     r12, =game
    ldr     r0, [r12, #at_farmer_along]
    add     r0, r0, #CELL / 2
    mov     r0, r0, lsr #CELL_SHIFT
    ldr     r1, [r12, #at_farmer_height]
    add     r1, r1, #HEAD
    mov     r1, r1, lsr #CELL_SHIFT
    ldr     r2, [r12, #at_depth]
    b       swap_if_turned
    .ltorg
