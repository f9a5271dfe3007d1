@ memory: throw a log on a fire, and show the fire's heat as a shade of red.

    .include "gba.inc"
    .include "start.s"

    .equ    FIRST_HEAT, 12              @ 0 is cold, 31 is the brightest red
    .equ    LOG_HEAT, 15                @ the heat that one log adds
    .equ    FIRST_LOGS, 3

    .syntax unified
    .arm
    .text

@ main: burn one log, show the heat, and look at the buttons.
main:
    ldr     r0, =heat                   @ r0 = where heat is
    ldr     r1, [r0]                    @ r1 = what heat is
    add     r1, r1, #LOG_HEAT
    str     r1, [r0]                    @ only now does heat change

    ldr     r0, =logs
    ldr     r1, [r0]
    sub     r1, r1, #1
    str     r1, [r0]                    @ one log fewer on the pile

    ldr     r0, =burnt
    ldr     r1, [r0]
    add     r1, r1, #1
    str     r1, [r0]                    @ one more in the ashes

show:
    ldr     r0, =REG_DISPCNT
    mov     r1, #0
    strh    r1, [r0]                    @ display on, with no layers
    ldr     r0, =heat
    ldr     r1, [r0]
    ldr     r0, =BG_PALETTE
    strh    r1, [r0]                    @ colours 0 to 31 are shades of red

forever:
    ldr     r0, =REG_KEYINPUT
    ldrh    r1, [r0]                    @ r1 = a value that we never stored
    ldr     r0, =buttons
    str     r1, [r0]
    b       forever
    .ltorg

    .data                               @ variables that have a first value
    .balign 4
heat:
    .word   FIRST_HEAT
logs:
    .word   FIRST_LOGS

    .bss                                @ variables that start at zero
    .balign 4
burnt:
    .space  4
buttons:
    .space  4
