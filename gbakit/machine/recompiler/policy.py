"""Decides when a board loads its ROM's recompiled code, and when it asks for more."""

import os
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gbakit.base import cache
from gbakit.machine.native import loader
from gbakit.machine.recompiler import store
from gbakit.machine.records.translations import HOT
from gbakit.machine.state import State

if TYPE_CHECKING:
    from gbakit.machine.recompiler.object_files import Loaded

# In instructions that ran in hot segments with no translation, at about 3 ns each:
WORTH_LOADING = 500_000
WORTH_RECOMPILING = 5_000_000
WORTH_ADDING = 2_000_000  # to a ROM that has been recompiled; this doubles each time
WORTH_ASKING_EARLY = 30_000_000
# In seconds, between looks at those counts:
BEFORE_LOADING, AFTER_LOADING = 0.002, 0.1
FIRST_REQUEST = 1.0  # while the ROM is still running; then twice as long each time
NEVER = float("inf")


class Policy:
    """For one board. It holds the board's memory but not the board, and so can see that go."""

    def __init__(self, arrays: Any, address: int) -> None:
        self._arrays, self._address = arrays, address
        self._rom, self._name, self._stamp = b"", "", 0
        self._origin = Path()
        self._loaded: Loaded | None = None  # with no stamp, it is borrowed
        self._request_at = self._patience = self._between_consoles = 0.0
        #: When `look` is next to be called, by `time.monotonic`.
        self.look_at = NEVER

    def insert(self, rom: bytes, origin: Path | None) -> None:
        """A console is about to be made, while the last one's segments are still there.

        `origin` is its program's file. Without one, nothing is recompiled.
        """
        if origin is None or os.environ.get("GBAKIT_RECOMPILE") == "0":
            rom = b""
        if rom == self._rom and (rom or not self._loaded):
            # A process that plays scenarios for another is ended without notice.
            if self._name and self._call("count_missed") >= self._between_consoles:
                self._request()
                self._between_consoles *= 4
            return
        self.finish()
        self._rom, self._name, self._stamp, self._patience = rom, "", 0, FIRST_REQUEST
        self._origin, self._between_consoles = origin or Path(), WORTH_ASKING_EARLY
        self.look_at = time.monotonic() + BEFORE_LOADING if rom else NEVER
        self._request_at = self.look_at + FIRST_REQUEST
        if self._loaded:
            self.install(None)

    def install(self, code: bytes | None) -> None:
        """Run this from now on: what `object_files.recompile` made, or nothing."""
        from gbakit.machine.recompiler.object_files import Loaded

        translations = self._arrays["translations"]
        translations["count"], translations["state"] = 0, self._address
        translations["registers"] = self._arrays["translator"]["register_file"]
        translations["memory"] = self._address + State.offset("bytes")
        translations["marks"] = self._address + State.offset("marks")
        for hook in ("recompiled_store", "recompiled_branch", "recompiled_jump"):
            translations[hook] = loader.address_of(hook)
        self._loaded = Loaded(code) if code else None
        if self._loaded:
            self._loaded.install(translations)
        self._call("match_all")

    def look(self) -> None:
        """Between two runs."""
        now = time.monotonic()
        if self._name or self._call("count_missed") >= WORTH_LOADING:
            self._load()
            if now >= self._request_at:
                self._request()
                self._patience *= 2
                self._request_at = now + self._patience
        self.look_at = now + (AFTER_LOADING if self._name else BEFORE_LOADING)

    def finish(self) -> None:
        """The counts are about to go: with the segments, the ROM, the board or the process."""
        if self._rom and self._call("count_missed") >= WORTH_LOADING:
            # Nothing is loaded here, as another thread may still be running the board.
            self._name = self._name or store.name_of(self._rom)
            if store.code_stamp(self._name) == self._stamp:
                self._request()

    def take_samples(self, hot: int = HOT) -> bytes:
        """Of the segments with so many runs, packed. Their counts then start again."""
        pack = partial(self._call, "pack_samples", hot, bool(self._name) and not self._stamp)
        words = np.empty(pack(0), np.uint32)
        pack(words.ctypes.data)
        return words.tobytes()

    def _call(self, name: str, *arguments: int) -> int:
        return loader.function(name, 1 + len(arguments))(self._address, *arguments)

    def _load(self) -> None:
        is_first, self._name = not self._name, self._name or store.name_of(self._rom)
        stamp = store.code_stamp(self._name)
        if stamp != self._stamp:
            self._stamp = stamp
            self.install(cache.read(f"{self._name}.code"))
        elif is_first and (code := store.earlier_entry(store.last_entry(self._origin), ".code")):
            self.install(code)

    def _request(self) -> None:
        own = self._loaded if self._stamp else None
        enough = WORTH_ADDING << own.generation if own else WORTH_RECOMPILING
        is_traced = self._arrays["trace"]["kinds"]  # then no recompiled code would run
        if not is_traced and self._call("count_missed") >= enough:
            store.request(self._name, store.last_entry(self._origin), self.take_samples())
