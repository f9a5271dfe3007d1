"""Cuts code into segments, and gives each a slot in Unicorn's memory."""

from gbakit import hardware as hw
from gbakit.hardware import ALWAYS, WORD
from gbakit.machine.core import outline_lookup, prefetch, regions, scheduler, unicorn
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.records import handlers, ir
from gbakit.machine.records.ir import (
    EXIT_WORD,
    PATCHED_OFTEN,
    SLOT_SHIFT,
    SLOTS,
    Operation,
    Segment,
)
from gbakit.machine.state import State
from gbakit.machine.stops import CODE_FULL, NEVER
from gbakit.machine.translator import decode, matching

LOAD_PC, NOTHING = 0xE59FF000, 0xE1A00000
EQUAL = 0  # the condition
SUBTRACT = 0xE2500000  # subs with a number
WHILE_POSITIVE = sum(1 << condition for condition in (1, 2, 5, 8, 10, 12))  # ne cs pl hi ge gt
REGISTERS = 0x7FFF | decode.FLAGS
CHECKED = 48  # a bit of a `setting`
SPARE_SLOTS = 256  # enough to reach the next stop
# One instruction needs at most 4 operations or 5 words, and a segment's ending 2 words.
OPERATION_ROOM = ir.MOST_OPERATIONS - 4
WORD_ROOM = EXIT_WORD - 7


@inline
def start(slot: int) -> int:
    """The address of a slot's code. Neighbours are staggered, not to share Unicorn's jump cache."""
    return (slot << SLOT_SHIFT) + 4 + ((slot & 15) << 2)


@inline
def past_hook(slot: int) -> int:
    """Where to send Unicorn if a slot's operations are done: an empty word before its code."""
    return start(slot) - 4


@inline
def word_index(slot: int, word: int) -> int:
    """Where a word of a slot is in State.cache.code."""
    return (start(slot) >> 2) + word


@inline
def find(m: State, key: int) -> int:
    """The slot of a key; a new one is empty."""
    index = ((key * 0x9E3779B1) >> 16) & (2 * SLOTS - 1)
    while m.cache.slot_table[index]:
        slot = wide(m.cache.slot_table[index])
        if m.cache.segments[slot].key == key:
            return slot
        index = (index + 1) & (2 * SLOTS - 1)
    return _add(m, key, index)


@compiled
def _add(m: State, key: int, index: int) -> int:
    m.translator.slots_used += 1
    m.cache.slot_table[index] = m.translator.slots_used
    segment = m.cache.segments[m.translator.slots_used]
    segment.key, segment.fresh, segment.checked, segment.length = key, -1, -1, 0
    segment.setting = -1
    segment.guess = segment.guesses = segment.lead = segment.patches = 0
    segment.digest = segment.translation = segment.entry = segment.runs = 0
    for number in range(ir.MOST_OPERATIONS):
        segment.operations[number].seen = 0
    segment.keeps = outline_lookup.keeps(m, key & WORD)
    if m.translator.slots_used >= SLOTS - SPARE_SLOTS:
        scheduler.request_stop(m, CODE_FULL)
    return m.translator.slots_used


@inline
def decoded(m: State, key: int) -> int:
    """The slot of a key, with code in it that Unicorn may translate."""
    slot = find(m, key)
    if not m.cache.segments[slot].translation and not m.cache.segments[slot].length:
        translate(m, slot, regions.fetch(m, key & WORD))
    return slot


@compiled
def _fits(m: State, segment: Segment, first: int) -> bool:
    """Whether an instruction's operations can run ahead of the ARM code that precedes it."""
    draft = m.cache.draft
    for index in range(first, segment.count):
        op = segment.operations[index]
        if op.kind >= ir.STORE32 or op.flags:
            return False
        if op.kind == ir.LITERAL and op.rd == ir.SINK:
            return True
        if op.kind == ir.MULTIPLY:  # the operation only counts cycles
            return op.condition == ALWAYS and not (draft.code_writes >> op.rn) & 1
    clashes = (draft.reads & draft.code_writes) | (
        draft.writes & (draft.code_reads | draft.code_writes)
    )
    return not clashes


@inline
def _accesses(op: Operation) -> int:
    is_block = op.kind == ir.LOAD_MANY or op.kind == ir.STORE_MANY
    return wide(op.rd) if is_block else 1 + (op.kind == ir.SWAP)


