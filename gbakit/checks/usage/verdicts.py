"""Spares a program's next console the incidents in which a check has found nothing."""

from collections.abc import Callable
from functools import wraps

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.static_analysis import DISMISSED, analyse

Check = Callable[[IncidentContext], Finding | None]


def once_for_each_program(check: Check) -> Check:
    """For a check that depends only on the incident's numbers and on the code in the ROM."""

    @wraps(check)
    def remembering(ctx: IncidentContext) -> Finding | None:
        finding = check(ctx)
        if finding is None:
            dismiss(ctx)
        return finding

    return remembering


def dismiss(ctx: IncidentContext) -> None:
    """The incident's numbers and the code around it show that it is no mistake."""
    survey = analyse(ctx.program).survey
    if (ctx.pc >> 24) >= hw.ROM and survey.dismiss(ctx.fingerprint):
        ctx.machine.checking.dismiss(survey.dismissed)
        ctx.program.kept.keep((DISMISSED, ctx.fingerprint), None)
