@ Calls that clear memory and registers, and start the program again.

        .equ    STACK_SVC,      0x03007FE0
        .equ    STACK_IRQ,      0x03007FA0
        .equ    STACK_SYSTEM,   0x03007F00
        .equ    SYSTEM_AREA,    0x03007E00      @ to the end of IWRAM

hard_reset:
        msr     cpsr_c, #MODE_SYSTEM | NO_IRQ | NO_FIQ
        ldr     sp, =STACK_SYSTEM
        mov     r0, #0xFF
        bl      reset_parts
        mov     r12, #0x08000000
        b       .Lsoft_reset_start

@ soft_reset: start the cartridge again, or the program in EWRAM if the byte
@ at RESET_FLAG is not 0.
soft_reset:
        mov     r0, #IO
        ldrb    r0, [r0, #RESET_FLAG]
        cmp     r0, #0
        moveq   r12, #0x08000000
        movne   r12, #0x02000000
.Lsoft_reset_start:
        mov     r0, #0
        msr     cpsr_c, #MODE_SVC | NO_IRQ | NO_FIQ
        ldr     sp, =STACK_SVC
        mov     lr, #0
        msr     spsr_fsxc, r0
        msr     cpsr_c, #MODE_IRQ | NO_IRQ | NO_FIQ
        ldr     sp, =STACK_IRQ
        mov     lr, #0
        msr     spsr_fsxc, r0
        msr     cpsr_c, #MODE_SYSTEM | NO_IRQ | NO_FIQ
        ldr     sp, =STACK_SYSTEM
        ldr     r1, =SYSTEM_AREA
        add     r2, r1, #0x200
.Lsoft_reset_clear:
        str     r0, [r1], #4
        cmp     r1, r2
        blo     .Lsoft_reset_clear
        mov     lr, r12
        ldmdb   r2, {r0-r12}            @ zeros, from the area just cleared
        msr     cpsr_fc, #MODE_SYSTEM
        bx      lr
        prefetched 0xE129F000

@ register_ram_reset: r0 = one bit for each part to clear.
register_ram_reset:
        bl      reset_parts
        leave

@ reset_parts: carry out the rows of the table below that r0 asks for.
@   changes: r0-r3, r11, r12
reset_parts:
        push    {r4-r9}
        orr     r0, r0, #ALWAYS
        adr     r12, .Lreset_rows
.Lreset_row:
        ldmia   r12!, {r1, r2, r3, r11} @ part, value, start, bytes
        tst     r0, r1
        beq     .Lreset_next
        tst     r11, #31
        bne     .Lreset_halfwords
        .irp    copy, r1, r4, r5, r6, r7, r8, r9
        mov     \copy, r2
        .endr
.Lreset_blocks:
        stmia   r3!, {r1, r2, r4-r9}
        subs    r11, r11, #32
        bne     .Lreset_blocks
        b       .Lreset_next
.Lreset_halfwords:
        strh    r2, [r3], #2
        subs    r11, r11, #2
        bne     .Lreset_halfwords
.Lreset_next:
        adr     r1, .Lreset_rows_end
        cmp     r12, r1
        blo     .Lreset_row
        mov     r0, #0
        pop     {r4-r9}
        bx      lr
        .ltorg

        .equ    SERIAL, 1 << 5
        .equ    SOUND,  1 << 6
        .equ    OTHERS, 1 << 7
        .equ    ALWAYS, 1 << 8
        .balign 16
.Lreset_rows:
        .word   ALWAYS, 0x0080, IO, 2                   @ forced blank
        .word   OTHERS, 0, IO + IE, 2
        .word   OTHERS, 0, IO + 0x204, 2                @ WAITCNT
        .word   OTHERS, 0, IO + IME, 2
        .word   OTHERS, 0, IO + 0x004, 2                @ DISPSTAT
        .word   OTHERS, 0, IO + 0x008, 0x4E             @ the rest of the video
        .word   OTHERS, 0x0100, IO + 0x020, 2           @ identity matrices
        .word   OTHERS, 0x0100, IO + 0x026, 2
        .word   OTHERS, 0x0100, IO + 0x030, 2
        .word   OTHERS, 0x0100, IO + 0x036, 2
        .word   OTHERS, 0, IO + 0x0B0, 0x30             @ DMA
        .word   OTHERS, 0, IO + 0x100, 0x10             @ timers
        .word   OTHERS, 0, IO + 0x132, 2                @ KEYCNT
        .word   OTHERS, 0xFFFF, IO + 0x202, 2           @ IF
        .word   SERIAL, 0, IO + 0x120, 0x0C
        .word   SERIAL, 0x8000, IO + 0x134, 2           @ general-purpose mode
        .word   SERIAL, 0, IO + 0x140, 2
        .word   SERIAL, 0, IO + 0x150, 0x0A
        .word   SOUND, 0x0080, IO + 0x084, 2            @ on, to reach wave RAM
        .word   SOUND, 0x0040, IO + 0x070, 2
        .word   SOUND, 0, IO + 0x090, 0x10
        .word   SOUND, 0, IO + 0x070, 2
        .word   SOUND, 0, IO + 0x090, 0x10
        .word   SOUND, 0x8800, IO + 0x082, 2            @ empty both FIFOs
        .word   SOUND, 0, IO + 0x084, 2                 @ off clears the rest
        .word   SOUND, 0x0200, IO + SOUNDBIAS, 2
        .word   1 << 0, 0, 0x02000000, 0x40000
        .word   1 << 1, 0, 0x03000000, SYSTEM_AREA - 0x03000000
        .word   1 << 2, 0, 0x05000000, 0x400
        .word   1 << 3, 0, 0x06000000, 0x18000
        .word   1 << 4, 0, 0x07000000, 0x400
.Lreset_rows_end:
