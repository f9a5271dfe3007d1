"""The sound chip as the program sees it: its registers and FIFOs. It makes no samples.

GBATEK: "GBA Sound Controller" and the sections under it.
"""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import polling
from gbakit.machine.native import U16, Record, array, compiled, inline, wide
from gbakit.machine.polling import Polled
from gbakit.machine.stops import NEVER

POWER = 0x80  # in SOUNDCNT_X
RESTART, TIMED = 0x8000, 0x4000
FIFO_RESETS = 0x8800
DEFAULT_BIAS = 0x200
FIFO_SIZE = 32
LENGTH_CYCLES = hw.CYCLES_PER_SECOND // 256
SWEEP_CYCLES = hw.CYCLES_PER_SECOND // 128
SWEEPING, WAVE = 0, 2  # channels
FALLING, HIGHEST_RATE = 8, 2047  # of the sweep
SHAPES, STARTS = np.array(hw.TONE_SHAPES), np.array(hw.TONE_STARTS)


class Fifo(Record):
    first: int
    count: int
    samples: Any = array(np.int8, FIFO_SIZE)


class Apu(Record):
    started: Any = array(np.int64, 6)  # notes and samples that could be heard, by channel
    swept_rate: int
    swept_at: int  # when the sweep reached that rate
    lengths: Any = array(np.int64, 4)  # the cycles that each has left, as of `counted_at`
    counted_at: int
    starts: Any = array(np.int64, 4)  # when each tone channel's note began
    ends: Any = array(np.int64, 4)
    wave: Any = array(np.uint16, 16)
    fifos: Any = array(Fifo, 2)


@inline
def _register(io: U16, offset: int) -> int:
    return wide(io[offset >> 1])


@inline
def _wave_index(io: U16, offset: int) -> int:
    """The program reaches the bank that is not being played."""
    return ((~_register(io, hw.SOUND3CNT_L) >> 3) & 8) | ((offset >> 1) & 7)


@inline
def _fifo_control(io: U16, fifo: int) -> int:
    """Bits 0 and 1: its speakers; bit 2: its timer. Negative while the chip is off."""
    powered = _register(io, hw.SOUNDCNT_X) & POWER
    return (_register(io, hw.SOUNDCNT_H) >> (8 + 4 * fifo)) & 7 if powered else -1


@inline
def is_paced_by(io: U16, fifo: int, timer: int) -> bool:
    """Whether a FIFO plays a sample at each overflow of a timer."""
    control = _fifo_control(io, fifo)
    return (control >> 2) == timer and (control & 3) != 0


@inline
def read(apu: Apu, io: U16, polled: Polled, offset: int, now: int) -> int:
    """A register from SOUNDCNT_X on."""
    if offset >= hw.WAVE_RAM:
        return wide(apu.wave[_wave_index(io, offset)])
    value = _register(io, offset)
    if offset == hw.SOUNDCNT_X:
        for channel in range(4):
            if now < apu.ends[channel]:
                polling.changes_at(polled, apu.ends[channel])
                value |= 1 << channel
    return value


@inline
def _swept(io: U16, rate: int) -> int:
    """The rate after one more step of the sweep."""
    control = _register(io, hw.SOUND1CNT_L)
    return rate - (rate >> (control & 7)) if control & FALLING else rate + (rate >> (control & 7))


@compiled
def _sweep(apu: Apu, io: U16, until: int, keeps: bool) -> int:
    """Follow the sweep up to a time, and return when it overflows on the way, or NEVER."""
    control, rate, time = _register(io, hw.SOUND1CNT_L), apu.swept_rate, apu.swept_at
    period, shifts = ((control >> 4) & 7) * SWEEP_CYCLES, (control & 7) != 0
    while _swept(io, rate) <= HIGHEST_RATE:
        if not period or not shifts or _swept(io, rate) == rate:
            time = until
        if time + period > until or time == until:
            if keeps:
                apu.swept_rate, apu.swept_at = rate, time
            return NEVER
        rate, time = _swept(io, rate), time + period
    return time if shifts else time + period if period else NEVER


@inline
def _count_down(apu: Apu, io: U16, now: int) -> None:
    """Before a store to the tone channels: bring their lengths and the sweep up to now."""
    for channel in range(4):
        if _register(io, STARTS[channel]) & TIMED:
            apu.lengths[channel] = max(0, apu.lengths[channel] - (now - apu.counted_at))
    apu.counted_at = now
    if now < apu.ends[SWEEPING]:
        _sweep(apu, io, now, True)


