"""The I/O registers: sends each halfword to its chip.

GBATEK: "GBA I/O Map".
"""

from gbakit import hardware as hw
from gbakit.machine import hooks, stops
from gbakit.machine.chips import apu, debug_port, dma, irq, keypad, lcd, serial, timers
from gbakit.machine.core import regions, scheduler
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records.machine_parts import FOR_HARDWARE, MEMORY_CONTROL
from gbakit.machine.state import State
from gbakit.machine.system import events, lazy_drawing
from gbakit.machine.translator import segments

CARTRIDGE_WAITS = 0x47FC  # the bits of WAITCNT that time code
HALTCNT = (hw.IO << 24) + hw.POSTFLG + 1
SLEEP_CYCLES = 2  # that the shortest Halt takes
SOON = 256  # cycles: few segments are longer


@inline
def value_of(m: State, offset: int) -> int:
    """A halfword register now, with the bits that the CPU cannot read."""
    if offset == hw.IF:
        return irq.read_requests(m.irq, m.io, m.idle.polled, m.clock)
    return wide(m.io[offset >> 1]) if offset >= hw.IE else _value_below_ie(m, offset)


@compiled
def _value_below_ie(m: State, offset: int) -> int:
    if offset == hw.DISPSTAT or offset == hw.VCOUNT:
        return lcd.read(m.lcd, m.io, m.idle.polled, offset, m.clock)
    if offset == hw.KEYINPUT:
        return keypad.read(m.keypad)
    if hw.TM0CNT_L <= offset < hw.TIMERS_END and not offset & 2:
        events.update_timers(m)
        return timers.read(m.timers, m.idle.polled, offset)
    if hw.SOUNDCNT_X <= offset < hw.FIFO_A:
        return apu.read(m.apu, m.io, m.idle.polled, offset, m.clock)
    return wide(m.io[offset >> 1])


@inline
def _read_half(m: State, offset: int) -> int:
    if offset < hw.IO_SIZE:
        if regions.IO_READABLE[(offset >> 1) | 1] | regions.IO_READABLE[(offset >> 1) & ~1]:
            return value_of(m, offset) & regions.IO_READABLE[offset >> 1]
    elif (offset & 0xFFFC) == hw.MEMCNT:
        return (m.bus.memory_control >> (8 * (offset & 2))) & 0xFFFF
    elif debug_port.answers(m.debug_port, offset):
        return debug_port.READY
    return (regions.open_bus(m) >> (8 * (offset & 2))) & 0xFFFF


@compiled
def read(m: State, address: int, size: int) -> int:
    """An aligned load."""
    events.catch_up(m)
    hooks.accessing_io(m, address, size, 0, False)
    offset = address & 0xFFFFFE
    value = _read_half(m, offset)
    if size == 4:
        return value | (_read_half(m, offset + 2) << 16)
    return (value >> (8 * (address & 1))) & regions.ones(size)


@compiled
def _set_memory_control(m: State, value: int) -> None:
    if (value & 0x21) != 0x20 or ((value >> 24) & 15) == 15:
        hooks.not_emulated(m, MEMORY_CONTROL, value)
        return
    m.bus.memory_control = value & 0xFF00002F
    _retime(m)


@compiled
def _retime(m: State) -> None:
    regions.set_wait_states(m)
    segments.doubt_code(m)
    m.cpu.lead = 0
    m.run.leave |= FOR_HARDWARE


@inline
def _reschedule_lcd(m: State) -> None:
    events.schedule_lcd(m, m.clock)
    scheduler.reschedule(m)


@inline
def _reschedule_timers(m: State) -> None:
    events.schedule_timers(m)
    scheduler.reschedule(m)


@compiled
def _write_display(m: State, offset: int, value: int) -> None:
    if offset == hw.DISPSTAT:
        m.io[offset >> 1] = value
        _reschedule_lcd(m)
        return
    lazy_drawing.write_register(m, offset, value)
    if offset == hw.DISPCNT:
        hooks.display_control_written(m, value)


@compiled
def _write_sound(m: State, offset: int, value: int, mask: int) -> None:
    if offset >= hw.FIFO_B + 4:
        return
    if offset >= hw.FIFO_A:  # during DMA each overflow is an event, so the FIFO is up to date
        involves_timers = m.dma.active < 0
    else:
        involves_timers = offset == hw.SOUNDCNT_H or offset == hw.SOUNDCNT_X
    if involves_timers:
        events.update_timers(m)
    if offset >= hw.FIFO_A:
        apu.push(m.apu, m.io, (offset >> 2) & 1, value, mask)
    elif apu.write(m.apu, m.io, offset, value, mask, m.clock):
        hooks.sound_written(m, offset, value, mask)
    if involves_timers:
        _reschedule_timers(m)


