"""Rollouts: presses played from a cell. What one gives depends only on its task."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gbakit.console.packed_snapshots import Packed
from gbakit.explore.cells import Cell, Snapshots, Way
from gbakit.explore.novelty import Array
from gbakit.explore.presses import Presses, Style, length_of
from gbakit.explore.responsiveness import responds
from gbakit.explore.search_console import Aims, Event, Player
from gbakit.playthrough.script import Scenario
from gbakit.program import Program

NO_WORDS: Array = np.zeros(0, np.int64)
_STUCK_CHANCE = 1 / 8  # that a pair's last state is tried for whether it responds
_VISITS_AT_ONCE = 1 << 18


class Task(NamedTuple):
    """Twins keep one rhythm and press different buttons, to show what the buttons affect."""

    cell: Cell
    way: Way
    twins: tuple[tuple[Style, Presses], ...]
    may_try_stuck: bool
    seed: int


@dataclass
class Rollout:
    """`presses` are those that ended with play going on. Events have their frames from the cell.

    `changes` are the rows of `PressSequence.changes`, or with hints a row of their values at the
    start and after each press. `code` has what each press reached that was new to its worker.
    """

    cell: Cell
    style: Style
    plan: Presses
    presses: Presses = ()
    changes: Array = field(default_factory=NO_WORDS.copy)
    code: list[tuple[int, Array]] = field(default_factory=list)
    events: list[tuple[int, Event]] = field(default_factory=list)

    def cell_after(self, step: int) -> Cell:
        return self.cell.after(self.presses[: step + 1], self.style)


@dataclass
class Outcome:
    """`same` and `different` are the words that changed, by how they came out in the twins."""

    packed: Packed | None = None
    frames: int = 0
    stuck_frames: int = 0
    rollouts: list[Rollout] = field(default_factory=list)
    goal_values: Array = field(default_factory=NO_WORDS.copy)  # of `goal_words`, at the start
    parts_met: int = 0  # of the goal, there
    same: Array = field(default_factory=NO_WORDS.copy)
    different: Array = field(default_factory=NO_WORDS.copy)


class Worker:
    """A thread's console. It must be given its tasks in the order in which they are merged.

    Then whatever code it has met, and so does not report again, is known by the time of merging.
    """

    def __init__(self, program: Program, start: Scenario | None, aims: Aims) -> None:
        self.player, self._is_hinted = Player(program, start, aims), bool(aims.by)
        self._tracing = self.player.gba.machine.tracing
        self.visits, self._reached = self._tracing.new_visits(), 0
        self._known = np.zeros(len(self.visits), bool)
        if not (aims.reach and aims.by):
            self._tracing.note_reach(self.visits)

    def close(self) -> None:
        self.player.gba.close()

    def new_code(self) -> Array:
        """The indices of `visits` that have been set since this was last called."""
        left, self._reached = self._tracing.reached - self._reached, self._tracing.reached
        found = [NO_WORDS]
        for at in range(0, len(self.visits) if left else 0, _VISITS_AT_ONCE):
            part = slice(at, at + _VISITS_AT_ONCE)
            found.append(at + np.flatnonzero((self.visits[part] != 0) != self._known[part]))
            if not (left := left - len(found[-1])):
                break
        where = np.concatenate(found)
        self._known[where] = True
        return where

    def perform(self, task: Task, snapshots: Snapshots) -> Outcome:
        player, outcome = self.player, Outcome()
        snapshot = snapshots.unpack(task.way.packed)
        player.restore(snapshot, task.way.presses)
        if task.way.presses:
            snapshot = player.gba.snapshot()
            outcome.packed = snapshots.pack(snapshot)
            self.new_code()
        before, first, ends = player.frames, player.memory(), []
        if not self._is_hinted:
            outcome.goal_values, outcome.parts_met = first[player.goal_words], player.parts_met()
        for style, plan in task.twins:
            if outcome.rollouts:
                player.restore(snapshot)
            outcome.rollouts.append(rollout := self._roll_out(Rollout(task.cell, style, plan)))
            if rollout.presses == plan:
                ends.append(player.memory())
        if len(ends) == 2:
            moved = np.flatnonzero((ends[0] != first) | (ends[1] != first))
            is_same = ends[0][moved] == ends[1][moved]
            outcome.same, outcome.different = moved[is_same], moved[~is_same]
            # Above all where other buttons have made no difference.
            is_due = is_same.all() or random.Random(task.seed).random() < _STUCK_CHANCE
            if task.may_try_stuck and is_due:
                self._try_stuck(outcome)
        outcome.frames = player.frames - before
        return outcome

    def _roll_out(self, rollout: Rollout) -> Rollout:
        player, sequence, is_hinted = self.player, self.player.gba.machine.sequence, self._is_hinted
        hints, done = [player.memory()] if is_hinted else [], len(rollout.plan)
        for frames, events in player.playing(rollout.plan, is_hinted, not is_hinted):
            if self._tracing.reached != self._reached:
                rollout.code.append((sequence.last_played, self.new_code()))
            rollout.events += [(frames, event) for event in events]
            if player.has_crashed or any(event.ends_play for event in events):
                done = sequence.last_played
                break
            if is_hinted and sequence.done == len(hints):
                hints.append(player.memory())
        rollout.presses = rollout.plan[:done]
        rows = np.array(hints) if is_hinted else sequence.changes()
        rollout.changes = rows if is_hinted else rows[: rows[:, 0].searchsorted(done)]
        return rollout

    def _try_stuck(self, outcome: Outcome) -> None:
        before, last = self.player.frames, outcome.rollouts[-1]
        if not self.responds():
            last.events.append((length_of(last.plan), Event("stuck")))
        outcome.stuck_frames = self.player.frames - before

    def responds(self) -> bool:
        """The code that finding this out reaches has no cell, so it is left to be found again."""
        answer = responds(self.player)
        if len(where := self.new_code()):
            self.visits[where] = self._known[where] = self._reached = 0
            self._tracing.note_reach(self.visits)
        return answer
