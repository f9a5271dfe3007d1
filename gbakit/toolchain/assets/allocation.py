"""Finds room in video memory for the assets that do not say where they go.

Sprites have their tiles and colours, and backgrounds have theirs. An asset moves together with
those that come `after` it. Banks are shared only where their colours are the same.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

BANK = 16  # colours
COLOURS = 256
_FIRST_TEXT_BANK = 10  # text.s takes the rest
_LAYERS = 4
#: The tile leader of a background that is taken to have a charblock to itself.
OWN_CHARBLOCK = ""


@dataclass(frozen=True)
class Footprint:
    """What an asset takes of video memory.

    A leader is the asset whose place decides this one's: itself, or the first of a chain of
    `after`. It is None where the declaration gives the place.
    """

    name: str
    is_sprite: bool
    tile_bytes: range
    tile_size: int
    byte_limit: int
    first_bank: int
    colours: tuple[int, ...]
    tile_leader: str | None
    bank_leader: str | None

    @property
    def end_bank(self) -> int:
        return self.first_bank + len(self.colours) // BANK


@dataclass
class Allocation:
    """Where each leader starts, and each that found no room, with the option that it lacks."""

    first_bytes: dict[str, int] = field(default_factory=dict)
    first_banks: dict[str, int] = field(default_factory=dict)
    without_room: list[tuple[str, str]] = field(default_factory=list)

    def moves_any(self) -> bool:
        return any(self.first_bytes.values()) or any(self.first_banks.values())


def allocate(footprints: Sequence[Footprint]) -> Allocation:
    """Give each leader, measured at 0, the lowest place that is free. Without one it stays."""
    allocation = Allocation()
    for is_sprite in (True, False):
        alike = [each for each in footprints if each.is_sprite == is_sprite]
        _allocate_tiles(alike, allocation)
        _allocate_banks(alike, allocation)
    return allocation


def _groups(
    footprints: Sequence[Footprint], leader: Callable[[Footprint], str | None]
) -> dict[str | None, list[Footprint]]:
    groups: dict[str | None, list[Footprint]] = {None: []}
    for each in footprints:
        groups.setdefault(leader(each), []).append(each)
    return groups


def _allocate_tiles(footprints: Sequence[Footprint], allocation: Allocation) -> None:
    taken: list[range] = []
    for leader, group in _groups(footprints, lambda each: each.tile_leader).items():
        if leader == OWN_CHARBLOCK:
            continue
        if leader is None:
            taken += [each.tile_bytes for each in group]
            continue
        size = max(each.tile_bytes.stop for each in group)
        step = max(each.tile_size for each in group)
        last = min(each.byte_limit - each.tile_bytes.stop for each in group)
        start = 0
        for other in sorted(taken, key=lambda other: other.start):
            if other.start < start + size and start < other.stop:
                start = -(-other.stop // step) * step
        if start <= last:
            allocation.first_bytes[leader] = start
            taken.append(range(start, start + size))
        else:
            allocation.without_room.append((leader, "first_tile"))


def _allocate_banks(footprints: Sequence[Footprint], allocation: Allocation) -> None:
    groups = _groups(footprints, lambda each: each.bank_leader)
    # Backgrounds too many to show together take turns, and must leave the text its banks.
    take_turns = len(groups) - 1 > _LAYERS and not footprints[0].is_sprite
    end = _FIRST_TEXT_BANK if take_turns else COLOURS // BANK
    taken: dict[int, int] = {}
    for leader, group in groups.items():
        colours = {
            each.first_bank * BANK + index: colour
            for each in group
            for index, colour in enumerate(each.colours)
        }
        if leader is None:
            taken |= colours
            continue
        for bank in range(end - max(each.end_bank for each in group) + 1):
            moved = {index + bank * BANK: colour for index, colour in colours.items()}
            if all(taken.get(index, colour) == colour for index, colour in moved.items()):
                allocation.first_banks[leader] = bank
                taken |= moved
                break
        else:
            allocation.without_room.append((leader, "first_bank"))
