"""The stores to the display's registers that can be seen in a program's code, run or not."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gbakit import hardware as hw
from gbakit.checks.code_reader import CodeReader
from gbakit.checks.picture.scene import IO
from gbakit.program import Program
from gbakit.program.instructions import SCRATCH, Instruction

_LOOK_BACK = 8  # instructions


class RegisterStore(NamedTuple):
    """A store to a halfword, by its offset. `value` is None unless it is a constant."""

    site: int
    offset: int
    value: int | None


_known: WeakKeyDictionary[Program, list[RegisterStore]] = WeakKeyDictionary()


def register_stores(program: Program, code: CodeReader) -> list[RegisterStore]:
    """Constants are followed down the listing, so a base that is set far away may be missed."""
    if program not in _known:
        _known[program] = list(_scan(program, code))
    return _known[program]


def _scan(program: Program, code: CodeReader) -> Iterator[RegisterStore]:
    known: dict[int, int] = {}
    for start, end, kind in program.runs:
        address = start | (kind == "thumb")
        while kind != "data" and address < end:
            found = code.at(address)
            address = found.following
            if found.is_store and found.base in known:
                yield from _stores(found, known)
            follow_constants(code, found, known)


def follow_constants(code: CodeReader, found: Instruction, known: dict[int, int]) -> None:
    """Bring the registers that hold constants up to date with an instruction."""
    value = None if found.is_conditional else _result(code, found, known)
    for register in found.writes | (SCRATCH if found.kind in ("call", "swi") else set()):
        known.pop(register, None)
    if value is not None and found.destination is not None:
        known[found.destination] = value & hw.WORD


def _result(code: CodeReader, found: Instruction, known: dict[int, int]) -> int | None:
    """What an instruction leaves in its destination, given the registers that are known."""
    if (value := code.constant(found)) is not None or found.kind != "arithmetic":
        return value
    second = found.immediate if found.second is None else known.get(found.second)
    if second is not None and (shift := found.shift):
        is_plain = shift.name == "lsl" and shift.register is None
        second = second << shift.amount if is_plain else None
    if second is None or found.operation == "mov":
        return second
    if found.first not in known or found.first is None:
        return None
    first = known[found.first]
    return {"add": first + second, "sub": first - second, "orr": first | second}.get(
        found.operation
    )


def _stores(found: Instruction, known: dict[int, int]) -> Iterator[RegisterStore]:
    base = known[found.base or 0]
    start = base + (found.offset or 0) - IO
    if not 0 <= start < hw.SOUND1CNT_L:
        return
    value = None if found.destination is None or found.width == 1 else known.get(found.destination)
    for index in range(0, found.width * max(1, len(found.moved)), 2):
        half = None if value is None else (value >> (8 * index)) & 0xFFFF
        yield RegisterStore(found.address, (start + index) & ~1, half)


def constant_before(code: CodeReader, register: int, site: int) -> int | None:
    """What a register holds as an instruction begins, if the few before it make that plain."""
    known: dict[int, int] = {}
    for found in reversed(list(code.leading_to(site, _LOOK_BACK))):
        follow_constants(code, found, known)
    return known.get(register)
