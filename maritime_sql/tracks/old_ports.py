"""Ports: listed ones, anchorages found in the data, and which of them a position is near."""

import math
from pathlib import Path

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import DEGREE_M, spherical
from maritime_sql.options.trips import ResamplingOptions
from maritime_sql.units import counted

WORLD_PORT_INDEX = Path(__file__).parent.parent / "reference" / "world_port_index.parquet"
SHORELINE = WORLD_PORT_INDEX.with_name("shoreline.parquet")
STILL_KN = 0.5

_ANCHORAGE = {
    "cell_m": 500,
    "cell_deg": 500 / DEGREE_M,
    "still_kn": STILL_KN,
    "min_stay_s": 7200,
    "min_ships": 20,
}
_NAMING_M = 2000
_SMALLEST_CELL_M = 50
_POSITIONS_PER_CELL = 40
_FINEST = 50


def list_ports(runner: DuckRunner, options: ResamplingOptions) -> str:
    """Make `listed_ports(port, country, lon, lat)`, and say where they are from."""
    if options.has_no_ports:
        runner.table("trips/no_ports", "listed_ports")
        return "no ports"
    if options.ports:
        from maritime_sql.tracks.port_files import read_all_ports

        return f"{counted(read_all_ports(runner, options.ports, options), 'port')} of your own"
    if stored := runner.stored.get("ports.ports"):
        runner.alias(stored, "listed_ports")
        return "the loaded ports"
    runner.table("trips/world_ports", "listed_ports", path=str(WORLD_PORT_INDEX))
    return "the World Port Index"


def add_anchorages(runner: Runner, *, search: bool) -> int:
    """Make `anchorages`, from `positions` if `search`, and `ports`: those and the listed ports."""
    if search:
        runner.table(spherical("trips/still_cells"), **_ANCHORAGE)
        found = runner.table(
            spherical("trips/anchorages"), naming_m=_NAMING_M, naming_deg=_NAMING_M / DEGREE_M
        )
    else:
        found = runner.table("trips/no_anchorages", "anchorages")
    runner.table(spherical("trips/ports"))
    return found


def prepare_ports(runner: DuckRunner, options: ResamplingOptions, listed: str) -> str:
    """Make `anchorages` and `ports` as the options ask, and return a sentence on them."""
    if not options.finds_anchorages:
        add_anchorages(runner, search=False)
        return f"Ports: {listed}."
    found = counted(add_anchorages(runner, search=True), "anchorage")
    return f"Ports: {listed}, and {found} found in the data."


def find_ports_in_reach(runner: Runner, located: str, reach_m: float) -> None:
    """Make the view `near_ports`: `located`, with `port_no` and `port_chord_m` if a port is in reach.

    `located` lies within the box of `positions`.
    """
    reach_deg = reach_m / DEGREE_M * 1.001
    positions, *box = runner.row("trips/area")
    area = dict(zip(("west", "south", "east", "north"), box, strict=True))
    ports = runner.table(spherical("trips/ports_in_area"), reach_deg=reach_deg, **area)
    # Finer cells have fewer ports to compare, and pay for themselves when there are many positions.
    cells_in_reach = max(1.0, min(math.sqrt(positions / (ports + 1) / _POSITIONS_PER_CELL) / 2, _FINEST))
    cell_columns = math.ceil(360 * DEGREE_M / max(reach_m / cells_in_reach, _SMALLEST_CELL_M))
    cell_deg = 360 / cell_columns
    grid = {"cell_columns": cell_columns, "cell_deg": cell_deg}
    runner.table(
        spherical("trips/port_cells"),
        reach_m=reach_m,
        reach_deg=reach_deg,
        cell_diagonal_m=1.415 * cell_deg * DEGREE_M,
        **grid,
    )
    runner.alias(located, "located")
    runner.view(spherical("trips/near_ports"), **grid)


def find_nearest_ports(runner: Runner, places: str) -> None:
    """For `places(place_no, lon, lat)`, make `nearest_ports(place_no, port, port_distance_m)`."""
    runner.alias(places, "places")
    runner.table(spherical("tracks/nearest_ports"))
