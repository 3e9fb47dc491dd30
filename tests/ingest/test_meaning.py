"""One short track, written in many ways. Each must be read as that track, or refused with the cause."""

import json
from datetime import UTC, date, datetime, time, timedelta

import pyarrow
import pyarrow.parquet
import pytest

import maritime_sql
from maritime_sql import InputError

SHIP, MINUTES = "219000001", range(6)
# It sails north at 10.8 knots, from 10:00 UTC on 13 March 2024.
TIMES = [datetime(2024, 3, 13, 10, minute) for minute in MINUTES]
LATITUDES = [round(-33.5 + 0.003 * minute, 3) for minute in MINUTES]
EPOCH_S = int(TIMES[0].replace(tzinfo=UTC).timestamp())


def table(header, row):
    """A row may name the minute `m`, the row number `n`, the time `t`, its `epoch`, and `lat` or `south`."""
    rows = (
        row.format(m=m, n=m + 1, t=TIMES[m], epoch=EPOCH_S + 60 * m, lat=LATITUDES[m], south=-LATITUDES[m])
        for m in MINUTES
    )
    return "\n".join([header, *rows])


def timed(header, row):
    return table(f"mmsi,lon,lat,{header}", f"{SHIP},-71.25,{{lat}},{row}")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("timestamp,received_at,eta", "{m},{t},2024-03-20 04:00:01"),
        ("timestamp,whenever", "{m},{epoch}000"),
        ("Date,Time", "20240313,100{m}"),
        ("Date,UTC", "13.03.2024,100{m}00"),
        ("Date,Time", "2024-03-13 00:00:00,1899-12-30 10:0{m}:00"),
        ("timestamp,Uhrzeit", "2024-03-13,10:0{m}"),
        ("Date,Hour,Min", "13/03/2024,10,{m}"),
        ("Year,Month,Day,Hour,Minute", "2024,3,13,10,{m}"),
        ("Date,Time (GMT-5)", "03/13/2024,5:0{m}:00 AM"),
        ("Time (UTC+5:30)", "2024-03-13 15:3{m}"),
        ("timestamp,lastUpdated,ETA", "{m},{t},2024-03-20 04:00:01"),
        ("report_time,inserted_at", "{t},2024-03-20 04:00:01"),
        ("time_utc_plus_8", "2024-03-13 18:0{m}"),
        ("time_jst", "2024/03/13 19:0{m}:00"),
        ("Time [America/New_York]", "2024-03-13 06:0{m}"),
        ("Local time,Time (UTC)", "2024-03-13 18:0{m},{t}"),
        ("time,timezone", "2024-03-13 18:0{m},Asia/Shanghai"),
        ("time,utc_offset_minutes", "2024-03-13 05:0{m},-300"),
        ("time (UTC+8)", "{t}Z"),
        ("time (UTC+8)", "{epoch}"),
        ("time", "Wed Mar 13 10:0{m}:00 2024"),
    ],
)
def test_times(header, row, write, positions):
    assert positions(write(timed(header, row)), "ts") == [(ts,) for ts in TIMES]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("timestamp", "{m}", "all fall in 1970"),
        ("timestamp", "1970-01-01 00:00:01.7{m}", "all fall in 1970"),
        ("timestamp", "3600{m}", "all fall"),
        ("time", "10:0{m}", "no date"),
        ("time", "1899-12-31 10:0{m}:00", "no date"),
        ("date", "2024-03-13", "midnight"),
        ("time", "2024-03-13 00:00:00", "midnight"),
        ("sent_time,heard_time", "{t},{t}.5", "sent_time, heard_time could be ts"),
        ("Local time", "{t}", "local times"),
        ("time,timezone", "{t},CST", "unknown or ambiguous"),
    ],
)
def test_what_is_not_a_time_is_refused(header, row, cause, write, positions):
    with pytest.raises(InputError, match=cause):
        positions(write(timed(header, row)))


def test_a_column_that_the_user_names_is_believed(write, positions):
    seconds = positions(write(timed("t", "{m}")), "epoch(ts)", column=["ts=t"])
    assert seconds == [(m,) for m in MINUTES]


