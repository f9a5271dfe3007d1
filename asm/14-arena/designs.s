@ The eight robots, as data. Their shapes are not here: the asset tool takes
@ those from the art. A ninth robot is a ninth frame in each sheet, and a
@ ninth entry below.

@ x, y:   where the weapon's axle is, in pixels; a y other than 0 gives a pair
@ z:      its height; a flat weapon as low as UNDERCUT_HEIGHT is an undercutter
@ windup: frames from rest to full spin
@ speed:  hundredths of a pixel a frame
@ steer:  tenths of a degree a frame
@ nerve:  per cent of full spin that the computer waits for
    .macro hub x, y, z, vertical=0
    .word   \x, \y, \z, \vertical
    .endm

    .macro weapon rpm, windup, power
    .word   \rpm, \rpm * TURN / FRAMES_A_MINUTE
    .word   (SPIN_FULL + \windup - 1) / \windup, \power
    .endm

    .macro chassis armour, mass, speed, steer, nerve
    .word   \armour, \mass
    .word   \speed * FIXED_ONE / 100 / ((1 << FRICTION_BITS) - 1)
    .word   \steer * DEGREE / 10, \nerve * SPIN_FULL / 100
    .endm

    .section .rodata
    .balign 4
designs:
    .word   lintel_name, lintel_story
    hub     x=8, y=0, z=11
    weapon  rpm=12000, windup=174, power=430
    chassis armour=1600, mass=112, speed=120, steer=30, nerve=90

    .word   bifocal_name, bifocal_story
    hub     x=9, y=10, z=6
    weapon  rpm=21000, windup=110, power=270
    chassis armour=1100, mass=100, speed=150, steer=38, nerve=80

    .word   cutlery_name, cutlery_story
    hub     x=7, y=0, z=9, vertical=1
    weapon  rpm=18000, windup=115, power=170
    chassis armour=790, mass=104, speed=160, steer=36, nerve=75

    .word   teacup_name, teacup_story
    hub     x=0, y=0, z=4
    weapon  rpm=13000, windup=120, power=335
    chassis armour=1050, mass=110, speed=130, steer=48, nerve=80

    .word   trefoil_name, trefoil_story
    hub     x=7, y=0, z=1
    weapon  rpm=15000, windup=140, power=185
    chassis armour=890, mass=100, speed=140, steer=36, nerve=85

    .word   gnat_name, gnat_story
    hub     x=6, y=0, z=1
    weapon  rpm=19000, windup=105, power=285
    chassis armour=840, mass=72, speed=190, steer=48, nerve=80

    .word   doorstop_name, doorstop_story
    hub     x=6, y=0, z=8, vertical=1
    weapon  rpm=17000, windup=130, power=110
    chassis armour=1270, mass=120, speed=140, steer=32, nerve=70

    .word   comma_name, comma_story
    hub     x=6, y=0, z=10
    weapon  rpm=14000, windup=155, power=400
    chassis armour=1420, mass=98, speed=135, steer=36, nerve=90

    .equ DESIGN_COUNT, BODY_ART_COUNT

lintel_name:
    .asciz  "LINTEL"
lintel_story:
    .asciz  "The heaviest bar. Slow to\nwind up; stay off the walls."
bifocal_name:
    .asciz  "BIFOCAL"
bifocal_story:
    .asciz  "Two quick discs, and nothing\nat all between them."
cutlery_name:
    .asciz  "CUTLERY"
cutlery_story:
    .asciz  "Long forks lift the rival,\nand the saw throws it."
teacup_name:
    .asciz  "TEACUP"
teacup_story:
    .asciz  "A shell that bites on every\nside. Thin china underneath."
trefoil_name:
    .asciz  "TREFOIL"
trefoil_story:
    .asciz  "Three low blades that kick\nthe wheels from under you."
gnat_name:
    .asciz  "GNAT"
gnat_story:
    .asciz  "Small, fast and fragile.\nGo round and sting the back."
doorstop_name:
    .asciz  "DOORSTOP"
doorstop_story:
    .asciz  "A wedge on tracks. Get under\nand shove or throw them."
comma_name:
    .asciz  "COMMA"
comma_story:
    .asciz  "One big tooth, and two short\nforks to set up the blow."
    .balign 4
