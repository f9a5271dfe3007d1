"""The four DMA channels. A transfer takes the bus from the CPU, and yields at each event."""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import bus, clock, display, interrupts, memory, saves, timers
from gbakit.machine.native import compiled, inline, lowest_bit, wide
from gbakit.machine.state import Channel, State
from gbakit.machine.watch import incidents, picture
from gbakit.machine.watch import state as watch

REPEAT, WORDS, CARTRIDGE_REQUEST, IRQ, ENABLE = 0x200, 0x400, 0x800, 0x4000, 0x8000
NOW, AT_VBLANK, AT_HBLANK, SPECIAL, OFF = range(5)
SOURCE, DESTINATION, COUNT, CONTROL = 0, 2, 4, 5  # halfwords of a channel's registers
STEPS = np.array([1, -1, 0, 1])
RELOAD = 3
FIFO_WORDS = 4
FIRST_CAPTURE, LAST_CAPTURE = 2, 161  # lines
START_CYCLES = 2


@inline
def _index(number: int, register: int) -> int:
    return (hw.DMA0SAD >> 1) + 6 * (number & 3) + register


@inline
def _control(m: State, number: int) -> int:
    return wide(m.io[_index(number, CONTROL)])


@inline
def _timing(m: State, number: int) -> int:
    control = _control(m, number)
    return control >> 12 & 3 if control & ENABLE else OFF


@inline
def is_immediate(m: State, number: int) -> bool:
    """Whether a channel was started by the store that enabled it."""
    return _timing(m, number) == NOW


@inline
def _feeds_fifo(m: State, number: int) -> bool:
    return 1 <= number <= 2 and _timing(m, number) == SPECIAL


@compiled
def _address(m: State, number: int, register: int) -> int:
    """A source or destination, cut to the bits that the channel has."""
    index = _index(number, register)
    reaches_cartridge = number > 0 if register == SOURCE else number == 3
    return (m.io[index] | wide(m.io[index + 1]) << 16) & (1 << 27 + reaches_cartridge) - 1


@compiled
def _start(m: State, number: int) -> None:
    if m.dma_pending >> number & 1:
        return
    channel, most = m.dma[number], 0x10000 if number == 3 else 0x4000
    count = (wide(m.io[_index(number, COUNT)]) - 1 & most - 1) + 1
    channel.left, channel.started = FIFO_WORDS if _feeds_fifo(m, number) else count, 0
    m.dma_pending |= 1 << number
    m.deadline = 0
    m.leave |= m.channel >= 0


@compiled
def write(m: State, offset: int, value: int) -> None:
    """A store to one of the channels' registers."""
    number, register = divmod(offset - hw.DMA0SAD >> 1, 6)
    channel, was = m.dma[number], _timing(m, number)
    plays = register == CONTROL and (was == SPECIAL or value >> 12 & 3 == SPECIAL)
    if plays:
        timers.update(m)
    m.io[offset >> 1] = value
    m.leave |= m.channel >= 0  # a transfer that reaches these registers must read them again
    if register != CONTROL:
        return
    timing = _timing(m, number)
    if timing == OFF:
        m.dma_pending &= ~(1 << number)
    elif was == OFF:
        channel.source = _address(m, number, SOURCE)
        channel.destination = _address(m, number, DESTINATION)
        channel.site = incidents.culprit(m)
        if value & CARTRIDGE_REQUEST:
            clock.give_up(m, state.CARTRIDGE_DMA, value)
        if timing == NOW:
            _start(m, number)
            m.leave |= state.FOR_HARDWARE
    if plays:
        timers.schedule(m)
    if timing != NOW:
        display.schedule(m, m.clock)
        clock.reschedule(m)


@compiled
def follows_lines(m: State) -> bool:
    """Whether any channel waits for HBlank."""
    waits = _timing(m, 3) == SPECIAL
    for number in range(4):
        waits |= _timing(m, number) == AT_HBLANK
    return waits


@compiled
def _start_all(m: State, timing: int) -> None:
    for number in range(4):
        if _timing(m, number) == timing:
            _start(m, number)


@inline
def at_vblank(m: State) -> None:
    """VBlank begins."""
    _start_all(m, AT_VBLANK)


@compiled
def at_hblank(m: State, line: int) -> None:
    """A line's HBlank begins."""
    if line < hw.HEIGHT:
        _start_all(m, AT_HBLANK)
    if _timing(m, 3) == SPECIAL:
        if FIRST_CAPTURE <= line <= LAST_CAPTURE:
            _start(m, 3)
        elif line == LAST_CAPTURE + 1:
            m.io[_index(3, CONTROL)] &= ~ENABLE


@compiled
def feeder(m: State, fifo: int) -> int:
    """The channel that refills a sound FIFO, or 0."""
    for number in range(1, 3):
        target = m.dma[number].destination & ~3
        if _feeds_fifo(m, number) and target == (hw.IO << 24) + hw.FIFO_A + 4 * fifo:
            return number
    return 0


