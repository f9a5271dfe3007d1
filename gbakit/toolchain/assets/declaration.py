"""Reading assets.toml: one table an asset, whose options are checked as they are asked for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from gbakit.base.files import read_text
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.base.text import closest
from gbakit.errors import InputError

DECLARATION = "assets.toml"
LARGEST_FILE = 64 << 20
LABEL = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

T = TypeVar("T")


def _with_guess(problem: str, word: str, known: Iterable[str]) -> str:
    guess = closest(word, known)
    return (
        tr("{problem}; did you mean {guess}?", problem=problem, guess=guess) if guess else problem
    )


@dataclass
class Asset:
    """One table of the declaration. An option asked for without a default is required."""

    name: str
    options: dict[str, Any]
    folder: Path
    place: Place
    _asked: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        if not LABEL.fullmatch(self.name):
            message = tr("the name becomes a label: use letters, digits and _, no digit first")
            raise self.error("asset-name", message)

    def error(self, name: str, problem: str) -> InputError:
        """An error that says which asset it is about."""
        message = tr("[{asset}]: {problem}", asset=self.name, problem=problem)
        return InputError(message, name=name, place=self.place)

    def get(self, key: str, kind: type[T], example: str, default: T | None = None) -> T:
        """The option `key`, which must be a `kind`; `example` is a good value, as TOML."""
        self._asked.add(key)
        value = self.options.get(key, default)
        line = f"{key} = {example}"
        if value is None:
            if typed := closest(key, set(self.options) - self._asked):
                message = tr("needs {key}, which may be misspelt as {typed}", key=key, typed=typed)
            else:
                message = tr("needs {key}, such as {example}", key=key, example=line)
            raise self.error("asset-option", message)
        if type(value) is not kind:
            raise self._bad_value(key, value, example)
        return value

    def _bad_value(self, key: str, value: object, example: str) -> InputError:
        message = tr(
            "{key} cannot be {value!r}; write it like {key} = {example}",
            key=key,
            value=value,
            example=example,
        )
        return self.error("asset-option", message)

    def has(self, key: str) -> bool:
        self._asked.add(key)
        return key in self.options

    def flag(self, key: str, default: bool = False) -> bool:
        return self.get(key, bool, "true", default)

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.get(key, int, str(low if default is None else default), default)
        if not low <= value <= high:
            message = tr(
                "{key} must be a whole number from {low} to {high}, not {value}",
                key=key,
                low=low,
                high=high,
                value=value,
            )
            raise self.error("asset-option", message)
        return value

    def choice(self, key: str, choices: Sequence[T], default: T | None = None) -> T:
        value = self.get(key, type(choices[0]), repr(choices[0]).replace("'", '"'), default)
        if value not in choices:
            message = tr(
                "{key} must be one of {choices}, not {value!r}",
                key=key,
                choices=", ".join(map(repr, choices)),
                value=value,
            )
            raise self.error("asset-option", message)
        return value

    def size(self, default: tuple[int, int]) -> tuple[int, int]:
        """The width and height of a frame or a cell."""
        size = self.get("size", list, "[16, 16]", list(default))
        if len(size) != 2 or not all(type(side) is int and side > 0 for side in size):
            raise self._bad_value("size", size, "[16, 16]")
        return size[0], size[1]

    def names(self, count: int) -> dict[str, int]:
        """The numbers of those of `count` frames or cells that have a name; "" skips one."""
        names = self.get("names", list, '["idle", "run"]', [])
        if len(names) > count:
            message = tr(
                "has {names} names, but the picture holds only {count}",
                names=len(names),
                count=count,
            )
            raise self.error("asset-name", message)
        numbers: dict[str, int] = {}
        for number, name in enumerate(names):
            if not isinstance(name, str) or not LABEL.fullmatch(f"_{name}"):
                message = tr("{name!r} cannot be in a label: use letters, digits and _", name=name)
                raise self.error("asset-name", message)
            if name and numbers.setdefault(name, number) != number:
                raise self.error("asset-name", tr("the name {name} is given twice", name=name))
        return numbers

    @property
    def file_name(self) -> str:
        return self.get("file", str, '"hero.png"').replace("\\", "/")

    @property
    def path(self) -> Path:
        """The asset's source file."""
        name = self.file_name
        path = self.folder / name
        if not path.is_file():
            beside = (other.name for other in self.folder.glob("*"))
            message = _with_guess(tr("there is no file {file}", file=name), name, beside)
            raise self.error("asset-file", message)
        if path.stat().st_size > LARGEST_FILE:
            message = tr("{file} is larger than {limit} MiB", file=name, limit=LARGEST_FILE >> 20)
            raise self.error("asset-too-large", message)
        return path

    def refuse_unused_options(self) -> None:
        for key in self.options:
            if key not in self._asked:
                problem = tr("{key} does not apply to {kind}", key=key, kind=self.options["kind"])
                raise self.error("asset-option", _with_guess(problem, key, self._asked))


def read_declaration(path: Path) -> list[Asset]:
    text = read_text(path)
    tables = _tables(path, text)
    if not tables:
        raise _unreadable(path, tr("it declares no asset; give each a [name], a kind and a file"))
    lines = {line.partition("#")[0].strip(): n for n, line in enumerate(text.split("\n"), 1)}
    assets = []
    for name, options in tables.items():
        if not isinstance(options, dict):
            raise _unreadable(path, tr("{key} must stand under the [name] of an asset", key=name))
        assets.append(Asset(name, options, path.parent, Place(path, lines.get(f"[{name}]", 0))))
    return assets


def _unreadable(path: Path, message: str) -> InputError:
    return InputError(message, name="asset-declaration", place=Place(path))


@lru_cache(maxsize=1)  # one build asks several times
def _tables(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _unreadable(path, tr("this is not valid TOML: {cause}", cause=str(error))) from None
    except RecursionError:
        raise _unreadable(path, tr("the brackets are nested too deeply")) from None
