"""A program's source files: their text, what they include, and their labels and constants."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gbakit.base.files import cannot_read
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.base.text import folded
from gbakit.errors import InputError
from gbakit.source.constants import Constants
from gbakit.source.statements import DEFINING, SourceFile, Statement
from gbakit.source.tokens import NAME, Token, is_closed

_BOM = b"\xef\xbb\xbf"
_LARGEST_CACHED = 1 << 17
_MOST_FOLDERS = 32
_MOST_LOOKED_UP = 16
_NAME = re.compile(NAME)
_USED_NAME = re.compile(rf"(?<![\w.$]){NAME}")


class Include(NamedTuple):
    """An `.include` or `.incbin`. `string` is the token of the file's name, with its quotes."""

    statement: Statement
    string: Token

    @property
    def name(self) -> str:
        return self.string.text[1:-1]

    @property
    def is_binary(self) -> bool:
        return self.statement.word == ".incbin"


def read(path: Path, limit: int) -> bytes:
    """The bytes of a source file, refused if there are more than `limit`."""
    try:
        if path.exists() and not path.is_file():
            message = tr("cannot read {path}: it is not a file", path=path)
            raise InputError(message, name="not-a-file")
        if path.stat().st_size > limit:
            raise too_large(path, limit)
        return path.read_bytes()
    except OSError as error:
        raise cannot_read(path, error) from None


def too_large(path: Path, limit: int) -> InputError:
    message = tr("the sources are too large; the limit is {size} MiB in all", size=limit >> 20)
    return InputError(message, name="sources-too-large", place=Place(path))


def cleaned(data: bytes) -> bytes:
    """Without a BOM and with plain line ends. Strings keep their bytes, in any encoding."""
    return b"\n".join(data.removeprefix(_BOM).splitlines()) + b"\n"


def parsed(data: bytes, path: Path | None = None, *, lossless: bool = False) -> SourceFile:
    """A file's bytes, read. Small files that were read lately are not read again.

    A byte that is not UTF-8 becomes U+FFFD or, if `lossless`, what "surrogateescape" makes of it.
    """
    text = data.decode(errors="surrogateescape" if lossless else "replace")
    return _cached(text, path) if len(text) <= _LARGEST_CACHED else SourceFile(text, path)


_cached = lru_cache(maxsize=128)(SourceFile)


def includes(file: SourceFile) -> Iterator[Include]:
    for statement in file.find(".include", ".incbin"):
        for token in statement.operand_tokens[:1]:
            if token.kind == "string" and is_closed(token.text):
                yield Include(statement, token)


def locate(name: str, folders: Sequence[Path]) -> Path | None:
    """The file that `.include "name"` means: that very name, or else what Windows would open."""
    in_any_case = (locate_in_any_case(name, folder) for folder in folders)
    return locate_exactly(name, folders) or next(filter(None, in_any_case), None)


def locate_exactly(name: str, folders: Iterable[Path]) -> Path | None:
    """The file that an assembler finds by itself."""
    for folder in folders:
        if os.path.isfile(path := folder / name):
            return Path(os.path.abspath(path))
    return None


def locate_in_any_case(
    name: str, folder: Path, may_read: Callable[[Path], bool] = lambda _: True
) -> Path | None:
    """A file under `folder`, whatever the case, form of accents and kind of slash in its name."""
    parts = [part for part in name.replace("\\", "/").split("/") if part]
    if len(parts) > _MOST_FOLDERS or name.startswith(("/", "\\")):
        return None
    path = folder
    for part in parts:
        if part not in (".", ".."):
            is_listed = may_read(path) and os.path.isdir(path) and os.access(path, os.R_OK)
            entries = os.listdir(path) if is_listed else []
            alike = [entry for entry in entries if folded(entry) == folded(part)]
            if not alike:
                return None
            part = part if part in alike else min(alike)
        path /= part
    return Path(os.path.abspath(path)) if may_read(path) and os.path.isfile(path) else None


def _defines(statement: Statement, name: str) -> bool:
    return statement.definition is not None and statement.definition[0].text == name


