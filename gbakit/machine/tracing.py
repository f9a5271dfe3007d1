"""`Tracing`: how the profiler and coverage reach the machine. `trace_format` has the numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from gbakit.machine.board import Board
from gbakit.machine.memory_map import ROM_AT
from gbakit.machine.records.trace_tables import TIMES, VISITS


class Tracing:
    """Where the cycles went, or which code ran."""

    def __init__(self, board: Board) -> None:
        self._numbers, self._arrays, self._call = board.numbers, board.arrays, board.call
        self._trace = board.arrays["trace"]

    def _start(self, what: int) -> None:
        self._arrays["trace"] = np.zeros((), self._trace.dtype)
        self._trace["kinds"] = what

    def start_profile(self, routines: Sequence[tuple[int, int]]) -> None:
        """Give each cycle to one of at most MOST_ROUTINES (start, end), in order of address."""
        self._start(TIMES)
        self._trace["routine_count"] = count = len(routines)
        self._trace["starts"][:count] = [start for start, _ in routines]
        self._trace["ends"][:count] = [end for _, end in routines]

    def take_spans(self) -> np.ndarray:
        """Rows of start, node, waits and calls, valid until the next run. Take them at TRACED."""
        rows: np.ndarray = self._trace["spans"][: self._trace["span_count"]]
        self._trace["span_count"] = 0
        return rows

    def nodes(self) -> np.ndarray:
        """A live view of the call tree: rows of owner, parent, path and interrupts."""
        rows: np.ndarray = self._trace["nodes"][: self._trace["node_count"] + 1]
        return rows

    def forget_calls(self) -> None:
        """Needed after a power cycle or a restored snapshot."""
        self._trace["known"] = self._trace["levels"] = self._trace["entries"] = 0

    @contextmanager
    def host_call(self) -> Iterator[None]:
        """Around a routine that the host calls, which counts as called from nowhere."""
        trace = self._trace
        levels, entries, known = trace["levels"].copy(), trace["entries"].copy(), trace["known"]
        trace["called"], trace["known"] = 1, 0
        try:
            yield
        finally:
            trace["called"], trace["known"] = 0, known
            trace["levels"], trace["entries"] = levels, entries

    def new_visits(self) -> np.ndarray:
        """An empty word of coverage for each halfword of memory."""
        return np.zeros((ROM_AT + self._numbers.rom_size) // 2, np.uint32)

    def visit_index(self, address: int) -> int | None:
        """Which of those words is an address's; None where no code can be."""
        from gbakit.machine.core.regions import locate

        at = int(locate(self._numbers, address))
        return at // 2 if at >= 0 else None

    def start_coverage(self, visits: np.ndarray) -> None:
        """Add what runs to an array from `new_visits`, which other machines may share."""
        self._start(VISITS)
        self._visits = visits  # compiled code holds only its address
        self._trace["visits"], self._trace["visit_count"] = visits.ctypes.data, len(visits)

    def note_reach(self, visits: np.ndarray) -> None:
        """The same with no branches' ways, at full speed: each halfword that runs becomes 1.

        Call this again whenever a word of the array has been set back to 0.
        """
        self._visits = visits
        self._trace["visits"], self._trace["visit_count"] = visits.ctypes.data, len(visits)
        self._trace["notes_reach"], self._trace["reached"] = 1, 0
        self._call("ask_about_all")

    @property
    def reached(self) -> int:
        """How many halfwords have become 1 since the last `note_reach`."""
        return int(self._numbers.trace.reached)
