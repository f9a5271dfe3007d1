"""`Program`: everything that is known about a ROM before it runs."""

import difflib
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from gbakit import kit
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.errors import InputError
from gbakit.hardware import ROM_SIZE, SRAM
from gbakit.program import loading
from gbakit.program.debug_info import DebugInfo
from gbakit.program.disassembly import disassemble, instruction_size
from gbakit.program.elf_cache import ElfCache
from gbakit.program.elf_sources import ElfSources
from gbakit.program.kept_answers import KeptAnswers
from gbakit.program.layout import Kind, Layout
from gbakit.program.routines import Routine, find_routines
from gbakit.program.symbol_table import SymbolTable
from gbakit.source.sources import Sources
from gbakit.toolchain.elf import MULTIBOOT, ROM_START, UNDEFINED, LineRange, Section
from gbakit.toolchain.process import ORDINARY

_UNITS = (".c", ".cpp", ".cc", ".cxx")
_WORTH_KEEPING = range(1 << 13, 1 << 23)  # bytes: less is soon studied, and more is slow to hash


class Program:
    """A ROM and, if it has an ELF, its symbols, source lines and routines.

    Each of those is worked out when it is first used. A Program can be pickled.
    """

    def __init__(self, path: Path, loaded: loading.Loaded) -> None:
        self.path = path
        self.rom = loaded.rom
        self.findings: list[Finding] = list(loaded.findings)
        #: The files that were read to make it: watch these to know when to load it again.
        self.inputs = loaded.inputs
        #: Whether `rom` is for the link cable, and runs in EWRAM.
        self.is_multiboot = loading.is_multiboot(path, loaded)
        self._elf = loaded.elf
        self._built_from = loaded.sources
        self._built_at = loaded.built_at
        #: What has been worked out about it, by this process or another: see `keep_answers`.
        self.kept = KeptAnswers()

    @classmethod
    def load(cls, path: "str | os.PathLike[str] | Program", **options: Any) -> "Program":
        """Load a .gba or an .elf, or build a .s in memory, with the options of `gbakit.build`."""
        if isinstance(path, Program):
            return path
        return cls(Path(path), loading.load(Path(path), **options))

    @classmethod
    def from_rom(cls, rom: bytes, name: str = "program.gba") -> "Program":
        """A program that is only these bytes."""
        return cls(Path(name), loading.Loaded(bytes(rom)))

    def keep_answers(self) -> None:
        """It may well be run again as it is, so let the cache keep what is worked out about it."""
        if len(self.rom) in _WORTH_KEEPING and len(self.elf or b"") < _WORTH_KEEPING.stop:
            self.kept.open(self.path, self._contents())

    def _contents(self) -> Iterator[bytes]:
        yield from (self.rom, self.elf or b"", bytes([self.is_multiboot, self.is_built_here]))
        for path, text in self.sources.files.items():
            # The assets' tables were in a temporary folder, and hold no routine.
            yield from (os.fsencode(path if os.path.exists(path) else path.name), text)

    @property
    def elf(self) -> bytes | None:
        """The ELF file's bytes, for a debugger."""
        return self._elf.data if self._elf else None

    @property
    def is_built_here(self) -> bool:
        """Whether it was loaded from its source, and not from a ROM or an ELF file."""
        return self._built_from is not None

    @cached_property
    def debug_info(self) -> DebugInfo:
        return DebugInfo(self.elf or b"", self._cache)

    @cached_property
    def symbol_table(self) -> SymbolTable:
        return SymbolTable(self._elf.symbols if self._elf else [], self.debug_info)

    @cached_property
    def symbols(self) -> dict[str, int]:
        """The address of each label and the value of each constant, as 32 bits without sign."""
        # Of two files' symbols with one name, the global one wins, or else the first file's.
        symbols = sorted(self.symbol_table.symbols[::-1], key=lambda s: s.is_global)
        return {
            symbol.name: symbol.value
            for symbol in symbols
            if symbol.section != UNDEFINED and not symbol.name.startswith("$")
        }

    @cached_property
    def labels(self) -> dict[str, int]:
        """The symbols that name a place in the program, in order of address: no constants."""
        return {label.name: label.value for label in self._layout.labels}

    def address(self, name: str) -> int:
        """The value of a symbol. An unknown name is an InputError that suggests a known one."""
        if compiled := self.symbol_table.find(name):
            return compiled.value
        if name in self.symbols:
            return self.symbols[name]
        file = self.path.name
        if self._elf is None:
            message = tr(
                "no symbol '{name}': {file} has no symbols without a matching .elf beside it; "
                "use an address, or give the .s or .elf file",
                name=name,
                file=file,
            )
            if self.findings:
                message = tr("{problem} ({cause})", problem=message, cause=self.findings[0].message)
            raise InputError(message, name="no-symbols")
        known = {symbol.lower(): symbol for symbol in self.symbols}
        message = tr("no symbol '{name}' in {file}", name=name, file=file)
        in_scopes = [symbol for symbol in known if symbol.endswith(f"::{name.lower()}")]
        if close := in_scopes or difflib.get_close_matches(name.lower(), known, n=1):
            message = tr(
                "no symbol '{name}' in {file}; did you mean {guess}?",
                name=name,
                file=file,
                guess=known[close[0]],
            )
        raise InputError(message, name="unknown-symbol")

    def has_symbol(self, name: str) -> bool:
        return name in self.symbols or self.has_label(name)

    def has_label(self, name: str) -> bool:
        """Whether a name is that of code or data, in any of its spellings."""
        return name in self.labels or bool(self.symbol_table.all_named(name))

    @cached_property
    def sections(self) -> list[Section]:
        """The sections that occupy memory, in order of address."""
        sections = [s for s in self._elf.sections if s.in_memory] if self._elf else []
        return sorted(sections, key=lambda section: section.address)

    def kind_at(self, address: int) -> Kind | None:
        """What the source put there; None outside the program's sections, or without an ELF."""
        return self._layout.kind_at(_unmirrored(address))

    @cached_property
    def runs(self) -> list[tuple[int, int, Kind]]:
        """All of `kind_at` at once: (start, end, kind), in order."""
        return list(self._layout.runs())

    def label_at(self, address: int) -> tuple[str, int] | None:
        """The last label at or before `address` in its section, and the bytes since."""
        address = _unmirrored(address)
        label = self._layout.label_at(address)
        return (label.name, address - label.value) if label else None

    def room_at(self, address: int) -> int | None:
        """The bytes from `address` to the next label or the end of its section, if it is in one."""
        return self._layout.room_at(_unmirrored(address))

    @cached_property
    def symbol_sizes(self) -> dict[str, int]:
        """The bytes of each label whose size the ELF states, as a compiler's does."""
        labels = self._layout.labels
        return {s.name: s.size for s in labels if s.size and self.symbols.get(s.name) == s.value}

    @cached_property
    def routines(self) -> list[Routine]:
        """In order of address."""
        return self.kept.answer("routines", lambda: find_routines(self._layout, self.sources))

    def routine_at(self, address: int) -> Routine | None:
        address = _unmirrored(address)
        index = bisect_right(self.routines, address, key=lambda routine: routine.start) - 1
        return self.routines[index] if index >= 0 and address < self.routines[index].end else None

    def source_of(self, routine: Routine) -> Path | None:
        """The file that a routine is written in. A compiler mixes in lines of others."""
        ranges = self._line_ranges
        first, last = (
            bisect_right(ranges, address, key=lambda found: found.start) - 1
            for address in (routine.start, routine.end - 1)
        )
        paths = [one.path for one in ranges[max(0, first) : last + 1] if one.end > routine.start]
        return next((path for path in paths if path.suffix in _UNITS), paths[0] if paths else None)

    @cached_property
    def lines(self) -> dict[int, tuple[Path, int]]:
        """The file and line of every instruction, by address."""
        lines = {}
        for start, end, path, line in self._line_ranges:
            address = start
            while address < end and (kind := self.kind_at(address)) in ("arm", "thumb"):
                lines[address] = (path, line)
                address += instruction_size(self.bytes_at(address, 4), kind == "thumb")
        return lines

    def place(self, address: int, thumb: bool | None = None) -> Place:
        """The line of an instruction, or of the label of data; else the disassembly.

        `thumb` says how to disassemble where no ELF says. An odd code address means Thumb.
        """
        kind = self.kind_at(address)
        at = _unmirrored(address)
        routine = self.routine_at(at)
        name = routine.name if routine else ""
        index = bisect_right(self._line_ranges, at, key=lambda found: found.start) - 1
        source = None
        if index >= 0 and at < self._line_ranges[index].end:
            source = self._line_ranges[index]
        if kind == "data":
            label = self._layout.label_at(at)
            is_data_label = label and (source is None or label.value > source.start)
            if label and is_data_label and (found := self.sources.label_place(label.name)):
                return replace(found, address=address, routine=name, doubt=self._doubt(found))
        if source is not None:
            found = self.sources.place(source.path, source.line)
            text = found.text or self.disassemble(address, thumb)
            if doubt := self._doubt(found):
                code = self.disassemble(address, thumb)
                doubt = tr("{note}; the program has `{code}` here", note=doubt, code=code)
            return replace(found, text=text, address=address, routine=name, doubt=doubt)
        return Place(text=self._disassembly_at(address, thumb), address=address, routine=name)

    def disassemble(self, address: int, thumb: bool | None = None) -> str:
        """The instruction that the ROM has for `address`, or "" if it has none."""
        return self._disassembly_at(address, thumb)()

    def _disassembly_at(self, address: int, thumb: bool | None) -> Callable[[], str]:
        if thumb is None:
            kind = self.kind_at(address)
            thumb = kind == "thumb" or (kind != "arm" and (address & 3) != 0)
        return self.disassembly(self.bytes_at(address & ~1, 4), address & ~1, thumb)

    def disassembly(self, code: bytes, address: int, thumb: bool) -> Callable[[], str]:
        """Put off and kept, since importing the disassembler takes as long as 500 frames do."""
        question = ("disassembly", code, address, thumb)
        return partial(self.kept.answer, question, partial(disassemble, code, address, thumb))

    def bytes_at(self, address: int, count: int) -> bytes:
        """The ROM's bytes for `address`; for a section in RAM, its first values."""
        address = _unmirrored(address)
        section = self._layout.section_at(address)
        if section and section.has_contents:
            address += section.load - section.address
        start = address - (
            MULTIBOOT.start if self.is_multiboot and address < ROM_START else ROM_START
        )
        return self.rom[start : start + count] if start >= 0 else b""

    @cached_property
    def sources(self) -> Sources:
        """The text of the source files, as far as they can be found."""
        if self._built_from is not None:
            return self._built_from
        paths = [self._moved(path) for path in self._from_debug_information("source_paths")]
        folders = [self.path.absolute().parent, kit.library()]
        return ElfSources.gather(paths, folders, ORDINARY.source_size)

    @cached_property
    def edited(self) -> list[Path]:
        """The sources that were saved after the .elf was. Their lines may have moved."""
        return [
            path
            for path in (self.sources.files if self._built_at else ())
            if loading.saved_at(path) > self._built_at
        ]

    def _doubt(self, place: Place) -> str:
        if place.path is None or place.path not in self.edited:
            return ""
        return tr(
            "{file} is newer than the .elf, so this may be the wrong line", file=place.path.name
        )

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.sections, self.symbol_table.symbols)

    @cached_property
    def _cache(self) -> ElfCache:
        return ElfCache(None if self.is_built_here else self.path, self.elf or b"")

    @cached_property
    def _line_ranges(self) -> list[LineRange]:
        ranges = self._from_debug_information("line_ranges")
        if self._built_from is not None:
            return ranges
        moved = {path: self._moved(path) for path in {found.path for found in ranges}}
        if all(old == new for old, new in moved.items()):
            return ranges
        return [LineRange(start, end, moved[path], line) for start, end, path, line in ranges]

    def _from_debug_information(self, part: str) -> list:
        """Damaged debug information costs the source lines, never the run."""
        if self._elf is None:
            return []
        try:
            return self._cache.answer(part, part, partial(getattr, self._elf, part))
        except InputError:
            return []

    def _moved(self, path: Path) -> Path:
        """Where a source is now: a folder may have moved since its ELF was built."""
        if os.path.isfile(path):
            return path
        # Compilers keep the paths of the system that they ran on.
        parts = [part for part in re.split(r"[\\/]", str(path)) if part and ":" not in part]
        folder = self.path.absolute().parent
        tails = [Path(*parts[first:]) for first in range(len(parts))]
        choices = [folder / tail for tail in tails] + [folder.parent / tail for tail in tails[:-1]]
        return next(filter(os.path.isfile, choices), path)

    @cached_property
    def has_moved(self) -> bool:
        """Whether its sources are not where they were when it was built."""
        return any(p != self._moved(p) for p in self._from_debug_information("source_paths"))


def _unmirrored(address: int) -> int:
    """The cartridge appears three times, with different wait states."""
    return ROM_START + address % ROM_SIZE if ROM_START <= address < (SRAM << 24) else address
