"""What a message of the assembler or the linker means to a beginner, and the fix.

The two toolchains word the same fault differently, and LLVM often says only "invalid
instruction", so most rules look at the source line as well as at the message.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gbakit.findings import Place
from gbakit.toolchain import scan, vocabulary
from gbakit.toolchain.sources import NAME, Sources, code_of
from gbakit.toolchain.tools import INSTALL_BINUTILS


class Advice(NamedTuple):
    """`place` replaces the tool's own, where the cause is elsewhere."""

    name: str
    meaning: str
    fix: str
    place: Place | None = None


@dataclass
class Message:
    """What a tool said about `code`, the statement at `place`."""

    text: str
    notes: str
    place: Place
    code: str
    sources: Sources
    is_llvm: bool = False

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, f"{self.text}\n{self.notes}", re.I)

    @cached_property
    def word(self) -> str:
        return scan.split(self.code)[0]

    @cached_property
    def operands(self) -> str:
        return scan.split(self.code)[1]

    @cached_property
    def register(self) -> str:
        return self.operands.partition(",")[0].strip() or "r0"

    @cached_property
    def thumb(self) -> bool:
        return any(s.thumb for s in scan.statements(self.sources) if s.place == self.place)


def advise(message: Message) -> Advice:
    for rule in _RULES:
        if advice := rule(message):
            return advice
    return Advice("tool-message", "", "")


MISALIGNED_CODE = Advice(
    "misaligned-code",
    "this data leaves the code after it at an address that the CPU cannot run: ARM instructions "
    "start at multiples of 4, Thumb at multiples of 2",
    "put `.balign 4` after the data, before the next label",
)
CONTENTS_IN_BSS = Advice(
    "contents-in-bss",
    ".bss and .sbss only reserve room: nothing in them is stored, and they start as zeros",
    "write `.text` before code, and `.data` before a variable that has a first value",
)

_TOO_WIDE = Advice(
    "value-too-big",
    "the value does not fit: .byte holds 8 bits, .hword 16 and .word 32",
    "use a wider directive; an address needs .word",
)
_VAGUE = "invalid instruction|invalid operand|out of range|must be an? immediate|requires"


def _whole_program(m: Message) -> Advice | None:
    if m.says("unaligned opcodes|misaligned branch|relocation not aligned|improper alignment"):
        return MISALIGNED_CODE._replace(place=scan.misaligning_data(m.sources))
    if m.says(r"non-zero (value|bytes|init)|cannot have (fixups|instructions)"):
        place = None if m.place.line else scan.contents_in_bss(m.sources)
        return CONTENTS_IN_BSS._replace(place=place)
    if m.says("nested too deeply|nested more than"):
        meaning = "a macro keeps using itself, so it would expand for ever"
        return Advice("build-limit", meaning, "give the macro an `.if` that ends the repetition")
    if overflow := m.says(r"(?:fit in region|^region) [`'](\w+)'"):
        return _overflow(m, overflow[1].upper())
    if m.place.path and m.place.path.suffix.lower() in (".ld", ".lds", ".x"):
        meaning = "the linker cannot follow this script"
        return Advice("linker-script", meaning, "mend the line, or take gba.ld from `gbakit new`")
    return None


def _overflow(m: Message, region: str) -> Advice:
    sections, meaning, fix = {
        "IWRAM": (
            (".bss", ".data", ".iwram"),
            ".bss, .data and .iwram share the 32 KiB of IWRAM with the stack, and do not fit",
            'move large buffers to EWRAM (`.section .sbss, "aw", %nobits`), and tables that '
            "never change to `.section .rodata`",
        ),
        "EWRAM": (
            (".sbss", ".ewram"),
            ".ewram and .sbss do not fit in the 256 KiB of EWRAM",
            "make the buffers smaller, and move what never changes to `.section .rodata`",
        ),
    }.get(
        region,
        (
            ("",),
            f"the program does not fit in {region}; a cartridge holds 32 MiB",
            "look for a huge `.space`, `.incbin` or `.org`: `.org` counts from the start of its "
            "section, and gba.ld chooses the addresses",
        ),
    )
    return Advice("memory-overflow", meaning, fix, scan.largest_item(m.sources, sections))


