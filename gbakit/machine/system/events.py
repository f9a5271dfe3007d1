"""The chips' events: when each is next due, and what it does to the other chips.

A chip has an event only where it interrupts, starts DMA or ends a frame. `_handle` is the table.
"""

from gbakit import hardware as hw
from gbakit.machine import hooks
from gbakit.machine.chips import apu, dma, irq, keypad, lcd, timers
from gbakit.machine.core import scheduler
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.records.machine_parts import EVENT_COUNT, LCD_EVENT, TIMER_EVENT
from gbakit.machine.state import State
from gbakit.machine.stops import NEVER
from gbakit.machine.system import lazy_drawing


@compiled
def interrupt(m: State, number: int, time: int) -> None:
    """A chip asked for an interrupt at this time. The caller sets the deadline."""
    irq.request(m.irq, m.io, number, time)


@compiled
def start_dma(m: State, channels: int) -> None:
    """Start the channels whose bits are set, unless they are under way."""
    for number in range(4):
        if ((channels & ~m.dma.pending) >> number) & 1:
            dma.start(m.dma, m.io, number)
            m.run.deadline = 0
            m.run.leave |= m.dma.active >= 0


@compiled
def test_keypad(m: State) -> None:
    """After the buttons or KEYCNT have changed."""
    if keypad.interrupts(m.keypad, m.io):
        interrupt(m, hw.IRQ_KEYPAD, m.clock)
        scheduler.set_deadline(m)


@compiled
def schedule_lcd(m: State, after: int) -> None:
    """Find the display's first event after a time."""
    soonest = m.lcd.frame_start + hw.FRAME_CYCLES
    for number in range(hw.IRQ_VCOUNT + 1):
        m.irq.expected[number] = lcd.next_interrupt(m.lcd, m.io, number, after)
        soonest = min(soonest, m.irq.expected[number])
    if dma.follows_lines(m.io):
        soonest = min(soonest, lcd.next_hblank(m.lcd, after))
    prepare = m.lcd.frame_start + lazy_drawing.PREPARE
    repeats = prepare > after and keypad.repeats(m.keypad, m.io)
    m.irq.expected[hw.IRQ_KEYPAD] = prepare if repeats else NEVER
    if repeats or (prepare > after and lazy_drawing.is_wanted(m)):
        soonest = min(soonest, prepare)
    m.scheduler.due[LCD_EVENT] = soonest


@compiled
def _on_lcd_event(m: State, time: int) -> None:
    """An HBlank or a line begins."""
    half, settings = lcd.half_line(m.lcd, time), wide(m.io[hw.DISPSTAT >> 1])
    line = lcd.line_of(half)
    if half & 1:
        if settings & lcd.HBLANK_IRQ:
            interrupt(m, hw.IRQ_HBLANK, time)
        start_dma(m, dma.at_hblank(m.io, line))
    else:
        if settings & lcd.VCOUNT_IRQ and line == (settings >> 8):
            interrupt(m, hw.IRQ_VCOUNT, time)
        if line == hw.HEIGHT:
            lcd.end_frame(m.lcd, time)
            hooks.frame_ended(m)
            if settings & lcd.VBLANK_IRQ:
                interrupt(m, hw.IRQ_VBLANK, time)
            start_dma(m, dma.waiting_for(m.io, dma.AT_VBLANK))
        elif time == m.lcd.frame_start + lazy_drawing.PREPARE:
            if keypad.repeats(m.keypad, m.io):
                interrupt(m, hw.IRQ_KEYPAD, time)
            if lazy_drawing.is_wanted(m):
                lazy_drawing.begin_picture(m)
    schedule_lcd(m, time)


@inline
def _overflows_until_refill(m: State, timer: int) -> int:
    """How many overflows of a timer leave a FIFO asking for DMA; 0 if none would."""
    soonest = 0
    for fifo in range(2):
        if apu.is_paced_by(m.io, fifo, timer) and dma.feeder(m.dma, m.io, fifo):
            needed = apu.samples_until_refill(m.apu.fifos[fifo])
            soonest = min(soonest, needed) if soonest else needed
    return soonest


@compiled
def schedule_timers(m: State) -> None:
    """Find the next overflow that interrupts or starts DMA."""
    soonest = NEVER
    for number in range(4):
        if not timers.is_running(m.timers, number):
            m.irq.expected[hw.IRQ_TIMER + number] = NEVER
            continue
        interrupts = timers.interrupts(m.timers, m.io, number)
        nth = 1 if interrupts else _overflows_until_refill(m, number)
        time = timers.overflow_time(m.timers, number, nth) if nth else NEVER
        m.irq.expected[hw.IRQ_TIMER + number] = time if interrupts else NEVER
        soonest = min(soonest, time)
    m.scheduler.due[TIMER_EVENT] = soonest


@compiled
def _on_overflows(m: State, timer: int, count: int) -> None:
    """GBATEK: "GBA Sound Channel A and B - DMA Sound"."""
    if timers.interrupts(m.timers, m.io, timer):
        interrupt(m, hw.IRQ_TIMER + timer, timers.overflow_time(m.timers, timer, 1))
    for fifo in range(2):
        if apu.is_paced_by(m.io, fifo, timer):
            hooks.playing_samples(m, fifo, timer, count)
            if apu.play(m.apu.fifos[fifo], count):
                start_dma(m, dma.feeder(m.dma, m.io, fifo))


@compiled
def run_timers(m: State, until: int) -> None:
    """Bring the counters up to a time, and do what their overflows do."""
    overflows, until = 0, max(until, m.timers.updated_at)
    for number in range(4):
        overflows = timers.count(m.timers, number, until, overflows)
        if overflows:
            _on_overflows(m, number, overflows)
    timers.commit(m.timers, until)
    if m.scheduler.due[TIMER_EVENT] <= until:
        schedule_timers(m)


@entry
def update_timers(m: State) -> None:
    """The same, up to the clock."""
    run_timers(m, m.clock)


@inline
def _handle(m: State, event: int, time: int) -> None:
    """The handler of each event. It must set the event's next time, or NEVER."""
    if event == LCD_EVENT:
        _on_lcd_event(m, time)
    elif event == TIMER_EVENT:
        update_timers(m)


@compiled
def handle_all_due(m: State) -> None:
    """The caller sets the deadline."""
    scheduler.disturb_idle_loop(m)
    for event in range(EVENT_COUNT):
        while m.scheduler.due[event] <= m.clock:
            _handle(m, event, m.scheduler.due[event])
    scheduler.find_next_event(m)


@inline
def catch_up(m: State) -> None:
    """Let whatever is due happen."""
    if m.clock >= m.scheduler.next_event:
        handle_all_due(m)
        scheduler.set_deadline(m)


@inline
def begin_run(m: State, keys: int) -> None:
    """The host has chosen which buttons are down, and which picture it wants."""
    if keys != m.keypad.keys:
        m.keypad.keys = keys
        test_keypad(m)
    lazy_drawing.begin_run(m)
    if m.scheduler.due[LCD_EVENT] > m.clock:
        schedule_lcd(m, m.clock)
    scheduler.reschedule(m)
