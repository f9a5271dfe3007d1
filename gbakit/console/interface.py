"""What every console offers, whichever emulator is behind it: buttons, time and memory by name."""

from __future__ import annotations

import operator
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_n
from gbakit.base.place import Place
from gbakit.console.button_masks import button_mask
from gbakit.console.cpu_registers import Registers, Returned
from gbakit.errors import InputError, NotEmulatedError, WaitError
from gbakit.program import Program
from gbakit.program.routine_entries import entries

if TYPE_CHECKING:
    from datetime import datetime

    import numpy as np

    from gbakit.checks.accepted_findings import AcceptedFindings
    from gbakit.checks.checker import Accepts
    from gbakit.checks.lasting_places import LastingPlace
    from gbakit.console.display import Cell, Display, SpriteState
    from gbakit.console.screen import Screen
    from gbakit.console.screen_text import TextReader
    from gbakit.machine.still_picture import VideoMemory
    from gbakit.program.values.evaluation import Values
    from gbakit.program.values.syntax import Expression, Target

Where = str | int

_FORMATS = {1: "B", 2: "H", 4: "I"}
_MOST_READERS = 4096


@dataclass(frozen=True)
class Reached:
    """When a routine was first entered, and the call that was under way, if any was."""

    frame: int
    caller: Place | None


@dataclass(frozen=True)
class Snapshot:
    """A moment of one kind of console running one ROM, for `Console.restore`."""

    emulator: str
    rom: bytes = field(repr=False)
    keys: int
    state: Any = field(repr=False)


