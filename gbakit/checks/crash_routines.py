"""Finds the routines to which a compiled program goes when it gives up."""

import re
from collections.abc import Iterator
from typing import Literal

from gbakit.program import Program
from gbakit.program.instructions import decode
from gbakit.toolchain.elf import ROM_START

Cause = Literal["abort", "assert", "butano", "rust"]

_ROUTINES: dict[Cause, re.Pattern[str]] = {
    "abort": re.compile(r"abort|std::terminate|__cxa_pure_virtual|__stack_chk_fail"),
    "assert": re.compile(r"__assert(_func|_fail|_no_args)?"),
    "butano": re.compile(r"_bn::assert::(show|_show_impl)|bn::hw::show::error"),
    "rust": re.compile(r"core::panicking::(panic|assert_failed).*|(\w+::)?rust_begin_unwind"),
}
# For a ROM without symbols: texts that such a routine has, of which it loads the first.
_TEXTS: dict[Cause, tuple[bytes, ...]] = {
    "assert": (b'assertion "%s" failed: file "%s", line %d%s%s\n\0',),
    "butano": (b"ERROR in \0", b"unknown file name\0"),
}
_FARTHEST_LITERAL = 1024  # bytes from the Thumb instruction that loads it
_TEXTS_APART = 256


def find(program: Program) -> dict[int, Cause]:
    """Instructions that only a crash runs. Those of Thumb code are odd."""
    functions = [s for s in program.symbol_table.symbols if s.is_function and s.size]
    if not functions:
        return {} if program.is_built_here else dict(_by_texts(program))
    found = {}
    for symbol in functions:
        name = symbol.name.partition(".")[0]  # without a compiler's suffix
        cause = next((cause for cause, names in _ROUTINES.items() if names.fullmatch(name)), None)
        # In assembly, or as a static, `abort` is a name like any other.
        is_own = name == "abort" and (not symbol.is_global or name in program.sources.labels)
        if cause and not is_own:
            found[symbol.value | (program.kind_at(symbol.value) == "thumb")] = cause
    return found


def _by_texts(program: Program) -> Iterator[tuple[int, Cause]]:
    rom = program.rom
    for cause, (loaded, *others) in _TEXTS.items():
        at = rom.find(loaded)
        nearby = rom[max(0, at - _TEXTS_APART) : at + _TEXTS_APART]
        if at < 0 or not all(text in nearby for text in others):
            continue
        literal = rom.find((ROM_START + at).to_bytes(4, "little"))
        for start in range(literal - 2, max(0, literal - _FARTHEST_LITERAL), -2):
            if rom[start] != (literal - (start & ~3) - 4) // 4:
                continue  # the load's first byte counts the words to its literal
            found = decode(rom[start : start + 4], (ROM_START + start) | 1)
            if found.kind == "load" and found.target == ROM_START + literal:
                yield found.address, cause
                break
