"""When the next instruction arrives from the cartridge.

All of that is one number, the *lead*. With prefetch on, it is the cycles for which the buffer has
been reading ahead of the CPU: it grows while the CPU is busy elsewhere, and each fetch spends it.
Below zero, it is what the next fetch costs extra because it is not in sequence.

GBATEK: "GBA GamePak Prefetch". The stall is measured by mGBA's test suite.
"""

import numpy as np

from gbakit import hardware as hw
from gbakit.machine.core import regions
from gbakit.machine.native import choose, compiled, inline, least, wide
from gbakit.machine.state import State

SWITCHED_ON = 0x4000  # in WAITCNT
HALFWORDS = 8  # that the buffer holds
SLOWEST_HALFWORD = 9
# By a halfword's cycles: a bit for each lead at which the buffer is in the last cycle of a read.
STALLS = np.array(
    [
        sum(1 << lead for lead in range(min(HALFWORDS * cycles, 56)) if not (lead + 1) % cycles)
        for cycles in range(SLOWEST_HALFWORD + 1)
    ],
    np.int64,
)


@inline
def halfword_cycles(m: State, pc: int) -> int:
    """What the buffer takes to read a halfword of the code at pc; 0 if it reads none."""
    reads = hw.ROM <= (pc >> 24) < hw.SRAM and m.io[hw.WAITCNT >> 1] & SWITCHED_ON
    return regions.next_cycles(m, pc, 2) if reads else 0


@inline
def out_of_sequence(m: State, pc: int) -> int:
    """The lead once the cartridge has lost its place in the code at pc."""
    return min(0, -regions.refetch_cycles(m, pc))


@inline
def longest_lead(m: State, pc: int) -> int:
    """With no prefetch, any cycle that is not a fetch breaks the sequence."""
    halfword = halfword_cycles(m, pc)
    return HALFWORDS * halfword if halfword else out_of_sequence(m, pc)


@inline
def stalls(halfword: int) -> int:
    """What `stall` needs to know of code with these `halfword_cycles`."""
    return wide(STALLS[halfword & 15])


@inline
def stall(stalling_leads: int, lead: int) -> int:
    """The cycles for which the buffer keeps the cartridge from another access."""
    return (stalling_leads >> (lead & 63)) & 1


@inline
def lead_after(lead: int, cycles: int, longest: int) -> int:
    """After so many cycles with no fetch, and nothing else on the cartridge's bus."""
    return choose(lead < 0, lead, least(lead + cycles, longest))


@inline
def saved(lead: int, cycles: int, slack: int) -> int:
    """What the buffer saves of some cycles of fetching, of which `slack` are waits."""
    return least(lead, slack) & -wide(cycles != 0)


@inline
def read_ahead(m: State, cycles: int) -> None:
    """Such cycles pass."""
    m.cpu.lead = lead_after(m.cpu.lead, cycles, longest_lead(m, m.cpu.pc))


@inline
def abandon(m: State) -> None:
    """Something else needs the cartridge, which empties the buffer."""
    m.clock += stall(stalls(halfword_cycles(m, m.cpu.pc)), m.cpu.lead)
    m.cpu.lead = out_of_sequence(m, m.cpu.pc)


@inline
def spend(m: State, address: int, cycles: int) -> None:
    """The CPU spends cycles on data at an address, or with address 0, on its own."""
    if regions.is_cartridge(address):
        abandon(m)
    else:
        read_ahead(m, cycles)
    m.clock += cycles


@compiled
def fetch(m: State) -> None:
    """The first cycle of the instruction at pc, in which the CPU fetches."""
    cycles = regions.fetch_cycles(m, m.cpu.pc)
    gained = saved(m.cpu.lead, cycles, cycles - 1 if halfword_cycles(m, m.cpu.pc) else 0)
    m.clock += cycles - gained
    m.cpu.lead -= gained


@inline
def refill(m: State, halfword: int, target: int) -> None:
    """The two fetches after a jump, from code whose `halfword_cycles` are given."""
    m.clock += regions.refill_cycles(m, target)
    if m.cpu.lead and regions.is_cartridge(target):
        m.clock += stall(stalls(halfword), m.cpu.lead)
    m.cpu.lead = 0
