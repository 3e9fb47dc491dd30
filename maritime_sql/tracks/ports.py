"""Ports: the listed ones, harbours found in the data, and which of them a place is near."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.tracks.coast import shore_distances
from maritime_sql.units import DEGREE_M, chord_m

WORLD_PORT_INDEX = Path(__file__).parent.parent / "reference" / "world_port_index.parquet"

_BUSY_CELL = {"cell_deg": 500 / DEGREE_M, "min_stay_s": 7200, "min_stays": 20, "min_ships": 3}
_BY_THE_SHORE_M = 1500
_AT_THE_SHORE_M = 400
_NAMING_M = 2000
_ONE_PORT_M = 100_000

_SMALLEST_CELL_M = 50
_PLACES_PER_CELL = 40
_FINEST = 50


class Ports(NamedTuple):
    ports: Table
    """One row per point of a port: `point_no, port_id, port, country, lon, lat, x, y, z, is_listed`."""
    harbours: Table
    """One row per cell of a harbour that was found in the data: `port, country, lon, lat, ships`."""
    stops: Table | None
    """The stops from which the harbours were found."""
    facts: dict[str, Any]


def world_ports(runner: Runner, *, is_empty: bool = False) -> Table:
    return runner.output(
        "tracks/port_list", "world_ports", world_port_index=WORLD_PORT_INDEX, is_empty=is_empty
    )


def make_ports(runner: Runner, listed: Table, stops: Table | None) -> Ports:
    """Number the ports of `listed(port, country, lon, lat)`. With `stops`, add the harbours they show."""

    def numbered(harbours: Table | None) -> Table:
        return runner.output(
            "tracks/port_list",
            "ports",
            listed=listed,
            harbours=harbours,
            has_harbours=harbours is not None,
            one_port_m=_ONE_PORT_M,
        )

    ports = numbered(None)
    harbours = runner.output("tracks/port_list", "no_harbours", listed=listed)
    if stops is not None:
        cells = runner.output("tracks/port_list", "busy_cells", stops=stops, **_BUSY_CELL)
        if cells.count():
            by_the_shore = shore_distances(runner, cells, _BY_THE_SHORE_M)
            harbours = runner.output(
                "tracks/port_list",
                "harbours",
                busy_cells=cells,
                listed=ports,
                shore_distances=by_the_shore,
                nearest=nearest_ports(runner, cells, ports),
                at_the_shore_m=_AT_THE_SHORE_M,
                min_stays=_BUSY_CELL["min_stays"],
                naming_m=_NAMING_M,
                naming_deg=_NAMING_M / DEGREE_M,
            )
            ports = numbered(harbours)
    facts = runner.output("tracks/port_list", "totals", ports=ports, is_searched=stops is not None).record()
    if "outline" in listed.columns():
        ports = runner.output("tracks/port_areas", "outlined_ports", ports=ports, listed=listed)
    return Ports(ports, harbours, stops, facts)


def nearest_ports(runner: Runner, places: Table, ports: Table) -> Table:
    """For `places(place_no, lon, lat)`, give `(place_no, port_id, port, port_distance_m)`."""
    return runner.output("tracks/nearest_port", "nearest", places=places, ports=ports)


def ports_at(runner: Runner, located: Table, ports: Table, radius_m: float) -> Table:
    """As `ports_in_reach`, except that a port which is a polygon reaches no further than its outline."""
    if "outlines" not in ports.columns():
        return ports_in_reach(runner, located, ports, radius_m)
    from maritime_sql.tracks.port_areas import ports_around

    points = runner.output("tracks/port_areas", "point_ports", ports=ports)
    return ports_around(runner, ports_in_reach(runner, located, points, radius_m), located, ports)


def ports_in_reach(
    runner: Runner, located: Table, ports: Table, reach_m: float, within: Table | None = None
) -> Table:
    """A view of `located(lon, lat, ...)` with `port_id` and `port_distance_m`, NULL if no port is in reach.

    If `located` is a costly view, give as `within` a table of places whose box holds all of its own.
    """
    reach_deg = reach_m / DEGREE_M * 1.001
    box = runner.output("tracks/ports_in_reach", "extent", within=within or located).record()
    in_area = runner.output("tracks/ports_in_reach", "ports_in_area", ports=ports, reach_deg=reach_deg, **box)
    # Finer cells have fewer ports to compare, and pay for themselves when there are many places.
    cells_in_reach = math.sqrt(box["places"] / (in_area.count() + 1) / _PLACES_PER_CELL) / 2
    cell_m = max(reach_m / max(1.0, min(cells_in_reach, _FINEST)), _SMALLEST_CELL_M)
    cell_columns = math.ceil(360 * DEGREE_M / cell_m)
    return runner.output(
        "tracks/ports_in_reach",
        "near_ports",
        located=located,
        ports_in_area=in_area,
        reach_m=float(reach_m),
        reach_deg=reach_deg,
        reach_chord_m=chord_m(reach_m),
        cell_columns=cell_columns,
        cell_deg=360 / cell_columns,
        cell_diagonal_m=1.415 * 360 / cell_columns * DEGREE_M,
    )