def _missing_file(m: Message) -> Advice | None:
    missing = m.says(
        r"can't open (.*) for reading|file not found: (.*)|find inc\w+ file '(.*)'"
        r"|'(.*)' file not found"
    )
    if not missing or not m.place.path:
        return None
    name = missing[missing.lastindex or 0]
    guess = vocabulary.closest_file(name, m.place.path.parent)
    fix = f'did you mean "{guess}"?' if guess else "put it there, or name its folder with -I"
    return Advice("missing-file", f'there is no "{name}" beside the source or in the kit', fix)


def _unclosed(m: Message) -> Advice | None:
    for said, opens, closes in (
        (r"in macro .* definition|\.endmacro|\.endm\b", ".macro", ".endm"),
        (r"conditional$|conditional\n|unmatched \.if|\.endif|\.else", ".if", ".endif"),
        (r"without endr|\.endr\b|\.rept\b", ".rept", ".endr"),
        ("unterminated comment|multiline comment", "/*", "*/"),
        ("in string|unterminated string|missing closing", '"', '"'),
    ):
        odd_quote = opens == '"' and m.says("expected string") and m.code.count('"') % 2
        if odd_quote or m.says(said):
            place = None if m.word.startswith((".e", opens)) else _last_open(m, opens, closes)
            meaning = f"each `{opens}` needs its `{closes}`, and one of the pair is missing"
            return Advice("unclosed-block", meaning, "add the missing one", place)
    return None


def _last_open(m: Message, opens: str, closes: str) -> Place | None:
    if opens == '"':
        strings = scan.statements(m.sources)
        return next(
            (s.place for s in strings if s.operands.replace('\\"', "").count('"') % 2), None
        )
    if opens == "/*":
        unclosed = m.sources.search(re.compile(r"/\*(?!.*\*/)(?=[^*]*\Z)", re.S))
        return next((m.sources.place(path, line) for _, path, line in unclosed), None)
    pending = []
    for s in scan.statements(m.sources):
        if s.word.startswith(opens):
            pending.append(s.place)
        elif s.word.startswith(closes) and pending:
            pending.pop()
    return pending[-1] if pending else None


def _comment(m: Message) -> Advice | None:
    line = re.sub(r'"(?:\\.|[^"\\])*"|\'.\'?', "", code_of(m.place.text))
    before, semicolon, after = line.partition(";")
    if semicolon and after.strip() and not vocabulary.is_statement(after, m.sources):
        meaning = "a semicolon starts a new statement, so the words after it were read as code"
        return Advice("wrong-comment", meaning, "start comments with @")
    if re.search(r"[\w\]}]\s+#\s*[^\W\d]", before.split(None, 1)[-1] if before else ""):
        meaning = "# marks a number here, so the words after it were read as code"
        return Advice("wrong-comment", meaning, "start comments with @")
    return None


def _odd_character(m: Message) -> Advice | None:
    if odd := re.search(r"[^\x00-\x7f]", re.sub(r'"[^"]*"', "", m.place.text.partition("@")[0])):
        return Advice(
            "odd-character",
            f"{odd[0]!r} (U+{ord(odd[0]):04X}) can only be in a comment or a string; text copied "
            "from a web page or a PDF often brings curly quotes, long dashes and special spaces",
            "type that part again with plain characters, and names without accents",
        )
    return None


def _duplicate(m: Message) -> Advice | None:
    twice = m.says(
        r"symbol [`'](.*)' is already defined|redefinition of '(.*)'"
        r"|multiple definition of `(.*?)'|duplicate symbol: (.*)|macro [`'](.*)' \w+ already"
    )
    if not twice:
        return None
    name = twice[twice.lastindex or 0]
    places = [m.sources.place(*where) for where in m.sources.labels.get(name, [])]
    here = m.place if m.place in places or len(places) < 2 else places[-1]
    other = next((place for place in places if place != here), None)
    where = f"it is also at {other}" if other else "is its file included, or its macro used, twice?"
    return Advice(
        "duplicate-label",
        f"a name can mean only one place: {where}",
        "rename or remove one of them; a file that is included must not be built on its own too",
        here,
    )


