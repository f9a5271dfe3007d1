@ The decompressors. r0 = source, r1 = destination; both end past their data.
@ Those for VRAM write halfwords only, so an odd last byte is never stored.

@ r2 = the header, r12 = bytes to produce, r0 = the data after the header.
        .macro  read_header
        ldmia   r0!, {r2}
        mov     r12, r2, lsr #8
        check_source finish
        .endm

@ The two ways to append the byte in r11. For VRAM, r3 keeps an even byte
@ until the odd one after it comes.
        .macro  put_wram
        strb    r11, [r1], #1
        .endm

        .macro  put_vram
        tst     r1, #1
        andeq   r3, r11, #0xFF
        orrne   r3, r3, r11, lsl #8
        strhne  r3, [r1, #-1]
        add     r1, r1, #1
        .endm

@ lr = the flags still to use, at its top, followed by a marker bit.
@ A match that runs past the stated size is finished, as on a console.
        .macro  lz77 put, literal_cycles, match_cycles
        read_header
        push    {r4}
        mov     r3, #0
        spend   14
.Lflags\@:
        ldrb    lr, [r0], #1
        mov     lr, lr, lsl #24
        orr     lr, lr, #1 << 23
        spend   7
.Lblock\@:
        movs    lr, lr, lsl #1
        beq     .Lflags\@               @ that was the marker
        ldrb    r11, [r0], #1
        bcs     .Lmatch\@
        \put
        spend   \literal_cycles
        subs    r12, r12, #1
        bgt     .Lblock\@
        b       .Ldone\@
.Lmatch\@:
        ldrb    r4, [r0], #1
        mov     r2, r11, lsr #4
        add     r2, r2, #3              @ the length
        and     r11, r11, #15
        orr     r4, r4, r11, lsl #8
        add     r4, r4, #1              @ the distance back
        sub     r12, r12, r2
        spend   \match_cycles
.Lcopy\@:
        ldrb    r11, [r1, -r4]
        \put
        spend   4
        subs    r2, r2, #1
        bne     .Lcopy\@
        cmp     r12, #0
        bgt     .Lblock\@
.Ldone\@:
        mov     r3, #0
        pop     {r4}
        leave
        .endm

lz77_wram:
        lz77    put_wram, 23, 17
lz77_vram:
        lz77    put_vram, 19, 17

        .macro  run_length put
        read_header
        mov     r3, #0
.Lrun\@:
        ldrb    r2, [r0], #1
        tst     r2, #0x80
        bne     .Lrepeat\@
        add     r2, r2, #1
        sub     r12, r12, r2
.Lcopy\@:
        ldrb    r11, [r0], #1
        \put
        subs    r2, r2, #1
        bne     .Lcopy\@
        b       .Lnext\@
.Lrepeat\@:
        sub     r2, r2, #0x80 - 3
        sub     r12, r12, r2
        ldrb    r11, [r0], #1
.Lagain\@:
        \put
        subs    r2, r2, #1
        bne     .Lagain\@
.Lnext\@:
        cmp     r12, #0
        bgt     .Lrun\@
        mov     r3, #LEFT_IN_R3
        leave
        .endm

run_length_wram:
        run_length put_wram
run_length_vram:
        run_length put_vram

@ Each source unit is the difference from the one before; r11 = their sum.
        .macro  unfilter load, bytes, put
        read_header
        mov     r3, #0
        mov     r11, #0
.Lunit\@:
        \load   r2, [r0], #\bytes
        add     r11, r11, r2
        \put
        subs    r12, r12, #\bytes
        bgt     .Lunit\@
        leave
        .endm

diff8_wram:
        unfilter ldrb, 1, put_wram
diff8_vram:
        unfilter ldrb, 1, put_vram
diff16:
        unfilter ldrh, 2, "strh r11, [r1], #2"

huffman:
        read_header
        push    {r4-r8}
        and     r2, r2, #15             @ r2 = bits in a symbol
        add     r4, r0, #1              @ r4 = the root's address
        ldrb    r11, [r0]
        add     r0, r0, r11, lsl #1
        add     r0, r0, #2              @ r0 = the stream of bits
        mov     lr, #1 << 31            @ lr = bits still to use, then a marker
.Lhuffman_word:
        mov     r3, #0                  @ r3 = the word being filled
        mov     r8, #0                  @ r8 = how many bits it has
.Lhuffman_symbol:
        mov     r5, r4                  @ r5 = the node's address
.Lhuffman_node:
        movs    lr, lr, lsl #1
        bne     .Lhuffman_bit
        ldmia   r0!, {lr}               @ that was the marker, now in C
        adcs    lr, lr, lr
.Lhuffman_bit:
        ldrb    r6, [r5]
        and     r7, r6, #63
        bic     r5, r5, #1
        add     r5, r5, r7, lsl #1
        adc     r5, r5, #2              @ the child that the bit picks
        movcs   r6, r6, lsl #1
        tst     r6, #0x80
        beq     .Lhuffman_node          @ not a leaf yet
        ldrb    r11, [r5]
        orr     r3, r3, r11, lsl r8
        add     r8, r8, r2
        cmp     r8, #32
        blo     .Lhuffman_symbol
        stmia   r1!, {r3}
        subs    r12, r12, #4
        bgt     .Lhuffman_word
        pop     {r4-r8}
        leave

@ bit_unpack: r2 = address of the length, both widths and the offset.
bit_unpack:
        ldrh    r12, [r2]
        check_source finish
        push    {r4-r8}
        ldrb    r4, [r2, #2]            @ r4 = bits in a source unit
        ldrb    r5, [r2, #3]            @ r5 = bits in a destination unit
        ldr     r6, [r2, #4]
        and     r7, r6, #1 << 31        @ r7 = not 0 if zeros get the offset too
        bic     r6, r6, #1 << 31        @ r6 = the offset
        mvn     r8, #0
        mvn     r8, r8, lsl r4          @ r8 = the mask of a source unit
        mov     r2, #0                  @ r2 = the word being filled
        mov     r3, #0                  @ r3 = how many bits it has
.Lbit_unpack_byte:
        ldrb    lr, [r0], #1
        orr     lr, lr, #0x100          @ a marker above the units
.Lbit_unpack_unit:
        and     r11, lr, r8
        cmn     r11, r7
        addne   r11, r11, r6
        orr     r2, r2, r11, lsl r3
        add     r3, r3, r5
        cmp     r3, #32
        stmiahs r1!, {r2}
        movhs   r2, #0
        movhs   r3, #0
        mov     lr, lr, lsr r4
        cmp     lr, #1
        bhi     .Lbit_unpack_unit
        subs    r12, r12, #1
        bne     .Lbit_unpack_byte
        pop     {r4-r8}
        leave
