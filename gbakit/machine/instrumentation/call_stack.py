"""Follows calls and returns on a stack of its own, which the program cannot damage.

A return that goes elsewhere than to the last caller is common in correct programs: tables of cases,
`ldr lr, =back`, tasks that take turns. It is reported only with further evidence.
"""

from gbakit import hardware as hw
from gbakit.hardware import LR, SP, WORD
from gbakit.machine import incidents
from gbakit.machine.core import outline_lookup, regions, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.instrumentation import (
    code_checks,
    header_checks,
    interrupt_checks,
    reporting,
    stack_checks,
    wait_checks,
    write_stamps,
)
from gbakit.machine.native import compiled, differing_words, entry, inline, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation
from gbakit.machine.records.observations import CallRecord
from gbakit.machine.state import State
from gbakit.machine.translator import segments

HANDLER_KEEPS = 0x0FF0  # the BIOS saves the other registers
NEAR = 64  # bytes: further than this from its place, sp is taken to be on another stack
CASES_REACH = 0x20000  # how far past its caller a helper may return, to one of a table of cases
THUMB_POP = 0xBC00


@inline
def enter(m: State, site: int, target: int, back: int, kind: int, keeps: int) -> None:
    """A call or an exception, which must leave the registers in `keeps` as they are."""
    r = registers(m)
    if kind == incidents.ROUTINE:
        caller = m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)]
        caller.last_site = site
        if not caller.first_site:
            caller.first_site = site
    m.call_stack.depth += 1
    level = m.call_stack.depth & (MOST_CALLS - 1)
    call = m.call_stack.calls[level]
    call.site, call.target, call.back, call.kind = site, target, back, kind
    call.last_site, call.sp, call.keeps, call.depth = 0, r[SP], keeps, m.call_stack.depth
    call.first_site = call.left_in_lr = 0
    write_stamps.entered(m, site, kind)
    if keeps:
        kept = m.call_stack.kept
        for at in range(0, 12, 4):  # four at once are one move on the host
            four = r[at], r[at + 1], r[at + 2], r[at + 3]
            kept[level, at], kept[level, at + 1], kept[level, at + 2], kept[level, at + 3] = four
        kept[level, 12] = r[12]


@inline
def forget_long_jumps(m: State, back: int) -> None:
    """In a large Thumb routine, compilers jump with `bl`, and a loop would fill this stack.

    A `bl` that has not returned, and is taken again with sp where it was, was such a jump.
    """
    sp, depth = registers(m)[SP], m.call_stack.depth
    while back & 1 and depth > max(0, m.call_stack.depth - MOST_CALLS):
        call = m.call_stack.calls[depth & (MOST_CALLS - 1)]
        if call.sp != sp or call.kind != incidents.ROUTINE:
            return
        depth -= 1
        if call.back == back:
            m.call_stack.depth = depth
            return


@entry
def enter_from_host(m: State, target: int, back: int) -> None:
    """Start afresh, with a call that the host makes."""
    status.load(m)
    m.call_stack.depth = 0
    enter(m, back, target, back, incidents.ROUTINE, outline_lookup.keeps(m, target))


@inline
def _changed(m: State, call: CallRecord) -> int:
    """The registers that the innermost call must keep, and has not."""
    kept = m.call_stack.kept[m.call_stack.depth & (MOST_CALLS - 1)]
    return differing_words(kept, registers(m)) & call.keeps


@compiled
def _compare_registers(m: State, call: CallRecord) -> None:
    changed = _changed(m, call)
    if call.site == incidents.HANDLER_CALL:
        m.notes.handler_exit = m.cpu.pc
        wait_checks.handler_returned(m, call.target)
        interrupt_checks.handler_returned(m)
    if changed:
        reporting.report_at(
            m, incidents.CHANGED_REGISTERS, (changed << 32) | m.cpu.pc, m.cpu.pc, 0, 0, changed
        )
        for depth in range(m.call_stack.depth - 1, max(0, m.call_stack.depth - MOST_CALLS), -1):
            m.call_stack.calls[
                depth & (MOST_CALLS - 1)
            ].keeps &= ~changed  # its callers are not to blame


@inline
def _leave(m: State, depth: int) -> None:
    """The call at this depth is over."""
    m.call_stack.depth = depth - 1
    if m.call_stack.calls[depth & (MOST_CALLS - 1)].kind == incidents.ROUTINE:
        m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)].left_in_lr = registers(m)[LR]


@compiled
def _saved_lr(m: State, call: CallRecord) -> bool:
    """Whether a routine's return address is where a `push` on entry would have put it."""
    at = regions.locate(m, (wide(call.sp) - 4) & WORD & ~3)
    return call.kind == incidents.ROUTINE and at >= 0 and m.words[at >> 2] == call.back


@compiled
def _follows_call(m: State, address: int) -> bool:
    word = regions.fetch(m, address - regions.instruction_size(address))
    return (word >> 11) == 31 if address & 1 else ((word >> 24) & 15) == 11


