"""Turns the machine's incidents into findings, and drops duplicates and mere consequences."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from gbakit.base.findings import Finding
from gbakit.checks.static_analysis import analyse
from gbakit.machine import incidents
from gbakit.machine.machine import Machine
from gbakit.program import Program

if TYPE_CHECKING:
    from gbakit.checks.incident_context import IncidentContext
    from gbakit.checks.lasting_places import LastingPlace
    from gbakit.checks.picture.known_reviews import Reviews

Accepts = Callable[[Finding, "LastingPlace"], bool]

MOST_OF_A_NAME = 10
MOST_OF_A_SEVERITY = 40

# The check for each kind of incident. Its module is imported when it is first needed.
_CHECKS = {
    incidents.MISALIGNED_LOAD: "memory_access.misaligned",
    incidents.MISALIGNED_STORE: "memory_access.misaligned",
    incidents.UNMAPPED_LOAD: "memory_access.unmapped",
    incidents.UNMAPPED_STORE: "memory_access.unmapped",
    incidents.ROM_STORE: "memory_access.rom_store",
    incidents.WIDE_SAVE_ACCESS: "memory_access.wide_save_access",
    incidents.UNWRITTEN_LOAD: "unwritten_memory.read",
    incidents.VIDEO_BYTE: "drawing.byte_store",
    incidents.OFF_SCREEN: "drawing.off_screen",
    incidents.OFF_THE_SIDE: "drawing.off_the_side",
    incidents.AMONG_SPRITES: "drawing.among_sprites",
    incidents.HIDDEN_PICTURE: "hidden_picture.hidden",
    incidents.WRITE_ONLY_LOAD: "io_access.write_only",
    incidents.READ_ONLY_STORE: "io_access.read_only",
    incidents.UNBALANCED_STACK: "stack_use.unbalanced",
    incidents.STACK_OVERFLOW: "stack_use.overflow",
    incidents.LOST_RETURN: "returns.lost",
    incidents.BAD_RETURN: "returns.misdirected",
    incidents.STALE_RETURN: "returns.misdirected",
    incidents.SKIPPED_RETURN: "returns.skipped",
    incidents.WRONG_STATE_RETURN: "returns.wrong_state",
    incidents.CHANGED_REGISTERS: "contracts.changed",
    incidents.NOT_CODE: "flow.not_code",
    incidents.NOTHING_TO_RUN: "flow.nothing_to_run",
    incidents.UNDEFINED_INSTRUCTION: "flow.undefined",
    incidents.BIOS_CALLED: "bios_calls.called",
    incidents.DIVISION_BY_ZERO: "bios_calls.division_by_zero",
    incidents.BAD_HANDLER: "interrupt_chain.bad_handler",
    incidents.UNACKNOWLEDGED: "interrupt_chain.unacknowledged",
    incidents.SLEEPING: "waits.sleeping",
    incidents.POLLING: "waits.polling",
    incidents.OVERRUN: "frame_overrun.late_steps",
    incidents.HANDLER_OVERRUN: "frame_overrun.late_handler",
    incidents.PAST_THE_EDGE: "drawing.past_the_edge",
    incidents.FILL_FROM_ROM: "memory_access.fill_from_rom",
    incidents.STACK_CREEPS: "stack_use.creeps",
    incidents.FLAGS_NOT_SET: "loop_flags.not_set",
    incidents.SPILT_ATTRIBUTE: "picture.spilt_values.attribute",
    incidents.UNSAFE_LZ77: "picture.spilt_values.unsafe_lz77",
    incidents.SUSPECT: "static_findings.reached",
    incidents.RULE_BROKEN: "usage.call_order.rule_broken",
    incidents.UNHEARD: "usage.silence.unheard",
    incidents.SAMPLE_PLAYED: "usage.silence.sample_played",
    incidents.BUTTONS_READ: "usage.button_tests.read",
    incidents.DMA_COUNT_SPILLS: "usage.transfers.count_spills",
    incidents.DMA_TO_ONE_PLACE: "usage.transfers.to_one_place",
    incidents.READS_PAST: "usage.transfers.past_the_end",
    incidents.WRITES_PAST: "usage.transfers.past_the_end",
    incidents.DMA_RUNS_ON: "usage.repeating_dma.runs_on",
    incidents.DMA_NOT_RESTARTED: "usage.repeating_dma.not_restarted",
    incidents.DMA_NOT_STARTED: "usage.transfers.not_started",
    incidents.ODD_HBLANK_DMA: "usage.repeating_dma.odd_hblank",
    incidents.SOUND_STORE_LOST: "usage.silence.store_lost",
    incidents.STARVED: "usage.handlers.starved",
    incidents.HANDLER_STUCK: "usage.handlers.stuck",
    incidents.INTERRUPT_UNSERVED: "usage.handlers.unserved",
    incidents.TIMER_UNSTARTED: "usage.handlers.timer_unstarted",
    incidents.FATAL_LINE: "crashes.fatal_line",
}

_BLANK_SCREEN, _BAD_ARGUMENT = "nothing-displayed", "wrong-argument"
# After an error of one of these names the CPU is lost, and whatever it does next means nothing.
_FATAL = frozenset(
    "return-address-lost bad-return wrong-pop wrong-state runs-into-data bad-jump "  # noqa: SIM905
    "undefined-instruction stack-overflow wrong-swi no-interrupt-handler".split()
)
# What a wrong count, position or pointer leads to, besides `off-screen`.
_BAD_ADDRESSES = frozenset(
    "zero-address unmapped-address misaligned-load misaligned-store "  # noqa: SIM905
    "store-to-rom wide-save-access".split()
)
# In a routine of the library, these come of what the program gave it or left undone.
_CALLERS_FAULTS = _BAD_ADDRESSES | {"endless-wait", "unwritten-read", "no-interrupt-handler"}
# What else an error of each name would bring about.
_CONSEQUENCES = {
    "crash": {"crash", "endless-wait", "nothing-displayed", "frame-overrun"},
    "unbalanced-stack": {"unbalanced-stack", "register-changed", *_FATAL} - {"wrong-swi"},
    "interrupt-not-acknowledged": {"endless-wait", "frame-overrun", "nothing-displayed"},
    "endless-wait": {"nothing-displayed"},
    "division-by-zero": {"nothing-displayed"},
    "flags-not-set": {"endless-wait", "off-screen"},
    "register-destroyed": {"off-screen", *_BAD_ADDRESSES},
    "data-not-copied": {"data-not-copied"},
    "missing-call": {"oam-not-copied", "too-many-sprites"},
}
# The same, whatever the severity.
_ECHOES = {
    "interrupt-not-acknowledged": {"handler-takes-all-time"},
    "endless-wait": {"handler-takes-all-time", "interrupt-never-comes", "timer-not-started"}
    | {"missing-call", "dma-runs-on"},
    "missing-call": {"never-heard"},
    "mistimed-call": {"mistimed-call"},
    "wrong-argument": {"never-heard", "copy-past-end", "dma-count"}
    | {"dma-not-restarted", "dma-not-started", "dma-runs-on"},
    "dma-not-restarted": {"dma-runs-on"},
    "never-heard": {"timer-not-started"},
}


class CheckerState(NamedTuple):
    """All that a checker remembers."""

    findings: tuple[Finding, ...]
    explained: frozenset[str] = frozenset()  # names that would only repeat an earlier finding
    is_lost: bool = False
    reviews: "Reviews | None" = None  # of the display's set-up


class Checker:
    """The findings of one console."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.survey, findings = analyse(program)
        self.state = CheckerState(findings)
        #: A finding that this accepts is left out: it hides no other, and the checks go on.
        self.accepts: Accepts | None = None

    def handle_incidents(self, machine: Machine) -> None:
        """Run the checks on the incidents that stopped the machine."""
        from gbakit.checks.incident_context import IncidentContext

        for incident in _in_order(machine.checking.take_incidents()):
            if self.state.is_lost:
                break
            ctx = IncidentContext(self._program, machine, incident)
            if incident.kind == incidents.REVIEW:
                self._review(ctx)
                continue
            if finding := _check_for(incident.kind)(ctx):
                finding = _root_cause(ctx, finding) or finding
                if finding.name in _CALLERS_FAULTS and finding.stack:
                    from gbakit.checks.usage.blame import out_of_library

                    finding = out_of_library(ctx, finding)
                if not self._is_accepted(finding, ctx):
                    self._add(finding)
        self.resume(machine, self.state)

    def _is_accepted(self, finding: Finding, ctx: "IncidentContext") -> bool:
        if self.accepts is None or finding.name in self.state.explained:
            return False
        from gbakit.checks.lasting_places import lasting_place

        return self.accepts(finding, lasting_place(finding, ctx))

    def _review(self, ctx: "IncidentContext") -> None:
        """Judge the display's set-up, unless it is known already why nothing shows."""
        from gbakit.checks.picture.known_reviews import Reviews, reviewed

        names = self.state.explained.union(finding.name for finding in self.state.findings)
        known = self.state.reviews or Reviews()
        if ctx.machine.in_host_call or (_BLANK_SCREEN in names and not known.closed):
            return
        findings, reviews = reviewed(ctx, known)
        named = {
            _where(finding) for finding in self.state.findings if finding.name == _BAD_ARGUMENT
        }
        for finding in findings:
            if _where(finding) not in named and not self._is_accepted(finding, ctx):
                self._add(finding)
        explained = self.state.explained.union([_BLANK_SCREEN] if findings else [])
        self.state = self.state._replace(reviews=reviews, explained=explained)

    def _add(self, new: Finding) -> None:
        findings, explained = self.state.findings, self.state.explained
        is_error = new.severity == "error"
        alike = [old for old in findings if (old.name, old.severity) == (new.name, new.severity)]
        is_repeat = new.name in explained or any(_where(old) == _where(new) for old in alike)
        as_severe = sum(old.severity == new.severity for old in findings)
        is_fatal = is_error and new.name in _FATAL
        has_room = len(alike) < MOST_OF_A_NAME and as_severe < MOST_OF_A_SEVERITY
        if not is_repeat and (has_room or is_fatal or new.name == "crash"):
            findings += (new,)
        if is_error or new.name in ("unbalanced-stack", "missing-call"):
            explained = explained.union(_CONSEQUENCES.get(new.name, ()))
        explained = explained.union(_ECHOES.get(new.name, ()))
        self.state = self.state._replace(findings=findings, explained=explained, is_lost=is_fatal)

    def resume(self, machine: Machine, state: CheckerState) -> None:
        """Go on from what a checker remembered."""
        self.state = state
        machine.checking.enable(not state.is_lost)

    def start_late(self, machine: Machine) -> None:
        """On a snapshot of a console without checks, whose earlier calls and writes are unknown."""
        machine.provenance.start()
        self.resume(machine, CheckerState((), frozenset({"missing-call"})))

    def power_cycled(self, machine: Machine) -> None:
        self.resume(machine, CheckerState(self.state.findings))

    @contextmanager
    def host_call(self, machine: Machine) -> Iterator[None]:
        """Around a call by the host, after which the CPU is put back on its way."""
        before = self.state
        self.resume(machine, CheckerState(before.findings))
        try:
            yield
        finally:
            # A program whose routines are tried one by one need not show what they draw.
            explained = before.explained | {"nothing-displayed", "missing-call"}
            self.resume(machine, before._replace(findings=self.state.findings, explained=explained))


