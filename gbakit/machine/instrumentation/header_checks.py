"""Holds calls to the rules in routines' headers: what else must be called, and with what values.

A *subject* is a routine or a variable that a rule names. Calling or loading it is a *use*.
"""

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine import incidents
from gbakit.machine.chips import lcd
from gbakit.machine.core import outline_lookup, regions
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import reporting, transfer_checks
from gbakit.machine.native import U32, compiled, inline, lowest_bit, signed, wide
from gbakit.machine.records.ir import FIRST_SUBJECT, PLAIN_CALL, Segment
from gbakit.machine.records.usage_records import ARGUMENTS, SUBJECT_SLOTS, RuleProgress, RuleRecord
from gbakit.machine.state import State

IN_A_ROW = 8  # frames with the same breach; fewer are a change of scene
# Steps to wait for a call: for one that sets things up, for any other, and for one that has been
# regular until now, and so may only be pausing.
SETTLED, PATIENCE, LONG_PATIENCE = 16, 40, 180
MOST_VALUES, SHOWN = 512, 1 << 32
FORCED_BLANK = 0x80
NEW_LINE = 10  # no character has a lower number


@inline
def _slot_of(m: State, address: int) -> int:
    """The slot of the subject at an address, or else a free one."""
    book, slot = m.rule_book, (address >> 2) & (SUBJECT_SLOTS - 1)
    while book.subject_slots[slot] and book.subjects[wide(book.subject_slots[slot]) - 1] != address:
        slot = (slot + 1) & (SUBJECT_SLOTS - 1)
    return slot


@inline
def _subject_at(m: State, address: int) -> int:
    return wide(m.rule_book.subject_slots[_slot_of(m, outline_lookup.unmirrored(address))]) - 1


@inline
def _take_limit(m: State, rule: RuleRecord) -> bool:
    """Put a rule among its subject's limits, if it is one that fits there."""
    limits, at = m.rule_book.limits[rule.subject], rule.register
    if not 0 <= at < ARGUMENTS or limits.span[at] != WORD or limits.spare_bits[at]:
        return False
    if rule.kind == incidents.VALUE_INSIDE and rule.low <= rule.high:
        limits.low[at], limits.span[at] = rule.low, rule.high - rule.low
        limits.spare_bits[at] = rule.spare_bits
        return True
    if rule.kind == incidents.VALUE_OUTSIDE and 0 < rule.high - rule.low < WORD:
        limits.low[at], limits.span[at] = rule.high + 1, WORD - 1 - (rule.high - rule.low)
        return True
    return False


@compiled
def power_on(m: State) -> None:
    """Work out the tables by which most uses are judged quickly."""
    book = m.rule_book
    book.simple = (1 << book.subject_count) - 1
    for subject in range(book.subject_count):
        book.subject_slots[_slot_of(m, wide(book.subjects[subject]))] = subject + 1
        for at in range(ARGUMENTS):
            book.limits[subject].span[at], book.limits[subject].spare_bits[at] = WORD, 0
    for number in range(book.rule_count):
        rule = book.rules[number]
        if rule.kind > incidents.CALLED_LATER and not _take_limit(m, rule):
            book.simple &= ~(1 << rule.subject)


@inline
def _is_within_limits(m: State, subject: int) -> bool:
    r, limits, is_outside = registers(m), m.rule_book.limits[subject], False
    for at in range(ARGUMENTS):
        is_outside |= ((wide(r[at]) - limits.low[at]) & WORD) > limits.span[at]
        is_outside |= (r[at] & limits.spare_bits[at]) != 0
    return not is_outside


@inline
def segment_decoded(m: State, segment: Segment) -> None:
    """Have the block hook tell of a segment's branch if it is a call, or leads to a subject."""
    segment.branch_hook = PLAIN_CALL if segment.link else 0
    if m.rule_book.subject_count and segment.taken:
        target = m.cache.segments[segment.taken].key & WORD
        subject = _subject_at(m, target)
        is_loop = (
            not segment.link
            and target <= (segment.key & WORD)
            and subject >= 0
            and outline_lookup.unmirrored(segment.key) < m.rule_book.subject_ends[subject]
        )
        if subject >= 0 and not is_loop:
            segment.branch_hook = FIRST_SUBJECT + subject


@inline
def _highest(table: U32, subjects: int) -> int:
    """Of some subjects' entries."""
    found = 0
    while subjects:
        found = max(found, wide(table[lowest_bit(subjects)]))
        subjects &= subjects - 1
    return found


@inline
def _has_been_called(m: State, rule: RuleRecord) -> bool:
    by_hand = rule.register >= 0 and m.notes.writers[rule.register >> 1] != 0
    return by_hand or (m.usage.calls.ever & rule.others) != 0