def test_a_file_that_starts_at_midnight_has_times(write, positions):
    rows = "".join(f"{200_000_000 + n},2024-03-13 00:00:0{n // 2_500},10,55\n" for n in range(2_501))
    assert max(positions(write(f"mmsi,time,lon,lat\n{rows}"), "second(ts)")) == (1,)


def test_a_time_that_was_never_set_is_a_reject(write):
    path = write(timed("time", "{t}") + f"\n{SHIP},10,55,1970-01-01 00:00:00")
    with maritime_sql.load_ais(path) as result:
        assert result.rejects.select("reason, row_number").fetchall() == [("implausible time", 8)]
        assert "1 ship, from 2024-03-13 10:00 to 2024-03-13 10:05 UTC." in result.summary


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.slow
def test_a_zoned_type_beats_the_timezone_option(unit, tmp_path, positions):
    for zone, expected in (("Asia/Tokyo", TIMES[0]), (None, TIMES[0] + timedelta(hours=4))):
        ts = pyarrow.array([EPOCH_S], pyarrow.timestamp("s", zone)).cast(pyarrow.timestamp(unit, zone))
        rows = pyarrow.table({"mmsi": [1], "ts": ts, "lon": [1.0], "lat": [2.0]})
        pyarrow.parquet.write_table(rows, tmp_path / "a.parquet")
        for source in (rows, tmp_path / "a.parquet"):
            assert positions(source, "ts", timezone="America/New_York") == [(expected,)]


@pytest.mark.slow
def test_a_layout_in_utc_beats_the_timezone_option(write, positions):
    path = write(timed("BaseDateTime", "{t}"))
    assert positions(path, "ts", timezone="Asia/Tokyo")[0] == (TIMES[0],)
    assert positions(path, "hour(ts)", timezone="Asia/Tokyo", column=["ts=BaseDateTime"])[0] == (1,)


def test_a_typed_date_and_time(positions):
    rows = {"mmsi": [1], "date": [date(2024, 3, 13)], "time": [time(10)], "lon": [1.0], "lat": [2.0]}
    assert positions(pyarrow.table(rows), "ts") == [(TIMES[0],)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("OBJECTID,BOAT_KEY", f"{{n}},{SHIP}"),
        ("id,Identifier", f"{{n}},{SHIP}"),
        ("ship_id,name", f"x{{epoch}},{SHIP}"),
        ("id,ais_mmsi", f"7,{SHIP}"),
        ("seg_id", f"{SHIP}-2024-03-1{{m}}T00:00:00.000000Z-1"),
    ],
)
def test_ships(header, row, write, positions):
    path = write(table(f"{header},ts,lon,lat", f"{row},{{t}},10,{{lat}}"))
    assert set(positions(path, "vessel_id")) == {(SHIP,)}


@pytest.mark.parametrize(
    ("header", "row"), [("id", "{n}"), ("id", "f{epoch}"), ("ship_id", "{n}"), ("seg_id", "a")]
)
def test_what_is_not_a_ship_is_refused(header, row, write, positions):
    with pytest.raises(InputError, match=r"does not fit.*vessel_id=NAME"):
        positions(write(table(f"{header},ts,lon,lat", f"{row},{{t}},10,{{lat}}")))


def test_row_numbers_that_restart_in_each_file_are_not_ships(write, positions):
    paths = [write(table("id,ts,lon,lat", f"{{n}},{{t}},{lon},{{lat}}"), f"{lon}.csv") for lon in (10, 11)]
    with pytest.raises(InputError, match="numbers the rows of each file"):
        positions(paths)


@pytest.mark.parametrize(("header", "row"), [("mmsi", "{n}"), ("id", "21900000{n}"), ("vessel_id", "{n}")])
def test_a_list_of_where_each_ship_is_now(header, row, write, positions):
    assert len(positions(write(table(f"{header},ts,lon,lat", f"{row},{{t}},10,{{lat}}")))) == len(MINUTES)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Longitude (W),Latitude (S)", "71.25,33.5"),
        ("Longitude (W),Latitude (N)", "-71.25,-33.5"),
        ("lon,E/W,lat,N/S", "71.25,W,33.5,S"),
        ("lon,lon_dir,lat,lat_dir", "07115.00,W,3330.00,S"),
        ("lon_deg,lon_min,lat_deg,lat_min", "-71,15,-33,30"),
        ("lon,lat", "W 71 15.0,33°30'00\"S"),
        ("lon,lat", "71.25-,33-30-00S"),
        ("lon,lat", "0711500W,333000S"),
        ("lon_e7,lat_e7", "-712500000,-335000000"),
        ("position", "33°30'S 71°15'W"),
        ("Lat/Long", '"-33.5, -71.25"'),
        ("X,Y,lon_wgs84,lat_wgs84", "291000,6290000,-71.25,-33.5"),
        ("longitude,latitude,geom", ",,POINT(-71.25 -33.5)"),
    ],
)
def test_places(header, row, write, positions):
    path = write(table(f"mmsi,ts,{header}", f"{SHIP},{{t}},{row}"))
    assert set(positions(path, "round(lon, 9), round(lat, 9)")) == {(-71.25, -33.5)}


