"""Finishes an object file of LLVM's where no text could make it give the bytes of GNU as.

`marked` leaves symbols for an instruction: its place, and a value that the assembler works out.
`patched` then changes the instruction, and removes the symbols.
"""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from gbakit.toolchain.elf import ABSOLUTE, Elf, Section

PREFIX = "gbakit."
#: Set this to a number by which the statement of the next marks can be found.
ORIGIN = ".Lgbakit_origin"
#: The lines that `marked` relies on. `\@` tells the uses apart.
PRELUDE = (
    ".macro gbakit_mark kind, value:vararg",
    r'.set "gbakit.\kind\().\@", .',
    r'.set "gbakit.\kind\().\@.value", \value',
    rf'.set "gbakit.\kind\().\@.origin", {ORIGIN} + 0',
    ".endm",
)

_ARM_NOP, _THUMB_NOP = 0xE1A00000, b"\xc0\x46"
_ADD, _SUB, _UP = 0x4 << 21, 0x2 << 21, 1 << 23
_HALFWORD_LOADS = {"ldrh": 0xB0, "ldrsb": 0xD0, "ldrsh": 0xF0}


class Mark(NamedTuple):
    """`value` is None if it is not a number: an address, say, or a name that nothing defines."""

    kind: str
    number: int
    section: int
    offset: int
    value: int | None
    origin: int


def marked(kind: str, code: str, value: str = "0") -> str:
    return f"gbakit_mark {kind}, {value}; {code}"


def marks(elf: Elf) -> Iterator[Mark]:
    symbols = {symbol.name: symbol for symbol in elf.symbols if symbol.name.startswith(PREFIX)}
    for name, place in symbols.items():
        kind, _, number = name.removeprefix(PREFIX).partition(".")
        if number.isdecimal():
            found = symbols.get(f"{name}.value")
            is_number = found is not None and found.section == ABSOLUTE
            value = (found.value ^ (1 << 31)) - (1 << 31) if found and is_number else None
            origin = symbols[f"{name}.origin"].value if f"{name}.origin" in symbols else 0
            yield Mark(kind, int(number), place.section, place.value, value, origin)


def patched(elf: Elf, is_aligned: bool) -> tuple[bytes, list[Mark]]:
    """The finished object, and the marks whose values do not fit their instructions.

    Without `is_aligned`, nothing in the source asks for Thumb code to start on a word.
    """
    data, unfit = bytearray(elf.data), []
    sections = {section.number: section for section in elf.sections if section.has_contents}
    is_whole = all(
        section.size % 4 == 0 and _alignment(elf, section) >= 4
        for section in sections.values()
        if section.executable
    )
    if is_whole and is_aligned and PREFIX.encode() not in elf.data:
        return elf.data, []
    modes = sorted((s.section, s.value, s.name[:2]) for s in elf.symbols if s.name[:1] == "$")
    for mark in marks(elf):
        section = sections.get(mark.section)
        if mark.kind == "late" or section is None:
            continue
        last = bisect_right(modes, (mark.section, mark.offset), key=lambda mode: mode[:2]) - 1
        is_thumb = last >= 0 and modes[last][2] == "$t"
        form = "<H" if is_thumb else "<II" if mark.kind == "adrl" else "<I"
        at, words = section.offset + mark.offset, None
        if mark.value is not None and mark.offset + struct.calcsize(form) <= section.size:
            words = _changed(mark.kind, mark.value, is_thumb, struct.unpack_from(form, data, at))
        if words is None:
            unfit.append(mark)
        else:
            struct.pack_into(form, data, at, *words)
    for section in sections.values():
        if section.executable:
            used = [mode for number, _, mode in modes if number == section.number and mode != "$d"]
            _pad(data, elf, section, used, is_aligned)
    for at in elf.symbol_entries(PREFIX):
        data[at : at + 16] = struct.pack("<IIIBBH", 0, 0, 0, 0, 0, ABSOLUTE)
    return bytes(data), unfit


def _changed(kind: str, value: int, is_thumb: bool, words: tuple[int, ...]) -> list[int] | None:
    if kind == "flip":
        return [words[0] ^ (value & 0xFFFFFFFF)] if not is_thumb or value >> 16 == 0 else None
    if kind == "inst":
        return [value & 0xFFFFFFFF] if not is_thumb or value >> 16 == 0 else None
    if kind == "adrl":
        return None if is_thumb else _long_address(value, *words)
    word = words[0]
    if is_thumb or (word & 0x0E000000) != 0x04000000:  # the constant fitted a `mov`
        return [word]
    distance = word & 0xFFF
    word &= ~0 if distance else ~_UP
    if kind not in _HALFWORD_LOADS:
        return [word | (1 << 22)]
    fields = (word & 0xF19FF000) | (1 << 22) | _HALFWORD_LOADS[kind]
    return [fields | ((distance >> 4) << 8) | (distance & 15)] if distance < 256 else None


def _long_address(distance: int, first: int, second: int) -> list[int] | None:
    """`adrl`: one `add` or `sub` and a `nop` if that is enough, and otherwise two."""
    for count in (1, 2):
        for operation, value in ((_ADD, distance), (_SUB, -distance)):
            parts = _immediates(value & 0xFFFFFFFF, count)
            if parts is not None:
                words = zip((first, second), parts, strict=False)
                return [*((word & ~_ADD) | operation | part for word, part in words), _ARM_NOP][:2]
    return None


def _immediates(value: int, count: int) -> list[int] | None:
    """The 12-bit fields of `count` ARM constants that add up to `value`, as GNU as splits it."""
    for turn in range(16):
        rotated = ((value << (2 * turn)) | (value >> (32 - 2 * turn))) & 0xFFFFFFFF
        low = (rotated & 0xFF) | (turn << 8)
        if count == 1 and rotated <= 0xFF:
            return [low]
        for byte in (1, 2, 3) if count == 2 and rotated & 0xFF else ():
            high = (rotated >> (8 * byte)) & 0xFF
            if high and rotated & ~0xFF == high << (8 * byte):
                return [low, high | (((turn + 16 - 4 * byte) % 16) << 8)]
    return None


def _alignment(elf: Elf, section: Section) -> int:
    return struct.unpack_from("<I", elf.data, elf.section_header(section) + 32)[0]


def _pad(data: bytearray, elf: Elf, section: Section, modes: list[str], is_aligned: bool) -> None:
    """GNU as aligns a section that has ARM code, and fills a section of code to a whole word."""
    header = elf.section_header(section)
    alignment = max(
        _alignment(elf, section) if is_aligned else 2 if modes else 1, 4 if "$a" in modes else 1
    )
    struct.pack_into("<I", data, header + 32, alignment)
    if missing := -section.size % min(alignment, 4):
        fill = bytes(missing % 2) + (_THUMB_NOP if modes[-1:] == ["$t"] else bytes(2))
        contents = data[section.offset : section.offset + section.size] + fill[:missing]
        data += bytes(-len(data) % 16)
        struct.pack_into("<II", data, header + 16, len(data), len(contents))
        data += contents
