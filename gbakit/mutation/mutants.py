"""The slips that people make, as edits of one instruction in a program's own source."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gbakit.base.language import tr_later
from gbakit.base.place import Place
from gbakit.hardware import EWRAM, IWRAM
from gbakit.program import Program
from gbakit.program.instructions import CONDITIONS, LR, PC, Instruction, decode
from gbakit.source.statements import Edit, Statement
from gbakit.source.tokens import register_number

#: Each kind of slip, with a template that names it.
KINDS = {
    "off-by-one": tr_later("a bound off by one"),
    "reversed-condition": tr_later("a condition reversed"),
    "missing-store": tr_later("a missing store"),
    "missing-call": tr_later("a missing call"),
    "wrong-variable": tr_later("the wrong variable"),
    "wrong-register": tr_later("the wrong register"),
    "wrong-size": tr_later("the wrong size"),
    "wrong-operation": tr_later("the wrong operation"),
    "wrong-number": tr_later("the wrong number"),
}

_SPELLINGS = {"hs": ("hs", "cs"), "lo": ("lo", "cc")}
_BOUNDS = {"ge": "gt", "le": "lt", "hs": "hi", "ls": "lo"}
_BOUNDS |= {b: a for a, b in _BOUNDS.items()}
_OPERATIONS = {"add": "sub", "sub": "add", "orr": "and", "and": "orr", "bic": "and"}
_SIZES = {
    "ldr": ("ldrb",),
    "ldrh": ("ldr", "ldrb"),
    "ldrb": ("ldr",),
    "ldrsh": ("ldrh",),
    "ldrsb": ("ldrb",),
    "str": ("strb",),
    "strh": ("str", "strb"),
    "strb": ("str",),
}
_FIELD = re.compile(r"(\[\s*\w+\s*,\s*#\s*[A-Za-z_]\w*)\s*]")


@dataclass(frozen=True)
class Mutant:
    """One slip: `edit` changes the line of `place` into `after`.

    `narrowed_load` is the instruction, if the slip makes it load a single unsigned byte.
    """

    kind: str
    place: Place
    edit: Edit
    after: str
    narrowed_load: Instruction | None = None


def mutants(program: Program, files: set[Path]) -> list[Mutant]:
    """Every slip for these source files, in order of line. Some may not assemble."""
    addresses: dict[tuple[Path, int], list[int]] = defaultdict(list)
    for address, (path, line) in program.lines.items():
        if path in files and path in program.sources.files:
            addresses[path, line].append(address)
    neighbours, found = _neighbours(program, files), []
    for (path, line), (address, *others) in sorted(addresses.items()):
        file = program.sources.file(path)
        statements = [each for each in file.on_line(line) if each.code]
        if len(statements) != 1 or not statements[0].is_instruction:
            continue
        statement, instruction = statements[0], _decoded(program, address)
        if statement.word in program.sources.macros:
            expansion = [instruction, *(_decoded(program, other) for other in others)]
            edits = _macro_edits(statement, expansion, neighbours)
        else:
            edits = _edits(statement, instruction, neighbours)
        routine = program.routine_at(address)
        text = file.lines[line - 1]
        place = Place(
            path, line, text, address, routine.name if routine else "", column=statement.column
        )
        for kind, edit in edits:
            after = text[: edit.column - 1] + edit.text + text[edit.end_column - 1 :]
            narrows = kind == "wrong-size" and re.fullmatch(r"ldr(..)?b(..)?\s*", edit.text)
            found.append(Mutant(kind, place, edit, after, instruction if narrows else None))
    return found


def _decoded(program: Program, address: int) -> Instruction:
    return decode(program.bytes_at(address, 4), address | (program.kind_at(address) == "thumb"))


def _neighbours(program: Program, files: set[Path]) -> dict[str, str]:
    """For each variable of these files, the one declared after it; for the last, before it."""
    names = [
        name
        for name, address in program.labels.items()
        if (address >> 24) in (EWRAM, IWRAM)
        and program.kind_at(address) == "data"
        and (place := program.sources.label_place(name))
        and place.path in files
    ]
    return dict(zip(names, [*names[1:], *names[-2:-1]], strict=False))


def _edits(
    statement: Statement, instruction: Instruction, neighbours: dict[str, str]
) -> Iterator[tuple[str, Edit]]:
    line = statement.line
    for kind, word in _mnemonics(statement.word, instruction):
        end = statement.column + len(statement.word)
        yield kind, Edit(line, statement.column, end, word.ljust(len(statement.word)))
    yield from _removal(statement, [instruction])
    operands = statement.arguments
    for kind, index, text in _operands([each.text for each in operands], instruction, neighbours):
        old = operands[index]
        yield kind, Edit(line, old.column, old.column + len(old.text), text)


def _macro_edits(
    statement: Statement, expansion: list[Instruction], neighbours: dict[str, str]
) -> Iterator[tuple[str, Edit]]:
    """For a line that uses a macro: leaving it out, and giving it another variable."""
    yield from _removal(statement, expansion)
    for old in statement.arguments:
        if other := neighbours.get(old.text):
            end = old.column + len(old.text)
            yield "wrong-variable", Edit(statement.line, old.column, end, other)


def _removal(statement: Statement, instructions: list[Instruction]) -> Iterator[tuple[str, Edit]]:
    edit = Edit(statement.line, statement.column, statement.end_column, "")
    links = any(each.copied == PC and each.destination == LR for each in instructions[:-1])
    if links or any(each.kind in ("call", "swi") for each in instructions):
        yield "missing-call", edit
    elif any(each.is_store and not each.pushes for each in instructions):
        yield "missing-store", edit


def _mnemonics(word: str, instruction: Instruction) -> Iterator[tuple[str, str]]:
    operation, condition = instruction.operation, instruction.condition
    before, written, after = word, "", ""
    for spelling in _SPELLINGS.get(condition, (condition,)):
        if instruction.is_conditional and spelling in word[1:]:
            before, written, after = word.rpartition(spelling)
    if written:
        # The conditions are encoded in pairs of opposites.
        yield "reversed-condition", before + CONDITIONS[CONDITIONS.index(condition) ^ 1] + after
        if condition in _BOUNDS:
            yield "off-by-one", before + _BOUNDS[condition] + after
    if instruction.base == PC or not word.startswith(operation[:3]):
        return  # a constant from a pool, or a name such as `push` or `adr`
    if operation in _OPERATIONS:
        yield "wrong-operation", _OPERATIONS[operation] + word[3:]
    for size in _SIZES.get(operation, ()):
        yield "wrong-size", size[:3] + written + size[3:] if after else size + written


def _operands(
    texts: list[str], instruction: Instruction, neighbours: dict[str, str]
) -> Iterator[tuple[str, int, str]]:
    """The kind of slip, which operand it changes, and to what."""
    if not texts:
        return
    last, text = len(texts) - 1, texts[-1]
    if text.startswith("=") and (other := neighbours.get(text[1:].strip())):
        yield "wrong-variable", last, f"={other}"
    if instruction.kind in ("load", "store") and (field := _FIELD.fullmatch(text)):
        yield "wrong-variable", last, f"{field[1]} + {instruction.width}]"
    if instruction.kind == "arithmetic" and text.startswith("#"):
        number = text if re.fullmatch(r"#[\w.]+", text) else f"#({text[1:]})"
        if instruction.operation in ("cmp", "cmn"):
            yield "off-by-one", last, f"{number} + 1"
            yield "off-by-one", last, f"{number} - 1"
        else:
            yield "wrong-number", last, f"{number} + 1"
    if instruction.kind in ("arithmetic", "multiply", "load", "store"):
        registers = [(at, register_number(name)) for at, name in enumerate(texts)]
        for at, register in [pair for pair in registers if pair[1] is not None][-1:]:
            if register is not None and register < 12:
                yield "wrong-register", at, f"r{register ^ 1}"