@compiled
def _longest(m: State, segment: Segment) -> int:
    """The most cycles that the instructions so far take, with their data in the usual regions."""
    access, cycles = regions.slowest_access(m), m.cache.draft.cycles
    cycles -= prefetch.out_of_sequence(m, segment.key & WORD)
    for index in range(segment.count):
        op = segment.operations[index]
        cycles += op.before
        if ir.LITERAL <= op.kind <= ir.SWAP:
            cycles += _accesses(op) * access + 2 - op.out_of_sequence
    return cycles


@compiled
def longest_from_here(m: State, segment: Segment) -> int:
    """Its `longest`, less what the registers show of where its data is, as it is about to run."""
    cycles, access, unknown = wide(segment.longest), regions.slowest_access(m), 0
    last = (segment.key & WORD) + regions.instruction_size(segment.key) * (segment.length - 1)
    for index in range(segment.count):
        op = segment.operations[index]
        is_transfer = ir.LOAD32 <= op.kind <= ir.LOAD_MANY or ir.STORE32 <= op.kind <= ir.SWAP
        if is_transfer and op.pc != last and not ((unknown >> op.rn) | (unknown >> op.rm)) & 1:
            r = unicorn.registers(m)
            address = r[op.rn] + ((op.constant + wide(r[op.rm]) * op.scale) & op.indexed)
            cycles -= _accesses(op) * (access - regions.access_cycles(m, address, 4))
            if op.halfword_cycles and not regions.is_cartridge(address & WORD):
                cycles -= 1 - op.out_of_sequence
        if op.kind == ir.LOAD_MANY:
            unknown |= op.registers
        elif not ir.STORE32 <= op.kind <= ir.STORE_MANY:
            unknown |= 1 << op.rd
    return cycles


@compiled
def _gather(m: State, segment: Segment, word: int) -> None:
    """Take instructions until one ends the segment or must start the next."""
    draft = m.cache.draft
    most, longest = 1 if segment.key & ir.SINGLE else ir.MOST_INSTRUCTIONS, 0
    while True:
        count, words = segment.count, draft.words
        cycles, slack, lead = draft.cycles, draft.slack, draft.lead
        decode.instruction(m, segment, word)
        if words and segment.count != count and not _fits(m, segment, count):
            segment.count, draft.words = count, words
            draft.cycles, draft.slack, draft.lead = cycles, slack, lead
            draft.ending = decode.FALLS_THROUGH
            return
        segment.longest = longest
        longest = _longest(m, segment)
        draft.inputs |= draft.reads & ~draft.written
        draft.written |= draft.writes
        if draft.words != words:
            draft.code_reads |= draft.reads
            draft.code_writes |= draft.writes
        segment.length += 1
        draft.pc = (draft.pc + regions.instruction_size(draft.pc)) & WORD
        full = segment.count > OPERATION_ROOM or draft.words > WORD_ROOM
        if draft.ending or full or segment.length == most:
            return
        word = regions.fetch(m, draft.pc)


@compiled
def _tail(m: State, segment: Segment) -> None:
    key, size = segment.key, regions.instruction_size(segment.key)
    borrowed = key >> ir.TAIL_REGISTER_SHIFT
    restores = ir.RESTORES if key & ir.TAIL_RESTORES else 0
    decode.operation(m, segment, ir.MOVE, ir.SCRATCH, borrowed, 0)
    decode.operation(m, segment, ir.MOVE, borrowed, ir.LENT, 0)
    if key & ir.TAIL_JUMPS:
        decode.jump(m, segment, ir.SCRATCH, 0, restores)
    elif restores:
        decode.jump(m, segment, ir.ZERO, m.cache.draft.pc + size, restores)
    segment.length = 1
    m.cache.draft.pc = (m.cache.draft.pc + size) & WORD


@inline
def _branch(slot: int, word: int, condition: int, target: int) -> int:
    distance = word_index(target, -2) - word_index(slot, word)
    return (condition << 28) | 0x0A000000 | (distance & 0xFFFFFF)


@compiled
def _emit_branch(m: State, slot: int, condition: int, target: int) -> None:
    decode.emit(m, _branch(slot, m.cache.draft.words, condition, target))


