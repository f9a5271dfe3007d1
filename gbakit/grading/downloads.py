"""Splits a folder or a zip of a class's work into one submission for each student.

| From | Each student's entries are named | Source |
|---|---|---|
| Canvas | `name[_LATE]_USER_FILE_hw.s` | canvas-lms, lib/content_zipper.rb |
| Moodle | `Name_ID_assignsubmission_file[_hw.s]` | moodle, mod/assign/classes/downloader.php |
| GitHub Classroom | `SLUG-submissions/SLUG-login` | gh-classroom, clone/student-repos |
| Gradescope | `submission_ID`, beside submission_metadata.yml | its export of submissions |
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import IO, Literal, NamedTuple

from gbakit.base.files import read_text
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.course.program_files import is_unit
from gbakit.errors import InputError
from gbakit.grading.archives import is_archive, is_clutter, open_download, zip_members

Platform = Literal["", "canvas", "moodle", "moodle-group", "github", "gradescope"]

_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?(?P<anon>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^\s.]*?)(?P<late>_(?i:late))?_(?P<id>\d+))"
    r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_GROUP_WORD = re.compile(
    r"(?i)\b(?:group|grupo|team|time|equipe|equipa|dupla|pair|trio|squad|bancada)(?:\b|\d)"
)
_NUMBERED = re.compile(r"(?:.*\D)?\d{1,3}|.* [A-Z]")
_GRADESCOPE_METADATA = "submission_metadata.yml"
_MOST_METADATA_BYTES = 256 * 2**20
_CLONES = "-submissions"


class Part(NamedTuple):
    """A file or a folder, or the number of a member of the download's zip, and its name.

    Of two parts, the one with the greater `upload` was uploaded later.
    """

    where: Path | int
    name: str
    upload: int = 0


@dataclass(frozen=True)
class Submission:
    """One row of the reports. `late` is None where the download does not tell."""

    key: str
    parts: tuple[Part, ...] = field(repr=False)
    download: Path | None = None
    platform: Platform = ""
    name: str = ""
    id: str = ""
    late: bool | None = None
    when: datetime | None = None

    @classmethod
    def of(cls, path: Path) -> "Submission":
        """The folder, archive or source at `path`."""
        return cls(path.absolute().name, (Part(path, path.name),))


#: The top of a download: each entry's parts. Those of a zip's folder are named from that folder.
Entries = dict[str, list[Part]]


def find_submissions(
    path: Path, besides: Collection[Path] = (), own_files: Collection[str] = ()
) -> list[Submission]:
    """Everything in a folder or a zip but `besides`, by student and in natural order.

    Entries that are no program count too, so that nobody is left out of a report unnoticed.
    A zip's one folder is looked into, unless it has one of a student's `own_files`.
    """
    download = None if path.is_dir() else path.absolute()
    if download:
        entries, home = _zip_entries(download, own_files)
    else:
        entries, home = _folder_entries(path, besides), path.resolve().name
    if not entries:
        message = tr(
            "{folder} holds no submission: a folder, a .zip or a .s file for each", folder=path
        )
        raise InputError(message, name="no-submissions")
    if not download and len(entries) == 1 and (inner := _inner_download(path / min(entries))):
        return inner
    metadata = entries.pop(_GRADESCOPE_METADATA, None)
    found = _from_moodle(entries) or _from_canvas(entries, is_zip=bool(download))
    found += (Submission(name, tuple(parts)) for name, parts in entries.items())
    if metadata:
        found = _from_gradescope(found, metadata[0], download)
    elif not any(each.platform for each in found):
        found = _from_github(found, home)

    def natural(each: Submission) -> tuple[str, str]:
        return re.sub("[0-9]+", lambda n: n[0].zfill(20), each.key.casefold()), each.key

    return sorted((replace(each, download=download) for each in found), key=natural)


def is_one_student(path: Path, hand_in: Collection[str], given: Collection[str]) -> bool:
    """Whether this is Gradescope's one folder: it says so, or has these files and nobody else's."""
    if not path.is_dir():
        return is_unit(path.name)
    if _autograder_metadata(path) is not None:
        return True
    entries = [entry for entry in path.iterdir() if not is_clutter(entry.name)]
    own = {name.casefold() for name in hand_in}
    known = own | {name.casefold() for name in given}
    others = (entry for entry in entries if entry.name.casefold() not in known)
    return bool(own & {entry.name.casefold() for entry in entries}) and not any(
        each.is_dir() or is_archive(each.name) or is_unit(each.name.removesuffix(".txt"))
        for each in others
    )


def one_student(path: Path) -> Submission:
    """One student's work. In Gradescope's autograder, a file beside it says whose it is."""
    submission = Submission.of(path.resolve())
    match _autograder_metadata(path):
        case {"users": [*users], "assignment": {"due_date": due}, "created_at": created} if all(
            isinstance(user, dict) for user in users
        ):
            names = ", ".join(str(user.get("name", "")) for user in users)
            ids = ", ".join(str(user.get("sid") or user.get("email", "")) for user in users)
            when, deadline = _moment(str(created)), _moment(str(due))
            late = when > deadline if when and deadline else None
            return replace(
                submission, platform="gradescope", name=names, id=ids, late=late, when=when
            )
    return submission


def _autograder_metadata(folder: Path) -> object:
    file = folder.resolve().parent / "submission_metadata.json"
    if folder.resolve().name != "submission" or not file.is_file():
        return None
    try:
        return json.loads(read_text(file))
    except ValueError as error:
        raise InputError(str(error), name="bad-metadata", place=Place(file)) from None


def _folder_entries(folder: Path, besides: Collection[Path]) -> Entries:
    left_out = {os.path.realpath(path) for path in besides}
    return {
        entry.name: [Part(entry, entry.name)]
        for entry in folder.iterdir()
        if not is_clutter(entry.name) and os.path.realpath(entry) not in left_out
    }


def _zip_entries(download: Path, own_files: Collection[str]) -> tuple[Entries, str]:
    members, home = zip_members(open_download(download)), download.stem
    own = {name.casefold() for name in own_files}
    while len({name.partition("/")[0] for name in members.values()}) == 1:
        top = min(members.values()).partition("/")[0]
        inner = {number: name.partition("/")[2] for number, name in members.items()}
        if not all(inner.values()) or _MOODLE.fullmatch(top):
            break
        if own & {name.casefold() for name in inner.values()}:
            break
        members, home = inner, top
    entries: Entries = defaultdict(list)
    for number, name in members.items():
        top, _, rest = name.partition("/")
        entries[top].append(Part(number, rest or top))
    return dict(entries), home


def _inner_download(only: Path) -> list[Submission]:
    """The class in a folder's one entry, if a platform's names show that it is a whole class."""
    is_folder = only.is_dir() and (
        only.name.endswith(_CLONES) or (only / _GRADESCOPE_METADATA).is_file()
    )
    if only.is_symlink() or not (is_folder or only.suffix.lower() == ".zip"):
        return []
    try:
        found = find_submissions(only)
    except InputError:
        return []
    return found if any(each.platform for each in found) else []


def _merged(named: Iterable[Submission]) -> list[Submission]:
    by_key: dict[str, list[Submission]] = defaultdict(list)
    for each in named:
        by_key[each.key].append(each)
    return [
        replace(
            group[0],
            parts=tuple(part for each in group for part in each.parts),
            late=group[0].late if group[0].late is None else any(each.late for each in group),
        )
        for group in by_key.values()
    ]


def _from_moodle(entries: Entries) -> list[Submission]:
    """Takes Moodle's entries out of `entries`."""
    found = []
    for match in list(filter(None, map(_MOODLE.fullmatch, entries))):
        name, number = match["name"], match["id"] or ""
        parts = [part._replace(name=match["file"] or part.name) for part in entries.pop(match[0])]
        key = f"{name}_{number}".removesuffix("_")
        found.append(Submission(key, tuple(parts), None, "moodle", name, number))
    return _merged(found)


