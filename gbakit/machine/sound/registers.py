"""The sound chip as the program sees it. For a listener it logs what the synthesiser needs."""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import state
from gbakit.machine.chips import clock, dma, timers
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.state import NEVER, SOUND_LOG_ROWS, State

POWER = 0x80  # in SOUNDCNT_X
RESTART, TIMED = 0x8000, 0x4000
FIFO_RESETS = 0x8800
DEFAULT_BIAS = 0x200
FIFO_SIZE = 32
LENGTH_CYCLES = hw.CYCLES_PER_SECOND // 256
WAVE = 2  # the channel
SHAPES, STARTS = np.array(hw.TONE_SHAPES), np.array(hw.TONE_STARTS)


@compiled
def _log(m: State, time: int, what: int, value: int) -> None:
    if m.listening and m.sound_rows < SOUND_LOG_ROWS:
        row = m.sound_rows
        m.sound_log[row, 0], m.sound_log[row, 1], m.sound_log[row, 2] = time, what, value
        m.sound_rows += 1
        if row >= SOUND_LOG_ROWS // 2:
            clock.announce(m, state.SOUND_LOGGED)


@compiled
def _log_half(m: State, offset: int, value: int, mask: int) -> None:
    for byte in range(2):
        if mask >> 8 * byte & 1:
            _log(m, m.clock, offset + byte, value >> 8 * byte & 0xFF)


@inline
def _register(m: State, offset: int) -> int:
    return wide(m.io[offset >> 1])


@inline
def _wave_index(m: State, offset: int) -> int:
    """The program reaches the bank that is not being played."""
    return ~_register(m, hw.SOUND3CNT_L) >> 3 & 8 | offset >> 1 & 7


@inline
def _fifo_control(m: State, fifo: int) -> int:
    """Bits 0 and 1: its speakers; bit 2: its timer. Negative while the chip is off."""
    powered = _register(m, hw.SOUNDCNT_X) & POWER
    return _register(m, hw.SOUNDCNT_H) >> 8 + 4 * fifo & 7 if powered else -1


@inline
def _is_paced_by(m: State, fifo: int, timer: int) -> bool:
    control = _fifo_control(m, fifo)
    return control >> 2 == timer and control & 3 != 0


@compiled
def read(m: State, offset: int) -> int:
    """A register from SOUNDCNT_X on."""
    if offset >= hw.WAVE_RAM:
        return wide(m.sound.wave[_wave_index(m, offset)])
    value = _register(m, offset)
    if offset == hw.SOUNDCNT_X:
        m.polled |= state.POLLED_CLOCK
        for channel in range(4):
            value |= (m.clock < m.sound.ends[channel]) << channel
    return value


@compiled
def _write_tone(m: State, offset: int, value: int, mask: int) -> None:
    """Follow which channels are on, and count the notes that can be heard."""
    sound = m.sound
    for channel in range(4):
        shape, longest = _register(m, SHAPES[channel]), 256 if channel == WAVE else 64
        has_output = _register(m, hw.SOUND3CNT_L) & 0x80 if channel == WAVE else shape & 0xF800
        if offset == SHAPES[channel] and mask & 1:
            sound.lengths[channel] = -value & longest - 1
        if not has_output:
            sound.ends[channel] = 0
        elif offset == STARTS[channel] and value & RESTART:
            length = sound.lengths[channel] if sound.lengths[channel] else longest
            sound.ends[channel] = m.clock + length * LENGTH_CYCLES if value & TIMED else NEVER
            loud = shape & (0xE000 if channel == WAVE else 0xF000) or shape & 0xF00 > 0x800
            if loud and _register(m, hw.SOUNDCNT_L) & 0x1100 << channel:
                sound.started += 1


