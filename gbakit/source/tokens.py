"""The lexical rules of GNU assembly for ARM: comments, strings, character constants and tokens."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["name", "number", "string", "character", "punctuation", "comment"]

NAME = r"[A-Za-z_.$][\w.$]*"
CONDITIONS = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le al".split()  # noqa: SIM905
REGISTER_ALIASES = {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": 13, "lr": 14, "pc": 15}
_REGISTERS = {f"r{number}": number for number in range(16)} | REGISTER_ALIASES

# Each branch starts with a literal, which lets the regex engine skip ordinary code quickly.
# `#` starts a comment only where a statement could start, and `\@` is a macro's counter.
_COMMENT_OR_QUOTED = re.compile(
    r"@.*|//.*|/\*(?s:.*?)(?:\*/|\Z)"
    r"|\n[ \t]*+#.*|;[ \t]*+#.*|:[ \t]*+#.*"
    r"""|"(?:[^"\\\n]++|\\.?)*+"?|'(?:\\.|.)'?|\\@"""
)
_TOKEN = re.compile(
    r"""(?P<string>"_*"?)|(?P<character>'_+)|(?P<number>\d\w*+(?![.$\\]))"""
    r"|(?P<name>(?:[\w.$]|\\(?:@|\(\))?)++)|(?P<punctuation><<|>>|[<>=!]=|<>|&&|\|\||\S)"
)
_STRING_PART = re.compile(r"\\([0-7]{1,3})|\\[xX]([0-9a-fA-F]+)|\\(.)|([^\\]+)")
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


class Token(NamedTuple):
    """`line` and `column` count from 1; a column is a character, and a tab is one."""

    kind: Kind
    text: str
    line: int
    column: int

    @property
    def end_column(self) -> int:
        """The column just after the token."""
        return self.column + len(self.text)


class Masked(NamedTuple):
    """A text with what is not code hidden, and every character left at its offset.

    In `text` a comment is spaces, a string is `"___"` and a character constant is `'_`, so each
    `;`, `,` and `:` there is the assembler's. `comments` has the start and end of each comment.
    """

    text: str
    comments: list[tuple[int, int]]


def mask(text: str) -> Masked:
    comments = []

    def hide(match: re.Match[str]) -> str:
        found, (start, end) = match[0], match.span()
        first, kept = found[0], ""
        if first == "\\":
            return found
        if first == "'":
            return "'".ljust(len(found), "_")
        if first == '"':
            return '"'.ljust(len(found) - 1, "_") + '"' if is_closed(found) else _open(found)
        if first in "\n;:":
            kept = found[: found.index("#")]
        comments.append((start + len(kept) - 1, end - 1))
        if first == "/" and "\n" in found:
            return "\n".join(" " * len(line) for line in found.split("\n"))
        return kept.ljust(len(found))

    plain = " " + text[1:] if text.startswith("\ufeff") else text
    return Masked(_COMMENT_OR_QUOTED.sub(hide, "\n" + plain)[1:], comments)


def _open(string: str) -> str:
    return '"'.ljust(len(string.rstrip("\r")), "_").ljust(len(string))


def is_closed(string: str) -> bool:
    """Whether a string token has its second quote."""
    inside = string[1:-1]
    backslashes = len(inside) - len(inside.rstrip("\\"))
    return len(string) > 1 and string.endswith('"') and backslashes % 2 == 0


def code_tokens(text: str, masked: str, line: int, start: int, end: int) -> Iterator[Token]:
    """The tokens between two offsets of one line, which is given as it is and masked."""
    for match in _TOKEN.finditer(masked, start, end):
        kind: Kind = match.lastgroup  # type: ignore[assignment]
        yield Token(kind, text[match.start() : match.end()], line, match.start() + 1)


def string_bytes(string: str) -> bytes:
    """What the assembler stores for a string token. A byte that was not UTF-8 stays one byte."""
    stored = bytearray()
    inside = string[1:-1] if is_closed(string) else string[1:]
    for octal, hexadecimal, escaped, plain in _STRING_PART.findall(inside):
        if octal or hexadecimal:
            stored.append(int(octal, 8) & 0xFF if octal else int(hexadecimal[-2:], 16))
        else:
            letters = plain or _ESCAPES.get(escaped, escaped)
            stored += letters.replace("\ufffd", "?").encode(errors="surrogateescape")
    return bytes(stored)


def register_number(name: str) -> int | None:
    """The number of `r0` to `r15`, or of an alias such as `lr`, in either case."""
    return _REGISTERS.get(name.lower())
