"""Parsing one line of a .play file."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken, v_args

from gbakit.base.language import tr
from gbakit.base.text import closest
from gbakit.console.button_masks import BUTTONS, button_mask
from gbakit.playthrough import script as s
from gbakit.playthrough.script import Directive
from gbakit.program.values import parsing
from gbakit.program.values import syntax as v
from gbakit.program.values.syntax import ParseError

CALL_FRAMES = 600

# Right lines for each word that a line can start with.
_EXAMPLES = {
    "program": 'program "game.s"',
    "scenario": 'scenario "the hero walks"',
    "steps": 'steps "start a game"',
    "do": 'do "start a game"',
    "allow": "allow frame-overrun",
    "wait": "wait 10 frames\nwait until lives == 2 within 60 frames",
    "hold": "hold a + right for 10 frames\nhold up until y == 0 within 60 frames",
    "release": "release a + right",
    "tap": "tap start\ntap down 3 times",
    "set": 'set lives = 1\nset clock to "2024-12-31 23:59:50"',
    "call": "call add_score with r0 = 10, r1 = 2",
    "expect": 'expect lives == 3 else "a game starts with three lives"',
    "never": "never reach game_over",
    "power": "power cycle",
}
_UNJOINED = rf"(?i)\s*(hold|release|tap)\s+\w+(\s*,\s*|\s+and\s+|\s+)(?=({'|'.join(BUTTONS)})\b)"
_KEYWORDS = "FRAMES WITHIN UNTIL FOR TIMES STAYS TRUE CYCLE REACH WITH SAVE ELSE".split()  # noqa: SIM905


@lru_cache(maxsize=4096)
def parse_line(text: str) -> s.Action | Directive:
    """What a line says. It must hold more than a comment."""
    parsing.require_plain_line(text)
    try:
        parsed: Any = _parser().parse(text)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise _syntax_error(text, error) from None
    return parsed


class Scanned(NamedTuple):
    """A line's tokens, up to any mistake; and if it has none, the terminals that may follow."""

    words: tuple[Token, ...]
    expected: frozenset[str]


@lru_cache(maxsize=4096)
def scan_line(text: str) -> Scanned:
    """For an editor, where a line may be half written."""
    words: list[Token] = []
    with suppress(UnexpectedCharacters, UnexpectedToken, ParseError):
        parsing.require_plain_line(text)
        parser = _parser().parse_interactive(text)
        for word in parser.iter_parse():
            words.append(word)
        return Scanned(tuple(words), frozenset(filter(str.isupper, parser.choices())))
    return Scanned(tuple(words), frozenset())


def examples_for(text: str) -> list[str]:
    """Right lines that start with the same keyword as this one."""
    return _EXAMPLES.get(_keyword(text), "").splitlines()


@cache
def _parser() -> Lark:
    steps = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return parsing.make_parser(steps, "line", _Builder())


def _keyword(text: str) -> str:
    return re.split(r"\W", text.strip(), maxsplit=1)[0].lower()


def _syntax_error(text: str, error: parsing.Unexpected) -> ParseError:
    first = text.split()[0][:40]
    if _keyword(text) not in _EXAMPLES:
        if guess := closest(first, _EXAMPLES):
            message = tr(
                "a line cannot start with '{word}'; did you mean '{guess}'?",
                word=first,
                guess=guess,
            )
        else:
            message = tr(
                "a line cannot start with '{word}'; a line starts with one of: {keywords}",
                word=first,
                keywords=", ".join(_EXAMPLES),
            )
        return ParseError(message, text.index(first) + 1, name="unknown-step")
    if unjoined := re.match(_UNJOINED, text):
        return ParseError(tr("expected '+' between buttons"), unjoined.end() + 1)
    terminals = {f"_{word}": f"'{word.lower()}'" for word in _KEYWORDS}
    terminals |= {"BUTTON": tr("a button"), "FINDING": tr("a finding's name")}
    return parsing.syntax_error(text, error, terminals)


def _unknown_button(name: Token) -> ParseError:
    if guess := closest(name, BUTTONS):
        message = tr(
            "there is no button '{name}'; did you mean '{guess}'?", name=name[:40], guess=guess
        )
    else:
        message = tr(
            "there is no button '{name}'; the buttons are {buttons}",
            name=name[:40],
            buttons=", ".join(BUTTONS),
        )
    return ParseError(message, name.column, name="unknown-button")


def _text(token: Token | None) -> str:
    return "" if token is None else token[1:-1]


