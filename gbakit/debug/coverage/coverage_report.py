"""Coverage as text, and in lcov's format."""

import textwrap
from collections.abc import Iterator, Sequence

from gbakit.base.language import tr, tr_later
from gbakit.base.text import aligned, from_here, ranges
from gbakit.debug.coverage.visits import FileCoverage

_WIDTH = 100
_MOST_LEFT_OUT = 12


def summary(
    files: Sequence[FileCoverage], left_out: Sequence[FileCoverage] = (), branches: bool = True
) -> list[str]:
    """A table of the files, and under each what never happened in it."""
    rows = [(str(from_here(file.path)), *_scores([file])) for file in files]
    if len(files) > 1:
        rows.append((tr("all"), *_scores(files)))
    rows.insert(0, (tr("Coverage"), tr("lines"), "", tr("branches"), ""))
    head, *table = aligned([row if branches else row[:3] for row in rows])
    lines = [head] * bool(files)
    for row, file in zip(table, files, strict=False):
        lines += [row, *_gaps(file)]
    lines += table[len(files) :]
    if left_out:
        names = sorted({file.path.name for file in left_out})
        listed = ", ".join(names[:_MOST_LEFT_OUT] + ["..."] * (len(names) > _MOST_LEFT_OUT))
        lines += _wrapped(
            "", tr("Left out (--library or --include shows them): {files}", files=listed)
        )
    return lines


def _scores(files: Sequence[FileCoverage]) -> Iterator[str]:
    lines = [ran for file in files for ran in file.lines.values()]
    ways = [way for file in files for both in file.branches.values() for way in both]
    for found in (lines, ways):
        yield f"{sum(found)}/{len(found)}"
        yield f"{100 * sum(found) // len(found)}%" if found else "-"  # 100% means every one


def _gaps(file: FileCoverage) -> Iterator[str]:
    missed = [line for line, ran in file.lines.items() if not ran]
    gaps = {
        tr_later("routines never run: {items}"): [
            name for (_, name), ran in sorted(file.routines.items()) if not ran
        ],
        tr_later("lines never reached: {items}"): ranges(missed, sorted(file.lines)),
        tr_later("branches never taken: {items}"): _branches(file, (False, True)),
        tr_later("branches always taken: {items}"): _branches(file, (True, False)),
    }
    for template, items in gaps.items():
        if items:
            yield from _wrapped("    ", tr(template, items=", ".join(items)))


def _branches(file: FileCoverage, ways: tuple[bool, bool]) -> list[str]:
    lines = {line for (line, _), went in file.branches.items() if went == ways}
    return [str(line) for line in sorted(lines)]


def _wrapped(indent: str, text: str) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=f"{indent}    ",
        break_on_hyphens=False,
        break_long_words=False,
    )


def lcov(files: Sequence[FileCoverage]) -> str:
    """A tracefile. Each count is 1 or 0. A branch's way 0 is taken, and its way 1 is not taken."""
    return "".join(f"{line}\n" for file in files for line in _record(file))


def _record(file: FileCoverage) -> Iterator[str]:
    yield from ("TN:", f"SF:{file.path}")
    routines = sorted(file.routines.items())
    yield from (f"FN:{line},{name}" for (line, name), _ in routines)
    yield from (f"FNDA:{ran:d},{name}" for (_, name), ran in routines)
    yield from (f"FNF:{len(routines)}", f"FNH:{sum(file.routines.values())}")
    for (line, number), ways in sorted(file.branches.items()):
        for index, went in enumerate(ways):
            yield f"BRDA:{line},{number},{index},{int(went) if any(ways) else '-'}"
    yield from (f"BRF:{2 * len(file.branches)}", f"BRH:{sum(map(sum, file.branches.values()))}")
    yield from (f"DA:{line},{ran:d}" for line, ran in sorted(file.lines.items()))
    yield from (f"LF:{len(file.lines)}", f"LH:{sum(file.lines.values())}", "end_of_record")
