"""How many planted faults `gbakit explore` finds, beside random buttons with as many frames.

    python benchmarks/explore_faults.py [--frames N] [--seed N] [--fresh] [GAME...]

Each fault replaces one line of a copy of a game. A game's faults share one copy and one search.
"""

import argparse
import random
import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from gbakit import kit
from gbakit.explore import explore
from gbakit.explore.presses import Press
from gbakit.explore.responsiveness import responds
from gbakit.explore.search_console import Aims, Player
from gbakit.playthrough.suite import Suite


class Fault(NamedTuple):
    """`shows_as` is the name of a finding, "stuck", or a condition to give to `--always`."""

    game: str
    needs: str
    file: str
    old: str
    new: str
    shows_as: str


# fmt: off
FAULTS = (
    Fault("breakout", "33 returns of one ball", "ball.s",
          "movgt r1, #TOP_SPEED", "nop", "ball_speed <= TOP_SPEED"),
    Fault("breakout", "a whole wall cleared", "game.s",
          "ldr r1, =level", "ldr r1, =level + 1", "misaligned-load"),
    Fault("coyote", "level 1 cleared", "game.s",
          "strlo r0, [r5, #GAME_LEVEL]", "strlo r0, [r5, #GAME_LEVEL + 2]", "misaligned-store"),
    Fault("coyote", "twenty stars", "game.s",
          "ldr r1, =lives", "mov r1, #GAME_LIVES", "zero-address"),
    Fault("tower", "a tower at its top level, and A again", "player.s",
          "ldrhs r0, =no_level", "movhs r0, #0", "zero-address"),
    Fault("tower", "three waves survived", "waves.s",
          "bl wave_row; ldr r0, [r0, #WAVE_LETTERS]",
          "cmp r1, #4; beq .; bl wave_row; ldr r0, [r0, #WAVE_LETTERS]", "stuck"),
    Fault("tactics", "an item taken, worn and dropped", "items.s",
          "movlo r1, #-1", "movlo r1, #-1; strlo r1, [r1, #-2]", "unmapped-address"),
    Fault("tactics", "foes felled until a level is gained", "growth.s",
          "put r1, levels_gained", "put r1, levels_gained + 1", "misaligned-store"),
    Fault("haystack", "400 coins earned, and the scythe bought", "shop.s",
          "cmp r0, #TOOL_COUNT", "cmp r0, #ITEM_SCYTHE; streq r0, [r0]; cmp r0, #TOOL_COUNT",
          "zero-address"),
    Fault("arena", "a round of the cup won", "cup.s",
          "addne r2, r2, #1", "addne r2, r2, #3", "player_rounds <= ROUNDS_TO_WIN"),
)
# The search was tuned against those above, and not against these.
FRESH = (
    Fault("breakout", "a brick of the top row", "bricks.s",
          "cmp r4, #STEEL", "cmp r4, #6; streq r4, [r4, #-6]; cmp r4, #STEEL", "zero-address"),
    Fault("coyote", "a spring, half way through level 2", "things.s",
          "ldr r0, =sfx_spring", "mov r0, #0", "zero-address"),
    Fault("tower", "an upgraded archer sold", "player.s", "bl refund",
          "ldr r1, [r0, #TOWER_SPENT]; cmp r1, #85; streq r1, [r0, #1]; bl refund",
          "misaligned-store"),
    Fault("tactics", "a second wolf while the first lives", "powers.s", "mov r1, #WOLF",
          "ldr r1, [r0]; cmp r1, #0; strne r1, [r0, #1]; mov r1, #WOLF", "misaligned-store"),
    Fault("haystack", "a trinket dug out", "finds.s",
          "ldr r0, =trinket_notices -", "ldr r0, =trinket_notices + 1 -", "misaligned-load"),
)
# fmt: on


def plant(faults: list[Fault], folder: Path) -> Path:
    source = kit.program(faults[0].game)
    shutil.copytree(source.parent, folder, dirs_exist_ok=True)
    for fault in faults:
        path = folder / fault.file
        pattern = r"\s+".join(map(re.escape, fault.old.replace(";", "").split())) + r"(?=\s)"
        text, count = re.subn(pattern, fault.new, path.read_text(encoding="utf-8"))
        if count != 1:
            raise SystemExit(f"{fault.file} of {fault.game} has {count} of: {fault.old}")
        path.write_text(text, encoding="utf-8")
    return folder / source.name


def random_buttons(source: Path, rules: list[str], frames: int, seed: int) -> set[str]:
    """Any buttons, each set held for 1 to 30 frames, with a new game every five minutes."""
    player, rng = Player(Suite().program(source), None, Aims(always=rules)), random.Random(seed)
    start, found = player.gba.snapshot(), set()
    while player.frames < frames:
        player.restore(start)
        end = min(frames, player.frames + 18_000)
        while player.frames < end:
            keys = rng.getrandbits(10) & (0x3FF if rng.random() < 0.1 else 0x3F3)
            events = player.play(Press(keys, rng.randint(1, 30)))[1]
            found |= {each.finding.name if each.finding else each.condition for each in events}
            if player.gba.has_crashed or any(each.ends_play for each in events):
                break
        else:
            found |= set() if responds(player) else {"stuck"}
    return found


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("games", nargs="*")
    options.add_argument("--frames", type=int, default=450_000)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--fresh", action="store_true", help="plant the second set")
    given = options.parse_args()
    print("| Game | The fault needs | explore | Random buttons |\n|---|---|---|---|")
    planted = FRESH if given.fresh else FAULTS
    for game in given.games or dict.fromkeys(fault.game for fault in planted):
        faults = [fault for fault in planted if fault.game == game]
        rules = [fault.shows_as for fault in faults if " " in fault.shows_as]
        with tempfile.TemporaryDirectory() as folder:
            source = plant(faults, Path(folder))
            result = explore(source, always=rules, frames=given.frames, seed=given.seed)
            by_chance = random_buttons(source, rules, given.frames, given.seed)
        found = {f.finding.name if f.finding else f.condition or f.kind for f in result.faults}
        for fault in faults:
            marks = ("found" if fault.shows_as in each else "" for each in (found, by_chance))
            print(f"| `{game}` | {fault.needs} |", " | ".join(marks), "|", flush=True)


if __name__ == "__main__":
    main()
