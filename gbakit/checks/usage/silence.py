"""Notes and samples that are played but never heard, and samples in a form that the chip lacks."""

from typing import NamedTuple

import numpy as np

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.checks.future_stores import may_be_setting_up, may_store
from gbakit.checks.incident_context import IncidentContext, number
from gbakit.checks.usage.blame import at_last_store, at_own_line, register_name
from gbakit.machine import incidents

_TONES, _WAVE, _NOISE = 4, 2, 3
_PITCH, _SWELLS = 0x7FF, 0x800
_PRESCALERS = (1, 64, 256, 1024)
_WAS_HEARD = 0x80  # beside the number of the channel
_TIMERS = (hw.TM0CNT_L + 2, hw.TM0CNT_L + 6)  # the controls of those that can pace a FIFO
_SAMPLED = 4096  # bytes
_WAV_HEADER = 44


class _Cause(NamedTuple):
    """Why nothing is heard, what to do, and the register whose last store is to blame, if any."""

    why: str
    fix: str
    register: int | None = None


def unheard(ctx: IncidentContext) -> Finding | None:
    channel, feeder = ctx.address & 0x7F, (ctx.address >> 8) - 1
    if ctx.address & _WAS_HEARD and _may_be_muted(ctx, channel):
        return None
    is_prompted, has_read_keys = ctx.size & 1, ctx.size & 2
    may_start_later = ctx.value in (incidents.NOT_STARTED, incidents.TIMER_STOPPED)
    if may_start_later and has_read_keys and not is_prompted and _may_start(ctx, channel):
        return None  # set up now, for a button to start
    if channel < _TONES:
        cause, start = _tone_cause(ctx, channel), hw.TONE_STARTS[channel]
        if ctx.value == incidents.NOT_STARTED and channel != _NOISE and not ctx.io(start) & _PITCH:
            return None  # no note, but only a change to the flag for its length
        if ctx.value == incidents.NO_VOLUME and _is_resting(ctx, channel):
            return None  # it began loud, and was stopped before its frame ended
        message = tr(
            "channel {channel} plays a note, but {why}", channel=channel + 1, why=cause.why
        )
    else:
        fifo = channel - _TONES
        if feeder >= 0 and not any(ctx.code.read(ctx.dma(feeder).source, _SAMPLED)):
            return None  # a mixer's buffer, with nothing in it yet
        cause = _sample_cause(ctx, fifo, feeder)
        start = hw.DMA0SAD + 12 * feeder if feeder >= 0 else hw.FIFO_A + 4 * fifo
        message = tr("FIFO {fifo} is given a sample, but {why}", fifo="AB"[fifo], why=cause.why)
    starters = _TIMERS if channel >= _TONES else (start,) if may_start_later else ()
    if may_be_setting_up(ctx, *starters, cause.register or hw.SOUNDCNT_X):
        return None
    effect = tr("nothing is heard")
    if ctx.value in (incidents.ODD_RATE, incidents.NO_REPEAT, incidents.SOURCE_FIXED):
        effect = tr("at most a click or a buzz is heard")
    finding = ctx.warning("never-heard", message, effect, cause.fix)
    is_over = channel >= _TONES and feeder >= 0 and ctx.value < incidents.NOT_TO_FIFO
    is_over = is_over and not ctx.dma(feeder).is_on  # and stopping it has stored to the registers
    blamed = [] if cause.register is None or is_over else [cause.register]
    return at_last_store(ctx, finding, *blamed, start)


def _may_be_muted(ctx: IncidentContext, channel: int) -> bool:
    """Whether a channel that was heard has been cut off by a setting that can come back."""
    routing = hw.SOUNDCNT_L if channel < _TONES else hw.SOUNDCNT_H
    offset = {incidents.MASTER_OFF: hw.SOUNDCNT_X, incidents.NOT_ROUTED: routing}.get(ctx.value)
    return offset is None or may_store(ctx, (hw.IO << 24) + offset)


def _may_start(ctx: IncidentContext, channel: int) -> bool:
    offset, size = (hw.TONE_STARTS[channel], 2) if channel < _TONES else (hw.TM0CNT_L + 2, 6)
    return may_store(ctx, (hw.IO << 24) + offset, size)