@inline
def _write_tone(apu: Apu, io: U16, offset: int, value: int, mask: int, now: int) -> None:
    """Follow which channels are on, and count the notes that can be heard."""
    for channel in range(4):
        shape, longest = _register(io, SHAPES[channel]), 256 if channel == WAVE else 64
        has_output = _register(io, hw.SOUND3CNT_L) & 0x80 if channel == WAVE else shape & 0xF800
        if offset == SHAPES[channel] and mask & 1:
            apu.lengths[channel] = (longest - (value & (longest - 1))) * LENGTH_CYCLES
        if not has_output:
            apu.ends[channel] = 0
        elif offset == STARTS[channel] and value & RESTART:
            if not apu.lengths[channel]:
                apu.lengths[channel] = longest * LENGTH_CYCLES
            apu.starts[channel], apu.ends[channel] = now, NEVER
            if channel == SWEEPING:
                apu.swept_rate, apu.swept_at = value & HIGHEST_RATE, now
            loud = shape & (0xE000 if channel == WAVE else 0xF000) or (shape & 0xF00) > 0x800
            if loud and _register(io, hw.SOUNDCNT_L) & (0x1100 << channel):
                apu.started[channel] += 1
        if now < apu.ends[channel]:
            is_timed = _register(io, STARTS[channel]) & TIMED
            apu.ends[channel] = now + apu.lengths[channel] if is_timed else NEVER
    if now < apu.ends[SWEEPING]:
        apu.ends[SWEEPING] = min(apu.ends[SWEEPING], _sweep(apu, io, NEVER, False))


@inline
def push(apu: Apu, io: U16, number: int, value: int, mask: int) -> None:
    """A store to a FIFO, of the bytes that `mask` covers."""
    fifo = apu.fifos[number]
    first, count = fifo.first, fifo.count
    for byte in range(4):
        if (mask >> (8 * byte)) & 1 and count < FIFO_SIZE:
            fifo.samples[(first + count) & (FIFO_SIZE - 1)] = value >> (8 * byte)
            count += 1
    fifo.count = count
    if value & mask and _fifo_control(io, number) > 0 and _fifo_control(io, number) & 3:
        apu.started[4 + number] += (((value & mask) >> 16) != 0) + ((value & mask & 0xFFFF) != 0)


@inline
def _write_control(apu: Apu, io: U16, offset: int, value: int) -> None:
    io[offset >> 1] = value & ~FIFO_RESETS
    for number in range(2):
        if (value >> (11 + 4 * number)) & 1:
            apu.fifos[number].count = 0
    if offset == hw.SOUNDCNT_X and not value & POWER:
        for index in range(hw.SOUND1CNT_L >> 1, hw.SOUNDCNT_H >> 1):
            io[index] = 0
        for channel in range(4):
            apu.ends[channel] = apu.lengths[channel] = 0


@inline
def write(apu: Apu, io: U16, offset: int, value: int, mask: int, now: int) -> bool:
    """A store below the FIFOs; false if the chip is off and ignores it.

    `mask` covers the bytes that are stored; `value` has the register's other byte too.
    """
    if offset >= hw.WAVE_RAM:
        index = _wave_index(io, offset)
        apu.wave[index] = (apu.wave[index] & ~mask) | (value & mask)
    elif offset == hw.SOUNDCNT_H or offset == hw.SOUNDCNT_X:
        _write_control(apu, io, offset, value)
    elif offset > hw.SOUNDCNT_X:
        io[offset >> 1] = value
    elif _register(io, hw.SOUNDCNT_X) & POWER:
        _count_down(apu, io, now)
        starts = (offset & 4) != 0 and offset < hw.SOUNDCNT_L
        io[offset >> 1] = value & ~RESTART if starts else value
        _write_tone(apu, io, offset, value, mask, now)
    else:
        return False
    return True


@inline
def samples_until_refill(fifo: Fifo) -> int:
    """How many a FIFO plays before it asks for DMA."""
    return max(1, fifo.count - FIFO_SIZE // 2)


@inline
def sample(fifo: Fifo, nth: int) -> int:
    """One of those that wait to be played, from 0."""
    return wide(fifo.samples[(fifo.first + nth) & (FIFO_SIZE - 1)])


@inline
def play(fifo: Fifo, count: int) -> bool:
    """Take so many samples, or all that there are; true if the FIFO then asks for DMA."""
    taken = min(count, fifo.count)
    fifo.first, fifo.count = (fifo.first + taken) & (FIFO_SIZE - 1), fifo.count - taken
    return fifo.count <= FIFO_SIZE // 2
