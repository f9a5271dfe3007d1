"""Gives each cycle to a routine, and notes which instructions ran and which way they went.

While there is a trace, every segment is chosen by `routing.route`, which calls the hooks. Noting
only the reach is no trace: it hears of a segment once, and costs nothing after that.
"""

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine import incidents
from gbakit.machine.chips import dma
from gbakit.machine.core import outline_lookup, regions, scheduler
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.native import compiled, entry, lowest_bit, wide, words_at
from gbakit.machine.records.ir import BODY, TAIL, Segment
from gbakit.machine.records.trace_tables import MOST_NODES, MOST_SPANS, SPARE_SPANS, TIMES, VISITS
from gbakit.machine.state import State
from gbakit.machine.stops import RETURN_TO_HOST, TRACED
from gbakit.machine.trace_format import (
    FELL_THROUGH,
    IN_BIOS,
    IN_CALL,
    IN_DMA,
    IN_INTERRUPT,
    JUMPED,
    REACH,
)
from gbakit.machine.translator import matching

MOST_JUMPS = 4  # in a row that count as calls; each further one takes the place of the last


@compiled
def _owner(m: State, pc: int) -> int:
    """The start of the routine that has an address, or 0. Trace.high is where that ends."""
    t, address = m.trace, outline_lookup.unmirrored(pc)
    if not t.low <= address < t.high:
        after, limit = 0, t.routine_count
        while after < limit:
            middle = (after + limit) >> 1
            if t.starts[middle] <= address:
                after = middle + 1
            else:
                limit = middle
        end = wide(t.ends[after - 1]) if after else 0
        if address < end:
            t.low, t.high, t.owner = t.starts[after - 1], end, t.starts[after - 1]
        else:
            t.low, t.owner = end, 0
            t.high = wide(t.starts[after]) if after < t.routine_count else 2 * WORD
    return t.owner


@compiled
def _child(m: State, caller: int, owner: int) -> int:
    t = m.trace
    parent = wide(t.nodes[caller].path)
    index = (((owner + parent * 0x10003) * 0x3D4D51CB) >> 20) & (2 * MOST_NODES - 1)
    while t.node_table[index]:
        number = wide(t.node_table[index])
        if t.nodes[number].owner == owner and t.nodes[number].parent == parent:
            return number
        index = (index + 1) & (2 * MOST_NODES - 1)
    if t.node_count == MOST_NODES - 1:
        return 0
    t.node_count += 1
    t.node_table[index] = t.node_count
    node, above = t.nodes[t.node_count], parent
    while above and t.nodes[above].owner != owner:
        above = wide(t.nodes[above].parent)
    node.owner, node.parent, node.path = owner, parent, parent if above else t.node_count
    node.interrupts = t.nodes[parent].interrupts | wide(owner == IN_INTERRUPT)
    return t.node_count


@compiled
def _within(m: State, depth: int, pc: int) -> int:
    """The node of an address during a call. A jump on to another routine counts as calling it."""
    t, index, owner = m.trace, depth & (MOST_CALLS - 1), _owner(m, pc)
    level = wide(t.levels[index])
    if not owner and not level:
        owner = IN_BIOS if pc < hw.BIOS_SIZE else hw.ROM << 24
    if not owner or t.nodes[level].owner == owner:
        return level
    above, jumps = level, 0
    while above and above != t.entries[index] and t.nodes[above].owner != owner:
        above, jumps = wide(t.nodes[above].parent), jumps + 1
    if t.nodes[above].owner != owner:
        above = _child(m, level if jumps < MOST_JUMPS else t.nodes[level].parent, owner)
    t.levels[index] = above
    return above


@compiled
def _level(m: State, depth: int) -> int:
    """The node of the call at this depth, given those below it."""
    call = m.call_stack.calls[depth & (MOST_CALLS - 1)]
    site, target = wide(call.site), wide(call.target)
    if call.kind == incidents.INTERRUPT:  # what it interrupts is not its caller
        return _child(m, 0, IN_INTERRUPT)
    caller = 0 if (site & ~1) == RETURN_TO_HOST else _within(m, depth - 1, site)
    if call.kind == incidents.BIOS_CALL:
        word = regions.fetch(m, site)
        is_swi = (word >> 8) == 0xDF if site & 1 else ((word >> 24) & 15) == 15
        number = (word if site & 1 else word >> 16) & 0xFF
        return _child(m, caller, IN_CALL + number if is_swi else IN_BIOS)
    if target < hw.BIOS_SIZE:
        return caller
    owner = _owner(m, target)
    return _child(m, caller, owner if owner else outline_lookup.unmirrored(target))


@compiled
def _current(m: State) -> int:
    """The node of the instruction at pc."""
    t = m.trace
    for depth in range(max(t.known, m.call_stack.depth - MOST_CALLS) + 1, m.call_stack.depth + 1):
        index = depth & (MOST_CALLS - 1)
        t.levels[index] = t.entries[index] = _level(m, depth)
    t.known = m.call_stack.depth
    return _within(m, m.call_stack.depth, m.cpu.pc)


