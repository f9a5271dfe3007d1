"""A compiled unit is never taken from the cache once the layout of State has changed."""

import pytest

from gbakit.machine.native import loader


@pytest.mark.parametrize("unit", loader.UNITS)
def test_a_unit_depends_on_every_record_in_the_state(unit):
    records = {
        path
        for path in loader.MACHINE.rglob("*.py")
        if "(Record):" in path.read_text(encoding="utf-8") and path.parent.name != "sound"
    }
    assert loader.MACHINE / "watch" / "state.py" in records
    assert records <= set(loader._sources(loader.UNITS[unit] + loader.SHARED))
