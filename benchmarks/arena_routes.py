"""Record again the six rounds with which arena.play wins the cup.

    python benchmarks/arena_routes.py [--program arena.s]

The bot that follows the title's advice tries each round with many habits, and the win that takes
the fewest presses is written under the round's marker.
"""

import argparse
import itertools
import re
import tempfile
from pathlib import Path

from arena_balance import Habit, choose_bot, with_bots

from gbakit import GBA, kit
from gbakit.base.files import write_atomically

BUTTONS = {"up": 1 << 6, "down": 1 << 7, "b": 1 << 1, "left": 1 << 5, "right": 1 << 4}
ROUTE = re.compile(r"(    # explore .*\n(?:    #.*\n)*)(?:.+\n)*")


def wait_for(game: GBA, state: str) -> None:
    game.run_until(lambda: game.read("game_state") == game.address(state))


def win_round(game: GBA) -> str:
    """Win the round that is about to start, and return its steps."""
    start, wins = game.snapshot(), []
    for every, late in itertools.product(range(8, 18), range(0, 24, 6)):
        choose_bot(game, "PLAN_ADVICE", Habit(every, late))
        if game.call("bot_round").r0 == game.address("VERDICT_PLAYER"):
            log = game.read_bytes("bot_log", game.read("fight_frames"))
            wins.append([(keys, len(list(run))) for keys, run in itertools.groupby(log)])
        game.restore(start)
    if not wins:
        raise SystemExit("The bot lost a round with every habit, so nothing was written.")
    steps = ""
    for keys, frames in min(wins, key=len):
        game.keys = keys
        game.run(frames)
        held = " + ".join(name for name, bit in BUTTONS.items() if keys & bit)
        steps += f"    hold {held} for {frames} frames\n" if held else f"    wait {frames} frames\n"
    game.release()
    return steps


def win_cup(game: GBA) -> list[str]:
    """Go through the cup as the script's last scenario does."""
    routes = []
    game.tap("start")
    game.tap("a")
    for _ in range(game.address("CUP_MATCHES")):
        wait_for(game, "STATE_VERSUS")
        game.tap("a")
        for _ in range(game.address("ROUNDS_TO_WIN")):
            wait_for(game, "STATE_FIGHT")
            routes.append(win_round(game))
    return routes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=kit.program("arena"))
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        routes = iter(win_cup(with_bots(program, Path(folder))))
    script = program.with_suffix(".play")
    text = ROUTE.sub(lambda found: found[1] + next(routes), script.read_text(encoding="utf-8"))
    write_atomically(script, text.encode())


if __name__ == "__main__":
    main()
