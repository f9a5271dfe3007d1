"""Mends a broken route by hill climbing: it keeps whichever change gets furthest.

At first each try changes the old route shortly before it goes wrong, and plays the rest of it. The
best of many such tries is kept, as that is most often the one that falls into step with the old
route again. Then, where a score shows the way, it also plays new moves of the same kind. From a
dead end it starts all over, with more tries for each change.
"""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import cast

from gbakit.console.button_masks import BUTTONS
from gbakit.console.interface import Console, Snapshot
from gbakit.explore.cells import Cell, Snapshots
from gbakit.explore.moves import Editor, Move, Moves, kept, merged, shorter
from gbakit.explore.presses import Press, Presses, joined, length_of
from gbakit.explore.search_console import Event, Player
from gbakit.playthrough.runner import MOST_FRAMES, Playthrough
from gbakit.playthrough.script import Scenario

_FRAMES_BETWEEN_SNAPSHOTS = 150
_LEAST_PATIENCE = 300  # frames with no better score, after which a try is given up
# For the first attempt; each later one has half as much again:
_TRIES_FOR_A_CHANGE, _FRAMES_FOR_A_CHANGE = 120, 60_000  # whichever come first
_CHANGES_ALONE = 500_000  # frames, before new moves are tried too
_DEAD_END = 120_000  # frames with no new record
_HEAD_START = 30_000  # frames, for the kind of try that made the last record
_NEW_LINES = 12  # after which they are shortened
_ENOUGH_WAITS = 12
_TIDYING_FRAMES = 300_000
_FAILURES_BEFORE_RETREAT = 24
_FIRST_RETREAT = 100  # frames


@dataclass(eq=False, slots=True)
class _Node(Cell):
    """The state after a move. `rest` is what is left of the route; `held` are buttons left down.

    Its `press_count` counts moves.
    """

    move: Move | None = None
    rest: Moves = ()
    held: int = 0
    score: float = 0
    is_goal: bool = False

    def earlier(self, frames: float) -> "_Node":
        """The last state that is at least so long before this one, or the first."""
        node = self
        while node.parent and self.frames - node.frames < frames:
            node = cast(_Node, node.parent)
        return node

    def moves(self) -> Moves:
        played = (cast(_Node, node).move for node in reversed([*self.lineage()]))
        return merged(move for move in played if move) + kept(self.rest)


class _GivenUp(Exception):
    pass


