@ Sound: a tune in the menus, a bass line and the weapon's whine in a fight,
@ and an effect for each event.

    .equ WHINE_STEPS,   24              @ semitones from rest to full spin

    .macro track name, channel, priority, tone
    .balign 2
\name:
    .byte   \channel, \priority
    .hword  \tone
    .endm

    .section .rodata
    track   theme, SOUND_MELODY, 0, (8*TONE_VOLUME+4*TONE_FADE+TONE_QUARTER)
    .byte   E4, 16, E4, 8, G4, 16, E4, 8, AS4, 8, A4, 8, G4, 24, E4, 40
    .byte   E4, 16, E4, 8, G4, 16, E4, 8, D5, 8, B4, 8, D5, 24, E5, 40
    .byte   C5, 16, C5, 8, B4, 16, G4, 8, A4, 16, B4, 24, G4, 24, E4, 16
    .byte   D4, 16, FS4, 8, A4, 16, D5, 8, B4, 16, DS5, 24, B4, 40, TRACK_LOOP
    track   riff, SOUND_BASS, 0, BASS_SOFT
    .rept   2
    .byte   E2, 12, REST, 4, E2, 6, REST, 2, E3, 8, E2, 12, REST, 4, G2, 16
    .byte   E2, 12, REST, 4, E2, 6, REST, 2, E3, 8, D3, 16, B2, 16
    .endr
    .byte   C3, 12, REST, 4, C3, 16, G2, 16, C3, 16, A2, 12, REST, 4, A2, 16
    .byte   E2, 16, A2, 16, D3, 12, REST, 4, D3, 16, A2, 16, D3, 16
    .byte   B2, 12, REST, 4, B2, 16, FS2, 16, B2, 16, TRACK_LOOP
    track   rasp, SOUND_NOISE, 0, (6*TONE_VOLUME+TONE_FADE)
    .byte   NOISE_METAL, 4, TRACK_END
    track   clang, SOUND_NOISE, 2, (15*TONE_VOLUME+TONE_FADE)
    .byte   NOISE_METAL, 3, NOISE_CRASH, 14, TRACK_END
    track   thud, SOUND_NOISE, 1, (12*TONE_VOLUME+TONE_FADE)
    .byte   NOISE_RUMBLE, 8, TRACK_END

@ One short track for each pitch of the whine. Each takes 8 bytes.
    .balign 2
whines:
    .set    .Lwhine_note, C3
    .rept   WHINE_STEPS + 1
    .byte   SOUND_MELODY, 0
    .hword  3 * TONE_VOLUME + TONE_THIN
    .byte   .Lwhine_note, 6, TRACK_END, 0
    .set    .Lwhine_note, .Lwhine_note + 1
    .endr

    .balign 4
event_tracks:                           @ in the order of the EVENT_ bits
    .word   rasp, clang, sfx_hit, sfx_jump, sfx_move, sfx_select, sfx_boom
    .word   sfx_win, sfx_lose, thud

@ The tune of each state: 0 none, 1 the theme, 2 only the bass.
tunes:
    .byte   1, 1, 1, 0, 2, 0, 0, 0, 0
    .balign 4

    .bss
    .balign 4
tune:           .space 4                @ the one that is playing

    .text

@ make_noises: start the sounds that this frame calls for.
@   changes: r0, r1, r2, r3, r12
make_noises:
    push    {r4, r5, lr}
    ldr     r4, =events
    ldr     r4, [r4]
    ldr     r5, =event_tracks
.Lmake_noises_event:
    movs    r4, r4, lsr #1
    ldrcs   r0, [r5]
    blcs    sound_play
    add     r5, r5, #4
    cmp     r4, #0
    bne     .Lmake_noises_event

    ldr     r0, =game_state
    ldm     r0, {r0, r5}                @ r5 = frames in this state
    ldr     r4, =tunes
    ldrb    r4, [r4, r0]                @ r4 = the tune that it wants
    ldr     r0, =tune
    ldr     r1, [r0]
    str     r4, [r0]
    cmp     r4, r1
    beq     .Lmake_noises_whine
    bl      music_stop
    cmp     r4, #1
    ldreq   r0, =theme
    bleq    sound_play
    cmp     r4, #0
    ldrne   r0, =riff
    blne    sound_play
.Lmake_noises_whine:
    cmp     r4, #2
    tsteq   r5, #3
    bne     .Lmake_noises_done
    ldr     r1, =player
    ldr     r1, [r1, #ROBOT_SPIN]
    mov     r0, #WHINE_STEPS
    mul     r0, r1, r0
    movs    r1, r0, lsr #16
    ldrne   r0, =whines
    addne   r0, r0, r1, lsl #3
    blne    sound_play
.Lmake_noises_done:
    pop     {r4, r5, lr}
    bx      lr
    .ltorg
