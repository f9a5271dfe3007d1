"""What a player is shown and told. The rules themselves are tested in each game's own file."""

import pytest

from gbakit import kit

CONTROLS = {
    "tower": ["move the cursor", "choose a tower", "build or upgrade", "sell", "hurry", "pause"],
    "coyote": ["run", "jump", "dash", "forgiveness", "pause"],
    "tactics": ["walk", "strike", "where to go", "power", "what foes know", "bag", "pause"],
    "haystack": ["walk", "dig", "jump", "turn", "shop", "next tool", "pause"],
    "arena": ["drive", "steer", "weapon", "dash", "hitboxes", "pause"],
}
RESUME = {
    "tower": "go on",
    "coyote": "START back",
    "tactics": "go on",
    "haystack": "Back to work",
    "arena": "go on",
}


@pytest.fixture
def begin(gba):
    def begin(name):
        game = gba(kit.program(name))
        game.run(40)
        for button in ("start", "a", "a") if name == "arena" else ("start",):
            game.tap(button)
        game.run(100)
        return game

    return begin


@pytest.mark.parametrize("name", CONTROLS)
def test_the_title_gives_the_controls(gba, name):
    game = gba(kit.program(name))
    game.run(40)
    assert [control for control in CONTROLS[name] if control not in game.screen_text] == []


@pytest.mark.parametrize("name", RESUME)
def test_play_is_heard_and_the_pause_says_how_to_go_on(begin, name):
    game = begin(name)
    heard = game.sounds
    game.hold("right")
    game.run(120)
    game.release()
    game.run(40)
    assert game.sounds > heard
    for paused in (True, False):
        game.tap("start")
        game.run(30)
        assert (RESUME[name] in game.screen_text) == paused


def test_tower_says_what_select_does_in_a_wave(begin):
    game = begin("tower")
    for offer in ("SELECT faster", "SELECT slower"):
        game.tap("select")
        game.run(2)
        assert offer in game.screen_text


@pytest.mark.parametrize(
    ("rule", "amount", "missed", "line"),
    [
        (0, 5, 0, "Jump saved: 5 frames late"),
        (0, 25, 1, "Jump missed: 25 frames late"),
        (1, 1, 0, "Jump saved: 1 frame early"),
        (2, 3, 0, "Kick saved: 3 frames late"),
        (3, 25, 0, "Dash saved: 25 frames early"),
        (4, 25, 0, "Speed saved: 25 frames idle"),
        (5, 4, 0, "Jump saved: 4 pixels off"),
    ],
)
def test_coyotes_news_is_a_whole_sentence(begin, rule, amount, missed, line):
    game = begin("coyote")
    game.call("post_news", r0=rule, r1=amount, r2=missed)
    game.run(3)
    assert line in game.screen_text


def test_coyotes_meter_shows_each_window_and_drains_with_its_age(begin):
    game = begin("coyote")
    game.write("meter_mode", game.address("METER_ON"))
    for rule, setting in enumerate((11, 12, 13, 14, 15, 7)):
        game.write(game.address("settings") + 4 * rule, setting)
    game.write("hero_y", 4 << 20)  # high above the ground that he has just stood on
    game.run(3)
    meter = " ".join(game.screen_text.split()[-12:])
    assert meter == "Ledge 11 Wall 13 Coast 15 Early 12 Dash 14 Nudge 7"
    lengths = []
    for _ in range(14):
        lengths.append(int((game.screen.array[140, 48:64] == 0x336C).sum()))
        game.run(1)
    assert lengths == sorted(lengths, reverse=True)
    assert len(set(lengths)) > 10 and lengths[-1] == 0


def test_haystack_shows_its_counter_and_a_notice_beside_it(begin):
    game = begin("haystack")
    assert game.screen_text.splitlines()[16].strip() == "Find the needle! Day 1"
    assert "5,000,000 pieces" in game.screen_text
    game.hold("right", "a")
    game.run(150)
    game.release()
    game.run(5)
    assert game.read("pieces") < 5_000_000
    assert f"{game.read('pieces'):,} pieces" in game.screen_text
    assert "needle" not in game.screen_text


def test_straws_fly_from_a_dig_and_are_soon_gone(begin):
    game = begin("haystack")
    assert game.sprites("SPECKS_STRAW") == []
    game.hold("right", "a")
    game.run(60)
    game.release()
    places = []
    for _ in range(40):
        game.run(1)
        places.append(tuple((straw.x, straw.y) for straw in game.sprites("SPECKS_STRAW")))
    assert len(set(places)) > 10 and places[-1] == ()


def test_a_trinket_is_never_cut_by_the_bar_at_the_foot(begin):
    game = begin("haystack")
    for offset, value in enumerate((16, 3, 22, 2)):  # an egg, in this slice
        game.write(game.address("trinkets") + 4 * offset, value)
    game.hold("right")
    tops = []
    for _ in range(150):
        game.run(1)
        tops += [egg.y for egg in game.sprites("THINGS_EGG")]
    assert 116 < max(tops) <= 140 - 16


@pytest.mark.parametrize(("button", "advice"), [("start", "by itself"), ("select", "is parked")])
def test_arena_advises_during_the_count(gba, button, advice):
    game = gba(kit.program("arena"))
    game.run(10)
    for each in (button, "a", "a"):
        game.tap(each)
    game.run(5)
    assert advice in game.screen_text
    game.run(100)
    assert advice not in game.screen_text
    assert ("Weapon OFF" in game.screen_text) == (button == "select")
