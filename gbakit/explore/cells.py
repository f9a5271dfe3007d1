"""States of a game, each kept as the presses that lead to it, with snapshots of a few."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gbakit.console.interface import Snapshot
from gbakit.console.packed_snapshots import Packed, Packer
from gbakit.explore.presses import Presses, Style, joined, length_of

_SNAPSHOT_BYTES = 256 << 20


@dataclass(eq=False, slots=True)
class Cell:
    """A state, as the presses that lead to it from its parent. `frames` count from the root."""

    parent: "Cell | None"
    presses: Presses
    frames: int
    style: Style | None = None
    press_count: int = 0  # from the root, as they would be written

    def after(self, presses: Presses, style: Style | None = None) -> "Cell":
        count = len(joined(self.presses[-1:] + presses)) - bool(self.presses)
        return Cell(
            self, presses, self.frames + length_of(presses), style, self.press_count + count
        )

    def lineage(self) -> Iterator["Cell"]:
        cell: Cell | None = self
        while cell:
            yield cell
            cell = cell.parent

    def last_presses(self, count: int) -> Presses:
        presses: Presses = ()
        for cell in self.lineage():
            if len(presses := cell.presses + presses) >= count:
                break
        return presses[-count:]

    def route(self) -> Presses:
        return joined(press for cell in reversed([*self.lineage()]) for press in cell.presses)


class Way(NamedTuple):
    """A snapshot, or None for the root's, and the presses that lead from it to a cell."""

    packed: Packed | None
    presses: Presses


class Snapshots:
    """The snapshots of the cells used last. Any other cell is played again from an ancestor."""

    def __init__(self, root: Snapshot) -> None:
        self._root, self._packer = root, Packer(root)
        self._kept: OrderedDict[Cell, Packed] = OrderedDict()
        self._bytes = 0

    def pack(self, snapshot: Snapshot) -> Packed:
        return self._packer.pack(snapshot)

    def unpack(self, packed: Packed | None) -> Snapshot:
        return self._packer.unpack(packed) if packed else self._root

    def way_to(self, cell: Cell) -> Way:
        presses: Presses = ()
        for each in cell.lineage():
            if packed := self._kept.get(each):
                return Way(packed, presses)
            presses = each.presses + presses
        return Way(None, presses)

    def keep(self, cell: Cell, packed: Packed | None) -> None:
        if packed and cell not in self._kept:
            self._kept[cell] = packed
            self._bytes += packed.size
        if cell in self._kept:
            self._kept.move_to_end(cell)
        while self._bytes > _SNAPSHOT_BYTES:
            self._bytes -= self._kept.popitem(last=False)[1].size
