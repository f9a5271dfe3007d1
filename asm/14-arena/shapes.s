@ Convex shapes: put them in the arena, and ask whether they overlap.
@ Nothing here knows what a robot is. These are the game's innermost loops, so
@ they run from IWRAM, and code in ROM reaches them with far_call.

@ far_call: a `bl` for a routine that is too far away for one. Changes r12.
    .macro far_call routine
    ldr     r12, =\routine
    mov     lr, pc
    bx      r12
    .endm

    .bss
    .balign 4
contact_x:  .space 4                @ about where the last overlap was, 24.8
contact_y:  .space 4

    .section .iwram, "ax"
    .balign 4

@ place_shapes: turn and move one frame of a hitbox asset, to make a list.
@   in:      r0 = where the list goes, r1 = the frame,
@            r2 = address of four words: x, y, cosine, sine
@   out:     r0 = the end of the list, where more shapes may be added
@   changes: r1, r2, r3, r12
place_shapes:
    push    {r4-r11, lr}
    ldm     r2, {r8-r11}            @ r8 = x, r9 = y, r10 = cosine, r11 = sine
    ldrh    r2, [r1], #4            @ r2 = shapes left
.Lplace_shapes_shape:
    subs    r2, r2, #1
    bmi     .Lplace_shapes_done
    ldrh    r3, [r1], #4            @ r3 = corners left
    str     r3, [r0], #SHAPE_CORNERS
    push    {r0, r2}
    mvn     r4, #0x80000000         @ r4-r7 = the box, inside out to begin with
    mov     r5, r4
    mov     r6, #0x80000000
    mov     r7, r6
.Lplace_shapes_corner:
    ldrsh   r12, [r1], #2
    ldrsh   lr, [r1], #2
    mul     r2, r10, r12
    mul     r12, r11, r12
    mla     r12, r10, lr, r12       @ r12 = x sin + y cos
    rsb     lr, lr, #0
    mla     r2, r11, lr, r2         @ r2 = x cos - y sin
    add     r2, r8, r2, asr #UNIT_BITS
    add     r12, r9, r12, asr #UNIT_BITS
    stmia   r0!, {r2, r12}
    cmp     r2, r4
    movlt   r4, r2
    cmp     r12, r5
    movlt   r5, r12
    cmp     r2, r6
    movgt   r6, r2
    cmp     r12, r7
    movgt   r7, r12
    ldrsh   r12, [r1], #2           @ the edge's direction turns but stays put
    ldrsh   lr, [r1], #2
    mul     r2, r10, r12
    mul     r12, r11, r12
    mla     r12, r10, lr, r12
    rsb     lr, lr, #0
    mla     r2, r11, lr, r2
    mov     r2, r2, asr #UNIT_BITS
    mov     r12, r12, asr #UNIT_BITS
    stmia   r0!, {r2, r12}
    subs    r3, r3, #1
    bne     .Lplace_shapes_corner
    ldr     r12, [sp], #4
    stmdb   r12, {r4-r7}            @ the box goes just before the corners
    ldr     r2, [sp], #4
    b       .Lplace_shapes_shape
.Lplace_shapes_done:
    mov     r2, #0
    str     r2, [r0]
    pop     {r4-r11, lr}
    bx      lr

@ shift_shapes: move a list without turning it.
@   in:      r0 = list, r1 = dx, r2 = dy (24.8)
@   changes: r0, r3, r12
shift_shapes:
    push    {r4-r6}
.Lshift_shapes_shape:
    ldr     r12, [r0], #SHAPE_BOX
    cmp     r12, #0
    beq     .Lshift_shapes_done
    ldm     r0, {r3-r6}
    add     r3, r3, r1
    add     r4, r4, r2
    add     r5, r5, r1
    add     r6, r6, r2
    stmia   r0!, {r3-r6}
.Lshift_shapes_corner:
    ldm     r0, {r3, r4}
    add     r3, r3, r1
    add     r4, r4, r2
    stm     r0, {r3, r4}
    add     r0, r0, #CORNER_SIZE
    subs    r12, r12, #1
    bne     .Lshift_shapes_corner
    b       .Lshift_shapes_shape
.Lshift_shapes_done:
    pop     {r4-r6}
    bx      lr

@ shallowest_edge: of all the edges of shape A, find the one that shape B has
@ crossed least. If B has not crossed one of them, the two do not touch.
@   in:      r0 = shape A, r1 = shape B
@   out:     r0 = how far B is past that edge (24.8; 0 or less: apart),
@            r1, r2 = the direction out of that edge
@   changes: r3, r12
shallowest_edge:
    push    {r4-r11, lr}
    ldr     r10, [r0], #SHAPE_CORNERS   @ r10 = edges of A left
    ldr     r11, [r1], #SHAPE_CORNERS
    add     r11, r1, r11, lsl #CORNER_BITS  @ r11 = the end of B
    mvn     r8, #0x80000000             @ r8 = least depth so far
