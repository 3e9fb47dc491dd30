"""What the parts of the tracker share. A set of ships is an integer with one bit a ship."""

from collections.abc import Iterator
from typing import NamedTuple

BLOCK_STEPS = 63
"""A row of links holds this many steps, one a bit of a signed BIGINT."""

Star = tuple[int, list[int]]
"""A ship, and the ships whose links to it change at one step."""

Change = tuple[int, list[Star], list[Star]]
"""A step, the links that it no longer has, and those that it is the first to have."""

Group = tuple[int, int, int]
"""Members, first step and last step."""


class Thresholds(NamedTuple):
    kinds: tuple[str, ...]
    min_size: int
    min_steps: int
    """The least difference between a group's last step and its first."""
    max_crowd: int
    """The most cliques that one ship may be in at one step."""
    max_groups: int


class TooManyError(Exception):
    """A limit of `Thresholds` was passed around this ship at this step."""

    def __init__(self, limit: str, ship: int, step: int) -> None:
        super().__init__(limit, ship, step)
        self.limit, self.ship, self.step = limit, ship, step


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
