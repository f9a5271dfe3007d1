"""mGBA as a console: the second opinion."""

from gbakit.mgba.console import MGBA
from gbakit.mgba.libretro import find_core

__all__ = ["MGBA", "find_core"]
