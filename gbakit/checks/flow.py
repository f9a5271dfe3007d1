"""The CPU arriving at something that is not code, or not code for its state."""

from bisect import bisect_right

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_later
from gbakit.checks import contracts, interrupt_chain
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.memory_access import how_to_copy
from gbakit.machine import incidents
from gbakit.program.instructions import Instruction, register_name

_MOST_INLINE = 32  # bytes of instructions that are written as numbers, between ordinary ones
_SAMPLED = 8  # instructions that show which state some code is for
_TRACED = 2048  # instructions that are followed back from a crash

# What the CPU runs on into: after an ordinary instruction, and after a call.
_INTO_POOL = (
    tr_later(
        "the CPU runs on past this instruction into a literal pool, the numbers that `ldr =` loads"
    ),
    tr_later(
        "after this call returns, the CPU runs on into a literal pool, "
        "the numbers that `ldr =` loads"
    ),
)
_INTO_LABELLED_DATA = (
    tr_later("the CPU runs on past this instruction into the data `{label}`"),
    tr_later("after this call returns, the CPU runs on into the data `{label}`"),
)
_INTO_DATA = (
    tr_later("the CPU runs on past this instruction into data"),
    tr_later("after this call returns, the CPU runs on into data"),
)
_INTO_EMPTY_RAM = (
    tr_later("the CPU runs on past this instruction into empty RAM"),
    tr_later("after this call returns, the CPU runs on into empty RAM"),
)
_PAST_THE_END = (
    tr_later("the CPU runs on past this instruction into what follows the program"),
    tr_later("after this call returns, the CPU runs on into what follows the program"),
)


def state_name(pc: int) -> str:
    return "Thumb" if pc & 1 else "ARM"


def _is_as_built(ctx: IncidentContext, address: int) -> bool:
    """Whether memory holds what the source put there. In RAM, a program may have put other code."""
    built = ctx.program.bytes_at(address, 4)
    return (address >> 24) >= hw.ROM or (bool(built) and built == ctx.code.read(address, 4))


def _is_blank(ctx: IncidentContext, address: int) -> bool:
    return (address >> 24) < hw.ROM and not any(ctx.code.read(address, 4))


def is_code_after_all(ctx: IncidentContext, pc: int, jumped: bool) -> bool:
    """Whether what the source does not list as code for this state is meant to be run so."""
    program, code, address = ctx.program, ctx.code, pc & ~1
    if address < hw.BIOS_SIZE or not code.read(address, 2) or _is_blank(ctx, address):
        return False
    if not _is_as_built(ctx, address):
        return True
    if program.kind_at(address) != "data":
        return False
    start, end, _ = program.runs[bisect_right(program.runs, address, key=lambda run: run[0]) - 1]
    if not code.literals(pc).isdisjoint(range(address, min(end, address + 4))):
        return False
    found, label = code.at(pc), program.label_at(address)
    is_labelled = label is not None and address - label[1] >= start
    if found.is_thumb:
        looks_right = jumped and is_labelled and code.number(address, 2) != 0
    else:
        starts_plainly = jumped and not start % 2 and not code.at(start).is_conditional
        looks_right = (starts_plainly or not found.is_conditional) and found.kind != "other"
    is_text = all(32 <= byte < 127 for byte in code.read(address, 4))
    is_inline = end - start <= _MOST_INLINE and program.kind_at(end) in ("arm", "thumb")
    is_pointer = not found.is_thumb and (code.number(address) >> 24) in (hw.ROM, hw.IWRAM, hw.EWRAM)
    return looks_right or (is_inline and not (is_labelled or is_text or is_pointer))


def _source_of(ctx: IncidentContext, target: int) -> Instruction | None:
    """The instruction that led to a target, if it is known."""
    if ctx.jump_target == target:
        return ctx.code.at(ctx.jump_site)
    if ctx.kind != incidents.NOT_CODE:
        is_called = ctx.depth and ctx.call.target == target
        return ctx.code.at(ctx.call.site) if is_called else None
    came = ctx.instruction
    if came.kind == "other" and came.is_thumb:  # the second half of a `bl`
        came = ctx.code.before(came.following)
    return came if came.target == target and came.kind in ("branch", "call") else None