def test_metres_on_a_map_are_refused(write, positions):
    with pytest.raises(InputError, match=r"column X does not fit.*not degrees"):
        positions(write(table("mmsi,ts,name,X,Y", f"{SHIP},{{t}},ANNA,291000,6290000")))


@pytest.mark.parametrize(
    ("header", "row", "knots", "degrees"),
    [
        ("sog,cog", "108,3595", 10.8, 359.5),
        ("sog,cog", "11,5", 11, 5),
        ("sog,cog", "108,5", 10.8, 5),
        ("Speed (kn),Course", "108,511", 10.8, None),
        ("Speed (km/h),Course x10", "20,50", 10.8, 5),
        ("speed_ms,course", "5.556,5", 10.8, 5),
        ("speed,speed_unit,course", "20,km/h,5", 10.8, 5),
        ("Speed,Course", "12.43 mph,5°", 10.8, 5),
        ("msg_type,speed,course", "27,63,511", None, None),
        ("sog,cog", "102.3,360.0", None, None),
    ],
)
def test_speeds_and_courses(header, row, knots, degrees, write, positions):
    path = write(timed(f"ts,{header}", f"{{t}},{row}"))
    assert set(positions(path, "round(sog, 1), cog")) == {(knots, degrees)}


def test_files_with_one_header_may_differ_in_units_and_spelling(write, positions):
    rows = {"a": "{t},108,3595", "b": "{t},10.8,359.5", "c": "{t:%H%M %d%m%y},10.8,359.5"}
    paths = [
        write(timed("ts,sog,cog", row).replace(SHIP, f"21900000{number}"), name)
        for number, (name, row) in enumerate(rows.items())
    ]
    assert positions(paths, "ts, sog, cog", time_format="%H%M %d%m%y") == sorted(
        [(ts, 10.8, 359.5) for ts in TIMES] * 3
    )


def test_a_craft_that_really_is_fast_keeps_its_speed(write, positions):
    rows = "".join(f"{SHIP},{ts},10,{55 + 65 / 3600 * m},65\n" for m, ts in enumerate(TIMES))
    assert set(positions(write(f"mmsi,ts,lon,lat,sog\n{rows}"), "sog")) == {(65,)}


def test_the_summary_names_columns_units_and_what_was_set_to_null(write):
    content = timed("Time (UTC+8),Speed (km/h),Heading,Status,Remark", "{t},20.5,511,active,x")
    with maritime_sql.load_ais(write(content + "\n7,181,91,2025-01-01 10:00,fast,1,active,x")) as result:
        assert result.summary == [
            "Columns used: mmsi as vessel_id, lon, lat, Time (UTC+8) as ts (UTC+08:00), "
            "Speed (km/h) as sog (km/h), Heading (degrees).",
            "Columns not used: Status (its values, such as 'active', are not navigational statuses), Remark.",
            "Read 7 rows: 6 kept, 1 rejected (1 position not available).",
            "Set to null, as not available or not readable: 6 headings.",
            "1 ship, from 2024-03-13 02:00 to 2024-03-13 02:05 UTC.",
        ]


