@ Matrices for rotation and scaling. Results are rounded towards zero.

        .equ    EXTRA, 14               @ fraction bits kept beyond the result's

@ to = from, without its EXTRA bits.
        .macro  shorten to, from
        movs    \to, \from
        addmi   \to, \to, #1 << EXTRA
        submi   \to, \to, #1
        mov     \to, \to, asr #EXTRA
        .endm

@ to = scale * sine, where the sine has 30 fraction bits. Changes r12.
        .macro  scaled to, scale, sine
        smull   r12, \to, \sine, \scale
        mov     \to, \to, lsl #2 + EXTRA
        orr     \to, \to, r12, lsr #30 - EXTRA
        .endm

@ to = the sine of `angle` (256 to a turn). Changes r12.
        .macro  sine to, angle
        and     r12, \angle, #63
        tst     \angle, #64
        rsbne   r12, r12, #64
        adr     \to, quarter_sine
        ldr     \to, [\to, r12, lsl #2]
        tst     \angle, #128
        rsbne   \to, \to, #0
        .endm

@ Store at r1 the start of a background: the word at r0 - (r8 * a + r9 * b).
        .macro  store_start a, b
        ldr     r12, [r0], #4
        mov     lr, r12, asr #32 - EXTRA
        mov     r12, r12, lsl #EXTRA
        smlal   r12, lr, \a, r8
        smlal   r12, lr, \b, r9
        movs    r11, lr, asr #31        @ a negative sum is rounded up
        adds    r12, r12, r11, lsr #32 - EXTRA
        adc     lr, lr, #0
        mov     r12, r12, lsr #EXTRA
        orr     r12, r12, lr, lsl #32 - EXTRA
        str     r12, [r1], #4
        .endm

@ bg_affine_set: r0 = sources, r1 = destinations, r2 = how many.
bg_affine_set:
        push    {r4-r9}
        b       .Lbg_affine_count
.Lbg_affine_next:
        add     r11, r0, #12
        mov     r3, #2
        bl      store_matrix
        ldrsh   r8, [r0, #8]
        ldrsh   r9, [r0, #10]
        rsb     r8, r8, #0
        rsb     r9, r9, #0
        store_start r4, r5
        store_start r6, r7
        add     r0, r0, #12
.Lbg_affine_count:
        subs    r2, r2, #1
        bge     .Lbg_affine_next
        pop     {r4-r9}
        leave

@ obj_affine_set: as bg_affine_set, with r3 = bytes from one result to the next.
obj_affine_set:
        push    {r4-r9}
        b       .Lobj_affine_count
.Lobj_affine_next:
        mov     r11, r0
        bl      store_matrix
        add     r0, r0, #8
.Lobj_affine_count:
        subs    r2, r2, #1
        bge     .Lobj_affine_next
        pop     {r4-r9}
        leave

@ store_matrix: work out one matrix and store it.
@   in:      r11 = address of x scale, y scale and angle, r1 = where, r3 = step
@   out:     r4-r7 = the matrix with EXTRA bits, r1 = the next place
@   changes: r8, r9, r11, r12
store_matrix:
        ldrb    r4, [r11, #5]
        sine    r8, r4
        add     r4, r4, #64
        sine    r9, r4
        ldrsh   r7, [r11]
        ldrsh   r11, [r11, #2]
        scaled  r4, r7, r9
        scaled  r5, r7, r8
        rsb     r5, r5, #0
        scaled  r6, r11, r8
        scaled  r7, r11, r9
        .irp    element, r4, r5, r6, r7
        shorten r12, \element
        strh    r12, [r1], r3
        .endr
        bx      lr

@ round(sin(n * pi / 128) * 2 ** 30), for n from 0 to 64.
quarter_sine:
        .word   0x00000000, 0x0192155F, 0x0323ECBE, 0x04B54825, 0x0645E9AF
        .word   0x07D59396, 0x09640837, 0x0AF10A22, 0x0C7C5C1E, 0x0E05C135
        .word   0x0F8CFCBE, 0x1111D263, 0x1294062F, 0x14135C94, 0x158F9A76
        .word   0x17088531, 0x187DE2A7, 0x19EF7944, 0x1B5D100A, 0x1CC66E99
        .word   0x1E2B5D38, 0x1F8BA4DC, 0x20E70F32, 0x223D66A8, 0x238E7673
        .word   0x24DA0A9A, 0x261FEFFA, 0x275FF452, 0x2899E64A, 0x29CD9578
        .word   0x2AFAD269, 0x2C216EAA, 0x2D413CCD, 0x2E5A1070, 0x2F6BBE45
        .word   0x30761C18, 0x317900D6, 0x32744493, 0x3367C090, 0x34534F41
        .word   0x3536CC52, 0x361214B0, 0x36E5068A, 0x37AF8159, 0x387165E3
        .word   0x392A9642, 0x39DAF5E8, 0x3A8269A3, 0x3B20D79E, 0x3BB6276E
        .word   0x3C42420A, 0x3CC511D9, 0x3D3E82AE, 0x3DAE81CF, 0x3E14FDF7
        .word   0x3E71E759, 0x3EC52FA0, 0x3F0EC9F5, 0x3F4EAAFE, 0x3F84C8E2
        .word   0x3FB11B48, 0x3FD39B5A, 0x3FEC43C7, 0x3FFB10C1, 0x40000000
