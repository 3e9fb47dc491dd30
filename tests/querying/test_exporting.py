import csv
import json
from datetime import UTC, datetime

import duckdb
import pyarrow.parquet
import pytest
import shapely

import maritime_sql
from maritime_sql import InputError

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1", "=a\nb", "-"]
PLAIN = ["SEA = LIFE", "-73.5", "07105", 'a "b", c', "浙岱渔"]


def exported(query, path, **keywords):
    maritime_sql.sql(query, export=path, **keywords)
    return path


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(tmp_path):
    query = "SELECT unnest($names) AS \"=name\", -74.5 AS lon, CAST('=x' AS ENUM('=x')) AS kind"
    path = exported(query, tmp_path / "a.csv", parameters={"names": FORMULAS + PLAIN})
    with path.open(newline="", encoding="utf-8") as lines:
        header, *rows = csv.reader(lines)
    assert header == ["'=name", "lon", "kind"]
    assert rows == [[name, "-74.5", "'=x"] for name in [f"'{text}" for text in FORMULAS] + PLAIN]


def test_printed_csv_is_guarded_too(cli):
    assert cli("sql", "SELECT '=1' AS a", "--format", "csv").stdout == "a\n'=1\n"


def test_json_is_strict_and_unchanged(tmp_path):
    path = exported("SELECT '=1' AS a, 0 / 0 AS b, ['x'] AS c", tmp_path / "a.json")
    assert json.loads(path.read_text(), parse_constant=pytest.fail) == [{"a": "=1", "b": None, "c": ["x"]}]


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_exported_times_say_that_they_are_utc(tmp_path, zone):
    with duckdb.connect() as own:
        own.execute(f"SET GLOBAL TimeZone = '{zone}'")
        query = "SELECT TIMESTAMP '2020-12-01 16:30:00.5' AS ts, DATE '2020-12-01' AS day, 1 AS lon, 2 AS lat"
        written = {
            form: exported(query, tmp_path / f"a.{form}", connection=own)
            for form in ("csv", "jsonl", "geojson", "parquet")
        }
    assert written["csv"].read_text().splitlines()[1] == "2020-12-01T16:30:00.5Z,2020-12-01,1,2"
    assert all('"2020-12-01T16:30:00.5Z"' in written[form].read_text() for form in ("jsonl", "geojson"))
    (time,) = pyarrow.parquet.read_table(written["parquet"])["ts"].to_pylist()
    assert time == datetime(2020, 12, 1, 16, 30, 0, 500_000, UTC)


def test_a_time_that_the_query_made_local_is_not_called_utc(tmp_path):
    query = "SELECT TIMESTAMP '2020-12-01 16:30' AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Oslo' AS ts"
    assert exported(query, tmp_path / "a.csv").read_text() == "ts\n2020-12-01 17:30:00\n"


def test_no_rows_is_still_a_valid_file(tmp_path):
    query = "SELECT 1e0 AS lon, 2e0 AS lat WHERE FALSE"
    assert exported(query, tmp_path / "a.csv").read_text() == "lon,lat\n"
    assert json.loads(exported(query, tmp_path / "a.json").read_text()) == []
    assert json.loads(exported(query, tmp_path / "a.geojson").read_text())["features"] == []
    assert b"geo" in pyarrow.parquet.read_metadata(exported(query, tmp_path / "a.geoparquet")).metadata


def test_parquet_keeps_a_large_sum_exact(tmp_path):
    path = exported("SELECT sum(9007199254740993) AS total", tmp_path / "a.parquet")
    assert pyarrow.parquet.read_table(path).to_pylist() == [{"total": 9007199254740993}]


def test_a_failed_export_keeps_the_earlier_file(tmp_path):
    path = exported("SELECT 1 AS a", tmp_path / "a.csv")
    before = path.read_bytes()
    with pytest.raises(InputError):
        exported("SELECT error('no')", path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_lon_and_lat_make_points(tmp_path):
    path = exported("SELECT * FROM (VALUES (1e-7, 2.5), (NULL, 1)) t(lon, lat)", tmp_path / "a.geojson")
    geometries = [feature["geometry"] for feature in json.loads(path.read_text())["features"]]
    assert geometries == [{"type": "Point", "coordinates": [1e-7, 2.5]}, None]


def test_tracks_are_cut_at_180_degrees_in_both_formats(store, place, tmp_path):
    fixes = "(1, 3, -179, 6), (1, 1, 178, 0), (1, 2, 179, 2), (1, 4, 177, 10), (2, 1, 5, 5)"
    columns = "a trip_id, make_timestamp(b) ts, c * 1e0 lon, d * 1e0 lat"
    store(
        "trips",
        trips="SELECT unnest([1, 2]) AS trip_id",
        positions=f"SELECT {columns} FROM (VALUES {fixes}) t(a, b, c, d)",
    )
    crossing = [[(178, 0), (179, 2), (180, 4)], [(-180, 4), (-179, 6), (-180, 7)], [(180, 7), (177, 10)]]
    expected = [shapely.MultiLineString(crossing), shapely.MultiLineString([[(5, 5), (5, 5)]])]

    features = json.loads(exported("FROM trip_lines", tmp_path / "a.geojson", **place).read_text())[
        "features"
    ]
    assert [shapely.geometry.shape(feature["geometry"]) for feature in features] == expected
    assert [feature["properties"] for feature in features] == [{"trip_id": 1}, {"trip_id": 2}]

    path = exported("FROM trip_lines", tmp_path / "a.parquet", **place)
    geo = json.loads(pyarrow.parquet.read_metadata(path).metadata[b"geo"])
    assert geo["columns"][geo["primary_column"]]["geometry_types"] == ["MultiLineString"]
    assert list(shapely.from_wkb(pyarrow.parquet.read_table(path)["geometry"].to_pylist())) == expected
