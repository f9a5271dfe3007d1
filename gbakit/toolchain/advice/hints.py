"""Guesses at the word, name or operands that a learner meant."""

import os
import re
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from gbakit import kit
from gbakit.base.findings import Replacement
from gbakit.base.language import tr, tr_later
from gbakit.base.place import Place
from gbakit.base.text import closest
from gbakit.source import replacements
from gbakit.source.sources import Sources, cleaned, includes, parsed
from gbakit.source.statements import Operand, Statement, read_statement
from gbakit.source.tokens import Token, register_number
from gbakit.toolchain.advice import vocabulary
from gbakit.toolchain.advice.tool_message import Advice
from gbakit.toolchain.advice.vocabulary import CONDITION, DIRECTIVES, MNEMONICS

_LIKENESS = 0.65
REBUILD = tr_later("build it from older instructions")
_DIVIDE = tr_later('include "divide.s" and `bl divide`, or call the BIOS with `swi SWI_DIV << 16`')
_NEWER = {
    "movw|movt": tr_later("write `ldr r0, =value`, which loads any 32-bit number"),
    "blx": tr_later("write `mov lr, pc` and `bx r0`; `bl` calls a label"),
    "[us]div": _DIVIDE,
    "cbn?z": tr_later("write `cmp r0, #0`, then `beq` or `bne`"),
    "it[te]{0,3}": tr_later("remove it; in Thumb, branch over the instructions"),
    "(ldr|str)d": tr_later("move two words with `ldm` or `stm`, or one at a time"),
    "[us]xt[bh]|[us]bfx|bf[ic]|rev(16)?": tr_later("use shifts and `and`, `orr` or `bic`"),
    "wf[ie]": tr_later("wait with the BIOS: `swi SWI_HALT << 16`"),
    r"v(ldr|str|mov|add|sub|mul|div|cvt)[.\w]*": tr_later(
        "there is no floating point: use fixed point"
    ),
    "(ldr|str)ex[bhd]?|qd?(add|sub)|pld|clz|mls|rbit|orn|bkpt|[us]sat|cps(i[de])?": REBUILD,
}
_OF_OTHER_PROCESSORS = {
    "div|mod": _DIVIDE,
    "ret|rts|return": tr_later("return with `bx lr`"),
    "call|jsr|jal": tr_later("call a routine with `bl`"),
    "jmp|jp|j|goto": tr_later("jump with `b`"),
    "inc|dec": tr_later("write `add r0, r0, #1` or `sub r0, r0, #1`"),
    "db|dcb|dh|dcw|dw|dcd|dd": tr_later("data is written with `.byte`, `.hword` or `.word`"),
}
_ARM_SPELLINGS = {"or": "orr", "xor": "eor", "not": "mvn"}
_OTHER_BRANCHES = {"call": "bl", "jsr": "bl", "jmp": "b", "goto": "b"}
_SECTION_FLAGS = {".rodata": "", ".iwram": ', "ax"', ".ewram": ', "aw"', ".sbss": ', "aw"'}


def closest_file(name: str, folder: Path) -> str | None:
    return closest(name, [*os.listdir(kit.library()), *os.listdir(folder)], _LIKENESS)


def replacement(word: str) -> str | None:
    """What to do instead of an instruction of a later processor."""
    for words, fix in _NEWER.items():
        if re.fullmatch(f"({words})({CONDITION})?", word):
            return tr(fix)
    return None


def for_mnemonic(statement: Statement) -> str:
    """The fix for a statement whose word is no instruction."""
    word, rest = statement.word, read_statement(statement.operands)
    for words, fix in _OF_OTHER_PROCESSORS.items():
        if re.fullmatch(words, word):
            return tr(fix)
    if word in _ARM_SPELLINGS:
        return tr("write `{code}`", code=_ARM_SPELLINGS[word])
    if f".{word}" in DIRECTIVES:
        return tr("a directive starts with a dot: `.{word}`", word=word)
    if rest.word == "equ":
        return tr("a constant is written `.equ NAME, value`")
    if not statement.operands or vocabulary.is_mnemonic(rest.word):
        return tr("if it is a label, end it with a colon; a macro must be defined above its use")
    swapped = [known for known in MNEMONICS if sorted(known) == sorted(word)]
    if guess := swapped[0] if swapped else closest(word, MNEMONICS, _LIKENESS):
        return tr("did you mean `{guess}`?", guess=guess)
    return tr("check its spelling; comments start with @")


