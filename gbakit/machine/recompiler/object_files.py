"""Recompiled code as one block of bytes, which the cache keeps and a board can load."""

import ctypes
import struct
from typing import Any

import numpy as np
from llvmlite import binding

from gbakit import hardware as hw
from gbakit.machine.native import loader
from gbakit.machine.records.translations import Translation

# How many translations, which are in RAM, and how often the ROM has been recompiled. Their table
# follows, with each function's number for its address, and then the object file.
_HEAD = struct.Struct("<4q")


def recompile(samples: np.ndarray, generation: int = 1) -> bytes:
    """Of what `hot_segments.merge` gives."""
    from gbakit.machine.recompiler import functions, hot_segments

    text, placed = functions.write_module(hot_segments.read(samples))
    table = np.array(
        [(p.segment.digest, p.function, p.arithmetic, p.entry) for p in placed],
        Translation.dtype(),
    )
    addresses = [p.segment.key & hw.WORD for p in placed]
    in_ram = np.searchsorted(addresses, (hw.EWRAM << 24, hw.ROM << 24)) + 1
    module, machine = binding.parse_assembly(text), loader.target_machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    code = bytes(machine.emit_object(module))
    return _HEAD.pack(len(table), *in_ram, generation) + table.tobytes() + code


def generation_of(block: bytes | None) -> int:
    """How often its ROM has been recompiled."""
    return int(_HEAD.unpack_from(block)[-1]) if block else 0


class Loaded:
    """Such a block, ready to run for as long as this object lives."""

    def __init__(self, block: bytes) -> None:
        count, self._first_in_ram, self._end_in_ram, self.generation = _HEAD.unpack_from(block)
        self._table = np.frombuffer(block, Translation.dtype(), count, _HEAD.size).copy()
        self._linker = loader.new_linker()
        code = block[_HEAD.size + self._table.nbytes :]
        self._linker.add_object_file(binding.ObjectFileRef.from_data(code))
        self._linker.finalize_object()
        where = self._linker.get_global_value_address("functions")
        for numbers in (self._table["function"], self._table["arithmetic"]):
            addresses = (ctypes.c_int64 * (int(numbers.max()) + 1)).from_address(where)
            numbers[:] = np.asarray(addresses)[numbers]

    def install(self, translations: Any) -> None:
        """Put it in a board's `Translations`."""
        translations["all"][1 : len(self._table) + 1] = self._table
        translations["count"] = len(self._table)
        translations["first_in_ram"] = self._first_in_ram
        translations["end_in_ram"] = self._end_in_ram
