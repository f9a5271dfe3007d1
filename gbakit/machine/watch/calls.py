"""Follows calls and returns on a stack of its own, which the program cannot damage.

A return that goes elsewhere than to the last caller is common in correct programs: tables of cases,
`ldr lr, =back`, tasks that take turns. It is reported only with further evidence.
"""

from gbakit import hardware as hw
from gbakit.machine.chips import memory
from gbakit.machine.cpu import segments, status
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu.state import LR, SP, Operation
from gbakit.machine.cpu.unicorn import registers
from gbakit.machine.native import compiled, entry, inline, wide
from gbakit.machine.state import State
from gbakit.machine.watch import code, incidents, stacks, waiting
from gbakit.machine.watch import state as watch
from gbakit.machine.watch.state import MOST_CALLS, Call

HANDLER_KEEPS = 0x0FF0  # the BIOS saves the other registers
NEAR = 64  # bytes: further than this from its place, sp is taken to be on another stack
CASES_REACH = 0x20000  # how far past its caller a helper may return, to one of a table of cases
THUMB_POP = 0xBC00


@inline
def enter(m: State, site: int, target: int, back: int, kind: int, keeps: int) -> None:
    """A call or an exception, which must leave the registers in `keeps` as they are."""
    r = registers(m)
    if kind == watch.ROUTINE:
        caller = m.calls[m.depth & MOST_CALLS - 1]
        caller.last_site = site
        if not caller.first_site:
            caller.first_site = site
    m.depth += 1
    level = m.depth & MOST_CALLS - 1
    call = m.calls[level]
    call.site, call.target, call.back, call.kind = site, target, back, kind
    call.last_site, call.sp, call.keeps, call.depth = 0, r[SP], keeps, m.depth
    call.first_site = call.left_in_lr = 0
    if keeps:
        for index in range(13):
            m.kept[level, index] = r[index]


@entry
def enter_from_host(m: State, target: int, back: int) -> None:
    """Start afresh, with a call that the host makes."""
    status.load(m)
    m.depth = 0
    enter(m, back, target, back, watch.ROUTINE, code.keeps(m, target))


@compiled
def _compare_registers(m: State, call: Call) -> None:
    r, level, changed = registers(m), m.depth & MOST_CALLS - 1, 0
    for index in range(13):
        changed |= wide(m.kept[level, index] != r[index]) << index
    changed &= call.keeps
    if call.site == watch.HANDLER_CALL:
        m.notes.handler_exit = m.pc
        waiting.handler_returned(m, call.target)
    if changed:
        incidents.report_at(m, watch.CHANGED_REGISTERS, changed << 32 | m.pc, m.pc, 0, 0, changed)
        for depth in range(m.depth - 1, max(0, m.depth - MOST_CALLS), -1):
            m.calls[depth & MOST_CALLS - 1].keeps &= ~changed  # its callers are not to blame


@inline
def _leave(m: State, depth: int) -> None:
    """The call at this depth is over."""
    m.depth = depth - 1
    if m.calls[depth & MOST_CALLS - 1].kind == watch.ROUTINE:
        m.calls[m.depth & MOST_CALLS - 1].left_in_lr = registers(m)[LR]


@compiled
def _saved_lr(m: State, call: Call) -> bool:
    """Whether a routine's return address is where a `push` on entry would have put it."""
    at = memory.locate(m, wide(call.sp) - 4 & cpu.WORD & ~3)
    return call.kind == watch.ROUTINE and at >= 0 and m.words[at >> 2] == call.back


@compiled
def _follows_call(m: State, address: int) -> bool:
    word = memory.fetch(m, address - memory.instruction_size(address))
    return word >> 11 == 31 if address & 1 else word >> 24 & 15 == 11


