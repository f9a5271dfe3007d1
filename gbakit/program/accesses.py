"""The loads and stores that a program's source makes through the address of a label."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from gbakit.source.sources import Sources
from gbakit.source.statements import Statement
from gbakit.source.tokens import CONDITIONS, register_number

_CONDITION = f"(?:{'|'.join(CONDITIONS)})?"
_LOAD_OR_STORE = re.compile(rf"(ldr|str){_CONDITION}(s?)([bh]?){_CONDITION}")
_CALL = re.compile(f"bl{_CONDITION}")
_ONLY_READS = ("cmp", "cmn", "tst", "teq", "str", "stm", "push")
_LEAVES = ("b", "bx", "pop", "swi", "svc")
_ARGUMENTS = frozenset(range(4))
_FARTHEST_USE = 24  # statements after the one that loads an address, or that starts a routine
_DEEPEST_CALL = 2


class Access(NamedTuple):
    """`is_direct`: by the register that was loaded, before any call, and at no fixed offset.

    `is_sweep`: a store that moves the pointer on, as in a loop that clears a table of any kind.
    """

    size: int
    is_indexed: bool
    is_signed: bool
    is_direct: bool
    is_sweep: bool


def accesses_of(sources: Sources, name: str) -> Iterator[Access]:
    """Those that follow `ldr rN, =name`, also in copies of rN and in the routines that get it."""
    for file in sources:
        for load in file.find_text(name):
            if load.word == "ldr" and load.operands.endswith(name):
                target, _, source = load.operands.replace(" ", "").partition(",")
                if source.strip() == f"={name}" and (base := register_number(target)) is not None:
                    following = dropwhile(load.__ne__, file.statements_from(load.line))
                    yield from _follow(sources, islice(following, 1, None), {base}, base, 0)


def accesses_in(
    sources: Sources, routine: str, registers: Collection[int], depth: int = 1
) -> Iterator[Access]:
    """Those that a routine makes through the pointers that it gets in these registers."""
    for path, line in sources.labels.get(routine, [])[:1]:
        statements = sources.file(path).statements_from(line)
        yield from _follow(sources, statements, set(registers), None, depth)


def is_mentioned(sources: Sources, name: str) -> bool:
    """Whether an instruction, a table of addresses or a constant has this name."""
    return any(
        token.text == name
        for file in sources
        for statement in file.find_text(name)
        if statement.word not in (".global", ".globl", ".type", ".size", ".comm", ".lcomm")
        for token in statement.operand_tokens
    )


def _follow(
    sources: Sources, statements: Iterable[Statement], held: set[int], base: int | None, depth: int
) -> Iterator[Access]:
    """`held` has the registers that point into the data, and `base` is the one that was loaded."""
    for statement in islice((s for s in statements if s.word), _FARTHEST_USE - 1):
        word, texts = statement.word, [argument.text for argument in statement.arguments]
        if not held or word in _LEAVES or not statement.is_instruction or word in sources.macros:
            return
        if _CALL.fullmatch(word):
            if held & _ARGUMENTS and depth < _DEEPEST_CALL:
                yield from accesses_in(sources, statement.operands, held & _ARGUMENTS, depth + 1)
            if word == "bl":
                held, base = held - _ARGUMENTS, None
            continue
        if access := _access(word, texts, held, base):
            yield access
        registers: list[int | None] = [*map(register_number, texts), None]
        target, *read = registers
        if target is None or word.startswith(_ONLY_READS):
            continue
        # After `add rN, rN, rM`, the register still points at an element of the table.
        is_step = word.startswith("add") and base in read[:2] and None not in read[:-1][:2]
        if target == base and not is_step:
            base = None
        if word.startswith("mla"):
            read = read[2:]
        elif word.startswith("add") and len(texts) == 2:
            read.append(target)
        if word.startswith(("add", "mov", "mla")) and held.intersection(read):
            held.add(target)
        else:
            held.discard(target)


def _access(word: str, texts: list[str], held: set[int], base: int | None) -> Access | None:
    """None also for a byte or a half at a fixed offset, which may be a field among words."""
    if word[:3] in ("ldm", "stm") and texts and register_number(texts[0]) in held:
        return Access(4, is_indexed=False, is_signed=False, is_direct=False, is_sweep=False)
    if not (transfer := _LOAD_OR_STORE.fullmatch(word)) or len(texts) < 2:
        return None
    first, *offset = (part.strip() for part in texts[1].strip("[]! ").split(","))
    pointer, size = register_number(first), {"b": 1, "h": 2, "": 4}[transfer[3]]
    is_indexed = bool(offset) and register_number(offset[0]) is not None
    is_field = not is_indexed and offset not in ([], ["#0"])
    if pointer not in held or (is_field and size < 4):
        return None
    is_sweep = transfer[1] == "str" and (len(texts) > 2 or "!" in texts[1])
    return Access(size, is_indexed, bool(transfer[2]), pointer == base and not is_field, is_sweep)
