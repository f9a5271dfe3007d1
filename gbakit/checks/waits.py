"""Sleeps and polling loops that nothing can end."""

from dataclasses import replace

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_later
from gbakit.checks import interrupt_chain as chain
from gbakit.checks.incident_context import IncidentContext, listed
from gbakit.checks.interrupt_chain import Obstacle
from gbakit.machine import incidents, stops
from gbakit.program.instructions import Instruction, Shift, set_bits

_IO = hw.IO << 24
_RAMS = (hw.EWRAM, hw.IWRAM)
_LINE_MATCHES, _VBLANK_ASKS = 4, 8  # in DISPSTAT
_LONGEST_CALLED = 32  # instructions
_MOST_NESTED = 2  # calls in a polling loop
_LOOP = tr_later("this loop can never end: {reasons}")


def _endless(
    ctx: IncidentContext, template: str, obstacles: list[Obstacle], at: int = 0, **arguments: str
) -> Finding | None:
    if not obstacles:
        return None
    return ctx.error(
        "endless-wait",
        tr(template, reasons=listed(one.why for one in obstacles), **arguments),
        tr("the program stops here for ever"),
        "; ".join(one.fix for one in obstacles),
        at,
    )


def _endless_sleep(ctx: IncidentContext, obstacles: list[Obstacle]) -> Finding | None:
    if ctx.instruction.bios_call is None:
        return _endless(ctx, tr_later("this halt can never end: {reasons}"), obstacles)
    template = tr_later("{call} can never end: {reasons}")
    return _endless(ctx, template, obstacles, call=ctx.bios_call_name(ctx.pc))


def _obstacles_to_any_interrupt(ctx: IncidentContext) -> list[Obstacle]:
    """For a wait that any interrupt ends. It tries those that the program has begun to set up."""
    asked = sum(1 << n for n in range(hw.IRQ_SERIAL) if not chain.why_not_requested(ctx, n))
    return chain.obstacles_to_cpu(ctx, (ctx.io(hw.IE) | asked) or (1 << hw.IRQ_VBLANK))


def _ends_program(ctx: IncidentContext) -> bool:
    """Whether a sleep, with no interrupt set up at all, is all that the program has left to do."""
    rest = ctx.code.reachable(ctx.pc, 8)
    only_sleeps = all(one.address == ctx.pc or one.kind == "branch" for one in rest)
    return only_sleeps and not ctx.io(hw.IE) and not ctx.code.number(hw.IRQ_HANDLER)


def is_last_halt(ctx: IncidentContext) -> bool:
    """Whether a routine ends in a Halt that no interrupt is set up to end, as a program may."""
    found = ctx.instruction
    routine = ctx.program.routine_at(ctx.pc & ~1)
    after = found.following & ~1
    is_last = routine and (after >= routine.end or ctx.program.kind_at(after) == "data")
    is_set_up = ctx.io(hw.IE) or ctx.code.number(hw.IRQ_HANDLER)
    return bool(is_last) and found.bios_call == incidents.HALT and not is_set_up


def sleeping(ctx: IncidentContext) -> Finding | None:
    found, checking = ctx.instruction, ctx.machine.checking
    call = found.bios_call
    if checking.interrupts_since_sleep and call and ctx.value < incidents.LONG_WAIT:
        return None  # a handler is running, and may yet change things
    if call in (incidents.INTR_WAIT, incidents.VBLANK_INTR_WAIT):
        wanted = checking.awaited_interrupts if call == incidents.INTR_WAIT else 1 << hw.IRQ_VBLANK
        finding = _endless_sleep(ctx, _obstacles_to_intr_wait(ctx, wanted & chain.ALL))
        return finding and _at_undoing_store(ctx, finding, wanted)
    if is_last_halt(ctx) or ctx.io(hw.IE) & ctx.io(hw.IF) & hw.ENDS_STOP:
        return None
    if _ends_program(ctx):
        if found in ctx.code.reachable(found.following, 8):
            return None  # asleep in a loop, which is how a program ends on purpose
        finding = _endless_sleep(ctx, _obstacles_to_any_interrupt(ctx))
        return finding and replace(finding, severity="warning")
    if ctx.machine.asleep == stops.STOPPED and not ctx.io(hw.IE) & hw.ENDS_STOP:
        why = tr("only a keypad, serial or cartridge interrupt ends it, and REG_IE allows none")
        return _endless_sleep(ctx, [Obstacle(why, tr("to sleep until VBlank, use Halt (call 2)"))])
    return _endless_sleep(ctx, _obstacles_to_any_interrupt(ctx))


