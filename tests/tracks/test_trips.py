"""Trips, harbours and resampling, and port calls by the rule of --min-stop 0."""

import random

import pytest

from maritime_sql import InputError, load_ais, load_ports, trips
from tests.tracks.sailing import OPEN_SEA, at, distance_m, moved, ports_file, rows_of, sail, table, write_csv


def along(ship, east_km, start_min=0, every_min=5):
    return [(ship, at(start_min + n * every_min), *moved(km * 1000)) for n, km in enumerate(east_km)]


@pytest.fixture
def ports(tmp_path):
    return ports_file(tmp_path, West=OPEN_SEA, East=moved(20_000))


def test_the_four_classes(ports):
    rows = [
        *along("c1", [0, 0, 4, 8, 12, 16, 20]),
        *along("c2", [0, 4, 8, 12]),
        *along("c3", [8, 12, 16, 20]),
        *along("c4", [8, 10, 12]),
        *along("short", [0, 4, 5, 0]),
    ]
    result = trips(table(rows), ports=ports, min_stop="0")
    assert sorted(rows_of(result.trips, "vessel_id, class, origin, destination, n_positions")) == [
        ("c1", "C1", "West", "East", 4),
        ("c2", "C2", "West", None, 3),
        ("c3", "C3", None, "East", 3),
        ("c4", "C4", None, None, 3),
    ]
    assert dict(rows_of(result.trips, "vessel_id, distance_m"))["c1"] == pytest.approx(12_000, abs=1)
    assert rows_of(result.port_calls.filter("vessel_id = 'c1'"), "port, start_ts, end_ts") == [
        ("West", at(0), at(5)),
        ("East", at(30), at(30)),
    ]


@pytest.mark.slow
def test_three_bursts_25_hours_apart_are_three_trips():
    rows = [row for burst in range(3) for row in sail("a", 5, start_min=burst * 25 * 60)]
    assert rows_of(trips(table(rows)).trips, "trip_id, start_ts, n_positions") == [
        (burst + 1, at(burst * 25 * 60), 5) for burst in range(3)
    ]
    assert len(trips(table(rows), trip_gap="26h").trips.fetchall()) == 1


def test_a_long_silence_parts_a_trip_from_its_port(ports):
    rows = along("a", [0, 0]) + along("a", [8, 10, 12], start_min=13 * 60)
    assert rows_of(trips(table(rows), ports=ports, min_stop="0").trips, "class, origin") == [("C4", None)]


@pytest.mark.slow
def test_hovering_on_the_edge_is_one_call(ports):
    rows = along("a", [6, 4, 2.5, *[1.9, 2.1] * 5, 2.6, 2.7, 2.5, 4])
    assert rows_of(trips(table(rows), ports=ports, min_stop="0").port_calls, "start_ts, end_ts") == [
        (at(15), at(65))
    ]
    assert len(trips(table(rows), ports=ports, paper=True).port_calls.fetchall()) == 5


def test_two_ports_with_no_fix_between_are_two_calls(ports):
    result = trips(table(along("a", [0, 0, 20, 20], every_min=60)), ports=ports, min_stop="0")
    assert rows_of(result.port_calls, "port") == [("West",), ("East",)]


@pytest.mark.parametrize("centre", [(179.999, -17.0), (15.0, 80.0), (40.0, 89.99), (-4.5, 48.4)])
def test_the_nearest_port_in_reach_is_found_anywhere(tmp_path, centre):
    chance = random.Random(1)

    def near():
        if centre[1] > 89:
            return chance.uniform(-180, 180), chance.uniform(89.93, 90)
        return moved(chance.uniform(-7000, 7000), chance.uniform(-7000, 7000), centre)

    places = {f"port{n}": near() for n in range(6)}
    rows = [(f"ship{n:03}", at(), *near()) for n in range(400)]
    nearest = {
        row[0]: min((distance_m(row[2:], place), name) for name, place in places.items()) for row in rows
    }
    expected = [(ship, name) for ship, (apart_m, name) in nearest.items() if apart_m <= 2000]
    assert 20 < len(expected) < 380
    assert (
        rows_of(
            trips(table(rows), ports=ports_file(tmp_path, **places), min_stop="0").port_calls,
            "vessel_id, port",
        )
        == expected
    )


