"""What coyote.play cannot say: random input, the cost of a frame, and the levels themselves."""

import random
import re
import struct
from pathlib import Path

import pytest

from gbakit.playthrough import parser
from gbakit.playthrough.runner import Playthrough

COYOTE = Path(__file__).parents[2] / "asm" / "11-coyote" / "coyote.s"
ROUTES = Path(__file__).with_name("coyote_strict.play")
FRAME, LEVELS = 280_896, 9
TITLE, PLAYING, OPTIONS, HURT, CLEARED, WON, LOST = range(7)
PIXEL, CELL = 1 << 16, 1 << 20


@pytest.fixture
def game(gba):
    console = gba(COYOTE)
    console.run_until(lambda: console.read("clock") > 0, within=30)
    console.write("last_open", LEVELS - 1)
    yield console
    assert [str(finding) for finding in console.findings] == []


def letters_under_hero(game):
    x, y = struct.unpack("<2i", game.read_bytes("hero", 8))
    columns = {x // CELL, (x + 12 * PIXEL - 1) // CELL}
    rows = {min(max(edge // CELL, 0), 15) for edge in (y, y + 14 * PIXEL - 1)}
    grid = game.address("grid")
    return {chr(game.read(grid + 256 * row + column, 1)) for row in rows for column in columns}


def send_to_a_fire(game, rng):
    """Random buttons seldom get far, so let the next life begin deep in the level."""
    grid = game.read_bytes("grid", 4096)
    row, column = divmod(rng.choice([at for at in range(4096) if grid[at] == ord("F")]), 256)
    game.write_bytes("restart_x", struct.pack("<2i", column * CELL, row * CELL))


def test_random_input_finds_nothing_and_never_enters_a_wall(game):
    rng = random.Random(11)
    chances = {"right": 0.8, "left": 0.2, "a": 0.5, "b": 0.25, "up": 0.2, "down": 0.3}
    states, levels, helped = set(), set(), set()
    stint = 0
    while game.frame < 20_000:
        if game.read("game_state") == HURT:
            send_to_a_fire(game, rng)
        if game.frame > 2_200 * stint:  # Give every level its turn.
            game.write("level", stint % LEVELS)
            game.call("new_game", r4=game.address("hero"), r5=game.address("game"))
            stint += 1
        menus = 0.004 if game.read("game_state") in (PLAYING, HURT) else 0.08
        game.release()
        odds = chances | {"start": menus, "select": menus}
        game.hold(*(button for button, chance in odds.items() if rng.random() < chance))
        game.run(rng.choice((1, 2, 5, 9, 18)))
        states.add(game.read("game_state"))
        if game.read("game_state") == PLAYING:
            levels.add(game.read("level"))
            assert not letters_under_hero(game) & set("#x|")
            assert 1 <= game.read("lives") <= 9
            assert game.read("camera_x") <= game.read("level_width") - 240 * PIXEL
        assert max(struct.unpack("<6I", game.read_bytes("windows", 24))) <= 25
        counts = struct.unpack("<6I", game.read_bytes("forgiven", 24))
        helped |= {rule for rule, count in enumerate(counts) if count}
    assert states >= {TITLE, PLAYING, OPTIONS, HURT, LOST}
    assert len(levels) == LEVELS
    assert helped == set(range(6))


@pytest.mark.parametrize("scenario", parser.load(ROUTES).scenarios, ids=lambda each: each.name)
def test_every_star_can_be_had_with_no_forgiveness_fall_or_slow_frame(gba, scenario):
    game, busy = gba(COYOTE), []

    def note(_):
        if game.read("game_state") != TITLE:
            busy.append(game.busy_cycles)

    assert Playthrough(scenario, game, on_frame=note).run().ok
    assert game.read_bytes("forgiven", 24) == bytes(24)
    assert max(busy) < FRAME


def test_the_worst_scene_fits_in_a_frame(game):
    """More than any level has: nothing but rock in view, every slot a beetle, and every puff."""
    game.tap("left")  # The level with the storm, here as wide as it can be.
    game.tap("start")
    game.write_bytes("grid", b"#" * 4096)
    beetle = struct.pack("<8i", game.address("thing_kinds"), 9 * CELL, 9 * CELL, 0, 0, 0, 0, 0)
    game.write_bytes("things", beetle * game.address("THING_SLOTS"))
    game.write_bytes("puffs", struct.pack("<4i", 16, 5 * CELL, 9 * CELL, 0) * 16)
    game.write("hero_x", 14 * CELL)
    game.write("storm_x", 13 * CELL)
    game.hold("right", "a", "b")
    for _ in range(10):
        game.run(1)
        assert game.read("game_state") == PLAYING
        assert FRAME // 3 < game.busy_cycles < FRAME


def test_the_levels_are_well_formed(game):
    text = COYOTE.with_name("levels.s").read_text(encoding="utf-8")
    known = set(re.findall(r"letter  '(.)'", COYOTE.with_name("legend.s").read_text("utf-8")))
    levels = re.split(r"^\w+_words:$", text, flags=re.M)[1:]
    assert len(levels) == game.address("LEVEL_COUNT")
    for source in levels:
        rows = re.findall(r'\.ascii "(.*)"', source)
        words = re.findall(r'\.asciz "(.*)"', source)
        cells = "".join(rows)
        assert {len(row) for row in rows} == {64}
        assert len(cells) == 16 * game.read("level_width") // CELL
        assert set(cells) <= known | {"."}
        assert sorted(filter(str.isdigit, cells)) == [str(n) for n in range(1, len(words))]
        assert all(len(line) <= 26 for hint in words for line in hint.split("\\n"))
        assert cells.count("G") == 1
        assert cells.count("*") == game.read("level_total")
        assert len(re.findall(r"[BCFGLSV\d]", cells)) <= game.address("THING_SLOTS")
        game.tap("right")


def test_only_a_better_result_replaces_a_saved_one(game):
    def clear(level, stars, frames):
        game.write("level", level)
        game.tap("start")
        for name, value in {"level_stars": stars, "level_time": frames}.items():
            game.write(name, value)
        game.call("clear_level", r4=game.address("hero"))
        game.power_cycle()
        game.run(30)
        saved = struct.unpack("<19I", game.read_bytes("progress", 76))
        return saved[0], saved[1 + level], saved[1 + LEVELS + level]

    game.write("last_open", 0)
    assert clear(0, 5, 2000) == (1, 5, 2000)
    assert clear(0, 9, 2001) == (1, 9, 2000)
    assert clear(1, 0, 900) == (2, 0, 900)
    assert clear(0, 8, 1999) == (2, 9, 1999)
    game.tap("right")
    game.run(2)
    assert "9/" in game.screen_text and "33.4 s" in game.screen_text
    assert clear(LEVELS - 1, 1, 1)[0] < LEVELS


def test_each_level_has_its_own_view_and_rock_and_gets_them_back(game):
    views, rocks = [], []
    for _ in range(LEVELS + 1):
        game.run(3)
        views.append(game.read_bytes(0x06000000 + 2048 * game.address("NEAR_SCREEN"), 1536))
        rocks.append(game.read_bytes(0x06000000 + 16384 * game.address("CELL_CHARS"), 1024))
        game.tap("right")
    for shown in (views, rocks):
        assert len(set(shown)) == LEVELS and shown[0] == shown[-1]


def test_the_finale_ends_with_the_storm_gone_a_larger_moon_and_sparks(game):
    def moon_pixels():
        return int((game.screen.array[16:72, 140:212] == game.screen.pixel(176, 34)).sum())

    def showing(sheet, poses):
        entries = struct.unpack(f"<{poses}H", game.read_bytes(f"{sheet}_frames", 2 * poses))
        return any(game.sprites(entry & 0x3FF) for entry in entries)

    game.tap("left")
    game.tap("start")
    game.run(200)
    assert showing("cloud", 4)
    small = moon_pixels()
    game.write("hero_x", 186 * CELL)
    game.write("hero_y", 4 * CELL)
    game.run_until(lambda: game.read("game_state") == WON, within=200)
    game.run(40)
    assert not showing("cloud", 4) and showing("smoke", 8)
    assert moon_pixels() > 2 * small
