"""Convoys: sets of ships that stay within one connected component. Work is done only where one changes."""

from collections.abc import Iterable, Iterator

from maritime_sql.analyses.clusters.tracker.terms import Change, Group, Thresholds


class _Component:
    __slots__ = ("groups", "ships")

    def __init__(self, ships: int) -> None:
        self.ships = ships
        self.groups: dict[int, int] = {}
        """The first step of each live group within it."""


def connected_groups(ship_count: int, changes: Iterable[Change], thresholds: Thresholds) -> Iterator[Group]:
    """Every set and long enough span within one component, that can grow in neither ships nor time."""
    min_size, min_steps = thresholds.min_size, thresholds.min_steps
    bit = [1 << ship for ship in range(ship_count)]
    linked = [0] * ship_count
    component_of = [_Component(own) for own in bit]
    for step, lost, gained in changes:
        olds = set()
        for ship, others in lost:
            own = bit[ship]
            for other in others:
                linked[other] ^= own
                linked[ship] ^= bit[other]
        for ship, others in gained:
            own, component = bit[ship], component_of[ship]
            for other in others:
                linked[other] ^= own
                linked[ship] ^= bit[other]
                if component_of[other] is not component:
                    olds.add(component)
                    olds.add(component_of[other])
        for ship, others in lost:
            links = linked[ship]
            for other in others:
                if not links & linked[other]:  # Else a third ship still joins the two.
                    olds.add(component_of[ship])
                    break
        if not olds:
            continue
        news = [
            new
            for new in _flood(sum([old.ships for old in olds]), linked, bit, component_of)
            if new.ships.bit_count() >= min_size
        ]
        for old in olds:
            if not old.groups:
                continue
            heirs = [new for new in news if new.ships & old.ships]
            if len(heirs) == 1 and heirs[0].ships & old.ships == old.ships:
                heirs[0].groups.update(old.groups)
                continue
            # A group is listed before those that hold it, and began no later: the first start stands.
            for group, start in old.groups.items():
                goes_on = False
                for heir in heirs:
                    part = group & heir.ships
                    if part == group:
                        heir.groups[group] = start
                        goes_on = True
                        break
                    if part.bit_count() >= min_size:
                        heir.groups.setdefault(part, start)
                if not goes_on and step - 1 - start >= min_steps:
                    yield group, start, step - 1
        for new in news:
            new.groups.setdefault(new.ships, step)


def _flood(ships: int, linked: list[int], bit: list[int], component_of: list[_Component]) -> list[_Component]:
    """Split ships that have no link to any other into components, and note each ship's."""
    components = []
    while ships:
        reached, visited = bit[ships.bit_length() - 1], 0
        component = _Component(0)
        while frontier := reached ^ visited:
            visited = reached
            while frontier:
                ship = frontier.bit_length() - 1
                frontier ^= bit[ship]
                reached |= linked[ship]
                component_of[ship] = component
        component.ships = reached
        components.append(component)
        ships ^= reached
    return components
