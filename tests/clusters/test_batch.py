"""`clusters` from positions to tables."""

import csv
import math
from itertools import pairwise
from statistics import mean, median

import pytest

from maritime_sql import BudgetError, InputError, OptionError, clusters, trips
from maritime_sql.analyses.clusters import measures, search
from tests.clusters.definition import groups_by_definition, groups_of, links_of, milling
from tests.tracks.sailing import (
    OPEN_SEA,
    at,
    distance_m,
    everything,
    moved,
    ports_file,
    rows_of,
    sail,
    shuffled,
    table,
    write_csv,
)

SMALL = {"aligned": True, "min_size": 3, "min_duration": "3min"}


def convoy(ships=5, fixes=30, **how):
    return [row for n in range(ships) for row in sail(f"s{n}", fixes, north_m=100 * n, **how)]


@pytest.mark.parametrize(
    "origin", [OPEN_SEA, (180.0, -20.0), (10.0, 80.0), (0.0, 0.01), (-100.0, -89.9)], ids=str
)
def test_groups_are_those_of_the_definition(origin, monkeypatch):
    monkeypatch.setattr(search, "FIRST_SHARD_POINTS", 100)
    monkeypatch.setattr(search, "SHARD_POINTS", 150)
    rows = milling(int(origin[0]), origin=origin)
    expected = groups_by_definition(links_of(rows, 1852), {row[0] for row in rows}, 3, 3)
    assert len(expected) > 20
    assert groups_of(clusters(table(rows), **SMALL)) == expected


def test_no_close_pair_is_missed_on_a_whole_globe():
    rows = [
        (f"{lon} {lat} {ship}", *row)
        for lon in range(-180, 180, 45)
        for lat in (-85, -40, 0, 50)
        for ship, *row in milling(lon + lat, ships=7, minutes=2, origin=(lon + 0.001, lat))
    ]
    found = groups_of(clusters(table(rows), aligned=True, kind="clique", min_size=2, min_duration="0s"))
    for step, links in enumerate(links_of(rows, 1852)):
        alive = [members for _, members, first, last in found if first <= step <= last]
        assert {(a, b) for members in alive for a in members for b in members if a < b} == links


def test_the_papers_six_objects():
    together = {
        "a": (0, 0),
        "b": (0, 500),
        "c": (400, 250),
        "d": (900, 250),
        "e": (1800, 250),
        "f": (2700, 250),
    }
    parted = together | {"d": (1500, 250), "e": (2400, 250), "f": (3300, 250)}
    rows = [
        (ship, at(minute), *moved(*place))
        for minute, places in enumerate([together, together, together, parted])
        for ship, place in places.items()
    ]
    assert groups_of(
        clusters(table(rows), aligned=True, distance="1km", min_size=3, min_duration="2min")
    ) == {
        ("clique", tuple("abcd"), 0, 2),
        ("clique", tuple("abc"), 0, 3),
        ("connected", tuple("abcdef"), 0, 2),
        ("connected", tuple("def"), 0, 3),
        ("connected", tuple("abc"), 0, 3),  # The paper leaves this out, though its definition has it.
    }


@pytest.mark.parametrize(
    ("a", "b", "too_short", "enough"),
    [
        ((179.999, 0.5), (-179.999, 0.5), "222m", "223m"),
        ((-4.49, 48.38), (-4.47646, 48.38), "995m", "1005m"),
        ((10.0, 80.0), (10.05, 80.0), "965m", "966m"),
    ],
)
@pytest.mark.slow
def test_distances(a, b, too_short, enough):
    rows = table([("a", at(), *a), ("b", at(), *b)])
    found = [
        groups_of(clusters(rows, aligned=True, min_size=2, min_duration="0s", distance=d))
        for d in (too_short, enough)
    ]
    assert list(map(len, found)) == [0, 2]


@pytest.mark.slow
def test_new_york_week(shared):
    result = clusters(shared / "data/ais/nyharbor_week_aligned.parquet", aligned=True)
    found = rows_of(result.groups, "kind, start_ts::VARCHAR, end_ts::VARCHAR, array_to_string(members, ' ')")
    with (shared / "expected/groups_nyharbor_c5.csv").open() as expected:
        assert sorted(map(list, found)) == sorted(list(csv.reader(expected))[1:])


