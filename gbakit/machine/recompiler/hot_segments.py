"""The segments that a ROM runs most: unpacked, merged over runs, and read as Python."""

from typing import Any, NamedTuple

import numpy as np

from gbakit.machine.native import Record, array
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Segment
from gbakit.machine.records.translations import (
    HEAD_WORDS,
    LINK_WORDS,
    MOST_TRANSLATIONS,
    OPERATION_WORDS,
)

MOST_INSTRUCTIONS = 24_000  # that are recompiled of one ROM


class Sample(Record):
    """A segment with what it refers to. A key is -1 where there is none."""

    segment: Segment
    taken: int
    following: int
    code: Any = array(np.uint32, ir.SLOT_WORDS)


class Op(NamedTuple):
    """An `Operation`, as Python's own numbers."""

    kind: int
    condition: int
    rd: int
    rn: int
    rm: int
    writeback: int
    indexed: int
    seen: int
    constant: int
    scale: int
    pc: int
    registers: int
    before: int
    slack: int
    longest_lead: int
    out_of_sequence: int
    halfword_cycles: int
    flags: int


class HotSegment(NamedTuple):
    """A `Sample`, in the same way. From `key` on, the fields are those of `Segment`."""

    taken: int
    following: int
    code: list[int]
    operations: list[Op]
    end: Op
    key: int
    digest: int
    length: int
    longest: int
    condition: int
    inputs: int
    refill: int
    stalls: int
    branch_hook: int
    ewram_cycles: int
    rom_cycles: int
    runs: int
    slow_runs: int


def unpack(packed: bytes) -> np.ndarray:
    """The samples in what `Policy.take_samples` gave."""
    rows, at = [], 0
    count, arithmetic = (4 * LINK_WORDS + Segment.offset(name) for name in ("count", "arithmetic"))
    while at < len(packed):
        code = at + 4 * (LINK_WORDS + HEAD_WORDS + OPERATION_WORDS * (packed[at + count] + 1))
        end = code + 4 * packed[at + arithmetic]
        record = packed[at + 4 * LINK_WORDS : code].ljust(Sample.offset("taken"), b"\0")
        row = record + packed[at : at + 4 * LINK_WORDS] + packed[code:end]
        rows.append(row.ljust(Sample.dtype().itemsize, b"\0"))
        at = end
    return np.frombuffer(b"".join(rows), Sample.dtype())


def merge(samples: np.ndarray) -> np.ndarray:
    """Add up samples of the same segment, and keep the hottest: one for each key, up to a limit."""
    segments = samples["segment"]
    _, firsts, same = np.unique(segments["digest"], return_index=True, return_inverse=True)
    merged = samples[firsts]
    for count in ("runs", "slow_runs"):
        merged["segment"][count] = np.minimum(np.bincount(same, segments[count]), 0x7FFFFFFF)
    np.bitwise_or.at(merged["segment"]["operations"]["seen"], same, segments["operations"]["seen"])
    merged = merged[np.argsort(-merged["segment"]["runs"].astype(np.int64), kind="stable")]
    merged = merged[np.sort(np.unique(merged["segment"]["key"], return_index=True)[1])]
    fits = np.cumsum(merged["segment"]["length"]) <= MOST_INSTRUCTIONS
    hottest: np.ndarray = merged[fits & (merged["segment"]["runs"] != 0)][: MOST_TRANSLATIONS - 1]
    return hottest


def read(samples: np.ndarray) -> list[HotSegment]:
    """For the writing of code."""
    segments, found = samples["segment"], []
    numbers = segments[list(HotSegment._fields[5:])].tolist()
    for index, (count, words) in enumerate(segments[["count", "arithmetic"]].tolist()):
        sample = samples[index]
        *operations, end = map(
            Op._make, segments["operations"][list(Op._fields)][index, : count + 1].tolist()
        )
        links = int(sample["taken"]), int(sample["following"])
        found.append(
            HotSegment(*links, sample["code"][:words].tolist(), operations, end, *numbers[index])
        )
    return found
