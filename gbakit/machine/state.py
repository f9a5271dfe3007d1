"""The whole console as one block of memory, which Python and compiled code both see."""

from typing import Any

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.chips.apu import Apu
from gbakit.machine.chips.debug_port import DebugPort
from gbakit.machine.chips.dma import Dma
from gbakit.machine.chips.gpio import Gpio
from gbakit.machine.chips.irq import Irq
from gbakit.machine.chips.keypad import Keypad
from gbakit.machine.chips.lcd import Lcd
from gbakit.machine.chips.rtc import Rtc
from gbakit.machine.chips.saves import Save
from gbakit.machine.chips.timers import Timers
from gbakit.machine.memory_map import (
    FEW_WORDS,
    IO_AT,
    MEMORY_SIZE,
    OAM_AT,
    PALETTE_AT,
    ROM_AT,
    VRAM_AT,
)
from gbakit.machine.native import Record, View, array, overlay
from gbakit.machine.records.arrival_tables import Arrivals, Awaited
from gbakit.machine.records.ir import CodeCache, Idle, Translator
from gbakit.machine.records.machine_parts import Beam, Bus, Cpu, Drawing, Run, Scheduler
from gbakit.machine.records.observations import CallStack, Checker, Debugger, Notes, Outline, Output
from gbakit.machine.records.scene_notes import SceneNotes
from gbakit.machine.records.trace_tables import Trace
from gbakit.machine.records.translations import Translations
from gbakit.machine.records.usage_records import RuleBook, Usage
from gbakit.machine.records.write_records import Provenance
from gbakit.machine.video.buffers import Renderer

TRANSFER_SIZE = 1 << 16


class State(Record):
    """The fields from `clock` up to the ROM's port in `bytes` are the console, and in a snapshot.

    The rest belong to the host, and no result depends on them. What every instruction uses comes
    first, where the host's CPU reaches it with short offsets.
    """

    translator: Translator
    run: Run
    idle: Idle
    drawing: Drawing
    rom_size: int

    clock: int
    cpu: Cpu
    scheduler: Scheduler
    irq: Irq
    lcd: Lcd
    timers: Timers
    dma: Dma
    apu: Apu
    keypad: Keypad
    debug_port: DebugPort
    bus: Bus
    call_stack: CallStack
    notes: Notes
    usage: Usage
    provenance: Provenance
    scene: SceneNotes
    renderer: Renderer
    picture: Any = array(np.uint16, hw.HEIGHT * hw.WIDTH)
    beam: Beam
    save: Save
    gpio: Gpio
    rtc: Rtc
    arrivals: Arrivals
    marks: Any = array(np.uint8, ROM_AT + 4 * (FEW_WORDS + 1))
    marks16: Any = overlay("marks", 0, np.uint16, ROM_AT // 2 + 2)
    marks32: Any = overlay("marks", 0, np.uint32, ROM_AT // 4 + 1)
    marks64: Any = overlay("marks", 0, np.int64, (ROM_AT // 4 + FEW_WORDS + 1) // 2)
    bytes: Any = array(np.uint8, MEMORY_SIZE)
    halves: Any = overlay("bytes", 0, np.uint16, MEMORY_SIZE // 2)
    words: Any = overlay("bytes", 0, np.uint32, MEMORY_SIZE // 4)
    io: Any = overlay("bytes", IO_AT, np.uint16, hw.IO_SIZE // 2)
    palette: Any = overlay("bytes", PALETTE_AT, np.uint16, hw.PALETTE_SIZE // 2)
    oam: Any = overlay("bytes", OAM_AT, np.uint16, hw.OAM_SIZE // 2)
    vram: Any = overlay("bytes", VRAM_AT, np.uint8, hw.VRAM_SIZE)
    vram16: Any = overlay("bytes", VRAM_AT, np.uint16, hw.VRAM_SIZE // 2)
    vram32: Any = overlay("bytes", VRAM_AT, np.uint32, hw.VRAM_SIZE // 4)

    checker: Checker
    debugger: Debugger
    output: Output
    outline: Outline
    rule_book: RuleBook
    awaited: Awaited
    transfer: Any = array(np.uint8, TRANSFER_SIZE)  # bytes on their way to or from the host
    cache: CodeCache
    translations: Translations
    trace: Trace


class Video(View, of=State):
    """All that the renderer can reach."""

    io: Any
    palette: Any
    oam: Any
    vram: Any
    vram16: Any
    vram32: Any
    renderer: Renderer
    picture: Any
