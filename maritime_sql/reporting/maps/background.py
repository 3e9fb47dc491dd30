"""Land and ports, cut to a frame."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from maritime_sql.engine.runner import Runner
from maritime_sql.reporting.maps.frame import SPAN_UNITS, Frame, Numbers, northing
from maritime_sql.reporting.parts import Row
from maritime_sql.reporting.stored import BUSY_SQUARE_DEG, Stored
from maritime_sql.tracks.coast import LAND
from maritime_sql.tracks.ports import WORLD_PORT_INDEX
from maritime_sql.units import DEGREE_M

COAST_CREDIT = "Coast: GSHHG, opened where ships sailed"

_MOST_WATER_PLACES = 6000
_LABEL_UNITS = (SPAN_UNITS / 6, SPAN_UNITS / 30)
_FINEST_DEG = 10 / DEGREE_M
_COARSER_OUTSIDE = 8


class Land(NamedTuple):
    """Closed rings, one after another, in a frame's units. A point is on land if an odd number enclose it."""

    ring: NDArray[np.intp]
    corners: Numbers


def land(runner: Runner, frame: Frame, reach: float, most_corners: int) -> Land:
    """The land within `reach` of the centre, as fine as that many corners allow, and finest in the frame."""
    coast = _coast(runner, frame, reach)
    tolerance = _FINEST_DEG * frame.units_per_deg
    while True:
        coast = _simplified(coast, frame, tolerance)
        if len(coast.ring) <= most_corners:
            return coast
        tolerance *= max(1.5, len(coast.ring) / most_corners)


