"""Says in LLVM's unified syntax what GNU as makes of a divided or otherwise old instruction.

In Thumb the answer depends on the mode, the syntax and the registers, which includes, macros and
`.req` can hide from a reader. What cannot be read off the statement is left to the assembler, as
`.if`s on symbols that follow the directives. Each function returns statements joined by `;`.
"""

import re
from collections.abc import Container, Iterator
from itertools import product

from gbakit.source.statements import Statement, read_statement
from gbakit.source.tokens import CONDITIONS, REGISTER_ALIASES, register_number
from gbakit.toolchain.object_patches import marked

THUMB, UNIFIED = ".Lgbakit_thumb", ".Lgbakit_unified"

_WITH_S = "mov mvn add adc sub sbc rsb rsc and orr eor bic lsl lsr asr ror neg"
_SUFFIXES = {
    f"{_WITH_S} mul mla umull umlal smull smlal": "s",
    "cmp cmn tst teq": "s p",
    "ldr": "b h sb sh t bt",
    "str": "b h t bt",
    "ldm stm": "ia ib da db fd fa ed ea",
    "swp": "b",
    "adr": "l",
}
_CONDITION = "|".join(CONDITIONS)
#: Matches each mnemonic whose condition comes before its suffix, and a few that do not exist.
INFIXED = rf"([a-z]{{3}}|[us]m[ul][la]l)({_CONDITION})(s[bh]?|bt|[bhtpl]|[id][ab]|[fe][da])"
#: Matches the other mnemonics that LLVM does not have.
UNKNOWN_TO_LLVM = rf"(?:(?:cmp|cmn|tst|teq)[sp]|adrl)(?:{_CONDITION})?|lds[bh]"
#: Matches the names of stacks that LLVM does not have with every condition.
STACKS = r"(?:ldm|stm)(?:fa|ed|ea)\w*"

_SETTING_FLAGS = "and orr eor bic mvn neg adc sbc lsl lsr asr ror mul".split()  # noqa: SIM905
#: What means something else in divided Thumb; and what LLVM may encode otherwise in any Thumb.
DIVIDED_THUMB = (*_SETTING_FLAGS, "mov", "movs", "add", "sub")
ANY_THUMB = ("adds", "subs", "lsrs", "asrs")

_STACK_ORDERS = {"ldmfa": "ldmda", "ldmed": "ldmib", "ldmea": "ldmdb"}
_STACK_ORDERS |= {"stmfa": "stmib", "stmed": "stmda", "stmea": "stmia"}
_STATUS_FIELDS = {"_flg": "_f", "_ctl": "_c", "_all": "_fc"}
_PROCEDURE_NAMES = {f"a{n + 1}": n for n in range(4)} | {f"v{n + 1}": n + 4 for n in range(8)}
_NO_REGISTER, _SP, _PC = -1, 13, 15

#: Known now, or else an expression for the assembler.
Condition = bool | str
Register = int | str


def _choose(condition: Condition, then: str, otherwise: str) -> str:
    if isinstance(condition, bool) or then == otherwise:
        return then if condition else otherwise
    return f".if {condition}; {then}; .else; {otherwise}; .endif"


def _are_equal(one: Register, other: Register) -> Condition:
    return f"{one} == {other}" if str in (type(one), type(other)) else one == other


def _any_is_high(registers: list[Register]) -> Condition:
    if any(isinstance(register, int) and register > 7 for register in registers):
        return True
    return " || ".join(f"({each} > 7)" for each in registers if isinstance(each, str)) or False


def _code(word: str, *operands: str) -> str:
    return f"{word} {', '.join(operands)}"


def unified_word(word: str) -> str:
    """`ldrheq` for `ldreqh`; any other word as it is."""
    if parts := re.fullmatch(INFIXED, word):
        stem, condition, suffix = parts.groups()
        if any(stem in k.split() and suffix in v.split() for k, v in _SUFFIXES.items()):
            return f"{stem}{suffix}{condition}"
    return word


