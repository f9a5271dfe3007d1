@ news.s: the rules report here what happened; this file turns it into a line
@ of text, a sound, and things that fly or float.

    .equ    BEAT,                14  @ frames that the others wait after a blow
    .equ    LUNGE,               6      @ pixels
    .equ    FLASH,               12     @ frames
    .equ    SHOT_FRAMES,         8

@ A popup floats over a cell: a word, a number and a picture, each optional.
    .equ    POPUP_FRAMES,        32
    .equ    POPUPS,              8
    .equ    U_TIMER,             0
    .equ    U_X,                 4
    .equ    U_Y,                 8
    .equ    U_NUMBER,            12     @ damage; negative for healing
    .equ    U_WORD,              16     @ an outcome; HIT shows none
    .equ    U_PICTURE,           20     @ attribute 2, or 0
    .equ    U_BYTES,             24

    .bss
redraw:             .space  4           @ the text and the land have changed
beat:               .space  4           @ frames until play goes on
news:               .space  16          @ who, did what, to what, a number
shot:               .space  24          @ timer, from x, y, to x, y, picture
popups:             .space  POPUPS * U_BYTES
popups_end:
next_popup:         .space  4

    .section .rodata
text_nothing:       .asciz  ""
text_fumbles:       .asciz  " fumbles at "
text_misses:        .asciz  " misses "
text_dodged:        .asciz  " dodged by "
text_blocked:       .asciz  " blocked by "
text_hits:          .asciz  " hits "
text_crits:         .asciz  " CRITS "
text_fells:         .asciz  " fells "
text_heals:         .asciz  " heals "
text_for:           .asciz  " for "
text_takes:         .asciz  "You take: "
text_uses:          .asciz  "You use: "
text_equips:        .asciz  "You put on: "
text_removes:       .asciz  "You take off: "
text_drops:         .asciz  "You drop: "
text_blinks:        .asciz  "You blink"
text_summons:       .asciz  "A wolf answers"
text_gem:           .asciz  "A gem! The party grows"
text_level_up:      .asciz  "The party gains a level!"
text_saved:         .asciz  "A gem! Stronger, and saved"
text_unsaved:       .asciz  "A gem! But saving failed"
text_bag_full:      .asciz  "No room for that shape"
text_gem_held:      .asciz  "Not while a fight is on"
text_no_mana:       .asciz  "Not enough mana"
text_unseen:        .asciz  "You cannot see there"
text_no_use:        .asciz  "That would do nothing"
    .balign 4
outcome_texts:
    .word   text_fumbles, text_misses, text_dodged
    .word   text_blocked, text_hits, text_crits
outcome_sounds:
    .word   sfx_deny, sfx_shoot, sfx_jump, sfx_clang, sfx_hit, sfx_boom
shot_pictures:
    .word   THINGS_ARROW, THINGS_FIREBALL, THINGS_ICICLE

    .text
@ announce: set the line of news.
@   in:      r0, r1, r2 = three pieces of text, r3 = a number, or 0
@   changes: r0, r12
announce:
    ldr     r12, =news
    stmia   r12, {r0-r3}
    mov     r0, #1
    put     r0, redraw
    bx      lr
    .ltorg

@ say: set the line of news to one piece of text.
@   in:      r0 = text
@   changes: r0-r3, r12
say:
    ldr     r1, =text_nothing
    mov     r2, r1
    mov     r3, #0
    b       announce
    .ltorg

@ clear_news: empty the line of news.
@   changes: r0, r12
clear_news:
    mov     r0, #0
    put     r0, news
    bx      lr
    .ltorg

@ refuse: say why something cannot be done.
@   in:      r0 = text
@   out:     r0 = 0
@   changes: r0-r3, r12
refuse:
    push    {lr}
    bl      say
    ldr     r0, =sfx_deny
    bl      sound_play
    mov     r0, #0
    pop     {lr}
    bx      lr
    .ltorg

@ in_view: does the player see this creature or item?
@   in:      r0 = creature or item on the ground
@   out:     r0 = 0 if not
@   changes: r0, r1
in_view:
    push    {lr}
    ldmib   r0, {r0, r1}
    far_call cell_at
    and     r0, r0, #LIT
    pop     {lr}
    bx      lr
    .ltorg

