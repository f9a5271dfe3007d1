"""`SetUp`: a scene together with who wrote each part of it, and `Suspicion`: a fault seen in it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gbakit import hardware as hw
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.picture.authors import is_own, own_places
from gbakit.checks.picture.loads import Load, LoadReader
from gbakit.checks.picture.scene import (
    IO,
    PALETTE,
    SCREENBLOCK_BYTES,
    TILE_BYTES,
    VRAM,
    Layer,
    Scene,
    Sprite,
    each_once,
)
from gbakit.machine.chips import dma
from gbakit.machine.provenance import Writer
from gbakit.machine.video import sprite_bits
from gbakit.program import Program
from gbakit.program.instructions import Instruction

_LONGEST_IDLE_LOOP = 48  # instructions
_START_UP_FRAMES = 8  # zeros that are written later may be meant to show
_LEAST_WIPE = {hw.PALETTE: 0x200, hw.VRAM: 0x2000, hw.OAM: 0x200, hw.IO: 0x20}  # bytes
_FONT_BYTES = 0x2000
_SIGN_OF_X = 0x0FC0  # spilt over attribute 1, which has a finding of its own
_RASTER_INTERRUPTS = (1 << hw.IRQ_HBLANK) | (1 << hw.IRQ_VCOUNT)

_readers: WeakKeyDictionary[Program, LoadReader] = WeakKeyDictionary()


class Remedy(NamedTuple):
    """Another value in the register at this offset, with any bit of `on` and none of `off`."""

    offset: int
    on: int = 0
    off: int = 0

    def is_met_by(self, value: int, current: int) -> bool:
        return value != current and bool(value & self.on or not self.on) and not value & self.off


class Suspicion(NamedTuple):
    """What becomes a finding at `writer`'s line, if it lasts.

    With `remedies`, it may only be waiting for a later scene. It then counts only if the program
    has no such store left to make, or if `activity` changes: something moves that cannot be seen.
    `needs_source` marks what may be meant, and is worth a warning only with a line to point to.
    """

    name: str
    writer: Writer | None
    message: str
    effect: str
    fix: str
    remedies: tuple[Remedy, ...] | None = None
    activity: Hashable = None
    needs_source: bool = False


class SetUp:
    """What the rules of a review can ask. Costly answers are worked out only when asked for."""

    def __init__(self, ctx: IncidentContext) -> None:
        self.ctx, self.program = ctx, ctx.program
        self.provenance = ctx.machine.provenance.remembering()
        self.history = ctx.machine.checking.display_history
        self.scene = Scene(ctx.machine.video_memory())
        #: The backgrounds of tiles that are drawn.
        self.tiled = [one for one in self.scene.layers if one.is_drawn and one.kind != "bitmap"]
        if (
            not any(one.control for one in self.scene.layers)
            and not self.scene.memory.palette.any()
        ):
            self.tiled = []  # a bitmap in the wrong mode, which `nothing-displayed` names
        io, palette, oam, vram = self.scene.memory
        self._by_area = {hw.IO: io, hw.PALETTE: palette, hw.OAM: oam, hw.VRAM: vram.view(np.uint16)}
        self._wipes: dict[int, bool] = {}
        self._tiles: dict[int, np.ndarray] = {}
        self._names_lines = False

    def writer(self, *addresses: int) -> Writer | None:
        """The writer of the first of these that has one, through any shadow in RAM."""
        for address in addresses:
            if write := self.provenance.origin(address):
                return write.writer
        return None

    @property
    def display_writer(self) -> Writer | None:
        return self.writer(IO + hw.DISPCNT)

    @contextmanager
    def naming_lines(self) -> Iterator[None]:
        """Reading a program's lines is slow, so `line_of` does it only for a finding."""
        self._names_lines = True
        yield
        self._names_lines = False

    def line_of(self, writer: Writer | None) -> str:
        """Such as `game.s:12`, for a message that names a second place."""
        places = own_places(self.program, writer) if writer and self._names_lines else []
        return str(places[0]) if places else "?"

    def is_set(self, address: int) -> bool:
        """Whether a halfword has been written, other than by the clearing of all around it."""
        number, region = self.provenance.writer_number(address), address & 0xFF000000
        if not number:
            return False
        halves = self._halves(region)
        is_zero = not halves.item(min((address - region) >> 1, len(halves) - 1))
        return not (is_zero and self._is_wipe(number, region))

    def are_set(self, addresses: np.ndarray) -> np.ndarray:
        """The same for some halfwords of one region."""
        owners = self.provenance.writer_numbers_at(addresses)
        return self._not_wiped(addresses.item(0) & 0xFF000000, owners, self.halves_at(addresses))

    def _not_wiped(self, region: int, owners: np.ndarray, halves: np.ndarray) -> np.ndarray:
        written: np.ndarray = owners != 0
        for number in each_once(owners[halves == 0]).tolist():
            if number and self._is_wipe(number, region):
                written &= owners != number
        return written

    def halves_at(self, addresses: np.ndarray) -> np.ndarray:
        """What some halfwords of one region hold."""
        region = addresses.item(0) & 0xFF000000
        values: np.ndarray = self._halves(region).take((addresses - region) >> 1, mode="clip")
        return values

    def _halves(self, region: int) -> np.ndarray:
        return self._by_area.get(region >> 24, self._by_area[hw.VRAM])

    def _is_wipe(self, number: int, region: int) -> bool:
        if number not in self._wipes:
            writer = self.provenance.writer(number)
            is_long = writer.end - writer.start >= _LEAST_WIPE[region >> 24]
            is_early = writer.first_cycle < _START_UP_FRAMES * hw.FRAME_CYCLES
            is_wipe = is_long and is_early and writer.source < hw.ROM << 24
            if is_wipe:
                owned = self.provenance.writer_numbers(region, hw.VRAM_SIZE) == number
                is_wipe = not self._halves(region)[owned].any()
            self._wipes[number] = is_wipe
        return self._wipes[number]

    @cached_property
    def _ink(self) -> np.ndarray:
        # A tile's four flags are one word. A map may name tiles past the end of VRAM.
        ink = (self.scene.memory.vram.view(np.uint64) != 0).view(np.uint32) != 0
        return np.concatenate([ink, np.zeros(1024, bool)])

    def have_ink(self, tiles: np.ndarray, size: int = TILE_BYTES) -> np.ndarray:
        """Whether the tile at each address has any pixel that is not transparent."""
        first = (tiles - VRAM) // TILE_BYTES
        ink: np.ndarray = self._ink[first]
        return ink | self._ink[first + 1] if size > TILE_BYTES else ink

    def inked_tiles(self, start: int, end: int) -> np.ndarray:
        """The addresses of the 32-byte tiles with ink, between two offsets in VRAM."""
        found = np.flatnonzero(self._ink[start // TILE_BYTES : end // TILE_BYTES])
        return VRAM + start + TILE_BYTES * found

    def are_missing(self, tiles: np.ndarray, size: int = TILE_BYTES) -> np.ndarray:
        """Whether the tile at each address was never written."""
        missing = ~self.have_ink(tiles, size)
        if np.count_nonzero(missing):
            halves = np.minimum(tiles[missing][:, None] + np.arange(0, size, 2), VRAM + 0x17FFE)
            missing[missing] = ~self.are_set(halves).any(axis=1)
        return missing

    @cached_property
    def colours_set(self) -> np.ndarray:
        """For each index through both palettes, whether it was written."""
        owners = self.provenance.writer_numbers(PALETTE, hw.PALETTE_SIZE)
        return self._not_wiped(PALETTE, owners, self.scene.memory.palette)

    def is_text(self, layer: Layer) -> bool:
        """Whether the library set a layer up, as it does only for its text."""
        return layer.number == 0 and self._has_text

    @cached_property
    def _has_text(self) -> bool:
        writer = self.writer(IO + hw.BG0CNT)
        return writer is not None and not is_own(self.program, writer)

    def tiles_of(self, layer: Layer) -> np.ndarray:
        """The addresses of the tiles that a background has on the screen."""
        if layer.number not in self._tiles:
            self._tiles[layer.number] = layer.tiles_address + layer.tile_bytes * layer.shown_tiles
        return self._tiles[layer.number]

    def tile_data(self, tiles: np.ndarray, size: int) -> np.ndarray:
        """A row of bytes for the tile at each address."""
        rows = self.scene.memory.vram.reshape(-1, TILE_BYTES)
        first = (tiles.ravel() - VRAM) // TILE_BYTES
        if size > TILE_BYTES:
            first = first[:, None] + np.arange(size // TILE_BYTES)
        return rows.take(first, axis=0, mode="clip").reshape(-1, size)

    def stray_maps(self, layer: Layer) -> list[int]:
        """The screenblocks that no layer has, and that hold what would do as this one's map."""
        layers = [one for one in self.scene.layers if one.control or one.is_drawn]
        found = []
        for block in np.flatnonzero(self._ink[:2048].reshape(32, -1).any(axis=1)).tolist():
            start = VRAM + SCREENBLOCK_BYTES * block
            if any(0 <= start - one.map_address < one.map_bytes for one in layers):
                continue
            first = int(self.inked_tiles(start - VRAM, start - VRAM + SCREENBLOCK_BYTES)[0])
            entries = self.scene.memory.vram[start - VRAM :][:SCREENBLOCK_BYTES]
            entries = entries if layer.kind == "affine" else entries.view(np.uint16)
            tiles = layer.tiles_address + layer.tile_bytes * (
                entries[entries != 0].astype(int) & 1023
            )
            is_tile_data = any(first - one.tiles_address in (0, 32, 64) for one in layers)
            numbers = set(self.provenance.writer_numbers(first, TILE_BYTES).tolist()) - {0}
            starts_here = any(self.provenance.writer(n).start >= start for n in numbers)
            if (
                starts_here
                and not is_tile_data
                and self.have_ink(tiles, layer.tile_bytes).mean() > 0.9
            ):
                found.append(block)
        return found

    @cached_property
    def placed(self) -> list[Sprite]:
        """The sprites on the screen, whether or not sprites are on; but not entries of zeros."""
        oam = self.scene.memory.oam.tolist()
        entries = enumerate(zip(oam[0::4], oam[1::4], oam[2::4], strict=True))
        sprites = (
            Sprite(self.scene.memory, number)
            for number, (first, second, third) in entries
            if (first & (sprite_bits.AFFINE | sprite_bits.HIDDEN)) != sprite_bits.HIDDEN
            and (first or second or third)
            and not hw.HEIGHT <= (first & 255) <= 192
            and ((second & _SIGN_OF_X) != _SIGN_OF_X or first & sprite_bits.AFFINE)
        )
        return [sprite for sprite in sprites if sprite.is_on_screen and sprite.mode != "forbidden"]

    @cached_property
    def distinct(self) -> list[Sprite]:
        """The first of those with each picture."""
        looks = {(s.width, s.height, s.colours, s.tile, s.bank): s for s in reversed(self.placed)}
        return sorted(looks.values(), key=lambda sprite: sprite.number)

    @cached_property
    def loads(self) -> list[Load]:
        if not self.program.runs:
            return []
        if self.program not in _readers:
            _readers[self.program] = LoadReader(self.program)
        return _readers[self.program].loads(self.program, self.provenance)

    def has_tiles_in_use(self, load: Load) -> bool:
        """The font is in use if a layer has its charblock, whichever letters are on the screen."""
        if not load.label:
            return any(0 <= load.start - one.tiles_address < _FONT_BYTES for one in self.tiled)
        return any(load.holds(self.tiles_of(one)).any() for one in self.tiled)

    def constant(self, load: Load, name: str) -> int | None:
        """One that `gbakit asset` made, such as WIDTH."""
        return self.program.symbols.get(load.constant(name)) if load.asset else None

    def load_at(self, address: int) -> Load | None:
        """The load whose data is at an address now."""
        loads = self._loads_by_writer
        return loads.get(self.provenance.writer_number(address)) if loads else None

    def is_load(self, writer_number: int) -> bool:
        return writer_number in self._loads_by_writer

    @cached_property
    def _loads_by_writer(self) -> dict[int, Load]:
        return {load.writer.number: load for load in self.loads}

    @cached_property
    def partial_loads(self) -> list[Load]:
        """Those that copy only the start of their label's data."""
        return [load for load in self.loads if not load.is_whole]

    @cached_property
    def is_final(self) -> bool:
        """Whether nothing that can still run stores anywhere but on the stack."""
        ctx, code = self.ctx, self.ctx.code
        if ctx.io(hw.IME) and ctx.io(hw.IE):
            return False
        waiting, seen = [ctx.registers[hw.PC], *(call.back for call in ctx.calls)], set()
        while waiting:
            if (entry := waiting.pop()) in seen:
                continue
            seen.add(entry)
            for found in code.reachable(entry, _LONGEST_IDLE_LOOP):
                is_unknown = found.kind == "swi" or (found.jumps and code.is_call(found))
                is_computed = found.jumps and found.kind != "branch" and not _returns(found)
                if is_unknown or is_computed or (found.is_store and found.base != hw.SP):
                    return False
                if found.kind == "call" and found.target is not None:
                    waiting.append(found.target)
            if len(code.reachable(entry, _LONGEST_IDLE_LOOP)) == _LONGEST_IDLE_LOOP:
                return False
        return True

    @cached_property
    def changes_in_mid_frame(self) -> bool:
        """Whether the lines of a frame may have had other settings than those that are seen."""
        if self.switches_in_mid_frame or self._interrupts_lines:
            return True
        areas = (self.ctx.dma(n).destination >> 24 for n in range(4) if self._runs_each_line(n))
        return any(area != hw.PALETTE for area in areas)

    @cached_property
    def switches_in_mid_frame(self) -> bool:
        """The same for DISPCNT alone. Without the source, any effect on the lines counts."""
        if self.history.switched_at >= max(2, self.ctx.frame - 1):
            return True
        has_effect = self._interrupts_lines or any(map(self._runs_each_line, range(4)))
        return has_effect and (
            not self.program.sources.files or self.is_changed_in_mid_frame(IO + hw.DISPCNT)
        )

    def is_changed_in_mid_frame(self, address: int) -> bool:
        """The same for one halfword."""
        write = self.provenance.last_write(address)
        if write is None or write.frame < self.ctx.frame - 1:
            return False
        channel = write.writer.channel
        return self._interrupts_lines or (channel is not None and self._runs_each_line(channel))

    @property
    def _interrupts_lines(self) -> bool:
        return bool(self.ctx.io(hw.IE) & _RASTER_INTERRUPTS and self.ctx.io(hw.DISPSTAT) & 0x30)

    def _runs_each_line(self, channel: int) -> bool:
        return dma.timing(self.scene.memory.io, channel) == dma.AT_HBLANK


def _returns(found: Instruction) -> bool:
    return found.pops or found.second == hw.LR
