@ music.s: two tunes, and the sounds that the library does not have.

    .equ E, 12                      @ frames in an eighth note
    .equ Q, 2 * E
    .equ H, 4 * E

    .section .rodata

    .balign 2
calm_melody:
    .byte  SOUND_MELODY, 0
    .hword 6 * TONE_VOLUME + 7 * TONE_FADE + TONE_HALF
    .byte  D5, Q + E, E5, E, F5, Q, A5, Q,    G5, Q, E5, Q, C5, H
    .byte  D5, Q + E, E5, E, F5, Q, D5, Q,    E5, H, A4, H
    .byte  F5, Q + E, G5, E, A5, Q, C6, Q,    B5, Q, G5, Q, D5, H
    .byte  F5, Q, D5, Q, E5, Q, C5, Q,        D5, H, REST, H
    .byte  TRACK_LOOP

    .balign 2
calm_bass:
    .byte  SOUND_BASS, 0
    .hword BASS_SOFT
    .byte  D3, H, A3, H,    C3, H, G3, H,    AS2, H, F3, H,    A2, H, E3, H
    .byte  F3, H, C3, H,    G3, H, G2, H,    AS2, H, C3, H,    D3, H, D2, H
    .byte  TRACK_LOOP

    .balign 2
march_melody:
    .byte  SOUND_MELODY, 0
    .hword 6 * TONE_VOLUME + 4 * TONE_FADE + TONE_QUARTER
    .byte  D4, E, D4, E, A4, Q, G4, E, F4, E, E4, E, F4, E
    .byte  D4, E, D4, E, A4, Q, C5, Q, A4, Q
    .byte  AS4, E, AS4, E, D5, Q, C5, E, AS4, E, A4, E, G4, E
    .byte  A4, Q + E, G4, E, E4, Q, CS4, Q
    .byte  D5, Q, A4, E, D5, E, F5, Q, E5, E, D5, E
    .byte  C5, Q, G4, E, C5, E, E5, Q, D5, E, C5, E
    .byte  AS4, E, C5, E, D5, Q, A4, E, CS5, E, E5, Q
    .byte  D5, Q, A4, Q, D4, Q, REST, Q
    .byte  TRACK_LOOP

    .balign 2
march_bass:
    .byte  SOUND_BASS, 0
    .hword BASS_SOFT
    .byte  D3, Q, A2, Q, D3, Q, A2, Q,      F3, Q, C3, Q, F3, Q, C3, Q
    .byte  G3, Q, D3, Q, G3, Q, D3, Q,      A2, Q, E3, Q, A3, Q, A2, Q
    .byte  D3, Q, A2, Q, D3, Q, F3, Q,      C3, Q, G2, Q, C3, Q, E3, Q
    .byte  AS2, Q, F3, Q, A2, Q, E3, Q,     D3, Q, A2, Q, D3, Q, REST, Q
    .byte  TRACK_LOOP

    .balign 2
sfx_cannon:
    .byte  SOUND_NOISE, 1
    .hword 9 * TONE_VOLUME + 1 * TONE_FADE
    .byte  NOISE_CRASH, 2, NOISE_RUMBLE, 8, TRACK_END

    .balign 2
sfx_frost:
    .byte  SOUND_NOISE, 0
    .hword 4 * TONE_VOLUME + 2 * TONE_FADE
    .byte  NOISE_HISS, 8, TRACK_END

    .balign 2
sfx_mage:
    .byte  SOUND_EFFECT, 0
    .hword 6 * TONE_VOLUME + 2 * TONE_FADE + TONE_HALF
    .byte  D5, 1, A5, 1, F5, 1, D6, 1, A5, 1, F6, 3, TRACK_END

    .balign 4
shot_sounds:                        @ by kind of tower
    .word sfx_shoot, sfx_cannon, sfx_frost, sfx_mage
