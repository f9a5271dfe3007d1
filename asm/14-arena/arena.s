@ arena: combat robots with spinning weapons. Win three matches for the cup.

    .syntax unified
    .arm

    .include "gba.inc"
    .include "start.s"
    .include "keys.s"
    .include "irq.s"
    .include "dma.s"
    .include "sprites.s"
    .include "tilemap.s"
    .include "text.s"
    .include "fixed.s"
    .include "trig.s"
    .include "divide.s"
    .include "random.s"
    .include "effects.s"
    .include "assets.s"

    .include "layout.inc"               @ the rules, which know no hardware
    .include "shapes.s"
    .include "robot.s"
    .include "designs.s"
    .include "weapon.s"
    .include "reach.s"
    .include "height.s"
    .include "righting.s"
    .include "walls.s"
    .include "contact.s"
    .include "driver.s"
    .include "fight.s"
    .include "cup.s"
    .include "menus.s"

    .include "sparks.s"                 @ what is seen and heard
    .include "view.s"
    .include "figures.s"
    .include "overlay.s"
    .include "scene.s"
    .include "words.s"
    .include "panels.s"
    .include "notices.s"
    .include "noises.s"

    .section .rodata
    .balign 4
@ For each STATE_: the routine that plays a frame of it, and the routine that
@ writes its text.
states:
    .word   play_title,     write_title
    .word   play_choose,    write_choose
    .word   play_versus,    write_versus
    .word   play_ready,     write_ready
    .word   play_fight,     write_fight
    .word   play_paused,    write_paused
    .word   play_verdict,   write_verdict
    .word   play_champion,  write_champion
    .word   play_beaten,    write_beaten

    .text

@ main: set everything up, then run a frame at a time. Never returns.
main:
    ldr     r0, =REG_WAITCNT
    ldr     r1, =WAITCNT_FAST
    strh    r1, [r0]
    bl      scene_init
    bl      sound_init
    bl      irq_init
    bl      go_to_title
    bl      draw_scene
.Lmain_frame:
    bl      wait_frame
    bl      show_scene
    bl      sound_update
    bl      read_keys
    bl      begin_frame
    mov     r0, #0
    bl      run_state
    bl      make_noises
    bl      update_sparks
    bl      draw_scene
    bl      text_clear
    mov     r0, #4
    bl      run_state
    b       .Lmain_frame

@ run_state: go on in one of the two routines of the current state.
@   in:      r0 = 0 to play, 4 to write
@   changes: r0, r1, r2, r3, r12
run_state:
    ldr     r1, =game_state
    ldr     r1, [r1]
    ldr     r2, =states
    add     r2, r2, r1, lsl #3
    ldr     r2, [r2, r0]
    bx      r2
    .ltorg
