"""Ports given as polygons. A call must be inside one, and distances are to points that cover it."""

import math
from pathlib import Path
from typing import Any

import numpy
import pyarrow
import pyarrow.parquet
import shapely

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table, fingerprint_of
from maritime_sql.tracks.area_files import read_geometries
from maritime_sql.tracks.areas import places_in_areas
from maritime_sql.tracks.polygons import Areas, read_areas
from maritime_sql.units import DEGREE_M

_CLOSEST_POINTS_DEG = 500 / DEGREE_M
_MOST_POINTS = 400


def holds_polygons(path: Path) -> bool:
    """GeoJSON and GeoParquet may hold points instead, which are read as a table."""
    if path.suffix.lower() in (".geojson", ".json"):
        return path.is_file() and b'Polygon"' in path.read_bytes()
    if path.suffix.lower() in (".parquet", ".geoparquet"):
        if not path.is_file() or b"geo" not in (pyarrow.parquet.read_metadata(path).metadata or {}):
            return False
        return bool((shapely.get_dimensions(read_geometries(str(path))[1]) == 2).any())
    return True


def read_port_areas(runner: Runner, path: Path) -> Table:
    """`port, country, lon, lat, outline`. One point of each polygon has its outline, as well-known binary."""
    areas = read_areas(str(path))
    rows = [
        {
            "port": areas.names[area_no],
            "lon": (lon + 180) % 360 - 180,
            "lat": lat,
            "outline": None if at else part.wkb,
        }
        for part, area_no in zip(areas.parts, areas.area_of_part, strict=True)
        for at, (lon, lat) in enumerate(_covering_points(part))
    ]
    schema = pyarrow.schema(
        {"port": "string", "country": "string", "lon": "f8", "lat": "f8", "outline": "binary"}
    )
    listed = runner.from_arrow("port_areas", pyarrow.Table.from_pylist(rows, schema))
    listed.fingerprint = fingerprint_of((), rows)
    return listed


def ports_around(runner: Runner, near_ports: Table, located: Table, ports: Table) -> Table:
    """`near_ports`, in which a place inside a polygon is at that port, at distance 0."""
    made = runner.run("tracks/port_areas", "outlines", "places", ports=ports, located=located)
    port_ids, outlines = zip(*made.outlines.rows(), strict=True)
    areas = Areas([], shapely.from_wkb(numpy.array(outlines, object)), numpy.array(port_ids), [], 0)
    inside = places_in_areas(runner, made.places, areas)
    return runner.output("tracks/port_areas", "at_ports", near_ports=near_ports, inside=inside)


def _covering_points(polygon: Any) -> list[list[float]]:
    """A point inside, then points along the edge and on a grid within."""
    spacing_deg = max(
        _CLOSEST_POINTS_DEG, math.sqrt(polygon.envelope.area / _MOST_POINTS), polygon.length / _MOST_POINTS
    )
    west, south, east, north = polygon.bounds
    grid = shapely.points(*numpy.mgrid[west:east:spacing_deg, south:north:spacing_deg].reshape(2, -1))
    edge = shapely.line_interpolate_point(
        polygon.exterior, numpy.arange(0, polygon.exterior.length, spacing_deg)
    )
    points = [polygon.representative_point(), *edge, *grid[shapely.contains(polygon, grid)]]
    return list(shapely.get_coordinates(points).round(6).tolist())
