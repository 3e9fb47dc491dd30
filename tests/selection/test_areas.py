"""Polygons from files, and the places inside them, against shapely on a plain map."""

import json
import math
import random

import geopandas
import pyarrow
import pytest
import shapely
from shapely.affinity import translate

from maritime_sql import InputError
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.run import RunOptions
from maritime_sql.tracks.areas import places_in_areas
from maritime_sql.tracks.polygons import read_areas


def star(chance, lon, lat, size_deg, corners=12):
    """A random polygon with a hole."""

    def ring(least, most):
        radii = [size_deg * chance.uniform(least, most) for _ in range(corners)]
        angles = [2 * math.pi * corner / corners for corner in range(corners)]
        return [(lon + r * math.cos(a), lat + r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]

    return shapely.Polygon(ring(0.6, 1), [ring(0.1, 0.4)])


def wrapped(polygon):
    return shapely.transform(polygon, lambda x, y: ((x + 180) % 360 - 180, y), interleaved=False)


def write_geojson(path, polygons, **members):
    features = [
        {"type": "Feature", "properties": {"NAME": name}, "geometry": polygon.__geo_interface__}
        for name, polygon in polygons.items()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features, **members}))
    return path


def inside(source, points):
    """Each point's position in the list, with the name of an area that holds it."""
    runner, areas = DuckRunner(RunOptions()), read_areas(str(source))
    lon, lat = ([float(value) for value in column] for column in zip(*points, strict=True))
    places = runner.from_arrow("places", pyarrow.table({"n": range(len(points)), "lon": lon, "lat": lat}))
    return sorted(
        (n, areas.names[area_no]) for n, _, _, area_no in places_in_areas(runner, places, areas).rows()
    )


@pytest.mark.parametrize("spelling", ["wrapped", "past 180", "split"])
@pytest.mark.parametrize("seed", range(2))
def test_random_polygons_with_holes_around_180_degrees(tmp_path, seed, spelling):
    chance = random.Random(seed)
    polygons = {
        f"z{n}": star(chance, chance.uniform(174, 186), chance.uniform(-5, 5), chance.uniform(0.5, 5))
        for n in range(12)
    }
    points = [(chance.uniform(170, 190), chance.uniform(-9, 9)) for _ in range(1500)]
    expected = [
        (n, name) for n, point in enumerate(points) for name, polygon in polygons.items()
        if shapely.intersects_xy(polygon, *point)
    ]  # fmt: skip
    east = shapely.box(180, -90, 360, 90)
    spell = {
        "wrapped": wrapped,
        "past 180": lambda polygon: polygon,
        "split": lambda polygon: (polygon - east) | translate(polygon & east, -360),
    }[spelling]
    path = write_geojson(tmp_path / "z.geojson", {name: spell(each) for name, each in polygons.items()})
    assert len(expected) > 500
    assert inside(path, [((lon + 180) % 360 - 180, lat) for lon, lat in points]) == sorted(expected)


@pytest.mark.parametrize(
    ("wkt", "held"),
    [
        ("POLYGON((-180 -10, 180 -10, 180 10, -180 10, -180 -10))", [0, 1]),
        ("POLYGON((179 -1, 180 -1, -180 -1, -179 -1, -179 1, -180 1, 180 1, 179 1, 179 -1))", [1]),
        ("POLYGON((0 -60, 120 -60, -120 -60, 0 -60))", [2]),
        ("MULTIPOLYGON(((0 0, 2 0, 2 2, 0 2, 0 0)), ((0 0, 3 0, 3 3, 0 3, 0 0)))", [0]),
        ("polygon ((40 40, 41 40, 41 41, 40 40))", []),
    ],
    ids=["band", "corners on 180", "around the pole", "overlapping parts", "nothing inside"],
)
def test_unusual_shapes(wkt, held):
    assert [n for n, _ in inside(wkt, [(1, 1), (-179.5, 0), (77, -75)])] == held


def test_a_bow_tie_is_repaired():
    wkt = "POLYGON((0 0, 2 2, 2 0, 0 2, 0 0))"
    assert read_areas(wkt).repaired == ["zone 1"]
    assert [n for n, _ in inside(wkt, [(0.2, 1), (1, 1.8), (1.8, 1)])] == [0, 2]


@pytest.mark.parametrize("crs", [4326, 32632])
@pytest.mark.parametrize("ending", ["geojson", "parquet", "gpkg", "shp"])
def test_each_format_in_degrees_and_projected(tmp_path, ending, crs):
    boxes = [shapely.box(9, 55, 10, 56), shapely.box(9.5, 55, 11, 56)]
    frame = geopandas.GeoDataFrame({"zone_name": ["Ærø", "Belt"]}, geometry=boxes, crs=4326).to_crs(crs)
    path = tmp_path / f"zones.{ending}"
    (frame.to_parquet if ending == "parquet" else frame.to_file)(path)
    assert inside(path, [(9.2, 55.5), (9.7, 55.5), (12, 55)]) == [(0, "Ærø"), (1, "Belt"), (1, "Ærø")]


def test_wkt_with_names_over_several_lines(tmp_path):
    (tmp_path / "z.wkt").write_text(
        "Bank;POLYGON((0 0, 1 0,\n 1 1, 0 0))\r\nPOINT(3 3)\nPOLYGON((5 5, 6 5, 6 6, 5 5))"
    )
    areas = read_areas(str(tmp_path / "z.wkt"))
    assert (areas.names, areas.skipped) == (["Bank", "zone 3"], 1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("z.wkt", "POLYGON((500000 6100000, 510000 6100000, 510000 6110000, 500000 6100000))", "projected"),
        ("z.wkt", "POLYGON((25 120, 26 120, 26 121, 25 120))", "longitude first"),
        ("z.wkt", "POLYGON((0 0, 1 1, 2 2, 0 0))", "no area"),
        ("z.wkt", "POLYGON((0 0, 1 1", "Cannot read the polygons"),
        ("z.wkt", "LINESTRING(0 0, 1 1)", "no polygon, only LineString"),
        ("z.geojson", "{", "Cannot read the polygons"),
        ("z.geojson", "[1]", "Cannot read the polygons"),
        ("z.gpkg", "words", "Cannot read the polygons"),
        ("absent.shp", None, "No such file"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, text, cause):
    if text:
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_areas(str(tmp_path / name))
