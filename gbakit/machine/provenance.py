"""`Provenance`: who last wrote each halfword of video memory, the registers and their shadows."""

from bisect import bisect_right
from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import memory_map, stops
from gbakit.machine.board import Board
from gbakit.machine.records import write_records as records
from gbakit.machine.records.write_records import NOBODY as NOBODY
from gbakit.machine.records.write_records import WRITER_BITS, WRITERS
from gbakit.machine.state import State

# Each region that has stamps: where it lies in the state, and how much of it has.
_REGIONS = {
    hw.IO: (memory_map.IO_AT, hw.IO_SIZE),
    hw.PALETTE: (memory_map.PALETTE_AT, hw.PALETTE_SIZE),
    hw.OAM: (memory_map.OAM_AT, hw.OAM_SIZE),
    hw.IWRAM: (memory_map.IWRAM_AT, hw.IWRAM_SIZE),
    hw.VRAM: (memory_map.VRAM_AT, hw.VRAM_SIZE),
    hw.EWRAM: (memory_map.EWRAM_AT, records.STAMPED_END - memory_map.EWRAM_AT),
}
_AREAS, _STARTS = tuple(_REGIONS), tuple(start for start, _ in _REGIONS.values())
_LOOP_STEPS = (
    2,
    4,
    0,
    8,
    16,
    32,
)  # by which a loop's pointer may have moved on, the likeliest first
_MOST_COMPARED = 512
_LEAST_LOOP = 16  # bytes: the CPU's stores of fewer are not taken for a copy
_FRAMES = 1 << (32 - WRITER_BITS)  # that a stamp can count

Agent = Literal["cpu", "dma", "bios", "host", "unknown"]
_Answer = TypeVar("_Answer")


class Writer(NamedTuple):
    """An instruction reached through one chain of calls; for a copy, also from one source.

    `site` is the store, the `swi`, or the store that started the DMA; it is odd in Thumb code.
    The host's pokes have no site, nor has an `unknown` writer: one for which there was no room,
    or one of a bitmap that is not followed.
    """

    number: int
    agent: Agent
    site: int = 0
    callers: tuple[int, ...] = ()  # the sites of the calls, the innermost first
    channel: int | None = None  # of DMA
    source: int = 0  # what was copied or unpacked to `start`; 0 for a fill
    start: int = 0  # from its first store to its latest, whatever has overwritten them since
    end: int = 0
    first_cycle: int = 0  # since power-on
    entries: tuple[int, ...] = ()  # the routines that the innermost calls went to


class LastWrite(NamedTuple):
    """The last write to the halfword at `address`, made when `frame` frames had ended."""

    address: int
    frame: int
    writer: Writer

    @property
    def source(self) -> int:
        """Where the halfword came from, if this was a plain copy; 0 if it has no source."""
        return self.writer.source and self.writer.source + self.address - self.writer.start


