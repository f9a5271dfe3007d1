"""Spares a review whose outcome is known. Only one that is not imports the rules."""

from collections.abc import Hashable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gbakit.base.findings import Finding
from gbakit.checks.incident_context import IncidentContext
from gbakit.program import Program

SETTLING_FRAMES = 24

Key = tuple[str, int, tuple[int, ...]]  # of a suspicion: its name, site and callers

_clean_digests: WeakKeyDictionary[Program, set[int]] = WeakKeyDictionary()


class Pending(NamedTuple):
    key: Key
    since: int
    activity: Hashable
    new_writers: int


class Reviews(NamedTuple):
    """What is remembered from one review to the next."""

    pending: tuple[Pending, ...] = ()
    closed: frozenset[Key] = frozenset()  # reported, or a consequence of what was
    asked: int = 0  # how many reviews have been asked for, to see whether a fault lasts


class Outcome(NamedTuple):
    findings: list[Finding]
    after: Reviews
    clean: list[int]  # the numbers of the groups with nothing to report, now or later


def reviewed(ctx: IncidentContext, before: Reviews) -> tuple[list[Finding], Reviews]:
    """The faults that have lasted since an earlier review. Another is asked for if some are new.

    A part whose digest has been found clean, on any console of this program, is not judged again.
    From another process, only an outcome for the very same moment is taken: its fingerprint covers
    the frame, the CPU and all of RAM too.
    """
    clean, digests = _clean_digests.setdefault(ctx.program, set()), (ctx.address, ctx.value)
    groups = tuple(number for number, digest in enumerate(digests) if digest not in clean)
    if not groups:
        return [], before._replace(pending=())
    kept, question = ctx.program.kept, ("review", ctx.fingerprint, groups, before)
    if (outcome := kept.answers.get(question)) is None:
        from gbakit.checks.picture.review import review

        outcome = review(ctx, before, groups)
        if not outcome.findings:
            kept.keep(question, outcome)
    clean.update(digests[number] for number in outcome.clean)
    if outcome.after.asked > before.asked:
        ctx.machine.checking.review_in(SETTLING_FRAMES)
    return outcome.findings, outcome.after
