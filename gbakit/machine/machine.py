"""The machine as Python sees it: power, runs, memory, registers and snapshots."""

import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.errors import GbakitError, InputError, NotEmulatedError
from gbakit.machine import bios, board, replay, save_file, stops
from gbakit.machine.awaiting import Awaiting
from gbakit.machine.cartridge import Cartridge
from gbakit.machine.checking import Checking
from gbakit.machine.debugging import Debugging
from gbakit.machine.incidents import MOST_CALLS, Call
from gbakit.machine.memory_map import EWRAM_AT, IWRAM_AT
from gbakit.machine.native import loader
from gbakit.machine.provenance import Provenance
from gbakit.machine.records import machine_parts
from gbakit.machine.state import TRANSFER_SIZE
from gbakit.machine.still_picture import VideoMemory, render
from gbakit.machine.survey import Survey
from gbakit.machine.tracing import Tracing

if TYPE_CHECKING:
    from gbakit.machine.pixel_origin import PixelOrigin
    from gbakit.machine.press_sequence import PressSequence

_RAMS = {hw.EWRAM: (EWRAM_AT, hw.EWRAM_SIZE), hw.IWRAM: (IWRAM_AT, hw.IWRAM_SIZE)}


class Machine:
    """One console. Tools reach it through `checking`, `debugging`, `tracing` and `provenance`."""

    def __init__(
        self,
        rom: bytes,
        save: bytes = b"",
        survey: Survey | None = None,
        multiboot: bool = False,
        origin: Path | None = None,
    ) -> None:
        """Without a survey, the machine reports no incident.

        `origin` is the program's file, which the recompiler needs: without it, that is off.
        """
        if len(rom) > hw.ROM_SIZE:
            raise InputError(
                tr("a cartridge holds 32 MiB; this ROM has {size:,} bytes", size=len(rom)),
                name="rom-too-large",
            )
        chip = save_file.chip_for(rom, save)
        self._board = board.take(rom, origin)
        weakref.finalize(self, board.give_back, self._board).atexit = False
        self._numbers = numbers = self._board.numbers
        self._arrays = self._board.arrays
        self._cpu, self._lcd, self._drawing = numbers.cpu, numbers.lcd, numbers.drawing
        self._run, self._call = loader.function("run", 4), self._board.call
        self._survey, self._multiboot = survey, multiboot
        self._replay = replay.Replay(self._board)
        self._sounds = self._arrays["apu"]["started"]
        self.checking = Checking(self._board)
        self.debugging = Debugging(self._board)
        self.awaiting = Awaiting(self._board)
        self.cartridge = Cartridge(self._board, partial(self._replay.settle, weakref.proxy(self)))
        self.tracing = Tracing(self._board)
        self.provenance = Provenance(self._board)
        self._power_on(chip, save)

    @property
    def clock(self) -> int:
        """In cycles. It starts at `stops.POWER_ON`."""
        return self._numbers.clock

    @property
    def frame(self) -> int:
        """How many frames have ended."""
        return self._lcd.frame

    @property
    def pc(self) -> int:
        """The address of the next instruction, with bit 0 set in Thumb state."""
        return self._cpu.pc

    @property
    def asleep(self) -> int:
        """0, or HALTED, STOPPED or CRASHED of `stops`."""
        return self._cpu.asleep

    @property
    def call_depth(self) -> int:
        """How many calls and exceptions have not returned."""
        return self._numbers.call_stack.depth

    @property
    def idle_cycles(self) -> int:
        """Of the last frame, those spent asleep or in a waiting loop."""
        return self._numbers.notes.last_waited

    @property
    def sounds_started(self) -> list[int]:
        """Notes and samples that could be heard, since power-on: on channels 1 to 4, A and B."""
        started: list[int] = self._sounds.tolist()
        return started

    @property
    def lines_drawn(self) -> int:
        """Of the picture under way, as of the last call of `picture`."""
        return self._numbers.beam.drawn

    @property
    def is_between_frames(self) -> bool:
        """Whether this is where a run of whole frames stops."""
        return (
            not self._cpu.single_steps_left and self.clock - self._lcd.frame_start < hw.LINE_CYCLES
        )

    @property
    def in_host_call(self) -> bool:
        """Whether a jump to `stops.RETURN_TO_HOST` stops the run. No snapshot holds this."""
        return bool(self._numbers.run.calling)

    @in_host_call.setter
    def in_host_call(self, value: bool) -> None:
        self._numbers.run.calling = value

    def keep_every_picture(self, keep: bool = True) -> None:
        """Needed by runs that may stop in mid-frame; others draw only their last frame."""
        self._drawing.every_picture = keep

    def wake(self) -> None:
        """End the CPU's sleep."""
        self._cpu.asleep = 0

    def calls(self) -> list[Call]:
        """The calls and exceptions that have not returned, the innermost first."""
        depths = range(self.call_depth, max(0, self.call_depth - MOST_CALLS), -1)
        return [
            Call(*self._arrays["call_stack"]["calls"][depth % MOST_CALLS].tolist())
            for depth in depths
        ]

    def io(self, offset: int) -> int:
        """A halfword register as it was last written, by its offset from 0x04000000."""
        return int(self._arrays["io"][offset >> 1])

    def video_memory(self) -> VideoMemory:
        """The registers, palette, OAM and VRAM as they are now."""
        return VideoMemory(*(self._arrays[name].copy() for name in VideoMemory._fields))

    def _power_on(self, chip: tuple[int, int], save: bytes) -> None:
        image, stored = bios.image(), self._arrays["save"]
        self._arrays["bytes"][: len(image)] = np.frombuffer(image, np.uint8)
        stored["kind"], stored["size"] = chip
        stored["data"][:] = 0xFF
        stored["data"][: len(save)] = np.frombuffer(save, np.uint8)
        if self._survey:
            self._numbers.checker.enabled = 1
            self._survey.install(self._arrays)
        if self._board.survey is not self._survey:
            self._board.survey = self._survey
            self._call("read_contracts")
        self._call("power_on")
        if self._multiboot:  # as the BIOS leaves a program that came over the link cable
            self.write(hw.EWRAM << 24, self._board.rom)
            self.set_register(hw.PC, (hw.EWRAM << 24) + 0xC0)

    def power_cycle(self) -> None:
        """Boot again, keeping only the save and the cartridge's clock."""
        stored = self._arrays["save"]
        chip, save = (int(stored["kind"]), int(stored["size"])), self.save_data()
        clock, shown = self._arrays["rtc"].copy(), self.cartridge.time
        self.restore(b"")
        self._power_on(chip, save)
        self._arrays["rtc"], self.cartridge.time = clock, shown

    def save_data(self) -> bytes:
        """The save memory as a .sav file; empty while the program has shown no chip."""
        stored = self._arrays["save"]
        return bytes(stored["data"][: stored["size"]])

    def run(self, keys: int, frame: int, clock: int) -> int:
        """Run to that frame or cycle and return 0, or stop sooner and return the reasons."""
        if self._drawing.early_draws >= replay.PATIENCE:
            self._replay.note(self, keys, frame)
        if time.monotonic() >= self._board.recompiler.look_at:
            self._board.recompiler.look()
        reasons = self._run(self._board.address, keys, frame, clock)
        if reasons & stops.CODE_FULL:
            self._make_room_for_code()
        return reasons

    def run_sequence(self, clock: int) -> int:
        """Go on with `sequence`, up to that cycle at most. It returns as `run` does."""
        self._replay.forget()
        if time.monotonic() >= self._board.recompiler.look_at:
            self._board.recompiler.look()
        reasons = self._call("run_sequence", self.sequence.address, clock)
        if reasons & stops.CODE_FULL:
            self._make_room_for_code()
        return reasons

    @cached_property
    def sequence(self) -> "PressSequence":
        """Presses that are played with few returns to Python."""
        from gbakit.machine.press_sequence import PressSequence

        return PressSequence(self._board)

    def _make_room_for_code(self) -> None:
        self._board.recompiler.finish()
        self._board.forget_code()

    def refusal(self) -> tuple[GbakitError, int]:
        """What the stop reason NOT_EMULATED was about, and the instruction to blame."""
        run = self._numbers.run
        return _refusal(run.missing, run.missing_detail), run.missing_at

    def picture(self, unfinished: bool = False) -> np.ndarray:
        """A copy of the last whole frame's picture, or of the one that the beam is drawing."""
        self._replay.settle(self)
        self._call("draw_to_beam")
        whole = self._numbers.beam.picture_start < self._lcd.frame_start
        pixels: np.ndarray = (
            self._arrays["picture"] if whole or unfinished else self._arrays["beam"]["shown"]
        )
        return pixels.reshape(hw.HEIGHT, hw.WIDTH).copy()

    def earlier_attributes(self, sprite: int) -> list[list[int]]:
        """Those with which a sprite was in that picture, before OAM was changed in mid-frame."""
        self._replay.settle(self)
        beam = self._arrays["beam"]
        counts = beam["earlier_counts"].ravel()
        kept = beam["earlier_sprites"].reshape(len(counts), -1)[sprite, : counts[sprite]]
        return [[(value >> shift) & 0xFFFF for shift in (0, 16, 32)] for value in kept.tolist()]

    def picture_of_memory(self) -> np.ndarray:
        """What a frame would show if video memory and the registers stayed as they are now."""
        return render(self.video_memory())

    def pixel_origin(self, x: int, y: int) -> "PixelOrigin":
        """Where a pixel would come from if video memory and registers stayed as they are now."""
        from gbakit.machine.pixel_origin import read_probe

        if not (0 <= x < hw.WIDTH and 0 <= y < hw.HEIGHT):
            raise ValueError((x, y))
        now, probe = self.snapshot(), self._arrays["renderer"]["probe"]
        self._call("draw", self.lines_drawn if self.lines_drawn <= y else 0, y)
        probe["is_on"], probe["column"] = 1, x
        self._call("draw", y, y + 1)
        colour = int(self._arrays["picture"][y * hw.WIDTH + x])
        origin = read_probe(probe, colour, *self.video_memory())
        self._board.put_console(now)
        return origin

    def ram(self, address: int) -> memoryview | None:
        """A live view from an address to the end of its work RAM."""
        if (address >> 24) not in _RAMS:
            return None
        at, size = _RAMS[address >> 24]
        return self._arrays["bytes"][at + address % size : at + size].data

    def read(self, address: int, count: int) -> bytes:
        """Memory, with no side effect."""
        view = self.ram(address)
        if view is not None and count <= len(view):
            return bytes(view[:count])
        parts = []
        for start in range(address, address + count, TRANSFER_SIZE):
            wanted = min(TRANSFER_SIZE, address + count - start)
            found = self._call("peek", start, wanted)
            if found < wanted:
                raise InputError(
                    tr("there is no memory at {address:#010x}", address=start + found),
                    name="no-memory",
                )
            parts.append(bytes(self._arrays["transfer"][:wanted]))
        return b"".join(parts)

    def write(self, address: int, data: bytes) -> None:
        """Change memory, all or nothing. A register acts as if the CPU had stored to it."""
        self._replay.settle(self)
        for for_real in (False, True):
            for done in range(0, len(data), TRANSFER_SIZE):
                part = np.frombuffer(data[done : done + TRANSFER_SIZE], np.uint8)
                self._arrays["transfer"][: len(part)] = part
                found = self._call("poke", address + done, len(part), for_real)
                if found < len(part):
                    raise _not_writable(address + done + found)

    def registers(self) -> list[int]:
        """r0 to r14, the address of the next instruction, and CPSR."""
        pc = self._cpu.pc
        status = self._cpu.flags | self._cpu.control | ((pc & 1) * hw.CPSR_THUMB)
        return [*self._arrays["cpu"]["registers"][:15].tolist(), pc & ~1, status]

    def set_status(self, status: int) -> None:
        """Change CPSR, which may bring another mode's registers into view."""
        self._replay.settle(self)
        self._call("set_status", status)
        self._cpu.single_steps_left = 0  # the rest of this segment may be in the other state

    def set_register(self, number: int, value: int) -> None:
        """Change one of r0 to r15."""
        self._replay.settle(self)
        if number < 15:
            self._arrays["cpu"]["registers"][number] = value & 0xFFFFFFFF
        else:
            self._cpu.pc = (value & 0xFFFFFFFF) | 1 if self._cpu.pc & 1 else value & 0xFFFFFFFC
            self._cpu.single_steps_left = self._cpu.pipeline_left = 0

    @contextmanager
    def calling(self, address: int, registers: dict[int, int]) -> Iterator[None]:
        """Inside, a run starts at a routine and stops with RETURNED. Then the CPU is put back.

        It runs in system mode, below the program's stack. Interrupts that were already waiting are
        held back until it is over, so that a short routine's cycles are its own.
        """
        arrays, cpu, irq = self._arrays, self._cpu, self._numbers.irq
        kept = {name: arrays[name].copy() for name in ("cpu", "call_stack")}
        held_back, taken = self.io(hw.IF), irq.taken
        back = stops.RETURN_TO_HOST | (address & 1)
        try:
            self.set_status(hw.SYSTEM_MODE | ((address & 1) * hw.CPSR_THUMB))
            arrays["io"][hw.IF >> 1] = cpu.asleep = cpu.lead = cpu.fetched = 0
            for number, value in ({hw.LR: back, hw.PC: address} | registers).items():
                self.set_register(number, value)
            self.in_host_call = self._drawing.every_picture = True
            self._call("enter_from_host", address, back)
            yield
        finally:
            self.in_host_call = self._drawing.every_picture = False
            for name, record in kept.items():
                arrays[name] = record
            arrays["io"][hw.IF >> 1] |= held_back
            if irq.taken != taken and cpu.asleep == stops.HALTED:
                self.wake()  # the interrupt that it was waiting for has been and gone

    def start_listening(self) -> None:
        """Start the sound log afresh, from the chip as it is."""
        self._call("update_timers")
        self._call("start_listening")

    def take_sound_log(self) -> np.ndarray:
        """The rows logged since the last call, up to the clock, in order of time."""
        self._call("update_timers")
        rows: np.ndarray = self._arrays["output"]["sound_log"][: self._numbers.output.sound_rows]
        self._numbers.output.sound_rows = 0
        return rows[np.argsort(rows[:, 0], kind="stable")]

    def take_prints(self) -> list[str]:
        """The lines printed since the last call."""
        count, self._numbers.output.print_count = self._numbers.output.print_count, 0
        return [self.checking.printed(row) for row in range(count)]

    def snapshot(self) -> bytes:
        """The console's whole state."""
        self._replay.settle(self)
        return self._board.copy_console()

    def restore(self, snapshot: bytes) -> None:
        """Go back to a snapshot of a machine with the same ROM."""
        self._replay.forget()
        self._board.put_console(snapshot)
        self.debugging.paused_at = self._numbers.clock
        self._call("doubt_code")


