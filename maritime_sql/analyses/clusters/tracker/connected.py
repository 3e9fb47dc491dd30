"""Convoys: sets of ships that stay within one connected component. Work is done only where one changes."""

from collections.abc import Iterable, Iterator

from maritime_sql.analyses.clusters.tracker.common import Change, Group, Thresholds, ships_in, toggle_links


class _Component:
    __slots__ = ("groups", "ships")

    def __init__(self, ships: int) -> None:
        self.ships = ships
        self.groups: dict[int, int] = {}
        """The first tick of each live group within it. A group is listed before those that hold it."""


def connected_groups(ship_count: int, changes: Iterable[Change], thresholds: Thresholds) -> Iterator[Group]:
    """Every set and long enough span within one component, that can grow in neither ships nor time."""
    min_size, min_ticks = thresholds.min_size, thresholds.min_ticks
    bit = [1 << ship for ship in range(ship_count)]
    linked = [0] * ship_count
    component_of = [_Component(own) for own in bit]
    for tick, lost, gained in changes:
        changed = []
        for ship, others in gained:
            others_bits = toggle_links(linked, bit, ship, others)
            while outside := others_bits & ~component_of[ship].ships:
                changed.append(
                    _merge(component_of[ship], component_of[outside.bit_length() - 1], component_of)
                )
        lost_links = [(ship, toggle_links(linked, bit, ship, others)) for ship, others in lost]
        # Each piece of a component that has come apart holds an end of a lost link.
        lost_link_ends: dict[_Component, int] = {}
        leavers = 0
        for ship, others_bits in lost_links:
            if not _is_bridged(ship, others_bits, linked):
                component, leavers = component_of[ship], leavers | bit[ship]
                lost_link_ends[component] = lost_link_ends.get(component, 0) | others_bits | bit[ship]
        for component, ends in lost_link_ends.items():
            if pieces := _split_off(component, ends, leavers, linked, component_of):
                successors = [piece for piece in (component, *pieces) if piece.ships.bit_count() >= min_size]
                changed += successors
                groups, component.groups = component.groups, {}
                for group, start in groups.items():
                    for successor in successors:
                        part = group & successor.ships
                        if part == group:
                            successor.groups[group] = start
                            break
                        if part.bit_count() >= min_size:
                            successor.groups.setdefault(part, start)  # The smallest group is the oldest.
                    else:
                        if tick - 1 - start >= min_ticks:
                            yield group, start, tick - 1
        for component in changed:
            if component.ships.bit_count() >= min_size:
                component.groups.setdefault(component.ships, tick)


def _merge(one: _Component, other: _Component, component_of: list[_Component]) -> _Component:
    small, large = (one, other) if one.ships.bit_count() < other.ships.bit_count() else (other, one)
    for ship in ships_in(small.ships):
        component_of[ship] = large
    large.ships, small.ships = large.ships | small.ships, 0
    large.groups.update(small.groups)
    return large


def _is_bridged(ship: int, others: int, linked: list[int]) -> bool:
    """Whether a third ship still joins this one to each of the others."""
    links = linked[ship]
    while others:
        other = others.bit_length() - 1
        if not links & linked[other]:
            return False
        others ^= 1 << other
    return True


def _split_off(
    component: _Component, ends: int, leavers: int, linked: list[int], component_of: list[_Component]
) -> list[_Component]:
    """Take pieces out until the remaining ends of lost links are connected. Then all the rest is too."""
    pieces: list[_Component] = []
    while True:
        # Flood fill, from a ship that has left if there is one: its piece is smaller than the one it left.
        leaving = leavers & ends
        reached, visited = 1 << (leaving or ends).bit_length() - 1, 0
        while reached & ends != ends and (frontier := reached ^ visited):
            ship = frontier.bit_length() - 1
            visited |= 1 << ship
            reached |= linked[ship]
        if reached & ends == ends:
            return pieces
        pieces.append(_Component(reached))
        for ship in ships_in(reached):
            component_of[ship] = pieces[-1]
        component.ships ^= reached
        ends &= ~reached