@pytest.mark.slow
def test_resampling_is_linear_on_the_epoch_clock_and_stops_at_gaps():
    rows = [("a", at(0, 30 + second), -30 + second * 1e-5, 40.0) for second in (0, 100, 210, 3000, 3100)]
    resampled = rows_of(trips(table(rows), step="1min", max_gap="30min").resampled, "ts, lon")
    assert [time for time, _ in resampled] == [at(minute) for minute in (1, 2, 3, 4, 51, 52)]
    assert [lon for _, lon in resampled] == pytest.approx(
        [-30 + (m * 60 - 30) * 1e-5 for m in (1, 2, 3, 4, 51, 52)]
    )
    assert "are 90.0% of the time on trips" in " ".join(trips(table(rows), max_gap="30min").summary)
    assert len(trips(table(rows), paper=True).resampled.fetchall()) == 52


def test_a_track_crosses_180_degrees_the_short_way():
    rows = [("a", at(4 * n), lon, 10.0) for n, lon in enumerate([179.99, 179.998, -179.994])]
    result = trips(table(rows), step="1min")
    expected = [179.99, 179.992, 179.994, 179.996, 179.998, 180, 179.998, 179.996, 179.994]
    assert [abs(lon) for (lon,) in rows_of(result.resampled, "lon")] == pytest.approx(expected, abs=1e-9)
    assert rows_of(result.trips, "distance_m")[0][0] == pytest.approx(1752, abs=1)


def test_known_distances():
    brest = [("brest", at(5 * n), lon, 48.38) for n, lon in enumerate([-4.49, -4.49, -4.47646])]
    result = trips(table(brest + sail("still", 3, knots=0)), ports="none")
    assert rows_of(result.trips, "vessel_id, round(distance_m / 1000, 2)") == [("brest", 1.0), ("still", 0.0)]


CAMARET = (-4.592, 48.278)
ROADSTEAD = (-4.47, 48.315)


def harbour(ships, hours, origin=CAMARET, days=1):
    """Boats that lie at one place for some hours of each day, and are at sea in between."""
    return [
        row
        for n in range(ships)
        for day in range(days)
        for row in sail(
            f"boat{n}", 1 + int(hours * 6), start_min=1440 * day, every_s=600, knots=0, origin=origin
        )
        + sail(f"boat{n}", 3, start_min=1440 * day + 600, every_s=600, east_m=-30_000, origin=origin)
    ]


@pytest.mark.parametrize(
    ("rows", "given", "is_found"),
    [
        (harbour(20, 2), {}, True),
        (harbour(19, 2), {}, False),
        (harbour(20, 1.9), {}, False),
        (harbour(4, 2, days=5), {}, True),
        (harbour(2, 2, days=10), {}, False),
        (harbour(20, 2, OPEN_SEA), {}, False),
        (harbour(20, 2), {"ports": "none"}, False),
        (harbour(20, 2), {"paper": True}, False),
    ],
)
def test_a_harbour_takes_20_stays_of_2_hours_by_the_shore(rows, given, is_found):
    result = trips(table(rows), **given)
    named = [("14 km SW of Rade De Brest", "France")]
    assert rows_of(result.anchorages, "port, country") == named * is_found
    assert rows_of(result.port_calls, "port, country") == named * 20 * is_found


@pytest.mark.slow
def test_only_many_ships_make_a_harbour_of_a_roadstead():
    assert len(trips(table(harbour(20, 2, ROADSTEAD))).anchorages.fetchall()) == 1
    assert not trips(table(harbour(4, 2, ROADSTEAD, days=5))).anchorages.fetchall()


@pytest.mark.slow
def test_found_harbours_can_be_given_as_ports(tmp_path):
    trips(table(harbour(20, 2)), out=tmp_path)
    result = trips(table(harbour(1, 2)), ports=tmp_path / "trips" / "anchorages.parquet")
    assert rows_of(result.trips, "class, origin") == [("C2", "14 km SW of Rade De Brest")]


@pytest.mark.slow
def test_the_world_port_index_is_the_default():
    result = trips(table(sail("a", 11, knots=0, origin=(-4.49, 48.38))))
    assert rows_of(result.port_calls, "port, country") == [("Rade De Brest", "France")]


