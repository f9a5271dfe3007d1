"""Puts a submission's files where they can be built, under the names that the build looks for."""

import os
import posixpath
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from gbakit import kit
from gbakit.base.language import tr
from gbakit.base.text import folded
from gbakit.course.program_files import included_names, is_program_text, is_unit
from gbakit.errors import ProgramError
from gbakit.grading import contents as limits
from gbakit.grading.candidates import (
    Wanted,
    is_source,
    same_text,
    symbols_of,
    usable_name,
    without,
)
from gbakit.grading.contents import Contents, StudentFile
from gbakit.grading.rubric import Rubric

_MOST_NESTED_ARCHIVES = 3
_MOST_TRACED_BYTES = 2**20
# A student's file of one of these names would change how the instructor's files are built.
_BUILD_SETTINGS = ("assets.toml", "assets.s", "gba.ld")


@dataclass
class Work:
    """`main` is built, and may read `folder`. `own` has the student's files, by names there."""

    folder: Path
    main: str
    own: dict[str, StudentFile]
    is_untouched: bool = False
    script: Path | None = None


def whole_program(
    contents: Contents, name: str, rubric: Rubric, scratch: Path, notes: list[str]
) -> Work:
    """The student's own program, whose main file should be called `name`."""
    wanted = Wanted(name, frozenset({"main"}), rubric.starter.get(name))
    _open_until_found(contents, [wanted], (), notes)
    sources = list(filter(is_source, contents.files))
    candidates = wanted.candidates(contents.files) or (sources if len(sources) == 1 else [])
    if not candidates:
        raise _missing(name, contents)
    main = wanted.choose(candidates, notes)
    beside = [file for file in contents.files if file.folder == main.folder]
    main_name = usable_name(main.name)
    main_name = main_name if is_unit(main_name) else f"{posixpath.splitext(main_name)[0]}.s"
    own = _with_includes({main_name: main}, beside, (), notes)
    is_untouched = bool(rubric.starter) and _is_starter(
        {name: main} | own, rubric.starter, main_name
    )
    linkable = _linkable(without(beside, [file.name for file in own.values()]), main, notes)
    files = {
        file.name: file
        for file in beside
        if not is_source(file) or _folder_of(file) != _folder_of(main)
    }
    files |= linkable | own
    folder = main.folder
    is_as_saved = all(n == file.name for n, file in files.items()) and len(files) == len(beside)
    if not is_as_saved:
        if sum(file.path.stat().st_size for file in files.values()) > limits.MOST_BYTES:
            raise limits.too_large()
        folder = _written({name: file.data for name, file in files.items()}, scratch)
    return Work(folder, main_name, own | linkable, is_untouched)


def handed_in_files(contents: Contents, rubric: Rubric, notes: list[str]) -> dict[str, StudentFile]:
    """The student's file for each name of `hand_in`, and any more that those include."""
    named = [each for each in rubric.hand_in if "*" not in each.name]
    theirs = {*rubric.given_names, *_BUILD_SETTINGS}
    theirs = {name for name in theirs if not any(_matches(name, w.name) for w in rubric.hand_in)}
    _open_until_found(contents, named, theirs, notes)
    own: dict[str, StudentFile] = {}
    for wanted in named:
        others = [
            each.name
            for each in named
            if each.name.rpartition("/")[2] != wanted.name.rpartition("/")[2]
        ]
        free = [f for f in without(contents.files, [*theirs, *others]) if f not in own.values()]
        free += [
            f for f in contents.files if f not in free and folded(f.name) == folded(wanted.name)
        ]
        sources = list(filter(is_source, free)) if len(named) == 1 and is_unit(wanted.name) else []
        if candidates := wanted.candidates(free) or (sources if len(sources) == 1 else []):
            own[wanted.name] = _choose(wanted, candidates, notes)
    first = next(iter(own.items()), None)
    beside = [file for file in contents.files if not first or file.folder == first[1].folder]
    top = "/".join(first[1].name.split("/")[: -1 - first[0].count("/")]) if first else ""
    for file in beside:
        name = usable_name(posixpath.relpath(file.name, top or "."))
        is_asked = any("*" in each.name and _matches(name, each.name) for each in rubric.hand_in)
        if is_asked and not name.startswith("../") and file not in own.values():
            own.setdefault(name, file)
    if not own:
        raise _missing(rubric.hand_in[0].name, contents)
    for wanted in named:
        if wanted.name not in own:
            notes.append(
                tr("{name} was not handed in, so the starter's was used.", name=wanted.name)
            )
    return _with_includes(own, beside, {*theirs, *(each.name for each in named)}, notes)


def in_assignment(own: dict[str, StudentFile], source: str, rubric: Rubric, scratch: Path) -> Work:
    """The program `source`, made of the instructor's files and the student's `own`."""
    given = rubric.given[source]
    absent = {w.name: w.starter or b"" for w in rubric.hand_in if "*" not in w.name}
    files = absent | {name: file.data for name, file in own.items()}
    if sum(map(len, files.values())) > limits.MOST_BYTES:
        raise limits.too_large()
    is_untouched = _is_starter(own, rubric.starter)
    if source in own and usable_name(own[source].name).endswith(".S") and source.endswith(".s"):
        preprocessed = f"{source[:-2]}.S"
        files[preprocessed], own = files.pop(source), {preprocessed: own[source]} | own
        del own[source]
        source = preprocessed
    folder = _written(files | given, scratch)
    return Work(folder, source, own, is_untouched, folder / "gba.ld" if "gba.ld" in given else None)


