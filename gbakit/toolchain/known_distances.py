"""Finds each `ldr r0, =end - start` whose value GNU as knows at once, and so may make a `mov`.

It does if both labels are above the load, and nothing between them can still change its size.
"""

import re
from collections.abc import Callable, Iterator

from gbakit.source.data import DATA
from gbakit.source.sources import Sources
from gbakit.source.statements import DEFINING, Statement

_MAY_SUBTRACT_LABEL = r"-[ \t]*+[a-z_.]"
_DISTANCE = r"[ \t(]*+([\w.$]++)[ \t]*+-[ \t]*+([\w.$]++)[ \t()\d*/+<>-]*+"

Position = Callable[[Statement], tuple[int, ...]]


def loads_of_distances(unit: Sources, position: Position, has_thumb: bool) -> Iterator[Statement]:
    """`position` sorts statements as they are read. A distance may be in a constant."""
    for statement in unit.find_near(re.compile(_MAY_SUBTRACT_LABEL)):
        is_load = statement.word.startswith("ldr")
        if not (definition := statement.definition) and not is_load:
            continue
        value = definition[1].text if definition else statement.operands.partition("=")[2]
        ends = re.fullmatch(_DISTANCE, value)
        if not (ends and _is_fixed(unit, statement, {*ends.groups()}, position, has_thumb)):
            continue
        if not definition:
            yield statement
        elif len(unit.definitions_of(name := definition[0].text)) == 1:
            for load in unit.find_near(re.compile(rf"=[ \t#]*+{re.escape(name)}[ \t]*+[\n;]")):
                if load.word.startswith("ldr") and load.operands.endswith(name):
                    yield from [load] * (position(load) > position(statement))


def _is_fixed(
    unit: Sources, user: Statement, ends: set[str], position: Position, has_thumb: bool
) -> bool:
    places = sorted(place for name in ends for place in unit.labels.get(name, ()))
    if not places or len(places) != len(ends - {"."}) or user.context.depth:
        return False
    path, line = places[0]
    for statement in unit.file(path).statements_from(line):
        ends = ends - {label.text for label in statement.labels} - {"." * (statement == user)}
        if not ends:
            return position(statement) <= position(user)
        word = statement.word
        # GNU as may yet widen a Thumb instruction.
        is_arm = statement.is_instruction and not has_thumb and word not in unit.macros
        if not (is_arm or word in DATA or word in ("", *DEFINING)):
            return False
    return False
