"""Assets that do not say where they go."""

import itertools
import random

import numpy as np
import pytest

from gbakit import build
from gbakit.toolchain import assets


def table(name, kind, more=""):
    return f'[{name}]\nkind = "{kind}"\nfile = "{name}.png"\n{more}\n'


def noise(seed, height, width):
    """Five colours of its own, and no tile like another."""
    return np.random.default_rng(seed).integers(0, 5, (height, width)) + 5 * seed + 1


def span(out, name, what):
    return range(*(out.constants[f"{name}_{end}_{what}".upper()] for end in ("first", "end")))


def test_two_sprites_with_no_options_go_apart(convert):
    out = convert(
        table("a", "sprites") + table("b", "sprites"), a=noise(1, 16, 16), b=noise(2, 8, 8)
    )
    assert (span(out, "a", "tile"), span(out, "a", "bank")) == (range(4), range(1))
    assert (span(out, "b", "tile"), span(out, "b", "bank")) == (range(4, 5), range(1, 2))
    assert out.array("b_frames")[0] == 4 | (1 << 12)


def test_sprites_and_backgrounds_do_not_compete(convert):
    out = convert(table("a", "sprites") + table("b", "map"), a=noise(1, 8, 8), b=noise(2, 8, 8))
    assert span(out, "b", "tile")[0] == span(out, "b", "bank")[0] == 0


def test_the_same_colours_share_a_bank(convert):
    out = convert(table("a", "sprites") + table("b", "sprites"), a=noise(1, 8, 8), b=noise(1, 8, 8))
    assert span(out, "a", "bank") == span(out, "b", "bank") == range(1)


@pytest.mark.parametrize(
    ("more", "tile", "bank"),
    [("", 2, 1), ("first_bank = 5", 0, 5), ("first_tile = 9", 9, 1)],
)
def test_a_second_background(convert, more, tile, bank):
    out = convert(table("a", "map") + table("b", "map", more), a=noise(1, 8, 8), b=noise(2, 8, 8))
    assert (span(out, "b", "tile")[0], span(out, "b", "bank")[0]) == (tile, bank)
    assert span(out, "a", "tile")[0] == 0


def test_the_backdrop_keeps_bank_0(convert):
    text = table("a", "map") + table("b", "map", 'backdrop = "#ff0000"')
    out = convert(text, a=noise(1, 8, 8), b=noise(2, 8, 8))
    assert (span(out, "a", "bank")[0], span(out, "b", "bank")[0]) == (1, 0)


def test_screens_that_cannot_all_fit_still_convert_and_say_so(convert, folder):
    pictures = {name: noise(seed, 160, 240) for seed, name in enumerate("ab")}
    out = convert(table("a", "map") + table("b", "map"), **pictures)
    assert span(out, "b", "tile") == range(601)
    report = assets.convert(assets.read_declaration(folder / "assets.toml")).report
    assert report[-1].startswith("b: no tiles are free")


@pytest.mark.parametrize("is_confined", [False, True])
def test_a_build_warns_of_an_asset_without_room(convert, folder, is_confined):
    pictures = {name: noise(seed, 160, 240) for seed, name in enumerate("ab")}
    (folder / "game.s").write_text('.include "start.s"\n.include "assets.s"\nmain: b main\n')
    for more, expected in (("", [("asset-without-room", 5)]), ("first_tile = 0", [])):
        convert(table("a", "map", more) + table("b", "map", more), **pictures)
        built = build(folder / "game.s", confine=folder if is_confined else None)
        assert [(each.name, each.place.line) for each in built.findings] == expected


def test_many_backgrounds_leave_the_text_its_banks(convert):
    pictures = {f"m{n}": noise(n, 8, 8) for n in range(12)}
    out = convert("".join(table(name, "map") for name in pictures), **pictures)
    assert [span(out, name, "bank")[0] for name in pictures] == [*range(10), 0, 0]


@pytest.mark.parametrize("seed", range(12))
def test_nothing_overlaps_whatever_is_declared_later_or_follows(convert, seed):
    rng, text, pictures = random.Random(seed), "", {}
    given = iter([(0, 0), (40, 3), (100, 7)])
    for number in range(6):
        name, more = f"s{number}", rng.choice(["", "bits = 8"])
        if number % 2 and rng.random() < 0.5:
            more += "\nfirst_tile = {}\nfirst_bank = {}".format(*next(given))
        elif number % 2:
            more += f'\nafter = "s{number - 1}"'
        text += table(name, "sprites", more)
        pictures[name] = noise(number, *rng.choice([(8, 8), (16, 16), (32, 16)]))
    out = convert(text, **pictures)
    for (a, b), what in itertools.product(itertools.combinations(pictures, 2), ("tile", "bank")):
        assert not set(span(out, a, what)) & set(span(out, b, what))