@compiled
def _push(m: State, number: int, value: int, mask: int) -> None:
    fifo = m.sound.fifos[number]
    if m.channel < 0:  # during DMA each overflow is an event, so the FIFO is up to date
        timers.update(m)
    for byte in range(2):
        if mask >> 8 * byte & 1 and fifo.count < FIFO_SIZE:
            fifo.samples[fifo.first + fifo.count & FIFO_SIZE - 1] = value >> 8 * byte
            fifo.count += 1
    if value & mask and _fifo_control(m, number) > 0 and _fifo_control(m, number) & 3:
        m.sound.started += 1
    if m.channel < 0:
        timers.schedule(m)
        clock.reschedule(m)


@compiled
def _write_control(m: State, offset: int, value: int) -> None:
    timers.update(m)
    m.io[offset >> 1] = value & ~FIFO_RESETS
    for number in range(2):
        if value >> 11 + 4 * number & 1:
            m.sound.fifos[number].count = 0
    if offset == hw.SOUNDCNT_X and not value & POWER:
        for index in range(hw.SOUND1CNT_L >> 1, hw.SOUNDCNT_H >> 1):
            m.io[index] = 0
        for channel in range(4):
            m.sound.ends[channel] = m.sound.lengths[channel] = 0
    timers.schedule(m)
    clock.reschedule(m)


@compiled
def write(m: State, offset: int, value: int, mask: int) -> None:
    """A store of the bytes that `mask` covers; `value` has the register's other byte too."""
    if offset >= hw.FIFO_A:
        if offset < hw.FIFO_B + 4:
            _push(m, offset >> 2 & 1, value, mask)
        return
    if offset >= hw.WAVE_RAM:
        index = _wave_index(m, offset)
        m.sound.wave[index] = m.sound.wave[index] & ~mask | value & mask
    elif offset == hw.SOUNDCNT_H or offset == hw.SOUNDCNT_X:
        _write_control(m, offset, value)
    elif offset > hw.SOUNDCNT_X:
        m.io[offset >> 1] = value
    elif _register(m, hw.SOUNDCNT_X) & POWER:
        starts = offset & 4 != 0 and offset < hw.SOUNDCNT_L
        m.io[offset >> 1] = value & ~RESTART if starts else value
        _write_tone(m, offset, value, mask)
    else:
        return
    _log_half(m, offset, value, mask)


@compiled
def overflows_until_refill(m: State, timer: int) -> int:
    """How many overflows of a timer leave a FIFO asking for DMA; 0 if none would."""
    soonest = 0
    for number in range(2):
        if _is_paced_by(m, number, timer) and dma.feeder(m, number):
            needed = max(1, m.sound.fifos[number].count - FIFO_SIZE // 2)
            soonest = min(soonest, needed) if soonest else needed
    return soonest


@compiled
def play(m: State, timer: int, overflows: int) -> None:
    """Take a sample for each overflow from the FIFOs that a timer paces."""
    for number in range(2):
        fifo = m.sound.fifos[number]
        if _is_paced_by(m, number, timer):
            taken = min(overflows, fifo.count)
            for nth in range(taken if m.listening else 0):
                sample = fifo.samples[fifo.first + nth & FIFO_SIZE - 1]
                _log(m, timers.overflow_time(m, timer, nth + 1), hw.FIFO_A + 4 * number, sample)
            fifo.first, fifo.count = fifo.first + taken & FIFO_SIZE - 1, fifo.count - taken
            if fifo.count <= FIFO_SIZE // 2:
                dma.refill(m, number)


@entry
def start_listening(m: State) -> None:
    """Begin the log with the registers as they are."""
    timers.update(m)
    m.listening, m.sound_rows = 1, 0
    _log_half(m, hw.SOUNDCNT_X, _register(m, hw.SOUNDCNT_X), 0xFFFF)
    for index in range(16):
        _log_half(m, hw.SOUND3CNT_L, ~index << 3 & 0x40, 0xFF)
        _log_half(m, hw.WAVE_RAM + 2 * (index & 7), m.sound.wave[index], 0xFFFF)
    for offset in range(hw.SOUND1CNT_L, hw.SOUNDBIAS + 2, 2):
        _log_half(m, offset, _register(m, offset), 0xFFFF)


@entry
def log_samples(m: State) -> None:
    """Bring the log up to the clock."""
    timers.update(m)
