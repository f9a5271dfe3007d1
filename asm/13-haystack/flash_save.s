@ flash_save.s: two slots, so that a power cut never costs more than one save.
@
@ The game is too large for the SRAM that the library's save.s uses, and flash
@ takes many frames to write. The two share slots.s: crc32 and newer_slot.
@
@ A slot is a bank of the flash. It holds the `game` block, that block's
@ checksum, and last of all a seal. A save always goes to the slot that does
@ not hold the newest whole game, and counts only once its seal is complete.

    .equ    SAVE_VERSION,   1
    .equ    SAVE_SEAL,      0x21594148  @ "HAY!"
    .equ    SAVE_SECTORS,   (GAME_BYTES + 8 + 4095) / FLASH_SECTOR_BYTES
    .equ    SAVE_STEP,      256         @ bytes written a frame
    .equ    ERASE_PATIENCE, 2 * SECOND

    .equ    SAVE_BUSY,      0
    .equ    SAVE_DONE,      1
    .equ    SAVE_FAILED,    2

    .bss
    record  saver
    field   has_flash
    field   newest_slot                 @ 0, 1 or NO_SLOT
    field   newest_sequence
    field   save_slot                   @ the one being written
    field   save_sectors                @ left to erase
    field   save_waited                 @ frames spent on this sector
    field   save_written                @ bytes
    field   save_trailer, 0
    field   save_checksum
    field   save_seal

    .text
    .balign 4

