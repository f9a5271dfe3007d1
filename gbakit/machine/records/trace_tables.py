"""The layout of a trace: where the cycles went, and which code ran. None of it is console state."""

from typing import Any

import numpy as np

from gbakit.machine.incidents import MOST_CALLS
from gbakit.machine.native import Record, array, field
from gbakit.machine.trace_format import MOST_ROUTINES

TIMES, VISITS = 1, 2

MOST_NODES = 1 << 16
MOST_SPANS = 1 << 16
SPARE_SPANS = 256  # enough to reach the next stop


class Node(Record):
    """A routine, as reached through its callers. Node 0 is the root, and stands in if they run out.

    A routine that is among its own callers adds nothing to the path of those that it calls.
    """

    owner: int = field(np.uint32)
    parent: int = field(np.int32)
    path: int = field(np.int32)  # the parent of its callees
    interrupts: int = field(np.int32)  # 1 if it runs within an interrupt


class Span(Record):
    """A stretch of time, which lasts until the next span starts."""

    start: int
    node: int = field(np.int32)
    waits: int = field(np.int16)
    calls: int = field(np.int16)  # 1 if the node is entered here


class Trace(Record):
    kinds: int  # TIMES and VISITS; 0 while there is no trace
    running: int  # the slot, or 0 between runs
    cut: int  # a store has ended it early
    node: int  # the one that it belongs to
    depth: int  # of calls, as it began
    known: int  # the depth up to which `levels` is right
    called: int  # the host has just called a routine
    routine_count: int
    low: int  # the last answer of the search: all from low up to high belongs to owner
    high: int
    owner: int
    node_count: int
    span_count: int
    visits: int  # a host address
    visit_count: int
    notes_reach: int  # without a trace: `visits` is told only which code runs
    reached: int  # how many of its words that has changed
    entries: Any = array(
        np.int32, MOST_CALLS
    )  # the node that each of State.call_stack.calls began in
    levels: Any = array(np.int32, MOST_CALLS)  # and the one that it is in now
    starts: Any = array(np.uint32, MOST_ROUTINES)  # of the routines, in order
    ends: Any = array(np.uint32, MOST_ROUTINES)
    node_table: Any = array(np.uint16, 2 * MOST_NODES)
    nodes: Any = array(Node, MOST_NODES)
    spans: Any = array(Span, MOST_SPANS)
