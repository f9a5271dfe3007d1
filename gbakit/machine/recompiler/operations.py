"""Writes a segment's operations as LLVM's code, for the regions that each has been seen to reach.

An access goes ahead only where the fast path of cpu/accesses.py would have. Otherwise the code
returns before it has changed anything, and the operation's own handler does it.
"""

from typing import Any, NamedTuple

from gbakit import hardware as hw
from gbakit.machine import marks
from gbakit.machine.core import prefetch, regions
from gbakit.machine.cpu.execute import multiplier_cycles
from gbakit.machine.memory_map import PAGE_SHIFT, ROM_AT
from gbakit.machine.recompiler.arithmetic import shift_by_constant
from gbakit.machine.recompiler.cpu_path import MARKS, MEMORY, STATE, CpuPath
from gbakit.machine.recompiler.hot_segments import HotSegment, Op
from gbakit.machine.recompiler.symbolic import (
    Number,
    Value,
    compare,
    resize,
    select,
    widen,
    within,
    word,
)
from gbakit.machine.records import ir
from gbakit.machine.records.ir import SIZES
from gbakit.machine.records.machine_parts import Region
from gbakit.machine.state import State
from gbakit.machine.system.bus import slow_marks

SIMPLE = (ir.SET, ir.SUM, ir.LITERAL, ir.MULTIPLY, ir.SHIFT, ir.MOVE)
UNWRITTEN = marks.UNWRITTEN * marks.EACH_BYTE
SLOWEST_WORD = 32  # cycles, in any region
REGIONS, PAGES = State.offset("bus", "regions"), State.offset("provenance", "pages")
ROM_SIZE = State.offset("rom_size")
# The rules that compiled code follows, which here work on values that may not be known yet.
RULES: Any = prefetch


class Access(NamedTuple):
    """An access that the fast path can make."""

    at: Number  # in State.bytes
    first_cycles: Number
    next_cycles: Number
    is_cartridge: Number
    clears_marks: bool = False  # it is often the first store to its bytes, as in clearing RAM


def can_write(op: Op) -> bool:
    """Whether recompiled code ever does an operation itself."""
    return op.kind in SIMPLE or (
        op.kind in SIZES and op.seen & ~ir.SEEN_FOLLOWED != 0 and not op.flags
    )


def _marks(path: CpuPath, at: Number, span: int, slow: int) -> Number:
    """Not 0 if one of so many bytes has one of a word of marks."""
    listing = path.listing
    if span <= 4:
        return word(listing.load(MARKS, at, 8 * span)) & slow
    start, found = listing.pointer(MARKS, at), word(0)
    for offset in range(0, span, 8):
        found |= listing.load(start, min(offset, span - 8), 64)
    return word(compare("ne", found & ((slow << 32) | slow), 0))


def _cycles(packed: int, size: int) -> tuple[int, int]:
    first, following = packed.to_bytes(4, "little")[2 * (size == 4) :][:2]
    return first, following


def _locate(
    path: CpuPath, segment: HotSegment, op: Op, address: Number, span: int, place: int
) -> Access:
    """`bus.plain` and `bus.plain_words`. Leave if the access is not plain, or in another region."""
    size, stores = SIZES[op.kind], op.kind >= ir.STORE32
    seen, listing = op.seen & ~ir.SEEN_FOLLOWED, path.listing
    clears = stores and segment.slow_runs * 2 > segment.runs
    slow = slow_marks(size, stores) & hw.WORD & ~(UNWRITTEN * clears)
    area = {ir.SEEN_EWRAM: hw.EWRAM, ir.SEEN_IWRAM: hw.IWRAM}.get(seen)
    if area:
        length = int(regions.SIZES[area])
        offset = address & (length - size)
        at = offset + int(regions.BASES[area])
        faults = (address ^ (area << 24)) & (0xFF000000 | (size - 1))
        is_plain = compare("eq", faults | _marks(path, at, span, slow), 0)
        if span > size:
            path.leave_unless(compare("ule", offset, length - span), place)
        path.leave_unless(is_plain, place)
        cycles = _cycles(segment.ewram_cycles, size) if area == hw.EWRAM else (1, 1)
        return Access(at, *cycles, 0, clears)
    if span > size:
        is_one_burst = compare(
            "ule", address & (regions.BURST_BYTES - 1), regions.BURST_BYTES - span
        )
        path.leave_unless(is_one_burst, place)
    misaligned = address & (size - 1)
    if seen == ir.SEEN_ROM and not stores:
        offset = word(address - (hw.ROM << 24))
        end = widen(offset | (misaligned << 30)) + span
        path.leave_unless(compare("sle", end, listing.load(STATE, ROM_SIZE, 64)), place)
        return Access(offset + ROM_AT, *_cycles(segment.rom_cycles, size), 1)
    region = listing.pointer(STATE, (address >> 24) * Region.dtype().itemsize + REGIONS)

    def read(field: str, bits: int = 32) -> Value:
        return listing.load(region, Region.offset(field), bits)

    offset = address & read("mask")
    limit = read(("byte_writable" if size == 1 else "writable") if stores else "readable")
    path.leave_unless(compare("ule", (offset | (misaligned << 30)) + span, limit), place)
    at = offset + read("base")
    marked = at if stores else select(compare("ult", at, ROM_AT), at, 0)
    path.leave_unless(compare("eq", _marks(path, marked, span, slow), 0), place)
    names = ("first32", "next32") if size == 4 else ("first16", "next16")
    first, following = (within(widen(read(name, 8)), 1, SLOWEST_WORD) for name in names)
    return Access(at, first, following, 0 if stores else compare("eq", address >> 27, 1), clears)