def test_distance_speed_and_path_are_the_members(tmp_path, monkeypatch):
    monkeypatch.setattr(measures, "BATCH_GROUPS", 40)
    rows = milling(3)
    places = {"Near": moved(0, 30_000), "Far": moved(31_500, 0), "Other": (100.0, 0.5)}
    result = clusters(table(rows), ports=ports_file(tmp_path, **places), **SMALL)
    assert len(result.groups.fetchall()) > 40
    place = {row[:2]: row[2:] for row in rows}
    paths = rows_of(result.group_paths, "group_id, ts, lon, lat")
    for group in result.groups.to_arrow_table().to_pylist():
        times = sorted({time for _, time in place if group["start_ts"] <= time <= group["end_ts"]})
        sailed = [
            sum(distance_m(place[ship, a], place[ship, b]) for a, b in pairwise(times))
            for ship in group["members"]
        ]
        assert group["distance_m"] == pytest.approx(median(sailed), abs=0.05)
        assert group["mean_speed_kn"] == pytest.approx(
            median(sailed) / 1852 / (len(times) - 1) * 60, rel=1e-4
        )
        path = [point[1:] for point in paths if point[0] == group["group_id"]]
        assert (path[0], path[-1][0]) == ((times[0], group["lon"], group["lat"]), times[-1])
        for time, *middle in path:
            assert middle == pytest.approx(
                [mean(place[ship, time][axis] for ship in group["members"]) for axis in (0, 1)], abs=2e-5
            )
        apart_m, name = min((distance_m(path[0][1:], port), name) for name, port in places.items())
        assert (group["nearest_port"], group["port_distance_m"]) == (name, pytest.approx(apart_m, abs=1))
    flat = [
        (number, ship) for number, members in rows_of(result.groups, "group_id, members") for ship in members
    ]
    assert rows_of(result.group_members, "group_id, vessel_id") == flat


@pytest.mark.slow
def test_raw_input_goes_through_trips(tmp_path):
    ports = ports_file(tmp_path, Home=OPEN_SEA)
    rows = convoy(4, 40, every_s=70) + sail("joiner", 25, every_s=70, start_min=14, east_m=4300)
    result, on_trips = (run(table(rows), ports=ports, min_stop="0") for run in (clusters, trips))
    assert groups_of(result) == groups_of(
        clusters(on_trips.resampled.select("* EXCLUDE (trip_id)").to_arrow_table(), aligned=True)
    )
    assert rows_of(result.groups, "kind, trip_classes") == [
        ("clique", ["C2", "C4"]),
        ("connected", ["C2", "C4"]),
    ]
    assert set(rows_of(result.group_members, "vessel_id, trip_id, trip_class")) == set(
        rows_of(on_trips.trips, "vessel_id, trip_id, class")
    )
    assert rows_of(result.class_shares.filter("kind = 'clique'"), "trip_class, share_in_groups") == [
        ("C2", 0.8),
        ("C4", 0.2),
    ]


@pytest.mark.slow
def test_slow_groups_are_left_out_and_that_is_said():
    rows = table(convoy(knots=0.4))
    result = clusters(rows)
    assert not result.groups.fetchall()
    assert "The fastest group made 0.40 kn" in result.summary[-1]
    assert result.groups.types == clusters(rows, paper=True).groups.types
    assert len(clusters(rows, paper=True).groups.fetchall()) == 2


@pytest.mark.slow
def test_row_order_and_threads_change_nothing():
    rows, given = milling(5), {"min_size": 3, "min_duration": "3min"}
    assert everything(clusters(table(rows), **given)) == everything(
        clusters(table(shuffled(rows, 1)), threads=1, **given)
    )