def _coast(runner: Runner, frame: Frame, reach: float) -> Land:
    (south, west), (north, east) = frame.bounds(min(reach, 180 * frame.units_per_deg), reach)
    # The file is read once for each turn of the globe that the box reaches into.
    rings, corners = [], []
    for turn_deg in (turn for turn in (-360, 0, 360) if west + turn < 180 and east + turn > -180):
        box = {"west": west + turn_deg, "east": east + turn_deg, "south": south, "north": north}
        rows = runner.output("report/coast", "corners", land=LAND, **box).arrow()
        ring, lon, lat = (column.to_numpy() for column in rows.columns)
        rings.append(ring.astype(np.int64) * 3 + turn_deg // 360)
        degrees = np.column_stack([lon - turn_deg - frame.lon, frame.northing - northing(lat)])
        corners.append(degrees * frame.units_per_deg)
    return _closed(_turning(Land(np.concatenate(rings), np.concatenate(corners))))


def _turning(coast: Land) -> Land:
    """Without repeated corners, and those inside a level or upright stretch."""
    rows = np.column_stack([coast.corners, coast.ring])
    rows = rows[np.diff(rows, axis=0, prepend=rows[:1] - 1).any(axis=1)]
    same = np.diff(rows, axis=0) == 0
    within = same[:-1] & same[1:]
    is_needed = np.ones(len(rows), dtype=bool)
    is_needed[1:-1] = ~(within[:, 2] & within[:, :2].any(axis=1))
    return Land(np.cumsum(np.diff(rows[is_needed, 2], prepend=np.nan) != 0) - 1, rows[is_needed, :2])


def _closed(coast: Land) -> Land:
    """Each ring ends where it starts, and one that has no inside is dropped."""
    is_kept = np.bincount(coast.ring)[coast.ring] >= 4
    numbers = np.cumsum(np.diff(coast.ring[is_kept], prepend=-1) != 0) - 1
    if not len(numbers):
        return Land(numbers, np.zeros((0, 2)))
    corners, ring = shapely.get_coordinates(
        shapely.linearrings(coast.corners[is_kept], indices=numbers), return_index=True
    )
    return Land(ring, corners)


def _simplified(coast: Land, frame: Frame, tolerance: float) -> Land:
    """Douglas-Peucker, on each stretch of a ring that lies inside the frame or outside it."""
    if not len(coast.ring):
        return coast
    is_inside = (np.abs(coast.corners) <= 0.6 * np.array([frame.width, frame.height])).all(axis=1)
    starts = np.flatnonzero(np.diff(coast.ring * 2 + is_inside, prepend=-1))
    counts = np.diff(starts, append=len(is_inside))
    # A line needs two corners, so a lone one is repeated.
    corners = np.repeat(coast.corners, np.repeat(1 + (counts == 1), counts), axis=0)
    lines = shapely.linestrings(corners, indices=np.repeat(np.arange(len(starts)), np.maximum(counts, 2)))
    tolerances = tolerance * np.where(is_inside[starts], 1, _COARSER_OUTSIDE)
    corners, line = shapely.get_coordinates(
        shapely.simplify(lines, tolerances, preserve_topology=False), return_index=True
    )
    return _closed(Land(coast.ring[starts][line], corners))


def waterways(stored: Stored, frame: Frame, coast: Land) -> Land:
    """Water that the coast lacks, such as rivers and docks: the land on which several ships were heard."""
    none = Land(np.zeros(0, dtype=np.intp), np.zeros((0, 2)))
    if not len(coast.ring) or not len(stored.busy_places[0]):
        return none
    places = frame.project(*stored.busy_places)
    polygons = shapely.polygons(shapely.linearrings(coast.corners, indices=coast.ring))
    shapely.prepare(polygons)
    # A berth's square is often partly on land, so its corners are tested too.
    half = BUSY_SQUARE_DEG / 2 * frame.units_per_deg
    probes = places[:, None] + half * np.array([(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)])
    _, inside = shapely.STRtree(shapely.points(probes.reshape(-1, 2))).query(polygons, predicate="contains")
    on_land = places[np.unique(np.flatnonzero(np.bincount(inside) % 2) // 5)[:_MOST_WATER_PLACES]]
    if not len(on_land):
        return none
    # Growing the squares and shrinking their union joins neighbours into a channel (morphological closing).
    grown = shapely.union_all(shapely.buffer(shapely.points(on_land), 3.4 * half, quad_segs=2))
    water = shapely.simplify(shapely.buffer(grown, -1.7 * half, quad_segs=2), half / 5)
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(water)), return_index=True)
    return Land(ring, corners)


def ports_near(stored: Stored, frame: Frame, reach: float) -> list[tuple[str, float, float]]:
    """The name, longitude and latitude of each port within reach, in the order in which names get room."""
    has_own = stored.has_rows("ports.ports")
    lists = [
        stored["ports.ports"].arrow()
        if has_own
        else stored.query("FROM read_parquet($path)", path=WORLD_PORT_INDEX).arrow()
    ]
    lists += [stored["trips.anchorages"].arrow()] if stored.has_rows("trips.anchorages") else []
    near = []
    for rows in lists:
        ports = sorted(zip(*(rows[column].to_pylist() for column in ("port", "lon", "lat")), strict=True))
        distances = np.abs(frame.project([port[1] for port in ports], [port[2] for port in ports])).max(
            axis=1
        )
        # The middle of the map comes first, a rough ring at a time.
        order = np.argsort(distances // (SPAN_UNITS // 2), kind="stable")
        near += [ports[at] for at in order if distances[at] <= reach]
    return near


def port_labels(stored: Stored, frame: Frame) -> list[Row]:
    """For a saved map: the ports whose names find room."""
    ports = ports_near(stored, frame, frame.reach)
    places = frame.project([port[1] for port in ports], [port[2] for port in ports])
    labels, taken = [], np.empty((0, 2))
    for (name, _, _), place in zip(ports, places, strict=True):
        if (np.abs(taken - place) > _LABEL_UNITS).any(axis=1).all():
            taken = np.vstack([taken, place])
            labels.append({"name": name, "x": round(place[0]), "y": round(place[1])})
    return labels
