"""The first chapters' programs give no finding, whatever is pressed."""

import random

import pytest

from gbakit import GBA
from gbakit.course import catalog

EARLY = [chapter for chapter in catalog.chapters() if chapter.key < "10"]


@pytest.mark.parametrize("chapter", EARLY, ids=lambda chapter: chapter.key)
def test_random_buttons_raise_no_finding(chapter):
    chance, gba = random.Random(chapter.key), GBA(chapter.source)
    for _ in range(30):
        gba.keys = chance.getrandbits(10)
        gba.run(chance.randint(1, 40))
    assert list(gba.findings) == []
