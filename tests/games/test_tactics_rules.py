"""The smaller rules of tactics, one at a time on open ground, and how they look on the screen."""

import collections
import itertools
import random

import numpy as np
import pytest

from gbakit import kit

ROCK = 7
ICONS = ("MARKS_ALERT", "MARKS_SEARCHING", "MARKS_HOSTILE", "MARKS_FOND")


class Plain:
    """A started game in which the hero is alone. Places count from where he starts."""

    def __init__(self, game):
        self.game, self.names = game, game.program.symbols
        game.run(10)
        game.tap("start")
        game.run_until(lambda: game.read("state") == self.names["HERO_TURN"])
        self.camp, self.hero = self.names["CAMP"], self.names["hero"]
        game.write_bytes("window", bytes([self.names["REMEMBERED"]]) * 128 * 128)
        game.write_bytes("knight", bytes(31 * self.names["C_BYTES"]))
        game.write_bytes("ground", bytes(1024))
        game.call("relight")

    def put(self, x, y, cell):
        place = (self.camp + y) % 128 * 128 + (self.camp + x) % 128
        self.game.write(self.names["window"] + place, cell, size=1)

    def spawn(self, slot, kind, x, y, **fields):
        who = self.hero + slot * self.names["C_BYTES"]
        self.game.call("spawn", r0=who, r1=self.names[kind], r2=self.camp + x, r3=self.camp + y)
        self.set(who, **fields)
        return who

    def set(self, who, **fields):
        for name, value in fields.items():
            self.game.write(who + self.names[f"C_{name.upper()}"], value)

    def get(self, who, name):
        return self.game.read(who + self.names[f"C_{name.upper()}"], signed=True)

    def place(self, who):
        return self.get(who, "x") - self.camp, self.get(who, "y") - self.camp

    def walk(self, who, x, y):
        self.game.call("look", r0=who)
        route = self.get(who, "route")
        self.game.call("walk", r0=who, r1=self.camp + x, r2=self.camp + y, r3=route)
        return self.place(who)

    def cast(self, power, x, y):
        return self.game.call("cast", r0=self.names[power], r1=self.camp + x, r2=self.camp + y).r0


@pytest.fixture
def plain(gba):
    return Plain(gba(kit.program("tactics")))


def test_a_blocked_creature_finds_a_new_route_in_the_same_turn(plain):
    slime = plain.spawn(4, "SLIME", 0, 3)
    assert plain.walk(slime, 6, 3) == (1, 3)
    plain.spawn(5, "BOAR", 2, 3)
    assert plain.walk(slime, 6, 3) in {(2, 2), (2, 4)}


def test_a_route_is_dropped_when_its_goal_moves(plain):
    slime = plain.spawn(4, "SLIME", 0, 3)
    assert plain.walk(slime, 6, 3) == (1, 3)
    assert plain.walk(slime, -6, 3) == (0, 3)


def test_a_creatures_search_for_a_walled_cell_stops_at_its_cap(plain):
    for x, y in itertools.product((4, 5, 6), (2, 3, 4)):
        plain.put(x, y, ROCK)
    assert plain.walk(plain.spawn(4, "SLIME", 0, 3), 5, 3)[0] == 1
    nodes = np.frombuffer(plain.game.read_bytes("nodes", 4 * 128 * 128), "<u4")
    stamp = plain.game.read(plain.names["search"] + plain.names["S_STAMP"])
    closed = (nodes >> 18 == stamp) & (nodes & plain.names["NODE_CLOSED"] != 0)
    assert closed.sum() == 80 + 1  # and the hero's cell, which it avoids


def test_on_open_ground_the_estimate_is_the_cost(plain):
    slime, names = plain.spawn(4, "SLIME", 0, 1), plain.names
    for x, y in itertools.product((-9, -2, 0, 4, 9), (2, 5, 12)):
        plain.game.call("find_route", r0=slime, r1=plain.camp + x, r2=plain.camp + y, r3=600)
        start = plain.camp - plain.game.read("window_x")
        guess = plain.game.call("estimate", r0=start, r1=start + 1, r10=names["search"]).r0
        across, down = abs(x), y - 1
        assert guess == 10 * abs(across - down) + 14 * min(across, down)
        assert guess == plain.game.read("route_cost")


def test_the_hero_plans_only_over_explored_ground(plain):
    for y in range(-3, 4):
        plain.put(9, y, 0)
    plain.game.call("find_route", r0=plain.hero, r1=plain.camp + 12, r2=plain.camp, r3=600)
    assert plain.game.read("route_cost") > 12 * 10


