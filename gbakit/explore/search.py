"""The search, in rounds. A round's rollouts share nothing, so any cores give one result."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from operator import itemgetter
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from gbakit.console.interface import Snapshot
from gbakit.console.packed_snapshots import Packed
from gbakit.explore.archive import Archive, Shares
from gbakit.explore.cells import Cell, Snapshots
from gbakit.explore.novelty import Array, Change, MemoryModel, changed_words
from gbakit.explore.presses import Press, Presses, Style, again, length_of, rhythm
from gbakit.explore.responsiveness import responds
from gbakit.explore.search_console import Aims, Event, Player
from gbakit.playthrough.script import Scenario
from gbakit.program import Program

_NO_WORDS: Array = np.zeros(0, np.int64)
ROLLOUT_PAIRS = 8  # in a round
# One pair goes on from the newer of its last two ends: some things only come with time.
_WALK_ROUNDS = 40
_STUCK_CHANCE = 1 / 8  # that a pair's last state is tried for whether it responds
# In a game of long scenes that is slow, so it may take only these frames, and a share of the rest.
_STUCK_FRAMES, _STUCK_SHARE = 8000, 0.1


class _Mix(NamedTuple):
    """How much the search does of each thing."""

    shares: Shares
    walk_frames: int
    singly: float  # the chance that a new style presses one thing at a time
    again: float  # the chance that a rollout repeats the presses that led to its cell


_FOR_A_GOAL = _Mix(Shares(0.15, 0.2), 50, 0.1, 0.1)  # which is most often a place
_FOR_FAULTS = _Mix(Shares(2.5, 0.7), 200, 0.25, 0.25)


@dataclass
class _Outcome:
    """What two rollouts from one cell found."""

    packed: Packed | None = None
    frames: int = 0
    stuck_frames: int = 0
    ends: list[tuple[float, Cell]] = field(default_factory=list)  # with how new their way was
    candidates: list[tuple[Cell, Array, bool]] = field(default_factory=list)
    seen: list[Array] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    same: Array = field(default_factory=_NO_WORDS.copy)
    different: Array = field(default_factory=_NO_WORDS.copy)
    visits: list[Array] = field(default_factory=list)
    events: list[tuple[Event, Cell]] = field(default_factory=list)


class Worker:
    """A thread's two consoles: `traced` adds the code that it runs to `visits`."""

    def __init__(self, program: Program, start: Scenario | None, aims: Aims) -> None:
        self.plain, self.traced = Player(program, start, aims), Player(program, start, aims)
        self.visits = self.traced.gba.machine.tracing.new_visits()
        self.traced.gba.machine.tracing.note_reach(self.visits)

    def forget(self, where: Array) -> None:
        """Take some code out of `visits` again."""
        if len(where):
            self.visits[where] = 0
            self.traced.gba.machine.tracing.note_reach(self.visits)

    @property
    def frames(self) -> int:
        return self.plain.frames + self.traced.frames

    def close(self) -> None:
        self.plain.gba.close()
        self.traced.gba.close()


