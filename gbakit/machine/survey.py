"""What the host tells the instrumentation about a program, and the marks that it needs."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gbakit import hardware as hw
from gbakit.machine import incidents, marks
from gbakit.machine.memory_map import EWRAM_AT, IWRAM_AT, PALETTE_AT, VRAM_AT
from gbakit.machine.records.observations import (
    DISMISSED_SIZE,
    MOST_CONTRACTS,
    MOST_RUNS,
    MOST_SUSPECTS,
)
from gbakit.machine.records.usage_records import MOST_BOUNDARIES, RuleRecord

_IWRAM = hw.IWRAM << 24


class Subject(NamedTuple):
    """A routine, from `start` up to `end`, or a variable, that a rule names."""

    start: int
    end: int
    is_variable: bool


class Rule(NamedTuple):
    """What must hold when a subject is used. Subjects are given by their `start`.

    A rule about calls needs one of `others`, before any of `rivals`; a store to the I/O register
    at the offset `register` will do too. A rule about an argument wants `register` from `low` to
    `high`, with no `spare_bits`.
    """

    subject: int
    kind: int
    others: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()
    register: int = -1
    low: int = 0
    high: int = 0
    spare_bits: int = 0


class RuleTable:
    """Subjects, and their rules, in order of address; `boundaries` are where pieces of data end."""

    def __init__(
        self,
        subjects: Sequence[Subject] = (),
        rules: Sequence[Rule] = (),
        boundaries: Sequence[int] = (),
    ) -> None:
        numbers = {subject.start: number for number, subject in enumerate(subjects)}

        def bits(starts: tuple[int, ...]) -> int:
            return sum({1 << numbers[start] for start in starts})

        self._subjects = np.array(subjects, np.uint32).reshape(-1, len(Subject._fields))
        self._variables = [
            (IWRAM_AT if (start >> 24) == hw.IWRAM else EWRAM_AT) + (start & 0xFFFFFF)
            for start, _, is_variable in subjects
            if is_variable
        ]
        rows = [
            (numbers[rule.subject], rule.kind, bits(rule.others), bits(rule.rivals), *rule[4:])
            for rule in rules
        ]
        self._rules, owners = np.array(rows, RuleRecord.dtype()), [row[0] for row in rows]
        self._first_rules = [bisect_left(owners, number) for number in range(len(subjects) + 1)]
        later = [rule for rule in rules if rule.kind == incidents.CALLED_LATER]
        self._settling = bits(tuple(one for rule in later for one in (*rule.others, *rule.rivals)))
        self._boundaries = np.array(sorted({*boundaries})[-MOST_BOUNDARIES:], np.uint32)

    def install(self, arrays: Any) -> None:
        book, subjects = arrays["rule_book"], self._subjects
        book["subject_count"], book["rule_count"] = len(subjects), len(self._rules)
        book["boundary_count"], book["settling"] = len(self._boundaries), self._settling
        book["boundaries"][: len(self._boundaries)] = self._boundaries
        book["subjects"][: len(subjects)] = subjects[:, 0]
        book["subject_ends"][: len(subjects)] = subjects[:, 1]
        book["first_rules"][: len(subjects) + 1] = self._first_rules
        book["rules"][: len(self._rules)] = self._rules
        for at in self._variables:
            arrays["marks"][at] |= marks.WATCHED_LOAD


class Survey:
    """`runs` are (start, kind) and `contracts` are (start, registers kept), in order of address.

    `variables_end` is in IWRAM. `data` is what the program should copy to `data_start`.
    `suspects` are instructions that the host wants to hear of.
    """

    def __init__(
        self,
        runs: Sequence[tuple[int, int]] = (),
        contracts: Sequence[tuple[int, int]] = (),
        suspects: Sequence[int] = (),
        variables_end: int = _IWRAM,
        data_start: int = _IWRAM,
        data: bytes = b"",
    ) -> None:
        self.rule_table = RuleTable()
        #: `Checker.dismissed`, for every console of the program.
        self.dismissed = np.zeros(DISMISSED_SIZE, np.int64)
        self._dismissed_count = 0
        self._runs = np.array(runs if len(runs) <= MOST_RUNS else (), np.uint32)
        self._contracts = np.array(contracts[:MOST_CONTRACTS], np.uint32)
        self._suspects = suspects[:MOST_SUSPECTS]
        self._floor = variables_end + -variables_end % 4
        self._uncopied = np.flatnonzero(np.frombuffer(data, np.uint8))
        self._uncopied += IWRAM_AT + data_start - _IWRAM

    def dismiss(self, fingerprint: int) -> bool:
        """Have later consoles stop for no such incident. False if there is no room for it."""
        if 2 * self._dismissed_count >= DISMISSED_SIZE:
            return False
        index = fingerprint % DISMISSED_SIZE
        while self.dismissed.item(index) not in (0, fingerprint):
            index = (index + 1) % DISMISSED_SIZE
        self._dismissed_count += not self.dismissed.item(index)
        self.dismissed[index] = fingerprint
        return True

    def install(self, arrays: Any) -> None:
        """Set up a machine's state, at power-on."""
        outline = arrays["outline"]
        outline["stack_floor"] = self._floor
        outline["suspect_count"] = count = len(self._suspects)
        outline["suspects"][:count] = self._suspects
        for name, column, table in (
            ("run", "kinds", self._runs),
            ("contract", "keeps", self._contracts),
        ):
            outline[f"{name}_count"] = count = len(table)
            if count:
                outline[f"{name}_starts"][:count], outline[f"{name}_{column}"][:count] = table.T
        arrays["provenance"]["follows_ram"] = len(self._runs) != 0
        arrays["checker"]["dismissed"] = self.dismissed
        self._mark(arrays["marks"])
        self.rule_table.install(arrays)

    def _mark(self, shadow: np.ndarray) -> None:
        iwram, ewram = shadow[IWRAM_AT:], shadow[EWRAM_AT : EWRAM_AT + hw.EWRAM_SIZE]
        ewram[:] = iwram[: hw.USER_STACK - _IWRAM] = marks.UNWRITTEN
        for start, size in (PALETTE_AT, hw.PALETTE_SIZE), (VRAM_AT, hw.VRAM_SIZE):
            shadow[start : start + size] = marks.BESIDE_SCREEN  # until the first store
        shadow[self._uncopied] |= marks.UNCOPIED
        iwram[hw.USER_STACK - _IWRAM] |= marks.STACK_END
        if self._floor > _IWRAM:
            iwram[self._floor - _IWRAM] |= marks.STACK_END
        else:  # below IWRAM lies a mirror of EWRAM
            ewram[-1] |= marks.STACK_END