def respelt(statement: Statement) -> str | None:
    """An instruction that LLVM has under another name, or not at all. None for any other."""
    word, operands = unified_word(statement.word), statement.operands
    first, _, rest = (part.strip() for part in operands.partition(","))
    if re.fullmatch(UNKNOWN_TO_LLVM, word):
        stem, suffix, condition = word[:3], word[3], word[4:]
        if stem == "lds":
            return f"ldrs{suffix} {operands}"
        if stem == "adr":
            low = marked("adrl", f"add{condition} {first}, pc, #0", f"({rest}) - . - 8")
            return f"{low}; add{condition} {first}, {first}, #0"
        plain = f"{stem}{condition} {operands}"
        return plain if suffix == "s" else marked("flip", plain, "0xF000")
    if re.fullmatch(STACKS, word):
        return f"{_STACK_ORDERS[word[:5]]}{word[5:]} {operands}"
    narrow = re.fullmatch(rf"ldr(b|h|sb|sh)({_CONDITION})?", word)
    if narrow and rest.startswith("="):
        return marked(f"ldr{narrow[1]}", f"ldr{narrow[2] or ''} {operands}")
    if word.startswith(("msr", "mrs")):
        fields = _STATUS_FIELDS if word.startswith("msr") else {"_all": ""}
        operands = re.sub(
            r"(?i)(?<=\b[cs]psr)_\w+", lambda old: fields.get(old[0].lower(), old[0]), operands
        )
    is_same = (word, operands) == (statement.word, statement.operands)
    return None if is_same else f"{word} {operands}"


def for_thumb(statement: Statement) -> str | None:
    """One of `DIVIDED_THUMB` or `ANY_THUMB`, in whichever mode and syntax it is met."""
    word, operands = statement.word, [operand.text for operand in statement.arguments]
    applies = THUMB if word in ANY_THUMB else f"{THUMB} && !{UNIFIED}"
    if len(operands) == 1 and "\\" in statement.operands:
        return _choose(applies, f"gbakit_{statement.word} {statement.operands}", statement.code)
    if len(operands) not in (2, 3) or not all(operands):
        return None
    lookups: list[str] = []
    if word[:3] in ("lsr", "asr") and re.fullmatch(r"#\s*0+", operands[-1]):
        thumb = _code("movs", operands[0], operands[-2])
    elif word[:3] not in ("mov", "add", "sub"):
        thumb = _code(f"{word[:3]}s", *operands)
    else:
        registers = [_register(text, index, lookups) for index, text in enumerate(operands)]
        thumb = (_move if word.startswith("mov") else _sum)(word, operands, registers)
    if thumb == _code(word, *operands):
        return None
    return _choose(applies, "; ".join([*lookups, thumb]), statement.code)


def _register(text: str, index: int, lookups: list[str]) -> Register:
    """The operand's number. For an alias or a macro's argument, adds what looks that up."""
    if (number := register_number(text)) is not None:
        return number
    if not re.fullmatch(r"[A-Za-z_.\\][\w.$\\()]*", text):
        return _NO_REGISTER
    lookups.append(f"gbakit_register .Lgbakit_operand{index}, {text}")
    return f".Lgbakit_operand{index}"


def _move(word: str, operands: list[str], registers: list[Register]) -> str:
    """Between two low registers, the old `mov` is an addition of zero."""
    is_constant = _are_equal(registers[-1], _NO_REGISTER)
    low = _choose(is_constant, _code("movs", *operands), _code("adds", *operands, "#0"))
    return _choose(_any_is_high(registers), _code("mov", *operands), low)


