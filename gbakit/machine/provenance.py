"""`Provenance`: who last wrote each halfword of video memory, the registers and their shadows."""

from bisect import bisect_right
from typing import Any, Literal, NamedTuple

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import memory_map, stops
from gbakit.machine.board import Board
from gbakit.machine.records import write_records as records
from gbakit.machine.records.write_records import NOBODY as NOBODY
from gbakit.machine.records.write_records import WRITER_BITS, WRITERS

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
        self._pages = record["pages"]
        self._described: dict[int, Writer] | None = None

    def remembering(self) -> "Provenance":
        """One that describes each writer only once, for use while the machine stays as it is."""
        other = Provenance(self._board)
        other._described = {}
        return other

    def writer_numbers(self, address: int, count: int) -> np.ndarray:
        """The writer of each halfword of `count` bytes in one region; NOBODY (0) if it had none."""
        return self._stamps_of(address, count) & (WRITERS - 1)

    def writer_numbers_at(self, addresses: np.ndarray) -> np.ndarray:
        """The same for some halfwords of one region."""
        region = int(addresses.flat[0]) & 0xFF000000
        stamps = self._stamps_of(region, hw.VRAM_SIZE).take((addresses - region) >> 1, mode="clip")
        numbers: np.ndarray = stamps & (WRITERS - 1)
        return numbers

    def frames(self, address: int, count: int) -> np.ndarray:
        """The frame in which each of those halfwords was last written."""
        return self._frame_of(self._stamps_of(address, count).astype(np.int64))

    def _frame_of(self, stamps: Any) -> Any:
        now = self._board.numbers.lcd.frame
        return now - ((now - (stamps >> WRITER_BITS)) & (_FRAMES - 1))

    def writer(self, number: int) -> Writer:
        """By one of `writer_numbers`, other than NOBODY. A number holds until the machine runs."""
        if self._described is None:
            return self._describe(number)
        if number not in self._described:
            self._described[number] = self._describe(number)
        return self._described[number]

    def _describe(self, number: int) -> Writer:
        if number < records.FIRST_WRITER:
            return Writer(number, "host" if number == records.HOST else "unknown")
        _, clock, agent, site, source, first, end, callers, entries = self._writers[number].tolist()
        by_dma = agent < records.BY_CPU
        start, last = sorted((_address(first), _address(end - 1)))
        if agent == records.BY_CPU and source:
            source = self._copied_from(number, source, start & ~1, last + 1)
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

    def last_write(self, address: int) -> LastWrite | None:
        """None if nothing has written that halfword, or if it is RAM that is not followed."""
        address &= ~1
        if not self.is_followed(address):
            return None
        stamp = int(self._stamps_of(address, 2)[0])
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
        numbers = np.flatnonzero(self._writers["key"] != 0)
        first, end = (self._writers[name][numbers].astype(np.int64) for name in ("first", "end"))
        in_vram = (first >= memory_map.VRAM_AT) & (first < memory_map.EWRAM_AT)
        in_palette = (first >= memory_map.PALETTE_AT) & (first < memory_map.OAM_AT)
        numbers = numbers[(in_vram | in_palette) & (end - first >= least)]
        if sources is not None:
            writers = self._writers.take(numbers)
            sites = np.stack([writers["site"], writers["callers"][:, 0], writers["callers"][:, 1]])
            is_within = ((sites >= within.start) & (sites < within.stop)).any(axis=0)
            is_guess = (writers["agent"] == records.BY_CPU) & (writers["source"] >= hw.ROM << 24)
            nearest = sources.take(np.searchsorted(sources, writers["source"]), mode="clip")
            numbers = numbers[is_within | is_guess | (nearest == writers["source"])]
        return [self.writer(number) for number in numbers.tolist()]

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
        own = np.flatnonzero(self.writer_numbers(start, end - start) == number)[:_MOST_COMPARED]
        memory = self._board.arrays["halves"]
        sources = [pointer - step for step in _LOOP_STEPS]
        theirs = (np.array([_offset(pointer) - step for step in _LOOP_STEPS])[:, None] >> 1) + own
        differences = (memory.take(theirs, mode="clip") != memory[(_offset(start) >> 1) + own]).sum(
            axis=1
        )
        best = int(differences.argmin())
        return sources[best] if 4 * differences[best] <= len(own) else 0

    def _stamps_of(self, address: int, count: int) -> np.ndarray:
        start, size = _REGIONS[address >> 24]
        offset, first = address & 0xFFFFFF, (start - memory_map.IO_AT) >> 1
        stamps: np.ndarray = self._stamps[first : first + size // 2]
        return stamps[offset >> 1 : (offset + count + 1) >> 1]


def _offset(address: int) -> int:
    """Where an address of the ROM or of a region with stamps lies in the state's memory."""
    if (address >> 24) >= hw.ROM:
        return memory_map.ROM_AT + address % hw.ROM_SIZE
    return _REGIONS[address >> 24][0] + (address & 0x3FFFF)


def _address(at: int) -> int:
    """The console's address for an offset in the state's memory."""
    area = _AREAS[max(0, bisect_right(_STARTS, at) - 1)]
    return (area << 24) + at - _REGIONS[area][0]
