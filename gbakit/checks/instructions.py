"""What an instruction does with registers, for following a value through the code around it."""

from typing import NamedTuple

from gbakit.hardware import signed
from gbakit.machine.cpu import thumb
from gbakit.machine.cpu.decode import ADD, MOV, SUB, rotate
from gbakit.machine.cpu.state import ALWAYS, LR, PC, SP, WORD

TST, CMP = 8, 10
_NAMES = {SP: "sp", LR: "lr", PC: "pc"}


class Instruction(NamedTuple):
    """`address` has bit 0 set in Thumb state. `word` is the ARM form. Register sets are masks.

    `kind` is one of: load, store, load many, store many, arithmetic, multiply, branch, call,
    exchange, swi, status, other.
    """

    address: int
    size: int
    word: int
    kind: str = "other"
    reads: int = 0
    writes: int = 0
    base: int | None = None  # of a load or a store
    offset: int | None = None  # from the base, where it is a constant
    target: int | None = None  # of a branch or a call; what a load or `adr` gets from pc

    @property
    def following(self) -> int:
        return self.address + self.size

    @property
    def is_conditional(self) -> bool:
        return self.word >> 28 != ALWAYS

    @property
    def jumps(self) -> bool:
        """Whether it may go elsewhere, other than as a `bl`."""
        return self.kind == "branch" or self.sets(PC)

    @property
    def is_padding(self) -> bool:
        """A `mov` of a register to itself, as `nop` and `.balign` make, or all zeros."""
        return not self.word or self.word & 0x0FEFFFFF == 0x01A00000 | self.rd * 0x1001

    @property
    def rd(self) -> int:
        return self.word >> 12 & 15

    @property
    def rn(self) -> int:
        return self.word >> 16 & 15

    @property
    def opcode(self) -> int | None:
        return self.word >> 21 & 15 if self.kind == "arithmetic" else None

    @property
    def immediate(self) -> int | None:
        if self.kind != "arithmetic" or not self.word >> 25 & 1:
            return None
        return rotate(self.word & 0xFF, self.word >> 7 & 30)

    @property
    def moved(self) -> int:
        """The registers that a load or a store moves."""
        if self.base is None:
            return 0
        return self.word & 0xFFFF if self.kind.endswith("many") else 1 << self.rd

    @property
    def pushes(self) -> bool:
        return self.base == SP and self.kind.startswith("store") and self.sets(SP)

    @property
    def pops(self) -> bool:
        return self.base == SP and self.kind.startswith("load") and self.sets(SP)

    @property
    def stack_growth(self) -> int:
        """The bytes that a push or `sub sp` takes; a pop or `add sp` gives them back."""
        if self.pushes or self.pops:
            return 4 * self.moved.bit_count() * (1 if self.pushes else -1)
        is_step = self.opcode in (ADD, SUB) and self.rd == self.rn == SP
        return (self.immediate or 0) * (1 if self.opcode == SUB else -1) if is_step else 0

    @property
    def switches_stack(self) -> bool:
        """Whether it gives sp a value that does not come from sp, or changes the CPU's mode."""
        if self.kind == "status":
            return self.word & 0x610000 == 0x210000
        if self.kind.startswith("load"):
            return bool(self.moved >> SP & 1)
        return self.sets(SP) and not self.uses(SP)

    def sets(self, register: int) -> bool:
        return bool(self.writes >> register & 1)

    def uses(self, register: int) -> bool:
        return bool(self.reads >> register & 1)


def register_name(number: int) -> str:
    return _NAMES.get(number, f"r{number}")


def numbers(mask: int) -> list[int]:
    """The bits that are set."""
    return [number for number in range(mask.bit_length()) if mask >> number & 1]


def decode(code: bytes, address: int) -> Instruction:
    """The instruction that these 4 bytes start with."""
    word = int.from_bytes(code, "little")
    if not address & 1:
        return _arm(Instruction(address, 4, word), address + 8)
    first, second = word & 0xFFFF, word >> 16
    if first >> 11 == 30 and second >> 11 == 31:
        target = address + 4 + (signed(first, 11) << 12) + 2 * (second & 0x7FF)
        return Instruction(address, 4, ALWAYS << 28, "call", 0, 1 << LR, target=target & WORD)
    pc = address + 4 & ~3 if first >> 11 in (9, 20) else address + 4
    return _arm(Instruction(address, 2, int(thumb.expand(first))), pc)


def _arm(bare: Instruction, pc: int) -> Instruction:
    word, group = bare.word, bare.word >> 25 & 7
    rd, rn, rs, rm = (1 << (word >> shift & 15) for shift in (12, 16, 8, 0))
    if word & 0x0FFFFFF0 == 0x012FFF10:
        return bare._replace(kind="exchange", reads=rm, writes=1 << PC)
    if word & 0x0F0000F0 == 0x90:
        long, adds = word >> 23 & 1, word >> 21 & 1
        reads = rm | rs | adds * (rd | long * rn)
        return bare._replace(kind="multiply", reads=reads, writes=rn | long * rd)
    if word & 0x0F0000F0 == 0x01000090:  # swp
        return bare._replace(kind="load", reads=rn | rm, writes=rd, base=bare.rn, offset=0)
    if group == 0 and word & 0x90 == 0x90:
        return _transfer(bare, word >> 4 & 0xF0 | word & 15 if word >> 22 & 1 else None, pc)
    if group < 2 and word & 0x01900000 == 0x01000000:
        if word >> 21 & 1:
            return bare._replace(kind="status", reads=0 if group else rm)
        return bare._replace(kind="status", writes=rd)
    if group < 2:
        found = bare._replace(kind="arithmetic")
        opcode = word >> 21 & 15
        reads = (0 if group else rm | rs * (word >> 4 & 1)) | rn * (opcode & 13 != MOV)
        if found.immediate is not None and bare.rn == PC and opcode in (ADD, SUB):
            found = found._replace(target=pc + found.immediate * (1 if opcode == ADD else -1))
        return found._replace(reads=reads, writes=rd * (opcode >> 2 != 2))
    if group == 2 or (group == 3 and not word & 0x10):
        return _transfer(bare, word & 0xFFF if group == 2 else None, pc)
    if group == 4:
        listed, loads, back = word & 0xFFFF, word >> 20 & 1, rn * (word >> 21 & 1)
        reads, writes = (rn, back | listed) if loads else (rn | listed, back)
        kind = "load many" if loads else "store many"
        return bare._replace(kind=kind, reads=reads, writes=writes, base=bare.rn)
    if group == 5:
        target, links = pc + signed(word, 24) * bare.size & WORD, word >> 24 & 1
        return bare._replace(kind="call" if links else "branch", writes=links << LR, target=target)
    return bare._replace(kind="swi") if word >> 24 & 15 == 15 else bare


def _transfer(bare: Instruction, distance: int | None, pc: int) -> Instruction:
    word, rd, rn = bare.word, 1 << bare.rd, 1 << bare.rn
    loads, before = word >> 20 & 1, word >> 24 & 1
    reads = rn | (distance is None) << (word & 15) | rd * (not loads)
    writes = rd * loads | rn * (word >> 21 & 1 or not before)
    offset = None if distance is None else distance * (1 if word >> 23 & 1 else -1)
    offset = offset if before else 0
    target = pc + offset if bare.rn == PC and offset is not None else None
    kind = "load" if loads else "store"
    return Instruction(bare.address, bare.size, word, kind, reads, writes, bare.rn, offset, target)
