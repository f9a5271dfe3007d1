"""Parsing value expressions, and the line parser and syntax errors that .play files share."""

import hashlib
import io
import re
from collections.abc import Mapping
from functools import cache as memoize
from functools import lru_cache
from importlib.resources import files
from typing import Any

import lark
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from gbakit.base import cache
from gbakit.base.language import tr
from gbakit.base.text import closest
from gbakit.program.values import syntax as v
from gbakit.program.values.display_functions import DISPLAY_FUNCTIONS
from gbakit.program.values.syntax import MOST_COLUMNS, ParseError

MOST_NESTING = 64
# Each function, and how many values it may be given.
FUNCTIONS = {
    "pixel": (2,),
    "reached": (1,),
    "pixels": (1, 5),
    **{name: function.counts for name, function in DISPLAY_FUNCTIONS.items()},
    "rgb": (3,),
    "abs": (1,),
    "min": (2,),
    "max": (2,),
}

Unexpected = UnexpectedCharacters | UnexpectedToken

_SIZES = {name: size for size, name in v.SIZE_NAMES.items()}
_KEYWORD_FOR_NAME = r"(?i)(?<![\w.$`])(byte|half|word|(?:un)?signed|not?)\s*$"


@lru_cache(maxsize=4096)
def parse_value(text: str) -> v.Expression:
    """An expression on its own, as a command line or a debugger is given it."""
    require_plain_line(text)
    try:
        parsed: Any = _parser().parse(text)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise syntax_error(text, error) from None
    return parsed


@memoize
def _parser() -> Lark:
    return make_parser("", "value", ValueBuilder())


def make_parser(more_rules: str, start: str, builder: "ValueBuilder") -> Lark:
    """A parser for the grammar of values with some more rules. Its tables are cached."""
    grammar = more_rules + files(__package__).joinpath("values.lark").read_text(encoding="utf-8")
    identity = f"{lark.__version__} {type(builder)} {grammar}"
    name = f"grammar/{hashlib.sha256(identity.encode()).hexdigest()[:24]}.bin"
    if (tables := cache.read(name)) is None:
        saved = io.BytesIO()
        Lark(grammar, start=start, parser="lalr", transformer=builder).save(saved)
        cache.write(name, tables := saved.getvalue())
    return Lark.load(io.BytesIO(tables))


def require_plain_line(text: str) -> None:
    """Refuse a line that is too long, or that holds a control character."""
    if len(text) > MOST_COLUMNS:
        message = tr("this line is longer than the limit of {most} characters", most=MOST_COLUMNS)
        raise ParseError(message, name="line-too-long")
    if control := re.search(r"[\x00-\x08\x0a-\x1f\x7f]", text):
        message = tr("this is a control character; save the file as UTF-8 text")
        raise ParseError(message, control.end(), name="control-character")


def syntax_error(text: str, error: Unexpected, terminals: Mapping[str, str] = {}) -> ParseError:
    """The parser's error in a learner's words. `terminals` words those of a larger grammar."""
    if isinstance(error, UnexpectedCharacters):
        start, wanted = error.pos_in_stream or 0, set(error.allowed)
    else:
        ended = error.token.type == "$END"
        start = (error.token.end_pos if ended else error.token.start_pos) or 0
        wanted = set(error.accepts or error.expected)
    start += len(text[start:]) - len(text[start:].lstrip())
    rest = text[start:]
    found = re.match(r"\w{1,40}|.?", rest)[0]  # type: ignore[index]
    message = _common_slip(rest, found, wanted) or _expected(found, wanted, terminals)
    if word := re.search(_KEYWORD_FOR_NAME, text[:start]):
        message = tr(
            "{problem}; '{word}' is a keyword here, so write `{word}` for a symbol of that name",
            problem=message,
            word=word[1],
        )
    return ParseError(message, start + 1)


def _common_slip(rest: str, found: str, wanted: set[str]) -> str | None:
    if found in ('"', "'") and found not in rest[1:]:
        return tr("this text has no closing quote")
    if found and found in "\u201c\u201d\u2018\u2019":
        return tr('use straight quotes: "')
    if found == "=" and "COMPARE" in wanted:
        return tr("compare with '==', not '='")
    if re.match(r"#-?\d", rest) and "NUMBER" in wanted:
        return tr("a number has no '#' here: that starts a comment")
    if found == "=" and "NUMBER" in wanted:
        return tr("this '=' is one too many")
    if rest.startswith("&&") or (found in ("!", "|") and "NUMBER" in wanted):
        return tr("write 'not', 'and' and 'or' as words")
    if found in ('"', "'") and "_ELSE" in wanted:
        return tr("put 'else' before a message")
    if found in "#@" and "_WITHIN" in wanted and "$END" not in wanted:
        return tr("every wait needs a bound: add 'within 60 frames'")
    return None


def _expected(found: str, wanted: set[str], terminals: Mapping[str, str]) -> str:
    operand = {"NUMBER": tr("a value")} if "NUMBER" in wanted else {"NAME": tr("a name")}
    signs = {"RPAR": "')'", "RSQB": "']'", "EQUAL": "'='", "$END": tr("the end of the line")}
    known = {**terminals, "TEXT": tr('text in "quotes"'), **operand, **signs}
    *others, last = [text for name, text in known.items() if name in wanted] or [tr("an operator")]
    choices = tr("{others} or {last}", others=", ".join(others), last=last) if others else last
    if found in "#@":
        return tr("expected {choices}, but the line ends", choices=choices)
    return tr("expected {choices}, not '{found}'", choices=choices, found=found)


