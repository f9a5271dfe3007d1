"""Parses the words that follow a command into numbers, conditions, places and points."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

from gbakit.base.language import tr
from gbakit.console.button_masks import parse_buttons
from gbakit.console.gba import GBA
from gbakit.debug.cpu_registers import REGISTERS
from gbakit.debug.debugger import MOST_FRAMES
from gbakit.debug.named_variable import NamedVariable
from gbakit.debug.points import Breakpoint
from gbakit.debug.source_lines import addresses_of_line, source_file
from gbakit.errors import InputError
from gbakit.hardware import IO, ROM
from gbakit.machine.video.buffers import SPRITES
from gbakit.playthrough.runner import MOST_FRAMES as LONGEST_RUN
from gbakit.program.values import syntax
from gbakit.program.values.conditions import check_condition
from gbakit.program.values.evaluation import Values
from gbakit.program.values.parsing import parse_value

MOST_VALUES = 4096  # that one command shows

_LINE = re.compile(r"(?:(.+):\s*)?([0-9]{1,7})")
_UNIT = re.compile(r"(?i)[\s,]+(bytes?|hal(f|ves|fwords?)|words?)$")
_UNIT_SIZES = {"b": 1, "h": 2, "w": 4}
_REGISTER_NUMBERS = {name: number for number, name in enumerate(REGISTERS)}
_REGISTER_NUMBERS |= {"r13": 13, "r14": 14, "r15": 15}


class Arguments:
    """The parser for one console. Values are those of the .play language.

    An `example` is a whole command, to show if the argument is missing.
    """

    def __init__(self, gba: GBA) -> None:
        self._gba, self._program = gba, gba.program
        self.values = Values(gba)

    # Values.

    def expression(self, text: str, example: str) -> syntax.Expression:
        if not text:
            message = tr("something must follow, as in: {example}", example=example)
            raise InputError(message, name="missing-argument")
        return parse_value(text)

    def number(self, text: str, example: str = "") -> int:
        return int(self.values.number(self.expression(text, example))())

    def count(self, text: str, default: int, most: int, least: int = 1) -> int:
        """A number of times, or of frames."""
        number = self.number(re.sub(r"(?i)\s+(frames?|times?)$", "", text)) if text else default
        if not least <= number <= most:
            message = tr(
                "give a number from {least} to {most:,}, not {number:,}",
                least=least,
                most=most,
                number=number,
            )
            raise InputError(message, name="count-out-of-range")
        return number

    def frames(self, text: str, default: int = 1) -> int:
        return self.count(text, default, LONGEST_RUN)

    def frame_number(self, text: str) -> int:
        """`12` or `frame 12`."""
        text = re.sub(r"(?i)^frame\s+(?=\d)", "", text)
        self.expression(text, "goto 0")
        return self.count(text, 0, self._gba.frame + LONGEST_RUN, least=0)

    def condition_within(self, text: str) -> tuple[Callable[[], int], int]:
        """`TEST [within N frames]`."""
        test, bound = split_at("within", text)
        expression, program = self.expression(test, "until score == 1"), self._program
        label = program.labels.get(expression.name) if isinstance(expression, syntax.Name) else None
        if isinstance(expression, syntax.Number) or (label and program.kind_at(label) != "data"):
            message = tr(
                "`until` takes a condition; to run to a place, use `break {place}`", place=test
            )
            raise InputError(message, name="not-a-condition")
        return self._condition(expression), self.frames(bound, MOST_FRAMES)

    def condition(self, text: str) -> Callable[[], int]:
        return self._condition(parse_value(text))

    def _condition(self, expression: syntax.Expression) -> Callable[[], int]:
        check_condition(expression, self.values)
        return self.values.compile(expression)

    # Memory and registers.

    def address(self, text: str, example: str = "") -> int:
        """In `table + 8`, the name that comes first stands for its address."""
        expression = self.expression(text, example)
        if isinstance(expression, syntax.Target) and not isinstance(expression, syntax.Name):
            return self.values.variable(expression).address
        return self.values.number(syntax.as_address(expression))() & 0xFFFFFFFF

    def variable(self, text: str) -> NamedVariable:
        """A place to look at. A label whose size is unclear stands for its first item."""
        expression = parse_value(text)
        is_whole = self.values.builtin(expression) or self.values.places.place(expression)
        place = expression if is_whole else syntax.as_address(expression)
        return NamedVariable(syntax.spell(expression), *self.values.variable(place))

    def target(self, text: str) -> NamedVariable:
        """A place to write, whose size must be certain."""
        return NamedVariable(text, *self.values.variable(self.expression(text, "set score = 3")))

    def pixel(self, text: str) -> tuple[int, int] | None:
        """The x and y of `pixel(X, Y)` or `pixel X Y`; None for any other value."""
        text = re.sub(r"(?i)^pixel\s+(\w+)[\s,]+(\w+)$", r"pixel(\1, \2)", text)
        match self.expression(text, "who score; who pixel(120, 80)"):
            case syntax.Function("pixel", operands):
                x, y = (int(self.values.compile(operand)()) for operand in operands)
                return x, y
        return None

    def sprite_or_layer(self, text: str) -> tuple[str, int]:
        """`sprite N`, or `layer N`, for which `bg N` will do."""
        found = re.fullmatch(r"(?i)(sprite|layer(?:\s+bg)?|bg)\s*(\S.*)", text)
        if not found:
            message = tr("name a sprite or a layer, as in: why sprite 0; why layer 2")
            raise InputError(message, name="missing-argument")
        if found[1].lower() == "sprite":
            return "sprite", self.count(found[2], 0, SPRITES - 1, least=0)
        return "layer", self.count(found[2], 0, 3, least=0)

    def memory_range(self, text: str) -> tuple[int, int, int]:
        """The address, count and size of `ADDRESS [N] [UNIT]`."""
        unit = _UNIT.search(text)
        where, count = split_count(text[: unit.start()] if unit else text)
        address = self.address(where, "memory hero 4 words")
        if unit:
            size = _UNIT_SIZES[unit[1][0].lower()]
        else:
            alignment = (address & -address) or 4
            size = min(2 if IO <= (address >> 24) < ROM else 4, alignment)
        return address, self.count(count, 64 // size, MOST_VALUES), size

    def assignment(self, text: str) -> tuple[str, str]:
        """The target and value of `TARGET = VALUE`."""
        target, *value = re.split(r"(?i)\s*=\s*|\s+to\s+", text, maxsplit=1)
        if not value:
            message = tr("give a place and a value, as in: set score = 3")
            raise InputError(message, name="missing-argument")
        return target, value[0]

    def register(self, text: str) -> int | None:
        """The number of the register that has this name, unless a variable has taken it."""
        builtin = self.values.builtin(self.expression(text, "set score = 3"))
        return _REGISTER_NUMBERS.get(builtin or "")

    # Code.

    def line(self, text: str) -> tuple[Path, int] | None:
        """The line that `40` or `keys.s:12` names. A bare number is in the program's main file."""
        if not (match := _LINE.fullmatch(text)):
            return None
        return source_file(self._program, (match[1] or "").strip("\"'")), int(match[2])

    def code_address(self, text: str) -> int:
        """The first instruction of a line, or any address."""
        line = self.line(text)
        return addresses_of_line(self._program, *line)[0] if line else self.address(text) & ~1

    def breakpoint(self, text: str) -> Breakpoint:
        """`PLACE [if TEST]`."""
        where, test = split_at("if", text)
        if line := self.line(where):
            addresses = addresses_of_line(self._program, *line)
        else:
            addresses = (self.address(where, "break main") & ~1,)
            self._refuse_data(where, addresses[0])
        self._gba.read_bytes(addresses[0], 2)  # which refuses an address with no memory
        condition = self.condition(test) if test else None
        return Breakpoint(addresses, condition, test)

    def _refuse_data(self, text: str, address: int) -> None:
        if self._program.kind_at(address) != "data":
            return
        if (address >> 24) >= ROM:
            raise InputError(tr("{name} is data, which does not run", name=text), name="not-code")
        if text in self._program.labels:  # code may be copied to any other address in RAM
            message = tr("{name} is a variable: `watch {name}` stops when it changes", name=text)
            raise InputError(message, name="not-code")