class Search:
    """`found` has, for each event's key, the event and the shortest presses that bring it about."""

    def __init__(
        self, workers: list[Worker], start: Snapshot, aims: Aims, seed: int, seek_stuck: bool
    ) -> None:
        self.frames = self._stuck_frames = 0
        self.found: dict[tuple[str, str], tuple[Event, Presses]] = {}
        #: The coverage of all rounds so far, as the machine's tracing keeps it.
        self.visits = workers[0].visits.copy()
        root = Cell(None, (), 0)
        self._hinted, self._seek_stuck = bool(aims.by), seek_stuck
        self.model = MemoryModel(len(workers[0].plain.memory()), self._hinted)
        self._mix = _FOR_A_GOAL if aims.reach else _FOR_FAULTS
        self._archive = Archive(root, self.model, workers[0].plain.variables(), self._mix.shares)
        self._snapshots, self._walker = Snapshots(start), None if self._hinted else root
        self._rng, self._workers = np.random.default_rng(seed), workers
        self._follows_code = aims.reach is None or not aims.by
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            worker.visits[:] = self.visits
            worker.traced.gba.machine.tracing.note_reach(worker.visits)
            self._idle.put(worker)

    @property
    def states(self) -> int:
        return len(self._archive)

    def round(self, threads: ThreadPoolExecutor) -> None:
        chosen = self._archive.choose(self._rng, ROLLOUT_PAIRS - bool(self._walker))
        if self._walker:
            chosen.insert(0, (self._walker, self._mix.walk_frames))
        cells, frames = zip(*chosen, strict=True)
        seeds = self._rng.integers(1 << 62, size=len(cells)).tolist()
        outcomes = list(threads.map(self._roll_out_twice, cells, frames, seeds))
        for cell, outcome in zip(cells, outcomes, strict=True):
            self._merge(cell, outcome)
        if self._walker:
            ends = outcomes[0].ends if self._rng.random() > 1 / _WALK_ROUNDS else []
            self._walker = max(ends, key=itemgetter(0))[1] if ends else cells[1]
        if changes := [change for outcome in outcomes for change in outcome.changes]:
            same = np.concatenate([outcome.same for outcome in outcomes])
            different = np.concatenate([outcome.different for outcome in outcomes])
            altered = self.model.learn(changes, same, different)
            if len(altered):
                # Word 0 has the family of all the hints together.
                self._archive.forget(np.append(altered, 0) if self._hinted else altered)

    def _merge(self, cell: Cell, outcome: _Outcome) -> None:
        self.frames += outcome.frames
        self._stuck_frames += outcome.stuck_frames
        self._snapshots.keep(cell, outcome.packed)
        for slots in outcome.seen:
            self._archive.count(slots)
        is_new = False
        for where in outcome.visits:
            is_new |= not self.visits[where].all()
            for visits in (self.visits, *(worker.visits for worker in self._workers)):
                visits[where] = 1
        for candidate, features, has_new_code in outcome.candidates:
            self._archive.offer(candidate, features, has_new_code and is_new)
        for event, last in outcome.events:
            known = self.found.get(event.key)
            if known is None or last.frames < length_of(known[1]):
                self.found[event.key] = event, last.route()

    def _roll_out_twice(self, cell: Cell, frames: int, seed: int) -> _Outcome:
        """Twins keep one rhythm and press different buttons, to show what the buttons affect."""
        worker = self._idle.get()
        try:
            rng, outcome = random.Random(seed), _Outcome()
            player = worker.traced if self._follows_code else worker.plain
            snapshot, presses = self._snapshots.nearest(cell)
            if presses:
                worker.plain.restore(snapshot, presses)
                snapshot = worker.plain.gba.snapshot()
                outcome.packed = self._snapshots.pack(snapshot)
            before, lengths, ends = worker.frames, rhythm(rng, frames), []
            try_stuck = rng.random() < _STUCK_CHANCE
            styles = (
                cell.style or Style.drawn(rng, self._mix.singly),
                Style.drawn(rng, self._mix.singly),
            )
            plans = [tuple(Press(each.keys(rng), n) for n in lengths) for each in styles]
            if cell.presses and rng.random() < self._mix.again:
                plans[0] = again(rng, cell.presses, lengths)
            for style, plan in zip(styles, plans, strict=True):
                player.restore(snapshot)
                first = player.memory()
                steps = self._roll_out(player, cell, style, plan, outcome)
                if len(steps) == len(plan):
                    ends.append(player.memory())
                    outcome.ends.append((self._archive.novelty(outcome.seen[-1]), steps[-1][0]))
                    # Above all where other buttons have made no difference.
                    if (
                        self._seek_stuck
                        and len(ends) == 2
                        and (try_stuck or (ends[0] == ends[1]).all())
                    ):
                        self._try_stuck(worker.plain, player.gba.snapshot(), steps[-1][0], outcome)
                self._note_candidates(worker, snapshot, steps, outcome)
            if len(ends) == 2:
                moved = np.flatnonzero((ends[0] != first) | (ends[1] != first))
                is_same = ends[0][moved] == ends[1][moved]
                outcome.same, outcome.different = moved[is_same], moved[~is_same]
            outcome.frames = worker.frames - before
            return outcome
        finally:
            self._idle.put(worker)

    def _roll_out(
        self, player: Player, cell: Cell, style: Style, plan: Presses, outcome: _Outcome
    ) -> list[tuple[Cell, Array]]:
        """Play the plan. Gives the state after each press that did not end play, with features."""
        steps, memory, played, frames = [], player.memory(), list[Press](), cell.frames
        for press in plan:
            length, events = player.play(press)
            played.append(Press(press.keys, length))
            frames += length
            here = Cell(cell, tuple(played), frames, style)
            outcome.events += [(event, here) for event in events]
            if any(event.ends_play for event in events) or player.gba.has_crashed:
                break
            before, memory = memory, player.memory()
            outcome.changes.append(change := changed_words(before, memory, length))
            steps.append((here, self.model.features(memory, change)))
        if steps:
            outcome.seen.append(np.concatenate([features[0] for _, features in steps]))
        return steps

    def _note_candidates(
        self, worker: Worker, start: Snapshot, steps: list[tuple[Cell, Array]], outcome: _Outcome
    ) -> None:
        player, visits, tracing = worker.traced, worker.visits, worker.traced.gba.machine.tracing
        where = np.flatnonzero(visits != self.visits) if tracing.reached else _NO_WORDS
        if len(where):  # rare, so play it again to see which presses reached the new code
            outcome.visits.append(where)
            worker.forget(where)
            player.restore(start)
        for cell, features in steps:
            has_new_code = False
            if len(where):
                known = tracing.reached
                player.gba.keys = cell.presses[-1].keys
                player.gba.run(cell.presses[-1].frames)
                has_new_code = tracing.reached > known
            better = self._archive.soonest[features[0]] > cell.frames
            if has_new_code or better.any():
                outcome.candidates.append((cell, features[:, better], has_new_code))
        worker.forget(where)

    def _try_stuck(self, player: Player, snapshot: Snapshot, cell: Cell, outcome: _Outcome) -> None:
        allowed = _STUCK_FRAMES + _STUCK_SHARE * self.frames
        if ("stuck", "") not in self.found and self._stuck_frames <= allowed:
            player.restore(snapshot)
            before = player.frames
            if not responds(player):
                outcome.events.append((Event("stuck"), cell))
            outcome.stuck_frames = player.frames - before
