"""What the checks know about a program before it runs. It is worked out once for each Program."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from gbakit import hardware as hw
from gbakit import kit
from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.machine import incidents
from gbakit.machine.survey import Survey
from gbakit.program import Program, Routine

DISMISSED = "dismissed"  # with a fingerprint, a question among a program's kept answers
_KINDS = {"arm": incidents.ARM, "thumb": incidents.THUMB, "data": incidents.DATA}
_CARTRIDGE = range(hw.ROM << 24, (hw.ROM << 24) + hw.ROM_SIZE)
_VARIABLES = range(hw.IWRAM << 24, hw.USER_STACK)


class Analysis(NamedTuple):
    """What the machine is told of a program, and the findings that need no run."""

    survey: Survey
    findings: tuple[Finding, ...]


_known: WeakKeyDictionary[Program, Analysis] = WeakKeyDictionary()


def analyse(program: Program) -> Analysis:
    if program not in _known:
        kept = program.kept
        survey = kept.answer("survey", lambda: _survey(program))
        found = () if "no static finding" in kept.answers else _found_in_source(program)
        if not found:
            kept.keep("no static finding", None)
        for question in kept.answers:
            if isinstance(question, tuple) and question[0] == DISMISSED:
                survey.dismiss(question[1])
        _known[program] = Analysis(survey, (*program.findings, *_header(program), *found))
    return _known[program]


def _kept_by(routine: Routine) -> int:
    """A bit for each of r0 to r12 that a routine's header says it leaves alone."""
    if routine.changes is None:
        return 0
    return sum(1 << number for number in set(range(13)) - routine.changes - routine.outputs)


def _found_in_source(program: Program) -> tuple[Finding, ...]:
    from gbakit.checks.usage import address_tests, rule_book

    return (*rule_book.book_of(program).findings, *address_tests.find(program))


def _survey(program: Program) -> Survey:
    from gbakit.checks.usage import rule_book

    survey = _outline(program)
    survey.rule_table = rule_book.table_of(program)
    return survey


def _outline(program: Program) -> Survey:
    from gbakit.checks import crash_routines, static_candidates

    crashes = list(crash_routines.find(program))
    if all(kind == "data" for *_, kind in program.runs):  # no ELF, or a stripped one
        return Survey(suspects=crashes)
    kinds = dict.fromkeys((0, _CARTRIDGE.stop), incidents.UNKNOWN)
    for start, end, kind in program.runs:
        kinds[start] = _KINDS[kind]
        kinds[end] = incidents.DATA if end in _CARTRIDGE else incidents.UNKNOWN
    routines = program.routines if program.sources.files else []
    contracts = [(routine.start, keeps) for routine in routines if (keeps := _kept_by(routine))]
    candidates = crashes + (static_candidates.find(program) if routines else [])
    variables = [s for s in program.sections if s.address in _VARIABLES and s.end in _VARIABLES]
    end = max((section.end for section in variables), default=_VARIABLES.start)
    data = next((s for s in variables if s.name == ".data" and s.has_contents), None)
    first_values = (data.address, program.bytes_at(data.address, data.size)) if data else ()
    return Survey(sorted(kinds.items()), contracts, candidates, end, *first_values)


def _header(program: Program) -> list[Finding]:
    problems = kit.rom_tool().problems(program.rom)
    if not problems:
        return []
    return [
        Finding(
            "bad-header",
            "warning",
            Place(program.path),
            tr("the cartridge header is wrong: {problems}", problems="; ".join(problems)),
            tr("most emulators run it, but a real console stops at its boot screen"),
            tr("run rom.py on the file, as `gbakit build` does"),
        )
    ]
