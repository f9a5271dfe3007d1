"""The size and sign of a program's variables: the one place that decides them.

In order, it takes the directive under the label, the size of the symbol in the ELF, and the room
up to the next label. Where the program's own loads and stores contradict that, or do not show what
a table holds, it refuses.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.errors import InputError
from gbakit.program.accesses import Access, accesses_in, accesses_of, is_mentioned
from gbakit.program.program import Program
from gbakit.program.values.syntax import SIZE_NAMES
from gbakit.source.data import ITEM_SIZES, Declared, declared_data
from gbakit.source.sources import Sources

_RAM_SIZES = {hw.EWRAM: hw.EWRAM_SIZE, hw.IWRAM: hw.IWRAM_SIZE}


class NumberType(NamedTuple):
    """`signed` is None for a byte or a half whose sign the program does not declare."""

    size: int
    signed: bool | None


class Variable(NamedTuple):
    """A number in memory. One whose sign is not declared is taken to have none."""

    address: int
    size: int
    signed: bool


#: Each routine that a script calls with a table's address, and the register that has it.
Handed = frozenset[tuple[str, int]]

_WORD = NumberType(4, True)
_Result = TypeVar("_Result")


def _cached_while_alive(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """Cache results for as long as the first argument lives, so that no old ROM is kept."""
    caches: WeakKeyDictionary[Any, dict[Any, _Result]] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: Any, *key: Any) -> _Result:
        results = caches.setdefault(owner, {})
        if key not in results:
            results[key] = function(owner, *key)
        return results[key]

    return cached


def _kept(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """The same, and among the program's kept answers."""

    @wraps(function)
    def kept(program: Program, *key: Any) -> _Result:
        return program.kept.answer((function.__name__, *key), lambda: function(program, *key))

    return _cached_while_alive(kept)


def in_ram(address: int) -> bool:
    """Whether an address is in EWRAM or IWRAM, their mirrors aside."""
    return (address & 0xFF_FFFF) < _RAM_SIZES.get(address >> 24, 0)


@_kept
def variable_type(program: Program, name: str, address: int) -> NumberType:
    """The type of the number at a label, or an InputError that gives the spellings to use."""
    declared = _declared(program, name)
    extent = _extent(program, name, address, declared)
    if declared and declared.item_size:
        size = declared.item_size
        # `.byte 0, 0, 0, 0` may be room for a word.
        if extent > size and any(size < a.size <= extent for a in _accesses(program.sources, name)):
            size = 0
    elif extent > 4:
        size = _undeclared_item_size(program, name, address, extent)
    else:
        size = extent
    return _number_type(program, size, declared, lambda width: f"{width} {name}", name)


@_kept
def element_type(
    program: Program, name: str, address: int, handed: Handed = frozenset()
) -> NumberType:
    """The type of the elements of a table, or an InputError that gives the spellings to use."""
    declared = _declared(program, name)
    if declared and declared.item_size:
        size = declared.item_size if declared.is_uniform else 0
        sizes = {access.size for access in _accesses(program.sources, name) if access.is_indexed}
        size = 0 if sizes and size < min(sizes) else size
    elif hw.IO <= (address >> 24) <= hw.OAM or (address >> 24) == hw.SRAM:
        size = 0
    else:
        extent = _extent(program, name, address, declared)
        size = _undeclared_item_size(program, name, address, extent)
        size = size if _may_assume_words(program, name, handed) else 0
    return _number_type(program, size, declared, lambda width: f"{width} {name}[...]", name)


def variable_at(program: Program, address: int) -> Variable:
    """The number at an address: its label's variable, or else the widest that fits there."""
    label = program.label_at(address)
    size = 1 if (address >> 24) >= hw.SRAM else 2 if hw.IO <= (address >> 24) <= hw.OAM else 4
    is_signed = None
    if label and program.kind_at(address) == "data":
        name, offset = label
        try:
            size, is_signed = (element_type if offset else variable_type)(
                program, name, address - offset
            )
        except InputError:
            size = min((access.size for access in _accesses(program.sources, name)), default=4)
    room = program.room_at(address) or 4
    fitting = next(n for n in (4, 2, 1) if n <= min(size, room) and not address % n)
    return Variable(address, fitting, fitting == 4 or (fitting == size and bool(is_signed)))