@compiled
def _begin(m: State, start: int, node: int, waits: int, calls: int) -> None:
    """Time belongs to this node from `start` on."""
    t = m.trace
    if t.span_count:
        last = t.spans[t.span_count - 1]
        if last.start == start and not last.calls:
            t.span_count -= 1
    if t.span_count and not calls:
        last = t.spans[t.span_count - 1]
        if last.node == node and last.waits == waits:
            return
    span = t.spans[t.span_count]
    span.start, span.node, span.waits, span.calls = start, node, waits, calls
    t.span_count = min(t.span_count + 1, MOST_SPANS - 1)
    if t.span_count >= MOST_SPANS - SPARE_SPANS:
        scheduler.request_stop(m, TRACED)


@compiled
def _visited(m: State) -> None:
    t, segment = m.trace, m.cache.segments[m.trace.running]
    start = segment.key & WORD
    end = m.cpu.pc if t.cut else start + segment.length * regions.instruction_size(start)
    first, halfwords = regions.locate(m, start & ~1) >> 1, (end - start) >> 1
    if first >= 0 and 0 < halfwords <= min(REACH, t.visit_count - first):
        visits = words_at(t.visits)
        if halfwords > (wide(visits[first]) & REACH):
            visits[first] = (wide(visits[first]) & ~REACH) | halfwords
        visits[first + halfwords - 1] |= FELL_THROUGH if m.cpu.pc == end else JUMPED


@compiled
def reached(m: State, segment: Segment) -> None:
    """Give each halfword of a segment that is about to run a reach of 1."""
    start, visits = segment.key & WORD, words_at(m.trace.visits)
    first = regions.locate(m, start & ~1) >> 1
    if first >= 0 and not segment.key & (TAIL | BODY):
        end = first + ((segment.length * regions.instruction_size(start)) >> 1)
        for index in range(first, min(end, m.trace.visit_count)):
            m.trace.reached += visits[index] == 0
            visits[index] = 1


@entry
def ask_about_all(m: State) -> None:
    """Have `reached` called for each segment when it next runs."""
    for slot in range(1, m.translator.slots_used + 1):
        matching.set_fresh(m, m.cache.segments[slot], -1)


@compiled
def _count_call(m: State) -> None:
    """If the last segment called a routine, or jumped or ran on to its start, say so."""
    t = m.trace
    calls = m.call_stack.depth > t.depth
    if calls or (
        m.call_stack.depth == t.depth and _owner(m, m.cpu.pc) == outline_lookup.unmirrored(m.cpu.pc)
    ):
        node = _current(m)
        if node != t.node or (calls and m.cpu.pc >= hw.BIOS_SIZE):
            _begin(m, m.clock, node, 0, 1)


@compiled
def arrived(m: State) -> None:
    """The CPU has come to pc, from the last segment or from the host."""
    t = m.trace
    t.known = min(t.known, m.call_stack.depth)
    if t.running and m.trace.kinds & VISITS:
        _visited(m)
    if m.trace.kinds & TIMES:
        if t.running:
            _count_call(m)
        elif t.called:
            _begin(m, m.clock, _current(m), 0, 1)
    t.running = t.cut = t.called = 0


@compiled
def runs(m: State, slot: int) -> None:
    """This slot runs next."""
    t = m.trace
    t.running = slot
    if slot and m.trace.kinds & TIMES:
        t.node, t.depth = _current(m), m.call_stack.depth
        _begin(m, m.clock, t.node, 0, 0)


@compiled
def crosses(m: State, slot: int) -> bool:
    """Whether a segment reaches another routine, and so must run an instruction at a time."""
    segment = m.cache.segments[slot]
    _owner(m, m.cpu.pc)
    end = outline_lookup.unmirrored(m.cpu.pc) + segment.length * regions.instruction_size(m.cpu.pc)
    return end > m.trace.high and segment.inputs < 0


@compiled
def waited(m: State, cycles: int) -> None:
    """These last cycles have turned out to be laps of a waiting loop."""
    t = m.trace
    if cycles and m.trace.kinds & TIMES:
        while t.span_count > 1 and t.spans[t.span_count - 1].start > m.clock - cycles:
            t.span_count -= 1
        _begin(m, m.clock - cycles, _current(m), 1, 0)


@compiled
def stalled(m: State) -> None:
    """DMA is about to take the bus, or the CPU to sleep."""
    if not m.trace.kinds & TIMES:
        return
    if m.dma.pending:
        channel = lowest_bit(m.dma.pending) & 3
        caller = m.trace.node if dma.timing(m.io, channel) == dma.NOW else 0
        calls = wide(not m.dma.channels[channel].started)
        _begin(m, m.clock, _child(m, caller, IN_DMA + channel), 0, calls)
    elif m.cpu.asleep:
        _begin(m, m.clock, _current(m), 1, 0)


@compiled
def interrupted(m: State, since: int) -> None:
    """An interrupt is being taken."""
    if m.trace.kinds & TIMES:
        _begin(m, since, _child(m, 0, IN_INTERRUPT), 0, 1)