def _old_syntax(m: Message) -> Advice | None:
    unified = vocabulary.unified_spelling(m.word)
    unmarked = m.is_llvm and not any(".syntax unified" in t for t in m.sources.texts.values())
    old_thumb = unmarked and m.says("flag-preserving|requires: thumb2") and m.thumb
    if not (unified or old_thumb or m.says("syntax divided|infixes are deprecated")):
        return None
    rewrite = "write unified syntax (`ldrheq`, not `ldreqh`; in Thumb, `movs` and `adds`)"
    rewrite = f"write `{unified}`" if unified else rewrite
    if not m.is_llvm:
        return Advice("old-syntax", "under `.syntax unified` the condition comes last", rewrite)
    meaning = "this is the old divided syntax, which GNU as reads and the LLVM assembler does not"
    return Advice("old-syntax", meaning, f"{rewrite}, or {INSTALL_BINUTILS}")


def _newer_instruction(m: Message) -> Advice | None:
    instead = vocabulary.replacement(m.word)
    if instead is None and m.says("processor does not support|error: instruction requires: armv"):
        instead = "build it from older instructions"
    if instead is None and re.match(r"instruction requires: (armv|dsp|vfp|neon)", m.text, re.I):
        instead = "build it from older instructions"
    if instead is None or (vocabulary.is_mnemonic(m.word) and m.thumb):
        return None
    meaning = f"`{m.word}` came with later ARM processors; the GBA's ARM7TDMI does not have it"
    return Advice("newer-instruction", meaning, instead)


def _unknown_word(m: Message) -> Advice | None:
    if m.says("unknown pseudo-op|unknown directive"):
        if not m.operands and m.word.startswith(".l"):
            fix = "if it is a label, end it with a colon"
        else:
            fix = vocabulary.directive_hint(m.word)
        return Advice("unknown-directive", f"the assembler has no directive `{m.word}`", fix)
    is_unknown = m.says("bad instruction") or (m.is_llvm and not m.word.startswith("."))
    if m.word and is_unknown and not vocabulary.is_statement(m.code, m.sources, loosely=True):
        if m.says("undefined symbol"):
            return None
        fix = vocabulary.mnemonic_hint(m.word, m.operands)
        return Advice("unknown-instruction", f"`{m.word}` is no instruction or macro", fix)
    return None


def _undefined(m: Message) -> Advice | None:
    if numbered := m.says(r'local label `"(\d+)"|directional label undefined'):
        place = numbered[1] and scan.first_use(m.sources, f"{numbered[1]}f")
        meaning = "`1f` means the next `1:` and `1b` the previous one, and there is none"
        return Advice("undefined-symbol", meaning, "add the label, or swap f and b", place or None)
    named = m.says(r"undefined (?:reference to `(.*?)'|(?:temporary )?symbol:? (\S+))")
    if named:
        name = named[1] or named[2]
    elif m.says("not fixed up|unsupported relocation|expected .*(absolute|relocatable)|constant"):
        unknown = vocabulary.unknown_names(m.operands, m.sources)
        if not unknown or "\\" in m.code:
            return None
        name = unknown[0]
    else:
        return None
    meaning, fix = vocabulary.undefined_hint(name, m.sources)
    place = None if name in m.code else scan.first_use(m.sources, name)
    return Advice("undefined-symbol", meaning, fix, place)