def edit_for_mnemonic(statement: Statement) -> Replacement | None:
    """The edit for a word that is no instruction, where it can mean only one thing."""
    word, operands = statement.word, statement.operands
    if word in _ARM_SPELLINGS and len(statement.arguments) > 1:
        return replacements.of_word(statement, _ARM_SPELLINGS[word])
    if word in _OTHER_BRANCHES and len(statement.operand_tokens) == 1:
        is_label = register_number(operands) is None
        return replacements.of_word(statement, _OTHER_BRANCHES[word]) if is_label else None
    if word in ("ret", "rts") and not operands:
        return replacements.of_whole(statement, "bx", "lr")
    is_directive = f".{word}" in DIRECTIVES and operands  # a word alone may be a label
    return replacements.of_word(statement, f".{word}") if is_directive else None


def for_directive(statement: Statement) -> str:
    """The fix for a statement whose word is no directive."""
    word = statement.word
    if word.startswith(".l") and not statement.operands:
        return tr("if it is a label, end it with a colon")
    if word in _SECTION_FLAGS:
        return tr("write `{code}`", code=f".section {word}{_SECTION_FLAGS[word]}")
    if guess := closest(word, DIRECTIVES, _LIKENESS):
        return tr("did you mean `{guess}`?", guess=guess)
    return tr("check its spelling; a label ends with a colon")


@lru_cache(maxsize=1)
def _library_names() -> dict[str, str]:
    """The file of the kit that defines each label and constant."""
    return {
        name: path.name
        for path in kit.library().glob("*.*")
        for name in vocabulary.names_in(parsed(cleaned(path.read_bytes()), path))
    }


def for_undefined(name: str, sources: Sources, use: Place | None) -> Advice:
    """Why a name is unknown, and the fix."""
    return Advice(
        "undefined-symbol", *_why_undefined(name, sources), use, _defining(name, sources, use)
    )


def _missing_kit_file(name: str, sources: Sources) -> str | None:
    file = _library_names().get(name)
    return file if all(path.name != file for path in sources.files) else None


def _defining(name: str, sources: Sources, use: Place | None) -> Replacement | None:
    """The edit that includes the kit's file after another of the kit's, or mends the capitals."""
    if use is None or use.path is None or name == "main" or name in sources.labels:
        return None
    file = sources.file(use.path)
    if missing := _missing_kit_file(name, sources):
        routines = {one for one in _library_names().values() if one.endswith(".s")}
        above = [i.statement for i in includes(file) if i.name in routines]
        if not (above := [statement for statement in above if statement.line < use.line]):
            return None
        line = file.lines[above[-1].line - 1]
        indent = line[: len(line) - len(line.lstrip())]
        added = f'\n{indent}.include "{missing}"'
        return replacements.of_part(above[-1], Operand("", len(line) + 1), added)
    alike = [known for known in vocabulary.defined_names(sources) if known.lower() == name.lower()]
    if len(alike) != 1 or alike == [name]:
        return None
    return replacements.of_part(file.on_line(use.line)[0], Operand(name, use.column), alike[0])


def _why_undefined(name: str, sources: Sources) -> tuple[str, str]:
    if place := sources.label_place(name):
        return (
            tr("{name} is at {place}, but other files cannot see it", name=name, place=place),
            tr("add `.global {name}` to that file, and see that no `.if` leaves it out", name=name),
        )
    if name == "main":
        return (
            tr("no label or constant is called main, and start.s begins the program there"),
            tr("add the label `main:`"),
        )
    meaning = tr("no label or constant is called {name}", name=name)
    if file := _missing_kit_file(name, sources):
        return meaning, tr('it is in the kit: add `.include "{file}"` at the top', file=file)
    guess = closest(name, vocabulary.defined_names(sources) - {name}, _LIKENESS)
    if guess is None:
        return meaning, tr("check its spelling, define it, or include the file that does")
    if guess.lower() == name.lower():
        return meaning, tr("did you mean {guess}? Capitals matter.", guess=guess)
    return meaning, tr("did you mean {guess}?", guess=guess)


def for_operands(statement: Statement, sources: Sources) -> tuple[str, str] | None:
    """The meaning and the fix of a familiar slip in an instruction's operands."""
    if not vocabulary.is_mnemonic(statement.word):
        return None
    tokens = statement.operand_tokens
    hint = _for_tokens(tokens) or _for_shape(statement, sources)
    if hint is None and any(_lacks_comma(*pair) for pair in pairwise(tokens)):
        example = vocabulary.example(statement.word)
        return tr("a comma is missing"), tr("separate the operands, as in `{code}`", code=example)
    return hint


