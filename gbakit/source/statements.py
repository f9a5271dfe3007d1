"""A file of assembly as statements: labels, a mnemonic or directive, and operands.

A line is parsed only when it is asked for, so `find` and its relatives are much cheaper
than a loop over `statements`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from gbakit.base.place import Place
from gbakit.source.tokens import Token, code_tokens, mask

DEFINING = (".equ", ".set", ".equiv", ".eqv", "=")
OPENING_BODY = (".macro", ".rept", ".rep", ".irp", ".irpc", ".irep", ".irepc")
CLOSING_BODY = (".endm", ".endmacro", ".endr")

# In a macro, a name may hold `\argument`, `\@` and `\()`.
_WORD = r"(?:[\w.$]++|\\(?:@|\(\))?)++"
_BLANKS = r"[^\S\n]*+"
_HEAD = rf"{_BLANKS}((?:{_WORD}{_BLANKS}:{_BLANKS})*+)((?:{_WORD})?){_BLANKS}(=|\.(?i:req)\b)?"
_STATEMENT = re.compile(_HEAD + r"[^;\n]*+")
_STATEMENT_AND_END = _HEAD + r"[^;\n]*+([;\n])"
_FIRST_WORD = re.compile(r"\n[ \t]*+([\w.$\\]++)")
_DOTTED_WORD = re.compile(r"\.\w[\w.]*+")
_LABEL = re.compile(_WORD)
_COMMA_OR_BRACKET = re.compile(r"[,()\[\]{}]")
_SECTION_SWITCHES = (".text", ".data", ".bss", ".section", ".pushsection", ".popsection")
MODE_SWITCHES = (".thumb", ".thumb_func", ".force_thumb", ".arm", ".code", ".syntax")
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32) if code != 9}
_LONGEST_EXCERPT = 200


class Operand(NamedTuple):
    """What stands between two commas. Commas inside brackets and strings do not separate."""

    text: str
    column: int


class Context(NamedTuple):
    """What the directives above a statement, in its own file, have chosen.

    `syntax` is "unified" or "divided", or empty if the file has not said. `depth` counts the
    macros and repetitions around the statement, and `macros` the macros alone.
    """

    section: str = ".text"
    thumb: bool = False
    syntax: str = ""
    depth: int = 0
    macros: int = 0


class Statement(NamedTuple):
    """What stands between two `;` or line ends. It may be only labels.

    `word` is the mnemonic or directive in lower case, and `spelling` the same as written. `code` is
    the statement from `column` on, without labels and with comments blanked; `operands` is its end.
    `x = 1` and `x .req r0` have the word "=" or ".req", and `x` as the first of their `arguments`.
    """

    file: "SourceFile"
    line: int
    column: int
    labels: tuple[Token, ...]
    word: str
    code: str
    operands: str
    spelling: str

    @property
    def end_column(self) -> int:
        return self.column + len(self.code)

    @property
    def operands_column(self) -> int:
        return self.end_column - len(self.operands)

    @property
    def is_instruction(self) -> bool:
        """Whether this is an instruction or the use of a macro."""
        return self.word[:1].isalpha()

    @property
    def place(self) -> Place:
        first = self.labels[0].column if self.labels and not self.code else self.column
        return self.file.place(self.line, first)

    def place_of(self, part: "Token | Operand") -> Place:
        return self.file.place(self.line, part.column)

    @property
    def context(self) -> Context:
        return self.file.context_at(self.line, self.column)

    @property
    def comment(self) -> str:
        """What the comments on its line say, without their marks."""
        return self.file.comment_text(self.line)

    @property
    def tokens(self) -> list[Token]:
        """The tokens of `code`."""
        return self._tokens_from(self.column)

    @property
    def operand_tokens(self) -> list[Token]:
        return self._tokens_from(self.operands_column)

    def _tokens_from(self, column: int) -> list[Token]:
        text, masked = self.file.lines[self.line - 1], self.file.masked_lines[self.line - 1]
        return list(code_tokens(text, masked, self.line, column - 1, self.end_column - 1))

    @property
    def arguments(self) -> list[Operand]:
        """The operands, one by one."""
        operands, column = self.operands, self.operands_column
        if self.word in ("=", ".req"):
            name = _LABEL.match(self.code)
            return [Operand(name[0] if name else "", self.column), Operand(operands, column)]
        masked = self.file.masked_lines[self.line - 1][column - 1 : self.end_column - 1]
        ends, depth = [], 0
        for mark in _COMMA_OR_BRACKET.finditer(masked):
            if mark[0] != ",":
                depth += 1 if mark[0] in "([{" else -1
            elif depth <= 0:
                ends.append(mark.start())
        found, start = [], 0
        for end in (*ends, len(operands)) if operands else ():
            text = operands[start:end].lstrip()
            found.append(Operand(text.rstrip(), column + end - len(text)))
            start = end + 1
        return found

    @property
    def definition(self) -> tuple[Operand, Operand] | None:
        """The name and the expression, if this defines a constant."""
        parts = self.arguments if self.word in DEFINING else []
        return (parts[0], parts[1]) if len(parts) == 2 else None


class Edit(NamedTuple):
    """Puts `text` in place of the characters of a line from `column` up to `end_column`."""

    line: int
    column: int
    end_column: int
    text: str


class SourceFile:
    """The text of one file, or any piece of assembly. Lines end in LF or CRLF."""

    def __init__(self, text: str, path: Path | None = None) -> None:
        self.text = text
        self.path = path
        self._masked = mask(text)
        self._parsed: dict[int, tuple[Statement, ...]] = {}
        self._comments: dict[int, list[Token]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def masked_lines(self) -> list[str]:
        """The lines as `tokens.Masked` describes them."""
        return self._masked.text.split("\n")

    def place(self, line: int, column: int = 0) -> Place:
        text = self.lines[line - 1][:_LONGEST_EXCERPT] if 0 < line <= len(self.lines) else ""
        return Place(self.path, line, with_control_pictures(text.rstrip("\r")), column=column)

    def code_place(self, line: int) -> Place:
        """A line, with the column of its first instruction or directive, if it has one."""
        statements = self._parse(line) if 0 < line <= len(self.lines) else ()
        return self.place(line, next((found.column for found in statements if found.code), 0))

    def on_line(self, line: int) -> tuple[Statement, ...]:
        """The statements of a line; none if it is blank, a comment, or not in the file."""
        if line not in self._parsed:
            self._parsed[line] = tuple(self._parse(line)) if 0 < line <= len(self.lines) else ()
        return self._parsed[line]

    @cached_property
    def statements(self) -> list[Statement]:
        return list(self.statements_from(1))

    def statements_from(self, line: int) -> Iterator[Statement]:
        for number in range(line, len(self.lines) + 1):
            yield from self.on_line(number)

    def find(self, *words: str, where: Callable[[str], object] | None = None) -> list[Statement]:
        """The statements with one of these words, or a word that passes `where`, in order."""
        if where is None and all(word.startswith(".") for word in words):
            starts = sorted(at for word in words for at in self._dotted_words.get(word, ()))
            return [found for found in self._on_lines_at(starts) if found.word in words]
        wanted = {*words, *(filter(where, self._index[0]) if where else ())}
        lines = sorted({line for word in wanted for line in self._index[0].get(word, ())})
        return [found for line in lines for found in self.on_line(line) if found.word in wanted]

    def find_spelt(self, pattern: str) -> list[Statement]:
        """The statements whose mnemonic or directive, as written, is matched by a regex."""
        if not any(map(re.compile(pattern).fullmatch, self._first_words)):
            return []
        heads = re.finditer(rf"\n[ \t]*+(?:{pattern})(?![\w.$])", self._one_a_line)
        near = self._on_lines_at(head.start() for head in heads)
        return [found for found in near if re.fullmatch(pattern, found.spelling)]

    @cached_property
    def _first_words(self) -> set[str]:
        return set(_FIRST_WORD.findall(self._one_a_line))

    @cached_property
    def _one_a_line(self) -> str:
        """A line end before each statement: a pattern that starts with a literal is quicker."""
        return f"\n{self._masked.text}".replace(";", "\n").replace(":", "\n")

    def find_near(
        self, pattern: re.Pattern[str], where: Callable[[re.Match[str]], object] | None = None
    ) -> list[Statement]:
        """The statements of the lines whose masked text has a match: a quick first filter."""
        matches = filter(where, pattern.finditer(self._masked.text))
        return list(self._on_lines_at(match.start() for match in matches))

    def find_text(self, text: str) -> list[Statement]:
        """The statements of the lines whose masked text has this."""
        masked, offsets = self._masked.text, [-1]
        while (offset := masked.find(text, offsets[-1] + 1)) >= 0:
            offsets.append(offset)
        return list(self._on_lines_at(offsets[1:]))

    def _on_lines_at(self, offsets: Iterable[int]) -> Iterator[Statement]:
        """The statements of the lines that hold these ascending offsets."""
        line, counted, last = 1, 0, 0
        for offset in offsets:
            line, counted = line + self.text.count("\n", counted, offset), offset
            if line != last:
                yield from self.on_line(last := line)

    @cached_property
    def _dotted_words(self) -> dict[str, list[int]]:
        """The offsets of what may be directives: much quicker to find than the whole index."""
        found: dict[str, list[int]] = {}
        for match in _DOTTED_WORD.finditer(self._masked.text):
            found.setdefault(match[0].lower(), []).append(match.start())
        return found

    @property
    def label_lines(self) -> list[tuple[str, int]]:
        """Each label's name and line, in order; numbered labels and those in macros too."""
        return self._index[1]

    def tokens(self, line: int) -> list[Token]:
        """All the tokens of a line, with its labels, separators and comments."""
        text, masked = self.lines[line - 1], self.masked_lines[line - 1]
        found = [*code_tokens(text, masked, line, 0, len(text)), *self.comments(line)]
        return sorted(found, key=lambda token: token.column)

    def comments(self, line: int) -> list[Token]:
        """The comments on a line, with their marks. A longer `/* */` gives its part of the line."""
        if not 0 < line <= len(self.lines):
            return []
        if line not in self._comments:
            self._comments[line] = self._find_comments(line)
        return list(self._comments[line])

    def _find_comments(self, line: int) -> list[Token]:
        text, spans = self.lines[line - 1].rstrip("\r"), self._masked.comments
        offset = self._line_offsets[line - 1]
        first = bisect_right(spans, offset, key=itemgetter(1))
        last = bisect_left(spans, (offset + len(text),), first)
        parts = ((max(start - offset, 0), end - offset) for start, end in spans[first:last])
        return [Token("comment", text[start:end], line, start + 1) for start, end in parts]

    def is_in_block_comment(self, line: int) -> bool:
        """Whether a line starts inside a `/* */` that an earlier line opened."""
        offset, spans = self._line_offsets[line - 1], self._masked.comments
        first = bisect_right(spans, offset, key=lambda span: span[1])
        return first < len(spans) and spans[first][0] < offset

    def comment_text(self, line: int) -> str:
        """What the comments on a line say, without their marks."""
        texts = (token.text.removesuffix("*/") for token in self.comments(line))
        return " ".join(text.lstrip("@/*# \t").rstrip() for text in texts).strip()

    def without_comments(self, line: int) -> str:
        """A line with its comments blanked, and nothing blank at its end."""
        return self._code(line, 0, len(self.masked_lines[line - 1].rstrip()))

    @property
    def unclosed_comment(self) -> Place | None:
        """The `/*` that has no `*/`."""
        start, end = self._masked.comments[-1] if self._masked.comments else (0, 0)
        comment = self.text[start:end]
        if not comment.startswith("/*") or comment[2:].endswith("*/"):
            return None
        line = bisect_right(self._line_offsets, start)
        return self.place(line, start - self._line_offsets[line - 1] + 1)

    def context_at(self, line: int, column: int = 1) -> Context:
        """A directive that starts at this very place already counts."""
        places, contexts = self._contexts
        return contexts[bisect_right(places, (line, column))]

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text with these edits, which must not overlap."""
        pieces: list[str] = []
        done = 0
        for line, column, end_column, text in sorted(edits):
            before_line = self._line_offsets[line - 1] - 1
            pieces += (self.text[done : before_line + column], text)
            done = before_line + end_column
        return "".join(pieces) + self.text[done:]

    @cached_property
    def _line_offsets(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], list[tuple[str, int]]]:
        """The lines of each word, and of each label."""
        words: dict[str, list[int]] = {}
        labels: list[tuple[str, int]] = []
        line = 1
        for names, word, infix, end in re.findall(_STATEMENT_AND_END, self._masked.text + "\n"):
            if word:
                words.setdefault((infix or word).lower(), []).append(line)
            if names:
                labels += [(name, line) for name in _LABEL.findall(names)]
            if end == "\n":
                line += 1
        return words, labels

    def _parse(self, line: int) -> Iterator[Statement]:
        masked, at = self.masked_lines[line - 1], 0
        while at < len(masked) and (match := _STATEMENT.match(masked, at)):
            at = match.end() + 1
            start, end = match.start(2), match.start() + len(match[0].rstrip())
            if start >= end and not match[1]:
                continue
            names = _LABEL.finditer(masked, *match.span(1)) if match[1] else ()
            labels = tuple([Token("name", name[0], line, name.start() + 1) for name in names])
            word = 3 if match[2] and match[3] else 2
            code = self._code(line, start, end)
            operands = code[match.end(word) - start :].lstrip()
            spelt = match[word]
            yield Statement(self, line, start + 1, labels, spelt.lower(), code, operands, spelt)

    def _code(self, line: int, start: int, end: int) -> str:
        """Part of a line, with its strings and without its comments."""
        masked = self.masked_lines[line - 1][start:end]
        if '"' not in masked and "'" not in masked:
            return masked
        text = self.lines[line - 1][start:end]
        if "/*" not in text and "*/" not in text:
            return text
        return "".join(" " if hidden == " " else c for c, hidden in zip(text, masked, strict=True))

    @cached_property
    def _contexts(self) -> tuple[list[tuple[int, int]], list[Context]]:
        """Where the context changes, and what it is at the start and after each change."""
        changes = self.find(
            *_SECTION_SWITCHES, ".previous", *MODE_SWITCHES, *OPENING_BODY, *CLOSING_BODY
        )
        now, previous = Context(), ".text"
        contexts, pushed, before_macros = [now], [], []
        for statement in changes:
            word, operands, section = statement.word, statement.operands.lower(), now.section
            if word == ".macro":
                before_macros.append(now)
                now = now._replace(depth=now.depth + 1, macros=now.macros + 1)
            elif word in OPENING_BODY:
                now = now._replace(depth=now.depth + 1)
            elif word == ".endr":
                now = now._replace(depth=max(now.depth - 1, 0))
            elif word in CLOSING_BODY:
                now = before_macros.pop() if before_macros else now  # a definition chooses nothing
            elif word == ".syntax":
                now = now._replace(syntax=operands)
            elif word in MODE_SWITCHES:
                now = now._replace(thumb="thumb" in word or operands == "16")
            else:
                if word == ".pushsection":
                    pushed.append(section)
                if word == ".popsection":
                    name = pushed.pop() if pushed else section
                elif word.endswith("section"):
                    name = statement.operands.partition(",")[0].strip(' \t"')
                else:
                    name = previous if word == ".previous" else word
                now, previous = now._replace(section=name), section
            contexts.append(now)
        return [(statement.line, statement.column) for statement in changes], contexts


def read_statement(code: str) -> Statement:
    """The first statement of a piece of text that has a word; an empty one if there is none."""
    file = SourceFile(code)
    said = (statement for statement in file.statements_from(1) if statement.code)
    return next(said, Statement(file, 1, 1, (), "", "", "", ""))


def with_control_pictures(text: str) -> str:
    """With pictures in place of control characters, which a terminal would obey."""
    return text.translate(_CONTROL_PICTURES)
