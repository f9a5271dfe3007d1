@ The two sound calls that do not belong to the music player.

@ sound_bias: slide the bias level to 0 if r0 = 0, and otherwise to 0x200.
sound_bias:
        mov     r3, #IO
        ldrh    r2, [r3, #SOUNDBIAS]
        and     r12, r2, #0xC000        @ the resolution stays
        bic     r2, r2, #0xFC00
        bic     r2, r2, #1
        movs    r1, r0
        movne   r1, #0x200
.Lsound_bias_step:
        cmp     r2, r1
        beq     finish
        addlo   r2, r2, #2
        subhi   r2, r2, #2
        orr     r11, r2, r12
        strh    r11, [r3, #SOUNDBIAS]
        spend   32                      @ slowly, or the speaker clicks
        b       .Lsound_bias_step

@ midi_key_to_freq: r0 = a sample's rate for key r1 plus r2 / 256 semitones.
@ The word at r0 + 4 is its rate for key 180.
midi_key_to_freq:
        cmp     r1, #178
        movhi   r1, #178
        movhi   r2, #255
        mov     r3, #171
        mul     r12, r3, r1
        mov     r12, r12, lsr #11       @ the octave: key / 12
        add     r3, r12, r12, lsl #1
        sub     r1, r1, r3, lsl #2      @ the semitone in it
        adr     r3, .Lsemitones
        add     r3, r3, r1, lsl #2
        ldmia   r3, {r1, r3}
        sub     r3, r3, r1              @ the distance to the next semitone
        mov     r2, r2, lsl #24
        umull   r11, lr, r3, r2
        add     r1, r1, lr
        rsb     r12, r12, #14
        mov     r1, r1, lsr r12
        ldr     r3, [r0, #4]
        umull   r11, r0, r3, r1
        leave

@ round(2 ** (31 + n / 12)) modulo 2 ** 32, for n from 0 to 12.
.Lsemitones:
        .word   0x80000000, 0x879C7C97, 0x8FACD61E, 0x9837F052, 0xA14517CC
        .word   0xAADC0848, 0xB504F334, 0xBFC886BB, 0xCB2FF52A, 0xD744FCCB
        .word   0xE411F03A, 0xF1A1BF39, 0x00000000
