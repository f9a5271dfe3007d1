"""Whether any code that can still run may store to some addresses.

What is missing from a set-up may only be waiting for a later scene. If no such store is left to
come, it is missing for good. In doubt the answer is that one may come.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gbakit import hardware as hw
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.picture.register_stores import follow_constants
from gbakit.program import Program
from gbakit.program.instructions import Instruction
from gbakit.program.own_files import is_library

_MOST_FOLLOWED = 1000  # instructions
_LONG_LOOP = 8  # frames
_MOST_KNOWN = 64  # sets of entries of one program
_TABLE_BYTES = 256  # of data that the code points to, which may hold addresses
_CHARBLOCK_BYTES = 0x4000
_DMA = range((hw.IO << 24) + hw.DMA0SAD, (hw.IO << 24) + hw.DMA_END)
_FIRST_COPYING_CALL, _RAM_RESET = 0x0B, 0x01


class _Stores(NamedTuple):
    """What some code stores to. The bases of the last two are not known."""

    constants: set[int]
    fixed: list[range]
    offsets: list[range]
    roams: bool  # a pointer moves or is indexed, or DMA or the BIOS copies


_known: WeakKeyDictionary[Program, dict[frozenset[int], _Stores | None]] = WeakKeyDictionary()
_of_moments: WeakKeyDictionary[IncidentContext, tuple[set[int], frozenset[int]]]
_of_moments = WeakKeyDictionary()


def may_store(ctx: IncidentContext, start: int, size: int = 2) -> bool:
    """Without the source, any store may come."""
    if not ctx.program.sources.files:
        return True
    if ctx not in _of_moments:
        variables = _variables(ctx)
        _of_moments[ctx] = variables, _entries(ctx, variables)
    (variables, entries), known = _of_moments[ctx], _known.setdefault(ctx.program, {})
    if entries not in known:
        if len(known) >= _MOST_KNOWN:
            known.clear()
        known[entries] = _scan(ctx, entries)
    stores, wanted = known[entries], range(start, start + size)
    if stores is None or any(_overlap(one, wanted) for one in stores.fixed):
        return True
    running = [dma.destination for dma in map(ctx.dma, range(4)) if dma.is_on]
    if any(_leads_to(pointer, wanted) for pointer in running):
        return True
    in_bios = ctx.registers[hw.PC] < hw.BIOS_SIZE  # whose own values are in the other registers
    pointers = {*stores.constants, *ctx.registers[4 * in_bios : hw.SP - in_bios], *variables}
    pointers = {pointer for pointer in pointers if (pointer >> 24) == (start >> 24)}
    if stores.roams and any(_leads_to(pointer, wanted) for pointer in pointers):
        return True
    return any(
        _overlap(range(pointer + one.start, pointer + one.stop), wanted)
        or ((start >> 24) != hw.IO and _leads_to(pointer, wanted))
        for pointer in pointers
        for one in stores.offsets
    )


def may_be_setting_up(ctx: IncidentContext, *offsets: int) -> bool:
    """Whether a program is too busy to wait, and may yet store to one of these registers."""
    if ctx.machine.idle_cycles or not ctx.program.runs:
        return False
    addresses = [(hw.IO << 24) + offset for offset in offsets]
    return any(may_store(ctx, at) and not _is_stored_in_laps(ctx, at) for at in addresses)


def _is_stored_in_laps(ctx: IncidentContext, address: int) -> bool:
    """Whether one instruction has gone on storing to a register over many frames."""
    write = ctx.machine.provenance.last_write(address)
    return bool(write and write.frame - write.writer.first_cycle // hw.FRAME_CYCLES >= _LONG_LOOP)


def _overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def _leads_to(pointer: int, wanted: range) -> bool:
    """Whether a copy from a pointer on, or an index added to it, may well reach some addresses."""
    area = wanted.start >> 24
    if area == hw.IO:
        return wanted.start - 0x20 <= pointer < wanted.stop or pointer == area << 24
    if area != hw.VRAM:
        return (pointer >> 24) == area
    bases = hw.VRAM << 24, (hw.VRAM << 24) + hw.TILE_SPRITES * (wanted.start >> 16 & 1)
    return pointer in bases or wanted.start - _CHARBLOCK_BYTES <= pointer < wanted.stop


def _variables(ctx: IncidentContext) -> set[int]:
    """The addresses that are held in variables or on the stack."""
    parts = [(one.address, one.size) for one in ctx.program.sections if one.address < hw.IO << 24]
    top = ctx.registers[hw.SP]
    end = hw.USER_STACK if top <= hw.USER_STACK else hw.IRQ_HANDLER
    parts.append((top, max(0, min(end - top, hw.IWRAM_SIZE))))
    return _addresses_in(b"".join(ctx.code.read(at & ~3, size & ~3) for at, size in parts))


def _addresses_in(data: bytes) -> set[int]:
    words = np.frombuffer(data, np.uint32, len(data) // 4)
    return set(words[(words >= hw.EWRAM << 24) & (words < hw.EEPROM << 24)].tolist())


def _entries(ctx: IncidentContext, variables: set[int]) -> frozenset[int]:
    """Where the CPU is and will return to, the handler, and the routines that variables name."""
    starts = {routine.start for routine in ctx.program.routines}
    entries = {ctx.registers[hw.PC], ctx.code.number(hw.IRQ_HANDLER)}
    entries |= {call.back for call in ctx.calls if ctx.label_on(call.target) != "main"}
    entries |= {address for address in variables if (address & ~1) in starts}
    return frozenset(address for address in entries if address >= hw.BIOS_SIZE)


def _reachable(ctx: IncidentContext, entries: frozenset[int]) -> list[Instruction] | None:
    """With what it calls or takes the address of. None if that is too much, or is not plain."""
    program, code = ctx.program, ctx.code
    seen: dict[int, Instruction] = {}
    waiting = list(entries)
    while waiting:
        if (address := waiting.pop()) in seen or program.kind_at(address & ~1) == "data":
            continue
        if len(seen) == _MOST_FOLLOWED or not program.kind_at(address & ~1):
            return None
        seen[address] = found = code.at(address)
        if found.kind in ("branch", "call") and found.target is not None:
            waiting.append(found.target)
        elif found.jumps and not _is_plain_jump(ctx, found):
            return None
        elif (value := code.constant(found)) and program.kind_at(value & ~1) in ("arm", "thumb"):
            waiting.append(value | (program.kind_at(value & ~1) == "thumb"))
        if not found.jumps or found.is_conditional or code.is_call(found):
            waiting.append(found.following)
    return [seen[address] for address in sorted(seen)]


def _is_plain_jump(ctx: IncidentContext, found: Instruction) -> bool:
    """A return; or the library's jump to a routine that the program has handed to it."""
    if found.pops or found.reads == {hw.LR} or ctx.code.before(found.address).pops:
        return True
    routine = ctx.program.routine_at(found.address & ~1)
    return bool(routine and routine.path and is_library(ctx.program, routine.path))