def test_one_name_is_one_port_only_in_one_place(tmp_path):
    places = [moved(0), moved(5000), moved(900_000)]
    path = tmp_path / "ports.csv"
    path.write_text("name,lon,lat\n" + "".join(f"Newport,{lon},{lat}\n" for lon, lat in places))
    rows = [row for n, place in enumerate(places) for row in sail(f"ship{n}", 11, knots=0, origin=place)]
    assert rows_of(trips(table(rows), ports=path).port_calls, "port_id") == [(1,), (1,), (2,)]


@pytest.mark.parametrize(
    ("every_s", "settings"),
    [
        (10, "--step 1min, --max-gap 30min, --look-ahead 1h"),
        (600, "--step 10min, --max-gap 30min, --look-ahead 1h"),
        (7000, "--step 30min, --max-gap 6h, --look-ahead 12h"),
    ],
)
def test_the_clock_suits_the_reporting_interval_of_moving_ships(every_s, settings):
    result = trips(table(sail("a", 40, every_s=every_s) + sail("moored", 400, every_s=180, knots=0)))
    assert settings in " ".join(result.summary)
    assert result.resampled.filter("vessel_id = 'a'").fetchall()


def test_several_fixes_in_each_pass_of_a_satellite_are_still_sparse():
    rows = [row for n in range(12) for row in sail("a", 5, every_s=10, start_min=120 * n, east_m=37_040 * n)]
    assert "--max-gap 6h" in " ".join(trips(table(rows)).summary)


@pytest.mark.slow
def test_a_selection_keeps_whole_trips_with_their_numbers(tmp_path):
    rows = sail("a", 60) + sail("b", 60, start_min=600) + sail("c", 60, north_m=90_000)
    load_ais(table(rows), db=tmp_path / "ais.duckdb")
    whole = trips(from_=tmp_path / "ais.duckdb")
    for given, ships in [
        ({"vessel": "b"}, "'b'"),
        ({"end": str(at(10))}, "'a', 'c'"),
        ({"bbox": "-30.1,39.9,-29.99,40.1"}, "'a', 'b'"),
    ]:
        selected = trips(from_=tmp_path / "ais.duckdb", **given)
        for name in ("trips", "positions", "resampled"):
            assert selected[name].fetchall() == whole[name].filter(f"vessel_id IN ({ships})").fetchall()


@pytest.mark.slow
def test_loaded_ports_replace_the_index(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("Port Name,Latitude,Longitude\nHome,40,-30\nAway,2,1\nNowhere,95,0\n")
    loaded = load_ports(path, db=tmp_path / "ais.duckdb")
    assert rows_of(loaded.ports, "port, lon, lat") == [("Away", 1, 2), ("Home", -30, 40)]
    assert len(loaded.rejects.fetchall()) == 1
    assert rows_of(
        trips(table(along("a", [0, 0, 0, 4, 8, 12])), db=tmp_path / "ais.duckdb").trips, "origin"
    ) == [("Home",)]
    with pytest.raises(InputError, match="load ports"):
        trips(table(along("a", [0, 4, 8])), ports=path)


@pytest.mark.slow
def test_the_command_prints_and_writes(cli, tmp_path, ports):
    write_csv(tmp_path / "ais.csv", along("a", [0, 0, 0, 4, 8, 12, 16, 20, 20, 20]))
    assert (
        "1 trip of 1 ship, and 2 port calls"
        in cli("trips", "ais.csv", "--ports", ports, "--out", "out").stdout
    )
    assert (tmp_path / "out" / "trips" / "resampled.parquet").exists()
    assert "missing.csv" in cli("trips", "ais.csv", "--ports", "missing.csv", code=2).stderr
    assert "--step" in cli("trips", "ais.csv", "--step", "0s", code=2).stderr


@pytest.mark.slow
def test_an_empty_result_is_typed_and_explained(ports):
    empty, full = (
        trips(table(along("a", km)), ports=ports, min_stop="0") for km in ([0, 0, 0], [0, 4, 8, 12])
    )
    assert [empty[name].types for name in empty] == [full[name].types for name in full]
    assert not empty.trips.fetchall()
    assert "--ports none" in empty.summary[-1]
