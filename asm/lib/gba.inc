@ gba.inc: names for the addresses and bits of the Game Boy Advance.
@ It adds no bytes to a ROM. REG_x is always a full address. Registers are 16
@ bits wide (ldrh, strh) unless their comment says otherwise.

    .ifndef GBA_INC
    .equ    GBA_INC, 1

@ Memory. Sizes are in bytes.
    .equ    EWRAM,                  0x02000000  @ large, slower RAM
    .equ    EWRAM_SIZE,             256 * 1024
    .equ    IWRAM,                  0x03000000  @ small, fast RAM
    .equ    IWRAM_SIZE,             32 * 1024
    .equ    IO,                     0x04000000  @ the hardware registers
    .equ    BG_PALETTE,             0x05000000  @ 256 colours
    .equ    OBJ_PALETTE,            0x05000200  @ 256 colours for sprites
    .equ    VRAM,                   0x06000000
    .equ    VRAM_SIZE,              96 * 1024
    .equ    VRAM_PAGE1,             0x0600a000  @ second page of Modes 4 and 5
    .equ    OBJ_VRAM,               0x06010000  @ the sprites' tiles
    .equ    OAM,                    0x07000000  @ the sprites' attributes
    .equ    OAM_SIZE,               1024
    .equ    ROM,                    0x08000000
    .equ    SRAM,                   0x0e000000  @ save memory: bytes only

@ The CPU and its stacks.
    .equ    CPU_MODE_IRQ,           0x12
    .equ    CPU_MODE_SUPERVISOR,    0x13
    .equ    CPU_MODE_SYSTEM,        0x1f
    .equ    CPU_IRQ_OFF,            1 << 7
    .equ    STACK_SYSTEM,           0x03007f00
    .equ    STACK_IRQ,              0x03007fa0
    .equ    STACK_SUPERVISOR,       0x03007fe0
    .equ    CYCLES_PER_SECOND,      1 << 24
    .equ    CYCLES_PER_FRAME,       280896

@ The screen. A colour has 5 bits each of red (the lowest), green and blue.
    .equ    SCREEN_WIDTH,           240         @ pixels
    .equ    SCREEN_HEIGHT,          160         @ pixels
    .equ    MODE3_ROW_BYTES,        SCREEN_WIDTH * 2
    .equ    BLACK,                  0x0000
    .equ    WHITE,                  0x7fff
    .equ    GREY,                   0x318c
    .equ    RED,                    0x001f
    .equ    GREEN,                  0x03e0
    .equ    BLUE,                   0x7c00
    .equ    YELLOW,                 RED | GREEN
    .equ    CYAN,                   GREEN | BLUE
    .equ    MAGENTA,                RED | BLUE

@ The display.
    .equ    REG_DISPCNT,            0x04000000
    .equ    REG_DISPSTAT,           0x04000004
    .equ    REG_VCOUNT,             0x04000006  @ the line being drawn, 0-227
    .equ    MODE_0,                 0
    .equ    MODE_1,                 1
    .equ    MODE_2,                 2
    .equ    MODE_3,                 3
    .equ    MODE_4,                 4
    .equ    MODE_5,                 5
    .equ    DISPCNT_PAGE1,          1 << 4
    .equ    DISPCNT_HBLANK_FREE,    1 << 5
    .equ    OBJ_1D,                 1 << 6      @ a sprite's tiles are in a row
    .equ    FORCED_BLANK,           1 << 7
    .equ    BG0_ON,                 1 << 8
    .equ    BG1_ON,                 1 << 9
    .equ    BG2_ON,                 1 << 10
    .equ    BG3_ON,                 1 << 11
    .equ    OBJ_ON,                 1 << 12
    .equ    WIN0_ON,                1 << 13
    .equ    WIN1_ON,                1 << 14
    .equ    OBJWIN_ON,              1 << 15
    .equ    DISPSTAT_IN_VBLANK,     1 << 0
    .equ    DISPSTAT_IN_HBLANK,     1 << 1
    .equ    DISPSTAT_IN_VCOUNT,     1 << 2
    .equ    DISPSTAT_VBLANK_IRQ,    1 << 3
    .equ    DISPSTAT_HBLANK_IRQ,    1 << 4
    .equ    DISPSTAT_VCOUNT_IRQ,    1 << 5
    .equ    DISPSTAT_LINE_SHIFT,    8