@compiled
def _returned_astray(m: State, call: CallRecord, target: int) -> None:
    moved = wide(registers(m)[SP]) - call.sp
    after_first = moved == 0 and 0 < target - call.first_site <= 4
    after_last = ((target ^ call.left_in_lr) & ~1) == 0
    if call.last_site and call.depth == m.call_stack.depth and (after_first or after_last):
        reporting.report(m, incidents.LOST_RETURN, target, 0, 1)
    elif not code_checks.can_run(m, target):
        reporting.report(m, incidents.BAD_RETURN, target, 0, 0)
    elif (
        m.call_stack.depth
        and 0 < abs(moved) < NEAR
        and _saved_lr(m, call)
        and _follows_call(m, target)
    ):
        reporting.report(m, incidents.STALE_RETURN, target, 0, 0)
    else:
        if call.last_site and _follows_call(m, target):  # perhaps one of its own earlier calls
            reporting.report(m, incidents.LOST_RETURN, target, 0, 0)
        if m.call_stack.depth and moved == 0 and 0 < target - call.back < CASES_REACH:
            _leave(m, m.call_stack.depth)


@compiled
def _unwind(m: State, op: Operation, target: int) -> None:
    """A jump that may be a return, but not to the last caller."""
    sp, top = registers(m)[SP], m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)]
    returns = (op.flags & ir.RETURNS) != 0
    if op.pc & 1 and op.rn < 8 and op.pc != top.target:  # a `bx` may be called past its `pop`
        returns |= regions.fetch(m, op.pc - 2) == (THUMB_POP | (1 << op.rn))
    if returns and m.call_stack.depth and top.depth != m.call_stack.depth:
        _leave(m, m.call_stack.depth)
        return
    for depth in range(m.call_stack.depth - 1, max(0, m.call_stack.depth - MOST_CALLS), -1):
        call = m.call_stack.calls[depth & (MOST_CALLS - 1)]
        if call.back == target and (returns or call.sp == sp):
            if returns and 0 < wide(sp) - top.sp < NEAR and _saved_lr(m, top):
                reporting.report(m, incidents.SKIPPED_RETURN, target, 0, 0)
            _leave(m, depth)
            return
        if not returns and call.sp != sp:
            break
    if op.pc < hw.BIOS_SIZE:
        if not op.flags & ir.RESTORES:  # a reset
            m.call_stack.depth = m.call_stack.calls[0].last_site = m.call_stack.calls[
                0
            ].first_site = 0
    elif returns:
        _returned_astray(m, top, target)


@inline
def _keeps(m: State, target: int) -> int:
    return wide(m.cache.segments[segments.decoded(m, target)].keeps)


@inline
def returns_plainly(m: State, target: int) -> bool:
    """Take a jump as a routine's return with nothing amiss, if it is that: most are."""
    depth, sp = m.call_stack.depth, wide(registers(m)[SP])
    call = m.call_stack.calls[depth & (MOST_CALLS - 1)]
    amiss = (call.back ^ target) | (call.sp ^ sp) | (call.depth ^ depth)
    if amiss | (call.kind ^ incidents.ROUTINE) or target < hw.BIOS_SIZE:
        return False
    if stack_checks.is_overflowing(m) or (call.keeps and _changed(m, call)):
        return False
    _leave(m, depth)
    return True


@compiled
def jumped(m: State, op: Operation, target: int) -> None:
    """Any other indirect jump, which may be a call or a return."""
    r, call = registers(m), m.call_stack.calls[m.call_stack.depth & (MOST_CALLS - 1)]
    links = op.flags & ir.LINKS
    if not links and m.call_stack.depth and ((call.back ^ target) & ~(1 if target & 1 else 3)) == 0:
        if call.back != target:
            reporting.report(m, incidents.WRONG_STATE_RETURN, target, 0, call.back)
        elif call.kind == incidents.ROUTINE and call.depth == m.call_stack.depth:
            if call.sp != r[SP]:
                reporting.report(m, incidents.UNBALANCED_STACK, r[SP], 0, call.sp)
            elif call.keeps:
                _compare_registers(m, call)
            stack_checks.returning(m)
        _leave(m, m.call_stack.depth)
        return
    following = op.pc + regions.instruction_size(op.pc)
    if op.pc == incidents.HANDLER_CALL:
        enter(m, op.pc, target, following, incidents.ROUTINE, HANDLER_KEEPS)
    elif op.pc < hw.BIOS_SIZE and target < hw.BIOS_SIZE:
        return
    elif links:
        enter(m, op.pc - 2, target, following, incidents.ROUTINE, _keeps(m, target))
    elif (r[LR] | 1) == (following | 1) and not op.flags & ir.RETURNS:
        enter(m, op.pc, target, following, incidents.ROUTINE, _keeps(m, target))
    elif op.flags & (ir.RETURNS | ir.EXCHANGES):
        _unwind(m, op, target)
    header_checks.jumped(m, target)
    m.notes.jump_site, m.notes.jump_target = op.pc, target
    if target < hw.BIOS_SIZE and target != incidents.HANDLER_RETURN and not op.flags & ir.RESTORES:
        reporting.report(m, incidents.NOTHING_TO_RUN, target, 0, 0)
