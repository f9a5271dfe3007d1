"""The arena as a whole, played through its buttons."""

import itertools
import random
import re

import numpy as np
from PIL import Image

from gbakit import kit

CYCLES_A_FRAME = 280896
START, SELECT, B = 8, 4, 2


def enter_the_cup(game, choice=0):
    game.run(10)
    for button in ["start", *["right"] * choice, "a", "a"]:
        game.tap(button)
    game.run_until(lambda: game.read("game_state") == game.address("STATE_FIGHT"))


def test_20000_frames_of_random_input(gba):
    game, dice, states = gba(kit.program("arena")), random.Random(14), set()
    game.run(10)
    while game.frame < 20_000:
        game.keys = dice.getrandbits(10) & ~(0 if dice.random() < 0.06 else START | SELECT)
        if game.read("game_state") == game.address("STATE_PAUSED") and dice.random() < 0.8:
            game.keys = game.keys & ~B | dice.choice((0, START))
        for _ in range(dice.randint(1, 30)):
            game.run(1)
            assert game.busy_cycles < CYCLES_A_FRAME
        states.add(game.read("game_state"))
        lines = game.screen_text.split("\n")
        edge = lines[0] + "".join(lines[19:]) + "".join(line[:1] + line[29:] for line in lines)
        assert not re.search(r"\w", edge), game.screen_text
        for robot in ("player", "rival"):
            assert 8 < game.read(f"{robot}_x") >> 16 < 232
            assert 24 < game.read(f"{robot}_y") >> 16 < 152
    assert not game.findings
    assert states >= set(range(9)) - {game.address("STATE_CHAMPION")}


def test_the_busiest_scene_fits_in_a_frame(gba):
    """Two robots of twelve sectors each, jammed together in a corner, with the overlay on."""
    game = gba(kit.program("arena"))
    enter_the_cup(game)
    game.call("new_round", r0=1, r1=1)
    game.write("overlay_on", 1)
    dice, busiest = random.Random(1), 0
    for frame in range(400):
        if frame % 4 == 0:
            for robot in ("player", "rival"):
                game.write(f"{robot}_x", dice.randint(14, 34) << 16)
                game.write(f"{robot}_y", dice.randint(30, 50) << 16)
                game.write(f"{robot}_heading", dice.getrandbits(16))
                game.write(f"{robot}_phase", dice.getrandbits(16))
                game.write(f"{robot}_z", dice.choice((0, 1, 8 << 16)))
            game.call("throw_sparks", r0=120 << 8, r1=88 << 8, r2=32, r3=3)
        game.run(1)
        busiest = max(busiest, game.busy_cycles)
    assert busiest < 0.75 * CYCLES_A_FRAME


def test_a_cup_has_three_different_rivals_who_react_ever_faster(gba):
    game = gba(kit.program("arena"))
    enter_the_cup(game)
    for seed in range(20):
        game.call("random_seed", r0=seed)
        game.write("met", 1)
        rivals = {0}
        for _ in range(3):
            game.call("draw_opponent")
            rivals.add(game.read("opponent"))
        assert len(rivals) == 4
    reactions = []
    for match in range(3):
        game.write("cup_match", match)
        game.call("start_round")
        game.run(100)
        reactions.append(game.read("rival_reaction"))
    assert reactions[0] > reactions[1] > reactions[2] > 0


def test_the_overlay_hugs_the_art_and_changes_nothing(gba):
    screens, places = [], []
    for button in ("select", "l"):
        game = gba(kit.program("arena"))
        enter_the_cup(game, choice=3)
        game.tap(button)
        game.run(30)
        screens.append(game.screen.array.copy())
        centre = game.read("player_x") / 65536, game.read("player_y") / 65536
        game.run(400)
        places.append([game.read(name) for name in ("player_x", "rival_y", "player_health")])
    assert places[0] == places[1]
    rows, columns = np.nonzero(screens[0][:, :120] == 0x7C1F)
    assert len(rows) > 60 and not (screens[1] == 0x7C1F).any()
    distances = np.hypot(columns + 0.5 - centre[0], rows + 0.5 - centre[1])
    assert 13 < distances.min() <= distances.max() < 15.5


