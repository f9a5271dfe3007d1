"""Makes LLVM read what GNU as reads and give the same bytes, where the two differ in habit."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.source.data import ALIGNING
from gbakit.source.sources import Sources
from gbakit.source.statements import (
    CLOSING_BODY,
    MODE_SWITCHES,
    OPENING_BODY,
    Edit,
    SourceFile,
    Statement,
    read_statement,
)
from gbakit.source.tokens import register_number
from gbakit.toolchain import late_values, object_patches, old_syntax
from gbakit.toolchain.elf import Elf
from gbakit.toolchain.known_distances import loads_of_distances
from gbakit.toolchain.messages import BuildFinding, rewritten
from gbakit.toolchain.staging import Adapted, preprocessed_lines
from gbakit.toolchain.token_edits import token_edits, without_thumb_bits

_USUAL_SECTIONS = {b".text", b".rodata", b".data", b".bss", b".iwram", b".ewram", b".sbss"}
_MAY_LOAD_FROM_PC = r"(?i)ldr\w{0,4}[ \t]++\w++[ \t]*+,[ \t]*+(?:\[[ \t]*+(?:pc|r15)|[\w.])"
_MAY_BE_OLD = (
    rf"(?i:{old_syntax.INFIXED}|{old_syntax.UNKNOWN_TO_LLVM}|{old_syntax.STACKS}|m(?:sr|rs)\w*+)"
)
_MAY_BE_NARROW_FROM_POOL = r"[bhBH]\w{0,2}[ \t]++[\w\\]++[ \t]*+,[ \t]*+="
_FROM_POOL = r",[ \t]*+=|\b(?i:adr|pc|r15)\b"
_MOST_ASKED = 16
_OFFSET_LABEL = r"=[ \t]*+(\(?[ \t]*+)([A-Za-z_.$][\w.$]*+)[ \t]*+([-+][^\n;]*+)"
_PASTED = r"[\w$]*+\\[\w.$\\()@]*+"


class LlvmAdapter:
    """Edits the files of one translation unit so that LLVM reads them as GNU as does.

    `placed` are the sections that the linker script puts among other code, and `preprocessed`
    is the main file if its text is the preprocessor's. `known` are the late values that an earlier
    run found.
    """

    def __init__(self, placed: Container[bytes], preprocessed: Path | None) -> None:
        self._preprocessed = preprocessed
        self._complaints: dict[tuple[Path | None, int], str] = {}
        self.known: Mapping[int, int] = {}
        #: The loads of a distance that GNU as knows at once. They need a second run.
        self.distances: list[Statement] = []
        self._placed = placed
        self._to_thumb: list[Statement] = []
        self._labels_asked: set[str] = set()
        self._marked: list[Statement] = []
        self._chances: dict[tuple[Path | None, int, int], str] = {}
        self._unit = Sources({})
        self._positions: Mapping[Path, tuple[int, ...]] = {}

    def __call__(
        self, files: list[SourceFile], unit: Sources, positions: Mapping[Path, tuple[int, ...]]
    ) -> Adapted:
        self._unit, self._positions = unit, positions
        switches = unit.find(*MODE_SWITCHES)
        self._to_thumb = [s for s in switches if "thumb" in s.word or s.operands == "16"]
        self._thumb_words = self._changing_in_thumb([s for s in switches if s.word == ".syntax"])
        self._chances = self._second_chances()
        self._repeated_sums = self._find_repeated_sums()
        self.distances = list(loads_of_distances(unit, self._position, bool(self._to_thumb)))
        plain = without_thumb_bits(unit) if self._to_thumb else {}
        edits = [self._edits(file, plain.get(file.path, [])) for file in files]
        texts = "\n".join(edit.text for each in edits for edit in each)
        return Adapted(list(self._prelude(texts)), edits)

    def hear(self, complaints: Iterable[tuple[Place, str]]) -> bool:
        """Take LLVM's errors. Returns whether the unit would now be adapted differently."""
        real = self._real_lines()
        in_main = {origin: (self._preprocessed, line) for line, origin in enumerate(real, 1)}
        for place, text in complaints:
            origin = (place.path or Path(), place.line)
            self._complaints.setdefault(in_main.get(origin, origin), text)
        return self._second_chances().keys() != self._chances.keys()

    @property
    def is_aligned(self) -> bool:
        """Whether the unit has something for which GNU as may align Thumb code to a word."""
        unit = self._unit
        return not self._to_thumb or bool(
            unit.find(*ALIGNING) or unit.find_near(re.compile(_FROM_POOL))
        )

    def _real_lines(self) -> list[tuple[Path, int]]:
        return preprocessed_lines(self._unit.file(self._preprocessed)) if self._preprocessed else []

    def unfit(self, mark: object_patches.Mark) -> Finding:
        """The error for a mark that could not be patched."""
        statement = self._marked[mark.origin]
        place = statement.place
        if statement.file.path == self._preprocessed:
            path, line = self._real_lines()[statement.line - 1]
            place = replace(place, path=path, line=line)
        fix: str
        if mark.kind == "adrl":
            meaning = tr(
                "`adrl` is for ARM code, and for a label of its section within 64 KiB or so"
            )
            fix = tr("use `ldr =`")
        elif mark.kind.startswith("ldr"):
            meaning = tr("a load of this size reaches only 255 bytes, and its pool is further away")
            fix = tr("use `ldr =`")
        else:
            meaning, fix = tr("it must be a number that fits one instruction"), ""
        message = tr("cannot assemble `{code}`", code=statement.code)
        return BuildFinding("tool-message", "error", place, message, meaning, fix)

    def _position(self, statement: Statement) -> tuple[int, ...]:
        """Sorts statements in the order in which they are read, through includes."""
        file = self._positions.get(statement.file.path or Path(), ())
        return (*file, statement.line, statement.column)

    def _changing_in_thumb(self, syntaxes: list[Statement]) -> tuple[str, ...]:
        if not self._to_thumb:
            return ()
        chosen = [self._position(s) for s in syntaxes if not s.context.macros]
        is_unified = (
            all(statement.operands.lower() == "unified" for statement in syntaxes)
            and chosen
            and min(chosen) < min(map(self._position, self._to_thumb))
        )
        words = (*old_syntax.ANY_THUMB, *(() if is_unified else old_syntax.DIVIDED_THUMB))
        return tuple(word for word in words if word not in self._unit.macros)

    def _prelude(self, texts: str) -> Iterator[str]:
        """The definitions that these edited texts use."""
        if self._to_thumb or old_syntax.UNIFIED in texts or "gbakit_register" in texts:
            yield from old_syntax.thumb_prelude("mov" not in self._thumb_words)
        is_pasting = re.search(r"gbakit_has_|; gbakit_(?!mark|late|register)", texts)
        if is_pasting or "gbakit_mark" in texts:
            yield from object_patches.PRELUDE
        if "gbakit_late" in texts:
            yield from late_values.prelude(self.known)
        macros = old_syntax.pasting_macros(bool(self._to_thumb), self._unit.macros)
        for word, lines in macros if is_pasting else ():
            yield from (f".set .Lgbakit_has_{word}, 1", *lines)

    def _edits(self, file: SourceFile, more: list[Edit]) -> list[Edit]:
        """Edits of tokens; and of whole statements, which take in those of their tokens."""
        by_line: dict[int, list[Edit]] = {}
        for edit in (*token_edits(file, self._unit, self._placed), *more):
            by_line.setdefault(edit.line, []).append(edit)
        for written in self._suspects(file):
            line, start, end = written.line, written.column, written.end_column
            inner = [edit for edit in by_line.get(line, ()) if start <= edit.column <= end]
            moved = (Edit(1, e.column - start + 1, e.end_column - start + 1, e.text) for e in inner)
            statement = read_statement(SourceFile(written.code).edited(moved)) if inner else written
            if code := self._rewrite(statement, written):
                if "gbakit_mark" in code or "gbakit_has" in code:
                    code = f".set {object_patches.ORIGIN}, {len(self._marked)}; {code}"
                    self._marked.append(written)
                outer = [edit for edit in by_line.get(line, ()) if edit not in inner]
                by_line[line] = [*outer, Edit(line, start, end, rewritten(written, code))]
        return [edit for edits in by_line.values() for edit in edits]

    def _suspects(self, file: SourceFile) -> list[Statement]:
        """The statements that `_rewrite` may change."""
        found = [*file.find_spelt(_MAY_BE_OLD), *file.find(".inst", ".inst.n")]
        found += file.find_near(re.compile(_MAY_BE_NARROW_FROM_POOL))
        found += self._repeated_sums.get(file.path, ())
        found += (s for s in self.distances if s.file.path == file.path)
        if self._to_thumb:
            found += file.find(*self._thumb_words, *MODE_SWITCHES, ".req")
        else:
            found += (s for s in file.find(".syntax") if s.operands.lower() == "divided")
        if "\\" in file.text:
            found += file.find_spelt(_PASTED)
        for path, line, _ in self._chances:
            found += file.on_line(line) if path == file.path else ()
        unique = {(s.line, s.column): s for s in found if s.code}
        return [s for s in unique.values() if s.word not in self._unit.macros]

    def _find_repeated_sums(self) -> dict[Path | None, list[Statement]]:
        """By file, the lines with `=label + 4` that may share a word of a pool with another."""
        by_label: dict[str, list[Statement]] = {}
        for statement in self._unit.find_near(pattern := re.compile(_OFFSET_LABEL)):
            if statement.word.startswith("ldr") and (parts := pattern.search(statement.code)):
                key = parts[2] if parts[3].strip("+- \t)0") else ""  # `+ 0` shares with the label
                by_label.setdefault(key, []).append(statement)
        found: dict[Path | None, list[Statement]] = {}
        for label, statements in by_label.items():
            is_repeated = len(statements) > 1 or not label or _is_in_body(statements[0])
            for statement in statements if is_repeated and self._is_label(label) else ():
                found.setdefault(statement.file.path, []).append(statement)
        return found

    def _is_label(self, name: str) -> bool:
        if len(self._labels_asked) > _MOST_ASKED:  # Then one index of them all is quicker.
            return name not in self._unit.constants.definitions
        self._labels_asked.add(name)
        return not self._unit.definitions_of(name)

    def _rewrite(self, statement: Statement, written: Statement) -> str | None:
        chance = self._chances.get((written.file.path, written.line, written.column))
        if written in self.distances:
            head, _, value = statement.code.partition("=")
            load, value = f"{head}=.Lgbakit_late", value.lstrip(" #")
            return f"gbakit_late {value}; {self._modernised(read_statement(load), written) or load}"
        if chance is None:
            return self._modernised(statement, written)
        if code := _mended(written, chance):
            return code
        before, code = late_values.deferred(statement)
        return f"{before}; {self._modernised(read_statement(code), written) or code}"

    def _modernised(self, statement: Statement, written: Statement) -> str | None:
        word = statement.word
        if word in MODE_SWITCHES or (word == ".req" and self._to_thumb):
            return old_syntax.following(statement)
        if word in (".inst", ".inst.n"):  # An instruction in its place gets a line of its own.
            items = statement.arguments
            return "; ".join(object_patches.marked("inst", "nop", item.text) for item in items)
        if word in self._thumb_words:
            return old_syntax.for_thumb(statement)
        if "\\" in word:
            return old_syntax.pasted(statement) if statement.operands else None
        if not statement.is_instruction:
            return None
        code = old_syntax.respelt(statement) or self._shared_in_pool(statement)
        if old_syntax.unified_word(word) != word and written.context.syntax == "unified":
            return f'.warning "conditional infixes are deprecated in unified syntax"; {code}'
        return code

    def _shared_in_pool(self, statement: Statement) -> str | None:
        """GNU as keeps `label + 4` once in a pool. LLVM does that only for a plain name."""
        head, mark, value = statement.code.partition("=")
        parts = re.fullmatch(_OFFSET_LABEL, mark + value)
        if not (parts and statement.word.startswith("ldr") and self._is_label(parts[2])):
            return None
        bracket, label, rest = parts.groups()
        offset = self._unit.value(f"{bracket}0{rest}")
        if offset is None or label == ".":
            return None
        if not offset:
            return f"{head}={label}"
        name, flag = (f'".Lgbakit_{use}_{label}{offset:+}"' for use in ("sum", "summed"))
        define = f".ifndef {flag}; .set {flag}, 1; .set {name}, {label}{offset:+}; .endif"
        return f"{define}; {head}={name}"

    def _second_chances(self) -> dict[tuple[Path | None, int, int], str]:
        """LLVM's complaint about each statement that late_values.py may yet get through."""
        unit, suspects, of_macros = self._unit, [], []
        for (path, line), complaint in self._complaints.items():
            for statement in unit.file(path or Path()).on_line(line):
                is_use = statement.word in (*unit.macros, *OPENING_BODY, *CLOSING_BODY)
                if is_use or statement.context.depth:
                    of_macros.append(complaint)
                else:
                    suspects.append((statement, complaint))
        if of_macros:
            complaint = "\n".join(of_macros)
            inside = (s for s in unit.statements() if s.context.depth and s.word not in unit.macros)
            suspects += [(s, complaint if s.word.startswith(".") else "") for s in inside]
        return {
            (s.file.path, s.line, s.column): complaint
            for s, complaint in suspects
            if _mended(s, complaint) or (s.is_instruction and self._has_late_value(s))
        }

    def _has_late_value(self, statement: Statement) -> bool:
        if (span := late_values.constant_in(statement)) is None:
            return False
        tokens = SourceFile(statement.code[slice(*span)]).tokens(1)
        waiting, seen = [t.text for t in tokens if t.kind in ("name", "number")], set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            definitions = self._unit.constants.definitions.get(name, [])
            if "\\" in name or name in self._unit.labels or re.fullmatch(r"\.|\d+[bf]", name):
                return True
            for definition in definitions[:1]:
                if self._position(definition) > self._position(statement):
                    return True
                waiting += [token.text for token in definition.operand_tokens]
        return False


