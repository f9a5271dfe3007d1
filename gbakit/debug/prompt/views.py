"""The state of a console as text: values, registers, memory, source and instructions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr, tr_later, tr_n
from gbakit.console.button_masks import button_names
from gbakit.console.gba import GBA
from gbakit.debug import backtrace
from gbakit.debug.cpu_registers import CPSR, REGISTERS
from gbakit.debug.debugger import Debugger
from gbakit.errors import InputError
from gbakit.hardware import PC, signed
from gbakit.program import Program

_MODES = {
    0x10: tr_later("user mode"),
    0x11: tr_later("FIQ mode"),
    0x12: tr_later("IRQ mode"),
    0x13: tr_later("supervisor mode"),
    0x17: tr_later("abort mode"),
    0x1B: tr_later("undefined mode"),
    0x1F: tr_later("system mode"),
}
_THUMB, _INTERRUPTS_MASKED = 0x20, 0x80  # bits of CPSR
_HALF_BRIGHT = 0x3DEF  # masks a colour that was shifted right by one
_LEAST_ADDRESS = hw.EWRAM << 24
_FARTHEST_LABEL = 0x1000


def label(program: Program, address: int) -> str:
    """Such as "hero + 4" or "REG_DISPCNT"; empty for an address that has no name."""
    if (address >> 24) == hw.IO and (register := hw.io_registers().get(address & 0xFFFFFF)):
        return f"REG_{register.name}"
    if program.kind_at(address & ~1) in ("arm", "thumb"):
        address &= ~1
    found = program.label_at(address)
    if found is None or found[1] >= _FARTHEST_LABEL:
        return ""
    return f"{found[0]} + {found[1]}" if found[1] else found[0]


def brief(program: Program, value: int, size: int = 4, is_signed: bool = True, at: int = 0) -> str:
    """A value in the one form that is likeliest to make sense, perhaps as stored `at` a place."""
    in_hex = hw.IO <= (at >> 24) < hw.ROM
    number = signed(value, 8 * size) if is_signed else value
    if abs(number) < (0x10000 if size == 4 else 0x100) and not in_hex:
        return str(number)
    name = label(program, value) if value >= _LEAST_ADDRESS else ""
    return f"{value:#0{2 + 2 * size}x}" + (f" ({name})" if name else "")


def in_full(program: Program, value: int) -> str:
    word = value & 0xFFFFFFFF
    name = label(program, word) if word >= _LEAST_ADDRESS else ""
    return f"{value} ({word:#x}{', ' * bool(name)}{name})"


def value(program: Program, expression: str, result: int) -> str:
    """What `print` says."""
    if not isinstance(result, bool):
        return f"{expression} = {in_full(program, result)}"
    template = tr_later("{expression}: true") if result else tr_later("{expression}: false")
    return tr(template, expression=expression)


def held_buttons(gba: GBA) -> Iterator[str]:
    names = " + ".join(button_names(gba.keys))
    yield tr("Holding {buttons}.", buttons=names) if names else tr("No button is held.")


def flags(status: int) -> str:
    return " ".join(f"{name}={(status >> (31 - bit)) & 1}" for bit, name in enumerate("NZCV"))


def cpu_state(status: int) -> str:
    facts = [tr("Thumb state") if status & _THUMB else tr("ARM state")]
    facts.append(tr(_MODES.get(status & 31, tr_later("no such mode"))))
    if status & _INTERRUPTS_MASKED:
        facts.append(tr("interrupts masked"))
    return ", ".join(facts)


def registers(program: Program, now: Sequence[int], before: Sequence[int]) -> Iterator[str]:
    """Each register, with what it was at the stop before if that differs."""
    for number, value in enumerate(now[:CPSR]):
        name = label(program, value) if value >= _LEAST_ADDRESS else ""
        meaning = name or (str(signed(value)) if abs(signed(value)) < _LEAST_ADDRESS else "")
        is_changed = number != PC and value != before[number]
        was = tr("was {value}", value=brief(program, before[number])) if is_changed else ""
        yield f"{REGISTERS[number]:<5} {value:#010x}  {meaning:<22} {was}".rstrip()
    was = tr("was {value}", value=flags(before[CPSR])) if (now[CPSR] ^ before[CPSR]) >> 28 else ""
    yield f"flags {flags(now[CPSR]):<34} {was}".rstrip()
    yield f"cpsr  {now[CPSR]:#010x}  {cpu_state(now[CPSR])}"


def changes(program: Program, now: Sequence[int], before: Sequence[int]) -> str:
    """On one line, the registers that differ."""
    parts = [
        f"{REGISTERS[number]} = {brief(program, now[number])}"
        for number in range(PC)
        if now[number] != before[number]
    ]
    if (now[CPSR] ^ before[CPSR]) >> 28:
        parts.append(f"flags {flags(now[CPSR])}")
    if (now[CPSR] ^ before[CPSR]) & 0xFF:
        parts.append(cpu_state(now[CPSR]))
    return ", ".join(parts)


def instruction_text(gba: GBA, address: int) -> str:
    found = backtrace.instruction_at(gba, address)
    return found.text if found else tr("(there is no memory here)")


def memory(gba: GBA, address: int, count: int, size: int) -> Iterator[str]:
    """A table of values. A row ends where a label begins."""
    data, program = gba.read_bytes(address, count * size), gba.program
    starts = {at - address for at in program.labels.values()}
    start = 0
    while start < len(data):
        ends = [at for at in range(start + size, start + 16, size) if at in starts]
        row = data[start : min(ends, default=start + 16)]
        values = [int.from_bytes(row[at : at + size], "little") for at in range(0, len(row), size)]
        digits = " ".join(f"{value:0{2 * size}x}" for value in values)
        if size == 1:
            meaning = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        else:
            meaning = ", ".join(brief(program, value, size).partition(" ")[0] for value in values)
        width = 16 // size * (2 * size + 1)
        name = label(program, address + start)
        yield f"{address + start:#010x}  {name:<16} {digits:<{width}} {meaning}"
        start += len(row)


def _margin(is_next: bool, is_breakpoint: bool) -> str:
    return ("*" if is_breakpoint else " ") + ("=>" if is_next else "  ")


def source(debugger: Debugger, path: Path, first: int, count: int) -> Iterator[str]:
    """Some lines of a file, with an arrow at the next to run and a star at each breakpoint."""
    program = debugger.gba.program
    lines, known = program.sources.lines(path), program.lines
    here = known.get(backtrace.current_frame(debugger.gba).address & ~1)
    starred = {known.get(address) for address in debugger.breakpoint_addresses}
    if not lines:
        message = tr("{path} cannot be read; `disassemble` shows the instructions", path=path)
        raise InputError(message, name="unreadable-source")
    if first > len(lines):
        message = tr_n(
            "{file} has only {count} line",
            "{file} has only {count} lines",
            len(lines),
            file=path.name,
        )
        raise InputError(message, name="line-past-end")
    yield f"{path.name}:"
    for number in range(first, min(first + count, len(lines) + 1)):
        margin = _margin((path, number) == here, (path, number) in starred)
        yield f"{margin}{number:5}  {lines[number - 1].expandtabs()}".rstrip()


def disassembly(debugger: Debugger, address: int, count: int) -> Iterator[str]:
    """What is in memory from an address on, as instructions."""
    gba, starred = debugger.gba, debugger.breakpoint_addresses
    pc, program = gba.machine.pc, gba.program
    for _ in range(count):
        kind = program.kind_at(address)
        thumb = kind == "thumb" or (kind != "arm" and bool((pc & 1) or (address & 2)))
        if (instruction := backtrace.instruction_at(gba, address | thumb)) is None:
            message = tr("there is no memory at {address:#010x}", address=address)
            raise InputError(message, name="no-memory")
        code, decoded, text = instruction
        if (found := program.label_at(address)) and not found[1]:
            yield f"{found[0]}:"
        if kind == "data" and address != (pc & ~1):
            text = f"{'.word' if len(code) == 4 else '.hword'} 0x{code[::-1].hex()}"
        elif decoded.kind in ("branch", "call") and (name := label(program, decoded.target or 0)):
            text += f"  @ {name}"
        margin = _margin(address == (pc & ~1), address in starred)
        yield f"{margin} {address:#010x}  {code[::-1].hex():<8}  {text}"
        address += len(code)


def screenshot(gba: GBA, kind: str, path: Path) -> tuple[np.ndarray, str]:
    """The last whole frame, the "partial" one under way, or video "memory"; and what to say."""
    machine, whole = gba.machine, gba.screen.array
    drawn = machine.lines_drawn
    if not kind:
        return whole, tr("Wrote {path}: the last whole frame.", path=path)
    if kind == "memory":
        message = tr("Wrote {path}: video memory as it is now.", path=path)
        return machine.picture_of_memory(), message
    if not 0 < drawn < hw.HEIGHT:
        return whole, tr("Wrote {path}: the last whole frame, as no other is under way.", path=path)
    dimmed = (whole[drawn:] >> 1) & _HALF_BRIGHT
    return np.concatenate([machine.picture(unfinished=True)[:drawn], dimmed]), tr_n(
        "Wrote {path}: the {count} line drawn so far, above the last frame dimmed.",
        "Wrote {path}: the {count} lines drawn so far, above the last frame dimmed.",
        drawn,
        path=path,
    )
