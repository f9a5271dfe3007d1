"""Cuts code into segments, gives each a slot in Unicorn's memory, and keeps them true to memory."""

from gbakit.machine.chips import clock, memory
from gbakit.machine.cpu import decode, unicorn
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu.state import ALWAYS, EXIT_WORD, SLOT_SHIFT, SLOTS, WORD, Segment
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.state import CODE_FULL, NEVER, PAGE_SHIFT, ROM_AT, State
from gbakit.machine.watch import code
from gbakit.machine.watch.state import CODE

LOAD_PC, NOTHING = 0xE59FF000, 0xE1A00000
EQUAL = 0  # the condition
REGISTERS = 0x7FFF | decode.FLAGS
SPARE_SLOTS = 256  # enough to reach the next stop
# One instruction needs at most 4 operations or 5 words, and a segment's ending 2 words.
OPERATION_ROOM = cpu.MOST_OPERATIONS - 4
WORD_ROOM = EXIT_WORD - 7


@inline
def start(slot: int) -> int:
    """The address of a slot's code. Neighbours are staggered, not to share Unicorn's jump cache."""
    return slot << SLOT_SHIFT | (slot & 15) << 2


@inline
def word_index(slot: int, word: int) -> int:
    """Where a word of a slot is in State.code."""
    return (start(slot) >> 2) + word


@inline
def _find(m: State, key: int) -> int:
    """The slot of a key; a new one is empty."""
    index = key * 0x9E3779B1 >> 16 & 2 * SLOTS - 1
    while m.slot_table[index]:
        slot = wide(m.slot_table[index])
        if m.segments[slot].key == key:
            return slot
        index = index + 1 & 2 * SLOTS - 1
    return _add(m, key, index)


@compiled
def _add(m: State, key: int, index: int) -> int:
    m.slots_used += 1
    m.slot_table[index] = m.slots_used
    segment = m.segments[m.slots_used]
    segment.key, segment.fresh, segment.checked, segment.length = key, -1, -1, 0
    segment.guess = segment.guesses = segment.lead = 0
    segment.keeps = code.keeps(m, key & WORD)
    if m.slots_used >= SLOTS - SPARE_SLOTS:
        clock.announce(m, CODE_FULL)
    return m.slots_used


@inline
def decoded(m: State, key: int) -> int:
    """The slot of a key, with code in it that Unicorn may translate."""
    slot = _find(m, key)
    if not m.segments[slot].length:
        _decode(m, slot, memory.fetch(m, key & WORD))
    return slot


@compiled
def _fits(m: State, segment: Segment, first: int) -> bool:
    """Whether an instruction's operations can run ahead of the ARM code that precedes it."""
    draft = m.draft
    for index in range(first, segment.count):
        op = segment.operations[index]
        if op.kind >= cpu.STORE32 or op.flags:
            return False
        if op.kind == cpu.MULTIPLY:  # the operation only counts cycles
            return op.condition == ALWAYS and not draft.code_writes >> op.rn & 1
    clashes = draft.reads & draft.code_writes | draft.writes & (
        draft.code_reads | draft.code_writes
    )
    return not clashes


@compiled
def _gather(m: State, segment: Segment, word: int) -> None:
    """Take instructions until one ends the segment or must start the next."""
    draft = m.draft
    most = 1 if segment.key & cpu.SINGLE else cpu.MOST_INSTRUCTIONS
    while True:
        count, words, cycles = segment.count, draft.words, draft.cycles
        decode.instruction(m, segment, word)
        if words and segment.count != count and not _fits(m, segment, count):
            segment.count, draft.words, draft.cycles = count, words, cycles
            draft.ending = decode.FALLS_THROUGH
            return
        draft.inputs |= draft.reads & ~draft.written
        draft.written |= draft.writes
        if draft.words != words:
            draft.code_reads |= draft.reads
            draft.code_writes |= draft.writes
        segment.length += 1
        draft.pc = draft.pc + memory.instruction_size(draft.pc) & WORD
        full = segment.count > OPERATION_ROOM or draft.words > WORD_ROOM
        if draft.ending or full or segment.length == most:
            return
        word = memory.fetch(m, draft.pc)