def edit_for_operands(statement: Statement, sources: Sources) -> Replacement | None:
    """The edit for those slips of `for_operands` that can mean only one thing."""
    word, operands, tokens = statement.word, statement.operands, statement.operand_tokens
    names = [token.text for token in tokens if token.text not in (",", "-")]
    are_registers = names and all(register_number(name) is not None for name in names)
    if vocabulary.stem(word) in ("push", "pop") and are_registers and len(tokens) % 2:
        return replacements.of_whole(statement, statement.spelling, f"{{{operands}}}")
    if word == "mov" and [token.text for token in tokens[1:3]] == [",", "="]:
        return replacements.of_word(statement, "ldr")
    if word == "b" and register_number(operands) is not None:
        return replacements.of_whole(statement, "bx", operands)
    if word == "bx" and operands in sources.labels:
        return replacements.of_whole(statement, "b", operands)
    return None


def _lacks_comma(first: Token, second: Token) -> bool:
    starts_operand = second.kind != "punctuation" or second.text in ("#", "=", "[")
    return register_number(first.text) is not None and starts_operand


def _for_tokens(tokens: list[Token]) -> tuple[str, str] | None:
    """Registers and numbers that do not exist."""
    for before, text in pairwise(["", *(token.text.lower() for token in tokens)]):
        if re.fullmatch(r"r(1[6-9]|[2-9]\d)", text):
            return (
                tr("there is no {register}: the registers are r0 to r15", register=text),
                tr("use r0 to r12 for values"),
            )
        has_other_prefix = before in ("#", "=") and re.fullmatch(r"\$[\da-f]+|%", text)
        if has_other_prefix or re.fullmatch(r"\d[\da-f]*h", text):
            return (
                tr("the assembler does not read numbers written so"),
                tr("write 0x1f for hex, 0b101 for binary"),
            )
        if re.match(r"0\d*[89]", text):
            return tr("a number that starts with 0 is octal"), tr("remove the leading zero")
    return None


def _for_shape(statement: Statement, sources: Sources) -> tuple[str, str] | None:
    """Operands of a kind that the instruction does not take."""
    word, operands, stem = statement.word, statement.operands, vocabulary.stem(statement.word)
    first, _, rest = (part.strip() for part in operands.partition(","))
    if "=" in operands and stem.startswith("str"):
        return (
            tr("a store needs its address in a register"),
            tr(
                "write `{first}`, then `{second}`",
                first=f"ldr r12, {rest}",
                second=f"{word} {first}, [r12]",
            ),
        )
    if rest.startswith("=") and not stem.startswith("ldr"):
        return (
            tr("only `ldr` takes ="),
            tr("write `{code}`, or # for a small number", code=f"ldr {first}, {rest}"),
        )
    if stem[:3] in ("ldr", "str") and "[" not in operands and "=" not in operands:
        if register_number(rest) is not None:
            code = f"{word} {first}, [{rest}]"
            return tr("an address goes in brackets"), tr("write `{code}`", code=code)
        value = rest.lstrip("#")
        is_constant = value in vocabulary.defined_names(sources) and value not in sources.labels
        if value[:1].isdigit() or is_constant:
            return (
                tr("an instruction has no room for a whole address or number"),
                tr(
                    "`ldr r0, ={value}` loads the number; `[r0]` is then the memory at that "
                    "address",
                    value=value,
                ),
            )
    if stem.startswith("str") and first.startswith("#"):
        return (
            tr("only a register can be stored"),
            tr("`mov r1, {value}` first, then store r1", value=first),
        )
    if stem in ("mul", "mla") and "#" in operands:
        return (
            tr("`{word}` takes only registers", word=stem),
            tr("put the number in a register, or use a shift"),
        )
    if stem in ("push", "pop") and "{" not in operands:
        code = f"{word} {{{operands}}}"
        return tr("a list of registers goes in braces"), tr("write `{code}`", code=code)
    if vocabulary.is_branch(word) and register_number(operands) is not None:
        return (
            tr("`{word}` takes a label", word=word),
            tr("jump to a register with `bx {register}`", register=operands),
        )
    if stem == "bx" and operands in sources.labels:
        return tr("`bx` takes a register"), tr("jump to a label with `b {label}`", label=operands)
    return None