@inline
def refill(m: State, fifo: int) -> None:
    """A sound FIFO is half empty."""
    number = feeder(m, fifo)
    if number:
        _start(m, number)


@inline
def _copy_plain(m: State, channel: Channel, size: int, source_step: int) -> bool:
    """The short way of `_copy`, upwards through plain memory. False if it is not that."""
    source, destination = channel.source, channel.destination
    cycles = memory.next_cycles(m, source, size) + memory.next_cycles(m, destination, size)
    units = max(1, min(channel.left, (m.pause - m.clock + cycles - 1) // cycles))
    span = (units - 1) * source_step + size
    reads = bus.plain_words(m, source & ~3, (source & 3) + span + 3 >> 2, False)
    writes = bus.plain_words(m, destination & ~3, (destination & 3) + units * size + 3 >> 2, True)
    if reads < 0 or writes < 0:
        return False
    reads, writes = reads + (source & 3) & 0x3FFFFFF, writes + (destination & 3) & 0xFFFFFF
    if source_step:
        for index in range(units):
            memory.store(m, writes + index * size, size, memory.load(m, reads + index * size, size))
    else:
        value = memory.load(m, reads, size)
        for index in range(units):
            memory.store(m, writes + index * size, size, value)
    channel.latch = memory.load(m, writes + (units - 1) * size, size) * (
        1 if size == 4 else 0x10001
    )
    channel.source, channel.destination = source + units * source_step, destination + units * size
    channel.left -= units
    m.clock += units * cycles
    return True


@inline
def _copy(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    """Move units until the transfer ends or an event is due."""
    source, destination, left = channel.source, channel.destination, channel.left
    upwards = step == size and (source_step == size or (source_step == 0 and source >> 24 < hw.ROM))
    if upwards and _copy_plain(m, channel, size, source_step):
        return
    while True:
        if source >> 24 >= hw.EWRAM:
            value = bus.read(m, source, size)
            channel.latch = value if size == 4 else value * 0x10001
        else:  # DMA cannot read the BIOS, and sends what it last read
            incidents.report(m, watch.UNMAPPED_LOAD, source, size, 0)
        bus.write(m, destination, size, channel.latch >> 8 * (destination & 4 - size))
        m.clock += memory.next_cycles(m, source, size) + memory.next_cycles(m, destination, size)
        source += size if hw.ROM <= source >> 24 < hw.SRAM else source_step
        source, destination, left = source & 0xFFFFFFF, destination + step & 0xFFFFFFF, left - 1
        if not left or m.leave or m.clock >= m.pause:
            break
    channel.source, channel.destination, channel.left = source, destination, left


@compiled
def _begin(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    if source_step != 1 and channel.left > 1 and hw.ROM <= channel.source >> 24 < hw.SRAM:
        incidents.report(m, watch.FILL_FROM_ROM, channel.source, size, channel.left)
    if step == 1:
        picture.row_stored(m, channel.destination, size * channel.left)
    if channel.source & size - 1:
        incidents.report(m, watch.MISALIGNED_LOAD, channel.source, size, 0)
    if channel.destination & size - 1:
        incidents.report(m, watch.MISALIGNED_STORE, channel.destination, size, 0)
    channel.source &= -size
    channel.destination &= -size
    channel.started = 1
    saves.announce_dma(m, channel.destination, channel.left)
    m.clock += memory.refetch_cycles(m, channel.source) + START_CYCLES
    m.clock += memory.refetch_cycles(m, channel.destination)


@compiled
def transfer(m: State) -> None:
    """Give the bus to the first channel that wants it."""
    number = m.channel = lowest_bit(m.dma_pending) & 3
    channel, control, feeds = m.dma[number], _control(m, number), _feeds_fifo(m, number)
    source_step, step = STEPS[control >> 7 & 3], 0 if feeds else STEPS[control >> 5 & 3]
    size = 4 if feeds or control & WORDS else 2
    m.changed, m.wait.slot = 1, 0
    clock.set_deadline(m)
    if not channel.started:
        _begin(m, channel, size, source_step, step)
    if size == 4:
        _copy(m, channel, 4, 4 * source_step, 4 * step)
    else:
        _copy(m, channel, 2, 2 * source_step, 2 * step)
    m.channel, m.leave = -1, 0
    if channel.left:
        return
    m.dma_pending &= ~(1 << number)
    if feeds:
        timers.schedule(m)
        clock.reschedule(m)
    if control & IRQ:
        interrupts.request(m, hw.IRQ_DMA + number, m.clock)
    if not control & REPEAT or control >> 12 & 3 == NOW:
        m.io[_index(number, CONTROL)] &= ~ENABLE
    elif control >> 5 & 3 == RELOAD:
        channel.destination = _address(m, number, DESTINATION)