def scalar_variables(program: Program) -> dict[str, Variable]:
    """Each label in RAM that holds one number, in order of address."""
    found = {}
    for name, address in program.labels.items():
        if in_ram(address) and program.kind_at(address) == "data" and name[0] not in "_.":
            variable = variable_at(program, address)
            if _extent(program, name, address, _declared(program, name)) == variable.size:
                found[name] = variable
    return found


def _declared(program: Program, name: str) -> Declared | None:
    """What the source declares. Of several labels with one name, they must agree."""
    if name not in program.labels:
        return None
    sources = program.sources
    found = [declared_data(sources, name, at) for at in sources.labels.get(name, [None])[:8]]
    kinds = {declared and (declared.item_size, declared.size) for declared in found}
    return found[0] if len(kinds) == 1 else None


def _extent(program: Program, name: str, address: int, declared: Declared | None) -> int:
    """The bytes that belong to a name. Outside the program's sections, that is a word."""
    room = program.room_at(address) or 4
    return min(room, (declared and declared.size) or program.symbol_sizes.get(name) or room)


def _undeclared_item_size(program: Program, name: str, address: int, extent: int) -> int:
    """`.space` holds words, unless its length or the code says otherwise: then 0, for unknown."""
    accesses = _accesses(program.sources, name)
    has_small_items = any(access.is_indexed and access.size == 1 for access in accesses)
    accesses = accesses or list(_all_accesses(program.sources, name))
    never_words = accesses and all(access.size < 4 for access in accesses)
    return 0 if extent % 4 or address % 4 or has_small_items or never_words else 4


def _may_assume_words(program: Program, name: str, handed: Handed) -> bool:
    """Whether the code is seen to use a table as words, or nothing can use it at all."""
    sources = program.sources
    accesses = set(_all_accesses(sources, name))
    for routine, register in handed:
        accesses.update(accesses_in(sources, routine, [register]))
    if not (accesses or handed):
        return name in sources.labels and not is_mentioned(sources, name)
    telling = [access for access in accesses if access.size < 4 or not access.is_sweep]
    sizes = {a.size for a in telling if a.is_direct} or {access.size for access in telling}
    return sizes == {4} or (4 in sizes and any(access.is_direct for access in telling))


def _number_type(
    program: Program, size: int, declared: Declared | None, spell: Callable[[str], str], name: str
) -> NumberType:
    if size not in SIZE_NAMES:
        message = tr(
            "the program leaves the size of {name} unclear: write '{byte}', '{half}' or '{word}'",
            name=name,
            byte=spell("byte"),
            half=spell("half"),
            word=spell("word"),
        )
        raise InputError(message, name="unknown-size")
    if size == 4:
        return _WORD
    if any(access.is_signed for access in _accesses(program.sources, name)):
        return NumberType(size, True)
    return NumberType(size, _declared_sign(program.sources, declared, size) if declared else None)


def _declared_sign(sources: Sources, declared: Declared, size: int) -> bool | None:
    """What the first line of values shows: a negative number, or one too large for a sign."""
    if declared.directive not in ITEM_SIZES or declared.place.path is None:
        return None
    statements = sources.file(declared.place.path).on_line(declared.place.line)
    statement = next(s for s in statements if s.word == declared.directive)
    numbers = [sources.constants.value(item.text) or 0 for item in statement.arguments]
    has_negative = any(number < 0 for number in numbers)
    has_large = any(number >= (1 << (8 * size - 1)) for number in numbers)
    return None if has_negative == has_large else has_negative


@_cached_while_alive
def _all_accesses(sources: Sources, name: str) -> frozenset[Access]:
    return frozenset(accesses_of(sources, name))


def _accesses(sources: Sources, name: str) -> list[Access]:
    return [access for access in _all_accesses(sources, name) if access.is_direct]
