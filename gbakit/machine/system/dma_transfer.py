"""A DMA transfer, which takes the bus from the CPU and yields at each event.

GBATEK: "GBA DMA Transfers".
"""

from gbakit import hardware as hw
from gbakit.machine import hooks, incidents
from gbakit.machine.chips import apu, dma, saves
from gbakit.machine.chips.dma import Channel
from gbakit.machine.core import prefetch, regions, scheduler
from gbakit.machine.memory_map import ROM_AT
from gbakit.machine.native import compiled, inline, lowest_bit
from gbakit.machine.records.machine_parts import CARTRIDGE_DMA
from gbakit.machine.state import State
from gbakit.machine.system import bus, events

IDLE_CYCLES = 1  # at each end of a transfer


@inline
def _let_prefetch_run(m: State, channel: Channel) -> None:
    """The buffer goes on reading until a transfer needs the cartridge."""
    if not channel.has_cartridge:
        prefetch.read_ahead(m, m.clock - m.dma.took_bus_at)


@inline
def _access(m: State, channel: Channel, address: int, size: int) -> None:
    """Spend the cycles of a read or write. Only a transfer's first at the cartridge is slow."""
    if not channel.has_cartridge and regions.is_cartridge(address):
        _let_prefetch_run(m, channel)
        channel.has_cartridge = 1
        prefetch.spend(m, address, regions.access_cycles(m, address, size))
    elif address & (regions.BURST_BYTES - 1):
        m.clock += regions.next_cycles(m, address, size)
    else:
        m.clock += regions.access_cycles(m, address, size)


@inline
def _copy_plain(m: State, channel: Channel, size: int, source_step: int) -> bool:
    """The fast path of `_copy`, upwards through plain memory. False if it is not that."""
    source, destination = channel.source, channel.destination
    cycles = regions.next_cycles(m, source, size) + regions.next_cycles(m, destination, size)
    units = max(1, min(channel.left, (m.run.pause - m.clock + cycles - 1) // cycles))
    if channel.has_cartridge and regions.is_cartridge(source):
        units = min(units, (-source & (regions.BURST_BYTES - 1)) // size)
    span = (units - 1) * source_step + size
    reads = bus.plain_block(m, source & ~3, ((source & 3) + span + 3) >> 2, False)
    writes = bus.plain_block(m, destination & ~3, ((destination & 3) + units * size + 3) >> 2, True)
    if reads < 0 or writes < 0:
        return False
    reads, writes = (reads + (source & 3)) & 0x3FFFFFF, (writes + (destination & 3)) & 0xFFFFFF
    if source_step:
        for index in range(units):
            value = regions.load(m, reads + index * size, size)
            regions.store(m, writes + index * size, size, value)
    else:
        value = regions.load(m, reads, size)
        for index in range(units):
            regions.store(m, writes + index * size, size, value)
    last = regions.load(m, writes + (units - 1) * size, size)
    channel.latch = last if size == 4 else last * 0x10001
    channel.source, channel.destination = source + units * source_step, destination + units * size
    channel.left -= units
    m.clock += units * cycles
    return True


@inline
def _copy(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    """Move units until the transfer ends or an event is due."""
    may_be_plain = step == size and (
        source_step == size or (source_step == 0 and (channel.source >> 24) < hw.ROM)
    )
    while True:
        source, destination = channel.source, channel.destination
        in_sequence = channel.has_cartridge and (source & (regions.BURST_BYTES - 1)) != 0
        if may_be_plain and (in_sequence or not regions.is_cartridge(source)):
            if _copy_plain(m, channel, size, source_step):
                return
            may_be_plain = False
        if (source >> 24) >= hw.EWRAM:
            value = bus.read(m, source, size)
            channel.latch = value if size == 4 else value * 0x10001
        else:  # DMA cannot read the BIOS, and sends what it last read
            hooks.odd_access(m, incidents.UNMAPPED_LOAD, source, size, 0)
        _access(m, channel, source, size)
        bus.write(m, destination, size, channel.latch >> (8 * (destination & (4 - size))))
        _access(m, channel, destination, size)
        source += size if hw.ROM <= (source >> 24) < hw.SRAM else source_step
        channel.source, channel.destination = source & 0xFFFFFFF, (destination + step) & 0xFFFFFFF
        channel.left -= 1
        if not channel.left or m.run.leave or m.clock >= m.run.pause:
            return


@inline
def _feed_fifo(m: State, channel: Channel) -> bool:
    """The fast path of `_copy`, for all of a FIFO's refill from RAM. False if it is not that."""
    fifo = (channel.destination - (hw.IO << 24) - hw.FIFO_A) >> 2
    cycles = dma.FIFO_WORDS * (regions.next_cycles(m, channel.source, 4) + 1)
    at = bus.plain_words(m, bus.ANYWHERE, channel.source, dma.FIFO_WORDS, False)
    is_whole = channel.left == dma.FIFO_WORDS and m.clock + cycles < m.run.pause
    if not (0 <= fifo <= 1 and 0 <= at < ROM_AT and is_whole) or hooks.follows_chips(m):
        return False
    for index in range(dma.FIFO_WORDS):
        channel.latch = m.words[(at >> 2) + index]
        apu.push(m.apu, m.io, fifo, channel.latch, hw.WORD)
    channel.source, channel.left = channel.source + 4 * dma.FIFO_WORDS, 0
    m.clock += cycles
    return True


@compiled
def _begin(m: State, channel: Channel, size: int, source_step: int, step: int) -> None:
    hooks.dma_began(m, channel, size, source_step, step)
    channel.source &= -size
    channel.destination &= -size
    channel.started = 1
    if saves.in_eeprom_window(channel.destination, m.rom_size):
        saves.begin_eeprom_request(m.save, channel.left)
    m.clock += IDLE_CYCLES


@compiled
def transfer(m: State) -> None:
    """Give the bus to the first channel that wants it."""
    number = m.dma.active = lowest_bit(m.dma.pending) & 3
    channel, control = m.dma.channels[number], dma.control_of(m.io, number)
    feeds = dma.feeds_fifo(m.io, number)
    source_step, step = dma.source_step(control), 0 if feeds else dma.destination_step(control)
    size = 4 if feeds or control & dma.WORDS else 2
    m.dma.took_bus_at = m.clock
    scheduler.disturb_idle_loop(m)
    scheduler.set_pause(m)
    if not channel.started:
        if control & dma.CARTRIDGE_REQUEST:
            hooks.not_emulated(m, CARTRIDGE_DMA, control)
        _begin(m, channel, size, source_step, step)
    if size == 4:
        if not (feeds and source_step == 1 and _feed_fifo(m, channel)):
            _copy(m, channel, 4, 4 * source_step, 4 * step)
    else:
        _copy(m, channel, 2, 2 * source_step, 2 * step)
    m.dma.active, m.run.leave = -1, 0
    m.clock += 0 if channel.left else IDLE_CYCLES
    _let_prefetch_run(m, channel)
    if channel.left:
        return
    if feeds:
        events.schedule_timers(m)
        scheduler.find_next_event(m)
    if control & dma.IRQ:
        events.interrupt(m, hw.IRQ_DMA + number, m.clock)
    dma.finish(m.dma, m.io, number, control)