class Provenance:
    """Addresses are the console's, without mirrors. RAM is known only where it may be a shadow."""

    def __init__(self, board: Board) -> None:
        self._board = board
        record = board.arrays["provenance"]
        self._stamps, self._writers = record["stamps"], record["writers"]
        self._pages, self._memory = record["pages"], board.arrays["halves"]
        self._writers_at, self._size = State.offset("provenance", "writers"), self._writers.itemsize
        self._known: dict[object, Any] | None = None

    def remembering(self) -> "Provenance":
        """One that works each answer out only once, for use while the machine stays as it is."""
        other = copy(self)
        other._known = {}
        return other

    def writer_numbers(self, address: int, count: int) -> np.ndarray:
        """The writer of each halfword of `count` bytes in one region; NOBODY (0) if it had none."""
        return self._stamps_of(address, count) & (WRITERS - 1)

    def writer_numbers_at(self, addresses: np.ndarray) -> np.ndarray:
        """The same for some halfwords of one region."""
        region = addresses.item(0) & 0xFF000000
        stamps = self._stamps_of(region, hw.VRAM_SIZE).take((addresses - region) >> 1, mode="clip")
        numbers: np.ndarray = stamps & (WRITERS - 1)
        return numbers

    def writer_number(self, address: int) -> int:
        """The same for one halfword. Past the end of its region, it is the last one's."""
        last = (address & 0xFF000000) + _REGIONS[address >> 24][1] - 2
        number: int = self._stamps.item(_index(min(address, last))) & (WRITERS - 1)
        return number

    def frames(self, address: int, count: int) -> np.ndarray:
        """The frame in which each of those halfwords was last written."""
        return self._frame_of(self._stamps_of(address, count).astype(np.int64))

    def _frame_of(self, stamps: Any) -> Any:
        now = self._board.numbers.lcd.frame
        return now - ((now - (stamps >> WRITER_BITS)) & (_FRAMES - 1))

    def writer(self, number: int) -> Writer:
        """By one of `writer_numbers`, other than NOBODY. A number holds until the machine runs."""
        return self._once(Provenance._describe, number)

    def _once(self, work_out: Callable[["Provenance", int], _Answer], number: int) -> _Answer:
        known, key = self._known, (work_out, number)
        if known is None:
            return work_out(self, number)
        if key not in known:
            known[key] = work_out(self, number)
        answer: _Answer = known[key]
        return answer

    def _describe(self, number: int) -> Writer:
        if number < records.FIRST_WRITER:
            return Writer(number, "host" if number == records.HOST else "unknown")
        at = self._writers_at + number * self._size
        writer = _recorded(number, self._board.memory[at : at + self._size])
        if writer.agent != "cpu" or not writer.source:
            return writer
        return writer._replace(
            source=self._copied_from(number, writer.source, writer.start, writer.end)
        )

    def last_write(self, address: int) -> LastWrite | None:
        """None if nothing has written that halfword, or if it is RAM that is not followed."""
        return self._once(Provenance._last_write, address & ~1)

    def _last_write(self, address: int) -> LastWrite | None:
        if not self.is_followed(address):
            return None
        stamp = self._stamps.item(_index(address))
        number = stamp & (WRITERS - 1)
        if 0 <= address - (hw.VRAM << 24) < self._board.numbers.provenance.ignored_vram:
            number = records.UNKNOWN
        if number == NOBODY:
            return None
        return LastWrite(address, self._frame_of(stamp), self.writer(number))

    def origin(self, address: int) -> LastWrite | None:
        """The same; but where that write copied a shadow in RAM, the last write to the shadow."""
        write = self.last_write(address)
        if write is None or (write.source >> 24) not in (hw.EWRAM, hw.IWRAM):
            return write
        earlier = self.last_write(write.source)
        return earlier if earlier and earlier.writer.site else write

    def is_followed(self, address: int) -> bool:
        """Whether an address is in video memory or the registers, or in RAM that is stamped."""
        start, size = _REGIONS.get(address >> 24, (0, 0))
        offset, page = address & 0xFFFFFF, (start + (address & 0xFFFFFF)) >> memory_map.PAGE_SHIFT
        return offset < size and ((address >> 24) == hw.VRAM or bool(self._pages[page]))

    def follow_bitmaps(self) -> None:
        """Unless this comes before the first run, a bitmap's writers are soon unknown."""
        self._board.numbers.debugger.wants_pixel_writers = 1
        self.start()

    def start(self) -> None:
        """A console without checks, and a snapshot of one, has no stamps until this is called."""
        self._board.call("start_stamping")

    def video_writers(
        self, least: int, within: range = range(0), sources: np.ndarray | None = None
    ) -> list[Writer]:
        """Those that have covered so many bytes of VRAM or the palette, overwritten since or not.

        With `sources`, which are in order, only those that may copy from one of them, and those
        that are in the code `within` some addresses or are called from it.
        """
        numbers = self._once(Provenance._video_writer_numbers, least)
        if sources is not None:
            writers = self._writers.take(numbers)
            sites = np.array([writers["site"], *writers["callers"].T[:2]])
            is_within = ((sites >= within.start) & (sites < within.stop)).any(axis=0)
            is_guess = (writers["agent"] == records.BY_CPU) & (writers["source"] >= hw.ROM << 24)
            nearest = sources.take(sources.searchsorted(writers["source"]), mode="clip")
            numbers = numbers[is_within | is_guess | (nearest == writers["source"])]
        return [self.writer(number) for number in numbers.tolist()]

    def _video_writer_numbers(self, least: int) -> np.ndarray:
        numbers = (self._writers["key"] != 0).nonzero()[0]
        first, end = (self._writers[name][numbers].astype(np.int64) for name in ("first", "end"))
        in_vram = (first >= memory_map.VRAM_AT) & (first < memory_map.EWRAM_AT)
        in_palette = (first >= memory_map.PALETTE_AT) & (first < memory_map.OAM_AT)
        found: np.ndarray = numbers[(in_vram | in_palette) & (end - first >= least)]
        return found

    def writers_over(self, address: int) -> list[Writer]:
        """Those whose stores have spanned an address, overwritten since or not."""
        at, writers = _offset(address), self._writers
        chosen = (writers["first"] <= at) & (writers["end"] > at) & (writers["key"] != 0)
        return [self.writer(number) for number in chosen.nonzero()[0].tolist()]

    def is_shared(self, writer: Writer) -> bool:
        """Whether its instruction has also written for another caller."""
        callers = self._writers["callers"][self._writers["site"] == writer.site, 0]
        return len(set(callers.tolist())) > 1

    def has_copied_from(self, start: int, end: int) -> bool:
        """Whether any writer has a source between two addresses, by the CPU perhaps."""
        sources = self._writers["source"]
        return bool(((sources >= start) & (sources < end) & (self._writers["key"] != 0)).any())

    def sites_that_wrote(self, address: int) -> set[int]:
        """The instructions whose first store was to this register, or to the word that holds it."""
        at = memory_map.IO_AT + (address & 0xFFFFFF)
        chosen = (self._writers["first"] == at) | (self._writers["first"] == at & ~3)
        return set(self._writers["site"][chosen].tolist())

    def _copied_from(self, number: int, pointer: int, start: int, end: int) -> int:
        """Where, at or just before a pointer, lies most of what a loop has stored; or 0."""
        least = _LEAST_LOOP if pointer < hw.ROM << 24 else _LEAST_LOOP // 2
        if end - start < least or (start >> 24) != ((end - 1) >> 24):
            return 0
        own = (self.writer_numbers(start, end - start) == number).nonzero()[0][:_MOST_COMPARED]
        stored, best = self._memory.take(own + (_offset(start) >> 1)), (len(own) + 1, 0)
        for step in _LOOP_STEPS:
            theirs = self._memory.take(own + ((_offset(pointer) - step) >> 1), mode="clip")
            if (differences := np.count_nonzero(theirs != stored)) < best[0]:
                best = int(differences), pointer - step
            if not differences:
                break
        return best[1] if 4 * best[0] <= len(own) else 0

    def _stamps_of(self, address: int, count: int) -> np.ndarray:
        end = min(address + count + 1, (address & 0xFF000000) + _REGIONS[address >> 24][1])
        first = _index(address)
        stamps: np.ndarray = self._stamps[first : first + max(0, (end >> 1) - (address >> 1))]
        return stamps


