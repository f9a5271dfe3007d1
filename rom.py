#!/usr/bin/env python3
"""Write the cartridge header that a real Game Boy Advance checks before it starts a ROM.

    python3 rom.py game.gba                          logo, fixed byte and checksum
    python3 rom.py game.gba -p -tTITLE -cCODE -m01 -r2
    python3 rom.py game.gba --check                  print the header, change nothing

It needs only Python's standard library.
"""

from __future__ import annotations

import os
import sys

HEADER_SIZE = 0xC0
MAX_SIZE = 32 * 1024 * 1024

LOGO = slice(0x04, 0xA0)
DEBUG_FLAGS = 0x9C
TITLE = slice(0xA0, 0xAC)
CODE = slice(0xAC, 0xB0)
MAKER = slice(0xB0, 0xB2)
FIXED = 0xB2
UNIT = 0xB3
DEVICE = 0xB4
VERSION = 0xBC
CHECKSUM = 0xBD

# Nintendo's logo, compressed. The console refuses a cartridge that lacks these exact bytes.
LOGO_BYTES = bytes.fromhex(
    "24ffae51699aa2213d84820a84e409ad11248b98c0817f21a352be199309ce20"
    "10464a4af82731ec58c7e83382e3cebf85f4df94ce4b09c194568ac01372a7fc"
    "9f844d73a3ca9a615897a327fc039876231dc7610304ae56bf38840040a70efd"
    "ff52fe036f9530f197fbc08560d68025a963be03014e38e2f9a234ffbb3e0344"
    "780090cb88113a9465c07c6387f03cafd625e48b380aac7221d4f807"
)


class RomError(ValueError):
    """The file is not a ROM, or a field does not fit its header."""


class NoRoomError(RomError):
    """The file may be a program, but a header would overwrite part of it."""


def checksum(rom: bytes | bytearray) -> int:
    return -(sum(rom[TITLE.start : CHECKSUM]) + 0x19) & 0xFF


def has_logo(rom: bytes | bytearray) -> bool:
    """Whether the logo is there, leaving aside the four bits that the console does not compare."""
    logo = bytearray(rom[: LOGO.stop].ljust(LOGO.stop, b"\0"))
    logo[DEBUG_FLAGS] &= ~0x84
    logo[DEBUG_FLAGS + 2] &= ~0x03
    return logo[LOGO] == LOGO_BYTES


def entry_offset(rom: bytes | bytearray) -> int | None:
    """Where the first instruction jumps to, or None if it is not an ARM `b`."""
    if len(rom) < 4 or rom[3] != 0xEA:
        return None
    return 8 + 4 * int.from_bytes(rom[:3], "little", signed=True)


def require_rom(rom: bytes | bytearray) -> None:
    """Raise RomError if this is some other kind of file."""
    if not rom:
        raise RomError("the file is empty: did the assembler or the linker report an error?")
    if rom[:4] == b"\x7fELF":
        if rom[16:18] == b"\x01\x00":
            raise RomError(
                "this is an object file, not a ROM: link it with arm-none-eabi-ld, then "
                "convert the result with arm-none-eabi-objcopy -O binary"
            )
        raise RomError(
            "this is an ELF file, not a ROM: convert it with arm-none-eabi-objcopy -O binary"
        )
    if len(rom) > MAX_SIZE:
        raise RomError(
            "the file is larger than a cartridge (32 MiB): link with gba.ld, "
            "which stores the sections for RAM inside the ROM"
        )
    start = rom[:1024]
    is_text = all(byte >= 0x20 or byte in b"\t\n\r\f" for byte in start)
    if start[:2] in (b"\xff\xfe", b"\xfe\xff") and entry_offset(rom) is None:
        is_text = True
    if is_text and entry_offset(rom) is None:
        raise RomError("this is text, not a ROM: assemble and link it first")


def require_room(rom: bytes | bytearray) -> None:
    """Raise NoRoomError unless the program jumps over 188 bytes that hold nothing of its own."""
    entry = entry_offset(rom)
    if len(rom) >= HEADER_SIZE and has_logo(rom):
        return
    if entry is None:
        reason = "it does not begin with an ARM branch (b) over the header"
    elif len(rom) < HEADER_SIZE:
        reason = f"it is {len(rom)} bytes long, and the header alone takes {HEADER_SIZE}"
    elif entry < HEADER_SIZE:
        reason = f"its code starts at byte {entry}, inside the header's {HEADER_SIZE} bytes"
    elif entry >= len(rom):
        reason = "its first instruction jumps past the end of the file"
    elif not (_is_blank(rom[LOGO]) and _is_blank(rom[UNIT:VERSION])) and not _has_fields(rom):
        reason = "there is code or data where the header belongs"
    else:
        return
    raise NoRoomError(
        f"no room for a header: {reason}. "
        'Begin with `b main` and `.space 188`, or include "start.s"'
    )


def _is_blank(data: bytes | bytearray) -> bool:
    return len(set(data)) == 1


def _has_fields(rom: bytes | bytearray) -> bool:
    """Whether a header was written here before, even if its logo is damaged."""
    return rom[FIXED] == 0x96 and not any(rom[DEVICE + 1 : VERSION])


def _field(name: str, text: str, place: slice) -> bytes:
    size = place.stop - place.start
    if len(text) > size or not (text.isascii() and text.isprintable()):
        raise RomError(f"the {name} {text!r} must be at most {size} ASCII characters")
    return text.encode().ljust(size, b"\0")