def _reach(m: Message) -> Advice | None:
    """Loads, stores and branches that name a label which they cannot reach."""
    far = m.says("out of range|too big|bad immediate|invalid constant|closer|truncated to fit")
    if m.says("R_ARM_ABS|unknown relocation"):
        return _TOO_WIDE._replace(place=scan.narrow_address(m.sources))
    if m.says("pool needs") or (m.word.startswith("ldr") and "=" in m.operands and far):
        return Advice(
            "pool-too-far",
            "`ldr =` loads its constant from a pool, which must follow within 4 KiB in ARM code "
            "and 1 KiB in Thumb",
            "put `.ltorg` nearby, after a return or a `b`, where the CPU never runs into it",
        )
    if far and vocabulary.is_branch(m.word):
        return Advice(
            "branch-too-far",
            "a branch reaches 32 MiB in ARM code, so not from ROM to RAM; in Thumb, `b` reaches "
            "2 KiB and a conditional branch 256 bytes",
            "if this code is in .data by mistake, write `.text` above it; else load the address "
            "with `ldr =` and use `bx` (to call, `mov lr, pc` first), or in Thumb skip over a `bl`",
        )
    target = re.fullmatch(rf"\w+\s*,\s*({NAME})[^\[]*", m.operands)
    names_label = target and target[1] in m.sources.labels
    reaches = names_label and m.word.startswith(("ldr", "str", "adr"))
    if m.says(r"R_ARM_(ALU|LDRS?|THM)_\w*PC") and not reaches:
        return _across("name", "r0", "ldr", scan.reach_across_sections(m.sources))
    if target and reaches and (far or m.says("not fixed up|different section|relocation|invalid")):
        return _across(target[1], m.register, m.word, None)
    return None


def _across(label: str, register: str, word: str, place: Place | None) -> Advice:
    base = "r1" if register == "r0" and word.startswith("str") else register
    base = "r0" if word.startswith("str") and register != "r0" else base
    fix = f"`ldr {base}, ={label}`"
    return Advice(
        "load-across-sections",
        "an instruction can name a label directly only if it is close by, in the same section",
        f"write {fix}"
        + ("" if word.startswith("adr") else f", then `{word} {register}, [{base}]`"),
        place,
    )


def _operand_shape(m: Message) -> Advice | None:
    if hint := vocabulary.operand_hint(m.word, m.operands, m.sources):
        return Advice("bad-operand", *hint)
    return None


def _label_as_number(m: Message) -> Advice | None:
    target = re.fullmatch(rf".*,\s*#?({NAME})", m.operands)
    if target and target[1] in m.sources.labels and vocabulary.takes_immediate(m.word):
        return label_as_number(m.register, target[1])
    return None


def label_as_number(register: str, label: str) -> Advice:
    return Advice(
        "label-as-number",
        f"the address of {label} is known only after linking, and does not fit in an instruction",
        f"load it with `ldr {register}, ={label}`",
    )


def _number_too_big(m: Message) -> Advice | None:
    too_big = m.says(f"{_VAGUE}|too (big|large)|bad immediate|invalid (constant|imm|offset|swi)")
    if m.says("truncated to|literal value|value evaluated as"):
        return _TOO_WIDE
    is_shift = (
        too_big and m.word[:3] in ("lsl", "lsr", "asr") and (m.word[3:] == "s" or not m.thumb)
    )
    if is_shift or m.says("shift (expression|value)"):
        return Advice("value-too-big", "a register has 32 bits", "shift by 0 to 31")
    if too_big and m.word[:3] in ("swi", "svc"):
        meaning = "`swi` has room for 24 bits in ARM code and 8 in Thumb"
        return Advice("value-too-big", meaning, "write `swi 6 << 16` in ARM and `swi 6` in Thumb")
    if m.word[:3] in ("ldr", "str") and "[" in m.operands:
        narrow = re.search(r"(h|sb)(..)?$", m.word[3:]) and m.word[3:] not in ("hi", "hs")
        shifted = re.search("lsl|lsr|asr", m.operands, re.I)
        if (too_big and "#" in m.operands) or m.says("scaled register|not word aligned"):
            limit = "at most 255, or a register with no shift" if narrow else "at most 4095"
            if m.thumb:
                limit = "0 to 31 times the size that it moves, and no shift or write-back"
            elif shifted and not narrow:
                return None
            meaning = f"`{m.word}` takes an offset of {limit}"
            return Advice("bad-offset", meaning, "add the offset to the address with its own `add`")
    number = re.search(r",\s*#([^,]+)$", m.operands)
    if number and too_big and vocabulary.takes_immediate(m.word) and not m.thumb:
        value = number[1].strip()
        fix = f"load it into a spare register first, as in `ldr r12, ={value}`"
        if m.word.startswith("mov"):
            fix = f"write `ldr{m.word[3:].removeprefix('s')} {m.register}, ={value}`"
        meaning = (
            "an ARM instruction has room only for 8 bits of a number, rotated by an even amount, "
            f"and {value} cannot be written so"
        )
        return Advice("bad-immediate", meaning, fix)
    small = vocabulary.is_low_register(m.register) and m.word in ("movs", "cmp", "adds", "subs")
    if number and too_big and small:
        meaning = "a Thumb instruction has room for 0 to 255, and only 0 to 7 with two registers"
        return Advice("bad-immediate", meaning, f"load it with `ldr r0, ={number[1].strip()}`")
    return None


