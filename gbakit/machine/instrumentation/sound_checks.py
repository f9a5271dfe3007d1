"""Notices notes and samples that are played on a channel which cannot be heard.

A program may set the chip up in any order, so a channel is judged as frames end.
GBATEK: "GBA Sound Controller" and the sections under it.
"""

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.chips import apu, dma, timers
from gbakit.machine.instrumentation import reporting
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records.usage_records import Voice
from gbakit.machine.state import State

TONES, NOISE = 4, 3
PITCH, SWELLS, WAVE_ON, TWO_BANKS = 0x7FF, 0x800, 0x80, 0x20
FIFO_ADDRESS = (hw.IO << 24) + hw.FIFO_A
PATIENCE = 24  # steps
MOST_REPORTS = 8  # of a channel, or of the samples of a FIFO
SHORTEST_PERIOD, LONGEST_PERIOD = 64, hw.CYCLES_PER_SECOND // 1000  # cycles of a sample


@inline
def _register(m: State, offset: int) -> int:
    return wide(m.io[offset >> 1])


@inline
def _is_loud(channel: int, shape: int) -> bool:
    if channel == apu.WAVE:
        return (shape & 0xE000) != 0
    return (shape & 0xF000) != 0 or (shape & 0xF00) > SWELLS


@compiled
def _is_flat(m: State) -> bool:
    """Whether all the samples that the wave channel plays are the same."""
    control = _register(m, hw.SOUND3CNT_L)
    first = 0 if control & TWO_BANKS else (control >> 3) & 8
    level = 0x1111 * (wide(m.apu.wave[first]) & 15)
    differing = 0
    for index in range(first, first + (16 if control & TWO_BANKS else 8)):
        differing |= m.apu.wave[index] ^ level
    return differing == 0


@inline
def _is_swept_away(m: State, pitch: int) -> bool:
    """Whether the sweep's first step takes channel 1 past the highest pitch, which stops it."""
    sweep = _register(m, hw.SOUND1CNT_L)
    return 0 < (sweep & 15) < 8 and pitch + (pitch >> (sweep & 7)) > PITCH


@compiled
def _tone_obstacle(m: State, channel: int) -> int:
    if not _register(m, hw.SOUNDCNT_X) & apu.POWER:
        return incidents.MASTER_OFF
    if channel == apu.WAVE and not _register(m, hw.SOUND3CNT_L) & WAVE_ON:
        return incidents.WAVE_OFF
    if not _is_loud(channel, _register(m, apu.SHAPES[channel])):
        return incidents.NO_VOLUME
    if not _register(m, hw.SOUNDCNT_L) & (0x1100 << channel):
        return incidents.NOT_ROUTED
    return incidents.FLAT_WAVE if channel == apu.WAVE and _is_flat(m) else 0


@compiled
def _fifo_obstacle(m: State, fifo: int) -> int:
    control = _register(m, hw.SOUNDCNT_H) >> (8 + 4 * fifo)
    timer = m.timers.units[(control >> 2) & 1]
    if not _register(m, hw.SOUNDCNT_X) & apu.POWER:
        return incidents.MASTER_OFF
    if not control & 3:
        return incidents.NOT_ROUTED
    if not timer.control & timers.RUNNING:
        other = m.timers.units[(~control >> 2) & 1]
        return incidents.OTHER_TIMER if other.control & timers.RUNNING else incidents.TIMER_STOPPED
    if timer.control & timers.CASCADE:
        return 0 if m.timers.units[0].control & timers.RUNNING else incidents.TIMER_CASCADES
    period = (timers.TOP - timer.reload) << timers.PRESCALER_SHIFTS[timer.control & 3]
    return 0 if SHORTEST_PERIOD <= period <= LONGEST_PERIOD else incidents.ODD_RATE


@inline
def _begin(m: State, voice: Voice, obstacle: int) -> None:
    voice.is_prompted |= m.keypad.keys != 0 or voice.steps > 0
    voice.is_playing, voice.first_obstacle = 1, obstacle


@inline
def _judge_again(voice: Voice, obstacle: int) -> None:
    """A channel that has been heard is started; since then it may have been cut off."""
    if obstacle == incidents.MASTER_OFF or obstacle == incidents.NOT_ROUTED:
        voice.is_heard, voice.was_heard, voice.steps = 0, 1, 0


@compiled
def _pitch_stored(m: State, channel: int, value: int) -> None:
    voice, at = m.usage.voices[channel], apu.SHAPES[channel]
    shape, is_lost = _register(m, at), (m.usage.lost_writes >> ((at - hw.SOUND1CNT_L) >> 1)) & 1
    is_loud = _is_loud(channel, shape) or is_lost != 0
    is_unstarted = not voice.is_playing or voice.first_obstacle == incidents.NOT_STARTED
    if value & apu.RESTART:
        is_rest = m.notes.writers[at >> 1] != 0 and not shape & ~SWELLS
        if is_loud or ((value & PITCH or channel == NOISE) and not is_rest):
            obstacle = _tone_obstacle(m, channel)
            if channel == 0 and not obstacle and _is_swept_away(m, value & PITCH):
                obstacle = incidents.SWEPT_AWAY
            _begin(m, voice, obstacle)
        elif voice.first_obstacle == incidents.NOT_STARTED:
            voice.is_playing = 0
    elif value and is_loud and is_unstarted:
        _begin(m, voice, incidents.NOT_STARTED)


