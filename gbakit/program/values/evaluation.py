"""Compiling value expressions into functions that read a console."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from gbakit.base.language import tr
from gbakit.errors import InputError
from gbakit.hardware import signed
from gbakit.program.data_types import DataType, decode, encode, whole
from gbakit.program.values import syntax as v
from gbakit.program.values.display_functions import DISPLAY_FUNCTIONS
from gbakit.program.values.names import REGISTERS, SOUNDS, Meaning, Names, ambiguous
from gbakit.program.values.operators import (
    BINARY,
    EXACT,
    ON_WHOLE_NUMBERS,
    PURE_FUNCTIONS,
    UNARY,
    WORD_MASK,
)
from gbakit.program.values.output_values import PIXEL_FUNCTIONS, Readable, log_contains
from gbakit.program.values.typed_places import TypedPlace, TypedPlaces, checked, not_a_number
from gbakit.program.variables import Handed, Variable, element_type, variable_at, variable_type

#: It gives a `float` only where the expression has one: `Values.number` never does.
Value = Callable[[], int]


class Typed(NamedTuple):
    """A place in memory with its size settled. Without `sign_known`, either sign may be meant."""

    memory: v.Memory
    sign_known: bool = True


class Shown(NamedTuple):
    """A value of any type. `text` is None for a plain integer: each tool shows that its way."""

    value: Any
    text: str | None


class Values:
    """The values of one console. For `reserved`, see `Names`."""

    def __init__(self, console: Readable, *, reserved: bool = False) -> None:
        self.names = Names(console.program, reserved=reserved)
        self.places = TypedPlaces(self.names)
        #: The registers and `cycles` of the last call, until time passes.
        self.returned: Any = None
        #: What `sound` is taken to be, in place of what the console says.
        self.assumed_sound: int | None = None
        #: A channel was asked about, and the console could say only that some channel sounded.
        self.has_guessed_channel = False
        #: The program's symbols that were read in place of a built-in value, and which one.
        self.hiding: dict[str, str] = {}
        #: By the name of a table, the calls of the scenario that are given its address.
        self.handed: dict[str, Handed] = {}
        self._console = console
        self._variables: dict[tuple[str, bool], Typed] = {}
        self._sounds_before = 0
        self._channels_before: dict[int | str, int] = {}

    def copy_for(self, console: Readable) -> "Values":
        """These values as they are now, of another console with the same program."""
        other = copy(self)
        other._console, other.hiding = console, dict(self.hiding)
        return other

    def screen_text(self) -> str:
        """The library's text on the screen, as one line."""
        rows = (" ".join(row.split()) for row in self._console.screen_text.splitlines())
        return " | ".join(filter(None, rows))

    def time_passes(self) -> None:
        """A step that runs the console begins: `sound` and the registers of a call start afresh."""
        self._sounds_before = self._console.sounds
        self._channels_before = self._console.sounds_by_channel
        self.returned = None

    def sound_heard(self) -> int:
        """How many sounds the console has counted since time last began to pass."""
        return self._console.sounds - self._sounds_before

    def builtin(self, expression: v.Expression) -> str | None:
        """The built-in value that an expression is, such as "sound" or "r0", if it is one."""
        if isinstance(expression, v.Name | v.Address):
            meaning = self.names.meaning(expression)
            if meaning.kind == "builtin":
                return meaning.builtin
        return None

    def compile(self, expression: v.Expression) -> Value:
        """A function that gives the expression's value at the moment it is called."""
        if isinstance(expression, v.Number):
            return lambda: expression.value
        if declared := self.places.declared(expression):
            if isinstance(expression, v.Name):
                self._meaning(expression)  # which notes a built-in value that it hides
            return self._reader(declared)
        if typed := self.typed(expression):
            place, read = typed.memory, self._console.read
            where = self.locate(place)
            if place.index is None and not self._reads_console(place.address):
                return partial(read, where(), place.size, signed=place.signed)
            return lambda: read(where(), place.size, signed=place.signed)
        match expression:
            case v.Decimal(fraction):
                return lambda: fraction  # type: ignore[return-value]
            case v.AddressOf(inner):
                return self._address_of(inner)
            case v.Address(name, quoted) if member := self.names.as_member(name, quoted):
                return self._address_of(member)
            case v.Checked(inner):
                unchecked = self.number(inner)
                return lambda: checked(expression, unchecked())
            case v.Name() | v.Address():
                meaning = self._meaning(expression)
                if meaning.kind == "builtin":
                    return partial(self._builtin, meaning.builtin)
                is_number = isinstance(expression, v.Name) and meaning.kind == "constant"
                number = signed(meaning.value) if is_number else meaning.value
                return lambda: number
            case v.Reached(routine):
                first = self._console.track(routine)
                return lambda: first() is not None
            case v.ScreenContains(text):
                return partial(self._console.screen_contains, text)
            case v.Function(name, operands) if name in DISPLAY_FUNCTIONS:
                ask, numbers = DISPLAY_FUNCTIONS[name].read, list(map(self.number, operands))
                return lambda: ask(self._console, *[int(number()) for number in numbers])
            case v.LogContains(text):
                return log_contains(self._console, text)
            case v.Function(name, operands):
                function = PURE_FUNCTIONS.get(name) or partial(PIXEL_FUNCTIONS[name], self._console)
                compile = self.signed if name in ("abs", "min", "max") else self.number
                arguments = [compile(operand) for operand in operands]
                return lambda: function(*[argument() for argument in arguments])
        assert isinstance(expression, v.Operation)
        return self._operation(self.places.with_enumerators(expression))

    def number(self, expression: v.Expression) -> Value:
        """As `signed`, where a fraction has no meaning."""
        value = self.signed(expression)
        return (lambda: whole(value())) if self.places.is_wide(expression) else value

    def signed(self, expression: v.Expression) -> Value:
        """As `compile`, where the sign matters: it refuses a value that either sign could fit."""
        value, typed = self.compile(expression), self.typed(expression)
        if typed is None or typed.sign_known:
            return value
        place = typed.memory

        def either_sign() -> int:
            number = value()
            if number != signed(number, 8 * place.size):
                raise _unknown_sign(expression, place, number)
            return number

        return either_sign

    def reader(self, expression: v.Expression) -> Callable[[], Any]:
        """As `compile`, but an array gives a list, and a struct a dictionary."""
        place = self.places.place(expression)
        if place and place.type.kind == "unknown":
            raise not_a_number(expression, place.type)
        return self._reader(place) if place else self.compile(expression)

    def shown(self, expression: v.Expression) -> Callable[[], Shown]:
        read = self.reader(expression)
        return lambda: Shown(value := read(), self.places.describe(expression, value))

    def assign(self, target: v.Target, value: v.Expression) -> None:
        """Store a value in a variable. A built-in value or a constant is refused."""
        number = self.places.enumerator_of(target, value)
        if isinstance(target, v.Name) and target.name in self._console.program.labels:
            target = v.Name(target.name, quoted=True)
        place = self.places.declared(target)
        if place is None:
            address, size, _ = self.target(target)
            self._console.write(address, self.number(number)(), size)
        else:
            address = self.compile(place.address)() & WORD_MASK
            old = self._console.read_bytes(address, place.type.size)
            self._console.write_bytes(address, encode(place.type, self.signed(number)(), old))

    def _reader(self, place: TypedPlace) -> Callable[[], Any]:
        where, console, type = self.compile(place.address), self._console, place.type
        if _is_plain(type) and not self._reads_console(place.address):
            return partial(console.read, where() & WORD_MASK, type.size, signed=type.signed)
        return lambda: decode(type, console.read_bytes(where() & WORD_MASK, type.size))

    def _address_of(self, expression: v.Expression) -> Value:
        if place := self.places.place(expression):
            return self.compile(place.address)
        return lambda: self.variable(expression).address

    def constant(self, expression: v.Expression) -> int | None:
        """The value of an expression that reads nothing from the console, or else None."""
        if isinstance(expression, v.Number):
            return expression.value
        if self._reads_console(expression):
            return None
        try:
            return self.compile(expression)() + 0
        except InputError:  # such as a division by zero, which may never be reached
            return None

    def typed(self, expression: v.Expression) -> Typed | None:
        """The memory that an expression is, at the size given or declared; None if it is none.

        What has a type in the debug information is not among these: see `declared`.
        """
        program = self._console.program
        if self.places.place(expression):
            return None
        if isinstance(expression, v.Name):
            meaning = self._meaning(expression)
            if meaning.kind != "variable":
                return None
            if (key := (expression.name, expression.quoted)) not in self._variables:
                size, is_signed = variable_type(program, expression.name, meaning.value)
                table = v.Address(expression.name, expression.quoted or bool(meaning.builtin))
                memory = v.Memory(table, None, size, bool(is_signed))
                self._variables[key] = Typed(memory, is_signed is not None)
            return self._variables[key]
        if isinstance(expression, v.Element):
            table, index = expression.table, expression.index
            if self.builtin(table):
                return Typed(v.Memory(table, index))
            address, handed = self._meaning(table).value, self.handed.get(table.name, frozenset())
            size, is_signed = element_type(program, table.name, address, handed)
            return Typed(v.Memory(table, index, size, bool(is_signed)), is_signed is not None)
        return Typed(expression) if isinstance(expression, v.Memory) else None

    def locate(self, place: v.Memory) -> Value:
        """A function that gives the address of a place in memory."""
        base, size = self._whole(place.address), place.size
        index = self._whole(place.index) if place.index else lambda: 0

        def address() -> int:
            where = (base() + index() * size) & WORD_MASK
            if where % size:
                message = tr(
                    "{address:#010x} is not a multiple of {size}: a smaller value is read "
                    "with 'half' or 'byte' before it",
                    address=where,
                    size=size,
                )
                raise InputError(message, name="misaligned-value")
            return where

        return address

    def _whole(self, expression: v.Expression) -> Value:
        return (
            self.number(expression) if self.places.is_wide(expression) else self.compile(expression)
        )

    def variable(self, expression: v.Expression) -> Variable:
        """The memory that an expression names now: a variable, or else what is at an address."""
        if declared := self.places.place(expression):
            type = declared.type.unwrapped()
            while type.element or type.members:  # An array or a struct stands for its first number.
                type = type.element or type.members[0].type
            size = next(n for n in (4, 2, 1) if n <= (type.size or 4))
            return Variable(self.compile(declared.address)() & WORD_MASK, size, type.signed)
        if typed := self.typed(expression):
            place = typed.memory
            return Variable(self.locate(place)(), place.size, place.signed)
        if isinstance(expression, v.Name) and self.builtin(expression):
            message = tr(
                "{name} is not in memory; word[{name}] is the word that it points at",
                name=expression.name,
            )
            raise InputError(message, name="not-in-memory")
        address = self._whole(v.as_address(expression))() & WORD_MASK
        return variable_at(self._console.program, address)

    def target(self, expression: v.Target) -> Variable:
        """The memory that an assignment writes. A built-in value or a constant is refused."""
        if isinstance(expression, v.Name):
            name = expression.name
            if name in self._console.program.labels:
                expression = v.Name(name, quoted=True)
            kind = self.names.meaning(expression).kind
            if kind == "builtin":
                message = tr("{name} cannot be set; 'call ... with' sets registers", name=name)
                raise InputError(message, name="cannot-set")
            if kind == "constant":
                size = v.SIZE_NAMES[self.variable(expression).size]
                message = tr(
                    "{name} is a constant; {size}[{name}] is the memory", name=name, size=size
                )
                raise InputError(message, name="cannot-set")
        return self.variable(expression)

    def _reads_console(self, expression: v.Expression) -> bool:
        if isinstance(expression, v.Address):
            member = self.names.as_member(expression.name, expression.quoted)
            expression = v.AddressOf(member) if member else expression
        if isinstance(expression, v.AddressOf):
            place = self.places.place(expression.place)
            return place is None or self._reads_console(place.address)
        if isinstance(expression, v.Name | v.Address):
            kind = self.names.meaning(expression).kind
            return kind == "builtin" or (kind == "variable" and isinstance(expression, v.Name))
        if isinstance(expression, v.Function) and expression.name not in PURE_FUNCTIONS:
            return True
        if isinstance(expression, v.Target | v.Reached | v.LogContains | v.ScreenContains):
            return True
        return any(map(self._reads_console, v.parts(expression)))

    def _meaning(self, symbol: v.Name | v.Address) -> Meaning:
        meaning = self.names.meaning(symbol)
        if meaning.kind != "builtin" and meaning.builtin:
            is_result_of_call = meaning.builtin == "cycles" or meaning.builtin in REGISTERS
            if is_result_of_call and self.returned is not None:
                raise ambiguous(symbol.name, meaning.builtin)
            self.hiding[symbol.name] = meaning.builtin
        return meaning

    def _sound(self, channel: int | str | None) -> int:
        if channel is not None and (counts := self._console.sounds_by_channel):
            return counts[channel] - self._channels_before.get(channel, 0)
        self.has_guessed_channel |= channel is not None and self.sound_heard() > 0
        return self.sound_heard() if self.assumed_sound is None else self.assumed_sound

    def _builtin(self, name: str) -> int:
        if name == "frame":
            return self._console.frame
        if name == "rumble":
            return self._console.rumble
        if name in SOUNDS:
            return self._sound(SOUNDS[name])
        if name != "cycles":
            return signed(getattr(self.returned or self._console.registers, name))
        if self.returned is None:
            message = tr("'cycles' is what the last call took: there must be a call before it")
            raise InputError(message, name="no-call")
        return int(self.returned.cycles)

    def _signed_for(self, side: v.Expression, other: v.Expression) -> v.Expression:
        """A value of unknown sign takes the only sign that can reach the constant beside it."""
        typed = self.typed(side)
        if typed is None or typed.sign_known or (limit := self.constant(other)) is None:
            return side
        if 0 <= limit < (1 << (8 * typed.memory.size - 1)):
            return side
        return replace(typed.memory, signed=limit < 0)

    def _operation(self, operation: v.Operation) -> Value:
        sign = operation.operator
        if sign in ("<", "<=", ">", ">="):
            first, second = operation.operands
            sides = self._signed_for(first, second), self._signed_for(second, first)
            operation = replace(operation, operands=sides)
        ignores_sign = sign in (*v.LOGIC, "==", "!=", "&")
        is_wide = any(map(self.places.is_wide, operation.operands))
        compile = self.compile if ignores_sign else self.signed
        if is_wide and sign in ON_WHOLE_NUMBERS:
            compile = self.number
        operands = list(map(compile, operation.operands))
        if len(operands) == 1:
            unary, operand = UNARY[sign], operands[0]
            return lambda: unary(operand())
        left, right = operands
        if sign == "and":
            return lambda: bool(left() and right())
        if sign == "or":
            return lambda: bool(left() or right())
        binary = EXACT[sign] if is_wide and sign in EXACT else BINARY[sign]
        if sign in EXACT and not is_wide:
            places = filter(None, map(self.typed, operation.operands))
            if sizes := [place.memory.size for place in places if not place.sign_known]:
                bits = 8 * max(sizes)
                return lambda: binary(_unsigned(left(), bits), _unsigned(right(), bits))
        return lambda: binary(left(), right())


def _is_plain(type: DataType) -> bool:
    return type.kind in ("integer", "pointer") and type.size <= 4 and not type.bits


def _unsigned(number: int, bits: int) -> int:
    """A negative number as it is stored in so many bits, if it fits there."""
    number = signed(number)
    return number + (1 << bits) if -(1 << (bits - 1)) <= number < 0 else number


def _unknown_sign(expression: v.Expression, place: v.Memory, number: int) -> InputError:
    message = tr(
        "{value} is {unsigned} or {negative}, and the source does not say which: "
        "write '{as_unsigned}' or '{as_signed}'",
        value=v.spell(expression),
        unsigned=number,
        negative=signed(number, 8 * place.size),
        as_unsigned=v.spell(place),
        as_signed=v.spell(replace(place, signed=True)),
    )
    return InputError(message, name="unknown-sign")
