"""Carries out a segment's operations. This is the machine's hot path.

Each handler (see records/handlers.py) ends by calling the next, which LLVM makes a jump. The fast
path through a handler calls nothing else, so it saves no registers: that is why each slow path is a
function of its own. The clock and the lead (see core/prefetch.py) are passed along. The handlers of
loads and stores are in accesses.py.

GBATEK: "ARM CPU Instruction Cycle Times", "GBA GamePak Prefetch".
"""

from gbakit import hardware as hw
from gbakit.hardware import WORD
from gbakit.machine.core import prefetch, regions, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.cpu import control, routing
from gbakit.machine.native import compiled, entry, inline, primitive, signed, wide
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Operation
from gbakit.machine.state import State
from gbakit.machine.translator.decode import rotate


@primitive
def next_operation(op: Operation) -> Operation:  # type: ignore[empty-body]
    """The one after it in its segment."""


@primitive
def call_handler(address: int, m: State, op: Operation, clock: int, lead: int) -> None:
    """Call one of the `do_` functions by its address."""


@inline
def go_on(m: State, op: Operation, clock: int, lead: int, cycles: int, address: int) -> None:
    """`prefetch.spend`, with what the operation knows already, and then the next operation."""
    if not op.longest_lead:
        perform(m, next_operation(op), clock + cycles, 0)
    elif regions.is_cartridge(address):
        cycles += prefetch.stall(prefetch.stalls(op.halfword_cycles), lead)
        perform(m, next_operation(op), clock + cycles, op.out_of_sequence)
    else:
        lead = prefetch.lead_after(lead, cycles, op.longest_lead)
        perform(m, next_operation(op), clock + cycles, lead)


@inline
def offset_of(m: State, op: Operation) -> int:
    """What an address or a sum adds to rn."""
    return op.constant + wide(registers(m)[op.rm]) * op.scale


@compiled
def _leave_or_go_on(m: State, op: Operation) -> None:
    if not routing.leaves(m):
        perform(m, next_operation(op), m.clock, m.cpu.lead)


@inline
def go_on_or_leave(m: State, op: Operation) -> None:
    """After an operation that may have woken a chip or changed code."""
    if m.run.leave:
        _leave_or_go_on(m, op)
    else:
        perform(m, next_operation(op), m.clock, m.cpu.lead)


@entry
def do_sum(m: State, op: Operation, clock: int, lead: int) -> None:
    registers(m)[op.rd] = registers(m)[op.rn] + offset_of(m, op)
    perform(m, next_operation(op), clock, lead)


@entry
def do_shift(m: State, op: Operation, clock: int, lead: int) -> None:
    """An offset shifted right. An amount of 0 means 32, or for a rotation, `rrx`."""
    r, kind, amount = registers(m), op.constant & 3, op.constant >> 2
    value = wide(r[op.rn])
    if kind != 3:
        r[op.rd] = (value if kind == 1 else signed(value, 32)) >> (amount if amount else 32)
    else:
        r[op.rd] = rotate(value, amount) if amount else (wide(r[ir.CARRY]) << 31) | (value >> 1)
    perform(m, next_operation(op), clock, lead)


@compiled
def _fall_through(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead = clock, lead
    control.exit_to(m, (op.pc + regions.instruction_size(op.pc)) & WORD)


@entry
def do_set(m: State, op: Operation, clock: int, lead: int) -> None:
    registers(m)[op.rd] = op.constant
    perform(m, next_operation(op), clock, lead)


@entry
def do_literal(m: State, op: Operation, clock: int, lead: int) -> None:
    """A load of a constant from the cartridge, which takes `scale` cycles."""
    registers(m)[op.rd] = op.constant
    go_on(m, op, clock, lead, op.scale, hw.ROM << 24)


@inline
def multiplier_cycles(value: int, is_signed: int) -> int:
    """A cycle for each byte of a multiplier that matters."""
    value ^= WORD * (is_signed & (value >> 31))
    return 1 + (value > 0xFF) + (value > 0xFFFF) + (value > 0xFFFFFF)


@entry
def do_multiply(m: State, op: Operation, clock: int, lead: int) -> None:
    """Unicorn multiplies; this counts the cycles."""
    cycles = op.constant + multiplier_cycles(registers(m)[op.rn], op.scale)
    go_on(m, op, clock, lead, cycles, 0)


@entry
def do_jump(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    control.exit_to(m, control.jump(m, op))


@entry
def do_rare(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead, m.cpu.pc = clock, lead, op.pc
    control.perform(m, op)
    go_on_or_leave(m, op)


@entry
def do_conditional(m: State, op: Operation, clock: int, lead: int) -> None:
    if status.passes(m, op.condition):
        call_handler(m.cache.handlers[op.kind], m, op, clock, lead)
        return
    if op.kind >= ir.JUMP:
        _fall_through(m, op, clock, lead)
    else:
        perform(m, next_operation(op), clock, lead)


@entry
def do_end(m: State, op: Operation, clock: int, lead: int) -> None:
    m.clock, m.cpu.lead = clock, lead + op.constant


@inline
def perform(m: State, op: Operation, clock: int, lead: int) -> None:
    """Do a segment's operations from this one on, and leave the clock at the segment's end."""
    saved = prefetch.saved(lead, op.before, op.slack)
    call_handler(op.handler, m, op, clock + op.before - saved, lead - saved)
