@ The picture of a robot: its weapon, body, forks and shadow.

    .equ SHADOW_ZOOM,   7 << 5          @ 8.8: too small to need a double box
    .equ SHADOW_SLANT,  3               @ pixels: the light is from the top left
    .equ BLUR_STEP,     35 * DEGREE     @ a frame: slow enough not to strobe

@ Six looks of eight bodies would not fit in video memory. So each robot has
@ one frame and one palette there, and show_bodies fills them in every VBlank.
    .equ BODY_TILE,     SPARK_ART_END_TILE
    .equ BODY_BANK,     SPARK_ART_END_BANK
    .equ SHADOW_BANK,   BODY_BANK + 2   @ all black

@ Where a see-through sprite covers the floor, 6/16 of the floor is left.
    .equ SHADOW_BLEND,  (LAYER_BG2 << BLEND_BELOW_SHIFT) | (6 << 24)

    .section .rodata
    .balign 4
@ A look is a sheet and its frames: three for an upright robot, ever more
@ damaged, and then one for each other POSE_.
looks:
    .word   wrecked_art, wrecked_art_frames, dented_art, dented_art_frames
looks_by_pose:
    .word   body_art, body_art_frames, belly_art, belly_art_frames
    .word   side_art, side_art_frames, tail_art, tail_art_frames

@ Parts, as view.s takes them.
whole_part:
    .word   0, 0, 0, 1 << 8, 1 << 8, 20 << 8
shadow_part:
    .word   0, 0, 0, 1 << 8, 1 << 8, 0

    .bss
    .balign 4
bodies_shown:   .space 2 * 8            @ for each robot: its tiles and colours

    .text

