@ effects.s: ready sound effects, for sound_play.

    .ifndef EFFECTS_S
    .equ EFFECTS_S, 1
    .include "sound.s"

    .pushsection .rodata

    .balign 2
sfx_move:
    .byte  SOUND_EFFECT, 0
    .hword 6 * TONE_VOLUME + 1 * TONE_FADE + TONE_HALF
    .byte  A5, 2
    .byte  TRACK_END

    .balign 2
sfx_select:
    .byte  SOUND_EFFECT, 2
    .hword 10 * TONE_VOLUME + 2 * TONE_FADE + TONE_HALF
    .byte  E5, 3, A5, 3, E6, 6
    .byte  TRACK_END

    .balign 2
sfx_deny:
    .byte  SOUND_EFFECT, 2
    .hword 11 * TONE_VOLUME + 2 * TONE_FADE + TONE_QUARTER
    .byte  D3, 5, REST, 2, AS2, 9
    .byte  TRACK_END

    .balign 2
sfx_coin:
    .byte  SOUND_EFFECT, 1
    .hword 9 * TONE_VOLUME + 2 * TONE_FADE + TONE_QUARTER
    .byte  G6, 2, D6, 2, B6, 8
    .byte  TRACK_END

    .balign 2
sfx_jump:
    .byte  SOUND_EFFECT, 1
    .hword 9 * TONE_VOLUME + 2 * TONE_FADE + TONE_QUARTER
    .byte  G4, 1, AS4, 1, CS5, 1, E5, 1, G5, 2, A5, 3
    .byte  TRACK_END

    .balign 2
sfx_shoot:
    .byte  SOUND_EFFECT, 0
    .hword 6 * TONE_VOLUME + 1 * TONE_FADE + TONE_THIN
    .byte  A6, 1, E6, 1, B5, 1, FS5, 1
    .byte  TRACK_END

    .balign 2
sfx_power:
    .byte  SOUND_EFFECT, 3
    .hword 11 * TONE_VOLUME + 2 * TONE_FADE + TONE_HALF
    .byte  D5, 3, FS5, 3, A5, 3, E5, 3, GS5, 3, B5, 3, E6, 12
    .byte  TRACK_END

    .balign 2
sfx_hit:
    .byte  SOUND_NOISE, 1
    .hword 9 * TONE_VOLUME + 1 * TONE_FADE
    .byte  NOISE_METAL, 1, NOISE_SNARE, 5
    .byte  TRACK_END

    .balign 2
sfx_boom:
    .byte  SOUND_NOISE, 2
    .hword 13 * TONE_VOLUME + 2 * TONE_FADE
    .byte  NOISE_CRASH, 4, NOISE_RUMBLE, 24
    .byte  TRACK_END

    .balign 2
sfx_win:
    .byte  SOUND_EFFECT, 9
    .hword 12 * TONE_VOLUME + 4 * TONE_FADE + TONE_HALF
    .byte  G4, 7, C5, 7, E5, 7, G5, 14, F5, 7, A5, 14, B5, 7, C6, 45
    .byte  TRACK_END

    .balign 2
sfx_lose:
    .byte  SOUND_EFFECT, 9
    .hword 12 * TONE_VOLUME + 5 * TONE_FADE + TONE_QUARTER
    .byte  E4, 14, C4, 14, D4, 14, B3, 14, GS3, 20, A3, 50
    .byte  TRACK_END

    .popsection

    .endif
