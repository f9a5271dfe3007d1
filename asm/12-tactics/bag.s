@ bag.s: the screen that shows the bag as a grid.

    .equ    BAG_LEFT,            0      @ the grid's corner, in text cells
    .equ    BAG_TOP,             2
    .equ    SLOT_CELLS,          4      @ a slot's side
    .equ    STATS_LEFT,          21
    .equ    STATS_RIGHT,         TEXT_COLUMNS - MARGIN - 1
    .equ    ABOUT_ROW,           15     @ of the chosen item's name

    .bss
bag_slot:           .space  4

    .section .rodata
text_worn:          .asciz  "Worn"
text_bag:           .asciz  "Bag"
text_level:         .asciz  "Level"
text_experience:    .asciz  "XP "
text_top_level:     .asciz  "Top level"
text_bag_keys:      .asciz  "A:use R:drop B:back"
text_unworn:
    .asciz  "Empty. Use gear from the\nbag to wear it."
text_empty:
    .asciz  "Empty. Stand on an item\nand press A to take it."
text_stats:
    .asciz  "Power\nAim\nReach\nDodge\nBlock\n\nResists\nblow\nfire\nice"
@ What the bag shows beside those names; 0 is an empty row.
shown_stats:
    .byte   C_POWER, C_AIM, C_REACH, C_DODGE, C_BLOCK, 0, 0
    .byte   C_RESIST, C_RESIST + 4, C_RESIST + 8
    .equ    SHOWN_STATS,         . - shown_stats

    .text
@ slot_place: where a slot is in the grid. Slots count down, then across.
@   in:      r0 = slot
@   out:     r0 = column, r1 = row, of its top left text cell
@   changes: r0, r1
slot_place:
    mov     r1, r0
    mov     r0, #BAG_LEFT
.Lslot_place_column:
    cmp     r1, #WORN_SLOTS
    subhs   r1, r1, #WORN_SLOTS
    addhs   r0, r0, #SLOT_CELLS
    bhs     .Lslot_place_column
    cmp     r0, #BAG_LEFT
    addhi   r0, r0, #1                  @ a gap after what is worn
    mov     r1, r1, lsl #2
    add     r1, r1, #BAG_TOP + 1
    bx      lr

@ slot_box: the text cells of a slot, or of the whole item stored in it.
@   in:      r0 = slot, r1 = its item, or 0 for the slot alone
@   out:     r0 = column, r1 = row, r2 = width, r3 = height
@   changes: r0-r3
slot_box:
    push    {r0, lr}
    mov     r2, #1
    mov     r3, #1
    cmp     r0, #WORN_SLOTS
    movlo   r1, #0
    movs    r0, r1
    blne    item_size
    mov     r2, r2, lsl #2
    mov     r3, r3, lsl #2
    pop     {r0, lr}
    b       slot_place

@ first_slot: choose the bag's first item or, with none, its first slot.
@   changes: r0-r3, r12
first_slot:
    ldr     r1, =worn
    mov     r0, #WORN_SLOTS
    mov     r2, #SLOTS - 1
