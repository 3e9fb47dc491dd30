"""Layouts, rejects and identities."""

import json
import sys
from datetime import UTC, datetime

import duckdb
import pandas
import pyarrow
import pyarrow.parquet
import pytest

import maritime_sql
from maritime_sql import InputError, OptionError

FIX = ("219000001", "2024-02-01 12:00:00", 10.5, 55.25, 12.3)
WITH_SPEED = "vessel_id, ts::VARCHAR, lon, lat, sog"
HEADER = "mmsi,ts,lon,lat\n"
FEATURE = {
    "type": "Feature",
    "geometry": {"type": "Point", "coordinates": [10.5, 55.25]},
    "properties": {"mmsi": 219000001, "time": "2024-02-01T13:00:00+01:00", "sog": 12.3},
}
LAYOUTS = {
    "MarineCadastre layout": "MMSI,BaseDateTime,LAT,LON,SOG\n219000001,2024-02-01T12:00:00,55.25,10.5,12.3",
    "Danish": "# Timestamp;Type of mobile;MMSI;Latitude;Longitude;SOG\n"
    "01/02/2024 12:00:00;Class A;219000001;55,25;10,5;12,3",
    "Kystverket": "mmsi;date_time_utc;lon;lat;sog\n219000001;2024-02-01 12:00:00;10.5;55.25;12.3",
    "BarentsWatch": '[{"mmsi":219000001,"msgtime":"2024-02-01T12:00:00+00:00",'
    '"longitude":10.5,"latitude":55.25,'
    '"speedOverGround":12.3,"shipType":30}]',
    "Brest": "sourcemmsi,speedoverground,lon,lat,t\n219000001,12.3,10.5,55.25,1706788800",
    "Piraeus": "t,vessel_id,lon,lat,heading,speed,course\n1706788800000,219000001,10.5,55.25,,12.3,",
    "Spire": "mmsi,msg_type,timestamp,speed,longitude,latitude\n"
    "219000001,1,2024-02-01 12:00:00 UTC,12.3,10.5,55.25",
    "exactEarth": "MMSI,Message_ID,Time,SOG,Longitude,Latitude\n219000001,1,20240201_120000,12.3,10.5,55.25",
    "MarineTraffic": "MMSI,STATUS,SPEED,LON,LAT,COURSE,TIMESTAMP\n"
    "219000001,0,123,10.5,55.25,1,2024-02-01T12:00:00",
    "Global Fishing Watch": "mmsi,timestamp,distance_from_shore,speed,lat,lon\n"
    "219000001.0,1706788800.0,0,12.3,55.25,10.5",
    "time as ts": json.dumps({"type": "FeatureCollection", "features": [FEATURE]}),
    "Time as clock": "MMSI,Date,Time,Long,Lat,SPEED (KNOTSx10)\n"
    "219000001,2024-02-01,12:00:00,10°30'E,55.25 N,123",
    "wkt as geometry": "mmsi,ts,wkt,sog\n219000001,2024-02-01 12:00,POINT (10.5 55.25),12.3",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, write):
    with maritime_sql.load_ais(write(LAYOUTS[layout])) as result:
        assert result.positions.select(WITH_SPEED).fetchall() == [FIX]
        assert layout in result.summary[0]


@pytest.mark.slow
def test_different_layouts_in_one_call(write, tmp_path, positions):
    for number, content in enumerate(LAYOUTS.values()):
        write(content.replace("219000001", f"{219_000_100 + number}"), f"in/{number}.txt")
    expected = [(f"{219_000_100 + number}", *FIX[1:]) for number in range(len(LAYOUTS))]
    assert positions(tmp_path / "in", WITH_SPEED) == expected


def test_speeds_with_decimals_are_not_tenths(write, positions):
    assert positions(write(LAYOUTS["MarineTraffic"].replace(",123,", ",12.3,")), WITH_SPEED) == [FIX]


def test_geoparquet(tmp_path, positions):
    row = "219000001 AS mmsi, TIMESTAMP '2024-02-01 12:00' AS base_date_time, 12.3::DOUBLE AS sog"
    for name, point in (("geo", "{}"), ("wkb", "st_aswkb({})")):
        geometry = point.format("'POINT (10.5 55.25)'::GEOMETRY")
        duckdb.sql(f"SELECT {row}, {geometry} AS geometry").to_parquet(str(tmp_path / name))
        assert positions(tmp_path / name, WITH_SPEED) == [FIX]


@pytest.mark.slow
def test_tables_in_memory(positions):
    zoned = pandas.Timestamp("2024-02-01 13:00", tz="Europe/Oslo")
    frame = pandas.DataFrame(
        {"MMSI": [219000001.0], "time": [zoned], "lon": [10.5], "lat": [55.25], "sog": [12.3]}
    )
    table = pyarrow.table(frame)
    for source in (frame, frame.set_index("time"), table, duckdb.from_arrow(table)):
        assert positions(source, WITH_SPEED) == [FIX]
    with pytest.raises(InputError, match="Give paths"):
        positions(7)


