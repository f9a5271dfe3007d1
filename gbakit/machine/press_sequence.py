"""`PressSequence`: how a search has many presses played at once, and hears what they change."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.board import Board
from gbakit.machine.chips import gpio
from gbakit.machine.memory_map import EWRAM_AT, IWRAM_AT
from gbakit.machine.records.sequence_records import (
    AROUND,
    CHANGE_COLUMNS,
    IWRAM_WORDS,
    MOST_PRESSES,
    MOST_WATCHED,
    RAM_WORDS,
    Sequence,
)

__all__ = ["AROUND", "MOST_PRESSES", "RAM_WORDS", "PressSequence"]

_RAMS = {hw.IWRAM: (IWRAM_AT, hw.IWRAM_SIZE), hw.EWRAM: (EWRAM_AT, hw.EWRAM_SIZE)}


class PressSequence:
    """`Machine.run_sequence` returns early for its usual reasons, after a frame that changed a
    watched word, and when `tracing.note_reach` has heard of new code.

    Words of RAM are numbered from the start of IWRAM, and then through EWRAM.
    """

    def __init__(self, board: Board) -> None:
        self._words, self._lcd = board.arrays["words"], board.numbers.lcd
        memory = np.zeros(Sequence.dtype().itemsize, np.uint8)
        self._numbers: Any = Sequence.ctype().from_buffer(memory.data)
        self._arrays: Any = memory.view(Sequence.dtype())[0]
        self._keys, self._ends = self._arrays["keys"], self._arrays["ends"]
        self._watched, self._values = self._arrays["watched"], self._arrays["watched_values"]
        self._changes = self._arrays["changes"].reshape(-1, CHANGE_COLUMNS)
        self._known = self._arrays["known"][AROUND:-AROUND]
        self.address = ctypes.addressof(self._numbers)

    def start(
        self, presses: Iterable[tuple[int, int]], *, draws: bool, pauses: bool, notes_changes: bool
    ) -> None:
        """Up to MOST_PRESSES of keys with their frames. With `pauses`, a run ends after each.

        Unless it `draws`, the picture is wrong until some other run has made the next.
        """
        numbers, end, count = self._numbers, self._lcd.frame, 0
        for count, (keys, frames) in enumerate(presses, 1):
            end += frames
            self._keys[count - 1], self._ends[count - 1] = keys, end
        numbers.count, numbers.done, numbers.change_count = count, 0, 0
        numbers.draws, numbers.pauses, numbers.notes_changes = draws, pauses, notes_changes
        numbers.watched_count = 0
        if notes_changes:
            self.ram(self._known)

    def watch(self, addresses: Iterable[int] | None) -> None:
        """Stop after each frame that changes the word of any of these; with None, after all."""
        words = set()
        for address in addresses or ():
            if address >> 24 in _RAMS:
                at, size = _RAMS[address >> 24]
                words.add((at + address % size) // 4)
            elif not (hw.ROM << 24) + gpio.END + 2 <= address < (hw.ROM << 24) + hw.ROM_SIZE // 2:
                addresses = None
        if addresses is None or len(words) > MOST_WATCHED:
            self._numbers.watched_count = -1
            return
        self._numbers.watched_count = len(words)
        for index, word in enumerate(words):
            self._watched[index], self._values[index] = word, self._words[word]

    @property
    def done(self) -> int:
        """How many of the presses have ended."""
        return int(self._numbers.done)

    @property
    def last_played(self) -> int:
        """The number of the press in which, or at whose end, the last run stopped."""
        return int(self._numbers.last_played)

    @property
    def is_noticed(self) -> bool:
        """Whether the last run ended for what is watched."""
        return bool(self._numbers.is_noticed)

    def changes(self) -> np.ndarray:
        """A row for each word that each press changed: the number of the press, that of the word,
        what it was, and then what it is, in the middle of the AROUND words on each side.
        """
        rows: np.ndarray = self._changes[: self._numbers.change_count].copy()
        return rows

    @staticmethod
    def word_at(address: int) -> int | None:
        """The number of an address's word, if it is in RAM."""
        if address >> 24 not in _RAMS:
            return None
        return address % _RAMS[address >> 24][1] // 4 + IWRAM_WORDS * (address >> 24 == hw.EWRAM)

    def ram(self, into: np.ndarray | None = None) -> np.ndarray:
        """A copy of all the words."""
        into = np.empty(RAM_WORDS, np.uint32) if into is None else into
        into[:IWRAM_WORDS] = self._words[IWRAM_AT // 4 :][:IWRAM_WORDS]
        into[IWRAM_WORDS:] = self._words[EWRAM_AT // 4 :][: RAM_WORDS - IWRAM_WORDS]
        return into
