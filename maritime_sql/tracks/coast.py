"""The shore, from the shipped GSHHG coastline."""

from pathlib import Path

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table

LAND = Path(__file__).parent.parent / "reference" / "land.parquet"
LAND_CELLS = LAND.with_name("land_cells.parquet")
CELLS_PER_DEGREE = 200
_BOX_CELLS = 40


def shore_distances(runner: Runner, places: Table, reach_m: float) -> Table:
    """For `places(place_no, lon, lat)`, give `(place_no, shore_distance_m)` of those within reach of land.

    A place on land, such as a berth up a river, is at distance 0.
    """
    return runner.output(
        "tracks/shore",
        "shore_distances",
        places=places,
        reach_m=float(reach_m),
        land_cells=LAND_CELLS,
        cells_per_degree=CELLS_PER_DEGREE,
        box_cells=_BOX_CELLS,
    )
