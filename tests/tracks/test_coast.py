"""Distances to the shore, against shapely's on the outlines that maps draw."""

import math
import random

import duckdb
import pyarrow
import pytest
import shapely

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.run import RunOptions
from maritime_sql.tracks.coast import LAND, shore_distances
from tests.tracks.sailing import DEGREE_M, moved


def distances_m(places, reach_m):
    runner = DuckRunner(RunOptions())
    lon, lat = zip(*places, strict=True)
    table = runner.from_arrow("places", pyarrow.table({"place_no": range(len(lon)), "lon": lon, "lat": lat}))
    found = dict(shore_distances(runner, table, reach_m).rows())
    return [found.get(place_no) for place_no in range(len(places))]


@pytest.mark.parametrize("centre", [(-5.1, 48.45), (179.98, -16.8)], ids=["Ushant", "Fiji"])
def test_distances_are_those_to_the_nearest_island(centre):
    chance = random.Random(0)
    places = [moved(chance.uniform(-3e4, 1e4), chance.uniform(-3e4, 3e4), centre) for _ in range(200)]
    narrowing = math.cos(math.radians(centre[1]))
    rings = duckdb.sql(
        f"""SELECT list([((lon_e4 / 1e4 - {centre[0]} + 540) % 360 - 180) * {narrowing},
            lat_e4 / 1e4] ORDER BY file_row_number)
        FROM read_parquet($land, file_row_number = true)
        WHERE abs(lat_e4 / 1e4 - {centre[1]}) < 2 AND abs((lon_e4 / 1e4 - {centre[0]} + 540) % 360 - 180) < 2
        GROUP BY ring HAVING count(*) >= 4""",
        params={"land": str(LAND)},
    ).fetchall()
    land = [shapely.Polygon(ring) for (ring,) in rings]
    errors_m = []
    for (lon, lat), found_m in zip(places, distances_m(places, 60_000), strict=True):
        point = shapely.Point(((lon - centre[0] + 540) % 360 - 180) * narrowing, lat)
        errors_m.append(abs(shapely.distance(point, land).min() * DEGREE_M - found_m))
    # The outlines leave out the smallest rocks, which the grid has.
    assert sorted(errors_m)[len(errors_m) // 2] < 600


def test_rivers_are_land_and_great_lakes_are_water():
    duisburg, lake_superior, ocean = (6.74, 51.44), (-87.0, 47.8), (-30.0, 40.0)
    assert distances_m([duisburg, lake_superior, ocean], 20_000) == [0, None, None]