@ find_saves: at power-on, find the newest slot that is whole.
@   changes: r0, r1, r2, r3, r12
find_saves:
    push    {r4, lr}
    ldr     r4, =saver
    mov     r0, #NO_SLOT
    str     r0, [r4, #at_newest_slot]
    bl_far  flash_detect
    str     r0, [r4, #at_has_flash]
    cmp     r0, #0
    beq     .Lfind_saves_done
    mov     r0, #1
    bl      check_slot
    push    {r0, r1}
    mov     r0, #0
    bl      check_slot
    pop     {r2, r3}
    bl      newer_slot
    str     r0, [r4, #at_newest_slot]
    str     r1, [r4, #at_newest_sequence]
.Lfind_saves_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ check_slot: does a slot hold a whole game, in this version's layout?
@   in:      r0 = slot
@   out:     r0 = 1 or 0, r1 = its sequence number
@   changes: r2, r3, r12
check_slot:
    push    {r4-r7, lr}
    bl_far  flash_select_bank
    sub     sp, sp, #16
    mov     r0, sp
    mov     r1, #0
    mov     r2, #8
    bl_far  flash_read
    add     r0, sp, #8
    ldr     r1, =GAME_BYTES
    mov     r2, #8
    bl_far  flash_read
    pop     {r4-r7}                     @ version, sequence, checksum, seal
    ldr     r0, =SAVE_SEAL
    cmp     r7, r0
    cmpeq   r4, #SAVE_VERSION
    bne     .Lcheck_slot_verdict
    ldr     r0, =GAME_BYTES
    bl_far  flash_checksum
    cmp     r0, r6
.Lcheck_slot_verdict:
    moveq   r0, #1
    movne   r0, #0
    mov     r1, r5
    pop     {r4-r7, lr}
    bx      lr
    .ltorg

@ start_save: begin a save. `game` must not change until save_step ends it.
@   changes: r0, r1, r2, r3, r12
start_save:
    push    {r4, lr}
    ldr     r4, =saver
    mov     r0, #SAVE_VERSION
    ldr     r1, [r4, #at_newest_sequence]
    add     r1, r1, #1
    ldr     r2, =save_version
    stmia   r2, {r0, r1}
    ldr     r0, [r4, #at_newest_slot]
    cmp     r0, #0
    moveq   r0, #1                      @ never the slot of the newest game
    movne   r0, #0
    mov     r1, #SAVE_SECTORS
    mov     r2, #0
    add     r3, r4, #at_save_slot
    stmia   r3, {r0-r2}
    str     r2, [r4, #at_save_written]
    str     r2, [r4, #at_save_checksum]
    bl_far  flash_select_bank
    pop     {r4, lr}
    bx      lr
    .ltorg

@ save_step: do one frame's share of the save.
@   out:     r0 = SAVE_BUSY, SAVE_DONE or SAVE_FAILED
@   changes: r1, r2, r3, r12
save_step:
    push    {r4, lr}
    ldr     r4, =saver
    ldr     r0, [r4, #at_save_sectors]
    cmp     r0, #0
    ldrne   r1, =erase_step
    ldreq   r1, =write_step
    mov     lr, pc
    bx      r1
    cmp     r0, #SAVE_FAILED
    bne     .Lsave_step_done
    bl_far  flash_give_up
.Lsave_step_done:
    pop     {r4, lr}
    bx      lr
    .ltorg

@ erase_step: erase the slot from its end, so that the old seal goes first.
@   in:      r0 = sectors left, r4 = saver
@   out:     r0 = SAVE_BUSY or SAVE_FAILED
@   changes: r1, r2, r3, r12
erase_step:
    push    {r5, r6, lr}
    sub     r5, r0, #1                  @ r5 = this sector
    mov     r0, r5, lsl #12
    ldr     r6, [r4, #at_save_waited]
    cmp     r6, #0
    bne     .Lerase_step_poll
    bl_far  flash_start_erase
.Lerase_step_poll:
    bl_far  flash_is_erased
    cmp     r0, #0
    addeq   r6, r6, #1
    movne   r6, #0
    strne   r5, [r4, #at_save_sectors]
    str     r6, [r4, #at_save_waited]
    cmp     r6, #ERASE_PATIENCE
    movls   r0, #SAVE_BUSY
    movhi   r0, #SAVE_FAILED
    pop     {r5, r6, lr}
    bx      lr
    .ltorg

@ write_step: write the next bytes of the game; after the last, seal the slot.
@   in:      r4 = saver
@   out:     r0 = SAVE_BUSY, SAVE_DONE or SAVE_FAILED
@   changes: r1, r2, r3, r12
write_step:
    push    {r5-r7, lr}
    ldr     r5, [r4, #at_save_written]
    ldr     r6, =GAME_BYTES
    subs    r6, r6, r5
    beq     .Lwrite_step_seal
    cmp     r6, #SAVE_STEP
    movhi   r6, #SAVE_STEP              @ r6 = bytes to write now
    add     r0, r5, r6
    str     r0, [r4, #at_save_written]
    ldr     r7, =game
    add     r7, r7, r5
    ldr     r0, [r4, #at_save_checksum]
    mov     r1, r7
    mov     r2, r6
    bl_far  crc32
    str     r0, [r4, #at_save_checksum]
    mov     r0, r5
    mov     r1, r7
    mov     r2, r6
    bl_far  flash_write
    cmp     r0, #0
    movne   r0, #SAVE_BUSY
    moveq   r0, #SAVE_FAILED
    b       .Lwrite_step_done
.Lwrite_step_seal:
    ldr     r0, =SAVE_SEAL
    str     r0, [r4, #at_save_seal]
    mov     r0, r5
    add     r1, r4, #at_save_trailer
    mov     r2, #8
    bl_far  flash_write
    cmp     r0, #0
    moveq   r0, #SAVE_FAILED
    beq     .Lwrite_step_done
    ldr     r0, [r4, #at_save_slot]
    str     r0, [r4, #at_newest_slot]
    ldr     r0, =save_sequence
    ldr     r0, [r0]
    str     r0, [r4, #at_newest_sequence]
    mov     r0, #SAVE_DONE
.Lwrite_step_done:
    pop     {r5-r7, lr}
    bx      lr
    .ltorg

@ load_row: read one row of the newest game; with row 0, its variables too.
@   in:      r0 = z
@   changes: r0, r1, r2, r3, r12
load_row:
    push    {r4, lr}
    mov     r4, r0
    ldr     r0, =newest_slot
    ldr     r0, [r0]
    bl_far  flash_select_bank
    mov     r2, #ROW_BYTES
    muls    r1, r2, r4
    addne   r1, r1, #at_grid
    addeq   r2, r2, #at_grid
    ldr     r0, =game
    add     r0, r0, r1
    bl_far  flash_read
    pop     {r4, lr}
    bx      lr
    .ltorg
