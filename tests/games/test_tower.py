"""What tower.play cannot say: random input, the cost of a frame, seeded tables, and balance."""

import itertools
import math
import random
import struct
from pathlib import Path

import pytest

TOWER = Path(__file__).parents[2] / "asm" / "10-tower" / "tower.s"
FRAME = 280_896
TITLE, PLAYING, PAUSED, WON, LOST = range(5)
ARCHER, CANNON, FROST, MAGE = range(4)
BAT = 3


@pytest.fixture
def game(gba):
    console = gba(TOWER)
    console.run_until(lambda: console.read("clock") > 0, within=30)
    yield console
    assert [str(finding) for finding in console.findings] == []


def table(game, name):
    return list(struct.iter_unpack("<8i", game.read_bytes(name, 1024)))


def put(game, name, slot, *words):
    game.write_bytes(
        game.address(name) + 32 * slot, struct.pack("<8i", *words, *[0] * (8 - len(words)))
    )


def stats(game, kind, level):
    """A row of tower_stats: its address, then cost, range, damage, reload, splash and chill."""
    address = game.address("tower_stats") + 16 * (3 * kind + level)
    return address, *struct.unpack("<6H", game.read_bytes(address, 12))


def test_random_input_finds_nothing_and_keeps_the_books(game):
    rng = random.Random(10)
    chances = {"a": 0.4, "b": 0.2, "select": 0.1, "start": 0.01, "l": 0.1, "r": 0.1}
    chances |= dict.fromkeys(("up", "down", "left", "right"), 0.25)
    states, most_towers = {game.read("game_state")}, 0
    while game.frame < 20_000:
        game.release()
        game.hold(*(button for button, chance in chances.items() if rng.random() < chance))
        if game.read("game_state") == PAUSED and rng.random() < 0.98:
            game.release()  # Seldom give up, so that a match can reach its end.
            game.run(1)
            game.hold("start")
        game.run(rng.choice((1, 2, 5, 12, 40)))
        states.add(game.read("game_state"))
        places = [tower[1:3] for tower in table(game, "towers") if tower[0]]
        most_towers = max(most_towers, len(places))
        assert len(places) == len(set(places))
        assert game.read("enemy_count") == sum(bool(enemy[0]) for enemy in table(game, "enemies"))
        assert game.read("money") < 10_000
        assert game.read("lives") <= 20
    assert states >= {TITLE, PLAYING, PAUSED, LOST}
    assert most_towers >= 4


