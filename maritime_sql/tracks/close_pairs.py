"""Pairs of ships that are close at a step of the clock: the ground of clusters and encounters."""

from math import cos, radians, sin
from typing import NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import chord_m, spherical

_DISTANCES_IN_CELL = 6
"""Wider cells compare more ships, and narrower ones send more ships visiting. 4 to 8 do about as well."""
_SMALLEST_CELL_M = 100


class Extent(NamedTuple):
    places: int
    first_step: int
    last_step: int
    middle_lon: float
    middle_lat: float


def place_ships(runner: Runner) -> None:
    """From `aligned(ship, step, lon, lat)`, make `ship_numbers` and `placed(ship_no, step, x, y, z)`."""
    runner.table("tracks/ship_numbers")
    runner.table(spherical("tracks/placed"))


def extent_of_places(runner: Runner) -> Extent:
    return Extent(*runner.row(spherical("tracks/extent")))


def view_close_pairs(runner: Runner, distance_m: float, extent: Extent) -> None:
    """Make the view `close_pairs(step, ship_a, ship_b, apart_m2)` for the steps of `extent`."""
    cell_m = max(_DISTANCES_IN_CELL * distance_m, _SMALLEST_CELL_M)
    lon, lat = radians(extent.middle_lon), radians(extent.middle_lat)
    runner.view(
        spherical("tracks/close_pairs"),
        east_x=-sin(lon) / cell_m,
        east_y=cos(lon) / cell_m,
        north_x=-sin(lat) * cos(lon) / cell_m,
        north_y=-sin(lat) * sin(lon) / cell_m,
        north_z=cos(lat) / cell_m,
        edge=distance_m / cell_m + 1e-6,
        reach_m2=chord_m(distance_m) ** 2,
        first_step=extent.first_step,
        last_step=extent.last_step,
    )
