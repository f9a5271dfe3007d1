"""How many planted faults `gbakit explore` finds, beside random buttons with as much time.

    python benchmarks/explore_faults.py [--seconds N] [--jobs N] [--seed N] [--fresh] [GAME...]

Each fault replaces one line of a copy of a game. A game's faults share one copy and one search,
which ends when all are found. The table gives the seconds that each took.
"""

import argparse
import random
import re
import shutil
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gbakit import kit
from gbakit.explore import explore
from gbakit.explore.exploration import Progress
from gbakit.explore.presses import Press
from gbakit.explore.responsiveness import responds
from gbakit.explore.search_console import Aims, Event, Player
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
          "movlo r1, #-1", "movlo r1, #-1; strlo r1, [r1, #-2]", "zero-address"),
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
    Fault("breakout", "two walls cleared", "game.s",
          "cmp r0, #LEVELS", "cmp r0, #2; streq r0, [r0]; cmp r0, #LEVELS", "zero-address"),
    Fault("coyote", "a campfire of level 2 lit", "things.s",
          "stmia r2, {r0, r1}; ldr r0, =sfx_power",
          "stmia r2, {r0, r1}; ldr r2, =level; ldr r0, [r2]; cmp r0, #1; streq r0, [r2, #1]; "
          "ldr r0, =sfx_power", "misaligned-store"),
    Fault("coyote", "a creature beaten on the last life", "creatures.s", "ldr r0, =sfx_stomp",
          "ldr r0, =lives; ldr r0, [r0]; cmp r0, #1; streq r0, [r0, #-1]; ldr r0, =sfx_stomp",
          "zero-address"),
    Fault("tower", "512 coins saved up", "state.s", "add r2, r2, r0; str r2, [r1]",
          "add r2, r2, r0; str r2, [r1]; cmp r2, #512; strhs r2, [r1, #2]", "misaligned-store"),
    Fault("tower", "five waves survived with no life lost", "waves.s",
          "bl wave_row; ldr r0, [r0, #WAVE_LETTERS]",
          "ldr r12, =lives; ldr r12, [r12]; cmp r12, #START_LIVES; cmpeq r1, #6; streq r12, [r12]; "
          "bl wave_row; ldr r0, [r0, #WAVE_LETTERS]", "zero-address"),
)
# fmt: on


@dataclass
class Found:
    """When each thing was first seen, by what it shows as, and the frames played in all."""

    seconds: dict[str, float] = field(default_factory=dict)
    frames: int = 0

    def note(self, events: Iterable[Event], seconds: float) -> None:
        self.seconds = dict.fromkeys(map(name_of, events), seconds) | self.seconds

    def text(self, name: str) -> str:
        if name in self.seconds:
            return f"{self.seconds[name]:.0f} s"
        return f"not in {self.frames / 1e6:.1f} million frames"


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


def name_of(event: Event) -> str:
    return event.finding.name if event.finding else event.condition or event.kind


def search(source: Path, wanted: set[str], given: argparse.Namespace) -> Found:
    found = Found()

    def note(progress: Progress) -> None:
        found.frames = progress.frames
        found.note(progress.events, progress.seconds)
        if wanted <= found.seconds.keys():
            raise KeyboardInterrupt

    budget = {"seconds": given.seconds, "seed": given.seed, "jobs": given.jobs}
    explore(source, always=rules(wanted), on_progress=note, **budget)
    return found


def random_buttons(source: Path, wanted: set[str], given: argparse.Namespace) -> Found:
    """Any buttons, each set held for 1 to 30 frames, with a new game every five minutes.

    Its games share nothing, so one core plays for as long as all the jobs would together.
    """
    began, rng, found = time.process_time(), random.Random(given.seed), Found()
    player = Player(Suite().program(source), None, Aims(always=rules(wanted)))
    start, seconds = player.gba.snapshot(), 0.0
    while seconds < given.seconds and not wanted <= found.seconds.keys():
        player.restore(start)
        events: list[Event] = []
        for _ in range(12):
            keys = (
                rng.getrandbits(10) & (0x3FF if rng.random() < 0.1 else 0x3F3) for _ in range(97)
            )
            presses = tuple(Press(each, rng.randint(1, 30)) for each in keys)
            events += (event for _, new in player.playing(presses) for event in new)
            if player.has_crashed or any(event.ends_play for event in events):
                break
        else:
            events += [] if responds(player) else [Event("stuck")]
        seconds, found.frames = (time.process_time() - began) / given.jobs, player.frames
        found.note(events, seconds)
    return found


def rules(wanted: set[str]) -> list[str]:
    return sorted(each for each in wanted if " " in each)


def main() -> None:
    ways = {"explore": search, "random": random_buttons}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("games", nargs="*")
    options.add_argument("--seconds", type=float, default=60)
    options.add_argument("--jobs", type=int, default=2)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--fresh", action="store_true", help="plant the second set")
    options.add_argument("--only", choices=ways)
    given = options.parse_args()
    names = [given.only] if given.only else list(ways)
    print("| Game | The fault needs |", " | ".join(names), "|\n|" + "---|" * (2 + len(names)))
    planted = FRESH if given.fresh else FAULTS
    for game in given.games or dict.fromkeys(fault.game for fault in planted):
        faults = [fault for fault in planted if fault.game == game]
        with tempfile.TemporaryDirectory() as folder:
            source, wanted = plant(faults, Path(folder)), {fault.shows_as for fault in faults}
            results = [ways[name](source, wanted, given) for name in names]
        for fault in faults:
            marks = " | ".join(each.text(fault.shows_as) for each in results)
            print(f"| `{game}` | {fault.needs} | {marks} |", flush=True)


if __name__ == "__main__":
    main()