def test_the_seed_makes_the_land_and_each_biome_has_its_own_weights(plain):
    game = plain.game

    def survey(seed):
        game.write("seed", seed)
        game.call("choose_world")
        places = [(n * 7919 % 42_500, n * 104_729 % 42_500) for n in range(4000)]
        return [game.call("terrain_at", r0=x, r1=y).r0 for x, y in places]

    first, second = survey(1), survey(2)
    assert sum(a != b for a, b in zip(first, second, strict=True)) > 3000
    weights = game.read_bytes("terrain_weights", 40)
    for biome in range(5):
        counts = collections.Counter(cell & 7 for cell in first + second if cell >> 3 == biome)
        wild = {ROCK: 0, 6: 1, 3: 2, 1: 3}  # rock, tree, brush, flowers: their columns
        dry = counts[0] + sum(counts[terrain] for terrain in wild)
        for terrain, column in wild.items():
            share = weights[8 * biome + column] / 256
            assert counts[terrain] / dry == pytest.approx(share, abs=0.03), (biome, terrain)


def test_aim_is_added_to_the_die(plain):
    slime = plain.spawn(4, "SLIME", 1, 0, dodge=0)
    for aim, die in itertools.product(range(4), range(2, 7)):
        plain.set(plain.hero, aim=aim)
        outcome = plain.game.call("roll_outcome", r0=plain.hero, r1=slime, r2=die).r0
        assert outcome == plain.names["HIT" if aim + die >= 5 else "MISSED"]


@pytest.mark.parametrize(("guard", "outcome"), [("dodge", "DODGED"), ("block", "BLOCKED")])
def test_a_guard_costs_stamina_and_the_tired_have_none(plain, guard, outcome):
    slime = plain.spawn(4, "SLIME", 1, 0, stamina=1, **{"dodge": 0, guard: 100})
    for expected in (outcome, "HIT"):
        rolled = plain.game.call("roll_outcome", r0=plain.hero, r1=slime, r2=10).r0
        assert (rolled, plain.get(slime, "stamina")) == (plain.names[expected], 0)


def test_a_blow_meets_the_resistance_to_its_own_element(plain):
    ember = plain.spawn(4, "EMBER", 1, 0, dodge=0, health=9000, max_health=9000)
    damages = {}
    for element in ("BLOW", "FIRE", "ICE"):
        plain.set(plain.hero, element=plain.names[element], power=40, aim=9, stamina=12)
        plain.game.call("random_seed", r0=2)
        plain.game.call("strike", r0=plain.hero, r1=ember)
        damages[element] = plain.game.read("last_damage")
    blow = damages["BLOW"]
    assert blow >= 40
    assert damages == pytest.approx({"BLOW": blow, "FIRE": blow / 4, "ICE": blow * 1.5}, abs=0.5)


def test_resting_restores_stamina_and_every_fourth_round_mana_and_health(plain):
    plain.set(plain.hero, health=1, stamina=0, mana=0)
    plain.game.call("hero_act")
    assert plain.get(plain.hero, "stamina") == 3
    for _ in range(8):
        plain.game.call("end_round")
    assert [plain.get(plain.hero, name) for name in ("health", "stamina", "mana")] == [3, 11, 2]


@pytest.mark.parametrize("kind", ["KNIGHT", "HERMIT"])
def test_the_hero_trades_places_with_a_friend(plain, kind):
    friend = plain.spawn(1, kind, 1, 0)
    plain.game.call("hero_step", r0=0)
    assert (plain.place(plain.hero), plain.place(friend)) == ((1, 0), (0, 0))


def test_fire_burns_a_square_of_three_but_no_friend_and_nothing_out_of_sight(plain):
    cast = [("SLIME", 3, 0), ("SLIME", 4, 1), ("SLIME", 5, 0), ("HERMIT", 2, 1), ("SLIME", 9, 0)]
    victims = [plain.spawn(slot, *who, health=12) for slot, who in enumerate(cast, 4)]
    assert [plain.cast("POWER_FIRE", x, 0) for x in (9, 3)] == [0, 1]
    assert [plain.get(who, "health") for who in victims] == [4, 4, 12, 12, 12]
    assert plain.get(plain.hero, "mana") == 8


def test_gear_that_is_replaced_stops_counting_and_a_full_bag_takes_no_more(plain):
    game, names = plain.game, plain.names
    for item in ["SWORD", "BOW", *["POTION"] * 6]:
        assert game.call("stow", r0=names[item]).r0 == 1
    assert game.call("stow", r0=names["POTION"]).r0 == 0
    for slot, power, reach in [(3, 6, 1), (6, 4, 4), (0, 3, 1)]:
        assert game.call("use_slot", r0=slot).r0 == 1
        assert (plain.get(plain.hero, "power"), plain.get(plain.hero, "reach")) == (power, reach)


