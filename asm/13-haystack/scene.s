@ scene.s: the backgrounds, the camera and the colour of the sky.
@ BG0 is text, BG1 loose straws and grass, BG2 the hay, BG3 the farm behind.

    .equ    GROUND_LINE,    132         @ on screen, with the camera down
    .equ    CAMERA_MARGIN,  8           @ pixels shown past each end
    .equ    CAMERA_LAST,    (GRID_SIDE - 1) * CELL + CAMERA_MARGIN - 240
    .equ    LIFT_FROM,      48          @ the camera follows above this height
    .equ    LIFT_MOST,      88
    .equ    BLUR_FRAMES,    8
    .equ    FARM_CHARBLOCK, 2
    .equ    FARM_SCREENBLOCK, 30
    .equ    FARM_SCROLL,    84          @ lines of farm.png above the screen
    .equ    GRASS_CELL,     32          @ in tufts.png: 3 rows of 8 follow
    .equ    DUSK_SHIFT,     8           @ dusk is the last 32 << 8 frames
    .equ    ALL_BACKGROUNDS, BG0_ON | BG1_ON | BG2_ON | BG3_ON

    .bss
    record  camera
    field   camera_along                @ the pixel at the screen's left edge
    field   camera_lift                 @ pixels
    field   camera_blur                 @ frames of it left

    .text
    .balign 4

@ scene_init: load the art, and lay out the maps that never change.
@   changes: r0, r1, r2, r3, r12
scene_init:
    push    {r4, lr}
    mov     r0, #VRAM
    mov     r1, #0
    mov     r2, #4 * CHARBLOCK_BYTES
    bl      dma_fill
    bl      text_init
    bl      hud_init
    ldr     r4, =sprite_sheets
.Lscene_init_sheet:
    ldr     r0, [r4], #4
    bl      load_sprites
    ldr     r0, [r4]
    cmp     r0, #0
    bne     .Lscene_init_sheet
    bl      sprites_begin

    ldr     r0, =farm
    mov     r1, #FARM_CHARBLOCK
    bl      load_tiles
    ldr     r0, =VRAM + FARM_SCREENBLOCK * SCREENBLOCK_BYTES
    ldr     r1, =farm_map
    mov     r2, #SCREENBLOCK_BYTES
    bl      dma_copy
    ldr     r0, =tufts
    mov     r1, #0
    bl      load_tiles
    ldr     r0, =BG_PALETTE
    ldr     r1, =grain_palette
    mov     r2, #32
    bl      dma_copy
    ldr     r0, =grain_copy
    ldr     r1, =grain_tiles
    mov     r2, #GRAIN_TILES_BYTES
    bl      dma_copy
    mov     r4, #0
