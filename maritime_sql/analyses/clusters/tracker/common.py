"""What the parts of the tracker share. A set of ships is an integer with one bit per ship."""

from collections.abc import Iterator
from typing import NamedTuple

BLOCK_TICKS = 63
"""A row of links holds this many ticks, one per bit of a signed BIGINT."""

Star = tuple[int, list[int]]
"""A ship, and the ships whose links to it change at one tick."""

Change = tuple[int, list[Star], list[Star]]
"""A tick, the links that were lost at it, and the links that were gained."""

Group = tuple[int, int, int]
"""Members, first tick and last tick."""


class Thresholds(NamedTuple):
    kinds: tuple[str, ...]
    min_size: int
    min_ticks: int
    """The least difference between a group's last tick and its first."""
    max_crowd: int
    """The most cliques that one ship may be in at one tick."""
    max_groups: int
    link_ticks: int = 0
    """How many ticks after its first a link must still hold, to count for a convoy. At most `min_ticks`."""


class TooManyError(Exception):
    """A limit of `Thresholds` was passed around this ship at this tick."""

    def __init__(self, limit: str, ship: int, tick: int) -> None:
        super().__init__(limit, ship, tick)
        self.limit, self.ship, self.tick = limit, ship, tick


def ships_in(ships: int) -> Iterator[int]:
    """
    >>> list(ships_in(0b1010))
    [3, 1]
    """
    while ships:
        ship = ships.bit_length() - 1
        yield ship
        ships ^= 1 << ship


def toggle_links(linked: list[int], bit: list[int], ship: int, others: list[int]) -> int:
    """Add or remove a star's links in `linked`, each ship's set of partners. Return the others as a set."""
    own, others_bits = bit[ship], 0
    for other in others:
        linked[other] ^= own
        others_bits |= bit[other]
    linked[ship] ^= others_bits
    return others_bits
