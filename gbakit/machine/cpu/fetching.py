"""Keeps translated segments true to memory, by decoding them again after their bytes change."""

from gbakit.hardware import WORD
from gbakit.machine import hooks, marks
from gbakit.machine.core import regions
from gbakit.machine.memory_map import PAGE_SHIFT, ROM_AT
from gbakit.machine.native import compiled, inline
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Segment
from gbakit.machine.state import State
from gbakit.machine.stops import NEVER
from gbakit.machine.translator import matching, segments


@compiled
def _mark_code(m: State, segment: Segment) -> None:
    """Mark a segment's bytes in RAM, and those that the CPU has fetched when it stores."""
    start, size = segment.key & WORD & ~1, regions.instruction_size(segment.key)
    end = start + size * segment.length
    for index in range(segment.count):
        op = segment.operations[index]
        if ir.STORE32 <= op.kind <= ir.SWAP:
            end = max(end, (op.pc & ~1) + 3 * size)
    for address in range(start, end):
        at = regions.locate(m, address)
        if 0 <= at < ROM_AT:
            m.marks[at] |= marks.CODE


@compiled
def _last_change(m: State, address: int) -> int:
    at = regions.locate(m, address & WORD)
    return m.cache.page_epochs[at >> PAGE_SHIFT] if 0 <= at < ROM_AT else 0


@compiled
def _refresh(m: State, slot: int, first_word: int) -> None:
    """Decode a segment that is about to run, and those that Unicorn may go on to from it."""
    segment = m.cache.segments[slot]
    segments.translate(m, slot, first_word)
    segment.setting = -1 if hooks.segment_decoded(m, segment) else segments.setting(m)
    matching.match(m, slot, segments.word_index(slot, 0))
    if not regions.is_fixed(segment.key & WORD):
        _mark_code(m, segment)
    if segment.taken:
        segments.decoded(m, m.cache.segments[segment.taken].key)
    if segment.following:
        segments.decoded(m, m.cache.segments[segment.following].key)


@inline
def _made_true(m: State, slot: int) -> int:
    segment = m.cache.segments[slot]
    key, address = segment.key, segment.key & WORD
    if segment.checked < m.translator.epoch:
        end = address + regions.instruction_size(key) * (segment.length + 2)
        if regions.is_fixed(address) and segment.setting == segments.setting(m):
            matching.look_up(m, slot, True)
        elif segment.checked < max(_last_change(m, address), _last_change(m, end)):
            _refresh(m, slot, regions.fetch(m, address))
        segment.checked = NEVER if regions.is_fixed(address) else m.translator.epoch
    always_asks = segment.inputs >= 0 or (key & ir.SINGLE) != 0
    matching.set_fresh(m, segment, -1 if always_asks else segment.checked)
    segment.has_run = 1
    hooks.segment_admitted(m, segment)
    return slot


@compiled
def ready(m: State, key: int) -> int:
    """The slot of a key, made true to memory."""
    return _made_true(m, segments.find(m, key))


@compiled
def single(m: State, pc: int) -> int:
    """The slot that runs just the instruction at pc, as the CPU fetched it."""
    slot = segments.find(m, pc | ir.SINGLE | m.cpu.fetched)
    segment = m.cache.segments[slot]
    if m.cpu.pipeline_left and m.cpu.pipeline_at == pc:
        _refresh(m, slot, m.cpu.pipeline[0])
        m.cpu.pipeline[0] = m.cpu.pipeline[1]
        m.cpu.pipeline_left -= 1
        m.cpu.pipeline_at += regions.instruction_size(pc)
        segment.checked = segment.setting = -1
        return slot
    m.cpu.pipeline_left = 0
    return _made_true(m, slot)
