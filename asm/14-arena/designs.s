@ The eight robots, as data. Their shapes are not here: the asset tool takes
@ those from the art. A ninth robot is a ninth frame in each sheet, and a
@ ninth entry below.

@ hub:    where the weapon's axle is, in pixels; a y other than 0 gives a pair
@ windup: frames from rest to full spin
@ speed:  hundredths of a pixel a frame
@ steer:  tenths of a degree a frame
@ nerve:  per cent of full spin that the computer waits for
    .macro weapon hub_x, hub_y, rpm, windup, power
    .word   \hub_x, \hub_y, \rpm, \rpm * TURN / FRAMES_A_MINUTE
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
    weapon  hub_x=8, hub_y=0, rpm=12000, windup=174, power=380
    chassis armour=970, mass=112, speed=120, steer=30, nerve=90

    .word   bifocal_name, bifocal_story
    weapon  hub_x=9, hub_y=10, rpm=21000, windup=110, power=240
    chassis armour=880, mass=100, speed=150, steer=38, nerve=80

    .word   cutlery_name, cutlery_story
    weapon  hub_x=7, hub_y=0, rpm=18000, windup=115, power=240
    chassis armour=1100, mass=104, speed=160, steer=36, nerve=75

    .word   teacup_name, teacup_story
    weapon  hub_x=0, hub_y=0, rpm=13000, windup=120, power=300
    chassis armour=750, mass=110, speed=130, steer=48, nerve=80

    .word   trefoil_name, trefoil_story
    weapon  hub_x=7, hub_y=0, rpm=15000, windup=140, power=270
    chassis armour=1060, mass=100, speed=140, steer=36, nerve=85

    .word   gnat_name, gnat_story
    weapon  hub_x=6, hub_y=0, rpm=19000, windup=105, power=260
    chassis armour=770, mass=72, speed=190, steer=48, nerve=80

    .word   doorstop_name, doorstop_story
    weapon  hub_x=6, hub_y=0, rpm=17000, windup=130, power=190
    chassis armour=1550, mass=120, speed=140, steer=32, nerve=70

    .word   comma_name, comma_story
    weapon  hub_x=6, hub_y=0, rpm=14000, windup=155, power=320
    chassis armour=990, mass=98, speed=135, steer=36, nerve=90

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
    .asciz  "Long forks lift the rival\nand keep the saw off walls."
teacup_name:
    .asciz  "TEACUP"
teacup_story:
    .asciz  "A shell that bites on every\nside. Thin china underneath."
trefoil_name:
    .asciz  "TREFOIL"
trefoil_story:
    .asciz  "Three blades, no weak point\nand no great trick."
gnat_name:
    .asciz  "GNAT"
gnat_story:
    .asciz  "Small, fast and fragile.\nGo round and sting the back."
doorstop_name:
    .asciz  "DOORSTOP"
doorstop_story:
    .asciz  "A wedge on tracks. Get under\nand shove them into a wall."
comma_name:
    .asciz  "COMMA"
comma_story:
    .asciz  "One big tooth, and two short\nforks to set up the blow."
    .balign 4
