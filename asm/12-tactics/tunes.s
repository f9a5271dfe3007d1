@ tunes.s: two tunes, and the sounds that effects.s does not have.

    .bss
tune:               .space  4           @ the one that is playing

    .text
@ play_tune: change the music, unless it is playing already.
@   in:      r0 = tune, or 0 for silence
@   changes: r0-r3, r12
play_tune:
    ldr     r1, =tune
    ldr     r2, [r1]
    cmp     r0, r2
    bxeq    lr
    str     r0, [r1]
    cmp     r0, #0
    beq     music_stop
    ldmia   r0, {r0, r1}
    b       music_play
    .ltorg

    .section .rodata
    .balign 4
tune_road:          .word   road_melody, road_bass
tune_fight:         .word   fight_melody, fight_bass

road_melody:
    .byte   SOUND_MELODY, 0
    .hword  5 * TONE_VOLUME + 6 * TONE_FADE + TONE_HALF
    .byte   D5, 36, F5, 18, G5, 18, A5, 54, G5, 18
    .byte   C6, 36, B5, 18, G5, 18, A5, 72
    .byte   F5, 36, A5, 18, F5, 18, E5, 36, C5, 36
    .byte   G5, 18, F5, 18, E5, 18, C5, 18, D5, 72
    .byte   A4, 36, D5, 18, E5, 18, F5, 54, A5, 18
    .byte   G5, 36, E5, 18, C5, 18, E5, 72
    .byte   D5, 18, F5, 18, B5, 36, A5, 18, G5, 18, E5, 36
    .byte   F5, 18, E5, 18, C5, 36, D5, 36, REST, 36, TRACK_LOOP

    .balign 2
road_bass:
    .byte   SOUND_BASS, 0
    .hword  BASS_SOFT
    .byte   D3, 72, F3, 72, G3, 72, A3, 72, F3, 72, C3, 72, C3, 72, D3, 72
    .byte   D3, 72, F3, 72, C3, 72, A2, 72, G3, 72, A3, 72, C3, 72, D3, 72
    .byte   TRACK_LOOP

    .balign 2
fight_melody:
    .byte   SOUND_MELODY, 0
    .hword  6 * TONE_VOLUME + 3 * TONE_FADE + TONE_QUARTER
    .byte   D5, 20, D5, 10, F5, 10, E5, 10, D5, 10, A5, 20
    .byte   AS5, 20, A5, 10, G5, 10, A5, 40
    .byte   C5, 20, C5, 10, E5, 10, G5, 10, F5, 10, E5, 20
    .byte   F5, 10, E5, 10, CS5, 20, A4, 40, TRACK_LOOP

    .balign 2
fight_bass:
    .byte   SOUND_BASS, 0
    .hword  BASS_SOFT
    .byte   D3, 20, A3, 20, D3, 20, A3, 20, G3, 20, D3, 20, F3, 20, D3, 20
    .byte   C3, 20, G3, 20, C3, 20, G3, 20, A2, 20, E3, 20, A2, 20, CS3, 20
    .byte   TRACK_LOOP

    .balign 2
sfx_step:
    .byte   SOUND_NOISE, 0
    .hword  2 * TONE_VOLUME + 1 * TONE_FADE
    .byte   NOISE_SNARE, 2, TRACK_END

    .balign 2
sfx_wade:
    .byte   SOUND_NOISE, 0
    .hword  4 * TONE_VOLUME + 3 * TONE_FADE
    .byte   NOISE_HISS, 10, TRACK_END

    .balign 2
sfx_alert:
    .byte   SOUND_EFFECT, 1
    .hword  9 * TONE_VOLUME + 1 * TONE_FADE + TONE_THIN
    .byte   E6, 2, AS6, 6, TRACK_END

    .balign 2
sfx_clang:
    .byte   SOUND_NOISE, 1
    .hword  10 * TONE_VOLUME + 1 * TONE_FADE
    .byte   NOISE_METAL, 8, TRACK_END

    .balign 2
sfx_mend:
    .byte   SOUND_EFFECT, 2
    .hword  8 * TONE_VOLUME + 2 * TONE_FADE + TONE_HALF
    .byte   F5, 3, A5, 3, C6, 3, F6, 8, TRACK_END
    .balign 4
