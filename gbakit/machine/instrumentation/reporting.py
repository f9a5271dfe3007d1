"""Keeps a record of each odd thing that the program does, once for each kind and place."""

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.core import scheduler, status
from gbakit.machine.core.unicorn import registers
from gbakit.machine.incidents import CALLS_KEPT, MOST_CALLS
from gbakit.machine.native import compiled, inline, wide
from gbakit.machine.records.observations import DISMISSED_SIZE, MOST_INCIDENTS, SEEN_SIZE
from gbakit.machine.state import State
from gbakit.machine.stops import INCIDENT

MIXER = 0x2545F4914F6CDD1D


@compiled
def _caller_of_bios(m: State) -> int:
    for depth in range(m.call_stack.depth, max(0, m.call_stack.depth - 4), -1):
        call = m.call_stack.calls[depth % MOST_CALLS]
        if call.kind == incidents.INTERRUPT:
            break
        if call.kind == incidents.BIOS_CALL:
            return wide(call.site)
    return m.cpu.pc


@inline
def culprit(m: State) -> int:
    """The instruction to blame: for DMA the one that started it, for the BIOS its caller."""
    if m.dma.active >= 0:
        return m.notes.dma_sites[m.dma.active]
    return _caller_of_bios(m) if m.cpu.pc < hw.BIOS_SIZE else m.cpu.pc


@inline
def _seen_as(kind: int, key: int) -> int:
    return ((kind + 1) << 56) | key


@inline
def _home(key: int) -> int:
    """Where the search of `Notes.seen` begins. The top of a product depends on all of the key."""
    return ((key * MIXER) >> 48) & (SEEN_SIZE - 1)


@compiled
def _is_new(m: State, key: int) -> bool:
    index = _home(key)
    while m.notes.seen[index]:
        if m.notes.seen[index] == key:
            return False
        index = (index + 1) & (SEEN_SIZE - 1)
    if m.notes.seen_count >= SEEN_SIZE // 2:
        return False
    m.notes.seen[index] = key
    m.notes.seen_count += 1
    return True


@inline
def _mixed(total: int, value: int) -> int:
    total = (total + value) * MIXER
    return total ^ ((total >> 32) & hw.WORD)


@inline
def _is_dismissed(m: State, fingerprint: int) -> bool:
    index = fingerprint & (DISMISSED_SIZE - 1)
    while m.checker.dismissed[index] and m.checker.dismissed[index] != fingerprint:
        index = (index + 1) & (DISMISSED_SIZE - 1)
    return m.checker.dismissed[index] != 0


@compiled
def report(m: State, kind: int, address: int, size: int, value: int) -> None:
    """Record an incident at the running instruction, and stop for the host after this segment."""
    if m.checker.enabled:
        pc = culprit(m)
        if m.notes.seen[_home(_seen_as(kind, pc))] == _seen_as(kind, pc):  # as in a loop
            m.checker.reports += 1
        else:
            report_at(m, kind, pc, pc, address, size, value)


@compiled
def report_at(m: State, kind: int, key: int, pc: int, address: int, size: int, value: int) -> None:
    """The same at any instruction, once for each key of up to 56 bits."""
    m.checker.reports += 1
    if not m.checker.enabled or m.checker.incident_count == MOST_INCIDENTS:
        return
    if not _is_new(m, _seen_as(kind, key)):
        return
    call = m.call_stack.calls[m.call_stack.depth % MOST_CALLS]
    fingerprint = _mixed(_mixed(_mixed(_mixed(_mixed(0, kind), pc), address), value), size)
    fingerprint = _mixed(fingerprint, 2 * wide(call.site) + (call.last_site != 0))
    if _is_dismissed(m, fingerprint):
        return
    incident, r = m.checker.incidents[m.checker.incident_count], registers(m)
    m.checker.incident_count += 1
    incident.kind, incident.pc, incident.channel, incident.frame = (
        kind,
        pc,
        m.dma.active,
        m.lcd.frame,
    )
    incident.fingerprint = fingerprint
    incident.address, incident.size, incident.value = address, size, value
    incident.status, incident.depth = status.current(m), m.call_stack.depth
    incident.jump_site, incident.jump_target = m.notes.jump_site, m.notes.jump_target
    for index in range(15):
        incident.registers[index] = r[index]
    incident.registers[15] = m.cpu.pc
    for index in range(min(m.call_stack.depth + 1, CALLS_KEPT)):
        incident.calls[index] = m.call_stack.calls[(m.call_stack.depth - index) % MOST_CALLS]
    scheduler.request_stop(m, INCIDENT)
