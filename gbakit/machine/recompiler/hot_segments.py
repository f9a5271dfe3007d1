"""The segments that a ROM runs most: copied from a board, merged over runs, and read as Python."""

from typing import Any, NamedTuple

import numpy as np

from gbakit.machine.native import Record, array
from gbakit.machine.records import ir
from gbakit.machine.records.ir import Segment
from gbakit.machine.records.translations import HOT, MOST_TRANSLATIONS
from gbakit.machine.translator.segments import word_index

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


def take_samples(state: Any, hot: int = HOT) -> np.ndarray:
    """Of a board's hot segments, whose counts then start again."""
    cache = state["cache"]
    segments = cache["segments"][: state["translator"]["slots_used"] + 1]
    slots: Any = np.flatnonzero((segments["runs"] >= hot) & (segments["digest"] != 0))
    samples = np.zeros(len(slots), Sample.dtype())
    whole = np.dtype((np.void, segments.itemsize))  # numpy copies a record field by field
    samples.getfield(whole, 0)[:] = segments.view(whole)[slots]
    for way in ("taken", "following"):
        targets = samples["segment"][way]
        samples[way] = np.where(targets, segments["key"][targets], -1)
    samples["code"] = cache["code"][np.add.outer(word_index(slots, 0), np.arange(ir.SLOT_WORDS))]
    for count in ("runs", "slow_runs", "misses"):
        segments[count][slots] = 0
    return samples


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
    hottest: np.ndarray = merged[fits][: MOST_TRANSLATIONS - 1]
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