@lru_cache(maxsize=4096)
def _recorded(number: int, record: bytes) -> Writer:
    """A writer as its record has it. The `source` of the CPU's is still the guess at a pointer."""
    fields = np.frombuffer(record, records.Writer.dtype())[0].tolist()
    _, clock, agent, site, source, first, end, callers, entries = fields
    by_dma = agent < records.BY_CPU
    start, last = sorted((_address(first), _address(end - 1)))
    return Writer(
        number,
        "dma" if by_dma else "cpu" if agent == records.BY_CPU else "bios",
        site,
        tuple(filter(None, callers.tolist())),
        agent if by_dma else None,
        source,
        start & ~1,
        last + 1,
        clock - stops.POWER_ON,
        tuple(filter(None, entries.tolist())),
    )


def _index(address: int) -> int:
    """Where the stamp of an address is."""
    return (_REGIONS[address >> 24][0] - memory_map.IO_AT + (address & 0xFFFFFF)) >> 1


def _offset(address: int) -> int:
    """Where an address of the ROM or of a region with stamps lies in the state's memory."""
    if (address >> 24) >= hw.ROM:
        return memory_map.ROM_AT + address % hw.ROM_SIZE
    return _REGIONS[address >> 24][0] + (address & 0x3FFFF)


def _address(at: int) -> int:
    """The console's address for an offset in the state's memory."""
    area = _AREAS[max(0, bisect_right(_STARTS, at) - 1)]
    return (area << 24) + at - _REGIONS[area][0]
