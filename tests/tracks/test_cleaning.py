"""Cleaning removes what is wrong, and nothing else."""

import random
from collections import Counter
from itertools import pairwise

import pytest

from maritime_sql import trips
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.cleaning import CleaningOptions
from maritime_sql.tracks.prepare import read_tracks
from tests.tracks.sailing import at, distance_m, everything, moved, rows_of, sail, shuffled, table

OTHER_SEA = (120.0, 20.0)


def cleaned(rows, **given):
    """The kept rows, their speeds and the reasons for the rest."""
    options = CleaningOptions.from_given(given)
    runner = DuckRunner(options)
    tracks = read_tracks(runner, table(rows), options)
    query = (
        "SELECT vessel_id, make_timestamp(epoch_s * 1000000), lon, lat, speed_kn "
        "FROM {fixes} JOIN {vessels} USING (track_no) ORDER BY ALL"
    )
    kept = runner.query("kept", query, fixes=tracks.fixes, vessels=tracks.vessels).rows()
    reasons = Counter(reason for reason, *_ in tracks.rejects.rows())
    return [row[:4] for row in kept], [row[4] for row in kept], reasons


def displaced(row, north_m):
    return (*row[:2], *moved(0, north_m, row[2:]))


@pytest.mark.parametrize(("every_s", "north_m"), [(10, 3_000), (60, 5_000), (60, 900_000), (600, 80_000)])
def test_only_the_spikes_go(every_s, north_m):
    rows, good = [], []
    for spikes in [(0,), (1,), (5,), (8,), (9,), (0, 1), (4, 5), (8, 9), (3, 5), (0, 9)]:
        for n, row in enumerate(sail(f"spikes{spikes}", 10, every_s=every_s)):
            rows.append(displaced(row, north_m) if n in spikes else row)
            good += [] if n in spikes else [row]
    kept, speeds, reasons = cleaned(rows)
    assert kept == sorted(good)
    assert reasons == {"impossible speed": len(rows) - len(good)}
    assert speeds == pytest.approx([10] * len(good), rel=1e-4)


@pytest.mark.parametrize("hours", [1, 3])
@pytest.mark.parametrize("spikes", [(0,), (4,), (9,), (0, 1), (4, 5), (8, 9)])
def test_only_the_spikes_go_from_a_sparse_track(hours, spikes):
    track = sail("a", 10, every_s=hours * 3600)
    rows = [displaced(row, 2_000_000) if n in spikes else row for n, row in enumerate(track)]
    kept, _, _ = cleaned(rows, look_ahead="12h")
    assert kept == [row for n, row in enumerate(track) if n not in spikes]


def test_a_turn_that_no_ship_can_make_goes_though_its_speed_is_possible():
    track = sail("a", 10, every_s=10)
    kept, _, reasons = cleaned([*track[:5], displaced(track[5], 200), *track[6:]])
    assert kept == track[:5] + track[6:]
    assert reasons == {"impossible acceleration": 1}


def test_a_ferry_that_turns_back_and_scatter_at_a_berth_stay():
    ferry = [("ferry", at(n), *moved(600 * (5 - abs(5 - n)))) for n in range(11)]
    moored = [("moored", at(0, 2 * n), *moved(30 * (n % 2))) for n in range(20)]
    assert cleaned(ferry + moored)[0] == ferry + moored


def test_max_speed_is_the_limit():
    aircraft = sail("a", 10, knots=120)
    assert cleaned(aircraft)[0] == []
    assert cleaned(aircraft, max_speed=130)[0] == aircraft


def test_null_island_and_stations_go():
    stations = [2_270_001, 111_227_001, 970_123_456, 992_271_001]
    rows = [row for mmsi in [227_000_001, 982_271_001, *stations] for row in sail(mmsi, 3)]
    kept, _, reasons = cleaned([*rows, (227_000_001, at(9), 0.0, 0.0)])
    assert {row[0] for row in kept} == {"227000001", "982271001"}
    assert reasons == {"not a ship": 12, "position at (0, 0)": 1}