def _inside_macro(m: Message) -> Advice | None:
    """GNU as reports some faults at a macro's use, without saying which line of it is meant."""
    if m.says("invalid constant"):
        meaning = "an instruction in this macro gets a number that is not 8 bits, rotated"
        return Advice("bad-immediate", meaning, "load the number with `ldr =` in the macro")
    if m.says("bad immediate value for"):
        meaning = "a load or store in this macro gets an offset that is too large"
        return Advice("bad-offset", meaning, "add the offset to the address with its own `add`")
    if m.says("not fixed up"):
        return _across("name", "r0", "ldr", None)
    return None


def _layout(m: Message) -> Advice | None:
    if m.says(r"\.org backwards|invalid \.org"):
        meaning = "`.org` counts from the start of its section, and there is more than that already"
        return Advice("bad-operand", meaning, "remove it: gba.ld chooses the addresses")
    if m.says("power of 2"):
        return Advice("bad-operand", "`.balign` takes 2, 4, 8, 16...", "write `.balign 4`")
    if m.says("positional arguments|required parameter"):
        meaning = "the macro takes another number of arguments; a space also separates them"
        return Advice("bad-operand", meaning, "put an argument that has spaces in parentheses")
    return None


def _unpredictable(m: Message) -> Advice | None:
    if m.says("should be different|write-?back|can't be identical|unpredictable|ascending order"):
        if m.says("ascending"):
            meaning = "registers always move in order of number, however you list them"
            return Advice("doubtful-instruction", meaning, "list them from lowest to highest")
        meaning = "ARM does not define the result when one register has both of these jobs"
        return Advice("doubtful-instruction", meaning, "use another register, or swap the operands")
    return None


def _any_instruction(m: Message) -> Advice | None:
    if not vocabulary.is_mnemonic(m.word):
        if m.says("junk at end|start of statement|expected|expression|missing|argument"):
            meaning = "the assembler cannot read this line"
            fix = "look for a missing comma, quote or bracket; a name cannot start with a digit"
            return Advice("bad-operand", meaning, fix)
        return None
    if m.thumb:
        return Advice(
            "thumb-limit",
            "Thumb has fewer forms than ARM: mostly r0-r7, no shifted operand, conditions only on "
            "branches, and arithmetic that always sets the flags",
            "add the s (`movs`, `adds`), use r0-r7 and split the work, or put `.arm` above the code",
        )
    meaning = f"`{m.word}` cannot take these operands"
    return Advice("bad-operand", meaning, f"the usual form is `{vocabulary.example(m.word)}`")


_RULES: tuple[Callable[[Message], Advice | None], ...] = (
    _whole_program,
    _missing_file,
    _duplicate,
    _unclosed,
    _comment,
    _odd_character,
    _old_syntax,
    _newer_instruction,
    _unknown_word,
    _unpredictable,
    _operand_shape,
    _undefined,
    _reach,
    _label_as_number,
    _number_too_big,
    _inside_macro,
    _layout,
    _any_instruction,
)
