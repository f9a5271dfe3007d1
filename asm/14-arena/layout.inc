@ The arena's units and records.
@
@ A robot's place and speed are in pixels, 16.16. Shapes are in pixels, 24.8,
@ and directions are 2.14, so that one multiplied by the other fits a word.
@ A whole turn is 0x10000, clockwise from "facing right".

    .equ TURN,              0x10000
    .equ DEGREE,            TURN / 360
    .equ FRAMES_A_MINUTE,   3584        @ the screen runs at 59.73 frames/s
    .equ UNIT_BITS,         14          @ a direction of length 1 is 1 << 14
    .equ SPIN_FULL,         0x10000     @ spin is a share of the top speed
    .equ ROBOT_REACH,       32          @ no part sticks out more pixels

    .equ WALL_LEFT,         8           @ pixels
    .equ WALL_RIGHT,        232
    .equ WALL_TOP,          24
    .equ WALL_BOTTOM,       152
    .equ MIDDLE_X,          (WALL_LEFT + WALL_RIGHT) / 2
    .equ MIDDLE_Y,          (WALL_TOP + WALL_BOTTOM) / 2

@ A design: what never changes about a robot. See designs.s.
    .equ DESIGN_NAME,       0
    .equ DESIGN_STORY,      4
    .equ DESIGN_HUB_X,      8           @ pixels ahead of the robot's centre
    .equ DESIGN_HUB_Y,      12          @ not 0: two weapons, at +y and -y
    .equ DESIGN_HUB_Z,      16          @ pixels above the floor
    .equ DESIGN_VERTICAL,   20          @ 1: the weapon stands like a wheel
    .equ DESIGN_RPM,        24
    .equ DESIGN_STEP,       28          @ the same, as an angle a frame
    .equ DESIGN_RATE,       32          @ spin that the motor adds in a frame
    .equ DESIGN_POWER,      36          @ damage of a bite at full spin
    .equ DESIGN_ARMOUR,     40          @ health at the start of a round
    .equ DESIGN_MASS,       44          @ kilograms
    .equ DESIGN_PUSH,       48          @ speed that the wheels add in a frame
    .equ DESIGN_STEER,      52          @ angle a frame
    .equ DESIGN_NERVE,      56          @ spin at which the computer attacks
    .equ DESIGN_SIZE,       60

    .equ UNDERCUT_HEIGHT,   2           @ pixels: a hub this low is under a body
    .equ SIDE_FLOOR,        7           @ the floor's y in a frame of sides.png

@ The face that a robot has downwards. The last two are narrow.
    .equ POSE_UPRIGHT,      0
    .equ POSE_BACK,         1
    .equ POSE_SIDE,         2
    .equ POSE_NOSE,         3

@ A frame of a hitbox asset starts with two halfwords.
    .equ HITBOX_SHAPES,     0
    .equ HITBOX_REACH,      2           @ to the farthest metal, 8.8 pixels

@ A shape, placed in the arena. A list of them ends with a count of 0.
    .equ SHAPE_COUNT,       0           @ corners
    .equ SHAPE_BOX,         4           @ left, top, right, bottom
    .equ SHAPE_CORNERS,     20          @ x, y, and the way out of the next edge
    .equ CORNER_BITS,       4
    .equ CORNER_SIZE,       1 << CORNER_BITS

@ The asset tool says how long each list can get.
    .set BODY_CORNERS, BODY_SHAPES_MOST_CORNERS
    .if SIDE_SHAPES_MOST_CORNERS > BODY_CORNERS
    .set BODY_CORNERS, SIDE_SHAPES_MOST_CORNERS
    .endif
    .if TAIL_SHAPES_MOST_CORNERS > BODY_CORNERS
    .set BODY_CORNERS, TAIL_SHAPES_MOST_CORNERS
    .endif
    .equ BODY_BYTES,   SHAPE_CORNERS + CORNER_SIZE * BODY_CORNERS
    .equ FORK_BYTES,   SHAPE_CORNERS + CORNER_SIZE * FORK_SHAPES_MOST_CORNERS
    .equ SECTOR_BYTES, SHAPE_CORNERS + CORNER_SIZE * SECTOR_SHAPES_MOST_CORNERS
    .equ FORKS_BYTES,  FORK_BYTES * FORK_SHAPES_MOST_SHAPES
    .equ WEAPON_BYTES, 2 * SECTOR_BYTES * SECTOR_SHAPES_MOST_SHAPES

