"""`MGBA`: the libretro core behind the interface of every console."""

from __future__ import annotations

import struct
import weakref
from dataclasses import dataclass, field, replace
from os import PathLike

import numpy as np

from gbakit import hardware as hw
from gbakit.base.colours import from_rgb
from gbakit.base.language import tr
from gbakit.console.cpu_registers import Registers
from gbakit.console.interface import Console
from gbakit.console.screen import Screen
from gbakit.errors import InputError, NotEmulatedError
from gbakit.hardware import HEIGHT, LARGEST_SAVE, WIDTH
from gbakit.mgba.libretro import RGB565, XRGB8888, Core
from gbakit.program import Program

_EWRAM, _IWRAM, _IO, _PALETTE, _VRAM, _OAM, _ROM, _SAVE = (
    region << 24
    for region in (hw.EWRAM, hw.IWRAM, hw.IO, hw.PALETTE, hw.VRAM, hw.OAM, hw.ROM, hw.SRAM)
)
# mGBA's save state: its size before the optional parts, and where it keeps what.
_STATE_SIZE, _STATE_REGISTERS, _STATE_IO = 0x61000, 0x20, 0x400
_BIOS_SHAPE = hw.BIOS_SIZE, b"\xea" * 7, bytes(7)  # its size, and the top two bytes of each vector
_AUDIBLE = 64  # the least step between two samples that is not the tail of mGBA's filter


@dataclass
class _Output:
    """What the program has given out. Apart from the console, so that the core does not hold it."""

    log: list[str] = field(default_factory=list)
    sounds: int = 0
    heard: list[bytes] | None = None
    unchecked: list[bytes] = field(default_factory=list)

    def print(self, category: str, text: str) -> None:
        if category == "GBA Debug":
            self.log.append(text)

    def play(self, samples: bytes) -> None:
        if self.heard is not None:
            self.heard.append(samples)
        if samples[4:] != samples[:-4]:
            self.unchecked.append(samples)
            if len(self.unchecked) > 600:
                self.count_sounds()

    def count_sounds(self) -> int:
        for samples in self.unchecked:
            wave = np.frombuffer(samples, np.int16).astype(np.int32)
            self.sounds += bool(np.abs(wave[2:] - wave[:-2]).max() >= _AUDIBLE)
        self.unchecked.clear()
        return self.sounds


