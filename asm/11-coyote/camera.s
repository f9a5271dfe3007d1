@ camera.s: which part of the level the screen shows.

    .equ LEAD,         40 * PIXEL   @ how far it looks ahead of a running hero
    .equ EYE_LEVEL,    88 * PIXEL   @ from the top of the screen to his head
    .equ HEADROOM,     48 * PIXEL   @ how high he can jump before it follows
    .equ CAMERA_FLOOR, LEVEL_ROWS * CELL - SCREEN_HEIGHT * PIXEL

    .bss
    record camera
    field camera_x,     CAMERA_X    @ the top left of the screen
    field camera_y,     CAMERA_Y
    field camera_lead,  CAMERA_LEAD
    field camera_focus, CAMERA_FOCUS    @ the height that it looks at

    .text

@ camera_target: where the camera would like to be.
@   in:      r4 = hero, r5 = camera
@   out:     r0 = x, r1 = y
@   changes: r2, r3
camera_target:
    push    {lr}
    ldr     r0, [r5, #CAMERA_FOCUS]
    sub     r0, r0, #EYE_LEVEL
    mov     r1, #0
    mov     r2, #CAMERA_FLOOR
    bl      clamp
    mov     r3, r0
    ldr     r0, [r4, #HERO_X]
    ldr     r2, [r5, #CAMERA_LEAD]
    add     r0, r0, r2
    sub     r0, r0, #(SCREEN_WIDTH * PIXEL - HERO_WIDTH) / 2
    ldr     r2, =level_width
    ldr     r2, [r2]
    sub     r2, r2, #SCREEN_WIDTH * PIXEL
    bl      clamp
    mov     r1, r3
    pop     {lr}
    bx      lr
    .ltorg

@ update_camera: glide after the hero. It looks where he runs, and does not
@ bob with each jump.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
update_camera:
    push    {r5, lr}
    ldr     r5, =camera
    ldr     r0, [r5, #CAMERA_LEAD]
    ldr     r1, [r4, #HERO_VX]
    add     r0, r0, r1, asr #1
    mov     r2, #LEAD
    rsb     r1, r2, #0
    bl      clamp
    str     r0, [r5, #CAMERA_LEAD]
    ldr     r0, [r5, #CAMERA_FOCUS]
    ldr     r1, [r4, #HERO_Y]
    ldr     r2, [r4, #HERO_GROUND]
    cmp     r2, #0
    movne   r2, r1
    addeq   r2, r1, #HEADROOM
    bl      clamp
    str     r0, [r5, #CAMERA_FOCUS]
    bl      camera_target
    ldmia   r5, {r2, r3}
    sub     r0, r0, r2
    sub     r1, r1, r3
    add     r2, r2, r0, asr #3      @ an eighth of the way, each frame
    add     r3, r3, r1, asr #3
    stmia   r5, {r2, r3}
    pop     {r5, lr}
    bx      lr
    .ltorg

@ place_camera: go straight to the hero.
@   in:      r4 = hero
@   changes: r0, r1, r2, r3
place_camera:
    push    {r5, lr}
    ldr     r5, =camera
    mov     r0, #LEAD
    str     r0, [r5, #CAMERA_LEAD]
    ldr     r0, [r4, #HERO_Y]
    str     r0, [r5, #CAMERA_FOCUS]
    bl      camera_target
    stmia   r5, {r0, r1}
    pop     {r5, lr}
    bx      lr
    .ltorg
