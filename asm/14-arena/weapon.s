@ The weapon: its motor, its two stages, and what touching things costs it.

    .equ SECTOR,        TURN / 6        @ the widest step that sectors can cover
    .equ BITE_SPIN,     SPIN_FULL / 2   @ above this it bites, else it scrapes
    .equ STALL_FRAMES,  9               @ the motor's pause after a bite
    .equ LEAN_SPIN,     SPIN_FULL * 5 / 12  @ where scraping matches the motor
    .equ SPARK_SPIN,    SPIN_FULL / 8   @ below this a scrape is only a touch
    .equ CHARGE_SPEED,  FIXED_ONE / 2   @ pixels a frame: see motor_pull
    .equ SLAB_BITS,     2
    .equ SLAB_HALF,     1 << SLAB_BITS  @ pixels: half a weapon seen edge on

@ How a weapon is seen from above.
    .equ EDGE_NONE,     0               @ face on
    .equ EDGE_ALONG,    1               @ edge on, pointing along the robot
    .equ EDGE_ACROSS,   2

    .section .rodata
edges:                                  @ for each POSE_: flat, then vertical
    .byte   EDGE_NONE, EDGE_NONE, EDGE_ALONG, EDGE_ACROSS
    .byte   EDGE_ALONG, EDGE_ALONG, EDGE_NONE, EDGE_ALONG

    .data
    .balign 4
@ A frame of one rectangle, as the asset tool would write it. `flatten` fills
@ in the x of each corner.
slab:
    .hword  1, 0, 4, 0
slab_corners:
    .hword  0, -(SLAB_HALF << 8), 0, -(1 << UNIT_BITS)
    .hword  0, -(SLAB_HALF << 8), 1 << UNIT_BITS, 0
    .hword  0, SLAB_HALF << 8, 0, 1 << UNIT_BITS
    .hword  0, SLAB_HALF << 8, -(1 << UNIT_BITS), 0

    .bss
    .balign 4
sectors_only:   .space 4                @ 1: never use the disc (an experiment)

    .text

