@ macros.inc: shorthand for three things that this game does very often.

@ bl_far: call between the ROM and the fast RAM. They are 80 MB apart, and bl
@ reaches 32 MB.
    .macro  bl_far routine
    ldr     r12, =\routine
    mov     lr, pc
    bx      r12
    .endm

@ record, field: variables that lie together. `field money` makes the label
@ money, and at_money, its offset. With the record's address in r4, reading
@ it is one instruction: ldr r0, [r4, #at_money].
    .macro  record name
    .balign 4
\name:
    .set    .Lrecord_bytes, 0
    .endm

    .macro  field name, bytes=4
    .equ    at_\name, .Lrecord_bytes
\name:
    .if     \bytes                      @ 0 names the fields that follow
    .space  \bytes
    .endif
    .set    .Lrecord_bytes, .Lrecord_bytes + \bytes
    .endm

@ say: print a fixed text. It leaves r0, r1 and r3 ready for text_number.
    .macro  say column, row, style, text
    .pushsection .rodata
.Lsay_\@:
    .asciz  "\text"
    .popsection
    mov     r0, #\column
    mov     r1, #\row
    ldr     r2, =.Lsay_\@
    ldr     r3, =\style
    bl      text_print
    .endm