def _is_text(ctx: IncidentContext, found: Instruction) -> bool:
    """Whether it is of the library's text, which keeps to its own parts of VRAM."""
    routine = ctx.program.routine_at(found.address & ~1)
    path = routine.path if routine and routine.name.startswith("text_") else None
    return path is not None and is_library(ctx.program, path)


def _scan(ctx: IncidentContext, entries: frozenset[int]) -> _Stores | None:
    body = _reachable(ctx, entries)
    if not body or any(found.bios_call == _RAM_RESET for found in body):
        return None
    stores = _Stores(set(), [], [], False)
    joins = {found.target for found in body if found.kind in ("branch", "call")}
    known: dict[int, int] = {}
    following, roams = 0, False
    for found in body:
        if found.address in joins or found.address != following:
            known.clear()
        if found.is_store and found.base != hw.SP:
            roams |= _note_store(found, known, stores)
        roams |= (found.bios_call or 0) >= _FIRST_COPYING_CALL
        follow_constants(ctx.code, found, known)
        values = {*known.values(), ctx.code.constant(found) or 0}
        in_vram = {value for value in values if (value >> 24) == hw.VRAM}
        stores.constants.update(values - in_vram if in_vram and _is_text(ctx, found) else values)
        following = found.following
    for table in [value for value in stores.constants if (value >> 24) >= hw.ROM]:
        size = min(ctx.program.room_at(table) or 0, _TABLE_BYTES)
        stores.constants.update(_addresses_in(ctx.code.read(table & ~3, size)))
    return stores._replace(roams=roams or any(value in _DMA for value in stores.constants))


def _note_store(found: Instruction, known: dict[int, int], stores: _Stores) -> bool:
    """Add a store. True if it may reach further than its base and its offset say."""
    size, first = found.width * max(1, len(found.moved)), found.offset or 0
    if found.second is not None or found.direction not in ("", "ia"):
        return True
    if found.base not in known or found.base is None:
        stores.offsets.append(range(first, first + size))
        return found.base in found.writes or first >= hw.DMA0SAD
    base = known[found.base]
    span = range(base + (0 if found.base in found.writes else first), base + first + size)
    stores.fixed.append(span)
    return _overlap(span, _DMA)