def sheet(name):
    with Image.open(kit.program("arena").with_name(f"{name}.png")) as image:
        return np.asarray(image.convert("RGBA"))


def test_damage_shows_on_every_robot_and_keeps_its_outline(gba):
    for name in ("dented", "wrecked", "bellies"):
        assert (sheet(name)[..., 3] == sheet("bodies")[..., 3]).all()
    game = gba(kit.program("arena"))
    enter_the_cup(game)
    game.tap("start")
    for kind in range(8):
        game.call("new_round", r0=kind, r1=kind)
        armour, looks = game.read("player_health"), []
        for share in (1, 0.7, 0.6, 0.3):
            game.write("player_health", int(armour * share))
            game.run(3)
            looks.append(game.screen.array[72:104, 28:60].copy())
        changes = [(a != b).sum() for a, b in itertools.pairwise(looks)]
        assert changes[0] == 0 and min(changes[1:]) >= 8, kind


def test_a_robot_in_the_air_grows_and_leaves_a_shadow(gba):
    game = gba(kit.program("arena"))
    enter_the_cup(game)
    game.tap("start")
    screens = []
    for x, height in [(200, 0), (60, 0), (60, 32)]:
        game.write("player_x", x << 16)
        game.write("player_z", height << 16)
        game.run(3)
        screens.append(game.screen.array[38:112, 30:100].copy())
    floor, low, high = screens
    grown = (high[:36] != floor[:36]).sum() / (low[34:] != floor[34:]).sum()
    assert 2 < grown < 2.5, "half as large again, each way"
    shadow = high[38:] != floor[38:]
    assert 230 < shadow.sum() < 320
    assert (abs((high[38:] & 31) - (floor[38:] & 31) * 6 / 16)[shadow] < 1).all()


def test_each_pose_of_each_robot_is_drawn_from_its_own_sheet(gba):
    game = gba(kit.program("arena"))
    enter_the_cup(game)
    game.tap("start")
    for kind, (pose, name) in itertools.product(
        range(8), enumerate(("bodies", "bellies", "sides", "tails"))
    ):
        game.call("new_round", r0=kind, r1=7 - kind)
        game.call("land", r0=game.address("player"), r1=pose)
        game.call("place_robot", r0=game.address("player"))
        game.run(3)
        art = sheet(name)[:, 32 * kind : 32 * kind + 32].astype(int)
        same = game.screen.array[72:104, 28:60] == (art[..., :3] >> 3) @ [1, 32, 1024]
        assert same[art[..., 3] > 0].mean() > 0.6, "all but what the weapon hides"


def test_every_robots_page_fits_its_box_and_says_what_it_does_on_its_back(gba):
    game = gba(kit.program("arena"))
    game.run(10)
    game.tap("start")
    said = []
    for _ in range(8):
        game.run(3)
        assert not any(re.search(r"[\w,.]", line[29:]) for line in game.screen_text.split("\n"))
        said.append(re.search(r"On its back: (\w+)", game.screen_text)[1])
        game.tap("right")
    assert said == ["kicks", "drives", "kicks", "stuck", "drives", "drives", "drives", "kicks"]


def test_the_arrow_follows_the_player_into_every_corner(gba):
    game = gba(kit.program("arena"))
    enter_the_cup(game)
    game.tap("start")
    colours = sheet("sparks")[:, 64:].astype(int)
    solid, wanted = colours[..., 3] > 0, (colours[..., :3] >> 3) @ [1, 32, 1024]
    for x, y in itertools.product((20, 120, 220), (34, 88, 142)):
        game.write("player_x", x << 16)
        game.write("player_y", y << 16)
        game.run(3)
        top = max(y - 26, 16)
        assert (game.screen.array[top : top + 8, x - 4 : x + 4] == wanted)[solid].all()