@ Backgrounds. The scroll and affine registers are write only.
    .equ    REG_BG0CNT,             0x04000008
    .equ    REG_BG1CNT,             0x0400000a
    .equ    REG_BG2CNT,             0x0400000c
    .equ    REG_BG3CNT,             0x0400000e
    .equ    REG_BG0HOFS,            0x04000010
    .equ    REG_BG0VOFS,            0x04000012
    .equ    REG_BG1HOFS,            0x04000014
    .equ    REG_BG1VOFS,            0x04000016
    .equ    REG_BG2HOFS,            0x04000018
    .equ    REG_BG2VOFS,            0x0400001a
    .equ    REG_BG3HOFS,            0x0400001c
    .equ    REG_BG3VOFS,            0x0400001e
    .equ    REG_BG2PA,              0x04000020
    .equ    REG_BG2PB,              0x04000022
    .equ    REG_BG2PC,              0x04000024
    .equ    REG_BG2PD,              0x04000026
    .equ    REG_BG2X,               0x04000028  @ 32 bits
    .equ    REG_BG2Y,               0x0400002c  @ 32 bits
    .equ    REG_BG3PA,              0x04000030
    .equ    REG_BG3PB,              0x04000032
    .equ    REG_BG3PC,              0x04000034
    .equ    REG_BG3PD,              0x04000036
    .equ    REG_BG3X,               0x04000038  @ 32 bits
    .equ    REG_BG3Y,               0x0400003c  @ 32 bits
    .equ    BG_CHARBLOCK_SHIFT,     2           @ bits 0-1 are the priority
    .equ    BG_MOSAIC,              1 << 6
    .equ    BG_256_COLOURS,         1 << 7
    .equ    BG_SCREENBLOCK_SHIFT,   8
    .equ    BG_WRAP,                1 << 13
    .equ    BG_32X32,               0 << 14     @ tiles
    .equ    BG_64X32,               1 << 14
    .equ    BG_32X64,               2 << 14
    .equ    BG_64X64,               3 << 14
    .equ    CHARBLOCK_BYTES,        0x4000
    .equ    SCREENBLOCK_BYTES,      0x800
    .equ    TILE_BYTES,             32          @ 8x8 pixels in 16 colours
    .equ    MAP_HFLIP,              1 << 10
    .equ    MAP_VFLIP,              1 << 11
    .equ    MAP_PALETTE_SHIFT,      12

@ Sprites: three 16-bit attributes each, in OAM.
    .equ    OBJ_COUNT,              128
    .equ    OBJ_BYTES,              8
    .equ    ATTR0_Y_MASK,           0xff
    .equ    ATTR0_AFFINE,           1 << 8
    .equ    ATTR0_HIDE,             1 << 9
    .equ    ATTR0_AFFINE_DOUBLE,    3 << 8
    .equ    ATTR0_BLEND,            1 << 10
    .equ    ATTR0_WINDOW,           2 << 10
    .equ    ATTR0_MOSAIC,           1 << 12
    .equ    ATTR0_256_COLOURS,      1 << 13
    .equ    ATTR0_SQUARE,           0 << 14
    .equ    ATTR0_WIDE,             1 << 14
    .equ    ATTR0_TALL,             2 << 14
    .equ    ATTR1_X_MASK,           0x1ff
    .equ    ATTR1_AFFINE_SHIFT,     9
    .equ    ATTR1_HFLIP,            1 << 12
    .equ    ATTR1_VFLIP,            1 << 13
    .equ    ATTR1_SIZE_8,           0 << 14     @ a square's side, in pixels
    .equ    ATTR1_SIZE_16,          1 << 14
    .equ    ATTR1_SIZE_32,          2 << 14
    .equ    ATTR1_SIZE_64,          3 << 14
    .equ    ATTR2_PRIORITY_SHIFT,   10
    .equ    ATTR2_PALETTE_SHIFT,    12

@ Windows and effects.
    .equ    REG_WIN0H,              0x04000040  @ write only
    .equ    REG_WIN1H,              0x04000042  @ write only
    .equ    REG_WIN0V,              0x04000044  @ write only
    .equ    REG_WIN1V,              0x04000046  @ write only
    .equ    REG_WININ,              0x04000048
    .equ    REG_WINOUT,             0x0400004a
    .equ    REG_MOSAIC,             0x0400004c  @ write only
    .equ    REG_BLDCNT,             0x04000050
    .equ    REG_BLDALPHA,           0x04000052
    .equ    REG_BLDY,               0x04000054  @ write only
    .equ    LAYER_BG0,              1 << 0
    .equ    LAYER_BG1,              1 << 1
    .equ    LAYER_BG2,              1 << 2
    .equ    LAYER_BG3,              1 << 3
    .equ    LAYER_OBJ,              1 << 4
    .equ    LAYER_BACKDROP,         1 << 5
    .equ    LAYER_ALL,              0x3f
    .equ    WIN_EFFECTS,            1 << 5
    .equ    BLEND_ALPHA,            1 << 6
    .equ    BLEND_BRIGHTEN,         2 << 6
    .equ    BLEND_DARKEN,           3 << 6
    .equ    BLEND_BELOW_SHIFT,      8