def _is_in_body(statement: Statement) -> bool:
    return bool(statement.file.find(*OPENING_BODY) and statement.context.depth)


def _mended(statement: Statement, complaint: str) -> str | None:
    data = late_values.cut_data(statement, complaint)
    data = data or late_values.compared_register(statement, complaint)
    word = old_syntax.unified_word(statement.word)
    return data or late_values.forced_writeback(statement._replace(word=word), complaint)


def placed_sections(script: bytes) -> set[bytes]:
    """The sections that a script names, leaving out those that every program knows."""
    return set(re.findall(rb"\.[\w.]+", script)) - _USUAL_SECTIONS


def like_gnu(elf: Elf, sources: Sources) -> Elf:
    """An `ldr =` whose constant is right at pc is `[pc, #0]` from LLVM and `[pc, #-0]` from GNU."""
    loads = []
    for section in elf.stored:
        code = elf.contents(section)
        marks = sorted(
            (symbol.value, symbol.name[:2])
            for symbol in elf.symbols
            if symbol.section == section.number and symbol.name[:2] in ("$a", "$t", "$d")
        )
        for (start, mark), (end, _) in pairwise(marks):
            # The constant is 8 bytes on, so the load is one of the last two before some data.
            for address in (end - 8, end - 4) if mark == "$a" else ():
                at = address - section.address
                word = int.from_bytes(code[at : at + 4], "little")
                if address >= start and (word & 0x0FFF0FFF) == 0x059F0000:
                    loads.append((address, section.offset + at))
    if loads and sources.find_near(re.compile(_MAY_LOAD_FROM_PC)):  # the line table is slow
        loads = [load for load in loads if not _is_plain_load(load[0], elf, sources)]
    if not loads:
        return elf
    data = bytearray(elf.data)
    for _, offset in loads:
        data[offset + 2] &= 0x7F
    return Elf(bytes(data), elf.name)


def _is_plain_load(address: int, elf: Elf, sources: Sources) -> bool:
    """Whether the load at `address` names a label or `[pc]`, and so is not an `ldr =`."""
    lines = (found for found in elf.line_ranges if found.start <= address < found.end)
    for statement in (s for found in lines for s in sources.file(found.path).on_line(found.line)):
        tokens = statement.operand_tokens[2:]
        if statement.word.startswith("ldr") and tokens:
            is_from_pc = len(tokens) > 1 and register_number(tokens[1].text) == 15
            if is_from_pc if tokens[0].text == "[" else tokens[0].kind in ("name", "number"):
                return True
    return False
