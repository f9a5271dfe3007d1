"""Writes a segment's ARM code, which has no pc in it, as LLVM's: what Unicorn would do with it.

GBATEK: "ARM Opcodes: Data Processing (ALU)" and "ARM Opcodes: Multiply and Multiply-Accumulate".
"""

from collections.abc import Callable

from gbakit.hardware import ALWAYS, WORD
from gbakit.machine.recompiler.cpu_path import CpuPath, Flag
from gbakit.machine.recompiler.symbolic import (
    Number,
    compare,
    resize,
    select,
    shift_signed,
    widen,
    word,
)
from gbakit.machine.records.ir import CARRY, NEGATIVE, NONZERO, OVERFLOW
from gbakit.machine.translator.decode import rotate

LSL, LSR, ASR, ROR = range(4)
AND, EOR, SUB, RSB, ADD, ADC, SBC, RSC, TST, TEQ, CMP, CMN, ORR, MOV, BIC, MVN = range(16)
LOGIC: dict[int, Callable[[Number, Number], Number]] = {
    AND: lambda first, second: first & second,
    TST: lambda first, second: first & second,
    EOR: lambda first, second: first ^ second,
    TEQ: lambda first, second: first ^ second,
    ORR: lambda first, second: first | second,
    BIC: lambda first, second: first & (second ^ WORD),
    MOV: lambda _, second: second,
    MVN: lambda _, second: second ^ WORD,
}


def _rotate(value: Number, amount: Number) -> Number:
    return word((value >> amount) | (value << ((32 - amount) & 31)))


def shift_by_constant(
    path: CpuPath, value: Number, kind: int, amount: int
) -> tuple[Number, Flag | None]:
    """The result and its carry. To the right, 0 means 32, or for a rotation, `rrx`."""
    if kind == LSL:
        return word(value << amount), (lambda: (value >> (32 - amount)) & 1) if amount else None
    if kind == ROR and not amount:
        return (path.flag(CARRY) << 31) | (value >> 1), lambda: value & 1
    if kind == ROR:
        result = _rotate(value, amount)
    elif kind == ASR:
        result = word(shift_signed(value, amount or 31))
    else:
        result = value >> amount if amount else 0
    return result, lambda: (value >> ((amount or 32) - 1)) & 1


def _shift_by_register(
    path: CpuPath, value: Number, kind: int, amount: Number, sets: bool
) -> tuple[Number, Flag]:
    """In 64 bits, where no amount is too large and the carry lies beside the result."""
    before = path.flag(CARRY) if sets else 0
    carry: Flag
    if kind == ROR:
        result = _rotate(value, amount & 31)
        carry = lambda: result >> 31  # noqa: E731
    else:
        limited = widen(select(compare("ult", amount, 33), amount, 33))
        if kind == LSL:
            moved = widen(value) << limited
            result, carry = word(moved), lambda: word(moved >> 32) & 1
        else:
            doubled = resize(value, 64, is_signed=kind == ASR) << 1
            moved = shift_signed(doubled, limited, 64)
            result, carry = word(moved >> 1), lambda: word(moved) & 1
    return result, lambda: select(compare("eq", amount, 0), before, carry())


def _second_operand(path: CpuPath, code: int, sets: bool) -> tuple[Number, Flag | None]:
    if code & 0x02000000:
        value = rotate(code & 0xFF, (code >> 7) & 30)
        return value, (lambda: value >> 31) if code & 0xF00 else None
    register, kind = path.read(code & 15), (code >> 5) & 3
    if code & 0x10:
        return _shift_by_register(path, register, kind, path.read((code >> 8) & 15) & 0xFF, sets)
    return shift_by_constant(path, register, kind, (code >> 7) & 31)


def _sum(
    path: CpuPath, opcode: int, first: Number, second: Number
) -> tuple[Number, dict[int, Flag]]:
    carry: Flag
    if opcode in (SUB, RSB, CMP):
        result = word(first - second)
        return result, {
            CARRY: lambda: compare("uge", first, second),
            OVERFLOW: lambda: (first ^ second) & (first ^ result),
        }
    if opcode in (ADD, CMN):
        result = word(first + second)
        carry = lambda: compare("ult", result, first)  # noqa: E731
    else:
        second, carried = second if opcode == ADC else second ^ WORD, path.flag(CARRY)
        result = word(first + second + carried)
        carry = lambda: (widen(first) + widen(second) + widen(carried)) >> 32  # noqa: E731
    return result, {CARRY: carry, OVERFLOW: lambda: (first ^ result) & (second ^ result)}


def _commit(
    path: CpuPath,
    code: int,
    results: dict[int, Number],
    flags: dict[int, Flag],
    subtracted: tuple[Number, Number] | None = None,
) -> None:
    """Keep an instruction's results if its condition holds, and its flags if it sets them."""
    passes = path.passes(code >> 28)
    is_certain = (code >> 28) == ALWAYS
    for register, value in results.items():
        path.write(register, value if is_certain else select(passes, value, path.read(register)))
    if code & 0x100000 and is_certain:
        path.set_flags(flags, subtracted)
    elif code & 0x100000:
        chosen = {n: select(passes, word(flag()), path.flag(n)) for n, flag in flags.items()}
        path.set_flags({which: _known(value) for which, value in chosen.items()})


def _known(value: Number) -> Flag:
    return lambda: value


def _data_processing(path: CpuPath, code: int) -> None:
    opcode = (code >> 21) & 15
    second, carry = _second_operand(path, code, opcode in LOGIC and (code & 0x100000) != 0)
    first = 0 if opcode in (MOV, MVN) else path.read((code >> 16) & 15)
    if opcode in (RSB, RSC):
        first, second = second, first
    if opcode in LOGIC:
        result, flags = LOGIC[opcode](first, second), {CARRY: carry} if carry else {}
    else:
        result, flags = _sum(path, opcode, first, second)
    flags[NEGATIVE] = flags[NONZERO] = _known(result)
    results = {} if TST <= opcode <= CMN else {(code >> 12) & 15: result}
    _commit(path, code, results, flags, (first, second) if opcode in (SUB, RSB, CMP) else None)


def _multiply(path: CpuPath, code: int) -> None:
    high, low, adds = (code >> 16) & 15, (code >> 12) & 15, code & 0x200000
    first, second = path.read(code & 15), path.read((code >> 8) & 15)
    if not code & 0x800000:
        result = word(first * second + (path.read(low) if adds else 0))
        _commit(path, code, {high: result}, {NEGATIVE: _known(result), NONZERO: _known(result)})
        return
    is_signed = (code & 0x400000) != 0
    product = resize(first, 64, is_signed) * resize(second, 64, is_signed)
    if adds:
        product += (widen(path.read(high)) << 32) | widen(path.read(low))
    top, bottom = word(product >> 32), word(product)
    flags: dict[int, Flag] = {NEGATIVE: _known(top), NONZERO: lambda: top | bottom}
    _commit(path, code, {low: bottom} | {high: top}, flags)


def write_instruction(path: CpuPath, code: int) -> None:
    """Add one word of ARM code to a path."""
    if (code & 0x0F0000F0) == 0x90:
        _multiply(path, code)
    else:
        _data_processing(path, code)
