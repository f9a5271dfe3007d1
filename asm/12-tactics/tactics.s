@ Slime Crown: a turn-based RPG in a world of 42,500 x 42,500 cells.
@ Three slime kings sit on three gems. Take all three.

    .syntax unified
    .arm
    .include "start.s"
    .include "assets.s"
    .include "irq.s"
    .include "dma.s"
    .include "sprites.s"
    .include "text.s"
    .include "divide.s"
    .include "random.s"
    .include "repeat.s"
    .include "countdown.s"
    .include "effects.s"
    .include "save.s"
    .include "shorthand.inc"
    .include "numbers.inc"

    .equ    FIRST_SEED,          43     @ it starts among four different biomes

    .bss
state:              .space  4
seed:               .space  4

    .include "world.s"
    .include "window.s"
    .include "sight.s"
    .include "heap.s"
    .include "route.s"

@ new_game zeroes the variables of all the files between these two labels.
    .bss
game_variables:
    .include "creatures.s"
    .include "mind.s"
    .include "combat.s"
    .include "growth.s"
    .include "sites.s"
    .include "items.s"
    .include "shapes.s"
    .include "quest.s"
    .include "powers.s"
    .include "turns.s"
    .include "controls.s"
    .include "trips.s"
    .include "news.s"
    .include "land.s"
    .include "figures.s"
    .include "popups.s"
    .include "hud.s"
    .include "help.s"
    .include "screens.s"
    .include "bag.s"
    .bss
game_variables_end:

    .include "tunes.s"

    .section .rodata
    .balign 4
@ For each state: the routine that runs it, and the one that writes its text.
states:
    .word   title_update, title_text
    .word   load_world, loading_text
    .word   paused_update, paused_text
    .word   ending_update, ending_text
    .word   ending_update, ending_text
    .word   settle, hud_text
    .word   others_turn, hud_text
    .word   hero_turn, hud_text
    .word   choose_destination, hud_text
    .word   aim_power, hud_text
    .word   bag_update, bag_text

    .text
@ main: set the machine up, then run one frame after another. Never returns.
@   changes: r0-r3, r12
main:
    ldr     r0, =REG_WAITCNT
    ldr     r1, =WAITCNT_FAST
    strh    r1, [r0]
    bl      irq_init
    bl      sound_init
    bl      text_init
    bl      hud_init
    bl      land_init
    bl      figures_init
    bl      load_checkpoint
    bl      show_title
.Lmain_frame:
    bl      prepare_frame
    bl      wait_frame
    bl      show_frame
    bl      sound_update
    bl      read_keys
    bl      keys_repeat
    bl      gather_wish
    mov     r0, #0
    bl      run_state
    b       .Lmain_frame
    .ltorg

@ run_state: jump to one of the two routines of the present state.
@   in:      r0 = 0 or 1
@   changes: r0-r3, r12
run_state:
    get     r1, state
    ldr     r2, =states
    add     r2, r2, r1, lsl #3
    ldr     r1, [r2, r0, lsl #2]
    bx      r1
    .ltorg

@ prepare_frame: work out, in RAM, what the next frame shows.
@   changes: r0-r3, r12
prepare_frame:
    push    {lr}
    bl      animate
    bl      camera_follow
    bl      draw_figures
    get     r0, redraw
    cmp     r0, #0
    beq     .Lprepare_frame_done
    bl      text_clear
    mov     r0, #1
    bl      run_state
.Lprepare_frame_done:
    pop     {lr}
    bx      lr
    .ltorg

@ show_frame: hand it to the display. Call in VBlank.
@   changes: r0-r3, r12
show_frame:
    push    {lr}
    bl      sprites_show
    bl      show_land
    get     r0, redraw
    cmp     r0, #0
    blne    show_text
    mov     r0, #0
    put     r0, redraw
    pop     {lr}
    bx      lr
    .ltorg