def _target_fix(ctx: IncidentContext, jump: Instruction) -> str:
    if jump.kind in ("branch", "call"):
        return tr("check the label")
    if jump.kind != "exchange" or jump.second is None:
        return tr("check the table, and that the index is within it")
    register = register_name(jump.second)
    if setter := ctx.code.setter(jump.second, jump.address):
        return tr(
            "{register}, set at {place}, must hold the address of a routine, "
            "as from `ldr {register}, =routine`",
            register=register,
            place=ctx.place(setter.address),
        )
    return tr(
        "{register} must hold the address of a routine, as from `ldr {register}, =routine`",
        register=register,
    )


def _how_to_change_state(jump: Instruction, label: str, to_thumb: bool) -> str:
    """A call must still come back, and Thumb's `ldr` cannot load r12."""
    if jump.kind == "exchange" and to_thumb:
        return tr(
            "`bx` needs an odd address for Thumb: put `.thumb_func` before {label}, or add 1",
            label=label,
        )
    if jump.kind == "exchange":
        return tr("`bx` needs an even address for ARM: add nothing to it, and use no `.thumb_func`")
    if jump.kind == "call" and to_thumb:
        return tr(
            "only `bx` changes state on this CPU: `ldr r12, ={label}`, `mov lr, pc`, "
            "then `bx r12`, with `.thumb_func` before the label",
            label=label,
        )
    if to_thumb:
        return tr(
            "only `bx` changes state on this CPU: `ldr r12, ={label}`, then `bx r12`, "
            "with `.thumb_func` before the label",
            label=label,
        )
    if jump.kind == "call":
        return tr(
            "only `bx` changes state on this CPU: `ldr r3, ={label}`, then `bl` to a `bx r3`; "
            "any free register will do",
            label=label,
        )
    return tr(
        "only `bx` changes state on this CPU: `ldr r3, ={label}`, then `bx r3`; "
        "any free register will do",
        label=label,
    )


def wrong_state(ctx: IncidentContext, site: int, target: int) -> Finding:
    """Code of one state is entered in the other."""
    jump, label = ctx.code.at(site), ctx.label_on(target) or str(ctx.place(target ^ 1))
    state, other = state_name(target), state_name(target ^ 1)
    fix: str
    if not jump.jumps and jump.kind != "call":
        message = tr(
            "the CPU runs on from here into {label}, which is {other} code",
            label=label,
            other=other,
        )
        fix = tr("`.arm` and `.thumb` only tell the assembler; change the CPU's state with `bx`")
    else:
        message = tr(
            "this jumps to {label} in {state} state, but that is {other} code",
            label=label,
            state=state,
            other=other,
        )
        fix = _how_to_change_state(jump, label, to_thumb=not target & 1)
    effect = tr("its bytes are read as {state} instructions, which makes nonsense", state=state)
    return ctx.error("wrong-state", message, effect, fix, site)


def _runs_on(
    ctx: IncidentContext, last: Instruction, into: tuple[str, str], **arguments: str
) -> Finding:
    return ctx.error(
        "runs-into-data",
        tr(into[last.kind == "swi" or ctx.code.is_call(last)], **arguments),
        tr("nothing stops a CPU at the end of the code: it takes what follows for instructions"),
        tr(
            "end a routine with `bx lr` and the program with a loop (`b .`), "
            "or branch over the data"
        ),
        last.address,
    )


def _lost_copy(ctx: IncidentContext, jump: Instruction, target: int) -> Finding | None:
    """A routine keeps lr in another register, which is changed before it returns through that."""
    register = jump.second
    if register is None or jump.reads != {register} or not ctx.depth:
        return None
    body = ctx.code.reachable(ctx.call.target)
    copy = next((one for one in body if (one.destination, one.copied) == (register, hw.LR)), None)
    after = ctx.code.reachable(copy.following) if copy else []
    cause = next((one for one in after if contracts.changes(ctx, one, register)), None)
    if copy is None or cause is None:
        return None
    names = {"register": register_name(register), "place": ctx.place(copy.address)}
    return ctx.error(
        "return-address-lost",
        tr("this call overwrites {register}, where {place} put the return address", **names)
        if cause.kind == "call"
        else tr("this overwrites {register}, where {place} put the return address", **names),
        tr(
            "{routine} returns to {target}, not to its caller",
            routine=ctx.routine,
            target=ctx.named(target & ~1),
        ),
        tr("keep lr on the stack, with `push {{lr}}`, and pop it to return"),
        cause.address,
    )


