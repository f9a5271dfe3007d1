@ start.s: the cartridge header, and what must happen before `main` runs.
@ Include it anywhere: gba.ld puts its section first in the ROM.

    .ifndef START_S                     @ including it twice does no harm
    .equ    START_S, 1
    .include "gba.inc"

    .syntax unified
    .arm
    .section .header, "ax", %progbits
    .balign 4
    .global _start

@ _start: the first instruction of the cartridge. Never returns.
_start:
    b       .Lstart_stacks
    .space  188                         @ the header: rom.py fills it in
    b       .                           @ tells emulators: a cartridge, not a
                                        @ program sent over the link cable
.Lstart_stacks:
    msr     cpsr_c, #CPU_MODE_IRQ | CPU_IRQ_OFF
    ldr     sp, =STACK_IRQ              @ each CPU mode has an sp of its own
    msr     cpsr_c, #CPU_MODE_SUPERVISOR | CPU_IRQ_OFF
    ldr     sp, =STACK_SUPERVISOR
    msr     cpsr_c, #CPU_MODE_SYSTEM
    ldr     sp, =STACK_SYSTEM

    ldr     r0, =__data_start
    ldr     r1, =__data_end
    ldr     r2, =__data_load
    bl      __copy_section
    ldr     r0, =__iwram_start
    ldr     r1, =__iwram_end
    ldr     r2, =__iwram_load
    bl      __copy_section
    ldr     r0, =__ewram_start
    ldr     r1, =__ewram_end
    ldr     r2, =__ewram_load
    bl      __copy_section
    ldr     r0, =__bss_start
    ldr     r1, =__bss_end
    bl      __clear_section
    ldr     r0, =__sbss_start
    ldr     r1, =__sbss_end
    bl      __clear_section

    ldr     r0, =main
    mov     lr, pc                      @ pc reads two instructions ahead
    bx      r0                          @ bx, so that main may be ARM or Thumb
.Lstart_finished:
    b       .Lstart_finished            @ there is nowhere to return to
    .ltorg

@ __copy_section: copy a section's first values from the ROM to its RAM.
@   in:      r0 = start in RAM, r1 = end in RAM, r2 = start in the ROM
@   changes: r0, r2, r3
__copy_section:
    cmp     r0, r1
    bxhs    lr                          @ reached the end
    ldr     r3, [r2], #4
    str     r3, [r0], #4
    b       __copy_section

@ __clear_section: fill a section with zeros; RAM holds anything at power-on.
@   in:      r0 = start, r1 = end
@   changes: r0, r2, r3, r4, r5, r12
__clear_section:
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r5, #0
    sub     r12, r1, r0                 @ r12 = bytes left
.Lclear_section_block:
    subs    r12, r12, #16
    stmiahs r0!, {r2-r5}                @ 16 bytes at a time...
    bhs     .Lclear_section_block
.Lclear_section_word:
    cmp     r0, r1
    bxhs    lr
    str     r2, [r0], #4                @ ...then the words that are left
    b       .Lclear_section_word

    .text
    .endif