@compiled
def _broken(m: State, number: int, site: int, detail: int, value: int) -> None:
    m.usage.calls.judged = 0  # another site may break it too
    reporting.report_at(
        m, incidents.RULE_BROKEN, (number << 32) | site, site, number, detail, value
    )


@inline
def _breach(progress: RuleProgress, now: int, enough: int) -> bool:
    """Count a frame or a step as one with a breach; true when there have been enough in a row."""
    if progress.since == now + 1:
        return False
    progress.count = progress.count + 1 if progress.since >= now - 1 else 1
    progress.since = now + 1
    return progress.count == enough


@compiled
def _is_terminated(m: State, address: int) -> bool:
    """Whether text is in more than a word of RAM, or is data with a zero before the next label."""
    if (address >> 24) < hw.ROM:
        return not 0 < transfer_checks.next_boundary(m, address) - address <= 4
    if m.bytes[max(0, regions.locate(m, address))] < NEW_LINE:
        return False
    at = regions.locate(m, (transfer_checks.next_boundary(m, address) - 1) & WORD)
    return at >= 0 and m.bytes[at] == 0 and outline_lookup.kind_at(m, address) == incidents.DATA


@inline
def _check_argument(m: State, number: int, rule: RuleRecord, site: int) -> None:
    value = signed(wide(registers(m)[rule.register]), 32)
    calls = m.usage.calls
    fits = rule.low <= value <= rule.high and not value & rule.spare_bits
    if fits == (rule.kind == incidents.VALUE_OUTSIDE):
        _broken(m, number, site, 0, value & WORD)
    elif rule.kind >= incidents.VALUE_TO_SHOW and (value | SHOWN) != calls.progress[number].serial:
        calls.progress[number].serial, before = value | SHOWN, m.notes.seen_count
        is_plain = rule.kind == incidents.VALUE_STRING and _is_terminated(m, value)
        if calls.values_shown < MOST_VALUES and not is_plain:
            key = ((number + incidents.MOST_RULES) << 32) | (value & WORD)
            reporting.report_at(m, incidents.RULE_BROKEN, key, site, number, 0, value & WORD)
            calls.values_shown += m.notes.seen_count - before


@inline
def _check_timing(m: State, number: int, rule: RuleRecord, site: int) -> None:
    calls, progress = m.usage.calls, m.usage.calls.progress[number]
    if rule.kind == incidents.CALLED_FIRST:
        if not _has_been_called(m, rule):
            _broken(m, number, site, 0, 0)
    elif rule.kind == incidents.CALLED_FIRST_EACH_FRAME:
        if not (calls.this_frame >> rule.subject) & 1:
            is_fresh = _highest(calls.serials, rule.others) > progress.serial
            progress.count, progress.serial = 0 if is_fresh else progress.count + 1, calls.serial
            if progress.count >= 2 * IN_A_ROW:
                _broken(m, number, site, 0, (calls.ever & rule.others) != 0)
    elif rule.kind == incidents.ONCE_A_FRAME:
        is_again = m.notes.rested_at == progress.serial and (calls.this_frame >> rule.subject) & 1
        if is_again and _breach(progress, m.lcd.frame, IN_A_ROW):
            _broken(m, number, site, progress.lost_site, 0)
        progress.serial, progress.lost_site = m.notes.rested_at, site
    elif rule.kind == incidents.NOT_EACH_FRAME:
        if _breach(progress, m.usage.steps, 2 * IN_A_ROW):
            _broken(m, number, site, 0, 0)
    elif rule.kind == incidents.IN_VBLANK:
        line = lcd.line_of(lcd.half_line(m.lcd, m.clock))
        is_drawing = line < hw.HEIGHT and not m.io[hw.DISPCNT >> 1] & FORCED_BLANK
        if is_drawing and _breach(progress, m.lcd.frame, IN_A_ROW):
            _broken(m, number, site, 0, line)
    elif not progress.site and not (rule.kind == incidents.CALLED and _has_been_called(m, rule)):
        progress.site, progress.since, progress.count = site, m.usage.steps, 0
        calls.waiting_rules += 1


@inline
def _stop_waiting(m: State, progress: RuleProgress) -> None:
    progress.site = m.usage.calls.judged = 0
    m.usage.calls.waiting_rules -= 1