@ Sound.
    .equ    REG_SOUND1CNT_L,        0x04000060  @ square 1: sweep
    .equ    REG_SOUND1CNT_H,        0x04000062  @ length, duty, envelope
    .equ    REG_SOUND1CNT_X,        0x04000064  @ pitch, start
    .equ    REG_SOUND2CNT_L,        0x04000068  @ square 2: duty, envelope
    .equ    REG_SOUND2CNT_H,        0x0400006c  @ pitch, start
    .equ    REG_SOUND3CNT_L,        0x04000070  @ wave: bank, on
    .equ    REG_SOUND3CNT_H,        0x04000072  @ length, volume
    .equ    REG_SOUND3CNT_X,        0x04000074  @ pitch, start
    .equ    REG_SOUND4CNT_L,        0x04000078  @ noise: length, envelope
    .equ    REG_SOUND4CNT_H,        0x0400007c  @ pitch, start
    .equ    REG_SOUNDCNT_L,         0x04000080  @ volume and sides of 1-4
    .equ    REG_SOUNDCNT_H,         0x04000082  @ mixing, FIFOs
    .equ    REG_SOUNDCNT_X,         0x04000084  @ master switch
    .equ    REG_SOUNDBIAS,          0x04000088
    .equ    REG_WAVE_RAM,           0x04000090  @ 16 bytes
    .equ    REG_FIFO_A,             0x040000a0  @ 32 bits, write only
    .equ    REG_FIFO_B,             0x040000a4  @ 32 bits, write only
    .equ    SOUND_ON,               1 << 7
    .equ    SOUND_DUTY_SHIFT,       6
    .equ    SOUND_STEP_SHIFT,       8
    .equ    SOUND_SWELL,            1 << 11
    .equ    SOUND_VOLUME_SHIFT,     12
    .equ    SOUND_TIMED,            1 << 14
    .equ    SOUND_START,            1 << 15
    .equ    SOUND_PSG_FULL,         2
    .equ    FIFO_A_FULL,            1 << 2
    .equ    FIFO_A_RIGHT,           1 << 8
    .equ    FIFO_A_LEFT,            1 << 9
    .equ    FIFO_A_TIMER1,          1 << 10
    .equ    FIFO_A_RESET,           1 << 11
    .equ    FIFO_B_FULL,            1 << 3
    .equ    FIFO_B_RIGHT,           1 << 12
    .equ    FIFO_B_LEFT,            1 << 13
    .equ    FIFO_B_TIMER1,          1 << 14
    .equ    FIFO_B_RESET,           1 << 15

@ DMA. SAD, DAD and CNT are 32 bits; the count goes in the low half of CNT.
    .equ    REG_DMA0SAD,            0x040000b0
    .equ    REG_DMA0DAD,            0x040000b4
    .equ    REG_DMA0CNT,            0x040000b8
    .equ    REG_DMA0CNT_H,          0x040000ba
    .equ    REG_DMA1SAD,            0x040000bc
    .equ    REG_DMA1DAD,            0x040000c0
    .equ    REG_DMA1CNT,            0x040000c4
    .equ    REG_DMA1CNT_H,          0x040000c6
    .equ    REG_DMA2SAD,            0x040000c8
    .equ    REG_DMA2DAD,            0x040000cc
    .equ    REG_DMA2CNT,            0x040000d0
    .equ    REG_DMA2CNT_H,          0x040000d2
    .equ    REG_DMA3SAD,            0x040000d4
    .equ    REG_DMA3DAD,            0x040000d8
    .equ    REG_DMA3CNT,            0x040000dc
    .equ    REG_DMA3CNT_H,          0x040000de
    .equ    DMA_DEST_DOWN,          1 << 21
    .equ    DMA_DEST_FIXED,         2 << 21
    .equ    DMA_DEST_RELOAD,        3 << 21
    .equ    DMA_SOURCE_DOWN,        1 << 23
    .equ    DMA_SOURCE_FIXED,       2 << 23
    .equ    DMA_REPEAT,             1 << 25
    .equ    DMA_16,                 0 << 26
    .equ    DMA_32,                 1 << 26
    .equ    DMA_AT_VBLANK,          1 << 28
    .equ    DMA_AT_HBLANK,          2 << 28
    .equ    DMA_AT_FIFO,            3 << 28
    .equ    DMA_IRQ,                1 << 30
    .equ    DMA_ON,                 1 << 31

