"""Encounters against worked examples and a plain reading of their definition."""

import random
from itertools import combinations, groupby, pairwise
from statistics import median

import pytest

from maritime_sql import encounters
from tests.tracks.sailing import (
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


def pair(minutes=180, apart_m=100, knots=0.5, **how):
    fixes = 1 + minutes // 10
    return sail("a", fixes, every_s=600, knots=knots, **how) + sail(
        "b", fixes, every_s=600, knots=knots, north_m=apart_m, **how
    )


def spans(rows, **given):
    return rows_of(encounters(table(rows), **given).encounters, "start_ts, end_ts")


def test_an_encounter_across_midnight_is_one():
    result = encounters(table(pair(start_min=22 * 60 + 30, knots=0)))
    columns = "vessel_a, vessel_b, start_ts, end_ts, round(lon, 4), round(lat, 5), median_distance_m"
    assert rows_of(result.encounters, columns) == [("a", "b", at(1350), at(1530), -30, 40.00045, 100)]


@pytest.mark.parametrize(
    ("how", "advice"),
    [
        ({"minutes": 120}, None),
        ({"minutes": 110}, "longest meeting took 110 min"),
        ({"apart_m": 499}, None),
        ({"apart_m": 501}, "raise --distance"),
        ({"knots": 1.9}, None),
        ({"knots": 2.1}, "made 2.1 kn"),
    ],
)
def test_each_threshold_and_the_advice_when_it_is_missed(how, advice):
    result = encounters(table(pair(**how)))
    assert len(result.encounters.fetchall()) == (advice is None)
    assert (advice or "1 encounter") in result.summary[-1]


def test_ships_near_a_port_or_in_an_unlisted_harbour_do_not_meet(tmp_path):
    rows, ports = pair(knots=0), ports_file(tmp_path, Quay=moved(9_900))
    assert not spans(rows, ports=ports)
    result = encounters(table(rows), ports=ports, port_distance="9km")
    assert rows_of(result.encounters, "nearest_port, port_distance_m") == [("Quay", 9_900)]
    assert spans(rows, ports=ports_file(tmp_path, Quay=moved(0)), port_distance="0m")
    harbour = [row for n in range(20) for row in sail(f"boat{n}", 19, every_s=600, knots=0)]
    assert not spans(harbour)
    assert len(spans(harbour, anchorages=False)) == 190


def test_gaps_of_up_to_an_hour_are_bridged():
    def without(first_min, last_min):
        return [row for row in pair(360) if row[0] == "a" or not at(first_min) < row[1] < at(last_min)]

    assert spans(without(150, 210)) == [(at(0), at(360))]
    assert spans(without(150, 220)) == [(at(0), at(150)), (at(220), at(360))]


def test_an_encounter_on_180_degrees_is_placed_there():
    rows = sail("a", 19, every_s=600, knots=0, origin=(179.999, 5)) + sail(
        "b", 19, every_s=600, knots=0, origin=(-179.999, 5)
    )
    assert rows_of(encounters(table(rows)).encounters, "abs(lon), lat, median_distance_m") == [
        (180, 5, 221.5)
    ]


def drifting(seed):
    chance, tracks = random.Random(seed), {}
    for ship in "abcdef":
        place, pace_m = [0, 0], chance.choice([60, 120, 200])
        tracks[ship] = [
            moved(*(place := [0.85 * metres + chance.gauss(0, pace_m) for metres in place]))
            for _ in range(150)
        ]
    return tracks


@pytest.mark.parametrize("seed", range(3))
def test_encounters_are_those_of_the_definition(seed):
    tracks, expected = drifting(seed), []
    for a, b in combinations(tracks, 2):
        apart_m = list(map(distance_m, tracks[a], tracks[b]))
        for is_close, (*steps,) in groupby(range(150), lambda step, apart_m=apart_m: apart_m[step] < 500):
            if is_close and len(steps) > 12:
                hop_m = max(
                    median(distance_m(tracks[ship][i], tracks[ship][j]) for i, j in pairwise(steps))
                    for ship in (a, b)
                )
                if hop_m * 6 / 1852 < 0.6:
                    middle_m = pytest.approx(median(apart_m[step] for step in steps), abs=0.06)
                    expected.append((at(10 * steps[0]), a, b, at(10 * steps[-1]), middle_m))
    rows = [
        (ship, at(10 * step), *place) for ship, track in tracks.items() for step, place in enumerate(track)
    ]
    result = encounters(table(rows), median_speed=0.6)
    assert expected
    assert rows_of(result.encounters, "start_ts, vessel_a, vessel_b, end_ts, median_distance_m") == sorted(
        expected
    )
    assert everything(result) == everything(
        encounters(table(shuffled(rows, seed)), median_speed=0.6, threads=1)
    )


def test_the_command_prints_and_writes(cli, tmp_path):
    write_csv(tmp_path / "ais.csv", pair())
    assert "1 encounter between 1 pair" in cli("encounters", "ais.csv", "--out", "out").stdout
    assert (tmp_path / "out" / "encounters" / "encounters.parquet").exists()


def test_two_boats_in_a_cove_are_moored_and_not_an_encounter():
    cove, offshore = (
        (110.5, 18.8),
        (110.7, 18.7),
    )  # On and off the east coast of Hainan, far from any listed port.
    result = encounters(table(pair(knots=0, origin=cove)))
    assert not result.encounters.fetchall()
    assert "--shore-distance 0" in result.summary[-1]
    assert spans(pair(knots=0, origin=cove), shore_distance="0")
    assert spans(pair(knots=1, origin=cove))
    assert spans(pair(knots=0, origin=offshore))
