@ dig.s: the tools, and how one takes a bite out of the grid.

@ A tool digs a ball, or a flattened one. Each cell near it has a floor: the
@ density that digging cannot go below. The floor is 0 in the middle, SOLID on
@ the ball's surface and PACKED a little outside, so a hole ends up round.
    .equ    TOOL_REACH,     0           @ pixels to where the floor is PACKED
    .equ    TOOL_REACH_UP,  4
    .equ    TOOL_GAIN,      8           @ floor gained a square pixel, 24.8
    .equ    TOOL_GAIN_UP,   12
    .equ    TOOL_CORE,      16          @ how far below 0 the floor starts
    .equ    TOOL_STRENGTH,  20          @ the most that a cell loses a swing
    .equ    TOOL_RADIUS,    24          @ pixels
    .equ    TOOL_RADIUS_UP, 28
    .equ    TOOL_REST,      32          @ frames from one swing to the next
    .equ    TOOL_BYTES,     36
    .equ    TOOL_COUNT,     4

    .macro  digger radius, up, core, strength, rest
    .word   \radius + \radius * 64 / (SOLID + \core) + 1
    .word   \up + \up * 64 / (SOLID + \core) + 1
    .word   ((SOLID + \core) << 8) / (\radius * \radius)
    .word   ((SOLID + \core) << 8) / (\up * \up)
    .word   \core << 8, \strength, \radius, \up, \rest
    .endm

    .section .rodata
    .balign 4
@ tools:        radius, up, core, strength, rest
tools:
    digger      14,     14, 48,   44,       18      @ hands
    digger      20,     20, 96,   60,       18      @ pitchfork
    digger      52,     12, 96,   56,       26      @ scythe
    digger      30,     30, 200,  40,       8       @ vacuum

    .bss
    record  swing                       @ the swing being worked out
    field   swing_x                     @ its centre, in pixels
    field   swing_y
    field   swing_z
    field   swing_gain
    field   swing_core
    field   swing_box, 0                @ the cells that it can reach
    field   swing_first_x
    field   swing_last_x
    field   swing_first_y
    field   swing_last_y
    field   swing_first_z
    field   swing_last_z

    .section .iwram, "ax", %progbits
    .balign 4

@ cells_within: the cells of one axis that lie within reach of a pixel.
@   in:      r0 = pixel, r1 = reach in pixels, r2 = the axis's last cell
@            r3 = where to store the first and the last of them
@   out:     r3 = the address after those two words
@   changes: r0, r12
cells_within:
    sub     r12, r0, r1
    add     r12, r12, #CELL - 1
    movs    r12, r12, asr #CELL_SHIFT
    movmi   r12, #0
    cmp     r12, r2
    movgt   r12, r2
    str     r12, [r3], #4
    add     r0, r0, r1
    movs    r0, r0, asr #CELL_SHIFT
    movmi   r0, #0
    cmp     r0, r2
    movgt   r0, r2
    str     r0, [r3], #4
    bx      lr

@ carve: swing a tool once. It visits only the box of cells around the tool.
@   in:      r0 = x, r1 = y, r2 = z, in pixels; r3 = address of the tool
@   out:     r0 = density removed
@   changes: r1, r2, r3, r12
carve:
    push    {r4-r11, lr}
    ldr     r11, =swing
    stmia   r11, {r0-r2}
    ldmia   r3, {r4-r9}                 @ r7 = gain up, r9 = strength
    str     r6, [r11, #at_swing_gain]
    str     r8, [r11, #at_swing_core]
    add     r3, r11, #at_swing_box
    mov     r1, r4
    mov     r2, #GRID_SIDE - 1
    bl      cells_within
    ldr     r0, [r11, #at_swing_y]
    mov     r1, r5
    mov     r2, #GRID_HEIGHT - 1
    bl      cells_within
    ldr     r0, [r11, #at_swing_z]
    mov     r1, r4
    mov     r2, #GRID_SIDE - 1
    bl      cells_within

    mov     r10, #0                     @ r10 = density removed
    ldr     r5, [r11, #at_swing_first_z]
.Lcarve_row:
    ldr     r4, [r11, #at_swing_first_x]
.Lcarve_column:
    ldmia   r11, {r0-r2}
    sub     r0, r0, r4, lsl #CELL_SHIFT
    sub     r2, r2, r5, lsl #CELL_SHIFT
    mul     r1, r0, r0
    mla     r1, r2, r2, r1              @ r1 = distance across, squared
    ldr     r0, [r11, #at_swing_gain]
    mul     r6, r1, r0
    ldr     r0, [r11, #at_swing_core]
    sub     r6, r6, r0                  @ r6 = the column's lowest floor
    cmp     r6, #PACKED << 8
    movlt   r0, r4
    movlt   r1, r5
    bllt    carve_column                @ not a corner of the box
    ldr     r0, [r11, #at_swing_last_x]
    cmp     r4, r0
    add     r4, r4, #1
    blt     .Lcarve_column
    ldr     r0, [r11, #at_swing_last_z]
    cmp     r5, r0
    add     r5, r5, #1
    blt     .Lcarve_row

    cmp     r10, #0
    beq     .Lcarve_done                @ it met only air
    ldr     r0, =fall_wanted
    mov     r1, #1
    str     r1, [r0]
    add     r0, r11, #at_swing_box
    bl      touch_box
.Lcarve_done:
    mov     r0, r10
    pop     {r4-r11, lr}
    bx      lr
    .ltorg

@ carve_column: lower the cells of one column towards their floors.
@   in:      r0 = x, r1 = z, r6 = lowest floor, r7 = gain up, r9 = strength
@            r10 = density removed so far, r11 = swing
@   out:     r10 = density removed
@   changes: r0, r1, r2, r3, r12
carve_column:
    push    {r4, r5, r8, lr}
    bl      find_column
    ldr     r5, [r1, #BITS_SOLID]
    ldr     r4, [r11, #at_swing_first_y]
    ldr     r8, [r11, #at_swing_last_y]
    ldr     lr, [r11, #at_swing_y]
.Lcarve_column_cell:
    sub     r2, lr, r4, lsl #CELL_SHIFT
    mul     r3, r2, r2
    mla     r2, r3, r7, r6
    movs    r2, r2, asr #8
    movmi   r2, #0                      @ r2 = this cell's floor
    ldrb    r3, [r0, r4]
    subs    r2, r3, r2                  @ r2 = hay above the floor...
    movmi   r2, #0
    cmp     r2, r9
    movgt   r2, r9                      @ ...or as much as one swing takes
    sub     r3, r3, r2
    strb    r3, [r0, r4]
    add     r10, r10, r2
    cmp     r3, #SOLID
    mov     r12, #1
    biclo   r5, r5, r12, lsl r4         @ no longer solid
    cmp     r4, r8
    add     r4, r4, #1
    blt     .Lcarve_column_cell
    str     r5, [r1, #BITS_SOLID]
    pop     {r4, r5, r8, lr}
    bx      lr

    .text
