@ One robot against the other. What happens depends on which parts meet:
@
@               body            fork            weapon
@   body        push
@   fork        slide under     pass
@   weapon      bite or scrape  pass over       both bite; a fast one parries

    .equ LIFT_FRAMES,   8               @ on a fork, after the last overlap
    .equ STUN_FRAMES,   20              @ skidding after a bite
    .equ TWIST_BITS,    19              @ a bite: up to half a turn in all

    .text

@ keep_apart: if two lists overlap, push their robots apart and share out the
@ speed at which they met. The lighter robot gives way more.
@   in:      r0 = robot A, r1 = robot B, r2 = a list of A, r3 = a list of B
@   out:     r0 = 1 if they overlapped, and r1, r2 = direction from A to B
@   changes: r3, r12
keep_apart:
    push    {r4-r10, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r0, r2
    mov     r1, r3
    far_call lists_overlap
    movs    r8, r0                      @ r8 = depth
    beq     .Lkeep_apart_done
    mov     r6, r1                      @ r6, r7 = direction
    mov     r7, r2
    ldr     r9, [r5, #ROBOT_GIVE]
    mul     r3, r8, r9
    mov     r3, r3, asr #8
    sub     r8, r3, r8                  @ B moves its share, A the rest
    mov     r0, r5
    bl      shove
    mov     r0, r4
    mov     r1, r6
    mov     r2, r7
    mov     r3, r8
    bl      shove

    mov     r0, r4
    mov     r1, r6
    mov     r2, r7
    bl      speed_along
    mov     r8, r0
    mov     r0, r5
    bl      speed_along
    subs    r8, r8, r0                  @ r8 = closing speed
    ble     .Lkeep_apart_touched        @ already parting
    mul     r3, r8, r9
    mov     r3, r3, asr #8
    sub     r8, r3, r8
    mov     r0, r5
    bl      kick
    mov     r0, r4
    mov     r3, r8
    bl      kick
.Lkeep_apart_touched:
    mov     r0, #1
.Lkeep_apart_done:
    pop     {r4-r10, lr}
    bx      lr

@ bite_damage: the health that one bite takes. Like the energy in a flywheel,
@ it goes with the square of the spin.
@   in:      r0 = attacker, r1 = victim
@   out:     r0 = damage
@   changes: r2, r3, r12
bite_damage:
    ldr     r2, [r0, #ROBOT_SPIN]
    mov     r2, r2, lsr #8
    mul     r3, r2, r2
    ldr     r2, [r0, #ROBOT_DESIGN]
    ldr     r2, [r2, #DESIGN_POWER]
    ldr     r12, [r0, #ROBOT_LIFTED]
    mul     r0, r2, r3
    mov     r0, r0, lsr #16
    cmp     r12, #0
    movne   r0, r0, lsr #1              @ tipped up, the attacker only grazes
    ldr     r12, [r1, #ROBOT_LIFTED]
    ldr     r2, [r1, #ROBOT_POSE]
    orrs    r12, r12, r2
    addne   r0, r0, r0, lsr #1          @ tipped up, the victim shows its belly
    bx      lr

@ strike: a weapon has touched the other robot, so bite it or scrape it.
@   in:      r0 = attacker, r1, r2 = direction to the victim, r3 = victim,
@            r4 = 1 if the victim's weapon parries the blow, or 0
@   changes: r0, r1, r2, r3, r12
strike:
    push    {r5-r9, lr}
    mov     r5, r0                      @ r5 = attacker
    mov     r6, r1
    mov     r7, r2
    mov     r8, r3                      @ r8 = victim
    ldr     r9, [r5, #ROBOT_SPIN]
    cmp     r9, #BITE_SPIN
    bls     .Lstrike_scrape
    mov     r1, r8
    bl      bite_damage
    mov     r1, r0, lsr r4              @ if parried, halve it twice
    mov     r1, r1, lsr r4
    mov     r0, r8
    bl      hurt

    mov     r0, r5
    bl      throws_upward
    cmp     r0, #0
    mov     r0, r8
    mov     r1, r6
    mov     r2, r7
    mov     r3, r9, lsr r4
    blne    throw_up

    mov     r0, r5
    bl      throw_speed
    mov     r9, r0, lsr r4              @ r9 = the throw, to share by weight
    add     r9, r9, r9, lsr #1
    ldr     r3, [r8, #ROBOT_GIVE]
    mul     r3, r9, r3
    mov     r3, r3, lsr #8
    sub     r9, r3, r9
    bl      random                      @ where the tooth catches is luck
    mov     r0, r0, asr #TWIST_BITS
    str     r0, [r8, #ROBOT_TWIST]
    mov     r0, #STUN_FRAMES
    str     r0, [r8, #ROBOT_STUN]
    mov     r0, r8
    mov     r1, r6
    mov     r2, r7
    bl      kick
    mov     r0, r5
    mov     r3, r9
    bl      kick
    ldr     r1, [r5, #ROBOT_BITES]
    add     r1, r1, #1
    str     r1, [r5, #ROBOT_BITES]
    bl      bite
    b       .Lstrike_done
.Lstrike_scrape:
    bl      scrape
    ldr     r0, =fight_frames
    ldr     r0, [r0]
    tst     r0, #3
    bne     .Lstrike_done
    cmp     r9, #SPARK_SPIN
    movhs   r0, r8
    movhs   r1, #1                      @ one point every fourth frame
    blhs    hurt
.Lstrike_done:
    pop     {r5-r9, lr}
    bx      lr
    .ltorg

@ slide_under: if a fork overlaps the other robot's body, that body is on top
@ of it. Nothing is pushed.
@   in:      r0 = robot with the forks, r1 = the other
@   changes: r0, r1, r2, r3, r12
slide_under:
    ldr     r2, [r0, #ROBOT_POSE]
    ldr     r3, [r0, #ROBOT_Z]
    ldr     r12, [r1, #ROBOT_Z]
    orr     r2, r2, r3
    orrs    r2, r2, r12
    bxne    lr                          @ the fork or the body is off the floor
    push    {r4, lr}
    mov     r4, r1
    add     r0, r0, #ROBOT_FORKS
    add     r1, r1, #ROBOT_BODY
    far_call lists_overlap
    cmp     r0, #0
    movne   r0, #LIFT_FRAMES
    strne   r0, [r4, #ROBOT_LIFTED]
    pop     {r4, lr}
    bx      lr

@ attack: one robot's weapon against the other's body.
@   in:      r0 = attacker, r1 = victim
@   out:     r0 = 1 if it touched
@   changes: r1, r2, r3, r12
attack:
    push    {r4-r6, lr}
    mov     r5, r0
    mov     r6, r1
    add     r2, r5, #ROBOT_WEAPON
    add     r3, r6, #ROBOT_BODY
    bl      keep_apart
    cmp     r0, #0
    beq     .Lattack_done
    mov     r0, r5
    mov     r3, r6
    mov     r4, #0
    bl      strike
    mov     r0, #1
.Lattack_done:
    pop     {r4-r6, lr}
    bx      lr

@ clash: weapon against weapon. One that is too slow to bite is no shield.
@   in:      r0 = robot, r1 = the other
@   changes: r0, r1, r2, r3, r12
clash:
    push    {r4-r9, lr}
    mov     r5, r0
    mov     r6, r1
    add     r2, r5, #ROBOT_WEAPON
    add     r3, r6, #ROBOT_WEAPON
    bl      keep_apart
    cmp     r0, #0
    beq     .Lclash_done
    rsb     r7, r1, #0
    rsb     r8, r2, #0
    ldr     r9, [r5, #ROBOT_SPIN]       @ r9 = as it was before its own bite
    ldr     r4, [r6, #ROBOT_SPIN]
    cmp     r4, #BITE_SPIN
    movhi   r4, #1
    movls   r4, #0
    mov     r0, r5
    mov     r3, r6
    bl      strike
    cmp     r9, #BITE_SPIN
    movhi   r4, #1
    movls   r4, #0
    mov     r0, r6
    mov     r1, r7
    mov     r2, r8
    mov     r3, r5
    bl      strike
.Lclash_done:
    pop     {r4-r9, lr}
    bx      lr

@ meet_robot: everything that happens between the two robots in one frame.
@   in:      r0 = robot, r1 = the other
@   changes: r0, r1, r2, r3, r12
meet_robot:
    ldr     r2, [r0, #ROBOT_Z]
    ldr     r3, [r1, #ROBOT_Z]
    subs    r2, r2, r3
    rsbmi   r2, r2, #0
    cmp     r2, #CLEAR_HEIGHT
    bxhs    lr                          @ one passes over the other
    push    {r4, r5, lr}
    mov     r4, r0
    mov     r5, r1
    bl      slide_under
    mov     r0, r5
    mov     r1, r4
    bl      slide_under
    mov     r0, r4
    mov     r1, r5
    bl      clash
    mov     r0, r4
    mov     r1, r5
    bl      attack
    mov     r0, r5
    mov     r1, r4
    bl      attack
    mov     r0, r4
    mov     r1, r5
    add     r2, r4, #ROBOT_BODY
    add     r3, r5, #ROBOT_BODY
    bl      keep_apart
    pop     {r4, r5, lr}
    bx      lr