.Lfirst_slot_back:
    ldr     r3, [r1, r2, lsl #2]
    cmp     r3, #0
    movne   r0, r2
    sub     r2, r2, #1
    cmp     r2, #WORN_SLOTS
    bhs     .Lfirst_slot_back
    put     r0, bag_slot
    bx      lr
    .ltorg

@ bag_update: move around the grid; use or drop.
@   changes: r0-r3, r12
bag_update:
    get     r1, pressed
    get     r0, bag_slot
    tst     r1, #KEY_B | KEY_SELECT
    movne   r0, #HERO_TURN
    bne     enter
    tst     r1, #KEY_A
    tsteq   r1, #KEY_R
    beq     .Lbag_update_move
    push    {lr}
    bl      slot_owner
    get     r1, pressed
    tst     r1, #KEY_A
    ldrne   r1, =use_slot
    ldreq   r1, =drop_slot
    mov     lr, pc
    bx      r1
    pop     {lr}
    b       spend_turn
.Lbag_update_move:
    get     r1, repeated
    tst     r1, #PAD
    bxeq    lr
    tst     r1, #KEY_DOWN
    addne   r0, r0, #1
    tst     r1, #KEY_UP
    subne   r0, r0, #1
    tst     r1, #KEY_RIGHT
    addne   r0, r0, #WORN_SLOTS
    tst     r1, #KEY_LEFT
    subne   r0, r0, #WORN_SLOTS
    cmp     r0, #0
    addlt   r0, r0, #SLOTS
    cmp     r0, #SLOTS
    subge   r0, r0, #SLOTS
    put     r0, bag_slot
    mov     r0, #0
    put     r0, news
    mov     r0, #IN_BAG
    b       enter
    .ltorg

@ print_experience: what the party has, and what its next level costs.
@   changes: r0-r3, r12
print_experience:
    push    {r4, lr}
    bl      level_cost
    movs    r4, r0
    mov     r0, #19
    mov     r1, #0
    ldr     r3, =YELLOW_INK
    ldreq   r2, =text_top_level
    ldrne   r2, =text_experience
    bl      text_print
    cmp     r4, #0
    beq     .Lprint_experience_done
    ldr     r3, =WHITE_INK
    get     r2, experience
    bl      text_number
    mov     r2, #'/'
    ldr     r3, =GREY_INK
    bl      text_char
    mov     r2, r4
    bl      text_number
.Lprint_experience_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ bag_text: the grid, the hero's numbers, and what the chosen item does.
@   changes: r0-r3, r12
bag_text:
    push    {r4, lr}
    bl      print_meters
    bl      print_experience
    mov     r4, #SLOTS - 1
.Lbag_text_slot:
    mov     r0, r4
    bl      slot_owner
    cmp     r0, r4                      @ one box for a whole item
    bne     .Lbag_text_next
    bl      slot_box
    bl      text_box
.Lbag_text_next:
    subs    r4, r4, #1
    bge     .Lbag_text_slot
    ldr     r3, =GREY_INK
    mov     r0, #BAG_LEFT + MARGIN
    mov     r1, #BAG_TOP
    ldr     r2, =text_worn
    bl      text_print
    add     r0, r0, #1
    ldr     r2, =text_bag
    bl      text_print
    mov     r0, #1
    mov     r1, #NEWS_ROW
    ldr     r2, =text_bag_keys
    bl      text_print
    mov     r0, #STATS_LEFT
    mov     r1, #BAG_TOP + 1
    ldr     r2, =text_level
    bl      text_print
    mov     r0, #STATS_RIGHT
    get     r2, levels_gained
    add     r2, r2, #1
    ldr     r3, =YELLOW_INK
    bl      text_number_right
    ldr     r3, =GREY_INK
    mov     r0, #STATS_LEFT
    mov     r1, #BAG_TOP + 2
    ldr     r2, =text_stats
    bl      text_print
    mov     r4, #SHOWN_STATS - 1
    ldr     r3, =WHITE_INK
.Lbag_text_stat:
    ldr     r0, =shown_stats
    ldrb    r0, [r0, r4]
    ldr     r2, =hero
    cmp     r0, #0
    ldrne   r2, [r2, r0]
    mov     r0, #STATS_RIGHT
    add     r1, r4, #BAG_TOP + 2
    blne    text_number_right
    subs    r4, r4, #1
    bge     .Lbag_text_stat
    get     r0, news
    ldr     r1, =text_bag_full
    cmp     r0, r1
    bleq    print_news
    get     r0, bag_slot
    bl      slot_owner
    movs    r0, r1
    beq     .Lbag_text_empty
    bl      item_row
    mov     r4, r0
    mov     r0, #1
    mov     r1, #ABOUT_ROW
    ldr     r2, [r4, #I_NAME]
    ldr     r3, =YELLOW_INK
    bl      text_print
    mov     r1, #ABOUT_ROW + 1
    ldr     r2, [r4, #I_ABOUT]
    ldr     r3, =WHITE_INK
    b       .Lbag_text_last
.Lbag_text_empty:
    get     r0, bag_slot
    cmp     r0, #WORN_SLOTS
    mov     r1, #ABOUT_ROW
    ldrlo   r2, =text_unworn
    ldrhs   r2, =text_empty
    ldr     r3, =GREY_INK
.Lbag_text_last:
    mov     r0, #1
    pop     {r4, lr}
    b       text_print
    .ltorg

@ draw_in_slot: a 16x16 picture in a slot, over the text.
@   in:      r0, r1 = as for slot_box, r2 = attribute 2
@   changes: r0-r3, r12
draw_in_slot:
    push    {r2, lr}
    bl      slot_box
    add     r0, r2, r0, lsl #1          @ its middle, in half cells
    add     r1, r3, r1, lsl #1
    pop     {r2, lr}
    mov     r0, r0, lsl #2
    sub     r0, r0, #8
    mov     r1, r1, lsl #2
    sub     r1, r1, #8 - TEXT_DROP
    ldr     r3, =THINGS_SHAPE
    b       sprite_add
    .ltorg

@ bag_figures: the cursor and the items.
@   changes: r0-r3, r12
bag_figures:
    push    {r4, lr}
    get     r0, bag_slot
    mov     r1, #0
    ldr     r2, =THINGS_CURSOR
    bl      draw_in_slot
    mov     r4, #SLOTS - 1
.Lbag_figures_slot:
    ldr     r2, =worn
    ldr     r1, [r2, r4, lsl #2]
    subs    r2, r1, #POTION
    blt     .Lbag_figures_next
    ldr     r3, =things_frames
    bl      frame_of
    mov     r0, r4
    bl      draw_in_slot
.Lbag_figures_next:
    subs    r4, r4, #1
    bge     .Lbag_figures_slot
    pop     {r4, lr}
    bx      lr
    .ltorg