@pytest.mark.slow
def test_a_sweep_counts_what_separate_runs_find():
    rows = table(milling(7))
    result = clusters(rows, sweep_size="2,4", sweep_duration="1min,5min", sweep_distance="1km,2500m", **SMALL)
    assert everything(result, ["sweep", "sweep_curves"]) == everything(clusters(rows, **SMALL))
    swept = rows_of(
        result.sweep, "kind, min_size, min_duration_s, link_distance_m, n_groups, mean_distance_m"
    )
    assert len(swept) == 16
    for kind, size, seconds, metres, count, mean_m in swept[::3]:
        alone = clusters(
            rows, aligned=True, kind=kind, min_size=size, min_duration=f"{seconds}s", distance=f"{metres}m"
        )
        assert alone.groups.aggregate("count(*), avg(distance_m)").fetchall() == [
            (count, pytest.approx(mean_m))
        ]


@pytest.mark.parametrize(
    ("rows", "hint"),
    [
        (convoy(every_s=50), "not on the 1min clock"),
        (convoy() + sail("s2", 1, start_min=4), "ship s2 has more than one position at 2024-03-01 00:04"),
        (convoy(fixes=3, every_s=600), "Give step='10min'"),
    ],
)
def test_input_that_is_not_aligned_is_refused(rows, hint):
    with pytest.raises(InputError, match=hint):
        clusters(table(rows), aligned=True, step="1min")


def ring(ships):
    """Each ship is linked to all but the one opposite, so there are 2 ** (ships / 2) cliques."""
    angles = [math.tau * n / ships for n in range(ships)]
    return [
        (f"s{n}", at(minute), *moved(926.3 * math.cos(angle), 926.3 * math.sin(angle)))
        for minute in range(20)
        for n, angle in enumerate(angles)
    ]


@pytest.mark.slow
def test_a_crowd_whose_cliques_explode_is_refused(cli, tmp_path):
    write_csv(tmp_path / "ring.csv", ring(60))
    message = cli("clusters", "ring.csv", "--aligned", "--out", "out", code=2).stderr
    assert all(part in message for part in ("40.00", " N, ", "2024-03-01 00:00", "--kind convoy"))
    assert not (tmp_path / "out").exists()
    assert "1 convoy" in cli("clusters", "ring.csv", "--aligned", "--kind", "connected").stdout


def test_a_smaller_ring_has_all_its_cliques_and_a_budget():
    assert len(clusters(table(ring(16)), aligned=True, kind="clique").groups.fetchall()) == 2**8
    with pytest.raises(BudgetError, match="raise max_results"):
        clusters(table(ring(16)), aligned=True, max_results=200)


@pytest.mark.parametrize(
    "given",
    [
        {"min_size": 1},
        {"distance": "0m"},
        {"sweep_size": "3,x"},
        {"sweep": True, "state": "s"},
        {"kind": "herd"},
    ],
)
def test_senseless_options_are_refused(given):
    with pytest.raises(OptionError):
        clusters(table(convoy()), **given)


@pytest.mark.slow
def test_a_ship_that_passes_a_mooring_does_not_make_a_group():
    rows = table(convoy(4, knots=0) + sail("passer", 30, knots=4, east_m=-1700))
    assert not clusters(rows).groups.fetchall()
    assert rows_of(clusters(rows, min_speed=0).groups, "size, distance_m") == [(5, 0), (5, 0)]


@pytest.mark.slow
def test_a_run_that_is_on_course_to_pass_its_budget_stops_early(monkeypatch):
    monkeypatch.setattr(search, "FIRST_SHARD_POINTS", 200)
    rows = table(milling(1, minutes=400))
    found = len(clusters(rows, **SMALL).groups.fetchall())
    assert len(clusters(rows, max_results=found, **SMALL).groups.fetchall()) == found
    with pytest.raises(BudgetError, match=r"At this pace .* at 2024-03-01 0[01]:"):
        clusters(rows, max_results=found // 4, **SMALL)


@pytest.mark.slow
def test_an_empty_result_names_the_highest_size_that_has_a_group():
    rows = table(milling(5))
    largest = max(size for (size,) in clusters(rows, **SMALL).groups.select("size").fetchall())
    assert f"try --min-size {largest}." in clusters(rows, **SMALL | {"min_size": 50}).summary[-1]
