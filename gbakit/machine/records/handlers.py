"""Which function of cpu/ does each operation, by its index in `CodeCache.handlers`.

An index is a kind of operation. A load or store may add NEAR, if its address is only rn + constant,
and REGION times the one bit of `Operation.seen` that it has.
"""

from itertools import product
from typing import NamedTuple

from gbakit import hardware as hw
from gbakit.machine.records import ir

NEAR = ir.END + 1
REGION = 2 * NEAR
# No kinds, but the handlers of a store in a loop that only fills memory, and of a new access.
FILL, CHOOSE_REGION = NEAR + ir.END, NEAR + ir.CONDITIONAL

_OTHERS = {
    ir.SET: "set", ir.SUM: "sum", ir.LITERAL: "literal", ir.MULTIPLY: "multiply", ir.SHIFT: "shift",
    ir.JUMP: "jump", ir.CONDITIONAL: "conditional", ir.END: "end",
    FILL: "fill", CHOOSE_REGION: "choose_region",
}  # fmt: skip
_ACCESSES = {
    ir.LOAD32: "load32", ir.LOAD16: "load16", ir.LOAD8: "load8", ir.LOAD_MANY: "load_many",
    ir.LOAD_SIGNED16: "load_signed16", ir.LOAD_SIGNED8: "load_signed8",
    ir.STORE32: "store32", ir.STORE16: "store16", ir.STORE8: "store8", ir.STORE_MANY: "store_many",
}  # fmt: skip
_SUFFIXES = {0: "", hw.EWRAM: "_in_ewram", hw.IWRAM: "_in_iwram", hw.ROM: "_in_rom"}
_AREAS = {0: 0, ir.SEEN_EWRAM: hw.EWRAM, ir.SEEN_IWRAM: hw.IWRAM, ir.SEEN_ROM: hw.ROM}


class Access(NamedTuple):
    """What a handler of cpu/accesses.py takes for granted. An `area` of 0 is any."""

    kind: int
    is_near: bool
    area: int

    @property
    def name(self) -> str:
        """Of its function."""
        return f"do_{'near_' * self.is_near}{_ACCESSES[self.kind]}{_SUFFIXES[self.area]}"


def accesses() -> dict[int, Access]:
    """By index. Those that are rare share a more general handler."""
    found = {}
    for kind, is_near, seen in product(ir.SIZES, (False, True), _AREAS):
        is_block = kind in (ir.LOAD_MANY, ir.STORE_MANY)
        is_signed = kind in (ir.LOAD_SIGNED16, ir.LOAD_SIGNED8)
        area = 0 if seen == ir.SEEN_ROM and (is_block or kind >= ir.STORE32) else _AREAS[seen]
        access = Access(kind, is_block or (is_near and not is_signed), area)
        found[kind + NEAR * is_near + REGION * seen] = access
    return found


def names() -> list[str]:
    """Of the function at each index."""
    known = {index: access.name for index, access in accesses().items()}
    return [known.get(index, f"do_{_OTHERS.get(index, 'rare')}") for index in range(ir.HANDLERS)]
