"""Measure the balance of the arena game: the tables of chapter 14.

    python benchmarks/arena_balance.py [--rounds 10] [--cups 64] [--program arena.s]

Every ordered pair of robots fights that many seeded rounds, with the computer at both wheels.
Then simple players try single rounds, and those of arena_bots.s whole cups.
"""

import argparse
import itertools
import random
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gbakit import GBA, kit

# What a player holds, and its reaction in frames if it is the computer.
DRIVERS = {
    "stands still": ((), 0),
    "holds Up": (("KEY_UP",), 0),
    "drives in circles": (("KEY_UP", "KEY_LEFT"), 0),
    "computer, reacting in 20 frames": ((), 20),
}
PLANS = {
    "rams": "PLAN_RAM",
    "points, then rams": "PLAN_POINT",
    "follows the advice": "PLAN_ADVICE",
}


class Habit(NamedTuple):
    """How a bot falls short of its plan, in frames: the bot_ variables of arena_bots.s."""

    every: int = 1
    late: int = 0
    works: int = 1
    rests: int = 0


HABITS = {
    "alert": Habit(),
    "looks at every sixth frame": Habit(every=6),
    "24 frames late": Habit(late=24),
    "lets go for 10 frames in 60": Habit(works=50, rests=10),
    "lets go for 30 in 90": Habit(works=60, rests=30),
}


def choose_bot(game: GBA, plan: str, habit: Habit, held: int = 0) -> None:
    for name, value in {"plan": game.address(plan), "held": held, **habit._asdict()}.items():
        game.write(f"bot_{name}", value)


def name_of(game: GBA, kind: int) -> str:
    name = game.read(game.address("designs") + kind * game.address("DESIGN_SIZE"))
    return game.read_bytes(name, 16).partition(b"\0")[0].decode()


def round_robin(game: GBA, rounds: int) -> None:
    count = game.address("DESIGN_COUNT")
    wins, frames, counted_out = np.zeros((count, count), int), [], 0
    for seed, (a, b) in enumerate(list(itertools.permutations(range(count), 2)) * rounds):
        verdict = game.call("league_round", r0=a, r1=b, r2=seed).r0
        wins[a, b] += verdict == game.address("VERDICT_PLAYER")
        wins[b, a] += verdict == game.address("VERDICT_RIVAL")
        frames.append(game.read("fight_frames"))
        longest = max(game.read("player_count"), game.read("rival_count"))
        counted_out += longest == game.address("COUNT_FRAMES")
    print(f"{len(frames)} rounds, {len(frames) - wins.sum()} drawn, {counted_out} counted out")
    print(f"median length {np.median(frames) / 60:.0f} s")
    for kind, shares in enumerate(wins / (2 * rounds)):
        others = sorted(set(range(count)) - {kind}, key=lambda other: shares[other])
        ends = (f"{name_of(game, other)}, {shares[other]:.0%}" for other in (others[-1], others[0]))
        print(f"| {name_of(game, kind)} | {shares[others].mean():.0%} | {' | '.join(ends)} |")


def set_up_round(game: GBA, player: int, rival: int, reaction: int, seed: int) -> None:
    game.call("new_round", r0=player, r1=rival)
    game.call("random_seed", r0=seed)
    game.write("player_motor", 1)
    game.write("rival_motor", 1)
    game.write("rival_reaction", reaction)


def drivers(game: GBA) -> None:
    """How often simple ways to drive beat the rival of each match, over every pair of robots."""
    pairs = list(itertools.permutations(range(game.address("DESIGN_COUNT")), 2))
    for title, (keys, own_reaction) in DRIVERS.items():
        choose_bot(game, "PLAN_HOLD", Habit(), held=sum(map(game.address, keys)))
        cells = []
        for reaction in game.read_bytes("reactions", game.address("CUP_MATCHES")):
            won = 0
            for seed, (a, b) in enumerate(pairs):
                set_up_round(game, a, b, reaction, seed)
                game.write("player_reaction", own_reaction)
                won += game.call("bot_round").r0 == game.address("VERDICT_PLAYER")
            cells.append(f"{won / len(pairs):.0%}")
        print(f"| {title} | {' | '.join(cells)} |")


def with_bots(program: Path, folder: Path) -> GBA:
    """Start a copy of the game, made in `folder`, that has the players of arena_bots.s."""
    copy = shutil.copytree(program.parent, folder / "arena") / program.name
    bots = Path(__file__).with_name("arena_bots.s")
    copy.write_bytes(program.read_bytes() + b"\n" + bots.read_bytes())
    game = GBA(copy, checks=False)
    game.run(10)
    return game


def matches_won(game: GBA, seed: int) -> int:
    """Play one cup with no rematch. The seed chooses the robot, in turn, and draws its rivals."""
    dice, count = random.Random(seed), game.address("DESIGN_COUNT")
    reactions = game.read_bytes("reactions", game.address("CUP_MATCHES"))
    rivals = dice.sample([kind for kind in range(count) if kind != seed % count], len(reactions))
    won, lost = game.address("VERDICT_PLAYER"), game.address("VERDICT_RIVAL")
    for match, (rival, reaction) in enumerate(zip(rivals, reactions, strict=True)):
        verdicts: list[int] = []
        while max(verdicts.count(won), verdicts.count(lost)) < game.address("ROUNDS_TO_WIN"):
            set_up_round(game, seed % count, rival, reaction, dice.getrandbits(31))
            verdicts.append(game.call("bot_round").r0)
        if verdicts[-1] == lost:
            return match
    return len(reactions)


def cups_won(game: GBA, plan: str, habit: Habit, count: int) -> float:
    """The share of `count` cups that a bot wins."""
    choose_bot(game, plan, habit)
    results = [matches_won(game, seed) for seed in range(count)]
    return results.count(game.address("CUP_MATCHES")) / count


def cups(game: GBA, count: int) -> None:
    print(f"| | {' | '.join(PLANS)} |")
    for title, habit in HABITS.items():
        cells = (f"{cups_won(game, plan, habit, count):.0%}" for plan in PLANS.values())
        print(f"| {title} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--cups", type=int, default=64)
    parser.add_argument("--program", type=Path, default=kit.program("arena"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        game = with_bots(options.program, Path(folder))
        cups(game, options.cups)
        drivers(game)
        round_robin(game, options.rounds)


if __name__ == "__main__":
    main()