@pytest.mark.parametrize("mood", ["CALM", "FOND", "ALERT", "SEARCHING", "HOSTILE"])
def test_each_mood_has_its_icon(plain, mood):
    plain.spawn(4, "SLIME", 2, 0, mood=plain.names[f"MOOD_{mood}"])
    plain.game.run(plain.names["HEART_FRAMES"] + 2)
    shown = [icon for icon in ICONS if plain.game.sprites(icon)]
    assert shown == ([] if mood == "CALM" else [f"MARKS_{mood}"])


def test_the_fog_hides_a_creature_but_not_an_item_that_was_seen(plain):
    game = plain.game
    plain.spawn(4, "SLIME", 4, 0, mood=plain.names["MOOD_ALERT"])
    game.call("lay_item", r0=plain.names["SWORD"], r1=plain.camp + 3, r2=plain.camp, r3=0)
    for blocker, icons in [(0, 1), (ROCK, 0)]:
        plain.put(1, 0, blocker)
        game.call("relight")
        game.run(3)
        assert len(game.sprites("MARKS_ALERT")) == icons
        assert len(game.sprites("THINGS_SWORD")) == 1


def test_the_preview_dots_the_route_and_gives_its_cost(plain):
    for button in ("b", "right", "right", "right", "up"):
        plain.game.tap(button)
    plain.game.run(10)
    assert len({(dot.x, dot.y) for dot in plain.game.sprites("MARKS_DOT")}) == 3
    assert "cost 34, steps 3" in plain.game.screen_text


def test_brackets_mark_the_hero_at_the_start_and_whenever_you_linger(plain):
    game = plain.game
    game.run(3)
    assert len(game.sprites("THINGS_CURSOR")) == 1
    game.tap("left")
    game.run(30)
    assert game.sprites("THINGS_CURSOR") == []
    game.run(plain.names["HEART_FRAMES"])
    assert len(game.sprites("THINGS_CURSOR")) == 1


def test_the_news_sets_a_number_apart_and_the_number_stays_in_its_cell(plain):
    game = plain.game
    slime = plain.spawn(4, "SLIME", 2, 0, health=8)
    game.run(3)
    plain.cast("POWER_FIRE", 2, 0)
    game.call("hud_text")  # the cast came after this frame's text was written
    game.run(2)
    assert "Mage fells Slime for 8" in game.screen_text
    for _ in range(25):
        game.run(1)
        (digit,) = game.sprites("MARKS_WHITE8")
        assert 0 <= digit.x + game.read("camera_x") - 16 * plain.get(slime, "x") <= 8
        assert 0 <= digit.y + game.read("camera_y") - 16 * plain.get(slime, "y") <= 8


def test_every_world_has_its_shrines_at_crossings_in_three_biomes(plain):
    game, quests, journeys = plain.game, set(), []
    for seed in range(1, 100):
        game.write("seed", seed)
        game.call("choose_world")
        game.call("place_shrines")
        places = np.frombuffer(game.read_bytes("shrines", 36), "<i4").reshape(3, 3)[:, :2]
        assert (places % 50 == 25).all()
        assert len({game.call("biome_at", r0=x, r1=y).r0 for x, y in places.tolist()}) == 3
        legs = abs(np.diff([[plain.camp] * 2, *places], axis=0)).max(axis=1)
        assert legs.min() >= 50
        assert abs(places - plain.camp).max(axis=1).min() >= 100
        quests.add(places.tobytes())
        journeys.append(legs.sum())
    assert len(quests) > 90
    assert (min(journeys), np.median(journeys), max(journeys)) == (250, 350, 550)


@pytest.mark.parametrize("mishap", ["a fall", "a power cut", "Select"])
def test_a_gem_is_a_checkpoint(gba, mishap):
    game = gba(kit.program("tactics"))
    names = game.program.symbols

    def press(button, state="HERO_TURN"):
        game.run(40)
        game.tap(button)
        game.run_until(lambda: game.read("state") == names[state])

    def progress():
        kept = ("seed", "gems", "hero_x", "hero_y", "bag", "levels_gained", "hero_health")
        return [game.read(name) for name in kept]

    press("right", "TITLE")
    press("start")
    fresh = progress()
    game.write("hero_x", game.read("shrines"))
    game.write("hero_y", game.read(names["shrines"] + 4))
    while game.call("window_follow").r0 or game.call("sites_follow").r0:
        pass
    for slot in range(names["strangers"], names["creatures_end"], names["C_BYTES"]):
        if game.read(slot):
            game.call("fall", r0=slot)
    for _ in range(names["TOP_LEVEL"]):
        game.call("level_up")
    game.call("stow", r0=names["RING"])
    while not game.read("gems"):
        game.call("hero_act")
    game.call("end_round")
    saved = progress()
    if mishap == "a fall":
        game.write("hero_health", 0)
        game.call("end_round")
    else:
        game.power_cycle()
        game.run(10)
        assert "Start: go on" in game.screen_text
    if mishap == "Select":
        press("select", "TITLE")
    press("a" if mishap == "Select" else "start")
    assert progress() == (fresh if mishap == "Select" else saved)
    assert game.call("item_underfoot").r0 == 0
    assert names["KING"] not in [game.read(names["hero"] + n * names["C_BYTES"]) for n in range(32)]


