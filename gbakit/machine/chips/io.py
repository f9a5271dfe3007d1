"""The I/O registers: sends each halfword to its chip."""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import (
    bus,
    clock,
    debug_port,
    display,
    dma,
    interrupts,
    keypad,
    memory,
    serial,
    timers,
)
from gbakit.machine.cpu import segments
from gbakit.machine.native import compiled, wide
from gbakit.machine.sound import registers as sound
from gbakit.machine.state import State
from gbakit.machine.watch import incidents
from gbakit.machine.watch import state as watch


def _masks(access: str) -> np.ndarray:
    masks = np.zeros(hw.IO_SIZE // 2, np.int32)
    for offset, register in hw.io_registers().items():
        masks[offset >> 1] = getattr(register, access)
    return masks


READABLE, WRITABLE = _masks("readable"), _masks("writable")
CARTRIDGE_WAITS = 0x47FC  # the bits of WAITCNT that time code


@compiled
def value_of(m: State, offset: int) -> int:
    """A halfword register now, with the bits that the CPU cannot read."""
    if offset == hw.DISPSTAT or offset == hw.VCOUNT:
        return display.read(m, offset)
    if offset == hw.KEYINPUT:
        return m.keys ^ keypad.ALL
    if hw.TM0CNT_L <= offset < hw.TIMERS_END and not offset & 2:
        return timers.read(m, offset >> 2 & 3)
    if hw.SOUNDCNT_X <= offset < hw.FIFO_A:
        return sound.read(m, offset)
    return wide(m.io[offset >> 1])


@compiled
def _read_half(m: State, offset: int) -> int:
    if offset < hw.IO_SIZE:
        if READABLE[offset >> 1 | 1] | READABLE[offset >> 1 & ~1]:
            return value_of(m, offset) & READABLE[offset >> 1]
    elif offset & 0xFFFC == hw.MEMCNT:
        return m.memory_control >> 8 * (offset & 2) & 0xFFFF
    elif debug_port.answers(m, offset):
        return debug_port.READY
    return bus.open_bus(m) >> 8 * (offset & 2) & 0xFFFF


@compiled
def _check(m: State, address: int, size: int, value: int, stores: bool) -> None:
    """Report an access that reaches no register that allows it, unless it sweeps over them all."""
    notes, site = m.notes, incidents.culprit(m)
    sweeps = abs(address - notes.io_address) == size and site == notes.io_site
    notes.io_site, notes.io_address = site, address
    first, last = (address & 0xFFFFFF) >> 1, (address & 0xFFFFFF) + size - 1 >> 1
    if last < hw.IO_SIZE // 2:
        readable, writable = READABLE[first] | READABLE[last], WRITABLE[first] | WRITABLE[last]
        if stores:
            notes.writers[first] = notes.writers[last] = site
            if 2 * first == hw.KEYINPUT and 0 < value <= 0xFFFF:  # with nothing for KEYCNT
                writable = WRITABLE[first]
        if sweeps or (writable if stores else readable):
            return
        kind = watch.READ_ONLY_STORE if stores else watch.WRITE_ONLY_LOAD
        if readable | writable:
            incidents.report(m, kind, address, size, value)
            return
    if address & 0xFFFC != hw.MEMCNT and not debug_port.START <= 2 * first < debug_port.END:
        kind = watch.UNMAPPED_STORE if stores else watch.UNMAPPED_LOAD
        incidents.report(m, kind, address, size, value)


@compiled
def read(m: State, address: int, size: int) -> int:
    """An aligned load."""
    clock.catch_up(m)
    _check(m, address, size, 0, False)
    offset = address & 0xFFFFFE
    value = _read_half(m, offset)
    if size == 4:
        return value | _read_half(m, offset + 2) << 16
    return value >> 8 * (address & 1) & bus.ones(size)


@compiled
def _set_memory_control(m: State, value: int) -> None:
    if value & 0x21 != 0x20 or value >> 24 & 15 == 15:
        clock.give_up(m, state.MEMORY_CONTROL, value)
        return
    m.memory_control = value & 0xFF00002F
    _retime(m)


@compiled
def _retime(m: State) -> None:
    memory.set_wait_states(m)
    segments.distrust_code(m)
    m.leave |= state.FOR_HARDWARE


@compiled
def write_half(m: State, offset: int, value: int, mask: int) -> None:
    """Store the bytes of a halfword register that `mask` covers."""
    if offset >= hw.IO_SIZE:
        if offset & 0xFFFC == hw.MEMCNT:
            shift = 8 * (offset & 2)
            _set_memory_control(m, m.memory_control & ~(mask << shift) | (value & mask) << shift)
        else:
            debug_port.write(m, offset, value, mask)
        return
    old, written = wide(m.io[offset >> 1]), value & mask & WRITABLE[offset >> 1]
    new = old & ~mask | written
    if offset < hw.SOUND1CNT_L:
        display.write(m, offset, new)
    elif offset < hw.DMA0SAD:
        sound.write(m, offset, new, mask)
    elif offset < hw.DMA_END:
        dma.write(m, offset, new)
    elif hw.TM0CNT_L <= offset < hw.TIMERS_END:
        timers.write(m, offset, new)
    elif offset == hw.IF:
        interrupts.acknowledge(m, written)
    elif offset == hw.IE or offset == hw.IME:
        interrupts.enable(m, offset, new)
    elif offset == hw.POSTFLG:
        m.io[offset >> 1] = new & 1
        if mask >> 8:
            m.asleep = state.STOPPED if new >> 15 else state.HALTED
            m.leave |= state.FOR_HARDWARE
    else:
        m.io[offset >> 1] = new
        if offset == hw.KEYCNT:
            keypad.test(m)
            display.schedule(m, m.clock)
            clock.reschedule(m)
        elif offset == hw.SIOCNT:
            serial.control(m)
        elif offset == hw.WAITCNT and (old ^ new) & CARTRIDGE_WAITS:
            _retime(m)
        elif offset == hw.WAITCNT:
            memory.set_wait_states(m)


@compiled
def write(m: State, address: int, size: int, value: int) -> None:
    """An aligned store."""
    clock.catch_up(m)
    _check(m, address, size, value, True)
    offset, shift = address & 0xFFFFFE, 8 * (address & 1)
    write_half(m, offset, value << shift, bus.ones(size) << shift & 0xFFFF)
    if size == 4:
        write_half(m, offset + 2, value >> 16, 0xFFFF)