def _tell_of_store(path: CpuPath, op: Op, at: Number, span: int, place: int) -> None:
    """`hooks.follows_stores`, and then `hooks.may_store_quickly`."""
    listing = path.listing
    page = listing.load(listing.pointer(STATE, PAGES), at >> PAGE_SHIFT, 8)
    is_ignored = page.apply("icmp eq", page, 0)
    if not op.seen & ir.SEEN_FOLLOWED:
        path.leave_unless(is_ignored, place)
        return
    path.store_registers()
    tell, onward = listing.name(), listing.name()
    listing.branch(is_ignored, onward, tell, is_likely=True)
    listing.begin(tell)
    path.leave_unless(path.call("recompiled_store", op.pc, at, span) ^ 1, place)
    listing.jump(onward)
    listing.begin(onward)


def _spend(path: CpuPath, op: Op, cycles: Number, is_cartridge: Number) -> None:
    """`prefetch.spend`."""
    path.spend(cycles)
    if not op.longest_lead:
        path.lead = 0
        return
    stall, lead = word(0), word(op.out_of_sequence)
    if isinstance(is_cartridge, Value) or is_cartridge:
        stall = RULES.stall(int(prefetch.STALLS[op.halfword_cycles]), path.lead)
    if isinstance(is_cartridge, Value) or not is_cartridge:
        lead = RULES.lead_after(path.lead, cycles, op.longest_lead)
    path.spend(select(is_cartridge, stall, 0, 64))
    lead = select(is_cartridge, op.out_of_sequence, lead, 64)
    path.lead = within(lead, op.out_of_sequence, op.longest_lead)


def _transfer(path: CpuPath, segment: HotSegment, op: Op, place: int) -> None:
    size, stores = SIZES[op.kind], op.kind >= ir.STORE32
    base = path.read(op.rn)
    if op.kind in (ir.LOAD_MANY, ir.STORE_MANY):
        listed = [number for number in range(ir.SCRATCH + 1) if (op.registers >> number) & 1]
        address, moved = word(base + op.constant), base + op.scale if op.writeback != ir.SINK else 0
    else:
        moved = word(base + (path.read(op.rm) * op.scale + op.constant))
        listed, address = [op.rd], moved if op.indexed else base
    access = _locate(path, segment, op, address, size * len(listed), place)
    if stores:
        _tell_of_store(path, op, access.at, size * len(listed), place)
    for index in range(len(listed) if access.clears_marks else 0):
        marked = path.listing.pointer(MARKS, access.at)
        kept = path.listing.load(marked, 4 * index, 8 * size) & ~UNWRITTEN
        path.listing.store(marked, 4 * index, 8 * size, kept)
    start = path.listing.pointer(MEMORY, access.at)
    for index, register in enumerate(listed if stores else ()):
        path.listing.store(start, 4 * index, 8 * size, path.read(register))
    path.write(op.writeback, moved)
    for index, register in enumerate(() if stores else listed):
        value = path.listing.load(start, 4 * index, 8 * size)
        path.write(register, resize(value, 32, op.kind in (ir.LOAD_SIGNED16, ir.LOAD_SIGNED8)))
    cycles = access.first_cycles + access.next_cycles * (len(listed) - 1) + (not stores)
    _spend(path, op, cycles, access.is_cartridge)


def _perform(path: CpuPath, segment: HotSegment, op: Op, place: int) -> None:
    if op.kind in SIZES:
        _transfer(path, segment, op, place)
    elif op.kind == ir.MULTIPLY:
        multiplier: Any = widen(path.read(op.rn))
        _spend(path, op, op.constant + multiplier_cycles(multiplier, op.scale), 0)
    elif op.kind == ir.SHIFT:
        shifted, _ = shift_by_constant(path, path.read(op.rn), op.constant & 3, op.constant >> 2)
        path.write(op.rd, shifted)
    else:
        path.write(op.rd, path.read(op.rn) + (path.read(op.rm) * op.scale + op.constant))
        if op.kind == ir.LITERAL:
            _spend(path, op, op.scale, 1)


def fetch(path: CpuPath, op: Op) -> None:
    """The cycles before an operation, as in `execute.perform`."""
    saved = RULES.saved(path.lead, op.before, op.slack)
    path.spend(op.before)
    path.spend(0 - saved)
    path.lead -= saved
    if op.before and isinstance(path.lead, Value):
        path.lead = within(path.lead, 0, prefetch.HALFWORDS * prefetch.SLOWEST_HALFWORD)


def write_operation(path: CpuPath, segment: HotSegment, op: Op, place: int) -> bool:
    """Add an operation to a path, after its `fetch`. False if that ends the path."""
    passes, listing = path.passes(op.condition), path.listing
    if not can_write(op):
        if op.condition == hw.ALWAYS:
            path.leave(place)
            return False
        path.leave_unless(passes ^ 1, place, is_likely=False)
    elif isinstance(passes, Value):
        path.store_registers()
        done, before, perform, onward = path.fork(), listing.block, listing.name(), listing.name()
        listing.branch(passes, perform, onward)
        listing.begin(perform)
        _perform(done, segment, op, place)
        done.settle(path.cycles)
        after = listing.block
        listing.jump(onward)
        listing.begin(onward)
        path.join(done, before, after)
    elif passes:
        _perform(path, segment, op, place)
    return True
