@ endings.s: the needle, or the sunset.

    .equ    ENDING_DELAY,   SECOND      @ before Start counts

    .text
    .balign 4

@ won_frame: the state that shows the day's work, and offers a shorter day.
@   changes: r0, r1, r2, r3, r12
won_frame:
    push    {r4, lr}
    bl      show_ending
    mov     r4, r0
    say     5, 2, GOLD, "You found the needle!"
    say     5, 3, PLAIN, "Daylight left"
    mov     r0, #22
    bl      print_clock
    say     5, 5, GOOD, "START: on to day "
    ldr     r2, =day
    ldr     r2, [r2]
    add     r2, r2, #1
    push    {r2}
    bl      text_number
    pop     {r0}
    cmp     r4, #0
    blne    start_day
    pop     {r4, lr}
    bx      lr
    .ltorg

@ lost_frame: the state that shows where the needle was, and offers the day again.
@   changes: r0, r1, r2, r3, r12
lost_frame:
    push    {r4, lr}
    bl      show_ending
    mov     r4, r0
    say     5, 2, ALARM, "The sun has set."
    say     5, 3, PLAIN, "The needle was here."
    say     5, 5, GOOD, "START: try again"
    ldr     r0, =day
    ldr     r0, [r0]
    cmp     r4, #0
    blne    start_day
    pop     {r4, lr}
    bx      lr
    .ltorg

@ show_ending: what the two endings share.
@   out:     r0 = 0 until the player asks to go on
@   changes: r1, r2, r3, r12
show_ending:
    push    {lr}
    bl      move_straws
    bl      redraw_dirty
    bl      show_field
    box     0, 1, 30, 6
    say     5, 4, PLAIN, "Pieces dug"
    ldr     r0, =pieces
    ldr     r0, [r0]
    ldr     r2, =ALL_PIECES
    sub     r2, r2, r0
    mov     r0, #25
    bl      print_grouped
    bl      count_frame
    cmp     r0, #ENDING_DELAY
    ldr     r0, =pressed
    ldr     r0, [r0]
    and     r0, r0, #KEY_START
    movlo   r0, #0
    pop     {lr}
    bx      lr
    .ltorg
