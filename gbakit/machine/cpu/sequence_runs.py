"""Plays a sequence of presses with no return to Python, so that threads need not take turns."""

from gbakit.machine.cpu import dispatch
from gbakit.machine.memory_map import EWRAM_AT, IWRAM_AT
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.records.sequence_records import (
    AROUND,
    CHANGE_COLUMNS,
    IWRAM_WORDS,
    MOST_CHANGES,
    MOST_WATCHED,
    RAM_WORDS,
    Sequence,
)
from gbakit.machine.state import State

BLOCK = 64  # words that are compared at once


@inline
def _note_block(m: State, s: Sequence, first: int, at: int, most: int) -> None:
    """`first` counts as `known` does, and `at` as `State.words` does."""
    for index in range(BLOCK):
        before, after = s.known[AROUND + first + index], m.words[at + index]
        if before != after:
            s.known[AROUND + first + index] = after
            if s.change_count < most:
                row = s.change_count * CHANGE_COLUMNS
                s.changes[row], s.changes[row + 1] = s.done, first + index
                s.changes[row + 2] = before
                s.change_count += 1


@compiled
def _note_changes(m: State, s: Sequence) -> None:
    earlier = s.change_count
    for block in range(RAM_WORDS // BLOCK):
        first = block * BLOCK
        at = first + (IWRAM_AT // 4 if first < IWRAM_WORDS else EWRAM_AT // 4 - IWRAM_WORDS)
        differences = s.known[AROUND + first] ^ m.words[at]
        for index in range(BLOCK):
            differences |= s.known[AROUND + first + index] ^ m.words[at + index]
        if differences & 0xFFFFFFFF:
            _note_block(m, s, first, at, earlier + MOST_CHANGES)
    for change in range(earlier, s.change_count):
        row = change * CHANGE_COLUMNS
        for index in range(2 * AROUND + 1):
            s.changes[row + 3 + index] = s.known[wide(s.changes[row + 1]) + index]


@inline
def _has_changed(m: State, s: Sequence) -> bool:
    """Whether a watched word has, since this was last asked."""
    has_changed = s.watched_count < 0
    for index in range(min(s.watched_count, MOST_WATCHED)):
        value = m.words[s.watched[index]]
        has_changed |= value != s.watched_values[index]
        s.watched_values[index] = value
    return has_changed


@entry
def run_sequence(m: State, s: Sequence, cycle: int) -> int:
    """Play on, to a cycle at most. It gives any reasons for which `run` stopped."""
    reasons, pauses, s.is_noticed = 0, False, 0
    m.drawing.blind = not s.draws
    while s.done < s.count and m.clock < cycle and not (reasons or pauses or s.is_noticed):
        s.last_played, end, reached = s.done, s.ends[s.done], m.trace.reached
        frame = min(end, m.lcd.frame + 1) if s.watched_count else end
        reasons = dispatch.run(m, s.keys[s.done], frame, cycle)
        if m.lcd.frame >= frame:
            s.is_noticed = _has_changed(m, s)
        if m.lcd.frame >= end:
            if s.notes_changes:
                _note_changes(m, s)
            s.done += 1
            pauses = s.pauses != 0
        pauses |= m.trace.reached != reached
    m.drawing.blind = m.drawing.early_draws = m.drawing.picture_lost = 0
    return reasons
