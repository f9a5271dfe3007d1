@ notes.s: the names and pitches of the notes C2 to B7. S means sharp.

    .ifndef NOTES_S
    .equ NOTES_S, 1

    .equ REST, 0
    .irp octave, 2, 3, 4, 5, 6, 7
    .equ C\octave,  12 * (\octave - 2) + 1
    .equ CS\octave, 12 * (\octave - 2) + 2
    .equ D\octave,  12 * (\octave - 2) + 3
    .equ DS\octave, 12 * (\octave - 2) + 4
    .equ E\octave,  12 * (\octave - 2) + 5
    .equ F\octave,  12 * (\octave - 2) + 6
    .equ FS\octave, 12 * (\octave - 2) + 7
    .equ G\octave,  12 * (\octave - 2) + 8
    .equ GS\octave, 12 * (\octave - 2) + 9
    .equ A\octave,  12 * (\octave - 2) + 10
    .equ AS\octave, 12 * (\octave - 2) + 11
    .equ B\octave,  12 * (\octave - 2) + 12
    .endr

@ For the noise channel, a note is the low byte of its frequency register.
    .equ NOISE_HISS,   0x11
    .equ NOISE_SNARE,  0x33
    .equ NOISE_CRASH,  0x54
    .equ NOISE_RUMBLE, 0x66
    .equ NOISE_METAL,  0x2b

    .pushsection .rodata
    .balign 2
note_rates:                         @ 2048 - 131072 / Hz, with A4 at 440 Hz
    .hword 0                        @ REST
    .hword   44,  157,  263,  363,  457,  547
    .hword  631,  711,  786,  856,  923,  986
    .hword 1046, 1102, 1155, 1205, 1253, 1297
    .hword 1339, 1379, 1417, 1452, 1486, 1517
    .hword 1547, 1575, 1602, 1627, 1650, 1673
    .hword 1694, 1714, 1732, 1750, 1767, 1783
    .hword 1798, 1812, 1825, 1837, 1849, 1860
    .hword 1871, 1881, 1890, 1899, 1907, 1915
    .hword 1923, 1930, 1936, 1943, 1949, 1954
    .hword 1959, 1964, 1969, 1974, 1978, 1982
    .hword 1985, 1989, 1992, 1995, 1998, 2001
    .hword 2004, 2006, 2009, 2011, 2013, 2015
    .popsection

    .endif