def _refusal(missing: int, detail: int) -> GbakitError:
    if missing == machine_parts.BIOS_FUNCTION:
        call = f"{detail:#04x}" + (f" ({bios.CALLS[detail].name})" if detail in bios.CALLS else "")
        message = tr("BIOS call {call} is not emulated", call=call)
    elif missing == machine_parts.MEMORY_CONTROL:
        message = tr("turning RAM off ({value:#x} to 0x04000800) is not emulated", value=detail)
    elif missing == machine_parts.CARTRIDGE_DMA:
        message = tr("DMA on the cartridge's request (DMA3CNT_H bit 11) is not emulated")
    elif missing == machine_parts.CLOCK_INTERRUPT:
        message = tr("the interrupt of the cartridge's clock is not emulated")
    else:
        message = tr("Unicorn stopped with error {code}, which is a fault in gbakit", code=detail)
        return GbakitError(message, name="engine-fault")
    return NotEmulatedError(message, name="not-emulated")


def _not_writable(address: int) -> InputError:
    if hw.ROM <= (address >> 24) < hw.SRAM:
        message = tr("{address:#010x} is in the ROM, so it cannot be written", address=address)
    else:
        message = tr("{address:#010x} is not RAM, so it cannot be written", address=address)
    return InputError(message, name="not-writable")
