"""Small edits, mostly of one token, to what GNU as takes and LLVM refuses or reads otherwise."""

import re
from collections.abc import Container, Iterator, Mapping
from itertools import groupby, islice, pairwise
from pathlib import Path

from gbakit.source.data import ALIGNING, ITEM_SIZES, STRINGS
from gbakit.source.sources import Sources
from gbakit.source.statements import Edit, SourceFile, Statement
from gbakit.source.tokens import Token, string_bytes

_SHIFTS = ("lsl", "lsr", "asr", "ror", "asl")
# Lines without any of these have no token that `_operand_edits` changes.
_MAY_NEED_TOKEN_EDITS = r"=[ \t]*+#|'|,[ \t]*+(?i:ls[lr]|as[rl]|ror)[ \t]++\d"
_COUNTING = (".struct", ".space", ".skip", *ITEM_SIZES, *ALIGNING)
_WIDE_STRINGS = {".string8": ".byte", ".string16": ".hword", ".string32": ".word"}
_OFFSET = ".Lgbakit_offset"
_PLAIN = ".Lgbakit_plain_"


def token_edits(file: SourceFile, unit: Sources, placed: Container[bytes]) -> Iterator[Edit]:
    """`placed` are the sections that the linker script puts among other code."""
    in_structs = [s for start in file.find(".struct") for s in _struct_at(start)]
    yield from (edit for statement in in_structs for edit in _struct_edits(statement))
    replaced = {(s.line, s.column) for s in in_structs if s.word in _COUNTING}
    for statement in file.find(*STRINGS, *_WIDE_STRINGS, ".float", ".single", ".double"):
        for edit in () if statement in in_structs else _data_edits(statement):
            replaced.add((edit.line, edit.column))
            yield edit
    yield from (e for e in _case_edits(file, unit.macros) if (e.line, e.column) not in replaced)
    for statement in file.find_near(re.compile(_MAY_NEED_TOKEN_EDITS)):
        yield from _operand_edits(statement)
    for statement in () if file.text.isascii() else file.find_near(re.compile(r"[^\x00-\x7f]")):
        yield from _accented_names(statement, unit)
    for statement in file.find_spelt(r"(?i:mul)\w{0,3}"):
        arguments = statement.arguments
        if len(arguments) == 2 and statement.word not in unit.macros:
            yield _after(statement, f", {arguments[0].text}")
    for statement in file.find(".section"):
        # GNU ld links code in a section without flags.
        if statement.operands.encode(errors="replace") in placed:
            yield _after(statement, ', "ax"')
    for statement in file.find(".section", ".pushsection"):
        for mark, token in pairwise(statement.operand_tokens):
            if mark.text == "%" and token.text.isupper():
                yield _replaced(token, token.text.lower())
    for statement in file.find(*ALIGNING):
        if (statement.line, statement.column) not in replaced:
            yield from _alignment_edits(statement, unit)
    for statement in file.find(".func", ".endfunc"):
        yield _before(statement, ".if 0; ")
        yield _after(statement, "; .endif")


def without_thumb_bits(unit: Sources) -> dict[Path | None, list[Edit]]:
    """In a distance, LLVM adds 1 to a Thumb function and GNU as does not: use a plain label."""
    names = {s.arguments[0].text for s in unit.find(".type") if "func" in s.operands.lower()}
    for s in unit.find(".thumb_func"):
        labels = (label for after in s.file.statements_from(s.line) for label in after.labels)
        names.update(islice((label.text for label in labels), 1))
    edits: dict[Path | None, list[Edit]] = {}
    used = set()
    exported = {name.text for s in unit.find(".global", ".globl") for name in s.arguments}
    distances = re.compile(r"(?i:adr)|-[ \t(]*+[A-Za-z_.$]")
    for s in unit.find_near(distances) if names else ():
        for _, group in groupby(s.tokens, lambda token: token.text == ","):
            pairs = list(pairwise([s.tokens[0], *group]))
            is_difference = s.word != ".size" and any(
                sign.text == "-" and (term.text == "." or term.text in unit.labels)
                for sign, term in pairs
            )
            for before, token in pairs if is_difference or s.word.startswith("adr") else ():
                name = token.text
                is_function = name in names and name.isascii() and name in unit.labels
                is_left_to_linker = name in exported and not s.is_instruction
                if is_function and before.text != "-" and not is_left_to_linker:
                    edits.setdefault(s.file.path, []).append(_replaced(token, _PLAIN + name))
                    used.add(name)
    for name in used:
        for path, line in unit.labels[name]:
            for s in unit.file(path).on_line(line):
                if any(label.text == name for label in s.labels):
                    at = s.labels[-1].end_column
                    edits.setdefault(path, []).append(Edit(line, at, at, f": {_PLAIN}{name}"))
    return edits


def _struct_at(start: Statement) -> Iterator[Statement]:
    """A `.struct`, and what follows it in its file up to the next section."""
    yield start
    for statement in start.file.statements_from(start.line):
        if (statement.line, statement.column) > (start.line, start.column):
            if statement.word in (".struct", ".text", ".data", ".bss", ".section", ".previous"):
                yield statement._replace(word="", code="")  # for its labels
                return
            yield statement


def _struct_edits(statement: Statement) -> Iterator[Edit]:
    """After `.struct`, a label is a constant: the room that has been counted so far."""
    for label in statement.labels:
        colon = statement.file.masked_lines[label.line - 1].index(":", label.column) + 2
        yield Edit(label.line, label.column, colon, f".set {label.text}, {_OFFSET}; ")
    word, amounts = statement.word, [item.text for item in statement.arguments] or ["2"]
    step = amounts[0] if word == ".balign" else f"1 << ({amounts[0]})"
    if word == ".struct":
        value = amounts[0]
    elif word in (".space", ".skip"):
        value = f"{_OFFSET} + ({amounts[0]})"
    elif word in ITEM_SIZES:
        value = f"{_OFFSET} + {ITEM_SIZES[word] * len(amounts)}"
    elif word in ALIGNING:
        value = f"({_OFFSET} + ({step}) - 1) & -({step})"
    else:
        return
    yield Edit(statement.line, statement.column, statement.end_column, f".set {_OFFSET}, {value}")


