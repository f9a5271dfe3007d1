"""Keeps on disk what the lines of a script say, as parsing takes longer than playing some."""

import hashlib
import pickle
from functools import cache as memoize
from pathlib import Path

from gbakit.base import cache
from gbakit.playthrough.script import Action, Directive

# All that decides what a line says.
_PARSER = (
    *("playthrough/grammar.lark", "playthrough/lines.py", "playthrough/script.py"),
    *("program/values/values.lark", "program/values/parsing.py", "program/values/syntax.py"),
    *("program/values/display_functions.py", "console/button_masks.py"),
)


class KnownLines:
    """The entry goes by the script's path, so an edit replaces it. Without a path there is none."""

    def __init__(self, script: Path | None) -> None:
        self._entry = ""
        self._before: dict[str, Action | Directive] = {}
        self._now: dict[str, Action | Directive] = {}
        if script is not None:
            self._entry = f"scripts/{cache.name_for(script)}.bin"
            stored = cache.read(self._entry) or b""
            if stored.startswith(_parser_digest()):
                self._before = pickle.loads(stored[len(_parser_digest()) :])

    def parse(self, line: str) -> Action | Directive:
        """As `lines.parse_line`."""
        if line in self._before:
            self._now[line] = self._before[line]
        else:
            from gbakit.playthrough.lines import parse_line

            self._now[line] = parse_line(line)
        return self._now[line]

    def save(self) -> None:
        """Keep the lines that were asked for."""
        if self._entry and self._now.keys() - self._before:
            cache.write(self._entry, _parser_digest() + pickle.dumps(self._now))


@memoize
def _parser_digest() -> bytes:
    package = Path(__file__).parent.parent
    return hashlib.sha256(b"".join((package / name).read_bytes() for name in _PARSER)).digest()