class Console(ABC):
    """A Game Boy Advance with a program in it, just switched on."""

    emulator: str
    #: How many lines `log` has lost from its start, to bound its length.
    log_dropped = 0

    def __init__(self, program: Program | str | PathLike[str]) -> None:
        self.program = Program.load(program)
        self.build_findings = list(self.program.findings)
        self._keys = 0
        self._earlier_findings: dict[Finding, None] = {}
        self._readers: dict[tuple[Where, int | None, bool | None], Callable[[], Any]] = {}

    # What an emulator supplies.

    @abstractmethod
    def _run(self, frames: int) -> None:
        """Run 1 or more frames, with the buttons of `self._keys` (1 is down) held."""

    @abstractmethod
    def _read(self, address: int, count: int) -> bytes:
        """Memory, with no side effect and no cycles."""

    @abstractmethod
    def _write(self, address: int, data: bytes) -> None:
        """Change memory, in no cycles."""

    @abstractmethod
    def _ram(self, address: int) -> memoryview | None:
        """A live view of the bytes from `address` to the end of its RAM; None to use `_read`.

        Views are kept: after moving a RAM to another buffer, clear `self._readers`.
        """

    @abstractmethod
    def _snapshot(self) -> Any:
        """A copy of the emulator's state."""

    @abstractmethod
    def _restore(self, state: Any) -> None:
        """Go back to what `_snapshot` gave, which must stay usable."""

    @abstractmethod
    def power_cycle(self) -> None:
        """Cut the power and boot again, from frame 0. Only the save and the clock survive."""

    @property
    @abstractmethod
    def frame(self) -> int:
        """Frames finished since power-on. A frame ends as VBlank begins."""

    @property
    @abstractmethod
    def screen(self) -> Screen:
        """The picture of the last frame, as the display showed it."""

    @property
    @abstractmethod
    def registers(self) -> Registers:
        """The CPU's registers now."""

    @property
    @abstractmethod
    def save_data(self) -> bytes:
        """The save memory, as in a .sav file."""

    @property
    @abstractmethod
    def log(self) -> Sequence[str]:
        """The lines that the program printed through mGBA's debug registers since power-on."""

    @property
    @abstractmethod
    def sounds(self) -> int:
        """A count that rises when the program makes a sound."""

    @abstractmethod
    def listen(self) -> None:
        """Start keeping sound for `audio`."""

    @abstractmethod
    def audio(self) -> np.ndarray:
        """The sound since `listen` or the last call: int16, (n, 2), at 32,768 Hz."""

    # What an emulator may supply.

    @property
    def sounds_by_channel(self) -> dict[int | str, int]:
        """`sounds` for each of the channels 1 to 4, "A" and "B"; empty if that is unknown."""
        return {}

    @property
    def findings(self) -> Sequence[Finding]:
        """The mistakes seen so far, in order."""
        return ()

    def call(self, routine: Where, *, within: int = 600, **registers: int) -> Returned:
        """Run one routine with the given registers, for at most `within` frames."""
        message = tr("{emulator} cannot call a routine", emulator=self.emulator)
        raise NotEmulatedError(message, name="cannot-call")

    @property
    def date_time(self) -> datetime:
        """The cartridge's clock. It starts at 2000-01-01 00:00:00, and can be set."""
        raise self._lacks_cartridge()

    @date_time.setter
    def date_time(self, date: datetime) -> None:
        raise self._lacks_cartridge()

    @property
    def rumble(self) -> bool:
        """Whether the cartridge's motor ran during the last frame."""
        raise self._lacks_cartridge()

    def _lacks_cartridge(self) -> NotEmulatedError:
        message = tr(
            "{emulator} does not show the cartridge's clock or its motor", emulator=self.emulator
        )
        return NotEmulatedError(message, name="no-cartridge-port")

    def track(self, routine: Where) -> Callable[[], Reached | None]:
        """A function that says when a routine was first entered, since now or a power cycle."""
        entries(self.program, routine)

        def refuse() -> None:
            message = tr("{emulator} cannot tell which routines run", emulator=self.emulator)
            raise NotEmulatedError(message, name="cannot-track")

        return refuse

    def accept_findings(
        self, accepted: AcceptedFindings, by: str = "", allowed: Collection[str] = ()
    ) -> None:
        """Before it runs: leave out the findings that a project's file lists.

        If that is recording, new ones are added as met `by` this, unless their names are `allowed`.
        """

        def accepts(finding: Finding, place: LastingPlace) -> bool:
            return accepted.accepts(finding, place, "" if finding.name in allowed else by)

        if accepted.is_in_use:
            self._leave_out(accepts)

    def _leave_out(self, accepts: Accepts) -> None:
        from gbakit.checks.lasting_places import lasting_place

        self.build_findings = [f for f in self.build_findings if not accepts(f, lasting_place(f))]

    def close(self) -> None:  # noqa: B027
        """Free the emulator now, without waiting for the garbage collector."""

    # Time.

    def run(self, frames: int = 1) -> None:
        """Run for a number of frames."""
        if frames.__class__ is not int or frames < 0:
            frames = whole_number(frames, "frames")
        if frames:
            self._run(frames)

    def run_until(self, condition: Callable[[], object], within: int = 600) -> int:
        """Run until `condition()` is true, and return the frames that took (0 if it is already)."""
        limit = whole_number(within, "within")
        for frames in range(limit):
            if condition():
                return frames
            self._run(1)
        if condition():
            return limit
        message = tr_n(
            "the condition was still false after {count} frame (frame {frame})",
            "the condition was still false after {count} frames (frame {frame})",
            limit,
            frame=self.frame,
        )
        raise WaitError(message, name="false-condition")

    # Buttons.

    @property
    def keys(self) -> int:
        """The buttons held, as KEYINPUT's bits but with 1 for down."""
        return self._keys

    @keys.setter
    def keys(self, mask: int) -> None:
        self._keys = int(mask) & 0x3FF

    def hold(self, *buttons: str) -> None:
        """Press buttons and keep them down, along with any already held."""
        self._keys |= button_mask(*buttons)

    def release(self, *buttons: str) -> None:
        """Let go of the named buttons, or of all."""
        self._keys &= ~button_mask(*buttons) if buttons else 0

    def tap(self, *buttons: str) -> None:
        """Hold buttons for one frame, then let go of them for one frame."""
        mask = button_mask(*buttons)
        self._keys |= mask
        self._run(1)
        self._keys &= ~mask
        self._run(1)

    # Memory.

    def address(self, where: Where) -> int:
        """The address of a symbol; a number stands for itself."""
        if not isinstance(where, str):
            address = operator.index(where)
        elif not self.program.has_symbol(where) and (place := self._typed_place(where)):
            address = self._values.variable(place).address
        else:
            address = self.program.address(where)
        if not 0 <= address <= 0xFFFF_FFFF:
            message = tr("{address:#x} is not a 32-bit address", address=address)
            raise InputError(message, name="bad-address")
        return address

    def read(self, where: Where, size: int | None = None, *, signed: bool | None = None) -> Any:
        """The number of 1, 2 or 4 bytes at a symbol or address. It has no side effect.

        Without `size`, a variable has the size that the program declares, and all else has 4.
        A compiled one, such as "enemies[2].hp", has its whole type: it may be a float, a list or a
        dictionary, and it has its own sign unless `signed` is given.
        """
        reader = self._readers.get((where, size, signed))
        if reader is None:
            if len(self._readers) >= _MOST_READERS:
                self._readers.clear()
            reader = self._readers[where, size, signed] = self._reader(where, size, signed)
        return reader()

    def write(self, where: Where, value: Any, size: int | None = None) -> None:
        """Store a signed or unsigned number at a symbol or address, sized as by `read`."""
        if size is None and (place := self._typed_place(where)):
            self._values.assign(place, _literal(value))
            return
        size = self._size(where, size)
        bits = 8 * size
        value = operator.index(value)
        if not -(1 << (bits - 1)) <= value < (1 << bits):
            message = tr("{value} does not fit in {bits} bits", value=value, bits=bits)
            raise InputError(message, name="value-too-large")
        self._write(self.address(where), (value % (1 << bits)).to_bytes(size, "little"))

    def read_bytes(self, where: Where, count: int) -> bytes:
        """`count` bytes from a symbol or address on."""
        return self._read(self.address(where), whole_number(count, "count"))

    def write_bytes(self, where: Where, data: bytes) -> None:
        """Store bytes from a symbol or address on."""
        self._write(self.address(where), memoryview(data).tobytes())

    @cached_property
    def _values(self) -> Values:
        from gbakit.program.values.evaluation import Values

        return Values(weakref.proxy(self))

    def _typed_place(self, where: Where) -> Target | None:
        """What a name or an expression is, if the debug information gives its type."""
        program = self.program
        if not isinstance(where, str) or not program.symbol_table.is_compiled:
            return None
        from gbakit.program.values.parsing import parse_value
        from gbakit.program.values.syntax import Name, Target

        place = Name(where, quoted=True) if program.has_symbol(where) else parse_value(where)
        return place if isinstance(place, Target) and self._values.places.place(place) else None

    def _size(self, where: Where, size: int | None) -> int:
        if size is None:
            return self._declared_size(where) if isinstance(where, str) else 4
        if size not in _FORMATS:
            message = tr("size is 1, 2 or 4 bytes, not {size}", size=repr(size))
            raise InputError(message, name="bad-argument")
        return size

    def _declared_size(self, name: str) -> int:
        from gbakit.program.variables import variable_type

        program, address = self.program, self.address(name)
        if name not in program.labels or program.kind_at(address) != "data":
            return 4
        try:
            return variable_type(program, name, address).size
        except InputError as error:
            message = tr("the program leaves the size of {name} unclear: give `size`", name=name)
            raise InputError(message, name=error.name) from None

    def _reader(
        self, where: Where, given_size: int | None, signed: bool | None
    ) -> Callable[[], Any]:
        if given_size is None and (place := self._typed_place(where)):
            own = weakref.proxy(self._values)
            if signed is None:
                return lambda: own.reader(place)()
            weak = weakref.proxy(self)
            return lambda: weak.read(*own.variable(place)[:2], signed=signed)
        size, signed = self._size(where, given_size), bool(signed)
        code: Any = _FORMATS[size]
        address = self.address(where)
        view = self._ram(address)
        if view is not None and len(view) >= size:
            number: Any = view[:size].cast(code.lower() if signed else code)
            return partial(number.__getitem__, 0)
        # A weak reference: a cycle through the cache would keep a dropped console's memory.
        read = weakref.WeakMethod(self._read)
        return lambda: int.from_bytes(read()(address, size), "little", signed=signed)  # type: ignore[misc]

    # What is on the screen.

    def video_memory(self) -> VideoMemory:
        """Copies of the registers, the palettes, OAM and VRAM."""
        import numpy as np

        from gbakit.machine.still_picture import VideoMemory

        areas = (hw.IO, hw.IO_SIZE), (hw.PALETTE, hw.PALETTE_SIZE), (hw.OAM, hw.OAM_SIZE)
        halves = [np.frombuffer(self._read(area << 24, size), "<u2") for area, size in areas]
        vram = np.frombuffer(self._read(hw.VRAM << 24, hw.VRAM_SIZE), np.uint8)
        return VideoMemory._make([*halves, vram])

    def _display(self) -> Display:
        from gbakit.console.display import Display

        return Display(self.video_memory(), lambda: self.screen, self._earlier_attributes)

    def _earlier_attributes(self, sprite: int) -> list[list[int]]:
        """Those that a sprite was drawn with before a change in mid-frame, if they are known."""
        return []

    def sprite(self, number: int) -> SpriteState:
        """An entry of OAM, and whether the last frame showed any of it."""
        return self._display().sprite(operator.index(number))

    def sprites(self, tile: Where | None = None) -> list[SpriteState]:
        """The sprites that can be seen; or those of them with this first tile, or its constant."""
        return self._display().sprites(
            self.program.address(tile) if isinstance(tile, str) else tile
        )

    def map_entry(self, layer: int, column: int, row: int) -> Cell:
        """An entry of a background's map, wherever that is in VRAM."""
        return self._display().map_entry(layer, column, row)

    @cached_property
    def _text_reader(self) -> TextReader:
        from gbakit.console.screen_text import TextReader

        return TextReader(self.program)

    @property
    def screen_text(self) -> str:
        """What can be read of the library's text: 20 lines of 30 characters."""
        return "\n".join(self._text_reader.lines(self._display()))

    def screen_contains(self, text: str) -> bool:
        """Whether a line of that has a text. Any run of spaces is as good as any other."""
        return self._text_reader.contains(self._display(), text)

    # Snapshots.

    def snapshot(self) -> Snapshot:
        """This moment, held buttons included, to come back to any number of times."""
        return Snapshot(self.emulator, self.program.rom, self._keys, self._snapshot())

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot of this console, or of another that runs the same ROM."""
        if not isinstance(snapshot, Snapshot) or snapshot.emulator != self.emulator:
            message = tr("this is not a snapshot of {emulator}", emulator=self.emulator)
            raise InputError(message, name="bad-snapshot")
        if snapshot.rom != self.program.rom:
            message = tr("this snapshot is of another ROM")
            raise InputError(message, name="bad-snapshot")
        self._earlier_findings |= dict.fromkeys(self.findings)
        self._keys = snapshot.keys
        self._restore(snapshot.state)

    @property
    def findings_ever(self) -> list[Finding]:
        """The findings, with those of the build and those that `restore` has undone."""
        return list(dict.fromkeys((*self.build_findings, *self._earlier_findings, *self.findings)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _literal(value: float | str) -> Expression:
    """A number, or the name of an enumerator."""
    from gbakit.program.values.syntax import Decimal, Name, Number

    if isinstance(value, str):
        return Name(value)
    if hasattr(value, "__index__"):
        return Number(operator.index(value), str(value))
    return Decimal(float(value), str(value))


def whole_number(value: int, name: str) -> int:
    """An argument that counts something."""
    if not hasattr(value, "__index__") or value < 0:
        message = tr(
            "{name} must be a whole number, 0 or more, not {value}", name=name, value=repr(value)
        )
        raise InputError(message, name="bad-argument")
    return int(value)