def _matches(name: str, pattern: str) -> bool:
    return name.count("/") == pattern.count("/") and fnmatchcase(folded(name), folded(pattern))


def _folder_of(file: StudentFile) -> str:
    return posixpath.dirname(file.name)


def _is_starter(
    own: Mapping[str, StudentFile], starter: Mapping[str, bytes], but: str = ""
) -> bool:
    names = (name for name in own if name in starter or name not in (but, *_library_names()))
    return all(name in starter and same_text(own[name].data, starter[name]) for name in names)


def _open_until_found(
    contents: Contents, wanted: Sequence[Wanted], taken: Collection[str], notes: list[str]
) -> None:
    """Archives are opened only while some file is missing, or came before them."""

    def found() -> list[list[StudentFile]]:
        files = without(contents.files, taken)
        return [[f for f in each.candidates(files) if not each.is_starter(f)] for each in wanted]

    for _ in range(_MOST_NESTED_ARCHIVES):
        if contents.archives:
            latest = max(archive.upload for archive in contents.archives)
            if wanted and all(any(file.upload >= latest for file in files) for files in found()):
                break
            contents.open_archives()
    if contents.failure and not any(found()):
        raise contents.failure
    if contents.failure:
        notes.append(str(contents.failure))
    for archive in contents.archives[:5] if all(found()) else ():
        notes.append(
            tr("{archive} was not opened: the files were found outside it.", archive=archive.shown)
        )


def _with_includes(
    own: dict[str, StudentFile], beside: list[StudentFile], taken: Collection[str], notes: list[str]
) -> dict[str, StudentFile]:
    """`own`, and the files that they include, which may have been renamed on the way."""
    own, waiting = dict(own), list(own)
    seen = {folded(name) for name in (*own, *taken)}
    by_folder: dict[str, list[StudentFile]] = {}
    for file in beside:
        by_folder.setdefault(folded(_folder_of(file)), []).append(file)
    while waiting and len(beside) > 1:
        file = own[name := waiting.pop()]
        if file.path.stat().st_size > _MOST_TRACED_BYTES:
            continue
        for included in dict.fromkeys(included_names(name, file.data)):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), included))
            place = posixpath.normpath(posixpath.join(_folder_of(file), included))
            if folded(target) in seen or target.startswith(("../", "/")):
                continue
            seen.add(folded(target))
            near = by_folder.get(folded(posixpath.dirname(place)), [])
            wanted = Wanted(posixpath.basename(included))
            candidates = [
                each
                for each in wanted.candidates(near)
                if each not in own.values()
                and (folded(each.base) == folded(wanted.name) or not _is_included(each, beside))
            ]
            if candidates:
                chosen = _choose(wanted, candidates, notes)
                is_same = folded(chosen.name) == folded(target)
                own[target := chosen.name if is_same else target] = chosen
                waiting += [target] * is_program_text(target)
    return own


def _is_included(file: StudentFile, beside: list[StudentFile]) -> bool:
    """Whether a source names it as it is, so that a text-1.s is no copy of text.s."""
    texts = (each for each in beside if is_program_text(usable_name(each.name)))
    small = (each for each in texts if each.path.stat().st_size <= _MOST_TRACED_BYTES)
    names = (name for each in small for name in included_names(usable_name(each.name), each.data))
    return folded(file.base) in {folded(posixpath.basename(name)) for name in names}


def _choose(wanted: Wanted, candidates: list[StudentFile], notes: list[str]) -> StudentFile:
    told = len(notes)
    chosen = wanted.choose(candidates, notes)
    if len(notes) == told and folded(chosen.base) != folded(posixpath.basename(wanted.name)):
        notes.append(tr("{file} was taken as {name}.", file=chosen.shown, name=wanted.name))
    return chosen


def _linkable(
    files: list[StudentFile], main: StudentFile, notes: list[str]
) -> dict[str, StudentFile]:
    """The sources beside `main`, under names that build, and without earlier copies of them."""
    sources = [file for file in files if is_source(file) and _folder_of(file) == _folder_of(main)]
    kept: dict[str, StudentFile] = {}
    for file in sorted(sources, key=lambda file: len(file.name)):
        name = usable_name(file.name)
        first = next((n for n in kept if Wanted(n).is_named(file)), None)
        if first and symbols_of(file) & symbols_of(kept[first]):
            kept[first] = Wanted(first).choose([kept[first], file], notes)
        else:
            kept[name] = file
    return kept


def _missing(name: str, contents: Contents) -> ProgramError:
    if not contents.files:
        return ProgramError(
            tr("there is no {name}, nor any other file", name=name), name="no-main-source"
        )
    files = ", ".join(sorted(file.shown for file in contents.files)[:8])
    message = tr(
        "there is no {name}, and none of these can stand for it: {files}", name=name, files=files
    )
    return ProgramError(message, name="no-main-source")


def _written(files: Mapping[str, bytes], scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, data in files.items():
        if "/" in name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@cache
def _library_names() -> frozenset[str]:
    return frozenset(os.listdir(kit.library()))
