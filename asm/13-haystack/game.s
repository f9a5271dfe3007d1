@ game.s: the size of the world, and everything that a save must hold.

    .equ    GRID_SIDE,      44          @ cells along x, and along z
    .equ    GRID_HEIGHT,    20          @ cells along y; y = 0 is the ground
    .equ    COLUMN_BYTES,   GRID_HEIGHT
    .equ    ROW_BYTES,      GRID_SIDE * COLUMN_BYTES
    .equ    GRID_BYTES,     GRID_SIDE * ROW_BYTES
    .equ    PACKED,         255         @ the density of packed hay; air is 0
    .equ    SOLID,          128         @ half way: the least that counts
    .equ    CELL_SHIFT,     3
    .equ    CELL,           1 << CELL_SHIFT     @ pixels between two cells

    .equ    ALL_PIECES,     5000000
    .equ    SECOND,         60          @ frames
    .equ    MINUTE,         60 * SECOND

    .equ    FIND_X,         0           @ a buried thing: its cell...
    .equ    FIND_Y,         4
    .equ    FIND_Z,         8
    .equ    FIND_KIND,      12          @ ...and what it is; 0 once dug out
    .equ    FIND_BYTES,     16
    .equ    FIND_COUNT,     24
    .equ    TRINKETS_BYTES, (FIND_COUNT - 1) * FIND_BYTES

    .section .sbss, "aw", %nobits
@ game: one block, so that saving is one copy. Raise SAVE_VERSION, in
@ flash_save.s, whenever its layout changes.
    record  game
    field   save_version
    field   save_sequence               @ one more in each save
    field   day                         @ 1 for the first stack
    field   daylight                    @ frames until sunset
    field   hay_left                    @ the sum of all densities
    field   piece_scale                 @ pieces a unit of density, 2.30
    field   pieces                      @ the counter on screen
    field   unpaid                      @ pieces dug towards the next coin
    field   money
    field   owned                       @ a bit for each item of the shop
    field   tool                        @ the item in hand
    field   axis                        @ the slice runs along 0: x, 1: z
    field   depth                       @ its cell on the other axis
    field   farmer_along                @ pixels along the slice
    field   farmer_height               @ pixels from the ground to the feet
    field   facing                      @ 1 or -1
    field   finds, 0                    @ the needle is the first
    field   needle_x
    field   needle_y
    field   needle_z
    field   needle_hidden
    field   trinkets, TRINKETS_BYTES
    field   grid, GRID_BYTES            @ (x, y, z) is at (z * 44 + x) * 20 + y
    .equ    GAME_BYTES, at_grid + GRID_BYTES

    .text
