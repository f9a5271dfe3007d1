"""Calls of the BIOS with a wrong number or a divisor of zero."""

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.checks import destroyed_registers
from gbakit.checks.incident_context import IncidentContext, number
from gbakit.checks.usage.verdicts import once_for_each_program
from gbakit.machine import incidents
from gbakit.machine.bios import CALLS


@once_for_each_program
def called(ctx: IncidentContext) -> Finding | None:
    operand, call = ctx.value, ctx.value >> 16
    if call not in CALLS:
        return _no_such_call(ctx, call)
    if operand and not call:
        return _unshifted(ctx, operand)
    return None if call in incidents.RESETS else destroyed_registers.by_bios(ctx, call)


def _no_such_call(ctx: IncidentContext, call: int) -> Finding:
    meant, last_digit = divmod(call, 16)
    if last_digit:
        fix = tr(
            "the calls are 0x00 to {last:#04x}; gba.inc names them SWI_DIV and so on",
            last=max(CALLS),
        )
    else:
        code = f"{meant:#04x}" if ctx.instruction.is_thumb else f"{meant:#04x} << 16"
        fix = tr("count the zeros: {call} is {code}", call=CALLS[meant].name, code=code)
    return ctx.error(
        "wrong-swi",
        tr("the BIOS has no call {number:#04x}", number=call),
        tr("it does not check the number, and jumps to a meaningless address"),
        fix,
    )


def _unshifted(ctx: IncidentContext, operand: int) -> Finding:
    meant = operand
    while operand >= 0x100 and not meant % 16:  # shifted, but not far enough
        meant //= 16
    code = f"swi {meant:#04x} << 16"
    if meant in CALLS:
        fix = tr(
            "write `{code}` for {call}; only Thumb code takes the number as it is",
            code=code,
            call=CALLS[meant].name,
        )
    else:
        fix = tr("write the number of a call, and shift it, as in `swi SWI_DIV << 16`")
    return ctx.error(
        "wrong-swi",
        tr(
            "in ARM code the number goes in bits 16-23, so `swi {operand:#x}` is call 0",
            operand=operand,
        ),
        tr("that is SoftReset: the program starts again from the top"),
        fix,
    )


def division_by_zero(ctx: IncidentContext) -> Finding:
    top, bottom = (0, 1) if ctx.value == incidents.DIV else (1, 0)
    dividend = ctx.registers[top]
    return ctx.error(
        "division-by-zero",
        tr(
            "{call} divides {dividend} (r{top}) by 0 (r{bottom})",
            call=CALLS[ctx.value].name,
            dividend=number(dividend),
            top=top,
            bottom=bottom,
        ),
        tr("the result means nothing, and for any number but -1, 0 and 1 the BIOS never returns")
        if dividend in (0, 1, hw.WORD)
        else tr("the BIOS goes round a loop for ever"),
        tr(
            "test r{bottom} first (`cmp r{bottom}, #0`), and decide what the answer should be then",
            bottom=bottom,
        ),
    )
