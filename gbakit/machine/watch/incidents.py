"""Keeps a record of each odd thing that the program does, once for each kind and place."""

from gbakit import hardware as hw
from gbakit.machine.chips import clock
from gbakit.machine.cpu import status
from gbakit.machine.cpu.unicorn import registers
from gbakit.machine.native import compiled, wide
from gbakit.machine.state import INCIDENT, State
from gbakit.machine.watch import state as watch


@compiled
def culprit(m: State) -> int:
    """The instruction to blame: for DMA the one that started it, for the BIOS its caller."""
    if m.channel >= 0:
        return m.dma[m.channel].site
    if m.pc < hw.BIOS_SIZE:
        for depth in range(m.depth, max(0, m.depth - 4), -1):
            call = m.calls[depth % watch.MOST_CALLS]
            if call.kind == watch.INTERRUPT:
                break
            if call.kind == watch.BIOS_CALL:
                return wide(call.site)
    return m.pc


@compiled
def _is_new(m: State, key: int) -> bool:
    index = key * 0x9E3779B1 >> 16 & watch.SEEN_SIZE - 1
    while m.seen[index]:
        if m.seen[index] == key:
            return False
        index = index + 1 & watch.SEEN_SIZE - 1
    if m.seen_count >= watch.SEEN_SIZE // 2:
        return False
    m.seen[index] = key
    m.seen_count += 1
    return True


@compiled
def report(m: State, kind: int, address: int, size: int, value: int) -> None:
    """Record an incident at the running instruction, and stop for the host after this segment."""
    if m.checking:
        pc = culprit(m)
        report_at(m, kind, pc, pc, address, size, value)


@compiled
def report_at(m: State, kind: int, key: int, pc: int, address: int, size: int, value: int) -> None:
    """The same at any instruction, once for each key of up to 56 bits."""
    if not m.checking or m.incident_count == watch.MOST_INCIDENTS:
        return
    if not _is_new(m, kind + 1 << 56 | key):
        return
    incident, r = m.incidents[m.incident_count], registers(m)
    m.incident_count += 1
    incident.kind, incident.pc, incident.channel, incident.frame = kind, pc, m.channel, m.frame
    incident.address, incident.size, incident.value = address, size, value
    incident.status, incident.depth = status.current(m), m.depth
    incident.jump_site, incident.jump_target = m.notes.jump_site, m.notes.jump_target
    for index in range(15):
        incident.registers[index] = r[index]
    incident.registers[15] = m.pc
    for index in range(min(m.depth + 1, watch.CALLS_KEPT)):
        incident.calls[index] = m.calls[(m.depth - index) % watch.MOST_CALLS]
    clock.announce(m, INCIDENT)
