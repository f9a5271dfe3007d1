"""Names a running program's mistakes. The checks never change a byte or a cycle.

The machine's watchers (machine/watch) record a suspicion once for each place. The module of its
family then judges it with the source and the code around it, and words the finding.
"""

from gbakit.checks.checker import Checker

__all__ = ["Checker"]