@ draw_weapon: the picture follows the stage: teeth when slow, a blur when fast.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
draw_weapon:
    push    {r4-r8, lr}
    mov     r4, r0
    bl      view_robot
    mov     r0, r4
    bl      weapon_radius
    mov     r8, r0
    mov     r0, r4
    bl      weapon_edge
    mov     r6, #1 << 8
    mov     r7, #1 << 8
    cmp     r0, #EDGE_ALONG
    moveq   r7, r8, lsr #SLAB_BITS      @ edge on, it is as thin as its slab
    movhi   r6, r8, lsr #SLAB_BITS
    mov     r0, r4
    bl      hub_place
    ldr     r2, [r4, #ROBOT_FAST]
    cmp     r2, #0
    ldreq   r5, =weapon_art_frames
    ldreq   r2, [r4, #ROBOT_PHASE]
    ldrne   r5, =blur_art_frames
    ldrne   r3, =fight_frames
    ldrne   r3, [r3]
    ldrne   r2, =BLUR_STEP
    mulne   r2, r3, r2
    push    {r0-r2, r6-r8}              @ the part
    ldr     r2, [r4, #ROBOT_KIND]
    add     r5, r5, r2, lsl #1
    mov     r0, sp
    ldrh    r1, [r5]
    mov     r2, #SPRITE_32X32
    bl      draw_part
    ldr     r0, [sp, #4]
    rsb     r0, r0, #0                  @ the other of a pair
    str     r0, [sp, #4]
    mov     r0, r4
    bl      shows_pair
    cmp     r0, #0
    mov     r0, sp
    ldrh    r1, [r5]
    mov     r2, #SPRITE_32X32
    blne    draw_part
    add     sp, sp, #PART_SIZE
    pop     {r4-r8, lr}
    bx      lr

@ weapon_is_under: whether the body hides the weapon's axle.
@   in:      r0 = robot
@   out:     r1 = 1 if it does
@   changes: r2
weapon_is_under:
    ldr     r1, [r0, #ROBOT_DESIGN]
    ldr     r1, [r1, #DESIGN_HUB_Z]
    cmp     r1, #UNDERCUT_HEIGHT
    movls   r1, #1
    movhi   r1, #0
    ldr     r2, [r0, #ROBOT_POSE]
    cmp     r2, #POSE_BACK
    eoreq   r1, r1, #1
    movhi   r1, #1
    bx      lr

@ draw_weapon_over: add a weapon, if it is above its robot's body.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
draw_weapon_over:
    push    {lr}
    bl      weapon_is_under
    pop     {lr}
    cmp     r1, #0
    beq     draw_weapon
    bx      lr

@ draw_weapon_under: add a weapon, if it is below its robot's body.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
draw_weapon_under:
    push    {lr}
    bl      weapon_is_under
    pop     {lr}
    cmp     r1, #0
    bne     draw_weapon
    bx      lr

@ draw_body: add a robot's body, with the face that is up. Its top is dented
@ once a third of its health is gone, and wrecked after two thirds.
@   in:      r0 = robot, r1 = its number
@   changes: r0, r1, r2, r3, r12
draw_body:
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    ldr     r2, [r4, #ROBOT_HEALTH]
    add     r2, r2, r2, lsl #1
    ldr     r3, [r4, #ROBOT_DESIGN]
    ldr     r3, [r3, #DESIGN_ARMOUR]
    ldr     r0, [r4, #ROBOT_POSE]       @ r0 = the look
    cmp     r0, #POSE_UPRIGHT
    bne     .Ldraw_body_look
    cmp     r2, r3, lsl #1
    mvnle   r0, #0
    cmp     r2, r3
    mvnle   r0, #1
.Ldraw_body_look:
    ldr     r1, =looks_by_pose
    add     r1, r1, r0, lsl #3
    ldm     r1, {r0, r1}
    ldr     r2, [r4, #ROBOT_KIND]
    add     r1, r1, r2, lsl #1
    ldrh    r1, [r1]                    @ the frame's tile, and its bank on top
    ldr     r2, [r0, #GRAPHICS_TILES]
    mov     r3, r1, lsl #22
    add     r2, r2, r3, lsr #22 - 5
    ldr     r3, [r0, #GRAPHICS_PALETTE]
    mov     r1, r1, lsr #12
    add     r3, r3, r1, lsl #5
    ldr     r0, =bodies_shown
    add     r0, r0, r5, lsl #3
    stm     r0, {r2, r3}
    bl      view_robot
    ldr     r0, =whole_part
    ldr     r1, =BODY_TILE | BODY_BANK << 12
    ldr     r2, =BODY_ART_FRAME_TILES | 1 << 12
    mla     r1, r5, r2, r1
    mov     r2, #SPRITE_32X32
    pop     {r4, r5, lr}
    b       draw_part

@ draw_forks: add a robot's forks. An empty sprite would cost the display as
@ much time as a full one, so a robot without forks gets none.
@   in:      r0 = robot
@   changes: r0, r1, r2, r3, r12
draw_forks:
    ldr     r1, [r0, #ROBOT_FORKS + SHAPE_COUNT]
    cmp     r1, #0
    bxeq    lr
    push    {r4, lr}
    mov     r4, r0
    bl      view_robot
    ldr     r1, =fork_art_frames
    ldr     r2, [r4, #ROBOT_KIND]
    add     r1, r1, r2, lsl #1
    ldrh    r1, [r1]
    ldr     r0, =whole_part
    mov     r2, #SPRITE_32X32
    pop     {r4, lr}
    b       draw_part

@ draw_shadow: add the shadow of a robot in the air. It is the body's own
@ tiles again, black and see-through, on the floor below it.
@   in:      r0 = robot, r1 = its number
@   changes: r0, r1, r2, r3, r12
draw_shadow:
    ldr     r2, [r0, #ROBOT_Z]
    cmp     r2, #0
    bxeq    lr
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    bl      screen_place
    add     r0, r0, #SHADOW_SLANT
    add     r1, r1, #SHADOW_SLANT
    mov     r2, #SHADOW_ZOOM
    mov     r3, #SPRITE_BEHIND_3
    bl      set_view
    ldr     r0, =blending
    ldr     r1, =SHADOW_BLEND
    str     r1, [r0]
    ldr     r0, =shadow_part
    ldr     r1, =BODY_TILE | SHADOW_BANK << 12
    mov     r2, #BODY_ART_FRAME_TILES
    mla     r1, r5, r2, r1
    ldr     r2, =SPRITE_32X32 | SPRITE_BLEND
    pop     {r4, r5, lr}
    b       draw_part

@ show_bodies: copy each robot's look to video memory. Call in VBlank.
@   changes: r0, r1, r2, r3, r12
show_bodies:
    push    {r4, r5, lr}
    ldr     r4, =bodies_shown
    mov     r5, #0
.Lshow_bodies_next:
    ldr     r0, =OBJ_VRAM + BODY_TILE * TILE_BYTES
    mov     r2, #BODY_ART_FRAME_TILES * TILE_BYTES
    mla     r0, r5, r2, r0
    ldr     r1, [r4], #4
    bl      dma_copy
    ldr     r0, =OBJ_PALETTE + 32 * BODY_BANK
    mov     r2, #32
    mla     r0, r5, r2, r0
    ldr     r1, [r4], #4
    bl      dma_copy
    add     r5, r5, #1
    cmp     r5, #2
    blo     .Lshow_bodies_next
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