@cache
def _check_for(kind: int) -> Callable[["IncidentContext"], Finding | None]:
    module, name = _CHECKS[kind].rsplit(".", 1)
    return getattr(import_module(f"gbakit.checks.{module}"), name)


def _root_cause(ctx: "IncidentContext", finding: Finding) -> Finding | None:
    """A mistake that has no incident of its own, and shows only by the finding that it leads to."""
    is_error = finding.severity == "error"
    if finding.name == "unmapped-address" and ctx.by_dma:
        from gbakit.checks.usage import repeating_dma

        if cause := repeating_dma.ran_off_the_rom(ctx, finding):
            return cause
    if not is_error and finding.name != "off-screen":
        return None
    from gbakit.checks import destroyed_registers, flow

    if is_error and (cause := flow.copy_in_other_state(ctx)):
        return cause
    if not ctx.program.elf:
        return flow.entered_in_other_state(ctx) if is_error else None
    if finding.name == "off-screen" or (is_error and finding.name in _BAD_ADDRESSES):
        return destroyed_registers.by_routine(ctx, finding)
    return None


def _where(finding: Finding) -> object:
    """A line of a macro or of `.rept` is one place, however many instructions it makes."""
    place = finding.place
    return (place.path, place.line) if place.line else place.address


def _in_order(found: list[incidents.Incident]) -> list[incidents.Incident]:
    """Running on into data is foreseen, and so recorded before what the code up to it does."""
    if len(found) < 2:
        return found
    ahead = [one for one in found if one.kind == incidents.NOT_CODE and one.size]
    edge = ahead[0].address if ahead else 1 << 32
    return sorted(found, key=lambda one: one.pc >= edge or one in ahead)
