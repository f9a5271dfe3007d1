"""Matches segments with their translations by the recompiler, and says when those may run.

A translation stands for a segment only if everything that it was made from is the same.
"""

from gbakit import hardware as hw
from gbakit.machine.core import regions
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Segment
from gbakit.machine.records.translations import LANDINGS, MOST_TRANSLATIONS
from gbakit.machine.state import State

MULTIPLIER = 0x5851F42D4C957F2D
INDEX_MASK = 4 * MOST_TRANSLATIONS - 1


@inline
def _mix(digest: int, value: int) -> int:
    product = (digest ^ value) * MULTIPLIER
    return product ^ ((product >> 29) & 0x7FFFFFFFF)


@inline
def _digest(m: State, segment: Segment, first_word: int) -> int:
    end = segment.operations[segment.count]
    digest = _mix(0, segment.key)
    digest = _mix(digest, m.cache.segments[segment.taken].key if segment.taken else -1)
    digest = _mix(digest, segment.stalls)
    digest = _mix(digest, (wide(segment.link) << 32) | (segment.longest << 8) | segment.refill)
    digest = _mix(digest, (wide(segment.ewram_cycles) << 32) | segment.rom_cycles)
    digest = _mix(digest, (wide(end.constant) << 32) | (wide(end.slack) << 16) | end.before)
    digest = _mix(
        digest, (segment.length << 8) | (segment.condition << 1) | (not segment.branch_hook)
    )
    for index in range(segment.count):
        words = segment.operations[index].words
        digest = _mix(_mix(_mix(_mix(digest, words[0] << 8), words[1]), words[2]), words[3])
    for index in range(segment.arithmetic):
        digest = _mix(digest, m.cache.code[first_word + index])
    return digest | 1


@inline
def _index(digest: int) -> int:
    return (digest >> 1) & INDEX_MASK


@inline
def landing_of(key: int) -> int:
    """An index of `Translations.landings`."""
    return (key >> 1) & (LANDINGS - 1)


@inline
def forget_landing(m: State, segment: Segment) -> None:
    """Its time, or its function, may be about to change."""
    if segment.entry:
        m.translations.landings[landing_of(segment.key)].tag = 0


@inline
def branch_site(segment: Segment) -> int:
    """The address of its last instruction; a Thumb `bl` begins a halfword before that."""
    last = (segment.key & hw.WORD) + regions.instruction_size(segment.key) * (segment.length - 1)
    return wide(segment.link) - 4 if segment.link else last


@compiled
def look_up(m: State, slot: int, is_current: bool) -> None:
    """Give a segment the translation with its digest, if there is one."""
    segment, translations = m.cache.segments[slot], m.translations
    index = _index(segment.digest)
    number = wide(translations.by_digest[index]) if translations.count else 0
    while number and translations.all[number].digest != segment.digest:
        index = (index + 1) & INDEX_MASK
        number = wide(translations.by_digest[index])
    found = translations.all[number]
    forget_landing(m, segment)
    segment.translation, segment.function, segment.entry = number, found.function, found.entry
    translations.slots[number] = slot
    branch, target = translations.branches[number], m.cache.segments[segment.taken]
    branch.link, branch.hook, branch.site = segment.link, segment.branch_hook, branch_site(segment)
    branch.target, branch.keeps = target.key, target.keeps
    if found.entry and segment.key <= hw.WORD and is_current:
        landing = translations.landings[landing_of(segment.key)]
        landing.tag, landing.function, landing.entry = segment.key ^ 2, found.function, found.entry
        landing.refill = regions.refill_cycles(m, segment.key)


@compiled
def match(m: State, slot: int, first_word: int) -> None:
    """A segment has been decoded to run. Its arithmetic is at that index of State.cache.code."""
    segment, buses = m.cache.segments[slot], m.bus.regions
    segment.ewram_cycles, segment.rom_cycles = (
        buses[hw.EWRAM].cycles[0],
        buses[hw.ROM].cycles[0],
    )
    digest = _digest(m, segment, first_word) if segment.patches < ir.PATCHED_OFTEN else 0
    if digest != segment.digest:
        segment.digest, segment.runs, segment.slow_runs, segment.misses = digest, 0, 0, 0
    look_up(m, slot, True)


@inline
def set_fresh(m: State, segment: Segment, epoch: int) -> None:
    """Let a segment, and its translation, run without asking up to an epoch; -1 for none."""
    segment.fresh = epoch
    m.translations.fresh[segment.translation] = -wide(epoch >= m.translator.epoch)


@inline
def begin_epoch(m: State) -> None:
    """Code in RAM is about to change, so none of it may run without asking."""
    m.translator.epoch += 1
    for number in range(m.translations.first_in_ram, m.translations.end_in_ram):
        m.translations.fresh[number & (MOST_TRANSLATIONS - 1)] = 0


@entry
def match_all(m: State) -> None:
    """The host has put in other translations. This changes no result."""
    translations = m.translations
    for index in range(INDEX_MASK + 1):
        translations.by_digest[index] = 0
    for number in range(1, translations.count + 1):
        index = _index(translations.all[number].digest)
        while translations.by_digest[index]:
            index = (index + 1) & INDEX_MASK
        translations.by_digest[index], translations.fresh[number] = number, 0
    for index in range(LANDINGS):
        translations.landings[index].tag = 0
    for slot in range(1, m.translator.slots_used + 1):
        look_up(m, slot, m.cache.segments[slot].checked >= 0)
        set_fresh(m, m.cache.segments[slot], m.cache.segments[slot].fresh)