@compiled
def _returned_astray(m: State, call: Call, target: int) -> None:
    moved = wide(registers(m)[SP]) - call.sp
    after_first = moved == 0 and 0 < target - call.first_site <= 4
    after_last = (target ^ call.left_in_lr) & ~1 == 0
    if call.last_site and call.depth == m.depth and (after_first or after_last):
        incidents.report(m, watch.LOST_RETURN, target, 0, 1)
    elif not code.can_run(m, target):
        incidents.report(m, watch.BAD_RETURN, target, 0, 0)
    elif m.depth and 0 < abs(moved) < NEAR and _saved_lr(m, call) and _follows_call(m, target):
        incidents.report(m, watch.STALE_RETURN, target, 0, 0)
    else:
        if call.last_site and _follows_call(m, target):  # perhaps one of its own earlier calls
            incidents.report(m, watch.LOST_RETURN, target, 0, 0)
        if m.depth and moved == 0 and 0 < target - call.back < CASES_REACH:
            _leave(m, m.depth)


@compiled
def _unwind(m: State, op: Operation, target: int) -> None:
    """A jump that may be a return, but not to the last caller."""
    sp, top = registers(m)[SP], m.calls[m.depth & MOST_CALLS - 1]
    returns = op.flags & cpu.RETURNS != 0
    if op.pc & 1 and op.rn < 8 and op.pc != top.target:  # a `bx` may be called past its `pop`
        returns |= memory.fetch(m, op.pc - 2) == THUMB_POP | 1 << op.rn
    if returns and m.depth and top.depth != m.depth:
        _leave(m, m.depth)
        return
    for depth in range(m.depth - 1, max(0, m.depth - MOST_CALLS), -1):
        call = m.calls[depth & MOST_CALLS - 1]
        if call.back == target and (returns or call.sp == sp):
            if returns and 0 < wide(sp) - top.sp < NEAR and _saved_lr(m, top):
                incidents.report(m, watch.SKIPPED_RETURN, target, 0, 0)
            _leave(m, depth)
            return
        if not returns and call.sp != sp:
            break
    if op.pc < hw.BIOS_SIZE:
        if not op.flags & cpu.RESTORES:  # a reset
            m.depth = m.calls[0].last_site = m.calls[0].first_site = 0
    elif returns:
        _returned_astray(m, top, target)


@inline
def _keeps(m: State, target: int) -> int:
    return wide(m.segments[segments.decoded(m, target)].keeps)


@inline
def jumped(m: State, op: Operation, target: int) -> None:
    """An indirect jump, which may be a call or a return."""
    r, call = registers(m), m.calls[m.depth & MOST_CALLS - 1]
    links = op.flags & cpu.LINKS
    if not links and m.depth and (call.back ^ target) & ~(1 if target & 1 else 3) == 0:
        if call.back != target:
            incidents.report(m, watch.WRONG_STATE_RETURN, target, 0, call.back)
        elif call.kind == watch.ROUTINE and call.depth == m.depth:
            if call.sp != r[SP]:
                incidents.report(m, watch.UNBALANCED_STACK, r[SP], 0, call.sp)
            elif call.keeps:
                _compare_registers(m, call)
            stacks.returning(m)
        _leave(m, m.depth)
        return
    following = op.pc + memory.instruction_size(op.pc)
    if op.pc == watch.HANDLER_CALL:
        enter(m, op.pc, target, following, watch.ROUTINE, HANDLER_KEEPS)
    elif op.pc < hw.BIOS_SIZE and target < hw.BIOS_SIZE:
        return
    elif links:
        enter(m, op.pc - 2, target, following, watch.ROUTINE, _keeps(m, target))
    elif r[LR] | 1 == following | 1 and not op.flags & cpu.RETURNS:
        enter(m, op.pc, target, following, watch.ROUTINE, _keeps(m, target))
    elif op.flags & (cpu.RETURNS | cpu.EXCHANGES):
        _unwind(m, op, target)
    m.notes.jump_site, m.notes.jump_target = op.pc, target
    if target < hw.BIOS_SIZE and target != watch.HANDLER_RETURN and not op.flags & cpu.RESTORES:
        incidents.report(m, watch.NOTHING_TO_RUN, target, 0, 0)
