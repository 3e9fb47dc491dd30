"""Tells apart the ships that use one id. Each fix goes to the nearest track that could have reached it."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from maritime_sql.units import EARTH_RADIUS_M

MAX_TRACKS = 16
"""A placeholder id may be on thousands of ships. Past this many, a fix joins the nearest track."""


class Fix(NamedTuple):
    epoch_s: int
    lon: float
    lat: float

    def distance_m(self, other: "Fix") -> float:
        lat, other_lat = math.radians(self.lat), math.radians(other.lat)
        across = math.cos(lat) * math.cos(other_lat) * math.sin(math.radians(other.lon - self.lon) / 2) ** 2
        return (
            2 * EARTH_RADIUS_M * math.asin(min(1, math.sqrt(math.sin((other_lat - lat) / 2) ** 2 + across)))
        )


def switches(rows: Iterable[tuple[Any, ...]], max_m_per_s: float) -> Iterator[tuple[object, int, int]]:
    """For the rows of `possible_switches.sql`, yield (ship, fix_no, track_no) wherever the track changes."""
    current_ship, current, last_seen = None, 0, dict[int, Fix]()
    for ship, fix_no, is_other_ship, known_track_no, *places in rows:
        if ship != current_ship:
            current_ship, current, last_seen = ship, 0, {}
        else:
            last_seen[current] = Fix(*places[3:])
        track_no = known_track_no or _track_of(Fix(*places[:3]), last_seen, is_other_ship, max_m_per_s)
        if track_no != current:
            current = track_no
            yield ship, fix_no, track_no


def _track_of(fix: Fix, last_seen: dict[int, Fix], is_other_ship: bool, max_m_per_s: float) -> int:
    if not last_seen:
        return 1
    nearest_first = sorted((fix.distance_m(last), track_no) for track_no, last in last_seen.items())
    for distance_m, track_no in nearest_first:
        if distance_m <= max_m_per_s * (fix.epoch_s - last_seen[track_no].epoch_s + 1):
            return track_no
    return len(last_seen) + 1 if is_other_ship and len(last_seen) < MAX_TRACKS else nearest_first[0][1]