def _is_resting(ctx: IncidentContext, channel: int) -> bool:
    """Whether a channel was silenced on purpose. A start in that state does not count as a note."""
    shape = hw.TONE_SHAPES[channel]
    is_lost = (ctx.size >> (2 + (shape - hw.SOUND1CNT_L) // 2)) & 1
    is_stored = ctx.machine.checking.last_writer(shape) != 0
    return is_stored and not is_lost and not ctx.io(shape) & ~_SWELLS


def _master_off(ctx: IncidentContext) -> _Cause:
    return _Cause(
        tr("the sound chip is off"),
        tr("store SOUND_ON (0x80) to REG_SOUNDCNT_X, before any other sound register"),
        None if ctx.io(hw.SOUNDCNT_X) else hw.SOUNDCNT_X,
    )


def _ignored(ctx: IncidentContext, register: int) -> _Cause:
    why = tr(
        "this store to {register} was ignored, as the sound chip was still off",
        register=register_name(register),
    )
    return _Cause(why, _master_off(ctx).fix, register)


def store_lost(ctx: IncidentContext) -> Finding | None:
    """Before any note has shown it: a setting that was made too soon, and never again."""
    settings = (hw.SOUNDCNT_L, *hw.TONE_SHAPES)
    lost = [at for at in settings if (ctx.value >> ((at - hw.SOUND1CNT_L) // 2)) & 1]
    if not lost or not ctx.io(hw.SOUNDCNT_X) or not ctx.program.sources.files:
        return None
    why, fix, _ = _ignored(ctx, lost[0])
    finding = ctx.warning("never-heard", why, tr("no note that depends on it will be heard"), fix)
    return at_last_store(ctx, finding, lost[0])


def _tone_cause(ctx: IncidentContext, channel: int) -> _Cause:
    shape, start, obstacle = hw.TONE_SHAPES[channel], hw.TONE_STARTS[channel], ctx.value
    if not ctx.io(hw.SOUNDCNT_X):
        return _master_off(ctx)
    needed = (hw.SOUNDCNT_L, shape, *([hw.SOUND3CNT_L] if channel == _WAVE else []), start)
    lost = [at for at in needed if (ctx.size >> (2 + (at - hw.SOUND1CNT_L) // 2)) & 1]
    if lost or obstacle == incidents.MASTER_OFF:
        register = lost[0] if lost else start
        return _ignored(ctx, register)
    names = {"shape": register_name(shape), "start": register_name(start)}
    if obstacle == incidents.NOT_STARTED:
        return _Cause(
            tr("it is never started: this store to {start} lacks bit 15", **names),
            tr("add SOUND_START (0x8000) to the pitch"),
        )
    if obstacle == incidents.NOT_ROUTED:
        bits = 0x1100 << channel
        return _Cause(
            tr("REG_SOUNDCNT_L sends the channel to neither speaker"),
            tr("set {bits:#06x} in REG_SOUNDCNT_L, with 0x77 for the volume", bits=bits),
            hw.SOUNDCNT_L,
        )
    if obstacle == incidents.SWEPT_AWAY:
        return _Cause(
            tr("the sweep at once takes its pitch past 2047, which stops it"),
            tr("store 8 to REG_SOUND1CNT_L for no sweep, or give it a larger shift in bits 0-2"),
            hw.SOUND1CNT_L,
        )
    if obstacle == incidents.WAVE_OFF:
        return _Cause(
            tr("the wave is switched off when the note starts"),
            tr("set bit 7 of REG_SOUND3CNT_L before the note"),
            hw.SOUND3CNT_L,
        )
    if obstacle == incidents.FLAT_WAVE:
        return _Cause(
            tr("the bank of wave RAM that it plays holds no wave"),
            tr(
                "stores reach the bank that is not playing: fill REG_WAVE_RAM, "
                "then flip bit 6 of REG_SOUND3CNT_L"
            ),
            hw.SOUND3CNT_L,
        )
    if channel == _WAVE:
        fix = tr("set bit 13 of {shape}, for full volume, before the note", **names)
    else:
        fix = tr("put a volume in bits 12-15 of {shape}, such as 0xf000, before the note", **names)
    return _Cause(tr("the volume in {shape} is 0 when the note starts", **names), fix, shape)


def _feeder_cause(ctx: IncidentContext, feeder: int) -> _Cause | None:
    control = hw.DMA0SAD + 12 * feeder + 10
    match ctx.value:
        case incidents.NOT_TO_FIFO:
            why = tr(
                "DMA {channel} sends it to {address:#010x}",
                channel=feeder,
                address=ctx.dma(feeder).destination,
            )
            fix = tr("the destination must be REG_FIFO_A (0x040000a0) or REG_FIFO_B (0x040000a4)")
            return _Cause(why, fix, control - 6)
        case incidents.WRONG_DMA_CHANNEL:
            why = tr("DMA {channel} cannot be paced by a FIFO", channel=feeder)
            return _Cause(why, tr("use DMA 1 or DMA 2"), control)
        case incidents.WRONG_DMA_TIMING:
            why = tr("DMA {channel} does not wait until the FIFO asks for more", channel=feeder)
        case incidents.NO_REPEAT:
            why = tr("DMA {channel} stops after the first 16 bytes", channel=feeder)
        case incidents.SOURCE_FIXED:
            why = tr("DMA {channel} reads the same word again and again", channel=feeder)
        case _:
            return None
    fix = tr("its control is DMA_ON | DMA_AT_FIFO | DMA_REPEAT | DMA_32 (0xb600 in the high half)")
    return _Cause(why, fix, control)


def _sample_cause(ctx: IncidentContext, fifo: int, feeder: int) -> _Cause:
    timer_bit = 10 + 4 * fifo
    timer = (ctx.io(hw.SOUNDCNT_H) >> timer_bit) & 1
    reload = hw.TM0CNT_L + 4 * timer
    if cause := _feeder_cause(ctx, feeder):
        return cause
    match ctx.value:
        case incidents.MASTER_OFF:
            return _master_off(ctx)
        case incidents.NOT_ROUTED:
            return _Cause(
                tr("REG_SOUNDCNT_H sends it to neither speaker"),
                tr("set {bits:#06x} in REG_SOUNDCNT_H", bits=0x300 << (4 * fifo)),
                hw.SOUNDCNT_H,
            )
        case incidents.OTHER_TIMER if not ctx.machine.checking.last_writer(reload):
            names = {"timer": timer, "other": 1 - timer, "bit": timer_bit}
            return _Cause(
                tr("it follows timer {timer}, and it is timer {other} that runs", **names),
                tr("make bit {bit} of REG_SOUNDCNT_H {other}, or start timer {timer}", **names),
                hw.SOUNDCNT_H,
            )
        case incidents.TIMER_CASCADES:
            return _Cause(
                tr("its timer counts the overflows of timer 0, which is not running"),
                tr("clear TIMER_CASCADE (bit 2) in REG_TM1CNT_H"),
                reload + 2,
            )
        case incidents.ODD_RATE:
            period = (0x10000 - ctx.io(reload)) * _PRESCALERS[ctx.io(reload + 2) & 3]
            return _Cause(
                tr(
                    "timer {timer}, from {reload}, plays {rate:,} samples a second",
                    timer=timer,
                    reload=number(ctx.io(reload)),
                    rate=hw.CYCLES_PER_SECOND // period,
                ),
                tr(
                    "a timer counts up: start it from 65536 - 16777216 / rate, with TIMER_DIV_1, "
                    "such as 65536 - 1024 for 16,384 Hz"
                ),
                reload + 2 if ctx.io(reload + 2) & 3 or not ctx.io(reload) else reload,
            )
    return _Cause(
        tr("timer {timer}, which sets its pace, is not running", timer=timer),
        tr(
            "set TIMER_ON (0x80) in REG_TM{timer}CNT_H; only timers 0 and 1 can pace a FIFO",
            timer=timer,
        ),
        reload + 2,
    )


def _roughness(levels: np.ndarray) -> float:
    """The mean step from one sample to the next."""
    return float(np.abs(np.diff(levels.astype(np.int16))).mean())


def sample_played(ctx: IncidentContext) -> Finding | None:
    data = ctx.code.read(ctx.address, min(_SAMPLED, ctx.program.room_at(ctx.address) or _SAMPLED))
    if len(data) < 2 * _WAV_HEADER:
        return None
    signed, unsigned = np.frombuffer(data, np.int8), np.frombuffer(data, np.uint8)
    sample = ctx.named(ctx.address)
    near_middle = np.count_nonzero((unsigned > 64) & (unsigned < 192)) > len(data) // 2
    if data[:4] == b"RIFF" and data[8:12] == b"WAVE":
        message = tr("this plays {sample}, which is a whole WAV file", sample=sample)
    elif near_middle and _roughness(signed) > 2 * _roughness(unsigned) and len(set(data)) > 8:
        message = tr("this plays {sample}, whose bytes have no sign: 128 is silence", sample=sample)
    elif _roughness(signed[0::2]) > 32 + 4 * _roughness(signed[1::2]) and len(set(data)) > 128:
        message = tr("this plays {sample}, whose samples have 16 bits", sample=sample)
    else:
        return None
    finding = ctx.warning(
        "sample-format",
        message,
        tr("a FIFO takes each byte as a level from -128 to 127, so it sounds loud and harsh"),
        tr("convert it to raw, signed, 8-bit mono, as `gbakit asset` does"),
    )
    return at_own_line(ctx, finding)