def _alignment_edits(statement: Statement, unit: Sources) -> Iterator[Edit]:
    """GNU as pads code with zeros up to a whole instruction, and reads `.align 0` as a word."""
    arguments = statement.arguments
    amount = unit.value(arguments[0].text) if arguments else 0
    if statement.word == ".align" and amount == 0:
        amount = 2
        for first in arguments[:1]:
            yield Edit(statement.line, first.column, first.column + len(first.text), "2")
    if amount is not None and len(arguments) < 2:
        size = amount if statement.word == ".balign" else 1 << min(max(amount, 0), 31)
        if size >= 4:
            yield _before(statement, ".balign 2, 0; " + ".balign 4; " * (size > 4))


def _data_edits(statement: Statement) -> Iterator[Edit]:
    """GNU as has wide strings, joins `"a" "b"` into one, and takes `0f1.5` for a float."""
    line, word = statement.line, statement.word
    if word in STRINGS and statement.operands.count('"') < 4:
        return
    if word in _WIDE_STRINGS:
        texts = (SourceFile(item.text).tokens(1) for item in statement.arguments)
        data = b"".join(b"".join(string_bytes(t.text) for t in each) + b"\0" for each in texts)
        code = f"{_WIDE_STRINGS[word]} {', '.join(map(str, data))}"
        if all(token.kind == "string" or token.text == "," for token in statement.operand_tokens):
            yield Edit(line, statement.column, statement.end_column, code)
    elif word in STRINGS:
        tokens = statement.operand_tokens
        if any(one.kind == other.kind == "string" for one, other in pairwise(tokens)):
            items = (f".ascii {item.text}" for item in statement.arguments)
            code = "; ".join(item + "; .byte 0" * (word != ".ascii") for item in items)
            yield Edit(line, statement.column, statement.end_column, code)
    else:
        for item in statement.arguments:
            if re.match(r"0[fFdDrR][-+.\d]", item.text):
                yield Edit(line, item.column, item.column + 2, "")


def _before(statement: Statement, text: str) -> Edit:
    return Edit(statement.line, statement.column, statement.column, text)


def _after(statement: Statement, text: str) -> Edit:
    return Edit(statement.line, statement.end_column, statement.end_column, text)


def _replaced(token: Token, text: str) -> Edit:
    return Edit(token.line, token.column, token.end_column, text)


def _case_edits(file: SourceFile, macros: Mapping[str, Statement]) -> Iterator[Edit]:
    """GNU as takes directives and the names of macros in any case, and LLVM only some."""

    def spelt_for_llvm(word: str) -> str:
        if not word.isascii():
            return word
        if macro := macros.get(word.lower()):
            return macro.operand_tokens[0].text
        is_directive = word.startswith(".") and "\\" not in word and word.lower() != ".req"
        return word.lower() if is_directive else word

    has_capitals = r"[a-z\d_.$]*+[A-Z][\w.$]*+"
    found = {*file.find_spelt(has_capitals)}
    if any(not macro.operands.startswith(name) for name, macro in macros.items()):
        found.update(file.find(where=macros.__contains__))
    for statement in found:
        if (word := spelt_for_llvm(statement.spelling)) != statement.spelling:
            yield _replaced(statement.tokens[0], word)
    for statement in file.find(".syntax", ".macro", ".purgem"):
        for token in (first for first in statement.operand_tokens[:1] if first.text.isascii()):
            is_mode = statement.word == ".syntax"
            yield _replaced(token, token.text.lower() if is_mode else spelt_for_llvm(token.text))


def _operand_edits(statement: Statement) -> Iterator[Edit]:
    """GNU as takes `ldr r0, =#1`, `lsl 2` without its #, and `'A` without its second quote."""
    tokens = statement.tokens
    for index, token in enumerate(tokens[1:], 1):
        before = tokens[index - 1].text.lower()
        if token.text == "#" and before == "=" and statement.word.startswith("ldr"):
            yield _replaced(token, "")
        elif token.kind == "number" and before in _SHIFTS and tokens[index - 2].text == ",":
            yield _replaced(token, f"#{token.text}")
        elif token.kind == "character" and len(token.text) == 2 + token.text.startswith("'\\"):
            yield _replaced(token, f"{token.text}'")


def _accented_names(statement: Statement, unit: Sources) -> Iterator[Edit]:
    """GNU as takes a name with accents. LLVM takes it in quotes, except as part of a macro."""
    is_of_macro = statement.word in (".macro", ".purgem", *unit.macros)
    own = {token.text for macro in unit.macros.values() for token in macro.operand_tokens}
    for token in (*statement.labels, *statement.tokens):
        if token.kind != "name" or token.text.isascii():
            continue
        name = token.text
        if token.column == statement.column and statement.word in unit.macros:
            name = unit.macros[statement.word].operand_tokens[0].text
        elif token.column == statement.column and statement.word != "=":
            continue
        plain = re.sub(r"[^\x00-\x7f]", lambda letter: f"_{ord(letter[0]):x}", name)
        if name in own or "\\" in name:
            yield _replaced(token, plain)
        elif is_of_macro and token not in statement.labels:  # An argument would lose its quotes.
            yield _before(statement, f'.set .L{plain}, "{name}"; ')
            yield _replaced(token, f".L{plain}")
        else:
            yield _replaced(token, f'"{name}"')