@compiled
def storing(m: State, offset: int, value: int) -> None:
    """The CPU is about to store a halfword to the sound chip."""
    usage = m.usage
    if offset >= hw.FIFO_A:
        voice = usage.voices[TONES + ((offset >> 2) & 1)]
        if value and offset < hw.FIFO_B + 4 and not voice.is_playing:
            _begin(m, voice, 0)
            voice.feeder = -1
    elif offset < hw.SOUNDCNT_H:
        bit = 1 << ((offset - hw.SOUND1CNT_L) >> 1)
        is_lost = value != 0 and not _register(m, hw.SOUNDCNT_X) & apu.POWER
        usage.lost_writes = usage.lost_writes | bit if is_lost else usage.lost_writes & ~bit
        for channel in range(TONES):
            if offset == apu.STARTS[channel]:
                if usage.voices[channel].is_heard and value & apu.RESTART and value & PITCH:
                    _judge_again(usage.voices[channel], _tone_obstacle(m, channel))
                if not usage.voices[channel].is_heard:
                    _pitch_stored(m, channel, value)


@compiled
def dma_enabled(m: State, number: int) -> None:
    """A channel has been switched on, perhaps to play a sample."""
    channel, control = m.dma.channels[number], dma.control_of(m.io, number)
    to_fifo, feeds = (channel.destination & ~7) == FIFO_ADDRESS, dma.feeds_fifo(m.io, number)
    if not to_fifo and not feeds:
        return
    obstacle = 0
    if not to_fifo:
        obstacle = incidents.NOT_TO_FIFO
    elif number == 0 or number == 3:
        obstacle = incidents.WRONG_DMA_CHANNEL
    elif not feeds:
        obstacle = incidents.WRONG_DMA_TIMING
    elif not control & dma.REPEAT:
        obstacle = incidents.NO_REPEAT
    elif dma.source_step(control) == 0 and (channel.source >> 24) < hw.ROM:
        obstacle = incidents.SOURCE_FIXED
    fifo = (channel.destination >> 2) & 1 if to_fifo else number - 1
    voice = m.usage.voices[TONES + fifo]
    if voice.is_heard:
        _judge_again(voice, _fifo_obstacle(m, fifo))
    _begin(m, voice, obstacle)
    voice.feeder = number
    if voice.reports < MOST_REPORTS and hw.ROM <= (channel.source >> 24) < hw.SRAM:
        before = m.checker.incident_count
        site = reporting.culprit(m)
        reporting.report_at(m, incidents.SAMPLE_PLAYED, channel.source, site, channel.source, 0, 0)
        voice.reports += m.checker.incident_count - before


@compiled
def _report(m: State, number: int) -> None:
    voice = m.usage.voices[number]
    evidence = voice.is_prompted | (m.usage.has_read_keys << 1) | (m.usage.lost_writes << 2)
    key = (((voice.steps // PATIENCE) % MOST_REPORTS) << 16) | (voice.obstacle << 8) | number
    channel = voice.feeder if number >= TONES else -1
    what = ((channel + 1) << 8) | (voice.was_heard << 7) | number
    reporting.report_at(m, incidents.UNHEARD, key, m.cpu.pc, what, evidence, voice.obstacle)


@compiled
def _judge_tone(m: State, channel: int) -> int:
    voice, obstacle = m.usage.voices[channel], _tone_obstacle(m, channel)
    if m.clock < m.apu.ends[channel] and voice.first_obstacle != incidents.SWEPT_AWAY:
        return obstacle
    if voice.first_obstacle:
        return voice.first_obstacle
    return obstacle if obstacle == incidents.MASTER_OFF or obstacle == incidents.NOT_ROUTED else 0


@compiled
def frame_ended(m: State, is_step: bool) -> None:
    """VBlank begins."""
    if is_step and m.usage.steps == 2 * PATIENCE and m.usage.lost_writes:
        reporting.report_at(m, incidents.SOUND_STORE_LOST, 0, m.cpu.pc, 0, 0, m.usage.lost_writes)
    for number in range(TONES + 2):
        voice = m.usage.voices[number]
        if voice.is_heard or not voice.is_playing:
            continue
        if number < TONES:
            voice.obstacle = _judge_tone(m, number)
        elif voice.first_obstacle:
            voice.obstacle = voice.first_obstacle
        elif voice.feeder >= 0 and not dma.feeds_fifo(m.io, voice.feeder):
            if voice.steps > 2:  # the sample is over, and was shorter than our patience
                _report(m, number)
            voice.is_playing = 0
            continue
        else:
            voice.obstacle = _fifo_obstacle(m, number - TONES)
        voice.is_heard = voice.obstacle == 0
        voice.steps += is_step
        if voice.obstacle and is_step and voice.steps % PATIENCE == 0:
            _report(m, number)
