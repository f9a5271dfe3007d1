"""`IncidentContext`: what a check can ask about an incident, and how it makes its finding."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from gbakit import hardware as hw
from gbakit.base.findings import Finding, Severity
from gbakit.base.language import tr
from gbakit.base.place import Place
from gbakit.checks.code_reader import CodeReader
from gbakit.machine import bios, incidents
from gbakit.machine.machine import Machine
from gbakit.machine.stops import RETURN_TO_HOST
from gbakit.program import Program
from gbakit.program.copies import original_address
from gbakit.program.instructions import Instruction, register_name

_MOST_CALLERS = 8
_NEAR_LABEL = 0x1000


class DmaRegisters(NamedTuple):
    """A channel's registers, as they were last written."""

    source: int
    destination: int
    control: int

    @property
    def is_on(self) -> bool:
        return bool(self.control & 0x8000)

    @property
    def asks_for_interrupt(self) -> bool:
        return bool(self.control & 0x4000)

    @property
    def starts_at_once(self) -> bool:
        return not self.control & 0x3000

    @property
    def source_goes_up(self) -> bool:
        return not self.control & 0x0180


def listed(items: Iterable[str]) -> str:
    """Such as `a, b and c`."""
    *others, last = items
    return tr("{others} and {last}", others=", ".join(others), last=last) if others else last


def listed_registers(registers: Iterable[int]) -> str:
    return listed(map(register_name, sorted(registers)))


def number(value: int) -> str:
    """In the form that the user most likely wrote it in."""
    if value >= 0xFFFFFF00:
        return str(value - (1 << 32))
    return str(value) if value < 0x100 else f"{value:#06x}" if value < 0x10000 else f"{value:#010x}"


class IncidentContext:
    """An incident, with the machine stopped just after it. Addresses of Thumb code are odd."""

    def __init__(self, program: Program, machine: Machine, incident: incidents.Incident) -> None:
        self.program, self.machine = program, machine
        self.code = CodeReader(program, machine)
        self.kind, self.pc = incident.kind, incident.pc
        self.address, self.size = incident.address, incident.size
        self.value, self.channel = incident.value, incident.channel
        self.frame, self.status = incident.frame, incident.status
        self.jump_site, self.jump_target = incident.jump_site, incident.jump_target
        self.registers, self.depth = incident.registers, incident.depth
        self.fingerprint = incident.fingerprint
        #: The innermost call. Outside every call it is all zeros, but for the calls made from it.
        self.call = incident.calls[0]
        #: The calls that have not returned, the innermost first.
        self.calls = incident.calls[: self.depth]

    @property
    def instruction(self) -> Instruction:
        return self.code.at(self.pc)

    @property
    def by_dma(self) -> bool:
        return self.channel >= 0

    @property
    def by_cpu(self) -> bool:
        """Whether the instruction itself made the access, and not DMA or the BIOS for it."""
        is_own = not self.by_dma and self.registers[hw.PC] >= hw.BIOS_SIZE
        return is_own and self.instruction.kind != "swi"

    def access_message(self, by_cpu: str, by_other: str, /, **arguments: object) -> str:
        """One of two templates. In the second, `{actor}` names the DMA channel or the BIOS call."""
        if self.by_cpu:
            return tr(by_cpu, **arguments)
        actor = f"DMA {self.channel}" if self.by_dma else self.bios_call_name(self.pc)
        return tr(by_other, actor=actor, **arguments)

    @property
    def routine(self) -> str:
        """The name of the routine that the innermost call went to."""
        if not self.depth:
            return self.place(self.pc).routine or self.routine_name(hw.ROM << 24)
        return self.routine_name(self.call.target)

    @property
    def is_in_main(self) -> bool:
        """Whether no call is under way, but for start-up code's."""
        return not self.depth or self.routine == "main"

    def routine_body(self) -> list[Instruction]:
        """The instructions of the routine that is running."""
        code, call = self.code, self.call
        entry = code.reachable(call.target if self.depth else hw.ROM << 24)
        later = code.reachable(call.first_site) if call.first_site else []
        return list(dict.fromkeys([*entry, *later, *code.leading_to(self.pc), self.instruction]))

    def label_on(self, address: int) -> str:
        """The label that is exactly at an address; empty if there is none."""
        found = self.program.label_at(address & ~1)
        return found[0] if found and not found[1] else ""

    def _original(self, address: int) -> int:
        return original_address(self.program, address, self.code.read)

    def routine_name(self, entry: int) -> str:
        return self.label_on(self._original(entry)) or tr(
            "routine {address:#010x}", address=entry & ~1
        )

    def bios_call_name(self, site: int) -> str:
        called = self.code.at(site).bios_call
        if called is None:
            return "BIOS"
        return bios.CALLS[called].name if called in bios.CALLS else f"`swi {called:#04x}`"

    def io(self, offset: int) -> int:
        """A register as it was last written."""
        return self.machine.io(offset)

    @property
    def video_mode(self) -> int:
        return self.io(hw.DISPCNT) & 7

    def dma(self, channel: int) -> DmaRegisters:
        start = hw.DMA0SAD + 12 * channel
        source, destination = (self.io(at) | (self.io(at + 2) << 16) for at in (start, start + 4))
        return DmaRegisters(source, destination, self.io(start + 10))

    def named(self, address: int) -> str:
        """An address, with a label such as `score` or `table+8` if one is near."""
        found = self.program.label_at(address)
        if found is None or found[1] > _NEAR_LABEL:
            return f"{address:#010x}"
        label = f"{found[0]}+{found[1]}" if found[1] else found[0]
        return f"{address:#010x} ({label})"

    def place(self, pc: int) -> Place:
        """The line of an instruction, or else its address and disassembly."""
        address, thumb = pc & ~1, bool(pc & 1)
        place = self.program.place(self._original(pc) & ~1, thumb)
        if address < hw.BIOS_SIZE or (place.line and place.text):
            return place
        in_memory = self.program.disassembly(bytes(self.code.read(address, 4)), address, thumb)
        return replace(place, text=lambda: place.text or in_memory())

    def error(self, name: str, message: str, effect: str, fix: str, at: int = 0) -> Finding:
        return self.finding("error", name, message, effect, fix, at)

    def warning(self, name: str, message: str, effect: str, fix: str, at: int = 0) -> Finding:
        return self.finding("warning", name, message, effect, fix, at)

    def finding(
        self, severity: Severity, name: str, message: str, effect: str, fix: str, at: int = 0
    ) -> Finding:
        """A finding at the incident's instruction, or `at` the one that caused it."""
        at, sites = at or self.pc, self._callers()
        if at < hw.BIOS_SIZE and sites:
            at = sites[0]
        if sites and at == sites[0]:
            del sites[0]
        stack = tuple(self.place(site) for site in sites[:_MOST_CALLERS])
        return Finding(name, severity, self.place(at), message, effect, fix, self.frame, stack)

    def forget_calls(self) -> None:
        """The calls under way are not those that led to the place of the finding."""
        self.calls = []

    def _callers(self) -> list[int]:
        """Without the BIOS, the host, start-up code's call of `main`, and a recursion's repeats."""
        if self.by_dma and not self.dma(self.channel).starts_at_once:
            return []  # the transfer was ordered some time ago
        main = self.program.symbols.get("main")
        sites = [
            call.site
            for call in self.calls
            if hw.BIOS_SIZE <= call.site < RETURN_TO_HOST
            and not (call.kind == incidents.ROUTINE and (call.target & ~1) == main)
        ]
        return [site for site, _ in groupby(sites)]
