"""The bits of a sprite's `look`: its attributes 0 and 1 as one word.

GBATEK: "LCD OBJ - OAM Attributes".
"""

AFFINE, DOUBLE, MOSAIC, MANY_COLOURS = 1 << 8, 1 << 9, 1 << 12, 1 << 13
HIDDEN = DOUBLE  # when it is not affine
FLIP_X, FLIP_Y = 1 << 28, 1 << 29
KIND, BLENDED, WINDOW = 3 << 10, 1 << 10, 2 << 10
SHAPE = 3 << 14