.Lshallowest_edge_next:
    ldmia   r0!, {r2-r5}                @ a corner; r4, r5 = the way out
    mul     r6, r2, r4
    mla     r6, r3, r5, r6              @ r6 = how far out the edge is
    mov     r7, r6                      @ r7 = how far out B's deepest corner is
    mov     r12, r1
.Lshallowest_edge_corner:
    ldmia   r12, {r2, r3}
    mul     lr, r4, r2
    mla     lr, r5, r3, lr
    cmp     lr, r7
    movlt   r7, lr
    add     r12, r12, #CORNER_SIZE
    cmp     r12, r11
    blo     .Lshallowest_edge_corner
    sub     r6, r6, r7
    cmp     r6, r8
    movlt   r8, r6
    movlt   r9, r0
    cmp     r6, #0
    subsgt  r10, r10, #1                @ stop early at an edge with daylight
    bgt     .Lshallowest_edge_next
    mov     r0, r8, asr #UNIT_BITS
    ldmdb   r9, {r1, r2}
    pop     {r4-r11, lr}
    bx      lr

@ shapes_overlap: find the shortest move that takes shape B out of shape A.
@   in:      r0 = shape A, r1 = shape B
@   out:     r0 = its length (24.8; 0 or less: apart), r1, r2 = its direction
@   changes: r3, r12
shapes_overlap:
    push    {r4-r8, lr}
    mov     r4, r0
    mov     r5, r1
    bl      shallowest_edge
    movs    r6, r0
    beq     .Lshapes_overlap_done
    mov     r7, r1
    mov     r8, r2
    mov     r0, r5                  @ now B's edges against A
    mov     r1, r4
    bl      shallowest_edge
    rsb     r1, r1, #0              @ that was the way out for A, so reverse it
    rsb     r2, r2, #0
    cmp     r6, r0
    movle   r0, r6
    movle   r1, r7
    movle   r2, r8
.Lshapes_overlap_done:
    pop     {r4-r8, lr}
    bx      lr

@ boxes_meet: the cheap test that spares most pairs the dear one.
@   in:      r0 = shape, r1 = shape
@   out:     r0 = 1 if their boxes overlap, and r1, r2 = the overlap's centre
@   changes: r3
boxes_meet:
    push    {r4-r7}
    ldmib   r0, {r4-r7}
    ldmib   r1, {r0-r3}
    cmp     r0, r4                  @ r4-r7 = the part that both cover
    movgt   r4, r0
    cmp     r1, r5
    movgt   r5, r1
    cmp     r2, r6
    movlt   r6, r2
    cmp     r3, r7
    movlt   r7, r3
    add     r1, r4, r6
    mov     r1, r1, asr #1
    add     r2, r5, r7
    mov     r2, r2, asr #1
    cmp     r4, r6
    cmplt   r5, r7
    movlt   r0, #1
    movge   r0, #0
    pop     {r4-r7}
    bx      lr

@ lists_overlap: find the deepest overlap of any shape of list A with any
@ shape of list B, and leave its place in contact_x and contact_y.
@   in:      r0 = list A, r1 = list B
@   out:     r0 = depth (24.8; 0: apart), r1, r2 = the way out for B
@   changes: r3, r12
lists_overlap:
    push    {r4-r11, lr}
    mov     r4, r0                  @ r4 = a shape of A
    mov     r11, r1
    mov     r6, #0                  @ r6-r8 = the answer so far
    mov     r7, #0
    mov     r8, #0
.Llists_overlap_a:
    ldr     r0, [r4, #SHAPE_COUNT]
    cmp     r0, #0
    beq     .Llists_overlap_done
    mov     r5, r11                 @ r5 = a shape of B
.Llists_overlap_b:
    ldr     r0, [r5, #SHAPE_COUNT]
    cmp     r0, #0
    beq     .Llists_overlap_next_a
    mov     r0, r4
    mov     r1, r5
    bl      boxes_meet
    cmp     r0, #0
    beq     .Llists_overlap_next_b
    mov     r9, r1
    mov     r10, r2
    mov     r0, r4
    mov     r1, r5
    bl      shapes_overlap
    cmp     r0, r6
    movgt   r6, r0
    movgt   r7, r1
    movgt   r8, r2
    ldrgt   r0, =contact_x
    stmgt   r0, {r9, r10}
.Llists_overlap_next_b:
    ldr     r0, [r5], #SHAPE_CORNERS
    add     r5, r5, r0, lsl #CORNER_BITS
    b       .Llists_overlap_b
.Llists_overlap_next_a:
    ldr     r0, [r4], #SHAPE_CORNERS
    add     r4, r4, r0, lsl #CORNER_BITS
    b       .Llists_overlap_a
.Llists_overlap_done:
    mov     r0, r6
    mov     r1, r7
    mov     r2, r8
    pop     {r4-r11, lr}
    bx      lr
    .ltorg
