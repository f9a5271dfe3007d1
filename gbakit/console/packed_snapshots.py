"""Snapshots of a `GBA` in little memory, for a tool that keeps thousands."""

from dataclasses import dataclass, replace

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
        return self.pages.nbytes + self.contents.nbytes


class Packer:
    """Packs snapshots as their differences from `base`, a snapshot of the same program."""

    def __init__(self, base: Snapshot) -> None:
        self._size = len(base.state.machine)
        self._pages = self._paged(base)

    def _paged(self, snapshot: Snapshot) -> np.ndarray:
        data = snapshot.state.machine + bytes(-self._size % (8 * _PAGE_WORDS))
        return np.frombuffer(data, np.uint64).reshape(-1, _PAGE_WORDS)

    def pack(self, snapshot: Snapshot) -> Packed:
        pages = self._paged(snapshot)
        numbers = np.unique(np.flatnonzero(pages != self._pages) // _PAGE_WORDS)
        return Packed(_with_machine(snapshot, b""), numbers, pages[numbers])

    def unpack(self, packed: Packed) -> Snapshot:
        pages = self._pages.copy()
        pages[packed.pages] = packed.contents
        return _with_machine(packed.shell, pages.view(np.uint8).ravel()[: self._size].tobytes())


def _with_machine(snapshot: Snapshot, machine: bytes) -> Snapshot:
    return replace(snapshot, state=replace(snapshot.state, machine=machine))
