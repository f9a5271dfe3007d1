"""Which source lines ran, and which ways their branches went, over many runs and programs."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gbakit.console.gba import GBA
from gbakit.hardware import EWRAM, EWRAM_SIZE, IWRAM, IWRAM_SIZE
from gbakit.machine.trace_format import FELL_THROUGH, JUMPED, REACH
from gbakit.program import Program
from gbakit.program.instructions import Instruction, decode, instruction_size
from gbakit.program.own_files import is_library, project_files


@dataclass
class FileCoverage:
    """One source file. A branch is known by its line, and its number among those of that line."""

    path: Path
    is_library: bool  # of the kit, an engine or the compiler
    lines: dict[int, bool] = field(default_factory=dict)
    branches: dict[tuple[int, int], tuple[bool, bool]] = field(default_factory=dict)  # taken, not
    routines: dict[tuple[int, str], bool] = field(default_factory=dict)


class Coverage:
    """Gathers what ran on the consoles that `console` makes. Each must be closed after use."""

    def __init__(self) -> None:
        self._programs: dict[Program, _Visits] = {}

    def console(self, program: Program, *, save: bytes | None = None) -> GBA:
        """A `GBA` that adds to this coverage."""
        gba = _CoveredGBA(program, save=save)
        if program not in self._programs:
            self._programs[program] = _Visits(gba)
        gba.cover(self._programs[program])
        return gba

    def add_visits(self, gba: GBA, words: np.ndarray) -> None:
        """Take as a program's coverage what its machines traced into `tracing.new_visits()`."""
        visits = self._programs[gba.program] = _Visits(gba)
        visits.words[:] = words
        visits.credit_copies(gba)

    def without_source(self) -> list[Path]:
        """The programs that were played and have no source lines."""
        return [program.path for program in self._programs if not program.lines]

    def files(self) -> list[FileCoverage]:
        """Every file that has instructions, in order of path."""
        files: dict[Path, FileCoverage] = {}
        for visits in self._programs.values():
            visits.add_to(files)
        return [files[path] for path in sorted(files)]


class _CoveredGBA(GBA):
    def cover(self, visits: _Visits) -> None:
        self._visits = visits
        self.machine.tracing.start_coverage(visits.words)

    def power_cycle(self) -> None:
        self._visits.credit_copies(self)
        super().power_cycle()

    def close(self) -> None:
        self._visits.credit_copies(self)
        super().close()


class _Visits:
    """The machine's notes on one program: a word for each halfword of memory."""

    def __init__(self, gba: GBA) -> None:
        self._program = program = gba.program
        self.words = gba.machine.tracing.new_visits()
        indices = {address: gba.machine.tracing.visit_index(address) for address in program.lines}
        self._index = {address: index for address, index in indices.items() if index is not None}
        self._bodies: dict[int, list[int]] = {}
        for address in sorted(self._index):
            if routine := program.routine_at(address):
                self._bodies.setdefault(routine.start, []).append(address)
        self._is_own = np.zeros(len(self.words), bool)
        for address, index in self._index.items():
            self._is_own[index : index + self._size(address) // 2] = True

    def credit_copies(self, gba: GBA) -> None:
        """Credit routines with what ran in copies that the program made of them in RAM."""
        for base, size in ((IWRAM << 24, IWRAM_SIZE), (EWRAM << 24, EWRAM_SIZE)):
            first = gba.machine.tracing.visit_index(base) or 0
            words, is_own = (a[first : first + size // 2] for a in (self.words, self._is_own))
            copied = np.where(is_own, 0, words)
            if copied.any():
                words[~is_own] = 0
                self._credit(gba.read_bytes(base, size), _one_by_one(copied))

    def _credit(self, ram: bytes, copied: np.ndarray) -> None:
        program = self._program
        ends = {start: body[-1] + self._size(body[-1]) for start, body in self._bodies.items()}
        # The longest first: a short routine may look like a part of another.
        for start in sorted(ends, key=lambda start: start - ends[start]):
            code, home = program.bytes_at(start, ends[start] - start), self._index.get(start)
            at = ram.find(code) if code and home is not None else -1
            while at >= 0:
                found = copied[at // 2 : (at + len(code)) // 2]
                if at % 2 == 0 and found.any():
                    own = self.words[home:][: len(found)]
                    own[:] = np.maximum(own & REACH, found & REACH) | _exits(own | found)
                    found[:] = 0
                at = ram.find(code, at + 1)

    def _size(self, address: int) -> int:
        program = self._program
        return instruction_size(program.bytes_at(address, 4), program.kind_at(address) == "thumb")

    def add_to(self, files: dict[Path, FileCoverage]) -> None:
        program, words = self._program, _one_by_one(self.words)
        paths = {path: path.resolve() for path in {path for path, _ in program.lines.values()}}
        own = project_files(program)
        for path, real in paths.items():
            files.setdefault(real, FileCoverage(real, path not in own or is_library(program, path)))
        ran = {address: bool(words[index] & REACH) for address, index in self._index.items()}
        numbers: Counter[tuple[Path, int]] = Counter()
        for address, index in sorted(self._index.items()):
            path, line = program.lines[address]
            file, thumb = files[paths[path]], program.kind_at(address) == "thumb"
            file.lines[line] = file.lines.get(line, False) or ran[address]
            if is_conditional_jump(decode(program.bytes_at(address, 4), address | thumb)):
                key, ways = (line, numbers[path, line]), words[index + (not thumb)]
                numbers[path, line] += 1
                taken, passed = file.branches.get(key, (False, False))
                file.branches[key] = (
                    taken or bool(ways & JUMPED),
                    passed or bool(ways & FELL_THROUGH),
                )
        for routine in program.routines:
            if body := self._bodies.get(routine.start):
                path, line = program.lines[body[0]]
                known, name = files[paths[path]].routines, (line, routine.name)
                known[name] = known.get(name, False) or any(ran[address] for address in body)


def _exits(words: np.ndarray) -> np.ndarray:
    return words & (JUMPED | FELL_THROUGH)


def _one_by_one(words: np.ndarray) -> np.ndarray:
    """The same visits, with a reach of 1 at each halfword that ran."""
    result = _exits(words)
    for start in np.flatnonzero(words & REACH).tolist():
        result[start : start + int(words[start] & REACH)] |= 1
    return result


def is_conditional_jump(instruction: Instruction) -> bool:
    """Whether an instruction goes elsewhere on a condition: a branch, a call or a return."""
    if instruction.condition in ("al", "nv"):
        return False
    if instruction.kind in ("branch", "call"):
        return instruction.target != instruction.following  # or both ways are one
    return instruction.jumps or instruction.kind == "swi"
