"""Where a debugger stops the machine: steps, breakpoints and stores to watched bytes."""

from gbakit import hardware as hw
from gbakit.machine.chips import clock, dma, memory
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu import waits
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.state import IO_AT, PAUSED, ROM_AT, State
from gbakit.machine.watch import incidents
from gbakit.machine.watch import state as watch

SLOWEST_INSTRUCTION = 600  # cycles: sixteen words, at the slowest wait states
SECOND_HALF_OF_BL = 31
SAVE_AT = hw.SRAM << 24  # in place of an offset in State.bytes


@inline
def _is_deep(m: State) -> bool:
    return m.depth > m.step_depth or m.pc < hw.BIOS_SIZE


@inline
def _is_step(m: State) -> bool:
    """Whether the instruction at pc is one of those that `steps` counts."""
    if m.stepping == watch.EVERY:
        return True
    return not _is_deep(m) and not (m.pc & 1 and memory.fetch(m, m.pc) >> 11 == SECOND_HALF_OF_BL)


@inline
def _has_breakpoint(m: State, length: int) -> bool:
    """Among so many instructions from pc on."""
    found, size = False, length * memory.instruction_size(m.pc)
    for index in range(m.breakpoint_count):
        found |= 0 <= m.breakpoints[index] - (m.pc & ~1) < size
    return found


@compiled
def passes(m: State, slot: int) -> bool:
    """While stepping: whether the segment at pc may run whole, since nothing can pause in it."""
    segment = m.segments[slot]
    if m.stepping == watch.EVERY or not _is_deep(m) or _has_breakpoint(m, segment.length):
        m.changed, m.wait.slot = 1, 0  # so that no lap through here is skipped
        return False
    waits.skip(m, slot)
    for index in range(segment.count if m.pause_on_write else 0):
        if cpu.STORE32 <= segment.operations[index].kind <= cpu.SWAP:
            return False
    return m.clock + segment.length * SLOWEST_INSTRUCTION < m.stop_clock


@compiled
def due(m: State) -> bool:
    """While stepping: whether to stop before the instruction at pc."""
    is_step = _is_step(m)
    reasons = watch.STEPPED if is_step and m.steps == 0 else 0
    if m.clock != m.paused_at and _has_breakpoint(m, 1):  # a run may start on a breakpoint
        reasons |= watch.AT_BREAKPOINT
    if reasons:
        m.paused_at = m.clock
        m.paused_for |= reasons
        clock.announce(m, PAUSED)
    if m.news or m.clock >= m.stop_clock:
        return True
    m.steps -= is_step
    return False


@compiled
def _offset(m: State, address: int) -> int:
    """One number for all the mirrors of a byte that can be written; -1 for any other."""
    if 0 <= address - (hw.IO << 24) < hw.IO_SIZE:
        return IO_AT + (address & hw.IO_SIZE - 1)
    if hw.SRAM <= address >> 24 < 16:
        return SAVE_AT + (address & 0xFFFF)
    at = memory.locate(m, address)
    return at if hw.BIOS_SIZE <= at < ROM_AT else -1


@entry
def place_watches(m: State) -> int:
    """Mark the watched bytes and no others. Return how many of the watches are on memory."""
    for at in range(ROM_AT):
        m.marks[at] &= ~watch.WATCHED
    for index in range(m.watch_count):
        watched = m.watches[index]
        start, last = _offset(m, watched.address), _offset(m, watched.address + watched.size - 1)
        if start < 0 or last != start + watched.size - 1:
            return index
        watched.at = start
        for at in range(start, min(last + 1, ROM_AT)):
            m.marks[at] |= watch.WATCHED
    return m.watch_count


@compiled
def _note_dma(m: State, write: watch.Write, at: int) -> None:
    """A channel's addresses are those at which this stretch of its transfer began."""
    channel = m.dma[m.channel]
    control = wide(m.io[(hw.DMA0SAD >> 1) + 6 * m.channel + dma.CONTROL])
    write.is_timed, moved = control >> 12 & 3, at - _offset(m, channel.destination)
    if not dma.STEPS[control >> 7 & 3] and channel.source < hw.ROM << 24:
        write.source = channel.source + (moved & (3 if control & dma.WORDS else 1))
    elif dma.STEPS[control >> 7 & 3] == dma.STEPS[control >> 5 & 3] and abs(moved) < hw.EWRAM_SIZE:
        write.source = channel.source + moved


@compiled
def _note(m: State, write: watch.Write, at: int) -> None:
    write.clock, write.frame, write.pc = m.clock, m.frame, m.pc
    write.site, write.channel, write.depth = incidents.culprit(m), m.channel, m.depth
    write.is_timed = write.source = 0
    if m.channel >= 0:
        _note_dma(m, write, at)
    for index in range(min(m.depth, watch.CALLS_KEPT)):
        write.calls[index] = m.calls[(m.depth - index) % watch.MOST_CALLS]


@compiled
def written(m: State, at: int, size: int, value: int) -> None:
    """A store is about to be made, which may reach a watched byte."""
    for index in range(m.watch_count):
        watched = m.watches[index]
        start, end = max(at, watched.at), min(at + size, watched.at + watched.size)
        if start >= end:
            continue
        old, new = 0, value >> 8 * (start - at) & (1 << 8 * (end - start)) - 1
        for byte in range(end - 1, start - 1, -1):
            held = m.bytes[byte] if byte < ROM_AT else m.save.data[m.save.bank + (byte & 0xFFFF)]
            old = old << 8 | wide(held)
        if old == new and m.changes_only:
            continue
        if m.pause_on_write:
            m.paused_for |= watch.WROTE
            clock.announce(m, PAUSED)
        write = watched.last
        write.address, write.size = watched.address + start - watched.at, end - start
        write.old, write.new = old, new
        _note(m, write, start)


@compiled
def written_to_chip(m: State, address: int, size: int, value: int) -> None:
    """The same for a register or the save memory, which takes one byte at a time."""
    if address >> 24 >= hw.SRAM:
        written(m, _offset(m, address), 1, value >> 8 * (address & size - 1))
    else:
        written(m, _offset(m, address & -size), size, value)