def _within_nesting_limit(expression: v.Expression) -> Any:
    """Refuse nesting that the recursive readers of an expression could not follow."""
    level: list[v.Expression] = [expression]
    for _ in range(MOST_NESTING):
        # A chain of comparisons shares its middle operands: count each once.
        level = list({id(part): part for outer in level for part in v.parts(outer)}.values())
        if not level:
            return expression
    raise _too_deep()


def _too_deep() -> ParseError:
    message = tr("this expression nests deeper than the limit of {most}", most=MOST_NESTING)
    return ParseError(message, name="nested-too-deep")


def _holds_chain(expression: v.Expression) -> bool:
    """Chains inside chains would double the work at each level."""
    return any(isinstance(p, v.Operation) and p.operator == "and" for p in v.walk(expression))


@v_args(inline=True)
class ValueBuilder(Transformer):
    """One method for each rule of values.lark."""

    def binary(self, left: v.Expression, operator: Token, right: v.Expression) -> v.Operation:
        return _within_nesting_limit(v.Operation(operator.lower(), (left, right)))

    def unary(self, operator: Token, operand: v.Expression) -> v.Operation:
        return _within_nesting_limit(v.Operation(str(operator), (operand,)))

    def negate(self, operand: v.Expression) -> v.Operation:
        return _within_nesting_limit(v.Operation("not", (operand,)))

    def comparison(self, *chain: Any) -> v.Operation:
        """`0 <= x < 8` means `0 <= x and x < 8`."""
        if any(map(_holds_chain, chain[2:-1:2])):
            raise ParseError(tr("write this chain of comparisons with 'and'"))
        result = self.binary(*chain[:3])
        for start in range(2, len(chain) - 1, 2):
            link = self.binary(*chain[start : start + 3])
            result = self.binary(result, Token("AND", "and"), link)
        return result

    def number(self, token: Token) -> v.Number | v.Decimal:
        if "." in token:
            return v.Decimal(float(token.removesuffix("f")), str(token))
        try:
            value = int(token, 0 if token[1:2].isalpha() else 10)
        except ValueError:
            message = tr("'{text}' is not a number", text=token[:40])
            raise ParseError(message, token.column, name="bad-number") from None
        if value >> 32:
            message = tr("{text} does not fit in 32 bits", text=token[:40])
            raise ParseError(message, token.column, name="bad-number")
        return v.Number(value, str(token))

    def address(self, _: Token, place: v.Expression) -> v.Address | v.AddressOf:
        return (
            v.Address(place.name, place.quoted) if isinstance(place, v.Name) else v.AddressOf(place)
        )

    def function(self, token: Token, *operands: v.Expression) -> v.Function | v.Reached:
        name = token.lower()
        if name not in FUNCTIONS:
            if guess := closest(name, FUNCTIONS):
                message = tr(
                    "there is no function '{name}'; did you mean '{guess}'?",
                    name=token[:40],
                    guess=guess,
                )
            else:
                message = tr(
                    "there is no function '{name}'; the functions are {names}",
                    name=token[:40],
                    names=", ".join(FUNCTIONS),
                )
            raise ParseError(message, token.column, name="unknown-function")
        if len(operands) not in FUNCTIONS[name]:
            message = tr(
                "{name} takes {counts} values, not {given}",
                name=name,
                counts="/".join(map(str, FUNCTIONS[name])),
                given=len(operands),
            )
            raise ParseError(message, token.column, name="argument-count")
        if name == "reached":
            return self.reached(*operands)
        return _within_nesting_limit(v.Function(name, operands))

    def reached(self, routine: v.Expression) -> v.Reached:
        if not isinstance(routine, v.Name | v.Address | v.Number):
            raise ParseError(tr("give a routine by its name or its address"), name="not-code")
        return v.Reached(routine.value if isinstance(routine, v.Number) else routine.name)

    def screen_text(self, text: Token) -> v.ScreenContains:
        if not text[1:-1].strip():
            raise ParseError(tr("this text is empty, so every line contains it"), text.column)
        return v.ScreenContains(text[1:-1])

    def log(self, text: Token) -> v.LogContains:
        if not text[1:-1]:
            raise ParseError(tr("this text is empty, so every line contains it"), text.column)
        return v.LogContains(text[1:-1])

    def element(self, owner: v.Expression, index: v.Expression) -> v.Element | v.Index:
        if isinstance(owner, v.Name):
            return _within_nesting_limit(v.Element(v.Address(owner.name, owner.quoted), index))
        return _within_nesting_limit(v.Index(owner, index))

    def member(self, owner: v.Expression, token: Token) -> v.Member:
        sign = "." if token[0] == "." else "->"
        return _within_nesting_limit(v.Member(owner, token[len(sign) :].strip(), sign))

    def typed_element(
        self, width: tuple[int, bool], name: v.Name, index: v.Expression | None
    ) -> v.Memory:
        return _within_nesting_limit(v.Memory(v.as_address(name), index, *width))

    def memory(self, width: tuple[int, bool], address: v.Expression) -> v.Memory:
        return _within_nesting_limit(v.Memory(v.as_address(address), None, *width))

    def width(self, *tokens: Token) -> tuple[int, bool]:
        words = [token.lower() for token in tokens]
        size = _SIZES.get(words[-1], 4)
        return size, words[0] == "signed" or (size == 4 and words[0] != "unsigned")

    def name(self, token: Token) -> v.Name:
        if token.count(".") + token.count("::") >= MOST_NESTING:
            raise _too_deep()
        return v.Name(str(token).strip("`"), token.startswith("`"))
