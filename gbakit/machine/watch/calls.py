"""Follows calls and returns on a stack of its own, which the program cannot damage."""

from gbakit.machine.chips import memory
from gbakit.machine.cpu import state as cpu
from gbakit.machine.cpu.state import LR, SP, Operation
from gbakit.machine.cpu.unicorn import registers
from gbakit.machine.native import compiled, inline
from gbakit.machine.state import State
from gbakit.machine.watch import incidents
from gbakit.machine.watch import state as watch
from gbakit.machine.watch.state import MOST_CALLS


@inline
def enter(m: State, site: int, target: int, back: int, kind: int) -> None:
    """A call or an exception."""
    if kind == watch.ROUTINE:
        m.calls[m.depth & MOST_CALLS - 1].last_site = site
    m.depth += 1
    call = m.calls[m.depth & MOST_CALLS - 1]
    call.site, call.target, call.back, call.kind = site, target, back, kind
    call.last_site, call.sp = 0, registers(m)[SP]


@compiled
def _unwind(m: State, op: Operation, target: int) -> None:
    """A return that is not to the last caller: to an earlier one, or astray."""
    for depth in range(m.depth - 1, max(0, m.depth - MOST_CALLS), -1):
        call = m.calls[depth & MOST_CALLS - 1]
        if call.back == target and (op.flags & cpu.RETURNS or call.sp == registers(m)[SP]):
            m.depth = depth - 1
            return
    if op.flags & cpu.RETURNS:
        incidents.report(m, watch.STRAY_RETURN, target, 0, 0)


@inline
def jumped(m: State, op: Operation, target: int) -> None:
    """An indirect jump, which may be a call or a return."""
    r, call = registers(m), m.calls[m.depth & MOST_CALLS - 1]
    following = op.pc + memory.instruction_size(op.pc)
    if op.flags & cpu.LINKS:
        enter(m, op.pc - 2, target, following, watch.ROUTINE)
    elif m.depth and (call.back ^ target) & ~(1 if target & 1 else 3) == 0:
        if call.back != target:
            incidents.report(m, watch.WRONG_STATE_RETURN, target, 0, call.back)
        elif call.sp != r[SP] and call.kind == watch.ROUTINE:
            incidents.report(m, watch.UNBALANCED_STACK, r[SP], 0, call.sp)
        m.depth -= 1
    elif r[LR] | 1 == following | 1 and not op.flags & cpu.RETURNS:
        enter(m, op.pc, target, r[LR], watch.ROUTINE)
    elif op.flags & (cpu.RETURNS | cpu.EXCHANGES):
        _unwind(m, op, target)