@compiled
def _write_dma(m: State, offset: int, value: int) -> None:
    number, register = divmod((offset - hw.DMA0SAD) >> 1, dma.HALFWORDS)
    was = dma.timing(m.io, number)
    is_special = was == dma.SPECIAL or dma.start_timing(value) == dma.SPECIAL
    plays = register == dma.CONTROL and is_special
    if plays:
        events.update_timers(m)
    m.io[offset >> 1] = value
    m.run.leave |= m.dma.active >= 0  # a transfer that reaches these registers must read them again
    if register != dma.CONTROL:
        return
    timing = dma.timing(m.io, number)
    if timing == dma.OFF:
        dma.cancel(m.dma, number)
    elif was == dma.OFF:
        dma.enable(m.dma, m.io, number)
        hooks.dma_enabled(m, number)
        if timing == dma.NOW:
            if m.dma.active < 0:
                m.dma.starts_at = m.clock + dma.START_DELAY
            events.start_dma(m, 1 << number)
            m.run.leave |= FOR_HARDWARE
    if plays:
        events.schedule_timers(m)
    if plays or was == dma.AT_HBLANK or timing == dma.AT_HBLANK:
        _reschedule_lcd(m)


@inline
def _acknowledge(m: State, bits: int) -> None:
    """A timer has no event while its bit of IF is set."""
    hooks.interrupts_acknowledged(m, bits)
    if bits & irq.TIMER_BITS:
        events.update_timers(m)
    irq.write(m.irq, m.io, hw.IF, bits, m.cpu.control, m.clock)
    if bits & irq.TIMER_BITS:
        _reschedule_timers(m)
    elif not m.cpu.control & hw.CPSR_NO_IRQ:
        scheduler.set_deadline(m)


@inline
def _sleep(m: State, asleep: int) -> None:
    """A store to HALTCNT. With an interrupt pending it changes nothing, so a loop on it waits."""
    m.clock += SLEEP_CYCLES
    if irq.wakes(m.irq, m.io, asleep) <= m.clock:
        hooks.slept(m, 0)
    else:
        m.cpu.asleep, m.idle.changed = asleep, 1
        m.run.leave |= FOR_HARDWARE


@compiled
def write_half(m: State, offset: int, value: int, mask: int) -> None:
    """Store the bytes of a halfword register that `mask` covers."""
    if offset >= hw.IO_SIZE:
        if (offset & 0xFFFC) == hw.MEMCNT:
            shift = 8 * (offset & 2)
            _set_memory_control(
                m, (m.bus.memory_control & ~(mask << shift)) | ((value & mask) << shift)
            )
        elif debug_port.write(m.debug_port, offset, value, mask) and hooks.printed(m, value):
            debug_port.clear(m.debug_port)
        return
    old, written = wide(m.io[offset >> 1]), value & mask & regions.IO_WRITABLE[offset >> 1]
    new = (old & ~mask) | written
    if offset < hw.SOUND1CNT_L:
        _write_display(m, offset, new)
    elif offset < hw.DMA0SAD:
        _write_sound(m, offset, new, mask)
    elif offset < hw.DMA_END:
        _write_dma(m, offset, new)
    elif hw.TM0CNT_L <= offset < hw.TIMERS_END:
        events.run_timers(m, m.clock + timers.STORE_LATENCY)
        timers.write(m.timers, m.io, offset, new)
        _reschedule_timers(m)
    elif offset == hw.IF:
        _acknowledge(m, written)
    elif offset == hw.IE or offset == hw.IME:
        irq.write(m.irq, m.io, offset, new, m.cpu.control, m.clock)
        if not m.cpu.control & hw.CPSR_NO_IRQ:
            scheduler.set_deadline(m)
    elif offset == hw.POSTFLG:
        m.io[offset >> 1] |= new & 1
        if mask >> 8:
            _sleep(m, stops.STOPPED if new >> 15 else stops.HALTED)
    else:
        m.io[offset >> 1] = new
        if offset == hw.KEYCNT:
            events.test_keypad(m)
            _reschedule_lcd(m)
        elif offset == hw.SIOCNT and serial.write_control(m.io, new):
            events.interrupt(m, hw.IRQ_SERIAL, m.clock)
            scheduler.set_deadline(m)
        elif offset == hw.WAITCNT and (old ^ new) & CARTRIDGE_WAITS:
            _retime(m)
        elif offset == hw.WAITCNT:
            regions.set_wait_states(m)


@compiled
def write(m: State, address: int, size: int, value: int) -> None:
    """An aligned store."""
    events.catch_up(m)
    hooks.accessing_io(m, address, size, value, True)
    offset, shift = address & 0xFFFFFE, 8 * (address & 1)
    write_half(m, offset, value << shift, (regions.ones(size) << shift) & 0xFFFF)
    if size == 4 and offset != hw.IME:  # beside which there is nothing
        write_half(m, offset + 2, value >> 16, 0xFFFF)
    may_interrupt = offset <= hw.DISPSTAT or offset >= hw.TM0CNT_L
    if (
        may_interrupt
        and m.run.interrupt_at < m.clock + SOON
        and scheduler.next_interrupt(m) < m.clock + SOON
    ):
        m.run.leave |= FOR_HARDWARE  # the rest of the segment may not expect it