@ weapon_step: how far a weapon turns in one frame.
@   in:      r0 = robot
@   out:     r0 = angle, often several whole turns
@   changes: r1, r2, r3
weapon_step:
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_STEP]
    ldr     r2, [r0, #ROBOT_SPIN]
    umull   r3, r0, r1, r2
    mov     r0, r0, lsl #16
    orr     r0, r0, r3, lsr #16
    bx      lr

@ motor_pull: the spin that a motor can add in this frame. It shares a battery
@ with the wheels, and gets only half while the robot charges forwards.
@   in:      r0 = robot
@   out:     r1 = spin
@   changes: r2, r3
motor_pull:
    ldr     r2, [r0, #ROBOT_VX]
    ldr     r3, [r0, #ROBOT_VY]
    cmp     r2, #0
    rsblt   r2, r2, #0
    cmp     r3, #0
    addge   r2, r2, r3
    sublt   r2, r2, r3                  @ r2 = speed, roughly
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_RATE]
    ldr     r3, [r0, #ROBOT_KEYS]
    tst     r3, #KEY_UP
    bxeq    lr
    cmp     r2, #CHARGE_SPEED
    movhi   r1, r1, lsr #1
    bx      lr

@ run_motor: wind a weapon up, or let it run down, for one frame.
@   in:      r0 = robot
@   changes: r1, r2, r3
run_motor:
    ldr     r1, [r0, #ROBOT_STALL]
    cmp     r1, #0
    bxne    lr
    push    {lr}
    bl      motor_pull
    pop     {lr}
    ldr     r2, [r0, #ROBOT_SPIN]
    ldr     r3, [r0, #ROBOT_MOTOR]
    cmp     r3, #0
    rsbeq   r1, r1, #0
    adds    r2, r2, r1
    movmi   r2, #0
    cmp     r2, #SPIN_FULL
    movgt   r2, #SPIN_FULL
    str     r2, [r0, #ROBOT_SPIN]
    bx      lr

@ turn_weapon: advance a weapon by one frame, and choose its stage.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3
turn_weapon:
    push    {r4, lr}
    mov     r4, r0
    bl      weapon_step
    ldr     r1, [r4, #ROBOT_PHASE]
    add     r1, r1, r0
    mov     r1, r1, lsl #16
    mov     r1, r1, lsr #16
    str     r1, [r4, #ROBOT_PHASE]
    ldr     r1, [r4, #ROBOT_TURNED]
    adds    r0, r0, r1                  @ the robot's own turn counts as well
    rsbmi   r0, r0, #0
    ldr     r1, =SECTOR
    cmp     r0, r1
    movls   r0, #0                      @ this frame's sectors meet the last's
    movhi   r0, #1                      @ they would leave a gap: use the disc
    str     r0, [r4, #ROBOT_FAST]
    pop     {r4, lr}
    bx      lr
    .ltorg

@ hub_place: where a weapon's axle is, seen from above, as its robot lies.
@   in:      r0 = robot
@   out:     r0 = pixels ahead of the robot's centre, r1 = pixels to its right
@   changes: r2, r3
hub_place:
    ldr     r3, [r0, #ROBOT_POSE]
    ldr     r2, [r0, #ROBOT_DESIGN]
    add     r2, r2, #DESIGN_HUB_X
    ldm     r2, {r0-r2}
    cmp     r3, #POSE_SIDE
    rsbeq   r1, r2, #SIDE_FLOOR
    subhi   r0, r2, #SIDE_FLOOR
    bx      lr

@ shows_pair: whether two weapons are seen. On its side, one hides the other.
@   in:      r0 = robot
@   out:     r0 = not 0 if they are
@   changes: r1
shows_pair:
    ldr     r1, [r0, #ROBOT_POSE]
    ldr     r0, [r0, #ROBOT_DESIGN]
    ldr     r0, [r0, #DESIGN_HUB_Y]
    cmp     r1, #POSE_SIDE
    moveq   r0, #0
    bx      lr

@ weapon_edge: how a weapon is seen from above, as its robot lies.
@   in:      r0 = robot
@   out:     r0 = EDGE_
@   changes: r1, r2
weapon_edge:
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_VERTICAL]
    ldr     r0, [r0, #ROBOT_POSE]
    ldr     r2, =edges
    add     r2, r2, r1, lsl #2
    ldrb    r0, [r2, r0]
    bx      lr

@ flatten: make `slab` as long as a weapon's shapes are, seen edge on.
@   in:      r0 = room for a list, r1 = the frame of shapes, r2 = their angle
@   changes: r0, r1, r2, r3, r12
flatten:
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r0, r2
    bl      direction
    push    {r0, r1}
    mov     r0, #0
    mov     r1, #0
    push    {r0, r1}
    mov     r0, r4
    mov     r1, r5
    mov     r2, sp
    far_call place_shapes
    add     sp, sp, #16
    mov     r1, #0                      @ r1 = left end, r2 = right end
    mov     r2, #0
.Lflatten_shape:
    ldm     r4, {r0, r3, r5, r12}       @ corners, left, top, right
    cmp     r3, r1
    movlt   r1, r3
    cmp     r12, r2
    movgt   r2, r12
    add     r4, r4, r0, lsl #CORNER_BITS
    ldr     r0, [r4, #SHAPE_CORNERS]!
    cmp     r0, #0
    bne     .Lflatten_shape
    ldr     r0, =slab_corners
    strh    r1, [r0]
    strh    r2, [r0, #8]
    strh    r2, [r0, #16]
    strh    r1, [r0, #24]
    pop     {r4, r5, lr}
    bx      lr

@ place_weapon: make the list of a weapon's shapes, for the stage it is in.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
place_weapon:
    push    {r4-r7, lr}
    mov     r4, r0
    bl      weapon_edge
    mov     r7, r0
    ldr     r0, [r4, #ROBOT_FAST]
    ldr     r1, =sectors_only
    ldr     r1, [r1]
    bics    r0, r0, r1
    ldrne   r5, =disc_shapes            @ a disc is the same at any angle
    movne   r2, #0
    movne   r0, #0
    ldreq   r5, =sector_shapes          @ sectors turn with the picture
    ldreq   r2, [r4, #ROBOT_PHASE]
    ldreq   r0, [r4, #ROBOT_HEADING]
    add     r0, r0, r2
    ldr     r1, [r4, #ROBOT_KIND]
    ldr     r5, [r5, r1, lsl #2]        @ r5 = the frame of shapes
    cmp     r7, #EDGE_NONE
    beq     .Lplace_weapon_turn
    add     r0, r4, #ROBOT_WEAPON
    mov     r1, r5
    bl      flatten
    ldr     r5, =slab
    ldr     r0, [r4, #ROBOT_HEADING]
    cmp     r7, #EDGE_ACROSS
    addeq   r0, r0, #TURN / 4
.Lplace_weapon_turn:
    bl      direction
    push    {r0, r1}
    add     r0, r4, #ROBOT_HUBS
    ldm     r0, {r0, r1, r6, r7}        @ r6, r7 = the second hub
    push    {r0, r1}
    add     r0, r4, #ROBOT_WEAPON
    mov     r1, r5
    mov     r2, sp
    far_call place_shapes
    mov     r2, r0
    mov     r0, r4
    bl      shows_pair
    cmp     r0, #0
    beq     .Lplace_weapon_done
    mov     r0, r2
    stm     sp, {r6, r7}                @ a pair is two shapes, with air between
    mov     r1, r5
    mov     r2, sp
    far_call place_shapes
.Lplace_weapon_done:
    add     sp, sp, #16
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ throw_speed: how hard a weapon throws, which follows the speed of its tip.
@   in:      r0 = robot
@   out:     r0 = pixels a frame (16.16)
@   changes: r1, r2, r3
throw_speed:
    push    {r4, lr}
    mov     r2, r0
    bl      weapon_radius
    mov     r4, r0
    mov     r0, r2
    bl      weapon_step
    mov     r0, r0, lsr #8
    mul     r0, r4, r0                  @ turns a frame x radius
    add     r0, r0, r0, lsl #1
    mov     r0, r0, lsr #5              @ x 3/32: a 67th of the tip's own speed
    pop     {r4, lr}
    bx      lr
    .ltorg

@ bite: pay for digging a tooth in, with half the spin and a short stall.
@   in:      r0 = robot
@   changes: r0, r1, r2
bite:
    ldr     r1, [r0, #ROBOT_SPIN]
    mov     r1, r1, lsr #1
    str     r1, [r0, #ROBOT_SPIN]
    mov     r1, #STALL_FRAMES
    str     r1, [r0, #ROBOT_STALL]
    mov     r0, #EVENT_BITE
    b       report

@ scrape: pay for one frame of rubbing. The drag grows with the spin, and at
@ LEAN_SPIN it takes away just what the motor adds.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3
scrape:
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_RATE]
    ldr     r2, [r0, #ROBOT_SPIN]
    mul     r3, r1, r2
    ldr     r1, =SPIN_FULL * 256 / LEAN_SPIN
    mov     r3, r3, lsr #8
    mul     r3, r1, r3                  @ rate x spin / LEAN_SPIN, in 16.16
    sub     r2, r2, r3, lsr #16
    str     r2, [r0, #ROBOT_SPIN]
    cmp     r2, #SPARK_SPIN
    bxlo    lr
    mov     r0, #EVENT_SCRAPE
    b       report
    .ltorg
