"""Each macro against a worked example or brute force. tests/bi compares them with the analyses."""

import math
import random
from datetime import date, datetime

import duckdb
import pytest

import maritime_sql


def value(expression):
    return maritime_sql.sql(f"SELECT {expression}").fetchall()[0][0]


def test_distance():
    degree_m = 6_371_008.8 * math.pi / 180
    assert value("distance_m(179.5, 0, -179.5, 0)") == pytest.approx(degree_m)
    assert value("distance_m(0, 89, 180, 89)") == pytest.approx(2 * degree_m)
    assert value("distance_m(10, 20, -170, -20)") == pytest.approx(180 * degree_m)
    assert value("distance_m(1 + 1, 5 - 2, 2, 3)") == 0
    assert value("distance_m(NULL, 0, 1, 1)") is None


def test_cell_borders_are_exact():
    for lon, x in (("-179.9974", 1), ("-179.9974001", 0), ("-74.0396", 40754), ("-74.0396001", 40753)):
        assert value(f"cell_of({lon}e0, -90)") == {"x": x, "y": 0}
    assert value("cell_of(0.3, 0.3, width_deg := 0.1, height_deg := 0.1)") == {"x": 1803, "y": 903}
    assert value("cell_centre(cell_of(0.3, -0.3, 0.1, 0.2), 0.1, 0.2)") == {"lon": 0.35, "lat": -0.3}
    assert value("cell_centre(cell_of(NULL, NULL))") is None


def test_square_cells_are_square_far_north():
    here, there = (
        "cell_centre(cell_of(10, 70, side_m := 500), side_m := 500)",
        "cell_of(10, 70, side_m := 500)",
    )
    east = f"cell_centre({{'x': {there}['x'] + 1, 'y': {there}['y']}}, side_m := 500)"
    apart_m = value(f"distance_m({here}['lon'], {here}['lat'], {east}['lon'], {east}['lat'])")
    assert apart_m == pytest.approx(500, abs=0.1)


def test_slots_count_from_the_epoch():
    assert value("slot_of('1969-12-31 23:59:59')") == datetime(1969, 12, 31, 23)
    assert value("slot_of('1970-01-09 01:00:00', slot := '7 days')") == datetime(1970, 1, 8)


def test_deficiency_categories():
    codes = ["7105", "'07105'", "' 18408 '", "'fire'", "''", "123456", "NULL"]
    assert (
        value(f"[{', '.join(f'deficiency_category({code})' for code in codes)}]")
        == ["07", "07", "18"] + [None] * 4
    )
    assert value("deficiency_category_name(7105)") == "fire safety"
    assert value("deficiency_category_name(55105)") is None


def test_groups_against_brute_force(store, place):
    chance = random.Random(1)
    groups = []
    for group_id in range(40):
        start = chance.randrange(300)
        groups.append((group_id, sorted(chance.sample("123456", 3)), start, start + chance.randrange(1, 30)))
    columns = (
        "a group_id, b members, make_timestamp(c * 1000000) start_ts, make_timestamp(d * 1000000) end_ts"
    )
    store("clusters", groups=f"SELECT {columns} FROM (VALUES {', '.join(map(str, groups))}) t(a, b, c, d)")

    under_way = maritime_sql.sql("SELECT group_id FROM groups_at('1970-01-01 00:02:00')", **place).fetchall()
    assert under_way == [(group[0],) for group in groups if group[2] <= 120 <= group[3]] != []

    expected = {}
    for other in "23456":
        spans = [range(start, end) for _, members, start, end in groups if {"1", other} <= set(members)]
        seconds = set().union(*spans)
        expected[other] = (sum(second - 1 not in seconds for second in seconds), len(seconds))
    found = maritime_sql.sql(
        "SELECT vessel_id, spells, together_s FROM group_companions(1)", **place
    ).fetchall()
    assert {other: (spells, together_s) for other, spells, together_s in found} == expected


def test_inspections_meet_the_mmsi_of_their_date(store, place):
    store(
        "psc",
        inspections="SELECT 'i' inspection_id, DATE '2020-06-10' inspection_date, "
        "unnest(['9074729', '0']) imo",
    )
    hulls = """(VALUES ('old', '9074729', NULL), ('new', 'IMO9074729', '2020-06-01'), ('none', '0', NULL),
        ('none', '9074729', '2021-01-01')) t(a, b, c)"""
    fixes = """('old', '2020-01-01 00:00', 1), ('new', '2020-06-07 00:00', 2), ('new', '2020-06-10 13:00', 3),
        ('new', '2020-06-14 00:00', 4), ('none', '2020-06-10 00:00', 5)"""
    store(
        "ais",
        vessels=f"SELECT a vessel_id, 'A' AS name, b imo, c::TIMESTAMP first_ts, NULL::TIMESTAMP last_ts "
        f"FROM {hulls}",
        positions=f"SELECT a vessel_id, b::TIMESTAMP ts, c lon, c lat FROM (VALUES {fixes}) t(a, b, c)",
    )
    first, last = datetime(2020, 6, 7), datetime(2020, 6, 10, 13)
    assert maritime_sql.sql("FROM inspections_in_ais()", **place).fetchall() == [
        ("i", date(2020, 6, 10), "9074729", "new", "A", 2, first, last, 3, 3)
    ]
    assert len(maritime_sql.sql("FROM inspections_in_ais(days := 200)", **place).fetchall()) == 2


def test_stored_macros_follow_their_tables(store, tmp_path):
    def has_view():
        with duckdb.connect(tmp_path / "results.duckdb") as connection:
            return ("encounter_points",) in connection.execute("SHOW TABLES").fetchall()

    store("encounters", encounters="SELECT 1 AS lon, 2 AS lat")
    assert has_view()
    store("encounters", encounters="SELECT 1 AS lon")
    assert not has_view()


def test_a_table_of_the_users_keeps_its_name(store, tmp_path):
    with duckdb.connect(tmp_path / "results.duckdb") as connection:
        connection.execute("CREATE TABLE encounter_points AS SELECT 'mine'")
    store("encounters", encounters="SELECT 1 AS lon, 2 AS lat")
    assert maritime_sql.sql("FROM encounter_points", db=tmp_path / "results.duckdb").fetchall() == [("mine",)]