@compiled
def _tail(m: State, segment: Segment) -> None:
    key, size = segment.key, memory.instruction_size(segment.key)
    borrowed = key >> cpu.TAIL_REGISTER_SHIFT
    restores = cpu.RESTORES if key & cpu.TAIL_RESTORES else 0
    decode.operation(m, segment, cpu.MOVE, cpu.SCRATCH, borrowed, 0)
    decode.operation(m, segment, cpu.MOVE, borrowed, cpu.LENT, 0)
    if key & cpu.TAIL_JUMPS:
        decode.jump(m, segment, cpu.SCRATCH, 0, restores)
    elif restores:
        decode.jump(m, segment, cpu.ZERO, m.draft.pc + size, restores)
    segment.length = 1
    m.draft.pc = m.draft.pc + size & WORD


@inline
def _branch(slot: int, word: int, condition: int, target: int) -> int:
    return condition << 28 | 0x0A000000 | word_index(target, -2) - word_index(slot, word) & 0xFFFFFF


@compiled
def _emit_branch(m: State, slot: int, condition: int, target: int) -> None:
    decode.emit(m, _branch(slot, m.draft.words, condition, target))


@compiled
def guess(m: State, slot: int, target: int) -> None:
    """From its next run on, let a segment's indirect jump reach a slot by a direct branch."""
    segment = m.segments[slot]
    segment.guess, segment.guess_key = target, m.segments[target].key
    segment.guesses, segment.lead = min(segment.guesses + 1, 10), 0
    m.code[word_index(slot, segment.guess_word)] = _branch(slot, segment.guess_word, EQUAL, target)
    unicorn.forget(m, slot << SLOT_SHIFT, slot + 1 << SLOT_SHIFT)


@compiled
def _emit_ending(m: State, slot: int) -> None:
    draft, segment = m.draft, m.segments[slot]
    segment.taken = segment.following = segment.link = segment.refill = 0
    if draft.ending < decode.BRANCHES or draft.condition != ALWAYS:
        segment.following = _find(m, draft.pc)
    if draft.ending != decode.JUMPS:
        segment.guess = 0
    if draft.ending == decode.JUMPS:
        segment.guess_word = draft.words
        decode.emit(
            m, _branch(slot, draft.words, EQUAL, segment.guess) if segment.guess else NOTHING
        )
        decode.emit(m, LOAD_PC | 4 * (EXIT_WORD - draft.words - 2))
    elif draft.ending != decode.BRANCHES:
        _emit_branch(m, slot, ALWAYS, segment.following)
    else:
        segment.taken, segment.link = _find(m, draft.target), draft.link
        if not draft.target & cpu.TAIL:
            segment.refill = memory.refill_cycles(m, draft.target)
        # The second of two branches costs Unicorn a block, so the likelier way goes first.
        if draft.condition != ALWAYS and draft.target >= draft.pc:
            _emit_branch(m, slot, draft.condition ^ 1, segment.following)
            _emit_branch(m, slot, ALWAYS, segment.taken)
        else:
            _emit_branch(m, slot, draft.condition, segment.taken)
            if draft.condition != ALWAYS:
                _emit_branch(m, slot, ALWAYS, segment.following)


@compiled
def _waits(m: State, slot: int) -> bool:
    """Whether a segment loops on itself, only reads, and carries nothing from lap to lap."""
    draft, segment = m.draft, m.segments[slot]
    for index in range(segment.count):
        if segment.operations[index].kind >= cpu.STORE32:
            return False
    carried = draft.inputs & (draft.written | decode.FLAGS) & REGISTERS
    return segment.taken == slot and not segment.link and not carried


@compiled
def _choose_handlers(m: State, segment: Segment) -> None:
    for index in range(segment.count):
        op = segment.operations[index]
        near = op.rm == cpu.ZERO and op.writeback == cpu.SINK
        handler = op.kind + cpu.NEAR * near if op.condition == ALWAYS else cpu.CONDITIONAL
        op.handler = m.handlers[handler]
    end = segment.operations[segment.count]
    end.handler, end.before = m.handlers[cpu.END], m.draft.cycles


