"""Runs LLVM's assembler as often as it takes to get the object that GNU as would make."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from gbakit.base.findings import Finding
from gbakit.base.place import Place
from gbakit.toolchain import object_patches
from gbakit.toolchain.elf import Elf
from gbakit.toolchain.gnu_compatibility import LlvmAdapter
from gbakit.toolchain.messages import MAX_FINDINGS, has_error

_MOST_RETRIES = 8


class Attempt(NamedTuple):
    """One run's findings, and the place and text of all its errors."""

    findings: list[Finding]
    complaints: Iterable[tuple[Place, str]]


def assemble(run: Callable[[], Attempt], adapter: LlvmAdapter, target: Path) -> list[Finding]:
    """`run` assembles the unit, as `adapter` edits it, to `target`."""
    first = run()
    is_stopped = any(finding.name == "build-limit" for finding in first.findings)
    found = first.findings if is_stopped else _retried(run, first, adapter, target)
    if has_error(found):
        return found
    elf = Elf(target.read_bytes(), target.name)
    data, unfit = object_patches.patched(elf, adapter.is_aligned)
    if data != elf.data:
        target.write_bytes(data)
    return [*found, *map(adapter.unfit, unfit[:MAX_FINDINGS])]


def _retried(
    run: Callable[[], Attempt], first: Attempt, adapter: LlvmAdapter, target: Path
) -> list[Finding]:
    """See late_values.py. A run that ends early hides later errors, so it may take several."""
    last = first
    if adapter.distances and not has_error(first.findings):
        last = _with_values(run, first, adapter, target) or first
    for _ in range(_MOST_RETRIES):
        if not (has_error(last.findings) and adapter.hear(last.complaints)):
            break
        adapter.known = {}
        if not has_error((last := run()).findings):
            if (finished := _with_values(run, last, adapter, target)) is None:
                return first.findings
            last = finished
    return last.findings


def _with_values(
    run: Callable[[], Attempt], last: Attempt, adapter: LlvmAdapter, target: Path
) -> Attempt | None:
    """Run again with the values that the last run marked; None if one is not a number."""
    marks = object_patches.marks(Elf(target.read_bytes(), target.name))
    late = {mark.number: mark.value for mark in marks if mark.kind == "late"}
    if None in late.values():
        return None
    adapter.known = {number: value or 0 for number, value in late.items()}
    return run() if late else last
