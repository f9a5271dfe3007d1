@ tunes.s: the game's own sounds, and a reel to dig to.

    .equ    N8,             12          @ frames in an eighth note
    .equ    N4,             2 * N8
    .equ    N2,             4 * N8

    .section .rodata
    .balign 2
sfx_dig:
    .byte   SOUND_NOISE, 0
    .hword  7 * TONE_VOLUME + 1 * TONE_FADE
    .byte   NOISE_SNARE, 2, NOISE_HISS, 5, TRACK_END

    .balign 2
sfx_rumble:
    .byte   SOUND_NOISE, 1
    .hword  11 * TONE_VOLUME + 2 * TONE_FADE
    .byte   NOISE_RUMBLE, 12, TRACK_END

    .balign 2
sfx_turn:
    .byte   SOUND_EFFECT, 1
    .hword  7 * TONE_VOLUME + 1 * TONE_FADE + TONE_HALF
    .byte   D4, 2, G4, 2, D5, 2, G5, 3, TRACK_END

    .balign 2
sfx_beep:
    .byte   SOUND_EFFECT, 0
    .hword  8 * TONE_VOLUME + 1 * TONE_FADE + TONE_HALF
    .byte   D7, 3, TRACK_END

    .balign 2
work_melody:
    .byte   SOUND_MELODY, 0
    .hword  5 * TONE_VOLUME + 4 * TONE_FADE + TONE_QUARTER
    .byte   G4, N4, B4, N8, D5, N8, E5, N4, D5, N4
    .byte   B4, N8, D5, N8, B4, N8, G4, N8, A4, N2
    .byte   E4, N4, G4, N8, A4, N8, C5, N4, B4, N8, A4, N8
    .byte   B4, N8, A4, N8, FS4, N8, E4, N8, D4, N2
    .byte   G4, N4, B4, N8, D5, N8, E5, N4, G5, N4
    .byte   FS5, N8, E5, N8, D5, N8, B4, N8, E5, N2
    .byte   C5, N8, E5, N8, D5, N8, B4, N8, A4, N4, FS4, N4
    .byte   G4, N2, REST, N2
    .byte   E5, N4, E5, N8, FS5, N8, G5, N4, E5, N4
    .byte   D5, N8, B4, N8, G4, N8, B4, N8, D5, N2
    .byte   C5, N4, E5, N8, C5, N8, B4, N4, D5, N8, B4, N8
    .byte   A4, N8, B4, N8, CS5, N8, A4, N8, D5, N2
    .byte   E5, N4, G5, N8, E5, N8, D5, N4, B4, N4
    .byte   C5, N8, B4, N8, A4, N8, G4, N8, E4, N2
    .byte   D4, N8, G4, N8, B4, N8, D5, N8, C5, N4, A4, N4
    .byte   G4, N2, REST, N2, TRACK_LOOP

    .balign 2
work_bass:
    .byte   SOUND_BASS, 0
    .hword  BASS_SOFT
    .byte   G2, N2, D3, N2, G2, N2, D3, N2, C3, N2, A2, N2, D3, N2, FS2, N2
    .byte   G2, N2, C3, N2, B2, N2, E3, N2, C3, N2, D3, N2, G2, N2, REST, N2
    .byte   C3, N2, G2, N2, G2, N2, B2, N2, A2, N2, G2, N2, A2, N2, D3, N2
    .byte   C3, N2, G2, N2, A2, N2, C3, N2, D3, N2, D2, N2, G2, N2, REST, N2
    .byte   TRACK_LOOP

    .text
