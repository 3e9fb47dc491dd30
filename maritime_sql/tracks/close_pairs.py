"""Pairs of ships that are close at a tick. Groups and encounters are both made from these."""

from math import cos, radians, sin
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.units import chord_m

_DISTANCES_IN_CELL = 6
"""Wider cells compare more ships, and narrower ones copy more points into their neighbours."""
_SMALLEST_CELL_M = 100


class Placed(NamedTuple):
    points: Table
    """(track_no, tick, x, y, z), in metres from the Earth's centre."""
    n_points: int
    first_tick: int
    last_tick: int
    middle_lon: float
    middle_lat: float


def place_tracks(runner: Runner, ticks: Table) -> Placed:
    """Turn `ticks(track_no, tick, lon, lat)` into points in space."""
    return with_extent(runner, runner.output("tracks/proximity", "points", ticks=ticks))


def with_extent(runner: Runner, points: Table) -> Placed:
    return Placed(points, **runner.output("tracks/proximity", "extent", points=points).record())


def close_pairs(runner: Runner, placed: Placed, distance_m: float) -> Table:
    """A view of (tick, track_a, track_b, apart_m2), where track_a < track_b."""
    cell_m = max(_DISTANCES_IN_CELL * distance_m, _SMALLEST_CELL_M)
    lon, lat = radians(placed.middle_lon), radians(placed.middle_lat)
    return runner.output(
        "tracks/proximity",
        "close_pairs",
        points=placed.points,
        east_x=-sin(lon) / cell_m,
        east_y=cos(lon) / cell_m,
        north_x=-sin(lat) * cos(lon) / cell_m,
        north_y=-sin(lat) * sin(lon) / cell_m,
        north_z=cos(lat) / cell_m,
        edge=distance_m / cell_m + 1e-6,
        reach_m2=chord_m(distance_m) ** 2,
    )