@compiled
def guess(m: State, slot: int, target: int) -> None:
    """From its next run on, let a segment's indirect jump reach a slot by a direct branch."""
    segment = m.cache.segments[slot]
    segment.guess, segment.guess_key = target, m.cache.segments[target].key
    segment.guesses, segment.lead = min(segment.guesses + 1, 10), 0
    m.cache.code[word_index(slot, 0)] = _branch(slot, 0, EQUAL, target)
    unicorn.forget(m, slot << SLOT_SHIFT, (slot + 1) << SLOT_SHIFT)


@compiled
def _emit_ending(m: State, slot: int) -> None:
    draft, segment = m.cache.draft, m.cache.segments[slot]
    segment.taken = segment.following = segment.link = segment.refill = 0
    segment.stalls = 0
    if draft.ending < decode.BRANCHES or draft.condition != ALWAYS:
        segment.following = find(m, draft.pc | (segment.key & ir.SINGLE))
    if draft.ending != decode.JUMPS:
        segment.guess = 0
    if draft.ending == decode.JUMPS:  # which is an operation, so no arithmetic comes before it
        decode.emit(m, _branch(slot, 0, EQUAL, segment.guess) if segment.guess else NOTHING)
        decode.emit(m, LOAD_PC | (4 * (EXIT_WORD - draft.words - 2)))
    elif draft.ending != decode.BRANCHES:
        _emit_branch(m, slot, ALWAYS, segment.following)
    else:
        segment.taken, segment.link = find(m, draft.target), draft.link
        if not draft.target & ir.TAIL:
            segment.refill = regions.refill_cycles(m, draft.target)
            segment.stalls = prefetch.stalls(prefetch.halfword_cycles(m, segment.key & WORD))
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
    draft, segment = m.cache.draft, m.cache.segments[slot]
    for index in range(segment.count):
        if segment.operations[index].kind >= ir.STORE32:
            return False
    carried = draft.inputs & (draft.written | decode.FLAGS) & REGISTERS
    return segment.taken == slot and not segment.link and not carried


@compiled
def _note_fill(m: State, slot: int, arithmetic: int) -> None:
    """Give FILL to a loop of a store with writeback, a `subs rN, rN, #byte` and a branch."""
    draft, segment = m.cache.draft, m.cache.segments[slot]
    op, word = segment.operations[0], wide(draft.code[0])
    if segment.taken != slot or segment.link or segment.count != 1 or arithmetic != 1:
        return
    counter = (word >> 12) & 15
    counts = (word & 0xFFFF0F00) == (SUBTRACT | (counter << 16)) and (word & 0xFF) != 0
    steps = op.rm == ir.ZERO and op.writeback == op.rn and op.condition == ALWAYS
    are_apart = op.rd != op.rn and op.rd != counter and op.rn != counter
    is_store = ir.STORE32 <= op.kind <= ir.STORE8 and not op.flags
    if counts and steps and are_apart and is_store and (WHILE_POSITIVE >> draft.condition) & 1:
        op.handler, op.registers = m.cache.handlers[handlers.FILL], word & 0xFFFF


@compiled
def _choose_handlers(m: State, segment: Segment) -> None:
    segment.choices = 0
    for index in range(segment.count):
        op = segment.operations[index]
        is_access = ir.LOAD32 <= op.kind <= ir.LOAD_MANY or ir.STORE32 <= op.kind <= ir.STORE_MANY
        handler = handlers.CHOOSE_REGION if is_access else wide(op.kind)
        op.handler = m.cache.handlers[handler if op.condition == ALWAYS else ir.CONDITIONAL]
    draft, end = m.cache.draft, segment.operations[segment.count]
    end.handler, end.constant = m.cache.handlers[ir.END], draft.lead
    end.before, end.slack = draft.cycles, draft.slack


@compiled
def _install(m: State, slot: int, first: int) -> bool:
    """Copy the draft's code into a slot, from a word on. True if that changes it."""
    draft, differs = m.cache.draft, False
    for index in range(draft.words):
        differs |= m.cache.code[word_index(slot, first + index)] != draft.code[index]
        m.cache.code[word_index(slot, first + index)] = draft.code[index]
    return differs


