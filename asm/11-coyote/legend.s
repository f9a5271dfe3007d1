@ legend.s: what each letter of a level means.

@ Traits.
    .equ SOLID,  1 << 0             @ stops the hero from every side
    .equ FLOOR,  1 << 1             @ can be stood on
    .equ GRIP,   1 << 2             @ can be jumped from, as a wall
    .equ THORNY, 1 << 3
    .equ JOINS,  1 << 4             @ rock beside it is drawn without an edge
    .equ BLOCK,  SOLID | FLOOR | GRIP

@ Kinds of thing: rows of thing_kinds, counted from 1.
    .equ BEETLE,  1
    .equ VULTURE, 2
    .equ LIFT,    3
    .equ SLAB,    4
    .equ SPRING,  5
    .equ FIRE,    6
    .equ SIGN,    7
    .equ GOAL,    8

    .equ LEGEND_TRAITS, 0
    .equ LEGEND_LOOK,   1           @ a cell of props.png
    .equ LEGEND_THING,  2

@ letter: four bytes, at four times the letter's code. .org fills the gap since
@ the last one with zeros, so the letters must be in the order of ASCII.
    .macro  letter code, traits, look, thing
    .org    legend + 4 * \code
    .byte   \traits, \look, \thing, 0
    .endm

    .section .rodata
    .balign 4
legend:
    letter  '#', BLOCK|JOINS, 0,            0       @ rock
    letter  '*', 0,           PROPS_STAR,   0
    letter  '1', 0,           0,            SIGN    @ the level's first hint
    letter  '2', 0,           0,            SIGN
    letter  '3', 0,           0,            SIGN
    letter  '4', 0,           0,            SIGN
    letter  '5', 0,           0,            SIGN
    letter  '=', FLOOR,       PROPS_PLANK,  0
    letter  'B', 0,           0,            BEETLE
    letter  'C', 0,           0,            SLAB    @ it crumbles
    letter  'F', 0,           0,            FIRE    @ a new life starts here
    letter  'G', 0,           0,            GOAL
    letter  'I', 0,           PROPS_TRUNK,  0
    letter  'L', 0,           0,            LIFT
    letter  'S', 0,           0,            SPRING
    letter  'V', 0,           0,            VULTURE
    letter  'Y', 0,           PROPS_CACTUS, 0
    letter  '^', THORNY,      PROPS_THORNS, 0
    letter  'f', 0,           PROPS_FLOWER, 0
    letter  'i', 0,           PROPS_POST,   0
    letter  'o', 0,           PROPS_STONES, 0
    letter  'w', 0,           PROPS_GRASS,  0
    letter  'x', BLOCK,       PROPS_CRATE,  0
    letter  '|', SOLID|JOINS, 0,            0       @ beyond the level's ends
    .org    legend + 4 * 128

    .text