def fix(
    rom: bytes,
    *,
    title: str | None = None,
    code: str | None = None,
    maker: str | None = None,
    version: int | None = None,
    debug: int | None = None,
    logo: bool = True,
    pad: bool = False,
) -> bytes:
    """`rom` with a valid header. Fields that are not given keep their values."""
    require_rom(rom)
    require_room(rom)
    fixed = bytearray(rom)
    fixed[LOGO] = LOGO_BYTES if logo else bytes(len(LOGO_BYTES))
    for name, text, place in (
        ("title", title, TITLE),
        ("game code", code, CODE),
        ("maker code", maker, MAKER),
    ):
        if text is not None:
            fixed[place] = _field(name, text, place)
    if version is not None:
        if not 0 <= version <= 255:
            raise RomError(f"the version {version} must be from 0 to 255")
        fixed[VERSION] = version
    fixed[FIXED], fixed[UNIT], fixed[DEVICE] = 0x96, 0, 0
    if debug is not None:
        fixed[DEBUG_FLAGS], fixed[DEVICE] = 0xA5, debug << 7
    fixed[CHECKSUM] = checksum(fixed)
    if pad:
        fixed = fixed.ljust(1 << (len(fixed) - 1).bit_length(), b"\xff")
    return bytes(fixed)


def problems(rom: bytes) -> list[str]:
    """Why a real console would refuse this ROM; empty if it would start it."""
    if len(rom) < HEADER_SIZE:
        return [f"the file is shorter than a header ({HEADER_SIZE} bytes)"]
    found = []
    if not has_logo(rom):
        found.append("the logo is missing or damaged")
    if rom[FIXED] != 0x96:
        found.append(f"the fixed byte is {rom[FIXED]:#04x}, not 0x96")
    if rom[CHECKSUM] != checksum(rom):
        found.append(f"the checksum is {rom[CHECKSUM]:#04x}, not {checksum(rom):#04x}")
    return found


def describe(rom: bytes) -> str:
    """The header, a field a line."""

    def text(place: slice) -> str:
        return ascii(rom[place].rstrip(b"\0").decode("latin-1"))

    entry = entry_offset(rom)
    rows = {
        "size": f"{len(rom)} bytes",
        "entry": "not a branch" if entry is None else f"{0x08000000 + entry:#010x}",
        "logo": "present" if has_logo(rom) else "missing",
        "title": text(TITLE),
        "game code": text(CODE),
        "maker code": text(MAKER),
        "fixed byte": f"{rom[FIXED]:#04x}",
        "version": str(rom[VERSION]),
        "checksum": f"{rom[CHECKSUM]:#04x}",
    }
    return "\n".join(f"{name:<11} {value}" for name, value in rows.items())


def _replace(path: str, data: bytes) -> None:
    """Write the whole file or leave it as it was."""
    path = os.path.realpath(path)
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            file.write(data)
        os.chmod(draft, os.stat(path).st_mode)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def main(arguments: list[str]) -> int:
    """Exit code 0: done. 1: --check found a header that a console refuses. 2: unusable input."""
    import argparse

    def number(text: str) -> int:
        return int(text, 16 if text.lower().startswith("0x") else 10)

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("rom", help="the .gba file, changed in place")
    add("-p", "--pad", action="store_true", help="pad the file to a power of two")
    add("-t", "--title", nargs="?", const=True, help="up to 12 characters; alone, the file's name")
    add("-c", "--code", help="the game code, 4 characters")
    add("-m", "--maker", help="the maker code, 2 characters")
    add("-r", "--revision", type=number, help="the game's version, 0 to 255")
    add("-d", "--debug", type=int, choices=(0, 1), help="enable the debug handler at entry 0 or 1")
    add("--no-logo", action="store_true", help="leave the logo out: for emulators only")
    add("--check", action="store_true", help="print the header and change nothing")
    options = parser.parse_args(_bare_title_last(arguments))
    if options.title is True:
        options.title = os.path.splitext(os.path.basename(options.rom))[0][:12]

    try:
        with open(options.rom, "rb") as file:
            rom = file.read(MAX_SIZE + 1)
        if options.check:
            return _check(rom)
        fixed = fix(
            rom,
            title=options.title,
            code=options.code,
            maker=options.maker,
            version=options.revision,
            debug=options.debug,
            logo=not options.no_logo,
            pad=options.pad,
        )
        _replace(options.rom, fixed)
    except (RomError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"{options.rom}: {reason}. Nothing was changed.", file=sys.stderr)
        return 2
    print(f"Header written: {len(fixed)} bytes")
    return 0


def _bare_title_last(arguments: list[str]) -> list[str]:
    """In gbafix's `-t game.gba` the file is not a title, so move such a -t out of its way."""
    if "-t" in arguments[:-1]:
        at = arguments.index("-t")
        if os.path.isfile(arguments[at + 1]) and "." in arguments[at + 1]:
            return [*arguments[:at], *arguments[at + 1 :], "-t"]
    return arguments


def _check(rom: bytes) -> int:
    require_rom(rom)
    if len(rom) >= HEADER_SIZE:
        print(describe(rom))
    found = problems(rom)
    for problem in found:
        print(f"A console would refuse this ROM: {problem}.")
    if not found:
        print("The header is valid.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
