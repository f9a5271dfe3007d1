"""Turns the rules in a program's routine headers into the table that the machine checks."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.checks.static_candidates import falling_into
from gbakit.machine import incidents
from gbakit.machine.survey import Rule, RuleTable, Subject
from gbakit.program import Program, Routine
from gbakit.program.own_files import is_library
from gbakit.source import header_rules
from gbakit.source.header_rules import Argument, Need

_NEEDS = {
    "": incidents.CALLED,
    "first": incidents.CALLED_FIRST,
    "first each frame": incidents.CALLED_FIRST_EACH_FRAME,
    "each frame": incidents.CALLED_EACH_FRAME,
    "later": incidents.CALLED_LATER,
}
_TIMES = {
    "once a frame": incidents.ONCE_A_FRAME,
    "not each frame": incidents.NOT_EACH_FRAME,
    "in vblank": incidents.IN_VBLANK,
}
MEMORIES = {
    hw.EWRAM: ("EWRAM", hw.EWRAM_SIZE),
    hw.IWRAM: ("IWRAM", hw.IWRAM_SIZE),
    hw.PALETTE: ("BG_PALETTE + OBJ_PALETTE", hw.PALETTE_SIZE),
    hw.VRAM: ("VRAM", hw.VRAM_SIZE),
    hw.OAM: ("OAM", hw.OAM_SIZE),
}
_FIRST_ADDRESS, _LAST_ADDRESS = hw.EWRAM << 24, (hw.EEPROM << 24) - 1
_LOWEST, _HIGHEST = -(1 << 31), (1 << 31) - 1


class Entry(NamedTuple):
    """A rule as its header states it. For a variable, `routine` is the one that updates it."""

    routine: Routine
    subject: str
    rule: Rule
    need: Need | None = None
    argument: Argument | None = None


class Book(NamedTuple):
    """`entries` are numbered as the machine numbers its rules."""

    subjects: list[Subject]
    entries: list[Entry]
    findings: list[Finding]


_known: WeakKeyDictionary[Program, Book] = WeakKeyDictionary()


def book_of(program: Program) -> Book:
    if program not in _known:
        _known[program] = _Reader(program).book()
    return _known[program]


class _Reader:
    def __init__(self, program: Program) -> None:
        self._program = program
        routines = program.routines if program.sources.files else []
        self._routines = {routine.name: routine for routine in routines}
        self._ruled = [routine for routine in routines if any(routine.rules)]
        self._findings: list[Finding] = []
        self._subjects: dict[int, Subject] = {}

    def book(self) -> Book:
        entries: list[Entry] = []
        for routine in self._ruled:
            before, more = dict(self._subjects), self._entries_of(routine)
            too_many = len(entries) + len(more) > incidents.MOST_RULES
            if too_many or len(self._subjects) > incidents.MOST_SUBJECTS:
                self._subjects, more = before, []
                message = tr(
                    "the rules of {routine} are not checked: headers may name {names} routines "
                    "and variables, and state {rules} rules",
                    routine=routine.name,
                    names=incidents.MOST_SUBJECTS,
                    rules=incidents.MOST_RULES,
                )
                self._warn(routine, message, tr("take out the rules that matter least"))
            entries += more
        entries.sort(key=lambda entry: entry.rule.subject)
        return Book(sorted(self._subjects.values()), entries, self._findings)

    def _entries_of(self, routine: Routine) -> list[Entry]:
        rules, name, start = routine.rules, routine.name, routine.start
        entries = [Entry(routine, name, Rule(start, _TIMES[time])) for time in rules.times]
        for argument in rules.takes:
            if rule := self._argument_rule(routine, argument):
                entries.append(Entry(routine, name, rule, argument=argument))
        for need in rules.needs:
            if rule := self._need_rule(routine, need):
                entries.append(Entry(routine, name, rule, need))
        for variable in rules.updates:
            entries += self._variable_entries(routine, variable, rules.updates_buttons)
        for clause, meant in rules.unclear:
            self._not_understood(routine, clause, meant)
        self._subjects[start] = Subject(start, routine.end, False)
        return entries

    def _add(self, name: str) -> int:
        """Make a routine or a variable a subject, and return its address."""
        routine, address = self._routines.get(name), self._program.labels[name]
        start, end = (routine.start, routine.end) if routine else (address, address)
        is_variable = self._program.kind_at(address) == "data"
        self._subjects[start] = Subject(start, end, is_variable)
        return start

    def _variable_entries(self, routine: Routine, name: str, is_buttons: bool) -> list[Entry]:
        is_in_ram = (self._program.labels.get(name, 0) >> 24) in (hw.EWRAM, hw.IWRAM)
        if not is_in_ram or self._is_code(name):
            self._unknown(routine, name)
            return []
        address, need = self._add(name), Need((routine.name,), "first each frame")
        rule = Rule(address, incidents.CALLED_FIRST_EACH_FRAME, (routine.start,))
        buttons = [Entry(routine, name, Rule(address, incidents.HOLDS_BUTTONS))]
        return [Entry(routine, name, rule, need), *(buttons if is_buttons else ())]

    def _need_rule(self, routine: Routine, need: Need) -> Rule | None:
        by_hand = -1
        names = [name for name in need.routines if not name.startswith("REG_")]
        for name in set(need.routines) - set(names):
            by_hand = self._program.symbols.get(name, 0) - (hw.IO << 24)
        missing = [name for name in (*names, *need.before) if not self._is_code(name)]
        for name in missing:
            self._unknown(routine, name)
        if missing or not names or any(map(self._is_fallen_into, names)):
            return None
        others, rivals = tuple(map(self._add, names)), tuple(map(self._add, need.before))
        register = by_hand if 0 <= by_hand < hw.IO_SIZE else -1
        return Rule(routine.start, _NEEDS[need.when], others, rivals, register)

    def _is_code(self, name: str) -> bool:
        return self._program.kind_at(self._program.labels.get(name, 0)) in ("arm", "thumb")

    def _is_fallen_into(self, name: str) -> bool:
        """The machine sees branches, and so would miss such a call."""
        routine = self._routines.get(name)
        return routine is not None and falling_into(self._program, routine) is not None

    def _argument_rule(self, routine: Routine, argument: Argument) -> Rule | None:
        rule = Rule(routine.start, incidents.VALUE_INSIDE, register=argument.register)
        numbers = [self._number(routine, text) for text in argument.numbers]
        values = [hw.signed(value) for value in numbers if value is not None]
        if len(values) < len(numbers):
            return None
        match argument.kinds[0]:
            case "range":
                return rule._replace(low=values[0], high=values[1])
            case "bits":
                return rule._replace(low=_LOWEST, high=_HIGHEST, spare_bits=~values[0] & hw.WORD)
            case "number":
                return rule._replace(
                    kind=incidents.VALUE_OUTSIDE, low=_FIRST_ADDRESS, high=_LAST_ADDRESS
                )
            case "address":
                return rule._replace(low=_FIRST_ADDRESS, high=((hw.SRAM + 1) << 24) - 1)
            case "variable":
                return rule._replace(low=_FIRST_ADDRESS, high=(hw.IO << 24) - 1)
            case "string":
                return rule._replace(
                    kind=incidents.VALUE_STRING, low=_FIRST_ADDRESS, high=_LAST_ADDRESS
                )
            case "one bit":
                return rule._replace(kind=incidents.VALUE_TO_SHOW, low=_LOWEST, high=_HIGHEST)
        return rule._replace(kind=incidents.VALUE_TO_SHOW, low=_FIRST_ADDRESS, high=_LAST_ADDRESS)

    def _number(self, routine: Routine, text: str) -> int | None:
        if text in self._program.symbols:
            return self._program.symbols[text]
        try:
            return int(text, 0)
        except ValueError:
            value = self._program.sources.constants.value(text)
        if value is None:
            self._unknown(routine, text)
        return value

    def _unknown(self, routine: Routine, name: str) -> None:
        """A name that is like none of the program's is taken for prose, as in `needs: nothing`."""
        symbols = self._program.symbols
        if routine.path and is_library(self._program, routine.path):
            return  # an older copy may lack a name that the kit's rules use
        if name not in symbols and (meant := header_rules.closest(name, symbols)):
            self._not_understood(routine, name, meant)

    def _not_understood(self, routine: Routine, written: str, meant: str) -> None:
        message = tr(
            "`{written}`, in the header of {routine}, is not understood, and so is not checked",
            written=written,
            routine=routine.name,
        )
        self._warn(routine, message, tr("did you mean `{meant}`?", meant=meant))

    def _warn(self, routine: Routine, message: str, fix: str) -> None:
        assert routine.path is not None
        place = self._program.sources.place(routine.path, routine.line)
        effect = tr("a call that breaks the rule goes unnoticed")
        self._findings.append(Finding("unclear-header", "warning", place, message, effect, fix))


def table_of(program: Program) -> RuleTable:
    """With the ends of the program's labels and of each memory, which copies should keep within."""
    ends = [(area << 24) + size for area, (_, size) in MEMORIES.items()]
    ends += [(hw.ROM << 24) + len(program.rom), *(section.end for section in program.sections)]
    subjects, entries, _ = book_of(program)
    rules = [entry.rule for entry in entries]
    return RuleTable(subjects, rules, [*ends, hw.USER_STACK, *program.labels.values()])
