"""A compiled unit is never taken from the cache once anything that went into it has changed."""

import subprocess
import sys

import grimp
import pytest

from gbakit.machine.native import loader


def module_name(path):
    parts = path.resolve().relative_to(loader.ROOT.resolve()).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


@pytest.mark.parametrize("unit", loader.UNITS)
def test_the_name_covers_all_that_a_unit_imports(unit):
    graph = grimp.build_graph("gbakit", cache_dir=None)
    own = {module_name(path) for path in loader._sources(loader.UNITS[unit])}
    imported = set().union(*map(graph.find_upstream_modules, own))
    covered = {module_name(path) for path in loader._sources(loader.SHARED)} | own
    assert "gbakit.hardware" in imported
    assert imported <= covered


def test_the_name_follows_numba_and_llvmlite(monkeypatch):
    from importlib.metadata import version

    assert version("numba").encode() in loader._numba_version()
    names = {loader.cache_name("core")}
    monkeypatch.setattr(loader, "_numba_version", lambda: b"another")
    names.add(loader.cache_name("core"))
    monkeypatch.setattr(loader.llvmlite, "__version__", "another")
    names.add(loader.cache_name("core"))
    assert len(names) == 3


def test_a_warm_start_does_not_import_numba():
    code = """if True:
        import sys
        from gbakit.machine.machine import Machine
        Machine(bytes(256)).run(0, 1, 1 << 40)
        sys.exit("numba" in sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True)
