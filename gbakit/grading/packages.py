"""An assignment as files: a new one, its hand-out, and its graders for Gradescope and GitHub."""

import glob
import importlib.metadata
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w

from gbakit import kit
from gbakit.base.files import read_text
from gbakit.base.language import current_language, tr
from gbakit.base.zip_files import zipped
from gbakit.course.assignment import (
    DECLARATION,
    HAND_OUT_STARTER,
    STARTER,
    Assignment,
    files_of,
    load_assignment,
)
from gbakit.course.exercise import CHECK_FILE, Exercise, write_files
from gbakit.grading.proving import require_no_secret
from gbakit.toolchain.flat import missing_files

Files = dict[str, bytes]

_TEMPLATES = Path(__file__).with_name("templates")
_EXAMPLE = _TEMPLATES / "gcd"
_WORKFLOW = ".github/workflows/classroom.yml"


def example_files() -> Files:
    """A small assignment that uses every common key."""
    return _files_under(_EXAMPLE)


def exercise_files(exercise: Exercise) -> Files:
    """One of the course's exercises, as an assignment's folder."""
    names, starter = exercise.handed_in(), exercise.files()
    keys = {"hand_in": names, **_shared_keys(exercise)}
    files = exercise.files("solution") | {DECLARATION: _toml(keys)}
    files.pop("rom.py", None)
    return files | {f"{STARTER}/{name}": starter[name] for name in names if name in starter}


@contextmanager
def as_assignment(exercise: Exercise) -> Iterator[Assignment]:
    """The assignment itself, or else one of the course's exercises in a temporary folder."""
    if isinstance(exercise, Assignment):
        yield exercise
        return
    with tempfile.TemporaryDirectory(prefix="gbakit-") as scratch:
        write_files(exercise_files(exercise), folder := Path(scratch, exercise.slug))
        yield load_assignment(folder)


def hand_out_files(assignment: Assignment, for_github: bool = False) -> Files:
    """What students get. Raises ProgramError if it would hold the solution or a hidden check."""
    visible = [check for check in assignment.checks() if not check.is_hidden]
    files = assignment.files()
    sources = [check.source for check in visible] or [assignment.main]
    given = {name for source in sources for name in assignment.given_for(source) if name in files}
    if not visible and assignment.main in files:  # `learn` can at least build it.
        name = tr("the program starts")
        script = f'program "{assignment.main}"\n\nscenario "{name}"\n    wait 1 frame\n'
        files[CHECK_FILE] = script.encode()
    keys = {"hand_in": assignment.hand_in, "hand_out": True}
    keys |= {"give": sorted(map(glob.escape, given))} | _shared_keys(assignment)
    if any(check.points for check in visible):
        keys["points"] = {each.scenario.name: each.points for each in visible if each.points != 1}
    public = b"\n".join(data for name, data in files.items() if name.lower().endswith(".play"))
    for wording in (keys[language] for language in assignment.wordings):
        assert isinstance(wording, dict)
        says = wording.get("says", {})
        wording["says"] = {english: says[english] for english in says if english.encode() in public}
    own = {name: data for name, data in files.items() if assignment.is_handed_in(name)}
    files |= {f"{HAND_OUT_STARTER}/{name}": data for name, data in own.items()}
    files[DECLARATION] = _toml(keys)
    require_no_secret(assignment, files)
    wording = assignment.wordings[current_language()]
    files.setdefault("README.md", _instructions(wording.title, wording.task, assignment).encode())
    with tempfile.TemporaryDirectory(prefix="gbakit-") as folder:
        write_files(files, Path(folder))
        files = missing_files(Path(folder)) | files
    if for_github:
        files |= {
            f".github/{name}": data for name, data in _files_under(_TEMPLATES / "github").items()
        }
        files |= {".github/gbakit.zip": zipped(_gbakit_files())}
        files |= {".gitignore": b".gbakit-learn/\nlast-check.png\n*.gba\n*.elf\n*.o\n"}
        files[_WORKFLOW] = _in_language(files[_WORKFLOW])
    return files


def autograder_files(assignment: Assignment) -> Files:
    """The contents of Gradescope's zip: two scripts, the whole assignment, and gbakit."""
    checks = assignment.checks()
    own = assignment.files("solution")
    own |= {
        f"{STARTER}/{n}": d for n, d in assignment.files().items() if assignment.is_handed_in(n)
    }
    paths = [assignment.path, *(check.scenario.path for check in checks)]
    paths += [path for check in checks for _, path in files_of(check.scenario)]
    for check in checks:
        own |= assignment.given_for(check.source)
    own |= {
        path.resolve().relative_to(assignment.folder).as_posix(): path.read_bytes()
        for path in paths
    }
    files = {
        name: _in_language(data) for name, data in _files_under(_TEMPLATES / "gradescope").items()
    }
    return files | {f"assignment/{name}": data for name, data in own.items()} | _gbakit_files()


def _shared_keys(exercise: Exercise) -> dict[str, Any]:
    wordings = {language: asdict(each) for language, each in exercise.wordings.items()}
    return {"also_with": exercise.also_with, "same_code_size": exercise.same_code_size, **wordings}


def _toml(keys: dict[str, Any]) -> bytes:
    def filled(table: dict[str, Any]) -> dict[str, Any]:
        return {
            k: filled(v) if isinstance(v, dict) and k not in ("points", "says") else v
            for k, v in table.items()
            if v
        }

    return tomli_w.dumps(filled(keys), multiline_strings=True).encode()


def _instructions(title: str, task: str, assignment: Assignment) -> str:
    how = tr(
        "Run `gbakit learn` in this folder: it checks your work each time you save. "
        "Hand in: {files}",
        files=", ".join(assignment.hand_in),
    )
    return f"# {title}\n\n{task.strip()}\n\n{how}\n"


def _in_language(data: bytes) -> bytes:
    text = data.replace(b"\r\n", b"\n")
    return text.replace(b"--lang en", b"--lang " + current_language().encode())


def _files_under(top: Path) -> Files:
    paths = (path for path in sorted(top.rglob("*")) if path.is_file())
    return {
        p.relative_to(top).as_posix(): p.read_bytes() for p in paths if "__pycache__" not in p.parts
    }


def _gbakit_files() -> Files:
    """This very gbakit, to put on PYTHONPATH, with its requirements. It has none of the course."""
    package = Path(kit.__file__).parent
    left_out = ("_kit/", f"{_EXAMPLE.relative_to(package).as_posix()}/")
    files = {
        f"gbakit/{n}": data
        for n, data in _files_under(package).items()
        if not n.startswith(left_out)
    }
    files |= {f"gbakit/_kit/asm/lib/{n}": data for n, data in _files_under(kit.library()).items()}
    files |= {f"gbakit/_kit/{n}": (kit.root() / n).read_bytes() for n in ("gba.ld", "rom.py")}
    return files | {"requirements.txt": "".join(f"{each}\n" for each in _requirements()).encode()}


def _requirements() -> list[str]:
    """In a checkout, what pip recorded may be older than the code."""
    if (project := kit.root() / "pyproject.toml").is_file():
        return tomllib.loads(read_text(project))["project"]["dependencies"]
    return [each for each in importlib.metadata.requires("gbakit") or () if "extra ==" not in each]