def test_an_item_goes_to_the_first_place_where_its_shape_fits(plain):
    game, dice = plain.game, random.Random(1)
    sizes = np.frombuffer(game.read_bytes("item_sizes", 20), np.uint8).reshape(10, 2).tolist()
    grid = list(itertools.product(range(4), range(3)))
    for _ in range(30):
        game.write_bytes("bag", bytes(48))
        owners = {}
        for item in dice.choices(range(1, 11), k=8):
            shape = list(itertools.product(*map(range, sizes[item - 1])))
            places = [[(x + dx, y + dy) for dx, dy in shape] for x, y in grid]
            fits = [cells for cells in places if set(cells) <= set(grid) - set(owners)]
            assert game.call("stow", r0=item).r0 == bool(fits)
            if fits:
                owners |= dict.fromkeys(fits[0], (3 + grid.index(fits[0][0]), item))
        for slot, cell in enumerate(grid, 3):
            found = game.call("slot_owner", r0=slot)
            assert (found.r0, found.r1) == owners.get(cell, (slot, 0))


def test_gear_is_not_swapped_if_the_old_piece_would_not_fit(plain):
    game, names = plain.game, plain.names
    game.call("stow", r0=names["CLOAK"])
    game.call("use_slot", r0=3)
    for item in ["RING", *["POTION"] * 10]:
        game.call("stow", r0=names[item])
    before = game.read_bytes("worn", 60)
    assert game.call("use_slot", r0=3).r0 == 0
    assert game.read_bytes("worn", 60) == before


def test_felled_foes_buy_levels_that_a_fallen_companion_also_gets(plain):
    game, levels = plain.game, []
    for _ in range(7):
        game.call("fall", r0=plain.spawn(4, "SLIME", 2, 0))
        game.call("end_round")
        levels.append(1 + game.read("levels_gained"))
    assert levels == [1, 1, 2, 2, 2, 2, 3]
    figures = ("max_health", "max_stamina", "max_mana", "aim", "dodge")
    assert [plain.get(plain.hero, name) for name in figures] == [36, 14, 14, 3, 14]
    game.call("rejoin", r0=plain.names["knight"], r1=plain.names["KNIGHT"])
    assert plain.get(plain.names["knight"], "health") == 40


def test_fire_burns_for_three_rounds_but_takes_no_last_point_and_spares_an_ember(plain):
    cast = [("SLIME", 3, 0, 13), ("SLIME", 3, 1, 10), ("EMBER", 4, 0, 11)]
    foes = [plain.spawn(n, *who, health=health) for n, (*who, health) in enumerate(cast, 4)]
    plain.cast("POWER_FIRE", 3, 0)
    for _ in range(5):
        for foe in foes:
            plain.game.call("suffer", r0=foe)
    assert [plain.get(foe, "health") for foe in foes] == [2, 1, 9]


def test_a_chill_halves_blows_until_it_is_mended(plain):
    game, slime = plain.game, plain.spawn(4, "SLIME", 1, 0, dodge=0, health=900, max_health=900)

    def blow():
        plain.set(plain.hero, power=40, aim=9, stamina=12)
        game.call("random_seed", r0=2)
        game.call("strike", r0=plain.hero, r1=slime)
        return game.read("last_damage")

    warm = blow()
    game.call("hurt", r0=slime, r1=plain.hero, r2=2, r3=plain.names["ICE"])
    assert blow() == warm // 2 > 0
    plain.cast("POWER_MEND", 0, 0)
    assert blow() == warm


def test_a_cell_shows_only_its_newest_number_and_the_cursor_names_health_and_status(plain):
    game, slime = plain.game, plain.spawn(4, "SLIME", 1, 0)
    for damage in (2, 5):
        game.call("hurt", r0=plain.hero, r1=slime, r2=damage, r3=plain.names["FIRE"])
    game.run(3)
    assert [len(game.sprites(f"MARKS_WHITE{digit}")) for digit in (2, 5)] == [0, 1]
    game.run(30)
    for button in ("b", "right"):
        game.tap(button)
    game.run(5)
    assert "Slime ♥6 burning" in game.screen_text
