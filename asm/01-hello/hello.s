@ hello: turn the whole screen sky blue.

    .syntax unified
    .arm
    .text
    .global _start

@ _start: the first instruction of the cartridge.
_start:
    b       main                        @ jump over the header
    .space  188                         @ the header: rom.py fills it in
    b       .                           @ never runs; see the chapter

@ main: switch the display on and choose its colour.
main:
    ldr     r0, =0x04000000             @ r0 = address of the display control
    ldr     r1, =0                      @ r1 = display on, with no layers
    strh    r1, [r0]

    ldr     r0, =0x05000000             @ r0 = address of the backdrop colour
    ldr     r1, =0x7e8a                 @ r1 = sky blue
    strh    r1, [r0]

forever:
    b       forever                     @ there is nothing to return to
    .ltorg