def _bad_jump(ctx: IncidentContext, jump: Instruction, template: str, effect: str) -> Finding:
    message = tr(template, target=ctx.named(ctx.address & ~1))
    return _lost_copy(ctx, jump, ctx.address) or ctx.error(
        "bad-jump", message, effect, _target_fix(ctx, jump), jump.address
    )


def not_code(ctx: IncidentContext) -> Finding | None:
    target, address, program = ctx.address, ctx.address & ~1, ctx.program
    jump = None if ctx.size else _source_of(ctx, target)
    if is_code_after_all(ctx, target, jump is not None):
        return None
    if jump and jump.address == incidents.HANDLER_CALL:
        return interrupt_chain.bad_handler(ctx)
    kind, before = program.kind_at(address), ctx.code.before(target)
    section = next((s for s in program.sections if s.address <= address < s.end), None)
    if section and section.has_contents and kind != "data" and not _is_as_built(ctx, address):
        return ctx.error(
            "runs-into-data",
            tr(
                "this goes to {target}, but nothing has copied {section} to RAM",
                target=ctx.named(address),
                section=section.name,
            ),
            tr("the code is still in the cartridge, and the CPU runs whatever RAM holds"),
            how_to_copy(section.name),
            (jump or before).address,
        )
    if kind in ("arm", "thumb"):
        if jump is None:
            before = ctx.code.before(address | (kind == "arm"))
        return wrong_state(ctx, (jump or before).address, target)
    if jump:
        template = (
            tr_later("this jumps to {target}, which is data")
            if kind
            else tr_later("this jumps to {target}, where the program has put no code")
        )
        return _bad_jump(ctx, jump, template, tr("the CPU takes what is there for instructions"))
    if ctx.value == incidents.UNKNOWN and (cause := _ran_into_pool(ctx, target)):
        return cause
    if kind is None:
        return _runs_on(ctx, before, _INTO_EMPTY_RAM if (address >> 24) < hw.ROM else _PAST_THE_END)
    if not ctx.code.literals(target).isdisjoint(range(address, address + 4)):
        return _runs_on(ctx, before, _INTO_POOL)
    if label := ctx.label_on(address):
        return _runs_on(ctx, before, _INTO_LABELLED_DATA, label=label)
    return _runs_on(ctx, before, _INTO_DATA)


def _decodes_well(ctx: IncidentContext, entry: int) -> bool:
    """Whether the first instructions from an entry all exist, and none is blank."""
    first = ctx.code.reachable(entry, _SAMPLED)
    words = (ctx.code.number(one.address & ~1, one.size) for one in first)
    return all(words) and all(one.kind != "other" for one in first)


def _is_other_state(ctx: IncidentContext, entry: int) -> bool:
    """Whether the code at an entry makes sense only in the other state.

    A routine in ARM hardly ever starts with a condition; Thumb read as ARM mostly does.
    """
    code = ctx.code
    if entry & 1:
        first = code.reachable(entry - 1, 3)
        is_plain = all(not one.is_conditional and one.kind != "other" for one in first)
        return not entry & 2 and len(first) > 1 and is_plain
    if not _decodes_well(ctx, entry + 1):
        return False
    if code.at(entry).is_conditional and code.at(entry + 4).is_conditional:
        return True
    is_short = all(0 < one.address - entry < 4 * _SAMPLED for one in code.reachable(entry + 1, 32))
    return is_short and not _decodes_well(ctx, entry)


def entered_in_other_state(ctx: IncidentContext) -> Finding | None:
    """Without a map of the source: the last jump or call, if it led to code of the other state."""
    for site, entry in ((ctx.jump_site, ctx.jump_target), (ctx.call.site, ctx.call.target)):
        is_near = (entry & 1) == (ctx.pc & 1) and 0 <= ctx.pc - entry < 4 * _TRACED
        if is_near and site >= hw.BIOS_SIZE and _is_other_state(ctx, entry):
            return wrong_state(ctx, site, entry)
    return None


