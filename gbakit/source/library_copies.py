"""Recognises a project's copies of the kit's library, whichever release made them."""

from functools import lru_cache

from gbakit import kit
from gbakit.source.header_rules import Rules
from gbakit.source.headers import read_header
from gbakit.source.sources import cleaned, parsed
from gbakit.source.statements import SourceFile

_LONGEST_COPY = 2  # times the length of the kit's file


def is_copy(name: str, data: bytes) -> bool:
    """Whether a file of this name is the library's, as this release or an older one has it."""
    return (bool(data) and data == _original(name)) or _is_other_version(name, data)


def rules_of(name: str, data: bytes, label: str) -> Rules:
    """What the kit's header says of a routine in an older copy: releases keep its contract."""
    if not _is_other_version(name, data):
        return Rules()
    file = parsed(_original(name))
    line = dict(file.label_lines).get(label)
    return read_header(file, line).rules if line else Rules()


@lru_cache(maxsize=256)
def _original(name: str) -> bytes:
    path = kit.library() / name
    return cleaned(path.read_bytes()) if path.is_file() else b""


def _is_other_version(name: str, data: bytes) -> bool:
    original = _original(name)
    is_candidate = data != original and 0 < len(data) <= _LONGEST_COPY * len(original)
    return is_candidate and _are_versions(data, original)


@lru_cache(maxsize=64)
def _are_versions(data: bytes, original: bytes) -> bool:
    """Whether their code is mostly the same, and the copy predates some of the headers.

    A changed copy with all the headers, or one with a label of its own, is the user's work.
    """
    copy, ours = parsed(data), parsed(original)
    if not _labels(copy) <= _labels(ours):
        return False
    code = _code(copy)
    is_alike = 2 * len(code & _code(ours)) > len(code)
    return is_alike and not _comment_lines(ours) <= _comment_lines(copy)


def _labels(file: SourceFile) -> set[str]:
    return {name for name, _ in file.label_lines if not name.startswith(".L")}


def _code(file: SourceFile) -> set[str]:
    lines = (file.without_comments(number).split() for number in range(1, len(file.lines) + 1))
    return {" ".join(words) for words in lines if words}


def _comment_lines(file: SourceFile) -> set[str]:
    numbers = range(1, len(file.lines) + 1)
    return {file.comment_text(n) for n in numbers if not file.without_comments(n).strip()} - {""}
