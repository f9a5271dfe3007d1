"""Saying why a condition was false: the part that failed, and the values in it."""

from collections.abc import Iterator

from gbakit.errors import InputError
from gbakit.playthrough import script as s
from gbakit.playthrough.values import Values

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LOGIC = ("or", "and", "not")
_PRECEDENCE = (
    *((word,) for word in _LOGIC),
    _COMPARISONS,
    *(("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*", "/", "%")),
)
_SIZES = {1: "byte", 2: "half", 4: "word"}


def spell(expression: s.Expression, outer: int = 0, addressed: bool = False) -> str:
    """An expression as a script would have it, bracketed if it binds looser than `outer`."""
    match expression:
        case s.Number(_, text):
            return text
        case s.Name(name):
            return name
        case s.Address(name):
            return name if addressed else f"&{name}"
        case s.LogContains(text):
            return f'log contains "{text}"'
        case s.Function(name, operands):
            return f"{name}({', '.join(map(spell, operands))})"
        case s.Memory():
            return _spell_memory(expression)
    sign, operands = expression.operator, expression.operands
    if len(operands) == 1 and sign != "not":
        return sign + spell(operands[0], len(_PRECEDENCE))
    level = next(level for level, signs in enumerate(_PRECEDENCE) if sign in signs)
    if sign == "not":
        text = f"not {spell(operands[0], level)}"
    else:
        left = spell(operands[0], level + (sign in _COMPARISONS), addressed and sign in "+-")
        text = f"{left} {sign} {spell(operands[1], level + 1)}"
    return f"({text})" if level < outer else text


def _spell_memory(place: s.Memory) -> str:
    width = _SIZES[place.size]
    if place.signed != (place.size == 4):
        width = f"{'signed' if place.signed else 'unsigned'} {width}"
    address = spell(place.address, addressed=True)
    if place.index is None:
        return f"{width}[{address}]"
    return f"{width} {address}[{spell(place.index)}]".removeprefix("word ")


def walk(expression: s.Expression) -> Iterator[s.Expression]:
    """An expression and all those inside it."""
    yield expression
    for part in s.parts(expression):
        yield from walk(part)


def explain(condition: s.Expression, values: Values) -> tuple[str, str]:
    """For a condition that is false now: what was expected, and what is so."""
    while isinstance(condition, s.Operation) and condition.operator == "and":
        left, right = condition.operands
        condition = right if values.compile(left)() else left
    in_hex = any(map(_suggests_hex, walk(condition)))
    facts: dict[str, str] = {}
    for part in _worth_showing(condition):
        try:
            facts.setdefault(spell(part), _fact(part, values, in_hex))
        except InputError:  # A part that the condition never reached may have no value.
            continue
    return spell(condition), ", ".join(facts.values()) or "it is false"


def _suggests_hex(part: s.Expression) -> bool:
    if isinstance(part, s.Number):
        return part.text.lower().startswith(("0x", "0b"))
    return isinstance(part, s.Function) and part.name in ("pixel", "rgb")


def _worth_showing(expression: s.Expression, side: bool = True) -> Iterator[s.Expression]:
    """Each side of a comparison, and each thing that it reads."""
    if all(isinstance(part, s.Number | s.Operation) for part in walk(expression)):
        return
    if isinstance(expression, s.Operation):
        truth = expression.operator in _COMPARISONS + _LOGIC
        if side and not truth:
            yield expression
        for operand in expression.operands:
            yield from _worth_showing(operand, truth)
    elif side or not isinstance(expression, s.Address):
        yield expression
        for part in s.parts(expression):
            yield from _worth_showing(part, side=False)


def _fact(part: s.Expression, values: Values, in_hex: bool) -> str:
    value = int(values.compile(part)())
    if isinstance(part, s.LogContains):
        return f'the log {"contains" if value else "does not contain"} "{part.text}"'
    if isinstance(part, s.Name) and part.name.lower() == "sound" and values.is_builtin(part.name):
        return "a sound played" if value else "no sound played"
    if isinstance(part, s.Function) and part.name in ("pixel", "rgb"):
        return f"{spell(part)} is {value:#06x}"
    text = f"{spell(part)} is {value}"
    if abs(value) >= 0x0200_0000 or (in_hex and not 0 <= value <= 9 and not _is_count(part)):
        text += f" ({value & 0xFFFF_FFFF:#x})"
    if isinstance(part, s.Name) and values.is_constant(part.name) and 2 <= value >> 24 <= 7:
        text += f" (a constant: half[{part.name}] or word[{part.name}] reads the memory there)"
    return text


def _is_count(part: s.Expression) -> bool:
    return isinstance(part, s.Function) and part.name == "pixels"