def copy_in_other_state(ctx: IncidentContext) -> Finding | None:
    """The last jump, if it led to a copy in RAM of code that is for the other state."""
    program, site, entry = ctx.program, ctx.jump_site, ctx.jump_target
    address = entry & ~1
    is_near = (entry & 1) == (ctx.pc & 1) and 0 <= ctx.pc - entry < 4 * _TRACED
    if not is_near or (address >> 24) not in (hw.EWRAM, hw.IWRAM) or program.kind_at(address):
        return None
    if not program.runs and not _is_other_state(ctx, entry):
        return None  # without searching a large ROM
    start = ctx.code.read(address, _SAMPLED)
    offset = program.rom.find(start) if any(start) else -1
    kind = program.kind_at((hw.ROM << 24) + offset)
    is_other = kind == ("arm" if entry & 1 else "thumb") if kind else _is_other_state(ctx, entry)
    if offset < 0 or not is_other:
        return None
    state = state_name(entry)
    message = tr(
        "this jumps to {target:#010x} in {state} state, but that is a copy of {original}, "
        "which is {other} code",
        target=address,
        state=state,
        original=ctx.named((hw.ROM << 24) + offset),
        other=state_name(entry ^ 1),
    )
    fix = tr(
        "bit 0 of the address for `bx` chooses the state, 1 for Thumb: jump to {meant:#010x}",
        meant=entry ^ 1,
    )
    effect = tr("its bytes are read as {state} instructions, which makes nonsense", state=state)
    return ctx.error("wrong-state", message, effect, fix, site)


def _ran_into_pool(ctx: IncidentContext, crash: int) -> Finding | None:
    """Without a map of the source: look back from a crash for where the code ended."""
    code, entry = ctx.code, ctx.jump_target
    start = min((one.address for one in code.leading_to(crash, _TRACED)), default=crash)
    # A call that never returns is often followed by a pool, so there the evidence must be nearer.
    latest = code.reachable(entry) if entry >= hw.BIOS_SIZE else []
    for instructions in (list(code.between(start, crash + 1)), latest):
        literals = {one.target for one in instructions if one.kind == "load"}
        for one in instructions:
            last = code.before(one.address) if (one.address & ~1) in literals else None
            if last and not (instructions is latest and code.is_call(last)):
                return _runs_on(ctx, last, _INTO_POOL)
    return None


def nothing_to_run(ctx: IncidentContext) -> Finding | None:
    target = ctx.address
    jump = _source_of(ctx, target)
    if target < hw.BIOS_SIZE and jump:
        effect = (
            tr("the console starts again")
            if target < 4
            else tr("the BIOS is entered in mid-routine")
        )
        return _bad_jump(ctx, jump, tr_later("this jumps to {target}, in the BIOS"), effect)
    effect = tr("the console locks up")
    if jump:
        return _bad_jump(
            ctx, jump, tr_later("this jumps to {target}, where there is no memory"), effect
        )
    if cause := _ran_into_pool(ctx, target):
        return cause
    for last in ctx.code.leading_to(target, _TRACED):
        if ctx.code.read(last.address & ~1, last.size).strip(b"\0\xff"):
            return _runs_on(ctx, last, _PAST_THE_END)
    message = tr("the CPU reaches {target:#010x}, where there is no memory", target=target & ~1)
    fix = tr("follow the program from this jump, its last through a register")
    return ctx.error("bad-jump", message, effect, fix, ctx.jump_site)


def undefined(ctx: IncidentContext) -> Finding | None:
    address = ctx.pc & ~1
    is_listed = ctx.program.kind_at(address) is not None
    if not is_listed and (cause := _ran_into_pool(ctx, ctx.pc)):
        return cause
    if ctx.instruction.is_thumb:
        message = tr(
            "{word:#x} is not a Thumb instruction of this CPU", word=ctx.code.number(address, 2)
        )
    else:
        message = tr(
            "{word:#x} is not an ARM instruction of this CPU", word=ctx.code.number(address)
        )
    fix = tr("use only what the ARM7TDMI has: no `blx`, `clz`, `ldrd`, `bkpt` or coprocessors")
    if not is_listed and ctx.jump_site >= hw.BIOS_SIZE:
        fix = tr(
            "{fix}; if this is data, follow the program from the jump at {place}",
            fix=fix,
            place=ctx.place(ctx.jump_site),
        )
    effect = tr("it raises an exception, which the BIOS does nothing useful with")
    return ctx.error("undefined-instruction", message, effect, fix)
