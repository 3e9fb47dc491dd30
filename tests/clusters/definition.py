"""Groups by the letter of their definition: every set of ships, over every span."""

import random
from itertools import combinations

from tests.tracks.sailing import OPEN_SEA, at, distance_m, moved


def groups_by_definition(links_at, ships, min_size, min_ticks):
    """`links_at[tick]` is a set of sorted pairs. Returns {(kind, members, first tick, last tick)}."""
    found = set()
    components_at = [_components(links) for links in links_at]
    for kind in ("clique", "connected"):
        spans = []
        for size in range(min_size, len(ships) + 1):
            for members in combinations(sorted(ships), size):
                if kind == "clique":
                    holds = [all(pair in links for pair in combinations(members, 2)) for links in links_at]
                else:
                    holds = [
                        any(each.issuperset(members) for each in components) for components in components_at
                    ]
                spans += [
                    (members, first, last) for first, last in _spans(holds) if last - first >= min_ticks
                ]
        found |= {
            (kind, members, first, last)
            for members, first, last in spans
            if not any(a <= first and b >= last and set(members) < set(more) for more, a, b in spans)
        }
    return found


def _components(links):
    components = []
    for pair in links:
        touching = [each for each in components if not each.isdisjoint(pair)]
        components = [each for each in components if each not in touching] + [set(pair).union(*touching)]
    return components


def _spans(holds):
    first = None
    for tick, is_held in enumerate([*holds, False]):
        if is_held and first is None:
            first = tick
        elif not is_held and first is not None:
            yield first, tick - 1
            first = None


def links_of(rows, within_m):
    """The links of aligned rows, by the minute."""
    links_at = []
    for minute in range(1 + int((max(row[1] for row in rows) - at()).total_seconds()) // 60):
        present = sorted(row for row in rows if row[1] == at(minute))
        links_at.append(
            {(a[0], b[0]) for a, b in combinations(present, 2) if distance_m(a[2:], b[2:]) < within_m}
        )
    return links_at


def milling(seed, ships=8, minutes=80, origin=OPEN_SEA):
    """Aligned rows of ships that wander in a small bay. Some rows, and some whole minutes, are missing."""
    chance, rows = random.Random(seed), []
    places = {f"s{n}": [chance.uniform(-1500, 1500), chance.uniform(-1500, 1500)] for n in range(ships)}
    for minute in range(minutes):
        is_silent = chance.random() < 0.02
        for ship, place in places.items():
            place[:] = [0.97 * metres + chance.gauss(0, 280) for metres in place]
            if not is_silent and chance.random() > 0.02:
                rows.append((ship, at(minute), *moved(*place, origin)))
    return rows


def groups_of(result):
    """A result's groups, in the form of `groups_by_definition`."""
    rows = result.groups.select("kind, members, start_ts, end_ts").fetchall()
    found = {
        (kind, tuple(members), *(int((ts - at()).total_seconds()) // 60 for ts in span))
        for kind, members, *span in rows
    }
    assert len(found) == len(rows)
    return found
