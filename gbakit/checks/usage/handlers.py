"""Handlers that leave the program no time, and interrupts and timers that are only half set up."""

from dataclasses import replace

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.checks import interrupt_chain as chain
from gbakit.checks.future_stores import may_be_setting_up, may_store
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.usage.blame import at_last_store, at_own_line, in_library
from gbakit.machine import incidents
from gbakit.program.instructions import set_bits

_NEAR = 8  # lines
_BRIEF = 200  # cycles; a handler can hardly be made shorter than this


def _timer_control(timer: int) -> int:
    return hw.TM0CNT_L + 4 * timer + 2


def _in_handler(ctx: IncidentContext) -> int:
    """Forget the interrupted calls, and return the handler's address."""
    depth = next(at for at, call in enumerate(ctx.calls) if call.site == incidents.HANDLER_CALL)
    handler, ctx.calls = ctx.calls[depth].target, ctx.calls[:depth]
    return handler


def starved(ctx: IncidentContext) -> Finding:
    handler, source = _in_handler(ctx), chain.source_names(ctx.address)
    fix = tr("do less in the handler, or have the interrupt come less often")
    if ctx.address & (1 << hw.IRQ_HBLANK):
        fix = tr(
            "a line lasts 1,232 cycles: work out a table in the main loop, and have the handler "
            "or HBlank DMA only copy from it"
        )
    finding = ctx.warning(
        "handler-takes-all-time",
        tr(
            "the {source} handler takes {cycles:,} cycles, and by then it is due again",
            source=source,
            cycles=ctx.value,
        ),
        tr("the rest of the program hardly runs"),
        fix,
        ctx.pc if ctx.pc >= hw.BIOS_SIZE else handler,
    )
    finding = at_own_line(ctx, finding)
    timers = [n for n in range(4) if (ctx.address >> (hw.IRQ_TIMER + n)) & 1]
    if len(timers) == 1 and ctx.value < _BRIEF:
        fix = tr(
            "a timer counts up from this value to 65,536: store a lower one, "
            "or choose a slower divider, such as TIMER_DIV_1024"
        )
        return at_last_store(ctx, replace(finding, fix=fix), _timer_control(timers[0]) - 2)
    if in_library(ctx, finding.place):
        return at_last_store(ctx, finding, *map(_timer_control, timers), hw.DISPSTAT)
    return finding


def stuck(ctx: IncidentContext) -> Finding:
    handler = _in_handler(ctx)
    finding = ctx.warning(
        "handler-takes-all-time",
        tr("the interrupt handler, {handler}, has not returned", handler=ctx.routine_name(handler)),
        tr("no other interrupt is taken, and the interrupted code never goes on"),
        tr("end the handler with `bx lr`, and leave waits and loops to the main program"),
    )
    return at_own_line(ctx, finding)


def _request_register(source: int) -> int:
    if source == hw.IRQ_KEYPAD:
        return hw.KEYCNT
    return hw.DISPSTAT if source <= hw.IRQ_VCOUNT else _timer_control(source - hw.IRQ_TIMER)


def _is_completed_elsewhere(ctx: IncidentContext, source: int, blamed: tuple[int, int]) -> bool:
    """Whether the source sets the missing bit, by its name, away from the stores that were made."""
    if blamed[0] == hw.IME or source == hw.IRQ_KEYPAD:
        return False
    name = chain.SOURCES[source].upper().replace(" ", "")
    words: tuple[str, ...] = ("orr",)
    bit = f"IRQ_{name}"  # a handler has it in a `mov`, to acknowledge it
    if blamed[0] != hw.IE:
        bit = f"DISPSTAT_{name}_IRQ" if source <= hw.IRQ_VCOUNT else "TIMER_IRQ"
        words = ("orr", "mov", "ldr")
    made = [ctx.place(ctx.machine.checking.last_writer(offset)) for offset in blamed]
    return any(
        not any(one.path == found.file.path and abs(one.line - found.line) <= _NEAR for one in made)
        for found in ctx.program.sources.find(*words)
        if any(token.text == bit for token in found.operand_tokens)
        and not in_library(ctx, found.place)
    )


def unserved(ctx: IncidentContext) -> Finding | None:
    has_handler, has_served = ctx.code.number(hw.IRQ_HANDLER), ctx.size
    if not has_handler or not ctx.program.sources.files:
        return None  # Halt needs no handler, and compiled libraries leave spare bits on
    for source in sorted(set_bits(ctx.address)):
        request = _request_register(source)
        if hw.IRQ_TIMER <= source < hw.IRQ_SERIAL and not ctx.io(request) & chain.TIMER_ON:
            continue
        blamed = (request, hw.IE) if source in set_bits(ctx.io(hw.IE)) else (hw.IE, request)
        obstacles = chain.obstacles_to_cpu(ctx, 1 << source)
        if not obstacles and not has_served and source in set_bits(ctx.io(hw.IF)):
            obstacles, blamed = chain.obstacles_to_handler(ctx, True), (hw.IME, hw.IE)
        if obstacles and may_be_setting_up(ctx, request, hw.IE, hw.IME):
            continue
        if obstacles and not _is_completed_elsewhere(ctx, source, blamed):
            finding = ctx.warning(
                "interrupt-never-comes",
                tr(
                    "the {source} interrupt is set up only in part: {why}",
                    source=chain.SOURCES[source],
                    why=obstacles[0].why,
                ),
                tr("the handler is never called for it"),
                obstacles[0].fix,
            )
            placed = [at_last_store(ctx, finding, offset) for offset in blamed]
            is_own = [ctx.machine.checking.last_writer(offset) for offset in blamed]
            by_hand = [
                one
                for one, site in zip(placed, is_own, strict=True)
                if site and not in_library(ctx, ctx.place(site))
            ]
            return by_hand[0] if by_hand else at_last_store(ctx, finding, hw.IE, request)
    return None


def timer_unstarted(ctx: IncidentContext) -> Finding | None:
    timer, stopped, has_read_keys = ctx.address, max(set_bits(ctx.size)), ctx.value
    control = _timer_control(timer)
    is_written = ctx.machine.checking.last_writer(control - 2) or ctx.io(control)
    may_start = may_store(ctx, (hw.IO << 24) + _timer_control(stopped))
    if may_be_setting_up(ctx, _timer_control(stopped)):
        return None
    if stopped != timer:
        message = tr(
            "timer {timer} counts the overflows of timer {other}, which has never been started",
            timer=timer,
            other=stopped,
        )
    elif not is_written or (has_read_keys and may_start):
        return None  # it may be a stopwatch, which a button starts
    else:
        message = tr("timer {timer} is set up and used, but has never been started", timer=timer)
    is_prepared = ctx.machine.checking.last_writer(_timer_control(stopped) - 2)
    if has_read_keys and is_prepared and may_start:
        return None
    fix = tr("set TIMER_ON (0x80) in REG_TM{timer}CNT_H, with `strh`", timer=stopped)
    effect = tr("timer {timer} never counts", timer=timer)
    finding = ctx.warning("timer-not-started", message, effect, fix)
    return at_last_store(ctx, finding, _timer_control(stopped), control, control - 2)