@pytest.mark.slow
def test_standard_input(cli):
    assert "1 kept" in cli("load", "ais", "-", stdin=LAYOUTS["Brest"]).stdout


def test_every_row_is_kept_or_rejected_with_its_reason(write):
    good = "219000001,2024-02-01 12:00,10,55\n"
    bad = {
        "219000001,2024-02-01 12:00,181,91": "position not available",
        "219000001,2024-02-01 12:00,200,55": "position out of range",
        "219000001,2024-02-01 12:00,,": "no position",
        "219000001,2024-02-01 12:00,east,55": "unreadable position",
        "219000001,noon,10,55": "no readable time",
        ",2024-02-01 12:00,10,55": "no ship id",
        "2.19E+08,2024-02-01 12:00,10,55": "no ship id",
        "219000001,2024-02-01 12:00,10": "wrong number of cells",
    }
    path = write(HEADER + good * 10 + "\n" + "\n".join(bad) + "\n")
    with maritime_sql.load_ais(path) as result:
        assert result.rejects.fetchall() == [
            (bad[row], str(path), line, row) for line, row in enumerate(bad, 13)
        ]
        assert result.summary[1].startswith("Read 18 rows: 10 kept, 8 rejected (2 no ship id, ")


def test_not_available_values_keep_the_fix(write, positions):
    rows = (
        "mmsi,BaseDateTime,lon,lat,sog,cog,heading\n"
        "1,2024-02-01,10,55,102.3,360,511\n2,2024-02-01,10,55,102.2,-60.6,0"
    )
    assert positions(write(rows), "vessel_id, sog, cog, heading") == [
        ("000000001", None, None, None),
        ("000000002", 102.2, 349.0, 0),
    ]


@pytest.mark.slow
def test_nan_that_parquet_statistics_leave_out(tmp_path):
    nan, ts = float("nan"), datetime(2024, 2, 1)
    rows = {
        "mmsi": [1, 2, 3],
        "ts": [ts] * 3,
        "lon": [10.0, nan, 11.0],
        "lat": [55.0] * 3,
        "sog": [1.0, 1.0, nan],
    }
    pyarrow.parquet.write_table(pyarrow.table(rows), tmp_path / "a.parquet")
    with maritime_sql.load_ais(tmp_path / "a.parquet") as result:
        assert result.positions.select("lon, sog").fetchall() == [(10, 1), (11, None)]
        assert result.rejects.select("reason, row_number").fetchall() == [("no position", 2)]
    for bbox, kept in (("0,50,20,60", 2), ("10.5,50,20,60", 1)):
        with maritime_sql.load_ais(tmp_path / "a.parquet", bbox=bbox) as result:
            assert len(result.positions.fetchall()) == kept


def test_an_mmsi_with_thousands_marks(write, positions):
    rows = HEADER + "".join(f'"219{mark}000{mark}001",2024-02-01,10,55\n' for mark in ",. \u00a0")
    assert positions(write(rows), "vessel_id") == [("219000001",)] * 4


def test_other_ids_are_kept_as_they_are(write, positions):
    rows = "vessel_id,ts,lon,lat\n" + "".join(
        f"{ship},2024-02-01,10,55\n" for ship in ("007", "7", "7.0", "a7f")
    )
    assert positions(write(rows), "vessel_id") == [("007",), ("7",), ("7",), ("a7f",)]


def test_most_rows_rejected_is_a_failure(write, positions):
    path = write(HEADER + "1,0912 10:00,10,55\n" * 3 + "1,2024-02-01,10,55\n")
    with pytest.raises(InputError, match=r"3 no readable time.*row 2 of .*time_format"):
        positions(path)
    assert len(positions(path, max_rejects=1)) == 1


def test_one_unreadable_file_among_many_is_a_failure(write, positions):
    good = write(HEADER + "1,2024-02-01,10,55\n" * 200, "a.csv")
    with pytest.raises(InputError, match=r"b\.csv.*time_format"):
        positions([good, write(HEADER + "1,0912 10:00,10,55\n" * 30, "b.csv")])


@pytest.mark.parametrize("lon", [122.4, -74.0])
def test_swapped_columns(lon, write, positions):
    path = write(HEADER + f"1,2024-02-01,40.5,{lon}\n" * 20)
    with pytest.raises(InputError, match="look swapped"):
        positions(path, max_rejects=1)
    assert set(positions(path, "lon, lat", column=["lon=lat", "lat=lon"])) == {(lon, 40.5)}


def test_a_later_file_tells_day_from_month(write, positions):
    first, later = (write(f"{HEADER}1,{day}/02/2024,10,55\n", f"{day}.csv") for day in ("01", "13"))
    assert positions([first, later], "month(ts)") == [(2,), (2,)]
    with pytest.raises(InputError, match="time_format"):
        positions(first)