class Sources:
    """The files that a program was built from, as `cleaned` gives them."""

    def __init__(self, files: dict[Path, bytes]) -> None:
        self.files = files
        self._read: dict[Path, SourceFile] = {}
        self._definitions: dict[str, list[Statement]] = {}

    @classmethod
    def gather(cls, paths: Iterable[Path], folders: Sequence[Path], limit: int) -> "Sources":
        """Those of `paths` that can be read, and all that they include."""
        sources = cls({})
        waiting = deque(path for path in paths if os.path.isfile(path))
        while waiting:
            if (path := waiting.popleft()) not in sources.files and os.access(path, os.R_OK):
                sources.files[path] = cleaned(read(path, limit))
                for include in includes(sources.file(path)):
                    found = locate(include.name, (path.parent, *folders))
                    if found and not include.is_binary:
                        waiting.append(found)
        return sources

    def file(self, path: Path) -> SourceFile:
        """One of the files; an empty one if `path` is not among them."""
        if path not in self._read:
            self._read[path] = parsed(self.files.get(path, b""), path)
        return self._read[path]

    def __iter__(self) -> Iterator[SourceFile]:
        return map(self.file, self.files)

    def __reduce__(self) -> tuple[type["Sources"], tuple[dict[Path, bytes]]]:
        return Sources, (self.files,)

    @cached_property
    def texts(self) -> dict[Path, str]:
        return {path: self.file(path).text for path in self.files}

    def lines(self, path: Path) -> list[str]:
        return self.file(path).lines

    def place(self, path: Path, line: int) -> Place:
        return self.file(path).code_place(line)

    def find_near(
        self, pattern: re.Pattern[str], where: Callable[[re.Match[str]], object] | None = None
    ) -> list[Statement]:
        """`SourceFile.find_near`, file by file."""
        return [statement for file in self for statement in file.find_near(pattern, where)]

    def statements(self) -> Iterator[Statement]:
        """Every statement, file by file."""
        return (statement for file in self for statement in file.statements)

    def find(self, *words: str, where: Callable[[str], object] | None = None) -> list[Statement]:
        """`SourceFile.find`, file by file."""
        return [statement for file in self for statement in file.find(*words, where=where)]

    @cached_property
    def labels(self) -> dict[str, list[tuple[Path, int]]]:
        """Where each named label is defined. Separate files may each have one of the same name."""
        labels: dict[str, list[tuple[Path, int]]] = {}
        for path in self.files:
            for name, line in self.file(path).label_lines:
                if _NAME.fullmatch(name):
                    labels.setdefault(name, []).append((path, line))
        return labels

    def has_label(self, name: str) -> bool:
        """The same as `name in labels`, without indexing every file."""
        near = self.find_near(re.compile(rf"{re.escape(name)}\s*+:"))
        return any(label.text == name for statement in near for label in statement.labels)

    def label_place(self, name: str) -> Place | None:
        return self.place(*self.labels[name][0]) if name in self.labels else None

    @cached_property
    def macros(self) -> dict[str, Statement]:
        """Each `.macro` statement, by the macro's name in lower case."""
        found = ((statement.operand_tokens, statement) for statement in self.find(".macro"))
        return {tokens[0].text.lower(): statement for tokens, statement in found if tokens}

    @cached_property
    def constants(self) -> Constants:
        return Constants(self.find(*DEFINING))

    def value(self, expression: str) -> int | None:
        """The same as `constants.value`, but a short one reads only the definitions it needs."""
        if re.fullmatch("0|[1-9][0-9]{0,9}", expression):
            return int(expression)
        waiting, needed = _USED_NAME.findall(expression), dict[str, list[Statement]]()
        while waiting and len(needed) < _MOST_LOOKED_UP and "constants" not in vars(self):
            if (name := waiting.pop()) not in needed:
                needed[name] = self.definitions_of(name)
                waiting += (
                    used for s in needed[name] for used in _USED_NAME.findall(s.arguments[-1].text)
                )
        constants = self.constants if waiting else Constants(chain(*needed.values()))
        return constants.value(expression)

    def definitions_of(self, name: str) -> list[Statement]:
        """The same as `constants.definitions` has, without indexing every file."""
        if name not in self._definitions:
            near = (s for file in self for s in file.find_text(name) if s.word in DEFINING)
            self._definitions[name] = [s for s in near if _defines(s, name)]
        return self._definitions[name]