def _at_undoing_store(ctx: IncidentContext, finding: Finding, wanted: int) -> Finding:
    """At the program's store that took away a bit which the library had set for this wait."""
    from gbakit.checks.picture.authors import is_own
    from gbakit.checks.usage.blame import at_last_store

    provenance = ctx.machine.provenance
    for offset, bit in ((hw.DISPSTAT, _VBLANK_ASKS), (hw.IE, 1 << hw.IRQ_VBLANK)):
        last = provenance.last_write(_IO + offset)
        is_lost = wanted == 1 << hw.IRQ_VBLANK and not ctx.io(offset) & bit
        writers = provenance.writers_over(_IO + offset) if is_lost else []
        was_librarys = not all(is_own(ctx.program, one) for one in writers)
        if was_librarys and last and is_own(ctx.program, last.writer):
            message = tr(
                "this replaces what irq_init stored, and so {problem}", problem=finding.message
            )
            return at_last_store(ctx, replace(finding, message=message), offset)
    return finding


def _obstacles_to_intr_wait(ctx: IncidentContext, wanted: int) -> list[Obstacle]:
    """What IntrWait lacks. It turns REG_IME on by itself."""
    if not wanted:
        return [
            Obstacle(
                tr("r1 names no interrupt to wait for"), tr("give r1 their bits, as in REG_IE")
            )
        ]
    obstacles = chain.obstacles_to_cpu(ctx, wanted)
    if obstacles or ctx.io(hw.IE) & ctx.io(hw.IF) & wanted:
        obstacles += chain.obstacles_to_handler(ctx, needs_master=False)
    taken = ctx.machine.checking.interrupts_since_sleep & wanted
    if taken and not obstacles and not ctx.code.number(hw.IRQ_SEEN, 2) & wanted:
        source = chain.source_names(taken)
        why = tr("the handler never tells the BIOS of the {source} interrupt", source=source)
        fix = tr("in the handler, also `orr` {bits} into BIOS_IF (0x03007ff8)", bits=taken)
        return [Obstacle(why, fix)]
    return obstacles


def _computed(found: Instruction, known: dict[int | None, int]) -> int | None:
    """The result of an `add #`, an `orr #` or a left shift, such as makes an address."""
    if found.first in known and found.immediate is not None:
        first = known[found.first]
        return {"add": first + found.immediate, "orr": first | found.immediate}.get(found.operation)
    shift = found.shift or Shift()
    if found.operation == "mov" and found.second in known and shift == Shift("lsl", shift.amount):
        return (known[found.second] << shift.amount) & hw.WORD
    return None


def _loads(ctx: IncidentContext, loop: list[Instruction]) -> dict[int, Instruction] | None:
    """The addresses that a loop reads, but for constants; None if one cannot be worked out."""
    changing = {register for found in loop for register in found.writes}
    known: dict[int | None, int] = {n: ctx.registers[n] for n in range(hw.PC) if n not in changing}
    loads = {}
    for found in loop:
        value = ctx.code.constant(found)
        if value is None and found.base is not None:
            if found.base not in known or found.offset is None:
                return None
            loads[(known[found.base] + found.offset) & hw.WORD] = found
        elif value is None:
            value = _computed(found, known)
        for register in found.writes:
            known.pop(register, None)
        if value is not None and not found.is_conditional:
            known[found.destination] = value
    return loads


def _operand(ctx: IncidentContext, loop: list[Instruction], *operations: str) -> int | None:
    """The constant that a loop compares or tests with."""
    for found in loop:
        if found.operation in operations:
            if found.immediate is not None:
                return found.immediate
            for register in sorted(found.reads):
                if not any(one.sets(register) for one in loop):
                    return ctx.registers[register]
    return None


def _status_obstacle(ctx: IncidentContext, loop: list[Instruction]) -> Obstacle:
    if _operand(ctx, loop, "tst", "and") == _LINE_MATCHES and (missing := chain.missing_line(ctx)):
        return missing
    return Obstacle(
        tr("REG_DISPSTAT never has the value that it waits for"),
        tr("`tst` bit 0 for VBlank or bit 1 for HBlank; the line is in REG_VCOUNT (0x04000006)"),
    )