def with_moodle_groups(submissions: list[Submission], are_groups: bool | None) -> list[Submission]:
    """Marks Moodle's entries as groups' if they are, or with None, if they seem to be.

    Those carry a group's number where Moodle's imports read a student's.
    """
    if are_groups is None:
        are_groups = _seem_groups([each for each in submissions if each.platform == "moodle"])
    return [
        replace(each, platform="moodle-group") if are_groups and each.platform == "moodle" else each
        for each in submissions
    ]


def _seem_groups(entries: list[Submission]) -> bool:
    """Only the names tell: one says "group" or has no number, as the default group has none, or
    most are one word or end in a count. Blind marking gives everybody the same name."""
    names = [each.name.strip() for each in entries]
    if len(names) > 1 and len(set(names)) == 1:
        return False
    unlike_people = sum(" " not in name or bool(_NUMBERED.fullmatch(name)) for name in names)
    has_group = any(not each.id or _GROUP_WORD.search(each.name) for each in entries)
    return has_group or 2 * unlike_people > len(names)


def _from_canvas(entries: Entries, is_zip: bool) -> list[Submission]:
    """Takes Canvas's entries out of `entries`, unless they only look like that: lab_1_1001_x.s."""

    def is_file(name: str) -> bool:
        first = entries[name][0]
        return first.name == name and not (isinstance(first.where, Path) and first.where.is_dir())

    matches = [m for m in map(_CANVAS.fullmatch, entries) if m and is_file(m[0])]
    names = {match["anon"] or match["name"] for match in matches}
    uploads = {match["upload"] for match in matches}
    is_one_student = is_zip and len({match["id"] for match in matches}) == 1
    is_one_student &= len(uploads) == len(matches)
    has_mark = any(match["late"] or match["anon"] for match in matches)
    if 2 * len(matches) < len(entries) or not (len(names) > 1 or is_one_student or has_mark):
        return []
    found = []
    for match in matches:
        name, number = match["anon"] or match["name"], match["id"] or ""
        file, upload = match["file"] or match["page"], int(match["upload"] or 0)
        part = Part(entries.pop(match[0])[0].where, file, upload)
        key, late = f"{name}_{number}".removesuffix("_"), bool(match["late"] or match["late_anon"])
        found.append(Submission(key, (part,), None, "canvas", name, number, late))
    return _merged(found)


