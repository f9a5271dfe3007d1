"""From assembly sources to a ROM: finds and runs the tools, and explains what they say."""

from gbakit.toolchain.builder import Built, build, make
from gbakit.toolchain.messages import BuildError
from gbakit.toolchain.steps import Options, Product

__all__ = ["BuildError", "Built", "Options", "Product", "build", "make"]