def _name(token: Token) -> str:
    if not _text(token).strip():
        raise ParseError(tr("this name is empty"), token.column, name="empty-name")
    return _text(token)


def _number(value: int) -> v.Number:
    return v.Number(value, str(value))


@v_args(inline=True)
class _Builder(parsing.ValueBuilder):
    """One method for each rule of grammar.lark."""

    def program(self, file: Token) -> Directive:
        return Directive("program", (_name(file),))

    def scenario(self, name: Token, save: Token | None) -> Directive:
        return Directive("scenario", (_name(name), _name(save)) if save else (_name(name),))

    def steps(self, name: Token) -> Directive:
        return Directive("steps", (_name(name),))

    def do(self, name: Token) -> Directive:
        return Directive("do", (_name(name),))

    def allow(self, *names: Token) -> Directive:
        return Directive("allow", tuple(name.lower() for name in names))

    def wait(self, frames: v.Expression) -> s.Wait:
        return s.Wait(frames)

    def until(self, condition: v.Expression, frames: v.Expression, says: Token) -> s.WaitUntil:
        return s.WaitUntil(condition, frames, message=_text(says))

    def expect_within(self, condition: v.Expression, frames: v.Expression, says: Token) -> s.Action:
        return s.WaitUntil(condition, frames, message=_text(says), is_expectation=True)

    def wait_until(self, wait: s.WaitUntil) -> s.WaitUntil:
        return wait

    def hold(self, keys: int) -> s.Hold:
        return s.Hold(keys)

    def hold_for(self, keys: int, frames: v.Expression) -> s.Wait:
        return s.Wait(frames, keys)

    def hold_until(self, keys: int, wait: s.WaitUntil) -> s.WaitUntil:
        return replace(wait, keys=keys)

    def release(self, keys: int | None) -> s.Release:
        return s.Release(keys or button_mask(*BUTTONS))

    def tap(self, keys: int, times: v.Expression | None) -> s.Tap:
        return s.Tap(keys, times or _number(1))

    def set(self, target: v.Target, value: v.Expression) -> s.Set:
        return s.Set(target, value)

    def set_clock(self, target: v.Target, text: Token) -> s.SetClock:
        from datetime import datetime

        if v.spell(target).lower() not in ("clock", "$clock"):
            raise ParseError(tr("only the clock is set to text in quotes"), text.column)
        try:
            date = datetime.fromisoformat(_text(text))
        except ValueError:
            date = datetime.min
        if not 2000 <= date.year <= 2099 or date.tzinfo:
            message = tr('give a date from 2000 to 2099, as in "2024-12-31 23:59:50"')
            raise ParseError(message, text.column, name="bad-date")
        return s.SetClock(date)

    def never(self, *routines: v.Expression) -> s.NeverReach:
        return s.NeverReach(tuple(map(self.reached, routines)))

    def call(self, routine: v.Name, registers: Any, frames: v.Expression | None) -> s.Call:
        return s.Call(routine.name, registers or (), frames or _number(CALL_FRAMES))

    def expect(self, condition: v.Expression, says: Token | None) -> s.Expect:
        return s.Expect(condition, None, _text(says))

    def expect_for(self, condition: v.Expression, frames: v.Expression, says: Token) -> s.Expect:
        return s.Expect(condition, frames, _text(says))

    def expect_screen(self, file: Token, says: Token | None) -> s.ExpectScreen:
        if not _text(file).lower().endswith(".png"):
            raise ParseError(tr("the screen is compared with a .png file"), file.column)
        return s.ExpectScreen(_text(file), _text(says))

    def power_cycle(self) -> s.PowerCycle:
        return s.PowerCycle()

    def buttons(self, *tokens: Token) -> int:
        names = tokens[::2]
        for name in names:
            if name.lower() not in BUTTONS:
                raise _unknown_button(name)
        return button_mask(*names)

    def arguments(self, *pairs: tuple[str, v.Expression]) -> tuple[tuple[str, v.Expression], ...]:
        if len(dict(pairs)) < len(pairs):
            raise ParseError(tr("a register is given twice"), name="bad-register")
        return pairs

    def argument(self, register: Token, value: v.Expression) -> tuple[str, v.Expression]:
        if not re.fullmatch(r"r([0-9]|1[0-2])", register.lower()):
            message = tr("a call sets r0 to r12, not '{name}'", name=register[:40])
            raise ParseError(message, register.column, name="bad-register")
        return register.lower(), value
