@ aeabi.s: division under the names that programs written for devkitARM call.
@ gbakit build adds this file by itself when a program needs one of them.

    .include "divide.s"

    .syntax unified
    .arm
    .text

    .irp    name, __aeabi_idiv, __aeabi_idivmod, __divsi3, __modsi3
    .weak   \name
    .type   \name, %function
    .endr
    .irp    name, __aeabi_uidiv, __aeabi_uidivmod, __udivsi3, __umodsi3
    .weak   \name
    .type   \name, %function
    .endr

__aeabi_idivmod:
__divsi3:
__aeabi_idiv:
    b       divide

__aeabi_uidivmod:
__udivsi3:
__aeabi_uidiv:
    b       udivide

@ __modsi3: the remainder of a division with sign.
@   in:      r0 = dividend, r1 = divisor
@   out:     r0 = remainder
@   changes: r0, r1, r2, r3, r12
__modsi3:
    push    {lr}
    bl      divide
    mov     r0, r1
    pop     {lr}
    bx      lr

@ __umodsi3: the remainder of a division without sign.
@   in:      r0 = dividend, r1 = divisor
@   out:     r0 = remainder
@   changes: r0, r1, r2, r3
__umodsi3:
    push    {lr}
    bl      udivide
    mov     r0, r1
    pop     {lr}
    bx      lr