@compiled
def _decode(m: State, slot: int, first_word: int) -> None:
    draft, segment = m.draft, m.segments[slot]
    had_code = segment.length != 0
    draft.pc, draft.condition, draft.long_call = segment.key & WORD, ALWAYS, -1
    draft.words = draft.cycles = draft.ending = draft.link = 0
    draft.inputs = draft.written = draft.code_reads = draft.code_writes = 0
    segment.count = segment.length = 0
    if segment.key & cpu.TAIL:
        _tail(m, segment)
    else:
        _gather(m, segment, first_word)
    if draft.ending == decode.BRANCHES:
        decode.begin_code(m, segment)
    _choose_handlers(m, segment)
    _emit_ending(m, slot)
    segment.inputs = draft.inputs & 0x7FFF if _waits(m, slot) else -1
    known = m.known_waits[slot & 31]
    if known.slot == slot:
        known.slot = 0
    differs = False
    for index in range(draft.words):
        differs |= m.code[word_index(slot, index)] != draft.code[index]
        m.code[word_index(slot, index)] = draft.code[index]
    if differs and had_code:
        unicorn.forget(m, slot << SLOT_SHIFT, slot + 1 << SLOT_SHIFT)
        m.rewritten = 1


@compiled
def _mark(m: State, segment: Segment) -> None:
    """Mark a segment's bytes in RAM, and those that the CPU has fetched when it stores."""
    start, size = segment.key & WORD & ~1, memory.instruction_size(segment.key)
    end = start + size * segment.length
    for index in range(segment.count):
        op = segment.operations[index]
        if cpu.STORE32 <= op.kind <= cpu.SWAP:
            end = max(end, (op.pc & ~1) + 3 * size)
    for address in range(start, end):
        at = memory.locate(m, address)
        if 0 <= at < ROM_AT:
            m.marks[at] |= CODE


@compiled
def _last_change(m: State, address: int) -> int:
    at = memory.locate(m, address & WORD)
    return m.page_epochs[at >> PAGE_SHIFT] if 0 <= at < ROM_AT else 0


@compiled
def refresh(m: State, slot: int, first_word: int) -> None:
    """Decode a segment that is about to run, and those that Unicorn may go on to from it."""
    segment = m.segments[slot]
    _decode(m, slot, first_word)
    code.arrive(m, segment)
    if not memory.is_fixed(segment.key & WORD):
        _mark(m, segment)
    if segment.taken:
        decoded(m, m.segments[segment.taken].key)
    if segment.following:
        decoded(m, m.segments[segment.following].key)


@compiled
def ready(m: State, key: int) -> int:
    """The slot of a key, made true to memory."""
    slot = _find(m, key)
    segment, address = m.segments[slot], key & WORD
    if segment.checked < m.epoch:
        end = address + memory.instruction_size(key) * (segment.length + 2)
        if segment.checked < max(_last_change(m, address), _last_change(m, end)):
            refresh(m, slot, memory.fetch(m, address))
        segment.checked = NEVER if memory.is_fixed(address) else m.epoch
    segment.fresh = segment.checked if segment.inputs < 0 else -1
    segment.has_run = 1
    return slot


@compiled
def single(m: State, pc: int) -> int:
    """The slot that runs just the instruction at pc, as the CPU fetched it."""
    slot = _find(m, pc | cpu.SINGLE)
    segment = m.segments[slot]
    if m.pipeline_left and m.pipeline_at == pc:
        refresh(m, slot, m.pipeline[0])
        m.pipeline[0] = m.pipeline[1]
        m.pipeline_left -= 1
        m.pipeline_at += memory.instruction_size(pc)
        segment.checked = -1
        return slot
    m.pipeline_left = 0
    return ready(m, segment.key)


@entry
def distrust_code(m: State) -> None:
    """Have every segment decoded again before it next runs."""
    for slot in range(m.slots_used + 1):
        m.segments[slot].fresh = m.segments[slot].checked = -1
