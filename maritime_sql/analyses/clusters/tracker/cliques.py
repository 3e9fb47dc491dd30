"""Flocks: sets of ships in which every two stay linked.

A group starts at the tick of its newest link, so cliques are sought only around new links. Those that start
together form a family, which is then only ever cut down as links are lost. A clique that still holds one of
its family's new links can be covered by no clique outside the family, so families never need comparing.
"""

from collections.abc import Iterable, Iterator

from maritime_sql.analyses.clusters.tracker.common import (
    Change,
    Group,
    Star,
    Thresholds,
    TooManyError,
    ships_in,
    toggle_links,
)

LARGE_FAMILY = 150
"""With more cliques than this, a part is tested by looking for a ship that could join it, which is
faster than looking for a clique that covers it."""


class _Family:
    """The maximal cliques of the links that have held since `start`, each with a link that began then."""

    __slots__ = ("centres", "cliques", "linked", "new_links", "start")

    def __init__(self, start: int, cliques: list[int], centres: int, new_links: dict[int, int]) -> None:
        self.start, self.cliques, self.centres, self.new_links = start, cliques, centres, new_links
        self.linked: dict[int, int] = {}
        """Each ship's partners in any clique. Only a large family keeps this."""

    def holds_new_link(self, clique: int) -> bool:
        centres = clique & self.centres
        while centres:
            centre = centres.bit_length() - 1
            if clique & self.new_links[centre]:
                return True
            centres ^= 1 << centre
        return False

    def cut(self, ship: int, others: int, broken: list[int], min_size: int) -> None:
        """The ship has lost its links to the others, so each broken clique goes on without one side."""
        whole = [clique for clique in self.cliques if not (clique & ship and clique & others)]
        parts = [clique ^ ship for clique in broken]
        with_ship = {clique ^ (clique & others) for clique in broken}
        parts += sorted(with_ship, key=int.bit_count, reverse=True) if len(broken) > 1 else with_ship
        parts = [part for part in parts if part.bit_count() >= min_size and self.holds_new_link(part)]
        if self.linked or len(whole) + len(broken) > LARGE_FAMILY:
            self._unlink(ship, others)
            whole += filter(self._is_maximal, parts)
        else:
            for part in parts:
                for clique in whole:
                    if clique & part == part:
                        break
                else:
                    whole.append(part)
        self.cliques = whole

    def _unlink(self, ship: int, others: int) -> None:
        linked = self.linked
        if not linked:
            for clique in self.cliques:
                for member in ships_in(clique):
                    linked[member] = linked.get(member, 0) | clique
        linked[ship.bit_length() - 1] &= ~others
        for other in ships_in(others):
            linked[other] = linked.get(other, 0) & ~ship

    def _is_maximal(self, clique: int) -> bool:
        common = -1
        for member in ships_in(clique):
            common &= self.linked[member]
            if common == clique:
                return True
        return False


def clique_groups(ship_count: int, changes: Iterable[Change], thresholds: Thresholds) -> Iterator[Group]:
    """Every set and span that is a clique throughout, and can grow in neither ships nor time."""
    bit = [1 << ship for ship in range(ship_count)]
    linked = [0] * ship_count
    families_of: list[list[_Family]] = [[] for _ in bit]
    for tick, lost, gained in changes:
        before: dict[_Family, list[int]] = {}
        for ship, others in lost:
            own, others_bits = bit[ship], toggle_links(linked, bit, ship, others)
            staying = []
            for family in families_of[ship]:
                if holding := [clique for clique in family.cliques if clique & own]:
                    staying.append(family)
                    if broken := [clique for clique in holding if clique & others_bits]:
                        before.setdefault(family, family.cliques)
                        family.cut(own, others_bits, broken, thresholds.min_size)
                        if len(family.cliques) > len(broken) and len(holding) > thresholds.max_crowd:
                            raise TooManyError("max_crowd", ship, tick - 1)
            families_of[ship] = staying
        for family, cliques in before.items():
            for clique in set(cliques).difference(family.cliques):
                yield clique, family.start, tick - 1
        if gained:
            for ships, family in _new_families(tick, gained, linked, bit, thresholds):
                for ship in ships_in(ships):
                    families_of[ship].append(family)
            for ship, _ in gained:
                _check_crowd(families_of[ship], ship, tick, thresholds.max_crowd)


def _check_crowd(families: list[_Family], ship: int, tick: int, max_crowd: int) -> None:
    if sum([len(family.cliques) for family in families]) > max_crowd:
        holding = sum(clique >> ship & 1 for family in families for clique in family.cliques)
        if holding > max_crowd:
            raise TooManyError("max_crowd", ship, tick)


def _new_families(
    tick: int, gained: list[Star], linked: list[int], bit: list[int], thresholds: Thresholds
) -> list[tuple[int, _Family]]:
    """The cliques that hold a new link, in families that share no ship, each with all its ships."""
    new_links = {ship: toggle_links(linked, bit, ship, others) for ship, others in gained}
    searched: dict[int, int] = {}
    families: list[tuple[int, _Family]] = []
    for ship, others in gained:
        cliques, ships = [], 0
        if linked[ship].bit_count() + 1 >= thresholds.min_size:
            excluded = searched.get(ship, 0)
            search = bit[ship], linked[ship] ^ excluded, excluded
            for clique in _maximal_cliques(search, new_links[ship], linked, bit, thresholds.min_size):
                cliques.append(clique)
                ships |= clique
                if len(cliques) > thresholds.max_crowd:
                    raise TooManyError("max_crowd", ship, tick)
        if len(gained) > 1:
            for other in others:
                if other in new_links:
                    searched[other] = searched.get(other, 0) | bit[ship]
        if cliques:
            apart = []
            for their_ships, family in families:
                if their_ships & ships:
                    ships |= their_ships
                    cliques += family.cliques
                else:
                    apart.append((their_ships, family))
            families = [*apart, (ships, _Family(tick, cliques, 0, new_links))]
            _check_crowd([families[-1][1]], ship, tick, thresholds.max_crowd)
    centres = sum(bit[ship] for ship in new_links)
    for _, family in families:
        family.centres = centres
        if len(gained) > 1:
            family.cliques = list(set(family.cliques))
    return families


def _maximal_cliques(
    search: tuple[int, int, int], wanted: int, linked: list[int], bit: list[int], min_size: int
) -> Iterator[int]:
    """Bron and Kerbosch's search from (clique, candidates, excluded), for cliques that meet `wanted`."""
    searches = [search]
    while searches:
        clique, candidates, excluded = searches.pop()
        reach = clique | candidates
        if not reach & wanted or reach.bit_count() < min_size:
            continue
        if excluded and any(linked[ship] & candidates == candidates for ship in ships_in(excluded)):
            continue
        # Candidates linked to all the others join at once: in a harbour, that is most of them.
        unseen, universal, most, pivot_links = candidates, 0, -1, 0
        all_others = candidates.bit_count() - 1
        while unseen:
            ship = unseen.bit_length() - 1
            unseen ^= bit[ship]
            degree = (linked[ship] & candidates).bit_count()
            if degree == all_others:
                universal |= bit[ship]
                if excluded:
                    excluded &= linked[ship]
            elif degree > most:
                most, pivot_links = degree, linked[ship]
        clique, candidates = clique | universal, candidates ^ universal
        if not candidates:
            yield clique
        for ship in ships_in(candidates ^ (candidates & pivot_links)):
            searches.append((clique | bit[ship], candidates & linked[ship], excluded & linked[ship]))
            candidates ^= bit[ship]
            excluded |= bit[ship]
