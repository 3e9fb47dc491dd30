"""Joins the groups of consecutive shards exactly.

Each shard starts `min_ticks` before the last tick of the one before. A group that crosses the border is then
long enough to be seen on both sides, within a group that reaches the end of the earlier shard and within one
that begins with the later. It is what those two have in common.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.tracker.arrays import split_rows, to_numpy
from maritime_sql.analyses.clusters.tracker.common import Group, Thresholds, ships_in
from maritime_sql.analyses.clusters.tracker.groups import as_table, no_groups


class ShardJoiner:
    def __init__(self, thresholds: Thresholds, live: pyarrow.Table | None = None) -> None:
        self._thresholds = thresholds
        self.live = no_groups() if live is None else live
        """The groups that reach the last tick so far."""

    def add(self, groups: pyarrow.Table, first_tick: int, last_tick: int) -> pyarrow.Table:
        """Take the next shard's groups, and return those that are now known to be whole."""
        if len(self.live):
            later, within = split_rows(groups, to_numpy(groups["start_tick"]) == first_tick)
            crossing = (self._crossing(kind, later) for kind in self._thresholds.kinds)
            groups = pyarrow.concat_tables([within, *crossing])
        self.live, whole = split_rows(groups, to_numpy(groups["end_tick"]) == last_tick)
        return whole

    def _crossing(self, kind: str, later_groups: pyarrow.Table) -> pyarrow.Table:
        earlier, later = _listed(self.live, kind, "start_tick"), _listed(later_groups, kind, "end_tick")
        ships = sorted({ship for members, _ in earlier + later for ship in members})
        bit = {ship: 1 << place for place, ship in enumerate(ships)}
        sides = _Side(earlier, bit, latest_first=False), _Side(later, bit, latest_first=True)
        return as_table(kind, list(_common(*sides, self._thresholds.min_size)), np.array(ships))


class _Side:
    """The groups on one side of a border, those that reach furthest from it first."""

    def __init__(self, groups: list[tuple[list[int], int]], bit: dict[int, int], latest_first: bool) -> None:
        groups = sorted(groups, key=lambda group: group[1], reverse=latest_first)
        self.members = [members for members, _ in groups]
        self.ticks = [tick for _, tick in groups]
        self.sets = [sum(map(bit.__getitem__, members)) for members in self.members]
        self.holding = dict.fromkeys(bit, 0)
        """For each ship, one bit for each group that holds it."""
        for number, members in enumerate(self.members):
            own = 1 << number
            for ship in members:
                self.holding[ship] |= own


def _common(earlier: _Side, later: _Side, min_size: int) -> Iterator[Group]:
    """What two groups share is a group, unless a pair that reaches as far on both sides shares more."""
    spans: dict[int, tuple[int, int]] = {}
    for number, own in enumerate(earlier.sets):
        meeting = 0
        for ship in earlier.members[number]:
            meeting |= later.holding[ship]
        start, shared_here = earlier.ticks[number], {}
        for other in ships_in(meeting):  # Latest end last, so that it stands.
            shared_here[own & later.sets[other]] = other
        for shared, other in shared_here.items():
            if shared not in spans and shared.bit_count() >= min_size:
                spans[shared] = start, later.ticks[other]
    return _uncovered(spans)


def _uncovered(spans: dict[int, tuple[int, int]]) -> Iterator[Group]:
    """Each set with its span, less those that a larger set covers. Larger sets are taken first."""
    kept_with: dict[int, list[Group]] = {}
    for ships in sorted(spans, key=int.bit_count, reverse=True):
        start, end = spans[ships]
        for others, their_start, their_end in kept_with.get(ships.bit_length() - 1, ()):
            if their_start <= start and their_end >= end and others & ships == ships:
                break
        else:
            group = ships, start, end
            for ship in ships_in(ships):
                kept_with.setdefault(ship, []).append(group)
            yield group


def _listed(groups: pyarrow.Table, kind: str, tick: str) -> list[tuple[list[int], int]]:
    columns = (groups[name].to_pylist() for name in ("kind", "members", tick))
    return [(members, at) for own_kind, members, at in zip(*columns, strict=True) if own_kind == kind]
