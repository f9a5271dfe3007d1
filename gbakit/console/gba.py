"""`GBA`: the headless console that scripts, tests and the other tools drive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.checks.checker import Accepts, Checker, CheckerState
from gbakit.console.cpu_registers import Registers, Returned
from gbakit.console.interface import Console, Reached, Where, whole_number
from gbakit.console.screen import Screen
from gbakit.errors import GbakitError, InputError, ProgramError, WaitError
from gbakit.hardware import BIOS_SIZE, FRAME_CYCLES
from gbakit.machine import stops
from gbakit.machine.machine import Machine
from gbakit.machine.still_picture import VideoMemory
from gbakit.machine.stops import NEVER
from gbakit.program import Program
from gbakit.program.routine_entries import entries

if TYPE_CHECKING:
    from datetime import datetime

    import numpy as np

    from gbakit.machine.listener import Listener

# Compiled code comes back to Python this often, which is when Ctrl-C is noticed.
_STRETCH = 64 * FRAME_CYCLES
_SOUND_CHANNELS: tuple[int | str, ...] = (1, 2, 3, 4, "A", "B")
_MOST_LOG_LINES = 100_000
_ARGUMENTS = {f"r{number}": number for number in range(14)} | {"sp": 13}


@dataclass(frozen=True)
class _Moment:
    machine: bytes
    checker_state: CheckerState | None
    log: tuple[str, ...]
    log_dropped: int
    earlier_sounds: tuple[int, ...]
    synth: Any


class GBA(Console):
    """A Game Boy Advance with a program in it, just switched on.

    `program` is a `.s`, `.elf` or `.gba` file. `save` is the bytes of a `.sav` file. No file is
    ever written. With `checks`, mistakes are gathered in `findings`; they change no result.
    Nor does `recompile`, which lets later runs of a busy ROM use code compiled for this computer,
    and what the checks have worked out.
    """

    emulator = "gbakit"

    def __init__(
        self,
        program: Program | str | PathLike[str],
        *,
        checks: bool = True,
        save: bytes | None = None,
        recompile: bool = True,
    ) -> None:
        super().__init__(program)
        if checks and recompile:
            self.program.keep_answers()
        self._checker = Checker(self.program) if checks else None
        survey = self._checker.survey if self._checker else None
        rom, is_multiboot = self.program.rom, self.program.is_multiboot
        origin = self.program.path if recompile else None
        self.machine = Machine(rom, bytes(save or b""), survey, is_multiboot, origin)
        self._log: list[str] = []
        self._earlier_sounds = (0,) * len(_SOUND_CHANNELS)
        self._listener: Listener | None = None

    def advance(self, frame: int, clock: int) -> int:
        """Run to a frame or a time on the machine's clock; return RETURNED or PAUSED, if sooner."""
        machine = self.machine
        while True:
            reasons = machine.run(self._keys, frame, min(clock, machine.clock + _STRETCH))
            if reasons and (reason := self._attend(reasons)):
                return reason
            if machine.frame >= frame or machine.clock >= clock:
                return 0

    def advance_sequence(self) -> None:
        """Go on with `machine.sequence`, until it ends or there is something to look at."""
        machine = self.machine
        if reasons := machine.run_sequence(machine.clock + 8 * _STRETCH):
            self._attend(reasons)

    def _attend(self, reasons: int) -> int:
        if reasons & stops.INCIDENT and self._checker:
            self._checker.handle_incidents(self.machine)
        if reasons & stops.PRINTED:
            self._log += self.machine.take_prints()
            if len(self._log) > 2 * _MOST_LOG_LINES:
                self.log_dropped += len(self._log) - _MOST_LOG_LINES
                del self._log[:-_MOST_LOG_LINES]
        if reasons & stops.SOUND_LOGGED and self._listener:
            self._listener.catch_up(self.machine)
        if reasons & stops.NOT_EMULATED:
            raise self._refusal()
        return reasons & (stops.RETURNED | stops.PAUSED)

    def _refusal(self) -> GbakitError:
        """The error for what is not emulated; the program's own, if it had crashed before."""
        error, site = self.machine.refusal()
        place = self.program.place(site & ~1)
        if self._checker and self._checker.state.is_lost:
            cause = self.findings[-1]
            message = tr(
                "{problem} (frame {frame}), after the crash at {place} [{finding}]",
                problem=error.message,
                frame=self.frame,
                place=str(cause.place),
                finding=cause.name,
            )
            return ProgramError(message, name="not-emulated-after-crash", place=place)
        message = tr("{problem} (frame {frame})", problem=error.message, frame=self.frame)
        return type(error)(message, name=error.name, place=place)

    def _run(self, frames: int) -> None:
        self.advance(min(self.machine.frame + frames, NEVER), NEVER)

    def run_cycles(self, cycles: int) -> None:
        """Run for at least this many cycles, and at most a few instructions more."""
        cycles = whole_number(cycles, "cycles")
        self.machine.keep_every_picture()
        try:
            self.advance(NEVER, self.machine.clock + cycles)
        finally:
            self.machine.keep_every_picture(False)

    def call(self, routine: Where, *, within: int = 600, **registers: int) -> Returned:
        """Run one routine with the given registers, for at most `within` frames.

        What it does to memory stays, and time passes. The program's own registers are put back.
        """
        address, start = self.address(routine), self.machine.clock
        end = start + whole_number(within, "within") * FRAME_CYCLES
        address |= self.program.kind_at(address & ~1) == "thumb"
        for name in registers.keys() - _ARGUMENTS.keys():
            raise InputError(
                tr("a call takes r0 to r12 and sp, not {name!r}", name=name), name="bad-argument"
            )
        values = {_ARGUMENTS[name]: _word(name, value) for name, value in registers.items()}
        host_call = self._checker.host_call(self.machine) if self._checker else nullcontext()
        with host_call, self.machine.calling(address, values):
            if self.advance(NEVER, end) != stops.RETURNED:
                place = self.program.place(self.machine.pc & ~1)
                name = routine if isinstance(routine, str) else f"{routine:#010x}"
                raise WaitError(
                    tr(
                        "{name} had not returned after {frames} frames; it is at {place}",
                        name=name,
                        frames=within,
                        place=str(place),
                    ),
                    name="call-timed-out",
                )
            return Returned(*self.machine.registers(), self.machine.clock - start)  # type: ignore[call-arg]

    def run_to_exit(self, call: int = 3, *, within: int = 600) -> Registers | None:
        """Run until the program makes a BIOS call, which a ROM that tests itself ends with.

        It gives the registers at that `swi`; None if that was not made within so many frames.
        """
        awaiting = self.machine.awaiting
        awaiting.exit_at(whole_number(call, "call"))
        self.machine.keep_every_picture()
        try:
            self.advance(min(self.frame + whole_number(within, "within"), NEVER), NEVER)
            found = awaiting.exit_registers
        finally:
            awaiting.exit_at(None)
            self.machine.keep_every_picture(False)
        return Registers(*found, self.registers.cpsr) if found else None  # type: ignore[call-arg]

    def track(self, routine: Where) -> Callable[[], Reached | None]:
        program, awaiting = self.program, self.machine.awaiting
        awaiting.add(addresses := set(entries(program, routine)))

        def first() -> Reached | None:
            for address, frame, site in awaiting.arrivals():
                if address in addresses:
                    is_call = BIOS_SIZE <= site < stops.RETURN_TO_HOST
                    return Reached(frame, program.place(site & ~1) if is_call else None)
            return None

        return first

    @property
    def date_time(self) -> datetime:
        return self.machine.cartridge.date

    @date_time.setter
    def date_time(self, date: datetime) -> None:
        if not 2000 <= date.year <= 2099:
            message = tr("the cartridge's clock holds the years 2000 to 2099")
            raise InputError(message, name="bad-date")
        self._set_date_time(date)

    def _set_date_time(self, date: datetime) -> None:
        self.machine.cartridge.date = date

    @property
    def rumble(self) -> bool:
        return self.machine.cartridge.rumbles

    def _leave_out(self, accepts: Accepts) -> None:
        from gbakit.checks.lasting_places import lasting_place

        super()._leave_out(accepts)
        if checker := self._checker:
            kept = (f for f in checker.state.findings if not accepts(f, lasting_place(f)))
            checker.state, checker.accepts = checker.state._replace(findings=tuple(kept)), accepts

    def power_cycle(self) -> None:
        self._log, self.log_dropped = [], 0
        self._earlier_sounds = tuple(self.sounds_by_channel.values())
        if self._listener:
            self._listener.catch_up(self.machine)
        self.machine.power_cycle()
        if self._checker:
            self._checker.power_cycled(self.machine)
        if self._listener:
            self._listener.restart(self.machine)

    @property
    def frame(self) -> int:
        return self.machine.frame

    @property
    def cycles(self) -> int:
        """Cycles since power-on, at 16,777,216 a second."""
        return self.machine.clock - stops.POWER_ON

    @property
    def busy_cycles(self) -> int:
        """Of the last frame's 280,896 cycles, those not spent asleep or in a waiting loop."""
        length = FRAME_CYCLES - stops.POWER_ON * (self.frame == 1)
        return max(0, length - self.machine.idle_cycles) if self.frame else 0

    @property
    def screen(self) -> Screen:
        return Screen(self.machine.picture())

    def _earlier_attributes(self, sprite: int) -> list[list[int]]:
        return self.machine.earlier_attributes(sprite)

    @property
    def registers(self) -> Registers:
        return Registers(*self.machine.registers())

    @property
    def findings(self) -> list[Finding]:
        return list(self._checker.state.findings) if self._checker else []

    @property
    def has_crashed(self) -> bool:
        """Whether the program has run off into something that is not its code."""
        return bool(self._checker and self._checker.state.is_lost)

    @property
    def save_data(self) -> bytes:
        return self.machine.save_data()

    @property
    def log(self) -> Sequence[str]:
        return self._log

    @property
    def sounds(self) -> int:
        return sum(self._earlier_sounds) + sum(self.machine.sounds_started)

    @property
    def sounds_by_channel(self) -> dict[int | str, int]:
        counts = zip(
            _SOUND_CHANNELS, self._earlier_sounds, self.machine.sounds_started, strict=True
        )
        return {channel: earlier + since for channel, earlier, since in counts}

    def listen(self) -> None:
        from gbakit.machine.listener import Listener

        self._listener = self._listener or Listener(self.machine)

    def audio(self) -> np.ndarray:
        if self._listener is None:
            raise InputError(
                tr("call listen() before the frames whose sound you want"), name="not-listening"
            )
        return self._listener.take(self.machine)

    def video_memory(self) -> VideoMemory:
        return self.machine.video_memory()

    def _read(self, address: int, count: int) -> bytes:
        return self.machine.read(address, count)

    def _write(self, address: int, data: bytes) -> None:
        self.machine.write(address, data)

    def _ram(self, address: int) -> memoryview | None:
        return self.machine.ram(address)

    def _snapshot(self) -> _Moment:
        synth = None
        if self._listener:
            self._listener.catch_up(self.machine)
            synth = deepcopy(self._listener.synth)
        checker_state, log = self._checker.state if self._checker else None, tuple(self._log)
        return _Moment(
            self.machine.snapshot(),
            checker_state,
            log,
            self.log_dropped,
            self._earlier_sounds,
            synth,
        )

    def _restore(self, state: _Moment) -> None:
        if self._listener:
            self._listener.catch_up(self.machine)
        self.machine.restore(state.machine)
        self._log, self.log_dropped = list(state.log), state.log_dropped
        if self._checker and state.checker_state:
            self._checker.resume(self.machine, state.checker_state)
        elif self._checker:
            self._checker.start_late(self.machine)
        self._earlier_sounds = state.earlier_sounds
        if self._listener and state.synth:
            self._listener.synth = deepcopy(state.synth)
        elif self._listener:
            self._listener.restart(self.machine)


def _word(name: str, value: int) -> int:
    if not hasattr(value, "__index__") or not -(1 << 31) <= value < (1 << 32):
        raise InputError(
            tr("{name} takes a 32-bit number, not {value}", name=name, value=repr(value)),
            name="bad-argument",
        )
    return int(value)
