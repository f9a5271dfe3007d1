"""Decides which of a student's files is the one that was asked for, and says why."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gbakit.base.language import tr, tr_later
from gbakit.base.text import folded
from gbakit.course.program_files import defined_names, is_unit
from gbakit.grading.contents import StudentFile

_MOST_READ = 2**20
# What Canvas, browsers, Windows and macOS add to the name of a second copy.
_COPY_MARK = r"(?:-\d{1,3}| ?\(\d{1,3}\)| \d| (?:- )?(?:copy|cópia)(?: \d+)?){0,4}"


class _Rank(NamedTuple):
    """Smaller is better, field by field."""

    is_starter: bool
    has_other_name: bool
    earliness: int
    depth: int
    is_renamed: bool
    copy_age: tuple[int, ...]
    has_other_case: bool
    name: str


_REASONS = {
    "is_starter": tr_later("{chosen} was built, since {other} is the starter, unchanged."),
    "has_other_name": tr_later("{chosen} was built and not {other}, since its name was asked for."),
    "earliness": tr_later("{chosen} was built and not {other}, since it was uploaded later."),
    "depth": tr_later("{chosen} was built and not {other}, which is deeper in folders."),
    "is_renamed": tr_later("{chosen} was built and not {other}, since its name was asked for."),
    "copy_age": tr_later("{chosen} was built and not {other}, which is named as an earlier copy."),
    "has_other_case": tr_later("{chosen} was built and not {other}, since its name was asked for."),
    "name": tr_later("{chosen} was built and not {other}, only because it is first by name."),
}


@dataclass(frozen=True)
class Wanted:
    """The file `name`. A source of another name will do if it defines one of `symbols`."""

    name: str
    symbols: frozenset[str] = frozenset()
    starter: bytes | None = None

    def is_named(self, file: StudentFile) -> bool:
        """A gcd.txt may be notes, so it counts as gcd.s only if it has the code."""
        if not _name_pattern(posixpath.basename(self.name)).fullmatch(folded(file.base)):
            return False
        may_be_notes = is_unit(self.name) and not is_source(file)
        return not may_be_notes or bool(self.symbols & symbols_of(file))

    def is_starter(self, file: StudentFile) -> bool:
        return self.starter is not None and same_text(file.data, self.starter)

    def candidates(self, files: Iterable[StudentFile]) -> list[StudentFile]:
        """Those with its name. Others are read only if each of those is the starter."""
        files = list(files)
        named = list(filter(self.is_named, files))
        if not self.symbols or not all(map(self.is_starter, named)):
            return named
        others = (file for file in files if file not in named and is_source(file))
        return named + [file for file in others if self.symbols & symbols_of(file)]

    def choose(self, candidates: Sequence[StudentFile], notes: list[str]) -> StudentFile:
        """The best candidate. The reason why it beat each different one is added to `notes`."""
        best, *others = sorted(candidates, key=self._rank)
        for other in [each for each in others if not same_text(each.data, best.data)][:5]:
            ranks = zip(_Rank._fields, self._rank(best), self._rank(other), strict=True)
            reason = next((field for field, ours, theirs in ranks if ours != theirs), "name")
            notes.append(tr(_REASONS[reason], chosen=best.shown, other=other.shown))
        return best

    def _rank(self, file: StudentFile) -> _Rank:
        base = posixpath.basename(self.name)
        ends = zip(
            folded(file.name).split("/")[::-1], folded(self.name).split("/")[::-1], strict=False
        )
        shared_folders = sum(ours == theirs for ours, theirs in list(ends)[1:])
        numbers = (_copy_number(part) for part in (file.archive, file.base))
        return _Rank(
            self.is_starter(file),
            not self.is_named(file),
            -file.upload,
            file.shown.count("/") - 100 * shared_folders,
            folded(file.base) != folded(base),
            tuple(-number for number in numbers),
            file.base != base,
            file.shown,
        )


def same_text(first: bytes, second: bytes) -> bool:
    """Whether two files differ at most in a BOM, in line ends and in spacing."""
    one, other = (data.removeprefix(b"\xef\xbb\xbf") for data in (first, second))
    return one == other or (len(one) <= _MOST_READ >= len(other) and one.split() == other.split())


def usable_name(name: str) -> str:
    """The name without a .txt that an editor or a mail program put after the real suffix."""
    return re.sub(rf"(?i)(\.(?:s|asm|c|h|inc|toml)){_COPY_MARK}\.txt$", r"\1", name)


def is_source(file: StudentFile) -> bool:
    return is_unit(usable_name(file.name))


def symbols_of(file: StudentFile) -> set[str]:
    with file.path.open("rb") as opened:
        return defined_names(usable_name(file.name), opened.read(_MOST_READ))


def without(files: Iterable[StudentFile], names: Collection[str]) -> list[StudentFile]:
    """Those that have none of these names, in any folder and any case."""
    taken = {folded(posixpath.basename(name)) for name in names}
    return [file for file in files if folded(file.base) not in taken]


@cache
def _name_pattern(name: str) -> re.Pattern[str]:
    stem, suffix = map(re.escape, posixpath.splitext(folded(name)))
    if suffix in (r"\.s", r"\.asm"):
        suffix = r"\.(?:s|asm|txt|s\.s)"
    return re.compile(rf"{stem}{_COPY_MARK}{suffix}(?:{_COPY_MARK}\.txt)?")


def _copy_number(name: str) -> int:
    marks = re.findall(r"(?:-|\()(\d{1,3})\)?(?=\.)", name)
    return int(marks[-1]) if marks else 0