@pytest.mark.parametrize("apart_m", [0, 5, 300, 50_000])
def test_two_positions_in_one_second_leave_the_same_survivor(apart_m):
    rows = []
    for place in (0, 4, 9):
        track = sail(f"twin at {place}", 10)
        rows += [*track, displaced(track[place], apart_m)]
    results = [cleaned(shuffled(rows, seed)) for seed in range(4)]
    assert all(result == results[0] for result in results)
    assert results[0][0] == [row for place in (0, 4, 9) for row in sail(f"twin at {place}", 10)]
    assert results[0][2] == {"repeated ship and time": 3}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (sail("a", 20), sail("a", 20, start_min=0.5, origin=OTHER_SEA)),
        (sail("a", 20), sail("a", 20, origin=OTHER_SEA)),
        (sail("a", 20, every_s=600), sail("a", 20, every_s=600, start_min=5, origin=OTHER_SEA)),
        (sail("a", 300, every_s=10), sail("a", 15, every_s=180, start_min=2.1, origin=OTHER_SEA)),
        (sail("a", 20), sail("a", 20, start_min=0.5, north_m=15_000)),
        (
            sail("a", 10) + sail("a", 10, start_min=20, east_m=6000),
            sail("a", 10, start_min=10, origin=OTHER_SEA),
        ),
    ],
    ids=["in turn", "same seconds", "sparse", "one reports rarely", "one bay", "in blocks"],
)
def test_two_ships_on_one_id_become_two_tracks(first, second):
    kept, speeds, reasons = cleaned(shuffled(first + second, 0))
    assert kept == first + [("a#2", *row[1:]) for row in second]
    assert not reasons
    assert max(speeds) < 11


def test_a_second_track_on_an_mmsi_has_its_own_trip():
    result = trips(
        table(sail(227_000_001, 9) + sail(227_000_001, 9, start_min=0.5, origin=OTHER_SEA)), ports="none"
    )
    assert rows_of(result.trips, "vessel_id, n_positions") == [("227000001", 9), ("227000001#2", 9)]
    assert all((lon > 0) == ship.endswith("#2") for ship, lon in rows_of(result.resampled, "vessel_id, lon"))


def test_a_short_jump_that_stays_is_the_same_ship_and_is_not_interpolated():
    rows = sail("a", 10, every_s=120) + sail("a", 10, every_s=120, start_min=20, north_m=40_000)
    result = trips(table(rows), ports="none")
    assert rows_of(result.trips, "vessel_id, n_positions") == [("a", 10), ("a", 10)]
    assert (at(19),) not in rows_of(result.resampled, "ts")


def test_no_clean_keeps_all_and_still_implies_speeds():
    rows = [*sail("a", 3), sail("a", 3)[1], ("b", at(), 0.0, 0.0)]
    kept, speeds, reasons = cleaned(rows, clean=False)
    assert kept == sorted(rows)
    assert speeds[:4] == pytest.approx([10] * 4, rel=1e-4)
    assert not reasons


def dirty_rows(seed):
    chance, rows = random.Random(seed), []
    for ship in "abcdef":
        for row in sail(ship, 120, every_s=chance.choice([10, 60, 400]), knots=chance.uniform(0, 20)):
            luck = chance.random()
            rows.append(displaced(row, chance.choice([150, 3e3, 3e5])) if luck < 0.08 else row)
            rows += [displaced(row, chance.choice([0, 10, 3e4]))] if luck > 0.9 else []
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_dirty_input_is_accounted_for_in_any_order(seed):
    rows = dirty_rows(seed)
    kept, _, reasons = cleaned(rows)
    assert len(kept) + reasons.total() == len(rows)
    assert len({row[:2] for row in kept}) == len(kept)
    result = trips(table(rows), ports="none")
    assert everything(result) == everything(trips(table(shuffled(rows, seed)), ports="none", threads=1))
    for one, following in pairwise(rows_of(result.positions, "trip_id, epoch(ts), lon, lat")):
        if one[0] == following[0]:
            assert distance_m(one[2:], following[2:]) <= 50 * 1852 / 3600 * (following[1] - one[1] + 1)