@ Timers. CNT_L is the counter, CNT_H its control.
    .equ    REG_TM0CNT_L,           0x04000100
    .equ    REG_TM0CNT_H,           0x04000102
    .equ    REG_TM1CNT_L,           0x04000104
    .equ    REG_TM1CNT_H,           0x04000106
    .equ    REG_TM2CNT_L,           0x04000108
    .equ    REG_TM2CNT_H,           0x0400010a
    .equ    REG_TM3CNT_L,           0x0400010c
    .equ    REG_TM3CNT_H,           0x0400010e
    .equ    TIMER_DIV_1,            0           @ cycles a count
    .equ    TIMER_DIV_64,           1
    .equ    TIMER_DIV_256,          2
    .equ    TIMER_DIV_1024,         3
    .equ    TIMER_CASCADE,          1 << 2
    .equ    TIMER_IRQ,              1 << 6
    .equ    TIMER_ON,               1 << 7

@ Buttons. In REG_KEYINPUT a bit is 0 while its button is down.
    .equ    REG_KEYINPUT,           0x04000130  @ read only
    .equ    REG_KEYCNT,             0x04000132
    .equ    KEY_A,                  1 << 0
    .equ    KEY_B,                  1 << 1
    .equ    KEY_SELECT,             1 << 2
    .equ    KEY_START,              1 << 3
    .equ    KEY_RIGHT,              1 << 4
    .equ    KEY_LEFT,               1 << 5
    .equ    KEY_UP,                 1 << 6
    .equ    KEY_DOWN,               1 << 7
    .equ    KEY_R,                  1 << 8
    .equ    KEY_L,                  1 << 9
    .equ    KEY_ALL,                0x3ff
    .equ    KEYCNT_IRQ,             1 << 14
    .equ    KEYCNT_ALL_AT_ONCE,     1 << 15

@ The link port.
    .equ    REG_SIODATA32,          0x04000120  @ 32 bits
    .equ    REG_SIOCNT,             0x04000128
    .equ    REG_SIODATA8,           0x0400012a
    .equ    REG_RCNT,               0x04000134

@ Interrupts and the system.
    .equ    REG_IE,                 0x04000200
    .equ    REG_IF,                 0x04000202  @ write 1 to acknowledge
    .equ    REG_WAITCNT,            0x04000204
    .equ    REG_IME,                0x04000208
    .equ    REG_HALTCNT,            0x04000301  @ 8 bits, write only
    .equ    BIOS_IF,                0x03007ff8  @ what IntrWait waits for
    .equ    IRQ_VECTOR,             0x03007ffc  @ the address of your handler
    .equ    IRQ_VBLANK,             1 << 0
    .equ    IRQ_HBLANK,             1 << 1
    .equ    IRQ_VCOUNT,             1 << 2
    .equ    IRQ_TIMER0,             1 << 3
    .equ    IRQ_TIMER1,             1 << 4
    .equ    IRQ_TIMER2,             1 << 5
    .equ    IRQ_TIMER3,             1 << 6
    .equ    IRQ_SERIAL,             1 << 7
    .equ    IRQ_DMA0,               1 << 8
    .equ    IRQ_DMA1,               1 << 9
    .equ    IRQ_DMA2,               1 << 10
    .equ    IRQ_DMA3,               1 << 11
    .equ    IRQ_KEYPAD,             1 << 12
    .equ    IRQ_GAMEPAK,            1 << 13
    .equ    WAITCNT_FAST,           0x4317      @ ROM 3/1, prefetch, SRAM 8

@ BIOS calls. In Thumb: swi SWI_DIV. In ARM: swi SWI_DIV << 16.
    .equ    SWI_SOFT_RESET,         0x00
    .equ    SWI_RAM_RESET,          0x01
    .equ    SWI_HALT,               0x02
    .equ    SWI_STOP,               0x03
    .equ    SWI_INTR_WAIT,          0x04
    .equ    SWI_VBLANK_INTR_WAIT,   0x05
    .equ    SWI_DIV,                0x06
    .equ    SWI_DIV_ARM,            0x07
    .equ    SWI_SQRT,               0x08
    .equ    SWI_ARCTAN,             0x09
    .equ    SWI_ARCTAN2,            0x0a
    .equ    SWI_CPU_SET,            0x0b
    .equ    SWI_CPU_FAST_SET,       0x0c
    .equ    SWI_BG_AFFINE_SET,      0x0e
    .equ    SWI_OBJ_AFFINE_SET,     0x0f
    .equ    SWI_BIT_UNPACK,         0x10
    .equ    SWI_LZ77_WRAM,          0x11
    .equ    SWI_LZ77_VRAM,          0x12
    .equ    SWI_HUFFMAN,            0x13
    .equ    SWI_RL_WRAM,            0x14
    .equ    SWI_RL_VRAM,            0x15
    .equ    CPU_SET_FILL,           1 << 24
    .equ    CPU_SET_32,             1 << 26

    .endif
