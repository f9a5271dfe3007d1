@ The picture: backgrounds and sprites. draw_scene works in RAM at any time,
@ and show_scene hands the result to the display in VBlank.

    .equ FLOOR_BLOCK,   30              @ screenblocks; the text has 31
    .equ LOGO_BLOCK,    29
    .equ SHOW_ZOOM,     2 << 8          @ 8.8: robots in the menus
    .equ MARKER_FRAME,  8               @ the arrow, in sparks.png
    .equ MARKER_RISE,   26              @ pixels above the player's centre
    .equ LAYERS,        MODE_0 | OBJ_1D | OBJ_ON | BG0_ON | BG2_ON

    .bss
    .balign 4
zoom:           .space 4                @ 0 in the arena, or SHOW_ZOOM
layers:         .space 4                @ for REG_DISPCNT
blending:       .space 4                @ for REG_BLDCNT and REG_BLDALPHA

    .section .rodata
    .balign 4
sheets:
    .word   fork_art, weapon_art, blur_art, spark_art, 0

    .text

@ scene_init: load all the art, once.
@   changes: r0, r1, r2, r3, r12
scene_init:
    push    {r4, lr}
    ldr     r0, =REG_DISPCNT
    mov     r1, #FORCED_BLANK
    strh    r1, [r0]
    ldr     r4, =sheets
    ldr     r0, [r4], #4
.Lscene_init_sheet:
    bl      load_sprites
    ldr     r0, [r4], #4
    cmp     r0, #0
    bne     .Lscene_init_sheet
    ldr     r0, =OBJ_PALETTE + 32 * CANVAS_BANK
    ldr     r1, =inks
    mov     r2, #12
    bl      dma_copy
    ldr     r0, =OBJ_PALETTE + 32 * SHADOW_BANK
    mov     r1, #0
    mov     r2, #32
    bl      dma_fill
    ldr     r0, =floor
    mov     r1, #0
    bl      load_tiles
    ldr     r0, =logo
    mov     r1, #1
    bl      load_tiles
    mov     r0, #FLOOR_BLOCK
    mov     r1, #0
    bl      map_clear
    mov     r0, #LOGO_BLOCK
    mov     r1, #0
    bl      map_clear
    ldr     r0, =VRAM + FLOOR_BLOCK * SCREENBLOCK_BYTES
    ldr     r1, =floor_map
    mov     r2, #FLOOR_WIDTH
    mov     r3, #FLOOR_HEIGHT
    bl      map_draw
    ldr     r0, =VRAM + LOGO_BLOCK * SCREENBLOCK_BYTES
    ldr     r1, =logo_map
    mov     r2, #LOGO_WIDTH
    mov     r3, #LOGO_HEIGHT
    bl      map_draw
    ldr     r0, =REG_BG1CNT
    ldr     r1, =LOGO_BLOCK << BG_SCREENBLOCK_SHIFT | 1 << BG_CHARBLOCK_SHIFT
    strh    r1, [r0]
    ldr     r0, =REG_BG2CNT
    ldr     r1, =FLOOR_BLOCK << BG_SCREENBLOCK_SHIFT | 3    @ behind everything
    strh    r1, [r0]
    bl      text_init
    pop     {r4, lr}
    bx      lr

@ show_scene: copy what was drawn in RAM to the display. Call in VBlank.
@   changes: r0, r1, r2, r3, r12
show_scene:
    push    {lr}
    bl      sprites_show
    bl      show_bodies
    bl      text_show
    ldr     r0, =layers
    ldr     r0, [r0]
    ldr     r1, =REG_DISPCNT
    strh    r0, [r1]
    ldr     r0, =blending
    ldr     r0, [r0]
    ldr     r1, =REG_BLDCNT
    str     r0, [r1]
    ldr     r0, =shake
    ldr     r0, [r0]
    tst     r0, #2
    mov     r0, r0, lsr #2
    rsbne   r0, r0, #0                  @ up and down, less each time
    ldr     r1, =REG_BG2VOFS
    strh    r0, [r1]
    pop     {lr}
    ldr     r0, =overlay_on
    ldr     r0, [r0]
    cmp     r0, #0
    bxeq    lr
    ldr     r0, =OBJ_VRAM + CANVAS_TILE * TILE_BYTES
    ldr     r1, =canvases
    mov     r2, #2 * CANVAS_BYTES
    b       dma_copy

@ draw_marker: add the arrow over the player's robot, if it is in the arena.
@   changes: r0, r1, r2, r3, r12
draw_marker:
    ldr     r0, =zoom
    ldr     r0, [r0]
    cmp     r0, #0
    bxne    lr
    push    {lr}
    ldr     r0, =player
    bl      raised_place
    sub     r0, r0, #4
    sub     r1, r1, #MARKER_RISE
    cmp     r1, #WALL_TOP - 8
    movlt   r1, #WALL_TOP - 8           @ stay below the meters
    ldr     r2, =spark_art_frames + 2 * MARKER_FRAME
    ldrh    r2, [r2]                    @ in front of the text, too
    mov     r3, #SPRITE_8X8
    pop     {lr}
    b       sprite_add

@ draw_robots: call a drawing routine for each robot on show.
@   in:      r0 = the routine, r4 = the second robot, or 0
@   changes: r0, r1, r2, r3, r12
draw_robots:
    push    {r5, lr}
    mov     r5, r0
    ldr     r0, =player
    mov     r1, #0
    mov     lr, pc
    bx      r5
    movs    r0, r4
    mov     r1, #1
    movne   lr, pc
    bxne    r5
    pop     {r5, lr}
    bx      lr

@ draw_scene: make the sprite list, from the top down. Both bodies come before
@ either robot's forks, so a fork is seen to go under.
@   changes: r0, r1, r2, r3, r12
draw_scene:
    push    {r4, r5, lr}
    bl      sprites_begin
    ldr     r0, =game_state
    ldr     r0, [r0]
    ldr     r1, =LAYERS
    cmp     r0, #STATE_TITLE
    orreq   r1, r1, #BG1_ON
    ldr     r4, =rival
    cmp     r0, #STATE_CHOOSE
    cmpne   r0, #STATE_CHAMPION
    cmpne   r0, #STATE_BEATEN
    moveq   r4, #0
    sub     r0, r0, #STATE_READY
    cmp     r0, #STATE_VERDICT - STATE_READY
    movls   r0, #0
    movhi   r0, #SHOW_ZOOM
    ldr     r2, =zoom
    mov     r3, #0
    stm     r2, {r0, r1, r3}            @ and layers, and blending
    ldrls   r0, =overlay_on
    ldrls   r0, [r0]
    cmp     r0, #1                      @ only in the arena, and if it is on
    ldreq   r0, =draw_hitboxes
    bleq    draw_robots
    bl      draw_marker
    bl      draw_sparks
    ldr     r0, =draw_weapon_over
    bl      draw_robots
    ldr     r0, =draw_body
    bl      draw_robots
    ldr     r0, =draw_weapon_under
    bl      draw_robots
    ldr     r0, =draw_forks
    bl      draw_robots
    ldr     r0, =draw_shadow
    bl      draw_robots
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