def _line_obstacle(ctx: IncidentContext, loop: list[Instruction], load: Instruction) -> Obstacle:
    if load.width == 4:
        return Obstacle(
            tr("a word is loaded from REG_VCOUNT, which is a halfword"), tr("use `ldrh`")
        )
    line = _operand(ctx, loop, "cmp")
    if line is not None and line >= hw.LINES - 1:
        return Obstacle(
            tr("it compares REG_VCOUNT with {line}, and that only counts from 0 to 227", line=line),
            tr("wait for a line from 0 to 227; VBlank starts on line 160"),
        )
    if ctx.io(hw.IME) and ctx.io(hw.IE):
        return Obstacle(
            tr("each time, an interrupt handler is running during the line that it waits for"),
            tr("wait for a range of lines (`blo`, `bhs`), or use VBlankIntrWait"),
        )
    return Obstacle(
        tr("REG_VCOUNT never has a value that ends the loop"),
        tr("check the comparison and the branch"),
    )


def _register_obstacles(
    ctx: IncidentContext, loop: list[Instruction], offset: int, load: Instruction
) -> list[Obstacle]:
    """Why an I/O register never has the value that a loop waits for; nothing if it may."""
    if (offset & ~1) == hw.DISPSTAT:
        return [_status_obstacle(ctx, loop)]
    if (offset & ~1) == hw.VCOUNT:
        return [_line_obstacle(ctx, loop, load)]
    if offset == hw.IF:
        sources = sorted(set_bits((_operand(ctx, loop, "tst", "and") or 0) & chain.ALL))
        obstacles = [chain.why_not_requested(ctx, source) for source in sources]
        return [one for one in obstacles if one] if all(obstacles) else []
    if offset in range(hw.TM0CNT_L, hw.TIMERS_END, 4) and not ctx.io(offset + 2) & chain.TIMER_ON:
        timer = (offset - hw.TM0CNT_L) // 4
        why = tr("timer {timer} is not running", timer=timer)
        fix = tr("set bit {bit} of {register}", bit=7, register=f"REG_TM{timer}CNT_H")
        return [Obstacle(why, fix)]
    if offset == hw.DISPCNT:
        why = tr("it reads REG_DISPCNT, which does not change by itself")
        return [Obstacle(why, tr("the line is in REG_VCOUNT (0x04000006)"))]
    return []


def _with_calls(
    ctx: IncidentContext, code: list[Instruction], depth: int
) -> list[Instruction] | None:
    """Instructions, with those of the routines that they call; None unless those run straight."""
    whole = []
    for found in code:
        if found.kind == "swi" or (found.is_store and not found.pushes):
            return None
        if found.kind == "call":
            body = ctx.code.reachable(found.target or 0, _LONGEST_CALLED)
            is_straight = body and body[-1].sets(hw.PC) and not any(one.jumps for one in body[:-1])
            called = _with_calls(ctx, body, depth - 1) if depth and is_straight else None
            if called is None:
                return None
            whole += called
        elif not (found.pushes or found.pops):
            whole.append(found)
    return whole


def polling(ctx: IncidentContext) -> Finding | None:
    own = list(ctx.code.between(ctx.pc, ctx.address))
    loop = _with_calls(ctx, own, _MOST_NESTED)
    if loop is None or (loads := _loads(ctx, loop)) is None:
        return None
    to_handler = _obstacles_to_any_interrupt(ctx) + chain.obstacles_to_handler(
        ctx, needs_master=True
    )
    if not loads:
        if not to_handler or not any(found.sets_flags for found in loop):
            return None
        why = tr("it loads nothing, so what it tests stays the same")
        return _endless(ctx, _LOOP, [Obstacle(why, tr("put the load inside the loop"))])
    if not to_handler and ctx.value < incidents.LONG_WAIT:
        return None  # a handler is running, and may yet change things
    has_dma = any(ctx.dma(channel).is_on for channel in range(4))
    obstacles: list[Obstacle] = []
    for address, load in loads.items():
        if (address >> 24) == hw.IO:
            more = _register_obstacles(ctx, loop, address - _IO, load)
        else:
            more = to_handler if (address >> 24) in _RAMS and not has_dma else []
        if not more:
            return None
        obstacles += [one for one in more if one not in obstacles]
    load = next(iter(loads.values()))
    if load not in own:
        load = next(found for found in own if found.kind == "call")
    ctx.calls = [call for call in ctx.calls if not ctx.pc <= call.site < ctx.address]
    if variables := [ctx.named(address) for address in loads if (address >> 24) in _RAMS]:
        template = tr_later(
            "this wait for a handler to change {variables} can never end: {reasons}"
        )
        return _endless(ctx, template, obstacles, load.address, variables=", ".join(variables))
    return _endless(ctx, _LOOP, obstacles, load.address)