def test_an_mmsi_that_passes_to_another_hull(write):
    rows = [
        (1, "OLD", "IMO9000001", 30),
        (2, "", "", ""),
        (3, "OLD", "", 30),
        (8, "NEW", "9000002", 80),
        (9, "", "", ""),
    ]
    lines = "".join(f"219000001,2024-02-0{day},10,55,{name},{imo},{kind}\n" for day, name, imo, kind in rows)
    with maritime_sql.load_ais(write("mmsi,ts,lon,lat,name,imo,ship_type\n" + lines)) as result:
        assert result.vessels.select(
            "name, imo, ship_type, day(first_ts), day(last_ts), is_latest"
        ).fetchall() == [
            ("OLD", "9000001", "Fishing", 1, 3, False),
            ("NEW", "9000002", "Tanker", 8, 9, True),
        ]


def test_a_list_of_ships_beside_the_positions(write):
    ships = write("sourcemmsi,shipname,shiptype\n219000001,ANNA,52\n", "static.csv")
    with maritime_sql.load_ais([ships, write(LAYOUTS["Brest"])]) as result:
        assert result.vessels.select("name, ship_type").fetchall() == [("ANNA", "Tug")]
        assert result.rejects.select("reason").fetchall() == [("no position",)]


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_box_and_period_over_partitions(ending, tmp_path, positions):
    rows = """SELECT 1 AS mmsi, TIMESTAMP '2024-02-01 01:00' + to_days(day::INT) AS ts, lon, 5 AS lat, day
        FROM range(4) AS days(day), unnest([-179, 0, 179]) AS lons(lon)"""
    duckdb.execute(f"COPY ({rows}) TO '{tmp_path / 'in'}' (FORMAT {ending}, PARTITION_BY (mmsi, day))")
    window = {"bbox": "170,0,-170,10", "start": "2024-02-02", "end": datetime(2024, 2, 4, tzinfo=UTC)}
    assert positions(tmp_path / "in", "day(ts), lon", **window) == [(2, -179), (2, 179), (3, -179), (3, 179)]
    with maritime_sql.load_ais(f"{tmp_path}/in/**/*.{ending}", **window) as result:
        assert "Read 12 rows: 4 kept, 0 rejected, 8 outside the box or period." in result.summary


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"column": ["colour=lon"]}, OptionError, "no field 'colour'"),
        ({"column": ["lon"]}, OptionError, "FIELD=NAME"),
        ({"column": ["lon=east"]}, InputError, "no such column"),
        ({"timezone": "Mars/Olympus"}, OptionError, "timezone"),
        ({"time_format": "%Q"}, OptionError, "time_format"),
        ({"start": "soon"}, OptionError, "start"),
        ({"start": "2024-02-02", "end": "2024-02-01"}, OptionError, "not before"),
    ],
)
def test_senseless_options(options, error, message, write, positions):
    with pytest.raises(error, match=message):
        positions(write(LAYOUTS["Brest"]), **options)


def test_typed_parquet_needs_no_heavy_import(tmp_path):
    import subprocess

    duckdb.sql("SELECT 1 AS mmsi, DATE '2024-02-01' AS ts, 1.5 AS lon, 2.5 AS lat").to_parquet(
        str(tmp_path / "a")
    )
    script = "import sys, maritime_sql; maritime_sql.load_ais(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a"], text=True).split()
    assert "duckdb" in modules and not {"pyarrow", "numpy", "sqlglot"}.intersection(modules)


@pytest.mark.parametrize(
    ("name", "rows"),
    {
        "marinecadastre_2023.csv": 1000,
        "marinecadastre_2020_reordered_nyharbor.csv": 1999,
        "marinecadastre_2026_new_layout.csv": 21,
        "marinecadastre_2016_broken_quotes.csv": 1999,
        "aisdk_2026_26col.csv": 1999,
        "kystverket_semicolon.csv": 13,
        "brest_nari_dynamic.csv": 10,
        "brest_headerless_spaces.txt": 2000,
        "spire_2017.csv": 1999,
        "exactearth_spire_2021_wide.csv": 1926,
        "vesselsvalue_suez_2021.csv": 1999,
        "chinese_tianchi_fishing.csv": 664,
        "nmea_tagblock_kystverket_2019.nm4": 748,
        "nmea_tagblock_orbcomm_groups.nmea": 3,
        "nmea_trailing_ms_exactearth_2012.txt": 783,
        "nmea_pghp_dma_2013.txt": 638,
    }.items(),
)
@pytest.mark.slow
def test_real_samples(name, rows, shared):
    options = {"time_format": "%m%d %H:%M:%S"} if "tianchi" in name else {}
    with maritime_sql.load_ais(shared / "data/layouts" / name, **options) as result:
        unplaced = result.rejects.filter("reason = 'position not available'").fetchall()
        assert len(result.positions.fetchall()) + len(unplaced) == rows