def test_status_draught_length_and_destination_are_kept(write):
    header = "ts,Navigational status,Draught,Length (ft),Destination,IMO"
    paths = [
        write(timed(header, "{t},Engaged in fishing,6{m},100,OSLO@@@,9074729"), "words.csv"),
        write(timed("ts,status,imo", "{t},5,9074728").replace(SHIP, "219000002"), "codes.csv"),
    ]
    with maritime_sql.load_ais(paths) as result:
        first = result.positions.filter("minute(ts) = 0").order("vessel_id")
        assert first.select("status, draught_m, destination").fetchall() == [
            ("engaged in fishing", 6.0, "OSLO"),
            ("moored", None, None),
        ]
        assert result.vessels.select(
            "round(length_m, 2), draught_m, destination, is_imo_valid"
        ).fetchall() == [
            (30.48, 6.5, "OSLO", True),
            (None, None, None, False),
        ]


@pytest.mark.parametrize(
    ("header", "ship", "station"),
    [("msg_type", "1", "4"), ("Message ID", "18", "9"), ("Type of mobile", "Class A", "AtoN")],
)
@pytest.mark.slow
def test_stations_are_loaded_but_not_analysed(header, ship, station, write, tmp_path):
    stations = timed(f"ts,{header}", f"{{t}},{station}").replace(SHIP, "219000002").partition("\n")[2]
    path, db = write(timed(f"ts,{header}", f"{{t}},{ship}") + "\n" + stations), tmp_path / "a.duckdb"
    with maritime_sql.load_ais(path, db=db) as result:
        assert result.positions.aggregate("count(*), count(station_type)").fetchall() == [(12, 6)]
    for source in (path, None):
        with maritime_sql.trips(source, ports="none", db=db) as result:
            assert result.trips.select("vessel_id").fetchall() == [(SHIP,)]
            assert "Read 12 rows: 6 kept, 6 rejected (6 not a ship)." in result.summary


@pytest.mark.parametrize(("header", "row"), [("type", "4"), ("message_id", "{n}")])
def test_other_numbers_are_not_message_types(header, row, write):
    with maritime_sql.load_ais(write(timed(f"ts,{header}", f"{{t}},{row}"))) as result:
        assert "station_type" not in result.positions.columns


def fixes(**more):
    return [
        {"time": str(ts), "lat": lat, "lon": -71.25, **more} for ts, lat in zip(TIMES, LATITUDES, strict=True)
    ]


def by_kind(kind, fix):
    return {"meta": {"mmsi": SHIP, "time": fix.pop("time")}, "message": {kind: fix}}


NESTED = {
    "header and records": [{"error": False}, fixes(mmsi=SHIP)],
    "wrapped": {"name": "Export", "page": {"count": 6}, "data": fixes(mmsi=SHIP), "links": []},
    "one ship": {"mmsi": SHIP, "time": "2025-01-01 12:00", "positions": fixes()},
    "ships with tracks": {"results": [{"mmsi": SHIP, "track": fixes()[at : at + 3]} for at in (0, 3)]},
    "point": [
        {"mmsi": SHIP, "time": fix["time"], "at": {"type": "Point", "coordinates": [-71.25, fix["lat"]]}}
        for fix in fixes()
    ],
    "kinds of message": [by_kind(f"Kind{number % 2}", fix) for number, fix in enumerate(fixes())],
    "another list": fixes(mmsi=SHIP, owners=[{"name": "A"}, {"name": "B"}]),
}


@pytest.mark.parametrize("shape", NESTED)
def test_nested_json(shape, write, positions):
    expected = [(SHIP, ts, -71.25, lat) for ts, lat in zip(TIMES, LATITUDES, strict=True)]
    assert positions(write(json.dumps(NESTED[shape])), "vessel_id, ts, lon, lat") == expected


def test_a_page_without_records_and_a_feature_that_is_no_point(write):
    shapes = [
        {"type": "Point", "coordinates": [1, 2]},
        {"type": "LineString", "coordinates": [[1, 2], [3, 4]]},
    ]
    features = [{"properties": {"mmsi": SHIP, "ts": EPOCH_S}, "geometry": shape} for shape in shapes]
    paths = [write(json.dumps({"features": each}), f"{len(each)}.json") for each in (features, [])]
    with maritime_sql.load_ais(paths) as result:
        assert result.positions.select("lon, lat").fetchall() == [(1, 2)]
        assert result.rejects.select("reason, row_number").fetchall() == [("unreadable position", 2)]


def test_nested_columns(positions):
    rows = pyarrow.Table.from_pylist([{"mmsi": SHIP, "track": fixes()}])
    assert positions(rows, "ts") == [(ts,) for ts in TIMES]
