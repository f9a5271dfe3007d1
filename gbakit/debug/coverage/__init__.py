"""`gbakit test --coverage`: the lines and branches that never ran."""

from gbakit.debug.coverage.visits import Coverage

__all__ = ["Coverage"]
