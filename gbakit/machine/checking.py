"""`Checking`: how the checks reach the machine."""

from typing import NamedTuple

import numpy as np

from gbakit.machine.board import Board
from gbakit.machine.incidents import MOST_CALLS, Call, Incident

_DEPTH = Incident._fields.index("depth")


class DisplayHistory(NamedTuple):
    """What the display has done since power-on. `SceneNotes` explains the fields."""

    ever_on: int
    ever_regular: int
    ever_transformed: int
    ever_placed: int
    ever_blended: int
    switched_at: int
    new_writers: int


class Checking:
    """The incidents of a machine, and what its instrumentation remembers around them."""

    def __init__(self, board: Board) -> None:
        self._checker, self._notes = board.numbers.checker, board.numbers.notes
        self._arrays, self._scene = board.arrays, board.numbers.scene
        records = board.arrays["checker"]["incidents"]
        self._numbers = records[list(Incident._fields[:-2])]
        self._registers, self._calls = records["registers"], records["calls"]

    def enable(self, enabled: bool) -> None:
        """Start or stop reporting incidents."""
        self._checker.enabled = enabled

    def take_incidents(self) -> list[Incident]:
        """Those recorded since the last call."""
        count, self._checker.incident_count = self._checker.incident_count, 0
        found = []
        for index, numbers in enumerate(self._numbers[:count].tolist()):
            chain = list(map(Call._make, self._calls[index, : numbers[_DEPTH] + 1].tolist()))
            found.append(Incident._make([*numbers, self._registers[index].tolist(), chain]))
        return found

    def dismiss(self, table: np.ndarray) -> None:
        """Stop for none of the incidents in a survey's `dismissed`, which has grown."""
        self._arrays["checker"]["dismissed"] = table

    def register_at_call(self, depth: int, number: int) -> int:
        """What a register held as the call at this depth began, if that call must keep any."""
        return int(self._arrays["call_stack"]["kept"][depth % MOST_CALLS, number])

    def printed(self, row: int) -> str:
        """One of the lines that the host has not yet taken."""
        text = bytes(self._arrays["output"]["prints"][row])
        return text.partition(b"\0")[0].decode(errors="replace")

    def last_writer(self, offset: int) -> int:
        """The instruction that last stored to an I/O register, or 0."""
        return int(self._arrays["notes"]["writers"][offset >> 1])

    @property
    def display_history(self) -> DisplayHistory:
        return DisplayHistory(*(getattr(self._scene, name) for name in DisplayHistory._fields))

    def review_in(self, frames: int) -> None:
        """Ask for the incident REVIEW again, so long after the last."""
        self._scene.review_at = self._scene.reviewed_at + frames

    @property
    def handler_exit(self) -> int:
        """The instruction by which the program's interrupt handler last returned, or 0."""
        return self._notes.handler_exit

    @property
    def awaited_interrupts(self) -> int:
        """r1 of the last BIOS call that sleeps."""
        return self._notes.sleep_wants

    @property
    def interrupts_since_sleep(self) -> int:
        """The bits of IF for which interrupts have been taken since that call."""
        return self._notes.fired

    @property
    def first_drawing_site(self) -> int:
        """The first store to video memory, if that came before any to DISPCNT; or 0."""
        return self._notes.drawing_site

    @property
    def among_sprites_frame(self) -> int:
        """The frame of the store that the incident AMONG_SPRITES is about."""
        return self._notes.below_frame