@compiled
def _set_body_aside(m: State, slot: int, arithmetic: int) -> None:
    """Give each version of a much patched segment's code a slot, which it reaches by an address.

    Unicorn is slow to forget code and to translate it, and so does neither for a version that
    comes back. A body starts at its slot's second word, where the block hook ignores it.
    `arithmetic` is how many words come before the branches.
    """
    draft, digest = m.cache.draft, 0
    for index in range(draft.words):
        digest = (((digest ^ draft.code[index]) * 0x3D4D51CB) + (digest >> 15)) & WORD
    body = find(m, ir.BODY | (slot << ir.BODY_OWNER_SHIFT) | digest)
    for index in range(arithmetic, draft.words):
        distance = draft.code[index] + word_index(slot, 0) - word_index(body, 1)
        draft.code[index] = (draft.code[index] & 0xFF000000) | (distance & 0xFFFFFF)
    if _install(m, body, 1) and m.cache.segments[body].patches:
        unicorn.forget(m, body << SLOT_SHIFT, (body + 1) << SLOT_SHIFT)
    m.cache.segments[body].patches, draft.words = 1, 0
    m.cache.code[word_index(slot, EXIT_WORD)] = start(body) + 4
    decode.emit(m, LOAD_PC | (4 * (EXIT_WORD - 2)))


@compiled
def translate(m: State, slot: int, first_word: int) -> None:
    """Decode a slot's segment afresh, given its first instruction."""
    draft, segment = m.cache.draft, m.cache.segments[slot]
    had_code = segment.length != 0
    draft.pc, draft.condition, draft.long_call = segment.key & WORD, ALWAYS, -1
    draft.words = draft.cycles = draft.slack = draft.lead = draft.ending = draft.link = 0
    draft.inputs = draft.written = draft.code_reads = draft.code_writes = 0
    segment.count = segment.length = segment.longest = 0
    if segment.key & ir.TAIL:
        _tail(m, segment)
    else:
        _gather(m, segment, first_word)
    if draft.ending == decode.BRANCHES:
        decode.begin_code(m, segment)
    _choose_handlers(m, segment)
    arithmetic = segment.arithmetic = draft.words
    segment.condition = draft.condition
    _emit_ending(m, slot)
    _note_fill(m, slot, arithmetic)
    if segment.patches == PATCHED_OFTEN and draft.ending != decode.JUMPS:
        _set_body_aside(m, slot, arithmetic)
    segment.inputs = draft.inputs & 0x7FFF if _waits(m, slot) else -1
    known = m.cache.known_waits[slot & 31]
    if known.slot == slot:
        known.slot = 0
    if _install(m, slot, 0) and had_code:
        segment.patches = min(segment.patches + 1, PATCHED_OFTEN)
        unicorn.forget(m, slot << SLOT_SHIFT, (slot + 1) << SLOT_SHIFT)
        m.translator.rewritten = 1


@inline
def setting(m: State) -> int:
    """All that decoding the ROM, and what the checks make of it, depends on within one program."""
    return m.io[hw.WAITCNT >> 1] | (m.bus.memory_control << 16) | (m.checker.enabled << CHECKED)


@inline
def _doubt(m: State, segment: Segment) -> None:
    segment.checked = -1
    matching.set_fresh(m, segment, -1)
    matching.forget_landing(m, segment)


@entry
def distrust_code(m: State) -> None:
    """Have every segment decoded again before it next runs."""
    for slot in range(m.translator.slots_used + 1):
        m.cache.segments[slot].setting = -1
        _doubt(m, m.cache.segments[slot])


@entry
def doubt_code(m: State) -> None:
    """The same for those in RAM, and those that then have another `setting`.

    That is enough after a snapshot or new wait states, though the checks be switched on next.
    """
    now = setting(m) | (1 << CHECKED)
    for slot in range(m.translator.slots_used + 1):
        segment = m.cache.segments[slot]
        if segment.checked != NEVER or segment.setting != now:
            _doubt(m, segment)


@entry
def read_contracts(m: State) -> None:
    """The outline is new, and there may be segments from an earlier console."""
    distrust_code(m)
    for slot in range(1, m.translator.slots_used + 1):
        m.cache.segments[slot].keeps = outline_lookup.keeps(m, m.cache.segments[slot].key & WORD)
