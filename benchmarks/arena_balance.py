"""Measure the balance of the arena game: the tables of chapter 14.

    python benchmarks/arena_balance.py [--rounds 25] [--program arena.s]

Every ordered pair of robots fights that many seeded rounds, with the computer at both wheels.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np

from gbakit import GBA, kit

DRIVERS: dict[str, tuple[str, ...] | int] = {
    "stands still": (),
    "holds Up": ("up",),
    "drives in circles": ("up", "left"),
    "computer, reacting in 20 frames": 20,
}


def name_of(game: GBA, kind: int) -> str:
    name = game.read(game.address("designs") + kind * game.address("DESIGN_SIZE"))
    return game.read_bytes(name, 16).partition(b"\0")[0].decode()


def round_robin(game: GBA, rounds: int) -> None:
    count = game.address("DESIGN_COUNT")
    wins, frames = np.zeros((count, count), int), []
    for seed, (a, b) in enumerate(list(itertools.permutations(range(count), 2)) * rounds):
        verdict = game.call("league_round", r0=a, r1=b, r2=seed).r0
        wins[a, b] += verdict == game.address("VERDICT_PLAYER")
        wins[b, a] += verdict == game.address("VERDICT_RIVAL")
        frames.append(game.read("fight_frames"))
    print(f"{len(frames)} rounds, {len(frames) - wins.sum()} drawn")
    print(f"median length {np.median(frames) / 60:.0f} s")
    for kind, shares in enumerate(wins / (2 * rounds)):
        others = sorted(set(range(count)) - {kind}, key=lambda other: shares[other])
        ends = (f"{name_of(game, other)}, {shares[other]:.0%}" for other in (others[-1], others[0]))
        print(f"| {name_of(game, kind)} | {shares[others].mean():.0%} | {' | '.join(ends)} |")


def drivers(game: GBA) -> None:
    """How often simple ways to drive beat the rival of each match, over every pair of robots."""
    for button in ("start", "a", "a"):
        game.tap(button)
    fighting = game.address("STATE_FIGHT")
    game.run_until(lambda: game.read("game_state") == fighting)
    start = game.snapshot()
    pairs = list(itertools.permutations(range(game.address("DESIGN_COUNT")), 2))
    for title, driver in DRIVERS.items():
        cells = []
        for reaction in game.read_bytes("reactions", game.address("CUP_MATCHES")):
            won = 0
            for seed, (a, b) in enumerate(pairs):
                game.restore(start)
                game.call("new_round", r0=a, r1=b)
                game.call("random_seed", r0=seed)
                game.write("player_motor", 1)
                game.write("rival_motor", 1)
                game.write("rival_reaction", reaction)
                if isinstance(driver, int):
                    game.write("player_reaction", driver)
                else:
                    game.hold(*driver)
                game.run_until(lambda: game.read("game_state") != fighting, within=3000)
                won += game.read("verdict") == game.address("VERDICT_PLAYER")
            cells.append(f"{won / len(pairs):.0%}")
        print(f"| {title} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--program", type=Path, default=kit.program("arena"))
    options = parser.parse_args()
    game = GBA(options.program, checks=False)
    game.run(10)
    round_robin(game, options.rounds)
    drivers(game)


if __name__ == "__main__":
    main()