def _sum(word: str, operands: list[str], registers: list[Register]) -> str:
    """GNU as turns a negative constant round, and uses the short form where a register repeats."""
    stem, (*first, last) = word[:3], operands

    def with_flags(*leading: str) -> str:
        plain = _code(f"{stem}s", *leading, last)
        if not last.startswith("#") or (last[1:].strip().isalnum() and last[1].isdigit()):
            return plain
        opposite = _code("subs" if stem == "add" else "adds", *leading, f"#-({last[1:]})")
        return _choose(f"({last[1:]}) < 0", opposite, plain)

    low = with_flags(*first)
    high = _code(word, *operands)
    if {*registers[:-1]} == {_SP} and last.startswith("#"):
        return _code("add", "sp", last if stem == "add" else f"#-({last[1:]})")
    if len(first) == 2:
        is_constant = _are_equal(registers[2], _NO_REGISTER)
        short = _choose(is_constant, with_flags(first[0]), low)
        low = _choose(_are_equal(*registers[:2]), short, low)
        if (word, registers[1:]) == ("add", [_PC, _NO_REGISTER]):
            high = _code("adr", first[0], last)
    return _choose(_any_is_high(registers), high, low)


def following(statement: Statement) -> str:
    """One of the mode's switches, or a `.req`, with what lets the `.if`s know of it."""
    word, operands = statement.word, statement.operands.lower()
    if word == ".req":
        name, register = (part.text for part in statement.arguments)
        names = sorted({name, name.lower(), name.upper()} if "\\" not in name else {name})
        lookups = (f'gbakit_register ".Lgbakit_is_{each}", {register}' for each in names)
        return "; ".join([statement.code, *lookups])
    if word == ".syntax":
        code = ".syntax unified" if operands == "divided" else statement.code
        return f"{code}; .set {UNIFIED}, {int(operands == 'unified')}"
    is_thumb = f"({statement.operands}) == 16" if word == ".code" else int(word != ".arm")
    return f"{'.thumb' if word == '.force_thumb' else statement.code}; .set {THUMB}, {is_thumb}"


def pasted(statement: Statement) -> str:
    """A statement whose mnemonic is made from a macro's argument. It needs `pasting_macros`."""
    has_macro = f'.ifdef ".Lgbakit_has_{statement.spelling}"'
    return f"{has_macro}; gbakit_{statement.code}; .else; {statement.code}; .endif"


def thumb_prelude(is_unified: bool) -> Iterator[str]:
    """The lines that `for_thumb` and `following` rely on."""
    yield f".set {THUMB}, 0; .set {UNIFIED}, {int(is_unified)}"
    numbers = {f"r{number}": number for number in range(16)} | REGISTER_ALIASES | _PROCEDURE_NAMES
    for name, number in numbers.items():
        yield f".set .Lgbakit_is_{name}, {number}; .set .Lgbakit_is_{name.upper()}, {number}"
    yield from (
        ".macro gbakit_register result, text, rest:vararg",
        r'.ifdef ".Lgbakit_is_\text"; .set "\result", ".Lgbakit_is_\text" + 0',
        rf'.else; .set "\result", {_NO_REGISTER}; .endif',
        ".endm",
    )


def pasting_macros(has_thumb: bool, taken: Container[str]) -> Iterator[tuple[str, list[str]]]:
    """For each spelling of each mnemonic that may change, the lines of a macro that changes it."""
    for stems, suffixes in _SUFFIXES.items():
        for parts in product(stems.split(), ("", *CONDITIONS), suffixes.split()):
            word = "".join(parts)
            operands = r"\a, \b" if parts[0] == "adr" else r"\b"
            if word not in taken and (code := respelt(read_statement(f"{word} {operands}"))):
                mixed = parts[0] + parts[1].upper() + parts[2]
                parameters = "a, b:vararg" if parts[0] == "adr" else "b:vararg"
                for spelling in dict.fromkeys((word, word.upper(), mixed)):
                    yield spelling, [f".macro gbakit_{spelling} {parameters}", code, ".endm"]
    for word in (*DIVIDED_THUMB, *ANY_THUMB) if has_thumb else ():
        forms = [read_statement(rf"{word} \a, \b{more}") for more in ("", r", \c")]
        two, three = (for_thumb(form) or form.code for form in forms)
        body = [r".ifb \c", two, ".else", three, ".endif", ".endm"]
        for spelling in (word, word.upper()) if word not in taken else ():
            yield spelling, [f".macro gbakit_{spelling} a, b, c:vararg", *body]
