"""The host's side of a console: its block of memory and its Unicorn.

A few boards are kept when their consoles are dropped. That saves making a Unicorn for the next
console and, if it has the same ROM, translating its code again.
"""

import ctypes
import mmap
import weakref
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from gbakit.machine.chips import gpio
from gbakit.machine.engine import Engine, handlers
from gbakit.machine.memory_map import MEMORY_SIZE, ROM_AT
from gbakit.machine.native import loader
from gbakit.machine.recompiler.policy import Policy
from gbakit.machine.state import State

_ROM_HEAD = gpio.END + 2  # the bytes of the ROM that the cartridge's port can change
_spare: deque["Board"] = deque(maxlen=3)


class Board:
    """A `State` and the engine that runs it.

    `numbers` has the state's records and numbers as attributes; `arrays` has all of it, by name.
    """

    def __init__(self) -> None:
        # Pages of an anonymous mapping cost nothing until they are touched.
        private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        self.memory = mmap.mmap(-1, State.dtype().itemsize, **private)
        self.numbers: Any = State.ctype().from_buffer(self.memory)
        self.arrays: Any = np.frombuffer(self.memory, State.dtype())[0]
        self.address = ctypes.addressof(self.numbers)
        self.rom = b""
        #: What the checks knew of the program as its segments were decoded.
        self.survey: object = None
        self._console = slice(State.offset("clock"), State.offset("bytes") + ROM_AT + _ROM_HEAD)
        self._translator = self.numbers.translator
        self._engine = Engine(self.address, self.address + State.offset("cache", "code"))
        self.recompiler = Policy(self.arrays, self.address)
        weakref.finalize(self, self.recompiler.finish)

    def insert(self, rom: bytes) -> None:
        """Make the state all zeros, but for this ROM and any code translated from it."""
        start, padded = State.offset("bytes") + ROM_AT, len(rom) + -len(rom) % 4
        slots_used = self._translator.slots_used
        if slots_used or self.rom:
            end = State.offset("bytes") + MEMORY_SIZE
            ctypes.memset(self.address, 0, start)
            ctypes.memset(self.address + end, 0, State.offset("cache", "slot_table") - end)
            trace = self.numbers.trace  # its large tables are cleared only when a trace starts
            trace.kinds = trace.notes_reach = 0
        self._translator.unicorn = self._engine.handle
        self._translator.register_file = self._engine.register_file
        self.numbers.rom_size, self._translator.slots_used = padded, slots_used
        self.arrays["cache"]["handlers"][:] = handlers()
        self.memory[start : start + _ROM_HEAD] = _head(rom)
        if rom == self.rom:
            self.call("doubt_code")
        else:
            self.memory[start : start + padded] = rom.ljust(padded, b"\0")
            self.rom = rom
            self.forget_code()

    def call(self, name: str, *arguments: int) -> int:
        """Call an @entry function on this state."""
        return loader.function(name, 1 + len(arguments))(self.address, *arguments)

    def copy_console(self) -> bytes:
        """The part of the state that is the console's."""
        return self.memory[self._console]

    def put_console(self, copy: bytes) -> None:
        """Put such a copy back; an empty one stands for zeros."""
        size = self._console.stop - self._console.start
        self.memory[self._console] = copy or _head(self.rom).rjust(size, b"\0")

    def forget_code(self) -> None:
        """Drop all translated code."""
        if self._translator.slots_used:
            self.call("distrust_code")  # or translations would still stand for their old slots
            self._engine.forget_all()
            self.arrays["cache"]["slot_table"][:] = 0
            self._translator.slots_used = self._translator.last = self._translator.previous = 0
            self._translator.whole = 0


def _head(rom: bytes) -> bytes:
    return rom[:_ROM_HEAD].ljust(_ROM_HEAD, b"\0")


def take(rom: bytes, origin: Path | None = None) -> Board:
    """A board with this ROM in it, and nothing else. It recompiles only with an `origin`."""
    board = None
    for spare in sorted(_spare.copy(), key=lambda spare: spare.rom != rom)[:1]:
        with suppress(ValueError):  # another thread took it
            _spare.remove(spare)
            board = spare
    board = board or Board()
    board.recompiler.insert(rom, origin)
    board.insert(rom)
    return board


def give_back(board: Board) -> None:
    """Its console is gone."""
    _spare.append(board)
