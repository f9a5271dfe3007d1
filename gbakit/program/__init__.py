"""A program: its ROM and, where they are known, its symbols, source lines and routines."""

from gbakit.program.program import Program
from gbakit.program.routines import Routine
from gbakit.toolchain.elf import Section

__all__ = ["Program", "Routine", "Section"]