@ popup: start one, in place of the oldest. Its number, if it has one,
@ replaces any other on that cell.
@   in:      r0 = x, r1 = y, r2 = number, r3 = word
@   out:     r0 = its address; it has no picture yet
@   changes: r0, r12
popup:
    push    {r4, r5}
    ldr     r12, =popups
.Lpopup_other:
    ldmib   r12, {r4, r5}
    cmp     r4, r0
    cmpeq   r5, r1
    bne     .Lpopup_next
    cmp     r2, #0
    movne   r4, #0
    strne   r4, [r12, #U_NUMBER]
.Lpopup_next:
    add     r12, r12, #U_BYTES
    ldr     r4, =popups_end
    cmp     r12, r4
    blo     .Lpopup_other
    get     r4, next_popup
    add     r4, r4, #1
    and     r4, r4, #POPUPS - 1
    put     r4, next_popup
    ldr     r5, =popups
    mov     r12, #U_BYTES
    mla     r5, r12, r4, r5
    mov     r4, #POPUP_FRAMES
    str     r4, [r5, #U_TIMER]
    mov     r4, #0
    stmib   r5, {r0-r4}
    mov     r0, r5
    pop     {r4, r5}
    bx      lr
    .ltorg

@ picture_at: show a picture on a cell for a moment.
@   in:      r0 = x, r1 = y, r2 = attribute 2
@   changes: r0, r2, r3, r12
picture_at:
    push    {r4, lr}
    mov     r4, r2
    mov     r2, #0
    mov     r3, #HIT
    bl      popup
    str     r4, [r0, #U_PICTURE]
    pop     {r4, lr}
    bx      lr

@ tell_swing: the attacker lunges, or shoots if the target is further off.
@   in:      r0 = attacker, r1 = target, r2 = element
@   changes: r0-r3, r12
tell_swing:
    push    {r4-r7, lr}
    mov     r4, r0
    mov     r5, r1
    ldr     r7, =shot_pictures
    ldr     r7, [r7, r2, lsl #2]
    ldmib   r5, {r1, r2}
    bl      distance
    mov     r6, r0
    ldmib   r4, {r1, r2}
    ldmib   r5, {r3, r5}
    subs    r0, r3, r1
    strne   r0, [r4, #C_FACING]
    cmp     r6, #1
    bhi     .Ltell_swing_shoot
    mov     r1, #LUNGE
    mul     r3, r0, r1
    str     r3, [r4, #C_SLIDE_X]
    sub     r0, r5, r2
    mul     r3, r0, r1
    str     r3, [r4, #C_SLIDE_Y]
    b       .Ltell_swing_done
.Ltell_swing_shoot:
    mov     r0, #SHOT_FRAMES
    ldr     r12, =shot
    stmia   r12, {r0-r3, r5, r7}
.Ltell_swing_done:
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ tell_blow: report last_outcome and last_damage, if the player saw it.
@   in:      r0 = attacker, r1 = target
@   changes: r0-r3, r12
tell_blow:
    push    {r4-r7, lr}
    mov     r4, r0
    mov     r5, r1
    bl      in_view
    mov     r6, r0
    mov     r0, r5
    bl      in_view
    orrs    r0, r0, r6
    beq     .Ltell_blow_done
    mov     r0, #BEAT
    put     r0, beat
    get     r6, last_outcome
    get     r7, last_damage
    cmp     r7, #0
    movne   r0, #FLASH
    strne   r0, [r5, #C_FLASH]
    ldmib   r5, {r0, r1}
    mov     r2, r7
    mov     r3, r6
    bl      popup
    ldr     r1, [r5, #C_HEALTH]
    cmp     r1, #0
    ldreq   r1, =THINGS_PUFF
    streq   r1, [r0, #U_PICTURE]
    ldr     r0, =outcome_sounds
    ldr     r0, [r0, r6, lsl #2]
    ldreq   r0, =sfx_boom
    ldr     r1, =outcome_texts
    ldr     r6, [r1, r6, lsl #2]
    ldreq   r6, =text_fells
    bl      sound_play
    mov     r0, r4
    mov     r1, r6
    mov     r2, r5
    ldr     r3, =text_blocked
    subs    r3, r3, r6                  @ that line has no room for a number
    movne   r3, r7
    bl      tell_deed
.Ltell_blow_done:
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ tell_deed: announce what one creature did to another.
@   in:      r0 = doer, r1 = verb, r2 = the other, r3 = a number, or 0
@   changes: r0, r1, r2, r12
tell_deed:
    push    {r4-r6, lr}
    mov     r4, r0
    mov     r5, r1
    mov     r0, r2
    bl      name_of
    mov     r6, r0
    mov     r0, r4
    bl      name_of
    mov     r1, r5
    mov     r2, r6
    pop     {r4-r6, lr}
    b       announce

@ tell_heal: report healing.
@   in:      r0 = healer, r1 = target, r2 = health given
@   changes: r0-r3, r12
tell_heal:
    push    {r4, r5, lr}
    mov     r4, r1
    mov     r5, r2
    ldr     r1, =text_heals
    mov     r2, r4
    mov     r3, r5
    bl      tell_deed
    ldmib   r4, {r0, r1}
    rsb     r2, r5, #0
    mov     r3, #HIT
    bl      popup
    ldr     r1, =THINGS_SPARKLE
    str     r1, [r0, #U_PICTURE]
    ldr     r0, =sfx_mend
    pop     {r4, r5, lr}
    b       sound_play
    .ltorg

@ tell_blast: report the Fire power.
@   in:      r0 = x, r1 = y
@   changes: r0-r3, r12
tell_blast:
    push    {lr}
    ldr     r2, =THINGS_BLAST
    bl      picture_at
    pop     {lr}
    ldr     r0, =sfx_boom
    b       sound_play
    .ltorg

@ tell_power: report Blink or Wolf, at the cursor.
@   in:      r0 = text
@   changes: r0-r3, r12
tell_power:
    push    {lr}
    bl      say
    ldr     r0, =cursor_x
    ldmia   r0, {r0, r1}
    ldr     r2, =THINGS_SPARKLE
    bl      picture_at
    pop     {lr}
    ldr     r0, =sfx_power
    b       sound_play
    .ltorg

@ tell_item: report something done with an item.
@   in:      r0 = text, r1 = item
@   changes: r0-r3, r12
tell_item:
    push    {r4, lr}
    mov     r4, r0
    mov     r0, r1
    bl      item_row
    ldr     r1, [r0, #I_NAME]
    mov     r0, r4
    ldr     r2, =text_nothing
    mov     r3, #0
    bl      announce
    pop     {r4, lr}
    ldr     r0, =sfx_coin
    b       sound_play
    .ltorg

@ tell_growth: report a gem or a level.
@   in:      r0 = text
@   changes: r0-r3, r12
tell_growth:
    push    {lr}
    bl      say
    ldr     r0, =hero
    ldmib   r0, {r0, r1}
    ldr     r2, =THINGS_SPARKLE
    bl      picture_at
    mov     r0, #2 * BEAT
    put     r0, beat
    pop     {lr}
    ldr     r0, =sfx_power
    b       sound_play
    .ltorg

@ tell_alert: a creature has noticed a foe.
@   in:      r0 = creature
@   changes: r0-r3, r12
tell_alert:
    push    {lr}
    bl      in_view
    cmp     r0, #0
    ldrne   r0, =sfx_alert
    blne    sound_play
    pop     {lr}
    bx      lr
    .ltorg

@ tell_step: the hero's footfall.
@   changes: r0-r3, r12
tell_step:
    get     r0, hero + C_DELAY
    cmp     r0, #0
    ldreq   r0, =sfx_step
    ldrne   r0, =sfx_wade
    b       sound_play
    .ltorg

@ tell_round: a round is over. The music follows the fight.
@   changes: r0-r3, r12
tell_round:
    mov     r0, #1
    put     r0, redraw
    mov     r0, #0
    put     r0, watched_so_far
    get     r0, fighters
    cmp     r0, #0
    ldreq   r0, =tune_road
    ldrne   r0, =tune_fight
    b       play_tune
    .ltorg
