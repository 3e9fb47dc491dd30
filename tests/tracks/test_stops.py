"""Stops, port calls and waiting."""

import json
import random

import pytest

from maritime_sql import trips
from tests.tracks.sailing import OPEN_SEA, at, moved, ports_file, rows_of, table


def voyage(ship, *legs, every_s=60, east_m=0, scatter_m=0, origin=OPEN_SEA):
    """Each leg is (minutes, knots east), or (minutes, knots, "silent"). There is a fix at the end of each."""
    chance, rows, second = random.Random(0), [(ship, at(), *moved(east_m, 0, origin))], 0
    for minutes, knots, *is_silent in legs:
        for _ in range(1 if is_silent else minutes * 60 // every_s):
            seconds = minutes * 60 if is_silent else every_s
            second, east_m = second + seconds, east_m + knots * 1852 / 3600 * seconds
            north_m = 0 if knots else chance.uniform(-scatter_m, scatter_m)
            rows.append((ship, at(0, second), *moved(east_m, north_m, origin)))
    return rows


def minutes_of(relation, ship):
    rows = rows_of(relation.filter(f"vessel_id = '{ship}'"), "start_ts, end_ts")
    return [tuple(round((time - at()).total_seconds() / 60) for time in row) for row in rows]


@pytest.fixture
def ports(tmp_path):
    """A ship at 10 knots takes an hour from one to the other."""
    return ports_file(tmp_path, West=OPEN_SEA, East=moved(18_520))


@pytest.mark.parametrize("every_s", [5, 60, 120])
def test_a_stop_is_ten_minutes_under_half_a_knot(every_s):
    expected = {
        ((12, 0),): [(20, 32)],
        ((8, 0),): [],
        ((60, 0.4),): [(20, 80)],
        ((60, 0.8),): [],
        ((20, 0), (4, 8), (20, 0)): [(20, 40), (44, 64)],
        ((4, 0), (300, 0.02, "silent"), (4, 0)): [(20, 328)],
        ((4, 0), (3000, 0.02, "silent"), (4, 0)): [],
    }
    rows = [
        row
        for number, legs in enumerate(expected)
        for row in voyage(f"ship{number}", (20, 10), *legs, (20, 10), every_s=every_s)
    ]
    stops = trips(table(rows), ports="none").stops
    for number, spans in enumerate(expected.values()):
        assert minutes_of(stops, f"ship{number}") == [pytest.approx(span, abs=1) for span in spans]


@pytest.mark.parametrize(("every_s", "scatter_m"), [(3, 12), (10, 20), (60, 35), (180, 60)])
def test_scatter_at_a_berth_does_not_end_a_call(ports, every_s, scatter_m):
    rows = voyage("a", (60, 10), (360, 0), (30, 10), every_s=every_s, scatter_m=scatter_m)
    assert minutes_of(trips(table(rows), ports=ports).port_calls, "a") == [pytest.approx((60, 420), abs=9)]


def test_calls_and_the_trips_between_them(ports):
    ships = {
        "calls twice": [(30, 0), (60, 10), (30, 0)],
        "passes": [(120, 10)],
        "stops at sea": [(30, 0), (30, 10), (30, 0), (30, 10), (30, 0)],
        "shifts berth": [(30, 0), (10, 3), (30, 0)],
        "switches off": [(60, 10), (300, 0, "silent"), (30, 10)],
        "switches off and slips out": [(60, 10), (300, 1, "silent"), (30, 10)],
        "fades out leaving": [(63, 10), (300, 10, "silent"), (30, 10)],
        "fades out for good": [(60, 10)],
        "is away for weeks": [(30, 0), (30, 10), (30_000, 0.001, "silent"), (33, -10), (30, 0)],
    }
    result = trips(table([row for ship, legs in ships.items() for row in voyage(ship, *legs)]), ports=ports)
    assert {
        ship: (minutes_of(result.port_calls, ship), minutes_of(result.trips, ship)) for ship in ships
    } == {
        "calls twice": ([(0, 30), (90, 120)], [(30, 90)]),
        "passes": ([], [(0, 120)]),
        "stops at sea": ([(0, 30), (120, 150)], [(30, 120)]),
        "shifts berth": ([(0, 31), (40, 70)], [(31, 40)]),
        "switches off": ([(60, 360)], [(0, 60), (360, 390)]),
        "switches off and slips out": ([(60, 60)], [(0, 60), (360, 390)]),
        "fades out leaving": ([], [(0, 393)]),
        "fades out for good": ([], [(0, 60)]),
        "is away for weeks": ([(0, 30), (30_093, 30_123)], [(30, 60), (30_060, 30_093)]),
    }
    assert rows_of(result.flows, "origin, destination, trips, median_duration_s") == [
        ("West", "East", 2, 4500)
    ]
    assert rows_of(result.stops.filter("vessel_id = 'stops at sea'"), "port") == [
        ("West",),
        (None,),
        ("East",),
    ]


@pytest.mark.slow
def test_min_stop_sets_the_length_of_a_stop(ports):
    rows = table(voyage("a", (60, 10), (5, 0), (30, 10)))
    calls = {
        text: minutes_of(trips(rows, ports=ports, min_stop=text).port_calls, "a") for text in ("3min", "6min")
    }
    assert calls == {"3min": [(60, 65)], "6min": []}


def test_waiting_is_the_time_stopped_nearby_just_before_the_call(tmp_path):
    ships = {
        "direct": [(180, 10)],
        "anchors": [(150, 10), (90, 0), (30, 10)],
        "anchors twice": [(120, 10), (40, 0), (30, 10), (20, 0), (30, 10)],
        "stops far out": [(30, 10), (90, 0), (120, 10), (20, 0), (30, 10)],
        "fishes in between": [(150, 10), (90, 0), (150, -5), (210, 5)],
    }
    rows = [row for ship, legs in ships.items() for row in voyage(ship, *legs, (30, 0), east_m=-55_560)]
    result = trips(table(rows), ports=ports_file(tmp_path, Home=OPEN_SEA))
    assert dict(rows_of(result.port_calls, "vessel_id, waiting_s // 60")) == {
        "direct": 0,
        "anchors": 90,
        "anchors twice": 60,
        "stops far out": 20,
        "fishes in between": 0,
    }


def test_lying_at_an_unlisted_quay_is_not_waiting(tmp_path):
    camaret = (-4.592, 48.278)
    rows = voyage("a", (600, 0), (30, 10), (30, 0), origin=camaret)
    result = trips(table(rows), ports=ports_file(tmp_path, Home=moved(9260, 0, camaret)))
    assert rows_of(result.port_calls, "port, waiting_s") == [("Home", 0)]


@pytest.mark.parametrize("min_stop", ["10min", "0"])
@pytest.mark.parametrize("origin", [OPEN_SEA, (179.99, -40.0)])
def test_a_port_that_is_a_polygon_ends_at_its_outline(tmp_path, origin, min_stop):
    corners = [
        moved(east_m, north_m, origin) for east_m, north_m in [(0, -4e3), (9e3, -4e3), (9e3, 4e3), (0, 4e3)]
    ]
    geometry = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}
    path = tmp_path / "ports.geojson"
    path.write_text(json.dumps({"type": "Feature", "properties": {"name": "Basin"}, "geometry": geometry}))
    places = {"just outside": -200, "just inside": 200, "in the middle": 4500, "beyond": 9300}
    rows = [
        row for ship, east_m in places.items() for row in voyage(ship, (30, 0), east_m=east_m, origin=origin)
    ]
    result = trips(table(rows), ports=path, min_stop=min_stop)
    assert rows_of(result.port_calls, "vessel_id, port, port_id") == [
        ("in the middle", "Basin", 1),
        ("just inside", "Basin", 1),
    ]
    assert "Ports: 1 port of your own" in " ".join(result.summary)
