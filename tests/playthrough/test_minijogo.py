"""minijogo.play catches each way of breaking the game, at the scenario meant for it."""

import re

import pytest

from gbakit import kit
from gbakit.playthrough import parser
from gbakit.playthrough.suite import Suite

SOURCE = kit.program("minijogo")
HELD = "holding Start restarts only once"
EDGES = "the hero stops at the edges"


def cleared(*names):
    stores = "".join(f"\n ldr r0, ={name}\n mov r1, #0\n str r1, [r0]" for name in names)
    return "(?m)^new_game:", f"new_game:{stores}"


def off_by_one(side, after, bound):
    pattern = rf"(\ncheck_goal:[\s\S]*?={after}[\s\S]*?cmp +r0, #){bound}"
    return {f"{side} {step:+}": (pattern, rf"\g<1>{bound + step}", side) for step in (-1, 1)}


# A pattern, what replaces it, and words in the name of a scenario that must then fail.
SABOTAGES = {
    "restart on keys": ("=pressed", "=keys", HELD),
    "keys cleared on restart": (*cleared("keys"), HELD),
    "keys and pressed cleared on restart": (*cleared("keys", "pressed"), HELD),
    **off_by_one("from the left", "hero_x", 200),
    **off_by_one("from the right", "hero_x", 208),
    **off_by_one("from above", "hero_y", 120),
    **off_by_one("from below", "hero_y", 128),
    "movement after the win": (r"bne +render", "nop", "nothing moves after the win"),
    "a trail": (r"bl +paint_hero +@ erase", "@", "no trail"),
    "the old hero left on restart": (r"bl +paint_hero +@ while", "@", "Start plays again"),
    "the right edge": (r"(HERO_MAX_X, .*)", r"\1 - 1", EDGES),
    "the bottom edge": (r"(HERO_MAX_Y, .*)", r"\1 - 1", EDGES),
    "the left edge": (r"movlt +r1, #0", "movlt r1, #1", EDGES),
    "a bar that stays grey": (r"ldreq +r4, =GREEN", "nop", "turns the bar green"),
}


@pytest.mark.parametrize(("pattern", "wrong", "caught_by"), SABOTAGES.values(), ids=SABOTAGES)
def test_a_sabotage_is_caught(emulator, tmp_path, pattern, wrong, caught_by):
    text, changes = re.subn(pattern, wrong, SOURCE.read_text(encoding="utf-8"), count=1)
    assert changes == 1
    (tmp_path / "minijogo.s").write_text(text, encoding="utf-8")
    scenarios = parser.load(SOURCE.with_suffix(".play")).scenarios
    (scenario,) = [each for each in scenarios if caught_by in each.name]
    result = Suite(emulator).play(scenario, tmp_path / "minijogo.s")
    assert result.status == "failed" and result.failure.expected
    assert result.failure.step.via is None
