"""Notices loads of bytes that nothing wrote, and odd uses of the I/O registers and of DMA."""

from gbakit import hardware as hw
from gbakit.machine import incidents, marks
from gbakit.machine.chips import debug_port
from gbakit.machine.chips.dma import Channel
from gbakit.machine.core import regions
from gbakit.machine.instrumentation import picture_checks, reporting
from gbakit.machine.memory_map import ROM_AT
from gbakit.machine.native import inline
from gbakit.machine.state import State

NOT_FILLED = marks.UNWRITTEN | marks.UNCOPIED


@inline
def loading(m: State, address: int, at: int, size: int) -> None:
    """A load from memory, on the slow path."""
    unwritten = (marks.UNWRITTEN * marks.EACH_BYTE) & regions.ones(size)
    found = regions.marks_at(m, at, size) if at < ROM_AT else 0
    is_unwritten = (found & unwritten) == unwritten
    if is_unwritten or found & (marks.UNCOPIED * marks.EACH_BYTE):
        reporting.report(m, incidents.UNWRITTEN_LOAD, address, size, is_unwritten)
    for index in range(at, at + size * (found != 0)):  # once is enough, and keeps loads quick
        m.marks[index] &= ~NOT_FILLED


@inline
def stored(m: State, at: int, size: int, value: int) -> None:
    """These bytes have been written."""
    for index in range(at, at + size):
        if value or not m.marks[index] & marks.UNCOPIED:  # clearing .data does not fill it
            m.marks[index] &= ~NOT_FILLED


@inline
def dma_began(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    """A transfer is about to move its first unit."""
    if source_step != 1 and channel.left > 1 and hw.ROM <= (channel.source >> 24) < hw.SRAM:
        reporting.report(m, incidents.FILL_FROM_ROM, channel.source, size, channel.left)
    if step == 1:
        picture_checks.row_stored(m, channel.destination, size * channel.left)
    if channel.source & (size - 1):
        reporting.report(m, incidents.MISALIGNED_LOAD, channel.source, size, 0)
    if channel.destination & (size - 1):
        reporting.report(m, incidents.MISALIGNED_STORE, channel.destination, size, 0)


@inline
def accessing_io(m: State, address: int, size: int, value: int, stores: bool) -> None:
    """Report an access that reaches no register that allows it, unless it sweeps over them all."""
    notes, site = m.notes, reporting.culprit(m)
    sweeps = abs(address - notes.io_address) == size and site == notes.io_site
    notes.io_site, notes.io_address = site, address
    first, last = (address & 0xFFFFFF) >> 1, ((address & 0xFFFFFF) + size - 1) >> 1
    if last < hw.IO_SIZE // 2:
        readable = regions.IO_READABLE[first] | regions.IO_READABLE[last]
        writable = regions.IO_WRITABLE[first] | regions.IO_WRITABLE[last]
        if stores:
            notes.writers[first] = notes.writers[last] = site
            if 2 * first == hw.KEYINPUT and 0 < value <= 0xFFFF:  # with nothing for KEYCNT
                writable = regions.IO_WRITABLE[first]
        if sweeps or (writable if stores else readable):
            return
        kind = incidents.READ_ONLY_STORE if stores else incidents.WRITE_ONLY_LOAD
        if readable | writable:
            reporting.report(m, kind, address, size, value)
            return
    if (address & 0xFFFC) != hw.MEMCNT and not debug_port.START <= 2 * first < debug_port.END:
        kind = incidents.UNMAPPED_STORE if stores else incidents.UNMAPPED_LOAD
        reporting.report(m, kind, address, size, value)