@compiled
def _settle(m: State, subject: int, site: int) -> None:
    """A routine has been called that may carry out what another one prepared, or undo it."""
    for number in range(m.rule_book.rule_count):
        rule, progress = m.rule_book.rules[number], m.usage.calls.progress[number]
        if not progress.site or rule.kind != incidents.CALLED_LATER:
            continue
        if (rule.others >> subject) & 1:
            progress.losses *= progress.site != progress.lost_site
            _stop_waiting(m, progress)
        elif (rule.rivals >> subject) & 1:
            is_new_frame = progress.lost_at != m.usage.steps
            is_same = progress.site == progress.lost_site
            progress.losses = progress.losses + is_new_frame if is_same else 1
            progress.lost_site, progress.lost_at = progress.site, m.usage.steps
            progress.serial = (m.usage.calls.serial << 32) | site
            if progress.losses == 2 * IN_A_ROW:
                has_other = (m.usage.calls.ever & rule.others) != 0
                _broken(m, number, progress.site, site if has_other else 0, has_other)
            _stop_waiting(m, progress)


@inline
def _note(m: State, subject: int) -> None:
    calls, bit = m.usage.calls, 1 << subject
    calls.serial += 1
    calls.serials[subject] = calls.serial
    calls.frames[subject] += not calls.this_frame & bit
    calls.ever |= bit
    calls.this_frame |= bit


@compiled
def _judge(m: State, subject: int, site: int) -> None:
    book = m.rule_book
    if m.checker.enabled and not m.run.calling:
        m.usage.calls.judged |= book.simple & ~book.settling & (1 << subject)
        for number in range(wide(book.first_rules[subject]), wide(book.first_rules[subject + 1])):
            rule = book.rules[number]
            if rule.kind >= incidents.VALUE_INSIDE:
                _check_argument(m, number, rule, site)
            elif rule.kind == incidents.HOLDS_BUTTONS:
                reporting.report(m, incidents.BUTTONS_READ, wide(book.subjects[subject]), 4, 1)
            else:
                _check_timing(m, number, rule, site)
        if (book.settling >> subject) & 1 and m.usage.calls.waiting_rules:
            _settle(m, subject, site)
    _note(m, subject)


@inline
def used(m: State, subject: int, site: int) -> None:
    """The instruction at `site` has called a subject, or loads it."""
    if (m.usage.calls.judged >> subject) & 1 and _is_within_limits(m, subject):
        _note(m, subject)
    else:
        _judge(m, subject, site)


@inline
def jumped(m: State, target: int) -> None:
    """An indirect jump that is no return: a call through a register, or a linker's veneer."""
    if m.rule_book.subject_count:
        subject = _subject_at(m, target)
        if subject >= 0:
            used(m, subject, wide(m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)].site))


@compiled
def accessing(m: State, address: int, stores: bool) -> None:
    """A load of a marked variable is a use; a store brings it up to date, whoever makes it."""
    subject = _subject_at(m, address) if m.dma.active < 0 else -1
    if subject >= 0 and not stores:
        used(m, subject, m.cpu.pc)
    elif subject >= 0:
        first_rules = m.rule_book.first_rules
        for number in range(wide(first_rules[subject]), wide(first_rules[subject + 1])):
            m.usage.calls.progress[number].serial = -1


@compiled
def _check_set_up(m: State) -> None:
    """Report what was undone before the first wait, and has not been done again since."""
    for number in range(m.rule_book.rule_count):
        rule, progress = m.rule_book.rules[number], m.usage.calls.progress[number]
        is_last = m.usage.calls.serials[rule.subject] <= (progress.serial >> 32)
        if progress.losses and not progress.lost_at and is_last:
            _broken(m, number, progress.lost_site, progress.serial & WORD, 1)


@compiled
def frame_ended(m: State, is_step: bool) -> None:
    """VBlank begins: see which calls have been waited for too long."""
    calls = m.usage.calls
    if is_step and m.usage.steps == PATIENCE:
        _check_set_up(m)
    for number in range(m.rule_book.rule_count if calls.waiting_rules else 0):
        progress = calls.progress[number]
        if not progress.site:
            continue
        rule, waited = m.rule_book.rules[number], m.usage.steps - progress.since
        progress.count += (calls.this_frame & rule.others) != 0
        if rule.kind == incidents.CALLED:
            is_kept, patience = _has_been_called(m, rule), SETTLED
        else:
            is_kept = rule.kind == incidents.CALLED_EACH_FRAME and progress.count >= IN_A_ROW // 2
            patience = (
                LONG_PATIENCE if _highest(calls.frames, rule.others) >= IN_A_ROW else PATIENCE
            )
        if not is_kept and waited >= patience:
            _broken(m, number, progress.site, 0, (calls.ever & rule.others) != 0)
        if is_kept or waited >= patience:
            _stop_waiting(m, progress)
    calls.this_frame = calls.judged = 0
