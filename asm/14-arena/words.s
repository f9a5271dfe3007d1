@ The words on the screen, and where they go. The robots' own are in designs.s.

    .equ INK_WHITE,     TEXT_WHITE | TEXT_PANEL
    .equ INK_YELLOW,    TEXT_YELLOW | TEXT_PANEL
    .equ INK_RED,       TEXT_RED | TEXT_PANEL
    .equ INK_GREEN,     TEXT_GREEN | TEXT_PANEL
    .equ INK_BLUE,      TEXT_BLUE | TEXT_PANEL
    .equ INK_GREY,      TEXT_GREY | TEXT_PANEL

@ A page is a list of boxes and lines. Each line is followed by its string.
    .macro box column, row, width, height
    .balign 4
    .byte   1, \column, \row, \width, \height
    .endm
    .macro line column, row, style
    .balign 4
    .byte   2, \column, \row, 0
    .word   \style
    .endm
    .macro end_page
    .balign 4
    .word   0
    .endm

    .section .rodata
    .balign 4
title_page:
    box     0, 12, 30, 8
    line    1, 13, INK_YELLOW
    .asciz  "\203\204\n\205\206\nSTART"
    line    4, 13, INK_WHITE
    .asciz  "drive\nsteer"
    line    7, 15, INK_WHITE
    .asciz  "pause"
    line    21, 15, INK_WHITE
    .asciz  "hitboxes"
    line    14, 13, INK_YELLOW
    .asciz  "A\nB\nSELECT"
    line    16, 13, INK_WHITE
    .asciz  "weapon on/off\ndash"
    line    1, 16, INK_GREY
    .asciz  "Spin up, then hit a flank."
    line    2, 18, INK_GREEN
    .asciz  "START cup"
    line    13, 18, INK_BLUE
    .asciz  "SELECT workshop"
    end_page
choose_page:
    line    6, 1, TEXT_WHITE
    .asciz  "CHOOSE YOUR ROBOT"
    box     14, 3, 16, 11
    line    15, 4, INK_WHITE
    .asciz  "\205            \206"
    line    15, 6, INK_GREY
    .asciz  "power\narmour\nspeed\nweight\nmotor"
    line    25, 12, INK_GREY
    .asciz  "rpm"
    box     0, 14, 30, 6
    line    7, 18, INK_GREEN
    .asciz  "A take   B back"
    end_page
versus_page:
    line    5, 4, TEXT_BLUE
    .asciz  "YOU"
    line    14, 8, TEXT_RED
    .asciz  "VS"
    box     0, 13, 30, 7
    line    11, 18, INK_GREEN
    .asciz  "A fight"
    end_page
paused_page:
    box     0, 15, 30, 5
    line    1, 16, INK_YELLOW
    .asciz  "START\nSELECT\nL"
    line    8, 16, INK_WHITE
    .asciz  "go on\nhitboxes"
    line    18, 16, INK_YELLOW
    .asciz  "B\nR"
    line    20, 16, INK_WHITE
    .asciz  "give up\none frame"
    end_page
give_up_page:
    box     0, 15, 30, 5
    line    7, 16, INK_RED
    .asciz  "Really give up?"
    line    7, 18, INK_YELLOW
    .asciz  "A yes      B no"
    end_page
cup_advice_page:
    box     0, 13, 30, 6
    line    1, 14, INK_WHITE
    .ascii  "The arrow marks your robot.\nThe weapon starts by itself.\n"
    .ascii  "Charging slows its spin-up.\n"
    .asciz  "Two rounds \202\202 win the match."
    end_page
workshop_advice_page:
    box     0, 14, 30, 5
    line    1, 15, INK_WHITE
    .ascii  "The arrow marks your robot.\nThe rival is parked.\n"
    .asciz  "L turns your robot over."
    end_page
counted_out_page:
    box     7, 6, 16, 3
    line    9, 7, INK_RED
    .asciz  "COUNTED OUT!"
    end_page
banner_page:
    box     7, 3, 16, 3
    end_page
champion_page:
    box     0, 14, 30, 6
    line    8, 1, TEXT_YELLOW
    .asciz  "\202 CHAMPION! \202"
    line    2, 16, INK_WHITE
    .asciz  "takes the cup. Well driven!"
    line    2, 18, INK_GREEN
    .asciz  "START title"
    end_page
beaten_page:
    box     0, 14, 30, 6
    line    8, 1, TEXT_RED
    .asciz  "OUT OF THE CUP"
    line    2, 16, INK_WHITE
    .asciz  "sends you home in a box."
    line    2, 18, INK_GREEN
    .asciz  "A rematch   START title"
    end_page

match_names:    .word   quarter_words, semi_words, final_words
verdicts:       .word   won_words, lost_words, draw_words
stage_names:    .word   stages_words, sectors_words
quarter_words:  .asciz  "QUARTER-FINAL"
semi_words:     .asciz  "SEMI-FINAL"
final_words:    .asciz  "THE FINAL"
workshop_words: .asciz  "WORKSHOP"
won_words:      .asciz  "YOUR ROUND!"
lost_words:     .asciz  "THEIR ROUND"
draw_words:     .asciz  "A DRAW"
ready_words:    .asciz  "READY  "
stages_words:   .asciz  "weapons: two stages"
sectors_words:  .asciz  "weapons: sectors only"
off_words:      .asciz  "OFF"
rpm_words:      .asciz  "rpm"
    .balign 4

@ What a robot does on its back: by its wheels, plus 2 by its weapon.
trait_names:    .word   stuck_words, drives_words, kicks_words, both_words
stuck_words:    .asciz  "On its back: stuck!"
drives_words:   .asciz  "On its back: drives on"
kicks_words:    .asciz  "On its back: kicks over"
both_words:     .asciz  "On its back: drives, kicks"

weapon_off_words:   .asciz  " Weapon OFF. A switches it on "
wall_words:         .asciz  " Flipped! Drive into a wall "
kick_words:         .asciz  " Flipped! Let the weapon bite "
rock_words:         .asciz  " Spin up, then rock with \205\206 "
helpless_words:     .asciz  " Stuck! Hope for a knock "
    .balign 4