class Repair:
    """`player` is at `start`, where `scenario` ends. Its aims may have a score."""

    def __init__(
        self, player: Player, start: Snapshot, scenario: Scenario, old: Moves, seed: int
    ) -> None:
        old = tuple(replace(move, number=number) for number, move in enumerate(old))
        end = max((at + 1 for at, move in enumerate(old) if not move.must_stay), default=0)
        old, self._ending = old[:end], old[end:]  # closing expectations stay last
        self._player, self._scenario, self._old = player, scenario, old
        self._snapshots, self._rng = Snapshots(start), random.Random(seed)
        player.draws |= any(move.steps and not move.press for move in old)
        self._editor = Editor(old, self._rng)
        self._root = _Node(None, (), 0, rest=old, held=start.keys, score=player.score() or 0)
        self._patience = math.inf
        self._longest_waits: dict[int, float] = {}  # frames for an `until`, by its buttons
        #: The highest score so far, and where the try that made it ended.
        self._record = self._tip = self._root
        #: Where new moves go on from: the record, or an earlier state if that is a dead end.
        self._front, self._failures, self._retreat = self._root, 0, _FIRST_RETREAT
        self.tries = 0

    def run(self, is_over: Callable[[], bool]) -> Moves | None:
        """A route that meets the goal, if one is found in time. With no score it tries twice."""
        first, effort = self._play(self._root, self._old), 1.0
        has_score = self._player.score() is not None
        tip: _Node | None = first if first.is_goal else None
        while not tip:
            if is_over() or (effort > 2 and not has_score):
                return None
            self._record = self._tip = self._root
            self._front = self._record = self._consider(first)
            self._patience = self._usual_patience()
            self._longest_waits = {
                keys: effort * each for keys, each in _usual_waits(first).items()
            }
            tip = self._change(effort, is_over) if self._old else None
            if not tip and has_score:
                tip = self._play_on(effort, is_over)
            effort *= 1.5
            self._editor.use_every_button()
        return self._tidied(tip, is_over) + self._ending

    def _change(self, effort: float, is_over: Callable[[], bool]) -> _Node | None:
        """Gives the goal, or else leaves the record where it has got to."""
        player, end = self._player, self._player.frames + effort * _CHANGES_ALONE
        while player.frames < end:
            record, tip, began, tries = self._record, self._tip, player.frames, self.tries
            while self._record is record or (
                self.tries - tries < effort * _TRIES_FOR_A_CHANGE
                and player.frames - began < effort * _FRAMES_FOR_A_CHANGE
            ):
                if is_over() or player.frames - began > effort * _DEAD_END:
                    return None
                if (tried := self._try_a_change(record, tip, player.frames - began)).is_goal:
                    return tried
        return None

    def _play_on(self, effort: float, is_over: Callable[[], bool]) -> _Node | None:
        """Likewise, with new moves too."""
        # Frames since the last record: spent on changes, and on new moves.
        player, spent, was_new, tidy = self._player, [0, 0], True, self._record.press_count
        while not is_over() and sum(spent) < 3 * effort * _DEAD_END:
            if was_new:
                is_new = not self._old or spent[1] < _HEAD_START + 4 * spent[0]
            else:
                is_new = spent[0] > _HEAD_START / 4 + spent[1]
            record, before = self._record, player.frames
            tip = (
                self._try_new_moves() if is_new else self._try_a_change(record, self._tip, spent[0])
            )
            if tip.is_goal:
                return tip
            spent[is_new] += player.frames - before
            if self._record is not record:
                spent, was_new, tidy = [0, 0], is_new, min(tidy, self._record.press_count)
                if is_new and self._record.press_count >= tidy + _NEW_LINES:
                    best = self._shortened(self._record, tidy, is_over)
                    if best.is_goal:
                        return best
                    self._front = self._record = self._tip = best
                    tidy = best.press_count - 2
        return None

    def _shortened(self, tip: _Node, at: int, is_over: Callable[[], bool]) -> _Node:
        """A state that is as good, with fewer new lines after the first `at`."""
        while at < tip.press_count and not is_over():
            nodes = cast(list[_Node], [*tip.lineage()])[tip.press_count - max(at, 0) :: -1]
            for moves in shorter(tuple(node.move for node in nodes[1:] if node.move)):
                end = self._play(nodes[0], moves, then=tip.rest)
                if end.is_goal or (not tip.is_goal and end.score >= tip.score):
                    tip = end
                    break
            else:
                at += 1
        return tip

    def _usual_patience(self) -> float:
        """Somewhat more than the longest that the old route took to improve its score."""
        longest, best = 0, self._root
        for node in reversed([*self._record.lineage()]):
            if cast(_Node, node).score > best.score:
                longest, best = max(longest, node.frames - best.frames), cast(_Node, node)
        return max(_LEAST_PATIENCE, 2 * longest) if self._player.score() is not None else math.inf

    def _consider(self, tip: _Node, origin: _Node | None = None) -> _Node:
        """The best state of a try, which may be a new record."""
        peak = tip
        for node in tip.lineage():
            if node is origin:
                break
            if cast(_Node, node).score >= peak.score:
                peak = cast(_Node, node)
        if peak.score > self._record.score and not tip.is_goal:
            self._record, self._tip = peak, tip
            self._front, self._failures, self._retreat = peak, 0, _FIRST_RETREAT
        return peak

    def _try_a_change(self, record: _Node, last: _Node, wasted: int) -> _Node:
        """The longer that nothing has helped, the further back it looks."""
        reach = min(last.frames + 1, min(self._patience, 3000) / 3 + wasted / 100)
        origin = self._rng.choice((record, last)).earlier((self._rng.random() ** 2 - 0.04) * reach)
        moves = self._editor.edited(origin.rest)
        if self._rng.random() < 0.3:
            at = self._rng.randint(0, 3)
            moves = moves[:at] + self._editor.edited(moves[at:])
        self._consider(tip := self._play(origin, moves), origin)
        return tip

    def _try_new_moves(self) -> _Node:
        rng, front = self._rng, self._front
        origin = front.earlier(rng.choice((0, 0, 1, 20, 50, 90)))
        if origin.rest and rng.random() < 0.25:
            tip = self._play(origin, self._editor.edited(origin.rest))
        else:
            moves = (move for _ in range(rng.randint(2, 6)) for move in self._editor.invented())
            tip = self._play(origin, tuple(moves), then=origin.rest)
        peak = self._consider(tip, origin)
        if peak.score > front.score:
            self._front, self._failures = peak, 0
        elif (failures := self._failures + 1) < _FAILURES_BEFORE_RETREAT:
            self._failures = failures
        elif tip.frames > front.frames and rng.random() < 0.5:  # it may get worse before better
            self._front, self._failures = tip, _FAILURES_BEFORE_RETREAT // 2
        else:
            self._front, self._failures = self._record.earlier(rng.random() ** 2 * self._retreat), 0
            self._retreat = min(self._retreat * 5 // 4, self._record.frames + _FIRST_RETREAT)
        return tip

    def _play(self, origin: _Node, moves: Moves, then: Moves = ()) -> _Node:
        """Play moves until one fails, the goal is met or the score stalls. Gives the last state."""
        player, gba = self._player, self._player.gba
        packed, presses = self._snapshots.way_to(origin)
        player.restore(self._snapshots.unpack(packed), presses)
        player.frames += length_of(presses) + 1
        self.tries += 1
        node = best = origin
        unsaved = length_of(presses)
        for at, move in enumerate(moves):
            if unsaved > _FRAMES_BETWEEN_SNAPSHOTS:
                self._snapshots.keep(node, self._snapshots.pack(gba.snapshot()))
                unsaved = 0
            gba.keys = node.held
            try:
                move, presses, events = self._perform(
                    move, self._patience + best.frames - node.frames
                )
            except _GivenUp:
                break
            frames = length_of(presses)
            node = _Node(node, presses, node.frames + frames, None, node.press_count + 1)
            node.move, node.rest = move, moves[at + 1 :] + then
            node.held, node.is_goal = gba.keys, any(event.kind == "goal" for event in events)
            node.score = self._score(node)
            unsaved += frames
            if node.is_goal:
                break
            best = node if node.score > best.score else best
        return node

    def _score(self, node: _Node) -> float:
        """With none given, it is the number of the old route's lines that have been played."""
        score = self._player.score()
        if score is None:
            numbers = [each.move and each.move.number for each in (node, cast(_Node, node.parent))]
            return cast(_Node, node.parent).score + (numbers[0] not in (None, numbers[1]))
        return score

    def _perform(self, move: Move, patience: float) -> tuple[Move, Presses, list[Event]]:
        """Gives the move as it must now be written, what it pressed, and the events."""
        player, held = self._player, self._player.gba.keys
        if patience < 0:
            raise _GivenUp
        if move.wait:
            patience = min(patience, self._longest_waits.get(move.wait.keys, math.inf))
        if not move.press:
            presses = self._perform_steps(
                move.within(3 * move.bound + 60) if move.bound else move, patience
            )
            if length_of(presses) > move.bound > 0:
                move = move.within(min(MOST_FRAMES, (length_of(presses) // 8 + 1) * 10))
            return move, presses, player.events_now()
        frames, events = player.play(Press(move.press.keys | held, move.press.frames))
        player.gba.keys = held
        if any(event.is_failure for event in events):
            raise _GivenUp
        return move.lasting(frames)[0], (Press(move.press.keys | held, frames),), events

    def _perform_steps(self, move: Move, patience: float) -> Presses:
        player, pressed = self._player, list[Press]()

        def on_frame(console: Console) -> None:
            pressed.append(Press(console.keys, 1))
            player.frames += 1
            if len(pressed) > patience or any(event.is_failure for event in player.events_now()):
                raise _GivenUp

        scenario = replace(self._scenario, steps=move.steps)
        if not Playthrough(scenario, player.gba, on_frame=on_frame).run().ok:
            raise _GivenUp
        return joined(pressed)

    def _tidied(self, goal: _Node, is_late: Callable[[], bool]) -> Moves:
        """Without the buttons, the changes and the new lines that turn out not to be needed."""
        moves, end = goal.moves(), self._player.frames + _TIDYING_FRAMES

        def is_over() -> bool:
            return self._player.frames > end or is_late()

        def better(tried: Moves) -> Moves:
            if tried == moves or is_over():
                return moves
            tip = self._play(self._root, tried)
            return tip.moves() if tip.is_goal else moves

        for button in (1 << bit for bit in range(len(BUTTONS))):
            moves = better(tuple(_without(button, move) for move in moves))
        old, new = ([move.text for move in each] for each in (self._old, moves))
        hunks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        for tag, first, last, start, stop in reversed(hunks):
            if tag != "equal":
                moves = better(moves[:start] + self._old[first:last] + moves[stop:])
        goal = self._play(self._root, moves)
        return self._shortened(goal, 0, is_over).moves() if goal.is_goal else moves


def _usual_waits(tip: _Node) -> dict[int, int]:
    """Of a route with many `hold ... until`, well over the longest that each chord took."""
    taken: dict[int, list[int]] = {}
    for node in cast(Iterator[_Node], tip.lineage()):
        if node.move and node.move.wait and node.move.wait.keys:
            taken.setdefault(node.move.wait.keys, []).append(length_of(node.presses))
    if sum(map(len, taken.values())) < _ENOUGH_WAITS:
        return {}
    return {keys: 150 + 2 * max(each) for keys, each in taken.items()}


def _without(button: int, move: Move) -> Move:
    if move.press and move.number is None and move.press.keys & button:
        return Move.pressing(move.press.keys & ~button, move.press.frames)
    return move
