"""Hands accesses to the registers, and the ends of frames, to the checks of each chip's use."""

from gbakit import hardware as hw
from gbakit.machine import incidents
from gbakit.machine.chips import timers
from gbakit.machine.core import regions
from gbakit.machine.instrumentation import (
    header_checks,
    interrupt_checks,
    reporting,
    sound_checks,
    transfer_checks,
)
from gbakit.machine.native import compiled, inline
from gbakit.machine.state import State


@compiled
def _storing(m: State, offset: int, size: int, value: int) -> None:
    value = (value & regions.ones(size)) << (8 * (offset & 1))
    if offset < hw.DMA0SAD:
        sound_checks.storing(m, offset & ~1, value & 0xFFFF)
        if size == 4:
            sound_checks.storing(m, offset + 2, value >> 16)
    elif offset < hw.DMA_END:
        transfer_checks.storing(m, offset, size, value)
    elif offset >= hw.TM0CNT_L:
        control = value if offset & 2 else value >> 16
        if control & timers.RUNNING:
            m.usage.timers_run |= 1 << ((offset >> 2) & 3)


@compiled
def _loading(m: State, address: int, size: int) -> None:
    offset = address & 0xFFFFFE
    if offset == hw.KEYINPUT:
        m.usage.has_read_keys = 1
        reporting.report(m, incidents.BUTTONS_READ, address, size, 0)
    elif offset == hw.KEYCNT and not m.usage.has_read_keys and not m.notes.writers[offset >> 1]:
        reporting.report(m, incidents.BUTTONS_READ, address, size, 0)
    elif offset < hw.TIMERS_END and not offset & 2:
        m.usage.timers_read |= 1 << ((offset >> 2) & 3)


@inline
def accessing_io(m: State, address: int, size: int, value: int, stores: bool) -> None:
    """An aligned load or store in the I/O region."""
    offset = address & 0xFFFFFF
    if not stores:
        if hw.TM0CNT_L <= offset <= hw.KEYCNT:
            _loading(m, address, size)
    elif hw.SOUND1CNT_L <= offset < hw.TIMERS_END and (m.dma.active < 0 or offset >= hw.DMA0SAD):
        _storing(m, offset, size, value)


@inline
def dma_enabled(m: State, number: int) -> None:
    """A channel that was off has been switched on."""
    if m.checker.enabled:
        sound_checks.dma_enabled(m, number)
        transfer_checks.dma_enabled(m, number)


@compiled
def frame_ended(m: State) -> None:
    """VBlank begins."""
    is_step = m.notes.last_waited > 0 and not m.run.calling
    m.usage.steps += is_step
    header_checks.frame_ended(m, is_step)
    # A program may pace itself with a delay. Given the source, the host tells that from loading.
    may_be_step = is_step or (m.provenance.follows_ram != 0 and not m.run.calling)
    sound_checks.frame_ended(m, may_be_step)
    transfer_checks.frame_ended(m, is_step)
    interrupt_checks.frame_ended(m, is_step, may_be_step)
