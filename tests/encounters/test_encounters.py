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
from tests.voyages import voyage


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
        ({"minutes": 110}, "longest meeting took 1 h 50 min"),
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


@pytest.mark.slow
def test_ships_near_a_port_do_not_meet(tmp_path):
    rows, ports = pair(knots=0), ports_file(tmp_path, Quay=moved(9_900))
    assert not spans(rows, ports=ports)
    result = encounters(table(rows), ports=ports, port_distance="9km")
    assert rows_of(result.encounters, "nearest_port, port_distance_m") == [("Quay", 9_900)]
    assert spans(rows, ports=ports_file(tmp_path, Quay=moved(0)), port_distance="0m")


@pytest.mark.slow
def test_a_silence_is_bridged_or_joins_two_encounters():
    def without(first_min, last_min):
        return [row for row in pair(360) if row[0] == "a" or not at(first_min) < row[1] < at(last_min)]

    assert spans(without(150, 210)) == [(at(0), at(360))]
    assert spans(without(150, 220), merge_gap="0") == [(at(0), at(150)), (at(220), at(360))]
    assert spans(without(150, 220), merge_gap="70min") == [(at(0), at(150)), (at(220), at(360))]
    joined = encounters(table(without(150, 220))).encounters
    assert rows_of(joined, "duration_s, together_s") == [(360 * 60, 290 * 60)]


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


def meetings_by_definition(a, b, slow_m):
    """The ticks and the median distance of each encounter of two tracks that have a place at every tick."""
    apart_m, spells = list(map(distance_m, a, b)), []
    for is_close, ticks in groupby(range(len(a)), lambda tick: apart_m[tick] < 500):
        slow = [j for i, j in pairwise(ticks) if max(distance_m(a[i], a[j]), distance_m(b[i], b[j])) < slow_m]
        for moves in split(slow if is_close else [], lambda earlier, later: later - earlier > 4):
            length = moves[-1] - moves[0] + 1
            if length >= 12 and len(moves) > length / 2:
                spells.append(range(moves[0] - 1, moves[-1] + 1))
    for joined in split(spells, lambda earlier, later: later[0] - earlier[-1] >= 24):
        ticks = [tick for spell in joined for tick in spell]
        yield ticks, median(apart_m[tick] for tick in ticks)


def split(values, is_break):
    parts = []
    for value in values:
        if not parts or is_break(parts[-1][-1], value):
            parts.append([])
        parts[-1].append(value)
    return parts


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_encounters_are_those_of_the_definition(seed):
    tracks = drifting(seed)
    expected = [
        (at(10 * ticks[0]), a, b, at(10 * ticks[-1]), pytest.approx(apart_m, abs=0.06))
        for a, b in combinations(tracks, 2)
        for ticks, apart_m in meetings_by_definition(tracks[a], tracks[b], slow_m=0.6 * 1852 / 6)
    ]
    rows = [
        (ship, at(10 * step), *place) for ship, track in tracks.items() for step, place in enumerate(track)
    ]
    result = encounters(table(rows), median_speed=0.6)
    assert expected
    columns = "start_ts, vessel_a, vessel_b, end_ts, median_distance_m"
    assert sorted(rows_of(result.encounters, columns)) == sorted(expected)
    assert everything(result) == everything(
        encounters(table(shuffled(rows, seed)), median_speed=0.6, threads=1)
    )


@pytest.mark.slow
def test_the_command_prints_and_writes(cli, tmp_path):
    write_csv(tmp_path / "ais.csv", pair())
    assert "1 encounter between 1 pair" in cli("encounters", "ais.csv", "--out", "out").stdout
    assert (tmp_path / "out" / "encounters" / "encounters.parquet").exists()


def contexts(rows, **given):
    found = encounters(table(rows), **given).encounters
    assert all((context is None) == is_lead for context, is_lead in rows_of(found, "context, is_lead"))
    return [context for (context,) in rows_of(found, "context")]


@pytest.mark.slow
def test_two_boats_in_a_cove_are_not_a_lead():
    # On and off the east coast of Hainan, far from any listed port.
    cove, offshore = (110.5, 18.8), (110.8, 18.6)
    assert contexts(pair(knots=0, origin=cove), anchorages=False) == ["at anchor by the shore"]
    assert contexts(pair(knots=0, origin=cove), anchorages=False, shore_distance="0") == [None]
    assert contexts(pair(knots=0, origin=offshore)) == [None]


@pytest.mark.parametrize(
    ("other", "context"),
    [(219000002, None), (941000002, "own gear or tender"), (982190002, "own gear or tender")],
)
def test_gear_and_tenders_are_not_leads(other, context):
    ids = {"a": 219000001, "b": other}
    assert contexts([(ids[ship], *rest) for ship, *rest in pair()]) == [context]


@pytest.mark.parametrize(
    ("legs", "start_h", "context"),
    [
        ([(5, 9), (3, 0.3)], 5, None),
        ([(30, 9), (3, 0.3)], 30, "habitual partners"),
        ([(2, 4), (3, 0.3), (2, 4)], 2, "habitual partners"),
    ],
    ids=["an approach side by side", "a day in company", "a pause between two hauls"],
)
@pytest.mark.slow
def test_only_the_slow_part_counts_and_company_explains_it(legs, start_h, context):
    rows = voyage("a", legs) + voyage("b", legs, north_m=200)
    assert spans(rows) == [(at(60 * start_h), at(60 * start_h + 180))]
    assert contexts(rows) == [context]


@pytest.mark.slow
def test_a_short_burst_of_speed_does_not_end_an_encounter():
    def with_burst(hours):
        legs = [(1.5, 0.3), (hours, 6), (1.5, 0.3)]
        return spans(voyage("a", legs) + voyage("b", legs, north_m=200))

    assert with_burst(0.5) == [(at(0), at(210))]
    assert with_burst(1) == []


def test_a_carrier_that_meets_many_boats_gives_a_lead_for_each():
    rows = sail("carrier", 25 * 30, every_s=600, knots=0)
    for boat in range(25):
        rows += voyage(f"boat{boat}", [(3, 0), (1, 9)], start_min=300 * boat, north_m=50)
    assert contexts(rows) == [None] * 25


@pytest.mark.slow
def test_leads_come_first_and_keys_survive_more_data():
    def keys(rows):
        return rows_of(encounters(table(rows)).encounters, "vessel_a, key")

    legs = [(2, 4), (3, 0.3), (2, 4)]
    partners = voyage("c", legs, north_m=9000) + voyage("d", legs, north_m=9100)
    few, more = keys(pair(start_min=600)), keys(pair(400, start_min=600) + partners)
    assert [ship for ship, _ in more] == ["a", "c"]
    assert few == more[:1]
