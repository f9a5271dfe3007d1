"""Compares what the CPU is about to run, the first time, with what the source put there."""

from gbakit import hardware as hw
from gbakit.machine.chips import memory
from gbakit.machine.cpu.state import ALWAYS, WORD, Segment
from gbakit.machine.native import U32, compiled, entry, inline, signed, wide
from gbakit.machine.state import ROM_AT, State
from gbakit.machine.watch import incidents
from gbakit.machine.watch import state as watch

LONGEST_LOOP = 256  # bytes
CALL, COUNT_DOWN = 0xEB, 0xE2400001  # the top byte of `bl`, and `sub r0, r0, #1`


@inline
def unmirrored(pc: int) -> int:
    """The address of an instruction, in the first of the cartridge's three windows."""
    address = pc & WORD & ~1
    return hw.ROM << 24 | address % hw.ROM_SIZE if hw.ROM <= address >> 24 < hw.SRAM else address


@compiled
def _search(starts: U32, count: int, address: int) -> int:
    """The last entry that starts at or before an address, or else the first."""
    low, high = 0, count
    while high - low > 1:
        middle = low + high >> 1
        if starts[middle] <= address:
            low = middle
        else:
            high = middle
    return low


@compiled
def _kind(m: State, pc: int) -> int:
    outline = m.outline
    return wide(outline.run_kinds[_search(outline.run_starts, outline.run_count, unmirrored(pc))])


@compiled
def keeps(m: State, pc: int) -> int:
    """The registers that the routine which starts here promises to leave alone."""
    outline, address = m.outline, unmirrored(pc)
    index = _search(outline.contract_starts, outline.contract_count, address)
    return wide(outline.contract_keeps[index]) if outline.contract_starts[index] == address else 0


@entry
def read_contracts(m: State) -> None:
    """The outline is new, and there may be segments from an earlier console."""
    for slot in range(1, m.slots_used + 1):
        m.segments[slot].keeps = keeps(m, m.segments[slot].key & WORD)


@compiled
def _is_empty(m: State, pc: int) -> bool:
    """Whether an address is in RAM that nothing has put code in."""
    at = memory.locate(m, pc & ~1)
    if not hw.BIOS_SIZE <= at < ROM_AT:
        return False
    blank = memory.fetch(m, pc) == 0 and memory.fetch(m, pc + memory.instruction_size(pc)) == 0
    return blank or m.marks[at] & watch.UNWRITTEN != 0


@compiled
def can_run(m: State, pc: int) -> bool:
    """Whether there is code of pc's state there, as far as is known."""
    if pc < hw.BIOS_SIZE:
        return pc == watch.HANDLER_RETURN
    kind = _kind(m, pc)
    fits = kind == watch.UNKNOWN or kind == 1 + (pc & 1)
    return fits and memory.fetch(m, pc) >= 0 and not _is_empty(m, pc)


@inline
def _keeps_flags(word: int) -> bool:
    """Whether an ARM instruction leaves the flags alone, and goes on to the next."""
    group, to_pc = word >> 25 & 7, word >> 12 & 15 == 15
    if group == 0 and word & 0x90 == 0x90:  # a halfword, or a multiplication
        return word & 0x60 != 0 or not word >> 20 & 1
    if group < 2:
        return not (word >> 20 & 1 or to_pc or word >> 23 & 3 == 2)
    return not to_pc if group < 4 else group == 4 and not word >> 15 & 1


@compiled
def _check_loop(m: State, pc: int) -> None:
    """An ARM instruction may branch back on flags that nothing in the loop sets for it."""
    word = memory.fetch(m, pc)
    start = pc + 8 + 4 * signed(word, 24)
    if word >> 24 & 15 != 10 or word >> 28 >= ALWAYS or not 0 < pc - start <= LONGEST_LOOP:
        return
    address = pc - 4
    while address >= start and _keeps_flags(memory.fetch(m, address)):
        address -= 4
    if address < start:
        incidents.report_at(m, watch.FLAGS_NOT_SET, pc, pc, start, 0, 0)
        return
    last, earlier = memory.fetch(m, pc - 4), memory.fetch(m, address)
    is_spent = earlier >> 23 == word >> 23 or earlier >> 24 == CALL  # as by an inner loop's branch
    if is_spent and last == COUNT_DOWN | (last >> 12 & 15) * 0x11000:
        incidents.report_at(m, watch.FLAGS_NOT_SET, pc, pc, start, 0, address)


@compiled
def _check_suspects(m: State, start: int, end: int) -> None:
    for index in range(m.outline.suspect_count):
        pc = wide(m.outline.suspects[index])
        if start <= pc < end:
            incidents.report_at(m, watch.SUSPECT, pc, pc, 0, 0, 0)


@compiled
def arrive(m: State, segment: Segment) -> None:
    """A segment is about to run. The incident is at the instruction that led to what is wrong."""
    pc, size = segment.key, memory.instruction_size(segment.key)
    if not m.checking or not hw.BIOS_SIZE <= pc <= WORD or memory.fetch(m, pc) < 0:
        return
    before = m.segments[m.previous if m.previous else m.last]
    came = (before.key & WORD) + memory.instruction_size(before.key) * (wide(before.length) - 1)
    if _is_empty(m, pc):
        incidents.report_at(m, watch.NOT_CODE, pc, came & WORD, pc, 0, watch.UNKNOWN)
        return
    _check_suspects(m, pc, pc + size * segment.length)
    if size == 4:
        _check_loop(m, pc + 4 * segment.length - 4)
    was = _kind(m, came & WORD)
    for ahead in range(segment.length if m.outline.run_count else 0):
        kind = _kind(m, pc)
        if kind != watch.UNKNOWN and kind != 1 + (pc & 1) and not kind == was == watch.DATA:
            incidents.report_at(m, watch.NOT_CODE, pc, came & WORD, pc, ahead, kind)
            if kind != watch.DATA:
                return
        came, was, pc = pc, kind, pc + size
