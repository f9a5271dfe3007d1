"""Snapshots of a `GBA` in little memory, for a tool that keeps thousands."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from gbakit.console.interface import Snapshot

_PAGE_WORDS = 32


@dataclass(frozen=True)
class Packed:
    """A snapshot without the pages that are as in its packer's base."""

    shell: Snapshot
    pages: np.ndarray
    contents: np.ndarray

    @property
    def size(self) -> int:
        """In bytes."""
        return self.pages.nbytes + self.contents.nbytes + 8 * len(self.shell.state.log)


class Packer:
    """Packs snapshots as their differences from `base`, a snapshot of the same program."""

    def __init__(self, base: Snapshot) -> None:
        self._base: bytes = base.state.machine

    def pack(self, snapshot: Snapshot) -> Packed:
        """Its shell keeps the bytes that follow the last whole page."""
        machine, pages = snapshot.state.machine, _pages(snapshot.state.machine)
        differs = (pages != _pages(self._base)).view(np.uint64).T
        numbers = reduce(np.bitwise_or, differs).nonzero()[0]
        return Packed(_with_machine(snapshot, machine[pages.nbytes :]), numbers, pages[numbers])

    def unpack(self, packed: Packed) -> Snapshot:
        machine = bytearray(self._base)
        pages = _pages(machine)
        pages[packed.pages] = packed.contents
        machine[pages.nbytes :] = packed.shell.state.machine
        return _with_machine(packed.shell, machine)


def _pages(machine: bytes | bytearray) -> np.ndarray:
    words = len(machine) // (8 * _PAGE_WORDS) * _PAGE_WORDS
    return np.frombuffer(machine, np.uint64, words).reshape(-1, _PAGE_WORDS)


def _with_machine(snapshot: Snapshot, machine: bytes | bytearray) -> Snapshot:
    return replace(snapshot, state=replace(snapshot.state, machine=machine))
