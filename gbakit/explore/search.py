"""The search, in rounds. One is played while the last is merged, and the next chosen.

That order is fixed and rollouts share nothing, so any number of cores gives one result.
"""

import random
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import local
from typing import NamedTuple

import numpy as np

from gbakit.checks.checker import MOST_OF_A_NAME
from gbakit.console.interface import Snapshot
from gbakit.explore.archive import Archive, Choice, Shares
from gbakit.explore.cells import Cell, Snapshots
from gbakit.explore.novelty import Array, Features, MemoryModel
from gbakit.explore.presses import (
    Press,
    Presses,
    Style,
    again,
    first_frames,
    length_of,
    varied,
)
from gbakit.explore.rollouts import Outcome, Rollout, Task, Worker
from gbakit.explore.search_console import Aims, Event
from gbakit.explore.stages import Stages
from gbakit.machine.press_sequence import MOST_PRESSES

_FEWEST_TASKS, _MOST_TASKS = 5, 24  # in a round
_FEATURES_A_TASK = 12_000  # choosing takes longer the more there are, so rounds grow with them
_ROUNDS_AT_ONCE = 2
MOST_WORKERS = 8
# One task goes on from the newer of its last two ends: some things only come with time.
_WALK_FRAMES = 8000
_WAIT_CHANCE = 0.15  # that twins first let whatever comes and goes come round
# In a game of long scenes, trying for a stuck state is slow. So it may take only these frames,
# and a share of the rest.
_STUCK_FRAMES, _STUCK_SHARE = 8000, 0.05


class _Mix(NamedTuple):
    """How much the search does of each thing."""

    shares: Shares
    walk_frames: int  # for each task of a round
    singles: float  # the chance that a new style presses one thing at a time
    again: float  # the chance that a rollout repeats the presses that led to its cell
    borrowed: float  # the chance that it plays presses that once led to new code
    press_cost: int  # frames that a route may take longer for each press that it saves


_FOR_A_GOAL = _Mix(Shares(0.15, 0.1, 0.05), 10, 0.07, 0.1, 0.03, 5)  # which is most often a place
_FOR_FAULTS = _Mix(Shares(2.5, 1.2, 1.2), 25, 0.4, 0.25, 0.15, 0)