@pytest.mark.filterwarnings("ignore:.*too-many-sprites")
@pytest.mark.parametrize("kinds", [[ARCHER], [CANNON, FROST], [ARCHER, CANNON, FROST, MAGE]])
def test_full_tables_at_double_speed_fit_in_a_frame(gba, kinds):
    """More than money can buy: 32 towers at the top level, firing together at 32 enemies.

    The enemies stand in one heap, which can be more sprites than the display draws on a line.
    """
    game = gba(TOWER)
    game.run_until(lambda: game.read("clock") > 0, within=30)
    game.tap("start")
    game.tap("select")
    game.tap("select")
    kind = game.address("enemy_kinds")
    for slot in range(32):
        tower = stats(game, kinds[slot % len(kinds)], 2)[0]
        put(game, "towers", slot, tower, 24 + slot % 4 * 16, 40 + slot // 4 % 4 * 16)
        put(game, "enemies", slot, kind, 56, 25 + slot, ord("v"), slot, 90_000, 99_000)
    game.write("enemy_count", 32)
    busiest = 0
    for _ in range(120):
        clock = game.read("clock")
        game.run(1)
        assert game.read("clock") == clock + 1
        busiest = max(busiest, game.busy_cycles)
    assert FRAME // 3 < busiest < FRAME
    assert {finding.name for finding in game.findings} <= {"too-many-sprites"}


def scatter(game, rng):
    """Fill some records with enemies of any kind. Returns {address: (kind, x, y, walked)}."""
    enemies = {}
    for slot, walked in enumerate(rng.sample(range(9999), 32)):
        kind, x, y = rng.randrange(5), rng.randrange(40, 160), rng.randrange(128)
        used = rng.random() < 0.6
        row = game.address("enemy_kinds") + 16 * kind
        put(game, "enemies", slot, row * used, x, y, 0, walked, 500, 500)
        if used:
            enemies[game.address("enemies") + 32 * slot] = (kind, x, y, walked)
    return enemies


def within(enemies, radius, tower):
    return [
        address
        for address, (kind, x, y, _) in enemies.items()
        if (x - 100) ** 2 + (y - 60) ** 2 <= radius**2 and (tower, kind) != (CANNON, BAT)
    ]


def test_the_target_is_the_furthest_enemy_in_range(game):
    rng = random.Random(1)
    for _ in range(100):
        enemies, kind = scatter(game, rng), rng.randrange(4)
        row, _, reach, *_ = stats(game, kind, rng.randrange(3))
        put(game, "towers", 0, row, 100, 60)
        best = max(within(enemies, reach, kind), key=lambda at: enemies[at][3], default=0)
        assert game.call("find_target", r0=game.address("towers")).r0 == best


def test_a_splash_hurts_exactly_those_inside_it(game):
    rng = random.Random(2)
    armour = [0, 0, 4, 0, 2]
    for _ in range(100):
        enemies, kind = scatter(game, rng), rng.choice((CANNON, FROST))
        row, _, _, damage, _, splash, chill = stats(game, kind, rng.randrange(3))
        put(game, "shots", 0, row, 0, 0, 100, 60)
        game.call("land_shot", r0=game.address("shots"))
        hit = within(enemies, splash, kind)
        for at, (own, *_) in enemies.items():
            expected = (500 - max(1, damage - armour[own]), chill) if at in hit else (500, 0)
            assert (game.read(at + 20), game.read(at + 28)) == expected


@pytest.mark.parametrize("kind", [ARCHER, CANNON, FROST, MAGE])
def test_each_upgrade_reaches_further_hits_harder_and_fires_sooner(game, kind):
    game.tap("start")
    slime, levels = game.address("enemy_kinds"), []
    for level in range(3):
        row, _, reach, damage, reload, *_ = stats(game, kind, level)
        put(game, "towers", 0, row, 100, 60)
        fired = []
        for frame in range(2 * reload + 2):
            put(game, "enemies", 0, slime, 100, 60 + reach, ord("^"), 0, 500, 500)
            put(game, "shots", 0)
            game.run(1)
            fired += [frame] * bool(game.read("shots"))
        assert fired[1] - fired[0] == reload
        levels.append((reach, damage, -reload))
    assert all(first < second < third for first, second, third in zip(*levels, strict=True))


def waves(game, number):
    """A map's rows of waves: the address of the letters and of the name, gap and vigour."""
    first = game.read(game.address("map_waves") + 4 * number)
    return list(struct.iter_unpack("<4I", game.read_bytes(first, 12 * 16)))


def test_no_two_waves_are_the_same(game):
    rows = [row for number in range(3) for row in waves(game, number)]
    letters = [game.read_bytes(row[0], 40).partition(b"\0")[0] for row in rows]
    assert all(set(each) <= set(b"srbft") for each in letters)
    assert len({(each, *row[2:]) for each, row in zip(letters, rows, strict=True)}) == 36


@pytest.mark.parametrize(("number", "wave"), [(wave % 3, wave) for wave in range(12)])
def test_a_wave_brings_its_enemies_at_its_own_pace_and_strength(game, number, wave):
    game.write("map", number)
    game.tap("start")
    game.write("wave", wave)
    game.write("countdown", 1)
    letters, _, gap, vigour = waves(game, number)[wave]
    arrivals = []
    for slot, letter in enumerate(game.read_bytes(letters, 6)):
        game.run_until(lambda slot=slot: game.read("enemy_count") > slot, within=100)
        kind, *_, health, _ = table(game, "enemies")[slot]
        assert (game.read(kind, 2), health) == (letter, game.read(kind + 2, 2) * vigour // 16)
        arrivals.append(game.frame)
    assert arrivals == list(range(arrivals[0], arrivals[0] + 6 * gap, gap))


@pytest.mark.parametrize(("kind", "harm"), list(enumerate((1, 1, 2, 1, 6))))
def test_an_enemy_at_the_keep_costs_lives_by_its_kind(game, kind, harm):
    game.tap("start")
    put(game, "enemies", 0, game.address("enemy_kinds") + 16 * kind, 214, 56, ord(">"), 0, 9, 9)
    game.write("enemy_count", 1)
    game.run(10)
    assert (game.read("lives"), game.read("enemy_count")) == (20 - harm, 0)


def test_a_full_table_refuses_a_tower_and_delays_an_enemy(game):
    game.tap("start")
    for slot in range(32):
        put(game, "towers", slot, stats(game, ARCHER, 0)[0], 232, 120)
        put(game, "enemies", slot, game.address("enemy_kinds"), 9, 24, ord(">"), 0, 9, 9)
    game.write("enemy_count", 32)
    game.tap("a")
    assert (game.read("money"), game.read("notice")) == (120, game.address("no_slot"))
    game.tap("select")
    waiting = game.read("spawn_next")
    game.run(20)
    assert game.read("spawn_next") == waiting
    put(game, "enemies", 7)
    game.run(1)
    assert game.read("spawn_next") == waiting + 1


@pytest.mark.parametrize(("lives", "stars"), [(1, 1), (9, 1), (10, 2), (19, 2), (20, 3)])
def test_stars(game, lives, stars):
    game.write("lives", lives)
    game.write("best_stars", 2)
    game.call("win")
    assert (game.read("stars"), game.read("best_stars")) == (stars, max(stars, 2))


@pytest.mark.parametrize("kind", [ARCHER, CANNON, FROST, MAGE])
def test_the_panel_shows_what_a_purchase_will_bring(game, kind):
    game.tap("start")
    game.write("choice", kind)
    game.write("money", 999)
    rows = [stats(game, kind, level) for level in range(3)]
    figures = [
        (damage, 3600 // reload, f"{chill / 60:.1f}" if chill else splash)
        for *_, damage, reload, splash, chill in rows
    ]
    game.run(2)
    assert f"Hit {figures[0][0]} {figures[0][1]}/min" in game.screen_text
    assert f"A build ●{rows[0][1]}" in game.screen_text
    for level in range(3):
        game.tap("a")
        game.run(2)
        hit, rate, extra = (
            "→".join(map(str, each)) for each in zip(*figures[level : level + 2], strict=True)
        )
        first, second, third = (row.strip() for row in game.screen_text.splitlines()[16:19])
        ending = {CANNON: f"Splash {extra}", FROST: f"Slows {extra}s"}.get(kind, "★")
        assert first.endswith(ending)
        assert second == f"Hit {hit} Rate {rate}/min"
        assert third.startswith(f"A up ●{rows[level + 1][1]} " if level < 2 else "B sell")
        assert len(game.sprites("DISC_RANGE")) == len(rows[level : level + 2])
    assert kind == CANNON or len({row[5] for row in rows}) == 1, "an upgrade that is not shown"


def ranked_cells(game, number):
    """The map's cells of grass, those with the most road in an archer's range first."""
    plan = game.read_bytes(game.address("plans") + 128 * number, 128).decode()
    road = [divmod(at, 16) for at, letter in enumerate(plan) if letter in "<>^v"]
    grass = [divmod(at, 16) for at, letter in enumerate(plan) if letter in ".,"]
    return sorted(grass, key=lambda cell: -sum(math.dist(cell, each) < 2.6 for each in road))


def purchases(cells, kinds, upgrades):
    """(cell, kind, level) in order: after each new tower, an upgrade for two older ones."""
    towers = list(zip(cells, itertools.cycle("ACFM".index(kind) for kind in kinds), strict=False))
    for index, tower in enumerate(towers[:32]):
        yield *tower, 0
        for level in (1, 2):
            if upgrades and index >= 2 * level - 1:
                yield *towers[index - 2 * level + 1], level


def play(game, number, kinds, upgrades=True, careless=False):
    """A bot that calls each wave at once and buys as soon as it can. Returns (wave, lives)."""
    game.write("map", number)
    game.tap("start")
    cells = ranked_cells(game, number)
    if careless:
        random.Random(number).shuffle(cells)
    plan = list(purchases(cells, kinds, upgrades))
    while game.read("game_state") == PLAYING:
        assert game.frame < 20_000
        if plan and game.read("money") >= stats(game, *plan[0][1:])[1]:
            (row, column), kind, _ = plan.pop(0)
            for name, value in (("cursor_x", column), ("cursor_y", row), ("choice", kind)):
                game.write(name, value)
            game.tap("a")
        elif game.read("countdown") or not game.read("fast"):
            game.tap("select")
        else:
            clock = game.read("clock")
            game.run(30)
            assert game.read("clock") == clock + 30, "a frame was dropped"
    return game.read("wave"), game.read("lives")


# Chapter 10's table: how each bot plays, and the lives that it keeps on each map.
BOTS = {
    "archers": ({"kinds": "A"}, [0, 0, 0]),
    "careless": ({"kinds": "ACFM", "careless": True}, [0, 0, 0]),
    "no upgrades": ({"kinds": "ACFM", "upgrades": False}, [12, 0, 0]),
    "archers and frost": ({"kinds": "AF"}, [6, 20, 0]),
    "archers, cannons and frost": ({"kinds": "ACF"}, [20, 2, 14]),
}


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("bot", BOTS)
def test_each_map_asks_for_its_own_defence(game, bot, number):
    habits, kept = BOTS[bot]
    wave, lives = play(game, number, **habits)
    assert lives == kept[number]
    assert wave >= 4, "the first waves forgive anything"
