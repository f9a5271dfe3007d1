"""Decorators for the Python functions that numba compiles, without importing numba.

A decorated function takes and returns `int` (64 bits, signed), `bool`, a `Record`, or one of the
array types below. It allocates nothing, raises nothing and uses no floats. It may call any other
such function, and read module constants and constant numpy arrays.

Two unsigned values combine to an unsigned one, so put `wide()` around one of them.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import numpy as np

from gbakit.machine.native.record import Record, View, array, field, overlay

__all__ = ["Record", "View", "array", "compiled", "entry", "external", "field", "inline", "overlay"]

F = TypeVar("F", bound=Callable[..., Any])

U16 = Annotated[Any, np.uint16]
U32 = Annotated[Any, np.uint32]
Words = Annotated[Any, "pointer to uint32"]


def _decorator(role: str) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        function.native_role = role  # type: ignore[attr-defined]
        return function

    return decorate


compiled = _decorator("compiled")  # stays a function of its own
inline = _decorator("inline")  # is copied into its callers
entry = _decorator("entry")  # can be called from Python and from other units, by its bare name
external = _decorator("external")  # a C function of that name; the body is only its description
primitive = _decorator("primitive")  # has its body in compiler.py


@inline
def wide(value: int) -> int:
    """A narrow or unsigned value as an ordinary `int`."""
    return value


@inline
def signed(value: int, bits: int) -> int:
    """The low `bits` of a value, read as two's complement."""
    return (value << (64 - bits)) >> (64 - bits)


@primitive
def choose(condition: bool, yes: int, no: int) -> int:
    """One value or the other. What decides only by this also takes the recompiler's values."""
    if isinstance(condition, int):
        return yes if condition else no
    return condition.choose(yes, no)


@inline
def least(first: int, second: int) -> int:
    """`min`, by `choose`."""
    return choose(first <= second, first, second)


@primitive
def words_at(address: int) -> Words:
    """The 32-bit words at a host address."""


@primitive
def differing_words(first: U32, second: Words) -> int:  # type: ignore[empty-body]
    """A bit for each of their first 16 words that differs."""


@primitive
def count_bits(value: int) -> int:
    """How many bits are set."""
    return value.bit_count()


@primitive
def lowest_bit(value: int) -> int:
    """The number of the lowest bit that is set."""
    return (value & -value).bit_length() - 1
