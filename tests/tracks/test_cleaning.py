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


@pytest.mark.parametrize("every_s", [10, 60, 600])
def test_a_fast_craft_stays_but_its_outliers_go(every_s):
    craft = sail("a", 30, every_s=every_s, knots=65)
    rows = [displaced(row, 200_000 * (n == 12)) for n, row in enumerate(craft)]
    assert cleaned(rows)[0] == craft[:12] + craft[13:]
    assert cleaned(craft, max_speed=40)[0] == []


def test_one_fast_leap_out_and_back_is_no_fast_craft():
    track = sail("a", 10)
    assert cleaned([*track[:5], displaced(track[5], 1800), *track[6:]])[0] == track[:5] + track[6:]


def test_stations_are_labelled_by_class_and_name():
    stations = {
        (227_000_001, "MARIE"): "ship",
        (227_000_002, "BUOY TENDER 4"): "ship",
        (227_000_003, "NET PROFIT"): "ship",
        (227_000_004, "MARIE NET 3"): "gear",
        (190_000_001, "LUYU-05-87%"): "gear",
        (992_271_001, "BUOY 12"): "gear",
        (941_000_001, None): "gear",
        (979_000_001, None): "gear",
        (982_271_001, None): "craft of a parent ship",
        (822_712_345, None): "handheld radio",
        (22_712_345, None): "group of ships",
        (123_456_789, "LUCKY"): "unknown",
    }
    rows = table([row for mmsi, _ in stations for row in sail(mmsi, 3)])
    result = trips(
        rows.append_column("name", [[name for _, name in stations for _ in range(3)]]), ports="none"
    )
    assert {
        (int(mmsi), name): kind for mmsi, name, kind in rows_of(result.vessels, "vessel_id, name, station")
    } == stations
    assert "5 pieces of fishing gear" in " ".join(result.summary)


def test_null_island_and_stations_go():
    stations = [2_270_001, 111_227_001, 970_123_456, 992_271_001]
    rows = [row for mmsi in [227_000_001, 982_271_001, *stations] for row in sail(mmsi, 3)]
    kept, _, reasons = cleaned([*rows, (227_000_001, at(9), 0.0, 0.0)])
    assert {row[0] for row in kept} == {"227000001", "982271001"}
    assert reasons == {"not a ship": 12, "position at (0, 0)": 1}


@pytest.mark.parametrize("apart_m", [0, 5, 300, 50_000])
@pytest.mark.slow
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
            sail("a", 10) + sail("a", 30, start_min=50, east_m=15_000),
            sail("a", 40, start_min=10, origin=OTHER_SEA),
        ),
    ],
    ids=["in turn", "same seconds", "sparse", "one reports rarely", "one bay", "in blocks"],
)
def test_two_ships_on_one_id_become_two_tracks(first, second):
    kept, speeds, reasons = cleaned(shuffled(first + second, 0))
    assert kept == first + [("a#2", *row[1:]) for row in second]
    assert not reasons
    assert max(speeds) < 11


@pytest.mark.parametrize(("ships", "every_s"), [(6, 180), (16, 60), (16, 600), (18, 60), (60, 600)])
def test_up_to_16_ships_on_one_id_are_separated(ships, every_s):
    tracks = [
        sail("a", 30, every_s=every_s, start_min=n * 3 / 60, origin=(-40 + 2 * n, 20 + n % 20))
        for n in range(ships)
    ]
    kept, _, _ = cleaned([row for track in tracks for row in track])
    names = ["a", *(f"a#{n}" for n in range(2, 17))]
    assert kept == sorted(
        (name, *row[1:]) for name, track in zip(names, tracks, strict=False) for row in track
    )


@pytest.mark.parametrize("north_m", [4_000, 300_000])
def test_a_burst_of_wrong_positions_is_noise_wherever_it_falls(north_m):
    rows, good = [], []
    for burst in [range(3), range(40, 44), range(40, 70), range(100, 106), range(194, 200), range(20, 40, 4)]:
        # The ship is silent for a day before fix 100, so there a wrong position could have been reached.
        track = sail(str(burst), 100, every_s=10) + sail(str(burst), 100, every_s=10, start_min=1440)
        rows += [displaced(row, north_m) if n in burst else row for n, row in enumerate(track)]
        good += [row for n, row in enumerate(track) if n not in burst]
    assert cleaned(rows)[0] == sorted(good)


def test_a_small_shift_does_not_cost_the_fixes_after_it():
    track = [displaced(row, 150 * (n >= 100)) for n, row in enumerate(sail("a", 600, every_s=2))]
    kept, _, _ = cleaned([*track, displaced(track[500], 40)])
    assert len(set(track) - set(kept)) <= 3


@pytest.mark.parametrize("east_m", [500, 930, 1500, 20_000])
def test_a_ship_that_goes_on_from_a_jump_is_kept(east_m):
    track = sail("a", 100, every_s=10) + sail("a", 200, every_s=10, start_min=100 / 6, east_m=5144 + east_m)
    assert len(cleaned(track)[0]) >= len(track) - 3


def test_a_transmitter_that_fell_silent_does_not_capture_the_ship():
    other = sail("a", 30, start_min=0.5, north_m=20_000)
    later = sail("a", 30, start_min=3 * 1440, north_m=15_000)
    kept, _, _ = cleaned(sail("a", 30) + sail("a", 30, start_min=2 * 1440) + other + later)
    assert [row[1:] for row in kept if row[0] == "a#2"] == [row[1:] for row in other]


@pytest.mark.slow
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
    assert [speed and round(speed, 3) for speed in speeds[:4]] == [10, 10, None, 10]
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
@pytest.mark.slow
def test_dirty_input_is_accounted_for_in_any_order(seed):
    rows = dirty_rows(seed)
    kept, _, reasons = cleaned(rows)
    assert len(kept) + reasons.total() == len(rows)
    assert len({row[:2] for row in kept}) == len(kept)
    result = trips(table(rows), ports="none")
    assert everything(result) == everything(trips(table(shuffled(rows, seed)), ports="none", threads=1))
    for one, following in pairwise(rows_of(result.positions, "trip_id, epoch(ts), lon, lat")):
        if one[0] == following[0]:
            assert distance_m(one[2:], following[2:]) <= 70 * 1852 / 3600 * (following[1] - one[1] + 1)
