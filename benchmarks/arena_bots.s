@ Simple players for the arena, for arena_balance.py to add to a copy of
@ the game. They share no plan with the game's own driver, and press only keys.

    .equ PLAN_HOLD,     0               @ hold bot_held, whatever happens
    .equ PLAN_RAM,      1               @ hold Up, and steer at the rival
    .equ PLAN_POINT,    2               @ point at the rival, then hold Up
    .equ PLAN_ADVICE,   3               @ spin up, then hit a flank
    .equ MEMORY,        32              @ frames; a power of two

    .bss
    .balign 4
bot_plan:       .space 4
bot_held:       .space 4
bot_every:      .space 4                @ frames between its looks at the screen
bot_late:       .space 4                @ it sees the rival as it was, this late
bot_works:      .space 4                @ frames of its plan, and then ...
bot_rests:      .space 4                @ ... frames with no key held
sightings:      .space 16 * MEMORY      @ the rival's x, y and heading
bot_log:        .space ROUND_FRAMES     @ the keys of each frame of its round

    .text

@ bot_advice: the pedals for "spin up, then hit a flank".
@   in:      r0 = bearing of the rival, r1 = its distance, r2 = its heading
@   out:     r0 = keys
@   changes: r2, r3
bot_advice:
    sub     r2, r2, r0
    movs    r2, r2, lsl #16
    rsbmi   r2, r2, #0
    ldr     r3, =player_spin
    ldr     r3, [r3]
    mov     r0, #KEY_UP
    cmp     r2, #(TURN * 3 / 8) << 16
    bhs     .Lbot_advice_faced
    cmp     r1, #60                     @ a flank: hit it if the weapon can bite
    orrlo   r0, r0, #KEY_B
    cmp     r3, #BITE_SPIN
    movls   r0, #KEY_DOWN
    bx      lr
.Lbot_advice_faced:
    cmp     r3, #SPIN_FULL * 7 / 8
    bxhs    lr
    cmp     r1, #60                     @ keep away until it has spun up
    movlo   r0, #KEY_DOWN
    movhs   r0, #0
    bx      lr

@ bot_keys: the keys of a simple player. Turned over, any that has a plan does
@ as the screen tells it.
@   in:      r0 = a sighting of the rival
@   out:     r0 = keys
@   changes: r1, r2, r3, r12
bot_keys:
    push    {r4-r8, lr}
    ldr     r8, =bot_plan
    ldm     r8, {r8, r12}               @ r8 = plan
    cmp     r8, #PLAN_HOLD
    moveq   r7, r12                     @ r7 = keys
    beq     .Lbot_keys_done
    ldr     r4, =player
    ldr     r1, [r4, #ROBOT_POSE]
    cmp     r1, #POSE_BACK
    moveq   r7, #KEY_UP | KEY_B
    movhi   r7, #KEY_LEFT
    bhs     .Lbot_keys_done
    ldm     r0, {r1, r2, r5}
    mov     r0, r4
    bl      look
    mov     r6, r0                      @ r6 = where to point
    mov     r2, r5
    cmp     r8, #PLAN_ADVICE
    movne   r0, #KEY_UP
    bleq    bot_advice
    mov     r7, r0
    ldr     r0, [r4, #ROBOT_HEADING]
    sub     r0, r6, r0
    movs    r0, r0, lsl #16
    movpl   r1, #KEY_RIGHT
    movmi   r1, #KEY_LEFT
    rsbmi   r0, r0, #0
    cmp     r0, #(TURN / 64) << 16
    orrhs   r7, r7, r1
    cmp     r0, #(TURN / 16) << 16
    blo     .Lbot_keys_done
    bic     r7, r7, #KEY_B
    cmp     r8, #PLAN_POINT
    biceq   r7, r7, #KEY_UP
.Lbot_keys_done:
    mov     r0, r7
    pop     {r4-r8, lr}
    bx      lr

@ bot_round: play out a round that has been set up, with nothing drawn.
@   out:     r0 = VERDICT_
@   changes: r1, r2, r3, r12
bot_round:
    push    {r4-r11, lr}
    ldr     r0, =bot_every
    ldm     r0, {r8-r11}                @ every, late, works, rests
    mov     r4, #0                      @ r4 = frames until it looks
    mov     r5, #0                      @ r5 = frames since it last rested
    mov     r6, #0                      @ r6 = frames of the round
.Lbot_round_frame:
    ldr     r3, =rival
    ldm     r3, {r1, r2}
    ldr     r3, [r3, #ROBOT_HEADING]
    ldr     r12, =sightings
    and     r0, r6, #MEMORY - 1
    add     r0, r12, r0, lsl #4
    stm     r0, {r1-r3}
    subs    r0, r6, r9
    movmi   r0, #0
    and     r0, r0, #MEMORY - 1
    add     r0, r12, r0, lsl #4
    subs    r4, r4, #1
    bgt     .Lbot_round_press
    mov     r4, r8
    bl      bot_keys
    mov     r7, r0                      @ r7 = what it wants to hold
.Lbot_round_press:
    cmp     r5, r10
    movlo   r0, r7
    movhs   r0, #0
    ldr     r1, =player
    str     r0, [r1, #ROBOT_KEYS]
    ldr     r1, =bot_log
    strb    r0, [r1, r6]
    add     r5, r5, #1
    add     r0, r10, r11
    cmp     r5, r0
    movhs   r5, #0
    add     r6, r6, #1
    bl      fight_frame
    bl      judge
    cmp     r0, #VERDICT_NONE
    beq     .Lbot_round_frame
    pop     {r4-r11, lr}
    bx      lr
    .ltorg
