@ haystack.s: dig a dome of hay for a needle, before the sun sets.

    .include "start.s"
    .include "keys.s"
    .include "irq.s"
    .include "dma.s"
    .include "sprites.s"
    .include "tilemap.s"
    .include "text.s"
    .include "divide.s"
    .include "trig.s"
    .include "sqrt.s"
    .include "random.s"
    .include "repeat.s"
    .include "sound.s"
    .include "effects.s"
    .include "slots.s"
    .include "assets.s"

    .syntax unified
    .arm

    .include "macros.inc"
    .include "game.s"                   @ what a game is

    .include "grid.s"                   @ the hay
    .include "heap.s"
    .include "fall.s"
    .include "dig.s"

    .include "shop.s"                   @ the rules
    .include "finds.s"
    .include "magnet.s"
    .include "farmer.s"
    .include "roof.s"
    .include "day.s"

    .include "flash.s"                  @ saving
    .include "flash_save.s"

    .include "outline.s"                @ pictures and sound
    .include "paint.s"
    .include "scene.s"
    .include "actors.s"
    .include "straws.s"
    .include "minimap.s"
    .include "hud.s"
    .include "menus.s"
    .include "endings.s"
    .include "tunes.s"

    .text
    .balign 4

@ main: set up, then run the routine of the current state once a frame.
main:
    ldr     r0, =REG_WAITCNT
    ldr     r1, =WAITCNT_FAST           @ a faster ROM, and the flash's 8 waits
    strh    r1, [r0]
    bl      scene_init
    bl      sound_init
    bl      find_saves
    bl      irq_init
    bl      enter_title
main_loop:
    bl      wait_frame
    bl      sprites_show
    bl      text_show
    bl      scene_show
    bl      sound_update
    bl      read_keys
    bl      keys_repeat
    bl      sprites_begin
    bl      text_clear
    ldr     r0, =game_state
    ldr     r0, [r0]
    ldr     r1, =state_routines
    mov     lr, pc
    ldr     pc, [r1, r0, lsl #2]
    b       main_loop
    .ltorg

state_routines:
    .word   title_frame, heaping_frame, loading_frame, playing_frame
    .word   paused_frame, shop_frame, saving_frame, won_frame, lost_frame