class Search:
    """`found` has, for each event's key, the event and the shortest presses that bring it about."""

    def __init__(self, workers: list[Worker], start: Snapshot, aims: Aims, seed: int) -> None:
        """The first worker has played up to `start`."""
        self.frames = self._stuck_frames = 0
        self.found: dict[tuple[str, str], tuple[Event, Presses]] = {}
        #: The code that has run so far, as the machine's tracing keeps it.
        self.visits = workers[0].player.gba.machine.tracing.new_visits()
        self.visits[workers[0].new_code()] = 1
        root, player = Cell(None, (), 0), workers[0].player
        self._seek_stuck = aims.reach is None and workers[0].responds()
        self._mix = _FOR_A_GOAL if aims.reach else _FOR_FAULTS
        self.model = MemoryModel(
            np.arange(len(aims.by)) if aims.by else player.variables(), bool(aims.by)
        )
        self._archive = Archive(root, self.model, self._mix.shares, player.counted_words)
        self._snapshots, self._walker = Snapshots(start), None if aims.by else root
        self._stages = Stages(player.goal_words)
        self._rng, self._random = np.random.default_rng(seed), random.Random(seed)
        self._rounds: deque[list[Future[Outcome]]] = deque()
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            self._idle.put(worker)
        self._own = local()
        self._threads = ThreadPoolExecutor(len(workers))

    def close(self) -> None:
        """Wait for the rollouts that are under way, so that their consoles are free."""
        self._threads.shutdown(cancel_futures=True)

    @property
    def states(self) -> int:
        return len(self._archive)

    def round(self) -> None:
        while len(self._rounds) < _ROUNDS_AT_ONCE:
            self._rounds.append([self._threads.submit(self._perform, t) for t in self._tasks()])
        self._merge([future.result() for future in reversed(self._rounds.popleft())][::-1])

    def _perform(self, task: Task) -> Outcome:
        if not hasattr(self._own, "worker"):
            self._own.worker = self._idle.get()
        worker: Worker = self._own.worker
        return worker.perform(task, self._snapshots)

    def _tasks(self) -> list[Task]:
        count = min(_FEWEST_TASKS + self._archive.features // _FEATURES_A_TASK, _MOST_TASKS)
        chosen = self._archive.choose(self._rng, count - bool(self._walker), self._stages.astray())
        if self._walker:
            chosen.insert(0, Choice(self._walker, self._mix.walk_frames * count))
        may_try_stuck = self._seek_stuck and ("stuck", "") not in self.found
        may_try_stuck &= self._stuck_frames <= _STUCK_FRAMES + _STUCK_SHARE * self.frames
        return [
            Task(
                cell,
                self._snapshots.way_to(cell),
                self._twins(cell, frames, is_open),
                may_try_stuck,
                self._random.getrandbits(32),
            )
            for cell, frames, is_open in chosen
        ]

    def _twins(self, cell: Cell, frames: int, is_open: bool) -> tuple[tuple[Style, Presses], ...]:
        rng, mix = self._random, self._mix
        own, other = cell.style or Style.drawn(rng, mix.singles), Style.drawn(rng, mix.singles)
        if rng.random() < mix.singles * (1 if is_open else 0.25):
            own, other = Style.tapping(rng), Style.tapping(rng)
        luck = rng.random()
        if luck < mix.borrowed and (lender := self._archive.with_new_code(rng)).presses:
            plan = varied(rng, lender.last_presses(rng.choice((2, 4, 8, 16, 32))), own)
            plan += own.presses(rng, own.rhythm(rng, frames - length_of(plan)))[
                : MOST_PRESSES - len(plan)
            ]
        elif luck > 1 - mix.again and cell.presses:
            plan = again(rng, cell.presses, own.rhythm(rng, frames))
        else:
            plan = own.presses(rng, own.rhythm(rng, frames))
        twin = other.presses(rng, [press.frames for press in plan])
        if rng.random() < _WAIT_CHANCE and len(plan) < MOST_PRESSES:
            wait = Press(0, rng.randint(8, 50))
            waits = (wait,) * min(rng.randint(1, 4), MOST_PRESSES - len(plan))
            plan, twin = waits + plan, waits + twin
        return (own, plan), (other, twin)

    def _merge(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            self.frames += outcome.frames
            self._stuck_frames += outcome.stuck_frames
            self._snapshots.keep(outcome.rollouts[0].cell, outcome.packed)
        rollouts = [rollout for outcome in outcomes for rollout in outcome.rollouts]
        for rollout in rollouts:
            self._note_events(rollout)
        # The presses of all the rollouts are numbered in one row, as steps.
        counts = [len(rollout.presses) for rollout in rollouts]
        firsts = np.cumsum([0, *counts])
        features = self._learn(outcomes, rollouts, firsts)
        of_rollout = np.repeat(np.arange(len(rollouts)), counts)
        novelty = self._archive.count(features.slots, of_rollout[features.steps], len(rollouts))

        def cell_after(step: int) -> Cell:
            return rollouts[of_rollout[step]].cell_after(step - firsts[of_rollout[step]])

        costs = np.array([cost for each in rollouts for cost in self._costs(each)], np.int32)
        self._archive.offer(features, costs, self._steps_to_new_code(rollouts, firsts), cell_after)
        if self._walker:
            self._walk_on(rollouts, novelty)

    def _note_events(self, rollout: Rollout) -> None:
        for frames, event in rollout.events:
            known = self.found.get(event.key)
            alike = sum(name == event.key[0] for name, _ in self.found) if event.finding else 0
            if known is None and alike >= MOST_OF_A_NAME:
                continue
            if known is None or rollout.cell.frames + frames < length_of(known[1]):
                last = rollout.cell.after(first_frames(rollout.plan, frames))
                self.found[event.key] = event, last.route()

    def _learn(self, outcomes: list[Outcome], rollouts: list[Rollout], firsts: Array) -> Features:
        model, tables = self.model, [rollout.changes for rollout in rollouts]
        lengths = np.array([press.frames for each in rollouts for press in each.presses], np.int32)
        same = np.concatenate([outcome.same for outcome in outcomes])
        different = np.concatenate([outcome.different for outcome in outcomes])
        changes = model.changes(tables, firsts)
        self._archive.forget(model.learn(changes, lengths, same, different))
        if model.is_hinted:
            return model.hint_features(tables)
        starts = np.array([each.goal_values for each in outcomes for _ in each.rollouts])
        if self._stages.learn(changes, firsts):
            self._archive.forget(np.flatnonzero(model.moves))
        stages = self._stages.of_steps(changes, starts, firsts)
        self._stages.note(starts[::2], [outcome.parts_met for outcome in outcomes])
        return model.features(changes, stages)

    def _costs(self, rollout: Rollout) -> list[int]:
        """Of the route to each step."""
        cell, costs = rollout.cell, []
        frames, count = cell.frames, cell.press_count
        last = cell.presses[-1] if cell.presses else Press(-1, 0)
        for press in rollout.presses:
            frames, count, last = frames + press.frames, count + (press.keys != last.keys), press
            costs.append(frames + self._mix.press_cost * count)
        return costs

    def _steps_to_new_code(self, rollouts: list[Rollout], firsts: Array) -> list[int]:
        steps = []
        for rollout, first in zip(rollouts, firsts.tolist(), strict=False):
            for step, where in rollout.code:
                if not self.visits[where].all() and step < len(rollout.presses):
                    steps.append(first + step)
                self.visits[where] = 1
        return steps

    def _walk_on(self, rollouts: list[Rollout], novelty: np.ndarray) -> None:
        ends = [n for n in (0, 1) if rollouts[n].presses == rollouts[n].plan]
        if ends and self._random.random() > length_of(rollouts[0].plan) / _WALK_FRAMES:
            best = rollouts[max(ends, key=lambda number: novelty[number])]
            self._walker = best.cell_after(len(best.presses) - 1)
        else:
            self._walker = rollouts[2].cell