def split_command(line: str) -> tuple[str, str]:
    """A line's first word, and the rest."""
    line = line.strip()
    word = "?" if line.startswith("?") else re.split(r"\W", line, maxsplit=1)[0]
    return word, line[len(word) :].strip()


def split_at(keyword: str, text: str) -> tuple[str, str]:
    """What comes before a keyword, and what comes after it, if it is there."""
    before, *after = re.split(rf"(?i)\s+{keyword}\s+", text, maxsplit=1)
    return before, "".join(after)


def split_count(text: str) -> tuple[str, str]:
    """Split `hero + 4 8` into a place and a count."""
    match = re.fullmatch(r"(.*[\w\])`])(?:\s*,\s*|\s+)(\d\w*)", text)
    return (match[1], match[2]) if match else (text, "")


def subject_of_who(text: str) -> str:
    """`score`, of `last wrote score?`."""
    return re.sub(r"(?i)^(last\s+)?wrote\s+|\?$", "", text)


def require_nothing(text: str) -> None:
    if text:
        message = tr("this command takes nothing after it, not '{text}'", text=text[:40])
        raise InputError(message, name="unexpected-argument")


def buttons(text: str, example: str) -> int:
    if not (keys := parse_buttons(text)):
        message = tr("name a button, as in: {example}", example=example)
        raise InputError(message, name="missing-argument")
    return keys


def point_numbers(text: str, known: Collection[int]) -> list[int]:
    """Some numbers of breakpoints and watchpoints; by default, all."""
    if text in ("", "all"):
        return list(known)
    words = text.replace(",", " ").split()
    for word in words:
        if word not in map(str, known):
            message = tr(
                "no breakpoint or watch has the number {number}; `break` lists them", number=word
            )
            raise InputError(message, name="unknown-breakpoint")
    return [int(word) for word in words]


def screenshot(text: str) -> tuple[Path | None, str]:
    """The file and the kind of `[FILE] [partial|memory]`."""
    kind = re.search(r"(?i)(^|\s+)(partial|memory)$", text)
    name = (text[: kind.start()] if kind else text).strip("\"'")
    if name and (Path(name).suffix.lower() != ".png" or "\0" in name):
        message = tr("the name must end in .png, as in: screenshot now.png")
        raise InputError(message, name="wrong-file-ending")
    return Path(name) if name else None, kind[2].lower() if kind else ""
