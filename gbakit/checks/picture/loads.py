"""`Load`: a copy of some labelled data in the ROM, or the library's font, to video memory."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.machine.provenance import Provenance, Writer
from gbakit.program import Program
from gbakit.program.instructions import decode
from gbakit.program.own_files import is_library

_FONT_LOADER = "text_load"
_MOST_KNOWN = 4096
LONGEST_STEP = 32  # bytes by which a loop's pointer may be past its source
_PADDING = 3  # bytes that may follow data, before the next label
_UNPACKERS = range(0x10, 0x19)
# What gbakit asset and grit put after a picture's name.
_SUFFIXES = ("_tiles", "_map", "_palette", "_pixels", "Tiles", "Map", "Pal", "Bitmap")


class Load(NamedTuple):
    """`label` is empty for the font. `data` is all that follows the label, unless it is packed."""

    writer: Writer
    label: str
    data: bytes
    is_placed: bool  # they are tiles or colours to which `gbakit asset` gave a place

    @property
    def start(self) -> int:
        return self.writer.start

    @property
    def end(self) -> int:
        return self.writer.end

    @property
    def name(self) -> str:
        return f"`{self.label}`" if self.label else tr("the text's font")

    @property
    def asset(self) -> str:
        """The name that the tiles, map and palette of one picture share; empty if there is none."""
        return _asset_of(self.label)

    @property
    def is_whole(self) -> bool:
        return self.end - self.start >= len(self.data) - _PADDING

    def constant(self, name: str) -> str:
        """The name that `gbakit asset` gives to one of its constants."""
        return f"{self.asset.upper()}_{name}"

    def holds(self, addresses: np.ndarray) -> np.ndarray:
        return (addresses >= self.start) & (addresses < self.end)


@lru_cache(maxsize=1024)
def _asset_of(label: str) -> str:
    return next((label.removesuffix(end) for end in _SUFFIXES if label.endswith(end)), "")


class LoadReader:
    """Tells which writers of one program are loads. It must not keep the program alive."""

    def __init__(self, program: Program) -> None:
        found = (one for one in program.routines if one.name == _FONT_LOADER and one.path)
        font = next((one for one in found if is_library(program, one.path or Path())), None)
        self._font_loader = range(font.start, font.end) if font else range(0)
        self._labels = np.sort(np.array([hw.WORD, *program.labels.values()], np.uint32))
        self._known: dict[Writer, Load | None] = {}

    def loads(self, program: Program, provenance: Provenance) -> list[Load]:
        """The earliest first. Some may have been overwritten since."""
        writers = provenance.video_writers(2, self._font_loader, self._labels)
        if len(self._known) > _MOST_KNOWN:
            self._known.clear()
        for writer in writers:
            if writer not in self._known:
                self._known[writer] = self._load(program, writer)
        found = filter(None, map(self._known.get, writers))
        return sorted(found, key=lambda load: load.writer.first_cycle)

    def _load(self, program: Program, writer: Writer) -> Load | None:
        if any(site in self._font_loader for site in (writer.site, *writer.callers)):
            return Load(writer, "", b"", False)
        label = program.label_at(writer.source) if writer.source >= hw.ROM << 24 else None
        if label is None or (label[1] and not _is_lost_loop(program, writer, label[1])):
            return None
        writer = writer._replace(source=writer.source - label[1])
        data = program.bytes_at(writer.source, program.room_at(writer.source) or 0)
        call = decode(program.bytes_at(writer.site & ~1, 4), writer.site).bios_call
        load = Load(writer, label[0], b"" if call in _UNPACKERS else data, False)
        is_graphics = load.label.endswith(("_tiles", "_palette"))
        return load._replace(
            is_placed=is_graphics and load.constant("FIRST_TILE") in program.symbols
        )


def _is_lost_loop(program: Program, writer: Writer, offset: int) -> bool:
    """With nothing left of a loop's stores, its source is known only roughly; its length tells."""
    size = program.room_at(writer.source - offset) or 0
    is_near = writer.agent == "cpu" and offset <= LONGEST_STEP
    return is_near and 0 <= size - (writer.end - writer.start) <= _PADDING
