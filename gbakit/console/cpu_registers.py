"""The CPU's registers, as a console gives them."""

import operator
from dataclasses import dataclass


@dataclass(frozen=True)
class Registers:
    """The CPU's registers. `pc` is the address of the next instruction to run."""

    r0: int
    r1: int
    r2: int
    r3: int
    r4: int
    r5: int
    r6: int
    r7: int
    r8: int
    r9: int
    r10: int
    r11: int
    r12: int
    sp: int
    lr: int
    pc: int
    cpsr: int

    r13 = property(operator.attrgetter("sp"))
    r14 = property(operator.attrgetter("lr"))
    r15 = property(operator.attrgetter("pc"))


@dataclass(frozen=True)
class Returned(Registers):
    """The registers as a called routine left them, and the cycles that it took."""

    cycles: int