@ A robot in the arena.
    .equ ROBOT_X,           0
    .equ ROBOT_Y,           4
    .equ ROBOT_VX,          8
    .equ ROBOT_VY,          12
    .equ ROBOT_HEADING,     16
    .equ ROBOT_TWIST,       20          @ angle a frame, left over from a blow
    .equ ROBOT_TURNED,      24          @ angle that it turned in this frame
    .equ ROBOT_KEYS,        28          @ what its driver holds
    .equ ROBOT_MOTOR,       32          @ 1: the weapon is switched on
    .equ ROBOT_SPIN,        36
    .equ ROBOT_PHASE,       40          @ the weapon's angle on the robot
    .equ ROBOT_FAST,        44          @ its stage: 0 sectors, 1 whole disc
    .equ ROBOT_STALL,       48          @ frames until the motor pulls again
    .equ ROBOT_STUN,        52          @ frames until the wheels grip again
    .equ ROBOT_LIFTED,      56          @ frames left on top of a fork
    .equ ROBOT_DAZE,        60          @ frames until it can right itself
    .equ ROBOT_DASH,        64          @ frames until it can dash again
    .equ ROBOT_HEALTH,      68
    .equ ROBOT_BITES,       72          @ counts, for this round
    .equ ROBOT_WALL_BITES,  76
    .equ ROBOT_KIND,        80          @ number of its design
    .equ ROBOT_DESIGN,      84          @ address of its design
    .equ ROBOT_GIVE,        88          @ its share of any shove, out of 256
    .equ ROBOT_REACTION,    92          @ frames; 0: no computer at the wheel
    .equ ROBOT_PATIENCE,    96          @ frames until the computer's next plan
    .equ ROBOT_AIM,         100         @ that plan: a heading ...
    .equ ROBOT_PEDALS,      104         @ ... and keys to hold on the way
    .equ ROBOT_WARY,        108         @ grows while its foe only drives on
    .equ ROBOT_Z,           112         @ height; 0: on the floor
    .equ ROBOT_VZ,          116
    .equ ROBOT_TILT,        120         @ angle that it has turned over
    .equ ROBOT_TUMBLE,      124         @ the same, a frame
    .equ ROBOT_PITCHING,    128         @ 1: end over end; 0: rolling
    .equ ROBOT_POSE,        132
    .equ ROBOT_COUNT,       136         @ frames spent unable to drive
    .equ ROBOT_WHEELS_DOWN, 140         @ a bit for each POSE_ in which that
    .equ ROBOT_WEAPON_DOWN, 144         @ part reaches the floor
    .equ ROBOT_HUBS,        148         @ x, y of each weapon's axle
    .equ ROBOT_BODY,        164         @ three lists of shapes
    .equ ROBOT_FORKS,       ROBOT_BODY + BODY_BYTES + 4
    .equ ROBOT_WEAPON,      ROBOT_FORKS + FORKS_BYTES + 4
    .equ ROBOT_SIZE,        ROBOT_WEAPON + WEAPON_BYTES + 4

@ What the rules tell the sparks and the sound, as bits of `events`.
    .equ EVENT_SCRAPE,      1 << 0
    .equ EVENT_BITE,        1 << 1
    .equ EVENT_SLAM,        1 << 2
    .equ EVENT_DASH,        1 << 3
    .equ EVENT_BEEP,        1 << 4
    .equ EVENT_GO,          1 << 5
    .equ EVENT_WRECK,       1 << 6
    .equ EVENT_WIN,         1 << 7
    .equ EVENT_LOSE,        1 << 8
    .equ EVENT_LAND,        1 << 9