.Lscene_init_column:
    mov     r0, r4
    bl      lay_column
    add     r4, r4, #1
    cmp     r4, #64
    blo     .Lscene_init_column

    ldr     r0, =REG_BG1CNT
    ldr     r1, =1 | BG_MOSAIC | TUFTS_SCREENBLOCK << 8 | BG_64X32
    strh    r1, [r0]
    ldr     r1, =2 | BG_MOSAIC | HAY_SCREENBLOCK << 8 | BG_64X32
    strh    r1, [r0, #2]
    ldr     r1, =3 | FARM_CHARBLOCK << 2 | FARM_SCREENBLOCK << 8
    strh    r1, [r0, #4]
    pop     {r4, lr}
    bx      lr
    .ltorg

sprite_sheets:
    .word   farmer_art, things, specks, logo, minimap, 0

@ lay_column: give a column's squares their own tiles, with grass underneath.
@   in:      r0 = column of the map, 0 to 63
@   changes: r0, r1, r2, r3, r12
lay_column:
    mov     r1, #GRID_HEIGHT
    mul     r2, r1, r0                  @ r2 = the tile before its first
    mov     r3, r0, lsl #1
    cmp     r0, #32
    addhs   r3, r3, #SCREENBLOCK_BYTES - 64     @ r3 = offset in either map
    cmp     r0, #GRID_SIDE
    bhs     .Llay_column_grass
    ldr     r12, =VRAM + HAY_SCREENBLOCK * SCREENBLOCK_BYTES
    add     r12, r12, r3
.Llay_column_square:
    add     r2, r2, #1
    strh    r2, [r12], #64
    subs    r1, r1, #1
    bne     .Llay_column_square
.Llay_column_grass:
    ldr     r12, =VRAM + TUFTS_SCREENBLOCK * SCREENBLOCK_BYTES + GRID_HEIGHT*64
    add     r12, r12, r3
    and     r0, r0, #7
    ldr     r1, =tufts_map + 2 * GRASS_CELL
    add     r1, r1, r0, lsl #1
    mov     r2, #3
.Llay_column_soil:
    ldrh    r0, [r1], #16
    strh    r0, [r12], #64
    subs    r2, r2, #1
    bne     .Llay_column_soil
    bx      lr
    .ltorg

@ change_view: another slice is to be shown; draw it all, behind a blur.
@   changes: r0, r1, r2, r3, r12
change_view:
    push    {lr}
    ldr     r0, =camera_blur
    mov     r1, #BLUR_FRAMES
    str     r1, [r0]
    bl      touch_everything
    bl      clear_straws
    pop     {lr}
    bx      lr
    .ltorg

@ follow_farmer: point the camera.
@   changes: r0, r1, r2
follow_farmer:
    ldr     r2, =game
    ldr     r0, [r2, #at_farmer_along]
    sub     r0, r0, #SCREEN_WIDTH / 2
    cmn     r0, #CAMERA_MARGIN
    mvnlt   r0, #CAMERA_MARGIN - 1
    cmp     r0, #CAMERA_LAST
    movgt   r0, #CAMERA_LAST
    ldr     r1, [r2, #at_farmer_height]
    subs    r1, r1, #LIFT_FROM
    movmi   r1, #0
    cmp     r1, #LIFT_MOST
    movgt   r1, #LIFT_MOST
    ldr     r2, =camera
    stmia   r2, {r0, r1}
    bx      lr
    .ltorg

@ scene_show: in VBlank, hand the camera, the blur and the sky to the display.
@   changes: r0, r1, r2, r3, r12
scene_show:
    ldr     r0, =camera
    ldmia   r0, {r0, r1}                @ along, lift
    ldr     r2, =MODE_0 | ALL_BACKGROUNDS | OBJ_ON | OBJ_1D
    mov     r12, #REG_DISPCNT
    strh    r2, [r12]
    rsb     r2, r1, #GRID_HEIGHT * CELL - GROUND_LINE
    ldr     r12, =REG_BG1HOFS
    strh    r0, [r12], #2
    strh    r2, [r12], #2
    strh    r0, [r12], #2               @ BG2 moves with BG1
    strh    r2, [r12], #2
    mov     r0, r0, asr #2              @ and the farm more slowly
    mov     r1, r1, lsr #1
    rsb     r1, r1, #FARM_SCROLL
    ldr     r2, =axis
    ldr     r2, [r2]
    add     r0, r0, r2, lsl #7          @ turned, another side of it shows
    strh    r0, [r12], #2
    strh    r1, [r12]

    ldr     r1, =camera_blur
    ldr     r0, [r1]
    subs    r2, r0, #1
    strpl   r2, [r1]
    orr     r0, r0, r0, lsl #4
    ldr     r12, =REG_MOSAIC
    strh    r0, [r12]                   @ it hides the six frames of redrawing
    b       tint_sky
    .ltorg

@ tint_sky: blend the farm's colours from those of dusk to those of noon.
@   changes: r0, r1, r2, r3, r12
tint_sky:
    push    {r4-r7}
    ldr     r0, =daylight
    ldr     r0, [r0]
    mov     r0, r0, lsr #DUSK_SHIFT
    cmp     r0, #32
    movhi   r0, #32                     @ r0 = 32nds of noon
    rsb     r1, r0, #32                 @ r1 = 32nds of dusk
    ldr     r4, =noon_palette
    ldr     r5, =dusk_palette
    ldr     r6, =BG_PALETTE + 32 * FARM_FIRST_BANK
    ldr     r7, =RED | BLUE | GREEN << 16
.Ltint_sky_colour:
    ldrh    r2, [r4], #2
    orr     r2, r2, r2, lsl #16
    and     r2, r2, r7                  @ five spare bits above each channel,
    mul     r3, r2, r0                  @ so one mul scales all three
    ldrh    r2, [r5], #2
    orr     r2, r2, r2, lsl #16
    and     r2, r2, r7
    mla     r12, r2, r1, r3
    and     r12, r7, r12, lsr #5
    orr     r12, r12, r12, lsr #16
    strh    r12, [r6], #2
    tst     r6, #31
    bne     .Ltint_sky_colour
    pop     {r4-r7}
    bx      lr
    .ltorg

@ show_field: everything that is on screen during a day.
@   changes: r0, r1, r2, r3, r12
show_field:
    push    {lr}
    bl      follow_farmer
    bl      show_hud
    bl      show_minimap
    bl      show_straws
    bl      show_farmer
    bl      show_trinkets
    bl      show_sun
    pop     {lr}
    bx      lr