def _from_github(found: list[Submission], home: str) -> list[Submission]:
    prefix = f"{home.removesuffix(_CLONES)}-"
    if not home.endswith(_CLONES) or not any(each.key.startswith(prefix) for each in found):
        clones = [each.key.split("-")[:-1] for each in found if _git_folder(each)]
        shared = takewhile(lambda each: len(set(each)) == 1, zip(*clones, strict=False))
        prefix = "".join(f"{words[0]}-" for words in shared) if len(clones) > 1 else ""
    return [
        replace(each, platform="github", name=(login := each.key[len(prefix) :]), id=login)
        if prefix and each.key.startswith(prefix)
        else each
        for each in found
    ]


def _git_folder(submission: Submission) -> Path | None:
    where = submission.parts[0].where
    return where / ".git" if isinstance(where, Path) and os.path.isdir(where / ".git") else None


def _from_gradescope(
    found: list[Submission], part: Part, download: Path | None
) -> list[Submission]:
    records = _gradescope_records(part, download)
    for at, each in enumerate(found):
        match record := records.get(each.key, {}):
            case {":submitters": list(people)} if all(type(p) is dict for p in people):
                names = ", ".join(str(person.get(":name", "")) for person in people)
                ids = ", ".join(str(p.get(":sid") or p.get(":email", "")) for p in people)
                when = _moment(str(record.get(":created_at")))
                found[at] = replace(each, platform="gradescope", name=names, id=ids, when=when)
    return found


def _gradescope_records(part: Part, download: Path | None) -> dict:
    import yaml

    file: IO[bytes]
    try:
        if isinstance(part.where, Path):
            file = part.where.open("rb")
        else:
            assert download is not None
            zipped = open_download(download)
            file = zipped.open(zipped.infolist()[part.where])
        with file:
            text = file.read(_MOST_METADATA_BYTES)
        records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except Exception as error:  # zipfile raises all kinds on damaged input
        raise InputError(str(error), name="bad-metadata", place=Place(Path(part.name))) from None
    return records if isinstance(records, dict) else {}


def _moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(re.sub(r" (?=Z|[-+]\d)", "", text.strip())).astimezone()
    except ValueError:
        return None


def with_deadline(submissions: Iterable[Submission], due: datetime) -> list[Submission]:
    """Mark as late what Gradescope received, or what was last committed, after `due`."""
    moments = ((each, each.when or _last_commit(each)) for each in submissions)
    return [replace(each, late=when > due.astimezone()) if when else each for each, when in moments]


def _last_commit(submission: Submission) -> datetime | None:
    import subprocess

    if (folder := _git_folder(submission)) is None:
        return None
    # With no transport allowed, a partial clone cannot ask its server for anything.
    options = ["-c", "protocol.allow=never", f"--git-dir={folder}"]
    command = ["git", *options, "log", "-1", "--no-show-signature", "--format=%cI"]
    try:
        done = subprocess.run(command, capture_output=True, timeout=20, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return _moment(done.stdout.decode(errors="replace"))