class MGBA(Console):
    """A program running in mGBA's libretro core. It reads no settings and no files of the user's.

    `save` is the content of a .sav file, and `bios` a BIOS image to use in place of mGBA's own.
    `headless` is mGBA's fastest setting: it draws nothing and gives no picture, sound or log.
    """

    emulator = "mGBA"

    def __init__(
        self,
        program: Program | str | PathLike[str],
        *,
        save: bytes | None = None,
        bios: bytes | None = None,
        headless: bool = False,
    ) -> None:
        super().__init__(program)
        if save is not None and len(save) > LARGEST_SAVE:
            message = tr(
                "a save holds at most {most} bytes, not {size}", most=LARGEST_SAVE, size=len(save)
            )
            raise InputError(message, name="not-a-save")
        if bios is not None and (len(bios), bios[3:28:4], bios[2:28:4]) != _BIOS_SHAPE:
            message = tr("mGBA would ignore this BIOS: it must be 16 KiB, and start with 7 `b`")
            raise InputError(message, name="bad-bios")
        self._bios, self._headless = bios, headless
        self._output = _Output()
        self._taken = Core.take()
        self._give_back = weakref.finalize(self, self._taken.give_back)
        self._boot(save or b"")

    @property
    def _core(self) -> Core:
        if not self._give_back.alive:
            message = tr("this console is closed")
            raise InputError(message, name="console-closed")
        return self._taken

    def _boot(self, save: bytes) -> None:
        options = {
            "mgba_use_bios": "OFF" if self._bios is None else "ON",
            "mgba_skip_bios": "ON",
            "mgba_allow_opposing_directions": "yes",
            "mgba_idle_optimization": "Detect and Remove" if self._headless else "Remove Known",
            "mgba_frameskip": str(2**30 if self._headless else 0),
        }
        core = self._core
        self._readers.clear()
        loaded = core.load(self.program.rom, options, self._bios, quiet=self._headless)
        if not loaded or _EWRAM not in core.memory:
            self.close()
            message = tr("mGBA does not take {file} for a GBA ROM", file=self.program.path.name)
            raise InputError(message, name="not-a-rom")
        core.save_memory[: len(save)] = save
        core.on_audio, core.on_log = self._output.play, self._output.print
        self._frame = self._pressed = 0
        self._screen: Screen | None = None

    def close(self) -> None:
        self._readers.clear()
        self._give_back()

    def power_cycle(self) -> None:
        self._output.log.clear()
        self._boot(bytes(self._core.save_memory))

    def _run(self, frames: int) -> None:
        core = self._core
        if self._keys != self._pressed:
            self._pressed = self._keys
            core.press(self._keys)
        self._screen = None
        run_frame = core.run_frame
        if self._headless:  # the yardstick for speed: nothing but the core
            for _ in range(frames):
                run_frame()
                self._frame += 1
            return
        end = self._frame + frames

        def counted() -> bool:
            self._frame += 1
            return self._frame == end

        core.run_until(counted)

    @property
    def frame(self) -> int:
        return self._frame

    @property
    def screen(self) -> Screen:
        self._refuse_headless()
        if self._screen is None:
            self._screen = Screen(self._picture())
        return self._screen

    def _picture(self) -> np.ndarray:
        core = self._core
        if core.picture is None:  # Before the first frame, the display is blank.
            return np.full((HEIGHT, WIDTH), 0x7FFF, np.uint16)
        data, pitch = core.picture
        if core.pixel_format == XRGB8888:
            return from_rgb(np.frombuffer(data, np.uint8).reshape(HEIGHT, -1, 4)[:, :WIDTH, 2::-1])
        rows = np.frombuffer(data, np.uint16).reshape(HEIGHT, pitch // 2)[:, :WIDTH]
        if core.pixel_format == RGB565:
            return (rows >> 11) | ((rows >> 1) & 0x3E0) | ((rows & 31) << 10)
        return ((rows >> 10) & 31) | (rows & 0x3E0) | ((rows & 31) << 10)

    @property
    def registers(self) -> Registers:
        *general, pc, cpsr = struct.unpack_from("<17I", self._core.serialize(), _STATE_REGISTERS)
        fetched_ahead = 2 if cpsr & 0x20 else 4
        return Registers(*[*general, pc - fetched_ahead, cpsr])

    @property
    def save_data(self) -> bytes:
        return bytes(self._core.save_memory[: self._core.save_size])

    @property
    def log(self) -> list[str]:
        self._refuse_headless()
        return self._output.log

    @property
    def sounds(self) -> int:
        """The frames in which anything could be heard: mGBA does not say when a note starts."""
        self._refuse_headless()
        return self._output.count_sounds()

    def listen(self) -> None:
        self._refuse_headless()
        if self._output.heard is None:
            self._output.heard = []

    def audio(self) -> np.ndarray:
        heard = self._output.heard or []
        samples = np.frombuffer(bytearray().join(heard), np.int16).reshape(-1, 2)
        heard.clear()
        return samples

    def _refuse_headless(self) -> None:
        if self._headless:
            message = tr("a headless mGBA gives no picture, sound or log")
            raise NotEmulatedError(message, name="headless")

    def _locate(self, address: int) -> tuple[int, memoryview]:
        """The base of the memory at `address`, and the rest of that memory from there."""
        core = self._core
        base, offset = address & 0xFF00_0000, address & 0xFF_FFFF
        if base == _IO:
            view = memoryview(bytearray(core.serialize()[_STATE_IO : _STATE_IO + hw.IO_SIZE]))
            struct.pack_into("<H", view, hw.KEYINPUT, self._keys ^ 0x3FF)
        elif base == _SAVE:
            view = core.save_memory[:0x10000]
        elif _ROM <= base < _SAVE:
            base, view, offset = _ROM, memoryview(self.program.rom), address % hw.ROM_SIZE
        elif base == _VRAM:
            view, offset = core.memory[base], offset % 0x20000
            offset -= 0x8000 if offset >= len(view) else 0
        elif base in (_EWRAM, _IWRAM, _PALETTE, _OAM):
            view = core.memory[base]
            offset %= len(view)
        else:
            view = memoryview(b"")
        if offset >= len(view):
            message = tr("there is no memory at {address:#010x}", address=address)
            raise InputError(message, name="bad-address")
        return base, view[offset:]

    def _ram(self, address: int) -> memoryview | None:
        return self._locate(address)[1] if _EWRAM <= address < _IO else None

    def _read(self, address: int, count: int) -> bytes:
        data = bytearray()
        while len(data) < count:
            data += self._locate(address + len(data))[1][: count - len(data)]
        return bytes(data)

    def _write(self, address: int, data: bytes) -> None:
        while data:
            base, view = self._locate(address)
            if base == _ROM:
                message = tr(
                    "{address:#010x} is in the ROM, which cannot be written", address=address
                )
                raise InputError(message, name="cannot-set")
            if base == _IO:
                message = tr("mGBA's hardware registers cannot be set from outside")
                raise NotEmulatedError(message, name="cannot-set")
            count = min(len(view), len(data))
            if base in (_PALETTE, _VRAM, _OAM):
                self._write_video(view[:count], data[:count])
            else:
                view[:count] = data[:count]
            address, data = address + count, data[count:]

    def _write_video(self, view: memoryview, data: bytes) -> None:
        """mGBA's renderer keeps its own copies, and loading a state is what refreshes them."""
        view[:] = data
        self._core.unserialize(self._core.serialize()[:_STATE_SIZE])

    def _snapshot(self) -> object:
        core, output = self._core, self._output
        output.count_sounds()
        return (
            core.serialize()[:_STATE_SIZE],
            bytes(core.save_memory),
            self._frame,
            None if self._headless else self.screen,
            replace(output, log=list(output.log), heard=None, unchecked=[]),
        )

    def _restore(self, state: tuple[bytes, bytes, int, Screen | None, _Output]) -> None:
        machine, save, self._frame, self._screen, output = state
        self._core.unserialize(machine)
        self._core.save_memory[:] = save
        self._output.unchecked.clear()
        self._output.log[:], self._output.sounds = output.log, output.sounds
