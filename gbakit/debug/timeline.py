"""`Timeline`: a console that remembers its past, and can go to any instruction in it.

The machine is deterministic and its clock identifies an instruction, so a time is reached by
running from the checkpoint before it. What was recorded after the present is played again, buttons
and all, until something is changed.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from os import PathLike

from gbakit.base.findings import Finding
from gbakit.base.language import tr
from gbakit.console.cpu_registers import Returned
from gbakit.console.gba import GBA
from gbakit.console.interface import Where
from gbakit.debug.cpu_registers import CPSR
from gbakit.debug.history import DEBUGGER, Checkpoint, Edit, History, pack
from gbakit.errors import GbakitError, InputError
from gbakit.hardware import FRAME_CYCLES, PC
from gbakit.machine import stops
from gbakit.machine.stops import NEVER
from gbakit.program import Program

CHECKPOINT_FRAMES = 64
NO_DEPTH = -1
EVERY_DEPTH = NEVER


@dataclass(frozen=True)
class Traps:
    """What pauses a run. A step is an instruction at most `depth` calls deep, outside the BIOS.

    With EVERY_DEPTH, every instruction is one. `watchpoints` are (address, size); their last stores
    are noted, and pause the run if `on_write`. With `changes_only`, a store must change a byte.
    `accesses` may give each watchpoint LOADS of `stops`, in place of STORES or beside it.
    """

    breakpoints: Sequence[int] = ()
    watchpoints: Sequence[tuple[int, int]] = ()
    on_write: bool = True
    changes_only: bool = True
    depth: int = NO_DEPTH
    accesses: Sequence[int] = ()


NO_TRAPS = Traps()


class Timeline(GBA):
    """A `GBA` whose runs are recorded. `author` signs the changes that are made to its memory."""

    def __init__(self, program: Program | str | PathLike[str], *, save: bytes | None = None):
        super().__init__(program, save=save)
        self.machine.provenance.follow_bitmaps()
        self.author = DEBUGGER
        #: When each finding was made.
        self.found_at: dict[Finding, int] = {}
        self._traps = NO_TRAPS
        self._is_changed = False
        self._edits: list[Edit] = []
        self.history = History(self._checkpoint(), self._keys)

    @property
    def clock(self) -> int:
        return self.machine.clock

    @property
    def has_crashed(self) -> bool:
        return self.machine.asleep == stops.CRASHED

    # Changes from outside.

    def _write(self, address: int, data: bytes) -> None:
        old = self._read(address, len(data))
        super()._write(address, data)
        self._edits.append(Edit(address, old, data, self.author))
        self._is_changed = True

    def _set_date_time(self, date: datetime) -> None:
        super()._set_date_time(date)
        self._is_changed = True

    def set_register(self, number: int, value: int) -> None:
        """Change one of r0 to r15, or CPSR."""
        if self.machine.registers()[number] == (value & 0xFFFFFFFF):
            return
        if number == CPSR:
            self.machine.set_status(value & 0xFFFFFFFF)
        else:
            self.machine.set_register(number, value)
        if number == PC:
            self.machine.wake()
        self._is_changed = True

    def call(self, routine: Where, *, within: int = 600, **registers: int) -> Returned:
        self._is_changed = True
        try:
            return super().call(routine, within=within, **registers)
        finally:
            self._is_changed = True

    def power_cycle(self) -> None:
        """The clock starts again, and so does history."""
        super().power_cycle()
        self.found_at.clear()
        self.history = History(self._checkpoint(), self._keys)

    def _checkpoint(self) -> Checkpoint:
        packed, size = pack(self.snapshot())
        pinned, edits, calling = self._is_changed, tuple(self._edits), self.machine.in_host_call
        self._is_changed, self._edits = False, []
        return Checkpoint(self.clock, self.frame, packed, size, calling, pinned, edits)

    def commit(self) -> None:
        """Put any change into history, in place of what followed."""
        if self._is_changed or self._keys != self.history.keys_at(self.clock):
            self.history.branch(self.clock, self._keys)
        if self._is_changed:
            self.history.add(self._checkpoint())

    # Going forwards.

    @contextmanager
    def trapping(self, traps: Traps, steps: int = -1) -> Iterator[None]:
        """Inside, runs pause at these traps, and at the first step after so many."""
        outer, outer_steps = self._traps, self.machine.debugging.steps
        try:
            self._arm(traps, steps)
            yield
        finally:
            self._arm(outer, outer_steps)

    def _arm(self, traps: Traps, steps: int) -> None:
        debugging, spans, self._traps = self.machine.debugging, traps.watchpoints, traps
        debugging.steps, debugging.step_depth = steps, traps.depth
        debugging.set_breakpoints(traps.breakpoints)
        placed = debugging.set_watchpoints(
            spans, traps.accesses, pause=traps.on_write, changes_only=traps.changes_only
        )
        if placed < len(spans):
            address, size = spans[placed]
            span = f"{address:#010x}" + f"-{address + size - 1:#010x}" * (size > 4)
            if traps.accesses and traps.accesses[placed] & stops.LOADS:
                message = tr("{span} is not in memory, so no program can read it", span=span)
                raise InputError(message, name="no-memory")
            message = tr("{span} is not in RAM, so no program can write it", span=span)
            raise InputError(message, name="not-in-ram")

    def advance(self, frame: int, clock: int) -> int:
        """As in `GBA`, but a run stops exactly at `clock`, and pauses at traps and findings."""
        self.commit()
        machine, history = self.machine, self.history
        machine.debugging.paused_for = 0
        while machine.frame < frame and machine.clock < clock:
            start, is_replay = machine.clock, machine.clock < history.end
            stop = history.next_replay_stop(start) if is_replay else NEVER
            reasons = self._advance_once(
                min(frame, machine.frame + CHECKPOINT_FRAMES), min(clock, stop)
            )
            if is_replay and machine.clock > start:
                reasons = self._follow_history(reasons)
            elif self.frame - history.checkpoints[-1].frame >= CHECKPOINT_FRAMES:
                history.add(self._checkpoint())
            if reasons == stops.RETURNED or (reasons and self._traps is not NO_TRAPS):
                return reasons
        return 0

    def _advance_once(self, frame: int, clock: int) -> int:
        machine, traps = self.machine, self._traps
        pauses_on_write = traps.on_write and traps.watchpoints
        is_free = not (traps.breakpoints or pauses_on_write or traps.depth != NO_DEPTH)
        if traps.depth == EVERY_DEPTH:
            machine.debugging.stepping = stops.EVERY
        else:
            is_rough = clock == NEVER or (
                machine.in_host_call and machine.clock >= self.history.end
            )
            machine.debugging.stepping = (
                0 if is_free and is_rough and traps is NO_TRAPS else stops.CHOSEN
            )
        machine.keep_every_picture()
        try:
            return super().advance(frame, clock)
        finally:
            self.history.end = max(self.history.end, machine.clock)

    def _attend(self, reasons: int) -> int:
        known = len(self.findings) if reasons & stops.INCIDENT else None
        stop = super()._attend(reasons)
        for finding in self.findings[known:] if known is not None else ():
            self.found_at[finding] = self.clock
            stop = stop or stops.PAUSED
        return stop

    def _follow_history(self, reasons: int) -> int:
        """Do what was done from outside at this time."""
        machine = self.machine
        checkpoint = self.history.checkpoint_at(machine.clock)
        if checkpoint.pinned and checkpoint.clock == machine.clock:
            pc, paused_at = machine.pc, machine.debugging.paused_at
            self._load(checkpoint)
            machine.debugging.paused_at = paused_at if machine.pc == pc else -1
            reasons &= ~stops.RETURNED
        self._keys = self.history.keys_at(machine.clock)
        return reasons

    # Going anywhere.

    def _load(self, checkpoint: Checkpoint) -> None:
        self.restore(checkpoint.snapshot())
        self.machine.in_host_call = checkpoint.calling
        self._keys = self.history.keys_at(checkpoint.clock)
        self.machine.debugging.place_watchpoints()

    def seek(self, clock: int) -> None:
        """Go to the first moment at or after a time in history, between two instructions."""
        self.commit()
        clock = max(self.history.start, min(clock, self.history.end))
        checkpoint = self.history.checkpoint_at(clock)
        with self.trapping(NO_TRAPS):
            if not checkpoint.clock <= self.clock <= clock:
                self._load(checkpoint)
            if clock - self.clock > 4 * FRAME_CYCLES:  # the next seek is likely to be near
                self._replay_to(clock - 2 * FRAME_CYCLES)
                if self.history.checkpoint_at(self.clock).clock != self.clock:
                    self.history.add(self._checkpoint())
            self._replay_to(clock)

    def _replay_to(self, clock: int) -> None:
        while self.clock < clock:
            self.replay(NEVER, clock)

    def replay(self, frame: int, clock: int) -> None:
        """`advance` within history, where any error was reported when it first happened."""
        with suppress(GbakitError):
            self.advance(frame, clock)

    @contextmanager
    def returning_here(self) -> Iterator[None]:
        """Whatever time is visited inside, this very state is back afterwards."""
        self.commit()
        now, machine = self.snapshot(), self.machine
        calling, paused_at = machine.in_host_call, machine.debugging.paused_at
        try:
            yield
        finally:
            self.restore(now)
            machine.in_host_call, machine.debugging.paused_at = calling, paused_at
            self.machine.debugging.place_watchpoints()
