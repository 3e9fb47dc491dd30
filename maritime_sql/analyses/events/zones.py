"""Visits to the user's zones."""

import numpy
import pyarrow
import shapely

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.tracks.areas import places_in_areas
from maritime_sql.tracks.polygons import Areas, read_areas
from maritime_sql.tracks.prepare import Tracks


def read_zones(source: str) -> Areas:
    """Features that share a name are parts of one zone."""
    areas = read_areas(source)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(areas.names))}
    zone_of_area = numpy.array([numbers[name] for name in areas.names])
    return areas._replace(names=list(numbers), area_of_part=zone_of_area[areas.area_of_part])


def find_visits(runner: Runner, tracks: Tracks, zones: Areas, min_gap_s: int, slow_speed_kn: float) -> Table:
    places = runner.output("events/zone_visits", "places", fixes=tracks.fixes, slow_speed_kn=slow_speed_kn)
    return runner.output(
        "events/zone_visits",
        "zone_visits",
        inside=places_in_areas(runner, places, zones),
        zones=runner.from_arrow(
            "zones", pyarrow.table({"area_no": range(len(zones.names)), "zone": zones.names})
        ),
        vessels=tracks.vessels,
        min_gap_s=min_gap_s,
    )


def outlines(runner: Runner, zones: Areas) -> Table:
    """One row per zone, with its outline as WKT: cut at 180 degrees, and simplified if it is long."""
    parts = shapely.clip_by_rect(zones.parts, -180, -90, 180, 90)
    is_long = shapely.get_num_coordinates(parts) > 1000
    parts[is_long] = shapely.simplify(parts[is_long], shapely.length(shapely.envelope(parts[is_long])) / 4000)
    polygons, part_no = shapely.get_parts(parts, return_index=True)
    is_polygon = shapely.get_type_id(polygons) == shapely.GeometryType.POLYGON
    zone_no = zones.area_of_part[part_no][is_polygon]
    order = numpy.argsort(zone_no, kind="stable")
    shapes = shapely.multipolygons(polygons[is_polygon][order], indices=zone_no[order])
    rows = {"zone": zones.names, "geometry": list(shapely.to_wkt(shapes, rounding_precision=6))}
    return runner.from_arrow("outlines", pyarrow.table(rows))
