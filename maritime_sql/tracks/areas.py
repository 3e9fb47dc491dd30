"""Finds the places that lie in polygons. SQL narrows them down on a grid, and shapely decides the rest."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
import pyarrow
import shapely

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table, fingerprint_of
from maritime_sql.tracks.polygons import Areas

_MOST_CELLS = 200_000


def places_in_areas(runner: Runner, places: Table, areas: Areas) -> Table:
    """The rows of `places(lon, lat, ...)` with an `area_no`, once for each area that holds them.

    A place on an edge is inside. The rows come in no particular order.
    """
    bounds = shapely.bounds(areas.parts).clip((-180, -90, -180, -90), (180, 90, 180, 90))
    boxes = dict(zip(("west", "south", "east", "north"), bounds.T, strict=True))
    parts = pyarrow.table({"part_no": numpy.arange(len(bounds)), "area_no": areas.area_of_part, **boxes})
    candidates = runner.output(
        "selection/areas",
        "candidates",
        places=places,
        parts=runner.from_arrow("parts", parts),
        cell_deg=_cell_size_deg(bounds),
    )
    shapely.prepare(areas.parts)

    def inside(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
        part_no, lon, lat = (batch[name].to_numpy(zero_copy_only=False) for name in ("part_no", "lon", "lat"))
        return batch.filter(shapely.intersects_xy(areas.parts[part_no], lon, lat))

    # One thread tests a batch while the engine makes the next. Prepared polygons cannot be shared by two.
    batches = []
    with ThreadPoolExecutor(1) as worker:
        for batch in candidates.batches():
            batches.append(worker.submit(inside, batch))
            if len(batches) > 2:
                batches[-3].result()
    rows = (
        pyarrow.Table.from_batches([batch.result() for batch in batches]) if batches else candidates.arrow()
    )
    found = runner.from_arrow("places_in_parts", rows)
    if places.fingerprint:
        found.fingerprint = fingerprint_of(
            [places], list(shapely.to_wkb(areas.parts)), list(areas.area_of_part)
        )
    return runner.output("selection/areas", "places_in_areas", places_in_parts=found, overlap=_overlap(areas))


def _cell_size_deg(bounds: Any) -> float:
    """About a quarter of a usual polygon's width, unless the large ones would then need too many cells."""
    sizes = bounds[:, 2:] - bounds[:, :2]
    cell_deg = max(float(numpy.median(sizes.max(axis=1))) / 4, 1e-3)
    while (sizes / cell_deg).prod(axis=1).sum() + sizes.sum() / cell_deg > _MOST_CELLS:
        cell_deg *= 2
    return cell_deg


def _overlap(areas: Areas) -> bool:
    """Whether two parts of one area may hold the same place."""
    first, second = shapely.STRtree(areas.parts).query(areas.parts)
    return bool(((first != second) & (areas.area_of_part[first] == areas.area_of_part[second])).any())
